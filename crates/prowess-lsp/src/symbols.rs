//! Finding symbols, their definitions, and those that are named after them.

use std::collections::{BTreeMap, BTreeSet};

use prowess_base::source::index::{PARAMS, Reference, Role, Symbol, SymbolId, TAGS};
use prowess_base::source::nearest;

use crate::Analysis;

/// Why a name picks no one symbol.
#[derive(Debug, thiserror::Error)]
pub enum LookupError {
    /// Nothing has the name.
    #[error("nothing{} is called `{name}`{}",
        .kind.iter().map(|kind| format!(" among the `{kind}`")).collect::<String>(),
        .nearest.iter().map(|name| format!("; did you mean `{name}`?")).collect::<String>())]
    Unknown {
        /// What was asked for.
        name: String,
        /// Where it was looked for.
        kind: Option<String>,
        /// A name that is close to it.
        nearest: Option<String>,
    },
    /// These kinds all have it.
    #[error("`{}` is among the `{}`; choose one with `--kind`", .0, .1.join("` and the `"))]
    Ambiguous(String, Vec<String>),
    /// Content has only these other kinds.
    #[error("there are no `{}`; the kinds are: {}", .0, .1.join(", "))]
    UnknownKind(String, Vec<String>),
}

/// Tags are compared in any case, and other names exactly.
pub(crate) fn is_same_name(kind: &str, a: &str, b: &str) -> bool {
    a == b || kind == TAGS && a.trim().to_lowercase() == b.trim().to_lowercase()
}

impl Analysis {
    /// All that has a name.
    pub fn symbols(&self) -> impl Iterator<Item = SymbolId> {
        self.index.symbols().map(|(id, _)| id)
    }

    /// The kind and name of a symbol.
    pub fn symbol(&self, id: SymbolId) -> &Symbol {
        self.index.symbol(id)
    }

    /// The one symbol called `name`, of any kind unless one such as `effects` is given.
    pub fn find(&self, name: &str, kind: Option<&str>) -> Result<SymbolId, LookupError> {
        let of_kind =
            || self.index.symbols().filter(|it| kind.is_none_or(|kind| it.1.kind == kind));
        let mut found =
            Vec::from_iter(of_kind().filter(|(_, it)| is_same_name(&it.kind, &it.name, name)));
        if found.iter().any(|(_, it)| it.name == name) {
            found.retain(|(_, it)| it.name == name);
        }
        let kinds = |all: &mut dyn Iterator<Item = (SymbolId, &Symbol)>| {
            Vec::from_iter(BTreeSet::from_iter(all.map(|(_, it)| it.kind.clone())))
        };
        match (&found[..], kind) {
            ([(id, _)], _) => Ok(*id),
            ([], Some(kind)) if of_kind().next().is_none() => {
                Err(LookupError::UnknownKind(kind.into(), kinds(&mut self.index.symbols())))
            }
            ([], _) => Err(LookupError::Unknown {
                name: name.into(),
                kind: kind.map(String::from),
                nearest: nearest(name, of_kind().map(|(_, it)| &*it.name)).map(String::from),
            }),
            _ => Err(LookupError::Ambiguous(name.into(), kinds(&mut found.into_iter()))),
        }
    }

    /// What one of its kind is called in messages.
    pub fn noun(&self, id: SymbolId) -> &str {
        let kind = &*self.symbol(id).kind;
        let plain = || if kind == PARAMS { "parameter" } else { kind.trim_end_matches('s') };
        self.index.redirectable.get(kind).map_or_else(plain, String::as_str)
    }

    /// A symbol and those whose names start with its own, each with the rest of its name.
    pub(crate) fn family(&self, id: SymbolId) -> BTreeMap<SymbolId, &str> {
        let Symbol { kind, name } = self.symbol(id);
        let members = match &**kind {
            TAGS => Some(TAGS),
            "affix_tables" => Some("affixes"),
            _ => None,
        };
        let dots = name.matches('.').count();
        let below = self.index.symbols().filter(|(_, it)| Some(&*it.kind) == members);
        let below = below.filter_map(|(id, member)| {
            let (head, rest) = member.name.split_at(member.name.match_indices('.').nth(dots)?.0);
            is_same_name(kind, head, name).then_some((id, rest))
        });
        below.chain([(id, "")]).collect()
    }

    pub(crate) fn references_to(&self, id: SymbolId) -> impl Iterator<Item = &Reference> {
        let family = self.family(id);
        self.index.references.iter().filter(move |it| family.contains_key(&it.symbol))
    }

    /// Where a symbol is defined. A tag that is only implied is defined by those below it.
    pub(crate) fn definitions(&self, id: SymbolId) -> Vec<&Reference> {
        let mut all =
            Vec::from_iter(self.references_to(id).filter(|it| it.role == Role::Definition));
        if all.iter().any(|it| it.symbol == id) {
            all.retain(|it| it.symbol == id);
        }
        all
    }

    /// The same, but for a parameter the nearest: that of the definition around `reference`, or of
    /// what that extends. One that is passed on may be any that has the name.
    pub(crate) fn definitions_for(&self, reference: &Reference) -> Vec<&Reference> {
        let all = self.definitions(reference.symbol);
        let mut owner = self.owner_of(reference).filter(|_| all.len() > 1);
        let mut visited = BTreeSet::new();
        while let Some([section, name]) = owner.filter(|owner| visited.insert(*owner)) {
            let own = Vec::from_iter(all.iter().copied().filter(|it| self.owner_of(it) == owner));
            if !own.is_empty() {
                return own;
            }
            let is_parent = |it: &&Reference| {
                self.symbol(it.symbol).kind == section
                    && self.keys_to(it).is_some_and(|keys| keys == [section, name, "extends"])
            };
            let parent = self.index.references.iter().find(is_parent);
            owner = parent.map(|parent| [section, &*self.symbol(parent.symbol).name]);
        }
        all
    }

    /// The top-level table and the name of the definition that `reference` stands in.
    pub(crate) fn owner_of(&self, reference: &Reference) -> Option<[&str; 2]> {
        self.keys_to(reference)?.first_chunk().copied()
    }
}
