//! The ticks of plain periodic effects.

use super::def::Plain;
use crate::Time;
use crate::clocks::Pace;
use crate::effects::execute::execute_modifiers_from;
use crate::effects::lasting::with_spec;
use crate::events::EventKind;
use crate::ids::EffectHandle;
use crate::sim::{Sim, Slot};

/// Fires the actor's ticks that are due at `time`, and returns when the next one is.
///
/// It stops and returns `None` before a tick that is not plain, or after one that led to more.
#[inline]
pub(crate) fn fire_plain_ticks(sim: &mut Sim<'_>, slot: Slot, time: Time) -> Option<Time> {
    let actor = &sim.rt.actors[slot];
    if actor.state.extras.written().is_some() && *actor.state.pace() != Pace::STEADY {
        return None;
    }
    let mut next = Time::NEVER;
    for at in actor.hints.periodic.members()? {
        let effect = &sim.state(slot).effects.list[at];
        if !effect.timebase.counts_turns() {
            let due = effect.period.due;
            next = next.min(if due <= time { tick(sim, slot, at)? } else { due });
        }
    }
    Some(next)
}

/// Returns when the effect's next tick is due.
#[inline(always)]
fn tick(sim: &mut Sim<'_>, slot: Slot, at: usize) -> Option<Time> {
    let content = sim.content;
    let (actor, mut log) = sim.open(slot);
    let (may_react, first) = (actor.may_react(), log.len());
    let held = &mut actor.state.effects.list[at];
    let (effect, def) = (held.spec.effect, &content.effects[held.spec.effect]);
    let Plain::Periodic(changes) = &def.plain else { return None };
    if held.is_inhibited || !held.spec.modifiers().is_empty() {
        return None;
    }
    (held.cause, held.period.due) = (held.cause.then(0), held.period.due + held.period.length);
    let (due, handle) =
        (held.period.due, EffectHandle { actor: actor.state.id, serial: held.serial });
    log.blame(held.cause);
    log.push(EventKind::EffectTicked { effect, handle });
    for (done, change) in changes.iter().enumerate() {
        let value = change.value(sim.view(), slot, def, &sim.state(slot).effects.list[at].spec);
        if !value.is_some_and(|value| change.make(sim, slot, value)) {
            finish_in_full(sim, slot, at, first, done);
            return None;
        }
    }
    (!may_react || !sim.react_since(slot, first)).then_some(due)
}

#[cold]
fn finish_in_full(sim: &mut Sim<'_>, slot: Slot, at: usize, first: usize, done: usize) {
    sim.settled(|sim| {
        sim.react_since(slot, first);
        with_spec(sim, slot, at, |sim, def, spec| {
            execute_modifiers_from(sim, slot, def, spec, done)
        });
    });
}
