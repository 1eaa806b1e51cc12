//! Adding and removing lasting effects that only hold modifiers.

use super::def::{Plain, PlainHold};
use crate::attributes::{self, Modifier};
use crate::effects::capture::capture_on_apply;
use crate::effects::state::Countdown;
use crate::effects::{ActiveEffect, Removal, Spec};
use crate::events::EventKind;
use crate::ids::EffectHandle;
use crate::sim::{Due, Order, Runtime, Sim, Slot, View};
use crate::store::Key;
use crate::{Content, Time, limits};

/// Applies a valid spec and settles, or does nothing and returns `None`.
pub(crate) fn add(
    content: &Content,
    rt: &mut Runtime,
    slot: Slot,
    hold: &PlainHold,
    spec: &Spec,
) -> Option<EffectHandle> {
    let effect = spec.effect;
    let expiry = Countdown::start(rt.now, hold.duration);
    let cause = rt.origin.cause.then(effect.number().into());
    let actor = &mut rt.actors[slot];
    let is_plain = spec.stacks == 1 && spec.adds_nothing() && !actor.state.has_own_pace();
    let at = actor.state.effects.list.len();
    if !(is_plain && super::is_open(actor, hold.visibility) && at < limits::EFFECTS_PER_ACTOR) {
        return None;
    }
    let state = &mut actor.state;
    let (id, serial) = (state.id, state.effects.last.advance());
    let source = spec.source.unwrap_or(id);
    let held = state.effects.list.push_spare();
    held.spec.clone_from(spec);
    // Spelt out, so that a new field cannot be left with what an old effect had in it.
    let ActiveEffect {
        serial: own_serial,
        spec: own,
        expiry: own_expiry,
        period,
        timebase,
        cause: own_cause,
        is_inhibited,
        is_cut,
    } = held;
    (*own_serial, own.source, *own_expiry, *own_cause) = (serial, Some(source), expiry, cause);
    (*period, *timebase, *is_inhibited, *is_cut) = (Countdown::NEVER, hold.timebase, false, false);
    let has_tags_to_capture = source != id
        || !state.tags.is_empty()
        || state.extras.written().is_some()
        || spec.data.written().is_some();
    for modifier in &hold.modifiers {
        state.attributes.modifiers.put(Modifier { owner: serial, ..*modifier });
    }
    if has_tags_to_capture {
        capture(content, rt, slot, at);
    }
    if hold.duration != Time::NEVER {
        rt.schedule(slot, Due(expiry.due, Order::Expiries));
    }
    let handle = EffectHandle { actor: id, serial };
    let applied = move || EventKind::EffectApplied { effect, source, handle: Some(handle) };
    finish(content, rt, slot, hold, applied);
    Some(handle)
}

#[inline(never)]
fn capture(content: &Content, rt: &mut Runtime, slot: Slot, at: usize) {
    let stand_in = Spec::new(rt.actors[slot].state.effects.list[at].spec.effect);
    let mut spec = std::mem::replace(&mut rt.actors[slot].state.effects.list[at].spec, stand_in);
    capture_on_apply(View { content, rt }, &rt.actors[slot].state, &mut spec);
    rt.actors[slot].state.effects.list[at].spec = spec;
}

/// Removes the whole effect at `at` and settles, or does nothing and returns false.
pub(crate) fn remove(
    content: &Content,
    rt: &mut Runtime,
    slot: Slot,
    at: usize,
    removal: Removal,
) -> bool {
    let actor = &mut rt.actors[slot];
    let Some(held) = actor.state.effects.list.get(at) else { return false };
    let effect = held.spec.effect;
    let Plain::Held(hold) = &content.effects[effect].plain else { return false };
    if !held.spec.adds_nothing() {
        return false;
    }
    let handle = EffectHandle { actor: actor.state.id, serial: held.serial };
    for modifier in &hold.modifiers {
        actor.state.attributes.modifiers.remove(modifier.attribute, handle.serial, modifier.index);
    }
    actor.remove_effect(at);
    finish(content, rt, slot, hold, move || EventKind::EffectRemoved { effect, handle, removal });
    true
}

/// Recomputes the attributes, reports `last`, and settles. Made late, that event needs no copy.
#[inline(always)]
fn finish(
    content: &Content,
    rt: &mut Runtime,
    slot: Slot,
    hold: &PlainHold,
    last: impl FnOnce() -> EventKind,
) {
    let (actor, mut log) = rt.open(slot);
    let first = log.len();
    let mut changed = None;
    for (done, attribute) in hold.attributes.iter().enumerate() {
        if let Some(earlier) = changed {
            log.push(earlier);
        }
        let Some(moved) = attribute.refresh(&mut actor.state.attributes) else {
            return finish_in_full(&mut Sim { content, rt }, slot, hold, done, first, last());
        };
        changed = moved.event();
    }
    log.push_after(changed, last());
    if actor.is_noticed() || content.watches_dealt_effects {
        Sim { content, rt }.follow_up_since(slot, first);
    }
}

#[cold]
fn finish_in_full(
    sim: &mut Sim<'_>,
    slot: Slot,
    hold: &PlainHold,
    done: usize,
    first: usize,
    last: EventKind,
) {
    sim.settled(|sim| {
        sim.follow_up_since(slot, first);
        for attribute in &hold.attributes[done..] {
            attributes::mark_stale(sim, slot, attribute.id());
        }
        attributes::recompute_stale(sim);
        let at = sim.rt.events.len();
        sim.rt.open(slot).1.push(last);
        sim.react_since(slot, at);
    });
}
