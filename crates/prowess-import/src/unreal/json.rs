//! Tables in JSON: a list of objects, each with a `Name` and a key for every column or x value.

use std::fmt;

use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::header::Layout;
use super::sheet::Sheet;
use super::{Source, curve, no_known_kind, table};
use crate::document::{Document, Kind};
use crate::table::number::{self, DecimalMark};
use crate::table::{Above, Cell, Row, trim};
use prowess_base::source::{Entry, Node, Problem, Value, nearest};

/// An object's keys and values as slices of the file, so that their places and repeats are kept.
struct Members<'a>(Vec<(&'a RawValue, &'a RawValue)>);

impl<'de> Deserialize<'de> for Members<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Members<'de> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object for each row")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(member) = map.next_entry()? {
            self.0.push(member);
        }
        Ok(self)
    }
}

impl Members<'_> {
    fn values_of(&self, wanted: &str) -> impl Iterator<Item = &RawValue> {
        self.0.iter().filter(move |(key, _)| text(key).eq_ignore_ascii_case(wanted)).map(|it| it.1)
    }
}

const TAG_COLUMNS: [&str; 3] = ["Name", "Tag", "DevComment"];
const ATTRIBUTE_COLUMNS: [&str; 5] =
    ["Name", "BaseValue", "MinValue", "MaxValue", "DerivedAttributeInfo"];

pub(crate) fn is_json(text: &str) -> bool {
    let text = text.trim();
    let rest = text.strip_prefix('[').map(str::trim_start);
    text.starts_with('{') || rest.is_some_and(|rest| rest.starts_with('{') || rest == "]")
}

pub(crate) fn read(source: &mut Source<'_>) -> Option<Document> {
    let mut rows: Vec<Members<'_>> = match serde_json::from_str(source.text) {
        Ok(rows) => rows,
        Err(error) => {
            source.report(syntax_error(source, &error));
            return None;
        }
    };
    if rows.is_empty() {
        source.report(Problem::warning(source.span(0..0), "this table has no rows"));
    }
    rows.retain(|row| !row.values_of("Name").any(|name| text(name).starts_with("//")));
    let has = |column| rows.iter().any(|row| row.values_of(column).next().is_some());
    let keys = || rows.iter().flat_map(|row| &row.0).map(|(key, _)| (key, text(key)));
    if has("BaseValue") {
        read_columns(source, &rows, &ATTRIBUTE_COLUMNS, Layout::Attributes { base: 1 })
    } else if has("Tag") {
        read_columns(source, &rows, &TAG_COLUMNS, Layout::Tags { tag: 1 })
    } else if !keys().any(|(_, key)| number::is_numeric(&key))
        && let Some((key, word)) = keys().find(|(_, key)| !key.eq_ignore_ascii_case("Name"))
    {
        let why = format_args!("`{word}` is not a column of one");
        source.report(no_known_kind(source.span_of(key.get()), why));
        None
    } else {
        let curves = rows.iter().filter_map(|row| read_curve(source, row)).collect();
        Some(source.document(Kind::CurveTable, vec![("curves", Value::Table(curves))]))
    }
}

/// Reads the objects as the rows of a sheet that has these `columns`.
fn read_columns(
    source: &mut Source<'_>,
    objects: &[Members<'_>],
    columns: &[&str],
    layout: Layout,
) -> Option<Document> {
    let cell = |text, bytes| Cell { text, bytes, ..Cell::default() };
    let row = |cells| Row { cells, above: Above::Row, number: 0 };
    let mut rows = Vec::new();
    for object in objects {
        let Some((first_key, _)) = object.0.first() else { continue };
        let read_cell = |&column: &&str| {
            let mut values = object.values_of(column);
            let (value, repeat) = (values.next(), values.next());
            if let Some(repeat) = repeat {
                let message = format!("`{column}` is given twice");
                source.report(Problem::error(source.span_of(repeat.get()), message));
            }
            let written = value.filter(|value| value.get() != "null").map(text);
            cell(written.unwrap_or_default(), source.bytes_of(value.unwrap_or(first_key).get()))
        };
        rows.push(row(columns.iter().map(read_cell).collect()));
    }
    let header = row(columns.iter().map(|&column| cell(column.into(), 0..0)).collect());
    let sheet =
        Sheet { delimiter: b',', layout: Some(layout), header, is_header_doubtful: false, rows };
    table::read(source, &sheet, layout, sheet.rows.iter().collect())
}

fn syntax_error(source: &Source<'_>, error: &serde_json::Error) -> Problem {
    let lines_before = source.text.split_inclusive('\n').take(error.line().saturating_sub(1));
    let at = lines_before.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
    let message = error.to_string();
    let message = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
    let message = format!("this is not a tag, curve or attribute table in JSON: {message}");
    Problem::error(source.span(at..at + 1), message)
        .help(r#"a table is a list of rows, like [{ "Name": "Burn", "1": 10, "5": 30 }]"#)
}

/// What a string says, or any other value as it is written.
fn text(value: &RawValue) -> String {
    trim(&serde_json::from_str::<String>(value.get()).unwrap_or_else(|_| value.get().into())).into()
}

fn is_name(value: &RawValue) -> bool {
    let name = text(value);
    value.get().starts_with('"') && !name.is_empty() && !name.contains(char::is_control)
}

fn read_curve(source: &mut Source<'_>, Members(members): &Members<'_>) -> Option<Entry> {
    let (names, points): (Vec<_>, Vec<_>) =
        members.iter().partition(|(key, _)| text(key).eq_ignore_ascii_case("Name"));
    let name = match names[..] {
        [&(_, name)] if is_name(name) => name,
        _ => {
            let first =
                members.first().map_or(source.span(0..0), |(key, _)| source.span_of(key.get()));
            let problem =
                Problem::error(first, "each curve needs one `Name`: plain text in quotes");
            let is_misspelt = points.iter().any(|(key, _)| nearest(&text(key), ["Name"]).is_some());
            let lost: String = members.iter().map(|(_, value)| text(value) + "\n").collect();
            source.report(problem.suggest(is_misspelt.then_some("Name")).hiding(&lost));
            return None;
        }
    };
    let (span, name) = (source.span_of(name.get()), text(name));
    if points.is_empty() {
        source.report(Problem::warning(span, format!("the curve `{name}` has no keys")));
    }
    let point = |&(x, y): &(&RawValue, &RawValue)| {
        let x = read_number(source, x, &name)?;
        Some((x, read_number(source, y, &name)?))
    };
    Some(curve(
        &name,
        span,
        points.into_iter().filter(|(_, y)| !text(y).is_empty()).filter_map(point),
    ))
}

fn read_number(source: &mut Source<'_>, value: &RawValue, curve: &str) -> Option<Node> {
    let span = source.span_of(value.get());
    let report = |why: number::BadNumber| {
        source.report(Problem::error(span, why.to_string()).under(format!("curves.{curve}")));
    };
    let number = number::parse(&text(value), DecimalMark::Point).map_err(report).ok()?;
    Some(Node::new(Value::Number(number), span))
}
