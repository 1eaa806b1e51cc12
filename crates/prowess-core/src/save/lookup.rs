//! Finding things in the body of a save.

use super::format::{Actor, Body, Effect, Grant, Id, Run};

impl Body {
    pub(super) fn actor(&self, id: Id) -> Option<&Actor> {
        self.actors.get(self.actors.binary_search_by_key(&id, |actor| actor.id).ok()?)
    }
}

impl Actor {
    pub(super) fn effect(&self, serial: u64) -> Option<&Effect> {
        let list = &self.effects.list;
        list.get(list.binary_search_by_key(&serial, |effect| effect.serial).ok()?)
    }

    pub(super) fn grants(&self) -> impl Iterator<Item = &Grant> {
        self.abilities.iter().flat_map(|abilities| &abilities.grants)
    }

    pub(super) fn runs(&self) -> impl Iterator<Item = &Run> {
        self.abilities.iter().flat_map(|abilities| &abilities.runs)
    }
}
