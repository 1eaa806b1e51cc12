use crate::rig::{Rig, assert_near, assert_rejected, instant, lasting};

/// The current value of Score from `base`, under one lasting effect for each modifier.
fn pooled(base: f64, modifiers: &[(&str, &str)]) -> f64 {
    let effect = |(at, &(op, value))| lasting(&format!("E{at}"), "Score", op, value);
    let mut rig = Rig::new(&modifiers.iter().enumerate().map(effect).collect::<String>());
    rig.set("Score", base);
    (0..modifiers.len()).for_each(|at| _ = rig.apply(&format!("E{at}")));
    assert_eq!(rig.base("Score"), base);
    rig.value("Score")
}

#[test]
fn paying_during_a_buff_comes_out_of_the_base() {
    let mut rig = Rig::new(
        r#"
        [attribute_sets.Magic]
        Mana = 100
        [effects]
        Surge = { duration = 2, modifiers = [{ attribute = "Mana", value = 50 }] }
        Pay = { modifiers = [{ attribute = "Mana", value = -30 }] }
        "#,
    );
    rig.apply("Surge");
    rig.apply("Pay");
    assert_eq!((rig.base("Mana"), rig.value("Mana")), (70.0, 120.0));
    rig.run_until(2.0);
    assert_eq!(rig.changes("Mana"), [(100.0, 150.0), (150.0, 120.0), (120.0, 70.0)]);
}

#[test]
fn all_operations_combine_the_same_in_any_order() {
    let mut modifiers = [
        ("add", "20"),
        ("multiply", "1.3"),
        ("multiply", "1.2"),
        ("divide", "1.25"),
        ("compound", "2"),
        ("compound", "1.1"),
        ("add_final", "7"),
    ];
    for _ in 0..modifiers.len() {
        assert_near(pooled(80.0, &modifiers), 271.0);
        modifiers.rotate_left(1);
    }
}

#[test]
fn divisors_pool_and_a_pool_of_zero_counts_as_one() {
    assert_eq!(pooled(60.0, &[("divide", "2"), ("divide", "2")]), 20.0);
    assert_eq!(pooled(60.0, &[("divide", "0.5"), ("divide", "0.5")]), 60.0);
    assert_near(pooled(60.0, &[("divide", "0.7"), ("divide", "0.2"), ("divide", "1.1")]), 60.0);
}

#[test]
fn the_newest_override_hides_everything_in_its_channel() {
    assert_eq!(pooled(1.0, &[("add", "2"), ("override", "30"), ("add_final", "7")]), 30.0);
    let mut rig = Rig::new(
        &(lasting("Low", "Score", "override", "30") + &lasting("High", "Score", "override", "70")),
    );
    rig.apply("Low");
    let high = rig.hold("High");
    let low = rig.hold("Low");
    rig.remove(low);
    rig.remove(high);
    assert_eq!(rig.changes("Score"), [(0., 30.), (30., 70.), (70., 30.), (30., 70.), (70., 30.)]);
}

#[test]
fn executed_modifiers_change_the_base_one_at_a_time() {
    let mut rig = Rig::new(
        r#"
        [effects.Grow]
        modifiers = [{ attribute = "Power", value = 2 }, { attribute = "Power", op = "multiply", value = 3 }]
        "#,
    );
    rig.apply("Grow");
    assert_eq!(rig.base("Power"), 36.0);
    for (op, value, expected) in [
        ("add", "-50", -40.0),
        ("add_final", "2", 12.0),
        ("compound", "3", 30.0),
        ("divide", "4", 2.5),
        ("divide", "0", 10.0),
        ("override", "4", 4.0),
    ] {
        let mut rig = Rig::new(&instant("Once", "Power", op, value));
        rig.apply("Once");
        assert_eq!((rig.base("Power"), rig.faults()), (expected, vec![]), "{op}");
    }
}

#[test]
fn each_channel_feeds_the_next() {
    let mut rig = Rig::new(
        r#"
        [effects]
        Late = { duration = 1, modifiers = [{ attribute = "Score", value = 5, channel = 1 }] }
        Early = { duration = 1, modifiers = [{ attribute = "Score", op = "multiply", value = 1.2 }] }
        Fixed = { duration = 1, modifiers = [{ attribute = "Score", op = "override", value = 8 }] }
        Last = { duration = 1, modifiers = [{ attribute = "Score", op = "multiply", value = 2, channel = 9 }] }
        "#,
    );
    rig.set("Score", 50.0);
    for (effect, expected) in [("Late", 55.0), ("Early", 65.0), ("Fixed", 13.0), ("Last", 26.0)] {
        rig.apply(effect);
        assert_near(rig.value("Score"), expected);
    }
    let eleventh =
        "[effects.E]\nduration = 1\nmodifiers = [{ attribute = 'Score', value = 1, channel = 10 }]";
    assert_rejected(eleventh, &["channel"]);
}

#[test]
fn weaker_penalties_wait_for_the_strongest_to_end() {
    let effects = [("Mud", "-40"), ("Ice", "-90"), ("Boots", "10")];
    let toml = effects.map(|(name, value)| lasting(name, "Speed", "add", value)).concat();
    let mut rig = Rig::new(
        &(toml + "[attribute_sets.Legs]\nSpeed = { base = 300, filter = 'strongest_penalty' }"),
    );
    let [_, ice, _] = effects.map(|(name, _)| rig.hold(name));
    assert_eq!(rig.value("Speed"), 220.0);
    rig.remove(ice);
    assert_eq!(rig.value("Speed"), 270.0);
}

const QUALIFIED: &str = r#"
[effects]
Bane = { duration = 9, modifiers = [{ attribute = "Power", value = 15, target_if = "Undead" }] }
Mercy = { duration = 9, modifiers = [{ attribute = "Power", value = 3, target_if = "!Undead" }] }
Live = { modifiers = [{ attribute = "Score", op = "override", value = "source.Power" }] }
Kept = { modifiers = [{ attribute = "Score", op = "override", value = "snapshot(source.Power)" }] }
Smite = { modifiers = [{ attribute = "Health", value = -5, source_if = "Haste", target_if = "!Wet" }] }
"#;

#[test]
fn a_modifier_that_asks_for_tags_shows_only_to_readers_that_have_them() {
    for hit in ["Live", "Kept"] {
        let mut rig = Rig::new(QUALIFIED);
        rig.apply_to_source("Bane");
        assert_eq!(rig.game.value(rig.source, "Power"), 10.0);
        rig.apply(hit);
        rig.tag("Undead");
        rig.apply(hit);
        assert_eq!(rig.changes("Score"), [(0.0, 10.0), (10.0, 25.0)]);
    }
}

#[test]
fn a_modifier_that_only_forbids_tags_shows_in_the_plain_value() {
    for hit in ["Live", "Kept"] {
        let mut rig = Rig::new(QUALIFIED);
        rig.apply_to_source("Mercy");
        assert_eq!(rig.game.value(rig.source, "Power"), 13.0);
        rig.apply(hit);
        rig.tag("Undead");
        rig.apply(hit);
        assert_eq!(rig.changes("Score"), [(0.0, 13.0), (13.0, 10.0)]);
    }
}

#[test]
fn source_tags_are_taken_at_creation_and_target_tags_at_application() {
    let mut rig = Rig::new(QUALIFIED);
    let made = |rig: &Rig| rig.game.actor(rig.source).spec(rig.spec("Smite")).unwrap();
    let early = made(&rig);
    rig.tag_source("Haste");
    let late = made(&rig);
    rig.edit().apply(&early).unwrap();
    assert_eq!(rig.value("Health"), 100.0);
    rig.edit().apply(&late).unwrap();
    rig.tag("Wet");
    rig.edit().apply(&late).unwrap();
    assert_eq!(rig.value("Health"), 95.0);
}

#[test]
fn hundreds_of_modifiers_pool_as_a_few_do_whatever_order_they_go_in() {
    let kinds = [("add", "0.1"), ("multiply", "1.01"), ("divide", "1.02"), ("add_final", "3")];
    let effect = |&(op, value)| lasting(op, "Score", op, value);
    let odd_one = lasting("Double", "Score", "compound", "2");
    let mut rig = Rig::new(&(kinds.iter().map(effect).collect::<String>() + &odd_one));
    rig.set("Score", 50.0);
    let mut held: Vec<_> =
        (0..400).map(|at| (at % 4, rig.apply(kinds[at % 4].0).handle().unwrap())).collect();
    while !held.is_empty() {
        let (_, handle) = held.remove(held.len() * 7 % 11 % held.len());
        rig.edit().remove_effect(handle).unwrap();
        let count = |kind| held.iter().filter(|(own, _)| *own == kind).count() as f64;
        let scaled = (50.0 + 0.1 * count(0)) * (1.0 + 0.01 * count(1)) / (1.0 + 0.02 * count(2));
        let value = rig.value("Score");
        assert_near(value, scaled + 3.0 * count(3));

        if held.len().is_multiple_of(25) {
            let world = &mut rig.game.world;
            let bytes = world.snapshot().to_bytes();
            world
                .restore(&prowess::Snapshot::from_bytes(&bytes, world.content()).unwrap())
                .unwrap();
            let double = rig.apply("Double").handle().unwrap();
            assert_near(rig.value("Score"), 2.0 * scaled + 3.0 * count(3));
            rig.edit().remove_effect(double).unwrap();
            assert_eq!(rig.value("Score"), value);
        }
    }
}
