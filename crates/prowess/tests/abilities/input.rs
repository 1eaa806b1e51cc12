//! Buttons and activation policies.

use prowess::*;

use crate::rig::Rig;

const TAP: &str = "[abilities.Main]\nsteps = [@A]\n[abilities.Other]\nsteps = [@B]";

fn queue(rig: &mut Rig, buttons: &str) {
    for button in buttons.split(' ') {
        let (edge, name) = button.split_at(1);
        let tag = rig.id(&format!("Input.{name}"));
        let input = if edge == "+" { Input::Press(tag) } else { Input::Release(tag) };
        rig.act().submit(input).unwrap();
    }
}

#[test]
fn a_press_reaches_every_ability_bound_to_exactly_its_tag_once() {
    let mut rig = Rig::new(TAP);
    rig.bind("Other", "Input.A");
    rig.press("Input");
    rig.press("Input.A.Alt");
    queue(&mut rig, "+A +A");
    assert_eq!(rig.until(0.1).marks(), "A@0.01 B@0.01");
    let main = rig.ability("Main").handle();
    assert!(rig.me().is_held(main));
    rig.release("Input.A");
    assert!(!rig.me().is_held(main));
}

#[test]
fn one_press_is_one_shot_however_many_ticks_a_frame_holds() {
    for ticks in [0, 1, 3] {
        let mut rig = Rig::new(TAP);
        queue(&mut rig, "+A");
        (0..ticks).for_each(|_| rig.tick());
        queue(&mut rig, "-A");
        assert_eq!(rig.until(0.1).marks(), "A@0.01");
    }
}

#[test]
fn two_taps_within_a_tick_are_two_shots() {
    let mut rig = Rig::new(TAP);
    queue(&mut rig, "+A -A +A -A");
    assert_eq!(rig.until(0.1).marks(), "A@0.01 A@0.01");
}

#[test]
fn a_tap_within_a_tick_fires_a_held_ability_and_then_releases_it() {
    let mut rig = Rig::new(
        "[abilities.Main]\nactivation = 'held'\nsteps = [@A, { do = 'wait_release' }, @B]",
    );
    queue(&mut rig, "+A -A");
    assert_eq!(rig.until(0.1).marks(), "A@0.01 B@0.01");
}

#[test]
fn a_frame_runs_presses_to_the_running_then_holds_then_new_presses_then_releases() {
    let mut rig = Rig::bare(
        "[abilities.Running]\nsteps = [{ do = 'wait_press' }, @A, { do = 'wait_release' }, @D]
         [abilities.Held]\nactivation = 'held'\nsteps = [@B]
         [abilities.Pressed]\nsteps = [@C]",
    );
    rig.bind("Pressed", "Input.C");
    rig.bind("Held", "Input.B");
    rig.bind("Running", "Input.A");
    rig.start("Running");
    rig.press("Input.B");
    queue(&mut rig, "+A -A +C");
    rig.tick();
    assert_eq!(rig.marks(), "B@0 A@0.01 B@0.01 C@0.01 D@0.01");
}

#[test]
fn a_press_on_a_running_ability_is_delivered_instead_of_starting_another() {
    let mut rig = Rig::running_with("{ do = 'wait_press' }, @A", "instancing = 'many'");
    rig.press("Input.A");
    assert_eq!(rig.history(), "Main started, Main finished");
}

#[test]
fn blocked_input_releases_what_is_held_and_forgets_it() {
    let mut rig =
        Rig::new("[abilities.Main]\nactivation = 'held'\nsteps = [{ do = 'wait_release' }, @A]");
    rig.press("Input.A");
    rig.until(0.5).add_tag("Is.Deaf");
    rig.until(0.7).press("Input.A");
    rig.remove_tag("Is.Deaf");
    assert_eq!(rig.until(1.0).marks(), "A@0.51");
    assert_eq!(rig.history(), "Main started, Main finished");
}

#[test]
fn a_barrier_splits_a_flush() {
    let mut rig = Rig::new(TAP);
    rig.bind("Other", "Input.B");
    queue(&mut rig, "+A");
    rig.act().submit(Input::Barrier).unwrap();
    queue(&mut rig, "+B");
    assert_eq!((rig.act().flush_input(), rig.marks()), (Ok(true), "A@0".into()));
    assert_eq!((rig.act().flush_input(), rig.marks()), (Ok(false), "A@0 B@0".into()));
}

#[test]
fn aiming_through_a_long_pause_leaves_room_for_other_input() {
    let mut rig = Rig::new(TAP);
    for frame in 1..=5_000 {
        rig.act().submit(Input::Aim(Vec3::new(1.0, 0.0, 5_000.0 - frame as f32))).unwrap();
    }
    assert_eq!(rig.act().submit(Input::Confirm), Ok(()));
    rig.tick();
    assert_eq!(rig.act().read().unwrap().aim(), Vec3::X);
}

#[test]
fn bad_or_endless_input_is_refused() {
    let mut rig = Rig::new(TAP);
    assert_eq!(rig.act().submit(Input::Aim(Vec3::NAN)), Err(Error::NotFinite));
    let refusal = (0..100_000).find_map(|_| rig.act().submit(Input::Confirm).err());
    assert_eq!(refusal, Some(Error::TooMuchInput));
    rig.tick();
    assert_eq!(rig.act().submit(Input::Confirm), Ok(()));
}

const PASSIVE: &str = "[abilities.Main]\nactivation = 'spawn'\nrequires = '!Is.Dead'\nsteps = [@A]";

#[test]
fn a_passive_starts_once_whether_it_is_granted_before_or_after_revival() {
    for is_granted_first in [true, false] {
        let mut rig = Rig::bare(PASSIVE);
        rig.add_tag("Is.Dead");
        if is_granted_first {
            rig.give("Main");
        }
        rig.until(0.1).remove_tag("Is.Dead");
        if !is_granted_first {
            rig.give("Main");
        }
        rig.until(0.2).add_tag("Is.Dead");
        rig.remove_tag("Is.Dead");
        assert_eq!(rig.until(0.3).marks(), "A@0.1");
    }
}

#[test]
fn a_press_does_not_start_a_passive() {
    let mut rig = Rig::new(PASSIVE);
    rig.until(0.1).press("Input.A");
    assert_eq!(rig.marks(), "A@0");
}

#[test]
fn a_passive_starts_only_on_the_machines_that_run_it() {
    for (net, role, marks) in [
        ("local", Role::Predicted, "A@0"),
        ("local", Role::Remote, ""),
        ("predicted", Role::Predicted, "A@0"),
        ("server", Role::Predicted, ""),
        ("server", Role::Remote, "A@0"),
    ] {
        let mut rig = Rig::bare(&format!("{PASSIVE}\nnet = '{net}'"));
        let hero = rig.hero;
        rig.world.set_role(hero, role).unwrap();
        rig.give("Main");
        assert_eq!(rig.marks(), marks, "{net} on {role:?}");
    }
}

#[test]
fn a_predicate_cancels_the_abilities_that_input_starts() {
    let mut rig = Rig::new(
        "[abilities.Held]\nactivation = 'held'\nFOREVER
         [abilities.Main]\nFOREVER
         [abilities.Passive]\nactivation = 'spawn'\nFOREVER",
    );
    rig.start("Held");
    rig.start("Main");
    assert_eq!(rig.act().cancel_where(|ability| ability.activation() != Activation::Spawn), Ok(2));
    assert!(rig.is_active("Passive") && !rig.is_active("Main"));
}
