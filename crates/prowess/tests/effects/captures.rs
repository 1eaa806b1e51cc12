use prowess::*;

use crate::rig::{Rig, at_every_rate, instant, lasting};

const PAIR: &str = r#"
[effects.Pair]
duration = "infinite"
modifiers = [
  { attribute = "Score", op = "override", value = "snapshot(source.Power)" },
  { attribute = "Armor", op = "override", value = "source.Power" },
]
[effects.Buff]
duration = "infinite"
modifiers = [{ attribute = "Power", value = 5 }]
[effects.Burn]
duration = 3
period = 1
execute_on_apply = false
modifiers = [{ attribute = "Health", value = "-source.Power" }]
"#;

#[test]
fn a_snapshot_is_taken_at_creation_and_a_live_value_follows() {
    let mut rig = Rig::new(PAIR);
    let spec = rig.game.actor(rig.source).spec(rig.id::<EffectId>("Pair")).unwrap();
    rig.set_source("Power", 14.0);
    rig.edit().apply(&spec).unwrap();
    assert_eq!((rig.value("Score"), rig.value("Armor")), (10.0, 14.0));
    rig.set_source("Power", 18.0);
    assert_eq!((rig.value("Score"), rig.value("Armor")), (10.0, 18.0));
}

#[test]
fn each_target_of_one_spec_gets_its_own_snapshot_at_application() {
    let mut rig = Rig::new(&lasting("Copy", "Score", "add", "snapshot(target.Armor)"));
    let spec = rig.game.actor(rig.source).spec(rig.id::<EffectId>("Copy")).unwrap();
    rig.set("Armor", 7.0);
    rig.edit().apply(&spec).unwrap();
    rig.edit_source().apply(&spec).unwrap();
    rig.set("Armor", 1.0);
    assert_eq!((rig.value("Score"), rig.game.value(rig.source, "Score")), (7.0, 40.0));
}

#[test]
fn each_tick_works_its_magnitude_out_afresh() {
    at_every_rate(PAIR, |rig| {
        rig.apply("Burn");
        rig.run_until(1.0);
        rig.set_source("Power", 20.0);
        rig.run_until(5.0);
        assert_eq!(rig.value("Health"), 50.0);
    });
}

#[test]
fn a_despawned_source_is_frozen_with_its_buffs_and_its_burn_ticks_on() {
    let mut rig = Rig::new(PAIR);
    rig.apply("Pair");
    rig.apply("Burn");
    rig.apply_to_source("Buff");
    rig.edit_source().despawn().unwrap();
    let heir = rig.game.spawn();
    let power = rig.id("Power");
    rig.game.edit(heir).set_base(power, 99.0).unwrap();
    rig.run_until(3.0);
    assert_eq!((rig.value("Armor"), rig.value("Health")), (15.0, 55.0));
}

#[test]
fn a_burn_stays_on_its_first_victim() {
    let cast = "[abilities.Ignite]\nsteps = [{ do = 'apply', effect = 'Burn', to = 'target' }]";
    let mut rig = Rig::new(&format!("{PAIR}{cast}"));
    let (ignite, first, second) =
        (rig.game.grant(rig.source, "Ignite"), rig.target, rig.game.spawn());
    rig.edit_source().activate_on(ignite, &[first.into()]).unwrap();
    rig.run_until(1.0);
    rig.edit_source().activate_on(ignite, &[second.into()]).unwrap();
    rig.run_until(3.0);
    assert_eq!((rig.value("Health"), rig.game.value(second, "Health")), (70.0, 80.0));
}

#[test]
fn a_spec_outlives_its_source_only_if_it_was_captured() {
    let effects =
        instant("Hit", "Health", "add", "-source.Power") + &instant("Flat", "Score", "add", "1");
    let mut rig = Rig::new(&effects);
    let bare = rig.spec("Hit");
    let captured = rig.game.actor(rig.source).spec(bare.clone()).unwrap();
    rig.edit_source().despawn().unwrap();
    let gone = Error::NoSuchActor(rig.source);
    assert_eq!(rig.edit().apply(&bare), Err(gone));
    rig.edit().apply(&captured).unwrap();
    rig.apply("Flat");
    assert_eq!((rig.value("Health"), rig.value("Score")), (90.0, 1.0));
}

#[test]
fn live_modifiers_follow_both_parties_tags() {
    let mut rig =
        Rig::new(&lasting("Bond", "Score", "add", "has(source, Wet) + 10 * count(target, Fire)"));
    rig.apply("Bond");
    rig.tag_source("Wet");
    rig.tag("Fire.Burn");
    assert_eq!(rig.changes("Score"), [(0.0, 1.0), (1.0, 11.0)]);
}

#[test]
fn a_filter_admits_only_modifiers_whose_party_had_the_tags() {
    let read = lasting(
        "Read",
        "Score",
        "add",
        "only(source, Haste, Power) + 100 * only(target, Wet, Power)",
    );
    let mut rig = Rig::new(&(read + &lasting("Buff", "Power", "add", "level")));
    rig.apply("Read");
    rig.apply("Buff");
    rig.tag_source("Haste");
    rig.apply_with("Buff", |spec| spec.with_level(2.0));
    rig.tag("Wet");
    rig.apply_with("Buff", |spec| spec.with_level(4.0));
    assert_eq!((rig.value("Power"), rig.value("Score")), (17.0, 16.0 + 1400.0));
}

#[test]
fn changing_a_level_changes_the_modifiers_in_place() {
    let mut rig = Rig::new(&lasting("Buff", "Score", "add", "5 * level"));
    let buff = rig.hold("Buff");
    rig.edit().set_effect_level(buff, 3.0).unwrap();
    assert_eq!(rig.changes("Score"), [(0.0, 5.0), (5.0, 15.0)]);
}
