//! What else people keep in a sheet: titles, comments, totals and other tables.

use prowess::CurveId;

use crate::helpers::*;

const HEADER: &str = "---,1,2\n";
const ROWS: &str = "Sword,10,20\nAxe,15,25.5\n";

#[track_caller]
fn assert_clean(variants: &[String]) {
    assert_same(&format!("{HEADER}{ROWS}"), variants);
}

#[test]
fn titles_that_hold_numbers_are_passed_over() {
    let tops = [
        "Season,2031,4\nName,1,2\n",
        "Season,4,2031\n---,1,2\n",
        "Season,2031,4\nLevel,1,2\n",
        "Season,4,2031\n\nLevel,1,2\n",
        "Season,2031\n,1,2\n",
        "Season,4\nYear,2031\nName,1,2\n",
        "Level,3\nDraft,1,5,9\nRow Name,1,2\n",
    ];
    assert_clean(&tops.map(|top| format!("{top}{ROWS}")));
}

#[test]
fn a_header_that_cannot_be_told_from_a_title_or_a_curve_is_one_error() {
    for top in [
        "Season,2031,4\nWeapon,1,2\n",
        "Season,4,2031\nWeapon,1,2\n",
        "Season,4,2031\n\nWeapon,5,9\n",
        "Season,2031\nWeapon,5,9\n",
        "Weapon,1,2\nLevel,5,9\n",
        "// Level,1,2\n",
        "1,2,3\n",
    ] {
        assert_error(load_bytes(format!("{top}{ROWS}")), &["may be the header", "write `---`"]);
    }
}

#[test]
fn comments_and_empty_rows_and_columns_may_be_anywhere() {
    assert_clean(&[
        format!("// Weapons,2031,4\n{HEADER}// Blades,,\n{ROWS}//Club,1,2\n"),
        format!("{HEADER}\n\"// sharp, heavy\"\n{ROWS}; the end"),
        ",---,,1,,2\n,Sword,,10,,20\n,Axe,,15,,25.5".into(),
        "Weapon,1,2\n\nSword,10,20\n\nAxe,15,25.5".into(),
        format!("{HEADER}Sword,10,20\n\n{HEADER}Axe,15,25.5"),
    ]);
    let groups = load_bytes(format!("{HEADER}Club,1,2\n\n{ROWS}")).unwrap();
    assert_eq!(names::<CurveId>(&groups), ["Axe", "Club", "Sword"]);
}

#[test]
fn a_second_table_is_one_error_at_its_header() {
    let (curves, tags) = ("Name,1,2\nSword,10,20\n", "Name,Tag,DevComment\n0,Wet,\n");
    let (attributes, titled) = ("---,BaseValue\nV.Health,5\n", "Weapons,1,2\nSword,10,20\n");
    let tables = [curves, tags, attributes, "---,5,9\nBoss,1,2\n", "Tag,Name\nDry,1\n"];
    let mut cases = vec![
        (curves, "\n", "Level,5,9\nBoss,1,2"),
        (curves, ",,\n", ",5,9\nBoss,1,2"),
        (curves, "Bosses\n", "Level,5,9\nBoss,1,2"),
        (curves, "\n", "Bosses,1,2\nBoss,1,2"),
        (curves, "\n", "Item,Price\nRope,4\nLamp,9"),
        (titled, "\n", "Bosses,5,9\nBoss,1,2"),
        (titled, "", "Weapons,5,9\nBoss,1,2"),
        (titled, "", "---,5,9\nBoss,1,2"),
        ("Tag\nWet\n", "\n", "---,5,9\nBoss,1,2"),
    ];
    for first in &tables[..4] {
        let others = tables.iter().filter(|second| *second != first);
        cases.extend(others.flat_map(|second| ["", "\n"].map(|gap| (*first, gap, *second))));
    }
    for (first, gap, second) in cases {
        let line = format!("data:{}:1", 3 + gap.lines().count());
        assert_error(load_bytes(format!("{first}{gap}{second}")), &[&line, "a second table"]);
    }
}

#[test]
fn a_curve_may_be_named_like_a_heading_or_a_total() {
    let content = load_bytes(format!("{HEADER}Level,1,3\n{ROWS}TotalDamage,26,48.5")).unwrap();
    assert_eq!(names::<CurveId>(&content), ["Axe", "Level", "Sword", "TotalDamage"]);
    assert_eq!(content.warnings(), []);
    let content = load_bytes(format!("{HEADER}Club,1,2\nLevel,1,3\n{ROWS}")).unwrap();
    assert_warning(&content, &["3:1", "read as a curve"]);
}

#[test]
fn rows_of_totals_are_passed_over() {
    let labels = ["Total", "TOTALS:", "sum", "Grand total", "Итого", ""];
    assert_clean(&labels.map(|label| format!("{HEADER}{ROWS}{label},25,45.5")));
    assert_clean(&[
        format!("{HEADER}{ROWS}\nTotal,,46"),
        format!("{HEADER}{ROWS}Total,26,47.5"),
        format!("{HEADER}Total,25,45.5\n{ROWS}"),
        format!(
            "{HEADER}Sword,10,20\nSubtotal,10,20\nAxe,15,25.5\nSubtotal,15,25.5\nTotal,25,45.5"
        ),
    ]);
}

#[test]
fn a_total_that_does_not_add_up_is_refused() {
    let parts = ["4:1", "not the sum", "rename it if it is a curve"];
    assert_error(load_bytes(format!("{HEADER}{ROWS}Total,25,99")), &parts);
    assert_error(load_bytes(format!("{HEADER}Club,5,9\n,5,9\n{ROWS}")), &["3:1", "curve's name"]);
}

#[test]
fn a_file_of_another_kind_gets_one_error() {
    for (name, text) in [
        ("a.csv", "Name,Price,Icon\nRope,4,a.png\nLamp,9,b.png"),
        ("a.csv", "Name,BaseValue\nRope,4\nLamp,9"),
        ("a.csv", "Name,2030,2031\nRope,yes,no\nLamp,no,no"),
        ("a.csv", "Name,Tag\nRope,(TagName=\"A\")\nLamp,(TagName=\"B\")"),
        ("a.csv", "Some notes\nand more of them"),
        ("a.json", r#"[{"Name": "Rope", "Price": 4}, {"Name": "Lamp", "Price": 9}]"#),
        ("a.json", r#"[{"id": 1}, {"id": 2}]"#),
        ("a.json", r#"[{"Tag": {"TagName": "A"}}, {"Tag": {"TagName": "B"}}]"#),
        ("a.json", r#"{"name": "game", "version": 1}"#),
        ("a.json", "[1, 2]"),
    ] {
        assert_error(load(&[(name, text)]), &[name, "not a tag, curve or attribute table"]);
    }
    let settings = load(&[("a.ini", "[video]\nwidth=1\n[sound]\nvolume=2")]).unwrap();
    assert_warning(&settings, &["no section of gameplay tags"]);
}
