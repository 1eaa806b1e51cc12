//! Working through an actor's queued input.

use std::collections::VecDeque;

use smallvec::SmallVec;

use super::{Input, InputState, buttons};
use crate::abilities::{self, ActivationMode, WakeSignal};
use crate::events::Fault;
use crate::ids::Cause;
use crate::sim::{Origin, Sim, Slot};
use crate::store::EncodeError;
use crate::{Content, limits};

fn state<'a>(sim: &'a mut Sim<'_>, slot: Slot) -> &'a mut InputState {
    &mut sim.edit(slot).abilities.edit().input
}

pub(super) fn pending<'a>(sim: &'a mut Sim<'_>, slot: Slot) -> &'a mut VecDeque<Input> {
    &mut sim.rt.actors.edit_privately(slot).abilities.edit().input.pending
}

/// Runs the queue up to its next barrier, and returns whether there was one.
pub(crate) fn run_batch(sim: &mut Sim<'_>, slot: Slot) -> bool {
    let (id, outer) = (sim.id(slot), sim.rt.origin);
    let met_barrier = loop {
        let cause = Cause::INPUT.then(sim.state(slot).abilities.input.requests.0);
        sim.rt.origin = Origin { cause, predictor: Some(id), is_local: false, ..outer };
        if must_flush_buttons(sim, slot) {
            buttons::run(sim, slot);
        }
        if !sim.rt.actors.holds(slot, id) || sim.state(slot).abilities.input.pending.is_empty() {
            break false;
        }
        match pending(sim, slot).pop_front() {
            Some(Input::Barrier) | None => break true,
            Some(input) => sim.settled(|sim| run(sim, slot, input)),
        }
        if !sim.rt.actors.holds(slot, id) {
            break false;
        }
    };
    if sim.rt.actors.holds(slot, id) && sim.state(slot).abilities.input.queued.waiting.is_some() {
        sim.settled(|sim| super::buffer::retry(sim, slot));
    }
    sim.rt.origin = outer;
    met_barrier
}

/// Drops each aim or typed input that a later one replaces before anything can read it. A game gives those
/// on every frame, also while it is paused.
#[cold]
pub(super) fn drop_superseded(pending: &mut VecDeque<Input>, content: &Content) {
    // The kinds of typed input that follow, with `None` for an aim.
    let mut later = SmallVec::<[Option<usize>; 8]>::new();
    for at in (0..pending.len()).rev() {
        let kind = match &pending[at] {
            Input::Aim(direction) if direction.try_normalize().is_some() => None,
            Input::Typed(typed) => Some(typed.kind(content)),
            _ => {
                later.clear();
                continue;
            }
        };
        if later.contains(&kind) {
            pending.remove(at);
        } else {
            later.push(kind);
        }
    }
}

/// Presses and releases gather into one frame, until something comes that must see their result.
fn must_flush_buttons(sim: &Sim<'_>, slot: Slot) -> bool {
    let abilities = &*sim.state(slot).abilities;
    let InputState { pending, pressed, released, .. } = &abilities.input;
    match pending.front() {
        // Pressed again after its release, it is a second tap and must not merge with the first.
        Some(&Input::Press(tag)) => released
            .iter()
            .filter_map(|&grant| abilities.grant(grant))
            .any(|g| g.input == Some(tag)),
        Some(Input::Release(_) | Input::Aim(_) | Input::Typed(_)) => false,
        Some(Input::Choose(_) | Input::ChooseAlso(_)) => {
            !pressed.is_empty() || !released.is_empty()
        }
        _ => true,
    }
}

fn run(sim: &mut Sim<'_>, slot: Slot, input: Input) {
    let content = sim.content;
    if matches!(input, Input::Press(_) | Input::Activate(..)) {
        state(sim, slot).requests.advance();
    }
    match input {
        Input::Press(tag) => buttons::press(sim, slot, tag),
        Input::Release(tag) => buttons::release(sim, slot, tag),
        Input::Activate(ability, target) => {
            let targets = target.as_ref().map(std::slice::from_ref);
            let _refusal_is_reported =
                abilities::activate_any(sim, slot, ability.into(), ActivationMode::Input, targets);
        }
        Input::CancelAbility(ability) => abilities::cancel_by_input(sim, slot, ability),
        Input::Confirm => abilities::notify(sim, slot, WakeSignal::Confirm),
        Input::Cancel => abilities::notify(sim, slot, WakeSignal::Cancel),
        Input::Choose(target) => state(sim, slot).choose(target.as_slice()),
        Input::ChooseAlso(target) if state(sim, slot).chosen.len() < limits::PENDING_INPUT => {
            state(sim, slot).chosen.push(target);
            state(sim, slot).is_choice_given = false;
        }
        Input::Aim(direction) => {
            let aim = &mut state(sim, slot).aim;
            *aim = direction.try_normalize().or(*aim);
        }
        Input::Typed(typed) => {
            let (id, kind) = (sim.id(slot), typed.kind(content));
            let states = sim.edit_game_state(slot, kind);
            if (content.rules.states[kind].decode)(&typed.bytes, kind, states) {
                sim.rt.actors.holders.add(kind, id);
                crate::host::drop_undeclared_input(sim, slot);
            } else {
                sim.fault_on(slot, Fault::Rule(EncodeError::FAILED.into()));
            }
        }
        Input::ChooseAlso(_) | Input::Barrier => {}
    }
}
