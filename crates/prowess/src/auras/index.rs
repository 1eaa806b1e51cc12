use crate::ids::{ActorId, EffectHandle, Serial};
use crate::sim::{Sim, Slot};

/// An aura, with an actor that it covers or else on its own.
type Entry = (ActorId, Serial, Option<ActorId>);

/// The auras and whom they cover, sorted. It may list more than there is, which a refresh drops.
#[derive(Default)]
pub(crate) struct AuraIndex(Vec<Entry>);

impl AuraIndex {
    pub(crate) fn add(&mut self, aura: EffectHandle, covered: Option<ActorId>) {
        let entry = (aura.actor, aura.serial, covered);
        if let Err(at) = self.0.binary_search(&entry) {
            self.0.insert(at, entry);
        }
    }

    pub(super) fn remove(&mut self, aura: EffectHandle, covered: Option<ActorId>) {
        if let Ok(at) = self.0.binary_search(&(aura.actor, aura.serial, covered)) {
            self.0.remove(at);
        }
    }

    /// Walking from one to the next survives changes on the way.
    pub(super) fn aura_after(&self, last: Option<EffectHandle>) -> Option<EffectHandle> {
        let last = last.map(|aura| (aura.actor, aura.serial));
        let at = self.0.partition_point(|&(actor, serial, _)| Some((actor, serial)) <= last);
        self.0.get(at).map(|&(actor, serial, _)| EffectHandle { actor, serial })
    }

    pub(super) fn covered_after(
        &self,
        aura: EffectHandle,
        last: Option<ActorId>,
    ) -> Option<ActorId> {
        let at = self.0.partition_point(|&entry| entry <= (aura.actor, aura.serial, last));
        let &(actor, serial, covered) = self.0.get(at)?;
        covered.filter(|_| aura == EffectHandle { actor, serial })
    }
}

pub(crate) fn reindex(sim: &mut Sim<'_>, slot: Slot) {
    let (state, index) = (&sim.rt.actors[slot].state, &mut sim.rt.auras);
    for held in state.effects.list.iter() {
        if sim.content.effects[held.spec.effect].aura.is_some() {
            index.add(EffectHandle { actor: state.id, serial: held.serial }, None);
        }
    }
    state.extras.covers.iter().for_each(|cover| index.add(cover.aura, Some(state.id)));
}
