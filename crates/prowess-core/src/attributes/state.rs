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
#[derive(Debug, Default, Serialize, Deserialize, educe::Educe)]
#[educe(Clone, PartialEq)]
pub(crate) struct Attributes {
    /// Sorted by id.
    pub(crate) values: Vec<Value>,
    pub(crate) modifiers: Modifiers,
    /// The number of the first id, kept here to spare a cache miss. A stale one only slows lookups.
    #[serde(skip)]
    #[educe(PartialEq(ignore))]
    first: u32,
}

impl Attributes {
    pub(crate) fn reindex(&mut self) {
        self.first = self.values.first().map_or(0, |value| value.id.number());
    }

    #[inline(never)]
    fn search(&self, id: AttributeId) -> Result<usize, usize> {
        self.values.binary_search_by_key(&id, |value| value.id)
    }

    pub(super) fn position(&self, id: AttributeId) -> Result<usize, usize> {
        self.find(id).map_or_else(|| self.search(id), |(at, _)| Ok(at))
    }

    #[inline(always)]
    pub(super) fn find(&self, id: AttributeId) -> Option<(usize, &Value)> {
        // A set's ids are consecutive, so this is right up to the first set that the actor lacks.
        let at = id.number().wrapping_sub(self.first) as usize;
        if let Some(value) = self.values.get(at)
            && value.id == id
        {
            return Some((at, value));
        }
        std::hint::cold_path();
        self.search(id).ok().map(|at| (at, &self.values[at]))
    }

    #[inline(always)]
    pub(crate) fn get(&self, id: AttributeId) -> Option<&Value> {
        Some(self.find(id)?.1)
    }

    pub(crate) fn get_mut(&mut self, id: AttributeId) -> Option<&mut Value> {
        self.position(id).ok().map(|at| &mut self.values[at])
    }

    #[inline]
    pub(crate) fn modifiers_of(&self, id: AttributeId) -> &[Modifier] {
        self.modifiers.of(id)
    }
}
