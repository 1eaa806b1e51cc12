//! A summon reads what it lacks from its line of summoners, and the first of them gets the credit.

use crate::passes;

/// A mage's `Wall` summons a zone, and its `Seed` a pod that summons one and goes.
const ZONES: &str = r#"
effects.Heat = { duration = "infinite", aura = { effect = "Burning", range = "Power / 5", side = "enemies" } }
effects.Burning = { duration = "infinite", period = 1, execute_on_apply = false, modifiers = [{ attribute = "Damage", value = "source.Power" }] }
effects.Might = { duration = "infinite", modifiers = [{ attribute = "Power", value = 10 }] }
ability_sets = { Flames.effects = ["Heat"], Pod.abilities = ["Burst"] }
abilities.Wall.steps = [{ do = "spawn", at = "target", ability_sets = ["Flames"], targetable = false }]
abilities.Seed.steps = [{ do = "spawn", at = "target", ability_sets = ["Pod"] }]
abilities.Burst = { activation = "spawn", steps = [{ do = "spawn", ability_sets = ["Flames"], targetable = false }, { do = "despawn" }] }
scenario.actors.mage = { attribute_sets = ["Unit"], abilities = ["Wall", "Seed"], position = [0, 0, 0], team = 0, player = true }
scenario.actors.troll = { attribute_sets = ["Unit"], position = [8, 0, 0], team = 1 }
"#;

#[test]
fn a_zone_follows_its_caster_through_a_summoner_that_has_gone() {
    passes(
        &(ZONES.to_owned()
            + r#"
scenario.timeline = [
  { at = 0, do = "activate", actor = "mage", ability = "Seed", point = [8, 0, 0] },
  { at = 1.5, do = "expect", actor = "troll", attribute = "Health", equals = 990 },
  { at = 1.5, do = "apply", actor = "mage", effect = "Might" },
  { at = 2.5, do = "expect", actor = "troll", attribute = "Health", equals = 970 },
  { at = 2.5, do = "expect", actor = "mage", event = "Event.Dealt", count = 2 },
]"#),
    );
}

#[test]
fn a_zone_keeps_the_values_of_a_caster_that_has_gone_for_new_victims_too() {
    passes(
        &(ZONES.replace(", player = true", "")
            + r#"
scenario.timeline = [
  { at = 0, do = "apply", actor = "mage", effect = "Might" },
  { at = 0, do = "activate", actor = "mage", ability = "Wall", point = [20, 0, 0] },
  { at = 1, do = "despawn", actor = "mage" },
  { at = 2, do = "move", actor = "troll", position = [23, 0, 0] },
  { at = 3.5, do = "expect", actor = "troll", attribute = "Health", equals = 980 },
]"#),
    );
}

#[test]
fn the_casters_reactions_act_on_a_zones_ticks_and_answer_to_the_caster() {
    passes(
        &(ZONES.to_owned()
            + r#"
effects.Greed = { duration = "infinite", reactions = [{ attribute = "Damage", on = "dealt", scale = "Mana / 25", source_if = "Wet" }, { attribute = "Damage", on = "dealt", then = ["Leech"] }] }
effects.Leech.modifiers = [{ attribute = "Health", value = "event.applied / 2" }]
scenario.timeline = [
  { at = 0, do = "apply", actor = "mage", effect = "Greed" },
  { at = 0, do = "add_tag", actor = "mage", tag = "Wet" },
  { at = 0.25, do = "activate", actor = "mage", ability = "Wall", point = [8, 0, 0] },
  { at = 1.5, do = "expect", actor = "troll", attribute = "Health", equals = 960 },
  { at = 1.5, do = "expect", actor = "mage", attribute = "Health", equals = 1020 },
]"#),
    );
}

#[test]
fn a_bounty_on_a_zones_victim_goes_to_the_caster() {
    passes(
        &(ZONES.to_owned()
            + r#"
effects.Bounty = { duration = "infinite", reactions = [{ attribute = "Damage", then = [{ effect = "Reward", to = "source" }] }] }
effects.Reward.modifiers = [{ attribute = "Mana", value = 5 }]
scenario.timeline = [
  { at = 0, do = "apply", actor = "troll", effect = "Bounty" },
  { at = 0, do = "activate", actor = "mage", ability = "Wall", point = [8, 0, 0] },
  { at = 1.5, do = "expect", actor = "mage", attribute = "Mana", equals = 105 },
]"#),
    );
}

#[test]
fn the_nearest_summoner_with_the_attribute_lends_it_and_derived_values_follow() {
    passes(
        r#"
attribute_sets = { Beast.Fangs.formula = "2 * Power", Cub.Bite.formula = "Fangs + Mana" }
effects.Might = { duration = "infinite", modifiers = [{ attribute = "Power", value = 5 }] }
abilities.Call.steps = [{ do = "spawn", ability_sets = ["Wolf"], tags = ["Pet"] }]
abilities.Whelp = { activation = "spawn", steps = [{ do = "spawn", attribute_sets = ["Cub"] }] }
ability_sets.Wolf = { attribute_sets = ["Beast"], abilities = ["Whelp"] }
[scenario]
actors.druid = { attribute_sets = ["Unit"], abilities = ["Call"], player = true }
summons = { wolf.of = "druid", cub.of = "wolf" }
timeline = [
  { at = 0, do = "activate", actor = "druid", ability = "Call" },
  { at = 1, do = "expect", actor = "cub", attribute = "Bite", equals = 120 },
  { at = 1, do = "apply", actor = "druid", effect = "Might" },
  { at = 1, do = "expect", actor = "cub", attribute = "Bite", equals = 130 },
  # The wolf's fangs stay as they were, and the druid's mana is still followed.
  { at = 2, do = "despawn", actor = "wolf" },
  { at = 2, do = "remove", actor = "druid", effect = "Might" },
  { at = 2, do = "apply", actor = "druid", effect = "Sip" },
  { at = 2, do = "expect", actor = "cub", attribute = "Bite", equals = 131 },
]
[effects.Sip]
modifiers = [{ attribute = "Mana", value = 1 }]"#,
    );
}

#[test]
fn a_totem_that_feeds_its_caster_its_own_value_is_cut() {
    passes(
        r#"
effects.Chant = { duration = "infinite", aura = { effect = "Inspired", range = 5, side = "allies" } }
effects.Inspired = { duration = "infinite", modifiers = [{ attribute = "Power", value = "source.Power" }] }
ability_sets.Totem.effects = ["Chant"]
abilities.Plant.steps = [{ do = "spawn", ability_sets = ["Totem"], targetable = false }]
[scenario]
actors.shaman = { attribute_sets = ["Unit"], abilities = ["Plant"], position = [0, 0, 0], team = 0 }
timeline = [
  { at = 0, do = "activate", actor = "shaman", ability = "Plant" },
  { at = 1, do = "expect", actor = "shaman", attribute = "Power", equals = 20 },
]"#,
    );
}
