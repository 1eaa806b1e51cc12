//! Putting a rename on disk: in every file, or in none.

use std::path::{Path, PathBuf};
use std::{fs, io};

use prowess::atomic_file::{Access, Draft};

use super::{ChangedFile, Rename};

/// Why a rename was not written.
#[derive(Debug, thiserror::Error)]
pub enum WriteError {
    /// The file is not as it was when it was read.
    #[error("`{}` has just changed, so nothing is renamed", .0.display())]
    Changed(PathBuf),
    /// The file is read-only, as one that is not checked out of Perforce is.
    #[error("`{}` is read-only, so nothing is renamed", .0.display())]
    ReadOnly(PathBuf),
    /// The file could not be written.
    #[error("cannot write `{}`, so nothing is renamed: {}", .0.display(), .1)]
    Io(PathBuf, io::Error),
    /// One file could not be written, and then this one could not be put back.
    #[error("the rename failed part of the way, and `{}` cannot be put back: {}", .0.display(), .1)]
    NotUndone(PathBuf, io::Error),
}

fn draft(path: &Path, bytes: &[u8]) -> io::Result<Draft> {
    Draft::new(path, Access::Default, bytes)
}

impl Rename {
    pub(crate) fn check_writable(&self) -> Result<(), WriteError> {
        let is_read_only = |path| fs::metadata(path).is_ok_and(|it| it.permissions().readonly());
        let first = self.files.iter().map(|file| &file.old.path).find(|&path| is_read_only(path));
        first.map_or(Ok(()), |path| Err(WriteError::ReadOnly(path.clone())))
    }

    /// Writes every file beside its old self, and only then swaps them in.
    pub fn write(&self) -> Result<(), WriteError> {
        self.check_writable()?;
        let failed = |file: &ChangedFile, error| WriteError::Io(file.old.path.clone(), error);
        let drafts =
            self.files.iter().map(|it| draft(&it.old.path, &it.bytes).map_err(|e| failed(it, e)));
        let drafts: Vec<Draft> = drafts.collect::<Result<_, _>>()?;
        for file @ ChangedFile { old, .. } in &self.files {
            if fs::read(&old.path).map_err(|error| failed(file, error))? != old.bytes {
                return Err(WriteError::Changed(old.path.clone()));
            }
        }
        for (done, new) in drafts.into_iter().enumerate() {
            let Err(error) = new.replace() else { continue };
            for ChangedFile { old, .. } in self.files[..done].iter().rev() {
                let undone = draft(&old.path, &old.bytes).and_then(Draft::replace);
                undone.map_err(|error| WriteError::NotUndone(old.path.clone(), error))?;
            }
            return Err(failed(&self.files[done], error));
        }
        Ok(())
    }
}
