use prowess::{AddedModifier, Def, ObjectId, Tag};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::ItemDef;

/// Names one item in one player's inventory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ItemId(pub(crate) u64);

impl From<ItemId> for ObjectId {
    fn from(item: ItemId) -> Self {
        Self(item.0)
    }
}

/// One item that a player has.
#[derive(Debug, PartialEq, Serialize, Deserialize, educe::Educe)]
#[educe(Clone)]
pub struct Item {
    id: ItemId,
    def: Def<ItemDef>,
    /// Sorted, and never zero.
    stats: SmallVec<[(Tag, u32); 4]>,
    pub(crate) modifiers: Vec<AddedModifier>,
}

impl Item {
    pub(crate) fn new(id: ItemId, def: Def<ItemDef>) -> Self {
        Self { id, def, stats: SmallVec::new(), modifiers: Vec::new() }
    }

    /// The item's id.
    pub fn id(&self) -> ItemId {
        self.id
    }

    /// Its definition.
    pub fn def(&self) -> Def<ItemDef> {
        self.def
    }

    /// How many it has of exactly `stat`.
    pub fn stat(&self, stat: Tag) -> u32 {
        self.position(stat).map_or(0, |at| self.stats[at].1)
    }

    /// The stats that it has any of.
    pub fn stats(&self) -> &[(Tag, u32)] {
        &self.stats
    }

    /// What it does to its player's attributes while it is equipped. See [`set_modifiers`](crate::items::set_modifiers).
    pub fn modifiers(&self) -> &[AddedModifier] {
        &self.modifiers
    }

    /// Adds to a stat.
    pub fn add_stat(&mut self, stat: Tag, count: u32) {
        match self.position(stat) {
            Ok(at) => self.stats[at].1 = self.stats[at].1.saturating_add(count),
            Err(at) if count > 0 => self.stats.insert(at, (stat, count)),
            Err(_) => {}
        }
    }

    /// Takes from a stat, down to none.
    pub fn remove_stat(&mut self, stat: Tag, count: u32) {
        match self.position(stat) {
            Ok(at) if self.stats[at].1 > count => self.stats[at].1 -= count,
            Ok(at) => _ = self.stats.remove(at),
            Err(_) => {}
        }
    }

    /// Sorts the stats again, since redirects may have reordered or merged their tags.
    pub(crate) fn sort_stats(&mut self) {
        for (stat, count) in std::mem::take(&mut self.stats) {
            self.add_stat(stat, count);
        }
    }

    fn position(&self, stat: Tag) -> Result<usize, usize> {
        self.stats.binary_search_by_key(&stat, |&(known, _)| known)
    }
}
