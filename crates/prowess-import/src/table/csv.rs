//! Splits CSV into rows and cells, and finds its delimiter.

use std::cmp::Reverse;

use csv_core::{ReadFieldResult, ReaderBuilder};

use super::{Above, Cell, Row, SEARCH_ROWS, trim};

/// In order of preference. A comma is last because it also turns up inside numbers and titles.
const DELIMITERS: [u8; 4] = *b"\t;|,";

/// Text with the delimiter of its cells.
#[derive(Clone, Copy)]
pub(crate) struct Csv<'a> {
    text: &'a str,
    /// Where the rows start.
    start: usize,
    pub(crate) delimiter: u8,
}

impl<'a> Csv<'a> {
    /// Takes the delimiter that the text declares, or the one that gives top rows for which
    /// `has_header` holds or, failing that, splits the most rows.
    pub(crate) fn new(text: &'a str, has_header: impl Fn(Vec<Row>) -> bool) -> Self {
        let merit = |&delimiter: &u8| {
            let top = Vec::from_iter(Self { text, start: 0, delimiter }.rows().take(SEARCH_ROWS));
            let split_rows = top.iter().filter(|row| row.cells.len() > 1).count();
            Reverse((has_header(top), split_rows))
        };
        let guess = || (0, DELIMITERS.into_iter().min_by_key(merit).unwrap_or(b','));
        let (start, delimiter) = declared_delimiter(text).unwrap_or_else(guess);
        Self { text, start, delimiter }
    }

    /// Whether a line that is not below `header` starts as one of TOML does.
    pub(crate) fn is_toml_down_to(&self, header: &Row) -> bool {
        let end = header.cells.last().map_or(self.start, |cell| cell.bytes.end);
        self.text[self.start..end].lines().any(looks_like_toml)
    }

    /// The rows, without blank ones and comments.
    pub(crate) fn rows(&self) -> impl Iterator<Item = Row> + use<'a> {
        let (Self { text, start: mut at, delimiter }, mut number) = (*self, 0);
        let mut reader = ReaderBuilder::new().delimiter(delimiter).build();
        std::iter::from_fn(move || {
            let mut above = Above::Row;
            loop {
                let row = read_row(&mut reader, text, &mut at, delimiter, number)?;
                number = row.number;
                if row.is_comment() {
                    above = above.max(if row.is_series() {
                        Above::CommentWithNumbers
                    } else {
                        Above::Gap
                    });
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
            Some((text.len().min(line.len() + 1), delimiter))
        }
        _ => None,
    }
}

fn read_row(
    reader: &mut csv_core::Reader,
    text: &str,
    at: &mut usize,
    delimiter: u8,
    rows_above: usize,
) -> Option<Row> {
    let mut row = Row { cells: Vec::new(), above: Above::Row, number: rows_above + 1 };
    loop {
        // A quote only counts at the very start of a cell.
        let is_row_start = row.cells.is_empty();
        let is_padding = |c: char| {
            c.is_whitespace() && c != char::from(delimiter) && (c != '\n' || is_row_start)
        };
        let start = text.len() - text[*at..].trim_start_matches(is_padding).len();
        let empty_lines = text[*at..start].matches('\n').count();
        row.number += empty_lines;
        if empty_lines > 0 {
            row.above = Above::Gap;
        }
        *at = start;
        let (cell, ends_row) = read_cell(reader, text, at, delimiter)?;
        row.cells.push(Cell { column: row.cells.len(), ..cell });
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
        ..Cell::default()
    };
    Some((cell, ends_row))
}
