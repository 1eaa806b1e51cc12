//! `refs`, `rename` and `lsp`. The crate behind them has the tests of what they find.

use std::io::Write;
use std::process::{Command, Stdio};

use prowess_cli::Status;
use serde_json::json;

use crate::{Folder, PASSING, call, call_with, rogue};

#[test]
fn refs_prints_each_place_with_its_line() {
    let folder = Folder::new();
    let file = folder.file("a.toml", PASSING);
    let line = PASSING.lines().nth(4).unwrap().trim();
    let expected = format!(
        "{file}:1:21: definition: attribute_sets.Body.Health = 10\n{file}:5:57: use: {line}\n"
    );
    assert_eq!(call(&["refs", "Health", &file]).out, expected);
    let last = json!({ "name": "Health", "role": "use", "file": file, "line": 5, "column": 57, "cell": null });
    assert_eq!(call(&["refs", "Health", &file, "--json"]).json()["references"][1], last);

    let unknown = call(&["refs", "Helth", &file]);
    assert_eq!(unknown.status, Status::BadInput);
    assert!(unknown.err.contains("did you mean `Health`?"), "{}", unknown.err);
}

#[test]
fn rename_writes_the_files_unless_it_is_a_dry_run() {
    let folder = Folder::new();
    let file = folder.file("a.toml", PASSING);
    let dry = call(&["rename", "Health", "Life", &file, "--dry-run"]);
    assert_eq!(
        dry.out,
        format!("{file}: 3 edits\nwould rename the attribute `Health` to `Life`\n")
    );
    assert_eq!(std::fs::read_to_string(&file).unwrap(), PASSING);

    assert_eq!(call(&["rename", "Health", "Life", &file]).status, Status::Success);
    let expected =
        PASSING.replace("Health", "Life") + "\n[redirects.attributes]\nHealth = \"Life\"\n";
    assert_eq!(std::fs::read_to_string(&file).unwrap(), expected);
}

#[test]
fn a_games_own_command_follows_names_into_its_steps_and_leaves_its_embedded_content() {
    let text = "include = ['rogue:stock']
attribute_sets.Bank.Silver = 0
abilities.Save.steps = [{ do = 'rogue.earn', coins = 'Silver + Gold', purse = 'Silver' }]\n";
    let folder = Folder::new();
    let file = folder.file("a.toml", text);
    let refused = call_with(&rogue::cli(), &["rename", "Gold", "Coin", &file]);
    assert_eq!(refused.status, Status::BadInput);
    assert!(refused.err.contains("rogue:stock/rogue.toml:3:22"), "{}", refused.err);

    assert_eq!(
        call_with(&rogue::cli(), &["rename", "Silver", "Tin", &file]).status,
        Status::Success
    );
    assert!(std::fs::read_to_string(&file).unwrap().starts_with(&text.replace("Silver", "Tin")));
}

#[test]
fn lsp_speaks_on_the_standard_streams_and_knows_the_registered_rules() {
    let folder = Folder::new();
    let file = folder.file("a.toml", "include = ['shooter:stock']\n[shooter.items.Stick]\n");
    let mut server = Command::new(env!("CARGO_BIN_EXE_prowess"));
    server.args(["lsp", "--stdio", &file]).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut server = server.spawn().unwrap();
    for message in [
        json!({ "id": 1, "method": "initialize", "params": { "capabilities": {} } }),
        json!({ "method": "initialized", "params": {} }),
        json!({ "id": 2, "method": "workspace/symbol", "params": { "query": "stick" } }),
        json!({ "id": 3, "method": "shutdown" }),
        json!({ "method": "exit" }),
    ] {
        let (text, input) = (message.to_string(), server.stdin.as_mut().unwrap());
        write!(input, "Content-Length: {}\r\n\r\n{text}", text.len()).unwrap();
    }
    let output = server.wait_with_output().unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    assert!(output.status.success() && text.contains(r#""containerName":"item""#), "{text}");
}
