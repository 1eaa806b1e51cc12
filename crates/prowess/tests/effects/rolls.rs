//! Modifiers made at run time, by the game and from affix tables.

use std::collections::BTreeSet;

use prowess::*;

use crate::rig::*;

const LOOT: &str = r#"
[affixes.Gear]
Sharp = { attribute = "Power", min = 1, max = 3, step = 1, weight = 3 }
Sturdy = { attribute = "Armor", op = "multiply", min = 1.1, max = "1.1 + level / 10" }
Royal = { attribute = "Score", min = 7, weight = "level >= 5" }

[effects]
Blank = {}
Charm = { duration = 5, stacking = { by = "target" }, active_while = "!Stunned", modifiers = [{ attribute = "Power", value = 1 }] }
Sword = { duration = "infinite", affixes = { table = "Gear", count = 2 } }
Shrine = { duration = 5, affixes = { table = "Gear", count = [0, 2] } }

[ability_sets]
Ring = {}
Armed.effects = ["Sword"]
"#;

impl Rig {
    fn added(&self, attribute: &str, op: Op, value: f64) -> AddedModifier {
        AddedModifier::new(self.id(attribute), op, value)
    }

    fn rolled(&self, handle: EffectHandle) -> Vec<AddedModifier> {
        self.target().effect(handle).unwrap().spec().modifiers().to_vec()
    }

    fn draw(&mut self, count: u32, level: f64) -> Vec<AddedModifier> {
        let table = self.id("Gear");
        self.edit().roll_affixes(table, count, level).unwrap()
    }
}

#[test]
fn added_modifiers_are_held_inhibited_and_removed_with_their_effect() {
    let mut rig = Rig::new(LOOT);
    let added =
        [rig.added("Power", Op::Add, 4.0), rig.added("Power", Op::Multiply, 2.0).with_channel(1)];
    let handle = rig.apply_with("Charm", |spec| spec.with_modifiers(added)).handle().unwrap();
    assert_eq!(rig.value("Power"), 30.0);
    rig.tag("Stunned");
    assert_eq!(rig.value("Power"), 10.0);
    rig.untag("Stunned");
    assert_eq!(rig.value("Power"), 30.0);
    rig.remove(handle);
    assert_eq!(rig.value("Power"), 10.0);
}

#[test]
fn a_restack_swaps_the_added_modifiers_and_scales_the_new_ones() {
    let mut rig = Rig::new(LOOT);
    let (first, second) = (rig.added("Power", Op::Add, 4.0), rig.added("Armor", Op::Add, 5.0));
    rig.apply_with("Charm", |spec| spec.with_modifiers([first]));
    rig.apply_with("Charm", |spec| spec.with_modifiers([second]));
    assert_eq!((rig.value("Power"), rig.value("Armor")), (12.0, 50.0));
}

#[test]
fn an_instant_effect_executes_its_added_modifiers() {
    let mut rig = Rig::new(LOOT);
    let added = rig.added("Health", Op::Add, -15.0);
    rig.apply_with("Blank", |spec| spec.with_modifiers([added]).with_stacks(2));
    assert_eq!(rig.base("Health"), 70.0);
}

#[test]
fn each_grant_takes_back_only_its_own_modifiers() {
    let mut rig = Rig::new(LOOT);
    let ring = rig.id("Ring");
    let [small, _] = [2.0, 5.0].map(|value| {
        let added = [rig.added("Power", Op::Add, value)];
        rig.edit().grant_set_with(ring, None, &added).unwrap()
    });
    assert_eq!(rig.value("Power"), 17.0);
    rig.edit().revoke_set(small).unwrap();
    assert_eq!(rig.value("Power"), 15.0);
}

#[test]
fn a_bad_added_modifier_is_an_error_that_changes_nothing() {
    let mut rig = Rig::new(LOOT);
    let (ring, before) = (rig.id("Ring"), rig.game.world.checksum());
    for (bad, error) in [
        (rig.added("Power", Op::Add, f64::NAN), Error::NotFinite),
        (rig.added("Power", Op::Add, 1.0).with_channel(40), Error::NoSuchChannel(40)),
    ] {
        let spec = rig.spec("Charm").with_modifiers([bad]);
        assert_eq!(rig.edit().apply(&spec), Err(error));
        assert_eq!(rig.edit().grant_set_with(ring, None, &[bad]), Err(error));
    }
    assert_eq!(rig.game.world.checksum(), before);
}

#[test]
fn draws_follow_the_weights_and_keep_to_ranges_and_steps() {
    let mut rig = Rig::new(LOOT);
    let drawn = Vec::from_iter((0..2000).flat_map(|_| rig.draw(1, 2.0)));
    let values = |name: &str| {
        let own = drawn.iter().filter(|own| own.affix() == Some(rig.id(name)));
        Vec::from_iter(own.map(|own| own.value()))
    };
    let (sharp, sturdy) = (values("Gear.Sharp"), values("Gear.Sturdy"));
    assert_eq!(sharp.len() + sturdy.len(), 2000);
    assert!((1420..1580).contains(&sharp.len()), "{}", sharp.len());
    let steps = BTreeSet::from_iter(sharp.iter().map(f64::to_string));
    assert_eq!(Vec::from_iter(steps), ["1", "2", "3"]);
    assert!(sturdy.iter().all(|value| (1.1..=1.3).contains(value)));
    assert!(sturdy.iter().any(|&value| value > 1.28) && sturdy.iter().any(|&value| value < 1.12));
}

#[test]
fn one_draw_repeats_no_affix_and_stops_when_none_is_left() {
    let mut rig = Rig::new(LOOT);
    for (level, open) in [(1.0, 2), (5.0, 3)] {
        let drawn = rig.draw(u32::MAX, level);
        assert_eq!(drawn.len(), open);
        assert_eq!(BTreeSet::from_iter(drawn.iter().map(|own| own.affix())).len(), open);
    }
}

#[test]
fn an_infinite_effect_rolls_once_until_it_is_forgotten() {
    let mut rig = Rig::new(LOOT);
    let sword = rig.id("Sword");
    let wear = |rig: &mut Rig| {
        let handle = rig.hold("Sword");
        let worn = (rig.rolled(handle), rig.value("Armor"));
        rig.remove(handle);
        assert_eq!(rig.value("Armor"), 40.0);
        worn
    };
    let first = wear(&mut rig);
    assert!((44.0..=48.0).contains(&first.1));
    let (content, bytes) = (rig.game.world.content().clone(), rig.game.world.snapshot().to_bytes());
    rig.game.world.restore(&Snapshot::from_bytes(&bytes, &content).unwrap()).unwrap();
    assert_eq!(wear(&mut rig), first);
    assert_eq!(rig.edit().forget_roll(sword, None), Ok(true));
    assert_ne!(wear(&mut rig), first);
}

#[test]
fn each_object_that_grants_a_set_keeps_a_roll_of_its_own() {
    let mut rig = Rig::new(LOOT);
    let set = rig.id("Armed");
    let [first, second, first_again] = [1, 2, 1].map(|object| {
        let grant = rig.edit().grant_set_from(set, ObjectId(object)).unwrap();
        let armor = rig.value("Armor");
        rig.edit().revoke_set(grant).unwrap();
        armor
    });
    assert!(first == first_again && first != second);
    assert_eq!(rig.edit().forget_rolls_of(ObjectId(1)), Ok(1));
    assert!(rig.target().kept_roll(rig.id("Sword"), ObjectId(2)).is_some());
}

#[test]
fn a_timed_effect_rolls_afresh_each_time_with_every_count_in_its_range() {
    let mut rig = Rig::new(LOOT);
    let counts = BTreeSet::from_iter((0..40).map(|_| {
        let handle = rig.hold("Shrine");
        rig.rolled(handle).len()
    }));
    assert_eq!(Vec::from_iter(counts), [0, 1, 2]);
}

#[test]
fn a_spec_that_brings_modifiers_rolls_none() {
    let mut rig = Rig::new(LOOT);
    let added = rig.added("Score", Op::Add, 3.0);
    let handle = rig.apply_with("Sword", |spec| spec.with_modifiers([added])).handle().unwrap();
    assert_eq!(rig.rolled(handle), [added]);
}

#[test]
fn mistakes_in_affixes_do_not_load() {
    let entry = |keys: &str| format!("[affixes.T]\nA = {{ attribute = 'Power', {keys} }}\n");
    assert_rejected(&entry("min = 3, max = 1"), &["above `max`", "affixes.T.A"]);
    assert_rejected(&entry("min = 1, step = 0"), &["`step` must be positive"]);
    assert_rejected(&entry("min = 1, weight = -1"), &["at least 0"]);
    assert_rejected(&entry("min = 'source.Power'"), &["no `source`"]);
    assert_rejected("[affixes.T]", &["at least one"]);
    let drawn = |draw: &str| entry("min = 1") + &format!("[effects.E]\naffixes = {draw}");
    assert_rejected(&drawn("'U'"), &["unknown affix table"]);
    assert_rejected(&drawn("{ table = 'T', count = [2, 1] }"), &["smaller number first"]);
    let derived =
        drawn("'T'").replace("Power", "Twice") + "\n[attribute_sets.More]\nTwice.formula = 2";
    assert_rejected(&derived, &["has a `formula`"]);
}
