//! Forces, with which an ability takes over a pawn's movement for a while.

use prowess::*;
use serde::{Deserialize, Serialize};

use super::own_tick::OwnTick;
use super::{Controls, Motion, edit_motion, physics};
use crate::maps::Scenery;
use crate::pawns::{self, Body};
use crate::rules::amount;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum ForceMotion {
    Constant(Vec3),
    /// An arc of this height, at this level velocity.
    Jump(Vec3, f32),
    To(Vec3),
    ToActor(ActorId),
    /// Away from a place at this speed, or towards it if that is negative.
    Radial(Vec3, f32),
    /// To a place, through whatever is in the way.
    Glide(Vec3),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Force {
    push: ForceMotion,
    #[serde(serialize_with = "prowess::save::moment")]
    since: Time,
    #[serde(serialize_with = "prowess::save::moment")]
    until: Time,
    has_gravity: bool,
    /// The most speed that the pawn keeps afterwards.
    end_speed: Option<f32>,
}

impl Force {
    pub(crate) fn new(
        push: ForceMotion,
        since: Time,
        length: Time,
        end_speed: Option<f32>,
    ) -> Self {
        Self { push, since, until: since + length, has_gravity: false, end_speed }
    }

    /// Covers the part of this tick that lies in the force's time, so that the distance is the same
    /// at every tick rate.
    pub(super) fn drive(
        mut self,
        world: View<'_>,
        tick: OwnTick,
        scenery: &dyn Scenery,
        body: &Body,
        motion: &mut Motion,
    ) {
        let delay = tick.delay(self.since);
        (self.since, self.until) = (self.since + delay, self.until + delay);
        motion.force = Some(self);
        let (start, end) =
            ((world.now() - tick.own_length).max(self.since), world.now().min(self.until));
        let (seconds, left) =
            ((end - start).seconds() as f32, (self.until - start).seconds() as f32);
        let arrive = |position: Vec3| (position - motion.position) / left;
        if seconds > 0.0 {
            let velocity = match self.push {
                ForceMotion::Constant(velocity) => velocity,
                ForceMotion::Jump(level, height) => {
                    let length = (self.until - self.since).seconds() as f32;
                    let along = 1.0 - (left - seconds / 2.0) / length;
                    level.with_y(4.0 * height * (1.0 - 2.0 * along) / length)
                }
                ForceMotion::To(position) | ForceMotion::Glide(position) => arrive(position),
                ForceMotion::ToActor(actor) => position_of(world, actor).map_or(Vec3::ZERO, arrive),
                ForceMotion::Radial(center, speed) => {
                    (motion.position - center).normalize_or_zero() * speed
                }
            };
            motion.velocity =
                if self.has_gravity { velocity.with_y(motion.velocity.y) } else { velocity };
            if let ForceMotion::Glide(_) = self.push {
                (motion.position, motion.is_grounded) =
                    (motion.position + velocity * seconds, false);
            } else {
                let gravity = if self.has_gravity { body.gravity } else { 0.0 };
                physics::travel(scenery, body, motion, gravity, seconds);
            }
        }
        if world.now() >= self.until {
            self.finish(motion);
        }
    }

    /// Whether it is `other`, whose timestamps a time scale may have shifted since.
    fn continues(self, other: Self) -> bool {
        Self { since: other.since, until: other.since + (self.until - self.since), ..self } == other
    }

    fn finish(self, motion: &mut Motion) {
        motion.force = None;
        motion.velocity =
            self.end_speed.map_or(motion.velocity, |most| motion.velocity.clamp_length_max(most));
    }
}

/// A pawn's feet, or the position of any other actor.
fn position_of(world: View<'_>, actor: ActorId) -> Option<Vec3> {
    let actor = world.actor(actor).ok()?;
    let body = pawns::pawn_of(actor).unwrap_or(actor);
    body.get::<super::Pose>().map(|pose| pose.position()).or(body.position())
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Constant,
    Jump,
    MoveTo,
    MoveToActor,
    Radial,
    Glide,
}

#[derive(Clone, Copy)]
enum Heading {
    Facing,
    Stick,
    Aim,
}

struct ForceStep {
    kind: Kind,
    heading: Heading,
    seconds: Formula,
    speed: Option<Formula>,
    height: f32,
    has_gravity: bool,
    end_speed: Option<f32>,
}

pub(super) fn register(registry: &mut Registry) {
    registry.step("shooter.force", |keys| {
        let kinds = [
            ("constant", Kind::Constant),
            ("jump", Kind::Jump),
            ("move_to", Kind::MoveTo),
            ("move_to_actor", Kind::MoveToActor),
            ("radial", Kind::Radial),
            ("glide", Kind::Glide),
        ];
        let kind = keys.choice("kind", &kinds).unwrap_or(Kind::Constant);
        if matches!(kind, Kind::Constant | Kind::Jump | Kind::Radial) {
            keys.require("speed");
        }
        let headings =
            [("facing", Heading::Facing), ("stick", Heading::Stick), ("aim", Heading::Aim)];
        Some(ForceStep {
            kind,
            heading: keys.choice("along", &headings).unwrap_or(Heading::Facing),
            speed: keys.optional("speed"),
            height: amount(keys, "height", 1.0),
            has_gravity: keys.or_default("gravity"),
            end_speed: Some(amount(keys, "end_speed", 0.0)).filter(|_| keys.has("end_speed")),
            seconds: keys.required("seconds")?,
        })
    });
}

impl ForceStep {
    /// `None` if it needs a target and has none.
    fn push(&self, context: &StepContext<'_>) -> Result<Option<ForceMotion>, Error> {
        let (owner, target) = (context.owner(), context.run()?.targets().first());
        let controls = Controls::of(owner).unwrap_or_default();
        let direction = match self.heading {
            Heading::Facing => controls.yaw().forward(),
            Heading::Stick => controls.movement().normalize_or(controls.yaw().forward()),
            Heading::Aim => controls.aim(),
        };
        let speed =
            self.speed.as_ref().map_or(Ok(0.0), |speed| context.value(speed))?.clamp(-1e4, 1e4)
                as f32;
        let position = target.and_then(|target| {
            target.point().or_else(|| position_of(owner.world(), target.actor()?))
        });
        Ok(match self.kind {
            Kind::Constant => Some(ForceMotion::Constant(direction * speed)),
            Kind::Jump => Some(ForceMotion::Jump(direction * speed, self.height)),
            Kind::MoveTo => position.map(ForceMotion::To),
            Kind::MoveToActor => target.and_then(Target::actor).map(ForceMotion::ToActor),
            Kind::Radial => position.map(|center| ForceMotion::Radial(center, speed)),
            Kind::Glide => {
                position.map(|position| ForceMotion::Glide(position + Vec3::Y * physics::CLEARANCE))
            }
        })
    }
}

impl Step for ForceStep {
    type State = Option<Force>;

    fn run(
        &self,
        context: &mut StepContext<'_>,
        started: &mut Option<Force>,
    ) -> Result<Flow, Error> {
        let Some(push) = self.push(context)?.filter(|_| started.is_none()) else {
            return Ok(Flow::Next);
        };
        let length = Time::from_seconds(context.value(&self.seconds)?).max(Time::SHORTEST);
        let force = Force::new(push, context.owner().world().now(), length, self.end_speed);
        *started = Some(Force { has_gravity: self.has_gravity, ..force });
        edit_motion(&mut context.owner_mut(), |motion| motion.force = *started)?;
        Ok(Flow::Wait(length))
    }

    fn stop(&self, context: &mut StepContext<'_>, started: Option<Force>) -> Result<(), Error> {
        edit_motion(&mut context.owner_mut(), |motion| {
            motion
                .force
                .filter(|force| started.is_some_and(|started| force.continues(started)))
                .into_iter()
                .for_each(|force| force.finish(motion));
        })
    }
}
