//! The steps that loop over lists, search, and act on effects and abilities.

use crate::rig::{each, passes};

#[test]
fn for_each_takes_its_list_as_it_was() {
    each(
        "formulas.foes = 'enemies(within(self, 20))'
         abilities.Main.steps = [$1]",
        "0 ann activate Main target='dan'; 0.5 cat move [50,1,0]; 2 ann n $2",
        &[
            [
                "{ do = 'for_each', steps = [{ do = 'set', variable = 'n', value = 'it.Power' }] }",
                "20",
            ],
            [
                "{ do = 'for_each', in = 'foes', into = 'lap', steps = [{ do = 'wait', seconds = 1 }, { do = 'set', variable = 'n', value = 'n + lap * target.Power' }] }",
                "80",
            ],
            [
                "{ do = 'for_each', in = 'foes', as = 'foe', steps = [{ do = 'set', variable = 'n', value = 'n + distance(foe, target)' }, { do = 'break' }] }",
                "5",
            ],
            [
                "{ do = 'for_each', in = 'foes', steps = [{ do = 'break' }] }, { do = 'set', variable = 'n', value = 'position(target).z' }",
                "3",
            ],
            [
                "{ do = 'for_each', in = 'foes', as = 'a', steps = [{ do = 'for_each', in = 'foes', steps = [{ do = 'set', variable = 'n', value = 'n + a.Power * it.Power' }] }] }",
                "2500",
            ],
            [
                "{ do = 'parallel', branches = [[{ do = 'for_each', in = 'foes', as = 'a', steps = [{ do = 'wait', seconds = 0.2 }, { do = 'set', variable = 'n', value = 'n + a.Power' }] }], [{ do = 'for_each', in = 'self', as = 'b', steps = [{ do = 'wait', seconds = 0.3 }, { do = 'set', variable = 'n', value = 'n + b.Power' }] }]] }",
                "60",
            ],
        ],
    );
}

#[test]
fn a_search_takes_a_place_a_list_and_an_order() {
    each(
        "abilities.Main.steps = [{ do = 'target', $1 }, { do = 'for_each', steps = [{ do = 'set', variable = 'n', value = '100 * n + it.Power' }] }]",
        "0 dan apply Might; 0 ann activate Main target='bob'; 0 ann n $2",
        &[
            ["around = 'point(7, 1, 0)', range = 4", "3020"],
            ["shape = 'cone', range = 9, angle = 20, toward = 'point(0, 1, 9)'", "21"],
            ["among = '[target, self]'", "1020"],
            ["among = '[target, self]', sort = 'farthest'", "2010"],
            [
                "among = '[target, self]', sort = '-Power' }, { do = 'target', side = 'any', sort = 'nearest'",
                "1020",
            ],
            ["shape = 'radius', range = 9, without = 'target'", "2130"],
            ["shape = 'radius', range = 9, sort = 'farthest', most = 2", "3020"],
            ["shape = 'radius', range = 9, sort = 'Power'", "202130"],
            [
                "shape = 'radius', range = 9, filter = 'Power > 20 & it.Power < 30 & target.Power > self.Power'",
                "21",
            ],
            ["without = 'target'", "0"],
        ],
    );
}

#[test]
fn a_step_works_its_formulas_out_for_all_recipients_before_it_acts() {
    each(
        "formulas = { foes = 'enemies(within(self, 20))', other = 'foes - target' }
         abilities.Main.steps = [{ $1 }]",
        "0 bob apply Might; 0 cat apply Might level=2; 0 bob activate Zap; 0 cat activate Zap; 0 ann activate Main; $2",
        &[
            [
                "do = 'apply', effect = 'Harm', to = 'foes', params.amount = 'other.Health / 2'",
                "0 bob Health 50; 0 cat Health 50",
            ],
            [
                "do = 'set', variable = 'n', on = 'foes', value = 'other.n + 1'",
                "0 bob n 1; 0 cat n 1",
            ],
            [
                "do = 'teleport', on = 'foes', to = 'position(other)'",
                "0 bob position [8,1,0]; 0 cat position [4,1,0]",
            ],
            [
                "do = 'change_effect', effect = 'Might', on = 'foes', level = 'level(other, Might)'",
                "0 bob Power 22; 0 cat Power 31",
            ],
            [
                "do = 'change_cooldown', ability = 'Zap', on = 'foes', by = 'cooldown(other, Zap)'",
                "0 bob ability Zap cooldown=8; 0 cat ability Zap cooldown=8",
            ],
            [
                "do = 'change_cooldown', ability = 'Zap', on = 'foes', by = '-it.cooldown / 2'",
                "0 bob ability Zap cooldown=2",
            ],
            [
                "do = 'turn', on = 'foes', like = 'other' }, { do = 'teleport', on = 'foes', to = 'ahead(target, 1)'",
                "0 bob position [5,1,0]; 0 cat position [7,1,0]",
            ],
        ],
    );
}

#[test]
fn a_formula_that_fails_for_one_recipient_spares_the_others() {
    each(
        "formulas = { foes = 'enemies(within(self, 20))', one = '10 / (target.Power - 21)' }
         abilities.Main.steps = [{ $1 }, { do = 'apply', effect = 'Hit' }]",
        "0 bob apply Might; 0 cat apply Might; 0 cat activate Zap; 0 bob activate Zap; 0 ann activate Main; 0 ann faults 1; 0 ann Health 100; $2",
        &[
            ["do = 'set', variable = 'n', on = 'foes', value = 'one'", "0 cat n 1"],
            ["do = 'push', on = 'foes', speed = 'one', seconds = 1", "1 cat position [9,1,0]"],
            ["do = 'teleport', on = 'foes', to = 'self', range = 'one'", "0 cat position [7,1,0]"],
            [
                "do = 'change_cooldown', ability = 'Zap', on = 'foes', by = 'one'",
                "0 cat ability Zap cooldown=5",
            ],
            [
                "do = 'change_duration', effect = 'Might', on = 'foes', by = 'one'",
                "0 cat effect Might remaining=5",
            ],
        ],
    );
}

#[test]
fn steps_pick_running_effects() {
    each(
        "abilities.Main.steps = [{ do = $1, into = 'picked' }, { do = 'set', variable = 'n', value = 'picked' }]",
        "0 bob apply Might level=2; 0.1 bob apply Might source='cat', level=4; 0.2 bob apply Might source='ann'
         1 ann activate Main target='bob'; 1 ann n $2; 1 bob Power $3; $4",
        &[
            ["'remove', effect = 'Might', from = 'target', most = 1", "1", "25", ""],
            ["'remove', matching = 'Buff', from = 'target', sort = 'newest', most = 2", "2", "22", ""],
            ["'remove', effect = 'Might', from = 'target', sort = '-it.level', most = 1", "1", "23", ""],
            ["'remove', effect = 'Might', from = 'target', sort = 'random', most = 3", "3", "20", ""],
            ["'remove', effect = 'Might', from = 'target', source = 'self'", "1", "26", ""],
            ["'remove', effect = 'last(effects(target), 2)'", "2", "22", ""],
            ["'remove', matching = { only_if = 'it.level <= 2 * level' }, from = 'target'", "2", "24", ""],
            ["'change_duration', effect = 'Might', on = 'target', by = 'it.level'", "3", "27", "1 bob effect Might remaining=7.1"],
            ["'change_effect', effect = 'Might', on = 'target', level = 'it.level + 1'", "3", "30", "1 bob effect Might remaining=3.2"],
            ["'change_effect', effect = 'Might', on = 'target', stacks = 'it.level - 1'", "3", "34", "1 bob effect Might stacks=4"],
            ["'change_effect', effect = 'Might', on = 'target', remaining = 0.5", "3", "27", "1.5 bob Power 20"],
            ["'transfer', effect = 'Might', from = 'target', most = 1", "1", "25", "1 ann Power 12; 1 ann effect Might remaining=3"],
            ["'transfer', effect = 'Might', from = 'target', copy = true", "3", "27", "1 ann Power 17"],
        ],
    );
}

#[test]
fn a_transfer_keeps_what_is_left_of_a_pool() {
    passes(
        "effects.Ward = { duration = 9, pool = 25, reactions = [{ attribute = 'Damage', absorb = true }] }
         abilities.Main.steps = [{ do = 'transfer', effect = 'Ward', from = 'target' }]",
        "0 bob apply Ward; 0 bob apply Hit; 1 ann activate Main target='bob'; 1 ann effect Ward pool=15, remaining=8; 1 bob effect Ward stacks=0",
    );
}

#[test]
fn a_cast_pays_unless_it_is_free() {
    each(
        "abilities.Main.steps = [{ do = 'cast', $1 }]
         abilities.Bolt = { params.amount = 1, requires = '!Stunned', steps = [{ do = 'apply', effect = 'Harm', to = 'target' }] }",
        "0 ann grant Main level=2; $2; 0 ann activate Main target='bob'; $3",
        &[
            ["ability = 'Zap'", "", "0 bob Health 80; 0 ann Mana 80; 0 ann activate Zap fails='not_granted'"],
            ["ability = 'Zap'", "0 ann grant Zap level=3", "0 bob Health 70; 0 ann ability Zap cooldown=4"],
            ["ability = 'Zap'", "0 ann activate Zap", "0 bob Health 100"],
            ["ability = 'Zap', free = true, level = 4", "0 ann activate Zap", "0 bob Health 60; 0 ann Mana 80"],
            ["ability = 'Zap', by = 'target', at = 'self'", "", "0 ann Health 80; 0 bob Mana 80"],
            ["ability = 'last_cast(target)'", "0 bob grant Zap level=5; 0 bob activate Zap", "0 bob Health 50"],
            ["ability = 'Bolt', params.amount = 7", "", "0 bob Health 93"],
            ["ability = 'Bolt', free = true", "0 ann add_tag Stunned", "0 bob Health 100"],
        ],
    );
}

#[test]
fn revoke_takes_back_only_what_steps_granted() {
    each(
        "abilities.Give.steps = [{ do = 'grant', ability = 'Zap', to = 'target', level = 3, input = 'Input.A' }]
         abilities.Take.steps = [{ do = 'revoke', from = 'target', $1 }]",
        "0 ann activate Give target='bob'; 0 bob press Input.A target='cat'; 0.1 cat Health 70
         0.1 ann activate Take target='bob'; 0.1 bob activate Strike; 0.1 bob activate Zap fails='not_granted'",
        &[["ability = 'Zap'"], ["abilities = '*'"], ["abilities = ['Fire', 'Zap']"]],
    );
}

#[test]
fn steps_change_the_cooldowns_that_they_pick() {
    each(
        "abilities.Two = { tags = ['Fire'], cooldown = { duration = 2, charges = 2 }, steps = [{ do = 'commit' }] }
         abilities.Main = { cooldown = 1, steps = [{ do = 'commit' }, { do = $1 }] }",
        "0 ann activate Zap; 0 ann activate Two; 0 ann activate Two; 0 ann activate Main
         0 ann ability Zap cooldown=$2; 0 ann ability Two charges=$3; 0 ann ability Main cooldown=$4",
        &[
            ["'change_cooldown', by = 2", "4", "0", "3"], ["'change_cooldown', abilities = 'Fire | Ice', by = -3", "1", "1", "1"],
            ["'change_cooldown', abilities = '*', by = '-it.cooldown / 2'", "2", "0", "0.5"],
            ["'reset_cooldown', abilities = ['Two', 'Ice']", "0", "2", "1"], ["'reset_cooldown'", "4", "0", "0"],
        ],
    );
}

#[test]
fn an_actor_that_has_gone_is_nobody_in_a_list() {
    each(
        "abilities.Main.steps = [
           { do = 'set', local = 'foes', value = 'enemies(within(self, 9))' }, { do = 'set', variable = 'threat', for = 'foes', value = 1 },
           { do = 'set', variable = 'marks', value = 'effects(target)' }, { do = 'wait', seconds = 0.2 }, { do = $1 }, { do = 'set', variable = 'n', value = '$2' },
         ]",
        "0 bob apply Stun; 0 ann activate Main target='bob'; 0.1 bob despawn; 0.5 ann n $3; 0.5 cat Health $4",
        &[
            ["'apply', effect = 'Hit', to = 'foes'", "count(threat)", "1", "90"],
            ["'for_each', in = 'foes', steps = [{ do = 'apply', effect = 'Hit', to = 'target' }]", "sum(foes, it.Power)", "30", "90"],
            ["'transfer', effect = 'marks'", "marks.remaining + Stunned", "0", "100"], ["'pull', speed = 1", "distance(self, target)", "1e9", "100"],
            ["'apply', effect = 'Hit', to = 'lowest(foes, it.Health)'", "count(foes)", "1", "90"],
        ],
    );
}

#[test]
fn a_loop_that_a_race_stops_gives_the_targets_back_unless_the_winner_found_others() {
    each(
        "abilities.Main.steps = [
           { do = 'race', branches = [[{ do = 'for_each', in = 'enemies(within(self, 9))', steps = [{ do = 'wait', seconds = 1 }] }], [{ do = 'wait', seconds = 0.2 }, $1]] },
           { do = 'apply', effect = 'Hit', to = 'target' },
         ]",
        "0 ann activate Main target='dan'; 0.3 $2 Health 90; 0.3 bob Health 100",
&[["", "dan"], ["{ do = 'target', shape = 'radius', range = 9, sort = 'farthest', most = 1 }", "cat"]],
    );
}
