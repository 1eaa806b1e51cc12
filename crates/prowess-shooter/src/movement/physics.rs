//! Moving a box through the scenery.

use prowess::Vec3;

use super::Motion;
use crate::maps::Scenery;
use crate::pawns::Body;

/// The least upward part of a normal that can be stood on: a slope of about 45 degrees.
const WALKABLE: f32 = 0.7;
/// Feet that are placed exactly on a floor are lifted this far, so that they start outside it.
pub(super) const CLEARANCE: f32 = 0.002;

struct Mover<'a> {
    scenery: &'a dyn Scenery,
    half_size: Vec3,
}

impl Mover<'_> {
    /// How far the feet get, and the normal of what stops them.
    fn sweep(&self, from: Vec3, by: Vec3) -> (Vec3, Option<(f32, Vec3)>) {
        let center = from + Vec3::Y * self.half_size.y;
        let impact = self.scenery.slide(self.half_size, center, center + by);
        (
            from + by * impact.map_or(1.0, |impact| impact.fraction),
            impact.map(|i| (i.fraction, i.normal)),
        )
    }

    /// Slides along whatever is in the way. Returns the place, the velocity, and whether it landed.
    fn slide(
        &self,
        mut position: Vec3,
        mut velocity: Vec3,
        mut seconds: f32,
    ) -> (Vec3, Vec3, bool) {
        let (mut has_landed, mut last_normal) = (false, None::<Vec3>);
        for _ in 0..4 {
            let impact;
            (position, impact) = self.sweep(position, velocity * seconds);
            let Some((fraction, normal)) = impact else { break };
            seconds *= 1.0 - fraction;
            if normal.y >= WALKABLE && velocity.y <= 0.0 {
                (has_landed, velocity.y) = (true, 0.0);
            }
            velocity -= normal * velocity.dot(normal).min(0.0);
            // In a corner, sliding off one wall leads back into the other, so follow the crease.
            if let Some(other) =
                last_normal.replace(normal).filter(|other| velocity.dot(*other) < 0.0)
            {
                let crease = normal.cross(other).normalize_or_zero();
                velocity = crease * velocity.dot(crease);
            }
        }
        (position, velocity, has_landed)
    }

    fn ground_below(&self, position: Vec3, depth: f32) -> Option<Vec3> {
        let (position, impact) = self.sweep(position, Vec3::NEG_Y * depth);
        impact.filter(|(_, normal)| normal.y >= WALKABLE).and(Some(position))
    }

    /// Lifts the feet, moves and sets them down again, which climbs both steps and ramps.
    fn step_move(&self, motion: &mut Motion, step: f32, seconds: f32) {
        let (start, velocity) = (motion.position, motion.velocity);
        let raised = self.sweep(start, Vec3::Y * step).0;
        let (ahead, high_velocity, _) = self.slide(raised, velocity, seconds);
        let high = self.ground_below(ahead, raised.y - start.y + step);
        if let Some(position) = high.filter(|_| high_velocity == velocity) {
            motion.position = position;
            return;
        }
        let (low, low_velocity, _) = self.slide(start, velocity, seconds);
        let progress = |position: Vec3| (position - start).with_y(0.0).length_squared();
        let (ground, velocity) = match high.filter(|&high| progress(high) > progress(low)) {
            Some(high) => (Some(high), high_velocity),
            None => (self.ground_below(low, step), low_velocity),
        };
        (motion.position, motion.velocity) = (ground.unwrap_or(low), velocity.with_y(0.0));
        motion.is_grounded = ground.is_some();
    }
}

fn mover<'a>(scenery: &'a dyn Scenery, body: &Body, is_crouched: bool) -> Mover<'a> {
    Mover {
        scenery,
        half_size: Vec3::new(body.radius, body.height(is_crouched) / 2.0, body.radius),
    }
}

/// Carries the pawn along its velocity for `seconds`, falling by `gravity` if it is in the air.
pub(super) fn travel(
    scenery: &dyn Scenery,
    body: &Body,
    motion: &mut Motion,
    gravity: f32,
    seconds: f32,
) {
    let mover = mover(scenery, body, motion.is_crouched);
    motion.is_grounded &= motion.velocity.y <= 0.0;
    if motion.is_grounded {
        motion.velocity.y = 0.0;
        if motion.velocity != Vec3::ZERO {
            mover.step_move(motion, body.step_height, seconds);
        }
        return;
    }
    // Half the gravity before the move and half after gives the same arc at every tick rate.
    let pull = Vec3::NEG_Y * (gravity * seconds / 2.0);
    let (position, velocity, has_landed) =
        mover.slide(motion.position, motion.velocity + pull, seconds);
    let velocity = if has_landed { velocity.with_y(0.0) } else { velocity + pull };
    (motion.position, motion.velocity, motion.is_grounded) = (position, velocity, has_landed);
}

/// A pawn at rest with its feet at `position`, or up to a step higher if it would be in the ground there.
pub(super) fn place_on_ground(scenery: &dyn Scenery, body: &Body, position: Vec3) -> Motion {
    let mover = mover(scenery, body, false);
    let fits =
        |lift| scenery.fits(mover.half_size, position + Vec3::Y * (mover.half_size.y + lift));
    let lift = [CLEARANCE, body.step_height].into_iter().find(|&lift| fits(lift));
    let lift = lift.unwrap_or(CLEARANCE);
    let lifted = position + Vec3::Y * lift;
    let ground = mover.ground_below(lifted, lift + CLEARANCE);
    Motion {
        position: ground.unwrap_or(lifted),
        is_grounded: ground.is_some(),
        ..Motion::default()
    }
}

pub(super) fn steer(body: &Body, motion: &mut Motion, wish: Vec3, speed_scale: f32, seconds: f32) {
    let speed = speed_scale * if motion.is_crouched { body.crouch_speed } else { body.walk_speed };
    let grip = match (motion.is_grounded, wish == Vec3::ZERO) {
        (true, _) => 1.0,
        (false, false) => body.air_control,
        (false, true) => return,
    };
    let level =
        motion.velocity.with_y(0.0).move_towards(wish * speed, body.acceleration * grip * seconds);
    motion.velocity = level.with_y(motion.velocity.y);
}

/// Whether a pawn can stand with its feet at `position`.
pub(super) fn has_room(scenery: &dyn Scenery, body: &Body, position: Vec3) -> bool {
    let half_size = mover(scenery, body, false).half_size;
    scenery.fits(half_size, position + Vec3::Y * (half_size.y + CLEARANCE / 2.0))
}

pub(super) fn update_stance(scenery: &dyn Scenery, body: &Body, motion: &mut Motion) {
    motion.is_crouched =
        motion.wants_crouch || motion.is_crouched && !has_room(scenery, body, motion.position);
}

/// A pawn's motion after `seconds` of walking, given a level `wish` of length up to 1.
///
/// This is what each tick does, without forces or effects, so it can be used to explore a map.
pub fn walk(
    scenery: &dyn Scenery,
    body: &Body,
    mut motion: Motion,
    wish: Vec3,
    seconds: f32,
) -> Motion {
    steer(body, &mut motion, wish, 1.0, seconds);
    travel(scenery, body, &mut motion, body.gravity, seconds);
    motion
}
