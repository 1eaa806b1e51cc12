//! Carries out the core's dashes, pushes, pulls and teleports on a pawn.

use prowess::{ActorMut, ActorRef, Error, Hit, Vec3};

use super::{Motion, edit_motion, physics};
use crate::match_state::scenery;
use crate::pawns::{self, Body};

/// A pawn slides along a wall, unless less than this share of its step is left: a blow within 30
/// degrees of head on.
const LEAST_PROGRESS: f32 = 0.25;
/// How many places a teleport tries, from its destination back to where the pawn stands.
const PLACES: u16 = 256;

fn pawn(player: ActorRef<'_>) -> Result<(&Body, Motion), Error> {
    let body = pawns::pawn_of(player).and_then(Body::of);
    body.zip(Motion::of(player).copied()).ok_or(Error::Rule("the player has no pawn"))
}

/// It takes the place of any force, and leaves the pawn at rest.
pub(crate) fn displace(player: &mut ActorMut<'_>, by: Vec3) -> Result<Option<Hit>, Error> {
    let actor = player.read()?;
    let (body, mut moved) = pawn(actor)?;
    let (from, eye) = (moved.position, actor.position().unwrap_or_default());
    moved.velocity = by;
    physics::travel(scenery(actor.world()), body, &mut moved, 0.0, 1.0);
    (moved.velocity, moved.force, moved.jumping_until) = (Vec3::ZERO, None, None);

    // A floor is not in the way.
    let wanted = if moved.is_grounded { by.with_y(0.0) } else { by };
    let (step, ahead) = (moved.position - from, wanted.normalize_or_zero());
    let is_stopped = step.dot(wanted) < LEAST_PROGRESS * wanted.length_squared();
    let impact = is_stopped.then(|| Hit::new(None, eye + step + ahead * body.radius, -ahead));
    edit_motion(player, |motion| *motion = moved).and(Ok(impact))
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
