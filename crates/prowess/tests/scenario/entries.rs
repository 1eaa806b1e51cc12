use super::*;

/// Runs `timeline` with `WHO` as a player, and again as an actor that is called directly.
#[track_caller]
fn passes_for_both(timeline: &str) {
    passes(&timeline.replace("WHO", "ann"));
    passes(&timeline.replace("WHO", "bob"));
}

#[test]
fn entries_run_by_time_then_in_file_order_even_within_one_tick() {
    passes(
        "{ at = 0.004, do = 'expect', actor = 'ann', attribute = 'Health', equals = 90 },
         { at = 0.002, do = 'expect', actor = 'ann', attribute = 'Health', equals = 100 },
         { at = 0.002, do = 'apply', actor = 'ann', effect = 'Hit' }",
    );
}

#[test]
fn an_entry_waits_for_all_that_is_due_by_its_tick() {
    passes(
        "{ at = 0, do = 'apply', actor = 'ann', effect = 'Stun' },
         { at = 0.98, do = 'expect', actor = 'ann', tags = 'State.Stunned' },
         { at = 0.99, do = 'expect', actor = 'ann', tags = '!State.Stunned' }",
    );
}

#[test]
fn each_input_sees_the_entries_before_it_and_none_after() {
    passes_for_both(
        "{ at = 0, do = 'add_tag', actor = 'WHO', tag = 'State.Stunned' },
         { at = 0, do = 'activate', actor = 'WHO', ability = 'Cast', fails = 'tags' },
         { at = 0, do = 'remove_tag', actor = 'WHO', tag = 'State.Stunned' },
         { at = 0, do = 'activate', actor = 'WHO', ability = 'Cast' },
         { at = 0, do = 'activate', actor = 'WHO', ability = 'Cast', fails = 'active' },
         { at = 0, do = 'expect', actor = 'WHO', ability = 'Cast', active = true },
         { at = 0, do = 'cancel', actor = 'WHO', ability = 'Cast' },
         { at = 0, do = 'expect', actor = 'WHO', ability = 'Cast', active = false }",
    );
}

#[test]
fn fails_accepts_broad_and_exact_words() {
    passes_for_both(
        "{ at = 0, do = 'activate', actor = 'WHO', ability = 'Guard' },
         { at = 0, do = 'activate', actor = 'WHO', ability = 'Cast', fails = 'blocked' },
         { at = 0, do = 'activate', actor = 'WHO', ability = 'Leap', fails = 'blocked' },
         { at = 0, do = 'activate', actor = 'WHO', ability = 'Leap', fails = 'group' },
         { at = 0, do = 'activate', actor = 'WHO', ability = 'Zap', target = 'bob' },
         { at = 0, do = 'activate', actor = 'WHO', ability = 'Zap', fails = 'cost' },
         { at = 0, do = 'apply', actor = 'WHO', effect = 'Never', fails = 'chance' },
         { at = 0, do = 'apply', actor = 'WHO', effect = 'Steady' },
         { at = 0, do = 'apply', actor = 'WHO', effect = 'Stun', fails = 'immune' },
         { at = 0, do = 'apply', actor = 'WHO', effect = 'Might', stacks = 3 },
         { at = 0, do = 'apply', actor = 'WHO', effect = 'Might', fails = 'overflow' }",
    );
}

#[test]
fn apply_takes_a_source_a_level_and_caller_values() {
    passes(
        "{ at = 0, do = 'apply', actor = 'ann', effect = 'Hit', source = 'bob', level = 3, caller = { 'Data.Amount' = 5 } },
         { at = 0, do = 'expect', actor = 'ann', attribute = 'Health', equals = 83 }",
    );
}

#[test]
fn remove_takes_stacks_in_total_and_oldest_first() {
    passes(
        "{ at = 0, do = 'apply', actor = 'ann', effect = 'Might', stacks = 2 },
         { at = 1, do = 'apply', actor = 'ann', effect = 'Might', stacks = 3, source = 'bob' },
         { at = 1, do = 'expect', actor = 'ann', attribute = 'Power', equals = 15, base = 10 },
         { at = 1, do = 'remove', actor = 'ann', effect = 'Might', stacks = 3 },
         { at = 5.5, do = 'expect', actor = 'ann', effect = 'Might', stacks = 2 },
         { at = 5.5, do = 'remove', actor = 'ann', effect = 'Might' },
         { at = 5.5, do = 'expect', actor = 'ann', effect = 'Might', stacks = 0 }",
    );
}

#[test]
fn a_held_ability_restarts_before_the_entries_unless_it_is_released_on_that_tick() {
    passes_for_both(
        "{ at = 0, do = 'press', actor = 'WHO', input = 'Input.Fire' },
         { at = 0.5, do = 'expect', actor = 'WHO', ability = 'Shoot', commits = 2 },
         { at = 1, do = 'expect', actor = 'WHO', ability = 'Shoot', commits = 2 },
         { at = 1, do = 'release', actor = 'WHO', input = 'Input.Fire' },
         { at = 2, do = 'expect', actor = 'WHO', ability = 'Shoot', commits = 2 }",
    );
}

#[test]
fn a_press_can_choose_a_target_and_be_expected_to_fail() {
    passes(
        "{ at = 0, do = 'revoke', actor = 'ann', ability = 'Shoot' },
         { at = 0, do = 'activate', actor = 'ann', ability = 'Shoot', fails = 'not_granted' },
         { at = 0, do = 'grant', actor = 'ann', ability = 'Zap', input = 'Input.Fire' },
         { at = 0, do = 'press', actor = 'ann', input = 'Input.Fire', target = 'bob' },
         { at = 0, do = 'release', actor = 'ann', input = 'Input.Fire' },
         { at = 0, do = 'press', actor = 'ann', input = 'Input.Fire', fails = 'cost' },
         { at = 0, do = 'expect', actor = 'bob', attribute = 'Health', equals = 90 }",
    );
}

#[test]
fn confirm_and_cancel_input_answer_a_waiting_ability() {
    passes_for_both(
        "{ at = 0, do = 'activate', actor = 'WHO', ability = 'Aim' },
         { at = 1, do = 'cancel_input', actor = 'WHO' },
         { at = 1, do = 'expect', actor = 'WHO', ability = 'Aim', active = false, commits = 0 },
         { at = 1, do = 'activate', actor = 'WHO', ability = 'Aim' },
         { at = 2, do = 'confirm', actor = 'WHO' },
         { at = 2, do = 'expect', actor = 'WHO', ability = 'Aim', commits = 1 }",
    );
}

#[test]
fn an_event_carries_its_magnitude_and_source_and_counts_for_its_ancestors() {
    passes(
        "{ at = 0, do = 'send_event', actor = 'bob', tag = 'Event.Ping.Loud', magnitude = 2, source = 'ann' },
         { at = 0, do = 'expect', actor = 'ann', attribute = 'Health', equals = 92 },
         { at = 1, do = 'expect', actor = 'bob', event = 'Event', count = 1 },
         { at = 1, do = 'expect', actor = 'ann', event = 'Event', count = 0 }",
    );
}

#[test]
fn a_lasting_cue_counts_once_however_many_hold_it() {
    passes(
        "{ at = 0, do = 'apply', actor = 'ann', effect = 'Glow' },
         { at = 1, do = 'apply', actor = 'ann', effect = 'Glow' },
         { at = 2, do = 'expect', actor = 'ann', cue = 'Cue.Fire', added = 1, removed = 0 },
         { at = 3, do = 'apply', actor = 'ann', effect = 'Glow' },
         { at = 3, do = 'expect', actor = 'ann', cue = 'Cue.Fire', added = 2, removed = 1, executed = 0 }",
    );
}

#[test]
fn actors_are_set_up_in_file_order_as_their_keys_say() {
    let actors = "[scenario.actors]
        zed = { attribute_sets = ['Body'], tags = ['State.Stunned'], position = [1, 2, 3], team = 7, target = 'abe' }
        abe = { ability_sets = ['Kit'], attributes = { Power = 6 }, player = true }";
    let scenario = Scenario::from_toml(&format!("{CONTENT}{actors}")).unwrap();
    let (world, stage) = scenario.stage(RunOptions::new(), 1).unwrap();
    let [zed, abe] = stage.cast() else { panic!("two actors were declared") };
    assert_eq!((&*zed.name, zed.is_player, abe.is_player), ("zed", false, true));
    assert!(zed.id < abe.id);
    let (content, actor) = (scenario.content(), world.actor(zed.id).unwrap());
    assert!(actor.has_tag(content.tag("State.Stunned").unwrap()));
    assert_eq!(actor.position(), Some(prowess::Vec3::new(1.0, 2.0, 3.0)));
    assert_eq!(actor.team(), Some(prowess::Team(7)));
    assert_eq!(actor.chosen_targets(), [abe.id.into()]);
    assert_eq!(world.actor(abe.id).unwrap().attribute(content.find("Double").unwrap()), Some(12.0));
}
