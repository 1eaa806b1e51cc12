//! Who hears of an event does not depend on what else the actor holds, or has held.

use crate::rig::*;

#[test]
fn a_handler_does_not_hear_of_the_hit_that_brought_it() {
    passes(
        "effects.Cut = { modifiers = [{ attribute = 'Health', value = -10 }], on_apply = ['Wound'] }
        effects.Wound = { duration = 0.5, handlers = [{ on = 'change', attribute = 'Health', steps = [{ do = 'set', variable = 'n', value = 'n + 1' }] }] }",
        "1 ann apply Cut; 3 ann apply Cut; 3 ann n 0; 3.2 ann apply Hit; 3.2 ann n 1",
    );
}

#[test]
fn a_run_hears_of_no_change_from_before_it_started() {
    each(
        "attribute_sets.Extra.Pain = { meta = true, drains = ['Health'], event = 'Ping' }
        effects.Sting.modifiers = [{ attribute = 'Pain', value = 10 }]
        effects.Ear = { duration = 0.5, handlers = [{ on = 'event', tag = 'Fire', steps = [] }] }
        abilities.Idle.steps = [{ do = 'wait', seconds = 9 }]
        abilities.Brace = { triggers = [{ event = 'Ping' }], steps = [{ do = 'wait_attribute', attribute = 'Health' }] }",
        "0 ann grant Brace; $1; 1 ann apply Sting; 1 ann ability Brace active=true
        2 ann apply Hit; 2 ann ability Brace active=false",
        &[[""], ["0 ann activate Idle"], ["0 ann apply Ear"]],
    );
}

#[test]
fn a_run_that_one_gameplay_event_triggers_hears_the_next_of_the_same_change() {
    passes(
        "attribute_sets.Extra.Pain = { meta = true, drains = ['Health'], event = 'Ping' }
        effects.Twice.modifiers = [{ attribute = 'Pain', value = 1 }, { attribute = 'Pain', value = 2 }]
        abilities.Count = { triggers = [{ event = 'Ping' }], steps = [{ do = 'wait_event', tag = 'Ping', into = 'hit' }, { do = 'set', variable = 'n', value = 'hit' }] }",
        "0 ann grant Count; 1 ann apply Twice; 1 ann n 2",
    );
}

#[test]
fn only_an_ability_that_an_effect_grants_is_triggered_by_that_effects_tags() {
    let by_step = "handlers = [{ on = 'apply', steps = [{ do = 'grant', ability = 'Panic' }] }]";
    each(
        "effects.Burn = { duration = 5, grant_tags = ['Fire'], $1 }
        effects.Unused = { duration = 1, grant_abilities = ['Panic'] }
        abilities.Panic = { triggers = [{ tag_added = 'Fire' }], steps = [{ do = 'set', variable = 'n', value = 1 }] }",
        "$2; 1 ann apply Burn; 1 ann n $3",
        &[
            ["grant_abilities = ['Panic']", "", "1"],
            ["grant_abilities = ['Panic']", "0 ann grant Zap", "1"],
            [by_step, "", "0"],
            [by_step, "0 ann grant Zap", "0"],
        ],
    );
}
