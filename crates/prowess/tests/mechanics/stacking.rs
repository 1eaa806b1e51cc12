//! The keys that settle a restack or a rivalry, and the input queue.

use prowess::EventKind;

use crate::rig::{each, passes, play};

#[test]
fn a_restack_settles_time_and_strength() {
    each(
        "effects.Rot = { duration = 'level', modifiers = [{ attribute = 'Power', value = 'level' }], stacking = { by = 'target', $1 } }",
        "0 ann apply Rot level=5; 1 ann apply Rot level=2$2; 1 ann effect Rot remaining=$3; 1 ann Power $4",
        &[
            ["duration = 'refresh'", "", "2", "14"],
            ["duration = 'keep'", "", "4", "14"],
            ["duration = 'extend'", "", "6", "14"],
            ["duration = 'longer'", "", "4", "14"],
            ["carry_over = 1", "", "3", "14"],
            ["carry_over = 9", "", "6", "14"],
            ["weaker = 'join', duration = 'keep'", "", "4", "20"],
            ["weaker = 'refuse'", ", fails='weaker'", "4", "15"],
            ["timers = 'own'", "", "4", "17"],
            ["timers = 'own', limit = 1", "", "2", "12"],
            ["timers = 'own', limit = 1, overflow = 'deny'", ", fails='overflow'", "4", "15"],
        ],
    );
}

#[test]
fn the_strongest_of_a_tag_is_active_and_the_oldest_wins_a_tie() {
    passes(
        "effects.A = { duration = 1, strongest = 'Buff', strength = 5, grant_tags = ['Fire'] }
         effects.B = { duration = 2, strongest = 'Buff', grant_tags = ['Ice'] }",
        "0 ann apply A; 0 ann apply B level=5; 0 ann tags Fire&!Ice; 0 bob apply A; 0 bob apply B level=6; 0 bob tags Ice&!Fire
         0.5 bob remove B; 0.5 bob tags Fire; 1 ann tags Ice&!Fire",
    );
}

#[test]
fn a_partial_tick_is_paid_on_expiry_only() {
    passes(
        "effects.Rot = { duration = 1.25, period = 0.5, partial_tick = true, execute_on_apply = false, modifiers = [{ attribute = 'Damage', value = 10 }] }",
        "0 ann apply Rot; 0 bob apply Rot; 1.2 bob remove Rot; 1.3 ann Health 75; 1.3 bob Health 80",
    );
}

#[test]
fn a_queued_press_fires_when_its_lock_ends_in_time() {
    each(
        "settings.input_queue = 0.5
         effects.Daze = { duration = 1, grant_tags = ['Stunned'] }
         abilities.Lock = { $1, steps = [{ do = 'commit' }, { do = 'wait', seconds = 1 }] }
         abilities.Main = { tags = ['Fire'], requires = '!Stunned', group = 'replaceable', cooldown = { duration = 9, tags = ['Ice'] }, steps = [{ do = 'commit' }] $2 }",
        "0 ann grant Main input='Input.A'; 0 ann activate Lock; $3 ann press Input.A; 0.9 ann ability Main commits=0; 1.5 ann ability Main commits=$4; $5",
        &[
            ["owned_tags = ['Stunned']", "", "0.6", "1", "1.5 ann ability Main cooldown=8.5"], ["blocks = ['Fire']", "", "0.6", "1", ""],
            ["group = 'blocking'", "", "0.6", "1", ""], ["cooldown = { duration = 1, tags = ['Ice'] }", "", "0.6", "1", ""],
            ["blocks = ['Fire']", "", "0.4", "0", ""], ["blocks = ['Fire']", ", queue = 0.7", "0.4", "1", ""], ["blocks = ['Fire']", ", queue = 0", "0.8", "0", ""],
        ],
    );
}

#[test]
fn a_queued_press_is_reported_as_refused_only_when_its_time_runs_out() {
    let (mut game, [ann, ..]) = play(
        "abilities.Main = { queue = 0.3, steps = [{ do = 'wait', seconds = 9 }] }",
        "0 ann grant Main input='Input.A'; 0 ann activate Main",
    );
    let input = game.id("Input.A");
    game.edit(ann).press(input).unwrap();
    let refusals = [0.2, 0.6].map(|seconds| {
        game.run_until(seconds);
        game.world
            .events()
            .iter()
            .filter(|it| matches!(it.kind, EventKind::AbilityRefused { .. }))
            .count()
    });
    assert_eq!(refusals, [0, 1]);
}
