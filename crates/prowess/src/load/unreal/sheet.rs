//! Splits CSV into cells, and finds its delimiter and its header.

use std::cmp::Reverse;
use std::ops::Range;

use csv_core::{ReadFieldResult, ReaderBuilder};

use super::{number, trim};

/// In order of preference. A comma is last because it also turns up inside numbers and titles.
const DELIMITERS: [u8; 4] = *b"\t;|,";

/// How far down the header may be.
const HEADER_SEARCH_ROWS: usize = 50;

pub(super) struct Cell {
    pub(super) text: String,
    pub(super) bytes: Range<usize>,
    /// It opens a quote and does not end with the closing one, so it may have swallowed others.
    pub(super) is_unclosed: bool,
}

/// A row with at least one cell that is not empty.
pub(super) struct Row {
    pub(super) cells: Vec<Cell>,
}

impl Row {
    /// The number of cells, without the empty ones at the end.
    pub(super) fn width(&self) -> usize {
        self.cells.iter().rposition(|cell| !cell.text.is_empty()).map_or(0, |last| last + 1)
    }

    pub(super) fn filled(&self) -> &[Cell] {
        &self.cells[..self.width()]
    }

    /// The first column called `heading`, whatever its case and spaces.
    pub(super) fn column(&self, heading: &str) -> Option<usize> {
        self.cells.iter().position(|cell| is_heading(cell, heading))
    }

    fn is_comment(&self) -> bool {
        self.cells[0].text.starts_with("# ") && self.numbers() == 0
    }

    fn numbers(&self) -> usize {
        self.cells.iter().skip(1).filter(|cell| number::is_numeric(&cell.text)).count()
    }

    fn layout(&self) -> Option<Layout> {
        let is_curve_header = || self.numbers() > 0 && self.numbers() + 1 == self.width();
        // The first column holds row names whatever its heading, unless it is the only candidate.
        let tag = self.cells.iter().rposition(|cell| is_heading(cell, "Tag"));
        let base = self.column("BaseValue");
        let curves = is_curve_header().then_some(Layout::Curves);
        base.map(|base| Layout::Attributes { base })
            .or(curves)
            .or(tag.map(|tag| Layout::Tags { tag }))
    }
}

pub(super) fn is_heading(cell: &Cell, heading: &str) -> bool {
    cell.text.replace([' ', '_'], "").eq_ignore_ascii_case(heading)
}

/// What a header says that a table holds.
#[derive(Clone, Copy)]
pub(super) enum Layout {
    Tags { tag: usize },
    Attributes { base: usize },
    Curves,
}

pub(in crate::load) struct Sheet {
    pub(super) delimiter: u8,
    /// `None` if the header is not one that is known.
    pub(super) layout: Option<Layout>,
    pub(super) header: Row,
    pub(super) rows: Vec<Row>,
}

impl Sheet {
    /// The table in `text`. Unless one `is_expected`, text that starts like TOML has none.
    pub(in crate::load) fn find(text: &str, is_expected: bool) -> Option<Self> {
        let (start, delimiter) = match declared_delimiter(text) {
            Some(declared) => declared,
            None => (0, guess_delimiter(text)),
        };
        let mut rows: Vec<_> = split(text, start, delimiter).collect();
        drop_margin(&mut rows);
        let at = header_position(&rows)?;
        let mut rows = rows.into_iter().skip(at);
        let header = rows.next()?;
        let layout = header.layout();
        let top = &text[start..header.cells.last()?.bytes.end];
        let is_table = layout.is_some() || header.width() > 1;
        (is_expected || is_table && !top.lines().any(looks_like_toml)).then(|| Self {
            delimiter,
            layout,
            header,
            rows: rows.collect(),
        })
    }
}

fn looks_like_toml(line: &str) -> bool {
    let line = line.trim_start();
    let is_key = |key: &str| !key.is_empty() && !key.bytes().any(|byte| DELIMITERS.contains(&byte));
    !line.starts_with('#')
        && (line.starts_with('[')
            || line.split_once('=').is_some_and(|(key, _)| is_key(key.trim())))
}

/// Reads a first line such as `sep=;`, and says where the rest starts.
fn declared_delimiter(text: &str) -> Option<(usize, u8)> {
    let line = text.lines().next()?;
    match line.trim_matches([' ', '"']).as_bytes().split_at_checked(4)? {
        (word, &[delimiter, ..]) if word.eq_ignore_ascii_case(b"sep=") && delimiter.is_ascii() => {
            Some((line.len(), delimiter))
        }
        _ => None,
    }
}

/// The delimiter that gives a known header or, failing that, splits the most rows.
fn guess_delimiter(text: &str) -> u8 {
    let merit = |&delimiter: &u8| {
        let mut rows: Vec<_> = split(text, 0, delimiter).take(HEADER_SEARCH_ROWS).collect();
        let split_rows = rows.iter().filter(|row| row.cells.len() > 1).count();
        drop_margin(&mut rows);
        let header = header_position(&rows).map(|at| &rows[at]);
        let is_known = header.is_some_and(|row| row.layout().is_some());
        Reverse((is_known, split_rows))
    };
    DELIMITERS.into_iter().min_by_key(merit).unwrap_or(b',')
}

/// Drops the columns on the left that are empty all the way down.
fn drop_margin(rows: &mut [Row]) {
    let indent = |row: &Row| row.cells.iter().take_while(|cell| cell.text.is_empty()).count();
    let margin = rows.iter().map(indent).min().unwrap_or(0);
    // Numbers on the left edge mean that the column of names is empty, not that there is a margin.
    if rows.last().is_some_and(|row| !number::is_numeric(&row.cells[margin].text)) {
        rows.iter_mut().for_each(|row| drop(row.cells.drain(..margin)));
    }
}

/// Skips titles and notes.
///
/// A row of curve values looks just like a curve header, so a row that could be a damaged header
/// is never skipped in favour of one.
fn header_position(rows: &[Row]) -> Option<usize> {
    let top = &rows[..rows.len().min(HEADER_SEARCH_ROWS)];
    let is_named = |row: &Row| !matches!(row.layout(), None | Some(Layout::Curves));
    let table_width = top.iter().filter(|row| row.numbers() > 0).map(Row::width).min();
    let is_curve_header = |row: &Row| {
        let is_wide = row.width() > 1 && row.width() >= table_width.unwrap_or(0);
        is_wide || row.width() > 1 && row.cells[0].text == "---"
    };
    let named = top.iter().position(|row| is_named(row) && row.width() > 1);
    named
        .or_else(|| top.iter().position(is_curve_header))
        .or_else(|| top.iter().position(is_named))
        .or((!rows.is_empty()).then_some(0))
}

/// The rows from byte `at` on, without blank ones and `#` comments.
fn split(text: &str, mut at: usize, delimiter: u8) -> impl Iterator<Item = Row> {
    let mut reader = ReaderBuilder::new().delimiter(delimiter).build();
    let next_row = move || {
        let mut cells = Vec::new();
        loop {
            // A quote only counts at the very start of a cell.
            let is_row_start = cells.is_empty();
            let is_padding = |c: char| {
                c.is_whitespace() && c != char::from(delimiter) && (c != '\n' || is_row_start)
            };
            at = text.len() - text[at..].trim_start_matches(is_padding).len();
            let (cell, ends_row) = read_cell(&mut reader, text, &mut at, delimiter)?;
            cells.push(cell);
            if ends_row {
                return Some(Row { cells });
            }
        }
    };
    std::iter::from_fn(next_row).filter(|row| row.width() > 0 && !row.is_comment())
}

fn read_cell(
    reader: &mut csv_core::Reader,
    text: &str,
    at: &mut usize,
    delimiter: u8,
) -> Option<(Cell, bool)> {
    let (start, mut unquoted, mut chunk) = (*at, Vec::new(), [0; 64]);
    let ends_row = loop {
        let (result, read, written) = reader.read_field(&text.as_bytes()[*at..], &mut chunk);
        *at += read;
        unquoted.extend_from_slice(&chunk[..written]);
        match result {
            ReadFieldResult::InputEmpty | ReadFieldResult::OutputFull => {}
            ReadFieldResult::Field { record_end } => break record_end,
            ReadFieldResult::End => return None,
        }
    };
    let raw = &text[start..*at];
    let raw = raw.strip_suffix(char::from(delimiter)).unwrap_or(raw).trim_end();
    let is_closed = raw.ends_with('"') && raw.matches('"').count().is_multiple_of(2);
    let cell = Cell {
        text: trim(&String::from_utf8_lossy(&unquoted)).into(),
        bytes: start..start + raw.len(),
        is_unclosed: raw.starts_with('"') && !is_closed,
    };
    Some((cell, ends_row))
}
