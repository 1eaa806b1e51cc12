//! Sending cues, and counting the lasting ones in state.

use serde::{Deserialize, Serialize};

use super::{CueKind, CueNumbers, CueParams, CueSource};

use crate::actors::{ActorState, tags};
use crate::events::{CueRecord, EventKind};

use crate::sim::{ActorEdit, Sim, Slot};

use crate::tags::Tag;

/// A lasting cue on an actor, with enough of its parameters to start it again for a latecomer.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct LastingCue {
    pub(crate) tag: Tag,
    pub(crate) holders: u32,
    /// How many of the holders are calls to `add_cue`.
    pub(crate) by_hand: u32,
    pub(crate) numbers: CueNumbers,
}

#[inline]
fn position(state: &ActorState, tag: Tag) -> Result<usize, usize> {
    let cues = state.extras.written().map_or(&[][..], |extras| &extras.cues);
    cues.binary_search_by_key(&tag, |cue| cue.tag)
}

/// Nothing is sent while the actor has no body or is muted. Lasting cues catch up in [`show_all`].
#[inline(always)]
fn emit<const N: usize>(
    edit: &mut ActorEdit<'_>,
    (tag, kinds, is_held): (Tag, [CueKind; N], bool),
    source: &impl CueSource,
) {
    let state = &edit.actor.state;
    let is_muted = state.extras.written().is_some_and(|extras| extras.cues_muted);
    let (actor, Some(avatar)) = (state.id, state.avatar().filter(|_| !is_muted)) else { return };
    let context = source.store(&mut edit.events.contexts);
    for kind in kinds {
        let numbers = source.numbers();
        let detail =
            edit.events.push_cue(CueRecord { tag, kind, is_held, actor, avatar, numbers, context });
        edit.emit(EventKind::Cue { tag, kind, detail });
    }
}

#[inline(never)]
pub(crate) fn execute(sim: &mut Sim<'_>, slot: Slot, tag: Tag, params: &impl CueSource) {
    let edit = &mut sim.open_unchanged(slot);
    emit(edit, (tag, [CueKind::Executed], position(&edit.actor.state, tag).is_ok()), params);
}

#[inline(never)]
pub(crate) fn add(sim: &mut Sim<'_>, slot: Slot, tag: Tag, params: &impl CueSource) {
    let state = sim.edit(slot);
    let (place, cues) = (position(state, tag), &mut state.extras.edit().cues);
    match place {
        Ok(at) => cues[at].holders = cues[at].holders.saturating_add(1),
        Err(at) => {
            cues.insert(at, LastingCue { tag, holders: 1, by_hand: 0, numbers: params.numbers() })
        }
    }
    tags::grant(sim, slot, tag);
    repeat(sim, slot, tag, params);
}

#[inline(never)]
pub(crate) fn repeat(sim: &mut Sim<'_>, slot: Slot, tag: Tag, params: &impl CueSource) {
    emit(&mut sim.open_unchanged(slot), (tag, [CueKind::Added, CueKind::Present], true), params);
}

#[inline(never)]
pub(crate) fn remove(sim: &mut Sim<'_>, slot: Slot, tag: Tag, params: &impl CueSource) {
    let state = sim.edit(slot);
    let Ok(at) = position(state, tag) else { return };
    let cues = &mut state.extras.edit().cues;
    let is_held = cues[at].holders > 1;
    if is_held {
        cues[at].holders -= 1;
    } else {
        cues.remove(at);
    }
    tags::withdraw(sim, slot, tag);
    emit(&mut sim.open_unchanged(slot), (tag, [CueKind::Removed], is_held), params);
}

pub(super) fn add_by_hand(sim: &mut Sim<'_>, slot: Slot, tag: Tag, params: &CueParams) {
    add(sim, slot, tag, params);
    if let Ok(at) = position(sim.state(slot), tag) {
        let cue = &mut sim.edit(slot).extras.edit().cues[at];
        cue.by_hand = cue.by_hand.saturating_add(1);
    }
}

pub(super) fn remove_by_hand(sim: &mut Sim<'_>, slot: Slot, tag: Tag) -> bool {
    let place = position(sim.state(slot), tag).ok();
    let Some(at) = place.filter(|&at| sim.state(slot).extras.cues[at].by_hand > 0) else {
        return false;
    };
    sim.edit(slot).extras.edit().cues[at].by_hand -= 1;
    remove(sim, slot, tag, &CueParams::default());
    true
}

pub(crate) fn remove_all_by_hand(sim: &mut Sim<'_>, slot: Slot) {
    while let Some(cue) = sim.state(slot).extras.cues.iter().find(|cue| cue.by_hand > 0) {
        remove_by_hand(sim, slot, cue.tag);
    }
}

/// Starts every lasting cue, on a body that has just appeared or been unmuted.
pub(crate) fn show_all(sim: &mut Sim<'_>, slot: Slot) {
    each_lasting(sim, slot, repeat);
}

/// Tells a game that has just arrived of every lasting cue.
pub(crate) fn present_all(sim: &mut Sim<'_>, slot: Slot) {
    each_lasting(sim, slot, |sim, slot, tag, params| {
        emit(&mut sim.open_unchanged(slot), (tag, [CueKind::Present], true), params);
    });
}

/// Stops every lasting cue, on a body that is about to go or be muted.
pub(crate) fn hide_all(sim: &mut Sim<'_>, slot: Slot) {
    each_lasting(sim, slot, |sim, slot, tag, params| {
        emit(&mut sim.open_unchanged(slot), (tag, [CueKind::Removed], false), params);
    });
}

fn each_lasting(sim: &mut Sim<'_>, slot: Slot, send: fn(&mut Sim<'_>, Slot, Tag, &CueParams)) {
    for at in 0..sim.state(slot).extras.cues.len() {
        let cue = sim.state(slot).extras.cues[at];
        send(sim, slot, cue.tag, &cue.params());
    }
}

impl LastingCue {
    pub(crate) fn params(self) -> CueParams {
        let mut params = CueParams::default();
        self.numbers.write(&mut params);
        params
    }
}
