//! Finding the entities that may differ from their actors, so that saving and loading skip the rest.

use bevy::ecs::query::QueryFilter;
use bevy::prelude::*;

use super::{Hook, ProwessTick};
use crate::{Actor, Simulation};

/// The entities that [`Hook::Save`] and [`Hook::Load`] look at. A load ends the list.
#[derive(Resource, Default)]
pub(crate) struct Stale {
    entities: Vec<Entity>,
    /// Entities have been given what to draw, and not loaded since.
    pub(crate) is_drawn: bool,
}

impl Stale {
    pub(crate) fn iter(&self) -> impl Iterator<Item = Entity> {
        self.entities.iter().copied()
    }
}

/// Counts each actor's entity as stale that passes `F`, such as `Changed<Transform>`.
pub(crate) fn watch<F: QueryFilter + 'static>(app: &mut App) {
    let note = |found: Query<Entity, (With<Actor>, F)>, mut stale: ResMut<Stale>| {
        stale.entities.extend(found.iter());
    };
    // The list is sorted before it is used.
    Hook::Watch.add(app, note.ambiguous_with_all());
}

/// Counts each actor's entity as stale that has lost a `C`.
pub(crate) fn watch_removal<C: Component>(app: &mut App) {
    let note = |mut removed: RemovedComponents<C>,
                actors: Query<(), With<Actor>>,
                mut stale: ResMut<Stale>| {
        stale.entities.extend(removed.read().filter(|&entity| actors.contains(entity)));
    };
    Hook::Watch.add(app, note.ambiguous_with_all());
}

fn run_on_stale(hook: Hook, ecs: &mut World) {
    let entities = &mut ecs.resource_mut::<Stale>().into_inner().entities;
    entities.sort_unstable();
    entities.dedup();
    if !entities.is_empty() {
        hook.run(ecs);
    }
}

/// What the game has changed goes to the actors, if they can be commanded. If not, the next load undoes it.
pub(crate) fn save(ecs: &mut World) {
    if is_used(ecs) {
        Hook::Watch.run(ecs);
        run_on_stale(Hook::Save, ecs);
    }
}

/// Entities get their actors' state.
pub(crate) fn load(ecs: &mut World) {
    if !is_used(ecs) {
        super::with_simulation(ecs, Simulation::skip_unloaded);
        return;
    }
    let mut entities = std::mem::take(&mut ecs.resource_mut::<Stale>().entities);
    super::with_simulation(ecs, |simulation| simulation.take_unloaded(&mut entities));
    *ecs.resource_mut::<Stale>() = Stale { entities, is_drawn: false };
    run_on_stale(Hook::Load, ecs);
    ecs.resource_mut::<Stale>().entities.clear();
}

/// Without a bridge or a predicted component, there is only [`Simulated`](super::Simulated) to keep right.
fn is_used(ecs: &World) -> bool {
    let schedules = ecs.resource::<Schedules>();
    let systems = |schedule: Option<&Schedule>| schedule.map_or(0, Schedule::systems_len);
    Simulation::running(ecs).is_some_and(|simulation| {
        simulation.may_have_replicas()
            || systems(schedules.get(ProwessTick)) > 0
            || systems(schedules.get(Hook::Load)) > 1
    })
}
