//! The names in the documents, which a sheet may spell in any letter case.

use std::collections::{BTreeMap, BTreeSet};

use prowess_base::source::{Entry, Node};

use super::redirects::Redirects;

/// Names that are found whatever their case, spaces and underscores.
#[derive(Default)]
pub(super) struct Spellings(BTreeMap<String, BTreeSet<String>>);

impl Spellings {
    pub(super) fn insert(&mut self, name: &str) {
        let spellings = self.0.entry(fold(name)).or_default();
        if !spellings.contains(name) {
            spellings.insert(name.into());
        }
    }

    /// `name` itself, or else the only one that is like it.
    pub(super) fn find(&self, name: &str) -> Option<&str> {
        let alike = self.0.get(&fold(name))?;
        alike.get(name).or(alike.first().filter(|_| alike.len() == 1)).map(String::as_str)
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &str> {
        self.0.values().flatten().map(String::as_str)
    }
}

impl<'a> FromIterator<&'a str> for Spellings {
    fn from_iter<I: IntoIterator<Item = &'a str>>(names: I) -> Self {
        let mut all = Self::default();
        names.into_iter().for_each(|name| all.insert(name));
        all
    }
}

pub(super) fn fold(name: &str) -> String {
    name.replace(|c: char| c.is_whitespace() || c == '_', "").to_lowercase()
}

/// What a heading may name, besides a key.
#[derive(Default)]
pub(super) struct Names {
    pub(super) attributes: Spellings,
    old_attributes: Redirects,
    /// The parameters that a document declares.
    declared: Spellings,
    /// The words in formulas, among which are the parameters that only a sheet declares.
    read: Spellings,
    /// Attributes and definitions, whose names are words in formulas too.
    taken: BTreeSet<String>,
}

impl Names {
    pub(super) fn of(documents: &[Node]) -> Self {
        let old_attributes = Redirects::of(documents, "attributes");
        let taken = old_attributes.olds.iter().map(String::from).collect();
        let mut names = Self { old_attributes, taken, ..Self::default() };
        let holds_formulas = |section: &&Entry| !["tags", "redirects"].contains(&&*section.key);
        let sections = || documents.iter().flat_map(entries).filter(holds_formulas);
        for Entry { key, node, .. } in sections() {
            names.taken.extend(entries(node).iter().map(|definition| definition.key.clone()));
            let sets = entries(node).iter().filter(|_| key == "attribute_sets");
            sets.flat_map(|set| entries(&set.node)).for_each(|it| names.attributes.insert(&it.key));
        }
        names.taken.extend(names.attributes.iter().map(String::from));
        sections().for_each(|section| names.gather(&section.key, &section.node));
        names
    }

    fn gather(&mut self, key: &str, node: &Node) {
        if key == "params" {
            entries(node).iter().for_each(|param| self.declared.insert(&param.key));
        }
        node.text().into_iter().for_each(|text| self.add_words(key, text));
        node.list().unwrap_or_default().iter().for_each(|item| self.gather(key, item));
        entries(node)
            .iter()
            .filter(|it| it.key != "data")
            .for_each(|it| self.gather(&it.key, &it.node));
    }

    /// Notes the words in the value of `key`. Text for players has formulas only in its braces.
    pub(super) fn add_words(&mut self, key: &str, text: &str) {
        let formulas = match key {
            "name" | "icon" | "extends" | "do" | "shape" | "side" | "op" | "kind" => Vec::new(),
            "description" => {
                let quotes = text.split('{').skip(1).filter_map(|it| it.split(['}', ':']).next());
                // These quote keys of the ability.
                quotes.filter(|quote| !["charges", "range"].contains(quote)).collect()
            }
            _ => vec![text],
        };
        let is_between = |c: char| !c.is_alphanumeric() && !"_.".contains(c);
        for word in formulas.into_iter().flat_map(|formula| formula.split(is_between)) {
            if word.starts_with(char::is_alphabetic)
                && !word.contains('.')
                && !self.taken.contains(word)
            {
                self.read.insert(word);
            }
        }
    }

    /// The present name of the attribute that is or was called `name`.
    pub(super) fn attribute(&self, name: &str) -> Option<&str> {
        let old = &self.old_attributes;
        (old.follow(name).or_else(|| self.attributes.find(name)))
            .or_else(|| old.follow(old.olds.find(name)?))
    }

    pub(super) fn param(&self, name: &str) -> Option<&str> {
        let found = [self.declared.find(name), self.read.find(name)];
        found.into_iter().flatten().min_by_key(|&found| found != name)
    }

    pub(super) fn params(&self) -> impl Iterator<Item = &str> {
        self.declared.iter().chain(self.read.iter())
    }
}

pub(super) fn entries(table: &Node) -> &[Entry] {
    table.table().unwrap_or_default()
}
