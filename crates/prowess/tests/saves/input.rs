//! Input belongs to a controller, which does not come along in a save.

use prowess::*;

use crate::campaign::HERO;
use crate::support::Game;

fn game() -> Game {
    let text = "tags = ['Input.Fire']
        attribute_sets.Gun.Ammo = 100
        abilities.Fire = { activation = 'held', cost.Ammo = 1, cooldown = 0.1, steps = [{ do = 'commit' }] }";
    Game::with(text, Registry::new().input::<i8>("game.stick"), WorldOptions::new())
}

/// The hero has fired once, and holds the button and the stick, with a target and more input queued.
fn mid_fight() -> Game {
    let mut game = game();
    game.spawn();
    let (fire, button) = (game.id("Fire"), game.id("Input.Fire"));
    game.edit(HERO).grant(Grant::new(fire).with_input(button)).unwrap();
    for input in [Input::Choose(Some(HERO.into())), Input::Press(button)] {
        game.edit(HERO).submit(input).unwrap();
    }
    game.edit(HERO).submit_typed(&1i8).unwrap();
    game.world.step();
    game.edit(HERO).submit_typed(&2i8).unwrap();
    game
}

#[test]
fn a_loaded_actor_has_no_input_and_keeps_its_target() {
    let save = mid_fight().world.save().unwrap();
    for load in [World::load, World::load_actors] {
        let mut game = game();
        let hero = load(&mut game.world, &save).unwrap().actor(HERO).unwrap();
        game.run_until(1.0);
        assert_eq!((game.actor(hero).get::<i8>(), game.value(hero, "Ammo")), (None, 99.0));
        assert_eq!(game.actor(hero).chosen_targets(), [hero.into()]);
    }
}

#[test]
fn a_reload_keeps_the_controller_and_so_the_input() {
    let mut game = mid_fight();
    game.world.reload(game.world.content().clone()).unwrap();
    game.run_until(0.25);
    assert_eq!((game.actor(HERO).get(), game.value(HERO, "Ammo")), (Some(&2i8), 97.0));
}

#[test]
fn the_view_time_that_a_server_of_the_first_release_saved_is_no_loss() {
    let mut registry = Registry::new();
    let mut server = Game::with("", registry.input::<u64>("prowess_net.view"), WorldOptions::new());
    server.spawn();
    server.edit(HERO).submit_typed(&1u64).unwrap();
    server.world.step();
    server.edit(HERO).submit_typed(&2u64).unwrap();
    let mut world = World::new(Content::from_toml("").unwrap());
    assert_eq!(world.load(&server.world.save().unwrap()).unwrap().losses(), []);
}
