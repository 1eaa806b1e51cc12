//! Finds one of Unreal's tables in CSV.

use super::header::{self, Layout};
use crate::table::{Above, Cell, Csv, Row, number};

impl Cell {
    /// The two parts of `Set.Attribute`.
    pub(super) fn set_and_attribute(&self) -> Option<(&str, &str)> {
        let (set, own) = self.text.rsplit_once('.').filter(|_| !number::is_numeric(&self.text))?;
        Some((set.trim(), own.trim())).filter(|(set, own)| !set.is_empty() && !own.is_empty())
    }

    pub(super) fn names_attribute(&self) -> bool {
        self.set_and_attribute().is_some()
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
        let csv = Csv::new(text, has_known_header);
        let mut rows: Vec<_> = csv.rows().collect();
        drop_empty_columns(&mut rows);
        mark_subheadings(&mut rows);
        let at = header::position(&rows)?;
        let layout = rows[at].layout();
        let is_header_doubtful =
            matches!(layout, Some(Layout::Curves)) && header::is_doubtful(&rows, at);
        let mut rows = rows.into_iter().skip(at);
        let header = rows.next()?;
        let is_table = layout.is_some() || header.width() > 1;
        (is_expected || is_table && !csv.is_toml_down_to(&header)).then(|| Self {
            delimiter: csv.delimiter,
            layout,
            header,
            is_header_doubtful,
            rows: rows.collect(),
        })
    }
}

fn has_known_header(mut top: Vec<Row>) -> bool {
    drop_empty_columns(&mut top);
    header::position(&top).is_some_and(|at| top[at].layout().is_some())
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
