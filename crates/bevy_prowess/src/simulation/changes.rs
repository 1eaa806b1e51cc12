//! Which actors have changed. The writeback and the loading of components each ask in their own time.

use bevy::prelude::Entity;
use prowess::ActorId;

use super::{NetMode, Simulation};

#[derive(Default)]
pub(super) struct Changes {
    newest: Vec<ActorId>,
    unreported: Vec<ActorId>,
    unloaded: Vec<ActorId>,
}

impl Simulation {
    fn collect_changes(&mut self) {
        let Changes { newest, unreported, unloaded } = &mut self.changes;
        self.mode.take_changed(newest);
        unreported.extend_from_slice(newest);
        unloaded.extend_from_slice(newest);
    }

    /// Replaces `changed` with the actors that have changed since the last writeback, sorted.
    pub(super) fn take_changed(&mut self, changed: &mut Vec<ActorId>) {
        self.collect_changes();
        changed.clear();
        changed.append(&mut self.changes.unreported);
        changed.sort_unstable();
        changed.dedup();
        if let NetMode::Rollback(world, ledger) = &mut self.mode {
            super::rollback::record(world, ledger);
            ledger.reconcile(world.view(), changed);
        }
    }

    /// Adds the entities whose actors have changed since the last call.
    pub(crate) fn take_unloaded(&mut self, stale: &mut Vec<Entity>) {
        self.collect_changes();
        stale.extend(self.changes.unloaded.drain(..).filter_map(|id| self.entities.entity(id)));
        // Its entities show two worlds in turn.
        #[cfg(feature = "net")]
        if let NetMode::Loopback(_) = self.mode {
            stale.extend(self.entities.all());
        }
    }

    /// For a game that has nothing to load.
    pub(crate) fn skip_unloaded(&mut self) {
        self.changes.unloaded.clear();
    }
}
