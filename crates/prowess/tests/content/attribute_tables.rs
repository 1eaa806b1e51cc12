use crate::helpers::*;

const HEADER: &str = "---,BaseValue,MinValue,MaxValue,DerivedAttributeInfo,bCanStack\n";

#[test]
fn scattered_rows_make_one_set_and_the_bounds_are_ignored() {
    let rows =
        "Vitals.Health,\"100.500000\",0,1,\"\",False\nGear.Armor,5,,\nVitals.Mana,-2,0,0,,\n";
    assert_same(
        "[attribute_sets]\nVitals = { Health = 100.5, Mana = -2 }\nGear = { Armor = 5 }",
        &[
            &format!("{HEADER}{rows}"),
            "BaseValue,---\n100.5,Vitals.Health\n5,Gear.Armor\n-2,Vitals.Mana",
            "Stats\nName;MinValue;Base Value\nVitals.Health;0;100,5\nGear.Armor;0;5\nVitals.Mana;0;-2",
        ],
    );
}

#[test]
fn bad_rows_are_refused() {
    let table = |rows| load_bytes(format!("{HEADER}{rows}"));
    assert_error(table("Health,1,0,0"), &["2:1", "`Set.Attribute`"]);
    assert_error(table("V.Health,,0,0"), &["2:10", "attribute_sets.V.Health", "empty cell"]);
    assert_error(table("V.Health,1,5,0,0,,False"), &["2:19", "7 cells"]);
    assert_error(table("V.Health,1"), &["2:1", "2 cells"]);
    assert_errors(table("V.A,1,0,0\nV.A,2,0,0"), &[&["2:1", "duplicate"], &["3:1", "duplicate"]]);
}
