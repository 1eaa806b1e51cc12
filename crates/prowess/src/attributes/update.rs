//! Keeping current values in step with bases, modifiers, formulas and bounds.

use std::cmp::Reverse;

use super::def::Holder;
use super::{AttributeDef, Range};
use crate::ActorRef;
use crate::effects::Spec;
use crate::events::{Culprit, Detail, EventKind, Fault, send};
use crate::formula::Read;
use crate::ids::AttributeId;
use crate::sim::{Sim, Slot};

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
}

/// The base and current value that the attribute would have with `base` asked for.
#[inline]
pub(super) fn evaluate(
    actor: ActorRef<'_>,
    id: AttributeId,
    def: &AttributeDef,
    base: f64,
) -> Option<(f64, f64, Range)> {
    let (content, state) = (actor.view.content, actor.state());
    let range = def.range(content, state)?;
    let mut base = range.clamp(match &def.base {
        Some(formula) if def.is_derived => formula.value(&Holder(content, state))?,
        _ => base,
    });
    for hook in &def.hooks {
        base = hook.clamp_base(actor, base);
    }
    let modifiers = &state.attributes.modifiers;
    let is_modified = modifiers.may_touch(id) && !modifiers.of(id).is_empty();
    let mut current =
        if is_modified { range.clamp(modifiers.apply(id, base, def.filter)) } else { base };
    for hook in &def.hooks {
        current = hook.clamp_current(actor, current);
    }
    (base.is_finite() && current.is_finite()).then_some((base + 0.0, current + 0.0, range))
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
    let Some((base, current, range)) = evaluate(sim.view().at(slot), attribute, def, base) else {
        sim.fault_on(slot, Fault::AttributeNotFinite(attribute));
        return false;
    };
    if base == old.base && current == old.current {
        return false;
    }
    let value = &mut sim.edit(slot).attributes.values[at];
    (value.base, value.current) = (base, current);
    if current != old.current {
        sim.emit(slot, EventKind::AttributeChanged { attribute, old: old.current, new: current });
    }
    if let Some(tag) = def.on_empty {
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
