//! Once warm, handlers, adjustments, lists and motion allocate nothing.

use allocation_counter::measure;
use prowess::*;

use crate::rig::play;

const TICKS_PER_ROUND: usize = 30;
/// Spare buffers take turns, so each needs a few rounds to meet its largest load.
const WARM_UP_ROUNDS: usize = 24;

#[test]
fn a_warm_world_plays_and_rolls_back_without_allocating() {
    for rolls_back in [false, true] {
        let (mut game, [ann, bob, ..]) = play(include_str!("busy.toml"), "0 ann apply Gem");
        let (main, mut snapshot) = (game.grant(ann, "Main"), Snapshot::default());
        let mut round = || {
            game.edit(ann).activate(main).unwrap();
            for _ in 0..TICKS_PER_ROUND {
                if rolls_back {
                    game.world.snapshot_into(&mut snapshot);
                    game.world.step();
                    game.world.restore(&snapshot).unwrap();
                }
                game.world.step();
                assert_eq!(game.world.events().faults(), []);
                game.world.clear_events();
            }
        };
        assert!(measure(|| (0..WARM_UP_ROUNDS).for_each(|_| round())).count_total > 0);
        assert_eq!(measure(|| (0..4).for_each(|_| round())).count_total, 0, "{rolls_back}");
        assert!(game.value(bob, "Health") < 100.0);
    }
}
