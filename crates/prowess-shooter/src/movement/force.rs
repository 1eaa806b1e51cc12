//! `shooter.force`, which is another way to write one of the core's motions.

use prowess::*;
use serde::{Deserialize, Serialize};

use super::{Controls, Motion, edit_motion, physics};
use crate::rules::amount;
use crate::{Kit, pawns};

/// Its places are those of feet.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum ForceMotion {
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

/// Saves of version 1 hold these.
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
    /// What is left of it as a motion, unless the player has no pawn.
    fn lower(self, player: ActorRef<'_>) -> Option<MotionSpec> {
        let (world, feet) = (player.world(), Motion::of(player)?.position);
        let (left, to_eye) = (self.until - world.now(), eye_offset(player)?);
        let seconds = left.max(Time::SHORTEST).seconds() as f32;
        let path = match self.push {
            ForceMotion::Constant(velocity) => MotionPath::Line(velocity),
            ForceMotion::Jump(level, height) => {
                // The rest of a parabola is a lower one, over the line from here to the ground.
                let rest = (seconds / (self.until - self.since).seconds() as f32).min(1.0);
                let descent = 4.0 * height * rest * (rest - 1.0) / seconds;
                MotionPath::Arc(level.with_y(descent), height * rest * rest)
            }
            ForceMotion::To(place) => MotionPath::To(place + to_eye),
            ForceMotion::ToActor(actor) => {
                let theirs = world.actor(actor).ok().and_then(eye_offset);
                MotionPath::Follow(actor, to_eye - theirs.unwrap_or_default())
            }
            ForceMotion::Radial(center, speed) => MotionPath::Radial(center + to_eye, speed),
            ForceMotion::Glide(place) => MotionPath::Line((place - feet) / seconds),
        };
        let (mut spec, glides) =
            (MotionSpec::new(path, left), matches!(self.push, ForceMotion::Glide(_)));
        spec.collision = if glides { MotionCollision::Through } else { MotionCollision::Slide };
        (spec.falls, spec.end_speed) =
            (self.has_gravity && !glides, self.end_speed.unwrap_or(f32::MAX));
        Some(spec)
    }
}

/// Goes on with a force that a save of version 1 was in the middle of.
pub(super) fn resume_saved(player: &mut ActorMut<'_>, _: &Kit) -> Result<(), Error> {
    let actor = player.read()?;
    let Some(spec) = Motion::of(actor).and_then(|motion| motion.saved_force?.lower(actor)) else {
        return Ok(());
    };
    edit_motion(player, |motion| motion.saved_force = None)?;
    player.start_motion(spec)
}

/// From the feet to the eyes, which are where the core sees a pawn. It is zero for any other actor.
fn eye_offset(actor: ActorRef<'_>) -> Option<Vec3> {
    Some(actor.position()? - position_of(actor.world(), actor.id())?)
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
            Heading::Stick => controls.heading(),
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

/// The motion that a step waits for. A save of version 1 does not say which.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Started {
    motion: Option<MotionSpec>,
}

impl Step for ForceStep {
    type State = Option<Started>;

    fn run(
        &self,
        context: &mut StepContext<'_>,
        started: &mut Option<Started>,
    ) -> Result<Flow, Error> {
        let Some(push) = self.push(context)?.filter(|_| started.is_none()) else {
            return Ok(Flow::Next);
        };
        let length = Time::from_seconds(context.value(&self.seconds)?).max(Time::SHORTEST);
        let (since, Self { has_gravity, end_speed, .. }) = (context.owner().world().now(), self);
        let force = Force {
            push,
            since,
            until: since + length,
            has_gravity: *has_gravity,
            end_speed: *end_speed,
        };
        let motion = force.lower(context.owner());
        *started = Some(Started { motion });
        motion.map_or(Ok(()), |spec| context.owner_mut().start_motion(spec))?;
        Ok(Flow::Wait(length))
    }

    fn stop(&self, context: &mut StepContext<'_>, started: Option<Started>) -> Result<(), Error> {
        match started.zip(context.owner().motion()) {
            Some((own, running)) if own.motion.is_none_or(|own| own == running.spec) => {
                context.owner_mut().stop_motion(None)
            }
            _ => Ok(()),
        }
    }
}
