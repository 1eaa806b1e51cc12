//! The arguments that builders take.

use std::fmt::Display;

use glam::Vec3;

use crate::content::Keyword;
use crate::source::{self, Node, Span};
use crate::time::Time;

/// Anything that a key can hold: a flag, a number, text, a keyword, a list or a builder.
#[derive(Clone, Debug)]
pub struct Value(pub(super) Node);

/// A number, or a formula such as `"-0.5 * source.Power"`. A [`Time`] counts as its seconds.
#[derive(Clone, Debug)]
pub struct Magnitude(Value);

impl Value {
    /// A value whose place is not known until a builder takes it.
    pub(super) fn unplaced(value: source::Value) -> Self {
        Self(Node::new(value, Span::Nowhere))
    }

    pub(crate) fn list<T: Into<Self>>(items: impl IntoIterator<Item = T>) -> Self {
        Self::unplaced(source::Value::List(items.into_iter().map(|item| item.into().0).collect()))
    }

    /// Gives the caller's place to every part that has none.
    #[track_caller]
    pub(super) fn place(mut self) -> Node {
        place(&mut self.0, Span::caller());
        self.0
    }
}

fn place(node: &mut Node, span: Span) {
    if node.span != Span::Nowhere {
        return;
    }
    node.span = span;
    match &mut node.value {
        source::Value::List(items) => items.iter_mut().for_each(|item| place(item, span)),
        source::Value::Table(entries) => {
            for entry in entries.iter_mut().filter(|entry| entry.key_span == Span::Nowhere) {
                entry.key_span = span;
                place(&mut entry.node, span);
            }
        }
        _ => {}
    }
}

macro_rules! magnitudes {
    ($($type:ty: $convert:expr;)*) => {$(
        impl From<$type> for Value {
            fn from(value: $type) -> Self {
                Self::unplaced($convert(value))
            }
        }

        impl From<$type> for Magnitude {
            fn from(value: $type) -> Self {
                Self(value.into())
            }
        }
    )*};
}

magnitudes! {
    i32: |number| source::Value::Integer(i64::from(number));
    u32: |number| source::Value::Integer(i64::from(number));
    i64: source::Value::Integer;
    f32: |number| source::Value::Number(f64::from(number));
    f64: source::Value::Number;
    Time: |time| source::Value::Number(Time::seconds(time));
    &str: |text| source::Value::Text(String::from(text));
    &String: |text| source::Value::Text(String::clone(text));
    String: source::Value::Text;
}

impl From<Magnitude> for Value {
    fn from(magnitude: Magnitude) -> Self {
        magnitude.0
    }
}

impl From<bool> for Value {
    fn from(flag: bool) -> Self {
        Self::unplaced(source::Value::Flag(flag))
    }
}

impl From<Vec3> for Value {
    fn from(point: Vec3) -> Self {
        point.to_array().into()
    }
}

/// The enums that content writes as words, such as [`Op`](crate::Op).
impl<K: Keyword + Display> From<K> for Value {
    fn from(keyword: K) -> Self {
        keyword.to_string().into()
    }
}

impl<T: Into<Self>> From<Vec<T>> for Value {
    fn from(items: Vec<T>) -> Self {
        Self::list(items)
    }
}

impl<T: Into<Self>, const N: usize> From<[T; N]> for Value {
    fn from(items: [T; N]) -> Self {
        Self::list(items)
    }
}
