//! Rows and cells, whatever kind of file they came from.

use std::ops::Range;

use prowess_base::source::{FileId, Problem, Span};

use super::number;

/// What a cell holds. In CSV that is always text, which may spell a number.
#[derive(Clone, Copy, Default, PartialEq)]
#[cfg_attr(target_os = "unknown", expect(dead_code, reason = "it reads no workbooks"))]
pub(crate) enum CellKind {
    #[default]
    Text,
    Number(f64),
    Flag(bool),
    Date,
    /// Such as `#REF!`.
    Error,
    /// A spreadsheet's formula that was saved without its result.
    Uncalculated,
}

#[derive(Default)]
pub(crate) struct Cell {
    pub(crate) text: String,
    pub(crate) kind: CellKind,
    pub(crate) bytes: Range<usize>,
    /// From 0.
    pub(crate) column: usize,
    /// It opens a quote and does not end with the closing one, so it may have swallowed others.
    pub(crate) is_unclosed: bool,
}

impl Cell {
    /// Whether it says `heading`, whatever the case and spaces.
    pub(crate) fn is(&self, heading: &str) -> bool {
        fn letters(text: &str) -> impl Iterator<Item = u8> {
            text.bytes().filter(|byte| !b" _".contains(byte)).map(|byte| byte.to_ascii_lowercase())
        }
        letters(&self.text).eq(letters(heading))
    }
}

/// What lies directly above a row.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Above {
    Row,
    /// Empty rows, comments or a subheading.
    Gap,
    /// A comment that could be the header of a curve table.
    CommentWithNumbers,
}

/// A row with at least one cell that is not empty.
pub(crate) struct Row {
    pub(crate) cells: Vec<Cell>,
    pub(crate) above: Above,
    /// As a spreadsheet shows it, from 1.
    pub(crate) number: usize,
}

impl Row {
    /// The number of cells, without the empty ones at the end.
    pub(crate) fn width(&self) -> usize {
        self.cells.iter().rposition(|cell| !cell.text.is_empty()).map_or(0, |last| last + 1)
    }

    pub(crate) fn filled(&self) -> &[Cell] {
        &self.cells[..self.width()]
    }

    /// The first column called `heading`, whatever its case and spaces.
    pub(crate) fn column(&self, heading: &str) -> Option<usize> {
        self.cells.iter().position(|cell| cell.is(heading))
    }

    /// A name may start with `#`, as in `# of hits`, so such a row is only a comment without numbers.
    pub(crate) fn is_comment(&self) -> bool {
        let first = self.cells.iter().map(|cell| &cell.text).find(|text| !text.is_empty());
        first.is_some_and(|text| {
            let is_note =
                text.starts_with("# ") || text.starts_with(['#', ';']) && self.width() == 1;
            text.starts_with("//") || is_note && self.numbers() == 0
        })
    }

    pub(crate) fn check_quotes(&self, file: FileId) -> Result<(), Problem> {
        let Some(cell) = self.cells.iter().find(|cell| cell.is_unclosed) else { return Ok(()) };
        let message = "this cell opens a quote that is not closed at its end";
        let help = "close the quote, and write a quote inside a cell twice";
        Err(Problem::error(Span::of(file, cell.bytes.clone()), message).help(help))
    }

    /// Whether it is a name, and then numbers only.
    pub(crate) fn is_series(&self) -> bool {
        self.numbers() > 0 && self.numbers() + 1 == self.width()
    }

    /// How many cells after the first are numbers.
    pub(crate) fn numbers(&self) -> usize {
        self.cells.iter().skip(1).filter(|cell| number::is_numeric(&cell.text)).count()
    }
}

/// One sheet of a workbook.
pub(crate) struct Worksheet {
    pub(crate) name: String,
    /// A line for each row, which the cells' bytes refer to.
    pub(crate) text: String,
    /// Without empty rows and cells.
    pub(crate) rows: Vec<Row>,
}
