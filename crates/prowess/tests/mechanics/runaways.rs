//! Content that would never stop, or whose numbers make no sense.

use prowess::*;

use crate::rig::{each, play};

#[test]
fn what_sets_itself_off_ends_in_a_fault() {
    let cases = [
        "abilities.Main = { instancing = 'many', steps = [{ do = 'cast', ability = 'Main' }] }",
        "abilities.Main = { instancing = 'restart', steps = [{ do = 'cast', ability = 'Main' }, { do = 'wait', seconds = 1 }] }",
        "abilities.Main = { instancing = 'many', on_end = [{ do = 'cast', ability = 'Main', by = 'target', at = 'self' }] }",
        "abilities.Main.steps = [{ do = 'apply', effect = 'Loop' }]
         effects.Loop.handlers = [{ on = 'apply', steps = [{ do = 'apply', effect = 'Loop' }] }]",
        "abilities.Main.steps = [{ do = 'apply', effect = 'Loop' }]
         effects.Loop = { duration = 1, handlers = [{ on = 'apply', steps = [{ do = 'remove' }] }, { on = 'end', steps = [{ do = 'apply', effect = 'Loop' }] }] }",
        "abilities.Main.steps = [{ do = 'apply', effect = 'Loop' }]
         effects.Loop.handlers = [{ on = 'apply', steps = [{ do = 'loop', steps = [] }] }]",
    ];
    for content in cases {
        let (mut game, [ann, bob, ..]) = play(content, "0 ann grant Main; 0 bob grant Main");
        let main: AbilityId = game.id("Main");
        let handle = game.actor(ann).ability(main).unwrap().handle();
        _ = game.edit(ann).activate_on(handle, &[bob.into()]);
        let faults = game.world.events().faults();
        assert!(
            faults
                .iter()
                .any(|it| matches!(it.fault, Fault::RunawayReactions | Fault::EndlessLoop(_))),
            "{content}: {faults:?}"
        );
        game.world.step();
        game.assert_saves_exactly();
    }
}

#[test]
fn two_actors_that_pass_something_back_and_forth_each_do_so_once() {
    each(
        "formulas.other = 'within(point(2, 1, 0), 2.5) - self'
         effects.Pass = { duration = 9, handlers = [{ on = $1, steps = [{ do = $2 }] }] }",
        "0 ann apply Pass; 0 bob apply Pass; 0 cat activate Strike target='bob'; 0 ann Health $3; 0 bob Health $4",
        &[
            ["'before_hit_taken', attribute = 'Damage'", "'redirect', to = 'other'", "90", "100"],
            ["'before_effect_taken', effects = 'Hit'", "'redirect', to = 'other'", "90", "100"],
            ["'before_effect_taken', effects = 'Hit'", "'convert', effect = 'Hit'", "100", "90"],
            ["'before_targeted'", "'redirect', to = 'other'", "100", "100"],
            [
                "'hit_taken', attribute = 'Damage'",
                "'apply', effect = 'Hit', to = 'other'",
                "90",
                "90",
            ],
        ],
    );
}

/// Each is what no designer means, in every place that takes a number.
const NONSENSE: [&str; 6] = [
    "0 / (Power - Power)",
    "1e308 * level",
    "-1e308 * level",
    "3e38 * level",
    "-level",
    "0 * level",
];

#[test]
fn no_number_breaks_the_state() {
    let steps = [
        "'dash', speed = '$', seconds = 1",
        "'dash', speed = 1, seconds = '$'",
        "'push', distance = '$', seconds = 1",
        "'pull', speed = 1, gap = '$'",
        "'teleport', to = 'point($, 1, $)'",
        "'teleport', to = 'ahead(self, $, $)', range = '$'",
        "'turn', by = '$'",
        "'turn', toward = 'point($, $, 0)'",
        "'fly', speed = '$'",
        "'fly', speed = 1, range = '$', radius = '$'",
        "'fly', speed = 1, homing = '$'",
        "'fly', speed = '$', to = 'target'",
        "'set', variable = 'spots', value = 'toward(self, target, $) + point($, 0, 0)'",
        "'set', variable = 'seen', value = 'first(within(self, $), $)'",
        "'set', variable = 'n', value = 'sum(within(self, 9), $)'",
        "'set', variable = 'threat', for = 'target', value = '$'",
        "'set', variable = 'n', value = 'count(sort(within(self, 9), $)) + distance(self, point($, $, 0)) + angle(self, point($, 0, $))'",
        "'change_effect', effect = 'Might', level = '$'",
        "'change_effect', effect = 'Might', stacks = '$'",
        "'change_effect', effect = 'Might', remaining = '$'",
        "'remove', effect = 'Might', sort = '$', most = '$'",
        "'cast', ability = 'Zap', level = '$'",
        "'grant', ability = 'Zap', level = '$'",
        "'cast', ability = 'Zap' }, { do = 'change_cooldown', ability = 'Zap', by = '$'",
        "'spawn', count = 3, spread = '$'",
        "'apply', effect = 'Harm', params.amount = '$'",
    ];
    let handlers = [
        "'before_hit_taken', attribute = 'Damage', cooldown = '$', steps = [{ do = 'scale', by = '$' }, { do = 'redirect', to = 'event.source', share = '$' }]",
        "'before_effect_taken', steps = [{ do = 'alter', level = '$', stacks = '$', duration = '$' }]",
        "'before_effect_taken', steps = [{ do = 'scale', by = '$' }]",
        "'before_cast', steps = [{ do = 'alter', level = '$' }, { do = 'scale', by = '$' }]",
    ];
    let names = [
        "cost",
        "cooldown",
        "charges",
        "cooldown_rate",
        "level",
        "duration",
        "magnitude",
        "limit",
        "amount",
    ];
    let held =
        (handlers.map(|it| format!("handlers = [{{ on = {it} }}]")).into_iter()).chain(names.map(
            |it| format!("adjusts = [{{ abilities = '*', add.{it} = '$', compound.{it} = '$' }}]"),
        ));
    let cast = "'cast', ability = 'Zap', at = 'self' }, { do = 'apply', effect = 'Might'";
    let cases = steps
        .map(|step| (step, "hidden = true".into()))
        .into_iter()
        .chain(held.map(|keys| (cast, keys)));
    for (step, keys) in cases {
        for number in NONSENSE {
            let content = format!("abilities.Main.steps = [{{ do = {step} }}]\neffects.Gem = {{ duration = 9, {keys} }}").replace('$', number);
            // A failure shows this, to say which case it was.
            println!("{content}");
            let (mut game, [ann, bob, ..]) = play(&content, "0 ann apply Might");
            let (main, gem) = (game.grant(ann, "Main"), Spec::new(game.id("Gem")));
            _ = game.edit(ann).apply(&gem);
            _ = game.edit(ann).activate_on(main, &[bob.into()]);
            game.assert_saves_exactly();
            game.run_until(0.3);
            game.assert_saves_exactly();
        }
    }
}
