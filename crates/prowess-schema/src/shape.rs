//! What has been found out about the values that a reader accepts.

use std::collections::BTreeMap;

use prowess_base::source::{Entry, Node, Span, Value};
use prowess_base::survey::{Leaf, SAMPLE_NAME};

/// Serves as a condition, since it is a tag, and as a local's name, since it is no attribute.
pub const SAMPLE_TEXT: &str = "B";

/// The forms that one value may take. With none, nothing is known of it.
pub(super) type Shape = Vec<Form>;

#[derive(Clone, PartialEq)]
pub(super) enum Form {
    Leaf(Leaf),
    List(Shape),
    Map {
        values: Shape,
        dotted: bool,
    },
    Table(Table),
    /// A position among the families.
    Family(usize),
}

#[derive(Clone, Default, PartialEq)]
pub(super) struct Table {
    pub(super) keys: BTreeMap<String, Shape>,
    /// By key, where its declaration has any.
    pub(super) help: BTreeMap<String, &'static str>,
    /// It may have other keys too.
    pub(super) is_open: bool,
    /// The keys that it needs whatever else it holds.
    pub(super) required: Vec<String>,
}

/// Tables whose other keys depend on the word under one key, as steps do on `do`.
pub(super) struct Family {
    pub(super) key: &'static str,
    pub(super) words: Vec<String>,
    /// The keys that are asked for whatever the word.
    pub(super) shared: Vec<String>,
    /// In the order of the words.
    pub(super) members: Vec<Table>,
}

/// A key and its value, written nowhere.
pub fn entry(key: &str, value: Value) -> Entry {
    Entry::new(key, Span::Nowhere, Node::new(value, Span::Nowhere))
}

/// Values that the reader is likely to take: each word if there is a choice, and otherwise one.
pub(super) fn samples(shape: &[Form]) -> Vec<Value> {
    let one = Value::Integer(1);
    vec![match shape.first() {
        Some(Form::Leaf(Leaf::Words(words) | Leaf::Suggestions(words))) => {
            return words.iter().cloned().map(Value::Text).collect();
        }
        None | Some(Form::Leaf(Leaf::Number | Leaf::Whole)) => one,
        Some(Form::Leaf(Leaf::Flag)) => Value::Flag(true),
        Some(Form::Leaf(Leaf::Numbers(count))) => {
            Value::List(vec![Node::new(one, Span::Nowhere); *count])
        }
        Some(Form::Leaf(Leaf::Text(_))) => Value::Text(SAMPLE_TEXT.into()),
        Some(Form::Leaf(Leaf::Name(_))) => Value::Text(SAMPLE_NAME.into()),
        Some(Form::List(_)) => Value::List(Vec::new()),
        Some(Form::Map { .. } | Form::Family(_)) => Value::Table(Vec::new()),
        Some(Form::Table(table)) => {
            Value::Table(table.required.iter().filter_map(|key| table.sample(key)).collect())
        }
    }]
}

impl Table {
    pub(super) fn sample(&self, key: &str) -> Option<Entry> {
        Some(entry(key, samples(self.keys.get(key)?).into_iter().next()?))
    }
}
