use prowess::*;

use crate::rig::{Rig, assert_rejected, instant, lasting};
use crate::support::Game;

/// Asserts that `fault` alone was reported, and that the world still steps, saves and takes commands.
#[track_caller]
fn assert_survives(rig: &mut Rig, fault: Fault) {
    let mut faults = rig.faults();
    faults.dedup();
    assert_eq!(faults, [fault]);
    rig.game.world.step();
    for actor in rig.game.world.view().actors() {
        for (id, value) in actor.attributes() {
            assert!(value.is_finite() && actor.base(id).unwrap().is_finite());
        }
    }
    let bytes = rig.game.world.snapshot().to_bytes();
    Snapshot::from_bytes(&bytes, rig.game.world.content()).unwrap();
    rig.edit().stop_everything().unwrap();
    rig.set("Health", 12.0);
    assert_eq!(rig.value("Health"), 12.0);
    rig.clear_events();
}

#[test]
fn a_modifier_that_is_not_finite_is_skipped() {
    let formulas = [
        "1 / Score",
        "min(1 / Score, 5)",
        "(0 / Score) > 1",
        "mod(1, Score)",
        "sqrt(-Power)",
        "pow(Power, 400)",
    ];
    for formula in formulas {
        for effect in [instant, lasting] {
            let mut rig = Rig::new(&effect("Bad", "Health", "add", formula));
            rig.apply("Bad");
            assert_eq!(rig.value("Health"), 100.0);
            let fault = Fault::EffectNotFinite(rig.id("Bad"));
            assert_survives(&mut rig, fault);
        }
    }
}

#[test]
fn a_skipped_live_modifier_returns_with_its_input() {
    let mut rig = Rig::new(&lasting("Share", "Health", "add", "10 / Score"));
    rig.apply("Share");
    rig.set("Score", 2.0);
    rig.set("Score", 0.0);
    assert_eq!(rig.changes("Health"), [(100.0, 105.0), (105.0, 100.0)]);
}

#[test]
fn an_attribute_that_overflows_keeps_its_last_value() {
    for effect in [instant, lasting] {
        let mut rig = Rig::new(&effect("Huge", "Health", "compound", "1e300"));
        rig.apply("Huge");
        rig.apply("Huge");
        assert_eq!(rig.value("Health"), 100.0 * 1e300);
        let fault = Fault::AttributeNotFinite(rig.id("Health"));
        assert_survives(&mut rig, fault);
    }
}

#[test]
fn a_formula_or_bound_that_divides_by_zero_keeps_its_last_value() {
    for keys in ["formula = '50 / Power'", "base = 5, max = '50 / Power'"] {
        let mut rig = Rig::new(&format!("[attribute_sets.S]\nRatio = {{ {keys} }}"));
        rig.set("Power", 0.0);
        assert_eq!(rig.value("Ratio"), 5.0);
        let fault = Fault::AttributeNotFinite(rig.id("Ratio"));
        assert_survives(&mut rig, fault);
        rig.set("Power", 25.0);
        assert_eq!(rig.value("Ratio"), 2.0);
    }
}

#[test]
fn bad_lengths_and_chances_refuse_the_effect() {
    for (keys, reason) in [
        ("duration = '1 / Score'", ApplyError::NotFinite),
        ("chance = '1 / Score'", ApplyError::NotFinite),
        ("duration = 1\nperiod = '1 / Score'", ApplyError::NotFinite),
        ("duration = 1\nperiod = 'Score'", ApplyError::PeriodTooShort),
        ("duration = 1\nperiod = 'level / 1e7'", ApplyError::PeriodTooShort),
    ] {
        let mut rig =
            Rig::new(&format!("[effects.Parent]\non_apply = ['Bad']\n[effects.Bad]\n{keys}"));
        assert_eq!((rig.refusal("Bad"), rig.stacks("Bad")), (reason, 0));
        rig.apply("Parent");
        let fault = Fault::EffectFailed(rig.id("Bad"), reason);
        assert_survives(&mut rig, fault);
    }
    assert_rejected("[effects.E]\nduration = 1\nperiod = 1e-7", &["at least"]);
}

#[test]
fn numbers_that_are_not_finite_are_refused_at_the_door() {
    let mut rig = Rig::new(&lasting("Buff", "Health", "add", "level"));
    let (buff, health, tag) = (rig.hold("Buff"), rig.id("Health"), rig.id("Data.Damage"));
    let (spec, before) = (rig.spec("Buff"), rig.game.world.checksum());
    for bad in [f64::NAN, f64::INFINITY] {
        let mut actor = rig.edit();
        let errors = [
            actor.set_base(health, bad).err(),
            actor.modify(health, Op::Add, bad).err(),
            actor.set_effect_level(buff, bad).err(),
            actor.apply(&spec.clone().with_level(bad)).err(),
            actor.apply(&spec.clone().with_caller(tag, bad)).err(),
        ];
        assert_eq!(errors, [Some(Error::NotFinite); 5]);
    }
    assert_eq!(rig.game.world.checksum(), before);
}

#[test]
fn a_cycle_on_one_actor_is_cut_where_it_closes() {
    let effects =
        lasting("Out", "Armor", "add", "Power") + &lasting("Back", "Power", "add", "Armor");
    let mut rig = Rig::new(&effects);
    rig.apply("Out");
    rig.apply("Back");
    assert_eq!((rig.value("Power"), rig.value("Armor")), (60.0, 100.0));
    rig.set("Power", 0.0);
    assert_eq!((rig.value("Power"), rig.value("Armor")), (50.0, 90.0));
    let fault = Fault::Cycle(rig.id("Back"));
    assert_survives(&mut rig, fault);
    assert_eq!((rig.value("Power"), rig.value("Armor")), (0.0, 40.0));
}

#[test]
fn a_cycle_across_two_actors_is_cut() {
    let mut rig = Rig::new(&lasting("Bond", "Power", "add", "source.Power"));
    rig.apply("Bond");
    assert_eq!(rig.faults(), []);
    let back = rig.spec("Bond").with_source(rig.target);
    rig.edit_source().apply(&back).unwrap();
    assert_eq!((rig.game.value(rig.source, "Power"), rig.value("Power")), (30.0, 40.0));
    let fault = Fault::Cycle(rig.id("Bond"));
    assert_survives(&mut rig, fault);
}

#[test]
fn a_cycle_closed_by_a_returning_modifier_is_cut() {
    let effects =
        lasting("Out", "Armor", "add", "Power") + &lasting("Back", "Power", "add", "Armor / Score");
    let mut rig = Rig::new(&effects);
    rig.apply("Back");
    rig.apply("Out");
    rig.clear_events();
    rig.set("Score", 1.0);
    assert_eq!((rig.value("Power"), rig.value("Armor")), (60.0, 100.0));
    let fault = Fault::Cycle(rig.id("Back"));
    assert_survives(&mut rig, fault);
}

#[test]
fn an_effect_that_inhibits_itself_is_reported_and_spoils_nothing_else() {
    let mut rig = Rig::new(
        r#"
        [attribute_sets.S]
        Damp = { formula = "has(self, Wet)" }
        [effects]
        Flicker = { duration = 9, active_while = "!Wet", grant_tags = ["Wet"] }
        Mend = { duration = 9, active_while = "!Stunned", modifiers = [{ attribute = "Score", value = 1 }] }
        "#,
    );
    rig.apply("Flicker");
    assert_eq!(rig.value("Damp"), f64::from(rig.has("Wet")));
    rig.apply("Mend");
    rig.tag("Stunned");
    assert_eq!((rig.value("Score"), rig.value("Damp")), (0.0, f64::from(rig.has("Wet"))));
    assert_survives(&mut rig, Fault::RunawayReactions);
    assert!(!rig.has("Wet"));
}

#[test]
fn an_endless_chain_is_refused_at_load_or_cut_when_it_runs() {
    assert_rejected(
        "[effects]\nPing = { on_apply = ['Pong'] }\nPong = { on_apply = ['Ping'] }",
        &["cycle", "Ping", "Pong"],
    );
    for keys in [
        "apply_if = '!Wet'\non_apply = ['Echo']",
        "apply_if = '!Wet'\non_apply = ['Echo', 'Echo']",
        "duration = 1\ngrant_tags = ['Wet']\nremove_if = 'Wet'\non_remove = ['Echo']",
    ] {
        let mut rig = Rig::new(&format!("[effects.Echo]\n{keys}"));
        rig.apply("Echo");
        assert_survives(&mut rig, Fault::RunawayReactions);
    }
}

#[test]
fn a_chain_that_stops_by_itself_is_no_fault() {
    let echo = instant("Echo", "Score", "add", "1") + "chance = 'Score < 50'\non_apply = ['Echo']";
    let mut rig = Rig::new(&echo);
    rig.apply("Echo");
    assert_eq!((rig.value("Score"), rig.faults()), (50.0, vec![]));
}

#[test]
fn a_stale_or_misplaced_handle_touches_nothing() {
    let mut rig = Rig::new("[effects.Buff]\nduration = 5");
    let elsewhere = rig.apply_to_source("Buff").handle().unwrap();
    rig.apply("Buff");
    let stale = rig.hold("Buff");
    rig.remove(stale);
    rig.apply("Buff");
    let before = rig.game.world.checksum();
    for handle in [stale, elsewhere] {
        assert!(rig.target().effect(handle).is_none());
        let mut actor = rig.edit();
        let results = [
            actor.remove_effect(handle),
            actor.change_duration(handle, Time::SHORTEST),
            actor.set_effect_level(handle, 2.0),
        ];
        assert_eq!(results, [Err(Error::StaleHandle); 3]);
    }
    assert_eq!(rig.game.world.checksum(), before);
}

#[test]
fn ids_that_the_content_lacks_are_refused() {
    let other = Rig::new("[attribute_sets.Z]\nZ = 1\n[effects]\nA = {}\nB = {}\nZ = {}");
    let mut game = Game::new("[attribute_sets.S]\nX = 1\n[effects.Own]\nduration = 1");
    let (id, own, wet) = (game.spawn(), Spec::new(game.id("Own")), other.id("Wet"));
    let before = game.world.checksum();
    let mut actor = game.edit(id);
    for error in [
        actor.apply(&Spec::new(other.id("Z"))).err(),
        actor.apply(&own.clone().with_granted_tag(wet)).err(),
        actor.apply(&own.clone().with_tag(wet)).err(),
        actor.apply(&own.clone().with_caller(wet, 1.0)).err(),
        actor.add_tag(wet).err(),
        actor.add_dynamic_tag(wet).err(),
        actor.set_base(other.id("Z"), 1.0).err(),
        actor.modify(other.id("Z"), Op::Add, 1.0).err(),
        actor.grant_attributes(other.id("Z")).err(),
        actor.revoke_attributes(other.id("Z")).err(),
    ] {
        assert!(matches!(error, Some(Error::ForeignId(_))), "{error:?}");
    }
    assert_eq!(game.world.checksum(), before);
}
