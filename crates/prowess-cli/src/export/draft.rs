//! The disk as it will be after an export, which can be loaded before anything is written.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use prowess::atomic_file::{self, Access, Draft};
use prowess::{Content, ContentBuilder, DiskFiles, Files, Registry};

use crate::output::{self, WriteError};

/// All its paths are canonical.
pub(super) struct DraftFiles {
    sheet: PathBuf,
    sheet_bytes: Vec<u8>,
    edited: BTreeMap<PathBuf, String>,
}

impl DraftFiles {
    /// The sheet's folder must exist.
    pub(super) fn new(sheet: &Path) -> Result<Self, WriteError> {
        let sheet = in_real_folder(sheet).map_err(WriteError::at(sheet))?;
        Ok(Self { sheet, sheet_bytes: Vec::new(), edited: BTreeMap::new() })
    }

    pub(super) fn sheet(&self) -> &Path {
        &self.sheet
    }

    pub(super) fn set_sheet(&mut self, bytes: Vec<u8>) {
        self.sheet_bytes = bytes;
    }

    pub(super) fn edit(&mut self, file: PathBuf, text: String) {
        self.edited.insert(file, text);
    }

    pub(super) fn load(&self, paths: &[PathBuf], registry: &Registry) -> ContentBuilder {
        let mut builder = Content::builder();
        builder.register(registry);
        for path in paths {
            // What is not on disk is embedded.
            if path.exists() {
                builder.load_from(self, path)
            } else {
                builder.load_or_include(path)
            };
        }
        builder
    }

    /// Writes the sheet before the files give up its values, so that no failure loses one. Returns
    /// the files that it edited.
    pub(super) fn commit(self) -> Result<Vec<PathBuf>, WriteError> {
        let mut drafts = Vec::new();
        for (path, text) in &self.edited {
            drafts.push((
                path,
                Draft::new(path, Access::Default, text.as_bytes()).map_err(WriteError::at(path))?,
            ));
        }
        output::create(&[(self.sheet, self.sheet_bytes)])?;
        for (path, draft) in drafts {
            draft.replace().map_err(WriteError::at(path))?;
        }
        Ok(self.edited.into_keys().collect())
    }
}

fn in_real_folder(file: &Path) -> io::Result<PathBuf> {
    Ok(atomic_file::folder_of(file).canonicalize()?.join(file.file_name().unwrap_or_default()))
}

impl Files for DraftFiles {
    fn canonical(&self, path: &Path) -> io::Result<PathBuf> {
        let as_sheet =
            |error| in_real_folder(path).ok().filter(|it| *it == self.sheet).ok_or(error);
        DiskFiles.canonical(path).or_else(as_sheet)
    }

    fn is_folder(&self, path: &Path) -> bool {
        DiskFiles.is_folder(path)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let mut names = DiskFiles.list(folder)?;
        let holds_sheet = self.sheet.parent() == Some(&folder.canonicalize()?);
        names.extend(self.sheet.file_name().filter(|_| holds_sheet).map(PathBuf::from));
        Ok(names)
    }

    fn read(&self, file: &Path) -> io::Result<Cow<'_, [u8]>> {
        let path = self.canonical(file)?;
        match self.edited.get(&path) {
            Some(text) => Ok(text.as_bytes().into()),
            None if path == self.sheet => Ok(self.sheet_bytes.as_slice().into()),
            None => DiskFiles.read(file),
        }
    }
}
