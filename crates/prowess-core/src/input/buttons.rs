//! Turning presses, holds and releases into activations.

use super::Input;
use crate::abilities::{self, AbilityState, Activation, ActivationMode, Aim, WakeSignal};
use crate::ids::Serial;
use crate::sim::{Sim, Slot};
use crate::tags::Tag;

fn add(list: &mut Vec<Serial>, grant: Serial) {
    if !list.contains(&grant) {
        list.push(grant);
    }
}

pub(super) fn press(sim: &mut Sim<'_>, slot: Slot, tag: Tag) {
    let AbilityState { grants, input, .. } = sim.edit(slot).abilities.edit();
    for grant in grants.iter().filter(|grant| grant.input == Some(tag)) {
        add(&mut input.pressed, grant.serial);
        add(&mut input.held, grant.serial);
    }
}

pub(super) fn release(sim: &mut Sim<'_>, slot: Slot, tag: Tag) {
    let AbilityState { grants, input, .. } = sim.edit(slot).abilities.edit();
    for grant in grants.iter().filter(|grant| grant.input == Some(tag)) {
        add(&mut input.released, grant.serial);
        input.held.retain(|&held| held != grant.serial);
    }
}

/// Forgets every button, after releasing those that running abilities may be waiting on.
pub(crate) fn clear(sim: &mut Sim<'_>, slot: Slot) {
    super::buffer::drop_press(sim, slot);
    let input = &mut sim.edit(slot).abilities.edit().input;
    input.pressed.clear();
    while let Some(grant) = input.held.pop() {
        add(&mut input.released, grant);
    }
    while let Some(grant) = sim.edit(slot).abilities.edit().input.released.pop() {
        abilities::notify(sim, slot, WakeSignal::Release(grant));
    }
}

fn activation(sim: &Sim<'_>, slot: Slot, grant: Serial) -> Option<Activation> {
    sim.state(slot)
        .abilities
        .grant(grant)
        .map(|grant| sim.content.abilities[grant.ability].activation)
}

/// Whether a press during a run is meant for the next one.
fn queues_behind_itself(sim: &Sim<'_>, slot: Slot, grant: Serial) -> bool {
    let abilities = &*sim.state(slot).abilities;
    let def = abilities.grant(grant).map(|grant| &sim.content.abilities[grant.ability]);
    abilities.is_active(grant) && def.is_some_and(|def| def.queues_behind_itself(sim.content))
}

/// Whether a held ability should try to start by itself at this instant.
fn may_retry(sim: &Sim<'_>, slot: Slot, serial: Serial) -> bool {
    let (abilities, now) = (&*sim.state(slot).abilities, sim.rt.now);
    let Some(grant) = abilities.grant(serial) else { return false };
    let is_released =
        |input: &Input| matches!(*input, Input::Release(tag) if grant.input == Some(tag));
    activation(sim, slot, serial) == Some(Activation::Held)
        && !abilities.is_active(serial)
        && grant.last_start != Some(now)
        && !(abilities.input.pending.iter().any(is_released)
            && now == sim.rt.shared.clock.boundary())
}

/// Starts at most one ability, and asks to be called again once that has settled.
pub(crate) fn retry_held(sim: &mut Sim<'_>, slot: Slot) {
    if super::buffer::retry(sim, slot) {
        return sim.retry_held(slot);
    }
    let mut at = 0;
    while let Some(&grant) = sim.state(slot).abilities.input.held.get(at) {
        at += 1;
        // A button that went down in the frame in hand gets its turn in that frame's order.
        let is_fresh = sim.state(slot).abilities.input.pressed.contains(&grant);
        if !is_fresh
            && may_retry(sim, slot, grant)
            && abilities::activate(sim, slot, grant, ActivationMode::HeldRetry, Aim::Chosen).is_ok()
        {
            return sim.retry_held(slot);
        }
    }
}

/// One frame of buttons. Each activation settles before the next is checked.
pub(super) fn run(sim: &mut Sim<'_>, slot: Slot) {
    let (id, input) = (sim.id(slot), &sim.state(slot).abilities.input);
    if input.held.is_empty() && input.pressed.is_empty() && input.released.is_empty() {
        return;
    }
    if sim.view().at(slot).is_input_blocked() {
        return sim.settled(|sim| clear(sim, slot));
    }
    let pools = &mut sim.rt.scratch.serials;
    let input = &sim.rt.actors[slot].state.abilities.input;
    let (mut queue, pressed, released) =
        (pools.empty(), pools.copy_of(&input.pressed), pools.copy_of(&input.released));
    let is_due = |grant: &&Serial| may_retry(sim, slot, **grant);
    queue.extend(sim.state(slot).abilities.input.held.iter().filter(is_due));
    let is_alive = |sim: &Sim<'_>| sim.rt.actors.holds(slot, id);
    for &grant in pressed.iter() {
        if !is_alive(sim) {
            break;
        } else if sim.state(slot).abilities.is_active(grant) {
            sim.settled(|sim| abilities::notify(sim, slot, WakeSignal::Press(grant)));
            if is_alive(sim) && queues_behind_itself(sim, slot, grant) {
                add(&mut queue, grant);
            }
        } else if activation(sim, slot, grant) != Some(Activation::Spawn) {
            add(&mut queue, grant);
        }
    }
    for &grant in queue.iter() {
        let mode = if pressed.contains(&grant) {
            ActivationMode::Input
        } else {
            ActivationMode::HeldRetry
        };
        if is_alive(sim) && (mode == ActivationMode::Input || may_retry(sim, slot, grant)) {
            let _refusal_is_reported =
                sim.settled(|sim| abilities::activate(sim, slot, grant, mode, Aim::Chosen));
        }
    }
    if is_alive(sim) && !(pressed.is_empty() && released.is_empty()) {
        let input = &mut sim.edit(slot).abilities.edit().input;
        input.pressed.clear();
        input.released.clear();
    }
    for &grant in released.iter() {
        if is_alive(sim) {
            sim.settled(|sim| abilities::notify(sim, slot, WakeSignal::Release(grant)));
        }
    }
    [queue, pressed, released].into_iter().for_each(|list| sim.rt.scratch.serials.give_back(list));
}
