//! The command, driven as a user or a script would.

mod control_characters;
mod editor;
mod embedding;
mod examples;
mod explain;
mod export;
mod import;
mod new;
mod page;
#[expect(dead_code, reason = "its `main` is for the example")]
#[path = "../../examples/rogue.rs"]
mod rogue;
mod schema;
mod sim;
mod suites;
mod targeting;
mod version_1;
mod watch;
mod workbooks;
mod writing;

use std::io::{self, Write};
use std::process::Command;
use std::sync::atomic::{AtomicU32, Ordering};

use prowess::{AttributeId, Error, Flow, Registry, Step, StepContext};
use prowess_cli::{Cli, Status};
use serde_json::{Value, json};

const EXAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples");

const PASSING: &str = r#"attribute_sets.Body.Health = 10
[scenario]
actors.hero = { attribute_sets = ["Body"] }
timeline = [
  { at = 1, do = "expect", actor = "hero", attribute = "Health", equals = 10 },
]
"#;

struct Output {
    status: Status,
    out: String,
    err: String,
}

impl Output {
    fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap()
    }
}

fn call_with(cli: &Cli, args: &[&str]) -> Output {
    let (mut out, mut err) = (Vec::new(), Vec::new());
    let status = cli.run(["prowess"].iter().chain(args), &mut out, &mut err);
    Output { status, out: String::from_utf8(out).unwrap(), err: String::from_utf8(err).unwrap() }
}

fn call(args: &[&str]) -> Output {
    call_with(&Cli::new(), args)
}

struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn file(&self, name: &str, text: &str) -> String {
        let path = self.0.path().join(name);
        std::fs::write(&path, text).unwrap();
        path.display().to_string()
    }
}

fn failing() -> String {
    PASSING.replace("equals = 10", "equals = 7")
}

#[test]
fn the_binary_exits_with_0_1_or_2() {
    let folder = Folder::new();
    let (good, bad) = (folder.file("good.toml", PASSING), folder.file("bad.toml", &failing()));
    let broken = folder.file("broken.toml", "tags = [");
    let code = |args: &[&str]| {
        Command::new(env!("CARGO_BIN_EXE_prowess")).args(args).output().unwrap().status.code()
    };
    assert_eq!(code(&["run", &good]), Some(0));
    assert_eq!(code(&["--help"]), Some(0));
    assert_eq!(code(&["run", &bad, &good]), Some(1));
    assert_eq!(code(&["run", &broken, &bad]), Some(2));
    assert_eq!(code(&["run", &good, "--tick-rate", "0"]), Some(2));
    assert_eq!(code(&[]), Some(2));
}

#[test]
fn a_failed_expectation_is_a_result_with_its_line() {
    let folder = Folder::new();
    let path = folder.file("bad.toml", &failing());
    let Output { status, out, err } = call(&["run", &path]);
    assert_eq!((status, &*err), (Status::Failed, ""));
    let failure = format!("{path}:5:3: at 1.000 s, hero: expected Health = 7, found 10");
    assert!(out.lines().any(|line| line == failure), "{out}");
}

#[test]
fn a_diagnostic_gives_the_place_then_the_source_then_help() {
    let folder = Folder::new();
    let path = folder.file("typo.toml", "[effects.Burn]\nduration = 2\nperod = 1\n");
    let Output { status, out, err } = call(&["check", &path]);
    assert_eq!((status, &*out), (Status::BadInput, ""));
    let expected = [
        &format!("{path}:3:1: error: effects.Burn: unknown key `perod`"),
        "  |",
        "3 | perod = 1",
        "  | ^^^^^",
        "  help: did you mean `period`?",
    ];
    assert_eq!(Vec::from_iter(err.lines()), expected);
}

#[test]
fn mistakes_in_awkward_places_are_shown() {
    let folder = Folder::new();
    for text in ["tags = [", "tags = [\r\n", "\t\"é火\" = 1", "a = \"", "\n\n=", "x = 1\r"] {
        let path = folder.file("odd.toml", text);
        let Output { status, err, .. } = call(&["check", &path]);
        assert_eq!(status, Status::BadInput, "{text:?}");
        assert!(err.starts_with(&format!("{path}:")), "{err}");
    }
}

#[test]
fn check_loads_its_paths_together_and_reads_their_scenarios_without_running_them() {
    let folder = Folder::new();
    let user = folder.file("user.toml", "ability_sets.Hero.attribute_sets = ['Body']");
    assert_eq!(call(&["check", &user]).status, Status::BadInput);
    let owner = folder.file("owner.toml", &failing());
    assert_eq!(call(&["check", &user, &owner]).status, Status::Success);
    folder.file("owner.toml", &PASSING.replace("actor = \"hero\"", "actor = \"hreo\""));
    let found = call(&["check", folder.0.path().to_str().unwrap()]);
    assert!(found.err.contains("unknown actor `hreo`"), "{}", found.err);
}

#[test]
fn warnings_are_printed_and_do_not_fail() {
    let folder = Folder::new();
    let text = "effects.A = {}\neffects.B = { duration = 'infinite', on_expire = ['A'] }";
    let Output { status, err, .. } = call(&["check", &folder.file("warn.toml", text)]);
    assert_eq!(status, Status::Success);
    assert!(err.contains(":2:38: warning: effects.B.on_expire: "), "{err}");
}

#[test]
fn run_ignores_included_scenarios_and_needs_one_of_its_own() {
    let folder = Folder::new();
    folder.file("base.toml", &failing());
    let without = call(&["run", &folder.file("without.toml", "include = ['base.toml']")]);
    assert_eq!(without.status, Status::BadInput);
    assert!(without.err.contains("without.toml has no `[scenario]`"), "{}", without.err);
    let with = folder.file("with.toml", "include = ['base.toml']\n[scenario]");
    assert_eq!(call(&["run", &with]).status, Status::Success);
}

#[test]
fn list_prints_sorted_names_and_nothing_implied() {
    let folder = Folder::new();
    let text = "tags = ['State.Wet', 'Cue.Hit.Head', 'Cue']
        curves.Growth.keys = [[0, 1]]
        attribute_sets = { A.Mana = 1, B.Health = 1 }
        effects = { Soak = {}, Dry = {} }
        abilities.Dash.cooldown = 1";
    let path = folder.file("all.toml", text);
    let list = |kind| call(&["list", kind, &path]).out;
    assert_eq!(list("tags"), "Cue\nCue.Hit.Head\nState.Wet\n");
    assert_eq!(list("curves"), "Growth\n");
    assert_eq!(list("attributes"), "Health\nMana\n");
    assert_eq!(list("effects"), "Dry\nSoak\n");
    assert_eq!(list("abilities"), "Dash\n");
    assert_eq!(call(&["list", "effects", &path, "--json"]).json()["names"], json!(["Dry", "Soak"]));
}

#[test]
fn json_is_one_object_however_the_command_goes() {
    let folder = Folder::new();
    let (good, bad) = (folder.file("good.toml", PASSING), folder.file("bad.toml", &failing()));
    let broken = folder.file("broken.toml", "\ntgas = []");
    let both = call(&["run", "--json", "--tick-rate", "25", &good, &bad]).json();
    assert_eq!(both["ok"], false);
    assert_eq!(both["scenarios"][0]["passed"], true);
    assert_eq!(both["scenarios"][0]["tick_rate"], 25);
    assert_eq!(both["scenarios"][0]["actors"], json!({ "hero": { "Health": 10.0 } }));
    assert_eq!(both["scenarios"][1]["failures"][0]["line"], 5);
    assert_eq!(call(&["--json", "check", &good]).json()["ok"], true);
    for command in [&["check"][..], &["list", "tags"], &["run"]] {
        let object = call(&[command, &[&broken, "--json"]].concat()).json();
        assert_eq!((&object["ok"], &object["diagnostics"][0]["line"]), (&json!(false), &json!(2)));
    }
    assert_eq!(call(&["list", "colours", "--json"]).json()["ok"], false);
}

#[test]
fn a_tick_rate_that_makes_the_run_too_long_is_bad_input() {
    let folder = Folder::new();
    let path = folder.file("long.toml", &PASSING.replace("at = 1,", "at = 5000,"));
    assert_eq!(call(&["run", &path, "--tick-rate", "10000"]).status, Status::BadInput);
}

struct Refusing(io::ErrorKind);

impl Write for Refusing {
    fn write(&mut self, _: &[u8]) -> io::Result<usize> {
        Err(self.0.into())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[test]
fn a_closed_pipe_keeps_the_verdict_but_a_full_disk_is_an_error() {
    let folder = Folder::new();
    let args = ["prowess", "run", &folder.file("bad.toml", &failing())];
    let status = |kind| Cli::new().run(args, &mut Refusing(kind), &mut Refusing(kind));
    assert_eq!(status(io::ErrorKind::BrokenPipe), Status::Failed);
    assert_eq!(status(io::ErrorKind::StorageFull), Status::BadInput);
}

/// Keeps its count outside the world, where no snapshot sees it.
struct Leaky(AttributeId, AtomicU32);

impl Step for Leaky {
    type State = ();

    fn run(&self, context: &mut StepContext<'_>, (): &mut ()) -> Result<Flow, Error> {
        let count = self.1.fetch_add(1, Ordering::Relaxed) + 1;
        context.owner_mut().set_base(self.0, count.into()).and(Ok(Flow::Next))
    }
}

#[test]
fn the_sync_test_finds_state_that_is_not_saved() {
    let text = "attribute_sets.Body.Uses = 0
        abilities.Use.steps = [{ do = 'game.leaky' }]
        [scenario]
        actors.hero = { attribute_sets = ['Body'], abilities = ['Use'] }
        timeline = [{ at = 0.5, do = 'activate', actor = 'hero', ability = 'Use' }]";
    let folder = Folder::new();
    let path = folder.file("leaky.toml", text);
    let mut registry = Registry::new();
    registry.step("game.leaky", |keys| Some(Leaky(keys.named("Uses")?, AtomicU32::new(0))));
    let cli = Cli::new().with_registry(registry);

    assert_eq!(call(&["run", &path]).status, Status::BadInput);
    assert_eq!(call_with(&cli, &["run", &path]).status, Status::Success);
    let Output { status, out, .. } = call_with(&cli, &["run", &path, "--sync-test"]);
    assert_eq!(status, Status::Failed);
    assert!(out.contains("at 0.500 s, hero") && out.contains("in the attributes"), "{out}");
}

#[test]
fn over_a_network_a_failed_expectation_exits_with_1_and_unusable_conditions_with_2() {
    let folder = Folder::new();
    let path = folder.file("a.toml", &failing().replace("[\"Body\"]", "[\"Body\"], player = true"));
    assert_eq!(call(&["run", &path, "--net", "rtt=100,loss=5,seed=1"]).status as u8, 1);
    for (net, named) in [
        ("ping=5", "ping"),
        ("rtt=-1", "rtt"),
        ("loss=101", "loss"),
        ("jitter=x", "jitter"),
        ("loss=100", "hero"),
    ] {
        let run = call(&["run", &path, "--net", net]);
        assert_eq!(run.status as u8, 2, "{net}");
        assert!(run.err.contains(named), "{net}: {}", run.err);
    }
}
