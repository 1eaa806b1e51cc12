use crate::ids::ActorId;

/// For each kind of registered state, the actors that hold it, sorted by id.
#[derive(Default)]
pub(crate) struct Holders(Vec<Vec<ActorId>>);

/// A place among the holders of one kind, which stays right while actors come and go.
#[derive(Default)]
pub(crate) struct Cursor(Option<(usize, ActorId)>);

impl Holders {
    #[inline]
    pub(crate) fn of(&self, kind: usize) -> &[ActorId] {
        self.0.get(kind).map_or(&[], Vec::as_slice)
    }

    #[inline]
    pub(crate) fn next(&self, kind: usize, cursor: &mut Cursor) -> Option<ActorId> {
        let holders = self.of(kind);
        let at = match cursor.0 {
            None => 0,
            Some((at, last)) if holders.get(at) == Some(&last) => at + 1,
            Some((_, last)) => holders.partition_point(|&id| id <= last),
        };
        let id = *holders.get(at)?;
        cursor.0 = Some((at, id));
        Some(id)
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
