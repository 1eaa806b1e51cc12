//! Tag, curve and attribute tables in CSV.

use std::collections::BTreeMap;

use super::number::{self, DecimalMark};
use super::sheet::{Cell, Layout, Row, Sheet, is_heading};
use super::{Source, curve};
use crate::load::document::{Document, Kind};
use crate::source::{Entry, Node, Problem, Span, Value, nearest};

/// What a spreadsheet calls a row that adds up the others.
const TOTALS: [&str; 5] = ["Total", "Totals", "Subtotal", "GrandTotal", "Sum"];

pub(in crate::load) fn read(source: &mut Source<'_>, sheet: &Sheet) -> Option<Document> {
    let mut cells = std::iter::once(&sheet.header).chain(&sheet.rows).flat_map(|row| &row.cells);
    if let Some(cell) = cells.find(|cell| cell.is_unclosed) {
        let message = "this cell opens a quote that is not closed at its end";
        let help = "close the quote, and write a quote inside a cell twice";
        source.report(Problem::error(span(source, cell), message).help(help));
        return None;
    }
    let Some(layout) = sheet.layout else {
        source.report(unknown_header(source, &sheet.header));
        return None;
    };
    if sheet.rows.is_empty() {
        let at = span(source, &sheet.header.cells[0]);
        source.report(Problem::warning(at, "this table has a header but no rows"));
    }
    let mut table = Table { source, sheet };
    let (kind, section) = match layout {
        Layout::Tags { tag } => (Kind::TagTable, ("tags", table.tags(tag))),
        Layout::Curves => (Kind::CurveTable, ("curves", table.curves())),
        Layout::Attributes { base } => {
            (Kind::AttributeTable, ("attribute_sets", table.attribute_sets(base)))
        }
    };
    Some(source.document(kind, vec![section]))
}

fn span(source: &Source<'_>, cell: &Cell) -> Span {
    source.span(cell.bytes.clone())
}

fn unknown_header(source: &Source<'_>, header: &Row) -> Problem {
    let headings = header.filled().get(1..).unwrap_or_default();
    let misspelt = headings.iter().find_map(|cell| {
        let spelling = nearest(&cell.text, ["Tag", "BaseValue"]).filter(|_| cell.text.len() > 2);
        Some((cell, spelling?))
    });
    let (numbers, words): (Vec<_>, Vec<_>) =
        headings.iter().partition(|cell| number::is_numeric(&cell.text));
    if let Some((cell, spelling)) = misspelt.filter(|_| numbers.is_empty()) {
        let message = format!("unknown column `{}`", cell.text);
        Problem::error(span(source, cell), message).suggest(Some(spelling))
    } else if let Some(cell) = words.first().filter(|_| !numbers.is_empty()) {
        let message = format!("the headings of a curve table are x values, not `{}`", cell.text);
        Problem::error(span(source, cell), message)
    } else {
        let cell = words.first().copied().unwrap_or(&header.cells[0]);
        let message =
            format!("`{}` is not a heading of a tag, curve or attribute table", cell.text);
        let help = "the header must be like `Name,Tag,DevComment`, `---,1,2,3` or \
                    `---,BaseValue,MinValue,MaxValue`";
        Problem::error(span(source, cell), message).help(help)
    }
}

struct Table<'t, 's> {
    source: &'t mut Source<'s>,
    sheet: &'t Sheet,
}

impl<'t> Table<'t, '_> {
    fn tags(&mut self, column: usize) -> Value {
        let mut tags = Vec::new();
        for row in self.rows(column + 1) {
            if let Some((name, span)) = self.name(&row.cells[column], "tag") {
                let comment = self.cell(row, "DevComment").unwrap_or_default();
                self.source.remark(span, comment.into());
                tags.push(Node::new(Value::Text(name.into()), span));
            }
        }
        Value::List(tags)
    }

    fn curves(&mut self) -> Value {
        let header = &self.sheet.header;
        let rows = self.rows(header.width());
        let cells = rows.iter().copied().chain([header]).flat_map(|row| &row.cells[1..]);
        let mark = DecimalMark::infer(self.sheet.delimiter, cells.map(|cell| &*cell.text));
        let xs: Vec<_> =
            header.filled()[1..].iter().map(|x| self.number(x, mark, "curves")).collect();
        let mut curves = Vec::new();
        for row in rows {
            let Some((name, span)) = self.name(&row.cells[0], "curve") else { continue };
            if TOTALS.iter().any(|total| is_heading(&row.cells[0], total)) {
                let message = format!("the row `{name}` looks like a sum, but is read as a curve");
                let help = "remove the row, or rename it if it is a curve";
                self.source.report(Problem::warning(span, message).help(help));
            }
            let key = format!("curves.{name}");
            let point = |(x, y): (&Option<Node>, _)| x.clone().zip(self.number(y, mark, &key));
            curves.push(curve(name, span, xs.iter().zip(&row.cells[1..]).filter_map(point)));
        }
        Value::Table(curves)
    }

    fn attribute_sets(&mut self, base: usize) -> Value {
        let header = &self.sheet.header;
        let names = header.column("---").or(header.column("Name")).unwrap_or(0);
        let bounds = ["MinValue", "MaxValue"].map(|bound| header.column(bound));
        let rows = self.rows(bounds.into_iter().flatten().fold(base.max(names), usize::max) + 1);
        let cells = rows.iter().flat_map(|row| &row.cells);
        let mark = DecimalMark::infer(self.sheet.delimiter, cells.map(|cell| &*cell.text));
        let mut sets = BTreeMap::<&str, (Span, Vec<Entry>)>::new();
        for row in rows {
            let Some((name, span)) = self.name(&row.cells[names], "attribute") else { continue };
            let is_number = number::is_numeric(name);
            let parts = name
                .rsplit_once('.')
                .filter(|_| !is_number)
                .map(|(set, own)| (set.trim(), own.trim()));
            let Some((set, own)) = parts.filter(|(set, own)| !set.is_empty() && !own.is_empty())
            else {
                let message = format!("expected a row name like `Set.Attribute`, found `{name}`");
                self.source.report(Problem::error(span, message).hiding(name));
                continue;
            };
            let ignored = ["MinValue", "MaxValue", "DerivedAttributeInfo"].into_iter();
            let ignored = ignored.filter_map(|it| Some(format!("{it} {}", self.cell(row, it)?)));
            let comment = Vec::from_iter(ignored).join(", ");
            self.source.remark(span, comment);
            // The load has failed already if this is empty, but the name must still be known.
            let value = self.number(&row.cells[base], mark, &format!("attribute_sets.{set}.{own}"));
            let value = value.unwrap_or(Node::new(Value::Integer(0), span));
            sets.entry(set).or_insert((span, Vec::new())).1.push(Entry::new(own, span, value));
        }
        let set = |(name, (span, own))| Entry::new(name, span, Node::new(Value::Table(own), span));
        Value::Table(sets.into_iter().map(set).collect())
    }

    /// The rows that have `needed` cells and fit under the header. The others are reported.
    fn rows(&mut self, needed: usize) -> Vec<&'t Row> {
        let Sheet { header, rows, .. } = self.sheet;
        self.reject_repeated_columns();
        let repeats_header = |row: &Row| {
            row.filled()
                .iter()
                .map(|cell| &cell.text)
                .eq(header.filled().iter().map(|cell| &cell.text))
        };
        let mut fitting = Vec::new();
        for row in rows.iter().filter(|row| !repeats_header(row)) {
            let (found, cell, help) = match row.filled().get(header.width()) {
                Some(extra) => (row.width(), extra, "quote any cell that holds the delimiter"),
                None if row.cells.len() < needed => {
                    (row.cells.len(), &row.cells[0], "fill in the missing cells, or remove the row")
                }
                None => {
                    fitting.push(row);
                    continue;
                }
            };
            let (name, wanted) = (&row.cells[0].text, header.width());
            let cells = if found == 1 { "cell" } else { "cells" };
            let message =
                format!("the row `{name}` has {found} {cells}, but the header has {wanted}");
            let lost = Vec::from_iter(row.cells.iter().map(|cell| &*cell.text)).join("\n");
            self.source
                .report(Problem::error(span(self.source, cell), message).help(help).hiding(&lost));
        }
        fitting
    }

    fn cell(&self, row: &'t Row, heading: &str) -> Option<&'t str> {
        let cell = row.cells.get(self.sheet.header.column(heading)?)?;
        Some(cell.text.as_str()).filter(|text| !text.is_empty())
    }

    fn reject_repeated_columns(&mut self) {
        for heading in ["Tag", "BaseValue"] {
            let columns =
                self.sheet.header.cells[1..].iter().filter(|cell| is_heading(cell, heading));
            for cell in columns.skip(1) {
                let message = format!("there is more than one `{heading}` column");
                self.source.report(Problem::error(span(self.source, cell), message));
            }
        }
    }

    fn name(&mut self, cell: &'t Cell, noun: &str) -> Option<(&'t str, Span)> {
        let span = span(self.source, cell);
        let found = match &cell.text {
            name if name.is_empty() => "an empty cell".into(),
            name if name.contains(char::is_control) => {
                format!("{name:?}, with a control character")
            }
            name => return Some((name, span)),
        };
        self.source
            .report(Problem::error(span, format!("expected the {noun}'s name, found {found}")));
        None
    }

    fn number(&mut self, cell: &Cell, mark: DecimalMark, key: &str) -> Option<Node> {
        let span = span(self.source, cell);
        let report = |why: number::BadNumber| {
            self.source.report(Problem::error(span, why.to_string()).under(key));
        };
        let number = number::parse(&cell.text, mark).map_err(report).ok()?;
        Some(Node::new(Value::Number(number), span))
    }
}
