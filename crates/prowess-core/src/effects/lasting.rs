//! A lasting effect's life: added, inhibited, resumed and removed.

use serde::{Deserialize, Serialize};

use super::application::Application;
use super::instruction::Moment;
use super::reactions::pool;
use super::timing::{self, Lengths};
use super::{ActiveEffect, ApplyError, EffectDef, Spec, live, review, stacking};
use crate::events::{EventKind, Fault};
use crate::ids::Serial;
use crate::sim::{Sim, Slot};
use crate::store::Key;
use crate::{attributes, limits};

/// How a lasting effect ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Removal {
    /// Its duration ran out.
    Expired,
    /// Something removed it early.
    Removed,
    /// Its actor was despawned or uninitialised. No completion effects follow.
    Cleared,
}

#[inline(never)]
pub(super) fn add(application: &mut Application<'_>) -> Result<Serial, ApplyError> {
    let (slot, def) = (application.target, application.def);
    match &def.stacking {
        Some(stacking) if stacking.has_own_timers() => stacking::make_room(application, stacking)?,
        Some(stacking)
            if let Some(at) =
                stacking.find(&application.actor().state().effects, &application.spec) =>
        {
            return stacking::restack(application, at, stacking);
        }
        _ => {}
    }
    let (effects, spec) = (&application.actor().state().effects, &application.spec);
    if effects.list.len() >= limits::EFFECTS_PER_ACTOR {
        return Err(ApplyError::TooManyEffects);
    }
    let stacks =
        def.stacking.as_ref().map_or(spec.stacks, |stacking| stacking.cap(spec, spec.stacks));
    let Application { sim, spec, duration, held, .. } = application;
    let lengths = Lengths::of(sim, slot, spec, stacks, *duration)?;
    spec.stacks = stacks;
    let cause = sim.rt.origin.cause.then(spec.effect.number().into());
    let effects = &mut sim.edit(slot).effects;
    let (serial, at) = (effects.last.advance(), effects.list.len());
    effects.list.push_spare().begin(serial, spec, def.clock.timebase(), cause);
    *held = Some(serial);

    note_hints(sim, slot, at);
    if !def.captures.is_empty() {
        live::link(sim, slot, at);
    }
    if def.pool.is_some() {
        pool::fill(sim, slot, at);
    }
    timing::start_expiry(sim, slot, at, lengths.duration);
    if !def.has_conditions() || may_start(sim, slot, at) {
        start(application, at);
    }
    application.handle(Moment::Added);
    if def.period.is_some() {
        timing::start_period(&mut application.sim, slot, at, lengths.period);
    }
    Ok(serial)
}

#[inline(never)]
fn may_start(sim: &mut Sim<'_>, slot: Slot, at: usize) -> bool {
    let held = &sim.state(slot).effects.list[at];
    let fault = Fault::EffectNotFinite(held.spec.effect);
    let may_start = review::may_be_active(sim.view().at(slot), held);
    sim.holdings_changed(slot);
    may_start.inspect_err(|&error| sim.formula_failed(slot, fault, error)).unwrap_or(false)
}

#[inline]
pub(crate) fn note_hints(sim: &mut Sim<'_>, slot: Slot, at: usize) {
    let actor = &mut sim.rt.actors[slot];
    let held = &actor.state.effects.list[at];
    let def = &sim.content.effects[held.spec.effect];
    // Restored state may hold any timer, and one that never fired would stall the step.
    if def.period.is_some() || held.period.due != crate::Time::NEVER {
        actor.hints.periodic.add(at);
    }
    actor.hints.immunities |= !def.immune_to.is_empty();
    actor.hints.reactions |= !def.reactions.is_empty();
    actor.hints.adjustments |= !def.adjusts.is_empty();
    actor.hints.follows_tags |= def.has_conditions();
    for handler in &def.handlers {
        actor.hints.handlers |= !handler.on.is_own();
        actor.hints.reactions |= handler.on.is_of_hit();
    }
    actor.hints.interests = actor.hints.interests | def.interests;
    if !def.reads.is_empty() {
        for read in def.live_reads() {
            actor.hints.follows_tags |= read.attribute().is_none();
            actor.hints.follows_attributes |= read.attribute().is_some();
        }
    }
    if def.is_watching {
        sim.wake_each_tick(slot);
    }
}

/// The tags that an active effect with this spec holds on its target.
#[inline]
pub(super) fn granted<'a>(def: &'a EffectDef, spec: &'a Spec) -> [&'a [crate::Tag]; 2] {
    let is_granting = def.stacks_to_grant == 0
        || spec.stacks
            >= (spec.adjusted_key(def, crate::formula::Name::LIMIT, def.stacks_to_grant.into())
                as u32)
                .max(1);
    let declared = if is_granting { &def.grant_tags[..] } else { &[] };
    [declared, spec.extra().map_or(&[], |extra| &extra.granted_tags)]
}

pub(super) fn start(application: &mut Application<'_>, at: usize) {
    let Application { sim, target: slot, def, spec, .. } = application;
    sim.edit(*slot).effects.list[at].is_inhibited = false;
    granted(def, spec).into_iter().for_each(|tags| sim.grant_tags(*slot, tags));
    // After the tags, which its formulas may read: a passing dip in a bound would clamp for good.
    live::hold_modifiers(sim, *slot, at);
    application.handle(Moment::Start);
    changed(application);
}

pub(super) fn stop(application: &mut Application<'_>, at: usize) {
    let Application { sim, target: slot, def, spec, .. } = application;
    let held = &mut sim.edit(*slot).effects.list[at];
    let (serial, was_inhibited) = (held.serial, std::mem::replace(&mut held.is_inhibited, true));
    if !was_inhibited {
        live::drop_modifiers(sim, *slot, serial, spec, 0);
        granted(def, spec).into_iter().for_each(|tags| sim.withdraw_tags(*slot, tags));
        application.handle(Moment::Stop);
    }
    changed(application);
}

/// Brings attributes, granted abilities and responses in line with the effect.
#[inline]
pub(super) fn changed(application: &mut Application<'_>) {
    application.handle(Moment::Change);
    attributes::recompute_stale(&mut application.sim);
}

/// Removes `stacks` of the effect at `at`, or all of them. Losing some leaves its timers alone.
pub(crate) fn remove(
    sim: &mut Sim<'_>,
    slot: Slot,
    at: usize,
    stacks: Option<u32>,
    removal: Removal,
) {
    let held = sim.state(slot).effects.list[at].spec.stacks;
    if let left @ 1.. = held.saturating_sub(stacks.unwrap_or(u32::MAX)) {
        return stacking::set_stacks(sim, slot, at, left);
    }
    let handle = sim.state(slot).effect_handle(at);
    let application = &mut Application::of_held(sim, slot, at);
    stop(application, at);
    let (effect, sim) = (application.spec.effect, &mut application.sim);
    if !application.def.captures.is_empty() {
        live::unlink(sim, slot, at);
    }
    sim.rt.actors.edit_whole(slot).remove_effect(at);
    sim.emit(slot, EventKind::EffectRemoved { effect, handle, removal });
    match removal {
        Removal::Expired => application.handle(Moment::Expire),
        Removal::Removed => application.handle(Moment::Remove),
        Removal::Cleared => {}
    }
}

/// Removes `stacks` from each wanted effect, and returns how many effects that was.
pub(crate) fn remove_where(
    sim: &mut Sim<'_>,
    slot: Slot,
    stacks: Option<u32>,
    mut is_wanted: impl FnMut(&ActiveEffect) -> bool,
) -> usize {
    let (mut cursor, mut count) = (Serial::default(), 0);
    while let Some(at) = sim.state(slot).effects.next_where(&mut cursor, &mut is_wanted) {
        remove(sim, slot, at, stacks, Removal::Removed);
        count += 1;
    }
    count
}

pub(crate) fn set_level(sim: &mut Sim<'_>, slot: Slot, at: usize, level: f64) {
    let effect = &mut sim.edit(slot).effects.list[at];
    if std::mem::replace(&mut effect.spec.level, level) != level {
        live::refresh(sim, slot, at);
        attributes::recompute_stale(sim);
        sim.holdings_changed(slot);
    }
}
