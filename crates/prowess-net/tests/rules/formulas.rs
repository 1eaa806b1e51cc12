//! Whose numbers a formula gets.

use crate::passes;

const CROWD: &str = r#"
scenario.actors.mage = { attribute_sets = ["Unit"], abilities = ["Cast"], position = [0, 0, 0], player = true }
scenario.actors.imp = { attribute_sets = ["Unit"], attributes = { Power = 1 }, position = [1, 0, 0] }
scenario.actors.ogre = { attribute_sets = ["Unit"], attributes = { Power = 3 }, position = [2, 0, 0] }
"#;

#[test]
fn every_formula_of_an_application_is_worked_out_for_each_target() {
    passes(
        &(CROWD.to_owned()
            + r#"
effects.Hex = { duration = 1, stacking.by = "target", modifiers = [{ attribute = "Mana", value = "level + caller(Data.Amount)" }] }
abilities.Cast.steps = [
  { do = "target", shape = "radius", range = 5 },
  { do = "apply", effect = "Hex", to = "target", level = "target.Power", stacks = "target.Power", duration = "target.Power", caller = { "Data.Amount" = "10 * target.Power" } },
  { do = "change_duration", effect = "Hex", on = "target", by = "target.Power" },
]
scenario.timeline = [
  { at = 0, do = "activate", actor = "mage", ability = "Cast" },
  { at = 0, do = "expect", actor = "imp", attribute = "Mana", equals = 111 },
  { at = 0, do = "expect", actor = "imp", effect = "Hex", remaining = 2 },
  { at = 0, do = "expect", actor = "ogre", attribute = "Mana", equals = 199 },
  { at = 0, do = "expect", actor = "ogre", effect = "Hex", remaining = 6 },
]"#),
    );
}

#[test]
fn events_and_summons_get_the_numbers_of_their_own_recipient() {
    passes(
        &(CROWD.to_owned()
            + r#"
abilities.Echo = { triggers = [{ event = "Event.Ping" }], steps = [{ do = "apply", effect = "Hit", level = "event.magnitude" }] }
abilities.Cast.steps = [
  { do = "target", shape = "radius", range = 5 },
  { do = "send_event", tag = "Event.Ping", to = "target", magnitude = "target.Power" },
  { do = "spawn", at = "target", attribute_sets = ["Unit"], attributes = { Power = "2 * target.Power" }, tags = ["Pet"] },
  { do = "apply", effect = "Hit", to = "summons", level = "target.Power" },
]
scenario.summons = { small.of = "mage", large.of = "mage" }
scenario.timeline = [
  { at = 0, do = "grant", actor = "ogre", ability = "Echo" },
  { at = 1, do = "activate", actor = "mage", ability = "Cast" },
  { at = 1, do = "expect", actor = "ogre", attribute = "Health", equals = 997 },
  { at = 1, do = "expect", actor = "small", attribute = "Health", equals = 998 },
  { at = 1, do = "expect", actor = "large", attribute = "Health", equals = 994 },
]"#),
    );
}

#[test]
fn what_a_step_does_to_one_target_changes_nothing_for_the_next() {
    passes(
        &(CROWD.to_owned()
            + r#"
abilities.Cast.steps = [{ do = "target", shape = "radius", range = 5, side = "any" }, { do = "apply", effect = "Hit", to = "target", level = "Health / 10 + snapshot(target.Power)" }]
scenario.timeline = [
  { at = 0, do = "activate", actor = "mage", ability = "Cast" },
  { at = 0, do = "expect", actor = "mage", attribute = "Health", equals = 890 },
  { at = 0, do = "expect", actor = "ogre", attribute = "Health", equals = 897 },
]"#),
    );
}

#[test]
fn a_conditioned_modifier_counts_in_a_matching_abilitys_cost_cooldown_and_steps() {
    passes(
        r#"
effects.Gem = { duration = "infinite", modifiers = [{ attribute = "Power", value = 10, source_if = "Fire" }, { attribute = "Power", value = 100, target_if = "Wet" }, { attribute = "Power", value = -5, source_if = "!Fire" }] }
abilities.Plain = { cost = { Mana = "Power" }, cooldown = "Power", steps = [{ do = "commit" }, { do = "apply", effect = "Hit", level = "Power", to = "target" }] }
abilities.Flame = { extends = "Plain", tags = ["Fire"] }
abilities.Steam.steps = [{ do = "apply", effect = "Hit", level = "Power", to = "target" }]
[scenario]
actors.mage = { attribute_sets = ["Unit"], abilities = ["Plain", "Flame", "Steam"], player = true }
actors.imp = { attribute_sets = ["Unit"] }
actors.eel = { attribute_sets = ["Unit"], tags = ["Wet"] }
timeline = [
  { at = 0, do = "apply", actor = "mage", effect = "Gem" },
  { at = 1, do = "activate", actor = "mage", ability = "Flame", target = "imp" },
  { at = 1, do = "expect", actor = "mage", ability = "Flame", cooldown = 20 },
  { at = 1, do = "activate", actor = "mage", ability = "Plain", target = "imp" },
  { at = 1, do = "expect", actor = "mage", attribute = "Mana", equals = 75 },
  { at = 1, do = "expect", actor = "imp", attribute = "Health", equals = 975 },
  { at = 1, do = "activate", actor = "mage", ability = "Steam", target = "eel" },
  { at = 1, do = "expect", actor = "eel", attribute = "Health", equals = 895 },
]"#,
    );
}

#[test]
fn a_conditioned_modifier_counts_in_a_reaction_to_a_matching_hit() {
    passes(
        r#"
effects.Ward = { duration = "infinite", modifiers = [{ attribute = "Power", value = 20, source_if = "Fire" }], reactions = [{ attribute = "Damage", absorb = "Power" }] }
effects.Scorch = { extends = "Hit", tags = ["Fire"] }
[scenario]
actors.knight.attribute_sets = ["Unit"]
timeline = [
  { at = 0, do = "apply", actor = "knight", effect = "Ward" },
  { at = 0, do = "apply", actor = "knight", effect = "Scorch", level = 100 },
  { at = 0, do = "expect", actor = "knight", attribute = "Health", equals = 930 },
]"#,
    );
}

#[test]
fn a_missing_attribute_is_a_fault_that_names_the_actor_the_attribute_and_the_formula() {
    let report = passes(
        r#"
attribute_sets.Defence.Frailty = 1
effects.Slash.modifiers = [{ attribute = "Health", value = "-50 * target.Frailty" }]
[scenario]
actors.boss.attribute_sets = ["Unit"]
timeline = [
  { at = 0, do = "apply", actor = "boss", effect = "Slash" },
  { at = 0, do = "expect", actor = "boss", faults = 1 },
]"#,
    );
    let line = report.lines().find(|line| line.contains("a fault")).unwrap();
    for words in ["boss", "Frailty", "`-50 * target.Frailty`", "effects.Slash.modifiers[0].value"] {
        assert!(line.contains(words), "{line}");
    }
}

#[test]
fn a_missing_attribute_is_a_fault_in_every_kind_of_formula() {
    for (content, entry) in [
        (
            "effects.X.modifiers = [{ attribute = 'Mana', value = 'snapshot(source.Luck)' }]",
            "effect = 'X'",
        ),
        (
            "effects.X = { duration = 1, modifiers = [{ attribute = 'Mana', value = 'Luck' }] }",
            "effect = 'X'",
        ),
        (
            "effects.X = { duration = 1, period = 2, modifiers = [{ attribute = 'Mana', value = 'Luck' }] }",
            "effect = 'X'",
        ),
        (
            "effects.X = { execution = [{ attribute = 'Mana', value = 'Power' }], scoped = [{ capture = 'target.Power', value = 'Luck' }] }",
            "effect = 'X'",
        ),
        ("effects.X.duration = 'Luck'", "effect = 'X', fails = 'missing_input'"),
        ("effects.X.chance = 'Luck'", "effect = 'X', fails = 'missing_input'"),
        (
            "effects.X = { duration = 1, on_apply = ['Hit'], reactions = [{ attribute = 'Damage', scale = 'Luck' }] }",
            "effect = 'X'",
        ),
        (
            "abilities.Y = { cost.Mana = 'Luck', steps = [{ do = 'commit' }] }",
            "ability = 'Y', fails = 'cost'",
        ),
        ("abilities.Y.steps = [{ do = 'wait', seconds = 'snapshot(Luck)' }]", "ability = 'Y'"),
        (
            "attribute_sets.Z.Odds.formula = 'Luck'\nabilities.Y.steps = [{ do = 'spawn', attribute_sets = ['Z'] }]",
            "ability = 'Y'",
        ),
    ] {
        let (verb, granted) =
            if entry.starts_with("effect") { ("apply", "") } else { ("activate", "'Y'") };
        let report = passes(&format!(
            "attribute_sets.Fate.Luck = 1
            {content}
            [scenario]
            actors.boss = {{ attribute_sets = ['Unit'], abilities = [{granted}] }}
            timeline = [{{ at = 0, do = '{verb}', actor = 'boss', {entry} }}, {{ at = 0, do = 'expect', faults = 1 }}]"
        ));
        assert!(report.contains("the actor lacks (Luck, in"), "{report}");
    }
}

#[test]
fn an_attribute_that_starts_at_zero_or_says_what_its_absence_means_may_be_missing() {
    passes(
        r#"
attribute_sets.Defence = { Armour = 0, Frailty = { base = 2, if_absent = 1 } }
effects.Slash.modifiers = [{ attribute = "Health", value = "-(50 - target.Armour) * snapshot(target.Frailty)" }]
[scenario]
actors.boss.attribute_sets = ["Unit"]
timeline = [
  { at = 0, do = "apply", actor = "boss", effect = "Slash" },
  { at = 0, do = "expect", actor = "boss", attribute = "Health", equals = 950 },
]"#,
    );
}

#[test]
fn one_target_that_lacks_an_attribute_does_not_spare_the_others() {
    passes(
        &(CROWD.to_owned()
            + r#"
scenario.actors.crate.position = [0.5, 0, 0]
abilities.Cast.steps = [{ do = "target", shape = "radius", range = 5 }, { do = "apply", effect = "Hit", to = "target", level = "target.Power" }]
scenario.timeline = [
  { at = 0, do = "activate", actor = "mage", ability = "Cast" },
  { at = 0, do = "expect", actor = "ogre", attribute = "Health", equals = 997 },
  { at = 0, do = "expect", actor = "crate", faults = 1 },
]"#),
    );
}

#[test]
fn an_attribute_that_is_hidden_from_a_client_is_not_missing_there() {
    passes(
        r#"
attribute_sets.Secrets.Guile = { base = 3, visible = "server" }
abilities.Cast = { owned_tags = ["Wet"], steps = [{ do = "apply", effect = "Hit", to = "target", level = "target.Guile" }, { do = "wait", seconds = 1 }] }
[scenario]
actors.mage = { abilities = ["Cast"], player = true }
actors.spy = { attribute_sets = ["Unit", "Secrets"] }
timeline = [
  { at = 0, do = "activate", actor = "mage", ability = "Cast", target = "spy" },
  { at = 0, do = "expect", actor = "mage", tags = "Wet", on = "mage" },
  { at = 0, do = "expect", actor = "spy", attribute = "Health", equals = 997 },
]"#,
    );
}

#[test]
fn chained_comparisons_do_not_load() {
    let load = |test: &str| {
        let toml = format!("attribute_sets.Unit.Mana = 5\nabilities.Spark.only_if = '{test}'");
        prowess::Content::from_toml(&toml).map(drop).map_err(|error| error.to_string())
    };
    for test in
        ["1 < Mana < 10", "10 >= Mana > 1", "Mana == 5 == 5", "if(0 <= Mana + 1 <= 9, 1, 0)"]
    {
        assert!(load(test).is_err_and(|error| error.contains("cannot be chained")), "{test}");
    }
    assert_eq!(load("1 < Mana & Mana < 10 | (Mana < 3) == (Mana < 4)"), Ok(()));
}

#[test]
fn a_summon_at_each_target_is_aimed_at_its_own() {
    passes(
        r#"
abilities.Fall = { activation = "spawn", steps = [{ do = "deliver" }] }
ability_sets.Star.abilities = ["Fall"]
abilities.Shower.steps = [
  { do = "target", shape = "radius", range = 9 },
  { do = "spawn", at = "target", ability_sets = ["Star"], carries = ["Hit"], level = "target.Health / 10", lifetime = 1 },
]
[scenario]
actors.mage = { abilities = ["Shower"], position = [0, 0, 0], player = true }
actors.ogre = { attribute_sets = ["Unit"], position = [5, 0, 0] }
actors.imp = { attribute_sets = ["Unit"], attributes = { Health = 500 }, position = [0, 0, 5] }
timeline = [
  { at = 1, do = "activate", actor = "mage", ability = "Shower" },
  { at = 2, do = "expect", actor = "ogre", attribute = "Health", equals = 900 },
  { at = 2, do = "expect", actor = "imp", attribute = "Health", equals = 450 },
]"#,
    );
}
