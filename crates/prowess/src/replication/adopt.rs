//! Putting a server's state into a client's world, and a server's limits on its clients.

use crate::actors::lifecycle;
use crate::world::restore;
use crate::{
    ActorId, ActorMut, ActorSnapshot, Error, Role, SnapshotError, Time, World, abilities, input,
};

/// # Replication
impl World {
    /// Makes an actor a [replica](Role::Replica) with the state that a server sent. It reports no events.
    pub fn adopt_replica(&mut self, snapshot: &ActorSnapshot) -> Result<(), SnapshotError> {
        self.check_fingerprint(snapshot.fingerprint)?;
        put_as(&mut self.sim(), snapshot, Role::Replica);
        Ok(())
    }

    /// Goes back to the end of `tick`, and gives the [predicted](Role::Predicted) actors the states
    /// that a server sent for it. Replicas, and predicted actors that are not named, stay as they are.
    ///
    /// The server knows nothing of `local` abilities, so those are taken from `own`: what this
    /// world had predicted for the same tick.
    pub fn adopt_predicted(
        &mut self,
        tick: u64,
        states: &[ActorSnapshot],
        own: &[ActorSnapshot],
    ) -> Result<(), SnapshotError> {
        states.iter().chain(own).try_for_each(|state| self.check_fingerprint(state.fingerprint))?;
        let sim = &mut self.sim();
        sim.rt.shared.clock.tick = tick;
        sim.rt.rest();
        states.iter().for_each(|state| put_as(sim, state, Role::Predicted));
        for state in states {
            let Some(slot) = sim.rt.actors.find(state.id()) else { continue };
            let own = own.iter().find(|own| own.id() == state.id()).map(|own| &own.state);
            let owes_start = abilities::graft_local_runs(sim.content, sim.edit(slot), own);
            // Only now do all the actors that its effects may follow exist.
            restore::reindex(sim, slot);
            if owes_start {
                sim.settled(|sim| abilities::start_passives(sim, slot));
            }
        }
        Ok(())
    }

    /// Removes an actor with no events and no consequences, and returns whether it was there.
    pub fn forget(&mut self, actor: ActorId) -> bool {
        let sim = &mut self.sim();
        sim.rt.actors.find(actor).map(|slot| lifecycle::discard(sim, slot)).is_some()
    }
}

fn put_as(sim: &mut crate::Sim<'_>, snapshot: &ActorSnapshot, role: Role) {
    if let Some(slot) = sim.rt.actors.find(snapshot.id()) {
        sim.rt.actors[slot].role = role;
    }
    restore::put(sim, &snapshot.state, role);
}

/// # Replication
impl ActorMut<'_> {
    /// Cancels the abilities that have waited for input for `limit` or longer, and returns how many.
    ///
    /// Waits with a `timeout` of their own, and on-spawn abilities, are spared.
    pub fn cancel_input_waits(&mut self, limit: Time) -> Result<usize, Error> {
        self.command(|sim, slot| abilities::cancel_input_waits(sim, slot, limit))
    }

    /// Drops the queued input, and releases every button, as when the controller has gone.
    pub fn clear_input(&mut self) -> Result<(), Error> {
        self.command(|sim, slot| {
            sim.edit(slot).abilities.edit().input.pending.clear();
            input::clear(sim, slot);
        })
    }
}
