use std::sync::Arc;

use prowess::*;

pub type Loaded = Result<Arc<Content>, ContentError>;

pub fn memory(files: &[(&str, &str)]) -> MemoryFiles {
    let mut memory = MemoryFiles::new();
    for (path, text) in files {
        memory.insert(path, text.as_bytes().to_vec());
    }
    memory
}

/// Loads the first of `files`.
pub fn load(files: &[(&str, &str)]) -> Loaded {
    Content::builder().load_from(&memory(files), files[0].0).build()
}

/// Loads a file whose name says nothing of its kind.
pub fn load_bytes(bytes: impl AsRef<[u8]>) -> Loaded {
    let mut files = MemoryFiles::new();
    Content::builder().load_from(files.insert("data", bytes.as_ref().to_vec()), "data").build()
}

pub fn names<T: Named>(content: &Content) -> Vec<&str> {
    content.all::<T>().map(|(_, name)| name).collect()
}

#[track_caller]
pub fn curve<'a>(content: &'a Content, name: &str) -> &'a Curve {
    content.curve(content.find(name).unwrap()).unwrap()
}

/// Each diagnostic, as it is printed.
#[track_caller]
pub fn errors(loaded: Loaded) -> Vec<String> {
    loaded.unwrap_err().diagnostics().iter().map(ToString::to_string).collect()
}

/// Checks that there is one diagnostic for each of `expected`, holding all of its parts.
#[track_caller]
pub fn assert_errors(loaded: Loaded, expected: &[&[&str]]) {
    let found = errors(loaded);
    assert_eq!(found.len(), expected.len(), "{found:#?}");
    for (error, parts) in found.iter().zip(expected) {
        assert!(parts.iter().all(|part| error.contains(part)), "wanted {parts:?} in: {error}");
    }
}

#[track_caller]
pub fn assert_error(loaded: Loaded, parts: &[&str]) {
    assert_errors(loaded, &[parts]);
}

#[track_caller]
pub fn assert_warning(content: &Content, parts: &[&str]) {
    let [warning] = content.warnings() else { panic!("{:#?}", content.warnings()) };
    let warning = warning.to_string();
    assert!(parts.iter().all(|part| warning.contains(part)), "wanted {parts:?} in: {warning}");
}

/// Checks that each of `variants` gives the same content as `clean`, without a warning.
#[track_caller]
pub fn assert_same(clean: &str, variants: &[impl AsRef<[u8]>]) {
    let expected = load_bytes(clean).unwrap().fingerprint();
    for variant in variants {
        let shown = String::from_utf8_lossy(variant.as_ref());
        let content = load_bytes(variant).unwrap_or_else(|error| panic!("{shown:?}\n{error}"));
        assert_eq!((content.fingerprint(), content.warnings()), (expected, &[][..]), "{shown:?}");
    }
}
