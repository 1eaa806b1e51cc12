//! Content before it is compiled: a tree of values that remember where they were written.
//!
//! TOML, Unreal's files and the Rust builders all produce this one tree, so they share every check.

mod cursor;
mod diagnostic;
mod files;
mod node;
mod printable;
mod problem;
mod spelling;

pub(crate) use cursor::{Cursor, Word};
pub use diagnostic::{ContentError, Diagnostic, Location, Severity};
pub(crate) use files::SourceFiles;
pub(crate) use node::{Entry, FileId, Node, Span, Value};
pub use printable::Printable;
pub(crate) use problem::Problem;
pub(crate) use spelling::{SyntaxError, nearest, with_search_budget};
