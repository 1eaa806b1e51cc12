use prowess::*;

use crate::rig::{Rig, assert_rejected, at_every_rate};

const BURN: &str = r#"
[effects.Burn]
duration = "level"
period = 4
modifiers = [{ attribute = "Health", value = -10 }]
grant_tags = ["Fire.Burn"]
[effects.Late]
extends = "Burn"
execute_on_apply = false
cues = ["Cue.Hit"]
"#;

#[test]
fn an_effect_is_instant_timed_or_infinite() {
    let kinds = "[effects]\nOnce = {}\nTimed = { duration = 'source.Power / 4' }\nAlways = { duration = 'infinite' }";
    at_every_rate(kinds, |rig| {
        assert_eq!(rig.apply("Once"), Applied::Executed);
        rig.apply("Timed");
        let always = rig.hold("Always");
        rig.run_until(20.0);
        assert_eq!(rig.removals(), [2.5]);
        assert_eq!(rig.target().effects().count(), 1);
        assert_eq!(rig.target().effect(always).unwrap().remaining(), None);
    });
}

#[test]
fn there_are_no_sentinel_lengths_and_instant_effects_grant_nothing() {
    for (keys, word) in [
        ("duration = 0", "positive"),
        ("duration = -1", "positive"),
        ("duration = 1\nperiod = 0", "positive"),
        ("duration = 'infinte'", "infinite"),
        ("period = 1", "period"),
        ("grant_tags = ['Wet']", "grant_tags"),
        ("grant_abilities = ['A']", "grant_abilities"),
        ("stacking = { by = 'target' }", "stacking"),
    ] {
        assert_rejected(&format!("[abilities.A]\n[effects.E]\n{keys}"), &[word]);
    }
}

#[test]
fn a_duration_that_computes_to_nothing_is_not_applied() {
    let mut rig = Rig::new(BURN);
    for level in [0.0, -1.0] {
        let spec = rig.spec("Burn").with_level(level);
        assert_eq!(rig.edit().apply(&spec), Err(ApplyError::NoDuration.into()));
    }
    assert_eq!((rig.value("Health"), rig.has("Fire")), (100.0, false));
}

#[test]
fn the_first_tick_is_at_once_and_the_last_comes_before_expiry() {
    at_every_rate(BURN, |rig| {
        rig.apply_with("Burn", |spec| spec.with_level(8.0));
        assert_eq!((rig.base("Health"), rig.value("Health")), (90.0, 90.0));
        rig.run_until(13.0);
        assert_eq!((rig.ticks(), rig.removals()), (vec![0.0, 4.0, 8.0], vec![8.0]));
        assert_eq!(rig.value("Health"), 70.0);
    });
}

#[test]
fn there_is_no_partial_tick() {
    at_every_rate(BURN, |rig| {
        rig.apply_with("Burn", |spec| spec.with_level(7.0));
        rig.run_until(9.0);
        assert_eq!((rig.ticks(), rig.value("Health")), (vec![0.0, 4.0], 80.0));
    });
}

#[test]
fn without_the_first_tick_each_later_one_sends_its_cue() {
    at_every_rate(BURN, |rig| {
        rig.apply_with("Late", |spec| spec.with_level(8.0));
        rig.run_until(9.0);
        assert_eq!((rig.ticks(), rig.cues(CueKind::Executed)), (vec![4.0, 8.0], 2));
    });
}

#[test]
fn a_long_step_runs_every_due_tick_in_order() {
    let effects = r#"
        [effects]
        Add = { duration = 0.9, period = 0.3, execute_on_apply = false, modifiers = [{ attribute = "Score", value = 1 }] }
        Double = { duration = 1, period = 0.4, execute_on_apply = false, modifiers = [{ attribute = "Score", op = "multiply", value = 2 }] }
    "#;
    at_every_rate(effects, |rig| {
        rig.apply("Double");
        rig.apply("Add");
        rig.run_until(1.0);
        assert_eq!(rig.ticks(), [0.3, 0.4, 0.6, 0.8, 0.9]);
        assert_eq!(rig.value("Score"), 7.0);
    });
}

#[test]
fn effects_chained_between_ticks_do_not_drift() {
    let chain = "[effects.Relay]\nduration = 0.07\non_expire = ['Relay']";
    at_every_rate(chain, |rig| {
        rig.apply("Relay");
        rig.run_until(7.0);
        assert_eq!((rig.removals().len(), rig.removals().last()), (100, Some(&7.0)));
    });
}

#[test]
fn a_running_duration_can_be_lengthened_and_shortened() {
    at_every_rate(BURN, |rig| {
        let burn = rig.apply_with("Burn", |spec| spec.with_level(7.0)).handle().unwrap();
        rig.run_until(1.0);
        rig.edit().change_duration(burn, Time::from_seconds(-2.0)).unwrap();
        assert_eq!(rig.remaining(burn), 4.0);
        rig.edit().change_duration(burn, Time::from_seconds(4.5)).unwrap();
        rig.run_until(13.0);
        assert_eq!((rig.ticks(), rig.removals()), (vec![0.0, 4.0, 8.0], vec![9.5]));
    });
}

#[test]
fn cutting_all_the_time_left_expires_an_effect_at_once() {
    let mut rig = Rig::new(
        "[effects]\nFuse = { duration = 5, on_expire = ['Always'] }\nAlways = { duration = 'infinite' }",
    );
    let fuse = rig.hold("Fuse");
    rig.edit().change_duration(fuse, Time::from_seconds(-9.0)).unwrap();
    assert_eq!((rig.stacks("Fuse"), rig.stacks("Always")), (0, 1));
    let always = rig.hold("Always");
    assert_eq!(rig.edit().change_duration(always, Time::SHORTEST), Err(Error::NoDuration));
}

#[test]
fn a_spec_can_replace_the_duration() {
    let mut rig = Rig::new(BURN);
    rig.apply_with("Burn", |spec| spec.with_duration(Time::from_seconds(2.5)));
    rig.run_until(3.0);
    assert_eq!(rig.removals(), [2.5]);
}

#[test]
fn periodic_effects_tick_wherever_they_stand_in_a_long_list() {
    let mut rig = Rig::new(
        r#"
        [effects.Filler]
        duration = "infinite"
        [effects.Drip]
        duration = "infinite"
        period = 1
        execute_on_apply = false
        modifiers = [{ attribute = "Score", value = 1 }]
        "#,
    );
    // Of 100 effects, every third from the first is periodic: 34 of them.
    let held =
        Vec::from_iter((0..100).map(|at| rig.hold(if at % 3 == 0 { "Drip" } else { "Filler" })));
    rig.run_until(1.0);
    assert_eq!(rig.value("Score"), 34.0);
    // The first 50 hold 17 of them.
    held[..50].iter().for_each(|&handle| rig.remove(handle));
    rig.run_until(2.0);
    assert_eq!(rig.value("Score"), 34.0 + 17.0);
}
