//! Godot's files, which may lie in an exported pack.

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;
use std::path::{Path, PathBuf};

use godot::classes::{ClassDb, FileAccess};
use godot::prelude::*;
use prowess::Files;

/// It remembers a digest of all that it was asked for, since file times count whole seconds.
#[derive(Default)]
pub(super) struct GodotFiles(RefCell<BTreeMap<String, u64>>);

impl GodotFiles {
    pub(super) fn has_changed(&self) -> bool {
        self.0.borrow().iter().any(|(path, &seen)| digest(path) != seen)
    }

    pub(super) fn files(&self) -> PackedStringArray {
        let seen = self.0.borrow();
        seen.keys().filter(|path| FileAccess::file_exists(*path)).map(GString::from).collect()
    }
}

/// `Path` drops the second slash of `res://`, and on Windows joins with a backslash.
pub(super) fn spell(path: &Path) -> String {
    let path = path.to_string_lossy().replace('\\', "/");
    let path = match path.split_once(':') {
        Some((root @ ("res" | "user"), rest)) => {
            format!("{root}://{}", rest.trim_start_matches('/'))
        }
        _ => path,
    };
    GString::from(&path).simplify_path().to_string()
}

/// The bindings are generated for few classes, which keeps the build short.
fn dir_access(method: &str, path: &str) -> Variant {
    ClassDb::singleton().class_call_static("DirAccess", method, &[path.to_variant()])
}

fn is_folder(path: &str) -> bool {
    dir_access("dir_exists_absolute", path).booleanize()
}

fn list(folder: &str) -> Vec<PathBuf> {
    let lists = ["get_files_at", "get_directories_at"].map(|method| dir_access(method, folder));
    let names =
        lists.iter().flat_map(|it| it.try_to::<PackedStringArray>().unwrap_or_default().to_vec());
    names.map(|name| name.to_string().into()).collect()
}

fn read(file: &str) -> io::Result<Vec<u8>> {
    let bytes = FileAccess::get_file_as_bytes(file);
    match FileAccess::get_open_error() {
        godot::global::Error::OK => Ok(bytes.to_vec()),
        error => Err(io::Error::other(format!("{error:?}"))),
    }
}

fn digest(path: &str) -> u64 {
    let mut hasher = DefaultHasher::new();
    is_folder(path).then(|| list(path)).hash(&mut hasher);
    FileAccess::file_exists(path).then(|| read(path).ok()).hash(&mut hasher);
    hasher.finish()
}

impl Files for GodotFiles {
    fn canonical(&self, path: &Path) -> io::Result<PathBuf> {
        let path = spell(path);
        self.0.borrow_mut().entry(path.clone()).or_insert_with(|| digest(&path));
        let exists = FileAccess::file_exists(&path) || is_folder(&path);
        if exists { Ok(path.into()) } else { Err(io::ErrorKind::NotFound.into()) }
    }

    fn is_folder(&self, path: &Path) -> bool {
        is_folder(&spell(path))
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        // Godot would log an error of its own.
        let folder = spell(folder);
        if is_folder(&folder) { Ok(list(&folder)) } else { Err(io::ErrorKind::NotFound.into()) }
    }

    fn read(&self, file: &Path) -> io::Result<Cow<'_, [u8]>> {
        read(&spell(file)).map(Cow::Owned)
    }
}
