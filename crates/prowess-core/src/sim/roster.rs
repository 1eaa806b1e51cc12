use super::Slot;
use crate::actors::Actors;
use crate::ids::ActorId;

/// The actors that may need a visit on the next tick, so that the others cost nothing.
#[derive(Default)]
pub(crate) struct Roster {
    members: Vec<(ActorId, Slot)>,
    /// By slot.
    listed: Vec<Option<ActorId>>,
    spare: Vec<(ActorId, Slot)>,
}

impl Roster {
    pub(crate) fn enlist(&mut self, id: ActorId, slot: Slot) {
        if self.listed.len() <= slot.index() {
            self.listed.resize(slot.index() + 1, None);
        }
        if self.listed[slot.index()].replace(id) != Some(id) {
            self.members.push((id, slot));
        }
    }

    /// Empties the roster and returns who was on it, by id. Hand the list to [`Self::recycle`].
    pub(crate) fn call(&mut self, actors: &Actors) -> Vec<(ActorId, Slot)> {
        let mut called = std::mem::take(&mut self.spare);
        called.append(&mut self.members);
        called.iter().for_each(|(_, slot)| self.listed[slot.index()] = None);
        called.retain(|&(id, slot)| actors.holds(slot, id));
        called.sort_unstable();
        called.dedup();
        called
    }

    pub(crate) fn recycle(&mut self, mut called: Vec<(ActorId, Slot)>) {
        called.clear();
        self.spare = called;
    }
}
