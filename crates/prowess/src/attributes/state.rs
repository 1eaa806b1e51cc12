use serde::{Deserialize, Serialize};

use super::Modifier;
use crate::ids::{AttributeId, Serial};
use crate::store::{Key, make_room};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Value {
    pub(crate) id: AttributeId,
    /// How many times its set has been granted.
    pub(crate) grants: u32,
    pub(crate) base: f64,
    pub(crate) current: f64,
}

/// One actor's attributes and their lasting modifiers.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize, educe::Educe)]
#[educe(Clone)]
pub(crate) struct Attributes {
    /// Sorted by id.
    pub(crate) values: Vec<Value>,
    /// Sorted by attribute, then by age. Those on an attribute that the actor lacks lie idle.
    pub(crate) modifiers: Vec<Modifier>,
}

impl Attributes {
    /// A set's ids are consecutive, so this guess is right for an actor with one set.
    #[inline(always)]
    fn guess(&self, id: AttributeId) -> Option<usize> {
        let at = id.index().wrapping_sub(self.values.first()?.id.index());
        (self.values.get(at)?.id == id).then_some(at)
    }

    #[cold]
    #[inline(never)]
    fn search(&self, id: AttributeId) -> Result<usize, usize> {
        self.values.binary_search_by_key(&id, |value| value.id)
    }

    #[inline]
    pub(super) fn position(&self, id: AttributeId) -> Result<usize, usize> {
        self.guess(id).map_or_else(|| self.search(id), Ok)
    }

    #[inline(always)]
    pub(crate) fn get(&self, id: AttributeId) -> Option<&Value> {
        match self.guess(id) {
            Some(at) => self.values.get(at),
            None => self.values.get(self.search(id).ok()?),
        }
    }

    #[inline(always)]
    pub(super) fn get_mut(&mut self, id: AttributeId) -> Option<&mut Value> {
        match self.guess(id) {
            Some(at) => self.values.get_mut(at),
            None => self.search(id).ok().and_then(|at| self.values.get_mut(at)),
        }
    }

    #[inline]
    pub(super) fn is_modified(&self, id: AttributeId) -> bool {
        self.modifiers.binary_search_by_key(&id, |modifier| modifier.attribute).is_ok()
    }

    #[inline]
    pub(crate) fn modifiers_of(&self, id: AttributeId) -> &[Modifier] {
        let rest = &self.modifiers[self.modifiers.partition_point(|other| other.attribute < id)..];
        &rest[..rest.partition_point(|other| other.attribute == id)]
    }

    #[inline]
    fn find_modifier(&self, key: (AttributeId, Serial, u32)) -> Result<usize, usize> {
        self.modifiers
            .binary_search_by_key(&key, |other| (other.attribute, other.owner, other.index))
    }

    /// Adds the modifier or replaces its old self, which it returns.
    #[inline]
    pub(crate) fn put_modifier(&mut self, modifier: Modifier) -> Option<Modifier> {
        match self.find_modifier((modifier.attribute, modifier.owner, modifier.index)) {
            Ok(at) => Some(std::mem::replace(&mut self.modifiers[at], modifier)),
            Err(at) => {
                make_room(&mut self.modifiers);
                self.modifiers.insert(at, modifier);
                None
            }
        }
    }

    #[inline]
    pub(crate) fn remove_modifier(&mut self, id: AttributeId, owner: Serial, index: u32) -> bool {
        self.find_modifier((id, owner, index)).map(|at| self.modifiers.remove(at)).is_ok()
    }
}
