//! The disk as the loader sees it, with unsaved text over it.

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::SystemTime;

use prowess::{DiskFiles, Files};

/// Bytes that stand in for files, by [`canonical`] path.
pub(crate) type Unsaved<'a> = BTreeMap<&'a Path, &'a [u8]>;

/// The one name of a file, even if it has never been saved.
pub(crate) fn canonical(path: &Path) -> PathBuf {
    let beside = || Some(canonical(path.parent()?).join(path.file_name()?));
    path.canonicalize().ok().or_else(beside).unwrap_or_else(|| path.into())
}

/// A file as it was when the loader read it.
pub(crate) struct Snapshot {
    pub(crate) path: PathBuf,
    pub(crate) bytes: Vec<u8>,
    pub(crate) is_unsaved: bool,
}

/// The time and size of a file or folder, if it exists.
type Stamp = Option<(SystemTime, u64)>;

fn stamp(path: &Path) -> Stamp {
    path.metadata().and_then(|it| Ok((it.modified()?, it.len()))).ok()
}

/// What one load looked at.
#[derive(Default)]
pub(crate) struct Seen {
    /// By the name that diagnostics give.
    pub(crate) files: BTreeMap<String, Rc<Snapshot>>,
    stamps: BTreeMap<PathBuf, Stamp>,
}

impl Seen {
    pub(crate) fn has_changed(&self) -> bool {
        self.stamps.iter().any(|(path, old)| stamp(path) != *old)
    }
}

pub(crate) struct Overlay<'a> {
    pub(crate) unsaved: Unsaved<'a>,
    pub(crate) seen: RefCell<Seen>,
}

impl Files for Overlay<'_> {
    fn canonical(&self, path: &Path) -> io::Result<PathBuf> {
        // This comes before any read, so a change in between is noticed.
        self.seen.borrow_mut().stamps.entry(path.into()).or_insert_with(|| stamp(path));
        DiskFiles.canonical(path).or_else(|error| {
            Some(canonical(path)).filter(|path| self.unsaved.contains_key(&**path)).ok_or(error)
        })
    }

    fn is_folder(&self, path: &Path) -> bool {
        DiskFiles.is_folder(path)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let (mut names, folder) = (BTreeSet::from_iter(DiskFiles.list(folder)?), canonical(folder));
        let unsaved = self.unsaved.keys().filter(|path| path.parent() == Some(&folder));
        names.extend(unsaved.filter_map(|path| Some(path.file_name()?.into())));
        Ok(names.into_iter().collect())
    }

    fn read(&self, file: &Path) -> io::Result<Cow<'_, [u8]>> {
        let path = canonical(file);
        let unsaved = self.unsaved.get(&*path);
        let bytes = unsaved.map_or_else(|| DiskFiles.read(file), |&bytes| Ok(bytes.into()))?;
        let snapshot = Snapshot { path, bytes: bytes.to_vec(), is_unsaved: unsaved.is_some() };
        self.seen.borrow_mut().files.insert(file.display().to_string(), Rc::new(snapshot));
        Ok(bytes)
    }
}
