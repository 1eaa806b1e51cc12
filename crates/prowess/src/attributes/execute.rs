//! Changing a base once: hooks, meta attributes and regeneration.

use super::def::{Holder, Meta};
use super::update::{announce, recompute_stale, store};
use super::{AttributeDef, Change, Op};
use crate::ActorRef;
use crate::events::Fault;
use crate::ids::AttributeId;
use crate::sim::{Sim, Slot};

/// Returns how far the base moved, or `None` if the actor lacks the attribute or a hook vetoed.
#[inline(always)]
pub(crate) fn execute(sim: &mut Sim<'_>, slot: Slot, change: Change<'_>) -> Option<f64> {
    let Change { attribute, op, value, spec } = change;
    super::plain::try_execute(sim, slot, attribute, op, value).or_else(|| {
        std::hint::cold_path();
        execute_in_full(sim, slot, Change { attribute, op, value, spec })
    })
}

#[inline(never)]
fn execute_in_full(sim: &mut Sim<'_>, slot: Slot, mut change: Change<'_>) -> Option<f64> {
    let attribute = change.attribute;
    let def = &sim.content.attributes[attribute];
    let at = sim.state(slot).attributes.position(attribute).ok()?;
    for hook in &def.hooks {
        hook.before_execute(sim.view().at(slot), &mut change).continue_value()?;
        change.attribute = attribute;
    }
    let old = sim.state(slot).attributes.values[at].base;
    store(sim, slot, at, change.op.execute(old, change.value), change.spec);
    let moved = sim.state(slot).attributes.values[at].base - old;
    recompute_stale(sim);
    if !def.hooks.is_empty() || def.meta.is_some() {
        sim.nested(slot, |sim| react(sim, slot, def, &change));
    }
    Some(moved)
}

fn react(sim: &mut Sim<'_>, slot: Slot, def: &AttributeDef, change: &Change<'_>) {
    for hook in &def.hooks {
        if let Err(error) = hook.after_execute(&mut sim.actor_at(slot), change) {
            sim.fault_on(slot, Fault::Rule(error));
        }
    }
    if let Some(meta) = &def.meta {
        distribute(sim, slot, meta, change);
    }
}

fn distribute(sim: &mut Sim<'_>, slot: Slot, meta: &Meta, change: &Change<'_>) {
    let Ok(at) = sim.state(slot).attributes.position(change.attribute) else { return };
    let value = sim.state(slot).attributes.values[at];
    store(sim, slot, at, 0.0, change.spec);
    recompute_stale(sim);
    // The current value is passed on, so lasting modifiers on a meta attribute scale what it carries.
    if value.base <= 0.0 || value.current <= 0.0 {
        return;
    }
    if let Some(tag) = meta.event {
        announce(sim, slot, tag, value.current, change.spec);
    }
    for (outlets, sign) in [(&meta.drains, -1.0), (&meta.fills, 1.0)] {
        let mut left = value.current;
        for (at, outlet) in outlets.iter().enumerate() {
            let is_last = at + 1 == outlets.len();
            let share = if is_last { left } else { room(sim, slot, outlet.value, sign).min(left) };
            if share > 0.0 {
                left -= share;
                let value = sign * share;
                execute(
                    sim,
                    slot,
                    Change { attribute: outlet.value, op: Op::Add, value, ..*change },
                );
            }
        }
    }
}

/// How far the base can move in the direction of `sign`. With no `min`, it drains to zero.
fn room(sim: &Sim<'_>, slot: Slot, attribute: AttributeId, sign: f64) -> f64 {
    let state = sim.state(slot);
    let Some(value) = state.attributes.get(attribute) else { return 0.0 };
    let range = state.range(sim.content, attribute);
    if sign < 0.0 {
        value.base - range.min.unwrap_or(0.0)
    } else {
        range.max.unwrap_or(f64::INFINITY) - value.base
    }
}

/// The change per second, if the base has room for it. NaN counts, so that it gets reported.
fn regeneration(actor: ActorRef<'_>, attribute: AttributeId) -> Option<f64> {
    let (content, state) = (actor.view.content, actor.state());
    let rate = content.attributes[attribute].regen.as_ref()?.raw(&Holder(content, state));
    let base = state.attributes.get(attribute)?.base;
    let range = state.range(content, attribute);
    let bound = if rate > 0.0 { range.max } else { range.min };
    (rate != 0.0 && bound != Some(base)).then_some(rate)
}

pub(crate) fn wants_ticks(actor: ActorRef<'_>) -> bool {
    actor.state().attributes.values.iter().any(|value| {
        regeneration(actor, value.id).is_some()
            || actor.view.content.attributes[value.id].hooks.iter().any(|h| h.wants_ticks(actor))
    })
}

pub(crate) fn tick(sim: &mut Sim<'_>, slot: Slot) {
    let seconds = sim.view().tick_length().seconds();
    let mut at = 0;
    while let Some(attribute) = sim.state(slot).attributes.values.get(at).map(|value| value.id) {
        at += 1;
        if let Some(rate) = regeneration(sim.view().at(slot), attribute) {
            execute(
                sim,
                slot,
                Change { attribute, op: Op::Add, value: rate * seconds, spec: None },
            );
        }
        for hook in &sim.content.attributes[attribute].hooks {
            if hook.wants_ticks(sim.view().at(slot))
                && let Err(error) = hook.tick(&mut sim.actor_at(slot))
            {
                sim.fault_on(slot, Fault::Rule(error));
            }
        }
    }
}
