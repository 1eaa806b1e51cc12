//! The kinds of definition, by the word that redirects and saves know each by.

use std::collections::BTreeMap;

use super::{Named, Vocabulary};
use crate::ids::*;
use crate::source::{Problem, Span};
use crate::store::{Key, Mark, Names, Numbering, Series};

/// One kind of definition, with the names of all that there are.
#[derive(Clone, Copy)]
pub(crate) struct Kind<'a> {
    /// Such as `effects` or `shooter.items`.
    pub(crate) key: &'a str,
    pub(crate) noun: &'a str,
    /// What its ids are marked with when they are serialised.
    pub(crate) label: &'a str,
    pub(crate) names: &'a Names,
}

/// Declares the kinds that have ids. Responses and registered states have only names.
macro_rules! built_in_kinds {
    ($($key:literal: $id:ident, $series:ident, $table:ident;)*) => {
        impl Vocabulary {
            /// All but tags, which have rules of their own.
            pub(crate) fn kinds(&self) -> impl Iterator<Item = Kind<'_>> {
                let built_in = [
                    $(($key, <$id as Key>::NOUN, &self.$table.0),)*
                    ("responses", "response", &self.responses),
                    ("states", "registered state", &self.states),
                ];
                let registered = self.registry.table_nouns.iter().zip(&self.tables);
                let registered = registered
                    .map(|((key, noun), table)| Kind { key, noun, label: noun, names: &table.names.0 });
                let kind = |(key, noun, names)| Kind { key, noun, label: key, names };
                built_in.into_iter().map(kind).chain(registered)
            }

            pub(super) fn names_mut(&mut self, kind: &str) -> Option<&mut Names> {
                match kind {
                    $($key => Some(&mut self.$table.0),)*
                    "responses" => Some(&mut self.responses),
                    "states" => Some(&mut self.states),
                    _ => {
                        let at = self.registry.table_nouns.keys().position(|key| key == kind)?;
                        Some(&mut self.tables[at].names.0)
                    }
                }
            }

            pub(crate) fn numbering(&self) -> Numbering {
                Numbering::of([
                    $((Series::$series, self.$table.0.first),)*
                    (Series::Tags, self.tags.first),
                    (Series::Rows, self.tables.first().map_or(0, |table| table.names.0.first)),
                    (Series::States, self.states.first),
                ])
            }
        }

        $(impl Named for $id {
            const NOUN: &'static str = <Self as Key>::NOUN;

            fn find(vocabulary: &Vocabulary, name: &str) -> Option<Self> {
                vocabulary.$table.find(name)
            }

            fn name(self, vocabulary: &Vocabulary) -> Option<&str> {
                vocabulary.$table.name(self)
            }

            fn all(vocabulary: &Vocabulary) -> impl Iterator<Item = (Self, &str)> {
                vocabulary.$table.iter()
            }
        })*
    };
}

built_in_kinds! {
    "curves": CurveId, Curves, curve_names;
    "clocks": ClockId, Clocks, clock_names;
    "attributes": AttributeId, Attributes, attributes;
    "attribute_sets": AttributeSetId, AttributeSets, attribute_sets;
    "effects": EffectId, Effects, effects;
    "abilities": AbilityId, Abilities, abilities;
    "ability_sets": AbilitySetId, AbilitySets, ability_sets;
    "affix_tables": AffixTableId, AffixTables, affix_tables;
    "affixes": AffixId, Affixes, affixes;
    "montages": MontageId, Montages, montages;
    "relationships": RelationshipsId, Relationships, relationships;
}

impl Vocabulary {
    pub(crate) fn kind(&self, key: &str) -> Option<Kind<'_>> {
        self.kinds().find(|kind| kind.key == key)
    }

    /// A save tells the ids of one table from those of another by their marks.
    pub(super) fn check_nouns(&self, problems: &mut Vec<Problem>) {
        let mut keys = BTreeMap::from(["tags", "actor"].map(|key| (Mark::kind_of(key), key)));
        for Kind { key, noun, label, .. } in self.kinds() {
            if let Some(other) = keys.insert(Mark::kind_of(label), key) {
                let message = format!("the noun `{noun}` does not tell `{key}` from `{other}`");
                let help = "give each `Definition` a `NOUN` of its own";
                problems.push(Problem::error(Span::Nowhere, message).help(help));
            }
        }
    }
}
