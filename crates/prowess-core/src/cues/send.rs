//! Sending cues, and counting the lasting ones in state.

use serde::{Deserialize, Serialize};

use super::{Cue, CueKind, CueParams};
use crate::actors::tags;
use crate::events::EventKind;
use crate::ids::{ActorId, EffectId};
use crate::sim::{Sim, Slot};
use crate::tags::Tag;

/// A lasting cue on an actor, with enough of its parameters to start it again for a latecomer.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct LastingCue {
    pub(crate) tag: Tag,
    pub(crate) holders: u32,
    /// How many of the holders are calls to `add_cue`.
    pub(crate) by_hand: u32,
    pub(crate) instigator: Option<ActorId>,
    pub(crate) magnitude: f64,
    pub(crate) normalized: f64,
    pub(crate) effect: Option<EffectId>,
    pub(crate) level: f64,
}

fn position(sim: &Sim<'_>, slot: Slot, tag: Tag) -> Result<usize, usize> {
    sim.state(slot).extras.cues.binary_search_by_key(&tag, |cue| cue.tag)
}

/// Nothing is sent while the actor has no body or is muted. Lasting cues catch up in [`show_all`].
fn emit(sim: &mut Sim<'_>, slot: Slot, tag: Tag, kind: CueKind, is_held: bool, params: &CueParams) {
    let state = sim.state(slot);
    let Some(avatar) = state.avatar().filter(|_| !state.extras.cues_muted) else { return };
    let bare = Cue { avatar, is_held, ..Cue::new(tag, kind, state.id) };
    let (detail, cue) = sim.rt.events.store_cue(&bare);
    cue.params.clone_from(params);
    sim.emit(slot, EventKind::Cue { tag, kind, detail });
}

pub(crate) fn execute(sim: &mut Sim<'_>, slot: Slot, tag: Tag, params: &CueParams) {
    emit(sim, slot, tag, CueKind::Executed, position(sim, slot, tag).is_ok(), params);
}

pub(crate) fn add(sim: &mut Sim<'_>, slot: Slot, tag: Tag, params: &CueParams) {
    let place = position(sim, slot, tag);
    let cues = &mut sim.edit(slot).extras.edit().cues;
    match place {
        Ok(at) => cues[at].holders = cues[at].holders.saturating_add(1),
        Err(at) => cues.insert(at, LastingCue::new(tag, params)),
    }
    tags::grant(sim, slot, tag);
    repeat(sim, slot, tag, params);
}

pub(crate) fn repeat(sim: &mut Sim<'_>, slot: Slot, tag: Tag, params: &CueParams) {
    emit(sim, slot, tag, CueKind::Added, true, params);
    emit(sim, slot, tag, CueKind::Present, true, params);
}

pub(crate) fn remove(sim: &mut Sim<'_>, slot: Slot, tag: Tag, params: &CueParams) {
    let Ok(at) = position(sim, slot, tag) else { return };
    let cues = &mut sim.edit(slot).extras.edit().cues;
    let is_held = cues[at].holders > 1;
    if is_held {
        cues[at].holders -= 1;
    } else {
        cues.remove(at);
    }
    tags::withdraw(sim, slot, tag);
    emit(sim, slot, tag, CueKind::Removed, is_held, params);
}

pub(super) fn add_by_hand(sim: &mut Sim<'_>, slot: Slot, tag: Tag, params: &CueParams) {
    add(sim, slot, tag, params);
    if let Ok(at) = position(sim, slot, tag) {
        let cue = &mut sim.edit(slot).extras.edit().cues[at];
        cue.by_hand = cue.by_hand.saturating_add(1);
    }
}

pub(super) fn remove_by_hand(sim: &mut Sim<'_>, slot: Slot, tag: Tag) -> bool {
    let place = position(sim, slot, tag).ok();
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
        emit(sim, slot, tag, CueKind::Present, true, params);
    });
}

/// Stops every lasting cue, on a body that is about to go or be muted.
pub(crate) fn hide_all(sim: &mut Sim<'_>, slot: Slot) {
    each_lasting(sim, slot, |sim, slot, tag, params| {
        emit(sim, slot, tag, CueKind::Removed, false, params);
    });
}

fn each_lasting(sim: &mut Sim<'_>, slot: Slot, send: fn(&mut Sim<'_>, Slot, Tag, &CueParams)) {
    for at in 0..sim.state(slot).extras.cues.len() {
        let cue = sim.state(slot).extras.cues[at];
        send(sim, slot, cue.tag, &cue.params());
    }
}

impl LastingCue {
    fn new(tag: Tag, params: &CueParams) -> Self {
        let &CueParams { magnitude, normalized, effect, level, .. } = params;
        let instigator = params.context.instigator;
        Self { tag, holders: 1, by_hand: 0, instigator, magnitude, normalized, effect, level }
    }

    pub(crate) fn params(self) -> CueParams {
        let Self { magnitude, normalized, effect, level, .. } = self;
        let mut params = CueParams { magnitude, normalized, effect, level, ..CueParams::default() };
        params.context.instigator = self.instigator;
        params
    }
}
