//! `prowess sim`. `.ci/report` opens its page.

use super::*;

/// Ten swings in 10 s, of which half land.
const SWINGS: &str = r#"
attribute_sets.Body = { Health = 1000, Power = 10, Luck = 0 }
effects.Cut = { chance = 0.5, modifiers = [{ attribute = "Health", value = "-might * source.Power" }] }
[abilities.Swing]
params = { might = 1 }
cooldown = 1
steps = [{ do = "commit" }, { do = "apply", effect = "Cut", to = "target" }]
[scenario]
tick_rate = 1
actors.ann = { attribute_sets = ["Body"], abilities = ["Swing"], priorities = ["Swing"] }
actors.bob.attribute_sets = ["Body"]
fight = { duration = 10, runs = 50, expect = [{ figure = "dps", actor = "ann", at_least = 4, at_most = 6 }] }
"#;

fn sim(text: &str, options: &[&str]) -> Output {
    call(&[&["sim", &Folder::new().file("swings.toml", text)], options].concat())
}

fn dps(results: &Value) -> &Value {
    results["figures"].as_array().unwrap().iter().find(|it| it["name"] == "ann.dps").unwrap()
}

fn assert_ratio(actual: &Value, base: &Value, ratio: f64) {
    let found = actual.as_f64().unwrap() / base.as_f64().unwrap();
    assert!((found - ratio).abs() < 1e-9, "{actual} is not {ratio} times {base}");
}

#[test]
fn the_output_is_the_same_on_any_number_of_threads_and_differs_by_seed() {
    let folder = Folder::new();
    let path = folder.file("swings.toml", SWINGS);
    let with =
        |option| call(&["sim", &path, "--runs=70", "--sweep=ann.Power=5,9", "--json", option]);
    assert_eq!(with("--threads=1").out, with("--threads=5").out);
    assert_ne!(dps(&with("--threads=1").json()), dps(&with("--seed=1000").json()));
    assert_eq!(with("--threads=1").json()["runs"], 70);
}

#[test]
fn a_kind_of_figure_is_ranked_across_actors() {
    let cid =
        "actors.cid = { attribute_sets = ['Body'], abilities = ['Smash'], priorities = ['Smash'] }
[abilities.Smash]
extends = 'Swing'
params.might = 3
cooldown = 10";
    let order = |kind| {
        let out = sim(&format!("{SWINGS}{cid}"), &["--figure", kind]).out;
        let names = out.lines().filter_map(|line| line.split(' ').next());
        Vec::from_iter(names.filter(|name| name.contains(kind))).join(" ")
    };
    assert_eq!(order("dps"), "ann.dps cid.dps");
    assert_eq!(order("damage_per_cast"), "cid.damage_per_cast.Smash ann.damage_per_cast.Swing");
}

#[test]
fn a_figure_outside_its_range_fails_with_its_line() {
    let fine = sim(SWINGS, &[]);
    assert_eq!((fine.status, &*fine.err), (Status::Success, ""));
    assert!(fine.out.contains("50 runs, from seed 0") && fine.out.contains("\nann.dps.Swing "));
    let overtuned = sim(SWINGS, &["--set", "Swing.might=2"]);
    assert_eq!(overtuned.status, Status::Failed);
    assert!(
        overtuned.out.contains("swings.toml:12:47: expected mean ann.dps >= 4 and <= 6"),
        "{}",
        overtuned.out
    );
}

#[test]
fn sweeps_and_weights_are_set_against_the_baseline() {
    let options = ["--sweep=Swing.might=0.1..0.3:0.1", "--weights=ann.Luck,ann.Power=5", "--json"];
    let found = sim(SWINGS, &options).json();
    assert_eq!(found["ok"], true);
    let (base, points) = (&dps(&found)["mean"], found["sweeps"][0]["points"].as_array().unwrap());
    assert_eq!(Vec::from_iter(points.iter().map(|it| &it["value"])), [0.1, 0.2, 0.3]);
    assert_ratio(&dps(&points[2])["mean"], base, 0.3);
    let [power, luck] = [0, 1].map(|at| &found["weights"][at]);
    assert_ratio(&power["mean"], base, 0.1);
    assert_eq!([&power["relative"], &luck["relative"], &luck["step"]], [1.0, 0.0, 1.0]);
}

#[test]
fn another_version_shows_what_changed_and_is_held_to_its_ranges() {
    let folder = Folder::new();
    let newer = folder.file("newer.toml", &SWINGS.replace("might = 1", "might = 1.5"));
    let found = sim(SWINGS, &["--compare", &newer, "--json"]).json();
    assert_ratio(&dps(&found["comparison"])["change"]["mean"], &dps(&found)["mean"], 0.5);
    let Output { status, out, .. } = sim(SWINGS, &["--compare", &newer]);
    let changes = out.split_once("changes in").unwrap().1;
    assert!(changes.contains("ann.dps.Swing") && !changes.contains("casts"), "{out}");
    assert_eq!(status, Status::Failed);
    assert!(changes.contains("FAILED: in the other version"), "{out}");
}

#[test]
fn options_that_mean_nothing_are_bad_input() {
    for (option, named) in [
        ("--runs=0", "--runs"),
        ("--sweep=Swing.might", "`=`"),
        ("--sweep=Swing.might=3..1", "going up"),
        ("--sweep=Swing.might=1..2:1e-9", "1000 points"),
        ("--sweep=Swing.might=1,nan", "not a number"),
        ("--sweep=Swing.mite=1,2", "Swing.mite"),
        ("--weights=Swing.might", "not an attribute"),
        ("--weights=ann.Power=0", "changes nothing"),
        ("--figure=ann.dsp", "ann.dsp"),
        ("--compare=nowhere.toml", "nowhere.toml"),
    ] {
        let Output { status, err, .. } = sim(SWINGS, &[option]);
        assert!(status == Status::BadInput && err.contains(named), "{option}: {err}");
    }
}

#[test]
fn content_with_another_word_for_health_is_told_how_to_name_it() {
    let text = SWINGS.replace("Health", "Life");
    assert!(sim(&text, &[]).err.contains("`health`"));
    let named = sim(&text.replace("runs = 50", "runs = 50, health = 'Life'"), &[]);
    assert_eq!((named.status, &*named.err), (Status::Success, ""));
}

#[test]
fn the_example_is_balanced() {
    for name in ["duel", "dummy"] {
        let path = format!("{EXAMPLES}/balance/scenarios/{name}.toml");
        // All its times are halves of a second.
        let Output { status, out, .. } = call(&["sim", &path, "--runs=150", "--tick-rate=2"]);
        assert_eq!(status, Status::Success, "{out}");
    }
}
