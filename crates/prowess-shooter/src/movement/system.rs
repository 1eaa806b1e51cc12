use prowess::*;

use super::own_tick::OwnTick;
use super::{Controls, Motion, Pose, physics};
use crate::Kit;
use crate::match_state::scenery;
use crate::pawns::{self, Body, Life, Pawn};
use crate::rules::{set_tag, store};

pub(super) fn update(player: &mut ActorMut<'_>, kit: &Kit) -> Result<(), Error> {
    let actor = player.read()?;
    let is_alive =
        |pawn: &ActorRef<'_>| pawn.get::<Pawn>().is_some_and(|pawn| pawn.life == Life::Alive);
    let Some(pawn) = pawns::pawn_of(actor).filter(is_alive) else { return Ok(()) };
    let Some(mut motion) = pawn.get::<Motion>().copied() else { return Ok(()) };
    // Queries skip a pawn with an unknown body, so this is where it is reported.
    let body = Body::of(pawn).ok_or(Error::ForeignId(Body::NOUN))?;
    let (world, controls) = (actor.world(), Controls::of(actor).unwrap_or_default());
    let (scenery, tick) = (scenery(world), OwnTick::of(actor));
    let (now, seconds) = (world.now(), actor.own_tick_length().seconds() as f32);
    let wish = if actor.has_tag(kit.movement_locked) { Vec3::ZERO } else { controls.movement() };
    let speed_scale = actor.attribute(kit.speed_scale).unwrap_or(1.0).clamp(0.0, 100.0) as f32;

    // These paths lead its eyes to a place, which a change of stance would move.
    let path = actor.motion().map(|it| it.spec.path);
    if !matches!(path, Some(MotionPath::To(_) | MotionPath::Follow(..))) {
        physics::update_stance(scenery, body, &mut motion);
    }
    let held_until = motion.jumping_until.map(|until| until + tick.delay(until - body.jump_hold));
    motion.jumping_until = held_until.filter(|&until| now <= until && motion.velocity.y > 0.0);
    let is_driven = std::mem::take(&mut motion.is_displaced) || actor.motion().is_some();
    if !is_driven && seconds > 0.0 {
        physics::steer(body, &mut motion, wish, speed_scale, seconds);
        let gravity = if motion.jumping_until.is_some() { 0.0 } else { body.gravity };
        physics::travel(scenery, body, &mut motion, gravity, seconds);
    }
    commit(player, motion)
}

/// Stores a player's motion, with the pose and the tag that follow from it.
fn commit(player: &mut ActorMut<'_>, motion: Motion) -> Result<(), Error> {
    if !(motion.position.is_finite() && motion.velocity.is_finite()) {
        return Err(Error::NotFinite);
    }
    let (actor, kit) = (player.read()?, Kit::of(player.content())?);
    let Some((pawn, old)) = actor.avatar().zip(Motion::of(actor)) else { return Ok(()) };
    let (was_falling, controls) = (!old.is_grounded, Controls::of(actor).unwrap_or_default());
    let mut pawn = player.world().actor_mut(pawn)?;
    store(&mut pawn, motion)?;
    store(&mut pawn, Pose::new(&motion, controls))?;
    set_tag(player, kit.falling, was_falling, !motion.is_grounded)
}

/// Changes the motion of a player's pawn, if it has one.
pub(crate) fn edit_motion(
    player: &mut ActorMut<'_>,
    change: impl FnOnce(&mut Motion),
) -> Result<(), Error> {
    let Some(mut motion) = Motion::of(player.read()?).copied() else { return Ok(()) };
    change(&mut motion);
    commit(player, motion)
}

/// Puts a player's pawn somewhere else, at rest. No client blends across it, and no shot is
/// rewound to before it.
pub fn teleport(player: &mut ActorMut<'_>, to: Vec3) -> Result<(), Error> {
    if !to.is_finite() {
        return Err(Error::NotFinite);
    }
    let actor = player.read()?;
    let body =
        pawns::pawn_of(actor).and_then(Body::of).ok_or(Error::Rule("the player has no pawn"))?;
    let placed = physics::place_on_ground(scenery(actor.world()), body, to);
    edit_motion(player, |motion| {
        let teleports = motion.teleports.wrapping_add(1);
        *motion = Motion { teleports, turn: motion.turn, ..placed };
    })?;
    player.stop_motion(None)
}
