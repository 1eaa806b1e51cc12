//! Within each crate that is built on `prowess`, imports between top-level modules run one way.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// The modules that each module uses.
type Imports = BTreeMap<String, BTreeSet<String>>;

/// The Rust at `path` or below it, without comments and unit tests.
fn code(path: &Path) -> String {
    if let Ok(entries) = fs::read_dir(path) {
        return entries.map(|entry| code(&entry.unwrap().path())).collect();
    }
    let name = path.to_string_lossy();
    if !name.ends_with(".rs") || name.ends_with("tests.rs") {
        return String::new();
    }
    let text = fs::read_to_string(path).unwrap();
    let lines = text.lines().take_while(|line| *line != "mod tests {");
    lines
        .filter(|line| !line.trim_start().starts_with("//"))
        .flat_map(|line| [line, "\n"])
        .collect()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// The name after each `crate::`, or all those in its braces.
fn names_used(code: &str) -> impl Iterator<Item = &str> {
    code.split("crate::").skip(1).flat_map(|rest| match rest.strip_prefix('{') {
        Some(list) => words(list.split(';').next().unwrap()).take(usize::MAX),
        None => words(rest).take(1),
    })
}

fn imports(src: &Path) -> Imports {
    let mut modules = BTreeMap::new();
    for path in fs::read_dir(src).unwrap().map(|entry| entry.unwrap().path()) {
        modules.insert(path.file_stem().unwrap().to_string_lossy().into_owned(), code(&path));
    }
    let root = modules.remove("lib").unwrap();
    let mut homes = BTreeMap::from_iter(modules.keys().map(|name| (name.as_str(), name.as_str())));
    for export in root.split("\npub use ").skip(1) {
        let mut names = words(export.split(';').next().unwrap());
        let module = names.next().unwrap();
        homes.extend(names.map(|name| (name, module)));
    }
    let uses = |(name, code): (&String, &String)| {
        let used = names_used(code).filter_map(|used| homes.get(used));
        (name.clone(), used.map(|home| home.to_string()).filter(|home| home != name).collect())
    };
    modules.iter().map(uses).collect()
}

/// What is left once every module that lies on no circle, or between two, is taken away.
fn tangle(mut imports: Imports) -> Imports {
    loop {
        let before = imports.clone();
        imports.retain(|name, used| {
            used.retain(|other| before.contains_key(other));
            !used.is_empty() && before.values().any(|others| others.contains(name))
        });
        if imports == before {
            return imports;
        }
    }
}

#[test]
fn no_modules_import_each_other_in_a_circle() {
    let crates = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let tangles = ["prowess-net", "prowess-shooter", "prowess-cli", "bevy_prowess"]
        .map(|name| tangle(imports(&crates.join(name).join("src"))));
    assert!(tangles.iter().all(Imports::is_empty), "{tangles:#?}");
}

#[test]
fn a_circle_is_found_through_a_name_that_the_root_exports() {
    let src = tempfile::tempdir().unwrap();
    for (file, text) in [
        ("lib.rs", "mod high;\npub use high::{Tower, Turret};"),
        ("high.rs", "use crate::{base, low};"),
        ("low.rs", "fn look(_: crate::Turret) {}"),
        ("base.rs", "/// See [`crate::Tower`]."),
    ] {
        fs::write(src.path().join(file), text).unwrap();
    }
    assert!(tangle(imports(src.path())).keys().eq(["high", "low"]));
}
