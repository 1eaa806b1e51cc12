//! Reloading the simulation's content.

use std::sync::Arc;

use prowess::replication::Ledger;
use prowess::save::{Migration, SaveError};
use prowess::{Content, EventKind, Events};

use super::{NetMode, Simulation};

impl Simulation {
    /// A client must match its server, and a rollback its peers and its snapshots.
    pub(crate) fn follows_content(&self) -> bool {
        self.reports_each_tick()
    }

    /// Only for one that [follows content](Self::follows_content). Whether or not it succeeds, each
    /// lasting cue is then reported as present.
    pub(crate) fn reload(&mut self, content: Arc<Content>) -> Result<Migration, SaveError> {
        self.submit_latest(..);
        let spawns_and_despawns = self.unreported_spawns_and_despawns();
        let result = match &mut self.mode {
            NetMode::Offline(world) => world.reload(content),
            #[cfg(feature = "net")]
            NetMode::Server(server) => server.reload(content),
            _ => unreachable!("this net mode keeps its content"),
        };
        match result {
            Ok(_) => self.pending.events = spawns_and_despawns,
            Err(_) => self.present_lasting_cues(),
        }
        result
    }

    /// Other events hold ids of the old content. Without these, entities would be missing or stale.
    fn unreported_spawns_and_despawns(&self) -> Events {
        let mut kept = Events::default();
        for event in self.pending.iter().chain(self.mode.unread()) {
            if matches!(event.kind, EventKind::Spawned | EventKind::Despawned) {
                kept.push_from(&self.pending, event);
            }
        }
        kept
    }

    fn present_lasting_cues(&mut self) {
        let mut ledger = Ledger::new();
        ledger.reconcile_all(self.world().view());
        for event in ledger.events().iter().filter(|event| event.kind != EventKind::Spawned) {
            self.pending.events.push_from(ledger.events(), event);
        }
    }
}
