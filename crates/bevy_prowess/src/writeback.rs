//! Writeback: syncs entities and mirrors with the simulation, and triggers its events.

use bevy::prelude::*;
use prowess::{ActorId, EventKind};

use crate::actors::{Bindings, awaits_binding};
use crate::batch::EventBatch;
use crate::events::{ActorDespawned, ActorSpawned, Forwarder};
use crate::simulation::{Changed, entity_of};
use crate::{Actor, BoundActor, Simulation, cues, mirrors, tick};

/// Buffers that each writeback reuses.
#[derive(Default)]
pub(crate) struct Scratch {
    batch: EventBatch,
    forwarder: Forwarder,
    spawned: Vec<ActorId>,
    despawned: Vec<ActorId>,
}

pub(crate) fn after_tick(ecs: &mut World, mut scratch: Local<Scratch>) {
    if Simulation::running(ecs).is_some_and(Simulation::reports_each_tick) {
        scratch.write_back(ecs);
    }
}

pub(crate) fn write_back(ecs: &mut World, mut scratch: Local<Scratch>) {
    scratch.write_back(ecs);
}

impl Scratch {
    /// Any observer may remove the simulation, so each stage looks for it again.
    pub(crate) fn write_back(&mut self, ecs: &mut World) {
        let has_bindings = Simulation::running(ecs).is_some() && announce_bindings(ecs);
        if Simulation::running(ecs).is_none() {
            return;
        }
        let mut changed = std::mem::take(&mut ecs.resource_mut::<Changed>().0);
        let mut simulation = ecs.resource_mut::<Simulation>();
        simulation.take_unreported(&mut self.batch, &mut changed);
        let has_cues = self.scan_events(&mut simulation);
        let has_despawns = !self.despawned.is_empty();
        self.keep_restored_actors(&simulation);
        if has_bindings {
            let mut known = bevy::platform::collections::HashSet::new();
            self.spawned.retain(|&id| known.insert(id));
        }
        self.spawned.iter().for_each(|&id| spawn_entity(ecs, id));
        if !self.spawned.is_empty() {
            tick::sync(ecs);
        }
        refresh_mirrors(ecs, changed);

        for id in self.spawned.drain(..) {
            if let Some(entity) = entity_of(ecs, id) {
                ecs.trigger(ActorSpawned { entity, id });
                ecs.flush();
            }
        }
        self.forwarder.forward(ecs, &mut self.batch);
        if has_cues || has_despawns {
            cues::dispatch(ecs, &self.batch);
        }
        self.despawned.drain(..).for_each(|id| despawn_entity(ecs, id));
        self.batch.clear();
    }

    /// Collects the spawns and despawns, and returns whether there is a cue.
    fn scan_events(&mut self, simulation: &mut Simulation) -> bool {
        let mut has_cues = false;
        self.batch.iter().for_each(|event| match event.kind {
            EventKind::Spawned if !simulation.entities.abandoned.contains(&event.actor) => {
                self.spawned.push(event.actor);
            }
            EventKind::Despawned => {
                simulation.entities.abandoned.remove(&event.actor);
                self.despawned.push(event.actor);
            }
            EventKind::Cue { .. } => has_cues = true,
            _ => {}
        });
        has_cues
    }

    /// An actor that despawned and exists again, as after a rollback, keeps its entity.
    fn keep_restored_actors(&mut self, simulation: &Simulation) {
        let has_returned = |id: &mut ActorId| simulation.world().actor(*id).is_ok();
        for id in self.despawned.extract_if(.., has_returned) {
            if simulation.entity(id).is_some() {
                self.spawned.retain(|&other| other != id);
            }
        }
    }
}

/// Reports each actor anew whose entity has come late, so that its lasting cues start on that.
fn announce_bindings(ecs: &mut World) -> bool {
    let mut new = std::mem::take(&mut ecs.resource_mut::<Bindings>().new);
    let (bindings, simulation) = (ecs.resource::<Bindings>(), ecs.resource::<Simulation>());
    new.retain(|&id| {
        bindings.entities.get(&id).is_some_and(|&it| simulation.entity(id) != Some(it))
    });
    for &id in &new {
        cues::forget(ecs, id);
        tick::with_simulation(ecs, |simulation| simulation.announce(id));
    }
    !new.is_empty()
}

fn spawn_entity(ecs: &mut World, id: ActorId) {
    let bound = ecs.resource::<Bindings>().entities.get(&id).copied();
    if bound.is_some() && entity_of(ecs, id) != bound {
        despawn_entity(ecs, id);
    }
    let Some(simulation) = Simulation::running(ecs).filter(|it| it.entity(id).is_none()) else {
        return;
    };
    let is_authority = simulation.is_authority();
    let is_awaited = simulation.world().actor(id).is_ok_and(awaits_binding);
    let mut entity = match bound.filter(|&entity| ecs.get_entity(entity).is_ok()) {
        Some(entity) => ecs.entity_mut(entity),
        None if is_awaited && !is_authority => return,
        None => ecs.spawn_empty(),
    };
    // Removing another `Actor` later would unlink this one.
    let new = entity.remove::<Actor>().id();
    entity.resource_mut::<Simulation>().entities.link(id, new);
    entity.insert(Actor::from_id(id, bound.is_some() && !is_authority));
    if is_awaited && bound.is_none() {
        entity.insert(BoundActor(id));
    }
}

fn despawn_entity(ecs: &mut World, id: ActorId) {
    let Some(entity) = entity_of(ecs, id) else { return };
    ecs.trigger(ActorDespawned { entity, id });
    ecs.flush();
    if entity_of(ecs, id) == Some(entity) {
        ecs.resource_mut::<Simulation>().entities.unlink(entity);
        Actor::dismiss(ecs, entity);
    }
}

fn refresh_mirrors(ecs: &mut World, mut changed: Vec<ActorId>) {
    let Some(mut simulation) = ecs.get_resource_mut::<Simulation>() else { return };
    changed.append(&mut simulation.unmirrored);
    let is_idle = changed.is_empty();
    ecs.resource_mut::<Changed>().0 = changed;
    if !is_idle && let Err(error) = ecs.run_system_cached(mirrors::refresh) {
        error!("attributes and tags were not mirrored: {error}");
    }
}
