use serde_json::Value;

use crate::Folder;
use crate::client::{Client, range};

fn complete(marked: &str) -> Vec<Value> {
    let mut client = Client::new(Folder::game());
    let cursor = client.open("new.toml", marked);
    client.request("textDocument/completion", cursor).unwrap().as_array().unwrap().clone()
}

fn labels(marked: &str) -> Vec<String> {
    complete(marked).iter().map(|item| item["label"].as_str().unwrap().into()).collect()
}

#[test]
fn a_value_is_offered_only_the_names_of_its_kind() {
    assert_eq!(labels("abilities.A.steps = [{ do = 'apply', effect = '‸' }]"), ["Burn"]);
    assert_eq!(labels("abilities.A.cost = { ‸ }"), ["Health", "Mana", "Power"]);
    assert_eq!(labels("abilities.A.cooldown = 'curve(‸'"), ["Growth"]);
}

#[test]
fn a_formula_is_offered_the_words_of_its_own_scope() {
    let steps =
        "{ do = 'set', local = 'laps', value = 1 }, { do = 'wait', seconds = '1 + max(2, ‸' }";
    let found = labels(&format!("abilities.A = {{ params.reach = 2, steps = [{steps}] }}"));
    for word in ["Power", "reach", "laps", "base_cost", "level", "clamp", "distance", "State.Wet"] {
        assert!(found.contains(&word.into()), "{word} in {found:?}");
    }
    let found = labels("attribute_sets.More.Rage = '2 * ‸'");
    assert!(found.contains(&"Power".into()) && !found.contains(&"elapsed".into()), "{found:?}");
}

#[test]
fn a_quote_and_a_formula_that_nothing_uses_yet_are_completed() {
    assert!(labels("abilities.A.description = 'Deals {2 * P‸}.'").contains(&"Power".into()));
    assert!(labels("formulas.fresh = 'Health + P‸'").contains(&"Power".into()));
    assert_eq!(labels("routines.Fresh = [{ do = 'apply', effect = 'B‸' }]"), ["Burn"]);
}

#[test]
fn a_member_replaces_its_own_part_and_a_tag_its_whole_name() {
    let members = complete("effects.A.duration = 'source.Po‸'");
    let power = members.iter().find(|item| item["label"] == "Power").unwrap();
    assert_eq!(
        (&power["textEdit"]["range"], &power["detail"]),
        (&range(0, 29, 31), &"attribute".into())
    );
    assert!(members.iter().all(|item| item["label"] != "clamp"));

    let tags = complete("abilities.A.requires = '!State.Wet & State.Burning.‸'");
    assert_eq!((tags.len(), &tags[0]["label"]), (1, &"State.Burning.Hot".into()));
    assert_eq!(tags[0]["textEdit"]["range"], range(0, 37, 51));
}

#[test]
fn a_half_typed_line_is_completed() {
    let in_list = "[abilities.A]\r\nsteps = [\r\n  { do = \"apply\", effect = \"B‸\r\n  { do = \"commit\" },\r\n]";
    assert_eq!(labels(in_list), ["Burn"]);
    assert_eq!(labels("[effects.A]\nextends = \"‸"), ["A", "Burn"]);
    assert!(labels("[effects.A]\ndur‸\n").contains(&"duration".into()));
    assert!(labels("abilities.A.steps = [{ do = \"‸").contains(&"commit".into()));
}

#[test]
fn comments_and_plain_text_are_offered_nothing() {
    assert_eq!(labels("# Po‸\n"), [""; 0]);
    assert_eq!(labels("abilities.A.name = 'Po‸'"), [""; 0]);
}

#[test]
fn a_scenario_is_offered_its_actors() {
    let text = "[scenario]\nactors = { mage = {}, troll = {} }
timeline = [{ at = 0, do = 'apply', effect = 'Burn', actor = '‸' }]";
    assert_eq!(labels(text), ["mage", "troll"]);
}
