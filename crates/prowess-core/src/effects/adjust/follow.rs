//! Bringing a running effect in line with adjustments that have changed since it was applied.

use super::gather::adjust_held;
use crate::effects::{Lifetime, Spec, replace_spec, set_level, set_stacks};
use crate::error::finite;
use crate::events::Fault;
use crate::formula::{Item, Name};
use crate::sim::{Link, Sim, Slot};
use crate::{ActorRef, Error};

/// In a spec that comes from a passive ability, this lists itself and the names that steps have set.
const PINNED: Name = Name::of("#pinned");

/// As much of a name as a number holds exactly.
fn as_item(name: Name) -> Item {
    Item::Number((name.0 >> 11) as f64)
}

impl Spec {
    /// Whether its level and parameters follow those of the passive ability that it comes from.
    pub(crate) fn follows_passive(&self) -> bool {
        self.is_pinned(PINNED)
    }

    pub(crate) fn is_pinned(&self, name: Name) -> bool {
        self.bindings().items(PINNED).any(|item| *item == as_item(name))
    }

    /// Makes it follow its passive ability in all but `pinned`.
    pub(crate) fn follow_passive(&mut self, pinned: impl Iterator<Item = Name>) {
        for name in std::iter::once(PINNED).chain(pinned) {
            if !self.is_pinned(name) {
                self.extra_mut().bindings.push(PINNED, as_item(name));
            }
        }
    }

    pub(crate) fn inherit_pins(&mut self, parent: &Self) {
        if parent.follows_passive() {
            self.extra_mut().bindings.set(PINNED, parent.bindings().items(PINNED).cloned());
        }
    }
}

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
    // An adjustment may read what the effect changes, and must not then act on it again.
    let link = Link::Readjusted(sim.id(slot), sim.state(slot).effects.list[at].serial);
    if !matches!(def.duration, Lifetime::Infinite)
        || def.cooldown_of.is_some()
        || held.data.extra.duration.is_some()
        || sim.descends_from(link)
    {
        return;
    }
    let mut spec = sim.rt.scratch.specs.copy_of(held);
    match adjust_again(sim.view().at(slot), at, &mut spec, renew) {
        Ok(true) => {
            let outer = sim.rt.origin;
            sim.rt.origin = sim.rt.work.linked(outer, link);
            replace_spec(sim, slot, at, |held| held.clone_from(&spec));
            if let Some(stacking) = &def.stacking {
                set_stacks(sim, slot, at, stacking.cap(&spec, spec.stacks));
            }
            sim.rt.origin = outer;
        }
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
