use prowess::{ActorRef, Time, Vec3};
use prowess_net::Interpolate;
use serde::{Deserialize, Serialize};

use super::force::Force;
use super::{Angle, Controls};
use crate::pawns::Body;

/// A pawn's exact movement. Only its own client is sent it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Motion {
    /// Where its feet are.
    pub position: Vec3,
    /// In metres a second. On the ground it is level, whatever the slope.
    pub velocity: Vec3,
    /// Whether it stands on something.
    pub is_grounded: bool,
    /// Whether it is crouched, which it stays until there is room to stand.
    pub is_crouched: bool,
    pub(crate) wants_crouch: bool,
    /// Until when a held jump keeps its speed.
    #[serde(serialize_with = "prowess::save::moment")]
    pub(crate) jumping_until: Option<Time>,
    /// Only a save of version 1 has one.
    #[serde(rename = "force")]
    pub(crate) saved_force: Option<Force>,
    pub(crate) teleports: u8,
    /// A dash, push or pull has moved it in this tick, so it does not walk as well.
    #[serde(default)]
    pub(crate) is_displaced: bool,
    /// The last time that a `turn` step changed its aim. When this changes, take the aim over into
    /// the camera, or the next [`Controls`] will turn the pawn back.
    pub turn: Option<Turn>,
}

/// The aim that a `turn` step gave a pawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Turn {
    /// The way that it faced.
    pub yaw: Angle,
    /// How far up it looked.
    pub pitch: Angle,
    /// Tells it from an earlier one to the same aim.
    pub(crate) number: u8,
}

impl Motion {
    /// At rest on the ground. It falls as soon as it moves, if there is none.
    pub(crate) fn standing_at(position: Vec3) -> Self {
        Self { position, is_grounded: true, ..Self::default() }
    }

    /// The motion of a player's pawn.
    pub fn of(player: ActorRef<'_>) -> Option<&Self> {
        player.world().actor(player.avatar()?).ok()?.get()
    }
}

const UNITS_PER_METRE: f32 = 256.0;
/// An angle is shown to a 4,096th of a turn.
const ANGLE_SHIFT: u32 = 4;

/// A pawn as everyone sees it, and as hits on it are judged. It is rounded to be cheap to send.
// What changes most often comes first, so that a change is one short run of bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pose {
    pitch: i16,
    yaw: i16,
    x: i32,
    z: i32,
    y: i32,
    is_crouched: bool,
    is_grounded: bool,
    teleports: u8,
}

impl Pose {
    pub(crate) fn new(motion: &Motion, controls: Controls) -> Self {
        let [x, y, z] =
            motion.position.to_array().map(|part| libm::roundf(part * UNITS_PER_METRE) as i32);
        let [yaw, pitch] = [controls.yaw(), controls.pitch()].map(|angle| angle.0 >> ANGLE_SHIFT);
        let Motion { is_crouched, is_grounded, teleports, .. } = *motion;
        Self { pitch, yaw, x, z, y, is_crouched, is_grounded, teleports }
    }

    /// Where its feet are.
    pub fn position(self) -> Vec3 {
        Vec3::from([self.x, self.y, self.z].map(|part| part as f32)) / UNITS_PER_METRE
    }

    /// Which way it faces.
    pub fn yaw(self) -> Angle {
        Angle(self.yaw << ANGLE_SHIFT)
    }

    /// How far up it looks.
    pub fn pitch(self) -> Angle {
        Angle(self.pitch << ANGLE_SHIFT)
    }

    /// Whether it is crouched.
    pub fn is_crouched(self) -> bool {
        self.is_crouched
    }

    /// Whether it stands on something.
    pub fn is_grounded(self) -> bool {
        self.is_grounded
    }

    /// Whether no teleport lies between the two.
    pub fn is_continuous_with(self, other: Self) -> bool {
        self.teleports == other.teleports
    }
}

/// It never blends across a teleport.
impl Interpolate for Pose {
    fn interpolate(&self, to: &Self, fraction: f32) -> Self {
        let nearer = if fraction < 0.5 { *self } else { *to };
        if !self.is_continuous_with(*to) {
            return nearer;
        }
        let place = |from: i32, to: i32| {
            from.wrapping_add(libm::roundf(to.wrapping_sub(from) as f32 * fraction) as i32)
        };
        let turn = |from: Angle, to: Angle| {
            from.0.wrapping_add((f32::from(from.to(to).0) * fraction) as i16) >> ANGLE_SHIFT
        };
        Self {
            pitch: turn(self.pitch(), to.pitch()),
            yaw: turn(self.yaw(), to.yaw()),
            x: place(self.x, to.x),
            z: place(self.z, to.z),
            y: place(self.y, to.y),
            ..nearer
        }
    }
}

/// Where a pawn's eyes are: the centre of its head.
pub fn eye(pawn: ActorRef<'_>) -> Option<Vec3> {
    let (body, pose) = (Body::of(pawn)?, pawn.get::<Pose>()?);
    Some(pose.position() + Vec3::Y * (body.height(pose.is_crouched) - body.head_radius))
}
