//! Keeping current values in step with bases, modifiers, formulas and bounds.

use std::cmp::Reverse;

use super::def::Holder;
use super::{AttributeDef, Range};
use crate::effects::Spec;
use crate::error::finite;
use crate::events::{Culprit, Detail, EventKind, Fault, send};
use crate::formula::Read;
use crate::ids::AttributeId;
use crate::sim::{Sim, Slot};
use crate::{ActorRef, Error};

/// Notes that an input of the attribute changed. Follow it with [`recompute_stale`].
pub(crate) fn mark_stale(sim: &mut Sim<'_>, slot: Slot, attribute: AttributeId) {
    let entry = (sim.content.attributes[attribute].rank, sim.id(slot), slot, attribute);
    sim.rt.stale.push(Reverse(entry));
}

pub(crate) fn mark_tag_readers(sim: &mut Sim<'_>, slot: Slot) {
    for at in 0..sim.state(slot).attributes.values.len() {
        let id = sim.state(slot).attributes.values[at].id;
        if sim.content.attributes[id].follows_tags() {
            mark_stale(sim, slot, id);
        }
    }
}

/// Inputs come before their dependents, so each attribute changes once however it is reached.
#[inline]
pub(crate) fn recompute_stale(sim: &mut Sim<'_>) {
    if !sim.rt.stale.is_empty() {
        recompute_in_order(sim);
    }
}

fn recompute_in_order(sim: &mut Sim<'_>) {
    let mut recomputed = 0;
    let limit = crate::limits::WORK_PER_CAUSE as usize + sim.rt.stale.len();
    while let Some(entry @ Reverse((_, _, slot, id))) = sim.rt.stale.pop() {
        recomputed += 1;
        // Cycles are cut as they form, so only one that a restore has closed can spin here.
        if recomputed > limit {
            sim.rt.stale.clear();
            return sim.fault_in(slot, Some(Culprit::Attribute(id)), Fault::RunawayReactions);
        }
        if sim.rt.stale.peek() == Some(&entry) {
            continue;
        }
        if let Ok(at) = sim.state(slot).attributes.position(id) {
            let base = sim.state(slot).attributes.values[at].base;
            if !store(sim, slot, at, base, None) {
                mark_modifier_readers(sim, slot, id);
            }
        } else if sim.state(slot).next_in_line().is_some() {
            mark_dependents(sim, slot, id, &sim.content.attributes[id]);
        }
    }
}

/// A reader that picks among modifiers may see a change that the plain value hides.
fn mark_modifier_readers(sim: &mut Sim<'_>, slot: Slot, id: AttributeId) {
    let attributes = &sim.content.attributes;
    for &dependent in &attributes[id].dependents {
        if attributes[dependent].reads.iter().any(Read::picks_modifiers) {
            mark_stale(sim, slot, dependent);
        }
    }
    if attributes[id].is_watched {
        sim.watched_attribute_changed(slot, id);
    }
    mark_summons(sim, slot, id);
}

/// Summons that lack the attribute read this actor's, so it has changed for them too.
fn mark_summons(sim: &mut Sim<'_>, slot: Slot, id: AttributeId) {
    if !sim.content.attributes[id].is_followed() {
        return;
    }
    for place in 0..sim.rt.actors[slot].followers.len() {
        let summon = sim.rt.actors[slot].followers[place].summon().and_then(|it| sim.simulated(it));
        if let Some(summon) = summon.filter(|&summon| sim.state(summon).values_of(id).is_none()) {
            mark_stale(sim, summon, id);
        }
    }
}

/// Follows a change of summoner.
pub(crate) fn review_inherited(sim: &mut Sim<'_>, slot: Slot) {
    for (id, def) in sim.content.attributes.iter().filter(|(_, def)| def.is_followed()) {
        if sim.state(slot).attributes.get(id).is_none() {
            mark_dependents(sim, slot, id, def);
        }
    }
    recompute_stale(sim);
}

/// The base and current value that the attribute would have with `base` asked for.
#[inline]
pub(super) fn evaluate(
    actor: ActorRef<'_>,
    id: AttributeId,
    def: &AttributeDef,

    base: f64,
) -> Result<(f64, f64, Range), Error> {
    let (content, state) = (actor.view.content, actor.state());
    let (range, held) = (def.range(content, state).ok_or(Error::NotFinite)?, &state.attributes);
    let mut base = range.clamp(match &def.base {
        Some(formula) if def.is_derived => formula.value(&Holder(actor))?,
        _ => base,
    });
    for hook in &def.hooks {
        base = hook.clamp_base(actor, base);
    }
    let mut current = base;
    if held.modifiers.has_any(id) {
        current = range.clamp(held.modifiers.apply(id, base, def.filter));
    }
    for hook in &def.hooks {
        current = hook.clamp_current(actor, current);
    }
    Ok((finite(base)?, finite(current)?, range))
}

/// Gives the attribute at `at` a base, marks what depends on it, and returns whether it changed.
#[inline]
pub(super) fn store(
    sim: &mut Sim<'_>,
    slot: Slot,
    at: usize,
    base: f64,
    spec: Option<&Spec>,
) -> bool {
    let old = sim.state(slot).attributes.values[at];
    let (attribute, def) = (old.id, &sim.content.attributes[old.id]);
    let evaluated = evaluate(sim.view().at(slot), attribute, def, base);
    let report =
        |&error: &Error| sim.formula_failed(slot, Fault::AttributeNotFinite(attribute), error);
    let Ok((base, current, range)) = evaluated.inspect_err(report) else { return false };
    if base == old.base && current == old.current {
        return false;
    }
    let value = &mut sim.edit(slot).attributes.values[at];
    (value.base, value.current) = (base, current);
    if current != old.current {
        sim.emit(slot, EventKind::AttributeChanged { attribute, old: old.current, new: current });
    }
    if let Some(tag) = def.on_empty.filter(|_| !sim.rt.is_reloading) {
        let floor = range.min.unwrap_or(0.0);
        if old.current > floor && current <= floor {
            announce(sim, slot, slot, tag, (old.current - current).min(f64::MAX), spec);
        }
    }
    mark_dependents(sim, slot, attribute, def);
    true
}

#[inline]
pub(super) fn mark_dependents(sim: &mut Sim<'_>, slot: Slot, id: AttributeId, def: &AttributeDef) {
    for &dependent in &def.dependents {
        mark_stale(sim, slot, dependent);
    }
    if def.is_watched {
        sim.watched_attribute_changed(slot, id);
    }
    mark_summons(sim, slot, id);
    sim.may_need_ticks(slot);
}

/// Sends a gameplay event that credits the effect behind a change to `holder`.
pub(super) fn announce(
    sim: &mut Sim<'_>,
    receiver: Slot,
    holder: Slot,
    tag: crate::Tag,
    magnitude: f64,
    spec: Option<&Spec>,
) -> Detail {
    let (content, holder) = (sim.content, sim.id(holder));
    send::gameplay_event(sim, receiver, tag, |event| {
        (event.magnitude, event.target) = (magnitude, Some(holder));
        if let Some(spec) = spec {
            (event.instigator, event.effect) = (spec.instigator(), Some(spec.effect()));
            event.context.clone_from(spec.context());
            spec.copy_source_tags(content, &mut event.instigator_tags);
        }
    })
}
