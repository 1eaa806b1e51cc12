use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::abilities::{self, Grant};
use crate::effects::{self, OnRevoke, Removal, Spec};
use crate::ids::{AbilitySetId, AttributeSetId, ObjectId, RelationshipsId, Serial};
use crate::sim::{Sim, Slot};
use crate::{Content, attributes};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Grantor {
    Set(Serial),
    Effect(Serial),
    Global(Serial),
    Response { row: usize, side: usize },
}

/// In the order in which they are taken back.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) enum Item {
    Ability(Serial, OnRevoke),
    Stacks(Serial, u32),
    Attributes(AttributeSetId),
    Relationships(RelationshipsId),
    /// Shows that the grantor is in force, even if it gave nothing.
    Presence,
    /// The same for an ability set, with what a migration needs to grant more of it.
    Set(AbilitySetId, Option<ObjectId>),
}

/// A record that a grantor gave an actor one thing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Receipt {
    pub(super) grantor: Grantor,
    pub(super) item: Item,
}

impl Receipt {
    pub(crate) fn is_valid(&self, content: &Content) -> bool {
        match self.item {
            Item::Attributes(set) => content.attribute_sets.has(set),
            Item::Set(set, _) => content.ability_sets.has(set),
            _ => true,
        }
    }
}

impl Grantor {
    pub(super) fn items<'a>(self, sim: &'a Sim<'_>, slot: Slot) -> impl Iterator<Item = Item> + 'a {
        let receipts = sim.state(slot).extras.receipts.iter();
        receipts.filter(move |receipt| receipt.grantor == self).map(|receipt| receipt.item)
    }

    pub(super) fn is_in_force(self, sim: &Sim<'_>, slot: Slot) -> bool {
        self.items(sim, slot).next().is_some()
    }

    pub(super) fn record(self, sim: &mut Sim<'_>, slot: Slot, item: Item) {
        sim.edit(slot).extras.edit().receipts.push(Receipt { grantor: self, item });
    }

    pub(super) fn grant(self, sim: &mut Sim<'_>, slot: Slot, grant: Grant, on_revoke: OnRevoke) {
        let serial = abilities::grant(sim, slot, grant);
        self.record(sim, slot, Item::Ability(serial, on_revoke));
    }

    pub(super) fn apply(self, sim: &mut Sim<'_>, slot: Slot, spec: &Spec) {
        if let Some((handle, stacks)) = effects::apply_revocably(sim, slot, spec) {
            self.record(sim, slot, Item::Stacks(handle.serial, stacks));
        }
    }

    /// Takes back the items that are wanted, and forgets them.
    pub(super) fn revoke(self, sim: &mut Sim<'_>, slot: Slot, is_wanted: impl Fn(&Item) -> bool) {
        while let Some(item) = self.items(sim, slot).filter(&is_wanted).min() {
            if !matches!(item, Item::Attributes(_)) {
                self.revoke_one(sim, slot, item);
                continue;
            }
            let mut sets = SmallVec::<[AttributeSetId; 8]>::new();
            sim.edit(slot).extras.edit().receipts.retain(|receipt| match receipt.item {
                Item::Attributes(set) if receipt.grantor == self && is_wanted(&receipt.item) => {
                    sets.push(set);
                    false
                }
                _ => true,
            });
            attributes::revoke_sets(sim, slot, &sets);
        }
    }

    pub(super) fn revoke_one(self, sim: &mut Sim<'_>, slot: Slot, item: Item) {
        let receipts = &mut sim.edit(slot).extras.edit().receipts;
        if let Some(at) = receipts.iter().position(|&it| it == Receipt { grantor: self, item }) {
            receipts.remove(at);
            take_back(sim, slot, item);
        }
    }
}

fn take_back(sim: &mut Sim<'_>, slot: Slot, item: Item) {
    match item {
        Item::Ability(serial, OnRevoke::Cancel) => _ = abilities::revoke(sim, slot, serial),
        Item::Ability(serial, OnRevoke::Finish) => {
            _ = abilities::revoke_once_idle(sim, slot, serial)
        }
        Item::Stacks(serial, stacks) => {
            if let Some(at) = sim.state(slot).effects.position(serial) {
                effects::remove(sim, slot, at, Some(stacks), Removal::Removed);
            }
        }
        Item::Attributes(set) => _ = attributes::revoke_sets(sim, slot, &[set]),
        Item::Relationships(table) if sim.state(slot).abilities.relationships == Some(table) => {
            let receipts = sim.state(slot).extras.receipts.iter().rev();
            let earlier = { receipts }.find_map(|receipt| match receipt.item {
                Item::Relationships(table) => sim.content.relationships.has(table).then_some(table),
                _ => None,
            });
            sim.edit(slot).abilities.edit().relationships = earlier;
            abilities::start_passives(sim, slot);
        }
        Item::Ability(_, OnRevoke::Keep)
        | Item::Relationships(_)
        | Item::Presence
        | Item::Set(..) => {}
    }
}
