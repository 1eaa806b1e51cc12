//! Keeping what auras give in line with the adjustments of both parties.

use super::{Cover, cover};
use crate::effects;
use crate::ids::{EffectHandle, Serial};
use crate::sim::{Sim, Slot};

/// Follows a change in the actor's adjustments, for the auras that it holds and those that cover it.
pub(crate) fn readjust(sim: &mut Sim<'_>, slot: Slot) {
    for at in 0..sim.state(slot).extras.covers.len() {
        readjust_cover(sim, slot, sim.state(slot).extras.covers[at]);
    }
    let (content, mut cursor) = (sim.content, Serial::default());
    let is_aura = |held: &effects::ActiveEffect| content.effects[held.spec.effect].aura.is_some();
    while sim.state(slot).effects.next_where(&mut cursor, is_aura).is_some() {
        let (aura, mut last) = (EffectHandle { actor: sim.id(slot), serial: cursor }, None);
        while let Some(covered) = sim.rt.auras.covered_after(aura, last, |_| true) {
            last = Some(covered);
            let Some(slot) = sim.simulated(covered) else { continue };
            if let Some(&cover) = sim.state(slot).extras.covers.iter().find(|it| it.aura == aura) {
                readjust_cover(sim, slot, cover);
            }
        }
    }
}

/// A client does not know what another's aura would give, and leaves that to the server.
fn readjust_cover(sim: &mut Sim<'_>, slot: Slot, cover: Cover) {
    let Some(((_, at), giver)) =
        cover::held(sim, slot, &cover).zip(sim.simulated(cover.aura.actor))
    else {
        return;
    };
    effects::readjust(sim, slot, at, |holder, spec| {
        let giver = holder.view.at(giver);
        if let Some(aura) = giver.state().effects.get(cover.aura.serial) {
            if !spec.data.extra.from_ability.is_empty() {
                spec.extra_mut().from_ability.clear();
            }
            spec.inherit(giver, &aura.spec);
        }
    });
}
