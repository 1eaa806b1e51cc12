//! Putting state back, and rebuilding the indexes that are worked out from it.

use super::{ActorSnapshot, Snapshot, SnapshotError, World};
use crate::actors::{ActorState, Hints, lifecycle, line};
use crate::sim::{Runtime, Sim, Slot, View, step};
use crate::{ActorRef, Role, attributes, effects};

/// # Restoring
impl World {
    /// Puts the whole world back as it was. It reports no events, and leaves those not yet cleared.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<(), SnapshotError> {
        self.check_fingerprint(snapshot.fingerprint)?;
        let sim = &mut self.sim();
        let mut present = std::mem::take(&mut sim.rt.scratch.order);
        sim.rt.actors.sort_into(&mut present);
        sim.rt.actors.holders.clear();
        for &(id, slot) in present.iter().rev() {
            sim.rt.actors[slot].followers.clear();
            if snapshot.actors.binary_search_by_key(&id, |state| state.id).is_err() {
                lifecycle::discard(sim, slot);
            }
        }
        sim.rt.shared.clone_from(&snapshot.shared);
        sim.rt.taken_from_replicas.clear();
        sim.rt.rest();
        present.clear();
        for state in snapshot.actors.iter() {
            let slot = sim
                .rt
                .actors
                .find(state.id)
                .unwrap_or_else(|| sim.rt.actors.insert(state.id, Role::Local));
            sim.edit(slot).clone_from(state);
            present.push((state.id, slot));
        }
        present.iter().for_each(|&(_, slot)| reindex(sim, slot));
        sim.rt.scratch.order = present;
        Ok(())
    }

    /// Puts one actor back as it was, bringing it back if it was despawned.
    ///
    /// The clock and the other actors stay as they are. Its timers keep their absolute times, so
    /// those that are now overdue fire on the next step.
    pub fn restore_actor(&mut self, snapshot: &ActorSnapshot) -> Result<(), SnapshotError> {
        self.check_fingerprint(snapshot.fingerprint)?;
        let sim = &mut self.sim();
        let is_returning = sim.rt.actors.find(snapshot.id()).is_none();
        put(sim, &snapshot.state, Role::Local);
        if is_returning {
            relink_followers(sim);
        }
        Ok(())
    }

    pub(crate) fn check_fingerprint(&self, fingerprint: u64) -> Result<(), SnapshotError> {
        if fingerprint == self.content.fingerprint() {
            Ok(())
        } else {
            Err(SnapshotError::OtherContent)
        }
    }
}

/// Copies state, roles and the events not yet cleared. The content is shared.
impl Clone for World {
    fn clone(&self) -> Self {
        let mut rt = copy(self.view(), self.view().actors_and_world(), |role| role);
        rt.events.clone_from(&self.rt.events);
        Self {
            content: self.content.clone(),
            rt,
            is_seeded: self.is_seeded,
            reloads: self.reloads.clone(),
            observer: None,
            game: self.game.clone(),
        }
    }
}

/// The same attachments and `actors` with no events, and with each one's role as `recast` gives it.
pub(crate) fn copy<'w>(
    world: View<'w>,
    actors: impl Iterator<Item = ActorRef<'w>>,
    recast: impl Fn(Role) -> Role,
) -> Runtime {
    let mut rt = Runtime::default();
    rt.shared.clone_from(&world.rt.shared);
    rt.attachments = world.rt.attachments.clone();
    rt.rest();
    let sim = &mut Sim { content: world.content, rt: &mut rt };
    for actor in actors {
        put(sim, actor.state(), recast(actor.role()));
    }
    relink_followers(sim);
    rt
}

/// Overwrites an actor's state. If it is absent, it is added with `role`.
pub(crate) fn put(sim: &mut Sim<'_>, state: &ActorState, role: Role) -> Slot {
    let slot = sim.rt.actors.find(state.id).unwrap_or_else(|| sim.rt.actors.insert(state.id, role));
    (0..sim.state(slot).effects.list.len()).for_each(|at| effects::live::unlink(sim, slot, at));
    line::unlink(sim, slot);
    sim.rt.actors.forget_game_state(slot);
    sim.edit(slot).clone_from(state);
    reindex(sim, slot);
    slot
}

/// Effects and summons that followed an actor before it was despawned lost their links with it.
pub(super) fn relink_followers(sim: &mut Sim<'_>) {
    let mut all = std::mem::take(&mut sim.rt.scratch.order);
    sim.rt.actors.sort_into(&mut all);
    for &(_, slot) in &all {
        (0..sim.state(slot).effects.list.len()).for_each(|at| effects::live::link(sim, slot, at));
        line::link(sim, slot);
    }
    sim.rt.scratch.order = all;
}

pub(crate) fn reindex(sim: &mut Sim<'_>, slot: Slot) {
    let id = sim.id(slot);
    sim.rt.actors[slot].hints = Hints::default();
    sim.rt.actors[slot].state.attributes.reindex();
    if let Some(abilities) = sim.rt.actors[slot].state.abilities.written_mut() {
        abilities.runs.iter_mut().for_each(|run| run.start_order = 0);
    }
    crate::abilities::note_interests(sim, slot);
    sim.rt.actors.note_game_state(slot);
    sim.rt.actors.note_position(slot);
    if sim.role(slot) == Role::Replica {
        return sim.rt.timers.remove(slot);
    }
    line::link(sim, slot);
    attributes::note_hints(sim, slot);
    for at in 0..sim.state(slot).effects.list.len() {
        effects::note_hints(sim, slot, at);
        effects::live::link(sim, slot, at);
    }
    crate::auras::reindex(sim, slot);
    step::reschedule(sim, slot);
    if sim.state(slot).abilities.wants_ticks() || sim.view().at(slot).motion().is_some() {
        sim.rt.ticking.insert(id, slot);
    }
    if sim.state(slot).abilities.input.needs_attention() {
        sim.rt.actors_with_input.insert(id, slot);
    }
}
