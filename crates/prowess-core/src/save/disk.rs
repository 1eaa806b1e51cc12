//! Saves as files.

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;

use super::{Save, SaveError};
use prowess_import::atomic_file::{self, Access, Draft};

impl Save {
    /// Reads a file that [`write`](Self::write) wrote.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, SaveError> {
        Self::decode(BufReader::new(File::open(path)?))
    }

    /// Writes a file, replacing a save that is there but no other kind of file. Whenever the program
    /// or the machine stops, `path` holds either all of the old file or all of the new one.
    ///
    /// A save holds the seed, so on Unix only its owner may read a new one. One that is replaced
    /// keeps its permissions, and a symbolic link stays a link.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<(), SaveError> {
        let (path, bytes) = (path.as_ref(), self.to_bytes());
        // What could not be read again must not replace what can.
        if bytes.len() as u64 > super::file::MOST_BYTES {
            return Err(SaveError::TooLarge);
        }
        if !atomic_file::may_replace(path, starts_as_save)? {
            return Err(SaveError::OtherFile);
        }
        Draft::new(path, Access::PrivateIfNew, &*bytes)?.replace()?;
        Ok(())
    }
}

/// A damaged save counts, or its slot could never be used again.
fn starts_as_save(file: File) -> bool {
    let start = BufReader::new(file.take(super::file::LONGEST_HEADING));
    !matches!(Save::decode(start), Err(SaveError::NotASave | SaveError::Io(_)))
}
