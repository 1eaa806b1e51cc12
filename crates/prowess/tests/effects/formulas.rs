use prowess::*;

use crate::rig::{Rig, assert_near, assert_rejected, instant, lasting};

const CURVES: &str = r#"
[curves.Burn]
keys = [[1, 10], [5, 30]]
[curves."Player.MaxHealth"]
keys = [[1, 100], [3, 200]]
[curves."Max Health"]
keys = [[0, 0], [6, 60]]
"#;

/// At level 2, from a source whose Power is 12 with a base of 7, on a wet target.
#[track_caller]
fn check(cases: &[(&str, f64)]) {
    let mut registry = Registry::new();
    registry.magnitude("test.area", |[width, height]| width * height);
    for &(formula, expected) in cases {
        println!("{formula}");
        let effects =
            instant("Probe", "Score", "override", formula) + &lasting("Buff", "Power", "add", "5");
        let mut rig = Rig::with(&(effects + CURVES), &registry);
        rig.set_source("Power", 7.0);
        rig.apply_to_source("Buff");
        rig.tag("Wet");
        rig.tag("Fire.Burn");
        rig.tag("Fire.Blast");
        let damage = rig.id("Data.Damage");
        rig.apply_with("Probe", |spec| spec.with_level(2.0).with_caller(damage, 25.0));
        assert_near(rig.value("Score"), expected);
        assert_eq!(rig.faults(), []);
    }
}

#[test]
fn arithmetic_has_the_usual_precedence() {
    check(&[
        ("1 + level * 3", 7.0),
        ("(1 + level) * 3", 9.0),
        ("10 - level - 3", 5.0),
        ("12 / level / 3", 2.0),
        ("-level * -3 + +1", 7.0),
        ("1.5e2 + .5 - 1e-1-level", 148.4),
    ]);
}

#[test]
fn comparisons_and_logic_give_one_or_zero() {
    check(&[
        ("(level < 2) + 2 * (level <= 2) + 4 * (level > 2) + 8 * (level >= 2)", 10.0),
        ("(level == 2) + 2 * (level != 2)", 1.0),
        ("level + 1 > 2", 1.0),
        ("level > 1 & level > 5", 0.0),
        ("level > 1 || level > 5 && level > 6", 1.0),
        ("!level + !0", 1.0),
        ("if(level > 1, 5, 6) + if(level > 2, 50, 60)", 65.0),
    ]);
}

#[test]
fn a_test_can_guard_a_division() {
    check(&[
        ("if(Score == 0, 3, 1 / Score)", 3.0),
        ("if(Score != 0 && 1 / Score > 2, 3, 4)", 4.0),
        ("if(Score == 0 || 1 / Score > 2, 3, 4)", 3.0),
    ]);
}

#[test]
fn functions_do_as_their_names_say() {
    check(&[
        ("min(level, 5) + 10 * max(level, 5)", 52.0),
        ("min(4, 3, level) + 10 * max(1, level, 0)", 22.0),
        ("clamp(level, 3, 4) + 10 * clamp(level, 0, 1) + 100 * clamp(level, 0, 9)", 213.0),
        ("abs(-level)", 2.0),
        ("floor(-level - 0.5)", -3.0),
        ("ceil(level + 0.1)", 3.0),
        ("round(level + 0.5) + round(level + 0.4)", 5.0),
        ("sqrt(level * 8)", 4.0),
        ("pow(level, 5)", 32.0),
        ("mod(-level, 5)", 3.0),
    ]);
}

#[test]
fn attributes_are_read_from_either_party() {
    check(&[
        ("source.Power", 12.0),
        ("target.Power + Power + self.Power", 30.0),
        ("base(source.Power)", 7.0),
        ("bonus(source.Power)", 5.0),
        ("snapshot(source.Power) + snapshot(base(target.Armor))", 52.0),
        ("snapshot(bonus(source.Power) * 2)", 10.0),
        ("4 * (3 + source.Power) + 1", 61.0),
    ]);
}

#[test]
fn curves_scale_a_level_an_attribute_or_a_result() {
    check(&[
        ("2 * curve(Burn, level)", 30.0),
        ("curve(Player.MaxHealth, level)", 150.0),
        ("curve('Max Health', 3)", 30.0),
        ("2 * curve('Max Health', bonus(source.Power))", 100.0),
        ("curve(Burn, 0.5 * (1 + test.area(level, 2)) + 0.5)", 20.0),
    ]);
}

#[test]
fn tags_and_the_callers_values_are_numbers_too() {
    check(&[
        ("if(has(target, Wet & !Frozen), 2, 1)", 2.0),
        ("has(source, Wet) + 2 * has(self, exact(Fire)) + 4 * has(target, (Fire))", 4.0),
        ("count(target, Fire)", 2.0),
        ("caller(Data.Damage) + caller(Data.Damage, 1)", 50.0),
        ("caller(Spell, level * 3)", 6.0),
        ("stacks", 1.0),
    ]);
}

#[test]
fn a_missing_callers_value_refuses_the_whole_effect() {
    let mut rig = Rig::new(
        r#"
        [effects.Hit]
        modifiers = [{ attribute = "Score", value = 1 }, { attribute = "Health", value = "-caller(Data.Damage)" }]
        "#,
    );
    assert_eq!(rig.refusal("Hit"), ApplyError::MissingCaller(rig.id("Data.Damage")));
    assert_eq!((rig.value("Score"), rig.value("Health")), (0.0, 100.0));
}

#[test]
fn a_bad_formula_is_a_load_error_and_never_zero() {
    for (formula, word) in [
        ("source.Powr", "Power"),
        ("sorce.Power", "source"),
        ("flor(1)", "floor"),
        ("curve(Missing, 1)", "Missing"),
        ("caller(Data.Damag)", "Data.Damage"),
        ("1 +", "value"),
        ("(1", "value"),
        ("1 2", "value"),
        ("", "value"),
        ("pow(1)", "two values"),
        ("temp(Wet)", "execution"),
        ("up_to(10, Power)", "channels"),
        ("1e999", "finite"),
        ("1 / 0", "finite"),
        ("-(1 / 0)", "finite"),
        ("floor(sqrt(-1))", "finite"),
    ] {
        assert_rejected(&instant("Hit", "Health", "add", formula), &[word]);
    }
    assert_rejected(&instant("Hit", "Helth", "add", "1"), &["Helth", "Health"]);
}

#[test]
fn a_huge_formula_is_refused_without_exhausting_the_stack() {
    for formula in ["(".repeat(50_000), "-".repeat(50_000) + "1", "level+".repeat(50_000) + "1"] {
        assert_rejected(&instant("Hit", "Health", "add", &formula), &["value"]);
    }
}
