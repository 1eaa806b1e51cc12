//! Locals, branches, loops and clean-up.

use prowess::*;

use crate::rig::{Rig, load_error};

#[test]
fn locals_are_set_read_and_fresh_for_each_run() {
    let mut rig = Rig::running(
        "{ do = 'set', local = 'n', value = 'n + Power' }, @A[n], { do = 'wait', seconds = 1 }",
    );
    assert_eq!(rig.ability("Main").runs().next().unwrap().local("n"), Some(10.0));
    rig.until(1.0).start("Main");
    assert_eq!(rig.marks(), "A=10@0 A=10@1");
}

#[test]
fn formulas_read_the_run_and_snapshots_are_taken_at_its_start() {
    let mut rig = Rig::running(
        "{ do = 'wait', seconds = 1 }, @A[Power], @B[snapshot(Power)], @C[target.Power],
         @D[elapsed + 10 * targets]",
    );
    rig.set("Power", 3.0);
    assert_eq!(rig.until(1.0).marks(), "A=3@1 B=10@1 C=10@1 D=11@1");
}

#[test]
fn if_takes_exactly_one_side() {
    let mut rig = Rig::running(
        "{ do = 'if', test = 'Power > 5', then = [@A], else = [@B] },
         { do = 'if', test = 'has(source, Is.Wet)', then = [@C] }, @D",
    );
    rig.set("Power", 5.0);
    rig.add_tag("Is.Wet");
    rig.start("Main");
    assert_eq!(rig.marks(), "A@0 D@0 B@0 C@0 D@0");
}

#[test]
fn repeat_counts_its_laps_and_waits_only_between_them() {
    let mut rig = Rig::running(
        "{ do = 'repeat', times = 3, every = 0.125, into = 'i', steps = [@A[i]] }, @B",
    );
    assert_eq!(rig.until(1.0).marks(), "A=1@0 A=2@0.125 A=3@0.25 B@0.25");
}

#[test]
fn repeats_nest_and_may_run_no_times() {
    let rig = Rig::running(
        "{ do = 'repeat', times = 2, into = 'i', steps = [
           { do = 'repeat', times = 'i', steps = [@A[i]] },
         ] },
         { do = 'repeat', times = 0, steps = [@B] }",
    );
    assert_eq!(rig.marks(), "A=1@0 A=2@0 A=2@0");
}

#[test]
fn while_tests_before_each_lap() {
    let mut rig = Rig::running_with(
        "{ do = 'while', test = 'Mana >= 12', steps = [
           { do = 'commit' }, @A, { do = 'wait', seconds = 0.5 },
         ] }, @B",
        "cost = { Mana = 12 }",
    );
    assert_eq!(rig.until(2.0).marks(), "A@0 A@0.5 B@1");
}

#[test]
fn break_leaves_only_the_innermost_loop() {
    let rig = Rig::running(
        "{ do = 'loop', steps = [
           { do = 'loop', steps = [@A, { do = 'break' }, @D] },
           { do = 'set', local = 'n', value = 'n + 1' },
           { do = 'if', test = 'n == 2', then = [{ do = 'break' }] },
           @B,
         ] }, @C",
    );
    assert_eq!(rig.marks(), "A@0 B@0 A@0 C@0");
}

#[test]
fn a_race_stops_its_losers_and_names_the_winner() {
    for (first, second, marks) in
        [(1.0, 0.5, "B@0.5 C=2@0.5"), (0.5, 0.5, "A@0.5 C=1@0.5"), (0.0, 0.0, "A@0 C=1@0")]
    {
        let mut rig = Rig::running(&format!(
            "{{ do = 'race', into = 'won', branches = [
               [{{ do = 'wait', seconds = {first} }}, @A], [{{ do = 'wait', seconds = {second} }}, @B],
             ] }}, @C[won], {{ do = 'wait', seconds = 5 }}"
        ));
        assert_eq!(rig.until(2.0).marks(), marks);
    }
}

#[test]
fn parallel_goes_on_once_every_branch_has_finished() {
    let mut rig = Rig::running(
        "{ do = 'repeat', times = 2, steps = [
           { do = 'parallel', branches = [
             [{ do = 'wait', seconds = 1 }, @A], [@B], [{ do = 'wait', seconds = 0.5 }, @C],
           ] }, @D,
         ] }",
    );
    assert_eq!(rig.until(3.0).marks(), "B@0 C@0.5 A@1 D@1 B@1 C@1.5 A@2 D@2");
}

const SCOPE: &str =
    "{ do = 'scope', tags = ['Is.Busy'], cues = ['Cue.Glow'], on_end = [@A[cancelled]],
                       steps = [{ do = 'wait', seconds = 1 }] }";

#[test]
fn a_scope_holds_its_tags_and_cues_only_while_its_steps_run() {
    let mut rig = Rig::running(&format!("{SCOPE}, @B, {{ do = 'wait', seconds = 1 }}"));
    assert!(rig.until(0.99).holds("Is.Busy"));
    assert!(!rig.until(1.0).holds("Is.Busy") && rig.is_active("Main"));
    assert_eq!(rig.marks(), "A@1 B@1");
    assert_eq!(rig.cues(), [CueKind::Added, CueKind::Present, CueKind::Removed]);
}

#[test]
fn a_scope_that_loses_a_race_cleans_up() {
    let mut rig = Rig::running(&format!(
        "{{ do = 'race', branches = [[{SCOPE}], [{{ do = 'wait', seconds = 0.5 }}]] }}, @B"
    ));
    assert_eq!(rig.until(2.0).marks(), "A@0.5 B@0.5");
    rig.assert_nothing_held();
}

#[test]
fn clean_up_runs_once_innermost_first_and_knows_of_a_cancellation() {
    let mut rig = Rig::running_with(SCOPE, "on_end = [@B[cancelled]]");
    rig.until(1.0).start("Main");
    rig.until(1.5).cancel("Main");
    assert_eq!(rig.until(3.0).marks(), "A@1 B@1 A=1@1.5 B=1@1.5");
    rig.assert_nothing_held();
}

#[test]
fn end_stops_the_whole_ability_from_any_branch() {
    for (cancelled, history) in
        [(false, "Main started, Main finished"), (true, "Main started, Main cancelled")]
    {
        let mut rig = Rig::running(&format!(
            "{{ do = 'parallel', branches = [[{SCOPE}, @B], [{{ do = 'end', cancelled = {cancelled} }}, @C]] }}, @D"
        ));
        assert_eq!(rig.until(2.0).history(), history);
        assert_eq!(rig.marks(), if cancelled { "A=1@0" } else { "A@0" });
    }
}

#[test]
fn a_step_sees_the_consequences_of_the_one_before() {
    let rig = Rig::running_with(
        "{ do = 'apply', effect = 'Stun' }, @A",
        "cancel_if = 'Is.Stunned'\n[effects.Stun]\nduration = 1\ngrant_tags = ['Is.Stunned']",
    );
    assert_eq!(
        (rig.marks().as_str(), rig.history().as_str()),
        ("", "Main started, Main cancelled")
    );
}

#[test]
fn steps_that_cannot_work_are_refused_at_load() {
    for (keys, complaint) in [
        ("steps = [{ do = 'break' }]", "needs a loop"),
        ("steps = [{ do = 'comit' }]", "unknown step `comit`"),
        ("steps = [{ do = 'wait', seconds = -1 }]", "zero or more"),
        ("steps = [{ do = 'race', branches = [] }]", "at least one"),
        ("steps = [{ do = 'set', local = 'Power', value = 1 }]", "cannot name a local"),
        ("steps = [{ do = 'wait_press', on_timeout = [] }]", "timeout"),
        ("steps = [{ do = 'target', shape = 'line' }]", "range"),
        ("on_end = [{ do = 'wait', seconds = 1 }]", "runs at once"),
        ("group = 'replaceable'\ncancellable = false", "must stay"),
    ] {
        let error = load_error(&format!("[abilities.Main]\n{keys}"), &Registry::new());
        assert!(error.contains(complaint), "{keys}: {error}");
    }
}
