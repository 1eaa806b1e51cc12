//! Adding and removing lasting effects that only hold modifiers.

use super::def::{Plain, PlainHold};
use crate::attributes::{self, Modifier};
use crate::effects::capture::capture_on_apply;
use crate::effects::state::Countdown;
use crate::effects::{ActiveEffect, EffectDef, Removal, Spec};
use crate::events::EventKind;
use crate::ids::EffectHandle;
use crate::sim::{Order, Sim, Slot};
use crate::store::Key;
use crate::{Time, limits};

/// Adds a valid spec without reporting it as applied, or does nothing and returns `None`.
#[inline]
pub(crate) fn add(
    sim: &mut Sim<'_>,
    slot: Slot,
    def: &EffectDef,
    spec: &Spec,
) -> Option<EffectHandle> {
    let Plain::Held(hold) = &def.plain else { return None };
    let actor = &sim.rt.actors[slot];
    let has_room = actor.state.effects.list.len() < limits::EFFECTS_PER_ACTOR;
    if !(super::is_open(actor, def) && has_room && spec.stacks == 1 && spec.adds_nothing()) {
        return None;
    }
    let (id, effect, timebase) = (actor.state.id, spec.effect, def.clock.timebase());
    let has_tags_to_capture = spec.source.is_some_and(|source| source != id)
        || !actor.state.tags.is_empty()
        || actor.state.extras.written().is_some()
        || spec.data.written().is_some();
    let captured = has_tags_to_capture.then(|| {
        let mut own = sim.rt.scratch.specs.copy_of(spec);
        capture_on_apply(sim.view(), sim.state(slot), &mut own);
        own
    });
    let expiry = Countdown::start(sim.reading(slot, timebase), hold.duration);
    let cause = sim.rt.origin.cause.then(effect.index() as u64);

    let actor = sim.rt.actors.edit_whole(slot);
    let serial = actor.state.effects.last.advance();
    let held = actor.state.effects.list.push_spare();
    held.spec.clone_from(captured.as_ref().unwrap_or(spec));
    held.spec.source.get_or_insert(id);
    // Spelt out, so that a new field cannot be left with what an old effect had in it.
    let ActiveEffect {
        serial: own_serial,
        spec: _,
        expiry: own_expiry,
        period,
        timebase: own_timebase,
        cause: own_cause,
        is_inhibited,
        is_cut,
    } = held;
    (*own_serial, *own_expiry, *own_timebase, *own_cause) = (serial, expiry, timebase, cause);
    (*period, *is_inhibited, *is_cut) = (Countdown::NEVER, false, false);
    for (modifier, index) in def.modifiers.iter().zip(0..) {
        actor.put_modifier(Modifier {
            attribute: modifier.attribute.value,
            owner: serial,
            effect,
            index,
            op: modifier.op,
            channel: modifier.channel,
            is_qualified: false,
            value: modifier.value.constant().unwrap_or_default() + 0.0,
        });
    }

    if let Some(own) = captured {
        sim.rt.scratch.specs.give_back(own);
    }
    if expiry.due != Time::NEVER {
        sim.schedule_on(slot, timebase, expiry.due, Order::Expiries);
    }
    refresh(sim, slot, hold);
    Some(EffectHandle { actor: id, serial })
}

/// Removes the whole effect at `at` and reports that, or does nothing and returns false.
#[inline]
pub(crate) fn remove(sim: &mut Sim<'_>, slot: Slot, at: usize, removal: Removal) -> bool {
    let content = sim.content;
    let actor = sim.rt.actors.edit_whole(slot);
    let held = &actor.state.effects.list[at];
    let (effect, def) = (held.spec.effect, &content.effects[held.spec.effect]);
    let Plain::Held(hold) = &def.plain else { return false };
    if !held.spec.adds_nothing() {
        return false;
    }
    let handle = EffectHandle { actor: actor.state.id, serial: held.serial };
    for (modifier, index) in def.modifiers.iter().zip(0..) {
        actor.state.attributes.remove_modifier(modifier.attribute.value, handle.serial, index);
    }
    actor.remove_effect(at);
    refresh(sim, slot, hold);
    sim.emit(slot, EventKind::EffectRemoved { effect, handle, removal });
    true
}

#[inline]
fn refresh(sim: &mut Sim<'_>, slot: Slot, hold: &PlainHold) {
    for (id, attribute) in &hold.attributes {
        let Some(moved) = attribute.refresh(&mut sim.edit(slot).attributes) else {
            attributes::mark_stale(sim, slot, *id);
            attributes::recompute_stale(sim);
            continue;
        };
        if let Some(event) = moved.event() {
            sim.emit(slot, event);
            sim.may_need_ticks(slot);
        }
    }
}
