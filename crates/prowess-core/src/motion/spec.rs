//! What a motion is asked to do.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::save::{Loader, format};
use crate::{ActorId, Error, Time};

/// The way that a motion goes. Velocities are in metres for each of the actor's own seconds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum MotionPath {
    /// At a steady velocity.
    Line(Vec3),
    /// The same, but rising this many metres above the line half way.
    Arc(Vec3, f32),
    /// To a point, which it makes for again when it is deflected.
    To(Vec3),
    /// To this offset from an actor, wherever that goes.
    Follow(ActorId, Vec3),
    /// Away from a point at this speed, or towards it if that is negative.
    Radial(Vec3, f32),
}

/// What a motion does about scenery and obstacles.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum MotionCollision {
    /// They end it.
    #[default]
    Stop,
    /// Scenery holds the body back, but nothing ends the motion early.
    Slide,
    /// It passes through them.
    Through,
}

/// A dash, push or pull to [start](crate::ActorMut::start_motion).
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MotionSpec {
    /// The way that it goes.
    pub path: MotionPath,
    /// How much of the actor's own time it takes.
    pub length: Time,
    /// What it does about that which is in the way.
    pub collision: MotionCollision,
    /// It is level, and leaves rising and falling to the game's gravity.
    pub falls: bool,
    /// The most speed that a body with momentum keeps afterwards.
    pub end_speed: f32,
}

impl MotionSpec {
    /// One that scenery stops, and that leaves the body at rest.
    pub fn new(path: MotionPath, length: Time) -> Self {
        Self { path, length, collision: MotionCollision::Stop, falls: false, end_speed: 0.0 }
    }

    pub(super) fn validate(&self) -> Result<(), Error> {
        let (vector, number) = self.path.numbers();
        let is_finite = vector.is_finite() && number.is_finite() && self.end_speed.is_finite();
        if is_finite { Ok(()) } else { Err(Error::NotFinite) }
    }

    pub(super) fn save(&self) -> format::MotionSpec {
        use format::MotionPath as Saved;
        let Self { path, length, collision, falls, end_speed } = *self;
        let path = match path {
            MotionPath::Line(velocity) => Saved::Line(velocity.into()),
            MotionPath::Arc(velocity, height) => Saved::Arc(velocity.into(), height),
            MotionPath::To(point) => Saved::To(point.into()),
            MotionPath::Follow(actor, offset) => Saved::Follow(actor.into(), offset.into()),
            MotionPath::Radial(center, speed) => Saved::Radial(center.into(), speed),
        };
        let collision = match collision {
            MotionCollision::Stop => format::MotionCollision::Stop,
            MotionCollision::Slide => format::MotionCollision::Slide,
            MotionCollision::Through => format::MotionCollision::Through,
        };
        format::MotionSpec { path, length: length.units(), collision, falls, end_speed }
    }

    pub(super) fn load(saved: &format::MotionSpec, loader: &mut Loader<'_>) -> Self {
        use format::MotionPath as Saved;
        let format::MotionSpec { ref path, length, ref collision, falls, end_speed } = *saved;
        let path = match *path {
            Saved::Line(velocity) => MotionPath::Line(velocity.into()),
            Saved::Arc(velocity, height) => MotionPath::Arc(velocity.into(), height),
            Saved::To(point) => MotionPath::To(point.into()),
            Saved::Follow(actor, offset) => MotionPath::Follow(loader.actor(actor), offset.into()),
            Saved::Radial(center, speed) => MotionPath::Radial(center.into(), speed),
        };
        let collision = match collision {
            format::MotionCollision::Stop => MotionCollision::Stop,
            format::MotionCollision::Slide => MotionCollision::Slide,
            format::MotionCollision::Through => MotionCollision::Through,
        };
        Self { path, length: Time::from_units(length), collision, falls, end_speed }
    }
}

impl MotionPath {
    fn numbers(self) -> (Vec3, f32) {
        match self {
            Self::Line(vector) | Self::To(vector) | Self::Follow(_, vector) => (vector, 0.0),
            Self::Arc(vector, number) | Self::Radial(vector, number) => (vector, number),
        }
    }
}
