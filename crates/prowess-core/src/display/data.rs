use std::collections::BTreeMap;

use crate::source::{Node, Value};

/// A value under a definition's `data`, to which only the game gives a meaning.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Data {
    /// `true` or `false`.
    Flag(bool),
    /// A number.
    Number(f64),
    /// Text.
    Text(String),
    /// A list.
    List(Vec<Data>),
    /// A table.
    Table(BTreeMap<String, Data>),
}

impl Data {
    pub(super) fn of(node: &Node) -> Self {
        match &node.value {
            Value::Flag(flag) => Self::Flag(*flag),
            Value::Integer(_) | Value::Number(_) => Self::Number(node.number().unwrap_or_default()),
            Value::Text(text) => Self::Text(text.clone()),
            Value::List(items) => Self::List(items.iter().map(Self::of).collect()),
            Value::Table(entries) => {
                Self::Table(entries.iter().map(|it| (it.key.clone(), Self::of(&it.node))).collect())
            }
        }
    }

    /// The number, if it is one.
    pub fn number(&self) -> Option<f64> {
        if let Self::Number(number) = *self { Some(number) } else { None }
    }

    /// The text, if it is text.
    pub fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }
}
