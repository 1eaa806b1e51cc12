//! The lasting modifiers that one actor holds.

use std::fmt;
use std::ops::Deref;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::aggregate::aggregate;
use super::tally::Tallies;
use super::{Modifier, ModifierFilter};
use crate::ids::{AttributeId, Serial};
use crate::store::{Key, Lazy, Recycled};

/// Up to this many modifiers are summed afresh at each change.
const FEW: usize = 32;

type Place = (AttributeId, Serial, u32);

impl Modifier {
    #[inline]
    fn place(&self) -> Place {
        (self.attribute, self.owner, self.index)
    }
}

/// Sorted by attribute, then by age. Those on an attribute that the actor lacks lie idle.
#[derive(Default, educe::Educe)]
#[educe(Clone, PartialEq)]
pub(crate) struct Modifiers {
    /// A bit for each attribute that may have some, shared by ids that are 64 apart.
    #[educe(PartialEq(ignore))]
    touched: u64,
    list: Recycled<Modifier>,
    /// Kept while there are more than [`FEW`].
    #[educe(PartialEq(ignore))]
    tallies: Lazy<Tallies>,
}

#[inline(always)]
fn bit(attribute: AttributeId) -> u64 {
    1u64.wrapping_shl(attribute.number())
}

impl Modifiers {
    /// Conservative, and reads no list: `false` means that the attribute has none.
    #[inline(always)]
    pub(super) fn may_touch(&self, attribute: AttributeId) -> bool {
        self.touched & bit(attribute) != 0
    }

    #[inline(always)]
    pub(super) fn has_any(&self, id: AttributeId) -> bool {
        self.may_touch(id) && !self.of(id).is_empty()
    }

    #[inline(never)]
    pub(crate) fn of(&self, id: AttributeId) -> &[Modifier] {
        let all = &*self.list;
        if all.first().zip(all.last()).is_none_or(|(a, z)| a.attribute == id && z.attribute == id) {
            return all;
        }
        let rest = &all[all.partition_point(|other| other.attribute < id)..];
        &rest[..rest.partition_point(|other| other.attribute == id)]
    }

    /// The attribute's value before its bounds, for a reader that supplies no tags. `None` if it
    /// has no modifiers.
    #[inline(always)]
    pub(super) fn apply(&self, id: AttributeId, base: f64, filter: ModifierFilter) -> Option<f64> {
        if self.may_touch(id) { self.apply_own(id, base, filter) } else { None }
    }

    #[inline(never)]
    fn apply_own(&self, id: AttributeId, base: f64, filter: ModifierFilter) -> Option<f64> {
        let own = Some(self.of(id)).filter(|own| !own.is_empty())?;
        if own.len() > FEW
            && filter == ModifierFilter::All
            && let Some(value) = self.tallies.apply(id, base)
        {
            return Some(value);
        }
        Some(aggregate(base, own.iter().copied().filter(|it| !it.is_qualified), filter))
    }

    /// The newest and the oldest come and go most often, so the ends are tried first.
    #[inline(always)]
    fn find(&self, place: Place) -> Result<usize, usize> {
        let all = &*self.list;
        match all.last().map(Modifier::place) {
            Some(last) if last == place => Ok(all.len() - 1),
            Some(_) if all[0].place() == place => Ok(0),
            Some(last) if last > place => all.binary_search_by_key(&place, Modifier::place),
            _ => Err(all.len()),
        }
    }

    pub(crate) fn get(&self, id: AttributeId, owner: Serial, index: u32) -> Option<Modifier> {
        self.find((id, owner, index)).ok().map(|at| self.list[at])
    }

    /// A modifier that has been worked out anew, less what was spent of it.
    #[inline]
    pub(crate) fn less_spent(&self, modifier: Modifier) -> Modifier {
        self.find(modifier.place()).map_or(modifier, |at| modifier.after(&self.list[at]))
    }

    /// Adds the modifier or replaces its old self, which it returns.
    #[inline(always)]
    pub(crate) fn put(&mut self, modifier: Modifier) -> Option<Modifier> {
        self.touched |= bit(modifier.attribute);
        let replaced = match self.find(modifier.place()) {
            Ok(at) => Some(std::mem::replace(&mut self.list[at], modifier)),
            Err(at) => {
                self.list.insert(at, modifier);
                None
            }
        };
        if self.list.len() > FEW {
            self.tally_put(modifier, replaced);
        }
        replaced
    }

    #[inline(never)]
    fn tally_put(&mut self, modifier: Modifier, replaced: Option<Modifier>) {
        if replaced.is_none() && self.list.len() == FEW + 1 {
            return self.reindex();
        }
        replaced.into_iter().for_each(|old| self.tallies.edit().take(&old));
        self.tallies.edit().add(&modifier);
    }

    #[inline(always)]
    pub(crate) fn remove(&mut self, id: AttributeId, owner: Serial, index: u32) -> bool {
        let Ok(at) = self.find((id, owner, index)) else { return false };
        if self.list.len() > FEW {
            self.tallies.edit().take(&self.list[at]);
        }
        self.list.remove(at);
        let is_same = |at: usize| self.list.get(at).is_some_and(|other| other.attribute == id);
        if self.list.is_empty() {
            self.touched = 0;
        } else if !is_same(at) && !is_same(at.wrapping_sub(1)) && self.list.len() <= FEW {
            self.reindex();
        }
        true
    }

    /// `is_kept` may change a modifier, but not its place in the order.
    pub(crate) fn retain(&mut self, is_kept: impl FnMut(&mut Modifier) -> bool) {
        self.list.retain_mut(is_kept);
        self.reindex();
    }

    fn reindex(&mut self) {
        self.touched = self.list.iter().fold(0, |bits, other| bits | bit(other.attribute));
        if self.list.len() > FEW {
            self.tallies.edit().count_afresh(&self.list);
        }
    }
}

impl Deref for Modifiers {
    type Target = [Modifier];

    fn deref(&self) -> &[Modifier] {
        &self.list
    }
}

impl fmt::Debug for Modifiers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.list.fmt(f)
    }
}

impl Serialize for Modifiers {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.list.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Modifiers {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut modifiers = Self { list: Recycled::deserialize(deserializer)?, ..Self::default() };
        modifiers.reindex();
        Ok(modifiers)
    }
}
