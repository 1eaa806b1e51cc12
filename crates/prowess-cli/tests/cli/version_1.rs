//! The content and scripts in `tests/version_1` must keep working.

use std::path::Path;

use prowess_cli::Status;

use crate::examples::{entries, is_toml, scenarios_of};
use crate::{Folder, call};

const FROZEN: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/version_1");

/// A later release may add warnings.
#[track_caller]
fn assert_succeeds(args: &[&str]) {
    let output = call(args);
    assert_eq!(output.status, Status::Success, "{args:?}\n{}{}", output.out, output.err);
}

/// Lines of the form `ARGUMENT...: EXPECTED...`.
fn lines(text: &str) -> impl Iterator<Item = (Vec<&str>, Vec<&str>)> {
    let halves = text.lines().map(|line| line.split_once(": ").unwrap());
    halves.map(|(args, expected)| (args.split(' ').collect(), expected.split(' ').collect()))
}

#[test]
fn its_scenarios_still_pass() {
    let examples = format!("{FROZEN}/examples");
    let packs = entries(&examples, Path::is_dir).into_iter().chain([format!("{FROZEN}/shooter")]);
    for scenario in packs.flat_map(scenarios_of).chain(entries(&examples, is_toml)) {
        assert_succeeds(&["run", &scenario]);
    }
}

#[test]
fn a_copy_of_its_stock_content_still_plays() {
    let content = format!("{FROZEN}/shooter/content");
    let output = call(&["match", "--content", &content, "--seconds", "10", "--json"]);
    assert_eq!(output.status, Status::Success, "{}", output.out);
    assert!(output.json()["shots"].as_u64() > Some(0) && output.json()["faults"] == 0);
}

#[test]
fn its_options_and_variables_are_still_there() {
    for (command, options) in lines(include_str!("../version_1/options.txt")) {
        let help = call(&[&command[..], &["--help"]].concat()).out;
        let words = Vec::from_iter(help.split(|c: char| !c.is_alphanumeric() && !"-_".contains(c)));
        for option in options {
            assert!(words.contains(&option), "{command:?} has lost {option}");
        }
    }
}

#[test]
fn its_exit_statuses_and_json_fields_are_still_there() {
    let scratch = Folder::new();
    scratch.file("key", &"ab".repeat(32));
    let expand = |arg: &&str| match arg.strip_prefix("%/") {
        Some(name) => scratch.0.path().join(name).display().to_string(),
        None => arg.replace('@', FROZEN),
    };
    for (args, expected) in lines(include_str!("../version_1/fields.txt")) {
        let args = Vec::from_iter(args.iter().map(expand));
        let output = call(&Vec::from_iter(args.iter().map(String::as_str).chain(["--json"])));
        assert_eq!(output.status.code().to_string(), expected[0], "{args:?}");
        let json = output.json();
        for field in &expected[1..] {
            assert!(json.pointer(field).is_some(), "{args:?} has lost {field}");
        }
    }
}
