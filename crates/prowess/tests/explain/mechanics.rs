//! Explanations of turns, scaled time, auras and reactions.

use prowess::explain::{Attempt, Hindrance, ReactionKind};
use prowess::*;

use crate::Game;

const CONTENT: &str = r#"
settings.time_scale = "Haste"
clocks.Round.of = "world"

[attribute_sets.Stats]
Health = { base = 100, min = 0 }
Power = 10
Haste = 1
Damage = { meta = true, drains = ["Health"] }

[effects]
Base.duration = "infinite"
Slow = { duration = 8, modifiers = [{ attribute = "Haste", op = "multiply", value = 0.5 }] }
Rallied = { extends = "Base", modifiers = [{ attribute = "Power", value = "5 * level" }] }
Banner = { extends = "Base", aura = { effect = "Rallied", range = 5 } }
Shield = { duration = 4, pool = 15, reactions = [{ attribute = "Damage", absorb = true }] }
Armour = { extends = "Base", reactions = [{ attribute = "Damage", scale = 0.5 }] }
Rage = { extends = "Base", reactions = [{ attribute = "Damage", on = "dealt", scale = 2 }] }
Ward = { extends = "Base", reactions = [{ attribute = "Damage", veto = true, order = 1 }] }
Hit.modifiers = [{ attribute = "Damage", value = 20 }]

[abilities.Card]
cooldown = { duration = "Power / 4", clock = "Round" }
steps = [{ do = "commit" }]

[abilities.Cast]
steps = [{ do = "wait", seconds = 1 }, { do = "apply", effect = "Hit", to = "self" }]
"#;

#[test]
fn a_cooldown_of_turns_is_priced_and_explained_in_whole_turns() {
    let mut game = Game::new(CONTENT);
    let (hero, round) = (game.spawn(), game.id("Round"));
    let card = game.grant(hero, "Card");
    let price = game.actor(hero).ability(card).unwrap().price(Attempt::new()).unwrap();
    assert_eq!((price.cooldown, price.clock), (3.0, Some(round)));
    game.edit(hero).activate(card).unwrap();
    game.world.sim().advance_clock(round).unwrap();
    let obstacles = game.actor(hero).obstacles(card, Attempt::new());
    assert!(matches!(obstacles[0].hindrance, Some(Hindrance::Cooldown { turns: Some(2), .. })));
}

#[test]
fn a_preview_keeps_the_worlds_turn_and_passes_its_own() {
    let mut game = Game::new(CONTENT);
    let round = game.id("Round");
    game.world.sim().advance_clock(round).unwrap();
    let view = game.world.view();
    let preview = view.preview(|sim| sim.advance_clock(round).map(|()| sim.view().turn(round)));
    assert_eq!((preview.outcome, view.turn(round)), (Ok(2), 1));
}

#[test]
fn a_previewed_wait_takes_as_long_as_the_actors_time_scale_says() {
    let mut game = Game::new(CONTENT);
    let hero = game.spawn();
    let cast = game.grant(hero, "Cast");
    game.apply(hero, "Slow", hero);
    game.apply(hero, "Banner", hero);
    let damage = [1.9, 2.1].map(|seconds| {
        let limit = Time::from_seconds(seconds);
        let preview = game.actor(hero).preview_ability(cast, Attempt::new(), limit);
        preview.change(hero, game.id("Health"))
    });
    assert_eq!(damage, [0.0, -20.0]);
    let scaled = game.actor(hero).effects().map(|held| held.counts_own_time());
    assert_eq!(Vec::from_iter(scaled.take(2)), [false, true]);
}

#[test]
fn an_aura_is_previewed_and_then_named_as_the_origin_of_its_modifier() {
    let mut game = Game::new(CONTENT);
    let (bearer, ally, power) = (game.spawn(), game.spawn(), game.id("Power"));
    for actor in [bearer, ally] {
        game.edit(actor).set_position(Vec3::ZERO).unwrap();
    }
    let banner = Spec::new(game.id("Banner")).with_level(2.0);
    assert_eq!(game.actor(bearer).preview(&banner).change(ally, power), 10.0);
    let aura = game.edit(bearer).apply(&banner).unwrap().handle();
    game.apply(bearer, "Rallied", ally);
    let modifiers = game.actor(ally).explain_attribute(power).unwrap().modifiers;
    let origins = modifiers.iter().map(|own| (own.value, own.effect.unwrap().aura()));
    assert_eq!(Vec::from_iter(origins), [(Some(10.0), aura), (Some(5.0), None)]);
}

#[test]
fn a_meta_attribute_lists_its_reactions_in_their_order() {
    let mut game = Game::new(CONTENT);
    let hero = game.spawn();
    ["Ward", "Shield", "Armour", "Rage"].iter().for_each(|name| _ = game.apply(hero, name, hero));
    let reactions = game.actor(hero).explain_attribute(game.id("Damage")).unwrap().reactions;
    let listed = reactions.iter().map(|own| (own.effect.id(), own.kind, own.effect.pool()));
    let expected = [
        (game.id("Rage"), ReactionKind::Scale, None),
        (game.id("Armour"), ReactionKind::Scale, None),
        (game.id("Shield"), ReactionKind::Absorb, Some(15.0)),
        (game.id("Ward"), ReactionKind::Veto, None),
    ];
    assert_eq!(Vec::from_iter(listed), expected);
}
