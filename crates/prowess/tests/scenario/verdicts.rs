use super::*;

#[test]
fn every_wrong_entry_is_reported_with_its_line_and_what_was_found() {
    let entries = [
        ("do = 'expect', attribute = 'Health', equals = 100.002", "100"),
        ("do = 'expect', attribute = 'Health', base = 98, within = 1", "100"),
        ("do = 'expect', attribute = 'Lift', equals = 0", "that ann has none"),
        ("do = 'expect', tags = 'State.Stunned'", "no tags"),
        ("do = 'expect', effect = 'Might', stacks = 1", "0"),
        ("do = 'expect', ability = 'Cast', active = true, commits = 0", "false"),
        ("do = 'expect', ability = 'Shoot', commits = 1", "0"),
        ("do = 'expect', ability = 'Shoot', charges = 0", "1"),
        ("do = 'expect', ability = 'Shoot', cooldown = 0.5", "0"),
        ("do = 'expect', cue = 'Cue', executed = 1, added = 1, removed = 1", "0 and 0 and 0"),
        ("do = 'expect', event = 'Event', count = 1", "0"),
        ("do = 'expect', faults = 1", "0"),
        ("do = 'activate', ability = 'Cast', fails = 'cost'", "that it started"),
        ("do = 'activate', ability = 'Cast', fails = 'blocked'", "that it was refused (active)"),
        ("do = 'activate', ability = 'Cast'", "that it was refused (active)"),
        ("do = 'apply', effect = 'Glow', fails = 'immune'", "that it was applied"),
        ("do = 'apply', effect = 'Never'", "that it was refused (chance)"),
        ("do = 'apply', effect = 'Never', fails = 'immune'", "that it was refused (chance)"),
    ];
    let timeline = entries.map(|(keys, _)| format!("\n{{ at = 1, actor = 'ann', {keys} }},"));
    let report = run(&timeline.concat());
    assert_eq!(report.failures.len(), entries.len(), "{report}");
    for (at, (failure, (_, actual))) in report.failures.iter().zip(entries).enumerate() {
        assert_eq!(failure.location.as_ref().unwrap().line, TIMELINE_LINE + 1 + at);
        assert_eq!(failure.actual.split(':').next(), Some(actual));
    }
}

#[test]
fn a_difference_of_exactly_the_tolerance_passes() {
    passes(
        "{ at = 0, do = 'expect', actor = 'ann', attribute = 'Health', equals = 100.001 },
         { at = 0, do = 'expect', actor = 'ann', attribute = 'Health', equals = 98, within = 2 }",
    );
}

#[test]
#[should_panic = "expected Health = 1, found 100"]
fn assert_passed_panics_with_the_failure() {
    run("{ at = 0, do = 'expect', actor = 'ann', attribute = 'Health', equals = 1 }")
        .assert_passed();
}

#[test]
fn a_fault_fails_the_run_unless_a_later_expect_accounts_for_it() {
    let fault = "{ at = 1, do = 'apply', actor = 'ann', effect = 'Broken' },";
    let accounted = format!("{fault}{{ at = 1, do = 'expect', faults = 1 }},");
    passes(&accounted);
    let on_another = format!("{fault}{{ at = 1, do = 'expect', actor = 'bob', faults = 0 }}");
    let one_more = format!("{accounted}{}", fault.replace("at = 1", "at = 2"));
    for timeline in [fault, &one_more, &on_another] {
        let report = run(timeline);
        let [failure] = &report.failures[..] else { panic!("{report}") };
        assert!(failure.actual.starts_with("a fault in Broken: "), "{failure}");
    }
}

#[test]
fn a_cut_cycle_and_a_missing_callers_value_are_told_but_fail_nothing() {
    let text = "tags = ['Odds']
        attribute_sets.Body.Power = 10
        effects.Echo = { duration = 1, modifiers = [{ attribute = 'Power', value = 'source.Power' }] }
        effects.Luck.chance = 'caller(Odds)'
        abilities.Try.steps = [{ do = 'apply', effect = 'Luck' }]
        [scenario]
        actors.ann = { attribute_sets = ['Body'], abilities = ['Try'] }
        timeline = [
          { at = 0, do = 'apply', actor = 'ann', effect = 'Echo' },
          { at = 0, do = 'activate', actor = 'ann', ability = 'Try' },
        ]";
    let report = prowess::scenario::Scenario::from_toml(text).unwrap().run();
    report.assert_passed();
    let told = report.to_string();
    assert!(told.contains("a fault in Echo") && told.contains("a fault in Luck"), "{told}");
}

#[test]
fn entries_for_a_despawned_actor_fail_and_the_run_goes_on() {
    let report = run("{ at = 0, do = 'despawn', actor = 'ann' },
         { at = 0, do = 'activate', actor = 'ann', ability = 'Cast' },
         { at = 1, do = 'add_tag', actor = 'ann', tag = 'State.Stunned' },
         { at = 1, do = 'expect', actor = 'ann', attribute = 'Health', equals = 0 },
         { at = 2, do = 'expect', actor = 'bob', attribute = 'Health', equals = 100 }");
    let found = Vec::from_iter(report.failures.iter().map(|failure| &*failure.actual));
    assert_eq!((found, report.checks), (vec!["that ann is not in the world"; 3], 4));
}

#[test]
fn the_timeline_uses_names_and_leaves_out_noise() {
    let timeline = "{ at = 0, do = 'apply', actor = 'ann', effect = 'Hit', source = 'bob' },
         { at = 1, do = 'activate', actor = 'ann', ability = 'Shoot' },
         { at = 2, do = 'add_tag', actor = 'ann', tag = 'State.Stunned' }";
    let text = text(timeline).replace("player = true", "attribute_sets = ['Wings']");
    let report = Scenario::from_toml(&text).unwrap().run();
    let lines = report.timeline.iter().map(|line| (line.time.seconds(), &*line.text));
    let expected = [
        (0.0, "Hit is applied by bob"),
        (0.0, "Health 100 -> 96"),
        (1.0, "starts Shoot"),
        (1.0, "Shoot goes on cooldown"),
        (1.0, "finishes Shoot"),
        (1.5, "Shoot comes off cooldown"),
        (2.0, "gains State.Stunned"),
    ];
    assert_eq!(Vec::from_iter(lines), expected);
}

#[test]
fn the_seed_decides_the_rolls() {
    let rolls = "{ at = 0, do = 'apply', actor = 'ann', effect = 'Never' },".repeat(40);
    let run_with = |seed: u64| {
        let text = text(&rolls).replace("chance = 0", "chance = 0.5");
        let text = text.replace("seed = 0", &format!("seed = {seed}"));
        Scenario::from_toml(&text).unwrap().run().timeline
    };
    assert_eq!(run_with(1), run_with(1));
    assert_ne!(run_with(1), run_with(2));
}
