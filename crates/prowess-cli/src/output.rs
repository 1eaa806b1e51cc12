//! The files that commands write.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use prowess::atomic_file::{self, Access, Draft};

/// Why a file was not written.
#[derive(Debug, thiserror::Error)]
pub(crate) enum WriteError {
    #[error("`{}` already exists, and is left as it is", .0.display())]
    Exists(PathBuf),
    #[error("`{}` is not {}, and is left as it is", .0.display(), .1)]
    OtherKind(PathBuf, &'static str),
    #[error("cannot write `{}`: {}", .0.display(), .1)]
    Io(PathBuf, io::Error),
}

impl WriteError {
    pub(crate) fn at(path: &Path) -> impl Fn(io::Error) -> Self + Copy {
        |error| Self::Io(path.into(), error)
    }
}

/// A kind of file that a command writes again and again. One replaces only its own kind, so that a
/// mistyped path cannot overwrite another file.
pub(crate) struct FileKind {
    /// With its article, as in "a recording".
    pub(crate) noun: &'static str,
    pub(crate) recognises: fn(File) -> bool,
}

impl FileKind {
    /// Reads an option's value. It checks what it can early, so that a long run is not wasted.
    pub(crate) fn parse_path(&self, text: &str, extension: &str) -> Result<PathBuf, String> {
        let path = PathBuf::from(text);
        let folder = atomic_file::folder_of(&path);
        if !path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension)) {
            Err(format!("the name must end in .{extension}"))
        } else if !folder.is_dir() {
            Err(format!("there is no folder `{}`", folder.display()))
        } else {
            self.check(&path).map_err(|error| error.to_string()).and(Ok(path))
        }
    }

    /// Fails if `path` holds another kind of file.
    pub(crate) fn check(&self, path: &Path) -> Result<(), WriteError> {
        let is_allowed = atomic_file::may_replace(path, self.recognises);
        let other_kind = || WriteError::OtherKind(path.into(), self.noun);
        is_allowed.map_err(WriteError::at(path))?.then_some(()).ok_or_else(other_kind)
    }

    pub(crate) fn replace(&self, path: &Path, text: &str) -> Result<(), WriteError> {
        self.check(path)?;
        let written = Draft::new(path, Access::Default, text.as_bytes()).and_then(Draft::replace);
        written.map(drop).map_err(WriteError::at(path))
    }
}

/// Writes files that must not be there yet, with any folders that lead to them: all of it or none.
pub(crate) fn create(files: &[(PathBuf, impl AsRef<[u8]>)]) -> Result<(), WriteError> {
    if let Some((taken, _)) = files.iter().find(|(path, _)| path.symlink_metadata().is_ok()) {
        return Err(WriteError::Exists(taken.clone()));
    }
    let mut made = Vec::new();
    create_tracked(files, &mut made).inspect_err(|_| {
        for path in made.iter().rev() {
            let _may_not_exist = fs::remove_file(path).or_else(|_| fs::remove_dir(path));
        }
    })
}

fn create_tracked<'a>(
    files: &'a [(PathBuf, impl AsRef<[u8]>)],
    made: &mut Vec<&'a Path>,
) -> Result<(), WriteError> {
    let mut drafts = Vec::new();
    for (path, text) in files {
        let is_missing = |it: &&Path| !it.as_os_str().is_empty() && it.symlink_metadata().is_err();
        let missing = Vec::from_iter(path.ancestors().skip(1).take_while(is_missing));
        for folder in missing.into_iter().rev().filter(|folder| !folder.is_dir()) {
            fs::create_dir(folder).map_err(WriteError::at(path))?;
            made.push(folder);
        }
        let draft = Draft::new(path, Access::Default, text.as_ref());
        drafts.push((path, draft.map_err(WriteError::at(path))?));
    }
    for (path, draft) in drafts {
        draft.create().map_err(WriteError::at(path))?;
        made.push(path);
    }
    Ok(())
}
