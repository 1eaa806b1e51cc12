//! The ticks of periodic effects that add to one attribute.

use super::def::{Amount, Plain, PlainChange};
use crate::actors::Actors;
use crate::effects::EffectInputs;
use crate::events::EventKind;
use crate::ids::EffectHandle;
use crate::sim::{Runtime, Sim, Slot, View};
use crate::{Content, Time};

/// Reads what the actors' ticks will, to no effect but that it is then in the cache.
///
/// In a crowd, a tick spends most of its time waiting for its effect to come from memory. This
/// loop is short enough for the processor to wait for many at once.
#[inline(never)]
pub(crate) fn fetch_periodic(actors: &Actors, slots: impl Iterator<Item = Slot>) {
    let mut seen = 0;
    for actor in slots.filter_map(|slot| actors.get(slot)) {
        seen ^= actor.state.attributes.values.first().map_or(0, |value| value.grants);
        for at in actor.hints.periodic.members().into_iter().flatten() {
            let Some(held) = actor.state.effects.list.get(at) else { break };
            seen ^= held.spec.stacks ^ u32::from(held.is_inhibited);
        }
    }
    std::hint::black_box(seen);
}

/// Fires the actor's ticks that are due at `time`, and returns when the next one is.
///
/// It stops and returns `None` before a tick that is not plain, or after one that led to more.
#[inline(never)]
pub(crate) fn fire_plain_ticks(
    content: &Content,
    rt: &mut Runtime,
    slot: Slot,
    time: Time,
) -> Option<Time> {
    let actor = rt.actors.get(slot).filter(|actor| !actor.state.has_own_pace())?;
    let (positions, may_react) = (actor.hints.periodic.members()?, actor.may_react());
    let mut next = Time::NEVER;
    for at in positions {
        let held = rt.actors.get(slot)?.state.effects.list.get(at)?;
        let mut due = if held.timebase.counts_turns() { Time::NEVER } else { held.period.due };
        if due <= time {
            let Plain::Tick(change) = &content.effects.get(held.spec.effect)?.plain else {
                return None;
            };
            let amount = match change.amount {
                Amount::Number(number) => number,
                _ => evaluate(View { content, rt }, slot, at, &change.amount),
            };
            let first = rt.events.len();
            due = tick(rt, slot, at, change, amount)?;
            rt.actors.note_changed(slot);
            if may_react && (Sim { content, rt }).react_since(slot, first) {
                return None;
            }
        }
        next = next.min(due);
    }
    Some(next)
}

/// Returns when the effect's next tick is, or does nothing and returns `None`.
#[inline(always)]
fn tick(
    rt: &mut Runtime,
    slot: Slot,
    at: usize,
    change: &PlainChange,
    amount: f64,
) -> Option<Time> {
    let (actor, mut log) = rt.open_for_two(slot)?;
    let state = &mut actor.state;
    let held = state.effects.list.get_mut(at)?;
    if held.is_inhibited || !held.spec.modifiers().is_empty() {
        return None;
    }
    let moved = change.make(&mut state.attributes, amount, held.spec.stacks)?;
    (held.cause, held.period.due) = (held.cause.then(0), held.period.due + held.period.length);
    let handle = EffectHandle { actor: state.id, serial: held.serial };
    let (ticked, due) =
        (EventKind::EffectTicked { effect: held.spec.effect, handle }, held.period.due);
    log.push_caused(held.cause, ticked, moved.event());
    Some(due)
}

#[inline(never)]
fn evaluate(view: View<'_>, slot: Slot, at: usize, amount: &Amount) -> f64 {
    let holder = &view.rt.actors[slot].state;
    match amount {
        Amount::Number(number) => *number,
        Amount::Scaled(_, id, scaling) => scaling.apply(holder.attributes.current_or_nan(*id)),
        Amount::Formula(formula) => {
            formula.raw(&EffectInputs::new(view, holder, &holder.effects.list[at].spec))
        }
    }
}
