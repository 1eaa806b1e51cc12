use prowess::*;

use crate::rig::{Rig, assert_rejected, instant, lasting};

const MIND: &str = r#"
[attribute_sets.Mind]
Level = 1
Int = { formula = "2 * Level" }
Wis = { formula = "3 * Level" }
Spell = { formula = "Int + Wis" }
"#;

#[test]
fn a_diamond_of_formulas_changes_once() {
    let mut rig = Rig::new(MIND);
    rig.set("Level", 4.0);
    assert_eq!(rig.changes("Spell"), [(5.0, 20.0)]);
}

#[test]
fn a_diamond_changes_once_whatever_effects_exist_unapplied() {
    let names = ["Level", "Int", "Wis", "Spell"];
    for (written, read) in names.into_iter().flat_map(|a| names.map(|b| (a, b))) {
        let effect = lasting("Unused", written, "add", &format!("source.{read}"));
        let mut rig = Rig::new(&(effect + MIND));
        rig.set("Level", 4.0);
        assert_eq!(rig.changes("Spell"), [(5.0, 20.0)], "{written} from {read}");
    }
}

#[test]
fn a_diamond_of_live_modifiers_changes_once() {
    let effects =
        [("A", "Health", "Power + Score"), ("B", "Power", "Armor"), ("C", "Score", "Armor")];
    let mut rig =
        Rig::new(&effects.map(|(name, to, from)| lasting(name, to, "add", from)).concat());
    effects.into_iter().for_each(|(name, ..)| _ = rig.apply(name));
    rig.clear_events();
    rig.set("Armor", 1.0);
    assert_eq!(rig.changes("Health"), [(190.0, 112.0)]);
}

#[test]
fn a_formula_gives_the_base_and_modifiers_go_on_top() {
    let mut rig = Rig::new(&(lasting("Study", "Int", "multiply", "2") + MIND));
    rig.apply("Study");
    assert_eq!((rig.base("Int"), rig.value("Int"), rig.value("Spell")), (2.0, 4.0, 7.0));
}

#[test]
fn a_derived_base_cannot_be_written() {
    let mut rig = Rig::new(MIND);
    let int = rig.id("Int");
    assert_eq!(rig.edit().set_base(int, 1.0), Err(Error::DerivedAttribute(int)));
    assert_rejected(&(instant("Learn", "Int", "add", "1") + MIND), &["Int", "formula"]);
}

#[test]
fn a_formula_follows_tags() {
    let mut rig = Rig::new("[attribute_sets.S]\nGrip = { formula = 'if(has(self, Wet), 1, 3)' }");
    rig.tag("Wet");
    rig.untag("Wet");
    assert_eq!(rig.changes("Grip"), [(3.0, 1.0), (1.0, 3.0)]);
}

#[test]
fn a_formula_follows_changes_that_the_plain_value_hides() {
    let mut rig = Rig::new(
        r#"
        [attribute_sets.S]
        Early = { formula = "up_to(0, Power)" }
        Blessed = { formula = "only(source, Haste, Armor)" }
        [effects]
        Fixed = { duration = 9, modifiers = [{ attribute = "Power", op = "override", value = 1, channel = 1 }] }
        Buff = { duration = 9, modifiers = [{ attribute = "Power", value = 5 }] }
        Ward = { duration = 9, stacking = { by = "target", limit = 1 }, modifiers = [{ attribute = "Armor", value = 5 }] }
        "#,
    );
    rig.apply("Fixed");
    rig.apply("Buff");
    assert_eq!((rig.value("Power"), rig.value("Early")), (1.0, 15.0));

    rig.apply("Ward");
    assert_eq!(rig.value("Blessed"), 40.0);
    rig.tag_source("Haste");
    rig.apply("Ward");
    assert_eq!(rig.value("Blessed"), 45.0);
}

#[test]
fn a_cycle_among_definitions_is_a_load_error_that_names_its_members() {
    let ring = "[attribute_sets.S]\nAlpha = { formula = 'Beta' }\nBeta = { max = 'Gamma' }\nGamma = { formula = 'Alpha' }";
    assert_rejected(ring, &["cycle", "Alpha", "Beta", "Gamma"]);
    assert_rejected(&lasting("Echo", "Power", "add", "Power / 2"), &["cycle", "Power"]);
}

#[test]
fn a_modifier_may_read_its_own_attributes_base_or_an_earlier_channel() {
    let mut rig = Rig::new(
        r#"
        [effects.Echo]
        duration = 1
        modifiers = [
          { attribute = "Power", value = "base(Power)" },
          { attribute = "Power", value = "up_to(0, Power)", channel = 1 },
        ]
        "#,
    );
    rig.apply("Echo");
    rig.set("Power", 3.0);
    assert_eq!((rig.value("Power"), rig.faults()), (12.0, vec![]));
}
