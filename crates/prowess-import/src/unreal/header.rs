//! Tells a table's header from the titles above it and from the rows below it.
//!
//! The header of a curve table is a name and numbers, like any of its rows, so the evidence is in
//! its first cell, in the order of its numbers and in the rows around it.

use crate::table::number::{self, DecimalMark};
use crate::table::{Above, Cell, Row, SEARCH_ROWS};

/// Headings for the column of row names.
const NAME_HEADINGS: [&str; 4] = ["---", "Name", "RowName", "CurveName"];
/// Other words that head a curve table, though a curve may be called one of them too.
const AXIS_HEADINGS: [&str; 13] = [
    "",
    "Attribute",
    "Curve",
    "Curves",
    "Key",
    "Level",
    "Levels",
    "Lvl",
    "Rank",
    "Row",
    "Stat",
    "Time",
    "X",
];

/// What a header says that a table holds.
#[derive(Clone, Copy)]
pub(super) enum Layout {
    Tags { tag: usize },
    Attributes { base: usize },
    Curves,
}

impl Layout {
    /// The column that every row of such a table must fill.
    pub(super) fn key_column(self) -> usize {
        match self {
            Self::Tags { tag: column } | Self::Attributes { base: column } => column,
            Self::Curves => 0,
        }
    }
}

impl Row {
    /// The table that this row would head.
    pub(super) fn layout(&self) -> Option<Layout> {
        // The first column holds row names whatever its heading, unless it is the only candidate.
        let tag = self.cells.iter().rposition(|cell| cell.is("Tag"));
        let base = self.column("BaseValue");
        let curves = self.is_series().then_some(Layout::Curves);
        base.map(|base| Layout::Attributes { base })
            .or(curves)
            .or(tag.map(|tag| Layout::Tags { tag }))
    }

    /// Whether it can be nothing but the header of one of Unreal's tables.
    pub(crate) fn is_unreal_header(&self) -> bool {
        self.has_named_columns() && self.width() > 1
            || self.starts_with_any(&NAME_HEADINGS) && self.numbers() > 0
    }

    fn has_named_columns(&self) -> bool {
        !matches!(self.layout(), None | Some(Layout::Curves))
    }

    fn starts_with_any(&self, headings: &[&str]) -> bool {
        headings.iter().any(|heading| self.cells[0].is(heading))
    }

    fn is_labelled(&self) -> bool {
        self.starts_with_any(&NAME_HEADINGS) || self.starts_with_any(&AXIS_HEADINGS)
    }

    fn xs(&self) -> Option<Vec<f64>> {
        let x = |cell: &Cell| {
            let parse = |mark| number::parse(&cell.text, mark).ok();
            parse(DecimalMark::Point).or_else(|| parse(DecimalMark::Comma))
        };
        self.filled().get(1..).filter(|cells| !cells.is_empty())?.iter().map(x).collect()
    }

    fn ascends(&self) -> bool {
        self.xs().is_some_and(|xs| xs.is_sorted_by(|a, b| a < b))
    }

    /// Whether its numbers are 0, 1, 2… or 1, 2, 3…
    fn counts(&self) -> bool {
        let counts_from =
            |xs: &[f64], first| xs.iter().zip(first..).all(|(&x, n)| x == f64::from(n));
        self.xs().is_some_and(|xs| xs.len() > 1 && (counts_from(&xs, 0) || counts_from(&xs, 1)))
    }

    /// Whether this could be the header of a curve table with `next` as its first row.
    fn could_head(&self, next: &Row) -> bool {
        self.ascends() && next.numbers() > 0 && next.width() <= self.width()
    }
}

/// Skips titles and notes, but never a table, nor a row that could be a damaged header.
pub(super) fn position(rows: &[Row]) -> Option<usize> {
    let top = &rows[..rows.len().min(SEARCH_ROWS)];
    // Rows of a word and one number are more often notes, such as a version and a year.
    let is_table = |pair: &[Row]| {
        (pair[0].width() > 2 || pair[0].is_labelled()) && pair[0].could_head(&pair[1])
    };
    let first_table = top.windows(2).position(is_table);
    let top = &top[..first_table.map_or(top.len(), |header| header + 2)];
    let find = |test: &dyn Fn(&Row) -> bool| top.iter().position(test);
    let is_certain = |at: &usize| {
        let (row, is_one_column) = (&top[*at], rows.get(at + 1).is_some_and(|it| it.width() == 1));
        row.is_unreal_header() || row.has_named_columns() && is_one_column
    };
    let table_width = top.iter().find(|row| row.numbers() > 0).map_or(0, Row::width);
    let is_possible = |row: &Row| {
        row.width() > 1 && (row.width() >= table_width || row.starts_with_any(&NAME_HEADINGS))
    };
    let is_likely = |at: &usize| {
        let is_under_words = top[..*at].iter().any(|row| row.numbers() == 0 && is_possible(row));
        let is_first_row = is_under_words && top[*at].above == Above::Row;
        top[*at].is_labelled() && top[*at].ascends() && !is_first_row
    };
    (0..top.len())
        .find(is_certain)
        .or_else(|| (0..top.len()).find(is_likely))
        .or_else(|| find(&is_possible))
        .or_else(|| find(&Row::has_named_columns))
        .or((!rows.is_empty()).then_some(0))
}

/// Whether the curve header at `at` could as well be a title or a curve.
pub(super) fn is_doubtful(rows: &[Row], at: usize) -> bool {
    let header = &rows[at];
    if header.starts_with_any(&NAME_HEADINGS) {
        false
    } else if header.is_labelled() {
        header.above == Above::Row && rows[..at].last().is_some_and(|row| row.could_head(header))
    } else {
        let is_rival = |next: &Row| {
            let stands_apart = next.above != Above::Row && is_followed(&rows[at + 1..]);
            let looks_better = next.width() > header.width() || next.counts() && !header.counts();
            next.ascends() && rows.len() > at + 2 && (stands_apart || looks_better)
        };
        !header.ascends()
            || header.above == Above::CommentWithNumbers
            || number::is_numeric(&header.cells[0].text)
            || rows.get(at + 1).is_some_and(is_rival)
    }
}

/// Whether the first of `rows` has another directly under it.
fn is_followed(rows: &[Row]) -> bool {
    rows.get(1).is_some_and(|next| next.above == Above::Row)
}

/// Whether the first of `rows`, which lie under `header`, is the header of another table.
pub(super) fn starts_table(header: &Row, layout: Layout, rows: &[Row]) -> bool {
    let row = &rows[0];
    let stands_apart = row.above != Above::Row && is_followed(rows);
    let repeats_label = !row.cells[0].text.is_empty() && row.cells[0].is(&header.cells[0].text);
    let is_labelled = repeats_label || row.starts_with_any(&NAME_HEADINGS);
    let has_dotted_name = row.cells.iter().any(Cell::names_attribute);
    match layout {
        _ if row.width() < 2 => stands_apart && row.has_named_columns(),
        _ if row.column("BaseValue").is_some() || row.cells[0].is("---") => true,
        // The first cell is a tag here, and a tag may be called `Name`.
        Layout::Tags { tag: 0 } => {
            repeats_label
                || stands_apart && (is_labelled || row.has_named_columns() || row.counts())
        }
        Layout::Tags { .. } | Layout::Attributes { .. } if has_dotted_name => false,
        Layout::Tags { tag } => {
            let is_number = row.cells.get(tag).is_some_and(|cell| number::is_numeric(&cell.text));
            is_labelled
                || row.cells[0].is("Tag")
                || stands_apart && (is_number || row.has_named_columns())
        }
        Layout::Attributes { .. } => is_labelled || stands_apart || row.has_named_columns(),
        Layout::Curves => {
            let is_like_header =
                row.is_labelled() || !header.is_labelled() || row.xs() == header.xs();
            is_labelled
                || row.has_named_columns()
                || stands_apart && (row.numbers() == 0 || row.ascends() && is_like_header)
        }
    }
}

/// Whether the first of `rows` is read as a curve although it could head another table.
pub(super) fn may_start_table(rows: &[Row]) -> bool {
    !rows[0].cells[0].text.is_empty()
        && rows[0].is_labelled()
        && rows[0].ascends()
        && is_followed(rows)
}
