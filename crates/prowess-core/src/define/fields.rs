//! The table inside every builder.

use super::Value;
use crate::source::{self, Entry, Node, Span};

/// Each method notes the place of the outermost call, which is in the game's own code.
#[derive(Clone, Debug)]
pub(crate) struct Fields {
    entries: Vec<Entry>,
    span: Span,
}

impl Fields {
    #[track_caller]
    pub(crate) fn new() -> Self {
        Self { entries: Vec::new(), span: Span::caller() }
    }

    /// A table of one key, for a conversion, which cannot see the call that asked for it.
    pub(crate) fn unplaced(key: &str, value: Value) -> Self {
        Self { entries: vec![Entry::new(key, Span::Nowhere, value.0)], span: Span::Nowhere }
    }

    #[track_caller]
    pub(crate) fn set(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.entries.retain(|entry| entry.key != key);
        self.define(key, value)
    }

    /// Keeps an earlier value of `key`, so that the compiler reports the duplicate.
    #[track_caller]
    pub(crate) fn define(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.entries.push(Entry::new(key, Span::caller(), value.into().place()));
        self
    }

    /// Adds the items of a list, or the entries of a table, to those under `key`.
    #[track_caller]
    pub(crate) fn extend(mut self, key: &str, more: impl Into<Value>) -> Self {
        use source::Value::{List, Table};
        let mut more = more.into().place();
        match (self.node_mut(key).map(|held| &mut held.value), &mut more.value) {
            (Some(List(items)), List(more)) => items.append(more),
            (Some(Table(entries)), Table(more)) => entries.append(more),
            _ => return self.set(key, Value(more)),
        }
        self
    }

    #[track_caller]
    pub(crate) fn push(self, key: &str, item: impl Into<Value>) -> Self {
        self.extend(key, [item])
    }

    /// For a key that takes one item or a list of them: the list is only made for a second item.
    #[track_caller]
    pub(crate) fn also(mut self, key: &str, item: impl Into<Value>) -> Self {
        let Some(held) = self.node_mut(key) else { return self.set(key, item) };
        if held.list().is_none() {
            held.value = source::Value::List(vec![held.clone()]);
        }
        self.push(key, item)
    }

    /// Adds `name = value` to the table under `key`.
    #[track_caller]
    pub(crate) fn pair(self, key: &str, name: &str, value: impl Into<Value>) -> Self {
        self.extend(key, Self::new().define(name, value))
    }

    /// The value of `key` if that is all there is, as a file would say it; otherwise the table.
    pub(crate) fn shorten(self, key: &str) -> Value {
        match &self.entries[..] {
            [only] if only.key == key => Value(only.node.clone()),
            _ => self.into(),
        }
    }

    fn node_mut(&mut self, key: &str) -> Option<&mut Node> {
        self.entries.iter_mut().find(|entry| entry.key == key).map(|entry| &mut entry.node)
    }
}

impl From<Fields> for Value {
    fn from(fields: Fields) -> Self {
        Self(Node::new(source::Value::Table(fields.entries), fields.span))
    }
}
