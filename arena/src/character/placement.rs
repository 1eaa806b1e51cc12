//! What the bridge leaves of placing a pawn: which way it faces, its gait, and the fall of the dead.

use bevy::prelude::*;

use prowess_shooter::geometry::scenery;
use prowess_shooter::movement::Pose;
use prowess_shooter::pawns::{Life, Pawn};

use super::Figure;
use crate::approach;
use crate::controls::Look;
use crate::session::Game;

const GRAVITY: f32 = 14.0;

#[derive(Component, Default)]
pub struct Placement {
    /// In the last frame.
    last_feet: Option<Vec3>,
    /// The rules leave a body where it died, even in the air.
    seconds_dead: f32,
}

pub fn place(
    game: Game,
    look: Res<Look>,
    time: Res<Time>,
    mut pawns: Query<(Entity, &mut Placement, &mut Figure, &mut Transform)>,
) {
    let seconds = time.delta_secs();
    for (entity, mut placement, mut figure, mut transform) in &mut pawns {
        let Some(pawn) = game.actor(entity) else { continue };
        let past = game.client().and_then(|client| client.sample(pawn.id()));
        let past = past.and_then(|sample| sample.blend(|state| state.get::<Pose>().copied()));
        let (Some(pose), mut feet) = (past.or(pawn.get().copied()), transform.translation) else {
            continue;
        };
        let moved = feet - placement.last_feet.replace(feet).unwrap_or(feet);
        let is_alive = pawn.get::<Pawn>().is_some_and(|pawn| pawn.life == Life::Alive);
        if !is_alive {
            placement.seconds_dead += seconds;
            let (top, drop) =
                (feet + Vec3::Y * 0.1, 0.1 + GRAVITY / 2.0 * placement.seconds_dead.powi(2));
            let ground = scenery(game.world()).trace(top, top - Vec3::Y * drop);
            feet.y = top.y - drop * ground.map_or(1.0, |ground| ground.fraction);
        }
        let (yaw, pitch) = if is_alive && game.is_me(pawn.owner_or_self().id()) {
            (look.controls().yaw(), look.controls().pitch())
        } else {
            (pose.yaw(), pose.pitch())
        };
        (transform.translation, transform.rotation) = (feet, Quat::from_rotation_y(yaw.radians()));

        if seconds > 0.0 {
            let velocity = (moved / seconds).clamp_length_max(20.0);
            figure.velocity = figure.velocity.lerp(velocity, approach(18.0, seconds));
        }
        figure.pitch = pitch.radians();
        figure.gait.velocity = transform.rotation.inverse() * figure.velocity;
        (figure.gait.is_crouched, figure.gait.is_airborne) =
            (pose.is_crouched(), !pose.is_grounded());
    }
}
