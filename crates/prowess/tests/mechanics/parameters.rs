//! Parameters, constants, named formulas and routines.

use crate::rig::{each, passes};

#[test]
fn a_parameter_is_a_number_a_list_by_level_or_a_formula() {
    each(
        "constants = { ranks = [3, 5], flat = 4 }
         formulas.times = { arguments = ['a', 'b'], value = 'a * b + Power' }
         abilities.Base = { params = { amount = 1, other = 6 }, steps = [{ do = 'apply', effect = 'Harm', to = 'target' }] }
         abilities.Main = { extends = 'Base', params.amount = $1 }",
        "0 ann grant Main level=$2; 0 ann activate Main target='bob'; 0 bob Health $3",
        &[
            ["[10, 20]", "1", "90"], ["[10, 20]", "2", "80"], ["[10, 20]", "9", "80"], ["'2 * other'", "1", "88"],
            ["'ranks * flat'", "3", "80"], ["'times(other, 1 + 1)'", "1", "78"], ["'times(times(1, 2), 3)'", "1", "54"],
        ],
    );
}

#[test]
fn a_parameter_may_name_a_definition_or_a_tag() {
    passes(
        "abilities.Base = { params = { rider = 'Stun', mark = 'Fire' }, owned_tags = ['mark'], steps = [{ do = 'apply', effect = 'rider' }, { do = 'wait', seconds = 1 }] }
         abilities.Main = { extends = 'Base', params = { rider = 'Might', mark = 'Ice' } }",
        "0 ann activate Main; 0 ann Power 11; 0 ann tags Ice&!Fire&!Stunned; 0 bob activate Base; 0 bob tags Fire&Stunned",
    );
}

#[test]
fn numbers_are_passed_on_and_the_nearest_wins() {
    each(
        "effects.Next = { on_apply = ['Harm'] }
         effects.Own = { params.amount = 2, on_apply = ['Harm'] }
         effects.Handled.handlers = [{ on = 'apply', steps = [{ do = 'apply', effect = 'Harm' }] }]
         effects.Glow = { duration = 1, aura = { effect = 'Lit', range = 1, side = 'any' } }
         effects.Lit = { duration = 'infinite', modifiers = [{ attribute = 'Health', value = '-amount' }] }
         abilities.Mind = { activation = 'spawn', steps = [{ do = 'apply', effect = 'Harm', to = 'target' }] }
         abilities.Call.steps = [{ do = 'spawn', abilities = ['Mind'], params.amount = 1 }]
         abilities.Main = { params.amount = 7, steps = [{ do = $1 }] }",
        "0 ann activate Main target='bob'; 0.1 bob Health $2",
        &[
            ["'apply', to = 'target', effect = 'Next'", "93"], ["'apply', to = 'target', effect = 'Own'", "98"],
            ["'apply', to = 'target', effect = 'Own', params.amount = 3", "97"], ["'apply', to = 'target', effect = 'Handled'", "93"],
            ["'apply', to = 'target', effect = 'Glow'", "93"], ["'spawn', abilities = ['Mind']", "93"],
            ["'spawn', abilities = ['Mind'], params.amount = 4", "96"],
        ],
    );
}

#[test]
fn a_routine_shares_the_runs_locals_and_works_its_arguments_out_once() {
    each(
        "routines.Double = [{ do = 'set', local = 'total', value = '2 * total' }]
         routines.Add = { params = { x = 1, who = 'self' }, steps = [
           { do = 'apply', effect = 'Might' }, { do = 'wait', seconds = 0.2 }, { do = 'set', local = 'total', value = 'total + x + who.Health' },
         ] }
         routines.Twice = { params.x = 0, steps = [{ do = 'call', routine = 'Add', params.x = 'x + 1' }, { do = 'call', routine = 'Add', params.x = 'x' }] }
         abilities.Main.steps = [{ do = 'set', local = 'total', value = 3 }, { do = 'call', $1 }, { do = 'set', variable = 'n', value = 'total' }]",
        "0 bob apply Hit; 0 ann activate Main target='bob'; 0.5 ann n $2",
        &[
            ["routine = 'Double'", "6"], ["routine = 'Add'", "104"], ["routine = 'Add', params = { x = 'Power', who = 'target' }", "103"],
            ["routine = 'Twice', params.x = 5", "214"],
        ],
    );
}

#[test]
fn a_parameter_that_nothing_gives_is_a_fault_where_loading_cannot_see_it() {
    passes(
        "abilities.Bolt.steps = [{ do = 'set', variable = 'n', value = '1 + amount' }]
         abilities.Main.steps = [{ do = 'cast', ability = 'Bolt', params.amount = 2 }]",
        "0 ann activate Main; 0 ann n 3; 0 ann faults 0; 0 bob activate Bolt; 0 bob n 0; 0 bob faults 1",
    );
}

#[test]
fn a_routines_arguments_are_its_own_in_each_branch_and_lap() {
    each(
        "routines.Add = { params = { x = 0, who = 'self' }, steps = [{ do = 'wait', seconds = 0.1 }, { do = 'set', variable = 'n', value = 'n + x * who.Power' }] }
         abilities.Main.steps = [$1]",
        "0 ann activate Main target='bob'; 0.5 ann n $2",
        &[
            ["{ do = 'parallel', branches = [[{ do = 'call', routine = 'Add', params.x = 'level' }], [{ do = 'call', routine = 'Add', params = { x = '2 * level', who = 'target' } }]] }", "50"],
            ["{ do = 'repeat', times = 2, into = 'x', steps = [{ do = 'call', routine = 'Add', params.x = '3 * x' }] }", "90"],
        ],
    );
}
