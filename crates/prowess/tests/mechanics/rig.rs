//! Four actors, and a short way to write their timeline.

use std::collections::BTreeSet;

use prowess::scenario::{Action, RunOptions, Scenario, Verdict};
use prowess::*;

use crate::support::Game;

pub const COMMON: &str = "
tags = ['Fire', 'Ice', 'Buff', 'Debuff', 'Stunned', 'Wall', 'Pet', 'Ping.Loud', 'Input.A', 'Input.B']
settings.obstacle = 'Wall'
variables = { n = 'number', seen = 'actors', spots = 'points', spells = 'abilities', marks = 'effects', threat = 'table' }
[attribute_sets.Unit]
Health = { base = 100, min = 0 }
Mana = 100
Power = 10
Damage = { meta = true, drains = ['Health'] }
Drain = { meta = true, drains = ['Mana'] }
[effects]
Hit = { params = { amount = 10 }, modifiers = [{ attribute = 'Damage', value = 'amount * level' }] }
Harm.modifiers = [{ attribute = 'Damage', value = 'amount' }]
Stun = { duration = 2, tags = ['Debuff'], grant_tags = ['Stunned'] }
Might = { duration = 4, tags = ['Buff'], stacking.by = 'source', modifiers = [{ attribute = 'Power', value = 'level' }] }
[abilities]
Strike = { tags = ['Fire'], steps = [{ do = 'apply', effect = 'Hit', to = 'target' }] }
Zap = { tags = ['Ice'], cost.Mana = 20, cooldown = 4, steps = [{ do = 'commit' }, { do = 'apply', effect = 'Hit', to = 'target' }] }
";

/// `ann` faces along X, at her enemies `bob` and `cat`. Her ally `dan` is on her right.
const ACTORS: [(&str, &str); 4] = [
    ("ann", "team = 0, position = [0, 1, 0], aim = [1, 0, 0]"),
    ("bob", "team = 1, position = [4, 1, 0], aim = [-1, 0, 0], attributes.Power = 20"),
    ("cat", "team = 1, position = [8, 1, 0], aim = [1, 0, 0], attributes.Power = 30"),
    ("dan", "team = 0, position = [0, 1, 3], attributes.Power = 20"),
];

/// The file of `COMMON` comes first, so `content` may add to any of its tables.
pub fn builder(content: &str) -> ContentBuilder {
    let mut registry = Registry::new();
    registry.scenario_action("test.n", |keys| {
        let wanted: f64 = keys.required("equals")?;
        Some(Action::expect(move |actor| {
            let found = actor.variable("n").unwrap_or_default();
            vec![Verdict::new(
                format!("n = {wanted}"),
                found.to_string(),
                (found - wanted).abs() < 0.02,
            )]
        }))
    });
    let mut builder = Content::builder();
    builder.register(&registry).load_str("common.toml", COMMON).load_str("test.toml", content);
    builder
}

/// Entries are `AT ACTOR VERB SUBJECT KEYS`, with `;` or a new line between them. A verb that is no
/// command is an expectation: of an attribute, of the variable `n`, or with that key as its subject.
/// An actor starts with the abilities that it activates, unless an entry grants or expects a refusal.
/// All have the attribute set `Extra`, if `content` declares one.
pub fn scenario(content: &str, timeline: &str) -> Result<Scenario, ContentError> {
    let (mut entries, mut used, mut granted) = (String::new(), BTreeSet::new(), BTreeSet::new());
    for line in timeline.split([';', '\n']).map(str::trim).filter(|line| !line.is_empty()) {
        let mut words = line.splitn(5, ' ');
        let [at, actor, verb, subject, keys] = [(); 5].map(|()| words.next().unwrap_or_default());
        let command = |key| format!("do = '{verb}', {key} = '{subject}'");
        let entry = match verb {
            "activate" | "cancel" | "grant" | "revoke" => command("ability"),
            "apply" | "remove" => command("effect"),
            "add_tag" | "remove_tag" | "send_event" => command("tag"),
            "press" | "release" => command("input"),
            "move" => format!("do = 'move', position = {subject}"),
            "aim" => format!("do = 'aim', direction = {subject}"),
            "set_time_scale" => format!("do = 'set_time_scale', scale = {subject}"),
            "despawn" => "do = 'despawn'".into(),
            "n" => format!("do = 'test.n', equals = {subject}"),
            "position" => format!("do = 'expect', position = {subject}, within = 0.02"),
            "faults" => format!("do = 'expect', faults = {subject}"),
            "effect" | "ability" | "tags" | "summons" => {
                format!("do = 'expect', {verb} = '{subject}'")
            }
            _ => format!("do = 'expect', attribute = '{verb}', equals = {subject}"),
        };
        match verb {
            "activate" if !keys.contains("not_granted") => _ = used.insert((actor, subject)),
            "grant" => _ = granted.insert((actor, subject)),
            _ => {}
        }
        let comma = if keys.is_empty() { "" } else { "," };
        entries += &format!("{{ at = {at}, actor = '{actor}', {entry}{comma} {keys} }},\n");
    }
    let sets = if content.contains("attribute_sets.Extra") { "'Unit', 'Extra'" } else { "'Unit'" };
    let actors = String::from_iter(ACTORS.map(|(name, keys)| {
        let own =
            Vec::from_iter(used.difference(&granted).filter(|it| it.0 == name).map(|it| it.1));
        format!("actors.{name} = {{ attribute_sets = [{sets}], abilities = {own:?}, {keys} }}\n")
    }));
    builder(&format!("{content}\n[scenario]\ntick_rate = 10\n{actors}timeline = [\n{entries}]"))
        .build_scenario()
}

/// Plays it under the sync test. Each tick's state must also survive a save, and be that of a world
/// which is never restored, and so keeps all its caches.
fn judge(content: &str, timeline: &str) -> Result<(), String> {
    let scenario = scenario(content, timeline).map_err(|error| error.to_string())?;
    let options = RunOptions::new().with_sync_test(true);
    let (mut restored, mut plain) = (Vec::new(), Vec::new());
    let watch = |world: &World| {
        Game { world: world.clone() }.assert_saves_exactly();
        restored.push(world.checksum());
    };
    let report = scenario.run_watched(options, watch).unwrap();
    let watch = |world: &World| plain.push(world.checksum());
    _ = scenario.run_watched(RunOptions::new(), watch).unwrap();
    if restored != plain {
        return Err("restoring it on each tick changes the result".into());
    }
    assert!(report.checks > 0);
    let failures = report
        .failures
        .iter()
        .map(|it| format!("{:?} {:?}: {} but {}\n", it.time, it.actor, it.expected, it.actual));
    if report.failures.is_empty() { Ok(()) } else { Err(failures.collect()) }
}

#[track_caller]
pub fn passes(content: &str, timeline: &str) {
    judge(content, timeline).unwrap_or_else(|error| panic!("{error}"));
}

/// Plays each case, whose words stand in for `$1`, `$2` and so on, and reports all that fail.
#[track_caller]
pub fn each<const N: usize>(content: &str, timeline: &str, cases: &[[&str; N]]) {
    let failures = String::from_iter(cases.iter().filter_map(|case| {
        let fill = |text: &str| {
            (1..)
                .zip(case)
                .fold(text.to_owned(), |text, (at, word)| text.replace(&format!("${at}"), word))
        };
        Some(format!("{case:?}\n{}\n", judge(&fill(content), &fill(timeline)).err()?))
    }));
    assert!(failures.is_empty(), "{failures}");
}

/// The world after the last entry, with `ann`, `bob`, `cat` and `dan`.
#[track_caller]
pub fn play(content: &str, timeline: &str) -> (Game, [ActorId; 4]) {
    let moment = scenario(content, timeline).unwrap().run_until(None, None).unwrap();
    moment.report.assert_passed();
    let actors = [0, 1, 2, 3].map(|at| moment.cast[at].id);
    (Game { world: moment.world }, actors)
}
