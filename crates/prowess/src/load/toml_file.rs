use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::source::{Entry, FileId, Node, Problem, Span, Value};

/// Gives no document if the syntax is wrong, since what could be recovered would only add noise.
pub(super) fn parse(file: FileId, text: &str, problems: &mut Vec<Problem>) -> Option<Node> {
    let (table, errors) = DeTable::parse_recoverable(text);
    for error in &errors {
        problems
            .push(Problem::error(Span::of(file, error.span().unwrap_or(0..0)), error.message()));
    }
    let table = Spanned::new(table.span(), DeValue::Table(table.into_inner()));
    errors.is_empty().then(|| convert(file, &table))
}

fn convert(file: FileId, value: &Spanned<DeValue<'_>>) -> Node {
    let converted = match value.get_ref() {
        DeValue::String(text) => Value::Text(text.to_string()),
        DeValue::Integer(number) => i64::from_str_radix(number.as_str(), number.radix())
            .map_or_else(
                |_| Value::Number(number.as_str().parse().unwrap_or(f64::NAN)),
                Value::Integer,
            ),
        DeValue::Float(number) => Value::Number(number.as_str().parse().unwrap_or(f64::NAN)),
        DeValue::Boolean(flag) => Value::Flag(*flag),
        DeValue::Datetime(date) => Value::Text(date.to_string()),
        DeValue::Array(items) => {
            Value::List(items.iter().map(|item| convert(file, item)).collect())
        }
        DeValue::Table(table) => {
            let entry = |(key, value): (&Spanned<std::borrow::Cow<'_, str>>, _)| {
                Entry::new(key.get_ref().as_ref(), Span::of(file, key.span()), convert(file, value))
            };
            Value::Table(table.iter().map(entry).collect())
        }
    };
    Node::new(converted, Span::of(file, value.span()))
}
