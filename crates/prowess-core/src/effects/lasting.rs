//! A lasting effect's life: added, inhibited, resumed and removed.

use serde::{Deserialize, Serialize};

use super::apply::queue_follow_ups;
use super::reactions::pool;
use super::timing::{self, Lengths};
use super::{ActiveEffect, ApplyError, EffectDef, Spec, cues, live, plain, stacking};
use crate::cues::send;
use crate::events::EventKind;
use crate::ids::{EffectHandle, Serial};
use crate::sim::{Sim, Slot, Upkeep};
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

pub(super) fn add(
    sim: &mut Sim<'_>,
    slot: Slot,
    def: &EffectDef,
    spec: &Spec,
) -> Result<Serial, ApplyError> {
    if let Some(stacking) = &def.stacking
        && let Some(at) = stacking.find(&sim.state(slot).effects, spec)
    {
        return stacking::restack(sim, slot, at, stacking, spec);
    }
    if sim.state(slot).effects.list.len() >= limits::EFFECTS_PER_ACTOR {
        return Err(ApplyError::TooManyEffects);
    }
    let stacks = def.stacking.as_ref().map_or(spec.stacks, |stacking| stacking.cap(spec.stacks));
    let lengths = Lengths::of(sim, slot, spec, stacks)?;
    let cause = sim.rt.origin.cause.then(spec.effect.number().into());
    let effects = &mut sim.edit(slot).effects;
    let (serial, at) = (effects.last.advance(), effects.list.len());
    let effect = effects.list.push_blank();
    effect.spec.clone_from(spec);
    (effect.serial, effect.spec.stacks, effect.cause) = (serial, stacks, cause);
    effect.timebase = def.clock.timebase();
    note_hints(sim, slot, at);
    live::link(sim, slot, at);
    pool::fill(sim, slot, at);
    timing::start_expiry(sim, slot, at, lengths.duration);
    if def.active_while.allows(&sim.state(slot).tags) {
        activate(sim, slot, at);
    }
    timing::start_period(sim, slot, at, lengths.period);
    Ok(serial)
}

pub(crate) fn note_hints(sim: &mut Sim<'_>, slot: Slot, at: usize) {
    let actor = &mut sim.rt.actors[slot];
    let def = &sim.content.effects[actor.state.effects.list[at].spec.effect];
    if def.periodic.is_some() {
        actor.hints.periodic.add(at);
    }
    actor.hints.immunities |= !def.immune_to.is_empty();
    actor.hints.reactions |= !def.reactions.is_empty();
    actor.hints.follows_tags |= !def.active_while.is_empty() || !def.remove_if.is_empty();
    for read in def.live_reads() {
        actor.hints.follows_tags |= read.attribute().is_none();
        actor.hints.follows_attributes |= read.attribute().is_some();
    }
}

/// Lends a copy of an effect's spec, for work that changes the actor while reading it.
pub(super) fn with_spec<'w, T>(
    sim: &mut Sim<'w>,
    slot: Slot,
    at: usize,
    work: impl FnOnce(&mut Sim<'w>, &'w EffectDef, &Spec) -> T,
) -> T {
    let spec = sim.rt.scratch.specs.copy_of(&sim.rt.actors[slot].state.effects.list[at].spec);
    let result = work(sim, &sim.content.effects[spec.effect], &spec);
    sim.rt.scratch.specs.give_back(spec);
    result
}

/// The tags that an active effect with this spec holds on its target.
pub(super) fn granted<'a>(def: &'a EffectDef, spec: &'a Spec) -> [&'a [crate::Tag]; 2] {
    let declared = if spec.stacks >= def.stacks_to_grant { &def.grant_tags[..] } else { &[] };
    [declared, spec.data.written().map_or(&[], |data| &data.granted_tags)]
}

fn activate(sim: &mut Sim<'_>, slot: Slot, at: usize) {
    sim.edit(slot).effects.list[at].is_inhibited = false;
    with_spec(sim, slot, at, |sim, def, spec| {
        granted(def, spec).into_iter().for_each(|tags| sim.grant_tags(slot, tags));
        // After the tags, which its formulas may read: a passing dip in a bound would clamp for good.
        live::hold_modifiers(sim, slot, at);
        cues::lasting(sim, slot, def, spec, send::add);
        if !def.cancels.is_empty() {
            sim.queue_upkeep(slot, Upkeep::Cancel(spec.effect));
        }
    });
    changed(sim, slot, at);
}

fn deactivate(sim: &mut Sim<'_>, slot: Slot, at: usize) {
    sim.edit(slot).effects.list[at].is_inhibited = true;
    live::drop_modifiers(sim, slot, at);
    with_spec(sim, slot, at, |sim, def, spec| {
        live::drop_added(sim, slot, sim.state(slot).effects.list[at].serial, spec);
        granted(def, spec).into_iter().for_each(|tags| sim.withdraw_tags(slot, tags));
        cues::lasting(sim, slot, def, spec, send::remove);
        if !def.blocks.is_empty() {
            sim.retry_held(slot);
        }
    });
    changed(sim, slot, at);
}

/// Brings attributes, granted abilities and responses in line with the effect.
pub(super) fn changed(sim: &mut Sim<'_>, slot: Slot, at: usize) {
    let effect = &sim.state(slot).effects.list[at];
    let (serial, def) = (effect.serial, &sim.content.effects[effect.spec.effect]);
    if !def.grant_abilities.is_empty() {
        sim.queue_upkeep(slot, Upkeep::SyncGrants(serial));
    }
    if def.aura.is_some() {
        sim.queue_aura_refresh(slot, serial);
    }
    if def.may_respond {
        sim.queue_upkeep(slot, Upkeep::Respond);
    }
    if def.cooldown_of.is_some() {
        sim.retry_held(slot);
    }
    attributes::recompute_stale(sim);
}

/// Removes `stacks` of the effect at `at`, or all of them. Losing some leaves its timers alone.
#[inline]
pub(crate) fn remove(
    sim: &mut Sim<'_>,
    slot: Slot,
    at: usize,
    stacks: Option<u32>,
    removal: Removal,
) {
    let held = sim.state(slot).effects.list[at].spec.stacks;
    if let left @ 1.. = held.saturating_sub(stacks.unwrap_or(u32::MAX)) {
        stacking::set_stacks(sim, slot, at, left);
    } else if !plain::remove(sim.content, sim.rt, slot, at, removal) {
        remove_in_full(sim, slot, at, removal);
    }
}

#[inline(never)]
fn remove_in_full(sim: &mut Sim<'_>, slot: Slot, at: usize, removal: Removal) {
    let effect = &sim.state(slot).effects.list[at];
    let handle = EffectHandle { actor: sim.id(slot), serial: effect.serial };
    if !effect.is_inhibited {
        deactivate(sim, slot, at);
    } else {
        changed(sim, slot, at);
    }
    live::unlink(sim, slot, at);
    with_spec(sim, slot, at, |sim, def, spec| {
        sim.rt.actors.edit_whole(slot).remove_effect(at);
        sim.emit(slot, EventKind::EffectRemoved { effect: spec.effect, handle, removal });
        let particular = match removal {
            Removal::Expired => &def.on_expire,
            Removal::Removed => &def.on_remove,
            Removal::Cleared => return,
        };
        queue_follow_ups(sim, slot, particular, spec);
        queue_follow_ups(sim, slot, &def.on_end, spec);
    });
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
    }
}

/// Removes, inhibits and resumes effects as the actor's tags now require.
pub(crate) fn review_requirements(sim: &mut Sim<'_>, slot: Slot) {
    let (content, mut cursor) = (sim.content, Serial::default());
    loop {
        let state = sim.state(slot);
        let must_go = |effect: &ActiveEffect| {
            content.effects[effect.spec.effect].remove_if.matches(&state.tags)
        };
        let must_change = |effect: &ActiveEffect| {
            let may_be_active =
                content.effects[effect.spec.effect].active_while.allows(&state.tags);
            must_go(effect) || may_be_active == effect.is_inhibited
        };
        let Some(at) = state.effects.next_where(&mut cursor, must_change) else { return };
        let active = &state.effects.list[at];
        if must_go(active) {
            remove(sim, slot, at, None, Removal::Removed);
            continue;
        }
        let handle = EffectHandle { actor: state.id, serial: active.serial };
        let (effect, inhibited) = (active.spec.effect, !active.is_inhibited);
        sim.emit(slot, EventKind::EffectInhibited { effect, handle, inhibited });
        if inhibited {
            deactivate(sim, slot, at);
        } else {
            activate(sim, slot, at);
            timing::resume(sim, slot, at);
        }
    }
}
