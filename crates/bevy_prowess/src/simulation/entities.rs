use bevy::ecs::entity::{EntityHash, EntityHashMap};
use bevy::platform::collections::{HashMap, HashSet};
use bevy::prelude::{Entity, Resource, World};
use prowess::ActorId;

use super::Simulation;

/// The actors whose mirrors may be out of date.
#[derive(Resource, Default)]
pub(crate) struct Changed(pub(crate) Vec<ActorId>);

pub(crate) fn entity_of(ecs: &World, id: ActorId) -> Option<Entity> {
    Simulation::running(ecs)?.entity(id)
}

/// Which entity stands for which actor.
#[derive(Default)]
pub(crate) struct Entities {
    /// Ids count up as entities do, and this hash keeps neighbours close in memory.
    by_actor: HashMap<ActorId, Entity, EntityHash>,
    by_entity: EntityHashMap<ActorId>,
    /// Actors whose entities the game removed. An unreported spawn event must not give them new
    /// ones.
    pub(crate) abandoned: HashSet<ActorId>,
    /// The input tags that `set_held` has pressed, by name since a reload changes their ids.
    pub(super) held: EntityHashMap<Vec<String>>,
}

impl Entities {
    #[inline]
    pub(crate) fn entity(&self, actor: ActorId) -> Option<Entity> {
        self.by_actor.get(&actor).copied()
    }

    #[inline]
    pub(crate) fn actor(&self, entity: Entity) -> Option<ActorId> {
        self.by_entity.get(&entity).copied()
    }

    #[cfg(feature = "net")]
    pub(super) fn all(&self) -> impl Iterator<Item = Entity> {
        self.by_entity.keys().copied()
    }

    pub(crate) fn link(&mut self, actor: ActorId, entity: Entity) {
        self.by_actor.insert(actor, entity);
        self.by_entity.insert(entity, actor);
    }

    pub(crate) fn unlink(&mut self, entity: Entity) -> Option<ActorId> {
        self.held.remove(&entity);
        self.by_entity.remove(&entity).inspect(|actor| _ = self.by_actor.remove(actor))
    }
}
