//! Granting and revoking sets of attributes.

use super::def::Holder;
use super::state::Value;
use super::update::{evaluate, mark_dependents, recompute_stale};
use crate::events::Fault;
use crate::ids::{AttributeId, AttributeSetId};
use crate::sim::{Sim, Slot};

/// Grants all of `sets` together, so that they may refer to each other. `bases` replaces the first
/// base of attributes that are new to the actor. No change is reported for those.
pub(crate) fn grant_sets(
    sim: &mut Sim<'_>,
    slot: Slot,
    sets: &[AttributeSetId],
    bases: &[(AttributeId, f64)],
) {
    let content = sim.content;
    let mut added = std::mem::take(&mut sim.rt.scratch.attributes);
    let attributes = &mut sim.edit(slot).attributes;
    for &set in sets {
        let members = &content.attribute_sets[set].attributes;
        if attributes.values.is_empty() {
            attributes.values.reserve_exact(members.len());
        }
        for &id in members {
            match attributes.position(id) {
                Ok(at) => {
                    attributes.values[at].grants = attributes.values[at].grants.saturating_add(1)
                }
                Err(at) => {
                    attributes.values.insert(at, Value { id, grants: 1, base: 0.0, current: 0.0 });
                    added.push(id);
                }
            }
        }
    }
    added.sort_unstable_by_key(|&id| content.attributes[id].rank);
    for &id in &added {
        let chosen = bases.iter().find(|(chosen, _)| *chosen == id).map(|&(_, base)| base);
        initialise(sim, slot, id, chosen);
        // Idle modifiers must see it before the attributes that they are on get their first values.
        sim.watched_attribute_changed(slot, id);
    }
    note_hints(sim, slot);
    for id in added.drain(..) {
        mark_dependents(sim, slot, id, &content.attributes[id]);
    }
    sim.rt.scratch.attributes = added;
    recompute_stale(sim);
}

pub(super) fn initialise(sim: &mut Sim<'_>, slot: Slot, id: AttributeId, chosen: Option<f64>) {
    let def = &sim.content.attributes[id];
    let declared = || match &def.base {
        Some(base) => base.value(&Holder(sim.content, sim.state(slot))),
        None => Some(0.0),
    };
    let first = chosen.or_else(declared).and_then(|b| evaluate(sim.view().at(slot), id, def, b));
    match (first, sim.state(slot).attributes.position(id)) {
        (Some((base, current, _)), Ok(at)) => {
            let value = &mut sim.edit(slot).attributes.values[at];
            (value.base, value.current) = (base, current);
        }
        _ => sim.fault_on(slot, Fault::AttributeNotFinite(id)),
    }
}

/// Takes back one grant of `set`, and returns whether there was one.
pub(crate) fn revoke_set(sim: &mut Sim<'_>, slot: Slot, set: AttributeSetId) -> bool {
    let content = sim.content;
    let mut was_granted = false;
    for &id in &content.attribute_sets[set].attributes {
        let attributes = &mut sim.edit(slot).attributes;
        let Ok(at) = attributes.position(id) else { continue };
        was_granted = true;
        if attributes.values[at].grants > 1 {
            attributes.values[at].grants -= 1;
        } else {
            attributes.values.remove(at);
            mark_dependents(sim, slot, id, &content.attributes[id]);
        }
    }
    recompute_stale(sim);
    was_granted
}

pub(crate) fn note_hints(sim: &mut Sim<'_>, slot: Slot) {
    let actor = &mut sim.rt.actors[slot];
    for value in &actor.state.attributes.values {
        let def = &sim.content.attributes[value.id];
        actor.hints.follows_tags |= def.follows_tags();
        actor.hints.ticking_attributes |= def.regen.is_some() || !def.hooks.is_empty();
    }
    sim.may_need_ticks(slot);
}
