//! Writing a file so that its path holds all of the old contents or all of the new, whenever the
//! program or the machine stops. Saves and the `prowess` command write every file through this.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

/// As many as Linux follows.
const MOST_LINKS: usize = 40;

/// Who may read a file, on Unix. Elsewhere it inherits its folder's rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Access {
    /// Whoever could read the file that it replaces, or else whoever the umask allows.
    Default,
    /// Whoever could read the file that it replaces, or else only its owner.
    PrivateIfNew,
    /// Only its owner.
    Private,
}

/// A complete file under a hidden name beside its target. Dropping it deletes it.
#[derive(Debug)]
pub struct Draft {
    file: NamedTempFile,
    target: PathBuf,
}

impl Draft {
    /// Writes and syncs `contents`. If `path` is a symbolic link, the target is where that leads.
    pub fn new(path: &Path, access: Access, mut contents: impl Read) -> io::Result<Self> {
        let target = follow_links(path)?;
        let mut file = create_beside(&target, access)?;
        io::copy(&mut contents, file.as_file_mut())?;
        file.as_file().sync_all()?;
        Ok(Self { file, target })
    }

    /// Takes the place of any file at the target, and returns the open file.
    pub fn replace(self) -> io::Result<File> {
        let file = self.file.persist(&self.target)?;
        sync_folder(&self.target);
        Ok(file)
    }

    /// Like [`replace`](Self::replace), but fails if the target exists.
    pub fn create(self) -> io::Result<File> {
        let file = self.file.persist_noclobber(&self.target)?;
        sync_folder(&self.target);
        Ok(file)
    }
}

/// Whether `path` is free, is an empty file, or is a file that `is_own_kind` recognises.
pub fn may_replace(path: &Path, is_own_kind: impl FnOnce(File) -> bool) -> io::Result<bool> {
    match fs::metadata(path) {
        Ok(old) if old.is_dir() => Err(io::ErrorKind::IsADirectory.into()),
        Ok(old) => Ok(old.is_file() && (old.len() == 0 || is_own_kind(File::open(path)?))),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(true),
        Err(error) => Err(error),
    }
}

/// Where a chain of symbolic links ends. Unlike `canonicalize`, it needs no file to be there.
pub fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        let Ok(next) = fs::read_link(&path) else { return Ok(path) };
        path = folder_of(&path).join(next);
    }
    Err(io::Error::other("too many levels of symbolic links"))
}

/// The folder that holds `path`, which is `.` for a bare name.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

#[cfg(unix)]
fn create_beside(target: &Path, access: Access) -> io::Result<NamedTempFile> {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};

    let old = fs::metadata(target).ok().filter(|_| access != Access::Private);
    let mode = if access == Access::Default && old.is_none() { 0o666 } else { 0o600 };
    let permissions = fs::Permissions::from_mode(mode);
    let file = tempfile::Builder::new().permissions(permissions).tempfile_in(folder_of(target))?;
    if let Some(old) = old {
        let _needs_membership = fchown(&file, None, Some(old.gid()));
        let _needs_root = fchown(&file, Some(old.uid()), None);
        let _not_every_file_system_can = file.as_file().set_permissions(old.permissions());
    }
    Ok(file)
}

#[cfg(not(unix))]
fn create_beside(target: &Path, _: Access) -> io::Result<NamedTempFile> {
    NamedTempFile::new_in(folder_of(target))
}

/// Makes a rename outlast a power cut.
fn sync_folder(file: &Path) {
    let _not_every_system_can = File::open(folder_of(file)).and_then(|folder| folder.sync_all());
}
