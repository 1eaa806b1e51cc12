//! Rules of the simulation, as scenarios that must pass offline, under the sync test and over a network.

mod clocks;
mod formulas;
mod input;
mod resources;
mod searches;
mod summons;

use prowess::Content;
use prowess::scenario::RunOptions;

const STOCK: &str = r#"
tags = ["Event.Died", "Event.Dealt", "Event.Ping", "Input.Cast", "Pet", "Loot", "Fire", "Wet", "Data.Amount"]

[attribute_sets.Unit]
Health = { base = 1000, min = 0, on_empty = "Event.Died" }
Mana = { base = 100, min = 0 }
Power = 10
Damage = { meta = true, drains = ["Health"], dealt_event = "Event.Dealt" }
"#;

const HIT: &str = r#"effects.Hit.modifiers = [{ attribute = "Damage", value = "level" }]"#;

/// Returns the timeline of the offline run.
#[track_caller]
fn passes(toml: &str) -> String {
    let mut content = Content::builder();
    content.load_str("stock.toml", STOCK).load_str("hit.toml", HIT);
    let scenario = content.load_str("test.toml", toml).build_scenario();
    let scenario = scenario.unwrap_or_else(|error| panic!("{error}"));
    scenario.run_with(RunOptions::new().with_sync_test(true)).unwrap().assert_passed();
    let net = "rtt=100".parse().unwrap();
    prowess_net::scenario::run(&scenario, RunOptions::new(), net).unwrap().report.assert_passed();
    let offline = scenario.run();
    offline.assert_passed();
    offline.to_string()
}
