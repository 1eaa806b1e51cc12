//! Ending and cancelling running abilities.

use serde::{Deserialize, Serialize};

use super::activate::{replace_others, start_passives};
use super::handlers::{self, On};
use super::state::{Position, Run};
use super::{Group, Reason, Refusal, grant, steps};
use crate::effects::{self, Removal};
use crate::events::EventKind;
use crate::ids::RunKey;
use crate::ids::{AbilityHandle, AbilityId, EffectHandle, Serial};
use crate::sim::{Sim, Slot};
use crate::tags::HasTags;
use crate::{ActorRef, Error, Tag, montages};

/// How an ability stopped running.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Ending {
    /// It ran out of steps, ended itself, or was restarted.
    Finished,
    /// It was stopped from outside, or a step failed.
    Cancelled,
}

pub(super) fn end(sim: &mut Sim<'_>, slot: Slot, key: RunKey, ending: Ending) {
    let actor = sim.id(slot);
    let Some(run) = sim.edit(slot).abilities.edit().run_mut(key).filter(|run| !run.is_ending)
    else {
        return;
    };
    run.is_ending = true;
    run.locals[steps::CANCELLED] = f64::from(ending == Ending::Cancelled);
    let (ability, cause) = (run.ability, run.cause.then(u64::MAX));
    // An ending keeps its identity whatever brings it about, and whenever.
    let outer = sim.rt.origin;
    sim.rt.origin.cause = cause;
    sim.content.abilities[ability].net.mark(&mut sim.rt.origin, outer.predictor);
    montages::release(sim, slot, key, ending == Ending::Cancelled);
    steps::close_branch(sim, slot, Position { run: key, branch: 0 });
    while let Some(held) =
        sim.edit(slot).abilities.edit().run_mut(key).and_then(|run| run.held_effects.pop())
    {
        take_back(sim, held);
    }
    if sim.content.uses.handler(On::CastEnd) {
        handlers::after_run(sim, slot, key, ending);
    }
    let abilities = sim.rt.actors.edit(slot).abilities.edit();
    if let Some(at) = abilities.run_position(key) {
        sim.rt.scratch.runs.exchange(&mut abilities.runs[at]);
        abilities.runs.remove(at);
    }
    let handle = AbilityHandle { actor, serial: key.grant };
    sim.emit(slot, EventKind::AbilityEnded { ability, handle, ending });
    grant::drop_if_leaving(sim, slot, key.grant);
    sim.retry_held(slot);
    sim.rt.origin = outer;
}

/// Removes the stacks that a run applied until its end, if they are still there.
pub(crate) fn take_back(sim: &mut Sim<'_>, (handle, stacks): (EffectHandle, u32)) {
    if let Some(holder) = sim.simulated(handle.actor)
        && let Some(at) = sim.state(holder).effects.position(handle.serial)
    {
        effects::remove(sim, holder, at, Some(stacks), Removal::Removed);
    }
}

/// Ends the runs that are wanted now, whether or not they are cancellable, and returns how many.
/// Those that their clean-up steps start are spared.
pub(super) fn end_where_on(
    sim: &mut Sim<'_>,
    slot: Slot,
    ending: Ending,
    mut is_wanted: impl FnMut(ActorRef<'_>, &Run) -> bool,
) -> usize {
    let owner = sim.view().at(slot);
    let wanted = owner.state().abilities.active().filter(|run| is_wanted(owner, run));
    let keys: smallvec::SmallVec<[RunKey; 16]> = wanted.map(|run| run.key).collect();
    keys.iter().for_each(|&key| end(sim, slot, key, ending));
    keys.len()
}

pub(crate) fn end_where(
    sim: &mut Sim<'_>,
    slot: Slot,
    ending: Ending,
    mut is_wanted: impl FnMut(&Run) -> bool,
) -> usize {
    end_where_on(sim, slot, ending, |_, run| is_wanted(run))
}

/// Cancels the cancellable abilities that have one of `tags`, other than the grant `spared`.
pub(crate) fn cancel_tagged(sim: &mut Sim<'_>, slot: Slot, tags: &[Tag], spared: Option<Serial>) {
    let abilities = &sim.content.abilities;
    end_where(sim, slot, Ending::Cancelled, |run| {
        run.is_cancellable
            && Some(run.key.grant) != spared
            && abilities[run.ability].tags.has_any(tags)
    });
}

/// Cancels the runs of `ability` that input may cancel.
pub(crate) fn cancel_by_input(sim: &mut Sim<'_>, slot: Slot, ability: AbilityId) {
    end_where_on(sim, slot, Ending::Cancelled, |owner, run| {
        run.ability == ability && run.is_cancellable && input_may_end(owner, run)
    });
}

pub(super) fn input_may_end(owner: ActorRef<'_>, run: &Run) -> bool {
    let (def, held) = (&owner.view.content.abilities[run.ability], &owner.state().abilities);
    held.grant(run.key.grant).is_some_and(|grant| def.security(grant).input_may_end())
}

pub(super) fn set_group(
    sim: &mut Sim<'_>,
    slot: Slot,
    key: RunKey,
    group: Group,
) -> Result<(), Error> {
    let refusal = Refusal::new(sim.content, Reason::Group);
    let abilities = sim.edit(slot).abilities.edit();
    let has_blocker = abilities.active().any(|run| run.key != key && run.group == Group::Blocking);
    let run = abilities.run_mut(key).filter(|run| !run.is_ending).ok_or(Error::NotRunning)?;
    if group != Group::Independent && has_blocker {
        return Err(refusal.into());
    }
    if group == Group::Replaceable && !run.is_cancellable {
        return Err(Error::MustStayCancellable);
    }
    run.group = group;
    if group != Group::Independent {
        replace_others(sim, slot, key);
    }
    start_passives(sim, slot);
    sim.retry_held(slot);
    Ok(())
}

pub(super) fn set_cancellable(
    sim: &mut Sim<'_>,
    slot: Slot,
    key: RunKey,
    value: bool,
) -> Result<(), Error> {
    let run = sim.edit(slot).abilities.edit().run_mut(key).ok_or(Error::NotRunning)?;
    if !value && run.group == Group::Replaceable {
        return Err(Error::MustStayCancellable);
    }
    run.is_cancellable = value;
    Ok(())
}
