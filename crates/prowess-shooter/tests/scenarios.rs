//! The kit's scenario entries, and the scenarios that come with it.

use std::path::Path;

use prowess::scenario::{Report, RunOptions, Scenario};
use prowess::{Content, ContentError};
use prowess_net::ServerOptions;
use prowess_shooter::{Shooter, server_options};

fn load(name: &str) -> Scenario {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("scenarios").join(name);
    Scenario::load_with(path, &Shooter::new().registry()).unwrap_or_else(|error| panic!("{error}"))
}

fn networked(scenario: &Scenario, server: ServerOptions) -> Report {
    let conditions = "rtt=200,jitter=20".parse().unwrap();
    prowess_net::scenario::run_with(scenario, RunOptions::new(), conditions, server).unwrap().report
}

/// Passed checks are left out, since a client tells of its own after the server's.
fn story(report: &Report) -> Vec<String> {
    let lines = report.timeline.iter().filter(|line| !line.text.starts_with("ok: "));
    lines.map(|line| format!("{} {:?} {}", line.time, line.actor, line.text)).collect()
}

fn passes_everywhere(name: &str) {
    let scenario = load(name);
    assert_eq!(scenario.content().warnings(), []);
    let offline = scenario.run();
    offline.assert_passed();
    assert_eq!(scenario.run_with(RunOptions::new().with_sync_test(true)).unwrap(), offline);
    let networked = networked(&scenario, server_options());
    networked.assert_passed();
    assert_eq!((story(&networked), &networked.actors), (story(&offline), &offline.actors));
}

#[test]
fn the_pistol_scenario_passes_everywhere() {
    passes_everywhere("pistol.toml");
}

#[test]
fn the_death_scenario_passes_everywhere() {
    passes_everywhere("death.toml");
}

#[test]
fn the_new_gun_scenario_passes_everywhere() {
    passes_everywhere("new_gun.toml");
}

#[test]
fn without_lag_compensation_a_running_target_is_missed() {
    let failures = networked(&load("new_gun.toml"), ServerOptions::new()).failures;
    let found = Vec::from_iter(failures.iter().map(|it| (&*it.expected, &*it.actual)));
    assert_eq!(found, [("Health = 60", "100")]);
}

/// The rules are registered last, which must not matter.
fn parse(text: &str) -> Result<Scenario, ContentError> {
    Content::builder()
        .load_str("test.toml", text)
        .register(&Shooter::new().registry())
        .build_scenario()
}

fn with_ann(settings: &str, timeline: &str) -> Result<Scenario, ContentError> {
    parse(&format!(
        "include = ['shooter:stock']
        [scenario]
        actors.ann.setup = [{{ do = 'shooter.player', {settings} }}]
        actors.ghost = {{}}
        timeline = [{timeline}]"
    ))
}

#[test]
fn each_wrong_claim_fails_and_says_what_was_found() {
    for (claim, found) in [
        ("item = 'Rifle'", "Pistol"),
        ("loaded = 11", "12"),
        ("spare = 47", "48"),
        ("life = 'dead'", "alive"),
        ("position = [1, 0, 2.1]", ", 2]"),
        ("heat = 3.9", "4"),
        ("spread = 7", "7.25"),
    ] {
        let entry = format!("{{ at = 0, do = 'shooter.expect', actor = 'ann', {claim} }}");
        let report = with_ann("position = [1, 0, 2]", &entry).unwrap().run();
        assert!(matches!(&report.failures[..], [it] if it.actual.ends_with(found)), "{report}");
    }
}

#[test]
fn aim_and_stick_on_one_tick_both_take_effect() {
    // It takes 0.2 s to reach 6 m/s, which costs 0.6 m.
    let timeline = "
        { at = 0, do = 'shooter.aim', actor = 'ann', point = [100, 1, 0] },
        { at = 0, do = 'shooter.stick', actor = 'ann', forward = 1 },
        { at = 1, do = 'shooter.expect', actor = 'ann', position = [5.4, 0, 0], within = 0.11 }";
    with_ann("yaw = 90", timeline).unwrap().run().assert_passed();
}

#[test]
fn spawn_effects_are_left_out_unless_asked_for() {
    let timeline = "{ at = 0, do = 'expect', actor = 'ann', tags = 'Status.Immune' }";
    with_ann("spawn_effects = true", timeline).unwrap().run().assert_passed();
    assert!(!with_ann("yaw = 0", timeline).unwrap().run().passed());
}

#[test]
fn an_entry_that_cannot_be_carried_out_fails_the_scenario() {
    for (entry, reason) in [
        ("do = 'shooter.aim', actor = 'ann', target = 'ghost'", "no living pawn"),
        ("do = 'shooter.teleport', actor = 'ghost', position = [0, 0, 0]", "no pawn"),
        ("do = 'shooter.give', actor = 'ann', item = 'Rifle'", "full"),
    ] {
        let scenario =
            with_ann("items = ['Rifle', 'Rifle', 'Rifle']", &format!("{{ at = 0, {entry} }}"));
        let report = scenario.unwrap().run();
        assert!(report.failures.iter().any(|failure| failure.actual.contains(reason)), "{report}");
    }
}

#[test]
fn mistakes_in_entries_are_reported_at_load() {
    for (entry, complaint) in [
        ("do = 'shooter.aimm', point = [0, 0, 0]", "unknown scenario action `shooter.aimm`"),
        ("do = 'shooter.aim'", "either `point` or `target`"),
        ("do = 'shooter.aim', target = 'bob'", "unknown actor `bob`"),
        ("do = 'shooter.expect'", "needs one of"),
        ("do = 'shooter.expect', loaded = 1, sapre = 1", "unknown key `sapre`"),
        ("do = 'shooter.give', item = 'Bow'", "`Bow`"),
    ] {
        let error =
            with_ann("yaw = 0", &format!("{{ at = 0, actor = 'ann', {entry} }}")).unwrap_err();
        assert!(error.to_string().contains(complaint), "{error}");
    }
    let error = parse("scenario.actors.ann.setup = [{ do = 'shooter.stick' }]").unwrap_err();
    assert!(error.to_string().contains("belongs in the timeline"), "{error}");
}

#[test]
fn embedded_files_count_once_and_are_named_in_diagnostics() {
    let twice =
        Shooter::new().stock_builder().load_str("a.toml", "include = ['shooter:stock']").build();
    assert_eq!(twice.unwrap().warnings(), []);

    let clash =
        parse("include = ['shooter:stock']\nabilities.Reload = {}\n[scenario]").unwrap_err();
    assert!(clash.to_string().contains("shooter:stock/weapons.toml"), "{clash}");

    let slip = parse("include = ['shooter:stok']\n[scenario]").unwrap_err().to_string();
    assert!(slip.contains("test.toml:1") && slip.contains("`shooter:stock`"), "{slip}");
}
