//! The steps and checks with which abilities move a pawn, and watch it move.

use prowess::*;

use super::{Angle, Controls, Motion, edit_motion};
use crate::Kit;
use crate::pawns::{self, Body};
use crate::rules::{amount, instant, point, test};

pub(super) fn register(registry: &mut Registry) {
    registry
        .check("shooter.can_jump", |_| test(|subject| can_jump(subject.actor())))
        .check("shooter.has_stick", |_| test(|subject| stick(subject.actor()) != Vec3::ZERO))
        .step("shooter.jump", |_| instant(jump))
        .step("shooter.stop_jump", |_| {
            instant(|context| {
                edit_motion(&mut context.owner_mut(), |motion| motion.jumping_until = None)
            })
        })
        .step("shooter.crouch", |keys| {
            let wanted: Option<bool> = keys.optional("crouched");
            instant(move |context| {
                let toggle = |motion: &mut Motion| {
                    motion.wants_crouch = wanted.unwrap_or(!motion.wants_crouch)
                };
                edit_motion(&mut context.owner_mut(), toggle)
            })
        })
        .step("shooter.stick_angle", |keys| {
            keys.require("into");
            let into = keys.local("into")?;
            instant(move |context| {
                let controls = Controls::of(context.owner()).unwrap_or_default();
                let rightwards = Angle::yaw_of(controls.heading()).to(controls.yaw());
                context.set_local(into, f64::from(rightwards.degrees()).round())
            })
        })
        .step("shooter.wait_motion", WaitMotion::read);
}

/// Where the stick points, unless the pawn may not move.
fn stick(player: ActorRef<'_>) -> Vec3 {
    let is_locked =
        Kit::of(player.world().content()).is_ok_and(|kit| player.has_tag(kit.movement_locked));
    player
        .get::<Controls>()
        .filter(|_| !is_locked)
        .map_or(Vec3::ZERO, |controls| controls.movement())
}

fn can_jump(player: ActorRef<'_>) -> bool {
    player.motion().is_none() && Motion::of(player).is_some_and(|motion| motion.is_grounded)
}

fn jump(context: &mut StepContext<'_>) -> Result<(), Error> {
    let owner = context.owner();
    let Some(body) = pawns::pawn_of(owner).and_then(Body::of) else { return Ok(()) };
    let (speed, until) = (body.jump_speed, owner.world().now() + body.jump_hold);
    edit_motion(&mut context.owner_mut(), |motion| {
        (motion.velocity.y, motion.is_grounded, motion.jumping_until) = (speed, false, Some(until));
    })
}

#[derive(Clone, Copy)]
enum Until {
    Speed,
    Crouched,
    Grounded,
    Airborne,
    ModeChange,
}

struct WaitMotion {
    until: Until,
    speed: f32,
    along: Option<Vec3>,
}

impl WaitMotion {
    fn read(keys: &mut Keys<'_, '_>) -> Option<Self> {
        let choices = [
            ("speed", Until::Speed),
            ("crouched", Until::Crouched),
            ("grounded", Until::Grounded),
            ("airborne", Until::Airborne),
            ("mode_change", Until::ModeChange),
        ];
        let until = keys.choice("until", &choices).unwrap_or(Until::Speed);
        Some(Self {
            until,
            speed: amount(keys, "speed", 0.0),
            along: point(keys, "along").map(Vec3::normalize_or_zero),
        })
    }
}

impl Step for WaitMotion {
    /// Whether the pawn was on the ground when the wait began.
    type State = Option<bool>;

    fn run(
        &self,
        context: &mut StepContext<'_>,
        began_grounded: &mut Option<bool>,
    ) -> Result<Flow, Error> {
        let is_met = Motion::of(context.owner()).is_some_and(|motion| match self.until {
            Until::Speed => {
                self.along.map_or(motion.velocity.length(), |along| motion.velocity.dot(along))
                    > self.speed
            }
            Until::Crouched => motion.wants_crouch,
            Until::Grounded => motion.is_grounded,
            Until::Airborne => !motion.is_grounded,
            Until::ModeChange => {
                *began_grounded.get_or_insert(motion.is_grounded) != motion.is_grounded
            }
        });
        Ok(if is_met { Flow::Next } else { Flow::WaitTick })
    }
}
