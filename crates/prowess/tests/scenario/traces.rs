//! Traced runs.

use super::*;

const FORK: &str = r#"
attribute_sets.Vitals.Health = 100
effects.Shock.modifiers = [{ attribute = "Health", value = -10 }]
effects.Thorns = { duration = 9, handlers = [{ on = "apply", steps = [{ do = "set", local = "n", value = 7 }] }] }
abilities.Fly = { activation = "spawn", steps = [{ do = "fly", speed = 10, range = 5 }, { do = "despawn" }] }
abilities.Fork.steps = [
  { do = "target", around = "self", range = 6, side = "enemies", into = "found" },
  { do = "set", local = "weakest", value = "lowest(targets, it.Health)" },
  { do = "apply", effect = "Shock", to = "weakest" },
  { do = "spawn", abilities = ["Fly"] },
]

[scenario]
actors.mage = { abilities = ["Fork"], position = [0, 0, 0], team = 0 }
actors.a = { attribute_sets = ["Vitals"], position = [1, 0, 0], team = 1 }
actors.b = { attribute_sets = ["Vitals"], position = [2, 0, 0], team = 1, attributes = { Health = 50 } }
timeline = [
  { at = 0, do = "activate", actor = "mage", ability = "Fork" },
  { at = 1, do = "apply", actor = "a", effect = "Thorns" },
]
"#;

fn play(options: RunOptions) -> Report {
    Scenario::from_toml(FORK).unwrap().run_with(options).unwrap()
}

fn lines(report: &Report) -> Vec<String> {
    let line = |it: &prowess::scenario::Line| format!("{} {}", it.actor.as_ref().unwrap(), it.text);
    report.timeline.iter().map(line).collect()
}

#[test]
fn each_step_comes_with_its_results_before_what_it_caused() {
    let lines = lines(&play(RunOptions::new().with_trace(true).with_sync_test(true)));
    let expected = [
        "mage starts Fork",
        "mage | Fork.steps[0] target: targets = [a, b], found = 2, weakest = []",
        "mage | Fork.steps[1] set: targets = [a, b], found = 2, weakest = [b]",
        "mage | Fork.steps[2] apply: targets = [a, b], found = 2, weakest = [b]",
        "b Shock is applied by mage",
        "b Health 50 -> 40",
        "mage | Fork.steps[3] spawn: targets = [a, b], found = 2, weakest = [b]",
        "Fork#1 appears",
    ];
    assert_eq!(lines[..expected.len()], expected);
    assert_eq!(
        lines.iter().filter(|line| line.starts_with("Fork#1 | Fly.steps[0] fly")).count(),
        2
    );
    assert!(
        lines.contains(&"a | Thorns.handlers[0].steps[0] set: targets = [a], n = 7".into()),
        "{lines:#?}"
    );
}

#[test]
fn tracing_changes_no_state_and_is_off_by_default() {
    let (plain, traced) = (play(RunOptions::new()), play(RunOptions::new().with_trace(true)));
    assert_eq!(plain.checksum, traced.checksum);
    assert!(lines(&plain).iter().all(|line| !line.contains('|')));
}
