use crate::ids::ActorId;

/// For each kind of registered state, the actors that hold it, sorted by id.
#[derive(Default)]
pub(crate) struct Holders(Vec<Vec<ActorId>>);

impl Holders {
    pub(crate) fn of(&self, kind: usize) -> &[ActorId] {
        self.0.get(kind).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn after(&self, kind: usize, last: Option<ActorId>) -> Option<ActorId> {
        let holders = self.of(kind);
        holders.get(holders.partition_point(|&id| Some(id) <= last)).copied()
    }

    pub(crate) fn add(&mut self, kind: usize, actor: ActorId) {
        if self.0.len() <= kind {
            self.0.resize_with(kind + 1, Vec::new);
        }
        if let Err(at) = self.0[kind].binary_search(&actor) {
            self.0[kind].insert(at, actor);
        }
    }

    pub(crate) fn remove(&mut self, kind: usize, actor: ActorId) {
        if let Ok(at) = self.of(kind).binary_search(&actor) {
            self.0[kind].remove(at);
        }
    }

    pub(crate) fn clear(&mut self) {
        self.0.iter_mut().for_each(Vec::clear);
    }
}
