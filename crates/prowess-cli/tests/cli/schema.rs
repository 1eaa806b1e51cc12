//! `prowess schema`. `.ci/schema` also validates the repository's content against it.

use std::collections::BTreeSet;

use prowess::{Keys, Tag};

use super::*;

const GLOSSARIES: [&str; 2] = [
    include_str!("../../../prowess-scenario/src/glossary.txt"),
    include_str!("../../../prowess-shooter/src/glossary.txt"),
];

fn schema_of(cli: &Cli) -> Value {
    call_with(cli, &["schema"]).json()
}

fn step<'a>(schema: &'a Value, name: &str) -> &'a Value {
    let mut steps = schema["definitions"]["steps"]["anyOf"].as_array().unwrap().iter();
    steps.find(|step| step["properties"]["do"]["const"] == name).unwrap()
}

fn key_names(table: &Value) -> BTreeSet<&str> {
    table["properties"].as_object().unwrap().keys().map(String::as_str).collect()
}

/// Every key at any depth, with the way to it.
fn all_keys<'a>(schema: &'a Value, way: &str, found: &mut Vec<(String, &'a Value)>) {
    let word = ["do", "use"].iter().find_map(|key| schema["properties"][key]["const"].as_str());
    let way = word.map_or(way.into(), |word| format!("{way}.{word}"));
    for (key, own) in schema["properties"].as_object().into_iter().flatten() {
        found.push((format!("{way}.{key}"), own));
        all_keys(own, &format!("{way}.{key}"), found);
    }
    for (name, own) in schema["definitions"].as_object().into_iter().flatten() {
        all_keys(own, name, found);
    }
    let choices = schema["anyOf"].as_array().into_iter().flatten();
    let inner = [&schema["items"], &schema["additionalProperties"]].into_iter().chain(choices);
    inner.filter(|own| own.is_object()).for_each(|own| all_keys(own, &way, found));
}

#[test]
fn every_key_has_a_type_and_a_description_and_every_description_a_key() {
    let (schema, mut keys) = (schema_of(&Cli::new()), Vec::new());
    all_keys(&schema, "file", &mut keys);
    let lacking = |parts: &[&str]| {
        let bare = keys.iter().filter(|(_, own)| parts.iter().all(|part| own[part].is_null()));
        Vec::from_iter(bare.map(|(way, _)| way))
    };
    let undescribed = lacking(&["description"]);
    assert!(undescribed.is_empty(), "these need help: {undescribed:#?}");
    let untyped = lacking(&["type", "anyOf", "allOf", "const", "not"]);
    assert!(untyped.is_empty(), "their readers must leave a `Note`: {untyped:#?}");

    let used = BTreeSet::from_iter(keys.iter().filter_map(|(_, own)| own["description"].as_str()));
    let lines = GLOSSARIES.iter().flat_map(|glossary| glossary.lines());
    let texts = lines.filter_map(|line| line.split_once(": ")).map(|(_, text)| text);
    let unused = Vec::from_iter(texts.filter(|text| !used.contains(text)));
    assert!(unused.is_empty(), "these describe no key: {unused:#?}");
}

#[test]
fn it_has_every_key_that_the_loader_lists() {
    let (schema, folder) = (schema_of(&Cli::new()), Folder::new());
    let section = |name: &str| &schema["properties"][name]["additionalProperties"];
    for (text, table) in [
        ("zzzzzz = 1", &schema),
        ("redirects.zzzzzz.A = 'B'", &schema["properties"]["redirects"]),
        ("effects.A.zzzzzz = 1", section("effects")),
        ("abilities.A.zzzzzz = 1", section("abilities")),
        ("abilities.A.steps = [{ do = 'target', zzzzzz = 1 }]", step(&schema, "target")),
    ] {
        let err = call(&["check", &folder.file("a.toml", text)]).err;
        let listed = err.split_once("the keys here are: ").unwrap().1.lines().next().unwrap();
        let keys = listed.split(", ").filter_map(|key| key.split('.').next());
        let missing = Vec::from_iter(keys.filter(|key| table["properties"][key].is_null()));
        assert!(missing.is_empty(), "{text}: {missing:?}");
        assert_eq!(table["additionalProperties"], false, "{text}");
    }
}

#[test]
fn a_games_step_has_its_keys_and_their_descriptions() {
    let schema = schema_of(&rogue::cli());
    let earn = step(&schema, "rogue.earn");
    assert_eq!(key_names(earn), ["coins", "do", "purse"].into());
    assert_eq!(earn["properties"]["do"]["description"], "Adds to the owner's money.");
    assert_eq!(earn["properties"]["coins"]["description"], "How much.");
    assert_eq!(earn["properties"]["purse"]["type"], "string");
    assert_eq!(earn["additionalProperties"], false);
}

struct Quest;

impl prowess::Definition for Quest {
    const NOUN: &'static str = "quest";
}

/// It stops at each thing that is absent, asks for some keys only after others, and holds itself.
fn awkward_quest(keys: &mut Keys<'_, '_>) -> Option<Quest> {
    keys.named::<Tag>("Only.In.The.Games.Content")?;
    keys.require("level");
    keys.number_in("level", 10.0..=20.0)?;
    keys.required::<prowess::Def<Quest>>("after")?;
    if keys.choice("kind", &[("fetch", false), ("escort", true)]) == Some(true) {
        keys.optional::<bool>("is_slow");
    }
    if keys.has("reward") {
        keys.optional::<u32>("reward").zip(keys.optional::<u32>("bonus"));
    }
    keys.tables("parts", awkward_quest);
    Some(Quest)
}

#[test]
fn keys_are_found_behind_early_returns_choices_and_other_keys() {
    let mut registry = Registry::new();
    registry.table("game.quests", awkward_quest);
    let schema = schema_of(&Cli::new().with_registry(registry));
    let quest = &schema["properties"]["game"]["properties"]["quests"]["additionalProperties"];
    let wanted = ["after", "bonus", "extends", "is_slow", "kind", "level", "parts", "reward"];
    assert_eq!(key_names(quest), wanted.into());
    assert_eq!(quest["properties"]["kind"]["enum"], json!(["fetch", "escort"]));
    assert_eq!(quest["properties"]["parts"]["items"]["properties"]["is_slow"]["type"], "boolean");
}
