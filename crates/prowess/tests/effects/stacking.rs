use prowess::*;

use crate::rig::{Rig, assert_near, at_every_rate, lasting};

fn stack(keys: &str, stacking: &str) -> String {
    format!(
        "[effects.Spill]\nmodifiers = [{{ attribute = 'Score', value = 1 }}]
         [effects.Stack]\n{keys}\nstacking = {{ by = 'target', {stacking} }}"
    )
}

#[test]
fn stacks_are_kept_per_instance_per_source_or_per_target() {
    for (stacking, expected) in [
        ("", &[1, 1, 1][..]),
        ("stacking = { by = 'source' }", &[2, 1]),
        ("stacking = { by = 'target' }", &[3]),
    ] {
        let mut rig = Rig::new(&format!("[effects.Stack]\nduration = 5\n{stacking}"));
        let other = rig.game.spawn();
        rig.apply("Stack");
        rig.apply_with("Stack", |spec| spec.with_source(other));
        rig.apply("Stack");
        assert_eq!(rig.target().effects().map(EffectRef::stacks).collect::<Vec<_>>(), expected);
    }
}

#[test]
fn a_child_definition_does_not_join_its_parents_stack() {
    let mut rig =
        Rig::new(&(stack("duration = 5", "limit = 1") + "\n[effects.Child]\nextends = 'Stack'"));
    assert_ne!(rig.hold("Stack"), rig.hold("Child"));
}

#[test]
fn the_count_rises_by_the_specs_stacks_up_to_the_limit() {
    for (limit, counts) in [("3", [2, 3]), ("1", [1, 1]), ("0", [2, 4]), ("-1", [2, 4])] {
        let mut rig = Rig::new(&stack("duration = 5", &format!("limit = {limit}")));
        for count in counts {
            rig.apply_with("Stack", |spec| spec.with_stacks(2));
            assert_eq!(rig.stacks("Stack"), count);
        }
    }
}

#[test]
fn a_restack_keeps_the_handle_and_takes_the_newcomers_spec() {
    let effect = lasting("Stack", "Score", "add", "level * source.Power");
    let mut rig = Rig::new(&(effect + "stacking = { by = 'target' }"));
    let (first, other, power) = (rig.hold("Stack"), rig.game.spawn(), rig.id("Power"));
    let second = rig.apply_with("Stack", |spec| spec.with_level(3.0).with_source(other));
    assert_eq!((second.handle(), rig.value("Score")), (Some(first), 60.0));
    rig.game.edit(other).set_base(power, 1.0).unwrap();
    rig.set_source("Power", 99.0);
    assert_eq!(rig.value("Score"), 6.0);
}

#[test]
fn a_restack_refreshes_keeps_or_extends_the_time_left() {
    for (policy, left) in [("", 8.0), ("refresh", 8.0), ("keep", 3.0), ("extend", 11.0)] {
        let policy =
            if policy.is_empty() { "limit = 9".into() } else { format!("duration = '{policy}'") };
        at_every_rate(&stack("duration = 8", &policy), |rig| {
            rig.apply("Stack");
            rig.run_until(5.0);
            let handle = rig.hold("Stack");
            assert_eq!(rig.remaining(handle), left);
            rig.run_until(17.0);
            assert_eq!(rig.removals(), [5.0 + left]);
        });
    }
}

#[test]
fn a_restack_resets_or_keeps_the_period() {
    for (first_tick, policy, expected) in [
        (true, "limit = 9", &[0.0, 3.0, 7.0][..]),
        (true, "period = 'keep'", &[0.0, 4.0, 8.0]),
        (false, "period = 'reset'", &[7.0]),
        (false, "period = 'keep'", &[4.0, 8.0]),
    ] {
        let keys = format!("duration = 20\nperiod = 4\nexecute_on_apply = {first_tick}");
        at_every_rate(&stack(&keys, policy), |rig| {
            rig.apply("Stack");
            rig.run_until(3.0);
            rig.apply("Stack");
            rig.run_until(8.0);
            assert_eq!(rig.ticks(), expected);
        });
    }
}

#[test]
fn expiry_takes_all_stacks_one_or_none() {
    for (policy, counts) in [
        ("limit = 9", [2, 0, 0, 0]),
        ("expire = 'one'", [2, 1, 1, 0]),
        ("expire = 'never'", [2, 2, 2, 2]),
    ] {
        at_every_rate(&stack("duration = 4\non_apply = ['Spill']", policy), |rig| {
            rig.apply_with("Stack", |spec| spec.with_stacks(2));
            for (time, count) in [3.0, 4.0, 7.0, 8.0].into_iter().zip(counts) {
                rig.run_until(time);
                assert_eq!(rig.stacks("Stack"), count, "{policy} at {time}");
            }
            assert_eq!(rig.value("Score"), 1.0, "restarting the clock is no new application");
        });
    }
}

#[test]
fn a_tick_at_expiry_still_has_the_stack_that_is_lost() {
    let keys = "duration = 4\nperiod = 4\nmodifiers = [{ attribute = 'Health', value = -1 }]";
    at_every_rate(&stack(keys, "expire = 'one'"), |rig| {
        rig.apply_with("Stack", |spec| spec.with_stacks(2));
        rig.run_until(12.0);
        assert_eq!(rig.changes("Health"), [(100.0, 98.0), (98.0, 96.0), (96.0, 95.0)]);
    });
}

#[test]
fn overflow_refreshes_denies_or_clears_and_always_spills() {
    for (policy, is_applied, stacks, end) in [
        ("overflow = 'refresh'", true, 2, 11.0),
        ("duration = 'keep'", true, 2, 8.0),
        ("duration = 'extend'", true, 2, 16.0),
        ("overflow = 'deny'", false, 2, 8.0),
        ("overflow = 'clear'", false, 0, 3.0),
    ] {
        let stacking = format!("limit = 2, on_overflow = ['Spill'], {policy}");
        let mut rig = Rig::new(&stack("duration = 8", &stacking));
        rig.apply_with("Stack", |spec| spec.with_stacks(5));
        rig.run_until(3.0);
        let spec = rig.spec("Stack");
        let refusal = rig.edit().apply(&spec).err();
        assert_eq!(refusal, (!is_applied).then_some(ApplyError::Overflow.into()), "{policy}");
        assert_eq!((rig.stacks("Stack"), rig.value("Score")), (stacks, 1.0), "{policy}");
        rig.run_until(17.0);
        assert_eq!(rig.removals(), [end], "{policy}");
    }
}

#[test]
fn reaching_the_limit_is_no_overflow_and_a_denied_one_does_not_tick() {
    let stacking = "limit = 2, overflow = 'deny', on_overflow = ['Spill']";
    let mut rig = Rig::new(&stack("duration = 8\nperiod = 1", stacking));
    rig.apply("Stack");
    rig.apply_with("Stack", |spec| spec.with_stacks(5));
    assert_eq!(rig.value("Score"), 0.0);
    rig.refusal("Stack");
    assert_eq!(rig.ticks().len(), 2);
}

#[test]
fn each_operation_scales_with_stacks_in_its_own_way() {
    for (op, expected) in [
        ("add", 103.6),
        ("add_final", 103.6),
        ("multiply", 160.0),
        ("divide", 62.5),
        ("compound", 172.8),
        ("override", 1.2),
    ] {
        for period in ["", "period = 1\n"] {
            let effect = lasting("Stack", "Health", op, "1.2") + period;
            let mut rig = Rig::new(&(effect + "stacking = { by = 'target' }"));
            rig.apply_with("Stack", |spec| spec.with_stacks(3));
            assert_near(rig.value("Health"), expected);
        }
    }
}

#[test]
fn scaling_can_be_left_to_the_formula() {
    let effect = lasting("Stack", "Score", "add", "10 + stacks");
    let mut rig = Rig::new(&(effect + "scale_with_stacks = false\nstacking = { by = 'target' }"));
    rig.apply("Stack");
    rig.apply("Stack");
    assert_eq!(rig.changes("Score"), [(0.0, 11.0), (11.0, 12.0)]);
}
