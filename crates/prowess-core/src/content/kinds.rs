//! The kinds of definition, by the word that redirects and saves know each by.

use std::collections::BTreeMap;

use super::Vocabulary;
use crate::source::{Problem, Span};
use crate::store::{Mark, Names};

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

macro_rules! built_in_kinds {
    ($($key:literal $noun:literal $($field:tt).+;)*) => {
        impl Vocabulary {
            /// All but tags, which have rules of their own.
            pub(crate) fn kinds(&self) -> impl Iterator<Item = Kind<'_>> {
                let registered = self.registry.table_nouns.iter().zip(&self.tables);
                let registered = registered
                    .map(|((key, noun), table)| Kind { key, noun, label: noun, names: &table.names.0 });
                [$(Kind { key: $key, noun: $noun, label: $key, names: &self.$($field).+ }),*]
                    .into_iter()
                    .chain(registered)
            }

            pub(super) fn names_mut(&mut self, kind: &str) -> Option<&mut Names> {
                match kind {
                    $($key => Some(&mut self.$($field).+),)*
                    _ => {
                        let at = self.registry.table_nouns.keys().position(|key| key == kind)?;
                        Some(&mut self.tables[at].names.0)
                    }
                }
            }
        }
    };
}

built_in_kinds! {
    "curves" "curve" curve_names.0;
    "clocks" "clock" clock_names.0;
    "attributes" "attribute" attributes.0;
    "attribute_sets" "attribute set" attribute_sets.0;
    "effects" "effect" effects.0;
    "abilities" "ability" abilities.0;
    "ability_sets" "ability set" ability_sets.0;
    "affix_tables" "affix table" affix_tables.0;
    "affixes" "affix" affixes.0;
    "montages" "montage" montages.0;
    "relationships" "relationship table" relationships.0;
    "responses" "response" responses;
    "states" "registered state" states;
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
