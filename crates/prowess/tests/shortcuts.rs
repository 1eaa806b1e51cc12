//! Simple effects on plain attributes take a shorter path, which must change no result.

mod support;

use prowess::*;
use support::Game;

const CONTENT: &str = include_str!("shortcuts.toml");

const EFFECTS: [&str; 15] = [
    "Hurt", "Sunder", "Crack", "Stab", "Heal", "Halve", "Shrink", "Drain", "Burst", "Bolster",
    "Expose", "Calm", "Harden", "Poison", "Mend",
];

struct AllowAll;

impl EffectRule for AllowAll {}

/// The events, faults and final values after random commands to three unlike actors.
fn play(content: &str, registry: &Registry) -> impl PartialEq + use<> {
    let mut game = Game::with(content, registry, WorldOptions::new());
    let actors = [(); 3].map(|()| game.world.spawn().id());
    let (vitals, magic, flinch) =
        (game.id("Vitals"), game.id("Magic"), game.id::<AbilityId>("Flinch"));
    actors.iter().for_each(|&actor| game.edit(actor).grant_attributes(vitals).unwrap());
    game.edit(actors[1]).grant_attributes(magic).unwrap();
    game.edit(actors[2]).grant(flinch).unwrap();
    let (effects, dice) = (EFFECTS.map(|name| game.id(name)), game.world.spawn().id());
    for _ in 0..3_000 {
        let mut roll = |sides: usize| (game.edit(dice).random().unwrap() * sides as f64) as usize;
        let (target, source, choice) = (actors[roll(3)], actors[roll(3)], roll(1000));
        let spec = Spec::new(effects[roll(EFFECTS.len())]).with_stacks(roll(3) as u32);
        let held: Vec<_> = game.actor(target).effects().map(|held| held.handle()).collect();
        match choice % 7 {
            0 | 1 => game.world.step(),
            2 if !held.is_empty() => {
                game.edit(target).remove_effect(held[choice % held.len()]).unwrap();
            }
            _ => drop(game.edit(target).apply(&spec.with_source(source)).unwrap()),
        }
    }
    let (events, faults) = (game.world.events().iter(), game.world.events().faults());
    let values = actors.map(|actor| game.actor(actor).attributes().collect::<Vec<_>>());
    (events.collect::<Vec<_>>(), faults.to_vec(), values)
}

#[test]
fn bounds_written_as_formulas_give_the_same_results() {
    let roundabout = CONTENT
        .replace(r#"max = "MaxHealth""#, r#"max = "abs(MaxHealth)""#)
        .replace("max = 50", r#"max = "50 + min(0, MaxHealth)""#)
        .replace("min = -1000", r#"min = "min(0, MaxHealth) - 1000""#);
    assert_ne!(roundabout, CONTENT);
    assert!(play(CONTENT, &Registry::new()) == play(&roundabout, &Registry::new()));
}

#[test]
fn a_rule_that_allows_everything_changes_no_result() {
    let mut registry = Registry::new();
    registry.effect_rule("test.allow_all", |_| Some(AllowAll));
    assert!(play(CONTENT, &Registry::new()) == play(CONTENT, &registry));
}

#[test]
fn actors_are_found_after_others_have_come_and_gone() {
    let mut game = Game::new(CONTENT);
    let (mut kept, mut gone) = (Vec::new(), Vec::new());
    for number in 0..100 {
        let actor = game.spawn();
        if number % 8 == 0 {
            kept.push(actor);
        } else {
            game.edit(actor).despawn().unwrap();
            gone.push(actor);
        }
        assert!(kept.iter().all(|&id| game.actor(id).id() == id));
        assert!(gone.iter().all(|&id| game.world.actor(id).is_err()));
    }
}
