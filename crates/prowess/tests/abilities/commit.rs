//! Costs and cooldowns.

use prowess::*;

use crate::rig::Rig;

const PRICE: &str = "cost = { Mana = 25, Health = '2 * Power' }\ncooldown = 6";

fn cooldown_left(rig: &Rig, ability: &str) -> f64 {
    rig.ability(ability).cooldown_remaining().seconds()
}

#[test]
fn nothing_is_spent_until_the_commit() {
    let mut rig = Rig::running_with("{ do = 'wait', seconds = 1 }, { do = 'commit' }", PRICE);
    rig.until(0.5).cancel("Main");
    assert_eq!((rig.own("Mana"), cooldown_left(&rig, "Main")), (30.0, 0.0));
    rig.start("Main");
    rig.until(1.5);
    assert_eq!((rig.own("Mana"), rig.own("Health"), cooldown_left(&rig, "Main")), (5.0, 80.0, 6.0));
}

#[test]
fn a_failed_commit_takes_nothing_and_ends_the_ability() {
    let mut rig = Rig::running_with("{ do = 'wait', seconds = 1 }, { do = 'commit' }, @A", PRICE);
    rig.set("Health", 19.0);
    assert_eq!(rig.until(1.0).history(), "Main started, Main failed to commit, Main cancelled");
    assert_eq!((rig.own("Mana"), cooldown_left(&rig, "Main")), (30.0, 0.0));
    assert_eq!(rig.marks(), "");
}

#[test]
fn a_commit_checks_the_cooldown_again() {
    let keys = "cooldown = 6\ncost = { Mana = 1 }\ninstancing = 'many'";
    let mut rig = Rig::running_with("{ do = 'wait', seconds = 1 }, { do = 'commit' }, @A", keys);
    rig.start("Main");
    assert_eq!(rig.until(1.0).marks(), "A@1");
    assert_eq!(rig.own("Mana"), 29.0);
}

#[test]
fn cost_and_cooldown_commit_separately_in_either_order() {
    for (first, second, midway) in
        [("cost", "cooldown", (5.0, 0.0)), ("cooldown", "cost", (30.0, 6.0))]
    {
        let steps = format!(
            "{{ do = 'commit', only = '{first}' }}, {{ do = 'wait', seconds = 1 }},
             {{ do = 'commit', only = '{second}' }}, @A"
        );
        let mut rig = Rig::running_with(&steps, PRICE);
        assert_eq!((rig.own("Mana"), cooldown_left(&rig, "Main")), midway);
        assert_eq!(rig.until(1.0).marks(), "A@1");
        assert!(rig.own("Mana") == 5.0 && cooldown_left(&rig, "Main") >= 5.0);
    }
}

#[test]
fn the_cooldown_is_applied_before_the_cost() {
    let rig = Rig::running_with("{ do = 'commit' }", PRICE);
    let first = rig.world.events().iter().find_map(|event| match event.kind {
        EventKind::EffectApplied { .. } => Some("cooldown"),
        EventKind::AttributeChanged { .. } => Some("cost"),
        _ => None,
    });
    assert_eq!(first, Some("cooldown"));
}

#[test]
fn a_cost_may_take_exactly_the_current_value() {
    let mut rig = Rig::new("[abilities.Main]\ncost = { Power = 15 }\nsteps = [{ do = 'commit' }]");
    let hero = rig.hero;
    rig.set("Power", 14.0);
    assert_eq!(rig.attempt("Main"), Some(Reason::Cost));
    rig.set("Power", 10.0);
    rig.affect(hero, "Might");
    rig.start("Main");
    assert_eq!(rig.own("Power"), 0.0);
}

#[test]
fn two_presses_in_one_tick_cannot_spend_the_same_mana() {
    let mut rig = Rig::bare(
        "[abilities.One]\ncost = { Mana = 30 }\nsteps = [{ do = 'commit' }, @A]
         [abilities.Two]\nextends = 'One'",
    );
    for (ability, input) in [("One", "Input.A"), ("Two", "Input.B")] {
        rig.bind(ability, input);
        let input = rig.id(input);
        rig.act().press(input).unwrap();
    }
    rig.tick();
    assert_eq!(rig.history(), "One started, One committed, One finished, Two refused");
    assert_eq!(rig.own("Mana"), 0.0);
}

const FAMILY: &str = r#"
[abilities.Base]
cooldown = 2
steps = [{ do = "commit" }]
[abilities.Heir]
extends = "Base"
[abilities.X]
extends = "Base"
cooldown = { duration = 1, tags = ["Cooldown.X"] }
[abilities.AlsoX]
extends = "X"
[abilities.Y]
extends = "X"
cooldown = { duration = 1, tags = ["Cooldown.Y"] }
[effects.Lock]
duration = 3
grant_tags = ["Cooldown.X"]
"#;

#[test]
fn cooldowns_are_shared_only_through_their_tags() {
    let mut rig = Rig::new(FAMILY);
    for name in ["Base", "Heir", "X", "Y"] {
        rig.start(name);
    }
    assert_eq!(rig.until(0.99).attempt("AlsoX"), Some(Reason::Cooldown));
    assert_eq!(rig.until(1.0).attempt("AlsoX"), None);
    assert_eq!(rig.until(1.99).attempt("Base"), Some(Reason::Cooldown));
    assert_eq!(rig.until(2.0).attempt("Base"), None);
}

#[test]
fn the_longest_effect_with_a_cooldown_tag_is_the_time_left() {
    let mut rig = Rig::new(FAMILY);
    let (hero, x) = (rig.hero, rig.id("X"));
    rig.start("X");
    rig.affect(hero, "Lock");
    assert_eq!(cooldown_left(&rig, "X"), 3.0);
    assert_eq!(rig.until(2.0).attempt("X"), Some(Reason::Cooldown));
    rig.act().reset_cooldown(x).unwrap();
    rig.start("X");
}

#[test]
fn a_cooldown_of_zero_is_none() {
    for cooldown in ["0", "'Power - 20'"] {
        let mut rig = Rig::running_with("{ do = 'commit' }", &format!("cooldown = {cooldown}"));
        rig.start("Main");
        rig.assert_nothing_held();
    }
}

#[test]
fn charges_come_back_one_at_a_time_and_the_tag_shows_when_none_is_left() {
    let keys = "cooldown = { duration = 2, charges = 2, tags = ['Cooldown.X'] }";
    let mut rig = Rig::running_with("{ do = 'commit' }", keys);
    assert!(!rig.holds("Cooldown.X"));
    rig.until(0.5).start("Main");
    assert!(rig.holds("Cooldown.X"));
    assert_eq!(rig.attempt("Main"), Some(Reason::Cooldown));
    for (time, charges) in [(1.99, 0), (2.0, 1), (3.99, 1), (4.0, 2)] {
        assert_eq!(rig.until(time).ability("Main").charges(), Some(charges), "at {time}");
    }
}

#[test]
fn a_running_cooldown_can_be_shortened_lengthened_and_used_up() {
    let mut rig = Rig::running_with("{ do = 'commit' }", "cooldown = 6");
    let main = rig.id("Main");
    for (by, left) in [(-2.0, 4.0), (1.0, 5.0), (-9.0, 0.0), (3.0, 0.0)] {
        rig.act().change_cooldown(main, Time::from_seconds(by)).unwrap();
        assert_eq!(cooldown_left(&rig, "Main"), left);
    }
    rig.start("Main");
}

#[test]
fn a_step_changes_its_own_cooldown_or_anothers() {
    let mut rig = Rig::running_with(
        "{ do = 'commit' }, { do = 'change_cooldown', by = -2 }",
        "cooldown = 6
         [abilities.Refresh]\nsteps = [{ do = 'change_cooldown', ability = 'Main', by = -3 }]",
    );
    rig.start("Refresh");
    assert_eq!(rig.until(0.99).attempt("Main"), Some(Reason::Cooldown));
    assert_eq!(rig.until(1.0).attempt("Main"), None);
}
