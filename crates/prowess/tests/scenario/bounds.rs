//! Bounds, formulas and repeats in a timeline.

use super::*;

fn expect(keys: &str) -> String {
    format!("{{ at = 0, do = 'expect', actor = 'bob', {keys} }}")
}

#[test]
fn bounds_and_formulas_hold_or_fail_with_what_was_found() {
    for (keys, failure) in [
        ("attribute = 'Mana', at_least = 30, at_most = 30", None),
        ("attribute = 'Mana', greater_than = 29.9999, less_than = 'Health'", None),
        ("attribute = 'Mana', greater_than = 30", Some("Mana > 30, found 30")),
        ("attribute = 'Mana', at_least = 1, less_than = 30", Some("Mana < 30, found 30")),
        ("attribute = 'Power', equals = 'ann.Power - 6'", None),
        (
            "attribute = 'Power', equals = 'ann.Power'",
            Some("Power = `ann.Power`, which is 10, found 4"),
        ),
        ("formula = 'Power < ann.Power & !State.Stunned'", None),
        ("formula = 'State.Stunned'", Some("`State.Stunned` to hold, found that it does not")),
        ("formula = 'Mana / Health', equals = 0.3", None),
        ("formula = 'Lift', at_most = 1", Some("`Lift` <= 1, found that bob has no Lift")),
        ("ability = 'Zap', at_least = 1", Some("commits of Zap >= 1, found 0")),
        ("effect = 'Might', less_than = 1", None),
        ("event = 'Event.Ping', greater_than = 0", Some("count of Event.Ping > 0, found 0")),
    ] {
        let text = text(&expect(keys)).replace("base = 0, regen = 1", "base = 1, regen = 1");
        let report = Scenario::from_toml(&text).unwrap().run();
        let found =
            report.failures.iter().map(|it| format!("{}, found {}", it.expected, it.actual));
        assert_eq!(Vec::from_iter(found), Vec::from_iter(failure), "{keys}");
        assert_eq!(report.checks, 1);
    }
}

#[test]
fn a_repeated_entry_runs_at_each_of_its_times() {
    let report = run("
        { at = 1, do = 'apply', actor = 'ann', effect = 'Hit', repeat = { every = 0.1, times = 5 } },
        { at = 1, do = 'expect', actor = 'ann', formula = 'Health', equals = '190 - 100 * now', repeat = { every = 0.1, until = 1.4 } },
        { at = 9, do = 'expect', actor = 'ann', attribute = 'Health', equals = 50 }");
    report.assert_passed();
    assert_eq!(report.checks, 11);
}

#[test]
fn a_repeat_that_cannot_end_is_a_load_error() {
    for (keys, message) in [
        ("every = 1", "needs `times` or `until`"),
        ("every = 0, times = 2", "more than 0"),
        ("every = 0.001, until = 9999", "100000 times in all"),
        ("every = 1e12, times = 9", "may last"),
        ("times = 2", "`every` is missing"),
    ] {
        let entry = expect(&format!("exists = true, repeat = {{ {keys} }}"));
        let error = Scenario::from_toml(&text(&entry)).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}
