use crate::helpers::*;

const BURN: &str = "[curves.'Fire.Burn']\nkeys = [[0.5, 10], [5, -30.25]]";

#[test]
fn a_table_is_linear_between_its_headings() {
    for text in ["---,1,5\nBurn,10,30", r#"[{"Name":"Burn","5":30,"1":10}]"#] {
        assert_eq!(curve(&load_bytes(text).unwrap(), "Burn").sample(2.0), 15.0);
    }
}

#[test]
fn tables_load_however_they_were_saved() {
    let variants = [
        "Anything,0.5,5\nFire.Burn,10,-30.25",
        ",0.5,5\nFire.Burn,1e1,−30.25",
        "---;0,5;5\nFire.Burn;10;-30,25\n",
        "---;0.5;5\nFire.Burn;10.000;-30.25\n",
        "---;0,5;5\nFire.Burn;10,000;-30,25\n",
        "sep=;\n---;0,5;5\nFire.Burn;10;-30,25\n",
        "---\t0,5\t5\nFire.Burn\t10\t-30,25\n",
        "---,\"0,5\",5\n\"Fire.Burn\",\"10\",\"-30,25\"\n",
        "Balance sheet,,,\nBy level, draft\n\n --- , 0.5 , 5 ,,\n,,,\n Fire.Burn ,\t10 , -30.25 ,,\n\n",
        ",---,0.5,5\n# a note, in passing\n,Fire.Burn,10,-30.25",
        r#"[ { "0.5": 10, "Name": "Fire.Burn", "5": "-30.25" } ]"#,
    ];
    assert_same(BURN, &variants);
}

#[test]
fn an_include_chooses_the_interpolation_whichever_way_the_file_is_reached_first() {
    let stepped = "{ path = 'data/c.csv', interpolation = 'constant' }";
    for list in [format!("'data/c.csv', {stepped}"), format!("{stepped}, 'data'")] {
        let main = format!("include = [{list}]");
        let content = load(&[("main.toml", &main), ("data/c.csv", "---,1,5\nBurn,10,30")]);
        assert_eq!(curve(&content.unwrap(), "Burn").sample(4.0), 10.0);
    }
}

#[test]
fn a_misplaced_interpolation_is_refused() {
    let include = |list: &[(&str, &str)]| {
        let item =
            |(path, word): &(_, _)| format!("{{ path = '{path}', interpolation = '{word}' }},");
        let main = format!("include = [{}]", list.iter().map(item).collect::<String>());
        load(&[("main.toml", &main), ("d/c.csv", "---,1\nA,1"), ("d/t.csv", "Name,Tag\n0,A")])
    };
    assert_error(include(&[("d/t.csv", "cubic")]), &["main.toml:1:48", "needs a curve table"]);
    assert_error(include(&[("d", "cubic")]), &["needs a curve table"]);
    assert_error(include(&[("d/c.csv", "cubik")]), &["did you mean `cubic`?"]);
    assert_error(include(&[("d/c.csv", "cubic"), ("d/c.csv", "linear")]), &["both"]);
}

#[test]
fn every_bad_cell_is_reported_at_its_place() {
    assert_errors(
        load_bytes("---,1,2\nA,x,\nB,nan,1e999\nC,50%,\"1,234,567\"\n,7,7"),
        &[
            &["2:3", "curves.A", "`x`"],
            &["3:3", "finite"],
            &["3:7", "finite"],
            &["4:3", "`50%`"],
            &["4:7", "thousands separator"],
            &["5:1", "name"],
        ],
    );
}

#[test]
fn a_thousands_separator_that_can_be_nothing_else_is_read() {
    let variants =
        ["---,1\nA,\"1,234.5\"", "---;1\nA;1.234,5", "---;1\nA;1\u{A0}234,5", "---;1\nA;1'234.5"];
    assert_same("---,1\nA,1234.5", &variants);
}

#[test]
fn a_number_that_may_be_thousands_is_not_guessed() {
    for text in ["---,1\nA,\"1,250\"", "---;1\nA;1.250", "---;1;2\nA;1.250;0,5", "---\t1\nA\t1,250"]
    {
        assert_error(load_bytes(text), &["2:3", "ambiguous"]);
    }
    assert_eq!(curve(&load_bytes("---,1\nA,1.250").unwrap(), "A").sample(1.0), 1.25);
}

#[test]
fn a_curve_has_no_key_where_its_cell_is_empty_or_missing() {
    let clean = "[curves]\nA.keys = [[1, 5]]\nB.keys = [[1, 6], [3, 8]]\nC.keys = [[2, 7], [3, 9]]";
    let variants = [
        "---,1,2,3\nA,5\nB,6,,8\nC,,7,9",
        "By level, draft\nWeapon,1,2,3\nA,5,,\nB,6, ,8\nC,\"\",7,9",
        r#"[{"Name":"A","1":5}, {"Name":"B","1":6,"2":"","3":8}, {"Name":"C","2":7,"3":9}]"#,
    ];
    assert_same(clean, &variants);
}

#[test]
fn a_row_without_values_is_no_curve() {
    let content = load_bytes("---,1,2\nSwords,,\nA,1,2").unwrap();
    assert_warning(&content, &["2:1", "`Swords` has no values"]);
    assert_eq!(names::<prowess::CurveId>(&content), ["A"]);
}

#[test]
fn a_row_longer_than_the_header_is_refused() {
    assert_error(load_bytes("---,1,2\nA,1\nB,1,5,2"), &["3:7", "`B` has 4 cells"]);
}

#[test]
fn a_damaged_header_is_not_mistaken_for_a_title() {
    assert_error(load_bytes("---,1,two\nA,1,2\nB,3,4"), &["1:7", "`two`"]);
    assert_error(load_bytes("Name,Low,High\nA,1,2\nB,3,4"), &["1:6", "`Low`"]);
    assert_error(load_bytes("---,1,1.0\nA,1,2\nB,3,4"), &["1:7", "x = 1"]);
}

#[test]
fn values_are_not_mistaken_for_missing_names() {
    assert_error(load_bytes(",1,2\n,3,4"), &["2:1", "curve's name"]);
    assert_error(load_bytes("---,1\n\"A\nB\",3"), &["2:1", "control character"]);
}

#[test]
fn a_repeated_row_is_a_duplicate() {
    assert_errors(load_bytes("---,1\nA,1\nA,2"), &[&["2:1", "duplicate"], &["3:1", "duplicate"]]);
}

#[test]
fn an_empty_table_file_is_refused() {
    assert_error(load(&[("curves.csv", "\n")]), &["curves.csv:1:1", "empty"]);
    assert_warning(&load_bytes("---,1,2\n").unwrap(), &["no rows"]);
}

#[test]
fn bad_json_is_reported_at_its_place() {
    assert_error(load_bytes("[{\"Name\": \"A\",\n \"1\": 2,}]"), &["2:9", "JSON"]);
    assert_error(load_bytes("[{\"Name\": \"A\",\n \"1\": null}]"), &["2:7", "curves.A", "`null`"]);
    assert_error(load_bytes("[{\"Name\": \"A\",\n \"one\": 1}]"), &["2:2", "`one`"]);
    assert_error(load_bytes("[{\"Name\": \"A\", \"1\": 1,\n \"1\": 2}]"), &["2:2", "x = 1"]);
    assert_error(load_bytes("[{\"1\": 2}]"), &["1:3", "`Name`"]);
}
