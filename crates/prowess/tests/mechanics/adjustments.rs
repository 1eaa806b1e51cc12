//! What `adjusts` changes, and for how long.

use crate::rig::{each, passes};

const BOLT: &str = "abilities.Bolt = { tags = ['Fire'], params.amount = 10, steps = [{ do = 'apply', effect = 'Harm', to = 'target' }] }";

#[test]
fn adjustments_pick_definitions_and_combine_as_modifiers_do() {
    each(
        &format!(
            "{BOLT}\neffects.Gem = {{ duration = 9, stacking.by = 'target', adjusts = [{{ $1 }}] }}"
        ),
        "0 ann apply Gem stacks=2; 0 ann activate Bolt target='bob'; 0 bob Health $2",
        &[
            ["abilities = 'Bolt', add.amount = 3", "84"],
            ["abilities = 'Fire & !Ice', multiply.amount = 1.5", "80"],
            ["abilities = ['Zap', 'Fire'], compound.amount = 1.5", "77.5"],
            ["abilities = '*', divide.amount = 1.5", "95"],
            ["abilities = '*', add.amount = 1, multiply.amount = 1.5, add_final.amount = 1", "74"],
            ["abilities = '*', add.amount = 1, override.amount = 7", "93"],
            ["abilities = 'Ice', add.amount = 3", "90"],
            ["effects = 'Harm', add.amount = 3", "84"],
            ["effects = 'Harm', abilities = 'Ice', add.amount = 3", "90"],
            ["effects = 'Harm', abilities = 'Fire', add.amount = 3", "84"],
            ["effects = '*', on = 'taken', add.amount = 3", "90"],
            ["abilities = '*', only_if = 'Health < 50', add.amount = 3", "90"],
            ["abilities = '*', only_if = '!Ice', add.amount = 'Power'", "70"],
        ],
    );
}

#[test]
fn each_built_in_name_changes_its_number() {
    each(
        "effects.Gem = { duration = 9, adjusts = [{ $1 }] }
         effects.Drip = { duration = 1, period = 0.5, execute_on_apply = false, modifiers = [{ attribute = 'Damage', value = 1 }] }
         effects.Heap = { duration = 9, stacking = { by = 'target', limit = 2 } }
         effects.Glow = { duration = 9, aura = { effect = 'Lit', range = 3, side = 'enemies' } }
         effects.Lit = { duration = 'infinite', grant_tags = ['Fire'] }
         abilities.Main.steps = [$2]",
        "0 ann apply Gem; 0 ann activate Main target='bob'; $3",
        &[
            ["abilities = 'Zap', multiply = { cost = 0.5, cooldown = 0.5 }", "", "0 ann activate Zap; 0 ann Mana 90; 0 ann ability Zap cooldown=2"],
            ["abilities = 'Zap', add.charges = 1", "", "0 ann activate Zap; 0 ann activate Zap; 0 ann activate Zap fails='cooldown'"],
            ["abilities = 'Zap', add.cooldown_rate = 3", "", "0 ann activate Zap; 0.9 ann activate Zap fails='cooldown'; 1 ann activate Zap"],
            ["abilities = 'Main', add.level = 1", "{ do = 'apply', effect = 'Hit' }", "0 ann Health 80"],
            ["effects = 'Hit', add.level = 2", "{ do = 'apply', effect = 'Hit' }", "0 ann Health 70"],
            ["abilities = 'Main', add.range = 2", "{ do = 'target', shape = 'radius', range = 2.5, into = 'k' }, { do = 'set', variable = 'n', value = 'k' }", "0 ann n 2"],
            ["abilities = 'Main', add.area = 4", "{ do = 'target', area = 0.5, into = 'k' }, { do = 'set', variable = 'n', value = 'k' }", "0 ann n 2"],
            ["abilities = 'Main', add.range = 2", "{ do = 'teleport', to = 'target', range = 1 }", "0 ann position [3,1,0]"],
            ["abilities = 'Main', add.range = 2", "{ do = 'push', distance = 1, seconds = 0.5 }", "0.5 bob position [7,1,0]"],
            ["abilities = 'Main', add.range = 2", "{ do = 'fly', speed = 10, range = 1 }", "0.5 ann position [3,1,0]"],
            ["abilities = 'Main', add.area = 3", "{ do = 'fly', speed = 10, range = 9, radius = 0.1, side = 'other_allies' }, { do = 'apply', effect = 'Hit', to = 'target' }", "0 dan move [5,1,3]; 1 dan Health 90"],
            ["effects = 'Glow', add.range = 2", "{ do = 'apply', effect = 'Glow' }", "0 bob tags Fire"],
            ["abilities = 'Main', add.range = 2", "{ do = 'apply', effect = 'Glow' }", "0 bob tags !Fire"],
            ["abilities = 'Main', multiply.duration = 2", "{ do = 'apply', effect = 'Stun', duration = 3 }", "0 ann effect Stun remaining=6"],
            ["abilities = 'Main', multiply.duration = 2", "{ do = 'spawn', tags = ['Pet'], lifetime = 0.5 }", "0.9 ann summons Pet count=1; 1 ann summons Pet count=0"],
            ["effects = 'Drip', multiply.period = 0.5", "{ do = 'apply', effect = 'Drip' }", "1 ann Health 96"],
            ["effects = 'Buff', multiply.magnitude = 3", "{ do = 'apply', effect = 'Might' }", "0 ann Power 13"],
            ["effects = 'Heap', add.limit = 1", "{ do = 'apply', effect = 'Heap', stacks = 9 }", "0 ann effect Heap stacks=3"],
        ],
    );
}

#[test]
fn a_parameter_with_a_built_in_name_is_adjusted_instead() {
    passes(
        "effects.Gem = { duration = 9, adjusts = [{ abilities = '*', multiply.cost = 2 }] }
         abilities.Main = { params.cost = 5, cost.Mana = 'cost + 1', steps = [{ do = 'commit' }] }",
        "0 ann apply Gem; 0 ann activate Main; 0 ann Mana 89",
    );
}

#[test]
fn runs_and_effects_keep_their_adjustments_but_a_spawn_ability_follows_them() {
    passes(
        "effects.Gem = { duration = 0.5, adjusts = [{ abilities = '*', add.amount = 5 }] }
         effects.Boon = { duration = 9, modifiers = [{ attribute = 'Power', value = 'amount' }] }
         abilities.Main = { params.amount = 1, steps = [{ do = 'apply', effect = 'Boon' }, { do = 'wait', seconds = 1 }, { do = 'apply', effect = 'Harm' }] }
         abilities.Mind = { activation = 'spawn', params.amount = 1, steps = [{ do = 'loop', steps = [{ do = 'set', variable = 'n', value = 'amount' }, { do = 'wait', seconds = 0.2 }] }] }",
        "0 ann grant Mind; 0 ann n 1; 0 ann apply Gem; 0 ann activate Main; 0.3 ann n 6; 1 ann n 1; 1 ann Health 94; 1 ann Power 16",
    );
}

#[test]
fn an_effect_is_adjusted_by_its_ability_then_its_source_then_its_target() {
    each(
        &format!("{BOLT}
         abilities.Mind = {{ extends = 'Bolt', activation = 'spawn' }}
         abilities.Call.steps = [{{ do = 'spawn', abilities = ['Mind'] }}]
         effects.Gem = {{ duration = 9, adjusts = [{{ abilities = '*', add.amount = 2 }}, {{ effects = 'Harm', multiply.amount = 3 }}] }}
         effects.Ward = {{ duration = 9, adjusts = [{{ effects = '*', on = 'taken', add.amount = -1 }}] }}"),
        "0 ann apply Gem; 0 bob apply Ward; 0 ann activate $1 target='bob'; 0.1 bob Health 65",
        &[["Bolt"], ["Call"]],
    );
}

#[test]
fn a_passive_follows_an_adjustment_that_comes_and_goes() {
    each(
        "effects.Gem = { duration = 1, adjusts = [{ $1 }] }
         effects.Vigour = { duration = 'infinite', params.amount = 3, modifiers = [{ attribute = 'Power', value = 'amount * level' }] }",
        "0 ann apply Vigour level=2; 0 ann Power 16; 0 ann apply Gem; 0 ann Power $2; 1 ann Power 16",
        &[
            ["effects = 'Vigour', add.amount = 1", "18"],
            ["effects = 'Vigour', add.level = 1", "19"],
            ["effects = 'Vigour', override.level = 5", "25"],
            ["effects = '*', on = 'taken', multiply.magnitude = 2", "22"],
        ],
    );
}

#[test]
fn a_passives_handlers_and_period_follow_too() {
    passes(
        "effects.Gem = { duration = 'infinite', adjusts = [{ effects = ['Spikes', 'Drip'], multiply = { amount = 2, period = 0.5 } }] }
         effects.Spikes = { duration = 'infinite', params.amount = 3, handlers = [{ on = 'hit_taken', attribute = 'Damage', steps = [{ do = 'apply', effect = 'Harm', to = 'event.source' }] }] }
         effects.Drip = { duration = 'infinite', period = 1, execute_on_apply = false, modifiers = [{ attribute = 'Mana', value = 1 }] }",
        "0 ann apply Spikes; 0 ann apply Drip; 0 ann apply Gem; 0 bob activate Strike target='ann'; 0 bob Health 94; 2 ann Mana 104",
    );
}

#[test]
fn a_passive_keeps_what_handlers_and_steps_did_to_it_and_never_adjusts_itself() {
    passes(
        "effects.Gem = { duration = 'infinite', modifiers = [{ attribute = 'Mana', value = 'level' }], adjusts = [{ effects = '*', add.level = 'level' }] }
         effects.Double = { duration = 9, handlers = [{ on = 'before_effect_taken', effects = 'Vigour', steps = [{ do = 'scale', by = 2 }] }] }
         effects.Vigour = { duration = 'infinite', modifiers = [{ attribute = 'Power', value = 'level' }] }
         abilities.Grow.steps = [{ do = 'change_effect', effect = 'Vigour', level = 'it.level + 3' }]",
        "0 ann apply Double; 0 ann apply Vigour; 0 ann apply Gem; 0 ann Power 14; 0 ann Mana 101
         0 ann activate Grow; 0 ann Power 20; 0 ann remove Gem; 0 ann Power 18",
    );
}

#[test]
fn an_endless_effect_on_another_keeps_its_adjustments() {
    passes(
        "effects.Gem = { duration = 1, adjusts = [{ effects = 'Curse', multiply.magnitude = 2 }] }
         effects.Curse = { duration = 'infinite', modifiers = [{ attribute = 'Power', value = -1 }] }",
        "0 ann apply Gem; 0 bob apply Curse source='ann'; 1 bob apply Gem; 1 bob Power 18",
    );
}

#[test]
fn what_an_aura_gives_follows_the_adjustments_of_both_parties() {
    each(
        "effects.Gem = { duration = 1, adjusts = [{ $2 }] }
         effects.Glow = { duration = 'infinite', params.amount = 3, aura = { effect = 'Lit', range = 5, side = 'enemies' } }
         effects.Lit = { duration = 'infinite', modifiers = [{ attribute = 'Power', value = 'amount * level' }] }",
        "0 ann apply Glow; 0 bob Power 23; 0 $1 apply Gem; 0 bob Power $3; 1 bob Power 23",
        &[
            ["ann", "effects = 'Glow', add.amount = 1", "24"],
            ["ann", "effects = 'Lit', add.amount = 1", "24"],
            ["ann", "effects = ['Glow', 'Lit'], add.level = 1", "29"],
            ["bob", "effects = 'Lit', on = 'taken', multiply.magnitude = 2", "26"],
        ],
    );
}

#[test]
fn a_spawn_ability_passes_changes_on_to_its_passives() {
    each(
        "effects.Gem = { duration = 1, adjusts = [{ abilities = 'Mind', $1 }] }
         effects.Vigour = { duration = 'infinite', modifiers = [{ attribute = 'Power', value = 'amount * level' }] }
         abilities.Mind = { activation = 'spawn', params.amount = [3, 5], steps = [{ do = 'apply', effect = 'Vigour', until_end = true, $2 }, { do = 'wait', seconds = 'infinite' }] }",
        "0 ann grant Mind; 0 ann apply Gem; 0 ann Power $3; 1 ann Power $4",
        &[
            ["add.amount = 1", "", "14", "13"],
            ["add.level = 1", "", "20", "13"],
            ["multiply.magnitude = 2", "", "16", "13"],
            ["add.amount = 1", "params.amount = 7", "17", "17"],
        ],
    );
}

#[test]
fn a_passives_effect_follows_whatever_has_changed_since_and_whether_or_not_it_still_runs() {
    each(
        "effects.Gem = { duration = 2, adjusts = [{ abilities = 'Mind', multiply.amount = 2, add.level = 1 }] }
         effects.Drain.modifiers = [{ attribute = 'Mana', value = -10 }]
         effects.Vigour = { duration = 'infinite', modifiers = [{ attribute = 'Power', value = 'amount * level' }] }
         effects.Spark.on_apply = ['Vigour']
         abilities.Mind = { activation = 'spawn', params.amount = $1, steps = [{ do = 'apply', effect = $2 }, $3] }",
        "0 ann grant Mind; 0 ann apply Gem; 0 ann Power $4; 1 ann apply Drain; 2 ann Power $5",
        &[
            ["'Mana / 10'", "'Vigour'", "{ do = 'wait', seconds = 'infinite' }", "50", "19"],
            ["3", "'Vigour'", "", "22", "13"],
            ["3", "'Spark'", "", "22", "13"],
            ["3", "'Vigour', level = 1", "", "16", "13"],
            ["3", "'Vigour', params.amount = 3", "", "16", "13"],
            ["3", "'Spark', level = 1, params.amount = 3", "", "13", "13"],
        ],
    );
}

#[test]
fn an_adjustment_that_reads_what_a_passive_changes_acts_on_it_once() {
    each(
        "effects.Gem = { duration = 'infinite', adjusts = [{ effects = 'Vigour', $1 }] }
         effects.Vigour = { duration = 'infinite', modifiers = [{ attribute = 'Power', value = 10 }] }",
        "0 ann apply Vigour; 0 ann apply Gem; 1 ann Power $2",
        &[
            ["only_if = 'Power < 25', multiply.magnitude = 2", "30"],
            ["multiply.magnitude = '1 + Power / 40'", "25"],
        ],
    );
}

#[test]
fn a_passive_loses_the_stacks_that_a_lost_adjustment_allowed() {
    passes(
        "effects.Gem = { duration = 1, adjusts = [{ effects = 'Soul', add.limit = 2 }] }
         effects.Soul = { duration = 'infinite', stacking = { by = 'target', limit = 2 }, modifiers = [{ attribute = 'Power', value = 1 }] }",
        "0 ann apply Gem; 0 ann apply Soul stacks=4; 0 ann Power 14; 1 ann Power 12",
    );
}
