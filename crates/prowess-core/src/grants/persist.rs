//! Receipts and the global registry in a save.

use super::receipt::{Grantor, Item};
use super::set::{AbilitySetDef, SetEffect};
use super::{Global, Globals, Receipt, Relisting};
use crate::ids::{AbilitySetId, ObjectId, Serial};
use crate::save::{Loader, Lost, Repair, Saver, format};
use crate::{Grant, Named};

impl Globals {
    pub(crate) fn save(&self, saver: &Saver<'_>) -> format::Globals {
        let Self { entries, last } = self;
        let entry = |&(Serial(serial), entry)| match entry {
            Global::Ability(ability) => (serial, format::Global::Ability(saver.name(ability))),
            Global::Effect(effect) => (serial, format::Global::Effect(saver.effect(effect))),
        };
        format::Globals { entries: entries.iter().map(entry).collect(), last: last.0 }
    }

    pub(crate) fn load(saved: &format::Globals, loader: &mut Loader<'_>) -> Self {
        let format::Globals { entries, last } = saved;
        let entries = entries.iter().filter_map(|(serial, entry)| {
            let entry = match entry {
                format::Global::Ability(ability) => Global::Ability(loader.find(ability)?),
                format::Global::Effect(effect) => Global::Effect(loader.effect(effect)?),
            };
            Some((Serial(*serial), entry))
        });
        Self { entries: entries.collect(), last: Serial(*last) }
    }
}

impl Receipt {
    pub(crate) fn save(self, saver: &Saver<'_>) -> format::Receipt {
        let Self { grantor, item } = self;
        let grantor = match grantor {
            Grantor::Set(serial) => format::Grantor::Set(serial.0),
            Grantor::Effect(serial) => format::Grantor::Effect(serial.0),
            Grantor::Global(serial) => format::Grantor::Global(serial.0),
            Grantor::Response { row, side } => format::Grantor::Response {
                name: saver.content.vocabulary.responses.at(row).unwrap_or_default().into(),
                is_negative: side == 1,
            },
        };
        let set = match item {
            Item::Set(set, source_object) => Some(save_set(set, source_object, saver)),
            _ => None,
        };
        let item = match item {
            Item::Ability(grant, on_revoke) => {
                format::Item::Ability { grant: grant.0, on_revoke: on_revoke.to_string() }
            }
            Item::Stacks(effect, count) => format::Item::Stacks { effect: effect.0, count },
            Item::Attributes(set) => format::Item::Attributes(saver.name(set)),
            Item::Relationships(table) => format::Item::Relationships(saver.name(table)),
            Item::Presence | Item::Set(..) => format::Item::Presence,
        };
        format::Receipt { grantor, item, set }
    }

    pub(crate) fn load(saved: &format::Receipt, loader: &mut Loader<'_>) -> Option<Self> {
        let format::Receipt { grantor, item, set } = saved;
        let grantor = match *grantor {
            format::Grantor::Set(serial) => Grantor::Set(Serial(serial)),
            format::Grantor::Effect(serial) => Grantor::Effect(Serial(serial)),
            format::Grantor::Global(serial) => Grantor::Global(Serial(serial)),
            // The receipts of a response that is gone stay until what it gave is taken back.
            format::Grantor::Response { ref name, is_negative } => Grantor::Response {
                row: loader.position("responses", name).unwrap_or(loader.content.responses.len()),
                side: is_negative.into(),
            },
        };
        let item = match item {
            format::Item::Ability { grant, on_revoke } => {
                Item::Ability(Serial(*grant), loader.word(on_revoke))
            }
            format::Item::Stacks { effect, count } => Item::Stacks(Serial(*effect), *count),
            format::Item::Attributes(set) => Item::Attributes(loader.find(set)?),
            format::Item::Relationships(table) => Item::Relationships(loader.find(table)?),
            format::Item::Presence => set
                .as_ref()
                .and_then(|set| load_set(set, grantor, loader))
                .unwrap_or(Item::Presence),
        };
        Some(Self { grantor, item })
    }
}

fn save_set(set: AbilitySetId, object: Option<ObjectId>, saver: &Saver<'_>) -> format::AbilitySet {
    let def = &saver.content.ability_sets[set];
    let ability =
        |it: &Grant| (saver.name(it.ability), it.level, it.input.map(|it| saver.name(it)));
    let effects = def.lasting_effects(saver.content);
    format::AbilitySet {
        name: saver.name(set),
        source_object: object.map(|ObjectId(object)| object),
        attribute_sets: def.attribute_sets.iter().map(|&set| saver.name(set)).collect(),
        abilities: def.abilities.iter().map(ability).collect(),
        effects: effects.map(|it| (saver.name(it.effect), it.level)).collect(),
        relationships: def.relationships.map(|table| saver.name(table)),
    }
}

/// A set that is gone counts as listing nothing. Nothing is lost with a name in its lists: what was
/// held under that name is reported where it is.
fn load_set(saved: &format::AbilitySet, grantor: Grantor, loader: &mut Loader<'_>) -> Option<Item> {
    fn find<T: Named>(loader: &Loader<'_>, name: &str) -> Option<T> {
        T::find(&loader.content.vocabulary, name)
    }
    let format::AbilitySet {
        name,
        source_object,
        attribute_sets,
        abilities,
        effects,
        relationships,
    } = saved;
    let (set, source_object) = (loader.find::<AbilitySetId>(name), source_object.map(ObjectId));
    let ability = |(name, level, input): &(String, f64, Option<String>)| {
        let input = input.as_ref().and_then(|input| find(loader, input));
        Some(Grant { level: *level, input, ..Grant::new(find(loader, name)?) })
    };
    let effect = |(name, level): &(String, f64)| {
        Some(SetEffect { effect: find(loader, name)?, level: *level })
    };
    let listed = AbilitySetDef {
        attribute_sets: attribute_sets.iter().filter_map(|set| find(loader, set)).collect(),
        abilities: abilities.iter().filter_map(ability).collect(),
        effects: effects.iter().filter_map(effect).collect(),
        relationships: relationships.as_ref().and_then(|table| find(loader, table)),
    };
    let (content, nothing) = (loader.content, AbilitySetDef::default());
    let def = set.map_or(&nothing, |set| &content.ability_sets[set]);
    if let Some(change) = Relisting::between(&listed, def, grantor, source_object, content) {
        for entry in change.removed(content) {
            loader.lose(Lost::Unlisted { set: name.clone(), entry: entry.into() });
        }
        loader.repairs.push(Repair::Relist(change.into()));
    }
    Some(Item::Set(set?, source_object))
}
