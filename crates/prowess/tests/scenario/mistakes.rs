use super::*;

#[track_caller]
fn only_mistake(text: &str) -> String {
    let error = Scenario::from_toml(text).unwrap_err();
    let [mistake] = error.diagnostics() else { panic!("{error}") };
    mistake.to_string()
}

#[test]
fn a_mistake_in_an_entry_is_reported_once_on_its_line() {
    let cases = [
        ("at = 0, do = 'despawn', actor = 'anne'", "did you mean `ann`?"),
        ("at = 0, do = 'despawn', actor = 'ann', efect = 'Hit'", "unknown key `efect`"),
        ("at = 0, do = 'despawn'", "`actor` is missing"),
        ("do = 'despawn', actor = 'ann'", "`at` is missing"),
        ("at = -1, do = 'despawn', actor = 'ann'", "zero or more seconds"),
        ("at = 1e300, do = 'despawn', actor = 'ann'", "a scenario may last"),
        ("at = 0, do = 'aply', actor = 'ann', effect = 'Hit'", "did you mean `apply`?"),
        ("at = 0, do = 'apply', actor = 'ann', effect = 'Hitt'", "did you mean `Hit`?"),
        ("at = 0, do = 'apply', actor = 'ann', effect = 'Hit', fails = 'imune'", "mean `immune`?"),
        ("at = 0, do = 'activate', actor = 'ann', ability = 'Zap', fails = 'cots'", "mean `cost`?"),
        (
            "at = 0, do = 'apply', actor = 'ann', effect = 'Hit', params.x = 1",
            "unknown parameter `x`",
        ),
        ("at = 0, do = 'expect', actor = 'ann'", "needs one of"),
        ("at = 0, do = 'expect', actor = 'ann', atribute = 'Mana'", "did you mean `attribute`?"),
        ("at = 0, do = 'expect', actor = 'ann', tags = 'State', cue = 'Cue'", "one subject"),
        ("at = 0, do = 'expect', actor = 'ann', attribute = 'Mana'", "`equals` or `base`"),
        ("at = 0, do = 'expect', actor = 'ann', ability = 'Zap'", "`active` or `commits`"),
        ("at = 0, do = 'expect', actor = 'ann', cue = 'Cue'", "`executed` or `added`"),
        ("at = 0, do = 'expect', actor = 'ann', effect = 'Hit'", "`stacks` is missing"),
        ("at = 0, do = 'expect', actor = 'ann', tags = 'State', on = 'bob'", "`player = true`"),
    ];
    for (keys, message) in cases {
        let found = only_mistake(&text(&format!("\n{{ {keys} }}")));
        let place = format!("scenario.toml:{}:", TIMELINE_LINE + 1);
        assert!(found.starts_with(&place) && found.contains(message), "{keys}\n{found}");
    }
}

#[test]
fn an_actor_can_start_only_with_bases_that_it_has_and_can_set() {
    let with = |attribute| only_mistake(&text("").replace("Power = 4", attribute));
    let place = "scenario.toml:3:64: error: scenario.actors.bob.attributes:";
    let help = "help: add `Wings` to its `attribute_sets`";
    assert_eq!(with("Lift = 1"), format!("{place} `bob` has no `Lift`\n  {help}"));
    assert!(with("Double = 1").contains("derived"));
}

#[test]
fn an_attribute_set_that_many_actors_miss_is_one_mistake() {
    let text = "attribute_sets.Body = { Health = 1, Mana = 1 }
        ability_sets.Hero.attribute_sets = ['Stats']
        scenario.actors.a = { ability_sets = ['Hero'], attributes = { Health = 3, Mana = 2 } }
        scenario.actors.b = { ability_sets = ['Hero'], attributes = { Health = 3 } }";
    assert!(only_mistake(text).contains("unknown attribute set `Stats`"));
    assert!(only_mistake(&text.replace("'Stats'", "")).contains("has no `Health` (in 3 places)"));
}

#[test]
fn mistakes_in_the_content_and_the_scenario_come_in_one_report() {
    let text = text("{ at = 0, do = 'despawn', actor = 'cat' }")
        .replace("chance = 0", "chanse = 0")
        .replace("seed = 0", "tick_rate = 0");
    let error = Scenario::from_toml(&text).unwrap_err();
    let keys = Vec::from_iter(error.diagnostics().iter().map(|found| &*found.key));
    assert_eq!(keys, ["scenario.tick_rate", "scenario.timeline[0].actor", "effects.Never"]);
}

#[test]
fn content_alone_is_not_a_scenario() {
    assert!(only_mistake(CONTENT).contains("no `[scenario]` table"));
}
