//! Takes values out of a TOML file, and keeps the rest as it was written.

use std::path::{Path, PathBuf};

use prowess::atomic_file;
use toml_edit::{Array, Decor, DocumentMut, InlineTable, Item, RawString, Value};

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
    /// It is written back as UTF-8, whatever it was.
    pub(super) fn read(path: &Path) -> Result<Self, ExportError> {
        let unreadable =
            |why: &dyn std::fmt::Display| ExportError::Unreadable(path.into(), why.to_string());
        let bytes = std::fs::read(path).map_err(|why| unreadable(&why))?;
        let text = prowess::sheets::text_of(&bytes).map_err(|why| unreadable(&why))?;
        let document = text.parse::<DocumentMut>().map_err(|why| unreadable(&why.message()))?;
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
        let has_keys = !self.document.get_values().is_empty();
        if !self.document.contains_key("include") && !has_keys {
            self.put_include_under_heading();
        }
        let list = self.document.entry("include").or_insert(Array::new().into());
        list.as_array_mut()
            .into_iter()
            .for_each(|list| list.push(if relative.is_empty() { "." } else { &relative }));
    }

    /// The first key of a file goes above its first table, but below the comments that head the file.
    fn put_include_under_heading(&mut self) {
        let Some(first) = first_table(self.document.as_table_mut()) else { return };
        let above =
            String::from(first.decor().prefix().and_then(RawString::as_str).unwrap_or_default());
        let own = above.rfind("\n\n").map_or(0, |gap| gap + 2);
        // Editors find a schema only on the first line.
        let own = own.max(
            above.find('\n').filter(|_| above.starts_with("#:schema")).map_or(0, |end| end + 1),
        );
        first.decor_mut().set_prefix(format!("\n{}", &above[own..]));
        let key = toml_edit::Key::new("include").with_leaf_decor(Decor::new(&above[..own], " "));
        self.document.insert_formatted(&key, Array::new().into());
    }

    pub(super) fn text(&self) -> String {
        let text = self.document.to_string();
        let text = if self.has_crlf { text.replace('\n', "\r\n") } else { text };
        if self.has_mark { format!("{BYTE_ORDER_MARK}{text}") } else { text }
    }
}

/// The table whose heading comes first in the file.
fn first_table(table: &mut toml_edit::Table) -> Option<&mut toml_edit::Table> {
    let tables = table.iter_mut().flat_map(|(_, item)| match item {
        Item::Table(table) => vec![table],
        Item::ArrayOfTables(tables) => tables.iter_mut().collect(),
        _ => Vec::new(),
    });
    let headed = tables
        .filter_map(|table| if table.is_implicit() { first_table(table) } else { Some(table) });
    headed.min_by_key(|table| table.position())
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
