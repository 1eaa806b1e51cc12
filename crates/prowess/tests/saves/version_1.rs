//! Players hold saves like `version_1.save`, so that file must never be written again.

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
