//! The files that commands write.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// Why a file was not written.
#[derive(Debug, thiserror::Error)]
pub(crate) enum WriteError {
    #[error("`{}` already exists, and is left as it is", .0.display())]
    Exists(PathBuf),
    #[error("cannot write `{}`: {}", .0.display(), .1)]
    Io(PathBuf, io::Error),
}

/// Checks the name of a file that will be replaced, so that a slip cannot cost a content file, and
/// its folder, so that a long run is not wasted.
pub(crate) fn replaceable(text: &str, extension: &str) -> Result<PathBuf, String> {
    let path = PathBuf::from(text);
    let folder = path.parent().filter(|folder| *folder != Path::new(""));
    if !path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension)) {
        Err(format!("the name must end in .{extension}"))
    } else if let Some(folder) = folder.filter(|folder| !folder.is_dir()) {
        Err(format!("there is no folder `{}`", folder.display()))
    } else {
        Ok(path)
    }
}

pub(crate) fn replace(path: &Path, text: &str) -> Result<(), WriteError> {
    std::fs::write(path, text).map_err(|error| WriteError::Io(path.into(), error))
}

/// Writes a file that must not be there yet, and any folders that lead to it.
pub(crate) fn create(path: &Path, text: &str) -> Result<(), WriteError> {
    let failed = |error| WriteError::Io(path.into(), error);
    path.parent().map_or(Ok(()), std::fs::create_dir_all).map_err(failed)?;
    match File::create_new(path) {
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
            Err(WriteError::Exists(path.into()))
        }
        file => file.and_then(|mut file| file.write_all(text.as_bytes())).map_err(failed),
    }
}
