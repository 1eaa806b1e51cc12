//! The `examples` folder: files that stand alone, and packs with a folder of scenarios each.

use std::path::{Path, PathBuf};

use prowess_cli::Status;

use crate::{EXAMPLES, Output, call};

pub fn entries(folder: impl AsRef<Path>, keep: fn(&Path) -> bool) -> Vec<String> {
    let paths = folder.as_ref().read_dir().unwrap().map(|entry| entry.unwrap().path());
    let kept = Vec::from_iter(paths.filter(|path| keep(path)).map(|it| it.display().to_string()));
    assert!(!kept.is_empty(), "{} holds nothing to test", folder.as_ref().display());
    kept
}

pub fn is_toml(path: &Path) -> bool {
    path.extension() == Some("toml".as_ref())
}

pub fn scenarios_of(pack: impl Into<PathBuf>) -> Vec<String> {
    entries(pack.into().join("scenarios"), is_toml)
}

/// A warning counts as a failure.
fn assert_succeeds(command: &str, paths: &[String], options: &[&str]) {
    let paths = paths.iter().map(String::as_str);
    let args = Vec::from_iter([command].into_iter().chain(paths).chain(options.iter().copied()));
    let Output { status, out, err } = call(&args);
    assert_eq!((status, &*err), (Status::Success, ""), "{args:?}\n{out}");
}

#[test]
fn every_single_file_passes_plainly_under_the_sync_test_and_at_other_rates() {
    for option in ["--json", "--sync-test", "--tick-rate=30", "--tick-rate=64", "--tick-rate=128"] {
        assert_succeeds("run", &entries(EXAMPLES, is_toml), &[option]);
    }
}

#[test]
fn every_single_file_passes_over_a_network() {
    assert_succeeds("run", &entries(EXAMPLES, is_toml), &["--net", "rtt=200,jitter=20"]);
}

#[test]
fn the_single_files_load_together() {
    assert_succeeds("check", &entries(EXAMPLES, is_toml), &[]);
}

#[test]
fn every_pack_loads_whole_and_passes_plainly_and_under_the_sync_test() {
    for pack in entries(EXAMPLES, |path| path.join("scenarios").is_dir()) {
        assert_succeeds("run", &scenarios_of(&pack), &[]);
        assert_succeeds("run", &scenarios_of(&pack), &["--sync-test"]);
        assert_succeeds("check", &[pack], &[]);
    }
}

#[test]
fn every_recipe_passes_plainly_under_the_sync_test_and_at_another_rate() {
    let recipes = entries(Path::new(EXAMPLES).join("mechanics"), is_toml);
    for option in ["--json", "--sync-test", "--tick-rate=120"] {
        assert_succeeds("run", &recipes, &[option]);
    }
}

#[test]
fn no_recipe_and_no_stock_content_gets_a_warning() {
    let recipes = entries(Path::new(EXAMPLES).join("mechanics"), is_toml);
    for path in recipes.into_iter().chain(["shooter:stock".into()]) {
        assert_succeeds("check", &[path], &["--deny-warnings"]);
    }
}

#[test]
fn the_champion_passes_over_a_network() {
    let scenarios = scenarios_of(Path::new(EXAMPLES).join("moba"));
    assert_succeeds("run", &scenarios, &["--net", "rtt=150,jitter=20"]);
}
