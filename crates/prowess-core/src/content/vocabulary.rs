use std::sync::Arc;

use super::{FromContent, Leaf, Named, Reader};
use crate::clocks::ClockDef;
use crate::curves::Curve;
use crate::formula::SharedNames;
use crate::ids::*;
use crate::registry::Registry;
use crate::source::{Node, Problem};
use crate::store::{NameTable, Names, Table};
use crate::tags::{Tag, TagTable};

/// Everything that a definition can refer to by name.
#[derive(Default)]
#[expect(unnameable_types, reason = "it seals the traits that mention it")]
pub struct Vocabulary {
    pub(crate) registry: Registry,
    pub(crate) tags: TagTable,
    /// In the order of their registered names.
    pub(crate) tables: Vec<super::tables::GameTable>,
    pub(crate) curves: Table<CurveId, Arc<Curve>>,
    pub(crate) curve_names: NameTable<CurveId>,
    pub(crate) clocks: Table<ClockId, ClockDef>,
    pub(crate) clock_names: NameTable<ClockId>,
    pub(crate) attributes: NameTable<AttributeId>,
    pub(crate) attribute_sets: NameTable<AttributeSetId>,
    pub(crate) effects: NameTable<EffectId>,
    pub(crate) abilities: NameTable<AbilityId>,
    pub(crate) ability_sets: NameTable<AbilitySetId>,
    pub(crate) affix_tables: NameTable<AffixTableId>,
    pub(crate) affixes: NameTable<AffixId>,
    pub(crate) montages: NameTable<MontageId>,
    pub(crate) relationships: NameTable<RelationshipsId>,
    pub(crate) responses: Names,
    pub(crate) shared: SharedNames,
    /// Of the registered types of state and input.
    pub(crate) states: Names,
    /// The key and the text of each formula that reads an attribute, for faults to quote.
    pub(crate) formulas: std::collections::BTreeMap<crate::error::FormulaId, String>,
    /// Each redirected name of a definition, with the name that it leads to.
    pub(super) renames: std::collections::BTreeSet<(String, String)>,
}
brief_debug!(Vocabulary);

impl Vocabulary {
    /// Whether a parameter with this text stands for a name, and is not a formula.
    pub(crate) fn is_definition(&self, name: &str) -> bool {
        let is_formula = self.attributes.find(name).is_some()
            || self.shared.formulas.contains_key(name)
            || self.shared.params.contains(name);
        let is_named = self.kinds().any(|kind| kind.names.position(name).is_some());
        !is_formula && (is_named || self.tags.find(name).is_some())
    }
}

impl Named for Tag {
    const NOUN: &'static str = "tag";

    fn find(vocabulary: &Vocabulary, name: &str) -> Option<Self> {
        vocabulary.tags.find(name)
    }

    fn name(self, vocabulary: &Vocabulary) -> Option<&str> {
        vocabulary.tags.name(self)
    }

    fn all(vocabulary: &Vocabulary) -> impl Iterator<Item = (Self, &str)> {
        vocabulary.tags.declared()
    }

    fn spellings(vocabulary: &Vocabulary) -> impl Iterator<Item = &str> {
        vocabulary.tags.all_names()
    }
}

impl<T: Named> FromContent for T {
    fn read(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
        reader.note(node, || Leaf::Name(T::NOUN));
        let Some(name) = node.text() else {
            return reader.mismatch(node, &format!("the {}'s name in quotes", T::NOUN));
        };
        let (name, origin) = reader.scope.follow(name, node.span, reader.vocabulary);
        let name = &*name.to_owned();
        reader.vocabulary.resolve(name, origin).or_else(|| {
            let known = T::spellings(reader.vocabulary);
            reader.report(Problem::unknown(node.span, T::NOUN, name, known).missing(name));
            None
        })
    }
}
