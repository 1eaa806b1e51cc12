//! Restoring snapshots, for a host that owns rollback or a game that has checkpoints.

use prowess::replication::Ledger;
use prowess::{Snapshot, World};

use super::{NetMode, Simulation};
use crate::ProwessError;

/// # Rollback
impl Simulation {
    /// A game whose host, such as GGRS, runs ticks again. Each event is reported once, and only
    /// once a frame, however often its tick runs.
    ///
    /// Save with [`World::snapshot`], go back with [`restore`](Self::restore), and say what is
    /// final with [`confirm_through`](Self::confirm_through).
    pub fn rollback(mut world: World) -> Self {
        let mut ledger = Ledger::new();
        record(&mut world, &mut ledger);
        ledger.reconcile_all(world.view());
        Self::new(NetMode::Rollback(world, ledger))
    }

    /// Like [`rollback`](Self::rollback), for a client whose host, such as lightyear, also brings the
    /// server's state. The host's adapter puts that in through [`as_rollback_mut`](Self::as_rollback_mut).
    pub fn hosted_client(world: World) -> Self {
        Self { is_hosted_client: true, ..Self::rollback(world) }
    }

    /// The world and the ledger of a [rollback](Self::rollback) simulation, for an adapter that uses
    /// [`prowess::replication`].
    pub fn as_rollback_mut(&mut self) -> Option<(&mut World, &mut Ledger)> {
        let NetMode::Rollback(world, ledger) = &mut self.mode else { return None };
        Some((world, ledger))
    }

    /// Puts the world back as it was. Entities, mirrors and lasting cues follow at the next writeback.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<(), ProwessError> {
        match &mut self.mode {
            NetMode::Rollback(world, ledger) => {
                record(world, ledger);
                world.restore(snapshot)?;
                ledger.rewind(world.tick());
            }
            NetMode::Offline(world) => {
                let mut ledger = Ledger::new();
                ledger.reconcile_all(world.view());
                ledger.clear();
                world.restore(snapshot)?;
                ledger.reconcile_all(world.view());
                self.mode.take_events(&mut self.pending);
                self.pending.add(ledger.events(), &[]);
            }
            #[cfg(feature = "net")]
            _ => return Err(ProwessError::Networked),
        }
        self.latest.clear();
        Ok(())
    }

    /// Tells a [rollback](Self::rollback) simulation that no tick up to `tick` will run again, so
    /// that it can forget their events. Others ignore it.
    pub fn confirm_through(&mut self, tick: u64) {
        if let NetMode::Rollback(_, ledger) = &mut self.mode {
            ledger.confirm_through(tick);
        }
    }
}

pub(super) fn record(world: &mut World, ledger: &mut Ledger) {
    ledger.record(world.tick(), world.events());
    world.clear_events();
}
