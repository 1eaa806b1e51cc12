//! Reads the worksheets of an `.xlsx` or `.ods` workbook as rows.

use std::collections::BTreeMap;
use std::io::{BufReader, Cursor, Read};

use calamine::{Data, DataRef, Ods, Reader, SheetType, Xlsx};

use super::ods_extras::{self, Extras, Merge};
use super::{Above, Cell, CellKind, Row, Worksheet, trim};
use crate::decode::tidy;
use crate::files::MAX_FILE_BYTES;

const MOST_UNPACKED_BYTES: usize = 8 * MAX_FILE_BYTES;
const MOST_CELLS: usize = 1_000_000;

/// Why a workbook cannot be read.
#[derive(Debug, thiserror::Error)]
pub(crate) enum BadWorkbook {
    #[error("it is a damaged or half-saved workbook ({0})")]
    Zip(#[from] zip::result::ZipError),
    #[error("it is not an .xlsx or .ods workbook, or is damaged ({0})")]
    Xlsx(#[from] calamine::XlsxError),
    #[error("it is not an .xlsx or .ods workbook, or is damaged ({0})")]
    Ods(#[from] calamine::OdsError),
    #[error("the workbook holds too much; split it into several")]
    TooLarge,
}

/// The cells of one worksheet by row and column, from 0.
type Cells = BTreeMap<(usize, usize), (String, CellKind)>;

pub(crate) fn read(bytes: &[u8]) -> Result<Vec<Worksheet>, BadWorkbook> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes))?;
    if archive.decompressed_size().is_some_and(|size| size > MOST_UNPACKED_BYTES as u128) {
        return Err(BadWorkbook::TooLarge);
    }
    let budget = Budget { cells: MOST_CELLS, bytes: MAX_FILE_BYTES };
    match archive.index_for_name("content.xml") {
        Some(at) => read_ods(bytes, archive.by_index(at)?, budget),
        None => read_xlsx(bytes, budget),
    }
}

/// What the rest of a workbook may hold. A few bytes of one can repeat a cell any number of times.
struct Budget {
    cells: usize,
    bytes: usize,
}

impl Budget {
    fn spend(&mut self, cell: (String, CellKind)) -> Result<(String, CellKind), BadWorkbook> {
        let left = self.cells.checked_sub(1).zip(self.bytes.checked_sub(cell.0.len()));
        (self.cells, self.bytes) = left.ok_or(BadWorkbook::TooLarge)?;
        Ok(cell)
    }

    /// Only the top cell holds the value that all the merged rows show.
    fn fill(&mut self, cells: &mut Cells, merge: Merge) -> Result<(), BadWorkbook> {
        let Some(held) = cells.get(&(merge.top, merge.column)).cloned() else { return Ok(()) };
        for row in merge.top + 1..=merge.bottom {
            cells.insert((row, merge.column), self.spend(held.clone())?);
        }
        Ok(())
    }
}

fn read_xlsx(bytes: &[u8], mut budget: Budget) -> Result<Vec<Worksheet>, BadWorkbook> {
    let mut workbook = Xlsx::new(Cursor::new(bytes))?;
    let mut worksheets = Vec::new();
    for sheet in workbook.sheets_metadata().to_vec() {
        if sheet.typ != SheetType::WorkSheet {
            continue;
        }
        let mut cells = Cells::new();
        let mut reader = workbook.worksheet_cells_reader(&sheet.name)?;
        while let Some(cell) = reader.next_cell_with_formula_metadata()? {
            let held = match (cell.value, cell.formula) {
                (DataRef::Empty, Some(_)) => Some(uncalculated()),
                (value, _) => convert(&value.into()),
            };
            if let Some(held) = held {
                cells.insert((cell.pos.0 as usize, cell.pos.1 as usize), budget.spend(held)?);
            }
        }
        drop(reader);
        for merged in workbook.merge_cells_by_sheet_name(&sheet.name)? {
            let (top, column) = (merged.start.0 as usize, merged.start.1 as usize);
            budget.fill(&mut cells, Merge { top, bottom: merged.end.0 as usize, column })?;
        }
        worksheets.push(Worksheet::new(sheet.name, cells));
    }
    Ok(worksheets)
}

fn read_ods(
    bytes: &[u8],
    content: impl Read,
    mut budget: Budget,
) -> Result<Vec<Worksheet>, BadWorkbook> {
    let mut workbook = Ods::new(Cursor::new(bytes))?;
    let extras = ods_extras::read(BufReader::new(content)).map_err(calamine::OdsError::Xml)?;
    let (mut extras, mut worksheets) = (extras.into_iter(), Vec::new());
    for name in workbook.sheet_names() {
        let (range, mut cells) = (workbook.worksheet_range(&name)?, Cells::new());
        let (top, left) = range.start().unwrap_or_default();
        for (row, column, value) in range.used_cells() {
            if let Some(held) = convert(value) {
                cells.insert((top as usize + row, left as usize + column), budget.spend(held)?);
            }
        }
        let Extras { merges, bare_formulas } = extras.next().unwrap_or_default();
        for at in bare_formulas {
            cells.entry(at).or_insert(budget.spend(uncalculated())?);
        }
        for merge in merges {
            budget.fill(&mut cells, merge)?;
        }
        worksheets.push(Worksheet::new(name, cells));
    }
    Ok(worksheets)
}

fn uncalculated() -> (String, CellKind) {
    ("=".into(), CellKind::Uncalculated)
}

fn convert(value: &Data) -> Option<(String, CellKind)> {
    let kind = match *value {
        Data::Int(number) => CellKind::Number(number as f64),
        Data::Float(number) => CellKind::Number(number),
        Data::Bool(flag) => CellKind::Flag(flag),
        Data::DateTime(_) | Data::DateTimeIso(_) | Data::DurationIso(_) => CellKind::Date,
        Data::Error(_) => CellKind::Error,
        Data::String(_) | Data::Empty => CellKind::Text,
    };
    let text = String::from(trim(&tidy(&value.to_string())));
    (!text.is_empty()).then_some((text, kind))
}

impl Worksheet {
    fn new(name: String, cells: Cells) -> Self {
        let (mut all, mut rows) = (String::new(), Vec::<Row>::new());
        for ((row, column), (text, kind)) in cells {
            let last = rows.last().map_or(0, |last| last.number);
            if last == row + 1 {
                all += " | ";
            } else {
                all.extend((last > 0).then_some('\n'));
                let above = if last == row { Above::Row } else { Above::Gap };
                rows.push(Row { cells: Vec::new(), above, number: row + 1 });
            }
            let bytes = all.len()..all.len() + text.len();
            all += &text.replace('\n', " ");
            if let Some(row) = rows.last_mut() {
                row.cells.push(Cell { text, kind, bytes, column, is_unclosed: false });
            }
        }
        Self { name, text: all, rows }
    }
}
