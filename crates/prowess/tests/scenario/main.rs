//! Reading, running and judging scenarios.

#![cfg(feature = "load")]

mod balance;
mod bounds;
mod corners;
mod entries;
mod fights;
mod mechanics;
mod mistakes;
mod traces;
mod verdicts;
mod viewpoints;

use prowess::scenario::{Report, RunOptions, Scenario};

const CONTENT: &str = r#"
tags = ["Ability.Cast", "Cue.Fire.Glow", "Event.Ping.Loud", "Input.Fire", "State.Stunned", "Data.Amount"]

[attribute_sets.Body]
Health = { base = 100, min = 0 }
Mana = 30
Power = 10
Double = { formula = "2 * Power" }
Damage = { meta = true, drains = ["Health"] }

[attribute_sets.Wings]
Lift = { base = 0, regen = 1 }

[effects]
Hit = { modifiers = [{ attribute = "Damage", value = "level * source.Power + caller(Data.Amount, 0)" }] }
Glow = { duration = 2, cues = ["Cue.Fire.Glow"] }
Might = { duration = 5, modifiers = [{ attribute = "Power", value = 1 }], stacking = { by = "source", limit = 3, overflow = "deny" } }
Stun = { duration = 1, grant_tags = ["State.Stunned"] }
Steady = { duration = 9, immune_to = "State.Stunned" }
Never = { chance = 0 }
Broken = { modifiers = [{ attribute = "Health", value = "1 / (Power - 10)" }] }

[abilities]
Cast = { tags = ["Ability.Cast"], requires = "!State.Stunned", steps = [{ do = "wait", seconds = 1 }] }
Guard = { blocks = ["Ability.Cast"], group = "blocking", steps = [{ do = "wait_release" }] }
Leap = { group = "replaceable" }
Zap = { cost = { Mana = 20 }, steps = [{ do = "commit" }, { do = "apply", effect = "Hit", to = "target" }] }
Shoot = { activation = "held", cooldown = 0.5, steps = [{ do = "commit" }] }
Aim = { steps = [{ do = "wait_confirm" }, { do = "commit" }] }
Echo = { triggers = [{ event = "Event.Ping" }], steps = [{ do = "apply", effect = "Hit", level = "event.magnitude", to = "instigator" }] }

[ability_sets.Kit]
attribute_sets = ["Body"]
abilities = ["Cast", "Guard", "Leap", "Zap", "Aim", "Echo", { ability = "Shoot", input = "Input.Fire" }]
"#;

/// `ann` is a player and `bob` is not. `timeline` begins on `TIMELINE_LINE`.
fn text(timeline: &str) -> String {
    format!(
        "scenario.seed = 0
scenario.actors.ann = {{ ability_sets = ['Kit'], player = true }}
scenario.actors.bob = {{ ability_sets = ['Kit'], attributes = {{ Power = 4 }} }}
scenario.timeline = [{timeline}]\n{CONTENT}"
    )
}

const TIMELINE_LINE: usize = 4;

#[track_caller]
fn scenario(timeline: &str) -> Scenario {
    Scenario::from_toml(&text(timeline)).unwrap()
}

#[track_caller]
fn run(timeline: &str) -> Report {
    scenario(timeline).run()
}

#[track_caller]
fn passes(timeline: &str) {
    let report = scenario(timeline).run_with(RunOptions::new().with_sync_test(true)).unwrap();
    report.assert_passed();
    assert!(report.checks > 0);
}
