//! The repository's scenarios, played over a simulated network.

use std::path::Path;

use prowess::replication::{Audience, Circle, Codec};
use prowess::scenario::{Line, Report, RunOptions, Scenario};
use prowess::{Content, MemoryFiles, TickRate};
use prowess_net::scenario::{self, RunError};

const EXAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples");

fn scenarios_in(folder: &str) -> Vec<Scenario> {
    let entries = Path::new(EXAMPLES).join(folder).read_dir().unwrap();
    let paths = entries
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.extension() == Some("toml".as_ref()));
    let scenarios = Vec::from_iter(paths.map(|path| Scenario::load(path).unwrap()));
    assert!(!scenarios.is_empty());
    scenarios
}

/// Passed checks are left out, since a client tells of its own after the server's.
fn story(report: &Report) -> Vec<&Line> {
    report.timeline.iter().filter(|line| !line.text.starts_with("ok: ")).collect()
}

#[test]
fn without_loss_the_server_tells_the_same_story_and_ends_in_the_same_state_as_offline() {
    for scenario in scenarios_in(".") {
        for (net, rate) in [("rtt=200,jitter=20", 60), ("rtt=0", 30), ("rtt=400,jitter=150", 128)] {
            let options = RunOptions::new().with_tick_rate(TickRate::new(rate).unwrap());
            let offline = scenario.run_with(options).unwrap();
            let networked = scenario::run(&scenario, options, net.parse().unwrap()).unwrap().report;
            networked.assert_passed();
            assert_eq!(networked.checksum, offline.checksum, "{} under {net}", scenario.name());
            assert_eq!(story(&networked), story(&offline), "{} under {net}", scenario.name());
        }
    }
}

#[test]
fn the_examples_pass_with_some_loss() {
    for scenario in scenarios_in(".") {
        let conditions = "rtt=200,jitter=20,loss=5,seed=1".parse().unwrap();
        scenario::run(&scenario, RunOptions::new(), conditions).unwrap().report.assert_passed();
    }
}

/// Returns how often its one player was corrected.
fn play_as_offline(scenario: &Scenario, seed: u64) -> u64 {
    let net = format!("rtt=150,jitter=20,seed={seed}");
    let run = scenario::run(scenario, RunOptions::new(), net.parse().unwrap()).unwrap();
    run.report.assert_passed();
    assert_eq!(run.report.checksum, scenario.run().checksum, "{} under {net}", scenario.name());
    run.clients[0].1.corrections
}

#[test]
fn the_champion_is_corrected_only_for_what_others_do_to_it() {
    for scenario in scenarios_in("moba/scenarios") {
        let name = Path::new(scenario.name()).file_stem().unwrap().to_str().unwrap();
        let surprises = match name {
            "combo" | "pet" | "skill_shot" => 0,
            // A stun; a stasis, in which a hit changes nothing.
            "channel" | "stasis" => 1,
            // Another's aura comes, and the server moves the champion; two heals; two hits each.
            "aura" | "lifesteal" | "shields" | "thorns" => 2,
            _ => panic!("say how often the server surprises the champion in `{name}`"),
        };
        for seed in 1..=3 {
            assert_eq!(play_as_offline(&scenario, seed), surprises, "{name} with seed {seed}");
        }
    }
}

/// The recipe, going on for long enough after its last entry that any correction arrives.
fn with_a_quiet_end(recipe: &Path) -> Scenario {
    let end = Scenario::load(recipe).unwrap().run().timeline.last().unwrap().time.seconds() + 1.0;
    let text = std::fs::read_to_string(recipe).unwrap();
    let (timeline, rest) = text.rsplit_once("\n]").unwrap();
    let longer = format!("{timeline}\n{{ at = {end}, do = 'expect', faults = 0 }},\n]{rest}");
    let units = std::fs::read(recipe.with_file_name("shared/units.toml")).unwrap();
    let mut files = MemoryFiles::new();
    files.insert("recipe.toml", longer.into_bytes()).insert("shared/units.toml", units);
    Content::builder().load_from(&files, "recipe.toml").build_scenario().unwrap()
}

#[test]
fn a_recipe_corrects_its_players_only_for_what_they_cannot_know() {
    for recipe in scenarios_in("mechanics") {
        let path = Path::new(recipe.name());
        let (name, scenario) =
            (path.file_stem().unwrap().to_str().unwrap(), with_a_quiet_end(path));
        let surprises = match &name[3..] {
            // The echo and the thorns are the victim's doing.
            "spell-reflect" | "deflect" => 1,
            // A monster's hit, and another's kill.
            "threat" | "takedown" => 1,
            _ => 0,
        };
        let net = "rtt=150,jitter=20".parse().unwrap();
        let run = scenario::run(&scenario, RunOptions::new(), net).unwrap();
        run.report.assert_passed();
        assert_eq!(run.report.checksum, scenario.run().checksum, "{name}");
        let corrections: u64 = run.clients.iter().map(|(_, stats)| stats.corrections).sum();
        assert_eq!(corrections, surprises, "{name}");
    }
}

const PLUNDER: &str = r#"
tags = ["Buff", "Class.Priest"]
attribute_sets.Unit = { Power = 7, Armor = 0 }

[effects.Ward]
duration = 10
tags = ["Buff"]
modifiers = [{ attribute = "Armor", value = "level * source.Power" }]

[abilities]
Bless.steps = [{ do = "apply", effect = "Ward", to = "target", level = 3 }]
Plunder.steps = [{ do = "repeat", times = 3, steps = [{ do = "transfer", matching = "Buff", from = "target" }] }]
Feast.steps = [
  { do = "set", local = "eaten", value = 1 },
  { do = "while", test = "eaten", steps = [
    { do = "remove", matching = "Buff", from = "target", into = "eaten" },
    { do = "if", test = "eaten", then = [{ do = "apply", effect = "Ward", to = "self" }] },
  ] },
]

[scenario]
actors.thief = { attribute_sets = ["Unit"], abilities = ["Plunder", "Feast"], team = 0, player = true }
actors.priest = { attribute_sets = ["Unit"], abilities = ["Bless"], team = 1, tags = ["Class.Priest"] }
actors.knight = { attribute_sets = ["Unit"], team = 1 }
timeline = [
  { at = 0, do = "activate", actor = "priest", ability = "Bless", target = "knight" },
  { at = 1, do = "activate", actor = "thief", ability = "Plunder", target = "knight" },
  { at = 1, do = "expect", actor = "thief", attribute = "Armor", equals = 21, on = "thief" },
  { at = 2, do = "expect", actor = "knight", attribute = "Armor", equals = 0 },
  { at = 2, do = "activate", actor = "priest", ability = "Bless", target = "knight" },
  { at = 3, do = "activate", actor = "thief", ability = "Feast", target = "knight" },
  { at = 3, do = "expect", actor = "thief", attribute = "Armor", equals = 28, on = "thief" },
  { at = 4, do = "expect", actor = "thief", attribute = "Armor", equals = 28 },
]
"#;

#[test]
fn taking_or_counting_what_a_third_actor_cast_on_another_is_predicted() {
    assert_eq!(play_as_offline(&Scenario::from_toml(PLUNDER).unwrap(), 1), 0);
}

#[test]
fn taking_another_actors_stacks_one_by_one_is_predicted() {
    let scenario = Scenario::from_toml(
        r#"
attribute_sets.Unit.Mana = 0
effects.Mark = { duration = 30, stacking = { by = "target", limit = 3 } }
effects.Refund.modifiers = [{ attribute = "Mana", value = 1 }]
abilities.Brand.steps = [{ do = "apply", effect = "Mark" }]
abilities.Reap.steps = [
  { do = "remove", effect = "Mark", from = "target", stacks = 1, into = "taken" },
  { do = "if", test = "taken", then = [{ do = "apply", effect = "Refund", to = "self" }] },
]
[scenario]
actors.hero = { attribute_sets = ["Unit"], abilities = ["Reap"], player = true }
actors.foe = { abilities = ["Brand"] }
timeline = [
  { at = 0, do = "activate", actor = "foe", ability = "Brand" },
  { at = 0.1, do = "activate", actor = "foe", ability = "Brand" },
  { at = 1, do = "activate", actor = "hero", ability = "Reap", target = "foe" },
  { at = 2, do = "activate", actor = "foe", ability = "Brand" },
  { at = 3, do = "activate", actor = "hero", ability = "Reap", target = "foe" },
  { at = 3.05, do = "activate", actor = "hero", ability = "Reap", target = "foe" },
  { at = 3.1, do = "activate", actor = "hero", ability = "Reap", target = "foe" },
  { at = 4, do = "expect", actor = "hero", attribute = "Mana", equals = 3 },
]
"#,
    );
    assert_eq!(play_as_offline(&scenario.unwrap(), 1), 0);
}

#[test]
fn an_effect_that_can_be_stolen_does_not_tell_strangers_what_it_remembers() {
    let scenario = Scenario::from_toml(
        r#"
tags = ["Buff"]
attribute_sets.Unit.Gold = { base = 777, visible = "server" }
effects.Ward = { duration = 9, tags = ["Buff"], params.price = 0, variables = { stash = "source.Gold" } }
abilities.Bless.steps = [{ do = "apply", effect = "Ward", params = { price = "Gold" } }]
abilities.Plunder.steps = [{ do = "transfer", matching = "Buff", from = "target" }]
[scenario]
actors.priest = { attribute_sets = ["Unit"], abilities = ["Bless"] }
timeline = [{ at = 0, do = "activate", actor = "priest", ability = "Bless" }]
"#,
    );
    let scenario = scenario.unwrap();
    let mut views = Vec::new();
    let watch = |machine: scenario::Machine<'_>| {
        let scenario::Machine::Server(server) = machine else { return };
        let audience = Audience::ViewerOfEffects(Circle::Stranger);
        let priests = server.world().actors().filter(|actor| actor.effects().count() == 1);
        views.extend(priests.map(|it| Codec::default().encode_actor(it, audience).to_vec()));
    };
    let (net, server) = ("rtt=0".parse().unwrap(), prowess_net::ServerOptions::new());
    scenario::run_watched(&scenario, RunOptions::new(), net, server, watch).unwrap();
    let tells = |view: &Vec<u8>| view.windows(8).any(|bytes| bytes == 777_f64.to_le_bytes());
    assert!(!views.is_empty() && !views.iter().any(tells));
}

#[test]
fn the_card_battle_ends_as_it_does_offline() {
    scenarios_in("cards/scenarios").iter().for_each(|scenario| _ = play_as_offline(scenario, 1));
}

const SURPRISE: &str = r#"
tags = ["Cue.Zap", "State.Stunned"]
attribute_sets.Vitals.Mana = 30
effects.Stun = { duration = 1, grant_tags = ["State.Stunned"] }

[abilities.Zap]
requires = "!State.Stunned"
cost = { Mana = 10 }
steps = [{ do = "commit" }, { do = "cue", tag = "Cue.Zap" }]

[scenario]
actors.mage = { attribute_sets = ["Vitals"], abilities = ["Zap"], player = true }
timeline = [
  { at = 0, do = "activate", actor = "mage", ability = "Zap" },
  { at = 0, do = "expect", actor = "mage", attribute = "Mana", equals = 20, on = "mage" },
  { at = 1, do = "apply", actor = "mage", effect = "Stun" },
  { at = 1.05, do = "activate", actor = "mage", ability = "Zap", fails = "tags" },
  { at = 1.05, do = "expect", actor = "mage", attribute = "Mana", equals = 10, on = "mage" },
  { at = 1.6, do = "expect", actor = "mage", attribute = "Mana", equals = 20, on = "mage" },
  { at = 1.6, do = "activate", actor = "mage", ability = "Zap", fails = "tags", on = "mage" },
  { at = 3, do = "expect", actor = "mage", cue = "Cue.Zap", executed = 1 },
  { at = 3, do = "expect", actor = "mage", cue = "Cue.Zap", executed = 2, on = "mage" },
  { at = 3, do = "expect", actor = "mage", ability = "Zap", commits = 1, on = "mage" },
]
"#;

#[test]
fn a_client_is_judged_on_its_prediction_and_the_server_on_the_truth() {
    let scenario = Scenario::from_toml(SURPRISE).unwrap();
    let run = scenario::run(&scenario, RunOptions::new(), "rtt=200".parse().unwrap()).unwrap();
    run.report.assert_passed();
    assert_eq!(run.report.checks, 10);
    assert_eq!(run.clients[0].1.corrections, 1);
    assert!(!scenario.run().passed(), "offline there is no misprediction to expect");
}

#[test]
fn a_network_that_loses_everything_is_an_error() {
    let scenario = Scenario::from_toml(SURPRISE).unwrap();
    let run = scenario::run(&scenario, RunOptions::new(), "loss=100".parse().unwrap());
    assert_eq!(run.unwrap_err(), RunError::Connection("mage".into()));
}

const HEAD_START: &str = r#"
tags = ["Cue.Arrive", "Cue.Flash", "Cue.Glow", "Cue.Secret"]
visibility = { "Cue.Secret" = "owner" }

[abilities.Arrive]
activation = "spawn"
cues = ["Cue.Glow"]
steps = [
  { do = "commit" },
  { do = "cue", tag = "Cue.Arrive" },
  { do = "cue", tag = "Cue.Secret" },
  { do = "wait", seconds = 1 },
]

[abilities.Flash]
activation = "spawn"
net = "local"
steps = [{ do = "cue", tag = "Cue.Flash" }]

[scenario]
actors.ann = { abilities = ["Arrive", "Flash"], player = true }
actors.bob = { player = true }
timeline = [
  { at = 0, do = "expect", actor = "ann", ability = "Arrive", commits = 1, on = "ann" },
  { at = 0, do = "expect", actor = "ann", cue = "Cue.Arrive", executed = 1, on = "ann" },
  { at = 0, do = "expect", actor = "ann", cue = "Cue.Arrive", executed = 1, on = "bob" },
  { at = 0, do = "expect", actor = "ann", cue = "Cue.Flash", executed = 1, on = "ann" },
  { at = 0, do = "expect", actor = "ann", cue = "Cue.Secret", executed = 1, on = "ann" },
  { at = 0, do = "expect", actor = "ann", cue = "Cue.Secret", executed = 0, on = "bob" },
  { at = 2, do = "expect", actor = "ann", cue = "Cue.Glow", added = 1, removed = 1, on = "ann" },
  { at = 2, do = "expect", actor = "ann", cue = "Cue.Glow", added = 1, removed = 1, on = "bob" },
]
"#;

#[test]
fn a_client_counts_once_what_it_may_know_of_the_set_up() {
    let scenario = Scenario::from_toml(HEAD_START).unwrap();
    for net in ["rtt=0", "rtt=200,jitter=20"] {
        let run = scenario::run(&scenario, RunOptions::new(), net.parse().unwrap());
        run.unwrap().report.assert_passed();
    }
}
