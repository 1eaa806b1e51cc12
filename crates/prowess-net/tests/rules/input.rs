//! What input may start, cancel and aim at.

use crate::passes;

/// Whether input can start, and can cancel, an ability with `keys` that is granted as `grant`.
#[track_caller]
fn input_has_a_say(keys: &str, grant: &str, has_a_say: bool) {
    let fails = if has_a_say { "" } else { ", fails = 'networking'" };
    passes(&format!(
        "abilities.Rite = {{ {keys}, steps = [{{ do = 'wait', seconds = 9 }}], instancing = 'restart' }}
        abilities.Begin = {{ triggers = [{{ event = 'Event.Died' }}], net = 'server', steps = [{{ do = 'activate', ability = 'Rite' }}] }}
        [scenario]
        actors.hero = {{ abilities = ['Begin', {grant}], player = true }}
        timeline = [
          {{ at = 0, do = 'activate', actor = 'hero', ability = 'Rite' {fails} }},
          {{ at = 1, do = 'send_event', actor = 'hero', tag = 'Event.Died' }},
          {{ at = 2, do = 'cancel', actor = 'hero', ability = 'Rite' }},
          {{ at = 3, do = 'expect', actor = 'hero', ability = 'Rite', active = {} }},
        ]",
        !has_a_say
    ));
}

const NOT_FOR_INPUT: [&str; 5] = [
    "triggers = [{ event = 'Event.Ping' }]",
    "triggers = [{ tag_added = 'Wet' }]",
    "activation = 'spawn'",
    "net = 'server_initiated'",
    "net = 'server'",
];

#[test]
fn input_has_no_say_over_what_a_trigger_a_spawn_or_the_server_starts() {
    NOT_FOR_INPUT.iter().for_each(|keys| input_has_a_say(keys, "'Rite'", false));
}

#[test]
fn a_binding_or_security_gives_input_its_say() {
    for keys in NOT_FOR_INPUT {
        input_has_a_say(keys, "{ ability = 'Rite', input = 'Input.Cast' }", true);
        input_has_a_say(&format!("{keys}, security = 'open'"), "'Rite'", true);
    }
}

const CAST: &str = r#"
scenario.actors.hero = { attribute_sets = ["Unit"], abilities = [{ ability = "Cast", input = "Input.Cast" }], position = [0, 0, 0], team = 0, player = true }
scenario.actors.friend = { attribute_sets = ["Unit"], position = [1, 0, 0], team = 0 }
scenario.actors.foe = { attribute_sets = ["Unit"], position = [10, 0, 0], team = 1 }
scenario.actors.eel = { attribute_sets = ["Unit"], position = [10, 0, 0], team = 1, tags = ["Wet"] }
scenario.actors.near = { attribute_sets = ["Unit"], position = [100, 0, 0], team = 1 }
scenario.actors.far = { attribute_sets = ["Unit"], position = [101, 0, 0], team = 1 }
scenario.actors.nowhere = { attribute_sets = ["Unit"], team = 1 }
"#;

#[test]
fn with_no_rule_input_reaches_100_metres_or_whatever_has_no_place() {
    passes(
        &(CAST.to_owned()
            + r#"
abilities.Cast.steps = [{ do = "apply", effect = "Hit", to = "target" }]
scenario.timeline = [
  { at = 0, do = "activate", actor = "hero", ability = "Cast", target = "far", fails = "out_of_range" },
  { at = 0, do = "activate", actor = "hero", ability = "Cast", point = [0, 0, 500], fails = "out_of_range" },
  { at = 0, do = "activate", actor = "hero", ability = "Cast", target = "near" },
  { at = 0, do = "activate", actor = "hero", ability = "Cast", target = "nowhere" },
  { at = 1, do = "press", actor = "hero", input = "Input.Cast", target = "far", fails = "out_of_range", on = "hero" },
  { at = 2, do = "expect", actor = "far", attribute = "Health", equals = 1000 },
  { at = 2, do = "expect", actor = "near", attribute = "Health", equals = 999 },
]"#),
    );
}

#[test]
fn a_declared_rule_gives_its_reason() {
    passes(
        &(CAST.to_owned()
            + r#"
abilities.Cast.targeting = { least = 1, kind = "actor", range = "2 * Power", side = "enemies", filter = "!Wet" }
scenario.timeline = [
  { at = 0, do = "activate", actor = "hero", ability = "Cast", fails = "no_target" },
  { at = 0, do = "activate", actor = "hero", ability = "Cast", point = [1, 0, 0], fails = "target_kind" },
  { at = 0, do = "activate", actor = "hero", ability = "Cast", target = "friend", fails = "invalid_target" },
  { at = 0, do = "activate", actor = "hero", ability = "Cast", target = "eel", fails = "invalid_target" },
  { at = 0, do = "activate", actor = "hero", ability = "Cast", target = "near", fails = "out_of_range" },
  { at = 0, do = "activate", actor = "hero", ability = "Cast", target = "nowhere", fails = "out_of_range" },
  { at = 0, do = "activate", actor = "hero", ability = "Cast", target = "foe" },
]"#),
    );
}

#[test]
fn a_bad_choice_reaches_no_trigger_search_or_summon_and_keeps_none_from_running() {
    for (steps, start) in [
        (
            "{ do = 'apply', effect = 'Hit', to = 'target' }",
            "do = 'send_event', tag = 'Event.Ping'",
        ),
        (
            "{ do = 'target' }, { do = 'apply', effect = 'Hit', to = 'target' }",
            "do = 'activate', ability = 'Act'",
        ),
        ("{ do = 'spawn', ability_sets = ['Imp'] }", "do = 'activate', ability = 'Act'"),
    ] {
        passes(&format!(
            "{CAST}
            abilities.Cast = {{}}
            abilities.Act = {{ security = 'open', triggers = [{{ event = 'Event.Ping' }}], steps = [{steps}, {{ do = 'apply', effect = 'Hit' }}] }}
            abilities.Bite = {{ activation = 'spawn', steps = [{{ do = 'apply', effect = 'Hit', to = 'target' }}] }}
            ability_sets.Imp.abilities = ['Bite']
            scenario.timeline = [
              {{ at = 0, do = 'grant', actor = 'hero', ability = 'Act' }},
              {{ at = 1, do = 'press', actor = 'hero', input = 'Input.Cast', target = 'far' }},
              {{ at = 2, actor = 'hero', {start} }},
              {{ at = 3, do = 'expect', actor = 'far', attribute = 'Health', equals = 1000 }},
              {{ at = 3, do = 'expect', actor = 'hero', attribute = 'Health', equals = 999 }},
            ]"
        ));
    }
}

#[test]
fn a_search_that_states_its_range_keeps_it() {
    passes(
        &(CAST.to_owned()
            + r#"
abilities.Cast.steps = [{ do = "target", range = 200 }, { do = "apply", effect = "Hit", to = "target" }]
scenario.timeline = [
  { at = 0, do = "press", actor = "hero", input = "Input.Cast", target = "far" },
  { at = 1, do = "expect", actor = "far", attribute = "Health", equals = 999 },
]"#),
    );
}

#[test]
fn calling_off_a_prompt_cancels_only_what_input_may_cancel() {
    passes(
        r#"
abilities.Die = { triggers = [{ event = "Event.Ping" }], steps = [{ do = "wait_confirm" }] }
abilities.Pick = { triggers = [{ event = "Event.Ping" }], steps = [{ do = "target", confirm = "input" }] }
abilities.Offer = { triggers = [{ event = "Event.Ping" }], steps = [{ do = "wait_confirm", on_cancel = [{ do = "end", cancelled = true }] }] }
abilities.Aim.steps = [{ do = "target", confirm = "input" }]
[scenario]
actors.hero = { abilities = ["Die", "Pick", "Offer", "Aim"], player = true }
timeline = [
  { at = 1, do = "send_event", actor = "hero", tag = "Event.Ping" },
  { at = 1, do = "activate", actor = "hero", ability = "Aim" },
  { at = 2, do = "cancel_input", actor = "hero" },
  { at = 3, do = "expect", actor = "hero", ability = "Die", active = true },
  { at = 3, do = "expect", actor = "hero", ability = "Pick", active = true },
  { at = 3, do = "expect", actor = "hero", ability = "Offer", active = false },
  { at = 3, do = "expect", actor = "hero", ability = "Aim", active = false },
]"#,
    );
}

#[test]
fn a_declared_rule_holds_for_targets_that_another_ability_passes_on() {
    passes(
        r#"
abilities.Stab = { targeting.range = 2, steps = [{ do = "apply", effect = "Hit", to = "target" }] }
abilities.Riposte = { extends = "Stab", triggers = [{ event = "Event.Ping" }] }
abilities.Bite = { extends = "Stab", activation = "spawn" }
ability_sets.Rat.abilities = ["Bite"]
abilities.All.steps = [
  { do = "activate", ability = "Stab" },
  { do = "send_event", tag = "Event.Ping" },
  { do = "spawn", ability_sets = ["Rat"], lifetime = 0.5 },
]
[scenario]
actors.thief = { abilities = ["All", "Stab", "Riposte"], position = [0, 0, 0], player = true }
actors.near = { attribute_sets = ["Unit"], position = [1, 0, 0] }
actors.far = { attribute_sets = ["Unit"], position = [50, 0, 0] }
timeline = [
  { at = 1, do = "activate", actor = "thief", ability = "All", target = "far" },
  { at = 2, do = "activate", actor = "thief", ability = "All", target = "near" },
  { at = 3, do = "expect", actor = "far", attribute = "Health", equals = 1000 },
  { at = 3, do = "expect", actor = "near", attribute = "Health", equals = 997 },
]"#,
    );
}
