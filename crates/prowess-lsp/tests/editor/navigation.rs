use serde_json::json;

use crate::Folder;
use crate::client::Client;

fn ask(client: &mut Client, what: &str, file: &str, marked: &str) -> Vec<String> {
    let mut cursor = client.point(file, marked);
    cursor["context"] = json!({ "includeDeclaration": true });
    let found = client.request(&format!("textDocument/{what}"), cursor).unwrap();
    client.spell(&found)
}

#[test]
fn a_name_leads_to_its_definition_from_a_value_a_key_and_a_formula() {
    let mut client = Client::new(Folder::game());
    for (marked, expected) in [
        ("\"‸Burn\"", "spells.toml:1: Burn"),
        ("{ Ma‸na", "stats.toml:7: Mana"),
        ("source.Power‸", "stats.toml:9: Power"),
        ("base_‸cost", "stats.toml:2: base_cost"),
        ("!St‸ate.Wet", "stats.toml:1: State.Wet"),
    ] {
        assert_eq!(ask(&mut client, "definition", "spells.toml", marked), [expected]);
    }
}

#[test]
fn a_parameter_leads_to_the_nearest_declaration_and_one_that_is_passed_on_to_all() {
    let folder = Folder::game();
    let text = "abilities.Other.params.base = 1
abilities.Heir = { extends = 'Bolt', cooldown = 'base' }
effects.Hit.duration = '1 + base'";
    folder.write("more.toml", text);
    let mut client = Client::new(folder);
    assert_eq!(ask(&mut client, "definition", "more.toml", "'‸base'"), ["spells.toml:7: base"]);
    let all = ask(&mut client, "definition", "more.toml", "+ ‸base");
    assert_eq!(all, ["more.toml:1: base", "spells.toml:7: base"]);
}

#[test]
fn references_are_what_resolves_to_the_symbol_and_not_what_is_spelt_like_it() {
    let text = "# Stun
tags = ['Stun']
effects.Stun.duration = 1
effects.Stun.grant_tags = ['stun']
redirects.effects.Daze = 'Stun'
[abilities.Stun]
name = 'Stun'
params.rider = 'Stun'
steps = [{ do = 'apply', effect = 'rider' }, { do = 'apply', effect = 'Daze' }]
[scenario]
actors.hero.abilities = ['Stun']
timeline = [{ at = 0, do = 'apply', actor = 'hero', effect = 'Stun' }]";
    let mut client = Client::new(Folder::with(&[("a.toml", text)]));
    let mut lines = |marked| {
        let found = ask(&mut client, "references", "a.toml", marked);
        Vec::from_iter(found.iter().map(|it| it.replace("a.toml:", ""))).join(", ")
    };
    let of_effect = "3: Stun, 4: Stun, 5: Daze, 5: Stun, 8: Stun, 9: Daze, 12: Stun";
    assert_eq!(lines("effects.St‸un.grant"), of_effect);
    assert_eq!(lines("'st‸un'"), "2: Stun, 4: stun");
    assert_eq!(lines("[abilities.‸Stun]"), "6: Stun, 11: Stun");
}

#[test]
fn symbols_are_listed_by_file_and_found_by_part_of_a_name() {
    let mut client = Client::new(Folder::game());
    let document = client.point("spells.toml", "‸[");
    let mut names = |method, params| {
        let found = client.request(method, params).unwrap();
        Vec::from_iter(found.as_array().unwrap().iter().map(|it| it["name"].clone()))
    };
    assert_eq!(names("textDocument/documentSymbol", document), ["Burn", "Bolt", "base", "damage"]);
    assert_eq!(
        names("workspace/symbol", json!({ "query": "burn" })),
        ["Burn", "State.Burning.Hot"]
    );
}

#[test]
fn highlights_stay_in_the_file() {
    let mut client = Client::new(Folder::game());
    let cursor = client.point("spells.toml", "‸Power");
    let found = client.request("textDocument/documentHighlight", cursor).unwrap();
    let lines = found.as_array().unwrap().iter().map(|it| it["range"]["start"]["line"].clone());
    assert_eq!(Vec::from_iter(lines), [3, 6]);
}
