//! A game's own list of changed actors, beside the one that replication takes from the world.

use prowess::{ActorId, World};

/// It records nothing until the game first calls `take`.
#[derive(Default)]
pub(crate) struct ChangedActors(Option<Vec<ActorId>>);

impl ChangedActors {
    pub(crate) fn record(&mut self, actors: &[ActorId]) {
        let Some(changed) = &mut self.0 else { return };
        // Deduplicate, or the list would grow without bound if the game stops calling `take`.
        if changed.len() + actors.len() > changed.capacity() {
            changed.sort_unstable();
            changed.dedup();
            changed.reserve(changed.len() + actors.len());
        }
        changed.extend_from_slice(actors);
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
