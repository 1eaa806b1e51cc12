//! Tells the kinds of file apart.

use super::toml_file;
use crate::source::{FileId, Node, Problem};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Toml,
    TagIni,
    CurveTable,
}

/// One file, as the tree that its content would be in TOML.
pub(super) struct Document {
    pub(super) kind: Kind,
    pub(super) root: Node,
}

/// Gives no document only after reporting why.
pub(super) fn parse(
    file: FileId,
    _: &std::path::Path,
    text: &str,
    problems: &mut Vec<Problem>,
) -> Option<Document> {
    toml_file::parse(file, text, problems).map(|root| Document { kind: Kind::Toml, root })
}
