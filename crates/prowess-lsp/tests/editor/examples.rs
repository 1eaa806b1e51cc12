//! The record of names, against all the example content.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use prowess::{Content, MemoryFiles, Registry};
use prowess_lsp::{Project, Role};

use crate::Folder;

const EXAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples");

fn entries(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.is_dir() || path.extension().unwrap() == "toml").collect()
}

/// Each is loaded on its own.
fn projects() -> Vec<PathBuf> {
    let split =
        |path: PathBuf| if path.ends_with("mechanics") { entries(&path) } else { vec![path] };
    entries(&Path::new(EXAMPLES).canonicalize().unwrap()).into_iter().flat_map(split).collect()
}

/// With no redirect to fall back on, one use that the record lacked would be an unknown name.
#[test]
fn changing_every_name_at_its_recorded_places_leaves_each_example_passing() {
    let mut renamed = 0;
    for path in projects() {
        let analysis = Project::new(std::slice::from_ref(&path), &Registry::new()).analyse();
        let mut starts = BTreeMap::<_, BTreeSet<_>>::new();
        // One that is called `range` or `cost` has a second meaning in `adjusts`.
        for symbol in analysis.symbols().filter(|&it| analysis.symbol(it).kind != "params") {
            for place in analysis.places(symbol) {
                starts.entry(place.location.file).or_default().insert(place.location.bytes.start);
                renamed += usize::from(place.role == Role::Definition);
            }
        }
        let (mut files, mut builder) = (MemoryFiles::new(), Content::builder());
        for file in builder.load(&path).paths().filter(|it| it.is_file()) {
            let mut text = fs::read_to_string(file).unwrap();
            let own =
                starts.iter().find(|(name, _)| Path::new(name).canonicalize().unwrap() == file);
            for &at in own.into_iter().flat_map(|(_, all)| all.iter().rev()) {
                text.insert(at + usize::from(text[at..].starts_with(['"', '\''])), 'X');
            }
            files.insert(file, text.into_bytes());
        }
        let (_, scenarios) =
            Content::builder().load_from(&files, &path).build_with_scenarios().unwrap();
        scenarios.iter().for_each(|scenario| scenario.run().assert_passed());
    }
    assert!(renamed > 1_000, "{renamed}");
}

#[test]
fn each_name_of_a_game_can_be_renamed_in_turn() {
    let (folder, cards) = (Folder::with(&[]), Path::new(EXAMPLES).join("cards"));
    for file in [entries(&cards), entries(&cards.join("scenarios"))]
        .concat()
        .iter()
        .filter(|it| it.is_file())
    {
        folder.write(file.strip_prefix(&cards).unwrap().to_str().unwrap(), fs::read(file).unwrap());
    }
    let analysis = folder.project().analyse();
    let all = analysis.symbols().map(|id| analysis.symbol(id));
    let roots = Vec::from_iter(all.filter(|it| it.kind != "params" && !it.name.contains('.')));
    for symbol in &roots {
        folder.rename(&format!("{}/{}", symbol.kind, symbol.name), &format!("{}2", symbol.name));
    }
    let (_, scenarios) = Content::builder().load(&folder.path).build_with_scenarios().unwrap();
    assert!(roots.len() > 10 && scenarios.len() > 1);
    scenarios.iter().for_each(|scenario| scenario.run().assert_passed());
}
