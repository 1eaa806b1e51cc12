//! Bringing the holders of an ability set in line with lists that a patch has changed.
//!
//! Only the differences are acted on, so what the game has done since the grant stays: a revoked
//! ability is not given again, and a level that it raised is not lowered.

use super::receipt::{Grantor, Item};
use super::set::{AbilitySetDef, SetEffect};
use crate::abilities::{self, Grant};
use crate::effects::{self, EffectDef, Lifetime, OnRevoke};
use crate::ids::{AttributeSetId, ObjectId, RelationshipsId, Serial};
use crate::sim::{Sim, Slot};
use crate::{Content, attributes};

/// How one list has changed. Its order does not count.
struct Changes<T> {
    removed: Vec<T>,
    /// The old entry and the new, for one definition.
    edited: Vec<(T, T)>,
    added: Vec<T>,
}

impl<T: Copy + PartialEq> Changes<T> {
    fn between<K: PartialEq>(
        old: impl IntoIterator<Item = T>,
        new: impl IntoIterator<Item = T>,
        key: impl Fn(&T) -> K,
    ) -> Self {
        let (mut removed, mut added) = (Vec::from_iter(old), Vec::from_iter(new));
        let mut take = |fits: &dyn Fn(&T) -> bool| Some(added.remove(added.iter().position(fits)?));
        removed.retain(|old| take(&|new| new == old).is_none());
        let mut edited = Vec::new();
        removed.retain(|old| {
            let new = take(&|new| key(new) == key(old));
            edited.extend(new.map(|new| (*old, new)));
            new.is_none()
        });
        Self { removed, edited, added }
    }

    fn is_empty(&self) -> bool {
        self.removed.is_empty() && self.edited.is_empty() && self.added.is_empty()
    }
}

/// How a set has changed since one grant of it was saved.
pub(crate) struct Relisting {
    grantor: Grantor,
    source_object: Option<ObjectId>,
    attribute_sets: Changes<AttributeSetId>,
    abilities: Changes<Grant>,
    effects: Changes<SetEffect>,
    relationships: Changes<RelationshipsId>,
}

impl Relisting {
    pub(super) fn between(
        old: &AbilitySetDef,
        new: &AbilitySetDef,
        grantor: Grantor,
        source_object: Option<ObjectId>,
        content: &Content,
    ) -> Option<Self> {
        let [old_sets, new_sets] = [old, new].map(|def| def.attribute_sets.clone());
        let [old_effects, new_effects] = [old, new].map(|def| def.lasting_effects(content));
        let own = Self {
            grantor,
            source_object,
            attribute_sets: Changes::between(old_sets, new_sets, |&set| set),
            abilities: Changes::between(old.abilities.clone(), new.abilities.clone(), |it| {
                it.ability
            }),
            effects: Changes::between(old_effects, new_effects, |it| it.effect),
            relationships: Changes::between(old.relationships, new.relationships, |&table| table),
        };
        let is_same = own.attribute_sets.is_empty()
            && own.abilities.is_empty()
            && own.effects.is_empty()
            && own.relationships.is_empty();
        (!is_same).then_some(own)
    }

    /// The names of what the set no longer lists.
    pub(super) fn removed<'c>(&self, content: &'c Content) -> impl Iterator<Item = &'c str> {
        (self.attribute_sets.removed.iter().map(|&set| content.name(set)))
            .chain(self.abilities.removed.iter().map(|it| content.name(it.ability)))
            .chain(self.effects.removed.iter().map(|it| content.name(it.effect)))
            .chain(self.relationships.removed.iter().map(|&table| content.name(table)))
            .flatten()
    }

    fn grant_attributes(&self, sim: &mut Sim<'_>, slot: Slot) {
        let added = &self.attribute_sets.added;
        attributes::grant_sets(sim, slot, added, &[]);
        added.iter().for_each(|&set| self.grantor.record(sim, slot, Item::Attributes(set)));
    }

    /// Before the old ones go, since a passing dip in a bound clamps for good. Those that stack
    /// wait, as the old ones may be filling their limit.
    fn give_unstacked(&self, sim: &mut Sim<'_>, slot: Slot) {
        self.give_effects(sim, slot, |def| def.stacking.is_none());
    }

    fn take_back(&self, sim: &mut Sim<'_>, slot: Slot) {
        for entry in &self.abilities.removed {
            if let Some(grant) = self.grant_of(sim, slot, entry) {
                self.grantor.revoke_one(sim, slot, Item::Ability(grant, OnRevoke::Cancel));
            }
        }
        for entry in &self.effects.removed {
            if let Some((item, _)) = self.effect_of(sim, slot, entry) {
                self.grantor.revoke_one(sim, slot, item);
            }
        }
        for &table in &self.relationships.removed {
            self.grantor.revoke_one(sim, slot, Item::Relationships(table));
        }
    }

    fn edit(&self, sim: &mut Sim<'_>, slot: Slot) {
        for (old, new) in &self.abilities.edited {
            let Some(serial) = self.grant_of(sim, slot, old) else { continue };
            let state = sim.edit(slot).abilities.edit();
            if old.input != new.input {
                // The release of the old button would never reach it.
                state.input.forget(serial);
            }
            if let Some(grant) = state.grant_mut(serial) {
                grant.input = new.input;
                if grant.level == old.level {
                    grant.level = new.level;
                }
            }
        }
        for (old, new) in &self.effects.edited {
            if let Some((_, at)) = self.effect_of(sim, slot, old)
                && sim.state(slot).effects.list[at].spec.base_level() == old.level
            {
                effects::set_base_level(sim, slot, at, new.level);
            }
        }
    }

    fn give(&self, sim: &mut Sim<'_>, slot: Slot) {
        let Self { grantor, source_object, .. } = *self;
        for &table in &self.relationships.added {
            sim.edit(slot).abilities.edit().relationships = Some(table);
            grantor.record(sim, slot, Item::Relationships(table));
            abilities::start_passives(sim, slot);
        }
        for &grant in &self.abilities.added {
            grantor.grant(sim, slot, Grant { source_object, ..grant }, OnRevoke::Cancel);
        }
        self.give_effects(sim, slot, |def| def.stacking.is_some());
    }

    fn give_effects(&self, sim: &mut Sim<'_>, slot: Slot, is_wanted: fn(&EffectDef) -> bool) {
        for entry in &self.effects.added {
            let def = &sim.content.effects[entry.effect];
            // One that runs out belongs to the moment of the grant, which is past.
            if matches!(def.duration, Lifetime::Infinite) && is_wanted(def) {
                entry.give(sim, slot, self.grantor, self.source_object);
            }
        }
    }

    fn revoke_attributes(&self, sim: &mut Sim<'_>, slot: Slot) {
        for &set in &self.attribute_sets.removed {
            self.grantor.revoke_one(sim, slot, Item::Attributes(set));
        }
    }

    fn grant_of(&self, sim: &Sim<'_>, slot: Slot, entry: &Grant) -> Option<Serial> {
        let held = self.grantor.items(sim, slot).filter_map(|item| match item {
            Item::Ability(serial, _) => sim.state(slot).abilities.grant(serial),
            _ => None,
        });
        let alike = held.filter(|it| (it.ability, it.input) == (entry.ability, entry.input));
        Some(alike.min_by_key(|it| it.level != entry.level)?.serial)
    }

    /// Its receipt, and its place among the actor's effects.
    fn effect_of(&self, sim: &Sim<'_>, slot: Slot, entry: &SetEffect) -> Option<(Item, usize)> {
        let effects = &sim.state(slot).effects;
        let held = self.grantor.items(sim, slot).filter_map(|item| match item {
            Item::Stacks(serial, _) => Some((item, effects.position(serial)?)),
            _ => None,
        });
        let alike = held.filter(|&(_, at)| effects.list[at].spec.effect == entry.effect);
        alike.min_by_key(|&(_, at)| effects.list[at].spec.level != entry.level)
    }
}

/// Attributes come first and go last, so a set of them that moves between two ability sets keeps
/// its bases.
pub(crate) fn relist(sim: &mut Sim<'_>, slot: Slot, changes: &[&Relisting]) {
    for stage in [
        Relisting::grant_attributes,
        Relisting::give_unstacked,
        Relisting::edit,
        Relisting::take_back,
        Relisting::give,
        Relisting::revoke_attributes,
    ] {
        for change in changes {
            // A rule that an earlier stage set off may have revoked the grant.
            if change.grantor.is_in_force(sim, slot) {
                stage(change, sim, slot);
            }
        }
    }
}
