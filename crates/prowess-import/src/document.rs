//! Tells the kinds of file apart by what they hold.

use std::path::Path;

use super::toml_file;
use super::unreal::{self, Comment, Source};
use prowess_base::source::{FileId, Node, Problem, Span};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Toml,
    TagIni,
    TagTable,
    CurveTable,
    AttributeTable,
    /// Rows of abilities or effects.
    Sheet,
}

/// One file, as the tree that its content would be in TOML.
pub(super) struct Document {
    pub(super) kind: Kind,
    pub(super) root: Node,
    pub(super) comments: Vec<Comment>,
}

/// Gives no document only after reporting why.
///
/// The extension never decides how a good file is read, only which mistakes a bad one is told of.
pub(super) fn parse(
    file: FileId,
    path: &Path,
    text: &str,
    is_known_key: fn(&str) -> bool,
    problems: &mut Vec<Problem>,
) -> Option<Document> {
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    let is_named_table = is_named_table(path);
    let mut toml_problems = Vec::new();
    let root = toml_file::parse(file, text, &mut toml_problems);
    let mut source = Source { file, text, problems, comments: Vec::new() };
    if root.as_ref().is_none_or(|root| extension == "ini" && holds_no_content(root, is_known_key)) {
        if unreal::json::is_json(text) || extension == "json" && text.contains(['{', '[']) {
            return unreal::json::read(&mut source);
        } else if unreal::ini::is_ini(text) || extension == "ini" && text.contains('[') {
            return Some(unreal::ini::read(&mut source));
        } else if let Some(sheet) = unreal::Sheet::find(text, is_named_table) {
            return unreal::csv::read(&mut source, &sheet);
        }
    }
    let start = Span::of(file, 0..0);
    if (is_named_table || extension == "ini") && text.trim().is_empty() {
        problems.push(Problem::error(start, "the file is empty"));
        return None;
    }
    problems.append(&mut toml_problems);
    root.map(|root| Document { kind: Kind::Toml, root, comments: Vec::new() })
}

pub(super) fn is_named_table(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    ["csv", "tsv", "json", "xlsx", "xlsm", "ods"]
        .iter()
        .any(|table| extension.eq_ignore_ascii_case(table))
}

/// Another program's `.ini` file may happen to be valid TOML.
fn holds_no_content(root: &Node, is_known_key: fn(&str) -> bool) -> bool {
    let entries = root.table().unwrap_or_default();
    entries.len() > 1 && !entries.iter().any(|entry| is_known_key(&entry.key))
}
