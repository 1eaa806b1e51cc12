//! Changing a base once: hooks and regeneration.

use super::update::{recompute_stale, store, write};
use super::{AttributeDef, Change, Op, meta};
use crate::events::{Culprit, Fault};
use crate::formula::Inputs;
use crate::ids::AttributeId;
use crate::sim::{Sim, Slot};
use crate::{ActorRef, Error};

/// Returns how far the base, or a resource, moved. `None` if the actor lacks the attribute or it was vetoed.
#[inline(always)]
pub(crate) fn execute(sim: &mut Sim<'_>, slot: Slot, change: &Change<'_>) -> Option<f64> {
    if sim.rt.tracing.changes {
        return super::traced::execute_traced(sim, slot, change);
    }
    execute_untraced(sim, slot, change)
}

#[inline(never)]
pub(super) fn execute_untraced(sim: &mut Sim<'_>, slot: Slot, change: &Change<'_>) -> Option<f64> {
    let (def, held) = (&sim.content.attributes[change.attribute], &sim.state(slot).attributes);
    let (at, old) = held.find(change.attribute)?;
    let wanted = change.op.execute(old.base, change.value);
    if def.has_rules || held.modifiers.may_touch(change.attribute) || !wanted.is_finite() {
        return execute_by_rules(sim, slot, at, def, *change);
    }
    if let Some(meta) = &def.meta {
        let is_seen = def.is_followed() || old.base != 0.0 || wanted <= 0.0;
        return if is_seen || meta.has_reactions && meta::meets_reactions(sim, slot, change.spec) {
            execute_by_rules(sim, slot, at, def, *change)
        } else {
            meta::pass_through(sim, slot, meta, change, wanted);
            Some(wanted)
        };
    }
    let range = def.bounds.stored(held);
    let (old, new) = (old.base, range.clamp(wanted) + 0.0);
    if new != old {
        write(sim, slot, at, def, [new, new, range.floor()], change.spec);
        recompute_stale(sim);
    }
    Some(new - old)
}

/// With the stages that only some changes have: hooks, bonuses, formulas and reactions.
#[inline(never)]
fn execute_by_rules(
    sim: &mut Sim<'_>,
    slot: Slot,
    at: usize,
    def: &AttributeDef,
    mut change: Change<'_>,
) -> Option<f64> {
    let attribute = change.attribute;
    for hook in &def.hooks {
        hook.before_execute(sim.view().at(slot), &mut change).continue_value()?;
        change.attribute = attribute;
    }

    let (held, Change { op, value, spec, .. }) = (&sim.state(slot).attributes, change);
    let (old, has_bonuses) = (held.values[at], held.slope(attribute, def).is_some());
    let base = if has_bonuses {
        let range = sim.view().at(slot).range(attribute);
        sim.edit(slot).attributes.spend(old, def, range, (op, value))
    } else {
        op.execute(old.base, value)
    };
    if op == Op::Override {
        sim.edit(slot).attributes.restore_bonuses(attribute, def);
    }
    store(sim, slot, at, def, base, spec);
    let new = sim.state(slot).attributes.values[at];
    let is_current = has_bonuses && def.is_resource();
    let moved = if is_current { new.current - old.current } else { new.base - old.base };
    recompute_stale(sim);

    match &def.meta {
        Some(meta) => Some(moved * meta::pass_on(sim, slot, at, (def, meta), &change)?),
        None => {
            run_after_hooks(sim, slot, def, &change);
            Some(moved)
        }
    }
}

#[inline(always)]
pub(super) fn run_after_hooks(
    sim: &mut Sim<'_>,
    slot: Slot,
    def: &AttributeDef,
    change: &Change<'_>,
) {
    if !def.hooks.is_empty() {
        call_hooks(sim, slot, def, change);
    }
}

#[inline(never)]
fn call_hooks(sim: &mut Sim<'_>, slot: Slot, def: &AttributeDef, change: &Change<'_>) {
    let culprit = Culprit::Attribute(change.attribute);
    sim.nested(slot, culprit, |sim| {
        for hook in &def.hooks {
            if let Err(error) = hook.after_execute(&mut sim.actor_at(slot), change) {
                sim.fault_in(slot, Some(culprit), Fault::Rule(error));
            }
        }
    });
}

/// The change per second, if there is room for it. A failure counts, so that it gets reported.
fn regeneration(actor: ActorRef<'_>, attribute: AttributeId) -> Option<Result<f64, Error>> {
    let (content, state) = (actor.view.content, actor.state());
    let rate = content.attributes[attribute].regen.as_ref()?.value(&Inputs::of_actor(actor));
    let Ok(rate) = rate else { return Some(rate) };
    let (held, range) = (state.attributes.get(attribute)?, actor.range(attribute));
    let at_bound =
        if rate > 0.0 { range.max == held.base } else { range.min == held.base.max(held.current) };
    (rate != 0.0 && !at_bound).then_some(Ok(rate))
}

/// The first attribute from the position `at` on that may tick, which `at` then moves past.
#[inline]
fn next_ticking(actor: ActorRef<'_>, at: &mut usize) -> Option<AttributeId> {
    let found = Some(&actor.view.rt.actors[actor.slot].hints)
        .filter(|it| it.may_tick)?
        .ticking_attributes
        .first_from(*at);
    *at = found + 1;
    actor.state().attributes.values.get(found).map(|value| value.id)
}

pub(crate) fn wants_ticks(actor: ActorRef<'_>) -> bool {
    let mut at = 0;
    std::iter::from_fn(|| next_ticking(actor, &mut at)).any(|id| {
        let (def, state) = (&actor.view.content.attributes[id], actor.state());
        // Nothing tells a summon when a value that it reads from its summoner changes.
        let mut read = def.regen_reads.iter().filter_map(|read| read.attribute());
        state.next_in_line().is_some() && read.any(|(id, _)| state.attributes.get(id).is_none())
            || regeneration(actor, id).is_some()
            || def.hooks.iter().any(|hook| hook.wants_ticks(actor))
    })
}

pub(crate) fn tick(sim: &mut Sim<'_>, slot: Slot) {
    let seconds = sim.view().at(slot).own_tick_length().seconds();
    let mut at = 0;
    while let Some(attribute) = next_ticking(sim.view().at(slot), &mut at) {
        match regeneration(sim.view().at(slot), attribute).filter(|_| seconds > 0.0) {
            Some(Ok(rate)) => {
                let value = rate * seconds;
                execute(sim, slot, &Change { attribute, op: Op::Add, value, spec: None });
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
