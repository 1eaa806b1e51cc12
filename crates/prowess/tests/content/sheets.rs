//! Sheets of abilities and effects, as CSV. The command's tests cover workbooks.

use prowess::*;

use crate::helpers::*;

const BASE: &str = "tags = ['Spell.Fire', 'Spell.Ice']
attribute_sets.Stats = { Health = 500, Mana = 100, Power = 50 }
effects.Hit.modifiers = [{ attribute = 'Health', value = '-damage' }]
effects.Chill.params.slow_by = 0.5
effects.Chill.modifiers = [{ attribute = 'Power', op = 'multiply', value = '1 - slow_by' }]
[abilities.Bolt]
params = { damage = 1 }
steps = [{ do = 'commit' }, { do = 'apply', effect = 'Hit', to = 'target' }]
";

/// Loads a folder in which `toml` follows [`BASE`], beside a sheet.
fn with_sheet(toml: &str, sheet: impl AsRef<[u8]>) -> Loaded {
    let mut files = memory(&[("c/base.toml", &format!("{BASE}{toml}"))]);
    Content::builder().load_from(files.insert("c/s.csv", sheet.as_ref().to_vec()), "c").build()
}

#[track_caller]
fn assert_means(toml: &str, sheets: &[impl AsRef<[u8]>]) {
    let expected = Content::from_toml(&format!("{BASE}{toml}")).unwrap().fingerprint();
    for sheet in sheets {
        let shown = String::from_utf8_lossy(sheet.as_ref());
        let content = with_sheet("", sheet).unwrap_or_else(|error| panic!("{shown:?}\n{error}"));
        assert_eq!((content.fingerprint(), content.warnings()), (expected, &[][..]), "{shown:?}");
    }
}

fn damage(cell: &str) -> String {
    format!("ability,extends,damage\nFire,Bolt,\"{cell}\"")
}

fn fire(keys: &str) -> String {
    format!("[abilities.Fire]\nextends = 'Bolt'\n{keys}")
}

#[test]
fn a_row_means_what_its_keys_would_in_a_file() {
    let toml = fire(
        "name = '42'\ndescription = '=Deals {damage}'\ntags = ['Spell.Fire', 'Spell.Ice']
        cost.Mana = 20\ncooldown = { duration = 1.5, charges = 2 }\ncancellable = false
        params = { damage = '2 * Power', odds = 0.07 }\ndata = { tier = 3, code = '007', rare = true }
        [effects.Frost]\nextends = 'Chill'\nduration = 'infinite'\nparams.slow_by = 0.125",
    );
    let sheet = "\
ability,extends,name,description,tags,cost.Mana,cooldown,cooldown.charges,cancellable,damage,params.odds,data.tier,data.code,data.rare
Fire,Bolt,42,=Deals {damage},\"Spell.Fire, Spell.Ice\",20,1.5,2,FALSCH,2 * Power,7%,3,'007,TRUE

effect,extends,duration,slow_by
Frost,Chill,infinite,12.5 %";
    assert_means(&toml, &[sheet]);
}

#[test]
fn every_ordinary_way_of_saving_gives_the_same_content() {
    let toml = fire(
        "name = 'Große Flamme, très chaude'\ncost.Mana = 1200\ncooldown = 1.5\nparams.damage = [0.5, 2]",
    );
    let clean = "ability,extends,name,cost.Mana,cooldown,damage\nFire,Bolt,\"Große Flamme, très chaude\",1200,1.5,\"[0.5, 2]\"\n";
    let texts = [
        clean,
        &clean.replace('\n', "\r\n"),
        &clean.replace("1200", "\"1,200\""),
        &format!(
            "\u{FEFF}Abilities,patch 1.2\n,,\n{clean},,\nFire spells\n// Old,Bolt\nTotal,,,1200,1.5"
        ),
        "ability;extends;name;cost.Mana;cooldown;damage\nFire;Bolt;Große Flamme, très chaude;1.200;1,5;0,5 | 2",
        "sep=;\nability;extends;name;cost.Mana;cooldown;damage\nFire;Bolt;Große Flamme, très chaude;1200;1.5;\"50%; 200%\"",
        "ability,extends,name,cost.Mana,cooldown,damage\nFire,Bolt,\"Große Flamme, très chaude\",1200,\"1,5\",\"0,5, 2\"",
        "ABILITIES\tEXTENDS\tNAME\tCOST.MANA\tCOOLDOWN\tDAMAGE\nFire\tBOLT\tGroße Flamme, très chaude\t1200\t1.5\t0.5, 2",
        "|Design notes|Cooldown|Ability|Damage 2|Damage (rank 1)|#|Extends|Name|Cost.mana|Icon\n|1/2|1.5| Fire |2|0.5|7|Bolt|Große Flamme, très chaude|1200|-",
    ];
    assert_means(&toml, &texts);
    let utf16 =
        Vec::from_iter(format!("\u{FEFF}{clean}").encode_utf16().flat_map(u16::to_le_bytes));
    assert_means(&toml, &[utf16, encoding_rs::WINDOWS_1252.encode(clean).0.into()]);
}

#[test]
fn ranks_may_be_written_in_several_ways() {
    let cells = [
        "[40, 60, 80]",
        "40, 60, 80",
        "40,60,80",
        "40/60/80",
        "40 / 60 / 80",
        "40; 60; 80",
        "40|60|80",
    ];
    assert_means(&fire("params.damage = [40, 60, 80]"), &cells.map(damage));
    assert_means(&fire("params.damage = '(1/3)'"), &[damage("(1/3)")]);
}

#[test]
fn thousands_that_are_too_steep_for_ranks_are_a_number() {
    let sheet = |cost| format!("ability,cooldown,cost.Mana\nBolt,1.5,{cost}");
    let [grouped, plain] = ["\"12,500\"", "12500"].map(|cost| with_sheet("", sheet(cost)).unwrap());
    assert_eq!(grouped.fingerprint(), plain.fingerprint());
}

#[test]
fn a_cost_and_a_cooldown_take_ranks_too() {
    let content = with_sheet("", "ability,cost.Mana,cooldown\nBolt,10/20/30,\"[9, 8]\"").unwrap();
    let (bolt, mana) = (content.find::<AbilityId>("Bolt").unwrap(), content.find("Mana").unwrap());
    for (level, cost, cooldown) in
        [(1.0, 10.0, 9.0), (2.5, 20.0, 8.0), (3.0, 30.0, 8.0), (7.0, 30.0, 8.0)]
    {
        let mut world = World::new(content.clone());
        let mut mage = world.spawn();
        mage.grant_attributes(content.find("Stats").unwrap()).unwrap();
        mage.grant(Grant::new(bolt).with_level(level)).unwrap();
        mage.activate(bolt).unwrap();
        let mage = mage.read().unwrap();
        assert_eq!(mage.attribute(mana), Some(100.0 - cost));
        assert_eq!(mage.ability(bolt).unwrap().cooldown_remaining(), Time::from_seconds(cooldown));
    }
}

#[test]
fn a_cell_that_could_be_misread_is_refused_with_its_cause() {
    for (cell, cause) in [
        ("10/20", "two ranks or a division"),
        ("10/9/2008", "date"),
        ("10/09/08", "date"),
        ("2008-10-09", "expected a number"),
        ("10-20", "expected a number"),
        ("(5)", "expected a number"),
        ("1,250", "ambiguous"),
        ("40,60", "two ranks or a number with a decimal comma"),
        ("100,200,300", "commas"),
        ("40,60, 80", "commas"),
        ("40, , 80", "empty"),
        ("#REF!", "shows the error"),
        ("2 * Powr", "`Power`?"),
    ] {
        assert_error(
            with_sheet("", damage(cell)),
            &["s.csv:2:", "cell C2", "abilities.Fire.params.damage", cause],
        );
    }
    let sheet = "ability,extends,cooldown,damage\nFire,Bolt,1.5,\"50,100\"\nIce,Bolt,2,\"40,60\"";
    assert_errors(with_sheet("", sheet), &[&["cell D2", "ambiguous"], &["cell D3", "two ranks"]]);
    let sheet = "ability,extends,cooldown,damage\nFire,Bolt,\"9,8\",0.5";
    assert_error(with_sheet("", sheet), &["cell C2", "two ranks"]);
    let sheet = "ability,extends,cooldown,damage\nFire,Bolt,1.125,\"40,60\"";
    assert_error(with_sheet("", sheet), &["cell D2", "two ranks"]);
    let sheet =
        "ability,extends,cooldown,cost.Mana\nFire,Bolt,1.5,\"50,100\"\nIce,Bolt,2,\"100,150,200\"";
    assert_errors(with_sheet("", sheet), &[&["cell D2", "ambiguous"], &["cell D3", "ranks"]]);
    let gap = "ability,extends,damage 1,damage 2,damage 3\nFire,Bolt,1,,3";
    assert_error(with_sheet("", gap), &["cell E2", "rank 2 is empty"]);
}

#[test]
fn a_comma_is_a_decimal_mark_only_where_the_sheet_shows_that() {
    let sheet = |delimiter, heading, other| {
        ["ability|extends|cooldown|", heading, "\nFire|Bolt|\"9,8\"|\"", other, "\""]
            .concat()
            .replace('|', delimiter)
    };
    for (heading, other, meant) in [
        ("damage", "0,5", "0.5"),
        ("damage", "1,05", "1.05"),
        ("damage", "7,5%", "0.075"),
        ("damage", "1.250,5", "1250.5"),
        ("damage", "[1,5; 2]", "[1.5, 2]"),
        ("damage 1", "1,5", "[1.5]"),
    ] {
        let sheets = [",", "\t", ";"].map(|delimiter| sheet(delimiter, heading, other));
        assert_means(&fire(&format!("cooldown = 9.8\nparams.damage = {meant}")), &sheets);
    }
    assert_means(&fire("cooldown = 9.8\nparams.damage = 40.6"), &[sheet(";", "damage", "40,60")]);
    let with_a_point = "ability;extends;cooldown;damage;params.odds\nFire;Bolt;9,8;0,25;12.5%";
    let meant = fire("cooldown = 9.8\nparams = { damage = 0.25, odds = 0.125 }");
    assert_means(&meant, &[with_a_point]);
    for other in ["3", "[4,5]", "4, 5"] {
        assert_error(with_sheet("", sheet("\t", "damage", other)), &["cell C2", "two ranks"]);
    }
    assert_error(with_sheet("", sheet(";", "damage", "1.5")), &["cell C2", "two ranks"]);
    for (heading, other) in [("damage", "40,60"), ("damage", "5,0"), ("data.tier", "1,2")] {
        let loaded = with_sheet("", sheet(",", heading, other));
        assert_error(loaded, &["cell C2", "2 places", "in a workbook"]);
    }
}

#[test]
fn rows_parents_and_headings_follow_redirects() {
    let redirects = "[redirects]\nattributes.Juice = 'Mana'\nabilities = { Zap = 'Ray', Ray = 'Bolt', Ember = 'Fire' }";
    let meant = format!("name = 'B'\n{}\n{redirects}", fire("cost.Mana = 3"));
    let meant = Content::from_toml(&format!("{BASE}{meant}")).unwrap().fingerprint();
    let sheet = "ability,extends,name,COST.JUICE\nzap,,B,\nEmber,Zap,,3";
    assert_eq!(with_sheet(redirects, sheet).unwrap().fingerprint(), meant);
    let both = "ability,extends,name\nEmber,Bolt,\nFire,,F";
    assert!(with_sheet(redirects, both).unwrap_err().to_string().contains("still defined"));
}

#[test]
fn a_cell_is_named_as_a_spreadsheet_shows_it() {
    let sheet = format!(
        "sep=,\nTitle\n\neffect,description{}chance\nHit,\"a\nb\"{0}1\n\nChill,{0}2",
        ",".repeat(26)
    );
    let error = with_sheet("", sheet).unwrap_err();
    let [only] = error.diagnostics() else { panic!("{error}") };
    let place = only.location.as_ref().unwrap();
    assert_eq!((place.line, place.cell.as_ref().unwrap().to_string()), (8, "AB6".into()));
}

#[test]
fn a_value_in_a_sheet_and_a_file_is_an_error_that_names_both() {
    let loaded = with_sheet("", "ability,name,damage\nbolt,Bolt,5");
    assert_error(
        loaded,
        &["s.csv:2:11: cell C2", "abilities.Bolt.params.damage", "base.toml:7:21"],
    );
    let loaded = with_sheet("cooldown = { duration = 2 }", "ability,cooldown\nBolt,5");
    assert_error(loaded, &["cell B2", "base.toml:9:25"]);
    let loaded = with_sheet("", "ability,cooldown\nBolt,5\nBolt,6");
    assert_error(loaded, &["cell B3", "cell B2"]);
}

#[test]
fn a_copy_of_many_values_is_one_error() {
    let loaded = with_sheet("name = 'B'\ncooldown = 2", "ability,name,cooldown,damage\nBolt,B,2,1");
    assert_error(loaded, &["3 places", "--move"]);
}

#[test]
fn a_row_completes_a_definition_written_in_rust() {
    let mut builder = Content::builder();
    builder
        .load_str("s.csv", "effect,name\nWet,Soaked")
        .add(define::Effect::new("Wet").duration(3));
    let content = builder.build().unwrap();
    assert_eq!(
        content.effect_display(content.find("Wet").unwrap()).unwrap().name(),
        Some("Soaked")
    );
}

#[test]
fn a_bad_heading_is_one_mistake_however_many_rows_there_are() {
    let load = |heading, cell| {
        with_sheet("", format!("ability,extends,{heading}\nA,Bolt,{cell}\nB,Bolt,{cell}"))
    };
    assert_error(load("cooldwon", "1"), &["cell C1", "`cooldown`?"]);
    assert_error(load("Mana cost", "1"), &["cell C1", "`cost.Mana`?"]);
    assert_error(load("Cost", "1"), &["cell C1", "as in `cost.Mana`"]);
    assert_error(load("description,charges", "{charges},2"), &["cell D1", "`charges`"]);
    assert_error(load("cost.Mnaa", "1"), &["cell C1", "`Mana`?"]);
    assert_error(load("damage,Damage", "1,1"), &["cell D1", "more than one"]);
    assert_warning(&load("Author", "Design").unwrap(), &["cell C1", "not read"]);
}

#[test]
fn no_value_is_dropped_in_silence() {
    assert_error(with_sheet("", "ability,extends,damage\n,Bolt,3"), &["cell B2", "no name"]);
    assert_error(with_sheet("", "ability,cooldown\nBolt,1,5"), &["cell C2", "more cells"]);
    assert_error(with_sheet("", "ability,name\nBolt,\"Open\nIce,Shut"), &["cell B2", "quote"]);
    assert_warning(&with_sheet("", "ability,,name\nBolt,4,B").unwrap(), &["cell B2", "no heading"]);
    assert_warning(&with_sheet("", "effect,duration\nChil,4").unwrap(), &["cell A2", "`Chill`?"]);
    assert_warning(&with_sheet("", "ability,name\nLance,L").unwrap(), &["cell A2", "`extends`"]);
}

#[test]
fn unreals_tables_stay_what_they_are_though_they_say_ability() {
    assert_same("tags = ['Ability', 'Effect']", &["Tag,DevComment\nAbility,Root\nEffect,Root"]);
    let curves = [
        "Ability,1,2\nA,5,6",
        "Ability,draft\n---,1,2\nA,5,6",
        "Abilities,draft\nSpell,1,2\nA,5,6",
    ];
    assert_same("curves.A.keys = [[1, 5], [2, 6]]", &curves);
}
