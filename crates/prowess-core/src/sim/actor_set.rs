use super::Slot;
use crate::actors::Actors;
use crate::ids::ActorId;

/// The actors that may need a visit on the next tick, so that the others cost nothing.
#[derive(Default)]
pub(crate) struct ActorSet {
    members: Vec<(ActorId, Slot)>,
    /// By slot.
    listed: Vec<Option<ActorId>>,
    spare: Vec<(ActorId, Slot)>,
}

impl ActorSet {
    pub(crate) fn insert(&mut self, id: ActorId, slot: Slot) {
        if self.listed.len() <= slot.index() {
            self.listed.resize(slot.index() + 1, None);
        }
        if self.listed[slot.index()].replace(id) != Some(id) {
            self.members.push((id, slot));
        }
    }

    /// Empties the set and returns who was on it, by id. Hand the list to [`Self::recycle`].
    pub(crate) fn take_sorted(&mut self, actors: &Actors) -> Vec<(ActorId, Slot)> {
        let mut members = std::mem::take(&mut self.spare);
        members.append(&mut self.members);
        members.iter().for_each(|(_, slot)| self.listed[slot.index()] = None);
        members.retain(|&(id, slot)| actors.holds(slot, id));
        members.sort_unstable();
        members.dedup();
        members
    }

    pub(crate) fn recycle(&mut self, mut members: Vec<(ActorId, Slot)>) {
        members.clear();
        self.spare = members;
    }
}
