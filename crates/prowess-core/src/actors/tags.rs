//! An actor's tags: reading them, changing their counts, and announcing it.

use crate::events::EventKind;
use crate::sim::{ActorEdit, Sim, Slot};
use crate::tags::{HasTags, Tag, TagCounts, TagTable};
use crate::{ActorMut, ActorRef, Error};

#[inline(never)]
pub(crate) fn grant(sim: &mut Sim<'_>, slot: Slot, tag: Tag) {
    let (table, mut edit) = (sim.content.tags(), sim.open(slot));
    edit.actor.state.tags.add(tag);
    edit.tag_changed(tag);
    report(edit, table, tag, -1);
}

#[inline(never)]
pub(crate) fn withdraw(sim: &mut Sim<'_>, slot: Slot, tag: Tag) {
    let (table, mut edit) = (sim.content.tags(), sim.open(slot));
    if edit.actor.state.tags.remove(tag) {
        edit.tag_changed(tag);
        report(edit, table, tag, 1);
    }
}

/// Reports `tag` and its ancestors, whose counts were `old_minus_new` away from what they are.
pub(crate) fn announce(sim: &mut Sim<'_>, slot: Slot, tag: Tag, old_minus_new: i32) {
    let (table, mut edit) = (sim.content.tags(), sim.open_unchanged(slot));
    if old_minus_new != 0 {
        edit.tag_changed(tag);
    }
    report(edit, table, tag, old_minus_new);
}

#[inline(always)]
fn report(mut edit: ActorEdit<'_>, table: &TagTable, tag: Tag, old_minus_new: i32) {
    edit.begin_events();
    let (mut next, mut tally) = (Some(tag), edit.actor.state.tags.tally(tag));
    while let Some(tag) = next {
        let new = tally.count(&edit.actor.state.tags, tag);
        edit.emit(EventKind::TagChanged { tag, old: new.wrapping_add_signed(old_minus_new), new });
        next = table.parent(tag);
    }
}

/// Grants a tag that no effect or ability holds, until the game takes it back.
pub(crate) fn grant_loosely(sim: &mut Sim<'_>, slot: Slot, tag: Tag) {
    sim.edit(slot).extras.edit().loose_tags.add(tag);
    grant(sim, slot, tag);
}

/// # Tags
impl<'w> ActorRef<'w> {
    /// The actor's tags, from effects, abilities, lasting cues and [`ActorMut::add_tag`].
    pub fn tags(self) -> &'w TagCounts {
        &self.state().tags
    }

    /// Whether the actor holds `tag` or one of its descendants.
    pub fn has_tag(self, tag: Tag) -> bool {
        self.tags().has(tag)
    }
}

/// # Tags
impl ActorMut<'_> {
    /// Grants `tag` once more, until [`remove_tag`](Self::remove_tag).
    pub fn add_tag(&mut self, tag: Tag) -> Result<(), Error> {
        self.content().check(tag)?;
        self.command(|sim, slot| grant_loosely(sim, slot, tag))
    }

    /// Takes back one [`add_tag`](Self::add_tag), and returns whether there was one. What effects
    /// and abilities grant stays.
    pub fn remove_tag(&mut self, tag: Tag) -> Result<bool, Error> {
        self.content().check(tag)?;
        self.command(|sim, slot| {
            let was_added = sim.state(slot).extras.loose_tags.has_exact(tag);
            if was_added {
                sim.edit(slot).extras.edit().loose_tags.remove(tag);
                withdraw(sim, slot, tag);
            }
            was_added
        })
    }
}
