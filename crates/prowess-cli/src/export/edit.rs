//! Takes values out of a TOML file, and keeps the rest as it was written.

use std::path::{Path, PathBuf};

use prowess::atomic_file;
use toml_edit::{Decor, DocumentMut, InlineTable, Item, RawString, Value};

use super::ExportError;

const BYTE_ORDER_MARK: &str = "\u{FEFF}";

#[derive(Clone)]
pub(super) struct TomlFile {
    path: PathBuf,
    document: DocumentMut,
    has_mark: bool,
    has_crlf: bool,
}

impl TomlFile {
    /// It gains an `include` list if it has none, and is written back as UTF-8.
    pub(super) fn read(path: &Path) -> Result<Self, ExportError> {
        let unreadable =
            |why: &dyn std::fmt::Display| ExportError::Unreadable(path.into(), why.to_string());
        let bytes = std::fs::read(path).map_err(|why| unreadable(&why))?;
        let text = prowess::sheets::text_of(&bytes).map_err(|why| unreadable(&why))?;
        let parse =
            |text: &str| text.parse::<DocumentMut>().map_err(|it| unreadable(&it.message()));
        let mut document = parse(&text)?;
        if !document.contains_key("include") {
            document = parse(&with_include(&text))?;
        }
        let has_crlf = bytes.windows(2).any(|pair| pair == b"\r\n");
        Ok(Self {
            path: path.into(),
            document,
            has_mark: bytes.starts_with(BYTE_ORDER_MARK.as_bytes()),
            has_crlf,
        })
    }

    pub(super) fn has_scenario(&self) -> bool {
        self.document.contains_key("scenario")
    }

    /// Removes the value at `path` in a definition, which stays even if it is left empty. Returns
    /// the comments that went with the value.
    pub(super) fn take(&mut self, section: &str, name: &str, path: &[String]) -> Vec<String> {
        let mut comments = Vec::new();
        let definitions = self.document.get_mut(section).and_then(Item::as_table_like_mut);
        let Some(definition) = definitions.and_then(|all| all.get_mut(name)) else {
            return comments;
        };
        remove(definition, path, &mut comments);
        match definition {
            Item::Table(table) if !table.is_dotted() => {
                table.set_implicit(table.is_implicit() && !table.is_empty())
            }
            _ if is_empty(definition)
                && definition.as_table_like().is_some_and(|it| it.is_dotted()) =>
            {
                *definition = InlineTable::new().into();
            }
            _ => {}
        }
        comments
    }

    pub(super) fn include(&mut self, other: &Path) {
        let relative = pathdiff::diff_paths(other, atomic_file::folder_of(&self.path));
        let relative = relative.as_deref().unwrap_or(other).to_string_lossy().replace('\\', "/");
        if let Some(list) = self.document.get_mut("include").and_then(Item::as_array_mut) {
            list.push(if relative.is_empty() { "." } else { &relative });
        }
    }

    pub(super) fn text(&self) -> String {
        let text = self.document.to_string();
        let text = if self.has_crlf { text.replace('\n', "\r\n") } else { text };
        if self.has_mark { format!("{BYTE_ORDER_MARK}{text}") } else { text }
    }
}

/// Adds an empty `include` under the comments that head the file, so that those stay at its top.
fn with_include(text: &str) -> String {
    let is_comment = |line: &&str| line.trim().is_empty() || line.trim().starts_with('#');
    let top = Vec::from_iter(text.split_inclusive('\n').take_while(is_comment));
    let ends_heading = |line: &&str| line.trim().is_empty() || line.starts_with("#:schema");
    let heading = top[..top.iter().rposition(ends_heading).map_or(0, |at| at + 1)].concat();
    format!("{heading}include = []\n\n{}", &text[heading.len()..])
}

fn is_empty(item: &Item) -> bool {
    item.as_table_like().is_some_and(|table| table.is_empty())
}

/// Also removes the tables on the way that are left empty.
fn remove(item: &mut Item, path: &[String], comments: &mut Vec<String>) {
    let (Some(table), Some((key, rest))) = (item.as_table_like_mut(), path.split_first()) else {
        return;
    };
    let Some(inner) = table.get_mut(key) else { return };
    remove(inner, rest, comments);
    if !rest.is_empty() && !is_empty(inner) {
        return;
    }
    let was_last = table.iter().last().is_some_and(|(last, _)| last == key);
    table.key(key).into_iter().for_each(|key| in_decor(key.leaf_decor(), comments));
    match table.remove(key) {
        Some(Item::Table(removed)) => in_decor(removed.decor(), comments),
        Some(Item::Value(removed)) => in_value(&removed, comments),
        _ => {}
    }
    // The space before the closing brace belonged to the last value.
    if let Some((_, last)) =
        item.as_inline_table_mut().and_then(|it| it.iter_mut().last()).filter(|_| was_last)
        && last.decor().suffix().and_then(RawString::as_str) == Some("")
    {
        last.decor_mut().set_suffix(" ");
    }
}

fn in_value(value: &Value, comments: &mut Vec<String>) {
    match value {
        Value::Array(items) => {
            items.iter().for_each(|item| in_value(item, comments));
            in_gap(items.trailing(), comments);
        }
        Value::InlineTable(table) => in_gap(table.trailing(), comments),
        _ => {}
    }
    in_decor(value.decor(), comments);
}

fn in_decor(decor: &Decor, comments: &mut Vec<String>) {
    decor.prefix().into_iter().chain(decor.suffix()).for_each(|gap| in_gap(gap, comments));
}

fn in_gap(gap: &RawString, comments: &mut Vec<String>) {
    let lines =
        gap.as_str().unwrap_or_default().lines().filter_map(|line| line.trim().strip_prefix('#'));
    comments.extend(lines.map(|comment| comment.trim().into()));
}
