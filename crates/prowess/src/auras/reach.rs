//! Finding whom each aura reaches now.

use super::cover::{self, Cover, Gift};
use crate::effects::EffectInputs;
use crate::events::Fault;
use crate::ids::{ActorId, Cause, EffectHandle};
use crate::sim::{Origin, Sim, Slot};
use crate::targeting::Target;
use crate::{Role, Visibility};

pub(crate) fn refresh_all(sim: &mut Sim<'_>) {
    let (outer, mut last) = (sim.rt.origin, None);
    while let Some(aura) = sim.rt.auras.aura_after(last) {
        last = Some(aura);
        let cause = Cause::AURA.then(aura.actor.to_bits()).then(aura.serial.0);
        sim.rt.origin = Origin { cause, predictor: Some(aura.actor), is_local: false, ..outer };
        sim.settled(|sim| refresh(sim, aura));
    }
    sim.rt.origin = outer;
}

/// Covers those that the aura reaches, and lets go of the rest. One that has ended reaches nobody.
pub(crate) fn refresh(sim: &mut Sim<'_>, aura: EffectHandle) {
    let holder = sim.simulated(aura.actor);
    let mut found = sim.rt.scratch.targets.blank();
    let cover = holder.and_then(|holder| search(sim, holder, aura, &mut found));
    let mut last = None;
    while let Some(covered) = sim.rt.auras.covered_after(aura, last) {
        last = Some(covered);
        let slot = sim.simulated(covered);
        let is_for_the_server =
            holder.is_none() && slot.is_some_and(|slot| !sim.role(slot).is_authority());
        if !is_for_the_server && found.binary_search_by_key(&Some(covered), Target::actor).is_err()
        {
            sim.rt.auras.remove(aura, Some(covered));
            slot.into_iter().for_each(|slot| cover::leave(sim, slot, aura));
        }
    }
    if let Some(cover) = cover {
        found.iter().filter_map(Target::actor).for_each(|actor| admit(sim, actor, cover));
    } else {
        sim.rt.auras.remove(aura, None);
    }
    sim.rt.scratch.targets.give_back(found);
}

fn admit(sim: &mut Sim<'_>, actor: ActorId, cover: Cover) {
    let is_secret = sim.content.effects[cover.effect].visibility == Visibility::Server;
    let is_decided_here = |&slot: &Slot| !(is_secret && sim.role(slot) == Role::Predicted);
    if let Some(slot) = sim.simulated(actor).filter(is_decided_here) {
        sim.rt.auras.add(cover.aura, Some(actor));
        cover::enter(sim, slot, cover);
    }
}

/// Fills `found` with the actors that an active aura reaches, sorted, and says what it gives them.
fn search(
    sim: &mut Sim<'_>,
    slot: Slot,
    aura: EffectHandle,
    found: &mut Vec<Target>,
) -> Option<Cover> {
    let held =
        sim.rt.actors[slot].state.effects.get(aura.serial).filter(|held| !held.is_inhibited)?;
    let (own, level) = (held.spec.effect, held.spec.level);
    let def = sim.content.effects[own].aura.as_ref()?;
    let mut nearby = std::mem::take(&mut sim.rt.scratch.nearby);
    let holder = sim.view().at(slot);
    let inputs = EffectInputs::new(holder.view, holder.state(), &held.spec);
    let result = def.search.run(holder, &inputs, &[], &mut nearby, found);
    for target in found.iter_mut() {
        let body = target.actor().and_then(|body| holder.view.actor(body).ok());
        body.into_iter().for_each(|body| *target = body.owner_or_self().id().into());
    }
    found.sort_unstable_by_key(Target::actor);
    sim.rt.scratch.nearby = nearby;
    if let Err(error) = result {
        sim.formula_failed(slot, Fault::EffectNotFinite(own), error);
    }
    Some(Cover { aura, effect: def.effect.value, level, overlap: def.overlap, gift: Gift::Waiting })
}

/// # Auras
impl Sim<'_> {
    /// Makes every aura follow where actors now stand. The end of each tick does this, so call it
    /// only to see the result of a move before then.
    pub fn refresh_auras(&mut self) {
        refresh_all(self);
    }
}
