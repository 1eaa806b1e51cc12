//! Where the loader gets its bytes.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

/// The most that one file may hold.
pub(super) const MAX_FILE_BYTES: usize = 32 << 20;

/// A tree of files that `ContentBuilder::load_from` can read content from.
pub trait Files {
    /// The one name that every spelling of `path` shares.
    ///
    /// It fails with [`NotFound`](io::ErrorKind::NotFound) if there is no such file or folder.
    fn canonical(&self, path: &Path) -> io::Result<PathBuf>;

    /// Whether `path` is a folder.
    fn is_folder(&self, path: &Path) -> bool;

    /// The names of the files and folders directly inside `folder`, in any order.
    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>>;

    /// The bytes of a file. The loader refuses more than 32 MiB, so reading may stop past that.
    fn read(&self, file: &Path) -> io::Result<Cow<'_, [u8]>>;
}

/// The operating system's files.
#[derive(Clone, Copy, Debug, Default)]
#[expect(clippy::exhaustive_structs, reason = "it has no settings")]
pub struct DiskFiles;

impl Files for DiskFiles {
    fn canonical(&self, path: &Path) -> io::Result<PathBuf> {
        // A pipe can be read although it has no canonical name.
        path.canonicalize()
            .or_else(|error| if path.exists() { Ok(path.into()) } else { Err(error) })
    }

    fn is_folder(&self, path: &Path) -> bool {
        path.is_dir()
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        folder.read_dir()?.map(|entry| Ok(entry?.file_name().into())).collect()
    }

    fn read(&self, file: &Path) -> io::Result<Cow<'_, [u8]>> {
        let mut bytes = Vec::new();
        std::fs::File::open(file)?.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        Ok(bytes.into())
    }
}

/// Files held in memory, such as content embedded in a program. Folders are implied by the paths.
///
/// ```
/// use prowess::{Content, MemoryFiles, Tag};
///
/// let mut files = MemoryFiles::new();
/// files.insert("game.toml", "include = ['tags']".as_bytes());
/// files.insert("tags/states.toml", "tags = ['State.Wet']".as_bytes());
/// let content = Content::builder().load_from(&files, "game.toml").build()?;
/// assert!(content.find::<Tag>("State.Wet").is_ok());
/// # Ok::<(), prowess::ContentError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct MemoryFiles(BTreeMap<PathBuf, Cow<'static, [u8]>>);

impl MemoryFiles {
    /// No files.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a file, or replaces the one at `path`.
    pub fn insert(
        &mut self,
        path: impl AsRef<Path>,
        bytes: impl Into<Cow<'static, [u8]>>,
    ) -> &mut Self {
        self.0.insert(normalise(path.as_ref()), bytes.into());
        self
    }

    /// The first part of each path below `folder`.
    fn children(&self, folder: &Path) -> impl Iterator<Item = Component<'_>> {
        let folder = normalise(folder);
        let below = self.0.range(folder.clone()..);
        let rests = below.map_while(move |(path, _)| path.strip_prefix(&folder).ok());
        rests.filter_map(|rest| rest.components().next())
    }
}

impl Files for MemoryFiles {
    fn canonical(&self, path: &Path) -> io::Result<PathBuf> {
        let path = normalise(path);
        let exists = self.0.contains_key(&path) || self.is_folder(&path);
        if exists { Ok(path) } else { Err(io::ErrorKind::NotFound.into()) }
    }

    fn is_folder(&self, path: &Path) -> bool {
        self.children(path).next().is_some()
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let names = BTreeSet::from_iter(self.children(folder));
        Ok(names.into_iter().map(|name| name.as_os_str().into()).collect())
    }

    fn read(&self, file: &Path) -> io::Result<Cow<'_, [u8]>> {
        let bytes = self.0.get(&normalise(file)).ok_or(io::ErrorKind::NotFound)?;
        Ok(Cow::Borrowed(bytes))
    }
}

/// Resolves `.` and `..` by spelling alone.
fn normalise(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if normal.file_name().is_some() => drop(normal.pop()),
            _ => normal.push(part),
        }
    }
    normal
}
