//! Entries and expectations about clocks, places and summons.

use prowess::scenario::{Report, RunOptions, Scenario};

const STAGE: &str = r#"
tags = ["Pet.Wolf", "Pet.Crow"]
clocks = { Turn = {}, Round = { of = "world" } }
effects.Hex = { clock = "Turn", duration = 3 }
effects.Glow = { duration = 2 }
effects.Warm = { duration = "infinite" }
effects.Fire = { duration = "infinite", aura = { effect = "Warm", range = 2, side = "other_allies" } }
abilities.Rest = { cooldown = { duration = 2, clock = "Round" }, steps = [{ do = "commit" }] }
abilities.Call.steps = [{ do = "spawn", at = "target", tags = ["Pet.Wolf"], limit = 1 }]
abilities.Mark.steps = [{ do = "target", shape = "beam", range = 9, width = 1 }, { do = "apply", effect = "Glow", to = "target" }]

[scenario]
actors.ann = { abilities = ["Rest", "Call", "Mark"], position = [0, 0, 0], aim = [0, 0, 1], team = 0, player = true }
actors.bob = { position = [5, 0, 0], team = 1 }
summons.first = { of = "ann", tags = "Pet.Wolf" }
summons.second = { tags = "Pet" }
"#;

fn load(timeline: &str) -> Result<Scenario, prowess::ContentError> {
    Scenario::from_toml(&format!("{STAGE}timeline = [{timeline}]"))
}

fn run(timeline: &str) -> Report {
    load(timeline).unwrap().run_with(RunOptions::new().with_sync_test(true)).unwrap()
}

#[test]
fn entries_pass_turns_and_change_what_counts_them() {
    let report = run("
        { at = 0, do = 'apply', actor = 'ann', effect = 'Hex' },
        { at = 0, do = 'activate', actor = 'ann', ability = 'Rest' },
        { at = 0, do = 'change_duration', actor = 'ann', effect = 'Hex', by = 2 },
        { at = 0, do = 'change_cooldown', actor = 'ann', ability = 'Rest', by = 1 },
        { at = 0, do = 'advance_clock', actor = 'ann', clock = 'Turn', turns = 4 },
        { at = 0, do = 'advance_clock', clock = 'Round' },
        { at = 0, do = 'expect', actor = 'ann', effect = 'Hex', remaining = 1 },
        { at = 0, do = 'expect', actor = 'ann', ability = 'Rest', cooldown = 2 },
        { at = 0, do = 'expect', actor = 'ann', clock = 'Turn', turn = 4 },
        { at = 0, do = 'expect', clock = 'Round', turn = 1 },
        { at = 0, do = 'apply', actor = 'bob', effect = 'Glow' },
        { at = 0, do = 'set_time_scale', actor = 'bob', scale = 0.5 },
        { at = 1, do = 'expect', actor = 'bob', effect = 'Glow', remaining = 1.5 },
        { at = 1, do = 'expect', actor = 'bob', time_scale = 0.5 }");
    report.assert_passed();
    assert!(
        report
            .timeline
            .iter()
            .any(|line| line.actor.as_deref() == Some("world") && line.text == "Round 1")
    );
}

#[test]
fn the_next_entry_sees_a_move_an_aim_and_a_change_of_team() {
    run("
        { at = 0, do = 'activate', actor = 'ann', ability = 'Mark' },
        { at = 0, do = 'aim', actor = 'ann', direction = [1, 0, 0] },
        { at = 0, do = 'activate', actor = 'ann', ability = 'Mark' },
        { at = 0, do = 'expect', actor = 'bob', effect = 'Glow', stacks = 1 },
        { at = 0, do = 'apply', actor = 'ann', effect = 'Fire' },
        { at = 0, do = 'move', actor = 'bob', position = [1, 0, 0] },
        { at = 0, do = 'set_team', actor = 'bob', team = 0 },
        { at = 0, do = 'expect', actor = 'bob', effect = 'Warm', stacks = 1 },
        { at = 0, do = 'move', actor = 'bob', position = [3, 0, 0] },
        { at = 0, do = 'expect', actor = 'bob', effect = 'Warm', stacks = 0 }")
    .assert_passed();
}

#[test]
fn a_name_stays_with_the_first_summon_that_fits_it() {
    let report = run("
        { at = 0, do = 'expect', actor = 'first', exists = false },
        { at = 0, do = 'activate', actor = 'ann', ability = 'Call', point = [0, 0, 7] },
        { at = 0, do = 'expect', actor = 'first', position = [0, 0, 7] },
        { at = 0, do = 'expect', actor = 'second', exists = false },
        { at = 1, do = 'activate', actor = 'ann', ability = 'Call', target = 'first' },
        { at = 1, do = 'expect', actor = 'first', exists = false },
        { at = 1, do = 'expect', actor = 'second', position = [0, 0, 7] },
        { at = 1, do = 'expect', actor = 'ann', summons = 'Pet', count = 1 }");
    report.assert_passed();
    assert!(
        report
            .timeline
            .iter()
            .any(|line| line.actor.as_deref() == Some("first") && line.text == "appears")
    );
}

#[test]
fn each_claim_can_fail() {
    let cases = [
        ("clock = 'Round', turn = 1", "0"),
        ("actor = 'ann', effect = 'Hex', remaining = 1", "0"),
        ("actor = 'ann', time_scale = 2", "1"),
        ("actor = 'bob', position = [5, 0, 0.2], within = 0.1", "[5, 0, 0]"),
        ("actor = 'ann', summons = 'Pet.Crow', count = 1", "0"),
        ("actor = 'bob', exists = false", "true"),
        ("actor = 'first', tags = 'Pet'", "that first is not in the world"),
    ];
    for (claim, actual) in cases {
        let report = run(&format!("{{ at = 0, do = 'expect', {claim} }}"));
        assert_eq!(
            Vec::from_iter(report.failures.iter().map(|it| &*it.actual)),
            [actual],
            "{claim}"
        );
    }
}

#[test]
fn mistakes_are_reported_at_load() {
    let cases = [
        ("do = 'advance_clock', clock = 'Turn'", "`actor` is missing"),
        ("do = 'advance_clock', clock = 'Round', actor = 'ann'", "this one is the world's"),
        ("do = 'advance_clock', clock = 'Round', turns = 4000000000", "from 1 to 10000"),
        ("do = 'set_time_scale', actor = 'ann', scale = -1", "from 0 to 100"),
        ("do = 'aim', actor = 'ann', direction = [0, 0, 0]", "must point somewhere"),
        ("do = 'confirm', actor = 'first'", "a summon takes no input"),
        ("do = 'despawn', actor = 'frist'", "did you mean `first`?"),
        (
            "do = 'activate', actor = 'ann', ability = 'Call', target = 'bob', point = [0, 0, 0]",
            "not both",
        ),
    ];
    for (entry, expected) in cases {
        let error = load(&format!("{{ at = 0, {entry} }}")).map(drop).unwrap_err().to_string();
        assert!(error.contains(expected), "{entry}: {error}");
    }
}
