//! When handlers run, what they know, and what they can change.

use prowess::*;

use crate::rig::{each, passes, play};

/// Adds `$2` to its holder's `n` at the moment `$1`.
const WATCH: &str = "
effects.Watch = { duration = 1, period = 0.4, execute_on_apply = false, stacking.by = 'target', handlers = [{ on = $1, steps = [{ do = 'set', variable = 'n', value = 'n + ($2)' }] }] }
abilities.Shoot.steps = [{ do = 'spawn', abilities = ['Bolt'], carries = ['Hit'], tags = ['Pet'], targetable = false }]
abilities.Bolt = { activation = 'spawn', steps = [{ do = 'fly', speed = 20, range = 9 }, { do = 'deliver' }] }
abilities.Proxy.steps = [{ do = 'cast', ability = 'Zap' }]
abilities.Dispel.steps = [{ do = 'remove', effect = 'Watch', from = 'target' }]
abilities.Double.steps = [{ do = 'apply', effect = 'Hit', to = 'target' }, { do = 'apply', effect = 'Hit', to = 'target' }]";

#[test]
fn an_effect_hears_the_moments_of_its_own_life() {
    each(
        WATCH,
        "0 ann apply Watch level=3, source='cat'; $3; 1.6 ann n $4",
        &[
            ["'apply'", "level + source.Power", "0 ann apply Watch", "33"],
            ["'restack'", "stacks", "0 ann apply Watch; 0 ann apply Watch", "5"],
            ["'tick'", "this.remaining", "", "0.8"],
            ["'expire'", "level", "", "3"],
            ["'expire'", "1", "0 ann remove Watch", "0"],
            ["'remove'", "1", "", "0"],
            ["'remove'", "event.source.Power", "0 bob activate Dispel target='ann'", "20"],
            ["'end'", "stacks", "", "1"],
            ["'end'", "source.Power", "0 ann remove Watch", "30"],
        ],
    );
}

#[test]
fn each_moment_has_its_magnitude_and_happens_to_one_side() {
    let (zap, kill) = ("0 ann activate Zap target='bob'", "0 bob apply Hit source='ann', level=10");
    each(
        WATCH,
        "0 ann apply Watch; 0 bob apply Watch; 0 ann apply Stun; $3; 0.5 ann n $4; 0.5 bob n $5",
        &[
            [
                "'before_hit_taken', attribute = 'Damage'",
                "event.magnitude + Health",
                zap,
                "0",
                "110",
            ],
            [
                "'before_hit_dealt', attribute = 'Damage'",
                "event.magnitude + target.Health",
                zap,
                "110",
                "0",
            ],
            ["'hit_taken', attribute = 'Damage'", "event.magnitude + Health", zap, "0", "100"],
            [
                "'hit_dealt', attribute = 'Damage'",
                "event.magnitude + target.Health",
                zap,
                "100",
                "0",
            ],
            ["'hit_dealt', attribute = 'Damage'", "1", "0 ann apply Hit", "0", "0"],
            ["'hit_taken', attribute = 'Drain'", "1", zap, "0", "0"],
            [
                "'hit_dealt', attribute = 'Damage'",
                "event.magnitude",
                "0 ann activate Shoot",
                "10",
                "0",
            ],
            ["'death', attribute = 'Health'", "event.magnitude", kill, "0", "100"],
            ["'kill', attribute = 'Health'", "event.magnitude", kill, "100", "0"],
            [
                "'kill', attribute = 'Health'",
                "1",
                "0 bob apply Hit level=9; 0 ann activate Shoot",
                "1",
                "0",
            ],
            ["'before_cast'", "event.magnitude + Mana", zap, "101", "0"],
            ["'cast'", "event.magnitude", zap, "20", "0"],
            ["'cast'", "1 + event.magnitude", "0 ann activate Strike", "1", "0"],
            [
                "'before_targeted'",
                "event.magnitude + Health",
                "0 ann activate Double target='bob'",
                "0",
                "101",
            ],
            ["'targeted'", "event.magnitude", "0 ann activate Double target='bob'", "0", "1"],
            ["'targeted'", "event.source.Power", "0 ann activate Shoot", "0", "10"],
            ["'targeted'", "1", "0 ann activate Zap target='ann'", "0", "0"],
            ["'before_effect_taken', effects = 'Hit'", "event.magnitude + Health", zap, "0", "101"],
            [
                "'before_effect_dealt', effects = 'Hit'",
                "event.magnitude + target.Health",
                zap,
                "101",
                "0",
            ],
            ["'effect_taken', effects = 'Hit'", "event.magnitude + Health", zap, "0", "91"],
            ["'effect_dealt', effects = 'Hit'", "event.magnitude + target.Health", zap, "91", "0"],
            [
                "'effect_lost'",
                "event.magnitude + has(event.effect, Stun)",
                "0 ann remove Stun; 0 bob remove Watch",
                "2",
                "0",
            ],
            [
                "'event', tag = 'Ping'",
                "event.magnitude",
                "0 ann send_event Ping.Loud magnitude=7; 0 bob send_event Fire magnitude=7",
                "7",
                "0",
            ],
            ["'change', attribute = 'Health'", "event.magnitude", zap, "0", "-10"],
        ],
    );
}

#[test]
fn the_event_names_its_parties() {
    let (taken, shoot) = ("'hit_taken', attribute = 'Damage'", "0 ann activate Shoot");
    let zap = "0 ann grant Zap level=2; 0 ann activate Zap target='bob'";
    each(
        WATCH,
        "0 bob apply Watch; $3; 0.5 bob n $4",
        &[
            [taken, "event.source.Power + event.target.Power + count(event.targets)", zap, "31"],
            [taken, "(event.instigator == instigator) + instigator.Power", shoot, "11"],
            [taken, "has(event.causer, Pet)", shoot, "1"],
            [taken, "event.point.x", shoot, "3.5"],
            [taken, "(event.ability == Zap) + event.ability.level", zap, "3"],
            [taken, "has(event.effect, Hit) + has(event, Ice) + has(event, Fire)", zap, "2"],
            [taken, "has(event, Pet)", "0 ann add_tag Pet; 0 bob apply Hit source='ann'", "1"],
            ["'effect_taken'", "event.duration + has(event, Debuff)", "0 bob apply Stun", "3"],
            [
                "'cast', abilities = 'Zap'",
                "event.triggered + target.Power",
                "0 bob activate Proxy target='cat'",
                "31",
            ],
            [
                "'cast'",
                "event.triggered + event.targets.Power",
                "0 bob activate Zap target='cat'",
                "30",
            ],
        ],
    );
}

#[test]
fn keys_narrow_when_a_handler_runs() {
    each(
        &WATCH
            .replace("$1", "'hit_taken', attribute = 'Damage', $1")
            .replace("$2", "level")
            .replace("duration = 1,", "duration = 9, active_while = '!Stunned',"),
        "0 bob apply Watch; $2; 0 ann activate Zap target='bob'; 0.3 ann activate Strike target='bob'; 0.6 ann activate Strike target='bob'; 0.6 bob n $3",
        &[
            ["abilities = 'Fire'", "", "2"],
            ["abilities = ['Zap']", "", "1"],
            ["effects = 'Harm'", "", "0"],
            ["only_if = 'Health < 85'", "", "2"],
            ["only_if = 'Fire'", "", "0"],
            ["chance = 0", "", "0"],
            ["cooldown = 0.5", "", "2"],
            ["cooldown = 0.5", "0 bob set_time_scale 2", "3"],
            ["chance = 1", "0 bob add_tag Stunned", "0"],
        ],
    );
}

#[test]
fn handlers_run_by_order_and_then_by_age() {
    passes(
        "effects.Late = { duration = 9, handlers = [{ on = 'event', tag = 'Ping', steps = [{ do = 'set', variable = 'n', value = '10 * n + level' }] }] }
         effects.Early = { duration = 9, handlers = [{ on = 'event', tag = 'Ping', order = -1, steps = [{ do = 'set', variable = 'n', value = '10 * n + level' }] }] }",
        "0 ann apply Late level=2; 0 ann apply Late level=3; 0 ann apply Early; 0 ann send_event Ping; 0 ann n 123",
    );
}

#[test]
fn a_handler_applies_from_its_effects_source_and_passes_over_its_own_doing() {
    each(
        "effects.Sting.modifiers = [{ attribute = 'Damage', value = 'source.Power' }]
         effects.Echo = { duration = 9, handlers = [{ on = 'hit_taken', attribute = 'Damage', steps = [{ do = $1 }] }] }",
        "0 ann apply Echo source='cat'; 0 ann apply Hit; 0 ann Health $2; 0 ann effect Echo stacks=$3",
        &[["'apply', effect = 'Sting'", "60", "1"], ["'apply', effect = 'Sting', by = 'self'", "80", "1"], ["'remove'", "90", "0"]],
    );
}

#[test]
fn deaths_chain() {
    passes(
        "effects.Bomb = { duration = 9, handlers = [{ on = 'death', attribute = 'Health', steps = [{ do = 'apply', effect = 'Hit', level = 10, to = 'within(self, 4.5) - self' }] }] }",
        "0 cat apply Bomb; 0 bob apply Bomb; 0 ann apply Bomb; 0 cat apply Hit level=10; 0 dan Health 0",
    );
}

/// `ann` casts `Main` at `bob`, and `$1` holds the handler.
#[track_caller]
fn changes(holder: &str, moment: &str, cases: &[[&str; 2]]) {
    each(
        &format!(
            "formulas = {{ cat = 'within(point(8, 1, 0), 1)', dan = 'within(point(0, 1, 3), 1)' }}
             effects.Guard = {{ duration = 9, handlers = [{{ on = {moment}, steps = [{{ do = $1 }}] }}] }}
             effects.Proof = {{ duration = 9, reactions = [{{ attribute = 'Damage', source_if = 'Fire', scale = 0.5, order = 1 }}] }}
             abilities.Main = {{ cost.Mana = 5, steps = [{{ do = 'commit' }}, {{ do = 'apply', effect = 'Hit', to = 'target' }}, {{ do = 'apply', effect = 'Might', to = 'target' }}] }}"
        ),
        &format!("0 bob apply Proof; 0 {holder} apply Guard; 0 ann activate Main target='bob'; $2"),
        cases,
    );
}

#[test]
fn a_hit_is_changed_by_either_side() {
    for (holder, side) in [("bob", "taken"), ("ann", "dealt")] {
        changes(
            holder,
            &format!("'before_hit_{side}', attribute = 'Damage'"),
            &[
                ["'veto'", "0 bob Health 100; 0 bob Power 21"],
                ["'scale', by = 3", "0 bob Health 70"],
                ["'scale', by = -1", "0 bob Health 100"],
                ["'alter', magnitude = 4", "0 bob Health 96"],
                ["'alter', tags = ['Fire']", "0 bob Health 95"],
                ["'redirect', to = 'cat'", "0 bob Health 100; 0 cat Health 90"],
                ["'redirect', to = 'cat - cat'", "0 bob Health 90"],
                [
                    "'redirect', to = 'cat + dan', share = 0.6",
                    "0 bob Health 96; 0 cat Health 97; 0 dan Health 97",
                ],
                ["'convert', tags = ['Fire'], share = 0.4", "0 bob Health 92"],
                ["'convert', attribute = 'Drain', share = 0.4", "0 bob Health 94; 0 bob Mana 96"],
            ],
        );
    }
}

#[test]
fn an_effect_is_changed_by_either_side() {
    for (holder, side) in [("bob", "taken"), ("ann", "dealt")] {
        changes(
            holder,
            &format!("'before_effect_{side}', effects = 'Might'"),
            &[
                ["'veto'", "0 bob Power 20; 0 bob Health 90"],
                ["'scale', by = 3", "0 bob Power 23"],
                [
                    "'alter', level = 2, stacks = 3, duration = 7",
                    "0 bob Power 26; 0 bob effect Might stacks=3, remaining=7",
                ],
                ["'redirect', to = 'cat + dan'", "0 bob Power 20; 0 cat Power 31; 0 dan Power 21"],
                ["'redirect', to = 'target'", "0 bob Power 21"],
                ["'convert', effect = 'Stun'", "0 bob Power 20; 0 bob tags Stunned"],
            ],
        );
        changes(
            holder,
            &format!("'before_effect_{side}', effects = 'Hit'"),
            &[["'alter', tags = ['Fire']", "0 bob Health 95"]],
        );
    }
}

#[test]
fn a_cast_is_changed_by_its_caster() {
    changes(
        "ann",
        "'before_cast'",
        &[
            ["'scale', by = 3", "0 bob Health 70; 0 bob Power 23"],
            ["'alter', level = 2", "0 bob Health 80; 0 bob Power 22"],
            ["'redirect', to = 'cat'", "0 bob Health 100; 0 cat Health 90"],
        ],
    );
    each(
        "effects.Guard = { duration = 9, handlers = [{ on = 'before_cast', abilities = 'Zap', steps = [{ do = $1 }] }] }",
        "0 ann apply Guard; 0 ann activate Zap target='bob', fails='blocked'; 0 ann Mana 100; 0 ann ability Zap cooldown=0; 0 bob Health $2",
        &[["'veto'", "100"], ["'convert', ability = 'Strike'", "90"]],
    );
}

#[test]
fn a_target_turns_a_whole_run_away() {
    changes(
        "bob",
        "'before_targeted'",
        &[
            ["'veto'", "0 bob Health 100; 0 bob Power 20; 0 ann Mana 95"],
            ["'redirect', to = 'cat'", "0 bob Health 100; 0 cat Health 90; 0 cat Power 31"],
        ],
    );
}

#[test]
fn a_target_turns_away_every_step_that_acts_on_it() {
    let steps = [
        "'send_event', tag = 'Ping', to = 'target'",
        "'set', variable = 'n', on = 'target', value = 5",
        "'grant', ability = 'Zap', to = 'target'",
        "'revoke', abilities = '*', from = 'target'",
        "'turn', on = 'target', by = 90",
        "'remove', effect = 'effects(target)'",
        "'cast', ability = 'Strike', by = 'target'",
    ];
    for step in steps {
        passes(
            &format!(
                "effects.Guard = {{ duration = 9, handlers = [
                    {{ on = 'before_targeted', steps = [{{ do = 'set', variable = 'n', value = 'n + 1' }}, {{ do = 'veto' }}] }},
                    {{ on = 'event', tag = 'Ping', steps = [{{ do = 'set', variable = 'n', value = 9 }}] }},
                 ] }}
                 abilities.Main.steps = [{{ do = {step} }}]"
            ),
            "0 bob apply Guard; 0 ann activate Main target='bob'; 0 bob n 1; 0 bob effect Guard stacks=1",
        );
    }
}

#[test]
fn a_handler_runs_after_the_scales_and_before_the_absorbs_of_its_order() {
    each(
        "effects.Watch = { duration = 9, handlers = [{ on = 'before_hit_taken', attribute = 'Damage', order = $1, steps = [{ do = 'set', variable = 'n', value = 'event.magnitude' }] }] }
         effects.Ward = { duration = 9, reactions = [{ attribute = 'Damage', absorb = 2 }, { attribute = 'Damage', scale = 0.5 }] }",
        "0 ann apply Watch; 0 ann apply Ward; 0 ann apply Hit; 0 ann n $2",
        &[["-1", "10"], ["0", "5"], ["1", "3"]],
    );
}

#[test]
fn a_split_hit_meets_only_what_the_whole_had_yet_to_pass() {
    passes(
        "effects.Split = { duration = 9, handlers = [{ on = 'before_hit_taken', attribute = 'Damage', order = 1, steps = [{ do = 'convert', share = 0.5, tags = ['Fire'] }] }] }
         effects.Ward = { duration = 9, reactions = [{ attribute = 'Damage', scale = 2 }, { attribute = 'Damage', absorb = 1, order = 2 }] }",
        "0 ann apply Split; 0 ann apply Ward; 0 ann apply Hit; 0 ann Health 82",
    );
}

#[test]
fn an_ability_that_an_event_starts_reads_its_parties() {
    passes(
        "abilities.Main = { triggers = [{ event = 'Ping' }], steps = [{ do = 'set', variable = 'n', value = 'event.source.Power + instigator.Power + event.target.Power' }] }",
        "0 ann grant Main; 0 ann send_event Ping source='cat'; 0 ann n 70",
    );
}

#[test]
fn a_handler_may_take_away_what_it_was_called_about() {
    let moments = [
        "'before_hit_taken', attribute = 'Damage'",
        "'before_hit_dealt', attribute = 'Damage'",
        "'hit_taken', attribute = 'Damage'",
        "'before_cast'",
        "'cast'",
        "'before_targeted'",
        "'targeted'",
        "'before_effect_taken'",
        "'before_effect_dealt'",
        "'effect_taken'",
        "'effect_lost'",
        "'change', attribute = 'Health'",
    ];
    let steps = [
        "'despawn'",
        "'remove'",
        "'remove', effect = 'effects(self) + effects(event.source) + effects(event.target)'",
        "'cancel', tags = ['Buff']",
        "'revoke', abilities = '*', from = 'self + event.source'",
        "'cast', ability = 'Vanish', by = 'event.source + event.target'",
        "'cast', ability = 'Quit', by = 'event.source'",
        "'transfer', effect = 'this', to = 'event.source + event.target'",
    ];
    for (moment, step) in moments.into_iter().flat_map(|moment| steps.map(|step| (moment, step))) {
        let content = format!(
            "effects.Trap = {{ duration = 9, handlers = [{{ on = {moment}, steps = [{{ do = 'set', variable = 'n', on = 'within(point(8, 1, 0), 1)', value = 1 }}, {{ do = {step} }}] }}] }}
             abilities.Vanish.steps = [{{ do = 'despawn' }}]
             abilities.Quit.cancels = ['Buff']
             abilities.Give.steps = [{{ do = 'grant', ability = 'Main', input = 'Input.A' }}]
             abilities.Main = {{ tags = ['Buff'], cooldown = 1, steps = [
               {{ do = 'commit' }}, {{ do = 'apply', effect = 'Hit', to = 'target' }}, {{ do = 'apply', effect = 'Might', to = 'target' }}, {{ do = 'remove', effect = 'Stun', from = 'target' }},
             ] }}"
        );
        let (mut game, [ann, bob, cat, _]) =
            play(&content, "0 ann activate Give; 0 bob apply Stun");
        let (trap, main) = (Spec::new(game.id("Trap")), game.id::<AbilityId>("Main"));
        let main = game.actor(ann).ability(main).unwrap().handle();
        _ = [ann, bob].map(|actor| game.edit(actor).apply(&trap));
        _ = game.world.actor_mut(ann).and_then(|mut ann| ann.activate_on(main, &[bob.into()]));
        game.world.step();
        assert_eq!(
            (game.actor(cat).variable("n"), game.world.events().faults()),
            (Some(1.0), &[][..]),
            "{moment} {step}"
        );
        game.assert_saves_exactly();
    }
}
