//! The kit's counters at their ends.

use prowess::Time;
use prowess_shooter::game::{MatchOptions, MatchState};
use prowess_shooter::movement::Pose;
use prowess_shooter::pawns::Player;
use prowess_shooter::weapons::{Shot, WeaponState};

use crate::rig::Rig;

#[test]
fn a_gun_goes_on_firing_as_the_number_of_the_shot_wraps() {
    let mut rig = Rig::new();
    let player = rig.player(0, [0.0; 3]);
    rig.edit(player).get_mut::<WeaponState>().unwrap().shots = u16::MAX - 1;
    for _ in 0..3 {
        rig.run_for(0.5);
        rig.tap(player, "Input.Fire");
    }
    let shots = rig.heard::<Shot>("Message.Shot.Fired");
    assert_eq!(Vec::from_iter(shots.iter().map(|shot| shot.id)), [u16::MAX, 0, 1]);
    assert_eq!(rig.ammo(player), [9, 48]);
}

#[test]
fn no_teleport_is_blended_across_as_their_count_wraps() {
    let mut rig = Rig::new();
    let player = rig.player(0, [0.0; 3]);
    let pose = |rig: &Rig| *rig.actor(rig.actor(player).avatar().unwrap()).get::<Pose>().unwrap();
    for _ in 0..=u8::MAX {
        let before = pose(&rig);
        rig.teleport(player, [1.0, 0.0, 0.0]);
        assert!(!pose(&rig).is_continuous_with(before));
    }
}

#[test]
fn kills_deaths_and_scores_stop_at_the_greatest_count() {
    let endless = MatchOptions::new().with_warm_up(Time::ZERO).with_limits(None, None);
    let mut rig = Rig::at_rate("", 10).started("TeamDeathmatch", endless);
    let [killer, victim] = [(); 2].map(|()| rig.join());
    rig.run_for(10.0);
    let holder = MatchState::actor(rig.world.view()).unwrap().id();
    rig.edit(holder).get_mut::<MatchState>().unwrap().scores[0] = u32::MAX - 1;
    rig.edit(killer).get_mut::<Player>().unwrap().kills = u32::MAX - 1;
    rig.edit(victim).get_mut::<Player>().unwrap().deaths = u32::MAX - 1;
    for _ in 0..2 {
        rig.hurt(killer, victim, 100.0);
        rig.run_for(10.0);
        let [killer, victim] = [killer, victim].map(|id| rig.actor(id).get::<Player>().unwrap());
        assert_eq!([killer.kills, victim.deaths, rig.state().scores[0]], [u32::MAX; 3]);
    }
}
