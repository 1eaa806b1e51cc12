//! `prowess export`.

use std::fs;
use std::path::Path;

use prowess::Content;

use super::*;

fn fingerprint(path: &str) -> u64 {
    Content::load(path).unwrap().fingerprint()
}

impl Folder {
    fn at(&self, name: &str) -> String {
        self.0.path().join(name).display().to_string()
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.at(name)).unwrap()
    }
}

#[track_caller]
fn move_out(folder: &Folder, content: &str, sheet: &str) -> Output {
    let output = call(&["export", &folder.at(content), "--out", &folder.at(sheet), "--move"]);
    assert_eq!(output.status, Status::Success, "{}", output.err);
    output
}

fn copy(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in from.read_dir().unwrap().map(Result::unwrap) {
        let (from, to) = (entry.path(), to.join(entry.file_name()));
        if from.is_dir() { copy(&from, &to) } else { _ = fs::copy(from, to).unwrap() }
    }
}

#[test]
fn it_prints_a_table_for_each_kind_with_only_a_definitions_own_values() {
    let toml = "effects.Wet = { duration = 1.125, description = '=1+1', params.x = '-level' }
        abilities.A = { name = 'A, b', params.x = [1, 2.5] }\nabilities.B.extends = 'A'";
    let folder = Folder::new();
    let expected = "ability,extends,name,params.x,description,notes,
A,,\"A, b\",\"[1, 2.5]\",,,
B,A,,,,,
,,,,,,
effect,extends,name,duration,params.x,description,notes
Wet,,,1.1250,'-level,'=1+1,
";
    assert_eq!(call(&["export", &folder.file("a.toml", toml)]).out, expected);
}

#[test]
fn moving_changes_none_of_the_example_packs() {
    for (pack, sheet) in
        [("moba", "b.xlsx"), ("rpg", "b.csv"), ("cards", "b.csv"), ("cards", "b.xlsx")]
    {
        let folder = Folder::new();
        copy(&Path::new(EXAMPLES).join(pack), folder.0.path());
        let before = fingerprint(&folder.at(""));
        move_out(&folder, "", sheet);
        assert_eq!(fingerprint(&folder.at("")), before, "{pack}");
        for scenario in examples::scenarios_of(folder.0.path()) {
            let output = call(&["run", &scenario]);
            assert_eq!((output.status, &*output.err), (Status::Success, ""), "{scenario}");
        }
    }
}

#[test]
fn text_that_looks_like_something_else_stays_text() {
    let texts = [
        "=1+1",
        "+x",
        "-",
        "@a",
        "'",
        "'Tis",
        "'=x",
        "",
        " x",
        "007",
        "1,5",
        "1/2",
        "10%",
        "#REF!",
        "# a",
        "// a",
        "a\nb",
        "\"q\"",
        "a;b|c",
        "_x000D_",
        "日本語",
        "2008-10-09",
    ];
    let effect = |(n, text): (usize, &str)| {
        format!("effects.E{n} = {{ name = {0}, data.k = {0} }}\n", json!(text))
    };
    let names = ["Effect", "Total", "=x", "# a", "// a", "12"]
        .map(|name| format!("effects.{name:?}.icon = 'i'\n"));
    let formulas = "effects.F.params = { a = '1/3', b = '10', c = '1 - 2', d = 1e-7, e = [1.125], f = [100, 200] }";
    let toml = String::from_iter(texts.into_iter().enumerate().map(effect).chain(names)) + formulas;
    for sheet in ["b.csv", "b.xlsx"] {
        let folder = Folder::new();
        let before = fingerprint(&folder.file("a.toml", &toml));
        assert_eq!(move_out(&folder, "a.toml", sheet).err, "");
        assert!(
            !["name", "data", "params", "icon"]
                .iter()
                .any(|key| folder.read("a.toml").contains(key))
        );
        assert_eq!(fingerprint(&folder.at("a.toml")), before);
    }
}

#[test]
fn moving_keeps_the_rest_of_a_file_and_every_comment() {
    let before = "#:schema s.json

# Spells.

# The first.
[abilities.A]
# Too short?
cooldown = { tags = [], duration = 2 } # Kept.
params = { x = [1, 2] }  # From the playtest.
steps = [{ do = 'commit' }]   # Pays.

[effects]
Wet.duration = 3
Dry = { hidden = true, duration = 4 }

[effects.Cold.params]
x = 1
";
    let after = "#:schema s.json

# Spells.

include = [\"b.csv\"]

# The first.
[abilities.A]
# Too short?
cooldown = { tags = [] } # Kept.
steps = [{ do = 'commit' }]   # Pays.

[effects]
Wet = {}
Dry = { hidden = true }

[effects.Cold]
";
    for ending in ["\n", "\r\n"] {
        let folder = Folder::new();
        folder.file("a.toml", &before.replace('\n', ending));
        move_out(&folder, "a.toml", "b.csv");
        assert_eq!(folder.read("a.toml"), after.replace('\n', ending));
        assert!(folder.read("b.csv").contains("params.x: From the playtest."));
    }
}

#[test]
fn the_comments_that_head_a_file_stay_when_its_first_key_moves() {
    let folder = Folder::new();
    folder.file("a.toml", "#:schema s.json\neffects.A.duration = 1\n");
    move_out(&folder, "a.toml", "b.csv");
    let after = folder.read("a.toml");
    assert!(after.starts_with("#:schema s.json\ninclude = [\"b.csv\"]\n"), "{after}");
}

#[test]
fn a_value_that_no_cell_can_hold_stays_in_its_file_with_a_warning() {
    let folder = Folder::new();
    folder.file("a.toml", "effects.A = { name = 'A', description = 'Ends in a space ' }");
    assert!(move_out(&folder, "a.toml", "b.csv").err.contains("`effects.A.description`"));
    assert!(folder.read("a.toml").contains("'Ends in a space '"));
}

#[test]
fn a_test_keeps_its_own_values_and_gains_the_files_that_the_sheet_needs() {
    let folder = Folder::new();
    folder.file("a.toml", "effects.A.duration = 1");
    folder
        .file("b.toml", "tags = ['T']\neffects.B = { duration = 'count(self, T)', hidden = true }");
    let test = folder
        .file("test.toml", &format!("include = ['a.toml']\neffects.Own.duration = 9\n{PASSING}"));
    move_out(&folder, "", "s.csv");
    assert!(!folder.read("s.csv").contains("Own"));
    let output = call(&["run", &test]);
    assert_eq!((output.status, &*output.err), (Status::Success, ""));
}

#[test]
fn a_second_move_takes_only_the_values_that_are_still_in_files() {
    let folder = Folder::new();
    folder.file("a.toml", "effects.A.duration = 1");
    move_out(&folder, "", "one.csv");
    assert!(
        call(&["export", &folder.at(""), "--out", &folder.at("two.csv"), "--move"])
            .err
            .contains("nothing to move")
    );
    folder.file("b.toml", "effects.B.duration = 2");
    move_out(&folder, "", "two.csv");
    assert!(folder.read("two.csv").ends_with("notes\r\nB,,,2,,\r\n"));
}

#[test]
fn it_overwrites_nothing_and_puts_no_copy_where_it_would_be_loaded() {
    let (folder, elsewhere) = (Folder::new(), Folder::new());
    folder.file("a.toml", "effects.A.duration = 1");
    let export = |out: &str, more: &[&str]| {
        call(&[&["export", &folder.at(""), "--out", out], more].concat())
    };
    let inside = export(&folder.at("b.xlsx"), &[]);
    assert!(inside.status == Status::BadInput && inside.err.contains("--move"), "{}", inside.err);
    assert!(export(&elsewhere.file("old.csv", "mine"), &["--move"]).err.contains("already exists"));
    assert_eq!(
        (&*elsewhere.read("old.csv"), folder.0.path().read_dir().unwrap().count()),
        ("mine", 1)
    );
    assert_eq!(export(&elsewhere.at("copy.xlsx"), &[]).status, Status::Success);
    assert_eq!(folder.read("a.toml"), "effects.A.duration = 1");
    assert_eq!(fingerprint(&elsewhere.at("copy.xlsx")), fingerprint(&folder.at("")));
}
