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
            &format!(
                "{HEADER}// Bodies,,\n#Old.Luck,1\nVitals.Health,100.5\nGear.Armor,5\nVitals.Mana,-2\nTotal,103.5"
            ),
            r#"[{"Name": "Vitals.Health", "BaseValue": 100.5, "MinValue": 0, "bCanStack": false},
                {"Name": "// Gear"}, {"BaseValue": "5", "Name": "Gear.Armor"},
                {"Name": "Vitals.Mana", "BaseValue": -2, "DerivedAttributeInfo": ""}]"#,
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
    assert_error(table("V.Health"), &["2:1", "1 cell,"]);
    assert_errors(table("V.A,1,0,0\nV.A,2,0,0"), &[&["2:1", "duplicate"], &["3:1", "duplicate"]]);
}

#[test]
fn bad_objects_are_refused_at_their_place() {
    let table = |row| load_bytes(format!("[{{\"Name\": \"V.A\", \"BaseValue\": 1}},\n{{{row}}}]"));
    assert_error(table(r#""Name": "V.B""#), &["2:2", "attribute_sets.V.B", "empty cell"]);
    assert_error(table(r#""Name": "V.B", "BaseValue": true"#), &["2:30", "`true`"]);
    assert_error(table(r#""Name": "V.B", "BaseValue": 1, "BaseValue": 2"#), &["2:46", "twice"]);
}

#[test]
fn one_name_in_two_sets_is_one_error_that_says_what_to_do() {
    let csv = format!("{HEADER}Hero.Health,1\nBoss.Health,2");
    for text in [&csv, "[attribute_sets]\nHero.Health = 1\nBoss.Health = 2"] {
        let parts = ["data:2:", "both `Boss` and `Hero`", "rename one", "a set of its own"];
        assert_error(load_bytes(text), &parts);
    }
}
