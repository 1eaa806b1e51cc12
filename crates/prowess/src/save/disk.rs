//! Saves as files.

use std::fs::{self, File};
use std::io::{self, BufReader, Write};
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};

use super::{Save, SaveError};

impl Save {
    /// Reads a file that [`write`](Self::write) wrote.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, SaveError> {
        Self::decode(BufReader::new(File::open(path)?))
    }

    /// Writes a file, replacing any that is there. Whenever the program or the machine stops,
    /// `path` holds either all of the old file or all of the new one.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<(), SaveError> {
        static DRAFTS: AtomicU64 = AtomicU64::new(0);
        let (path, bytes) = (path.as_ref(), self.to_bytes());
        // What could not be read again must not replace what can.
        if bytes.len() as u64 > super::file::MOST_BYTES {
            return Err(SaveError::TooLarge);
        }
        // A link to a save stays a link.
        let path = fs::canonicalize(path).unwrap_or_else(|_| path.into());
        let mut draft = path.clone().into_os_string();
        draft.push(format!(
            ".{}-{}.tmp",
            std::process::id(),
            DRAFTS.fetch_add(1, Ordering::Relaxed)
        ));
        let written = write_to_disk(draft.as_ref(), &bytes);
        if let Err(error) = written.and_then(|()| fs::rename(&draft, &path)) {
            let _may_not_exist = fs::remove_file(&draft);
            return Err(error.into());
        }
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
        let _not_every_system_can =
            File::open(folder.unwrap_or(".".as_ref())).map(|f| f.sync_all());
        Ok(())
    }
}

fn write_to_disk(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = File::create(path)?;
    file.write_all(bytes)?;
    file.sync_all()
}
