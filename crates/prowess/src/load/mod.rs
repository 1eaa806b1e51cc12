//! Reading content from files.

mod toml_file;

use std::path::Path;
use std::sync::Arc;

use crate::source::{Node, Problem, Span, Value};
use crate::{Content, ContentBuilder, ContentError};

/// A `[scenario]` table, set aside for the scenario reader.
pub(crate) struct ScenarioTable {
    pub(crate) node: Node,
    /// Its file was reached through `include` or a folder, rather than named by the caller.
    pub(crate) is_included: bool,
}

impl ContentBuilder {
    /// Adds the content in a file or folder, with all that it includes.
    pub fn load(&mut self, path: impl AsRef<Path>) -> &mut Self {
        let name = path.as_ref().display().to_string();
        match std::fs::read_to_string(path) {
            Ok(text) => self.load_str(&name, &text),
            Err(error) => {
                self.problems.push(Problem::error(Span::Nowhere, format!("{name}: {error}")));
                self
            }
        }
    }

    /// Adds the content in `text`. Diagnostics call it `name`.
    pub fn load_str(&mut self, name: &str, text: &str) -> &mut Self {
        let file = self.files.add(name, text.into());
        let mut document = toml_file::parse(file, text, &mut self.problems);
        if let Some(Node { value: Value::Table(entries), .. }) = &mut document {
            let tables = entries.extract_if(.., |entry| entry.key == "scenario");
            let tables = tables.map(|entry| ScenarioTable { node: entry.node, is_included: false });
            self.scenarios.extend(tables);
        }
        self.documents.extend(document);
        self
    }
}

impl Content {
    /// Compiles a file or folder, with all that it includes.
    pub fn load(path: impl AsRef<Path>) -> Result<Arc<Self>, ContentError> {
        Self::builder().load(path).build()
    }

    /// Compiles the text of one TOML file.
    pub fn from_toml(text: &str) -> Result<Arc<Self>, ContentError> {
        Self::builder().load_str("content.toml", text).build()
    }
}
