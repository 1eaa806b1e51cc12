//! From definitions to the cells that read back as them.

use prowess_base::source::{Entry, Location, Node, Printable, SourceFiles, Span, Value};

use super::column::Holds;
use super::names::entries;
use super::value::{self, Locale};
use super::{Section, is_note};
use crate::decode::tidy;
use crate::table::number::may_be_thousands;
use crate::table::{Cell, CellKind, totals, trim};

/// The keys that are exported, in the order of their columns.
pub(super) const KEYS: [&str; 11] = [
    "extends",
    "name",
    "cost",
    "cooldown",
    "duration",
    "period",
    "chance",
    "params",
    "description",
    "icon",
    "data",
];

/// The most characters that a cell of a workbook holds.
const LONGEST_TEXT: usize = 32_000;

/// What to write in a cell.
#[derive(Clone, Debug, PartialEq)]
pub enum Exported {
    /// A number.
    Number(f64),
    /// True or false.
    Flag(bool),
    /// Text, which must not be left to a spreadsheet to interpret.
    Text(String),
}

/// One ability or effect.
#[derive(Debug)]
pub struct ExportedRow {
    /// Which of the two it is.
    pub section: Section,
    /// Its name in content.
    pub name: String,
    /// Its name in the sheet.
    pub label: String,
    /// Its own values, without those that it inherits.
    pub cells: Vec<ExportedCell>,
}

/// One value of an ability or effect.
#[derive(Debug)]
pub struct ExportedCell {
    /// The keys from the definition down to the value.
    pub path: Vec<String>,
    /// Its column's heading.
    pub heading: String,
    /// `None` if no cell would read back as the value.
    pub value: Option<Exported>,
    /// Where it is written now.
    pub location: Option<Location>,
}

/// The abilities and then the effects in `documents`, in order of name.
pub fn export(documents: &[Node], files: &SourceFiles) -> Vec<ExportedRow> {
    let mut rows = Vec::new();
    for section in Section::ALL {
        let tables = documents.iter().filter_map(|document| document.get(section.key()));
        rows.extend(tables.flat_map(entries).map(|definition| row(section, definition, files)));
    }
    rows.sort_by(|a, b| (a.section, &a.name).cmp(&(b.section, &b.name)));
    rows
}

fn row(
    section: Section,
    Entry { key: name, node, .. }: &Entry,
    files: &SourceFiles,
) -> ExportedRow {
    let mut cells = Vec::new();
    for key in KEYS {
        let Some(outer) = node.get(key) else { continue };
        let mut add = |path: Vec<String>, heading: String, node: &Node| {
            let value =
                cell(node, Holds::at(&path, &[])).filter(|_| path.iter().all(|key| is_word(key)));
            cells.push(ExportedCell { path, heading, value, location: files.locate(node.span) });
        };
        let Some(inner) = outer.table() else {
            add(vec![key.into()], key.into(), outer);
            continue;
        };
        for Entry { key: own, node, .. } in inner {
            let heading = match (key, &**own) {
                ("cooldown", "duration") if inner.len() > 1 => key.into(),
                ("cooldown", "clock" | "tags" | "shares") => continue,
                ("data", _) if node.list().is_some() || node.table().is_some() => continue,
                _ => format!("{key}.{own}"),
            };
            add(vec![key.into(), own.clone()], heading, node);
        }
    }
    let as_cell = Cell { text: name.clone(), ..Cell::default() };
    let is_heading = Section::ALL.iter().any(|it| as_cell.is(it.noun()) || as_cell.is(it.key()));
    let is_plain = name.starts_with(char::is_alphabetic)
        && !(is_heading || is_note(name) || totals::is_label(name));
    let label = if is_plain { name.clone() } else { format!("'{name}") };
    ExportedRow { section, name: name.clone(), label, cells }
}

/// Whether a heading can hold `key`.
fn is_word(key: &str) -> bool {
    key.starts_with(char::is_alphabetic)
        && key.chars().all(|c| c.is_alphanumeric() || "_-".contains(c))
}

fn cell(node: &Node, holds: Holds) -> Option<Exported> {
    let text = match &node.value {
        Value::Flag(flag) => return Some(Exported::Flag(*flag)),
        Value::Integer(whole) if whole.unsigned_abs() >= 1 << f64::MANTISSA_DIGITS => return None,
        Value::Integer(_) | Value::Number(_) => {
            return node.number().filter(|it| it.is_finite()).map(Exported::Number);
        }
        Value::List(ranks) => {
            format!("[{}]", Vec::from_iter(ranks.iter().map(Node::spell)).join(", "))
        }
        Value::Text(text) => text.clone(),
        Value::Table(_) => return None,
    };
    let reads_back = |text: &String| {
        let cell = Cell { text: trim(&tidy(text)).into(), kind: CellKind::Text, ..Cell::default() };
        let read = value::read(&cell, Span::Nowhere, holds, Locale::EXPORT);
        text.len() <= LONGEST_TEXT
            && text.split('\n').all(|line| Printable(line).to_string() == line)
            && !value::is_blank(&cell)
            && read.is_ok_and(|value| Node::new(value, Span::Nowhere).spell() == node.spell())
    };
    let escaped = format!("'{text}");
    [text, escaped].into_iter().find(reads_back).map(Exported::Text)
}

/// Where the column with `heading` goes among the exported ones.
pub fn column_order(heading: &str) -> Option<usize> {
    KEYS.iter().position(|&key| heading.split('.').next() == Some(key))
}

impl Exported {
    /// Whether it is text that a spreadsheet would take for a formula, a number or a date.
    pub fn needs_quoting(&self) -> bool {
        let Self::Text(text) = self else { return false };
        let is_figure =
            text.starts_with(|c: char| c.is_ascii_digit()) && !text.contains(char::is_alphabetic);
        is_figure || text.starts_with(['=', '+', '-', '@'])
    }

    /// As a field of CSV.
    pub fn to_csv(&self) -> String {
        match self {
            Self::Text(text) if self.needs_quoting() => format!("'{text}"),
            Self::Text(text) => text.clone(),
            Self::Flag(flag) => flag.to_string(),
            // In many countries, a spreadsheet reads `1.125` as over a thousand.
            Self::Number(number) if may_be_thousands(&number.to_string()) => format!("{number}0"),
            Self::Number(number) => number.to_string(),
        }
    }
}
