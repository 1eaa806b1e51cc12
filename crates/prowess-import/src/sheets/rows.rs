//! Reads the rows of a sheet as names with values.

use std::collections::{BTreeMap, BTreeSet};

use prowess_base::source::{Node, Problem, Span, Value, index};

use super::column::{self, Column, Holds};
use super::names::{Names, Spellings};
use super::sheet::{Sheet, Table, filled};
use super::value::{self, BadCell, Locale};
use super::{Format, Section, heads_notes, is_note};
use crate::table::{Cell, Row, number, totals};

/// What one row says.
pub(super) struct Definition {
    pub(super) name: String,
    pub(super) span: Span,
    pub(super) assignments: Vec<Assignment>,
}

pub(super) struct Assignment {
    pub(super) path: Vec<String>,
    /// Where the last key of the path counts as written.
    pub(super) key_span: Span,
    pub(super) node: Node,
}

impl Definition {
    pub(super) fn parent(&self) -> Option<&str> {
        self.assignments.iter().find(|it| it.path == ["extends"])?.node.text()
    }
}

/// The columns that have headings, by position. `None` is one that is not read.
type Columns = BTreeMap<usize, Option<(Column, Holds)>>;

pub(super) fn read(
    sheet: &Sheet,
    section: Section,
    format: &Format,
    names: &Names,
    problems: &mut Vec<Problem>,
) -> Vec<Definition> {
    let keys = Spellings::from_iter(format.keys[section as usize].iter().map(String::as_str));
    let cells = sheet.tables.iter().flat_map(|table| {
        let is_prose = |cell: &&Cell| {
            heads_notes(&cell.text) || column::TEXT_KEYS.iter().any(|key| cell.is(key))
        };
        let headings = filled(&table.header).filter(|it| !is_prose(it));
        let is_rank =
            BTreeMap::from_iter(headings.map(|it| (it.column, column::is_rank(&it.text))));
        let cells = table.rows.iter().flat_map(filled);
        cells.filter_map(move |cell| Some((&*cell.text, *is_rank.get(&cell.column)?)))
    });
    let locale = Locale::infer(sheet.delimiter, &Vec::from_iter(cells));
    let mut reader = Reader { sheet, locale, problems };
    let mut definitions = Vec::new();
    for table in sheet.tables.iter().filter(|it| it.section == section && !it.rows.is_empty()) {
        let columns = reader.columns(table, &keys, format, names);
        definitions.extend(table.rows.iter().filter_map(|row| reader.row(table, &columns, row)));
    }
    definitions
}

struct Reader<'a> {
    sheet: &'a Sheet,
    locale: Locale,
    problems: &'a mut Vec<Problem>,
}

impl Reader<'_> {
    fn columns(
        &mut self,
        table: &Table,
        keys: &Spellings,
        format: &Format,
        names: &Names,
    ) -> Columns {
        self.problems
            .extend(table.header.check_quotes(self.sheet.file).err().map(Problem::hiding_anything));
        let mut seen = BTreeSet::new();
        let mut read = |cell: &Cell| {
            let span = self.sheet.span(cell);
            let column = Column::read(&cell.text, span, keys, names).ok_or_else(|| {
                let mut values =
                    table.rows.iter().flat_map(filled).filter(|it| it.column == cell.column);
                let has_figures =
                    values.any(|it| !it.text.contains(char::is_alphabetic) && !value::is_blank(it));
                column::unknown(&cell.text, span, has_figures, keys, names)
            })?;
            if !seen.insert((column.path.clone(), column.rank)) {
                return Err(Problem::error(
                    span,
                    format!("there is more than one `{}` column", cell.text),
                ));
            }
            // The compiler sees no heading above empty cells, and only the first of several ranks.
            if let Some(attribute) = column.cost().and_then(|it| names.attributes.find(it)) {
                index::used("attributes", attribute, span);
            }
            let holds = Holds::at(&column.path, format.tag_lists);
            Ok((column, holds))
        };
        let mut columns = Columns::new();
        for cell in filled(&table.header) {
            let column =
                (cell.column != table.names && !heads_notes(&cell.text)).then(|| read(cell));
            columns.insert(
                cell.column,
                column.and_then(|it| it.map_err(|problem| self.problems.push(problem)).ok()),
            );
        }
        columns
    }

    /// Gives nothing for a row of notes, a subheading, a total, or a row with a mistake.
    fn row(&mut self, table: &Table, columns: &Columns, row: &Row) -> Option<Definition> {
        let name = filled(row).find(|cell| cell.column == table.names);
        let has_parent = filled(row).any(|cell| matches!(columns.get(&cell.column), Some(Some((it, _))) if it.path == ["extends"]));
        let is_aside = name.is_some_and(|it| {
            is_note(&it.text)
                || totals::is_label(&it.text) && !it.text.starts_with('\'') && !has_parent
        });
        let checked = row.check_quotes(self.sheet.file).map_err(Problem::hiding_anything);
        checked.map_err(|problem| self.problems.push(problem)).ok()?;
        if is_aside || filled(row).count() < 2 {
            return None;
        }
        let mut values = Vec::new();
        for cell in row.cells.iter().filter(|cell| !value::is_blank(cell)) {
            match columns.get(&cell.column) {
                Some(column) => {
                    values.extend(column.as_ref().map(|(column, holds)| (column, *holds, cell)))
                }
                None => self.check_unheaded(table, cell),
            }
        }
        let (.., first) = values.first()?;
        let Some(name) = name else {
            let message =
                format!("this row has values, but no name under `{}`", table.section.noun());
            let help = "name it, or write `#` there if it is a note";
            self.problems.push(Problem::error(self.sheet.span(first), message).help(help));
            return None;
        };
        let (span, name) =
            (self.sheet.span(name), name.text.strip_prefix('\'').unwrap_or(&name.text));
        let first_problem = self.problems.len();
        let assignments = self.assignments(values);
        for problem in &mut self.problems[first_problem..] {
            problem.key = format!("{}.{name}.{}", table.section.key(), problem.key);
        }
        Some(Definition { name: name.into(), span, assignments })
    }

    /// Text beside the table is a note.
    fn check_unheaded(&mut self, table: &Table, cell: &Cell) {
        let span = self.sheet.span(cell);
        if self.sheet.delimiter.is_some() && cell.column >= table.header.cells.len() {
            let problem = Problem::error(span, "this row has more cells than the header");
            self.problems.push(problem.help("quote any cell that holds the delimiter"));
        } else if number::is_numeric(&cell.text) {
            let problem =
                Problem::warning(span, "this number is not read, since its column has no heading");
            let cause = format!("column {} of {:?}", cell.column, self.sheet.file);
            self.problems
                .push(problem.help("head the column, with `#` if it holds notes").caused_by(cause));
        }
    }

    fn assignments(&mut self, mut values: Vec<(&Column, Holds, &Cell)>) -> Vec<Assignment> {
        values.sort_by_key(|&(column, ..)| column);
        let is_same_list =
            |a: &Column, b: &Column| a.path == b.path && a.rank.is_some() && b.rank.is_some();
        let assignment = |cells: &[(&Column, Holds, &Cell)]| {
            let (column @ Column { path, rank, .. }, holds, cell) = cells[0];
            let (span, key) = (self.sheet.span(cell), path.join("."));
            let value =
                if rank.is_some() { self.rank_cells(cells) } else { self.value(cell, holds) };
            let value = match value.map_err(|problem| self.problems.push(problem.under(key))) {
                Ok(Value::List(ranks)) if holds == Holds::Value && !ranks.is_empty() => {
                    Value::Text(by_level(&ranks, 1))
                }
                Ok(value) => value,
                // The load has failed already, but what reads the value must still find it.
                Err(()) if matches!(holds, Holds::Param | Holds::Value) => Value::Integer(1),
                Err(()) => return None,
            };
            let key_span = column.cost().map_or(span, |_| column.heading);
            Some(Assignment { path: path.clone(), key_span, node: Node::new(value, span) })
        };
        values.chunk_by(|a, b| is_same_list(a.0, b.0)).filter_map(assignment).collect()
    }

    fn value(&self, cell: &Cell, holds: Holds) -> Result<Value, Problem> {
        let span = self.sheet.span(cell);
        value::read(cell, span, holds, self.locale).map_err(|why| match why {
            BadCell::UnsettledComma(_) => Problem::error(span, why.to_string())
                .help("write ranks as `[1, 5]` and a number as `1.5`, or save the numbers in a workbook")
                .caused_by(format!("commas in {:?}", self.sheet.file)),
            _ => Problem::error(span, why.to_string()),
        })
    }

    /// One list, from a column for each rank.
    fn rank_cells(&self, cells: &[(&Column, Holds, &Cell)]) -> Result<Value, Problem> {
        let rank = |(&(column, _, cell), rank): (&(&Column, Holds, &Cell), usize)| {
            let node = Node::new(self.value(cell, Holds::Rank)?, self.sheet.span(cell));
            let message = match node.number() {
                _ if column.rank != Some(rank) => {
                    format!("rank {rank} is empty, so no later rank can have a value")
                }
                None => format!("expected a number for this rank, found {}", node.describe()),
                Some(_) => return Ok(node),
            };
            Err(Problem::error(node.span, message))
        };
        cells.iter().zip(1..).map(rank).collect::<Result<_, _>>().map(Value::List)
    }
}

/// The formula for `ranks`, which start at level `first`. Only a parameter takes them as a list.
fn by_level(ranks: &[Node], first: usize) -> String {
    match ranks.split_at(ranks.len() / 2) {
        ([], only) => only.iter().map(Node::spell).collect(),
        (low, high) => {
            let middle = first + low.len();
            format!("if(level < {middle}, {}, {})", by_level(low, first), by_level(high, middle))
        }
    }
}
