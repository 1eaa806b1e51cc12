//! Content before it is compiled: a tree of values that remember where they were written.
//!
//! TOML, Unreal's files and the Rust builders all produce this one tree, so they share every check.

mod cursor;
mod diagnostic;
mod files;
pub mod index;
mod node;
mod printable;
mod problem;
mod spelling;

pub use cursor::{Cursor, Word};
pub use diagnostic::{ContentError, Diagnostic, Location, Severity, SheetCell};
pub use files::{CellStart, SourceFiles};
pub use node::{Entry, FileId, Node, Span, Spanned, Value};
pub use printable::Printable;
pub use problem::Problem;
pub use spelling::{SyntaxError, nearest, with_search_budget};
