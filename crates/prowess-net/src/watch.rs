//! A game's own list of changed actors, beside the one that replication takes from the world.

use prowess::{ActorId, World};

/// It keeps nothing until the game first asks.
#[derive(Default)]
pub(crate) struct Watch(Option<Vec<ActorId>>);

impl Watch {
    pub(crate) fn note(&mut self, actors: &[ActorId]) {
        self.0.iter_mut().for_each(|changed| changed.extend_from_slice(actors));
    }

    pub(crate) fn take(&mut self, world: &World, into: &mut Vec<ActorId>) {
        into.clear();
        match &mut self.0 {
            Some(changed) => into.append(changed),
            None => into.extend(world.view().actors_and_world().map(|actor| actor.id())),
        }
        self.0.get_or_insert_default();
        into.sort_unstable();
        into.dedup();
    }
}
