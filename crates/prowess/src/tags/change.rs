//! Changing an actor's tag counts, and announcing it.

use super::Tag;
use crate::events::EventKind;
use crate::sim::{Sim, Slot};

pub(crate) fn grant(sim: &mut Sim<'_>, slot: Slot, tag: Tag) {
    sim.edit(slot).tags.add(tag);
    announce(sim, slot, tag, -1);
}

pub(crate) fn withdraw(sim: &mut Sim<'_>, slot: Slot, tag: Tag) {
    if sim.edit(slot).tags.remove(tag) {
        announce(sim, slot, tag, 1);
    }
}

/// Reports `tag` and its ancestors, whose counts were `old_minus_new` away from what they are.
pub(crate) fn announce(sim: &mut Sim<'_>, slot: Slot, tag: Tag, old_minus_new: i32) {
    if old_minus_new != 0 {
        sim.tags_changed(slot);
    }
    for tag in sim.content.tags().lineage(tag) {
        let new = sim.state(slot).tags.count(tag);
        let old = new.saturating_add_signed(old_minus_new);
        sim.emit(slot, EventKind::TagChanged { tag, old, new });
    }
}

/// Grants a tag that no effect or ability holds, until the game takes it back.
pub(crate) fn grant_loosely(sim: &mut Sim<'_>, slot: Slot, tag: Tag) {
    sim.edit(slot).extras.edit().loose_tags.add(tag);
    grant(sim, slot, tag);
}
