//! Rules give the same result whether or not other content makes the engine look more closely.

use prowess::explain::{Attempt, Hindrance};
use prowess::*;

use crate::rig::*;

#[test]
fn regeneration_wakes_when_anything_that_it_reads_changes() {
    each(
        "attribute_sets.Extra.Rage = { $1 }
        effects.Calm.duration = 9
        abilities.Up.steps = [{ do = 'set', variable = 'n', value = 50 }]",
        "$2; 3 ann Rage 10 within=0.6",
        &[
            ["regen = '5 * stacks(self, Calm)'", "1 ann apply Calm"],
            ["regen = 5, max = 'n'", "1 ann activate Up"],
        ],
    );
}

#[test]
fn a_summon_follows_the_attributes_that_it_reads_from_its_summoner() {
    each(
        "attribute_sets.Spirit.Rage = { regen = '100 - Health' }
        abilities.Call.steps = [{ do = 'spawn', attribute_sets = ['Spirit'], abilities = ['Watch'] }]
        abilities.Watch = { activation = 'spawn', on_end = [{ do = 'set', variable = 'n', on = 'summoner', value = 1 }], $1 }",
        "0 ann activate Call; 1 ann n 0; 1 ann apply Hit; 2 ann n 1",
        &[
            ["cancel_if = 'Health < 95', steps = [{ do = 'wait', seconds = 9 }]"],
            ["steps = [{ do = 'wait_tags', tags = 'Health < 95' }]"],
            ["steps = [{ do = 'wait_attribute', attribute = 'Rage' }]"],
        ],
    );
}

#[test]
fn a_test_of_elapsed_is_polled_wherever_it_stands() {
    each(
        "abilities.A = { $1 }",
        "1 ann activate A; 2 ann ability A active=true; 2.2 ann ability A active=false",
        &[
            ["cancel_if = 'elapsed > 1', steps = [{ do = 'wait', seconds = 9 }]"],
            ["steps = [{ do = 'wait_tags', tags = 'elapsed > 1' }]"],
            ["steps = [{ do = 'wait_until', test = 'sum([self], elapsed) > 1' }]"],
        ],
    );
}

#[test]
fn an_adjustment_follows_a_plain_condition_on_tags() {
    passes(
        "effects.Passive = { duration = 'infinite', modifiers = [{ attribute = 'Power', value = 10 }] }
        effects.Talent = { duration = 'infinite', adjusts = [{ effects = 'Passive', only_if = 'Fire', multiply.magnitude = 2 }] }",
        "0 ann apply Passive; 0 ann apply Talent; 0 ann Power 20; 1 ann add_tag Fire; 1 ann Power 30",
    );
}

#[test]
fn a_modifier_follows_the_actors_and_effects_in_a_variable_as_they_go() {
    each(
        "effects.Bond = { duration = 'infinite', variables.kept = '$1', modifiers = [{ attribute = 'Power', value = '$2' }] }
        abilities.Link.steps = [{ do = 'apply', effect = 'Bond', params.kept = '$3' }]",
        "0 bob apply Stun; 0 ann activate Link target='bob'; 0 ann Power 12; $4; 3 ann Power 10",
        &[
            ["actors", "2 * count(kept)", "target", "1 bob despawn"],
            ["effects", "kept.duration", "effects(target, Stun)", ""],
        ],
    );
}

#[test]
fn tags_are_kept_for_a_read_through_a_list_and_for_only() {
    passes(
        "effects.Mastery = { duration = 9, modifiers = [{ attribute = 'Power', value = 30, source_if = 'Fire' }] }
        effects.Sap.modifiers = [{ attribute = 'Mana', value = '-first(source).Power' }]
        abilities.Bolt = { tags = ['Fire'], steps = [{ do = 'apply', effect = 'Sap', to = 'target' }] }",
        "0 ann apply Mastery; 0 ann activate Bolt target='bob'; 0 bob Mana 60",
    );
    passes(
        "effects.Look.handlers = [{ on = 'apply', steps = [{ do = 'set', variable = 'n', value = 'only(target, Fire, target.Power)' }] }]",
        "0 ann add_tag Fire; 0 ann apply Might; 0 ann apply Look; 0 ann n 11",
    );
}

#[test]
fn a_summoners_adjustments_reach_the_plainest_effect_of_its_summon() {
    passes(
        "attribute_sets.Spirit.Rage = 0
        effects.Stir.modifiers = [{ attribute = 'Rage', value = 10 }]
        effects.Mastery = { duration = 9, adjusts = [{ effects = 'Stir', multiply.magnitude = 2 }] }
        ability_sets.Pet = { attribute_sets = ['Spirit'], effects = ['Stir'] }
        abilities.Call.steps = [{ do = 'spawn', ability_sets = ['Pet'], tags = ['Pet'] }, { do = 'set', variable = 'n', value = 'summons.Rage' }]",
        "0 ann apply Mastery; 0 ann activate Call; 0 ann n 20",
    );
}

#[test]
fn a_description_never_gets_an_effect_refused() {
    each(
        "effects.Sap = { description = 'Takes {$1}.', modifiers = [{ attribute = 'Mana', value = -10 }] }",
        "0 ann apply Sap; 0 ann Mana 90",
        &[["caller(Fire)"], ["event.magnitude"]],
    );
}

#[test]
fn a_transferred_effects_level_is_adjusted_once() {
    passes(
        "effects.Talent = { duration = 9, adjusts = [{ effects = 'Might', add.level = 1 }] }
        abilities.Give.steps = [{ do = 'transfer', effect = 'Might', to = 'target' }]",
        "0 ann apply Talent; 0 ann apply Might; 0 ann Power 12; 1 ann activate Give target='bob'; 1 bob Power 22",
    );
}

#[test]
fn a_parameter_is_adjusted_instead_of_the_charges_or_the_limit_that_it_is_named_after() {
    passes(
        "effects.Talent = { duration = 9, adjusts = [{ abilities = '*', add.charges = 1 }, { effects = 'Rot', add.limit = 5 }] }
        effects.Rot = { duration = 9, params.limit = 100, stacking = { by = 'target', limit = 2 } }
        abilities.Bolt = { params.charges = 3, cooldown = 8, steps = [{ do = 'commit' }] }",
        "0 ann grant Bolt; 0 ann apply Talent; 0 ann apply Rot stacks=9; 0 ann effect Rot stacks=2; 0 ann ability Bolt charges=1",
    );
}

#[test]
fn a_routine_may_guard_a_division_by_an_argument() {
    each(
        "routines.Split = { params.parts = 1, steps = [{ do = 'if', test = '$1', then = [{ do = 'set', variable = 'n', value = '10 / parts' }] }] }
        abilities.A.steps = [{ do = 'call', routine = 'Split', params.parts = 0 }]",
        "0 ann activate A; 0 ann faults $2",
        &[["parts > 0", "0"], ["1", "1"]],
    );
}

#[test]
fn explanations_and_tooltips_say_what_play_would_do() {
    let (game, [ann, ..]) = play(
        "effects.Haste = { duration = 9, adjusts = [{ abilities = '*', multiply.cooldown_rate = 2 }, { effects = 'Chill', on = 'taken', multiply.duration = 0.5 }] }
        effects.Chill = { duration = 6, description = '{duration}' }
        abilities.Nova = { requires = 'Mana > 500', cooldown = 8, description = '{cooldown}', steps = [{ do = 'commit' }] }",
        "0 ann grant Nova; 0 ann apply Haste",
    );
    let (ann, nova) = (game.actor(ann), game.id::<AbilityId>("Nova"));
    assert_eq!(ann.ability(nova).unwrap().price(Attempt::new()).unwrap().cooldown, 4.0);
    assert_eq!(ann.ability(nova).unwrap().tooltip().unwrap().text, "4");
    assert_eq!(ann.effect_tooltip(&Spec::new(game.id("Chill"))).unwrap().text, "3");
    let obstacles = ann.obstacles(nova, Attempt::new());
    assert!(
        matches!(&obstacles[..], [only] if matches!(only.hindrance, Some(Hindrance::Requires)))
    );
}

#[test]
fn a_modifier_follows_a_list_variable_before_the_next_step() {
    passes(
        "effects.Hunt = { duration = 9, modifiers = [{ attribute = 'Power', value = '10 * count(seen)' }] }
        abilities.Mark.steps = [{ do = 'set', variable = 'seen', value = 'target' }, { do = 'set', variable = 'n', value = 'Power' }]",
        "0 ann apply Hunt; 1 ann activate Mark target='bob'; 1 ann n 20",
    );
}

#[test]
fn a_price_in_turns_is_as_many_as_play_takes() {
    let (game, [ann, ..]) = play(
        "clocks.Turn = {}
        effects.Slow = { duration = 9, adjusts = [{ abilities = '*', add.cooldown_rate = -0.8 }] }
        abilities.Bolt = { cooldown = { duration = 1, clock = 'Turn' }, steps = [{ do = 'commit' }] }",
        "0 ann apply Slow; 0 ann activate Bolt; 0 ann ability Bolt cooldown=5",
    );
    let bolt = game.actor(ann).ability(game.id::<AbilityId>("Bolt")).unwrap();
    assert_eq!(bolt.price(Attempt::new()).unwrap().cooldown, 5.0);
}

#[test]
fn what_reads_an_attribute_follows_the_formulas_in_its_modifiers_conditions() {
    // `Frenzy` gives ann 20 more power against a wounded target, or while she is wounded herself.
    each(
        "effects.Frenzy = { duration = 9, modifiers = [{ attribute = 'Power', value = 20, $1 = 'Health < 95' }] }
        effects.Lend = { duration = 9, modifiers = [{ attribute = 'Mana', value = 'source.Power' }] }
        abilities.Give.steps = [{ do = 'apply', effect = 'Lend', to = 'target' }]",
        "0 ann apply Frenzy; 0 ann activate Give target='$2'; 1 $2 Mana 110; 1 $3 apply Hit; 1.2 $2 Mana 130",
        &[
            ["target_if", "ann", "ann"],
            ["target_if", "bob", "bob"],
            ["source_if", "bob", "ann"],
        ],
    );
    each(
        "effects.Frenzy = { duration = 9, modifiers = [{ attribute = 'Power', value = 20, target_if = '$2' }] }
        abilities.A = { $1 }",
        "0 ann activate A target='bob'; 1 ann apply Frenzy; 2 ann ability A active=true
        2 bob apply Hit; 2 bob apply Stun; 2.2 ann ability A active=false",
        &[
            ["cancel_if = 'Power > 10', steps = [{ do = 'wait', seconds = 9 }]", "Health < 95"],
            ["cancel_if = 'Power > 10', steps = [{ do = 'wait', seconds = 9 }]", "Stunned"],
            ["steps = [{ do = 'wait_until', test = 'Power > 10' }]", "Health < 95"],
            ["steps = [{ do = 'wait_until', test = 'Power > 10' }]", "Stunned"],
        ],
    );
}

#[test]
fn a_wait_follows_a_modifiers_condition_on_places() {
    passes(
        "effects.Home = { duration = 9, modifiers = [{ attribute = 'Power', value = 20, source_if = 'count(within(source, 2)) > 1' }] }
        abilities.A.steps = [{ do = 'wait_until', test = 'Power > 10' }]",
        "0 ann activate A; 1 ann apply Home; 2 ann ability A active=true; 2 dan move [0,1,1]; 2.2 ann ability A active=false",
    );
}

#[test]
fn a_cycle_through_a_modifiers_condition_is_cut() {
    // With 10 power `Lend` lets `Frenzy` count, and with 30 it does not.
    each(
        "effects.Frenzy = { duration = 9, modifiers = [{ attribute = 'Power', value = 20, target_if = 'Mana < 120' }] }
        effects.Lend = { duration = 9, modifiers = [{ attribute = 'Mana', value = 'Power' }] }",
        "0 ann apply $1; 1 ann apply $2; 2 ann faults 1; 2 ann Mana 130; 2.1 ann Mana 130; 2.2 ann Mana 130",
        &[["Frenzy", "Lend"], ["Lend", "Frenzy"]],
    );
}

#[test]
fn a_modifier_that_cannot_count_closes_no_cycle() {
    each(
        "effects.Frenzy = { duration = 9, modifiers = [{ attribute = 'Power', value = 20, target_if = 'Mana < 120', $1 }] }
        effects.Lend = { duration = 9, modifiers = [{ attribute = 'Mana', value = 'Power', $2 }] }",
        "0 ann apply Frenzy; 1 ann apply Lend; 2 ann apply Might; 3 ann faults 0; 3 ann Mana $3",
        &[["source_if = 'Fire'", "channel = 0", "111"], ["channel = 0", "source_if = 'Fire'", "100"]],
    );
}

#[test]
fn a_test_follows_a_modifiers_condition_on_a_target_that_is_found_later() {
    each(
        "effects.Frenzy = { duration = 9, modifiers = [{ attribute = 'Power', value = 20, target_if = 'Stunned' }] }
        routines.Seek.steps = [{ do = 'wait', seconds = 0.5 }, { do = 'target', shape = 'radius', range = 3.5 }, { do = 'wait', seconds = 9 }]
        abilities.A = { $1 }",
        "0 ann apply Frenzy; 0 ann activate A; 2 ann ability A active=true; 2 dan apply Stun; 2.2 ann ability A active=false",
        &[
            ["cancel_if = 'Power > 10', steps = [{ do = 'call', routine = 'Seek' }]"],
            ["steps = [{ do = 'race', branches = [[{ do = 'wait_until', test = 'Power > 10' }], [{ do = 'call', routine = 'Seek' }]] }]"],
        ],
    );
}

#[test]
fn a_running_effect_is_described_with_the_duration_that_it_was_given() {
    let (game, [ann, ..]) = play(
        "effects.Chill = { duration = 'Health / 10', description = '{duration}' }",
        "0 ann apply Chill; 1 ann apply Hit",
    );
    let chill = game.actor(ann).visible_effects().next().unwrap();
    assert_eq!(chill.tooltip().unwrap().text, "10");
}
