use serde::{Deserialize, Serialize};

use super::Modifier;
use super::modifiers::Modifiers;
use crate::ids::AttributeId;
use crate::store::Key;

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
    pub(crate) modifiers: Modifiers,
}

impl Attributes {
    /// A set's ids are consecutive, so this guess is right for an actor with one set.
    #[inline(always)]
    fn guess(&self, id: AttributeId) -> Option<usize> {
        Some(id.number().wrapping_sub(self.values.first()?.id.number()) as usize)
    }

    /// Inlined, since a call would make its callers save their registers.
    #[inline(always)]
    fn search(&self, id: AttributeId) -> Result<usize, usize> {
        std::hint::cold_path();
        self.values.binary_search_by_key(&id, |value| value.id)
    }

    #[inline]
    pub(super) fn position(&self, id: AttributeId) -> Result<usize, usize> {
        let is_right = |&at: &usize| self.values.get(at).is_some_and(|value| value.id == id);
        self.guess(id).filter(is_right).map_or_else(|| self.search(id), Ok)
    }

    #[inline(always)]
    pub(crate) fn get(&self, id: AttributeId) -> Option<&Value> {
        match self.values.get(self.guess(id)?) {
            Some(value) if value.id == id => Some(value),
            _ => self.values.get(self.search(id).ok()?),
        }
    }

    #[inline(always)]
    pub(super) fn get_mut(&mut self, id: AttributeId) -> Option<&mut Value> {
        let mut at = self.guess(id)?;
        if self.values.get(at).is_none_or(|value| value.id != id) {
            at = self.search(id).ok()?;
        }
        self.values.get_mut(at)
    }

    #[inline(always)]
    pub(crate) fn current_or_nan(&self, id: AttributeId) -> f64 {
        self.get(id).map_or(f64::NAN, |value| value.current)
    }

    #[inline]
    pub(crate) fn modifiers_of(&self, id: AttributeId) -> &[Modifier] {
        self.modifiers.of(id)
    }
}
