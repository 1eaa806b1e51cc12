//! Carries out the core's dashes, pushes, pulls, teleports and turns on a pawn.

use prowess::{ActorMut, ActorRef, Error, Hit, MotionCollision, MotionSpec, Time, Vec3};

use super::{Controls, Motion, Turn, edit_motion, physics};
use crate::match_state::scenery;
use crate::pawns::{self, Body, Life, Pawn};

/// A pawn slides along a wall, unless less than this share of its step is left: a blow within 30
/// degrees of head on.
const LEAST_PROGRESS: f32 = 0.25;
/// A step of fewer metres may be lost in rounding, which is no impact.
const LEAST_STEP: f32 = 1e-4;
/// How many places a teleport tries, from its destination back to where the pawn stands.
const PLACES: u16 = 256;

fn pawn(player: ActorRef<'_>) -> Result<(&Body, Motion), Error> {
    let body = pawns::pawn_of(player).and_then(Body::of);
    body.zip(Motion::of(player).copied()).ok_or(Error::Rule("the player has no pawn"))
}

/// The dead stay where they fell.
pub(crate) fn displace(player: &mut ActorMut<'_>, by: Vec3) -> Result<Option<Hit>, Error> {
    let actor = player.read()?;
    let life = pawns::pawn_of(actor).and_then(|pawn| Some(pawn.get::<Pawn>()?.life));
    let due = actor.motion().filter(|it| it.step > Time::ZERO && life == Some(Life::Alive));
    let Some(prowess::Motion { step, spec, .. }) = due else { return Ok(None) };
    let ((body, mut moved), seconds) = (pawn(actor)?, step.seconds() as f32);
    let (from, eye) = (moved.position, actor.position().unwrap_or_default());
    let (fall, gravity) = if spec.falls { (moved.velocity.y, body.gravity) } else { (0.0, 0.0) };
    moved.velocity = by / seconds + Vec3::Y * fall;
    if spec.collision == MotionCollision::Through {
        (moved.position, moved.is_grounded) = (from + by, false);
    } else {
        physics::travel(scenery(actor.world()), body, &mut moved, gravity, seconds);
    }
    (moved.is_displaced, moved.jumping_until) = (true, None);

    // A floor is not in the way.
    let wanted = if moved.is_grounded { by.with_y(0.0) } else { by };
    let (step, ahead) = (moved.position - from, wanted.normalize_or_zero());
    let is_stopped =
        wanted.length() > LEAST_STEP && step.dot(wanted) < LEAST_PROGRESS * wanted.length_squared();
    let impact = is_stopped.then(|| Hit::new(None, eye + step + ahead * body.radius, -ahead));
    edit_motion(player, |motion| *motion = moved).and(Ok(impact))
}

pub(crate) fn end_motion(player: &mut ActorMut<'_>, ended: MotionSpec) -> Result<(), Error> {
    edit_motion(player, |motion| {
        motion.velocity = motion.velocity.clamp_length_max(ended.end_speed.max(0.0));
    })
}

/// The aim stays until the player's next [`Controls`].
pub(crate) fn turn(player: &mut ActorMut<'_>, direction: Vec3) -> Result<(), Error> {
    let controls = Controls::of(player.read()?).unwrap_or_default().looking(direction);
    player.insert(controls)?;
    edit_motion(player, |motion| {
        let number = motion.turn.map_or(0, |last| last.number.wrapping_add(1));
        motion.turn = Some(Turn { yaw: controls.yaw(), pitch: controls.pitch(), number });
    })
}

/// Puts the pawn's eyes at `to`, or its feet on the floor if that is nearer. Where it does not fit,
/// it comes as close as it can.
pub(crate) fn place(player: &mut ActorMut<'_>, to: Vec3) -> Result<(), Error> {
    let actor = player.read()?;
    let ((body, motion), scenery) = (pawn(actor)?, scenery(actor.world()));
    let eye = actor.position().unwrap_or(motion.position);
    let (height, way) = (eye.y - motion.position.y, eye - to);
    let stride = (body.radius / 4.0).max(way.length() / f32::from(PLACES));
    let feet = (0..=PLACES).map(|tried| {
        let top =
            to + way.clamp_length_max(stride * f32::from(tried)) + Vec3::Y * physics::CLEARANCE;
        let bottom = top - Vec3::Y * height;
        top.lerp(bottom, scenery.trace(top, bottom).map_or(1.0, |floor| floor.fraction))
    });
    let mut placed = feet.map(|feet| physics::place_on_ground(scenery, body, feet).position);
    let free = placed.find(|&feet| physics::has_room(scenery, body, feet));
    free.map_or(Ok(()), |feet| super::teleport(player, feet))
}
