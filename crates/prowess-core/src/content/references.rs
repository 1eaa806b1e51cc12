//! The compiler's side of the [`index`] of names.

use super::sections::Sections;
use super::{Content, Named, Reader, Spanned, Vocabulary};
use crate::abilities::AbilityDef;
use crate::formula::{Alias, Scope};
use crate::source::index::{self, Index, Origin, PARAMS, Role, TAGS};
use crate::source::{Entry, Node, Span, Value};

impl Vocabulary {
    /// Finds what a name in content means, and notes the use.
    pub(crate) fn resolve<T: Named>(&self, written: &str, origin: Origin) -> Option<T> {
        let id = T::find(self, written)?;
        index::with(|index| {
            let kind = self.kinds().find(|kind| kind.noun == T::NOUN).map_or(TAGS, |kind| kind.key);
            index.add(Role::Use, kind, id.name(self).unwrap_or(written), written, origin);
        });
        Some(id)
    }

    /// The kind and the present name of everything that is or was called `written`.
    pub(super) fn meanings<'a>(
        &'a self,
        written: &'a str,
    ) -> impl Iterator<Item = (&'a str, &'a str)> {
        let tag = self.tags.find(written).and_then(|tag| Some((TAGS, self.tags.name(tag)?)));
        let kinds = self.kinds();
        kinds.filter_map(|it| Some((it.key, it.names.at(it.names.position(written)?)?))).chain(tag)
    }

    fn note_as(&self, role: Role, kind: &str, written: &str, span: Span, index: &mut Index) {
        if let Some((_, name)) = self.meanings(written).find(|(own, _)| *own == kind) {
            index.add(role, kind, name, written, span.into());
        }
    }

    /// Notes the value of a parameter that stands for a name. If several kinds have that name,
    /// only the keys that use the parameter tell which is meant.
    pub(crate) fn note_alias(&self, written: &str, origin: Origin) {
        index::with(|index| {
            if let [(kind, name)] = Vec::from_iter(self.meanings(written))[..] {
                index.add(Role::Use, kind, name, written, origin);
            }
        });
    }
}

impl Scope {
    /// The name that `written` stands for and where that is, which is itself unless it is an
    /// [alias](Self::alias).
    pub(crate) fn follow<'a>(
        &'a self,
        written: &'a str,
        origin: impl Into<Origin>,
        vocabulary: &Vocabulary,
    ) -> (&'a str, Origin) {
        let Some(name) = self.alias(written, vocabulary) else { return (written, origin.into()) };
        if let Some(Alias::Name(_, given)) = self.argument(written) {
            return (name, *given);
        }
        index::used(PARAMS, written, origin);
        let declared = self.params.iter().find(|(own, _)| own == written);
        (name, declared.and_then(|it| it.1.as_ref()).map(|it| it.span.into()).unwrap_or_default())
    }
}

/// Notes definitions that may extend each other.
pub(super) fn note_heirs(section: &str, definitions: &[Entry]) {
    index::defined(section, definitions);
    for parent in definitions.iter().filter_map(|entry| entry.node.get("extends")) {
        let is_known = |name: &&str| definitions.binary_search_by(|it| (*it.key).cmp(name)).is_ok();
        parent
            .text()
            .filter(is_known)
            .into_iter()
            .for_each(|it| index::used(section, it, parent.span));
    }
}

/// Notes the definitions in a top-level table.
pub(super) fn note_section<'a>(section: &str, all: impl Iterator<Item = &'a Entry> + Clone) {
    let members = |table: &'a Entry| table.node.table().unwrap_or_default();
    match section {
        "settings" | "visibility" | "relay" => {}
        "attribute_sets" => {
            index::defined(section, all.clone());
            index::defined("attributes", all.flat_map(members));
        }
        "affixes" => {
            index::defined("affix_tables", all.clone());
            index::with(|index| {
                for (table, own) in all.flat_map(|it| members(it).iter().map(move |own| (it, own)))
                {
                    let name = format!("{}.{}", table.key, own.key);
                    index.add(Role::Definition, section, &name, &name, own.key_span.into());
                }
            });
        }
        _ => index::defined(section, all),
    }
}

/// Notes what compiling passes over: tags, redirects, and what nothing calls.
pub(super) fn complete(content: &Content, sections: &Sections) {
    let vocabulary = &content.vocabulary;
    let uncalled = index::with(|index| {
        note_declarations(vocabulary, sections, index);
        let uses = index.references.iter().filter(|it| it.role == Role::Use);
        let used = std::collections::BTreeSet::from_iter(uses.map(|it| it.symbol));
        let is_used = |name: &str, kind| {
            index.named(name).any(|id| used.contains(&id) && index.symbol(id).kind == kind)
        };
        let all = vocabulary.shared.formulas.iter();
        Vec::from_iter(all.filter(|(name, it)| !is_used(name, it.section)).map(|(_, it)| it))
    });
    let Some(uncalled) = uncalled else { return };
    // These are no part of any definition, so their problems are dropped.
    let mut reader = Reader::new(vocabulary);
    uncalled.into_iter().for_each(|formula| formula.read_alone(&mut reader));
    for name in vocabulary.shared.routines.keys() {
        reader.read::<AbilityDef>(&caller_of(name));
    }
}

fn note_declarations(vocabulary: &Vocabulary, sections: &Sections, index: &mut Index) {
    let kinds = vocabulary.kinds().map(|kind| (kind.key, kind.noun)).chain([(TAGS, "tag")]);
    index.redirectable.extend(kinds.map(|(key, noun)| (key.into(), noun.into())));
    // A parent that is only implied has no place.
    vocabulary.tags.all_names().for_each(|name| _ = index.intern(TAGS, name));
    for (name, span) in sections.tags.iter().filter_map(|tag| Some((tag.text()?, tag.span))) {
        vocabulary.note_as(Role::Definition, TAGS, name, span, index);
    }
    // A name that two kinds have stands for both, and follows the redirect of either.
    for (lint, Spanned { value: written, span }) in &sections.allowed.0 {
        let meanings = vocabulary.meanings(written).filter(|it| lint.kinds().contains(&it.0));
        if let [(kind, name)] = Vec::from_iter(meanings)[..] {
            index.add(Role::Use, kind, name, written, (*span).into());
        }
    }
    let of_tags = sections.tag_redirects.iter().map(|entry| (TAGS, &*entry.key, entry));
    let others = sections.redirects.iter().filter_map(|entry| {
        let old = |kind: &str| entry.key.strip_prefix(kind)?.strip_prefix('.');
        vocabulary.kinds().find_map(|kind| Some((kind.key, old(kind.key)?, entry)))
    });
    for (kind, old, Entry { key_span, node, .. }) in of_tags.chain(others) {
        vocabulary.note_as(Role::RedirectFrom, kind, old, *key_span, index);
        let new = node.text().unwrap_or_default();
        vocabulary.note_as(Role::RedirectTo, kind, new, node.span, index);
    }
}

/// An ability that calls a routine with the routine's own parameters.
fn caller_of(routine: &str) -> Node {
    let node = |value| Node::new(value, Span::Nowhere);
    let entry = |key, value| Entry::new(key, Span::Nowhere, node(value));
    let call = [("do", "call"), ("routine", routine)];
    let call = Value::Table(call.map(|(key, text)| entry(key, Value::Text(text.into()))).into());
    node(Value::Table(vec![entry("steps", Value::List(vec![node(call)]))]))
}
