//! Sheets with a row for each ability or effect.
//!
//! A row adds keys to a definition that a file may have begun, and a heading may be a parameter of
//! any file. So sheets are only split into rows as they load, and [`merge`] reads them once every
//! document is known.

mod column;
mod export;
mod merge;
mod names;
mod redirects;
mod rows;
mod sheet;
mod value;

pub use crate::decode::text_of;
pub use export::{Exported, ExportedCell, ExportedRow, column_order, export};
pub use merge::{Format, merge};
pub use sheet::Sheet;

/// What the rows of a table define.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Section {
    /// Abilities.
    Abilities,
    /// Effects.
    Effects,
}

impl Section {
    /// In the order in which they are exported.
    pub const ALL: [Self; 2] = [Self::Abilities, Self::Effects];

    /// Its key in a content file.
    pub fn key(self) -> &'static str {
        ["abilities", "effects"][self as usize]
    }

    /// The heading of the column of names.
    pub fn noun(self) -> &'static str {
        ["ability", "effect"][self as usize]
    }
}

/// Whether a row, a column or a worksheet of this name is only for people to read.
fn is_note(name: &str) -> bool {
    name.starts_with('#') || name.starts_with("//")
}

/// Like [`is_note`], for a column or a worksheet.
fn heads_notes(name: &str) -> bool {
    let words = ["note", "notes", "comment", "comments"];
    let last = name.rsplit(' ').next().unwrap_or(name);
    is_note(name) || words.iter().any(|word| last.eq_ignore_ascii_case(word))
}
