//! Putting a server's state into a client's world, and a server's limits on its clients.

use crate::actors::lifecycle;
use crate::sim::{Clock, step};
use crate::world::restore;
use crate::{ActorId, ActorMut, ActorSnapshot, Error, Role, SnapshotError, Time, World, abilities};

/// # Replication
impl World {
    /// Makes an actor a [replica](Role::Replica) with the state that a server sent. It reports no events.
    pub fn adopt_replica(&mut self, snapshot: &ActorSnapshot) -> Result<(), SnapshotError> {
        self.check_fingerprint(snapshot.fingerprint)?;
        put_as(&mut self.sim(), snapshot, Role::Replica);
        let rt = &mut self.rt;
        rt.taken_from_replicas.prune(|handle| {
            Some(rt.actors.state_of(handle.actor)?.effects.get(handle.serial)?.spec.stacks)
        });
        Ok(())
    }

    /// Goes back to the end of `tick`, and gives the [predicted](Role::Predicted) actors the states
    /// that a server sent for it. Replicas, and predicted actors that are not named, stay as they are.
    ///
    /// This begins a replay, which lasts until [`end_replay`](Self::end_replay). The server knows
    /// nothing of `local` abilities, so they have no part in it: none runs, and none starts.
    pub fn adopt_predicted(
        &mut self,
        tick: u64,
        states: &[ActorSnapshot],
    ) -> Result<(), SnapshotError> {
        if !(Clock { tick, ..self.rt.shared.clock }).is_valid() {
            return Err(SnapshotError::Damaged);
        }
        // A server leaves nothing overdue, and catching up with it could take any amount of work.
        let overdue = self.options().time_of(tick.saturating_sub(1));
        for state in states {
            self.check_fingerprint(state.fingerprint)?;
            if step::next_due(self.content(), &state.state).0 < overdue {
                return Err(SnapshotError::Damaged);
            }
        }
        let sim = &mut self.sim();
        (sim.rt.shared.clock.tick, sim.rt.is_replaying) = (tick, true);
        sim.rt.taken_from_replicas.clear();
        sim.rt.rest();
        states.iter().for_each(|state| put_as(sim, state, Role::Predicted));
        // Only now do all the actors that their effects may follow exist.
        for state in states {
            sim.rt.actors.find(state.id()).into_iter().for_each(|slot| restore::reindex(sim, slot));
        }
        Ok(())
    }

    /// Lets the `local` abilities of the predicted `actors` go on from where they were in `before`,
    /// the states from just before [`adopt_predicted`](Self::adopt_predicted).
    pub fn end_replay(
        &mut self,
        actors: impl IntoIterator<Item = ActorId>,
        before: &[ActorSnapshot],
    ) -> Result<(), SnapshotError> {
        before.iter().try_for_each(|state| self.check_fingerprint(state.fingerprint))?;
        let sim = &mut self.sim();
        sim.rt.is_replaying = false;
        for actor in actors {
            let Some(slot) = sim.simulated(actor) else { continue };
            let own = before.iter().find(|own| own.id() == actor).map(|own| &own.state);
            let owes_start = abilities::graft_local_runs(sim.content, sim.edit(slot), own);
            restore::reindex(sim, slot);
            if owes_start {
                sim.settled(|sim| abilities::start_passives(sim, slot));
            }
        }
        Ok(())
    }

    /// Removes an actor with no events and no consequences, and returns whether it was there.
    /// Its memory is freed, where a despawned actor's is kept for the next.
    pub fn forget(&mut self, actor: ActorId) -> bool {
        let Some(slot) = self.rt.actors.find(actor) else { return false };
        lifecycle::discard(&mut self.sim(), slot);
        self.rt.actors[slot].shrink_to_fit();
        true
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
}
