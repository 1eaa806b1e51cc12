//! A game's own list of changed actors, beside the one that replication takes from the world.

use prowess::{ActorId, World};

/// It keeps nothing until the game first asks.
#[derive(Default)]
pub(crate) struct Watch(Option<Vec<ActorId>>);

impl Watch {
    pub(crate) fn note(&mut self, actors: &[ActorId]) {
        let Some(changed) = &mut self.0 else { return };
        // Or it would grow without end once the game stops asking.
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
