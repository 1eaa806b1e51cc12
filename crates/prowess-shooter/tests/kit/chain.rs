use prowess::*;
use prowess_shooter::game::{self, MatchOptions, MatchState};
use prowess_shooter::items::QuickBar;
use prowess_shooter::movement::{self, Controls, Motion};
use prowess_shooter::pawns::{self, Controller, Life};

use crate::support::Range;

fn rounds(range: &Range, player: ActorId) -> u32 {
    QuickBar::active_item(range.actor(player)).unwrap().stat(range.id("Ammo.Loaded"))
}

#[test]
fn the_stock_content_loads_without_warnings() {
    assert_eq!(Range::new().world.content().warnings(), []);
}

#[test]
fn a_player_spawns_armed_kills_scores_and_the_victim_comes_back_armed() {
    let mut range = Range::new();
    let mode = range.id("TeamDeathmatch");
    game::start(&mut range.world.sim(), mode, MatchOptions::new().with_warm_up(Time::ZERO))
        .unwrap();
    let [shooter, victim] =
        [(); 2].map(|()| game::join(&mut range.world.sim(), Controller::Bot).unwrap());
    range.run_for(3.0);
    movement::teleport(&mut range.edit(shooter), Vec3::new(-25.0, 0.0, 5.0)).unwrap();
    movement::teleport(&mut range.edit(victim), Vec3::new(-25.0, 0.0, -5.0)).unwrap();
    range.press(shooter, "Input.Aim");

    for (height, health) in [(1.0, 82.0), (1.65, 46.0), (1.65, 10.0), (1.0, 0.0)] {
        range.aim_at(shooter, [-25.0, height, -5.0]);
        range.run_for(1.2);
        range.tap(shooter, "Input.Fire");
        assert_eq!(range.health(victim), health);
    }
    assert_eq!(rounds(&range, shooter), 12 - 4);
    assert_eq!(pawns::life(range.actor(victim)), Some(Life::Dying));
    assert_eq!(MatchState::of(range.world.view()).unwrap().scores, [1, 0]);

    range.run_for(5.2);
    assert_eq!(pawns::life(range.actor(victim)), Some(Life::Alive));
    assert_eq!((range.health(victim), rounds(&range, victim)), (100.0, 12));
    range.run_for(8.0);
    assert_eq!(pawns::life(range.actor(victim)), Some(Life::Alive));
}

#[test]
fn a_pawn_walks_up_the_ramp_onto_the_deck_and_drops_off_the_far_side() {
    let mut range = Range::new();
    let mode = range.id("TeamDeathmatch");
    game::start(&mut range.world.sim(), mode, MatchOptions::new()).unwrap();
    let walker = range.player(0, [-15.0, 0.0, -10.0]);
    range.edit(walker).submit_typed(&Controls::new().moving(Vec3::X)).unwrap();
    let place = |range: &Range| Motion::of(range.actor(walker)).unwrap().position;

    // It takes 0.2 s to reach 6 m/s, which costs 0.6 m.
    range.run_for(2.6);
    assert!(place(&range).distance(Vec3::new(0.0, 3.0, -10.0)) < 0.1, "{}", place(&range));
    range.run_for(8.0);
    assert!(place(&range).distance(Vec3::new(28.0 - 0.35, 0.0, -10.0)) < 0.02, "{}", place(&range));
}
