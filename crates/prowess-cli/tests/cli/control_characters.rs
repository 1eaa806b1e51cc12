//! Names and paths reach the terminal as text, whatever they hold.

use super::*;

/// As TOML and JSON spell it, which is also how it should be shown.
const NAME: &str = r"X\nPASSED\r\u001b[8m\u009b\u202eX";
const RAW_NAME: &str = "X\nPASSED\r\u{1b}[8m\u{9b}\u{202e}X";

const SCENARIO: &str = r#"
attribute_sets.Body."NAME" = 10
effects."NAME" = { duration = 5, modifiers = [{ attribute = "NAME", value = 1 }] }
abilities."NAME".steps = [{ do = "apply", effect = "NAME" }]
[scenario]
actors."NAME" = { attribute_sets = ["Body"], abilities = ["NAME"] }
timeline = [
  { at = 0, do = "activate", actor = "NAME", ability = "NAME" },
  { at = 1, do = "expect", actor = "NAME", attribute = "NAME", equals = 7 },
]
"#;

#[track_caller]
fn assert_escaped(args: &[&str], status: Status) {
    for json in [&[][..], &["--json"]] {
        let output = call(&[args, json].concat());
        let all = output.out + &output.err;
        assert_eq!(output.status, status, "{all}");
        assert!(!all.contains(['\r', '\u{1b}', '\u{9b}', '\u{202e}']), "{all:?}");
        assert!(all.contains(NAME) && !all.contains("\nPASSED"), "{all}");
    }
}

#[test]
fn names_are_escaped_in_timelines_lists_and_explanations() {
    let folder = Folder::new();
    let file = folder.file("a.toml", &SCENARIO.replace("NAME", NAME));
    assert_escaped(&["run", &file], Status::Failed);
    assert_escaped(&["run", &file, "--net=rtt=50"], Status::Failed);
    assert_escaped(&["list", "effects", &file], Status::Success);
    assert_escaped(&["explain", &file, "--at=1"], Status::Success);
    assert_eq!(call(&["list", "effects", &file, "--json"]).json()["names"], json!([RAW_NAME]));
}

#[test]
fn mistakes_and_the_lines_that_hold_them_are_escaped() {
    let folder = Folder::new();
    let file = folder.file("a.toml", &format!("effects.\"{NAME}\".oops = '\u{9b}' # \u{202e}"));
    assert_escaped(&["check", &file], Status::BadInput);
    for command in ["check", "replay", "list"] {
        assert_escaped(&[command, RAW_NAME], Status::BadInput);
    }
    assert_escaped(&["match", "--mode", RAW_NAME], Status::BadInput);
}

#[cfg(unix)]
#[test]
fn file_names_are_escaped() {
    let folder = Folder::new();
    let file = folder.file(&format!("{RAW_NAME}.toml"), &failing());
    assert_escaped(&["run", &file, "--report", &format!("{file}.html")], Status::Failed);
}
