//! The pool that an effect's reactions draw on.

use crate::effects::application::Application;
use crate::effects::instruction::Moment;
use crate::effects::{Removal, RestackDuration, lasting};
use crate::events::Fault;
use crate::formula::Inputs;
use crate::ids::Serial;
use crate::sim::{Sim, Slot, Upkeep};

/// Sets the pool of an effect that has just been added, if it has one.
pub(in crate::effects) fn fill(sim: &mut Sim<'_>, slot: Slot, at: usize) {
    refill(sim, slot, at, RestackDuration::Refresh, None);
}

/// The same for a restack, before which the pool held `left`.
pub(in crate::effects) fn refill(
    sim: &mut Sim<'_>,
    slot: Slot,
    at: usize,
    policy: RestackDuration,
    left: Option<f64>,
) {
    let (state, left) = (sim.state(slot), left.unwrap_or_default());
    let spec = &state.effects.list[at].spec;
    let Some(size) = &sim.content.effects[spec.effect].pool else { return };
    let size = size.value(&Inputs::of_effect(sim.view().at(slot), spec));
    if let Err(error) = size {
        sim.formula_failed(slot, Fault::EffectNotFinite(spec.effect), error);
    }
    let size = size.unwrap_or_default().max(0.0);
    let amount = match policy {
        RestackDuration::Refresh => size,
        RestackDuration::Keep => left,
        RestackDuration::Longer => left.max(size),
        RestackDuration::Extend => (left + size).min(f64::MAX),
    };
    set(sim, slot, at, amount);
}

/// An emptied effect goes from the queue, since a hit may be walking the list that it is in.
pub(crate) fn set(sim: &mut Sim<'_>, slot: Slot, at: usize, amount: f64) {
    let effect = &mut sim.edit(slot).effects.list[at];
    effect.spec.extra_mut().pool = Some(amount.max(0.0) + 0.0);
    if amount <= 0.0 {
        let serial = effect.serial;
        sim.queue_upkeep(slot, Upkeep::RemoveEmptied(serial));
    }
}

/// A restack may have filled the pool again since this was queued.
pub(crate) fn remove_if_empty(sim: &mut Sim<'_>, slot: Slot, serial: Serial) {
    let effects = &sim.state(slot).effects;
    let is_empty = |&at: &usize| effects.list[at].spec.pool() == Some(0.0);
    let Some(at) = effects.position(serial).filter(is_empty) else { return };
    Application::of_held(sim, slot, at).handle(Moment::Empty);
    lasting::remove(sim, slot, at, None, Removal::Removed);
}
