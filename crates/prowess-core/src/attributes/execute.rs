//! Changing a base once: hooks and regeneration.

use super::def::Holder;
use super::update::{recompute_stale, store};
use super::{Change, Op};
use crate::events::{Culprit, Fault};
use crate::ids::AttributeId;
use crate::sim::{Sim, Slot};
use crate::{ActorRef, Error};

/// Returns how far the base, or a resource, moved. `None` if the actor lacks the attribute or it was vetoed.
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
    let moved = change_value(sim, slot, at, &change);
    recompute_stale(sim);
    let culprit = Culprit::Attribute(change.attribute);
    if let Some(meta) = &def.meta {
        let share = sim.nested(slot, culprit, |sim| super::meta::pass_on(sim, slot, meta, &change));
        return Some(moved * share.unwrap_or(Some(1.0))?);
    }
    if !def.hooks.is_empty() {
        sim.nested(slot, culprit, |sim| run_after_hooks(sim, slot, &change));
    }
    Some(moved)
}

fn change_value(sim: &mut Sim<'_>, slot: Slot, at: usize, change: &Change<'_>) -> f64 {
    let (state, Change { attribute, op, value, spec }) = (sim.state(slot), *change);
    let (def, old) = (&sim.content.attributes[attribute], state.attributes.values[at]);
    let slope = state.attributes.slope(attribute, def);
    let base = if slope.is_some() {
        let range = state.range(sim.content, attribute);
        sim.edit(slot).attributes.spend(old, def, range, (op, value))
    } else {
        op.execute(old.base, value)
    };
    if op == Op::Override {
        sim.edit(slot).attributes.restore_bonuses(attribute, def);
    }
    store(sim, slot, at, base, spec);
    let new = sim.state(slot).attributes.values[at];
    if slope.is_some() && def.is_resource() {
        new.current - old.current
    } else {
        new.base - old.base
    }
}

pub(super) fn run_after_hooks(sim: &mut Sim<'_>, slot: Slot, change: &Change<'_>) {
    for hook in &sim.content.attributes[change.attribute].hooks {
        if let Err(error) = hook.after_execute(&mut sim.actor_at(slot), change) {
            sim.fault_in(slot, Some(Culprit::Attribute(change.attribute)), Fault::Rule(error));
        }
    }
}

/// The change per second, if there is room for it. A failure counts, so that it gets reported.
fn regeneration(actor: ActorRef<'_>, attribute: AttributeId) -> Option<Result<f64, Error>> {
    let (content, state) = (actor.view.content, actor.state());
    let rate = content.attributes[attribute].regen.as_ref()?.value(&Holder(actor));
    let Ok(rate) = rate else { return Some(rate) };
    let (held, range) = (state.attributes.get(attribute)?, state.range(content, attribute));
    let at_bound = if rate > 0.0 {
        range.max == Some(held.base)
    } else {
        range.min == Some(held.base.max(held.current))
    };
    (rate != 0.0 && !at_bound).then_some(Ok(rate))
}

pub(crate) fn wants_ticks(actor: ActorRef<'_>) -> bool {
    actor.state().attributes.values.iter().any(|value| {
        regeneration(actor, value.id).is_some()
            || actor.view.content.attributes[value.id].hooks.iter().any(|h| h.wants_ticks(actor))
    })
}

pub(crate) fn tick(sim: &mut Sim<'_>, slot: Slot) {
    let seconds = sim.view().at(slot).own_tick_length().seconds();
    let mut at = 0;
    while let Some(attribute) = sim.state(slot).attributes.values.get(at).map(|value| value.id) {
        at += 1;
        match regeneration(sim.view().at(slot), attribute).filter(|_| seconds > 0.0) {
            Some(Ok(rate)) => {
                let value = rate * seconds;
                execute(sim, slot, Change { attribute, op: Op::Add, value, spec: None });
            }
            Some(Err(error)) => {
                sim.formula_failed(slot, Fault::AttributeNotFinite(attribute), error)
            }
            None => {}
        }
        for hook in &sim.content.attributes[attribute].hooks {
            if hook.wants_ticks(sim.view().at(slot))
                && let Err(error) = hook.tick(&mut sim.actor_at(slot))
            {
                sim.fault_in(slot, Some(Culprit::Attribute(attribute)), Fault::Rule(error));
            }
        }
    }
}
