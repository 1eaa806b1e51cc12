//! The actor views that frames delivered, kept for as long as a later frame may use them as its
//! baseline.

use std::collections::{BTreeMap, VecDeque};

use prowess::ActorId;

use crate::protocol::{Bytes, Checkpoint, ViewFlags};

#[derive(Default)]
pub(super) struct ReceivedViews {
    /// Oldest first. `None` means that the actor is absent.
    by_actor: BTreeMap<ActorId, VecDeque<(Checkpoint, Option<Bytes>)>>,
    /// When each version came, oldest first, so that pruning visits only actors that changed.
    arrivals: VecDeque<(Checkpoint, ActorId)>,
    /// The newest views of the actors that the client predicts.
    pub(super) predicted: BTreeMap<ActorId, Bytes>,
}

impl ReceivedViews {
    pub(super) fn at(&self, actor: ActorId, checkpoint: Checkpoint) -> Option<&Bytes> {
        self.by_actor.get(&actor)?.iter().rfind(|(since, _)| *since <= checkpoint)?.1.as_ref()
    }

    pub(super) fn view_flags(&self, actor: ActorId) -> ViewFlags {
        self.at(actor, Checkpoint(u64::MAX))
            .map(|view| ViewFlags::split(view).0)
            .unwrap_or_default()
    }

    pub(super) fn actors(&self) -> impl Iterator<Item = ActorId> {
        self.by_actor.keys().copied()
    }

    /// Returns whether it differs from the newest version so far.
    pub(super) fn put(
        &mut self,
        actor: ActorId,
        checkpoint: Checkpoint,
        view: Option<Bytes>,
    ) -> bool {
        if self.at(actor, checkpoint) == view.as_ref() {
            return false;
        }
        match view.as_ref().filter(|view| ViewFlags::split(view).0.predicts) {
            Some(view) => self.predicted.insert(actor, view.clone()),
            None => self.predicted.remove(&actor),
        };
        self.by_actor.entry(actor).or_default().push_back((checkpoint, view));
        self.arrivals.push_back((checkpoint, actor));
        true
    }

    /// Drops the views before `baseline`, which no later frame will refer to.
    pub(super) fn prune(&mut self, baseline: Checkpoint) {
        while let Some((arrived, actor)) =
            self.arrivals.pop_front_if(|(arrived, _)| *arrived <= baseline)
        {
            let Some(versions) = self.by_actor.get_mut(&actor) else { continue };
            while versions
                .pop_front_if(|(since, view)| {
                    *since < arrived || *since == arrived && view.is_none()
                })
                .is_some()
            {}
            if versions.is_empty() {
                self.by_actor.remove(&actor);
            }
        }
    }
}
