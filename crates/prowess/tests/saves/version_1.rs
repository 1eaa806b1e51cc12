//! Players hold saves like those named `version_1`, so those files must never be written again.

use prowess::save::Save;

use crate::campaign::*;

#[test]
fn a_save_of_version_1_still_opens_and_plays_out() {
    let save = Save::from_bytes(include_bytes!("version_1.save")).unwrap();
    let mut game = patched(&[], "");
    assert_eq!(game.world.load(&save).unwrap().losses(), []);
    assert_eq!((game.world.tick(), game.world.view().turn(game.id("Round"))), (5, 1));
    game.assert_plays_out([HERO, FOE]);
}

/// It was made at 0.1 s. A mage has cast at a troll whose power was 10 then and is 50 now. Its dart
/// is in flight, and its imp was given two targets, one of them 500 m away.
#[test]
fn a_save_of_version_1_finishes_the_casts_that_it_was_in_the_middle_of() {
    let mut game = crate::support::Game::new(include_str!("version_1_in_flight.toml"));
    let save = Save::from_bytes(include_bytes!("version_1_in_flight.save")).unwrap();
    assert_eq!(game.world.load(&save).unwrap().losses(), []);
    game.run_until(3.0);
    let health = game.id("Health");
    let left = Vec::from_iter(game.world.view().actors().filter_map(|it| it.attribute(health)));
    assert_eq!(left, [1000.0, 1000.0 - 100.0 - 10.0 - 1.0, 1000.0 - 1.0]);
}
