//! Renaming what a CSV sheet names. The command's tests cover workbooks.

use prowess::Content;
use prowess_lsp::RenameError;

use crate::Folder;
use crate::client::Client;

fn with_sheet(sheet: impl AsRef<[u8]>) -> Folder {
    let folder = Folder::game();
    folder.write("s.csv", sheet);
    folder
}

/// `§` in `sheet` stands for the name, which must be all that changes there.
#[track_caller]
fn assert_renames(old: &str, new: &str, sheet: &str) {
    let folder = with_sheet(sheet.replace('§', old));
    let rename = folder.plan(old, new).unwrap_or_else(|error| panic!("{error}"));
    assert_eq!(rename.note(), None);
    rename.write().unwrap();
    assert_eq!(folder.read("s.csv"), sheet.replace('§', new));
}

#[test]
fn a_name_in_a_formula_changes_and_the_rest_of_the_sheet_stays() {
    let sheet = "\u{FEFF}sep=;\r\nPower curve;;\r\n\r\nability;extends;name;damage;description;notes\r\n\
        Fire;Bolt;Power;§+source.§;\"  \"\"Power\"\"; \"\"Power\"\"\r\nPower {§}\";Power\r\n\
        Ice; Bolt ;;'-§;;\r\n";
    assert_renames("Power", "Might", sheet);
    assert_renames("base_cost", "fee", "ability,extends,cost.Mana\nFire,Bolt,\"2 * §\"");
}

#[test]
fn the_heading_of_each_cost_column_changes() {
    assert_renames("Mana", "Energy", "ability,extends,cost.§\nFire,Bolt,§ / 10\nIce,Bolt,3");
    assert_renames(
        "Mana",
        "Energy",
        "ability\textends\tcost.§ 1\tcost.§ 2\tcost.§ 3\nFire\tBolt\t1\t2\t",
    );
    let folder = with_sheet("ABILITY,EXTENDS,COST.MANA\nFire,Bolt,3");
    folder.rename("Mana", "Energy");
    assert_eq!(folder.read("s.csv"), "ABILITY,EXTENDS,COST.Energy\nFire,Bolt,3");
}

#[test]
fn each_tag_in_a_list_changes_by_itself() {
    let sheet = "ability,extends,tags\nFire,Bolt,\"§.Burning.Hot, §.Burning, §.Wet\"";
    assert_renames("State", "Status", sheet);
}

#[test]
fn a_row_is_renamed_with_the_definition_that_it_completes_or_makes() {
    assert_renames("Bolt", "Zap", "ability,extends,name\n§,,Bolt\nFire,§,Fire");
    let sheet = "ability,extends,name\n§,Bolt,\nIce,§,\n\nability,icon\n§,Fire";
    assert_renames("Fire", "Flame", sheet);
    let folder = with_sheet(sheet.replace('§', "Fire"));
    folder.rename("Fire", "Flame");
    assert!(folder.read("spells.toml").ends_with("\n[redirects.abilities]\nFire = \"Flame\"\n"));
}

#[test]
fn a_rows_redirect_never_breaks_a_test_that_loads_no_sheet() {
    let folder = with_sheet("ability,extends\nFire,Bolt");
    folder.write("tests/a.toml", "include = ['../stats.toml', '../spells.toml']\n[scenario]");
    assert!(matches!(folder.plan("Fire", "Flame"), Err(RenameError::OnlyInSheet(..))));
    folder.write("fire.toml", "[abilities.Fire]");
    folder.rename("Fire", "Flame");
}

#[test]
fn the_command_keeps_an_old_encoding_and_an_editor_is_not_trusted_with_it() {
    let sheet = |name| {
        let text =
            format!("ability,extends,name,damage\nFire,Bolt,Große Flamme très chaude,{name}");
        encoding_rs::WINDOWS_1252.encode(&text).0.into_owned()
    };
    let saved = |folder: &Folder| std::fs::read(folder.path.join("s.csv")).unwrap();
    let folder = with_sheet(sheet("Power"));
    folder.rename("Power", "Stärke");
    assert_eq!(saved(&folder), sheet("Stärke"));

    let mut client = Client::new(with_sheet(sheet("Power")));
    let mut cursor = client.point("spells.toml", "‸Power");
    cursor["newName"] = "Might".into();
    let edit = client.request("textDocument/rename", cursor).unwrap();
    client.apply(&edit);
    assert_eq!(saved(&client.folder), sheet("Power"));
    let told = client.wait(|it| it.method == "window/showMessage");
    assert!(told["message"].as_str().unwrap().ends_with("cell D2"), "{told}");
    Content::load(&client.folder.path).unwrap();
}
