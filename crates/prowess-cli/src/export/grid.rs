//! Lays rows out under their headings, as CSV or as a workbook.

use std::collections::{BTreeMap, BTreeSet};

use prowess::sheets::{Exported, ExportedRow, Section, column_order};
use rust_xlsxwriter::{ColNum, Format, Workbook, XlsxError};

use super::ExportError;

/// A sheet has these columns even if no row fills them, so that a designer can.
const ALWAYS: [&str; 3] = ["extends", "name", "description"];
const WIDEST_COLUMN_PIXELS: u32 = 420;

/// The comments that stood beside the values of each definition.
pub(super) type Notes = BTreeMap<(Section, String), Vec<String>>;

#[derive(Clone, Copy)]
pub(super) enum SheetFormat {
    Csv,
    Xlsx,
}

impl SheetFormat {
    pub(super) fn write(self, grids: &[Grid]) -> Result<Vec<u8>, ExportError> {
        match self {
            // Without the byte order mark, Excel reads UTF-8 in the system's code page.
            Self::Csv => Ok(format!("\u{FEFF}{}", to_csv(grids)?).into_bytes()),
            Self::Xlsx => Ok(to_xlsx(grids)?),
        }
    }
}

/// The table of one kind of definition, with its header first.
pub(super) struct Grid {
    section: Section,
    rows: Vec<Vec<Option<Exported>>>,
}

impl Grid {
    pub(super) fn all(rows: &[ExportedRow], notes: &Notes) -> Vec<Self> {
        rows.chunk_by(|a, b| a.section == b.section).map(|rows| Self::new(rows, notes)).collect()
    }

    fn new(rows: &[ExportedRow], notes: &Notes) -> Self {
        let section = rows[0].section;
        let used = rows.iter().flat_map(|row| &row.cells).map(|cell| &*cell.heading);
        let mut headings = Vec::from_iter(BTreeSet::from_iter(used.chain(ALWAYS)));
        headings.sort_by_key(|heading| column_order(heading));
        let text = |text: &str| Some(Exported::Text(text.into()));
        let header = [section.noun()].into_iter().chain(headings.iter().copied()).chain(["notes"]);
        let line = |row: &ExportedRow| {
            let value =
                |heading: &&str| row.cells.iter().find(|it| it.heading == *heading)?.value.clone();
            let note = notes.get(&(section, row.name.clone())).and_then(|it| text(&it.join("\n")));
            [text(&row.label)].into_iter().chain(headings.iter().map(value)).chain([note]).collect()
        };
        Self {
            section,
            rows: [header.map(text).collect()].into_iter().chain(rows.iter().map(line)).collect(),
        }
    }
}

/// One table under another.
pub(super) fn to_csv(grids: &[Grid]) -> Result<String, csv::Error> {
    let spell = |cell: &Option<Exported>| cell.as_ref().map(Exported::to_csv).unwrap_or_default();
    let width = grids.iter().map(|grid| grid.rows[0].len()).max().unwrap_or(0);
    let mut bytes = Vec::new();
    let mut writer =
        csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer(&mut bytes);
    let gap = [Vec::new()];
    for row in grids.iter().flat_map(|grid| gap.iter().chain(&grid.rows)).skip(1) {
        writer.write_record(row.iter().chain(std::iter::repeat(&None)).take(width).map(spell))?;
    }
    writer.flush()?;
    drop(writer);
    Ok(String::from_utf8_lossy(&bytes).into())
}

/// A worksheet for each table.
fn to_xlsx(grids: &[Grid]) -> Result<Vec<u8>, XlsxError> {
    let mut workbook = Workbook::new();
    // The prefix keeps text from becoming a formula when its cell is edited.
    let (plain, bold, quoted) =
        (Format::new(), Format::new().set_bold(), Format::new().set_quote_prefix());
    for grid in grids {
        let sheet =
            workbook.add_worksheet().set_name(["Abilities", "Effects"][grid.section as usize])?;
        for (cells, row) in grid.rows.iter().zip(0..) {
            for (column, cell) in cells.iter().enumerate() {
                let column = ColNum::try_from(column).or(Err(XlsxError::RowColumnLimitError))?;
                match cell {
                    None => continue,
                    Some(Exported::Number(number)) => sheet.write_number(row, column, *number),
                    Some(Exported::Flag(flag)) => sheet.write_boolean(row, column, *flag),
                    Some(cell @ Exported::Text(text)) => {
                        let format = match row {
                            0 => &bold,
                            _ if cell.needs_quoting() || text.starts_with('\'') => &quoted,
                            _ => &plain,
                        };
                        sheet.write_string_with_format(row, column, text, format)
                    }
                }?;
            }
        }
        sheet.set_freeze_panes(1, 1)?.set_autofit_max_width(WIDEST_COLUMN_PIXELS).autofit();
    }
    workbook.save_to_buffer()
}
