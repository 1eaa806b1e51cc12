//! A lasting bonus on a resource is spent and lost like the rest of it.

use crate::passes;

#[test]
fn casts_spend_a_bonus_and_its_end_leaves_no_debt() {
    passes(
        r#"
effects.Focus = { duration = 5, modifiers = [{ attribute = "Mana", value = 60 }] }
effects.Clarity = { duration = 6, modifiers = [{ attribute = "Mana", value = 60 }] }
abilities.Nova = { cost = { Mana = 70 }, steps = [{ do = "commit" }] }
[scenario]
actors.mage = { attribute_sets = ["Unit"], abilities = ["Nova"], player = true }
timeline = [
  { at = 0, do = "apply", actor = "mage", effect = "Focus" },
  { at = 0, do = "apply", actor = "mage", effect = "Clarity" },
  { at = 1, do = "activate", actor = "mage", ability = "Nova" },
  { at = 2, do = "activate", actor = "mage", ability = "Nova" },
  { at = 3, do = "activate", actor = "mage", ability = "Nova" },
  { at = 4, do = "activate", actor = "mage", ability = "Nova", fails = "cost" },
  { at = 4, do = "expect", actor = "mage", attribute = "Mana", equals = 10, base = 0 },
  { at = 5, do = "expect", actor = "mage", attribute = "Mana", equals = 10, base = 0 },
  { at = 6, do = "expect", actor = "mage", attribute = "Mana", equals = 0, base = 0 },
]"#,
    );
}

#[test]
fn hits_and_ticks_kill_through_any_mix_of_bonuses() {
    passes(
        r#"
effects.Vigour = { duration = 20, modifiers = [{ attribute = "Health", value = 0.1 }, { attribute = "Health", op = "multiply", value = 1.3 }, { attribute = "Health", op = "add_final", value = 7 }] }
effects.Rot = { duration = 3, period = 1, modifiers = [{ attribute = "Health", value = -400 }] }
[scenario]
actors = { struck.attribute_sets = ["Unit"], rotten.attribute_sets = ["Unit"] }
timeline = [
  { at = 0, do = "apply", actor = "struck", effect = "Vigour" },
  { at = 0, do = "apply", actor = "struck", effect = "Hit", level = 5000 },
  { at = 0, do = "expect", actor = "struck", event = "Event.Died", count = 1 },
  { at = 0, do = "apply", actor = "rotten", effect = "Vigour" },
  { at = 0, do = "apply", actor = "rotten", effect = "Rot" },
  { at = 5, do = "expect", actor = "rotten", attribute = "Health", equals = 0, within = 0 },
  { at = 21, do = "expect", actor = "rotten", attribute = "Health", equals = 0, base = 0 },
  { at = 21, do = "expect", actor = "rotten", event = "Event.Died", count = 1 },
]"#,
    );
}

#[test]
fn a_bonus_on_a_shield_absorbs_and_leaves_no_debt_even_without_a_min() {
    passes(
        r#"
attribute_sets.Ward = { Shield = 20, Blow = { meta = true, drains = ["Shield", "Health"] } }
effects.Aegis = { duration = 1, modifiers = [{ attribute = "Shield", value = 50 }] }
effects.Bash.modifiers = [{ attribute = "Blow", value = 100 }]
[scenario]
actors.knight.attribute_sets = ["Unit", "Ward"]
timeline = [
  { at = 0, do = "apply", actor = "knight", effect = "Aegis" },
  { at = 0, do = "apply", actor = "knight", effect = "Bash" },
  { at = 0, do = "expect", actor = "knight", attribute = "Health", equals = 970 },
  { at = 0, do = "expect", actor = "knight", attribute = "Shield", equals = 0 },
  { at = 1, do = "expect", actor = "knight", attribute = "Shield", equals = 0 },
]"#,
    );
}

#[test]
fn decay_drains_a_bonus() {
    passes(
        r#"
attribute_sets.Fury.Rage = { min = 0, regen = -10 }
effects.Roar = { duration = 10, modifiers = [{ attribute = "Rage", value = 30 }] }
[scenario]
actors.orc.attribute_sets = ["Fury"]
timeline = [
  { at = 1, do = "apply", actor = "orc", effect = "Roar" },
  { at = 3, do = "expect", actor = "orc", attribute = "Rage", equals = 10 },
  { at = 5, do = "expect", actor = "orc", attribute = "Rage", equals = 0 },
]"#,
    );
}

#[test]
fn neither_a_passing_penalty_nor_halving_pays_back_a_spent_bonus() {
    passes(
        r#"
abilities.Bolt = { cost = { Mana = 1 }, steps = [{ do = "commit" }] }
effects.Font = { duration = 10, modifiers = [{ attribute = "Mana", value = 200 }] }
effects.Burn.modifiers = [{ attribute = "Mana", value = -260 }]
effects.Hush = { duration = 1, modifiers = [{ attribute = "Mana", value = -500 }] }
effects.Halve.modifiers = [{ attribute = "Mana", op = "multiply", value = 0.5 }]
[scenario]
actors.mage.attribute_sets = ["Unit"]
timeline = [
  { at = 0, do = "apply", actor = "mage", effect = "Font" },
  { at = 0, do = "apply", actor = "mage", effect = "Burn" },
  { at = 0, do = "apply", actor = "mage", effect = "Hush" },
  { at = 2, do = "expect", actor = "mage", attribute = "Mana", equals = 40 },
  { at = 2, do = "apply", actor = "mage", effect = "Halve" },
  { at = 2, do = "expect", actor = "mage", attribute = "Mana", equals = 20 },
]"#,
    );
}

#[test]
fn a_hit_shows_in_full_however_much_of_a_bonus_max_cuts_off() {
    passes(
        r#"
attribute_sets.Pool = { MaxLife = 100, Life = { base = 100, min = 0, max = "MaxLife" } }
effects.Stand = { duration = 5, modifiers = [{ attribute = "MaxLife", value = 50 }, { attribute = "Life", value = 50 }] }
effects.Extra = { duration = 5, modifiers = [{ attribute = "Life", value = 50 }] }
effects.Twice = { duration = 5, modifiers = [{ attribute = "Life", op = "multiply", value = 2 }] }
effects.Cut.modifiers = [{ attribute = "Life", value = "-level" }]
effects.Cure.modifiers = [{ attribute = "Life", value = "level" }]
[scenario]
actors = { a.attribute_sets = ["Pool"], b.attribute_sets = ["Pool"], c.attribute_sets = ["Pool"] }
timeline = [
  { at = 0, do = "apply", actor = "a", effect = "Stand" },
  { at = 0, do = "apply", actor = "a", effect = "Cut", level = 120 },
  { at = 0, do = "apply", actor = "a", effect = "Cure", level = 500 },
  { at = 0, do = "expect", actor = "a", attribute = "Life", equals = 150 },
  { at = 0, do = "apply", actor = "a", effect = "Cut", level = 40 },
  { at = 0, do = "expect", actor = "a", attribute = "Life", equals = 110 },
  { at = 0, do = "apply", actor = "b", effect = "Extra" },
  { at = 0, do = "apply", actor = "b", effect = "Cut", level = 30 },
  { at = 0, do = "expect", actor = "b", attribute = "Life", equals = 70 },
  { at = 0, do = "apply", actor = "c", effect = "Twice" },
  { at = 0, do = "apply", actor = "c", effect = "Cut", level = 30 },
  { at = 0, do = "expect", actor = "c", attribute = "Life", equals = 70 },
  # A bonus that gave nothing takes nothing with it.
  { at = 6, do = "expect", actor = "b", attribute = "Life", equals = 70 },
  { at = 6, do = "expect", actor = "c", attribute = "Life", equals = 70 },
]"#,
    );
}

#[test]
fn a_factor_scales_a_resource_but_not_its_costs_and_a_stat_with_its_changes() {
    passes(
        r#"
attribute_sets.Stats = { Might = { base = 10, min = 0 }, Grit = { base = 10, resource = true } }
effects.Twice = { duration = 5, modifiers = [{ attribute = "Mana", op = "multiply", value = 2 }, { attribute = "Might", op = "multiply", value = 2 }, { attribute = "Grit", op = "multiply", value = 2 }] }
effects.Half = { duration = 5, modifiers = [{ attribute = "Mana", op = "compound", value = 0.5 }] }
effects.Age.modifiers = [{ attribute = "Might", value = -1 }, { attribute = "Grit", value = -1 }]
abilities.Bolt = { cost = { Mana = 50 }, steps = [{ do = "commit" }] }
[scenario]
actors.rich = { attribute_sets = ["Unit", "Stats"], abilities = ["Bolt"], player = true }
actors.poor = { attribute_sets = ["Unit"], abilities = ["Bolt"], player = true }
timeline = [
  { at = 0, do = "apply", actor = "rich", effect = "Twice" },
  { at = 0, do = "apply", actor = "rich", effect = "Age" },
  { at = 0, do = "apply", actor = "poor", effect = "Half" },
  { at = 1, do = "activate", actor = "rich", ability = "Bolt" },
  { at = 1, do = "activate", actor = "poor", ability = "Bolt" },
  { at = 2, do = "expect", actor = "rich", attribute = "Mana", equals = 150 },
  { at = 2, do = "expect", actor = "rich", attribute = "Might", equals = 18 },
  { at = 2, do = "expect", actor = "rich", attribute = "Grit", equals = 19 },
  { at = 2, do = "expect", actor = "poor", attribute = "Mana", equals = 0 },
]"#,
    );
}

#[test]
fn a_spent_bonus_takes_nothing_from_the_next() {
    passes(
        r#"
attribute_sets.Ward = { Shield = { min = 0 }, Blow = { meta = true, drains = ["Shield", "Health"] } }
effects.Barrier = { duration = 5, modifiers = [{ attribute = "Shield", value = 50 }] }
effects.Layers = { duration = 4, stacking = { by = "target" }, modifiers = [{ attribute = "Shield", value = "5 * Power" }] }
effects.Bash.modifiers = [{ attribute = "Blow", value = 50 }]
[scenario]
actors = { a.attribute_sets = ["Unit", "Ward"], b.attribute_sets = ["Unit", "Ward"] }
timeline = [
  { at = 0, do = "apply", actor = "a", effect = "Barrier" },
  { at = 0, do = "apply", actor = "b", effect = "Layers" },
  { at = 1, do = "apply", actor = "a", effect = "Bash" },
  { at = 1, do = "apply", actor = "b", effect = "Bash" },
  { at = 3, do = "apply", actor = "a", effect = "Barrier" },
  { at = 3, do = "apply", actor = "b", effect = "Layers" },
  { at = 3, do = "expect", actor = "b", attribute = "Shield", equals = 50 },
  { at = 6, do = "expect", actor = "a", attribute = "Shield", equals = 50 },
  { at = 9, do = "expect", actor = "a", attribute = "Shield", equals = 0 },
]"#,
    );
}

#[test]
fn an_instant_override_or_factor_gets_through_a_bonus() {
    passes(
        r#"
effects.Ring = { duration = 5, modifiers = [{ attribute = "Health", value = 200 }] }
effects.Halve.modifiers = [{ attribute = "Health", op = "multiply", value = 0.5 }]
effects.Slay.modifiers = [{ attribute = "Health", op = "override", value = 0 }]
[scenario]
actors.mage.attribute_sets = ["Unit"]
timeline = [
  { at = 0, do = "apply", actor = "mage", effect = "Ring" },
  { at = 0, do = "apply", actor = "mage", effect = "Halve" },
  { at = 0, do = "expect", actor = "mage", attribute = "Health", equals = 600 },
  { at = 1, do = "apply", actor = "mage", effect = "Slay" },
  { at = 1, do = "expect", actor = "mage", attribute = "Health", equals = 0 },
  { at = 1, do = "expect", actor = "mage", event = "Event.Died", count = 1 },
]"#,
    );
}

#[test]
fn a_cost_cannot_be_paid_from_below_min() {
    passes(
        r#"
attribute_sets.Blood.Life = { base = 100, min = 10 }
abilities.Rite = { cost = { Life = 50 }, steps = [{ do = "commit" }] }
[scenario]
actors.witch = { attribute_sets = ["Blood"], abilities = ["Rite"], player = true }
timeline = [
  { at = 1, do = "activate", actor = "witch", ability = "Rite" },
  { at = 2, do = "activate", actor = "witch", ability = "Rite", fails = "cost" },
]"#,
    );
}

#[test]
fn a_stat_keeps_its_bonuses_through_a_cap_and_gets_them_back_when_it_is_set() {
    passes(
        r#"
attribute_sets.Stats = { Armor = { base = 40, max = 75 }, Might = { base = 10, min = 0 }, Wit = { base = 10, min = 0, resource = false } }
effects.Gear = { duration = "infinite", modifiers = [{ attribute = "Armor", value = 60 }, { attribute = "Might", value = 20 }, { attribute = "Wit", value = 20 }] }
effects.Drain.modifiers = [{ attribute = "Armor", value = -1 }, { attribute = "Might", value = -15 }, { attribute = "Wit", value = -15 }]
effects.Restore.modifiers = [{ attribute = "Might", op = "override", value = 10 }]
[scenario]
actors.hero.attribute_sets = ["Stats"]
timeline = [
  { at = 0, do = "apply", actor = "hero", effect = "Gear" },
  { at = 0, do = "apply", actor = "hero", effect = "Drain" },
  { at = 0, do = "expect", actor = "hero", attribute = "Armor", equals = 75, base = 39 },
  { at = 0, do = "expect", actor = "hero", attribute = "Might", equals = 15 },
  { at = 0, do = "expect", actor = "hero", attribute = "Wit", equals = 20 },
  { at = 1, do = "apply", actor = "hero", effect = "Restore" },
  { at = 1, do = "expect", actor = "hero", attribute = "Might", equals = 30 },
]"#,
    );
}

#[test]
fn emptying_takes_no_more_of_a_bonus_than_a_penalty_had_left() {
    passes(
        r#"
attribute_sets.Pools = { Ki = 100, Debt = { base = 10, min = -50 } }
effects.Mixed = { duration = 3, modifiers = [{ attribute = "Ki", value = 50 }, { attribute = "Ki", value = -30 }, { attribute = "Mana", value = 50.1 }, { attribute = "Mana", value = -30.7 }, { attribute = "Debt", value = 50 }] }
effects.Burn.modifiers = [{ attribute = "Mana", value = -500 }]
effects.Potion.modifiers = [{ attribute = "Mana", value = 20 }]
abilities.Strike = { cost = { Ki = 120, Debt = 55, Mana = 0 }, steps = [{ do = "commit" }] }
[scenario]
actors.monk = { attribute_sets = ["Unit", "Pools"], abilities = ["Strike"], player = true }
timeline = [
  { at = 0, do = "apply", actor = "monk", effect = "Mixed" },
  { at = 0, do = "apply", actor = "monk", effect = "Burn" },
  { at = 0, do = "expect", actor = "monk", attribute = "Mana", equals = 0, within = 0 },
  { at = 1, do = "apply", actor = "monk", effect = "Potion" },
  { at = 1, do = "activate", actor = "monk", ability = "Strike" },
  { at = 2, do = "expect", actor = "monk", attribute = "Mana", equals = 20 },
  { at = 2, do = "expect", actor = "monk", attribute = "Ki", equals = 0 },
  { at = 4, do = "expect", actor = "monk", attribute = "Debt", equals = 0 },
]"#,
    );
}

#[test]
fn a_live_bonus_keeps_its_spent_share_and_a_fresh_stack_is_whole() {
    passes(
        r#"
attribute_sets.Ward = { Shield = { min = 0 }, Blow = { meta = true, drains = ["Shield", "Health"] } }
effects.Aegis = { duration = 9, stacking = { by = "target", limit = 1 }, modifiers = [{ attribute = "Shield", value = "5 * Power" }] }
effects.Sap = { duration = 1, modifiers = [{ attribute = "Power", value = -9 }] }
effects.Bash.modifiers = [{ attribute = "Blow", value = 40 }]
[scenario]
actors.knight.attribute_sets = ["Unit", "Ward"]
timeline = [
  { at = 0, do = "apply", actor = "knight", effect = "Aegis" },
  { at = 0, do = "apply", actor = "knight", effect = "Bash" },
  { at = 0, do = "apply", actor = "knight", effect = "Sap" },
  { at = 0, do = "expect", actor = "knight", attribute = "Shield", equals = 1 },
  { at = 2, do = "expect", actor = "knight", attribute = "Shield", equals = 10 },
  { at = 3, do = "apply", actor = "knight", effect = "Aegis" },
  { at = 3, do = "expect", actor = "knight", attribute = "Shield", equals = 50 },
]"#,
    );
}

#[test]
fn a_penalty_never_multiplies_what_was_gained_under_it() {
    passes(
        r#"
abilities.Bolt = { cost = { Mana = 1 }, steps = [{ do = "commit" }] }
effects.Numb = { duration = 1, modifiers = [{ attribute = "Mana", op = "multiply", value = 0.01 }] }
effects.Potion.modifiers = [{ attribute = "Mana", value = 20 }]
[scenario]
actors.mage.attribute_sets = ["Unit"]
timeline = [
  { at = 0, do = "apply", actor = "mage", effect = "Numb" },
  { at = 0, do = "apply", actor = "mage", effect = "Potion" },
  { at = 2, do = "expect", actor = "mage", attribute = "Mana", equals = 120 },
]"#,
    );
}

#[test]
fn every_tick_shows_on_an_attribute_that_nothing_else_marks_as_a_resource() {
    passes(
        r#"
attribute_sets.Bare.Life = { base = 10, min = 0, max = 40 }
effects.Ward = { duration = 9, modifiers = [{ attribute = "Life", value = 50 }] }
effects.Rot = { duration = 1.5, period = 1, modifiers = [{ attribute = "Life", value = -7 }] }
[scenario]
actors.imp.attribute_sets = ["Bare"]
timeline = [
  { at = 0, do = "apply", actor = "imp", effect = "Ward" },
  { at = 0, do = "apply", actor = "imp", effect = "Rot" },
  { at = 2, do = "expect", actor = "imp", attribute = "Life", equals = 26 },
]"#,
    );
}
