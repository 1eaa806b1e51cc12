//! Priority lists, and the end of a fight.

use super::*;

pub const ARENA: &str = r#"
tags = ["State.Busy"]
constants.bonus = 0

[attribute_sets.Body]
Health = { base = 100, min = 0, max = 1000 }
Shield = { min = 0 }
Power = 10
Mana = { base = 30, min = 0, max = 30 }
Damage = { meta = true, drains = ["Shield", "Health"] }

[attribute_sets.Engine]
Energy = { base = 100, min = 0, max = 100, regen = 10 }

[effects]
Hit.modifiers = [{ attribute = "Damage", value = "might * source.Power + bonus" }]
Graze = { chance = 0.5, modifiers = [{ attribute = "Damage", value = "source.Power" }] }
Bleed = { duration = 2, period = 1, execute_on_apply = false, modifiers = [{ attribute = "Damage", value = 3 }] }
Mend.modifiers = [{ attribute = "Health", value = 30 }]

[abilities]
Move = { requires = "!State.Busy", owned_tags = ["State.Busy"], params = { might = 1 }, steps = [{ do = "commit" }, { do = "apply", effect = "Hit", to = "target" }, { do = "wait", seconds = 1 }] }
Jab.extends = "Move"
Blast = { extends = "Move", params = { might = 2 }, cooldown = 3 }
Spell = { extends = "Move", cost = { Mana = 20 } }
Sprint = { extends = "Move", cost = { Energy = 60 } }
Reach = { extends = "Move", targeting = { least = 1, range = 2 } }
Maul = { extends = "Move", security = "server_only" }
Swing = { cooldown = 1, steps = [{ do = "commit" }, { do = "apply", effect = "Graze", to = "target" }] }
Gash = { cooldown = 5, steps = [{ do = "commit" }, { do = "apply", effect = "Bleed", to = "target" }] }
Heal = { cooldown = 1, steps = [{ do = "commit" }, { do = "apply", effect = "Mend", to = "target" }] }
Call = { cooldown = 99, steps = [{ do = "commit" }, { do = "spawn", abilities = ["Bite"] }] }
Bite = { activation = "spawn", params = { might = 4 }, steps = [{ do = "apply", effect = "Hit", to = "summoner.targets" }] }

[ability_sets.Kit]
attribute_sets = ["Body"]
abilities = ["Jab", "Blast", "Spell", "Sprint", "Reach", "Maul", "Swing", "Gash", "Heal", "Call"]
"#;

/// Each actor is a name and its further keys.
pub fn arena_text(actors: &[(&str, &str)], rest: &str) -> String {
    let actor = |(name, keys): &(&str, &str)| {
        let comma = if keys.is_empty() { "" } else { "," };
        format!("actors.{name} = {{ ability_sets = ['Kit']{comma} {keys} }}\n")
    };
    format!(
        "{ARENA}\n[scenario]\ntick_rate = 10\n{}{rest}",
        String::from_iter(actors.iter().map(actor))
    )
}

#[track_caller]
pub fn arena(actors: &[(&str, &str)], rest: &str) -> Scenario {
    Scenario::from_toml(&arena_text(actors, rest)).unwrap_or_else(|error| panic!("{error}"))
}

/// The abilities that `actor` started, each with its time.
fn starts(report: &Report, actor: &str) -> Vec<(f64, String)> {
    let own = report.timeline.iter().filter(|line| line.actor.as_deref() == Some(actor));
    own.filter_map(|it| Some((it.time.seconds(), it.text.strip_prefix("starts ")?.into())))
        .collect()
}

#[track_caller]
fn rotation(keys: &str, seconds: u32) -> Vec<String> {
    let report = arena(&[("ann", keys), ("bob", "")], &format!("fight.duration = {seconds}"))
        .run_with(RunOptions::new().with_sync_test(true))
        .unwrap();
    report.assert_passed();
    starts(&report, "ann").into_iter().map(|(at, name)| format!("{at} {name}")).collect()
}

fn health(report: &Report) -> Vec<f64> {
    let own = |all: &[(String, f64)]| all.iter().find(|(name, _)| name == "Health").unwrap().1;
    report.actors.iter().map(|actor| own(&actor.attributes)).collect()
}

fn ending(report: &Report) -> (f64, &str) {
    let last = report.timeline.last().unwrap();
    (last.time.seconds(), &last.text)
}

#[test]
fn an_actor_starts_the_first_ability_that_it_can_and_none_on_the_last_tick() {
    let expected = ["0 Blast", "1 Spell", "2 Jab", "3 Blast"];
    assert_eq!(rotation("priorities = ['Blast', 'Spell', 'Jab']", 4), expected);
}

#[test]
fn a_condition_reads_the_actor_its_target_and_others_by_name() {
    for condition in ["target.Health <= 80", "bob.Health <= 80 & Mana == 30", "now >= 2"] {
        let keys = format!("priorities = [{{ ability = 'Blast', if = '{condition}' }}, 'Jab']");
        assert_eq!(rotation(&keys, 3), ["0 Jab", "1 Jab", "2 Blast"], "{condition}");
    }
}

#[test]
fn a_line_that_waits_keeps_those_below_it_from_starting() {
    let keys = "priorities = [{ ability = 'Blast', if = 'cooldown(self, Blast) < 1.5', wait = true }, 'Jab']";
    assert_eq!(rotation(keys, 4), ["0 Blast", "1 Jab", "3 Blast"]);
}

#[test]
fn a_list_may_start_what_input_may_not() {
    assert_eq!(rotation("priorities = ['Maul']", 2), ["0 Maul", "1 Maul"]);
}

#[test]
fn a_list_keeps_to_the_range_and_reports_no_refusals() {
    let actors =
        [("ann", "priorities = ['Reach'], position = [0, 0, 0]"), ("bob", "position = [9, 0, 0]")];
    let rest = "fight.duration = 3\ntimeline = [{ at = 2, do = 'move', actor = 'bob', position = [1, 0, 0] }]";
    let report = arena(&actors, rest).run();
    assert_eq!(starts(&report, "ann"), [(2.0, "Reach".into())]);
    assert!(!report.to_string().contains("cannot"), "{report}");
}

#[test]
fn a_line_picks_its_own_target_and_is_passed_over_if_there_is_none() {
    let heal = "team = 0, priorities = [{ ability = 'Heal', target = 'filter([ann, bob], it.Health < 90)' }]";
    let actors = [("ann", heal), ("bob", "team = 0, attributes = { Health = 40 }")];
    assert_eq!(health(&arena(&actors, "fight.duration = 9").run()), [100.0, 100.0]);
}

#[test]
fn a_fight_goes_on_to_the_next_enemy_and_ends_when_one_side_is_left() {
    let weak = "team = 1, attributes = { Health = 20 }";
    let actors = [
        ("ann", "team = 0, priorities = ['Jab']"),
        ("pal", "team = 0"),
        ("bob", weak),
        ("cat", weak),
    ];
    let report = arena(&actors, "fight.duration = 60").run();
    assert_eq!(health(&report), [100.0, 100.0, 0.0, 0.0]);
    assert_eq!(ending(&report), (3.0, "the fight ends, won by ann, pal"));
}

#[test]
fn the_fallen_stop_acting() {
    let bob = "team = 1, priorities = ['Jab'], attributes = { Health = 0 }";
    let report =
        arena(&[("ann", "team = 0"), ("bob", bob), ("cat", "team = 1")], "fight.duration = 2")
            .run();
    assert_eq!(starts(&report, "bob"), []);
    assert_eq!(ending(&report), (2.0, "the fight ends, won by nobody"));
}

#[test]
fn formulas_can_end_a_fight_and_decide_it() {
    let actors = [("ann", "priorities = ['Jab'], wins_if = 'target.Health < Health'"), ("bob", "")];
    let report = arena(&actors, "fight = { duration = 60, until = 'bob.Health <= 50' }").run();
    assert_eq!(ending(&report), (4.0, "the fight ends, won by ann"));
}

#[test]
fn an_expectation_after_the_end_of_the_fight_fails() {
    let rest = "fight.duration = 60\ntimeline = [{ at = 30, do = 'expect', actor = 'ann', exists = true }]";
    let report = arena(&[("ann", "priorities = ['Jab']"), ("bob", "")], rest).run();
    let [failure] = &report.failures[..] else { panic!("{report}") };
    assert_eq!(
        (failure.time.seconds(), &*failure.expected),
        (9.0, "the fight to last until 30.000 s")
    );
}

#[test]
fn a_condition_that_fails_is_reported_once_with_its_cause() {
    let actors = [("ann", "priorities = [{ ability = 'Jab', if = 'Energy > 5' }]"), ("bob", "")];
    let report = arena(&actors, "fight.duration = 2").run();
    let [failure] = &report.failures[..] else { panic!("{report}") };
    assert_eq!(failure.actual, "that ann has no Energy");
    assert!(failure.location.is_some());
}

#[test]
fn mistakes_in_a_fight_are_load_errors() {
    let range = |keys: &str| format!("fight = {{ duration = 1, expect = [{{ {keys} }}] }}");
    for (keys, rest, message) in [
        ("priorities = ['Jabb']", "fight.duration = 1".into(), "did you mean `Jab`?"),
        ("priorities = ['Jab']", String::new(), "add `fight.duration`"),
        ("wins_if = 'bbo.Health > 0'", String::new(), "`bbo`"),
        ("wins_if = 'random() < 0.5'", String::new(), "a step"),
        ("", "fight.until = 'Health < 1'\ntimeline = [{ at = 1, do = 'confirm', actor = 'ann', repeat.every = 1 }]".into(), "`duration` is missing"),
        ("", "fight.duration = 1e9".into(), "may last"),
        (
            "",
            "fight.duration = 1\ntimeline = [{ at = 2, do = 'despawn', actor = 'ann' }]".into(),
            "after the fight",
        ),
        ("", range("figure = 'dps', at_least = 1"), "`actor` is missing"),
        ("", range("figure = 'dps', actor = 'ann'"), "needs `at_least`"),
        ("", range("figure = 'uptime', actor = 'ann', at_most = 1"), "`effect` is missing"),
        ("", range("figure = 'length', ability = 'Jab', at_most = 1"), "another `figure`"),
        ("", range("figure = 'win_rate', actor = 'ann', at_most = 55"), "from 0 to 1"),
    ] {
        let error =
            Scenario::from_toml(&arena_text(&[("ann", keys), ("bob", "")], &rest)).unwrap_err();
        assert!(error.diagnostics().len() == 1 && error.to_string().contains(message), "{error}");
    }
}
