use crate::helpers::*;

const SETTINGS: &str = "[/Script/GameplayTags.GameplayTagsSettings]\n";
const WET_AND_DRY: &str = "tags = ['Status.Wet', 'Status.Dry']";

fn ini(lines: &str) -> Loaded {
    load_bytes(format!("{SETTINGS}{lines}"))
}

#[test]
fn both_ini_sections_give_tags_and_other_settings_are_ignored() {
    let text = r#"
        ; Written by hand
        [/Script/Engine.RendererSettings]
        r.Bloom=True
        [/Script/GameplayTags.GameplayTagsSettings]
        InvalidTagCharacters="\"\',"
        +CommonlyReplicatedTags=Status.Other
        +GameplayTagList=(Tag="Status.Wet",DevComment="a \"soak\", (Tag=\"No\")")
        ;+GameplayTagList=(Tag="Status.Old")
        +GameplayTagList=(Tag="Status.Gone")
        -GameplayTagList=(Tag="Status.Gone")
        [/Script/GameplayTags.GameplayTagsList]
        GameplayTagList = ( DevComment = "" , Tag = Status.Dry ) ; unquoted
    "#;
    assert_same(WET_AND_DRY, &[text]);
}

#[test]
fn an_ini_redirect_is_followed() {
    let content = ini("+GameplayTagList=(Tag=\"Wet\")
        +GameplayTagRedirects=(OldTagName=\"Damp\",NewTagName=\"Wet\")");
    let content = content.unwrap();
    assert_eq!(content.tag("Damp").unwrap(), content.tag("Wet").unwrap());
}

#[test]
fn an_ini_redirect_to_an_undeclared_tag_is_only_a_warning() {
    let content = ini("+GameplayTagRedirects=(OldTagName=\"A\",NewTagName=\"Native\")").unwrap();
    assert_warning(&content, &["data:2:51", "`Native`"]);
    assert!(content.tag("A").is_err());
}

#[test]
fn a_binary_asset_is_a_warning() {
    let content = ini("+GameplayTagTableList=/Game/Tags.Tags").unwrap();
    assert_warning(&content, &["data:2:23", "/Game/Tags.Tags", "binary asset"]);
}

#[test]
fn an_ini_without_tags_is_a_warning() {
    assert_warning(&load_bytes("[/Script/Engine.Engine]\nA=B").unwrap(), &["no section"]);
}

#[test]
fn a_damaged_ini_line_is_never_skipped() {
    assert_error(ini("+GameplayTagList=(Tag=\"A)"), &["2:18", "quote is not closed"]);
    assert_error(ini("+GameplayTagList=(Tag=\"A\""), &["2:18", "`)`"]);
    assert_error(ini("+GameplayTagList=(Name=\"A\")"), &["2:18", "`Tag` is missing"]);
    assert_error(ini("+GameplayTagList=(Tag=“A”)"), &["curly"]);
    assert_error(ini("+GameplayTagList=(Tag=\"A,B\")"), &["2:24", "may not contain ','"]);
    assert_error(ini("+GameplayTagsList=(Tag=\"A\")"), &["2:2", "`GameplayTagList`?"]);
    assert_error(load_bytes("+GameplayTagList=(Tag=\"A\")"), &["1:2", "outside the sections"]);
}

#[test]
fn tag_tables_load_however_they_were_saved() {
    let variants = [
        "Name,Tag,DevComment\n0,Status.Wet,\"rain, rivers\"\n1,Status.Dry,\n",
        ",Tag,DevComment\n0,Status.Wet,\"two\nlines\"\n1,Status.Dry",
        "---;Tag;DevComment\n0;Status.Wet;rain, rivers\n1;Status.Dry;a, b, c\n",
        "Name\tDevComment\ttag\n0\t\tStatus.Wet\n1\t\tStatus.Dry\n",
        "Tags, spring\n\nName, Tag, DevComment,,\n0, \"Status.Wet\" , \"a, b\",,\n,,,,\n1,Status.Dry,,,",
        "Tag\nStatus.Wet\nStatus.Dry\n",
        "Name,Tag,DevComment\n0,Status.Wet\n\nName,Status.Dry,tag\nTotal,2 tags",
        "Tag,DevComment\n// -- Weather --,\nStatus.Wet,\n#dry\n#Status.Mud,later\n//Status.Old,gone\nStatus.Dry,",
        "Name,Tag\n// see, \"notes\n0,Status.Wet\n1,// Status.Old\n2,Status.Dry\nTotal,2",
        r#"[{"Name": "0", "Tag": "Status.Wet", "DevComment": "rain"}, {"Name": "// Dry", "Tag": ""},
            {"Tag": "Status.Dry", "DevComment": null, "bAllowNonRestrictedChildren": false}]"#,
    ];
    assert_same(WET_AND_DRY, &variants);
}

#[test]
fn a_damaged_tag_table_is_refused() {
    let table = |rows| load_bytes(format!("Name,Tag,DevComment\n{rows}"));
    assert_error(table("0,,x"), &["2:3", "empty cell"]);
    assert_error(table("0,A,rain, rivers"), &["2:11", "4 cells", "header has 3"]);
    assert_error(table("Status.Wet"), &["2:1", "1 cell,"]);
    assert_error(table("0,A,\"rain\n1,B,\"snow\"\n"), &["2:5", "quote"]);
    assert_error(load_bytes("Name,Tga,DevComment\n0,A,"), &["1:6", "did you mean `Tag`?"]);
}

#[test]
fn a_redirect_that_is_empty_or_only_changes_case_is_passed_over() {
    let pairs = [
        ("Gone", ""),
        ("Lost", "None"),
        ("", "Wet"),
        ("wet", "Wet"),
        ("Damp", "wet"),
        ("damp", "Damp"),
    ];
    let line =
        |(old, new)| format!("+GameplayTagRedirects=(OldTagName=\"{old}\",NewTagName=\"{new}\")\n");
    let lines = pairs.map(line).concat();
    let content =
        ini(&format!("{lines}+GameplayTagRedirects=()\n+GameplayTagRedirects=(OldTagName=Lost)\n+GameplayTagList=(Tag=Wet)")).unwrap();
    assert_eq!(content.warnings(), []);
    assert_eq!(content.tag("Damp").unwrap(), content.tag("Wet").unwrap());
    assert!(["Gone", "Lost", ""].iter().all(|name| content.tag(name).is_err()));
}
