//! Cuts, periods and lifetimes.

use crate::passes;

#[test]
fn a_cut_runs_on_through_charges_and_through_stacks_that_expire_one_by_one() {
    passes(
        r#"
clocks.Turn = {}
abilities.Blink = { cooldown = { duration = 5, charges = 4 }, steps = [{ do = "commit" }] }
effects.Frost = { duration = 3, clock = "Turn", stacking = { by = "target", expire = "one" } }
[scenario]
actors.mage = { abilities = ["Blink"] }
timeline = [
  { at = 0, do = "activate", actor = "mage", ability = "Blink" },
  { at = 0, do = "activate", actor = "mage", ability = "Blink" },
  { at = 0, do = "activate", actor = "mage", ability = "Blink" },
  { at = 0, do = "activate", actor = "mage", ability = "Blink" },
  # 20 s are owed, 1 has passed and 11 are cut.
  { at = 1, do = "change_cooldown", actor = "mage", ability = "Blink", by = -11 },
  { at = 1, do = "expect", actor = "mage", ability = "Blink", charges = 2, cooldown = 3 },
  { at = 2, do = "change_cooldown", actor = "mage", ability = "Blink", by = -1e9 },
  { at = 2, do = "expect", actor = "mage", ability = "Blink", charges = 4, cooldown = 0 },
  { at = 3, do = "apply", actor = "mage", effect = "Frost", stacks = 4 },
  { at = 3, do = "change_duration", actor = "mage", effect = "Frost", by = -7 },
  { at = 3, do = "expect", actor = "mage", effect = "Frost", stacks = 2, remaining = 2 },
]"#,
    );
}

/// `change` is made at 1 s, when half of a period of 2 s has passed. Expects the ticks by 3.1 s.
#[track_caller]
fn ticks(period: &str, change: &str, count: u32) {
    let left = 1000 - count;
    passes(&format!(
        "effects.Ray = {{ duration = 9, period = '{period}', execute_on_apply = false, stacking = {{ by = 'target', period = 'keep' }}, scale_with_stacks = false, modifiers = [{{ attribute = 'Damage', value = 1 }}] }}
        effects.Haste = {{ duration = 9, grant_tags = ['Wet'], modifiers = [{{ attribute = 'Power', value = 30 }}] }}
        effects.Lull = {{ duration = 9, modifiers = [{{ attribute = 'Power', value = -6 }}] }}
        [scenario]
        actors = {{ mage.attribute_sets = ['Unit'], boss = {{ attribute_sets = ['Unit'], player = true }} }}
        timeline = [
          {{ at = 0, do = 'apply', actor = 'boss', effect = 'Ray', source = 'mage' }},
          {{ at = 1, do = 'apply', source = 'mage', {change} }},
          {{ at = 3.1, do = 'expect', actor = 'boss', attribute = 'Health', equals = {left} }},
        ]"
    ));
}

#[test]
fn a_period_follows_what_it_reads_and_keeps_the_share_that_has_passed() {
    // At 0.5 s a period: 1.25, 1.75, 2.25 and 2.75.
    ticks("20 / source.Power", "actor = 'mage', effect = 'Haste'", 4);
    ticks("20 / Power", "actor = 'boss', effect = 'Haste'", 4);
    ticks("if(has(source, Wet), 0.5, 2)", "actor = 'mage', effect = 'Haste'", 4);
    ticks("2 / stacks", "actor = 'boss', effect = 'Ray', stacks = 3", 4);
    // Half of 5 s is left, so the first comes at 3.5.
    ticks("20 / source.Power", "actor = 'mage', effect = 'Lull'", 0);
}

#[test]
fn a_snapshot_keeps_a_period_as_it_began() {
    ticks("20 / snapshot(source.Power)", "actor = 'mage', effect = 'Haste'", 1);
}

#[test]
fn a_lifetime_counts_the_summons_own_time() {
    passes(
        r#"
abilities.Call.steps = [{ do = "spawn", tags = ["Pet"], lifetime = 4 }]
[scenario]
actors.druid = { abilities = ["Call"], player = true }
summons.wolf = { of = "druid" }
timeline = [
  { at = 0, do = "activate", actor = "druid", ability = "Call" },
  { at = 1, do = "set_time_scale", actor = "wolf", scale = 0 },
  { at = 6, do = "set_time_scale", actor = "wolf", scale = 3 },
  { at = 6.9, do = "expect", actor = "wolf", exists = true },
  { at = 7, do = "expect", actor = "wolf", exists = false },
]"#,
    );
}
