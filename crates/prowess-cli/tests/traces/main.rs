//! Holds the engine to the events that it gave for every scenario and for seeded random play.
//!
//! `digests.txt` has a digest of each trace. A run leaves the traces, and their digests, in
//! `target/tmp/traces`. To see what a change did, compare that folder with one from before it.

mod random_play;
mod trace;

use std::fs;
use std::path::{Path, PathBuf};

use prowess::scenario::{RunOptions, Scenario};
use prowess::{Content, Registry};
use xxhash_rust::xxh3::xxh3_64;

use trace::Trace;

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

const SCENARIO_FOLDERS: [&str; 5] = [
    "examples",
    "examples/cards/scenarios",
    "examples/moba/scenarios",
    "examples/rpg/scenarios",
    "crates/prowess-shooter/scenarios",
];

/// Each is a name, and the files and folders that make one body of content.
const PLAYED: [(&str, &[&str]); 10] = [
    (
        "abilities",
        &[
            "crates/prowess/tests/abilities/rig.toml",
            "crates/prowess/tests/abilities/random_play.toml",
        ],
    ),
    ("auras", &["crates/prowess/tests/abilities/auras.toml"]),
    ("cards", &["examples/cards/cards.toml", "examples/cards/rules.toml"]),
    ("crowd", &["crates/prowess/tests/crowd.toml"]),
    ("effects", &["crates/prowess/tests/effects/model.toml"]),
    ("in_flight", &["crates/prowess/tests/saves/version_1_in_flight.toml"]),
    (
        "moba",
        &[
            "examples/moba/champion.toml",
            "examples/moba/items.toml",
            "examples/moba/units.toml",
            "examples/moba/wolf.toml",
        ],
    ),
    ("plain", &["crates/prowess-cli/tests/traces/plain.toml"]),
    ("rpg", &["examples/rpg/hero.toml", "examples/rpg/loot.toml"]),
    ("shooter", &["crates/prowess-shooter/content"]),
];

const SEEDS: u64 = 4;

fn scenarios(registry: &Registry) -> Vec<(String, String)> {
    let files = SCENARIO_FOLDERS.iter().flat_map(|folder| {
        let entries = Path::new(ROOT).join(folder).read_dir().unwrap();
        entries.map(move |entry| (folder, entry.unwrap().path()))
    });
    let run = |(folder, path): (&&str, PathBuf)| {
        let scenario = Scenario::load_with(&path, registry).unwrap();
        let mut trace = Trace::new(scenario.content());
        let report = scenario.run_watched(RunOptions::new(), |world| trace.add(world.events()));
        assert!(report.unwrap().passed(), "{}", path.display());
        let name = format!("{folder}/{}", path.file_stem().unwrap().display());
        (name.replace('/', "."), trace.text)
    };
    files.filter(|(_, path)| path.extension() == Some("toml".as_ref())).map(run).collect()
}

fn random_play(registry: &Registry) -> Vec<(String, String)> {
    let mut traces = Vec::new();
    for (name, paths) in PLAYED {
        let mut builder = Content::builder();
        builder.register(registry);
        paths.iter().for_each(|path| _ = builder.load(Path::new(ROOT).join(path)));
        let content = builder.build().unwrap();
        let play = |seed| (format!("random.{name}.{seed}"), random_play::play(&content, seed));
        traces.extend((0..SEEDS).map(play));
    }
    traces
}

#[test]
fn scenarios_and_random_play_give_the_recorded_events() {
    let registry = prowess_shooter::Shooter::new().registry();
    let mut traces = [scenarios(&registry), random_play(&registry)].concat();
    traces.sort();
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("traces");
    fs::create_dir_all(&folder).unwrap();
    let mut digests = String::new();
    for (name, text) in &traces {
        fs::write(folder.join(name), text).unwrap();
        let (digest, lines) = (xxh3_64(text.as_bytes()), text.lines().count());
        digests += &format!("{digest:016x} {lines:>6} {name}\n");
    }
    fs::write(folder.join("digests.txt"), &digests).unwrap();
    let recorded = Vec::from_iter(include_str!("digests.txt").lines());
    let changed = Vec::from_iter(digests.lines().filter(|line| !recorded.contains(line)));
    assert!(changed.is_empty(), "see {}: {changed:#?}", folder.display());
    assert_eq!(traces.len(), recorded.len(), "a recorded trace is no longer made");
}
