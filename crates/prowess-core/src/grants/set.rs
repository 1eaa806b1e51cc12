use super::receipt::{Grantor, Item};
use crate::abilities::Grant;
use crate::effects::{AddedModifier, OnRevoke, Spec};
use crate::ids::*;
use crate::sim::{Sim, Slot};
use crate::{ActorMut, Content, Error, attributes};

table! {
    #[derive(Clone, Copy, PartialEq)]
    pub(super) struct SetEffect for SetEffect.0 {
        /// Its level. The default is 1.
        pub(super) level: f64 [default = 1.0] => set(into f64);
        /// The effect.
        pub(super) effect: EffectId [required];
    }
}
from_table!(SetEffect short for "effect");

impl SetEffect {
    pub(super) fn give(
        self,
        sim: &mut Sim<'_>,
        slot: Slot,
        grantor: Grantor,
        source_object: Option<ObjectId>,
    ) {
        let bare = Spec::new(self.effect).with_level(self.level).with_source(sim.id(slot));
        let mut spec = sim.rt.scratch.specs.copy_of(&bare);
        if source_object.is_some() {
            spec.context_mut().source_object = source_object;
        }
        grantor.apply(sim, slot, &spec);
        sim.rt.scratch.specs.give_back(spec);
    }
}

table! {
    pub(crate) struct AbilitySetDef for AbilitySet.fields with Default {
        /// The attribute sets that it gives.
        pub(crate) attribute_sets: Vec<AttributeSetId> => extend(list of String);
        /// The abilities that it gives.
        pub(crate) abilities: Vec<Grant> => extend(list of AbilityGrant);
        /// The effects that it applies.
        pub(super) effects: Vec<SetEffect> => extend(list of SetEffect);
        /// The relationship table that the actor uses from then on.
        pub(super) relationships: Option<RelationshipsId> => set(into String);
    }
}
from_table!(AbilitySetDef);

impl AbilitySetDef {
    pub(super) fn lasting_effects(&self, content: &Content) -> impl Iterator<Item = SetEffect> {
        self.effects.iter().copied().filter(|entry| content.effects[entry.effect].is_lasting())
    }
}

from_table!(Grant short for "ability");

fn open_grant(sim: &mut Sim<'_>, slot: Slot, presence: Item) -> Serial {
    let serial = sim.edit(slot).extras.edit().last_set.advance();
    Grantor::Set(serial).record(sim, slot, presence);
    serial
}

pub(crate) fn grant_set(
    sim: &mut Sim<'_>,
    slot: Slot,
    set: AbilitySetId,
    source_object: Option<ObjectId>,
) -> Serial {
    let def = &sim.content.ability_sets[set];
    let serial = open_grant(sim, slot, Item::Set(set, source_object));
    let grantor = Grantor::Set(serial);
    attributes::grant_sets(sim, slot, &def.attribute_sets, &[]);
    def.attribute_sets.iter().for_each(|&set| grantor.record(sim, slot, Item::Attributes(set)));
    if let Some(table) = def.relationships {
        sim.edit(slot).abilities.edit().relationships = Some(table);
        grantor.record(sim, slot, Item::Relationships(table));
    }
    for &grant in &def.abilities {
        grantor.grant(sim, slot, Grant { source_object, ..grant }, OnRevoke::Cancel);
    }
    def.effects.iter().for_each(|entry| entry.give(sim, slot, grantor, source_object));
    serial
}

/// Holds them through an effect with no name, which the grant `serial` takes back.
fn hold_modifiers(
    sim: &mut Sim<'_>,
    slot: Slot,
    serial: Serial,
    source_object: Option<ObjectId>,
    modifiers: &[AddedModifier],
) {
    if modifiers.is_empty() {
        return;
    }
    let mut spec = sim.rt.scratch.specs.copy_of(&Spec::new(sim.content.dynamic_tag_effect));
    spec.extra_mut().modifiers.extend_from_slice(modifiers);
    spec.context_mut().source_object = source_object;
    Grantor::Set(serial).apply(sim, slot, &spec);
    sim.rt.scratch.specs.give_back(spec);
}

/// # Ability sets
impl ActorMut<'_> {
    /// Grants a set's attributes, then its abilities, then its effects.
    pub fn grant_set(&mut self, set: AbilitySetId) -> Result<SetHandle, Error> {
        self.grant_set_from(set, None)
    }

    /// Like [`grant_set`](Self::grant_set), naming what the set came from, such as a weapon.
    pub fn grant_set_from(
        &mut self,
        set: AbilitySetId,
        source_object: impl Into<Option<ObjectId>>,
    ) -> Result<SetHandle, Error> {
        self.grant_set_with(set, source_object, &[])
    }

    /// Like [`grant_set_from`](Self::grant_set_from), and also holds `modifiers` on the actor until
    /// the grant is revoked.
    pub fn grant_set_with(
        &mut self,
        set: AbilitySetId,
        source_object: impl Into<Option<ObjectId>>,
        modifiers: &[AddedModifier],
    ) -> Result<SetHandle, Error> {
        let (content, source_object) = (self.content(), source_object.into());
        content.check(set)?;
        modifiers.iter().try_for_each(|modifier| modifier.validate(content))?;
        let serial = self.command(|sim, slot| {
            let serial = grant_set(sim, slot, set, source_object);
            hold_modifiers(sim, slot, serial, source_object, modifiers);
            serial
        })?;
        Ok(SetHandle { actor: self.id(), serial })
    }

    /// Like [`grant_set_with`](Self::grant_set_with), for an item that grants nothing else.
    pub fn grant_modifiers(
        &mut self,
        source_object: impl Into<Option<ObjectId>>,
        modifiers: &[AddedModifier],
    ) -> Result<SetHandle, Error> {
        modifiers.iter().try_for_each(|modifier| modifier.validate(self.content()))?;
        let serial = self.command(|sim, slot| {
            let serial = open_grant(sim, slot, Item::Presence);
            hold_modifiers(sim, slot, serial, source_object.into(), modifiers);
            serial
        })?;
        Ok(SetHandle { actor: self.id(), serial })
    }

    /// Takes back exactly what one grant of a set gave: abilities, then effects, then attributes.
    pub fn revoke_set(&mut self, handle: SetHandle) -> Result<(), Error> {
        let (grantor, is_own) = (Grantor::Set(handle.serial), handle.actor == self.id());
        self.command(|sim, slot| {
            (is_own && grantor.is_in_force(sim, slot)).then(|| grantor.revoke(sim, slot, |_| true))
        })?
        .ok_or(Error::StaleHandle)
    }
}
