//! Simple effects on plain attributes take a shorter path, which must change no result.

mod support;

use prowess::*;
use support::Game;

const CONTENT: &str = r#"
tags = ["Event.Empty"]

[attribute_sets.Vitals]
Health = { base = 60, min = 0, max = "MaxHealth" }
MaxHealth = 100
Shield = { base = 20, min = 0, max = 50, on_empty = "Event.Empty" }

[effects.Hurt]
modifiers = [{ attribute = "Health", value = -45 }, { attribute = "Shield", value = -15 }]

[effects.Stab]
modifiers = [{ attribute = "Health", value = "-level * source.MaxHealth / 10" }]

[effects.Heal]
modifiers = [{ attribute = "Health", value = 70 }, { attribute = "Shield", value = 20 }]

[effects.Halve]
modifiers = [{ attribute = "Health", op = "divide", value = 2 }]

[effects.Shrink]
modifiers = [{ attribute = "MaxHealth", op = "compound", value = 0.9 }]

[effects.Bolster]
duration = 0.02
modifiers = [{ attribute = "Health", value = 5 }]
"#;

struct AllowAll;

impl EffectRule for AllowAll {}

/// The events and final values after every ordered pair of the effects.
fn play(content: &str, registry: &Registry) -> (Vec<Event>, Vec<(AttributeId, f64)>) {
    let mut game = Game::with(content, registry, WorldOptions::new());
    let actor = game.spawn();
    let effects = ["Hurt", "Stab", "Heal", "Halve", "Shrink", "Bolster"].map(|name| game.id(name));
    for effect in effects.into_iter().flat_map(|first| effects.map(|next| [first, next])).flatten()
    {
        let stacks = game.world.tick() as u32 % 3;
        game.edit(actor).apply(&Spec::new(effect).with_stacks(stacks)).unwrap();
        game.world.step();
    }
    (game.world.events().iter().copied().collect(), game.actor(actor).attributes().collect())
}

#[test]
fn bounds_written_as_formulas_give_the_same_results() {
    let roundabout = CONTENT
        .replace(r#"max = "MaxHealth""#, r#"max = "abs(MaxHealth)""#)
        .replace("max = 50", r#"max = "50 + min(0, MaxHealth)""#);
    assert_ne!(roundabout, CONTENT);
    assert_eq!(play(CONTENT, &Registry::new()), play(&roundabout, &Registry::new()));
}

#[test]
fn a_rule_that_allows_everything_changes_no_result() {
    let mut registry = Registry::new();
    registry.effect_rule("test.allow_all", |_| Some(AllowAll));
    assert_eq!(play(CONTENT, &Registry::new()), play(CONTENT, &registry));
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
