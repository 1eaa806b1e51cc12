//! Starts a simulation that was inserted, and cleans up after one that was removed.

use std::sync::Arc;

use bevy::prelude::*;
use prowess::{Content, TickRate};

use crate::events::{ActorDespawned, ComponentsDropped, SimulationStarted};
use crate::sets::TickSchedule;
use crate::tick::Registered;
use crate::{Actor, BoundActor, Simulation, actors, content, cues};

#[derive(Resource, Default)]
pub(crate) struct Lifecycle {
    has_simulation: bool,
}

pub(crate) fn is_running(simulation: Option<Res<Simulation>>) -> bool {
    simulation.is_some_and(|simulation| simulation.is_started)
}

pub(crate) fn follow(ecs: &mut World) {
    if Simulation::running(ecs).is_some() {
        return;
    }
    if std::mem::take(&mut ecs.resource_mut::<Lifecycle>().has_simulation) {
        despawn_stale_entities(ecs);
    }
    let registered = ecs.resource::<Registered>().clone();
    let Some(mut simulation) = ecs.get_resource_mut::<Simulation>() else { return };
    let migration = simulation.start(registered);
    let content = simulation.content().clone();
    // A client learns its rate from the server.
    let rate = simulation.world_mut().map(|world| world.options().tick_rate());
    ecs.resource_mut::<Lifecycle>().has_simulation = true;
    rate.into_iter().for_each(|rate| set_fixed_rate(ecs, rate));
    use_content(ecs, &content);
    actors::spawn_waiting(ecs);
    ecs.trigger(SimulationStarted);
    if let Some(migration) = migration.filter(|migration| !migration.losses().is_empty()) {
        migration.losses().iter().for_each(|loss| warn!("{loss}"));
        ecs.trigger(ComponentsDropped { migration });
    }
    ecs.flush();
}

pub(crate) fn set_fixed_rate(ecs: &mut World, rate: TickRate) {
    if ecs.resource::<TickSchedule>().is_fixed()
        && let Some(mut time) = ecs.get_resource_mut::<Time<Fixed>>()
    {
        time.set_timestep_hz(rate.per_second().into());
    }
}

/// Rebuilds the resources and the cue router, which hold ids of the content.
pub(crate) fn use_content(ecs: &mut World, content: &Arc<Content>) {
    content::rebuild_resources(ecs, content);
    cues::start(ecs, content);
}

/// Despawns the entities of a simulation that was replaced or removed.
fn despawn_stale_entities(ecs: &mut World) {
    let mut query = ecs.query::<(Entity, &Actor)>();
    let successor = ecs.get_resource::<Simulation>();
    let stale: Vec<_> = query
        .iter(ecs)
        .filter(|&(entity, _)| successor.and_then(|simulation| simulation.id(entity)).is_none())
        .filter_map(|(entity, actor)| Some((entity, actor.id()?, actor.is_borrowed)))
        .collect();
    cues::stop(ecs);
    for (entity, id, is_borrowed) in stale {
        ecs.trigger(ActorDespawned { entity, id });
        ecs.flush();
        if ecs.get::<Actor>(entity).is_some_and(|actor| actor.id() == Some(id)) {
            Actor::dismiss(ecs, entity);
        } else if !is_borrowed && let Ok(mut corpse) = ecs.get_entity_mut(entity) {
            // The next world gives that id to another actor.
            if corpse.get() == Some(&BoundActor(id)) {
                corpse.remove::<BoundActor>();
            }
        }
    }
}
