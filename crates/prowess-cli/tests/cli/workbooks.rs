//! Workbooks as content. LibreOffice 7.4 wrote `saved/balance.*`, with German number formats,
//! `saved/merged.ods` and `saved/empty_result.ods`. openpyxl wrote `saved/uncalculated.xlsx`, and odfpy
//! `saved/uncalculated.ods`.

use std::fs;

use prowess::{AbilityId, Content, MemoryFiles, World};
use rust_xlsxwriter::{ExcelDateTime, Format, Formula, Workbook, Worksheet, XlsxError};

use super::*;

pub const BASE: &str = "attribute_sets.Stats = { Health = 500, Mana = 100 }
effects.Hit.modifiers = [{ attribute = 'Health', value = '-damage' }]
abilities.Bolt.steps = [{ do = 'commit' }, { do = 'apply', effect = 'Hit', to = 'target' }]
";

const XLSX: &[u8] = include_bytes!("saved/balance.xlsx");
const ODS: &[u8] = include_bytes!("saved/balance.ods");

/// Saves a workbook whose one worksheet is called `Spells`.
pub fn write(
    folder: &Folder,
    name: &str,
    fill: impl FnOnce(&mut Worksheet) -> Result<&mut Worksheet, XlsxError>,
) -> String {
    let (mut workbook, path) = (Workbook::new(), folder.0.path().join(name));
    fill(workbook.add_worksheet().set_name("Spells").unwrap()).unwrap();
    workbook.save(&path).unwrap();
    path.display().to_string()
}

fn load(
    toml: &str,
    name: &str,
    bytes: &[u8],
) -> Result<std::sync::Arc<Content>, prowess::ContentError> {
    let mut files = MemoryFiles::new();
    files
        .insert("c/base.toml", format!("{BASE}{toml}").into_bytes())
        .insert(format!("c/{name}"), bytes.to_vec());
    Content::builder().load_from(&files, "c").build()
}

#[test]
fn what_libreoffice_saves_means_the_same_in_each_format() {
    let meant = "[abilities.Fire]
        extends = 'Bolt'\nname = 'Große Flamme, très chaude'\ndescription = \"=Hot\\nstuff\"
        cost.Mana = 1200\ncooldown = 1.5\ncancellable = false\nparams = { odds = 0.125, damage = [40, 60] }
        [abilities.Ice]
        extends = 'Bolt'\ncost.Mana = 25\ncooldown = 2.25\nparams = { odds = 0.07, damage = [30] }";
    let meant = load(meant, "nothing.txt", b"").unwrap().fingerprint();
    for (name, bytes) in
        [("b.XLSX", XLSX), ("b.ods", ODS), ("b.csv", include_bytes!("saved/balance.csv"))]
    {
        let content = load("", name, bytes).unwrap();
        assert_eq!((content.fingerprint(), content.warnings()), (meant, &[][..]), "{name}");
    }
}

#[test]
fn a_value_in_a_workbook_and_a_file_is_an_error_that_names_both() {
    for (name, bytes) in [("b.xlsx", XLSX), ("b.ods", ODS)] {
        let error = load("abilities.Ice.cooldown = 3", name, bytes).unwrap_err().to_string();
        assert!(
            error.contains(&format!("{name}:Spells!F7: error: abilities.Ice.cooldown")),
            "{error}"
        );
        assert!(error.contains("base.toml:4:26"), "{error}");
    }
}

#[test]
fn a_workbook_that_is_cut_short_or_damaged_is_an_error() {
    for bytes in [XLSX, ODS] {
        for length in (0..bytes.len()).step_by(997) {
            let error = load("", "b.xlsx", &bytes[..length]).unwrap_err().to_string();
            assert!(error.contains("b.xlsx"), "{length}: {error}");
        }
    }
}

#[test]
fn a_date_and_an_error_name_their_cells() {
    let folder = Folder::new();
    let book = write(&folder, "b.xlsx", |sheet| {
        sheet
            .write_row(1, 0, ["ability", "damage", "cooldown", "cost.Mana"])?
            .write(2, 0, "Bolt")?;
        let date = ExcelDateTime::from_ymd(2008, 10, 9)?;
        sheet.write_datetime_with_format(2, 1, &date, &Format::new().set_num_format("m/d/yy"))?;
        sheet.write_formula(2, 2, Formula::new("=1/0").set_result("#DIV/0!"))?;
        // A formula that gives empty text is an empty cell.
        sheet.set_formula_result_default("").write_formula(2, 3, r#"="""#)
    });
    let output = call(&["check", &folder.file("base.toml", BASE), &book, "--json"]);
    let found = output.json()["diagnostics"].as_array().unwrap().clone();
    let expected = [("Spells!B3", "a date"), ("Spells!C3", "#DIV/0!")];
    assert_eq!(found.len(), expected.len(), "{}", output.err);
    for (found, (cell, cause)) in found.iter().zip(expected) {
        assert_eq!((&found["cell"], &found["line"]), (&json!(cell), &json!(3)));
        assert!(found["message"].as_str().unwrap().contains(cause), "{found}");
    }
}

#[test]
fn a_formula_that_was_saved_without_its_result_is_an_error() {
    let books: [(_, &[u8]); 2] = [
        ("b.xlsx", include_bytes!("saved/uncalculated.xlsx")),
        ("b.ods", include_bytes!("saved/uncalculated.ods")),
    ];
    for (name, bytes) in books {
        let error = load("", name, bytes).unwrap_err().to_string();
        assert!(error.contains("Spells!B2") && error.contains("without its result"), "{error}");
    }
}

#[test]
fn a_formula_whose_result_is_empty_text_is_an_empty_cell() {
    // `Bolt` has `=IF(1>2;5;"")` for its cooldown, and `Zap` has `=2*2`.
    let damage = "abilities.Bolt.params.damage = 1\n";
    let read = load(damage, "b.ods", include_bytes!("saved/empty_result.ods")).unwrap();
    let meant = load(&format!("{damage}abilities.Zap.cooldown = 4"), "nothing.txt", b"").unwrap();
    assert_eq!(read.fingerprint(), meant.fingerprint());
}

#[test]
fn rows_that_are_merged_share_their_value() {
    let folder = Folder::new();
    let book = write(&folder, "b.xlsx", |sheet| {
        sheet.write_row(0, 0, ["ability", "extends", "damage"])?.write_column(1, 0, ["A", "B"])?;
        sheet.merge_range(1, 1, 2, 1, "Bolt", &Format::new())?.write_column(1, 2, [1, 2])?;
        sheet.write(1_000_000, 16_000, "a stray note")
    });
    let meant = "abilities.A = { extends = 'Bolt', params.damage = 1 }\nabilities.B = { extends = 'Bolt', params.damage = 2 }";
    let meant = load(meant, "nothing.txt", b"").unwrap().fingerprint();
    let (xlsx, ods) = (fs::read(book).unwrap(), include_bytes!("saved/merged.ods"));
    for (name, bytes) in [("b.xlsx", &xlsx[..]), ("b.ods", ods)] {
        assert_eq!(load("", name, bytes).unwrap().fingerprint(), meant, "{name}");
    }
}

#[test]
fn another_workbook_in_the_folder_gets_a_warning_which_can_be_denied() {
    let folder = Folder::new();
    folder.file("curves.csv", "---,1,2\nA,5,6");
    write(&folder, "curves.xlsx", |sheet| sheet.write_row(0, 0, ["---", "1", "2"]));
    let path = folder.0.path().to_str().unwrap();
    let output = call(&["check", path]);
    assert_eq!(output.status, Status::Success);
    assert!(output.err.contains("curves.xlsx:Spells!A1: warning"), "{}", output.err);
    let denied = call(&["check", path, "--deny-warnings", "--json"]);
    assert_eq!((denied.status, &denied.json()["ok"]), (Status::Failed, &json!(false)));
}

#[test]
fn a_rename_leaves_a_workbook_as_it_is_and_an_old_save_plays_on() {
    let folder = Folder::new();
    folder.file("base.toml", &format!("{BASE}constants.fee = 5"));
    let book = write(&folder, "b.xlsx", |sheet| {
        sheet.write_row(0, 0, ["ability", "extends", "COST.MANA", "damage"])?;
        sheet.write_row(1, 0, ["Bolt", "", "", "1"])?;
        sheet.write_row(2, 0, ["Fire", "bolt", "4 * fee", "Mana / 2"])
    });
    let (root, bytes) = (folder.0.path().to_str().unwrap(), fs::read(&book).unwrap());
    let old = Content::load(root).unwrap();
    let mut world = World::new(old.clone());
    let mut mage = world.spawn();
    mage.grant_attributes(old.find("Stats").unwrap()).unwrap();
    mage.grant(old.find::<AbilityId>("Fire").unwrap()).unwrap();
    let (mage, save) = (mage.id(), world.save().unwrap());

    let cells_left = |old, new| {
        let output = call(&["rename", old, new, root, "--json"]);
        assert_eq!(output.status, Status::Success, "{}", output.out);
        let cells = output.json()["redirected_cells"].as_array().unwrap().clone();
        Vec::from_iter(cells.iter().map(|it| it["cell"].as_str().unwrap().replace("Spells!", "")))
    };
    assert_eq!(cells_left("Mana", "Energy"), ["C1", "D3"]);
    assert_eq!(cells_left("Energy", "Mana"), [""; 0]);
    assert_eq!(cells_left("Mana", "Focus"), ["C1", "D3"]);
    assert_eq!(cells_left("Bolt", "Zap"), ["A2", "B3"]);
    assert_eq!(cells_left("Fire", "Ember"), ["A3"]);
    assert_eq!(cells_left("Ember", "Flame"), ["A3"]);
    let refused = call(&["rename", "fee", "toll", root]);
    assert!(refused.status == Status::BadInput && refused.err.contains("Spells!C3"));
    assert_eq!(fs::read(&book).unwrap(), bytes);
    assert_eq!(call(&["check", root, "--deny-warnings"]).status, Status::Success);

    let new = Content::load(root).unwrap();
    let mut world = World::new(new.clone());
    assert_eq!(world.load(&save).unwrap().losses(), []);
    let flame: AbilityId = new.find("Flame").unwrap();
    world.actor_mut(mage).unwrap().activate_on(flame, &[mage.into()]).unwrap();
    let value = |name| world.actor(mage).unwrap().attribute(new.find(name).unwrap()).unwrap();
    // It costs 20 of 100, and hits for half of the rest.
    assert_eq!([value("Focus"), value("Health")], [80.0, 460.0]);
}
