//! What an actor holds because of its effects: granted abilities, and responses.

use super::receipt::{Grantor, Item};
use crate::abilities::Grant;
use crate::effects::{self, OnRevoke, Spec};
use crate::events::Fault;
use crate::formula::Inputs;
use crate::ids::Serial;
use crate::sim::{Sim, Slot};

/// Grants an active effect's abilities, or revokes those of one that is inhibited or gone.
pub(crate) fn sync_with_effect(sim: &mut Sim<'_>, slot: Slot, serial: Serial) {
    let grantor = Grantor::Effect(serial);
    let Some(held) = sim.state(slot).effects.get(serial) else {
        return grantor.revoke(sim, slot, |_| true);
    };
    let is_kept = |item: &Item| matches!(item, Item::Ability(_, OnRevoke::Keep));
    if held.is_inhibited {
        return grantor.revoke(sim, slot, |item| !is_kept(item));
    }
    if grantor.items(sim, slot).any(|item| item == Item::Presence) {
        return;
    }
    let (effect, source_object) = (held.spec.effect, held.spec.context().source_object);
    // Abilities that stayed through an inhibition must not be granted a second time.
    let has_kept = grantor.is_in_force(sim, slot);
    grantor.record(sim, slot, Item::Presence);
    for def in &sim.content.effects[effect].grant_abilities {
        let Some(held) = sim.state(slot).effects.get(serial) else { return };
        let level = def.level.value(&Inputs::of_effect(sim.view().at(slot), &held.spec));
        match level {
            _ if has_kept && def.on_revoke == OnRevoke::Keep => {}
            Ok(level) => {
                let grant = Grant { ability: def.ability, level, input: def.input, source_object };
                grantor.grant(sim, slot, grant, def.on_revoke);
            }
            Err(error) => sim.formula_failed(slot, Fault::EffectNotFinite(effect), error),
        }
    }
}

pub(crate) fn granting_effect(actor: &crate::actors::ActorState, grant: Serial) -> Option<Serial> {
    actor.extras.receipts.iter().find_map(|receipt| match (receipt.grantor, receipt.item) {
        (Grantor::Effect(effect), Item::Ability(own, _)) if own == grant => Some(effect),
        _ => None,
    })
}

/// Gives the actor the effects of each response's leading side, at the level of its lead.
pub(crate) fn respond(sim: &mut Sim<'_>, slot: Slot) {
    for (row, response) in sim.content.responses.iter().enumerate() {
        let leads = response.leads(sim.content, sim.state(slot));
        for side in (0..2).filter(|&side| leads[side] == 0) {
            Grantor::Response { row, side }.revoke(sim, slot, |_| true);
        }
        let Some(side) = leads.iter().position(|&lead| lead > 0) else { continue };
        let (grantor, level) = (Grantor::Response { row, side }, f64::from(leads[side]));
        if !grantor.is_in_force(sim, slot) {
            grantor.record(sim, slot, Item::Presence);
            for effect in response.sides[side].iter().flat_map(|side| &side.effects) {
                grantor.apply(sim, slot, &Spec::new(effect.value).with_level(level));
            }
        }
        for at in 0..sim.state(slot).extras.receipts.len() {
            let receipt = sim.state(slot).extras.receipts[at];
            if let Item::Stacks(serial, _) = receipt.item
                && receipt.grantor == grantor
                && let Some(at) = sim.state(slot).effects.position(serial)
            {
                effects::set_base_level(sim, slot, at, level);
            }
        }
    }
}
