//! Receipts and the global registry in a save.

use super::receipt::{Grantor, Item};
use super::{Global, Globals, Receipt};
use crate::ids::Serial;
use crate::save::{Loader, Saver, format};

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
        let item = match item {
            Item::Ability(grant, on_revoke) => {
                format::Item::Ability { grant: grant.0, on_revoke: on_revoke.to_string() }
            }
            Item::Stacks(effect, count) => format::Item::Stacks { effect: effect.0, count },
            Item::Attributes(set) => format::Item::Attributes(saver.name(set)),
            Item::Relationships(table) => format::Item::Relationships(saver.name(table)),
            Item::Presence => format::Item::Presence,
        };
        format::Receipt { grantor, item }
    }

    pub(crate) fn load(saved: &format::Receipt, loader: &mut Loader<'_>) -> Option<Self> {
        let format::Receipt { grantor, item } = saved;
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
            format::Item::Presence => Item::Presence,
        };
        Some(Self { grantor, item })
    }
}
