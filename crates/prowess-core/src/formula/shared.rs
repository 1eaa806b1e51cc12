//! The names that all of content shares: constants, named formulas, variables and routines.

use std::collections::{BTreeMap, BTreeSet};

use super::{Kind, Name};
use crate::content::{FromContent, Note, Reader, keywords};
use crate::source::index::{self, PARAMS};
use crate::source::{Entry, Node, Span, Value};

keywords! {
    /// What a variable of an actor holds.
    pub enum VariableType {
        /// A number, which starts at 0.
        Number = "number",
        /// Any number of actors.
        Actors = "actors",
        /// Any number of points.
        Points = "points",
        /// Any number of abilities.
        Abilities = "abilities",
        /// Any number of running effects.
        Effects = "effects",
        /// A number for each other actor.
        Table = "table",
    }
}

impl VariableType {
    /// `None` for a number. As a list, a table is the actors that it has rows for.
    pub(crate) fn kind(self) -> Option<Kind> {
        match self {
            Self::Number => None,
            Self::Actors | Self::Table => Some(Kind::Actors),
            Self::Points => Some(Kind::Points),
            Self::Abilities => Some(Kind::Abilities),
            Self::Effects => Some(Kind::Effects),
        }
    }
}

/// A number, a list of numbers by rank, or a formula, as it was written. It is parsed where it is used.
pub(crate) struct Written(pub(crate) Node);

impl FromContent for Written {
    fn read(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
        match node.list() {
            Some([]) => {
                reader.note(node, || Note::List);
                reader.mismatch(node, "a number for each rank")?
            }
            Some(ranks) => (reader.read::<Vec<f64>>(node)?.len() == ranks.len()).then_some(())?,
            None if node.number().is_some() => reader.read::<f64>(node).map(drop)?,
            None => drop(
                reader.text(node, "a number, a list of numbers by rank, or a formula in quotes")?,
            ),
        }
        Some(Self(node.clone()))
    }
}

pub(crate) struct NamedFormula {
    pub(super) arguments: Vec<String>,
    pub(super) value: Node,
    /// `constants` or `formulas`.
    pub(crate) section: &'static str,
}

from_table!(NamedFormula short for "value", |keys| {
    keys.help("arguments", "The names of the values that a call gives it.");
    keys.help("value", "A number, a list of numbers by rank, or a formula.");
    let arguments = keys.or_default("arguments");
    Some(Self { arguments, value: keys.required::<Written>("value")?.0, section: "formulas" })
});

#[derive(Default)]
pub(crate) struct SharedNames {
    /// With the constants.
    pub(crate) formulas: BTreeMap<String, NamedFormula>,
    pub(crate) variables: BTreeMap<String, VariableType>,
    /// Each is compiled where it is called.
    pub(crate) routines: BTreeMap<String, Node>,
    /// All that any definition declares or any step gives, which others may be passed.
    pub(crate) params: BTreeSet<String>,
    /// The variables of effects that are numbers, which are passed on as parameters are.
    pub(crate) effect_numbers: BTreeSet<String>,
}

impl SharedNames {
    /// `definitions` are all that can have parameters.
    pub(crate) fn read<'n>(
        [constants, formulas, variables, routines]: &[Vec<Entry>; 4],
        definitions: impl Iterator<Item = &'n Entry>,
        reader: &mut Reader<'_>,
    ) -> Self {
        let mut names = Self::default();
        definitions.for_each(|entry| names.gather(&entry.node));
        for entry in routines {
            names.gather(entry.node.get("steps").unwrap_or(&entry.node));
            names.routines.insert(entry.key.clone(), entry.node.clone());
        }
        let sections = [("constants", constants), ("formulas", formulas), ("variables", variables)];
        for (section, Entry { key, key_span, node }) in
            sections.into_iter().flat_map(|(section, all)| all.iter().map(move |it| (section, it)))
        {
            reader.under(&format!("{section}.{key}"), |reader| {
                let is_taken = names.formulas.contains_key(key) || names.params.contains(key);
                reader.check_name(key, *key_span, is_taken);
                let value = match section {
                    "variables" => {
                        names.variables.insert(key.clone(), reader.read(node).unwrap_or_default());
                        return;
                    }
                    "constants" => reader.read(node).map(|Written(value)| NamedFormula {
                        arguments: Vec::new(),
                        value,
                        section,
                    }),
                    _ => reader.read(node),
                };
                let one = || NamedFormula {
                    arguments: Vec::new(),
                    value: Node::new(Value::Integer(1), node.span),
                    section,
                };
                names.formulas.insert(key.clone(), value.unwrap_or_else(one));
            });
        }
        names
    }

    fn gather(&mut self, node: &Node) {
        node.list().unwrap_or_default().iter().for_each(|item| self.gather(item));
        for Entry { key, node: inner, .. } in node.table().unwrap_or_default() {
            let entries = inner.table().unwrap_or_default();
            let keys = entries.iter().map(|entry| entry.key.clone());
            match key.as_str() {
                "params" if node.get("routine").is_none() => {
                    index::defined(PARAMS, entries);
                    self.params.extend(keys);
                }
                "variables" => {
                    index::defined(PARAMS, entries);
                    self.params.extend(keys.clone());
                    self.effect_numbers.extend(keys);
                }
                "data" => {}
                _ => self.gather(inner),
            }
        }
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        self.formulas.keys().chain(self.variables.keys()).chain(&self.params).map(String::as_str)
    }

    pub(crate) fn is_table(&self, name: Name) -> bool {
        self.variables
            .iter()
            .any(|(own, kind)| *kind == VariableType::Table && Name::of(own) == name)
    }

    /// The text of the routines that `node` calls, at any depth.
    pub(crate) fn spell_routines<'n>(
        &'n self,
        node: &'n Node,
        seen: &mut BTreeSet<&'n str>,
    ) -> String {
        let (mut text, mut pending) = (String::new(), vec![node]);
        while let Some(node) = pending.pop() {
            let called = node.get("routine").and_then(Node::text).filter(|name| seen.insert(name));
            if let Some(routine) = called.and_then(|name| self.routines.get(name)) {
                text += &routine.spell();
                pending.push(routine);
            }
            pending.extend(node.list().unwrap_or_default());
            pending.extend(node.table().unwrap_or_default().iter().map(|entry| &entry.node));
        }
        text
    }
}

const RESERVED: [&str; 7] =
    ["level", "stacks", "targets", "elapsed", "source", "target", "cancelled"];

impl Reader<'_> {
    /// Whether `name` is a word that has no fixed meaning in a formula.
    pub(crate) fn is_free_name(&self, name: &str) -> bool {
        name.starts_with(char::is_alphabetic)
            && name.chars().all(|c| c.is_alphanumeric() || c == '_')
            && !RESERVED.contains(&name)
            && self.vocabulary.attributes.find(name).is_none()
    }

    /// Checks the name of a parameter, variable, constant or formula.
    pub(crate) fn check_name(&mut self, name: &str, span: Span, is_taken: bool) {
        if is_taken || !self.is_free_name(name) || ["self", "it", "this", "event"].contains(&name) {
            let message = format!(
                "`{name}` cannot be a name here: use a word that means nothing else in a formula"
            );
            self.error(span, message);
        }
    }
}
