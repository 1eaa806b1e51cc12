//! Reading content from files.

mod decode;
mod document;
mod embedded;
mod files;
mod import;
mod include;
mod toml_file;
mod unreal;
mod walk;

use std::path::Path;
use std::sync::Arc;

pub use files::{DiskFiles, Files, MemoryFiles};
pub(crate) use include::Include;
pub(crate) use walk::Loaded;
use walk::Walk;

use crate::source::Node;
use crate::{Content, ContentBuilder, ContentError};

/// A `[scenario]` table, set aside for the scenario reader.
pub(crate) struct ScenarioTable {
    pub(crate) node: Node,
    /// Its file was reached through `include` or a folder, rather than named by the caller.
    pub(crate) is_included: bool,
}

impl ContentBuilder {
    /// Adds the content in a file or folder, with all that it includes.
    ///
    /// A folder gives its `.toml`, `.ini`, `.csv`, `.tsv` and `.json` files at any depth, except
    /// hidden ones, a Rust package's `Cargo.toml`, and the `target` folder and tool settings beside
    /// it. A file that is reached twice counts once.
    pub fn load(&mut self, path: impl AsRef<Path>) -> &mut Self {
        self.load_from(&DiskFiles, path)
    }

    /// Like [`load`](Self::load), with `files` in place of the disk.
    pub fn load_from(&mut self, files: &dyn Files, path: impl AsRef<Path>) -> &mut Self {
        Walk::new(self, files).start_at(path.as_ref());
        self
    }

    /// Adds the content in `text`, which may be any kind of file that [`load`](Self::load) reads.
    ///
    /// Diagnostics call it `name`, and what it includes is looked for on disk beside `name`.
    pub fn load_str(&mut self, name: &str, text: &str) -> &mut Self {
        Walk::new(self, &DiskFiles).start_with(Path::new(name), text);
        self
    }

    /// The files and folders that were read or looked for so far, in sorted order.
    ///
    /// Watch these to learn when to load again. Ask before [`build`](Self::build), which forgets them.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.loaded.paths()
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
