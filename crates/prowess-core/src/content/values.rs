//! How plain values, names and formulas are read.

use glam::Vec3;

use super::{FromContent, Leaf, Note, Reader};
use crate::formula::{Expr, Formula, Term, Wanted};
use crate::source::{Node, Spanned, Value};
use crate::tags::{Condition, Tag, TagSet};
use crate::time::Time;

impl FromContent for bool {
    fn read(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
        reader.note(node, || Leaf::Flag);
        match node.value {
            Value::Flag(flag) => Some(flag),
            _ => reader.mismatch(node, "`true` or `false`"),
        }
    }
}

impl FromContent for f64 {
    fn read(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
        reader.note(node, || Leaf::Number);
        match node.number() {
            Some(number) if number.is_finite() => Some(number + 0.0),
            _ => reader.mismatch(node, "a finite number"),
        }
    }
}

impl FromContent for u64 {
    fn read(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
        reader.note(node, || Leaf::Whole);
        let whole = match node.value {
            Value::Integer(number) => Self::try_from(number).ok(),
            Value::Number(number) if number as Self as f64 == number => Some(number as Self),
            _ => None,
        };
        whole.or_else(|| reader.mismatch(node, "a whole number that is not negative"))
    }
}

impl FromContent for u32 {
    fn read(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
        let whole = Self::try_from(u64::read(node, reader)?).ok();
        whole.or_else(|| reader.mismatch(node, &format!("a number up to {}", Self::MAX)))
    }
}

impl FromContent for std::num::NonZeroU32 {
    fn read(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
        Self::new(reader.read(node)?).or_else(|| reader.mismatch(node, "at least 1"))
    }
}

impl FromContent for String {
    fn read(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
        reader.text(node, "text in quotes").map(Self::from)
    }
}

impl FromContent for Time {
    fn read(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
        match reader.read(node)? {
            seconds @ 0.0.. => Some(Self::from_seconds(seconds)),
            _ => reader.mismatch(node, "zero or more seconds"),
        }
    }
}

impl<const N: usize> FromContent for [f64; N] {
    fn read(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
        reader.note(node, || Leaf::Numbers(N));
        if node.list().is_none_or(|items| items.len() != N) {
            return reader.mismatch(node, &format!("a list of {N} numbers"));
        }
        reader.read::<Vec<f64>>(node)?.try_into().ok()
    }
}

impl FromContent for Vec3 {
    fn read(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
        let point = Self::from(reader.read::<[f64; 3]>(node)?.map(|number| number as f32));
        if point.is_finite() { Some(point) } else { reader.mismatch(node, "smaller numbers") }
    }
}

impl<T: FromContent> FromContent for Vec<T> {
    fn read(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
        reader.list(node, T::read)
    }
}

/// For a key with no default.
impl<T: FromContent> FromContent for Option<T> {
    fn read(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
        reader.read(node).map(Some)
    }
}

impl FromContent for TagSet {
    fn read(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
        reader.read::<Vec<Tag>>(node).map(Self::from_iter)
    }
}

impl FromContent for Condition {
    fn read(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
        let text = reader.text(node, "a condition in quotes, such as \"A & !B\"")?;
        reader.conditions.push((node.span, text.into()));
        let parsed = Self::parse(text, node.span.into(), &reader.vocabulary.tags);
        parsed.map_err(|errors| reader.report_syntax(node, errors)).ok()
    }
}

impl FromContent for Expr {
    fn read(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
        if node.number().is_some() {
            return reader.read(node).map(Self::Number);
        }
        let text = reader.text(node, "a number, or a formula in quotes")?;
        match reader.formula(node, text, Wanted::Number)? {
            Term::Number(number) => Some(number),
            Term::List(_) => None,
        }
    }
}

impl FromContent for Formula {
    fn read(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
        reader.read(node).map(Self)
    }
}

/// A list, whose brackets may be left out when it has one item.
pub(crate) fn one_or_many<T: FromContent>(node: &Node, reader: &mut Reader<'_>) -> Option<Vec<T>> {
    match node.list() {
        Some(_) => reader.read(node),
        None => reader.read(node).map(|item| vec![item]),
    }
}

/// A table whose keys are names, such as `{ Mana = 20 }`, sorted by what they name.
///
/// A dotted key without quotes, which TOML reads as tables inside tables, counts as one name.
pub(crate) fn pairs<K: FromContent + Ord, V: FromContent>(
    node: &Node,
    reader: &mut Reader<'_>,
) -> Option<Vec<(K, V)>> {
    reader.note(node, || Note::Map { dotted: true });
    let Some(entries) = node.table() else { return reader.mismatch(node, "a table") };
    let mut pairs: Vec<(K, V)> = Vec::new();
    for entry in super::sections::flatten(entries) {
        let key = reader.read(&Node::new(Value::Text(entry.key.clone()), entry.key_span));
        if pairs.iter().any(|(known, _)| Some(known) == key.as_ref()) {
            reader.error(entry.key_span, format!("`{}` is given twice", entry.key));
        }
        pairs.extend(key.zip(reader.under(&entry.key, |reader| reader.read(&entry.node))));
    }
    pairs.sort_by(|a, b| a.0.cmp(&b.0));
    Some(pairs)
}

impl<T: FromContent> FromContent for Spanned<T> {
    fn read(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
        reader.read(node).map(|value| Self { value, span: node.span })
    }
}

/// Reads an attribute whose base a step changes, which a derived one cannot be.
pub(crate) fn writable(node: &Node, reader: &mut Reader<'_>) -> Option<crate::AttributeId> {
    let id = reader.read(node)?;
    if reader.derived.contains(&id) {
        let name = reader.vocabulary.attributes.name(id).unwrap_or_default();
        reader.report(super::link::write_to_derived(name, node.span));
    }
    Some(id)
}
