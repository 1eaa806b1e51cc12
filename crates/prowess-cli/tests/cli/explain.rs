//! `prowess explain`.

use prowess_cli::Status;
use serde_json::json;

use crate::{Folder, Output, call};

const MANUAL: &str = include_str!("../../../../docs/explain.md");

const MECHANICS: &str = r#"
tags = ["Pet", "Data.Amount"]
clocks.Turn = {}
attribute_sets.Stats = { Power = 10, Speed = 5 }
affixes.Runes.Mighty = { attribute = "Power", min = 2 }

[effects]
Rallied = { duration = "infinite", modifiers = [{ attribute = "Power", value = 5 }] }
Banner = { duration = "infinite", aura = { effect = "Rallied", range = 5, side = "any" } }
Rune = { duration = 3, clock = "Turn", affixes = "Runes" }
Haste = { duration = 4, modifiers = [{ attribute = "Speed", value = 1 }] }
Gift.modifiers = [{ attribute = "Power", value = "level * caller(Data.Amount)" }]

[abilities.Call]
cooldown = { duration = 2, clock = "Turn" }
steps = [{ do = "commit" }, { do = "spawn", attribute_sets = ["Stats"], tags = ["Pet"] }]

[scenario]
actors.ann = { attribute_sets = ["Stats"], abilities = ["Call"], position = [0, 0, 0] }
actors.bob = { position = [1, 0, 0] }
summons.wolf = { tags = "Pet" }
timeline = [
  { at = 0, do = "apply", actor = "bob", effect = "Banner" },
  { at = 0, do = "apply", actor = "ann", effect = "Rune" },
  { at = 0, do = "apply", actor = "ann", effect = "Haste" },
  { at = 0, do = "set_time_scale", actor = "ann", scale = 0.5 },
  { at = 1, do = "activate", actor = "ann", ability = "Call" },
  { at = 2, do = "advance_clock", actor = "ann", clock = "Turn" },
]
"#;

fn explain(scenario: &str, options: &str) -> Output {
    let folder = Folder::new();
    let path = folder.file("scenario.toml", scenario);
    call(&Vec::from_iter(["explain", &path].into_iter().chain(options.split_whitespace())))
}

#[test]
fn the_manual_shows_what_the_command_prints() {
    let manual = MANUAL.replace("\r\n", "\n");
    let blocks = |start| manual.split(start).skip(1).map(|rest| rest.split("```").next().unwrap());
    let scenario = blocks("```toml\n").next().unwrap();
    let sessions = Vec::from_iter(blocks("```console\n$ prowess explain fight.toml "));
    assert!(!sessions.is_empty());
    for session in sessions {
        let (options, shown) = session.split_once('\n').unwrap();
        let Output { status, out, err } = explain(scenario, options);
        assert_eq!((status, &*err, &*out), (Status::Success, "", shown));
    }
}

#[test]
fn with_no_question_it_tells_of_everything_with_auras_affixes_turns_and_time_scale() {
    let expected = "\
ann at 2 s, at time scale 0.5

Power = 17
  base 10
  channel 0: 10 -> 17
    add 5: Rallied from bob (in the aura of Banner)
    add 2: Runes.Mighty on Rune (2 turns of Turn left)

Speed = 6
  base 5
  channel 0: 5 -> 6
    add 1: Haste (3 s left at time scale 0.5)

Call cannot start
  cooldown: 1 turn left
    the cooldown of Call (1 turn of Turn left)
  price: a cooldown of 2 turns of Turn
";
    assert_eq!(explain(MECHANICS, "--actor ann").out, expected);
}

#[test]
fn json_holds_the_answers_as_data() {
    let questions =
        "--attribute Power --ability Call --effect Gift --level 2 --caller Data.Amount=3";
    let json = explain(MECHANICS, &format!("--actor ann --json {questions}")).json();
    let modifiers = &json["attributes"][0]["modifiers"];
    assert_eq!(modifiers[0]["effect"]["aura"], "Banner");
    assert_eq!(modifiers[1]["affix"], "Runes.Mighty");
    assert_eq!(json["abilities"][0]["obstacles"][0]["turns_left"], 1);
    let change = json!({ "actor": "ann", "attribute": "Power", "old": 17.0, "new": 23.0 });
    assert_eq!(json["effects"][0]["changes"], json!([change]));
}

#[test]
fn a_preview_tells_who_would_come_and_go() {
    let scenario = "abilities.Split.steps = [{ do = 'spawn' }, { do = 'despawn' }]
        scenario.actors.slime.abilities = ['Split']";
    let out = explain(scenario, "--ability Split").out;
    assert!(out.contains(" is spawned\n    slime is despawned\n"), "{out}");
}

#[test]
fn a_summon_with_no_name_is_called_what_the_timeline_calls_it() {
    let scenario = "attribute_sets.Stats.Power = 1
        abilities.Call.steps = [{ do = 'spawn', attribute_sets = ['Stats'] }]
        scenario.actors.ann.abilities = ['Call']
        scenario.timeline = [{ at = 1, do = 'activate', actor = 'ann', ability = 'Call' }]";
    let json = explain(scenario, "--at 0 --ability Call --json").json();
    let name = json["abilities"][0]["preview"]["spawned"][0].as_str().unwrap();
    let folder = Folder::new();
    let timeline = call(&["run", &folder.file("scenario.toml", scenario)]).out;
    assert!(timeline.contains(name), "{name} in {timeline}");
}

#[test]
fn a_named_summon_can_be_asked_about_once_it_exists() {
    assert!(explain(MECHANICS, "--actor wolf --tag Pet").out.contains("Pet is held"));
    assert!(explain(MECHANICS, "--actor wolf --at 0").err.contains("not in the world"));
}

#[test]
fn a_bad_question_is_an_error_that_says_what_is_wrong() {
    for (options, complaint) in [
        ("", "--actor: ann, bob, wolf"),
        ("--actor cat", "unknown actor `cat`"),
        ("--actor ann --attribute Powr", "Power"),
        ("--actor bob --attribute Power", "`bob` has no `Power`"),
        ("--actor ann --at 1e9", "86400 seconds"),
        ("--actor ann --effect Gift --caller 3", "TAG=N"),
        ("--actor ann --follow 1", "--ability"),
    ] {
        let Output { status, out, err } = explain(MECHANICS, options);
        assert_eq!((status, &*out), (Status::BadInput, ""), "{options}");
        assert!(err.contains(complaint), "{options}: {err}");
    }
}

#[test]
fn an_ability_shows_its_parameters_and_what_adjusts_them() {
    let scenario = r#"
        abilities.Volley.params = { darts = 3 }
        effects.Talent = { duration = 5, adjusts = [{ abilities = "Volley", add = { darts = 2 } }] }
        scenario.actors.ann.abilities = ["Volley"]
        scenario.timeline = [{ at = 0, do = "apply", actor = "ann", effect = "Talent" }]
    "#;
    let text = explain(scenario, "--ability Volley").out;
    assert!(text.contains("  darts = 5\n  darts: add 2: Talent (5 s left)\n"), "{text}");
}

#[test]
fn a_parameter_must_be_one_that_the_effect_reads_or_passes_on() {
    let scenario = "attribute_sets.Stats.Power = 10
        effects.Gift = { params.amount = 1, modifiers = [{ attribute = 'Power', value = 'amount' }] }
        effects.Share.modifiers = [{ attribute = 'Power', value = 'portion' }]
        effects.Parcel = { params.portion = 1, on_apply = ['Share'] }
        effects.Crate.on_apply = ['Share']
        scenario = { actors.ann.attribute_sets = ['Stats'], timeline = [] }";
    for given in ["Gift --param amount=5", "Parcel --param portion=5", "Crate --param portion=5"] {
        let json = explain(scenario, &format!("--json --effect {given}")).json();
        assert_eq!(json["effects"][0]["changes"][0]["new"], 15.0, "{given}");
    }
    for (given, complaint) in [
        ("Gift --param amuont=5", "unknown parameter `amuont`; did you mean `amount`?"),
        ("Gift --param portion=5", "unknown parameter `portion`"),
        ("Parcel --param protion=5", "did you mean `portion`?"),
    ] {
        let Output { status, out, err } = explain(scenario, &format!("--effect {given}"));
        assert_eq!((status, &*out), (Status::BadInput, ""), "{given}");
        assert!(err.contains(complaint), "{given}: {err}");
    }
}

#[test]
fn each_number_can_be_traced_to_the_line_that_it_is_written_on() {
    let scenario = "[attribute_sets.Stats]
        Mana = 50
        Damage.meta = true
        Power.base = 10
        Power.max = 40
        [effects.Parent]
        duration = 10
        modifiers = [
            { attribute = 'Mana', value = 1 },
            { attribute = 'Power', value = 2 },
        ]
        [effects.Child]
        extends = 'Parent'
        reactions = [
            { attribute = 'Damage', scale = 0.5 },
        ]
        [abilities.Bolt]
        cost.Mana = 5
        cooldown = 3
        params.darts = 4
        steps = [{ do = 'commit' }]
        [scenario]
        actors.ann = { attribute_sets = ['Stats'], abilities = ['Bolt'] }
        timeline = [{ at = 0, do = 'apply', actor = 'ann', effect = 'Child' }]";
    let text = explain(scenario, "--lines").out;
    let line_after = |words: &str| {
        let (_, place) = text.split_once(words)?.1.split_once("scenario.toml:")?;
        place.split(':').next()?.parse().ok()
    };
    let words =
        ["base 50", "base 10", "max 40", "add 1", "add 2", "scales", "5 Mana", "of 3 s", "darts"];
    assert_eq!(words.map(line_after), [2, 4, 5, 9, 10, 15, 18, 19, 20].map(Some), "{text}");
    let json = explain(scenario, "--attribute Power --json").json();
    let place = json["attributes"][0]["modifiers"][0]["written_at"].as_str().unwrap();
    assert!(place.contains("scenario.toml:10:"), "{place}");
}
