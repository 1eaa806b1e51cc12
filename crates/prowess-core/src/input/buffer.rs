//! The queue for presses: one that meets a lock is kept for a moment, and tried when the lock ends.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::abilities::Run;
use crate::abilities::{self, ActivationMode, Aim, Refusal};
use crate::ids::Serial;
use crate::sim::{Sim, Slot};
use crate::{Reason, Target, Time};

#[derive(Debug, Default, PartialEq, Serialize, Deserialize, educe::Educe)]
#[educe(Clone)]
pub(crate) struct QueuedPress {
    /// The grant, the last moment of its owner's own time at which it may start, and why it waits.
    pub(super) waiting: Option<(Serial, Time, Reason)>,
    pub(super) targets: SmallVec<[Target; 1]>,
}

/// Takes note of what became of a press, in place of any that waits. Returns whether it now waits.
pub(crate) fn note_press(
    sim: &mut Sim<'_>,
    slot: Slot,
    run: &Run,
    refusal: Option<Refusal>,
) -> bool {
    use Reason::{Active, Blocked, Cooldown, Group, TagsBlocked};
    let lock = refusal.map(|refusal| refusal.reason);
    let window = sim.content.abilities[run.ability].queue_for(sim.content);
    if window == Time::ZERO
        || !matches!(lock, None | Some(Cooldown | TagsBlocked | Blocked | Group | Active))
    {
        return false;
    }
    drop_press(sim, slot);
    let Some(reason) = lock else { return false };
    let until = sim.view().at(slot).own_time() + window;
    let queued = &mut sim.edit(slot).abilities.edit().input.queued;
    queued.waiting = Some((run.key.grant, until, reason));
    queued.targets.clone_from(&run.targets);
    sim.rt.actors_with_input.insert(sim.id(slot), slot);
    true
}

/// Reports the refusal that was held back.
pub(super) fn drop_press(sim: &mut Sim<'_>, slot: Slot) {
    let Some((grant, _, reason)) = sim.state(slot).abilities.input.queued.waiting else { return };
    clear(sim, slot);
    if let Some(ability) = sim.state(slot).abilities.grant(grant).map(|grant| grant.ability) {
        abilities::report_refusal(sim, slot, ability, Refusal::new(sim.content, reason));
    }
}

fn clear(sim: &mut Sim<'_>, slot: Slot) {
    let queued = &mut sim.edit(slot).abilities.edit().input.queued;
    queued.waiting = None;
    queued.targets.clear();
}

/// Tries the press that waits, and returns whether it started.
pub(super) fn retry(sim: &mut Sim<'_>, slot: Slot) -> bool {
    let Some((grant, until, _)) = sim.state(slot).abilities.input.queued.waiting else {
        return false;
    };
    if sim.view().at(slot).own_time() > until {
        drop_press(sim, slot);
        return false;
    }
    let mut targets = sim.rt.scratch.targets.empty();
    targets.extend_from_slice(&sim.state(slot).abilities.input.queued.targets);
    let has_started =
        abilities::activate(sim, slot, grant, ActivationMode::HeldRetry, Aim::At(&targets)).is_ok();
    sim.rt.scratch.targets.give_back(targets);
    if has_started {
        clear(sim, slot);
    }
    has_started
}
