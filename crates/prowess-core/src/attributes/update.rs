//! Keeping current values in step with bases, modifiers, formulas and bounds.

use std::cmp::Reverse;

use super::{AttributeDef, Range};
use crate::abilities::handlers;
use crate::effects::Spec;
use crate::events::{Culprit, Detail, EventKind, Fault, Payload, send};
use crate::formula::{Inputs, Read};
use crate::ids::AttributeId;
use crate::sim::{Sim, Slot};
use crate::{ActorRef, Content, Error, Tag};

/// Notes that an input of the attribute changed. Follow it with [`recompute_stale`].
#[inline]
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
        if let Some((at, &super::Value { base, .. })) = sim.state(slot).attributes.find(id) {
            let def = &sim.content.attributes[id];
            if !store(sim, slot, at, def, base, None) && def.is_followed() {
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
    for place in 0..sim.rt.actors[slot].followers.len() {
        let summon = sim.rt.actors[slot].followers[place].summon().and_then(|it| sim.simulated(it));
        if let Some(summon) = summon.filter(|&summon| sim.state(summon).values_of(id).is_none()) {
            mark_stale(sim, summon, id);
        }
    }
}

/// Follows a change of summoner.
pub(crate) fn review_inherited(sim: &mut Sim<'_>, slot: Slot) {
    sim.wake_each_tick(slot);
    for (id, def) in sim.content.attributes.iter().filter(|(_, def)| def.is_followed()) {
        if sim.state(slot).attributes.get(id).is_none() {
            mark_dependents(sim, slot, id, def);
        }
    }
    recompute_stale(sim);
}

/// The base and current value that the attribute would have with `base` asked for.
#[inline(always)]
pub(super) fn evaluate(
    actor: ActorRef<'_>,
    id: AttributeId,
    def: &AttributeDef,
    base: f64,
) -> Result<(f64, f64, Range), Error> {
    let range = def.bounds.on(actor).ok_or(Error::NotFinite)?;
    let mut base = range.clamp(match &def.base {
        Some(formula) if def.is_derived => formula.value(&Inputs::of_actor(actor))?,
        _ => base,
    });
    let modifiers = &actor.state().attributes.modifiers;
    for hook in &def.hooks {
        base = hook.clamp_base(actor, base);
    }
    let mut current = base;
    if let Some(modified) = modifiers.apply(id, base, def.filter) {
        current = range.clamp(modified);
    }
    for hook in &def.hooks {
        current = hook.clamp_current(actor, current);
    }
    let are_finite = base.is_finite() && current.is_finite();
    if are_finite { Ok((base + 0.0, current + 0.0, range)) } else { Err(Error::NotFinite) }
}

/// Gives the attribute at `at` a base, and returns whether it changed.
#[inline]
pub(super) fn store(
    sim: &mut Sim<'_>,
    slot: Slot,
    at: usize,
    def: &AttributeDef,
    base: f64,
    spec: Option<&Spec>,
) -> bool {
    let old = sim.state(slot).attributes.values[at];
    match evaluate(sim.view().at(slot), old.id, def, base) {
        Ok((base, current, _)) if (base, current) == (old.base, old.current) => return false,
        Ok((base, current, range)) => {
            write(sim, slot, at, def, [base, current, range.floor()], spec)
        }
        Err(error) => {
            sim.formula_failed(slot, Fault::AttributeNotFinite(old.id), error);
            return false;
        }
    }
    true
}

/// Stores new values, reports them, and marks what depends on them. At `floor` the attribute is empty.
#[inline(always)]
pub(super) fn write(
    sim: &mut Sim<'_>,
    slot: Slot,
    at: usize,
    def: &AttributeDef,
    [base, new, floor]: [f64; 3],
    spec: Option<&Spec>,
) {
    let mut edit = sim.open(slot);
    let value = &mut edit.actor.state.attributes.values[at];
    let (attribute, old) = (value.id, value.current);
    (value.base, value.current) = (base, new);
    if new != old {
        edit.emit(EventKind::AttributeChanged { attribute, old, new });
    }
    edit.may_need_ticks();
    if def.tells_empty && new <= floor && old > floor && !sim.rt.is_reloading {
        std::hint::cold_path();
        let amount = (old - new).min(f64::MAX);
        def.on_empty.into_iter().for_each(|tag| _ = announce(sim, slot, tag, amount, spec));
        handlers::emptied(sim, slot, attribute, amount, spec);
    }
    if def.is_followed() {
        mark_followers(sim, slot, attribute, def);
    }
}

pub(super) fn mark_dependents(sim: &mut Sim<'_>, slot: Slot, id: AttributeId, def: &AttributeDef) {
    if def.is_followed() {
        mark_followers(sim, slot, id, def);
    }
    sim.may_need_ticks(slot);
}

#[inline(never)]
fn mark_followers(sim: &mut Sim<'_>, slot: Slot, id: AttributeId, def: &AttributeDef) {
    for &dependent in &def.dependents {
        mark_stale(sim, slot, dependent);
    }
    if def.is_watched {
        sim.watched_attribute_changed(slot, id);
    }
    mark_summons(sim, slot, id);
}

/// A gameplay event that credits the effect behind a change.
#[inline(always)]
pub(super) fn crediting<'a>(
    content: &'a Content,
    spec: Option<&'a Spec>,
    magnitude: f64,
) -> Payload<'a> {
    let Some(spec) = spec else { return Payload { magnitude, ..Payload::default() } };
    Payload {
        instigator: spec.instigator(),
        effect: Some(spec.effect),
        context: spec.data.written().map(|data| &data.context),
        instigator_tags: spec.source_tag_lists(&content.effects[spec.effect]),
        magnitude,
        ..Payload::default()
    }
}

/// Sends that event to the holder of the attribute.
#[inline(never)]
pub(super) fn announce(
    sim: &mut Sim<'_>,
    slot: Slot,
    tag: Tag,
    magnitude: f64,
    spec: Option<&Spec>,
) -> Detail {
    send::gameplay_event(sim, slot, tag, crediting(sim.content, spec, magnitude))
}
