//! Where definitions are written, for tools that show a running game beside its content.

use super::{Content, Named};
use crate::source::{Entry, Location, SourceFiles, Span, Value};

struct Definition {
    noun: &'static str,
    name: String,
    span: Span,
    /// Those that it inherits too, and what is directly in them, such as `cost.Mana` and `modifiers.0`.
    keys: Vec<(String, Span)>,
}

#[derive(Default)]
pub(crate) struct Sources {
    pub(crate) files: SourceFiles,
    definitions: Vec<Definition>,
}

fn spans(Entry { key, node, .. }: Entry) -> impl Iterator<Item = (String, Span)> {
    let parts: Vec<_> = match node.value {
        Value::List(items) => {
            (0..).zip(items).map(|(at, it)| (format!("{key}.{at}"), it.span)).collect()
        }
        Value::Table(keys) => {
            keys.iter().map(|it| (format!("{key}.{}", it.key), it.node.span)).collect()
        }
        _ => Vec::new(),
    };
    parts.into_iter().chain([(key, node.span)])
}

impl Sources {
    pub(super) fn add<T: Named>(&mut self, entries: impl IntoIterator<Item = Entry>) {
        self.definitions.extend(entries.into_iter().map(|Entry { key, key_span, node }| {
            let keys = match node.value {
                Value::Table(keys) => keys.into_iter().flat_map(spans).collect(),
                _ => Vec::new(),
            };
            Definition { noun: T::NOUN, name: key, span: key_span, keys }
        }));
    }
}

impl Content {
    /// Where an ability, effect or attribute has the first of `keys` that it has, which may be in
    /// its parent or in a sheet. If it has none of them, where it is named. A key may name an entry
    /// of its list or table, as `modifiers.0` and `cost.Mana` do.
    pub fn source_of<T: Named>(&self, id: T, keys: &[&str]) -> Option<Location> {
        let name = self.name(id)?;
        let own =
            self.sources.definitions.iter().find(|it| it.noun == T::NOUN && it.name == name)?;
        let key = keys.iter().find_map(|wanted| own.keys.iter().find(|(key, _)| key == wanted));
        let locate = |span| self.sources.files.locate(span);
        key.and_then(|&(_, span)| locate(span)).or_else(|| locate(own.span))
    }
}
