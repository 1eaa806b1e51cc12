//! What `serve` and `bot` say of a mistake that shows on every tick.

use serde_json::Value;

use crate::process::{Process, assert_succeeds, prowess, serve};

const LEAKY: &str = "include = ['shooter:stock']
    shooter.modes.Leaky = { extends = 'TeamDeathmatch', experience = 'Leaky' }
    attribute_sets.Tank.Fuel = 0
    effects.Leak = { duration = 600, period = 0.05, modifiers = [{ attribute = 'Fuel', value = '1 / Fuel' }] }
    ability_sets.Leak = { attribute_sets = ['Tank'], effects = ['Leak'] }
    [prowess.experiences.Leaky]
    extends = 'TeamDeathmatch'
    actions = [{ to = 'Actor.Match', ability_set = 'Phases' }, { to = 'Actor.Player', ability_set = 'Leak' }]";

#[test]
fn a_fault_on_every_tick_is_logged_once_by_name_and_counted_in_full() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("leaky.toml"), LEAKY).unwrap();
    let mut command = serve("--bots 2 --mode Leaky --content . --seconds 1 --json");
    let exit = assert_succeeds(command.current_dir(&folder));
    let lines = exit.err.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
    let faults = Vec::from_iter(lines.filter(|line| line["message"] == "fault"));
    assert!(matches!(&faults[..], [fault] if fault["culprit"] == "Leak"), "{}", exit.err);
    // Each bot's effect ticks when it is applied, and 20 times in the second.
    assert_eq!(serde_json::from_str::<Value>(&exit.out).unwrap()["faults"], 2 * 21);

    let mut server = Process::start(serve("--mode Leaky --content .").current_dir(&folder));
    let args = format!("bot --connect {} --content . --seconds 1", server.address());
    let bot = assert_succeeds(prowess(&args).current_dir(&folder));
    assert_eq!(bot.err.matches("a fault in Leak: ").count(), 1, "{}", bot.err);
}
