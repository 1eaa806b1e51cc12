//! Granting and revoking sets of attributes.

use super::state::Value;
use super::update::{evaluate, mark_dependents, recompute_stale};
use crate::events::Fault;
use crate::formula::Inputs;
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
        let new = members.iter().filter(|&&id| attributes.get(id).is_none()).count();
        attributes.values.reserve_exact(new);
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
    attributes.reindex();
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
    let actor = sim.view().at(slot);
    let declared =
        || def.base.as_ref().map_or(Ok(0.0), |base| base.value(&Inputs::of_actor(actor)));
    match chosen.map_or_else(declared, Ok).and_then(|base| evaluate(actor, id, def, base)) {
        Ok((base, current, _)) => {
            if let Some(value) = sim.edit(slot).attributes.get_mut(id) {
                (value.base, value.current) = (base, current);
            }
        }
        Err(error) => sim.formula_failed(slot, Fault::AttributeNotFinite(id), error),
    }
}

/// Takes back one grant of each set, and returns whether there was any. They go together, so that
/// no formula in one misses an attribute of another.
pub(crate) fn revoke_sets(sim: &mut Sim<'_>, slot: Slot, sets: &[AttributeSetId]) -> bool {
    let (content, mut was_granted) = (sim.content, false);
    let members =
        sets.iter().flat_map(|&set| content.attribute_sets[set].attributes.iter().copied());
    let mut removed = std::mem::take(&mut sim.rt.scratch.attributes);
    for id in members {
        let attributes = &mut sim.edit(slot).attributes;
        let Ok(at) = attributes.position(id) else { continue };
        was_granted = true;
        if attributes.values[at].grants > 1 {
            attributes.values[at].grants -= 1;
        } else {
            removed.push(attributes.values.remove(at).id);
        }
    }
    sim.rt.actors[slot].state.attributes.reindex();
    note_hints(sim, slot);
    removed.drain(..).for_each(|id| mark_dependents(sim, slot, id, &content.attributes[id]));
    sim.rt.scratch.attributes = removed;
    recompute_stale(sim);
    was_granted
}

pub(crate) fn note_hints(sim: &mut Sim<'_>, slot: Slot) {
    let actor = &mut sim.rt.actors[slot];
    (actor.hints.may_tick, actor.hints.ticking_attributes) = Default::default();
    for (at, value) in actor.state.attributes.values.iter().enumerate() {
        let def = &sim.content.attributes[value.id];
        actor.hints.follows_tags |= def.follows_tags();
        if def.regen.is_some() || !def.hooks.is_empty() {
            actor.hints.may_tick = true;
            actor.hints.ticking_attributes.add(at);
        }
    }
    sim.may_need_ticks(slot);
}
