//! Keeps the layers of `docs/architecture.md` true, by reading the `crate::` paths in the source.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

const SOURCE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/src");

/// From the bottom up. A module may import those of its own line, and those of earlier lines.
const LAYERS: &[&[&str]] = &[
    &["atomic_file", "debug", "limits", "store", "time"],
    &["error", "ids", "source"],
    &["content", "curves", "formula", "registry", "tags", "visibility"],
    &["actors", "clocks", "events", "save", "sim", "targeting"],
    &["attributes"],
    &["cues"],
    &["effects"],
    &["auras"],
    &["montages"],
    &["abilities"],
    &["grants"],
    &[TOP_CONCEPT],
    &["define", "experience", "world"],
    &["explain", "load", "replication"],
    &["scenario"],
    &["bus", "manual", "router", "schema"],
];
const TOP_CONCEPT: &str = "input";

/// Files that gather a part of each concept, and so may import any: its definitions, its state,
/// its errors and events, or its turn in a tick.
const GATHERERS: &[&str] = &[
    "actors/lifecycle.rs",
    "actors/migrate.rs",
    "actors/persist.rs",
    "actors/state.rs",
    "clocks/turn.rs",
    "content/compile.rs",
    "content/compiled.rs",
    "content/link.rs",
    "error.rs",
    "events/kind.rs",
    "events/record.rs",
    "registry/names.rs",
    "registry/rules.rs",
    "sim/access.rs",
    "sim/runtime.rs",
    "sim/settle.rs",
    "sim/step.rs",
    "sim/work.rs",
];

/// Every other import that goes up, as a file and the module that it imports.
const EXCEPTIONS: &[(&str, &str)] = &[
    // An actor's queued input is stored with its abilities.
    ("abilities/persist.rs", "input"),
    ("abilities/state.rs", "input"),
    // The `spawn` step gives its summon ability sets.
    ("abilities/steps/spawn.rs", "grants"),
    // These read an actor's state as a whole.
    ("actors/probe.rs", "attributes"),
    ("actors/validate.rs", "effects"),
    // A change to an attribute carries the spec that made it, for hooks and events.
    ("attributes/hook.rs", "effects"),
    ("attributes/meta.rs", "effects"),
    ("attributes/update.rs", "effects"),
    // Each of these holds a value of a type from above.
    ("content/builder.rs", "load"),
    ("content/settings.rs", "abilities"),
    ("content/vocabulary.rs", "clocks"),
    ("effects/def.rs", "auras"),
    ("events/fault.rs", "effects"),
    ("events/log.rs", "cues"),
    ("registry/game_state.rs", "save"),
    ("registry/names.rs", "load"),
    ("registry/names.rs", "scenario"),
    ("save/loader.rs", "grants"),
    // A game's own state may hold specs and input, which a save translates.
    ("save/values.rs", "effects"),
    ("save/values.rs", "input"),
];

fn layer_of(module: &str) -> usize {
    let layer = LAYERS.iter().position(|layer| layer.contains(&module));
    layer.unwrap_or_else(|| panic!("`{module}` is in no layer"))
}

fn first_word(text: &str) -> &str {
    text.trim_start().split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap()
}

/// The first word of the path that `text` starts with, or of each path in its braces.
fn heads(text: &str) -> Vec<&str> {
    let (mut depth, mut heads) = (0, vec![first_word(text)]);
    for (at, character) in text.char_indices() {
        depth += i32::from(character == '{') - i32::from(character == '}');
        match (character, depth) {
            (_, 0) => break,
            ('{' | ',', 1) => heads.push(first_word(&text[at + 1..])),
            _ => {}
        }
    }
    heads.retain(|head| !head.is_empty());
    heads
}

/// Without its comments and its unit tests, which may point anywhere.
fn code_of(file: &Path) -> String {
    let text = fs::read_to_string(file).unwrap();
    let text = text.split("mod tests {").next().unwrap();
    Vec::from_iter(text.lines().filter(|line| !line.trim_start().starts_with("//"))).join("\n")
}

fn gather_files(folder: &Path, prefix: &str, files: &mut Vec<String>) {
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = format!("{prefix}{}", entry.file_name().to_str().unwrap());
        if entry.path().is_dir() {
            gather_files(&entry.path(), &format!("{name}/"), files);
        } else if name.ends_with(".rs") && name != "lib.rs" {
            files.push(name);
        }
    }
}

/// Each file with each module above its own that it imports, directly or through the root.
fn upward_imports() -> BTreeSet<(String, String)> {
    let root = code_of(&Path::new(SOURCE).join("lib.rs"));
    let exports = root.split("pub use ").skip(1).map(|rest| rest.split_once("::").unwrap());
    let homes = BTreeMap::from_iter(
        exports.flat_map(|(module, names)| heads(names).into_iter().map(move |it| (it, module))),
    );
    let (mut files, mut found) = (Vec::new(), BTreeSet::new());
    gather_files(Path::new(SOURCE), "", &mut files);
    for file in files {
        let code = code_of(&Path::new(SOURCE).join(&file));
        for name in code.split("crate::").skip(1).flat_map(heads) {
            let module = homes.get(name).unwrap_or(&name);
            if *module != "glam" && layer_of(module) > layer_of(first_word(&file)) {
                found.insert((file.clone(), module.to_string()));
            }
        }
    }
    found
}

#[test]
fn imports_go_down_but_for_the_named_exceptions() {
    let mut upward = upward_imports();
    for gatherer in GATHERERS {
        let before = upward.len();
        upward
            .retain(|(file, module)| file != gatherer || layer_of(module) > layer_of(TOP_CONCEPT));
        assert!(upward.len() < before, "{gatherer} no longer gathers anything");
    }
    for &(file, module) in EXCEPTIONS {
        let was_there = upward.remove(&(file.into(), module.into()));
        assert!(was_there, "{file} no longer imports `{module}`, so drop its exception");
    }
    assert!(upward.is_empty(), "these imports go up: {upward:#?}");
}
