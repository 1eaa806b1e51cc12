//! An asset source's files, fetched ahead for a compiler that reads them synchronously.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use bevy::asset::io::{AssetReaderError, AssetSourceId, ErasedAssetReader};
use bevy::asset::{AssetPath, AssetServerMode, LoadContext};
use bevy::prelude::*;
use bevy::tasks::futures_lite::StreamExt;
use prowess::Files;

/// What is at a path.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Entry {
    /// With a hash of its bytes, if the compiler read them.
    File(Option<u64>),
    Folder(BTreeSet<PathBuf>),
    Missing,
}

impl Entry {
    fn of(bytes: &[u8]) -> Self {
        Self::File(Some(BuildHasherDefault::<DefaultHasher>::new().hash_one(bytes)))
    }
}

/// What was found at each path that the compiler asked about.
pub(super) type PathIndex = BTreeMap<PathBuf, Entry>;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Want {
    Entry(PathBuf),
    Bytes(PathBuf),
}

pub(super) struct Fetched {
    index: PathIndex,
    bytes: BTreeMap<PathBuf, Result<Vec<u8>, String>>,
    wanted: Mutex<BTreeSet<Want>>,
}

impl Fetched {
    pub(super) fn new(root: &Path, bytes: Vec<u8>) -> Self {
        let root = inside(root).unwrap_or_else(|_| root.into());
        let (index, bytes) =
            ([(root.clone(), Entry::of(&bytes))].into(), [(root, Ok(bytes))].into());
        Self { index, bytes, wanted: Mutex::default() }
    }

    pub(super) fn is_complete(&self) -> bool {
        self.wanted.lock().is_ok_and(|wanted| wanted.is_empty())
    }

    pub(super) fn into_index(self) -> PathIndex {
        self.index
    }

    pub(super) async fn fetch_wanted(
        &mut self,
        server: &AssetServer,
        context: &mut LoadContext<'_>,
    ) {
        let source = context.path().source().clone_owned();
        let wanted = std::mem::take(&mut self.wanted);
        for want in wanted.into_inner().unwrap_or_else(PoisonError::into_inner) {
            match want {
                Want::Entry(path) => {
                    let entry = scan(server, &source, &path).await;
                    self.index.insert(path, entry);
                }
                Want::Bytes(path) => {
                    let asset = AssetPath::from_path_buf(path.clone()).with_source(source.clone());
                    let bytes = context.read_asset_bytes(asset).await;
                    self.index.extend(bytes.iter().map(|bytes| (path.clone(), Entry::of(bytes))));
                    self.bytes.insert(path, bytes.map_err(|error| error.to_string()));
                }
            }
        }
    }

    fn want(&self, want: Want) -> io::Error {
        self.wanted.lock().unwrap_or_else(PoisonError::into_inner).insert(want);
        io::ErrorKind::WouldBlock.into()
    }

    fn entry(&self, path: &Path) -> io::Result<&Entry> {
        let path = inside(path)?;
        self.index.get(&path).ok_or_else(|| self.want(Want::Entry(path)))
    }
}

impl Files for Fetched {
    fn canonical(&self, path: &Path) -> io::Result<PathBuf> {
        match self.entry(path)? {
            Entry::Missing => Err(io::ErrorKind::NotFound.into()),
            _ => inside(path),
        }
    }

    fn is_folder(&self, path: &Path) -> bool {
        matches!(self.entry(path), Ok(Entry::Folder(_)))
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        match self.entry(folder)? {
            Entry::Folder(names) => Ok(names.iter().cloned().collect()),
            _ => Err(io::ErrorKind::NotADirectory.into()),
        }
    }

    fn read(&self, file: &Path) -> io::Result<Cow<'_, [u8]>> {
        let file = inside(file)?;
        match self.bytes.get(&file) {
            Some(Ok(bytes)) => Ok(bytes.into()),
            Some(Err(reason)) => Err(io::Error::other(reason.clone())),
            None => Err(self.want(Want::Bytes(file))),
        }
    }
}

/// The path as the asset server spells it. What lies outside the source would not ship with it.
fn inside(path: &Path) -> io::Result<PathBuf> {
    let mut normal = PathBuf::new();
    for part in path.components() {
        match part {
            Component::Normal(name) => normal.push(name),
            Component::CurDir => {}
            Component::ParentDir if normal.pop() => {}
            _ => return Err(io::Error::other("it is outside the asset folder")),
        }
    }
    Ok(normal)
}

/// What is now at a path where `known` was. Only a file that was read before is read again.
pub(super) async fn rescan(
    server: &AssetServer,
    source: &AssetSourceId<'_>,
    path: &Path,
    known: &Entry,
) -> Entry {
    let mut bytes = Vec::new();
    if let (Entry::File(Some(_)), Some(reader)) = (known, reader_of(server, source))
        && let Ok(mut file) = reader.read(path).await
        && file.read_to_end(&mut bytes).await.is_ok()
    {
        return Entry::of(&bytes);
    }
    scan(server, source, path).await
}

async fn scan(server: &AssetServer, source: &AssetSourceId<'_>, path: &Path) -> Entry {
    let Some(reader) = reader_of(server, source) else { return Entry::Missing };
    match reader.is_directory(path).await {
        Ok(true) => match reader.read_directory(path).await {
            Ok(paths) => {
                let names = paths.filter_map(|path| path.file_name().map(PathBuf::from));
                Entry::Folder(names.collect().await)
            }
            Err(_) => Entry::Missing,
        },
        Err(AssetReaderError::NotFound(_)) => Entry::Missing,
        // Some sources say only that a missing file is no folder. Other errors show on reading.
        _ => match reader.read(path).await {
            Err(AssetReaderError::NotFound(_)) => Entry::Missing,
            _ => Entry::File(None),
        },
    }
}

fn reader_of<'a>(
    server: &'a AssetServer,
    source: &AssetSourceId<'_>,
) -> Option<&'a dyn ErasedAssetReader> {
    let source = server.get_source(source.clone_owned()).ok()?;
    match server.mode() {
        AssetServerMode::Unprocessed => Some(source.reader()),
        AssetServerMode::Processed => source.processed_reader().ok(),
    }
}
