//! Splits CSV into rows and cells, and finds its delimiter.

use std::cmp::Reverse;
use std::ops::Range;

use csv_core::{ReadFieldResult, ReaderBuilder};

use super::header::{self, Layout};
use super::{number, trim};

/// In order of preference. A comma is last because it also turns up inside numbers and titles.
const DELIMITERS: [u8; 4] = *b"\t;|,";

pub(super) struct Cell {
    pub(super) text: String,
    pub(super) bytes: Range<usize>,
    /// It opens a quote and does not end with the closing one, so it may have swallowed others.
    pub(super) is_unclosed: bool,
}

impl Cell {
    /// Whether it says `heading`, whatever the case and spaces.
    pub(super) fn is(&self, heading: &str) -> bool {
        fn letters(text: &str) -> impl Iterator<Item = u8> {
            text.bytes().filter(|byte| !b" _".contains(byte)).map(|byte| byte.to_ascii_lowercase())
        }
        letters(&self.text).eq(letters(heading))
    }

    /// The two parts of `Set.Attribute`.
    pub(super) fn set_and_attribute(&self) -> Option<(&str, &str)> {
        let (set, own) = self.text.rsplit_once('.').filter(|_| !number::is_numeric(&self.text))?;
        Some((set.trim(), own.trim())).filter(|(set, own)| !set.is_empty() && !own.is_empty())
    }

    pub(super) fn names_attribute(&self) -> bool {
        self.set_and_attribute().is_some()
    }
}

/// What lies directly above a row.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Above {
    Row,
    /// Empty rows, comments or a subheading.
    Gap,
    /// A comment that could be the header of a curve table.
    CommentWithNumbers,
}

/// A row with at least one cell that is not empty.
pub(super) struct Row {
    pub(super) cells: Vec<Cell>,
    pub(super) above: Above,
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
        self.cells.iter().position(|cell| cell.is(heading))
    }

    /// A name may start with `#`, as in `# of hits`, so such a row is only a comment without numbers.
    pub(super) fn is_comment(&self) -> bool {
        let first = self.cells.iter().map(|cell| &cell.text).find(|text| !text.is_empty());
        first.is_some_and(|text| {
            let is_note =
                text.starts_with("# ") || text.starts_with(['#', ';']) && self.width() == 1;
            text.starts_with("//") || is_note && self.numbers() == 0
        })
    }

    /// How many cells after the first are numbers.
    pub(super) fn numbers(&self) -> usize {
        self.cells.iter().skip(1).filter(|cell| number::is_numeric(&cell.text)).count()
    }
}

pub(crate) struct Sheet {
    pub(super) delimiter: u8,
    /// `None` if the header is not one that is known.
    pub(super) layout: Option<Layout>,
    pub(super) header: Row,
    /// Another row could be the header as well.
    pub(super) is_header_doubtful: bool,
    pub(super) rows: Vec<Row>,
}

impl Sheet {
    /// The table in `text`. Unless one `is_expected`, text that starts like TOML has none.
    pub(crate) fn find(text: &str, is_expected: bool) -> Option<Self> {
        let (start, delimiter) = match declared_delimiter(text) {
            Some(declared) => declared,
            None => (0, guess_delimiter(text)),
        };
        let mut rows: Vec<_> = split(text, start, delimiter).collect();
        drop_empty_columns(&mut rows);
        mark_subheadings(&mut rows);
        let at = header::position(&rows)?;
        let layout = rows[at].layout();
        let is_header_doubtful =
            matches!(layout, Some(Layout::Curves)) && header::is_doubtful(&rows, at);
        let mut rows = rows.into_iter().skip(at);
        let header = rows.next()?;
        let top = &text[start..header.cells.last()?.bytes.end];
        let is_table = layout.is_some() || header.width() > 1;
        (is_expected || is_table && !top.lines().any(looks_like_toml)).then(|| Self {
            delimiter,
            layout,
            header,
            is_header_doubtful,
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
        let mut rows: Vec<_> = split(text, 0, delimiter).take(header::SEARCH_ROWS).collect();
        let split_rows = rows.iter().filter(|row| row.cells.len() > 1).count();
        drop_empty_columns(&mut rows);
        let header = header::position(&rows).map(|at| &rows[at]);
        let is_known = header.is_some_and(|row| row.layout().is_some());
        Reverse((is_known, split_rows))
    };
    DELIMITERS.into_iter().min_by_key(merit).unwrap_or(b',')
}

/// Drops the margin on the left and the spacers between columns.
fn drop_empty_columns(rows: &mut [Row]) {
    let mut is_used = vec![false; rows.iter().map(Row::width).max().unwrap_or(0)];
    for row in &*rows {
        is_used.iter_mut().zip(&row.cells).for_each(|(used, cell)| *used |= !cell.text.is_empty());
    }
    // Numbers on the left edge mean that the column of names is empty, not that there is a margin.
    let margin = is_used.iter().take_while(|&&used| !used).count();
    if margin > 0 && rows.last().is_some_and(|row| number::is_numeric(&row.cells[margin].text)) {
        is_used[margin - 1] = true;
    }
    for row in rows {
        let mut is_used = is_used.iter();
        row.cells.retain(|_| is_used.next() != Some(&false));
    }
}

/// A lone cell above a row of numbers sets that row apart, as an empty row does.
fn mark_subheadings(rows: &mut [Row]) {
    for at in 1..rows.len() {
        if rows[at - 1].width() == 1 && rows[at].numbers() > 0 {
            rows[at].above = rows[at].above.max(Above::Gap);
        }
    }
}

/// The rows from byte `at` on, without blank ones and comments.
fn split(text: &str, mut at: usize, delimiter: u8) -> impl Iterator<Item = Row> {
    let mut reader = ReaderBuilder::new().delimiter(delimiter).build();
    std::iter::from_fn(move || {
        let mut above = Above::Row;
        loop {
            let row = read_row(&mut reader, text, &mut at, delimiter)?;
            if row.is_comment() {
                let has_numbers = matches!(row.layout(), Some(Layout::Curves));
                above = above.max(if has_numbers { Above::CommentWithNumbers } else { Above::Gap });
                // A stray quote in a comment must not swallow the rows under it.
                if let Some(cell) = row.cells.iter().find(|cell| cell.is_unclosed) {
                    let start = cell.bytes.start;
                    at = text[start..].find('\n').map_or(text.len(), |end| start + end + 1);
                    reader.reset();
                }
            } else if row.width() == 0 {
                above = above.max(Above::Gap);
            } else {
                return Some(Row { above: above.max(row.above), ..row });
            }
        }
    })
}

fn read_row(
    reader: &mut csv_core::Reader,
    text: &str,
    at: &mut usize,
    delimiter: u8,
) -> Option<Row> {
    let mut row = Row { cells: Vec::new(), above: Above::Row };
    loop {
        // A quote only counts at the very start of a cell.
        let is_row_start = row.cells.is_empty();
        let is_padding = |c: char| {
            c.is_whitespace() && c != char::from(delimiter) && (c != '\n' || is_row_start)
        };
        let start = text.len() - text[*at..].trim_start_matches(is_padding).len();
        if text[*at..start].contains('\n') {
            row.above = Above::Gap;
        }
        *at = start;
        let (cell, ends_row) = read_cell(reader, text, at, delimiter)?;
        row.cells.push(cell);
        if ends_row {
            return Some(row);
        }
    }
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
