//! A kinematic character whose walking, dashes and knockbacks all slide along walls.

use avian3d::prelude::*;
use bevy::prelude::*;
use bevy_prowess::prelude::*;
use serde::{Deserialize, Serialize};

/// A motion ends against a wall that it meets within about 25 degrees of head-on.
const HEAD_ON: f32 = -0.9;

/// Moves its entity's `Collider` with avian's move and slide, once a tick and in replays. It is stopped
/// by the layers that its `CollisionLayers` filter for.
///
/// A client cannot foresee other characters, so leave their layers out for those that players control.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[require(Displacement, RigidBody::Kinematic)]
pub struct Character {
    /// In metres a second. Set it in `ProwessTick` before [`MoveCharacters`], which takes out what
    /// walls have stopped. A game that keeps it from tick to tick must [predict](PredictAppExt::predict) it.
    pub velocity: Vec3,
}

/// In `ProwessTick`: each [`Character`] moves.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MoveCharacters;

type Body<'a> = (Entity, &'a Collider, Option<&'a CollisionLayers>, &'a mut Transform);

pub(crate) fn slide(
    time: Res<Time>,
    physics: MoveAndSlide,
    actors: Query<(), With<Actor>>,
    mut characters: Query<(Body, &mut Character, &mut Displacement), With<Simulated>>,
) {
    for ((entity, shape, layers, mut transform), mut character, mut displacement) in &mut characters
    {
        let motion = displacement.get();
        // How much of its own velocity it keeps, along each axis.
        let own = match motion {
            None => Vec3::ONE,
            // No floor would hold one that goes through things.
            Some(_) if displacement.falls() && !displacement.goes_through() => Vec3::Y,
            Some(_) => Vec3::ZERO,
        };
        let velocity = own * character.velocity + motion.unwrap_or_default() / time.delta_secs();
        if velocity == Vec3::ZERO || !velocity.is_finite() {
            continue;
        } else if motion.is_some() && displacement.goes_through() {
            transform.translation += velocity * time.delta_secs();
            continue;
        }
        let filter = SpatialQueryFilter::from_mask(layers.map_or(LayerMask::ALL, |it| it.filters));
        let moved = physics.move_and_slide(
            shape,
            transform.translation,
            transform.rotation,
            velocity,
            time.delta(),
            &default(),
            &filter.with_excluded_entities([entity]),
            |hit| {
                // Content says which bodies end a motion. In a crowd, the one ahead may be pushed too.
                let is_head_on =
                    motion.is_some_and(|by| by.normalize_or_zero().dot(**hit.normal) < HEAD_ON);
                if is_head_on && !actors.contains(hit.entity) {
                    displacement.stop(hit.point, **hit.normal);
                }
                MoveAndSlideHitResponse::Accept
            },
        );
        transform.translation = moved.position;
        character.velocity =
            Vec3::select(own.cmpeq(Vec3::ONE), moved.projected_velocity, character.velocity);
    }
}
