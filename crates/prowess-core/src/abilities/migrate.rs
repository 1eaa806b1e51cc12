//! Bringing loaded abilities in line with the content.

use super::def::Trigger;
use super::end::end;
use super::{Activation, ActivationMode, Aim, Ending, activate, start_passives};
use crate::actors::ActorState;
use crate::ids::RunKey;
use crate::ids::Serial;
use crate::sim::{Sim, Slot};
use crate::tags::HasTags;
use crate::{Content, Tag, montages};

/// The tags, and the cues, that each open branch of each run holds.
pub(crate) fn holdings<'a>(
    content: &'a Content,
    state: &'a ActorState,
) -> impl Iterator<Item = (&'a [Tag], &'a [Tag])> {
    state.abilities.runs.iter().flat_map(|run| content.abilities[run.ability].program.holdings(run))
}

/// Cancels the runs that changed, and starts again those that are meant to be always running.
pub(crate) fn restart(sim: &mut Sim<'_>, slot: Slot, changed: &[RunKey]) {
    changed.iter().for_each(|&key| end(sim, slot, key, Ending::Cancelled));
    let mut cursor = Serial::default();
    while let Some(grant) = sim.state(slot).abilities.next_grant(&mut cursor) {
        let (def, state) = (&sim.content.abilities[grant.ability], sim.state(slot));
        let was_cancelled = changed.iter().any(|key| key.grant == grant.serial);
        let is_due = grant.owes_start || was_cancelled || grant.starts == Serial::default();
        let owes_start = def.activation == Activation::Spawn && is_due && !grant.is_leaving;
        let is_held = |it: &Trigger| matches!(it, Trigger::TagPresent(tag) if state.tags.has(*tag));
        let is_triggered = was_cancelled && def.triggers.iter().any(is_held);
        if let Some(grant) = sim.edit(slot).abilities.edit().grant_mut(grant.serial) {
            grant.owes_start = owes_start;
        }
        if is_triggered {
            let _refusal_is_reported =
                activate(sim, slot, grant.serial, ActivationMode::Triggered, Aim::Chosen);
        }
    }
    start_passives(sim, slot);
}

/// Stops a montage that was to end with a run whose ability is gone.
pub(crate) fn release_montage(sim: &mut Sim<'_>, slot: Slot) {
    let abilities = &sim.state(slot).abilities;
    if let Some((run, true)) = abilities.montage.playing.and_then(|playing| playing.owner)
        && abilities.run(run).is_none()
    {
        montages::release(sim, slot, run, true);
    }
}
