//! Tables as spreadsheets save them, before anything is known of what they hold.

mod csv;
pub(crate) mod number;
#[cfg(not(target_os = "unknown"))]
mod ods_extras;
mod row;
pub(crate) mod totals;
#[cfg(not(target_os = "unknown"))]
pub(crate) mod workbook;

/// In plain WebAssembly the reader of workbooks would make every program need `wasm-bindgen`.
#[cfg(target_os = "unknown")]
pub(crate) mod workbook {
    pub(crate) fn read(_: &[u8]) -> Result<Vec<super::Worksheet>, &'static str> {
        Err("workbooks are not read in WebAssembly; save it as CSV")
    }
}

pub(crate) use csv::Csv;
pub(crate) use row::{Above, Cell, CellKind, Row, Worksheet};

/// How far down the header may be.
pub(crate) const SEARCH_ROWS: usize = 50;

/// `.xlsx` and `.ods` files are zip archives.
pub(crate) fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04")
}

/// Drops the spaces around `text`, the invisible ones too.
pub(crate) fn trim(text: &str) -> &str {
    text.trim_matches(|c: char| {
        c.is_whitespace() || matches!(c, '\u{200B}'..='\u{200F}' | '\u{2060}')
    })
}
