//! A JSON schema of content files, for editors.
//!
//! Nothing here lists a definition's keys. The readers are given made-up values, and what they ask
//! for is written down, so the schema follows them, and a game's own, as they change.
//!
//! This crate is a part of `prowess`. Use that: paths in this one may change in any release.

#![forbid(unsafe_code)]
#![warn(unreachable_pub)]

mod explore;
mod glossary;
mod json;
mod shape;

use explore::Explorer;
use glossary::Glossary;
use prowess_base::source::{Node, Span};
use prowess_base::survey::Note;
pub use shape::{SAMPLE_TEXT, entry};

/// Reads a whole file, and returns the readers' notes on the nodes that have the span.
pub type Read<'a> = dyn Fn(&Node, Span) -> Vec<Note> + 'a;

/// The schema (draft 7) of the files that `read` accepts, with descriptions from `glossaries`.
pub fn json_schema(read: &Read<'_>, glossaries: &[&'static str]) -> String {
    let mut explorer = Explorer::new(read);
    let file = explorer.file();
    format!("{:#}", json::schema(&file, &explorer.families, &Glossary::new(glossaries)))
}
