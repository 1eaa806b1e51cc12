use crate::client::{Client, range};
use crate::{Folder, SPELLS, STATS};

/// `§` in `text` stands for the name. Gives what is left once the expected text is taken away.
fn added_by(old: &str, new: &str, text: &str) -> String {
    let folder = Folder::with(&[("a.toml", &text.replace('§', old.rsplit('/').next().unwrap()))]);
    folder.rename(old, new);
    let renamed = folder.read("a.toml");
    renamed.strip_prefix(&text.replace('§', new)).unwrap_or_else(|| panic!("{renamed}")).into()
}

fn renamed(text: &str, old: &str, new: &str) -> String {
    let folder = Folder::with(&[("a.toml", text)]);
    folder.rename(old, new);
    folder.read("a.toml")
}

#[test]
fn an_attribute_is_renamed_wherever_it_is_meant_and_nowhere_else() {
    let text = r#"# Power is the main stat.
tags = ["Power.Up"]
attribute_sets.Stats.PowerCap = 99
attribute_sets.Stats.§.base   =   10   # Power
attribute_sets.Stats . "§" . max = 'PowerCap'
formulas.unused = { arguments = ["who"], value = "who.§ * 2" }
routines.Uncalled = [{ do = "wait", seconds = "base(§)" }]

[abilities.Nova]
name = "Power"
description = "Power:\t\"🔥\" { § / 2:.1}, {{Power}}\u0021 for {cost.§}"
cost = { § = 1 }
cooldown = """
    sum(targets, it.§) + \
    target.§"""
steps = [{ do = "commit" }]

[abilities.Heir]
extends = "Nova"

[scenario]
actors.hero = { attribute_sets = ["Stats"], attributes.§ = 3 }
timeline = [{ at = 0, do = "expect", actor = "hero", attribute = "§", equals = 3 }]
"#;
    let added = added_by("attributes/Power", "Might", text);
    assert_eq!(added, "\n[redirects.attributes]\nPower = \"Might\"\n");
}

#[test]
fn every_heading_and_parent_and_alias_of_a_definition_is_renamed() {
    let text = "[effects.§]\nduration = 1\n[[effects.§.modifiers]]\nattribute = 'A'\nvalue = 1
[attribute_sets.S]\nA = 1
[effects.Heir]\nextends = '§'
[routines.R]\nparams = { blow = '§' }\nsteps = [{ do = 'apply', effect = 'blow' }]
[abilities.Cast]\nparams.spare = '§'\ndescription = '{§.duration}'
steps = [{ do = 'call', routine = 'R', params.blow = '§' }]";
    assert_eq!(added_by("Burn", "Scorch", text), "\n\n[redirects.effects]\nBurn = \"Scorch\"\n");
}

#[test]
fn constants_formulas_and_routines_get_no_redirect() {
    assert_eq!(added_by("k", "rate", "constants.§ = 2\nformulas.f = '§ + 1'"), "");
    let formula = "formulas.§ = { arguments = ['x'], value = 'x' }\neffects.A.duration = '§(1)'";
    assert_eq!(added_by("f", "twice", formula), "");
    let routine = "routines.§ = []\nabilities.A.steps = [{ do = 'call', routine = '§' }]";
    assert_eq!(added_by("R", "Flurry", routine), "");
}

#[test]
fn a_tag_takes_its_children_along_in_values_and_in_keys() {
    let text = "tags = ['§.Wet', '§.Burning.Hot', 'Statement']
abilities.A.requires = '§ & !exact(§.Wet) | Statement'
[visibility]\n§.Wet = 'owner'\n'§.Burning' = 'team'\n§.Burning.Hot = 'all'\n";
    let expected = r#"
[redirects.tags]
State = "Status"
"State.Burning" = "Status.Burning"
"State.Burning.Hot" = "Status.Burning.Hot"
"State.Wet" = "Status.Wet"
"#;
    let sorted = |text: &str| std::collections::BTreeSet::from_iter(text.lines().map(String::from));
    assert_eq!(sorted(&added_by("State", "Status", text)), sorted(expected));
    added_by(
        "State",
        "Status",
        "tags = ['§.Wet', '§.Dry']\n[visibility.§]\nWet = 'owner'\nDry = 'all'\n",
    );
    added_by(
        "State.Wet",
        "Mood.Damp",
        "tags = ['§', 'State.Dry']\n[visibility]\n§ = 'all'\nState.Dry = 'all'",
    );
}

#[test]
fn an_affix_table_and_a_dotted_curve_are_renamed() {
    let affixes = "attribute_sets.S.A = 1\n[affixes.§.Sharp]\nattribute = 'A'\nmin = 1\nmax = 2\n";
    assert_eq!(
        added_by("Prefix", "Edge", affixes),
        "\n[redirects.affix_tables]\nPrefix = \"Edge\"\n"
    );
    let curve = "effects.A.duration = 'curve(§, 1)'\n[curves.§]\nkeys = [[1, 2]]\n";
    assert_eq!(
        added_by("Fire.Time", "Ice.Span", curve),
        "\n[redirects.curves]\n\"Fire.Time\" = \"Ice.Span\"\n"
    );
}

#[test]
fn a_name_that_needs_quotes_gets_them_as_a_key() {
    let text = renamed("[effects.Burn]\n[effects.B]\nextends = 'Burn'\n", "Burn", "Brûlure vive");
    assert!(
        text.starts_with("[effects.\"Brûlure vive\"]\n[effects.B]\nextends = 'Brûlure vive'\n"),
        "{text}"
    );
}

#[test]
fn a_redirect_joins_those_that_the_file_has_in_their_style() {
    for (before, after) in [
        (
            "[redirects.effects]\nZ = 'K' # old\n\n[settings]",
            "[redirects.effects]\nZ = 'K' # old\nA = \"B\"\n\n[settings]",
        ),
        ("[redirects.effects]", "[redirects.effects]\nA = \"B\""),
        ("[redirects]\ntags.Y = 'T'", "[redirects]\ntags.Y = 'T'\neffects.A = \"B\""),
        ("redirects.effects.Z = 'K'", "redirects.effects.Z = 'K'\nredirects.effects.A = \"B\""),
        ("redirects.effects = { Z = 'K' }", "redirects.effects = { Z = 'K', A = \"B\" }"),
        ("redirects = {}", "redirects = { effects.A = \"B\" }"),
        (
            "[redirects.tags]\nY = 'T'\n",
            "[redirects.tags]\nY = 'T'\n\n[redirects.effects]\nA = \"B\"\n",
        ),
    ] {
        let file =
            |name, end| format!("tags = ['T']\neffects = {{ {name} = {{}}, K = {{}} }}\n{end}");
        assert_eq!(renamed(&file("A", before), "A", "B"), file("B", after));
    }
}

#[test]
fn renaming_again_updates_the_old_redirect_and_renaming_back_turns_it_round() {
    let folder = Folder::with(&[("a.toml", "[effects.A]\n")]);
    folder.rename("A", "B");
    folder.rename("B", "C");
    assert_eq!(folder.read("a.toml"), "[effects.C]\n\n[redirects.effects]\nA = \"C\"\nB = \"C\"\n");
    folder.rename("C", "A");
    assert_eq!(folder.read("a.toml"), "[effects.A]\n\n[redirects.effects]\nC = \"A\"\nB = \"A\"\n");
}

#[test]
fn a_tag_needs_no_redirect_for_its_case_and_makes_room_beside_a_dotted_one() {
    assert_eq!(added_by("Wet", "WET", "tags = ['§']"), "");
    let text = renamed("tags = ['A.New']\n[redirects.tags]\nA.Old = 'A.New'\n", "A", "B");
    assert!(
        text.starts_with("tags = ['B.New']\n[redirects.tags]\n\"A.Old\" = 'B.New'\n"),
        "{text}"
    );
}

#[test]
fn a_file_keeps_its_encoding_and_line_endings() {
    let encodings: [fn(&str) -> Vec<u8>; 4] = [
        |text| format!("\u{FEFF}{text}").into(),
        |text| format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
        |text| text.chars().map(|c| c as u8).collect(),
    ];
    let text = "# Dégâts infligés à la cible, très élevés.\r\neffects.§ = {}\r\neffects.B.extends = '§'\r\n";
    for encode in encodings {
        let folder = Folder::with(&[]);
        folder.write("a.toml", encode(&text.replace('§', "A")));
        folder.rename("A", "Zap");
        let expected = text.replace('§', "Zap") + "\r\n[redirects.effects]\r\nA = \"Zap\"\r\n";
        assert_eq!(std::fs::read(folder.path.join("a.toml")).unwrap(), encode(&expected));
    }
}

#[test]
fn the_editor_is_given_edits_for_unsaved_and_closed_files_and_nothing_is_written() {
    let (folder, crlf) = (Folder::game(), |text: &str| text.replace('\n', "\r\n"));
    folder.write("stats.toml", format!("\u{FEFF}{}", crlf(STATS)));
    let mut client = Client::new(folder);
    let unsaved = format!("{SPELLS}description = '🔥🔥 {{Po‸wer}}'\n");
    let mut cursor = client.open("spells.toml", &unsaved);
    cursor["newName"] = "Might".into();
    let edit = client.request("textDocument/rename", cursor).unwrap();
    assert_eq!(client.folder.read("spells.toml"), SPELLS);
    client.apply(&edit);
    assert_eq!(
        client.folder.read("spells.toml"),
        unsaved.replace('‸', "").replace("Power", "Might")
    );
    let stats = STATS.replace("Power", "Might") + "\n[redirects.attributes]\nPower = \"Might\"\n";
    assert_eq!(client.folder.read("stats.toml"), crlf(&stats));
}

#[test]
fn an_editor_is_given_no_edits_while_one_of_the_files_is_read_only() {
    let mut client = Client::new(Folder::game());
    let path = client.folder.path.join("stats.toml");
    let mut permissions = std::fs::metadata(&path).unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(path, permissions).unwrap();
    let mut cursor = client.point("spells.toml", "Po‸wer");
    cursor["newName"] = "Might".into();
    let error = format!("{:?}", client.request("textDocument/rename", cursor).unwrap_err());
    assert!(error.contains("stats.toml` is read-only"), "{error}");
}

#[test]
fn in_a_tag_the_part_at_the_cursor_is_what_is_renamed() {
    let mut client = Client::new(Folder::game());
    for (marked, name, end) in [("St‸ate.Wet", "State", 18), ("State.‸Wet", "State.Wet", 22)] {
        let cursor = client.point("spells.toml", marked);
        let prepared = client.request("textDocument/prepareRename", cursor).unwrap();
        assert_eq!(
            (&prepared["placeholder"], &prepared["range"]),
            (&name.into(), &range(9, 13, end))
        );
    }
}

#[test]
fn what_is_allowed_stays_allowed_under_its_new_name() {
    let text = "tags = ['State.Wet']
allow = { ungranted_tag = ['State.Wet'], unbound_press = ['Aim'], unreachable_step = ['Aim'] }
abilities.Aim = { requires = 'State.Wet', activation = 'held', steps = [{ do = 'end' }, { do = 'commit' }] }
effects.Aim = {}
";
    let folder = Folder::with(&[("a.toml", text)]);
    folder.rename("State", "Status");
    folder.rename("abilities/Aim", "Look");
    // The last may also mean the effect.
    let allowed = "['Status.Wet'], unbound_press = ['Look'], unreachable_step = ['Aim']";
    assert!(folder.read("a.toml").contains(allowed), "{}", folder.read("a.toml"));
    assert_eq!(folder.project().analyse().diagnostics(), []);
}
