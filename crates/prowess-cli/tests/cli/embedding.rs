//! A game's own copy of the command.

use std::io::{BufRead, BufReader};

use super::*;
use crate::rogue;

const HEIST: &str = r#"include = ["rogue:stock"]
[scenario]
actors.thief = { attribute_sets = ["Purse"], abilities = [{ ability = "Pilfer", level = 3 }] }
timeline = [
  { at = 0, do = "activate", actor = "thief", ability = "Pilfer" },
  { at = 0, do = "expect", actor = "thief", attribute = "Gold", equals = 15 },
]
"#;

fn call_rogue(args: &[&str]) -> String {
    let Output { status, out, err } = call_with(&rogue::cli(), args);
    assert_eq!(status, Status::Success, "{out}{err}");
    out
}

#[test]
fn help_version_and_completions_use_the_games_name() {
    assert_eq!(call_rogue(&["--version"]), "rogue 2.5.0\n");
    assert!(call_rogue(&["run", "--help"]).contains("Usage: rogue run"));
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        let script = call_rogue(&["completions", shell]);
        assert!(script.contains("rogue") && script.contains("sync-test"), "{script}");
        assert!(!script.contains("prowess"), "{script}");
    }
}

#[test]
fn only_the_games_command_loads_content_with_its_step() {
    let folder = Folder::new();
    let path = folder.file("heist.toml", HEIST);
    assert!(call_rogue(&["run", &path]).contains("PASSED"));
    assert!(call_rogue(&["list", "abilities", &path]).contains("Pilfer"));
    call_rogue(&["check", &path]);
    assert_eq!(call(&["check", &path]).status, Status::BadInput);
}

#[test]
fn a_second_registry_adds_to_the_first() {
    let mut more = prowess::Registry::new();
    more.files("rogue.more", [("more.toml", "tags = ['Sneaking']")]);
    let folder = Folder::new();
    let path = folder.file("both.toml", "include = ['rogue:stock', 'rogue:more']");
    let output = call_with(&rogue::cli().with_registry(more), &["check", &path]);
    assert_eq!(output.status, Status::Success, "{}", output.err);
}

#[test]
fn a_game_may_register_the_rewinding_and_experiences_that_the_shooter_also_does() {
    let mut registry = prowess::Registry::new();
    prowess::experience::register(&mut registry);
    prowess_net::rewind::register(&mut registry);
    let (cli, folder) = (Cli::new().with_registry(registry), Folder::new());
    let output = call_with(&cli, &["check", "shooter:stock"]);
    assert_eq!(output.status, Status::Success, "{}", output.err);
    let typo = folder.file("typo.toml", "prowess.pawns.Odd.body = 'Heor'");
    let output = call_with(&cli, &["check", "shooter:stock", &typo]);
    assert!(output.status == Status::BadInput && output.err.contains("`Heor`"), "{}", output.err);
}

#[test]
fn a_match_plays_the_games_content_unless_told_otherwise() {
    let short = ["match", "--bots=2", "--seconds=0.1"];
    call_rogue(&short);
    call_rogue(&[&short[..], &["--content=shooter:stock"]].concat());
    let lacking = call_with(&Cli::new().with_content("rogue:stock"), &short);
    assert!(lacking.err.contains("no files are registered as `rogue:stock`"), "{}", lacking.err);
}

#[test]
fn the_games_server_takes_its_own_bots_and_no_others() {
    let (reader, mut writer) = io::pipe().unwrap();
    let serve = "rogue serve --bind 127.0.0.1:0 --bots 0 --tick-rate 20 --seconds 120".split(' ');
    // The server ends with the tests.
    std::thread::spawn(move || rogue::cli().run(serve, &mut writer, &mut io::sink()));
    let first_line = BufReader::new(reader).lines().next().unwrap().unwrap();
    let address = first_line.split(' ').nth(2).unwrap();

    let join = ["bot", "--connect", address, "--seconds=0.1"];
    call_rogue(&join);
    let stranger = call(&join);
    assert_eq!(stranger.status, Status::BadInput);
    assert!(stranger.err.contains("content"), "{}", stranger.err);
}
