//! Dashes, pushes and pulls, for a game's own movement to carry out.

use bevy::prelude::*;
use prowess::{Hit, MotionCollision};

use crate::simulation::Turn;
use crate::tick::Stale;
use crate::{Actor, Simulation, TransformBridge};

/// How far content's dashes, pushes and pulls ask this body to go in the tick in hand.
///
/// Give it to an entity on the server, and a system in [`ProwessTick`](crate::ProwessTick) does the
/// moving, as through a character controller. The client that predicts the entity gets it too. Without
/// it, rules move the `Transform` themselves, and stop it at the first wall.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Component, Default, no_auto_register)]
pub struct Displacement {
    by: Vec3,
    falls: bool,
    goes_through: bool,
    /// A point and a normal.
    impact: Option<(Vec3, Vec3)>,
}

impl Displacement {
    /// In the game's units. While there is one, walking should give way.
    pub fn get(&self) -> Option<Vec3> {
        Some(self.by).filter(|&by| by != Vec3::ZERO)
    }

    /// Whether it is level, and leaves rising and falling to the game's gravity.
    pub fn falls(&self) -> bool {
        self.falls
    }

    /// Whether it passes through scenery.
    pub fn goes_through(&self) -> bool {
        self.goes_through
    }

    /// Ends the motion against something at `point`, so that its `on_impact` effects follow.
    pub fn stop(&mut self, point: Vec3, normal: Vec3) {
        self.impact = Some((point, normal));
    }
}

pub(super) fn load(
    mut simulation: ResMut<Simulation>,
    (bridge, stale): (Res<TransformBridge>, Res<Stale>),
    mut actors: Query<(Entity, Option<&mut Displacement>), With<Actor>>,
    mut commands: Commands,
) {
    let mut actors = actors.iter_many_mut(stale.iter());
    while let Some((entity, held)) = actors.fetch_next() {
        let mut asked = Displacement::default();
        let moves_itself = simulation.actor(entity).is_ok_and(|actor| actor.moves_itself());
        if moves_itself
            && simulation.turn != Turn::Between
            && let Ok(mut actor) = simulation.predicted_mut(entity)
        {
            asked.by = bridge.to_game(actor.take_displacement().unwrap_or_default());
            if let Some(motion) = actor.read().ok().and_then(|it| it.motion()) {
                asked.falls = motion.spec.falls;
                asked.goes_through = motion.spec.collision == MotionCollision::Through;
            }
        }
        match held {
            // As after a rollback to before it was inserted. The next save tells the actor again.
            Some(mut held) if !moves_itself && simulation.is_authority() => *held = asked,
            Some(mut held) => _ = held.set_if_neq(asked),
            None if moves_itself => _ = commands.entity(entity).insert(asked),
            None => {}
        }
    }
}

pub(super) fn save(
    mut simulation: ResMut<Simulation>,
    (bridge, stale): (Res<TransformBridge>, Res<Stale>),
    mut bodies: Query<(Entity, &mut Displacement), With<Actor>>,
) {
    let is_authority = simulation.is_authority();
    let mut bodies = bodies.iter_many_mut(stale.iter());
    while let Some((entity, mut held)) = bodies.fetch_next() {
        let Ok(mut actor) = simulation.predicted_mut(entity) else { continue };
        let Ok((moves_itself, motion)) = actor.read().map(|it| (it.moves_itself(), it.motion()))
        else {
            continue;
        };
        if is_authority && !moves_itself {
            let _is_there = actor.set_moves_itself(true);
        }
        // Another motion may have taken the place of the one that ran into something.
        let way = bridge.to_metres(held.by).normalize_or_zero();
        let is_same =
            motion.is_some_and(|motion| motion.velocity.normalize_or_zero().dot(way) > 0.999);
        if let Some((point, normal)) =
            held.bypass_change_detection().impact.take().filter(|_| is_same)
        {
            let hit = Hit::new(
                None,
                bridge.to_metres(point),
                bridge.to_metres(normal).normalize_or_zero(),
            );
            if let Err(error) = actor.stop_motion(Some(hit)) {
                warn!("the motion of entity {entity} was not stopped: {error}");
            }
        }
    }
}

pub(super) fn give_back(removed: On<Remove, Displacement>, mut simulation: If<ResMut<Simulation>>) {
    let _may_be_gone =
        simulation.actor_mut(removed.entity).map(|mut it| it.set_moves_itself(false));
}

pub(super) fn come_to_rest(gone: On<Discard, Actor>, mut bodies: Query<&mut Displacement>) {
    bodies.get_mut(gone.entity).into_iter().for_each(|mut held| *held = default());
}
