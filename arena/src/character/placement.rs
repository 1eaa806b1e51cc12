//! Where each pawn is drawn in this frame.

use bevy::prelude::*;
use prowess::ActorRef;
use prowess_shooter::geometry::scenery;
use prowess_shooter::movement::{Motion, Pose};
use prowess_shooter::pawns::{Life, Pawn};

use super::Figure;
use crate::controls::Look;
use crate::session::Game;
use crate::smoothing::{Easing, Trail, approach};

const GRAVITY: f32 = 14.0;

#[derive(Component)]
pub struct Placement {
    poses: Trail<Pose>,
    feet: Trail<Vec3>,
    easing: Easing,
    corrections: u64,
    /// In the last frame, before easing.
    last: (Pose, Vec3),
    /// The rules leave a body where it died, even in the air.
    seconds_dead: f32,
}

fn corrections(game: &Game) -> u64 {
    game.client().map_or(0, |client| client.stats().corrections)
}

impl Placement {
    pub fn new(game: &Game, pose: Pose) -> Self {
        let (tick, feet) = (game.world().tick(), pose.position());
        Self {
            poses: Trail::new(tick, pose),
            feet: Trail::new(tick, feet),
            easing: default(),
            corrections: corrections(game),
            last: (pose, feet),
            seconds_dead: 0.0,
        }
    }

    /// A pawn that this machine simulates is drawn between its last two ticks. Any other is drawn
    /// in the past, between two of the server's states.
    fn advance(&mut self, game: &Game, pawn: ActorRef<'_>, seconds: f32) -> Option<(Pose, Vec3)> {
        if let Some(sample) = game.client().and_then(|client| client.sample(pawn.id())) {
            let pose = sample.blend(|state| state.get::<Pose>().copied())?;
            self.last = (pose, pose.position());
            return Some(self.last);
        }
        let (&pose, motion) = pawn.get::<Pose>().zip(pawn.get::<Motion>())?;
        if !pose.is_continuous_with(self.last.0) {
            *self = Self::new(game, pose);
        }
        let (tick, fraction) = (game.world().tick(), game.tick_fraction());
        let was_corrected =
            std::mem::replace(&mut self.corrections, corrections(game)) != self.corrections;
        if was_corrected {
            let step = motion.velocity * game.world().tick_length().seconds() as f32;
            self.feet = Trail::between(tick, motion.position - step, motion.position);
        }
        let feet = self.feet.follow(tick, motion.position, fraction);
        if was_corrected {
            self.easing.absorb(self.last.1 + motion.velocity * seconds, feet);
        }
        self.last = (pose, feet);
        Some((self.poses.follow(tick, pose, fraction), feet + self.easing.advance(seconds)))
    }
}

pub fn place(
    game: Game,
    look: Res<Look>,
    time: Res<Time>,
    mut pawns: Query<(Entity, &mut Placement, &mut Figure, &mut Transform)>,
) {
    let seconds = time.delta_secs();
    for (entity, mut placement, mut figure, mut transform) in &mut pawns {
        let (Some(pawn), before) = (game.actor(entity), placement.last.1) else { continue };
        let Some((pose, mut feet)) = placement.advance(&game, pawn, seconds) else { continue };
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
            let velocity = ((placement.last.1 - before) / seconds).clamp_length_max(20.0);
            figure.velocity = figure.velocity.lerp(velocity, approach(18.0, seconds));
        }
        figure.pitch = pitch.radians();
        figure.gait.velocity = transform.rotation.inverse() * figure.velocity;
        (figure.gait.is_crouched, figure.gait.is_airborne) =
            (pose.is_crouched(), !pose.is_grounded());
    }
}
