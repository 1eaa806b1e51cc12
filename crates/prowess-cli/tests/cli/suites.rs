//! `prowess run` on folders of tests, and its options for them.

use prowess::{Content, EffectId};

use super::*;

const GAME: &str = "attribute_sets.Body.Health = 10";

/// A test with a helper of its own, which passes if that takes 3.
fn test_with_helper(include: &str, amount: u32) -> String {
    format!(
        "include = ['{include}']
        effects.Poke.modifiers = [{{ attribute = 'Health', value = -{amount} }}]
        [scenario]
        actors.hero.attribute_sets = ['Body']
        timeline = [
          {{ at = 0, do = 'apply', actor = 'hero', effect = 'Poke' }},
          {{ at = 0, do = 'expect', actor = 'hero', attribute = 'Health', equals = 7 }},
        ]"
    )
}

/// `tests/deep/b.toml` fails.
fn project() -> (Folder, String) {
    let folder = Folder::new();
    std::fs::create_dir_all(folder.0.path().join("tests/deep")).unwrap();
    folder.file("game.toml", GAME);
    folder.file("tests/a.toml", &test_with_helper("../game.toml", 3));
    folder.file("tests/deep/b.toml", &test_with_helper("../../game.toml", 4));
    folder.file("tests/z.toml", &test_with_helper("../game.toml", 3));
    let root = folder.0.path().display().to_string();
    (folder, root)
}

#[test]
fn a_folder_runs_its_scenarios_in_order_and_ends_with_a_summary() {
    let (_folder, root) = project();
    let Output { status, out, err } = call(&["run", &root]);
    assert_eq!((status, &*err), (Status::Failed, ""));
    let out = out.replace(&root, "").replace('\\', "/");
    let verdicts = out.lines().filter(|it| it.starts_with("PASSED") || it.starts_with("FAILED"));
    let verdicts = Vec::from_iter(verdicts.map(|line| line.split_once(':').unwrap().0));
    assert_eq!(
        verdicts,
        ["PASSED /tests/a.toml", "FAILED /tests/deep/b.toml", "PASSED /tests/z.toml"]
    );
    assert!(out.ends_with("\nfailed: /tests/deep/b.toml\n2 of 3 scenarios passed\n"), "{out}");
    let summary = json!({ "passed": 2, "failed": 1, "not_run": 0 });
    assert_eq!(call(&["run", &root, "--json"]).json()["summary"], summary);
}

#[test]
fn a_quiet_run_prints_only_failures_and_a_filter_picks_by_path() {
    let (_folder, root) = project();
    let quiet = call(&["run", &root, "--quiet"]).out;
    assert!(quiet.lines().next().unwrap().ends_with("expected Health = 7, found 6"), "{quiet}");
    assert_eq!(quiet.lines().count(), 4);
    let one = call(&["run", &root, "-q", "--filter", "Z.TOML"]);
    assert_eq!((one.status, one.out.trim()), (Status::Success, "1 of 1 scenarios passed"));
}

#[test]
fn a_test_that_is_broken_or_not_found_is_never_a_pass() {
    let (folder, root) = project();
    assert_eq!(call(&["run", &root, "--filter", "no such"]).status, Status::BadInput);
    assert_eq!(call(&["run", Folder::new().0.path().to_str().unwrap()]).status, Status::BadInput);
    folder.file("tests/deep/b.toml", "[scenario\n");
    let Output { status, out, err } = call(&["run", &root, "-q"]);
    assert!(status == Status::BadInput && err.contains("b.toml:1:"), "{err}");
    assert!(out.contains("could not run: ") && out.contains("2 of 3"), "{out}");
}

#[test]
fn a_mistake_in_shared_content_is_told_once() {
    let (folder, root) = project();
    folder.file("game.toml", &format!("{GAME}\neffects.Burn.perod = 1"));
    assert_eq!(call(&["run", &root]).err.matches("unknown key").count(), 1);
}

#[test]
fn the_seed_replaces_the_scenarios_own() {
    let folder = Folder::new();
    let [zero, five] = [0, 5].map(|seed| {
        folder.file(
            &format!("{seed}.toml"),
            &PASSING.replace("[scenario]", &format!("[scenario]\nseed = {seed}")),
        )
    });
    let checksum = |args: &[&str]| call(args).json()["scenarios"][0]["checksum"].clone();
    assert_eq!(
        checksum(&["run", &zero, "--json", "--seed=5"]),
        checksum(&["run", &five, "--json"])
    );
    assert_ne!(checksum(&["run", &zero, "--json"]), checksum(&["run", &five, "--json"]));
}

#[test]
fn helpers_of_different_tests_are_checked_apart_and_left_out_of_the_game() {
    let (folder, root) = project();
    let checked = call(&["check", &root, "--json"]);
    assert_eq!((checked.status, &*checked.err), (Status::Success, ""));
    assert_eq!(checked.json()["counts"]["scenarios"], 3);
    assert!(Content::load(&root).unwrap().find::<EffectId>("Poke").is_err());

    folder.file("tests/z.toml", &test_with_helper("../game.toml", 3).replace("value", "valeu"));
    assert!(call(&["check", &root]).err.contains("z.toml:2:"));
}

#[test]
fn a_test_that_includes_the_whole_project_is_not_troubled_by_other_tests() {
    let (folder, _) = project();
    let path = folder.file("tests/a.toml", &test_with_helper("..", 3));
    assert_eq!(call(&["run", &path]).status, Status::Success);
}

#[test]
fn a_test_has_the_helpers_of_a_test_that_it_includes() {
    let (folder, root) = project();
    let text = test_with_helper("a.toml", 3).replace("Poke", "Jab");
    let text =
        text.replace("modifiers = [{ attribute = 'Health', value = -3 }]", "extends = 'Poke'");
    for include in ["'a.toml'", "'..', 'a.toml'"] {
        let path = folder.file("tests/more.toml", &text.replace("'a.toml'", include));
        let checked = call(&["check", &root]);
        assert_eq!((checked.status, &*checked.err), (Status::Success, ""));
        assert_eq!(call(&["run", &path]).status, Status::Success);
        assert!(Content::load(&root).unwrap().find::<EffectId>("Jab").is_err());
    }
}

#[test]
fn the_games_own_content_is_never_left_out_for_a_clash() {
    let folder = Folder::new();
    let root = folder.0.path().to_str().unwrap();
    folder.file("game.toml", GAME);
    for name in ["a.toml", "b.toml"] {
        folder.file(name, &test_with_helper("game.toml", 3));
    }
    let Output { status, err, .. } = call(&["check", root]);
    assert!(status == Status::Success && err.contains("cannot load this folder whole"), "{err}");
    assert!(Content::load(root).unwrap_err().to_string().contains("duplicate definition"));

    let (folder, root) = project();
    folder.file("game.toml", &format!("{GAME}\n[effects.Poke]"));
    assert!(call(&["check", &root]).err.contains("duplicate definition"));
}

#[test]
fn a_trace_over_a_network_shows_steps_and_corrections() {
    let text = "tags = ['State.Stunned']
        attribute_sets.Body.Mana = 50
        effects.Stun = { duration = 1, grant_tags = ['State.Stunned'] }
        abilities.Bolt = { requires = '!State.Stunned', cost = { Mana = 20 }, steps = [{ do = 'commit' }] }
        [scenario]
        actors.mage = { attribute_sets = ['Body'], abilities = ['Bolt'], player = true }
        timeline = [
          { at = 0.95, do = 'apply', actor = 'mage', effect = 'Stun' },
          { at = 1, do = 'activate', actor = 'mage', ability = 'Bolt', fails = 'tags' },
          { at = 3, do = 'activate', actor = 'mage', ability = 'Bolt' },
        ]";
    let folder = Folder::new();
    let args = ["run", &folder.file("ambush.toml", text), "--net=rtt=200", "--trace"];
    let out = call(&args).out;
    let corrected = "is corrected for something that it could not foresee: Mana 30 -> 50";
    assert_eq!(out.matches(corrected).count(), 1, "{out}");
    assert_eq!(out.matches("| Bolt.steps[0] commit").count(), 1, "{out}");
    assert!(!call(&args[..3]).out.contains("corrected"));
}

#[test]
fn a_fight_ends_the_same_over_a_network() {
    let duel = std::fs::read_to_string(format!("{EXAMPLES}/balance/scenarios/duel.toml")).unwrap();
    let folder = Folder::new();
    let classes = std::fs::read_to_string(format!("{EXAMPLES}/balance/classes.toml")).unwrap();
    folder.file("classes.toml", &classes.replace("MaxHealth = 1200", "MaxHealth = 100"));
    let duel = duel.replace("../", "").replace("[\"Mage\"]", "[\"Mage\"]\nplayer = true");
    let args = ["run", &folder.file("duel.toml", &duel), "--json", "--seed=1", "--net=rtt=100"];
    let [offline, online] = [4, 5].map(|count| call(&args[..count]).json()["scenarios"][0].clone());
    assert_eq!(offline["timeline"], online["timeline"]);
    assert!(online["timeline"].to_string().contains("the fight ends, won by"));
}
