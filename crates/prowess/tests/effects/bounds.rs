use prowess::*;

use crate::rig::{Rig, assert_rejected, instant, lasting};

fn rig() -> Rig {
    let sets = r#"
        [attribute_sets.Pool]
        Mana = { base = 95, min = 0, max = "MaxMana" }
        [attribute_sets.Limits]
        MaxMana = 100
        [effects.Swap]
        duration = 1
        grant_tags = ["Haste"]
        modifiers = [
          { attribute = "MaxMana", value = -50 },
          { attribute = "MaxMana", value = "50 * has(target, Haste)" },
        ]
    "#;
    let effects = [
        instant("Gain", "Mana", "add", "20"),
        instant("Spend", "Mana", "add", "-70"),
        instant("Read", "Score", "override", "snapshot(Mana)"),
        lasting("Surge", "Mana", "add", "50"),
        lasting("Shrink", "MaxMana", "multiply", "0.5"),
    ];
    Rig::new(&(effects.concat() + sets))
}

#[test]
fn bounds_clamp_the_base() {
    let mut rig = rig();
    for (effect, expected) in [("Gain", 100.0), ("Spend", 30.0), ("Spend", 0.0), ("Gain", 20.0)] {
        rig.apply(effect);
        assert_eq!((rig.base("Mana"), rig.value("Mana")), (expected, expected));
    }
}

#[test]
fn bounds_clamp_the_current_value_and_captures_see_that() {
    let mut rig = rig();
    rig.apply("Surge");
    rig.apply("Read");
    assert_eq!((rig.base("Mana"), rig.value("Mana"), rig.value("Score")), (95.0, 100.0, 100.0));
    rig.apply("Spend");
    assert_eq!(rig.value("Mana"), 30.0);
}

#[test]
fn a_moving_bound_clamps_at_once_and_restores_nothing() {
    let mut rig = rig();
    let shrink = rig.hold("Shrink");
    assert_eq!(rig.base("Mana"), 50.0);
    rig.remove(shrink);
    assert_eq!(rig.changes("Mana"), [(95.0, 50.0)]);
}

#[test]
fn the_parts_of_one_effect_move_a_bound_together() {
    let mut rig = rig();
    rig.apply("Swap");
    rig.run_until(1.0);
    assert_eq!(rig.changes("Mana"), []);
}

#[test]
fn crossed_bounds_do_not_load() {
    assert_rejected("[attribute_sets.S]\nX = { min = 2, max = 1 }", &["min", "max"]);
}

#[test]
fn modifiers_lie_idle_until_their_set_is_granted() {
    let mut rig = rig();
    let (pool, mana) = (rig.id("Pool"), rig.id("Mana"));
    rig.set("Mana", 10.0);
    assert_eq!(rig.edit().revoke_attributes(pool), Ok(true));
    assert_eq!(rig.edit().revoke_attributes(pool), Ok(false));
    assert_eq!(rig.edit().set_base(mana, 1.0), Err(Error::MissingAttribute(mana)));
    rig.apply("Spend");
    rig.apply("Surge");
    assert_eq!((rig.target().attribute(mana), rig.faults()), (None, vec![]));
    rig.edit().grant_attributes(pool).unwrap();
    assert_eq!((rig.base("Mana"), rig.value("Mana")), (95.0, 100.0));
}

#[test]
fn grants_of_a_set_are_counted_and_keep_its_values() {
    let mut rig = rig();
    let pool = rig.id("Pool");
    rig.set("Mana", 10.0);
    rig.edit().grant_attributes(pool).unwrap();
    rig.edit().revoke_attributes(pool).unwrap();
    assert_eq!(rig.value("Mana"), 10.0);
}

#[test]
fn a_bound_in_another_set_holds_only_while_that_set_is_granted() {
    let mut rig = rig();
    let limits = rig.id("Limits");
    rig.edit().revoke_attributes(limits).unwrap();
    rig.apply("Gain");
    assert_eq!(rig.value("Mana"), 115.0);
    rig.edit().grant_attributes(limits).unwrap();
    assert_eq!(rig.value("Mana"), 100.0);
}

#[test]
fn chosen_first_bases_are_clamped_by_each_other_and_not_by_the_defaults() {
    let mut rig = rig();
    let sets = [rig.id("Pool"), rig.id("Limits")];
    let bases = [(rig.id("Mana"), 300.0), (rig.id("MaxMana"), 250.0)];
    rig.target = rig.game.world.spawn().id();
    rig.edit().grant_attributes_with(&sets, &bases).unwrap();
    assert_eq!(rig.value("Mana"), 250.0);
}

#[test]
fn idle_modifiers_shape_the_first_values_of_a_set() {
    let set = r#"
        [attribute_sets.Body]
        Life = { base = "MaxLife", max = "MaxLife" }
        MaxLife = 100
        Vigor = 5
    "#;
    let mut rig = Rig::new(&(lasting("Hardy", "MaxLife", "add", "10 * Vigor") + set));
    let body = rig.id("Body");
    rig.edit().revoke_attributes(body).unwrap();
    rig.apply("Hardy");
    rig.edit().grant_attributes(body).unwrap();
    assert_eq!((rig.value("Life"), rig.changes("MaxLife")), (150.0, vec![]));
}
