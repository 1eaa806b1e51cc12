//! Reads the rows of a table as tags, curves or attributes.

use std::collections::BTreeMap;

use super::header::Layout;
use super::sheet::Sheet;
use super::{Source, curve, no_known_kind};
use crate::document::{Document, Kind};
use crate::table::number::{self, DecimalMark};
use crate::table::{Above, Cell, Row, totals};
use prowess_base::source::{Entry, Node, Problem, Span, Value};

pub(super) fn read(
    source: &mut Source<'_>,
    sheet: &Sheet,
    layout: Layout,
    mut rows: Vec<&Row>,
) -> Option<Document> {
    let header = &sheet.header;
    let names = usize::from(matches!(layout, Layout::Curves));
    let values = rows.iter().copied().chain([header]).flat_map(|row| &row.cells[names..]);
    let mark = DecimalMark::infer(sheet.delimiter, values.map(|cell| &*cell.text));
    let mut table = Table { source, header, mark };
    if let Some(problem) = table.other_kind(layout, &rows) {
        source.report(problem);
        return None;
    }
    rows.retain(|row| !is_aside(row, layout) && table.fits(row, layout));
    let (kind, section) = match layout {
        Layout::Tags { tag } => (Kind::TagTable, ("tags", table.tags(&rows, tag))),
        Layout::Curves => (Kind::CurveTable, ("curves", table.curves(&rows))),
        Layout::Attributes { base } => {
            (Kind::AttributeTable, ("attribute_sets", table.attribute_sets(&rows, base)))
        }
    };
    Some(source.document(kind, vec![section]))
}

/// Whether a row of a tag or attribute table is commented out, or is a total.
fn is_aside(row: &Row, layout: Layout) -> bool {
    let is_figure = |cell: &Cell| !cell.text.starts_with(char::is_alphabetic);
    let is_total = totals::is_label(&row.cells[0].text) && row.cells[1..].iter().all(is_figure);
    match layout {
        Layout::Tags { tag } => {
            // Alone in the column of tags, `Total` is a tag.
            is_total && (tag > 0 || row.width() > 1)
                || row
                    .cells
                    .get(tag)
                    .is_some_and(|cell| cell.text.starts_with("//") || cell.text.starts_with('#'))
        }
        Layout::Attributes { .. } => is_total || row.cells[0].text.starts_with('#'),
        Layout::Curves => false,
    }
}

struct Table<'t, 's> {
    source: &'t mut Source<'s>,
    header: &'t Row,
    mark: DecimalMark,
}

impl Table<'_, '_> {
    /// One error for a table whose header looks right, but none of whose rows do.
    fn other_kind(&self, layout: Layout, rows: &[&Row]) -> Option<Problem> {
        let is_tag = |cell: &Cell| !cell.text.is_empty() && !cell.text.contains(['"', ',', '{']);
        let is_own = |row: &&Row| match layout {
            Layout::Tags { tag } => row.cells.get(tag).is_some_and(is_tag),
            Layout::Attributes { .. } => row.cells.iter().any(Cell::names_attribute),
            Layout::Curves => row.cells[1..].iter().any(|it| it.text.contains(char::is_numeric)),
        };
        let why = match layout {
            Layout::Tags { .. } => "no cell under `Tag` is a tag's name",
            Layout::Attributes { .. } => "no row has a name like `Set.Attribute`",
            Layout::Curves => "no row holds a number",
        };
        (rows.len() > 1 && !rows.iter().any(is_own))
            .then(|| no_known_kind(self.span(&rows[0].cells[0]), why))
    }

    /// Whether `row` reaches the columns that are read, and fits under the header. If not, says so.
    fn fits(&mut self, row: &Row, layout: Layout) -> bool {
        let names = if matches!(layout, Layout::Attributes { .. }) { self.names() } else { 0 };
        let (found, cell, help) = match row.filled().get(self.header.width()) {
            Some(extra) => (row.width(), extra, "quote any cell that holds the delimiter"),
            None if row.cells.len() <= layout.key_column().max(names) => {
                (row.cells.len(), &row.cells[0], "fill in the missing cells, or remove the row")
            }
            None => return true,
        };
        let (name, wanted) = (&row.cells[0].text, self.header.width());
        let cells = if found == 1 { "cell" } else { "cells" };
        let message = format!("the row `{name}` has {found} {cells}, but the header has {wanted}");
        let lost = Vec::from_iter(row.cells.iter().map(|cell| &*cell.text)).join("\n");
        self.source.report(Problem::error(self.span(cell), message).help(help).hiding(&lost));
        false
    }

    fn tags(&mut self, rows: &[&Row], column: usize) -> Value {
        let mut tags = Vec::new();
        for row in rows {
            if let Some((name, span)) = self.name(&row.cells[column], "tag") {
                let comment = self.cell(row, "DevComment").unwrap_or_default();
                self.source.comment(span, comment.into());
                tags.push(Node::new(Value::Text(name.into()), span));
            }
        }
        Value::List(tags)
    }

    /// A curve has no key where its cell is empty or missing.
    fn curves(&mut self, rows: &[&Row]) -> Value {
        let xs = Vec::from_iter(self.header.filled()[1..].iter().map(|x| self.number(x, "curves")));
        let mut curves = Vec::new();
        for row in self.without_totals(rows) {
            let Some((name, span)) = self.name(&row.cells[0], "curve") else { continue };
            if row.width() == 1 {
                let message =
                    format!("the row `{name}` has no values, so it is not read as a curve");
                let help = "fill it in, or start it with `//` if it is a note";
                self.source.report(Problem::warning(span, message).help(help));
                continue;
            }
            let key = format!("curves.{name}");
            let cells = xs.iter().zip(&row.cells[1..]).filter(|(_, y)| !y.text.is_empty());
            let point = |(x, y): (&Option<Node>, _)| x.clone().zip(self.number(y, &key));
            curves.push(curve(name, span, cells.filter_map(point)));
        }
        Value::Table(curves)
    }

    /// Drops each row, unnamed or named as a total, that adds up its group or the whole table.
    fn without_totals<'r>(&mut self, rows: &[&'r Row]) -> Vec<&'r Row> {
        let is_candidate =
            |row: &Row| totals::is_label(&row.cells[0].text) || row.cells[0].text.is_empty();
        let mark = self.mark;
        let sums = |rows: &[&Row]| totals::Sums::of(rows, mark);
        let mut all = Vec::from_iter(rows.iter().copied().filter(|row| !is_candidate(row)));
        let body = sums(&all);
        // The sum of a whole column takes in its x value.
        all.push(self.header);
        let whole = [body, sums(&all)];
        let (mut kept, mut after_total, mut after_gap) = (Vec::new(), 0, 0);
        for (at, &row) in rows.iter().enumerate() {
            if !is_candidate(row) {
                after_gap = if row.above == Above::Row { after_gap } else { kept.len() };
                kept.push(row);
                continue;
            }
            let groups = [after_total, after_gap.max(after_total)].map(|from| sums(&kept[from..]));
            let is_total = groups.iter().chain(&whole).any(|sums| sums.are_in(row));
            // An unnamed row with curves right under it may be their header.
            let heads_curves = rows
                .get(at + 1)
                .is_some_and(|next| next.above == Above::Row && !is_candidate(next));
            match &*row.cells[0].text {
                name if is_total && !(name.is_empty() && heads_curves) => {}
                "" => drop(self.name(&row.cells[0], "curve")),
                name => {
                    let message =
                        format!("`{name}` names a row of totals, but is not the sum of the others");
                    let help = "remove the row, or rename it if it is a curve";
                    let problem = Problem::error(self.span(&row.cells[0]), message);
                    self.source.report(problem.help(help).hiding(name));
                }
            }
            after_total = kept.len();
        }
        kept
    }

    fn attribute_sets(&mut self, rows: &[&Row], base: usize) -> Value {
        let mut sets = BTreeMap::<&str, (Span, Vec<Entry>)>::new();
        for row in rows {
            let cell = &row.cells[self.names()];
            let Some((name, span)) = self.name(cell, "attribute") else { continue };
            let Some((set, own)) = cell.set_and_attribute() else {
                let message = format!("expected a row name like `Set.Attribute`, found `{name}`");
                self.source.report(Problem::error(span, message).hiding(name));
                continue;
            };
            let ignored = ["MinValue", "MaxValue", "DerivedAttributeInfo"].into_iter();
            let ignored = ignored.filter_map(|it| Some(format!("{it} {}", self.cell(row, it)?)));
            let comment = Vec::from_iter(ignored).join(", ");
            self.source.comment(span, comment);
            // The load has failed already if this is empty, but the name must still be known.
            let value = self.number(&row.cells[base], &format!("attribute_sets.{set}.{own}"));
            let value = value.unwrap_or(Node::new(Value::Integer(0), span));
            sets.entry(set).or_insert((span, Vec::new())).1.push(Entry::new(own, span, value));
        }
        let set = |(name, (span, own))| Entry::new(name, span, Node::new(Value::Table(own), span));
        Value::Table(sets.into_iter().map(set).collect())
    }

    /// The column of an attribute table's row names.
    fn names(&self) -> usize {
        self.header.column("---").or(self.header.column("Name")).unwrap_or(0)
    }

    fn span(&self, cell: &Cell) -> Span {
        self.source.span(cell.bytes.clone())
    }

    fn cell<'r>(&self, row: &'r Row, heading: &str) -> Option<&'r str> {
        let cell = row.cells.get(self.header.column(heading)?)?;
        Some(cell.text.as_str()).filter(|text| !text.is_empty())
    }

    fn name<'r>(&mut self, cell: &'r Cell, noun: &str) -> Option<(&'r str, Span)> {
        let span = self.span(cell);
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

    fn number(&mut self, cell: &Cell, key: &str) -> Option<Node> {
        let span = self.span(cell);
        let report = |why: number::BadNumber| {
            self.source.report(Problem::error(span, why.to_string()).under(key));
        };
        let number = number::parse(&cell.text, self.mark).map_err(report).ok()?;
        Some(Node::new(Value::Number(number), span))
    }
}
