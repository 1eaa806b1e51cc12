//! The figures of many runs, and variants of the content.

use prowess::Content;
use prowess::scenario::balance::*;

use super::*;
use crate::fights::{arena, arena_text};

const DUMMY: (&str, &str) = ("bob", "attributes = { Health = 1000 }");
const TEN_SECONDS: &str = "fight.duration = 10";

fn runs(count: u32) -> SimOptions {
    SimOptions::new().with_runs(count)
}

#[track_caller]
fn simulate(actors: &[(&str, &str)], rest: &str, count: u32) -> Results {
    arena(actors, rest).simulate(runs(count)).unwrap()
}

#[track_caller]
fn summary<'a>(results: &'a Results, name: &str) -> &'a Summary {
    let found = results.figures.iter().find(|(figure, _)| figure.to_string() == name);
    &found.unwrap_or_else(|| panic!("there is no {name}")).1
}

#[track_caller]
fn assert_near(actual: f64, expected: f64, within: f64) {
    assert!((actual - expected).abs() <= within, "{actual} is not {expected}");
}

#[track_caller]
fn assert_means(results: &Results, expected: &[(&str, f64)]) {
    results.assert_passed();
    for &(name, mean) in expected {
        let actual = summary(results, name).mean.value;
        assert!((actual - mean).abs() < 1e-6, "{name} is {actual}, not {mean}");
    }
}

fn study(keys: &str) -> Study<'static> {
    let text = arena_text(&[("ann", keys), DUMMY], TEN_SECONDS);
    let load = move || {
        let mut builder = Content::builder();
        builder.load_str("arena.toml", &text);
        builder
    };
    Study::new(load).unwrap()
}

#[test]
fn damage_is_credited_to_the_ability_behind_it_through_ticks_and_summons() {
    let ann = ("ann", "priorities = ['Blast', 'Gash', 'Call']");
    // Blasts of 20 at 0, 3, 6 and 9 s, two bleeds of two ticks of 3, and one bite of 40.
    let expected = [
        ("ann.dps", 13.2),
        ("ann.dps.Blast", 8.0),
        ("ann.dps.Gash", 1.2),
        ("ann.dps.Bite", 4.0),
        ("ann.dps.effect.Hit", 12.0),
        ("ann.casts.Blast", 4.0),
        ("ann.damage_per_cast.Blast", 20.0),
        ("ann.damage_per_cast.Gash", 6.0),
        ("bob.dtps", 13.2),
        ("bob.uptime.Bleed", 0.4),
        ("length", 10.0),
        ("draw_rate", 1.0),
    ];
    assert_means(&simulate(&[ann, DUMMY], TEN_SECONDS, 2), &expected);
}

#[test]
fn regeneration_hides_no_fall_and_raises_nobody_but_a_heal_does() {
    // Each lasts for two bolts, which land just before each second. Bob casts once a second while he stands.
    for (rest, casts) in [
        ("", 2.0),
        ("timeline = [{ at = 2.5, do = 'apply', actor = 'bob', effect = 'Mend' }]", 4.0),
    ] {
        let text = format!(
            "attribute_sets.Body.Health = {{ base = 15, min = 0, regen = 1 }}
             effects.Hit.modifiers = [{{ attribute = 'Health', value = -10 }}]
             effects.Mend.modifiers = [{{ attribute = 'Health', value = 50 }}]
             abilities.Idle = {{ cooldown = 1, steps = [{{ do = 'commit' }}] }}
             abilities.Bolt = {{ cooldown = 1, steps = [{{ do = 'commit' }}, {{ do = 'wait', seconds = 0.95 }}, {{ do = 'apply', effect = 'Hit', to = 'target' }}] }}
             [scenario]
             actors.ann = {{ abilities = ['Bolt'], priorities = ['Bolt'], team = 0 }}
             actors.bob = {{ attribute_sets = ['Body'], abilities = ['Idle'], priorities = ['Idle'], team = 1 }}
             actors.cid = {{ attribute_sets = ['Body'], team = 1 }}
             fight.duration = 3.99
             {rest}"
        );
        let results = Scenario::from_toml(&text).unwrap().simulate(runs(2)).unwrap();
        let won = if rest.is_empty() { 1.0 } else { 0.0 };
        let expected =
            [("bob.time_to_kill", 1.95), ("cid.time_to_kill", 3.95), ("ann.win_rate", won)];
        assert_means(&results, &expected);
        assert_means(&results, &[("bob.casts.Idle", casts)]);
    }
}

#[test]
fn the_cooldown_of_an_ability_with_charges_can_be_swept() {
    let load = || {
        let mut builder = Content::builder();
        builder.load_str(
            "charges.toml",
            "abilities.Dart = { cooldown = { duration = 5, charges = 2 }, steps = [{ do = 'commit' }] }
             [scenario]
             actors.ann = { abilities = ['Dart'], priorities = ['Dart'] }
             fight.duration = 9",
        );
        builder
    };
    let mut study = Study::new(load).unwrap();
    let findings = study.sweep("Dart.cooldown", [2.0]).unwrap().run(runs(2), |_, _| ()).unwrap();
    assert_means(&findings.baseline, &[("ann.casts.Dart", 3.0)]);
    assert_means(&findings.variants[0].results, &[("ann.casts.Dart", 6.0)]);
}

#[test]
fn damage_to_a_shield_counts_and_overkill_does_not() {
    let bob = ("bob", "attributes = { Health = 20, Shield = 15 }");
    let results = simulate(&[("ann", "priorities = ['Jab']"), bob], TEN_SECONDS, 2);
    let expected = [
        ("ann.dps", 35.0 / 3.0),
        ("bob.time_to_kill", 3.0),
        ("ann.win_rate", 1.0),
        ("bob.death_rate", 1.0),
    ];
    assert_means(&results, &expected);
    assert!(results.get(&Figure::new(Metric::TimeToKill).of("ann")).is_none());
}

#[test]
fn hurting_oneself_is_damage_taken_but_not_dealt() {
    let ann = ("ann", "priorities = [{ ability = 'Blast', target = 'self' }]");
    let results = simulate(&[ann, DUMMY], TEN_SECONDS, 1);
    assert_means(&results, &[("ann.dtps", 8.0)]);
    assert!(results.get(&Figure::new(Metric::Dps).of("ann")).is_none());
}

#[test]
fn healing_past_the_maximum_is_wasted() {
    let ann = ("ann", "priorities = [{ ability = 'Heal', target = 'bob' }]");
    let results = simulate(&[ann, ("bob", "attributes = { Health = 900 }")], TEN_SECONDS, 1);
    assert_means(
        &results,
        &[("ann.hps", 10.0), ("ann.hps.Heal", 10.0), ("bob.wasted.Health", 20.0)],
    );
}

#[test]
fn regeneration_while_full_is_wasted() {
    // It is full for 1 s, spends 60, needs 6 s to fill again, and is full for the last 3.
    let ann = "attribute_sets = ['Engine'], priorities = [{ ability = 'Sprint', if = 'now == 1' }]";
    let results = simulate(&[("ann", ann), DUMMY], TEN_SECONDS, 1);
    assert_means(&results, &[("ann.spent.Energy", 6.0), ("ann.wasted.Energy", 4.0)]);
}

#[test]
fn overlapping_effects_count_once_towards_uptime() {
    let rest = "timeline = [{ at = 1, do = 'apply', actor = 'bob', effect = 'Bleed', repeat = { every = 1, times = 3 } }]";
    let results = simulate(&[DUMMY], &format!("{TEN_SECONDS}\n{rest}"), 1);
    assert_means(&results, &[("bob.uptime.Bleed", 0.4)]);
}

#[test]
fn a_mirror_match_is_even() {
    let keys = "priorities = ['Jab']";
    let results = simulate(&[("ann", keys), ("bob", keys)], "fight.duration = 60", 10);
    assert_means(&results, &[("ann.win_rate", 0.5), ("bob.win_rate", 0.5), ("length", 9.0)]);
    // Wilson's interval for 5 of 10.
    let [low, high] = summary(&results, "ann.win_rate").mean.interval.unwrap();
    assert_near(low, 0.2366, 1e-4);
    assert_near(high, 0.7634, 1e-4);
    assert_eq!(summary(&results, "ann.time_to_kill").count, 5);
}

#[test]
fn the_spread_is_that_of_the_single_runs_with_those_seeds() {
    // Two swings, so that some runs, the first among them, may have no damage at all.
    let scenario = arena(&[("ann", "priorities = ['Swing']"), DUMMY], "fight.duration = 2");
    let dps = |seed| {
        let report = scenario.run_with(RunOptions::new().with_seed(seed)).unwrap();
        let mut attributes = report.actors[1].attributes.iter();
        (1000.0 - attributes.find(|(name, _)| name == "Health").unwrap().1) / 2.0
    };
    let first = (0..).find(|&seed| dps(seed) == 0.0).unwrap();
    let mut values = Vec::from_iter((first..first + 11).map(dps));
    let results = scenario.simulate(runs(11).with_seed(first)).unwrap();
    let found = summary(&results, "ann.dps.Swing");

    let mean = values.iter().sum::<f64>() / 11.0;
    let std_dev = (values.iter().map(|it| (it - mean).powi(2)).sum::<f64>() / 10.0).sqrt();
    assert_near(found.mean.value, mean, 1e-9);
    assert_near(found.std_dev, std_dev, 1e-9);
    // Student's t for ten degrees of freedom is 2.2281.
    assert_near(found.mean.interval.unwrap()[1], mean + 2.2281 * std_dev / 11f64.sqrt(), 1e-3);
    values.sort_by(f64::total_cmp);
    assert_eq!([found.min, found.median, found.max], [values[0], values[5], values[10]]);
    assert_eq!([dps(found.min_seed), dps(found.max_seed)], [found.min, found.max]);
}

#[test]
fn many_different_values_keep_their_percentiles() {
    let text = "attribute_sets.Body.Health = 1000
        effects.Hit.modifiers = [{ attribute = 'Health', value = '-amount' }]
        abilities.Roll.steps = [{ do = 'apply', effect = 'Hit', to = 'target', params = { amount = '100 * random()' } }]
        [scenario]
        tick_rate = 1
        fight.duration = 1
        actors = { ann = { abilities = ['Roll'], priorities = ['Roll'] }, bob.attribute_sets = ['Body'] }";
    let results = Scenario::from_toml(text).unwrap().simulate(runs(3000)).unwrap();
    let uniform = summary(&results, "ann.dps");
    for (found, expected) in [(uniform.p5, 5.0), (uniform.median, 50.0), (uniform.p95, 95.0)] {
        assert_near(found, expected, 3.0);
    }
    assert_near(uniform.std_dev, 100.0 / 12f64.sqrt(), 1.0);
    assert_near(uniform.histogram.iter().map(|[.., share]| share).sum(), 1.0, 1e-9);
    uniform.histogram.iter().for_each(|&[.., share]| assert_near(share, 1.0 / 32.0, 0.013));
}

#[test]
fn the_number_of_threads_changes_nothing() {
    let keys = "priorities = ['Swing'], attributes = { Health = 20 }";
    let scenario = arena(&[("ann", keys), ("bob", keys)], TEN_SECONDS);
    let with = |threads| scenario.simulate(runs(100).with_threads(threads)).unwrap();
    assert_eq!(with(1), with(2));
    assert_eq!(with(1), with(7));
    assert!(summary(&with(1), "length").std_dev > 0.0);
}

#[test]
fn ranges_are_checked_and_the_timelines_expectations_are_not() {
    let rest = "timeline = [{ at = 0, do = 'expect', actor = 'ann', exists = false }]
        [scenario.fight]
        duration = 10
        runs = 3
        expect = [
          { figure = 'dps', actor = 'ann', at_least = 10, at_most = 10 },
          { figure = 'dps', actor = 'ann', ability = 'Jab', statistic = 'max', less_than = 10 },
          { figure = 'casts', actor = 'ann', ability = 'Blast', at_most = 0 },
          { figure = 'time_to_kill', actor = 'bob', at_most = 99 },
        ]";
    let results =
        arena(&[("ann", "priorities = ['Jab']"), DUMMY], rest).simulate(SimOptions::new()).unwrap();
    let verdicts = Vec::from_iter(results.checks.iter().map(|it| (it.passed, &*it.actual)));
    assert_eq!(verdicts, [(true, "10"), (false, "10"), (true, "0"), (false, "that it never fell")]);
    assert_eq!((results.runs, &*results.checks[1].expected), (3, "max ann.dps.Jab < 10"));
}

#[test]
fn a_run_that_goes_wrong_fails_with_its_seed() {
    let ann = ("ann", "priorities = [{ ability = 'Jab', if = '1 / Shield > 0' }]");
    let results = arena(&[ann, DUMMY], "seed = 40\nfight.duration = 1").simulate(runs(3)).unwrap();
    assert!(!results.passed());
    assert!(
        results.checks[0].actual.starts_with("that 3 of 3 did, first with seed 40"),
        "{}",
        results.checks[0]
    );
}

#[test]
fn a_sweep_reaches_any_number_and_leaves_the_rest_alone() {
    // In 10 s there are 4 blasts of 20 and 6 jabs of 10.
    for (name, value, dps) in [
        ("ann.Power", 20.0, 28.0),
        ("Blast.might", 3.0, 18.0),
        ("Blast.params.might", 3.0, 18.0),
        ("Jab.might", 0.5, 11.0),
        ("Move.might", 2.0, 20.0),
        ("Blast.cooldown", 5.0, 12.0),
        ("bonus", 1.0, 15.0),
        ("effects.Hit.modifiers.0.value", 7.0, 7.0),
        ("attribute_sets.Body.Power", 5.0, 7.0),
        ("abilities.Jab.steps.2.seconds", 2.0, 11.0),
    ] {
        let findings = study("priorities = ['Blast', 'Jab']")
            .sweep(name, [value])
            .unwrap()
            .run(runs(2), |_, _| ())
            .unwrap();
        assert_means(&findings.baseline, &[("ann.dps", 14.0)]);
        let found = summary(&findings.variants[0].results, "ann.dps");
        assert_near(found.mean.value, dps, 1e-9);
        assert_near(found.change.unwrap().value, dps - 14.0, 1e-9);
    }
}

#[test]
fn a_number_that_would_not_take_effect_is_refused() {
    for (name, message) in [
        ("Jab.migth", "no number `Jab.migth`"),
        ("ann.Powre", "did you mean `Power`?"),
        ("ann.Energy", "`ann` has no `Energy`"),
        ("ann.Mana", "hold it at 30"),
    ] {
        let error = study("").sweep(name, [50.0]).unwrap_err();
        assert!(error.to_string().contains(message), "{error}");
    }
}

#[test]
fn a_weight_is_the_change_for_each_point_on_the_same_seeds() {
    let mut study = study("priorities = ['Swing']");
    study
        .set("ann.Power", 40.0)
        .unwrap()
        .weigh("ann.Power", None)
        .unwrap()
        .weigh("ann.Shield", Some(5.0))
        .unwrap();
    let Findings { baseline, variants, .. } = study.run(runs(20), |_, _| ()).unwrap();
    let dps = Figure::new(Metric::Dps).of("ann");
    let [power, shield] = [0, 1].map(|at| variants[at].weight(&dps).unwrap());
    assert_near(power.value, baseline.get(&dps).unwrap().mean.value / 40.0, 1e-9);
    assert!(power.is_significant());
    assert_eq!(shield.interval, Some([0.0, 0.0]));
}

#[test]
fn versions_are_matched_by_name_and_what_one_lacks_counts_as_nothing() {
    let newer = arena_text(&[("ann", "priorities = ['Blast']"), DUMMY], TEN_SECONDS);
    let newer = Scenario::from_toml(&format!("{newer}\n[abilities.Aaa]")).unwrap();
    let findings = study("priorities = ['Jab']").compare(newer).run(runs(2), |_, _| ()).unwrap();
    let change = |name| summary(&findings.variants[0].results, name).change.unwrap().value;
    assert_eq!(["ann.dps", "ann.dps.Jab", "ann.dps.Blast"].map(change), [-2.0, -10.0, 8.0]);
}

#[test]
fn a_change_in_time_to_kill_is_that_of_the_means_though_other_runs_have_one() {
    let mut study = study("priorities = ['Swing']");
    study.set("bob.Health", 50.0).unwrap().sweep("ann.Power", [20.0]).unwrap();
    let Findings { baseline, variants, .. } = study.run(runs(30), |_, _| ()).unwrap();
    let [before, after] =
        [&baseline, &variants[0].results].map(|it| summary(it, "bob.time_to_kill"));
    assert!(before.count < after.count);
    assert_near(after.change.unwrap().value, after.mean.value - before.mean.value, 1e-9);
}
