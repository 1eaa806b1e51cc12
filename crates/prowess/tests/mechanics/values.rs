//! What formulas give, and the variables that keep it.

use crate::rig::{each, passes, play};

/// `ann` works each formula out after one second, aimed at `bob`.
#[track_caller]
fn gives(setup: &str, cases: &[[&str; 2]]) {
    each(
        "formulas = { all = 'within(self, 20)', foes = 'enemies(all)', nobody = 'filter(all, 0)' }
         effects.Ward = { duration = 9, pool = 7, variables.kept = 3, reactions = [{ attribute = 'Drain', absorb = true }] }
         abilities.Idle = { tags = ['Buff'], steps = [{ do = 'wait', seconds = 9 }] }
         abilities.Call.steps = [{ do = 'spawn', tags = ['Pet'], count = 2, targetable = false }]
         abilities.Main.steps = [{ do = 'set', variable = 'n', value = '$1' }]",
        &format!("{setup}; 1 ann activate Main target='bob'; 1 ann n $2"),
        cases,
    );
}

#[test]
fn lists_are_joined_compared_and_searched() {
    gives(
        "",
        &[
            ["count([])", "0"],
            ["count([self, target, self])", "2"],
            ["count(foes + target + self)", "3"],
            ["(foes - target).Power", "30"],
            ["[self, target] == self + target", "1"],
            ["[self, target] == [target, self]", "0"],
            ["[self, target] != [target, self]", "1"],
            ["foes.Power", "20"],
            ["nobody.Power", "0"],
            ["if(nobody, 1, 2) + if(foes, 10, 20)", "12"],
            ["contains(foes, [self, target])", "1"],
            ["contains(foes, self)", "0"],
            ["first(all) == self", "1"],
            ["sum(first(all, 2), it.Power)", "30"],
            ["last(all).Power", "30"],
            ["last(all, 2) == [last(all), target]", "1"],
            ["count(first(all, 99))", "4"],
            ["count(first(all, -1)) + count(last(all, 0))", "0"],
            ["count(filter(all, it.Power < 30))", "3"],
            ["sort(all, -it.Power) == [last(all), allies(all) - self, target, self]", "1"],
            ["lowest(all - self, it.Power) == allies(all) - self", "1"],
            ["highest(first(all, 3), it.Power) == allies(all) - self", "1"],
            ["count(highest(nobody, it.Power))", "0"],
            ["sum(sort(all, random()), it.Power)", "80"],
            ["sum(nobody, it.Power)", "0"],
            ["if(Power > 10, self, target).Power", "20"],
            ["sum(foes, sum(allies(all), it.Power) + it.Power)", "110"],
        ],
    );
}

#[test]
fn actors_and_points_are_measured() {
    gives(
        "0 bob add_tag Fire; 0 bob add_tag Fire; 0 ann add_tag Ice; 0 ann activate Call",
        &[
            ["targets", "1"],
            ["targets == target", "1"],
            ["count(summons) + count(summoner)", "2"],
            ["summons.summoner == self", "1"],
            ["count(target.summons) + count(target.targets)", "0"],
            ["has(target, Fire & !Ice)", "1"],
            ["count(target, Fire)", "2"],
            ["Ice & !Fire", "1"],
            ["within(point(7, 1, 0), 3.5) == [last(all), target]", "1"],
            ["count(allies(all))", "2"],
            ["position(target).x + 10 * position(target).y + point(1, 2, 300).z", "314"],
            ["ahead(target, 3).x", "1"],
            ["ahead(self, 2, 90).z", "-2"],
            ["toward(self, target, 1.5).x", "1.5"],
            ["toward(self, self, 2).x", "0"],
            ["distance(target, allies(all) - self)", "5"],
            ["distance(self, nobody)", "1e9"],
            ["angle(target, self)", "0"],
            ["angle(last(all), self)", "180"],
            ["angle(self, point(0, 1, 5))", "90"],
            ["now", "1"],
            ["sin(30) + cos(60) + log(1)", "1"],
            ["mod(-1, 3) + 10 * mod(1, -3)", "-18"],
            ["sum(all, random() >= 0 & random() < 1)", "4"],
        ],
    );
}

#[test]
fn running_effects_are_listed_and_read() {
    gives(
        "0 bob apply Might level=3, stacks=2; 0.5 bob apply Might source='ann'; 0.5 bob apply Stun; 0.5 bob apply Ward",
        &[
            ["count(effects(target))", "4"],
            ["effects(target).level", "3"],
            ["count(effects(target, Buff | Debuff))", "3"],
            ["count(effects(target, Might, self))", "1"],
            ["stacks(target, Might)", "3"],
            ["stacks(target, Buff, self)", "1"],
            ["level(target, Might)", "3"],
            ["level(target, Might, self)", "1"],
            ["remaining(target, Might)", "3.5"],
            ["remaining(target, Might, target)", "3"],
            ["stacks(self, Might) + level(self, Might) + remaining(self, Might)", "0"],
            [
                "effects(target).stacks + 10 * effects(target).remaining + 100 * effects(target).duration",
                "432",
            ],
            ["effects(target, Ward).pool + 10 * effects(target, Ward).kept", "37"],
            ["effects(target, Might, self).source == self", "1"],
            ["effects(target, Might, self).holder == target", "1"],
            ["has(effects(target), Buff) + 2 * has(effects(target), Stun)", "1"],
        ],
    );
}

#[test]
fn abilities_are_listed_and_read() {
    gives(
        "0 bob grant Zap level=2; 0 bob activate Idle; 0 bob activate Zap; 0.5 bob activate Strike",
        &[
            ["count(abilities(target))", "3"],
            ["abilities(target, Ice) == Zap", "1"],
            ["abilities(target, Zap).level", "2"],
            ["running(target) == Idle", "1"],
            ["count(running(target, Fire))", "0"],
            ["last_cast(target) == Strike", "1"],
            ["count(last_cast(target, Stunned))", "0"],
            ["cooldown(target, Fire | Ice)", "3"],
            ["charges(target, Zap)", "0"],
            ["abilities(target, Zap).cooldown", "3"],
            ["has(Zap, Ice) + 2 * has(Zap, Fire)", "1"],
        ],
    );
}

#[test]
fn the_past_is_the_oldest_record_until_there_is_enough() {
    gives(
        "0.3 ann apply Hit; 0.3 ann move [1,1,0]; 0.7 ann apply Hit; 0.7 ann move [2,1,0]",
        &[
            ["past(Health, 0.1)", "80"],
            ["past(Health, 0.5)", "90"],
            ["past(Health, 60)", "100"],
            ["past(position(self), 0.5).x", "1"],
            ["past(Health, 0.5) + past(Mana, 0.5)", "190"],
        ],
    );
}

#[test]
fn variables_keep_each_kind_from_one_run_to_the_next() {
    each(
        "abilities.Keep.steps = [{ do = 'set', variable = '$1', value = '$2' }]
         abilities.Read.steps = [{ do = 'set', variable = 'n', value = '$3' }]",
        "0 bob apply Stun; 0 ann activate Keep target='bob'; 0.5 bob move [6,1,0]; 1 ann activate Read target='bob'; 1 ann n $4",
        &[
            ["seen", "target", "position(seen).x", "6"],
            ["spots", "position(target)", "spots.x", "4"],
            ["spells", "[Zap, Strike]", "last(spells) == Strike", "1"],
            ["marks", "effects(target)", "marks.remaining", "1"],
            ["n", "7", "n + 10 * target.n", "7"],
        ],
    );
}

#[test]
fn a_table_keeps_a_row_for_each_actor_until_it_is_set_to_a_list() {
    let content = "abilities.Add.steps = [{ do = 'set', variable = 'threat', for = 'target', value = 'threat[target] + target.Power' }]
         abilities.Keep.steps = [{ do = 'set', variable = 'threat', value = '$1' }, { do = 'set', variable = 'n', value = 'sum(threat, threat[it])' }]";
    let rows = "0 ann activate Add target='bob'; 0 ann activate Add target='cat'; 0 ann activate Add target='bob'";
    each(
        content,
        &format!("{rows}; 0 ann activate Keep; 0 ann n $2"),
        &[["threat", "70"], ["highest(threat, threat[it]) + self", "40"], ["[]", "0"]],
    );
    let (game, [ann, bob, _, dan]) = play(&content.replace("$1", "[]"), rows);
    assert_eq!(
        [bob, dan].map(|other| game.actor(ann).variable_for("threat", other)),
        [Some(40.0), None]
    );
    assert_eq!(game.actor(ann).variable("nothing"), None);
}

#[test]
fn an_effects_variable_outlasts_a_restack_and_moves_its_modifier() {
    passes(
        "abilities.Main.steps = [{ do = 'apply', effect = 'Grow', params = { friend = 'target' } }]
         [effects.Grow]
         duration = 9
         stacking = { by = 'target', limit = 1 }
         variables = { size = 5, friend = '[]' }
         active_while = 'size < 45'
         modifiers = [{ attribute = 'Power', value = 'size' }]
         handlers = [{ on = 'event', tag = 'Ping', steps = [{ do = 'set', variable = 'size', value = 'size + friend.Power' }] }]",
        "0 ann activate Main target='bob'; 0 ann Power 15; 0 ann send_event Ping; 0 ann Power 35
         1 ann activate Main target='cat'; 1 ann Power 35; 1 ann send_event Ping; 1 ann Power 10",
    );
}

#[test]
fn a_condition_follows_all_that_it_reads() {
    each(
        "effects.Live = { duration = 9, active_while = '$1', grant_tags = ['Ice'] }
         abilities.Hold = { cancel_if = '$1', steps = [{ do = 'wait', seconds = 9 }] }
         abilities.Await.steps = [{ do = 'wait_until', test = '$1' }]
         abilities.Count.steps = [{ do = 'set', variable = 'n', value = 1 }]",
        "0 ann apply Live; 0 ann activate Hold; 0 ann activate Await; 0.4 ann tags !Ice
         0.4 ann ability Hold active=true; 0.4 ann ability Await active=true; 0.5 $2
         $3 ann tags Ice; $3 ann ability Hold active=false; $3 ann ability Await active=false",
        &[
            ["Health < 100 & !Fire", "ann apply Hit", "0.5"],
            ["Health < 50 | Fire", "ann add_tag Fire", "0.5"],
            ["stacks(self, Might) > 1", "ann apply Might stacks=2", "0.5"],
            ["effects(self, Stun)", "ann apply Stun", "0.5"],
            ["n > 0", "ann activate Count", "0.5"],
            ["enemies(within(self, 2))", "bob move [1,1,0]", "0.6"],
            ["now > 0.55", "ann Health 100", "0.7"],
            ["last(within(self, 9)).Health < 100", "cat apply Hit", "0.6"],
            ["cooldown(self, Zap) > 0", "ann activate Zap", "0.6"],
            ["last_cast(self) == Strike", "ann activate Strike", "0.6"],
        ],
    );
}

#[test]
fn everyone_is_each_actor_that_can_be_targeted_with_a_place_or_without() {
    crate::rig::each(
        "abilities.Main.steps = [{ do = 'spawn', targetable = false }, { do = 'set', variable = 'n', value = '$1' }]",
        "0 ann activate Main target='bob'; 0 ann n $2",
        &[
            ["count(everyone)", "4"],
            ["sum(enemies(everyone), it.Power)", "50"],
            ["first(everyone, 2) == [self, target]", "1"],
        ],
    );
}

#[test]
fn steps_read_the_parameters_of_other_abilities_by_rank_and_adjusted() {
    crate::rig::each(
        "abilities.Bolt.params = { might = [1, 2, 3], reach = '2 * Power' }
         effects.Gem = { duration = 9, adjusts = [{ abilities = 'Bolt', add = { level = 1, reach = 5 } }] }
         abilities.Main.steps = [{ do = 'set', variable = 'n', value = '$1' }]",
        "0 bob grant Bolt level=3; 0 bob activate Bolt; 0 ann apply Gem; 0 ann activate Main target='bob'; 0 ann n $2",
        &[
            ["last_cast(target).might", "3"],
            ["last_cast(target).reach", "40"],
            ["[Bolt].might", "2"],
            ["[Bolt].reach", "25"],
            ["count(filter([Zap, Bolt], it.might > 0))", "1"],
        ],
    );
    let circular = "abilities.Bolt.params = { might = 'last_cast(self).might' }";
    let error = crate::rig::builder(circular).build().err().unwrap().to_string();
    assert!(error.contains("`might` can only be used in steps"), "{error}");
}
