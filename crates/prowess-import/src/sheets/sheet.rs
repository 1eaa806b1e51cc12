//! Finds the tables of abilities and effects in a sheet.

use prowess_base::source::{CellStart, FileId, Problem, SourceFiles, Span};

use super::{Section, heads_notes};
use crate::table::{Above, Cell, Csv, Row, SEARCH_ROWS, Worksheet, number};

/// A CSV file or a worksheet, from its first header down.
pub struct Sheet {
    pub(super) file: FileId,
    /// A worksheet has none.
    pub(super) delimiter: Option<u8>,
    pub(super) tables: Vec<Table>,
}

pub(super) struct Table {
    pub(super) section: Section,
    /// The column that holds the rows' names.
    pub(super) names: usize,
    pub(super) header: Row,
    pub(super) rows: Vec<Row>,
}

impl Sheet {
    /// The sheet in `text`. Unless a table `is_expected`, text that starts like TOML has none.
    pub(crate) fn in_csv(
        file: FileId,
        text: &str,
        is_expected: bool,
        files: &mut SourceFiles,
    ) -> Option<Self> {
        let csv = Csv::new(text, |top| first_header(&top).is_some());
        let top = Vec::from_iter(csv.rows().take(SEARCH_ROWS));
        let at = first_header(&top).filter(|&at| is_expected || !csv.is_toml_down_to(&top[at]))?;
        let rows = Vec::from_iter(csv.rows());
        files.set_cells(file, None, cell_starts(&rows));
        Some(Self {
            file,
            delimiter: Some(csv.delimiter),
            tables: tables(rows.into_iter().skip(at)),
        })
    }

    /// Warns of a worksheet that is passed over, unless its name says that it holds notes.
    pub(crate) fn in_workbook(
        file: FileId,
        Worksheet { name, mut rows, .. }: Worksheet,
        files: &mut SourceFiles,
        problems: &mut Vec<Problem>,
    ) -> Option<Self> {
        files.set_cells(file, Some(&name), cell_starts(&rows));
        rows.retain(|row| !row.is_comment());
        let first = rows.first().filter(|_| !heads_notes(&name))?.cells.first()?;
        let Some(at) = first_header(&rows[..rows.len().min(SEARCH_ROWS)]) else {
            let message =
                "this worksheet is not read, since it has no `ability` or `effect` column";
            let help = "head the column of names so, or start the worksheet's name with `#`";
            problems
                .push(Problem::warning(Span::of(file, first.bytes.clone()), message).help(help));
            return None;
        };
        Some(Self { file, delimiter: None, tables: tables(rows.into_iter().skip(at)) })
    }

    pub(super) fn span(&self, cell: &Cell) -> Span {
        Span::of(self.file, cell.bytes.clone())
    }
}

pub(super) fn filled(row: &Row) -> impl Iterator<Item = &Cell> {
    row.cells.iter().filter(|cell| !cell.text.is_empty())
}

fn cell_starts(rows: &[Row]) -> Vec<CellStart> {
    let start = |row: &Row, cell: &Cell| CellStart {
        byte: cell.bytes.start,
        row: row.number,
        column: cell.column + 1,
    };
    rows.iter().flat_map(|row| filled(row).map(move |cell| start(row, cell))).collect()
}

/// What the rows under `row` would define, with the heading that says so.
fn heads(row: &Row) -> Option<(Section, &Cell)> {
    let is_words =
        || filled(row).count() > 1 && !filled(row).any(|it| number::is_numeric(&it.text));
    let section =
        |cell: &Cell| Section::ALL.into_iter().find(|it| cell.is(it.noun()) || cell.is(it.key()));
    filled(row).find_map(|cell| Some((section(cell)?, cell))).filter(|_| is_words())
}

/// `Ability` is also a tag in a tag table, and `Abilities` a title above any table.
fn first_header(top: &[Row]) -> Option<usize> {
    let unreal = top.iter().position(Row::is_unreal_header);
    let top = &top[..unreal.map_or(top.len(), |at| at.saturating_sub(1))];
    let is_singular = |row| heads(row).is_some_and(|(section, cell)| cell.is(section.noun()));
    let is_wide = |at: usize| top.get(at + 1).is_none_or(|next| next.width() <= top[at].width());
    let plural = || (0..top.len()).find(|&at| heads(&top[at]).is_some() && is_wide(at));
    match (top.iter().position(is_singular), plural()) {
        // A label with its value, as in `Sheet: Abilities`, is a title.
        (Some(singular), Some(plural)) if top[plural].width() > 2 => Some(singular.min(plural)),
        (singular, plural) => singular.or(plural),
    }
}

/// Each header starts a table. A parent or a value may be called `Effect` too, so a later header
/// has that word in the column of names, or first after a gap.
fn tables(rows: impl Iterator<Item = Row>) -> Vec<Table> {
    let mut tables: Vec<Table> = Vec::new();
    for row in rows {
        let first_after_gap =
            filled(&row).next().filter(|_| row.above != Above::Row).map(|it| it.column);
        let starts =
            heads(&row).map(|(section, cell)| (section, cell.column)).filter(|&(_, names)| {
                tables.last().is_none_or(|last| last.names == names)
                    || first_after_gap == Some(names)
            });
        match (starts, tables.last_mut()) {
            (Some((section, names)), _) => {
                tables.push(Table { section, names, header: row, rows: Vec::new() })
            }
            (None, Some(table)) => table.rows.push(row),
            (None, None) => {}
        }
    }
    tables
}
