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
  { at = 4, do = "expect", actor = "mage", attribute = "Mana", equals = 10, base = -110 },
  { at = 5, do = "expect", actor = "mage", attribute = "Mana", equals = 0, base = -60 },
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
