//! Reloading a file that an editor has emptied or only half written, and then the good one.

use std::sync::Arc;

use prowess::*;

use crate::campaign::*;
use crate::packs::state;
use crate::support::Game;

const GOOD: &str = "
tags = ['Input.Guard', 'State.Blessed', 'State.Marked']

[attribute_sets.Vitals]
Power = 10

[attribute_sets.Vitals.Health]
base = 250
min = 0
max = 300

[effects.Blessing]
modifiers = [{ attribute = 'Power', value = 15 }]
duration = 600
grant_tags = ['State.Blessed']
grant_abilities = []
stacking.by = 'target'
stacking.limit = 12

[effects.Ring]
duration = 'infinite'
modifiers = [{ attribute = 'Power', value = 100 }]

[effects.Glow]
duration = 'infinite'

[abilities.Jab]
steps = [{ do = 'commit' }]
cooldown = 300

[abilities.Halo]
activation = 'spawn'
steps = [{ do = 'apply', effect = 'Glow', until_end = true }, { do = 'wait', seconds = 900 }]

[abilities.Guard]
steps = [{ do = 'wait_release' }]

[ability_sets.Knight]
attribute_sets = ['Vitals']
abilities = ['Jab', 'Halo', { ability = 'Guard', input = 'Input.Guard' }]
effects = ['Ring']
";

fn compiled(text: &str) -> Arc<Content> {
    Content::from_toml(text).unwrap()
}

/// Each start of `text` that loads and ends at a line's end or within a number, shortest first.
fn starts(text: &str, registry: &Registry) -> Vec<Arc<Content>> {
    let cuts = text.match_indices(|c: char| c == '\n' || c.is_ascii_digit()).map(|(at, _)| at);
    let load = |at| Content::builder().register(registry).load_str("a.toml", &text[..at]).build();
    cuts.filter_map(|at| load(at).ok()).collect()
}

fn knight() -> (Game, SetHandle) {
    let mut game = Game::new(GOOD);
    let content = game.world.content().clone();
    let mut hero = game.world.spawn();
    let set = hero.grant_set(content.find("Knight").unwrap()).unwrap();
    hero.set_base(content.find("Health").unwrap(), 180.0).unwrap();
    hero.add_tag(content.find("State.Marked").unwrap()).unwrap();
    for _ in 0..3 {
        hero.apply(&Spec::new(content.find("Blessing").unwrap())).unwrap();
    }
    let jab = hero.activate(content.find::<AbilityId>("Jab").unwrap()).unwrap();
    hero.set_ability_level(jab, 4.0).unwrap();
    (game, set)
}

#[track_caller]
fn assert_is_whole(game: &Game) {
    let (hero, content) = (game.actor(HERO), game.world.content());
    let effects =
        hero.effects().map(|it| (content.effect_label(it.id()).into_owned(), it.stacks()));
    let expected = [("Glow", 1), ("Ring", 1), ("Blessing", 3), ("the cooldown of Jab", 1)];
    let (mut effects, mut expected) =
        (Vec::from_iter(effects), expected.map(|(a, b)| (a.to_owned(), b)));
    effects.sort();
    expected.sort();
    assert_eq!(effects, expected);
    let grants = hero.abilities().map(|it| (content.name(it.id()).unwrap(), it.level()));
    assert_eq!(Vec::from_iter(grants), [("Jab", 4.0), ("Halo", 1.0), ("Guard", 1.0)]);
    assert_eq!([game.value(HERO, "Health"), game.value(HERO, "Power")], [180.0, 155.0]);
    assert!(game.has(HERO, "State.Blessed") && game.has(HERO, "State.Marked"));
    assert!(game.is_running(HERO, "Halo"));
}

fn reload_and_step(game: &mut Game, content: Arc<Content>) {
    game.world.reload(content).unwrap();
    (0..5).for_each(|_| game.world.step());
}

#[test]
fn a_cast_goes_on_exactly_after_any_start_of_its_file() {
    let original = mid_cast();
    for (at, start) in starts(&text(&[], ""), rules().state::<Bag>("game.bag")).iter().enumerate() {
        let mut game = Game { world: original.world.clone() };
        game.world.reload(start.clone()).unwrap();
        assert_eq!(game.world.reload(original.world.content().clone()).unwrap().losses(), []);
        assert_eq!(state(&game.world), state(&original.world), "start {at}");
    }
}

#[test]
fn the_world_may_step_under_any_start_of_its_file() {
    for start in starts(GOOD, &Registry::new()) {
        let (mut game, _) = knight();
        reload_and_step(&mut game, start);
        reload_and_step(&mut game, compiled(GOOD));
        assert_is_whole(&game);
    }
}

#[test]
fn a_file_may_grow_or_shrink_over_many_reloads() {
    let growing = starts(GOOD, &Registry::new());
    for versions in [growing.iter().rev().cloned().collect(), growing] {
        let (mut game, _) = knight();
        versions.into_iter().for_each(|version| reload_and_step(&mut game, version));
        reload_and_step(&mut game, compiled(GOOD));
        assert_is_whole(&game);
    }
}

#[test]
fn the_good_file_may_be_an_edited_one() {
    let (mut game, _) = knight();
    reload_and_step(&mut game, compiled(""));
    let edited = GOOD.replace("Health", "Life").replace("value = 15", "value = 1");
    let edited = edited.replace("effects = ['Ring']", "[redirects.attributes]\nHealth = 'Life'");
    game.world.reload(compiled(&edited)).unwrap();
    assert_eq!([game.value(HERO, "Life"), game.value(HERO, "Power")], [180.0, 13.0]);
}

#[test]
fn what_happens_between_the_reloads_counts() {
    let (mut game, _) = knight();
    game.world.reload(compiled(&GOOD.replace("max = 300", "max = 30"))).unwrap();
    let (health, squire) = (game.id("Health"), game.spawn());
    game.edit(HERO).modify(health, Op::Add, -8.0).unwrap();
    game.world.reload(compiled(GOOD)).unwrap();
    assert_eq!([game.value(HERO, "Health"), game.value(squire, "Health")], [172.0, 30.0]);
}

#[test]
fn what_was_revoked_between_the_reloads_stays_away() {
    let (mut game, set) = knight();
    game.world.reload(compiled("")).unwrap();
    game.edit(HERO).revoke_set(set).unwrap();
    game.world.reload(compiled(GOOD)).unwrap();
    let hero = game.actor(HERO);
    assert_eq!([hero.abilities().count(), hero.attributes().count()], [0, 0]);
    assert!(game.held(HERO, "Ring").is_none() && game.held(HERO, "Glow").is_none());
}

#[test]
fn a_passive_that_only_the_partial_file_let_start_is_taken_back() {
    let barred = GOOD.replace("900 }]", "900 }]\nrequires = 'Input.Guard'");
    let mut game = Game::new(&barred);
    let hero = game.spawn();
    game.grant(hero, "Halo");
    reload_and_step(&mut game, compiled(GOOD));
    assert!(game.held(hero, "Glow").is_some());
    reload_and_step(&mut game, compiled(&barred));
    assert!(game.held(hero, "Glow").is_none() && !game.is_running(hero, "Halo"));
}

#[test]
fn a_button_that_nothing_could_release_is_not_left_down() {
    let (mut game, _) = knight();
    let guard = game.id("Input.Guard");
    game.edit(HERO).press(guard).unwrap();
    game.world.step();
    assert!(game.is_running(HERO, "Guard"));
    reload_and_step(&mut game, compiled(""));
    reload_and_step(&mut game, compiled(GOOD));
    assert!(!game.is_running(HERO, "Guard"));
}

#[test]
fn a_deliberate_change_is_reported_once_and_not_undone_by_other_edits() {
    let (mut game, _) = knight();
    let edited = GOOD.replace("effects.Blessing", "effects.Other").replace("max = 300", "max = 50");
    assert_eq!(
        lost(&game.world.reload(compiled(&edited)).unwrap()),
        [unknown("effect", "Blessing")]
    );
    let health = game.id("Health");
    game.edit(HERO).set_base(health, 3.0).unwrap();
    for text in ["", &edited.replace("value = 100", "value = 200")] {
        let losses = lost(&game.world.reload(compiled(text)).unwrap());
        assert!(!losses.contains(&unknown("effect", "Blessing")));
    }
    assert_eq!([game.value(HERO, "Health"), game.value(HERO, "Power")], [3.0, 210.0]);
}

#[test]
fn a_load_forgets_what_was_set_aside() {
    let (mut game, _) = knight();
    game.world.reload(compiled("")).unwrap();
    let mut other = World::new(compiled(""));
    other.spawn();
    game.world.load(&other.save().unwrap()).unwrap();
    game.world.reload(compiled(GOOD)).unwrap();
    assert_eq!(game.actor(HERO).attributes().count(), 0);
}

/// A line that is missing makes each of these effects deadly.
const DEADLY: [&str; 3] = [
    "modifiers = [{ attribute = 'Health', value = -60 }]\nperiod = 20",
    "modifiers = [{ attribute = 'Health', value = -200 }]\nactive_while = 'Wet'",
    "grant_tags = ['Doomed']\nactive_while = 'Wet'",
];

#[test]
fn no_start_of_a_file_kills_for_good() {
    for keys in DEADLY {
        let text = format!(
            "tags = ['Died', 'Doomed', 'Wet']
            abilities.Die = {{ triggers = [{{ event = 'Died' }}], steps = [{{ do = 'wait', seconds = 0.01 }}, {{ do = 'despawn' }}] }}
            abilities.Vanish = {{ triggers = [{{ tag_added = 'Doomed' }}], steps = [{{ do = 'despawn' }}] }}
            attribute_sets.Vitals.Health = {{ base = 100, min = 0, on_empty = 'Died' }}
            [effects.Curse]\nduration = 600\n{keys}\n"
        );
        for start in starts(&text, &Registry::new()) {
            let mut game = Game::new(&text);
            let (hero, curse) = (game.spawn(), game.id("Curse"));
            game.grant(hero, "Die");
            game.grant(hero, "Vanish");
            game.edit(hero).apply(&Spec::new(curse)).unwrap();
            let health = game.value(hero, "Health");
            reload_and_step(&mut game, start);
            reload_and_step(&mut game, compiled(&text));
            assert_eq!(game.value(hero, "Health"), health, "{keys}");
            assert_eq!(game.actor(hero).effects().count(), 1, "{keys}");
        }
    }
}
