use super::{HasTags, Tag, TagCounts, change};
use crate::{ActorMut, ActorRef, Error};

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
        self.command(|sim, slot| change::grant_loosely(sim, slot, tag))
    }

    /// Takes back one [`add_tag`](Self::add_tag), and returns whether there was one. What effects
    /// and abilities grant stays.
    pub fn remove_tag(&mut self, tag: Tag) -> Result<bool, Error> {
        self.command(|sim, slot| {
            let was_added = sim.state(slot).extras.loose_tags.has_exact(tag);
            if was_added {
                sim.edit(slot).extras.edit().loose_tags.remove(tag);
                change::withdraw(sim, slot, tag);
            }
            was_added
        })
    }
}
