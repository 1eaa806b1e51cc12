//! Bringing a running effect in line with adjustments that have changed since it was applied.

use super::gather::adjust_held;
use crate::effects::{Lifetime, Spec, replace_spec, set_level};
use crate::error::finite;
use crate::events::Fault;
use crate::formula::Name;
use crate::sim::{Sim, Slot};
use crate::{ActorRef, Error};

/// Adjusts the effect at `at` anew, if it is infinite. `renew` first updates what was passed on to
/// it, in a copy whose level is its base level.
pub(crate) fn readjust(
    sim: &mut Sim<'_>,
    slot: Slot,
    at: usize,
    renew: impl FnOnce(ActorRef<'_>, &mut Spec),
) {
    let held = &sim.rt.actors[slot].state.effects.list[at].spec;
    let def = &sim.content.effects[held.effect];
    if !matches!(def.duration, Lifetime::Infinite)
        || def.cooldown_of.is_some()
        || held.data.extra.duration.is_some()
    {
        return;
    }
    let mut spec = sim.rt.scratch.specs.copy_of(held);
    match adjust_again(sim.view().at(slot), at, &mut spec, renew) {
        Ok(true) => replace_spec(sim, slot, at, |held| held.clone_from(&spec)),
        Ok(false) => {}
        Err(error) => sim.formula_failed(slot, Fault::EffectNotFinite(spec.effect), error),
    }
    sim.rt.scratch.specs.give_back(spec);
}

/// Returns whether that changed `spec`.
fn adjust_again(
    holder: ActorRef<'_>,
    at: usize,
    spec: &mut Spec,
    renew: impl FnOnce(ActorRef<'_>, &mut Spec),
) -> Result<bool, Error> {
    let (old, handle) = (&holder.state().effects.list[at].spec, holder.state().effect_handle(at));
    spec.level = old.base_level();
    renew(holder, spec);
    adjust_held(holder.view, Some(holder), spec, Some(handle))?;
    spec.scale_magnitude(old.adjusted(Name::SCALED, 1.0));
    // What steps and handlers have added to its level stays.
    let before = old.adjusted(Name::LEVEL, old.base_level());
    spec.level =
        if spec.level == before { old.level } else { finite(spec.level + (old.level - before))? };
    Ok(spec != old)
}

/// Gives a running effect another level, on which its adjustments act as on the first.
pub(crate) fn set_base_level(sim: &mut Sim<'_>, slot: Slot, at: usize, level: f64) {
    let level = sim.edit(slot).effects.list[at].spec.rebase(level);
    set_level(sim, slot, at, level.clamp(f64::MIN, f64::MAX));
}
