use super::reach::LastRefresh;
use crate::ids::{ActorId, EffectHandle, Serial};
use crate::sim::{Sim, Slot};

struct Entry {
    aura: EffectHandle,
    /// Sorted.
    covered: Vec<ActorId>,
    last_refresh: Option<LastRefresh>,
}

/// The auras and whom they cover, sorted. It may list more than there is, which a refresh drops.
#[derive(Default)]
pub(crate) struct AuraIndex {
    entries: Vec<Entry>,
    /// Where the last aura was found. The next one asked for is mostly the same.
    last: usize,
    /// Empty lists, kept for their memory.
    spares: Vec<Vec<ActorId>>,
}

fn key(aura: EffectHandle) -> (ActorId, Serial) {
    (aura.actor, aura.serial)
}

impl AuraIndex {
    fn position(&mut self, aura: EffectHandle) -> Result<usize, usize> {
        if self.entries.get(self.last).is_none_or(|entry| entry.aura != aura) {
            self.last = self.entries.binary_search_by_key(&key(aura), |entry| key(entry.aura))?;
        }
        Ok(self.last)
    }

    fn entry(&mut self, aura: EffectHandle) -> &mut Entry {
        let at = self.position(aura).unwrap_or_else(|at| {
            let covered = self.spares.pop().unwrap_or_default();
            self.entries.insert(at, Entry { aura, covered, last_refresh: None });
            at
        });
        &mut self.entries[at]
    }

    pub(super) fn all(&self) -> impl Iterator<Item = EffectHandle> {
        self.entries.iter().map(|entry| entry.aura)
    }

    /// Lists the aura, and has the next refresh look at it again.
    pub(crate) fn add(&mut self, aura: EffectHandle) {
        self.set_last_refresh(aura, None);
    }

    pub(super) fn set_last_refresh(
        &mut self,
        aura: EffectHandle,
        last_refresh: Option<LastRefresh>,
    ) {
        self.entry(aura).last_refresh = last_refresh;
    }

    pub(super) fn cover(&mut self, aura: EffectHandle, actor: ActorId) {
        let covered = &mut self.entry(aura).covered;
        if let Err(at) = covered.binary_search(&actor) {
            covered.insert(at, actor);
        }
    }

    pub(super) fn uncover(&mut self, aura: EffectHandle, actor: ActorId) {
        self.entry(aura).covered.retain(|&other| other != actor);
    }

    /// Forgets an aura that has ended, once it covers nobody.
    pub(super) fn remove(&mut self, aura: EffectHandle) {
        if let Some(at) = self.position(aura).ok().filter(|&at| self.entries[at].covered.is_empty())
        {
            self.spares.push(self.entries.remove(at).covered);
        }
    }

    /// Walking from one to the next survives changes on the way.
    pub(super) fn aura_after(
        &mut self,
        last: Option<EffectHandle>,
    ) -> Option<(EffectHandle, Option<LastRefresh>)> {
        self.last = last.map_or(0, |aura| self.position(aura).map_or_else(|at| at, |at| at + 1));
        self.entries.get(self.last).map(|entry| (entry.aura, entry.last_refresh))
    }

    /// The first actor after `last` that the aura covers and that `is_wanted` picks.
    pub(super) fn covered_after(
        &mut self,
        aura: EffectHandle,
        last: Option<ActorId>,
        is_wanted: impl FnMut(&ActorId) -> bool,
    ) -> Option<ActorId> {
        let at = self.position(aura).ok()?;
        let covered = &self.entries[at].covered;
        covered[covered.partition_point(|&actor| Some(actor) <= last)..]
            .iter()
            .copied()
            .find(is_wanted)
    }
}

pub(crate) fn reindex(sim: &mut Sim<'_>, slot: Slot) {
    let (state, index) = (&sim.rt.actors[slot].state, &mut sim.rt.auras);
    for held in state.effects.list.iter() {
        if sim.content.effects[held.spec.effect].aura.is_some() {
            index.add(EffectHandle { actor: state.id, serial: held.serial });
        }
    }
    for cover in &state.extras.covers {
        index.add(cover.aura);
        index.cover(cover.aura, state.id);
    }
}
