//! Movement, forces and guns count their player's own time.

use prowess::save::Save;
use prowess::*;
use prowess_shooter::weapons::WeaponState;

use crate::rig::*;

fn scaled(scale: f64) -> (Rig, ActorId) {
    let mut rig = Rig::new();
    let player = rig.player(0, [0.0; 3]);
    rig.arm(player, "Rifle");
    rig.edit(player).set_time_scale(scale).unwrap();
    (rig, player)
}

#[test]
fn a_pawn_walks_as_far_as_its_own_time_allows() {
    // It takes 0.2 s to reach 6 m/s, which costs 0.6 m.
    for (scale, metres) in [(0.0, 0.0), (0.5, 5.4), (2.0, 23.4)] {
        let (mut rig, player) = scaled(scale);
        rig.steer(player, Vec3::X);
        rig.run_for(2.0);
        assert_near(rig.place(player).x, metres, 0.11);
    }
}

#[test]
fn a_dash_covers_the_same_ground_in_its_own_time_and_waits_out_a_pause() {
    for scale in [0.5, 3.0] {
        let (mut rig, player) = scaled(scale);
        rig.steer(player, Vec3::X);
        rig.tap(player, "Input.Dash");
        let start = rig.place(player);
        rig.run_for(0.1 / scale - 1e-6);
        rig.edit(player).set_time_scale(0.0).unwrap();
        rig.run_for(1.0);
        assert_near((rig.place(player) - start).x, 18.5 * 0.1, 0.01);
        rig.edit(player).set_time_scale(scale).unwrap();
        rig.run_for(0.15 / scale - 1e-6);
        assert_near((rig.place(player) - start).x, 18.5 * 0.25, 0.01);
    }
}

#[test]
fn a_slowed_dash_still_stops_when_it_is_cancelled() {
    let (mut rig, player) = scaled(0.5);
    rig.steer(player, Vec3::X);
    rig.tap(player, "Input.Dash");
    rig.run_for(0.1);
    let dash: AbilityId = rig.id("Dash");
    rig.edit(player).cancel(dash).unwrap();
    assert_near(rig.motion(player).velocity.length(), 10.0, 1e-4);
}

#[test]
fn a_held_jump_is_as_high_when_slowed() {
    let [normal, slowed] = [1.0, 0.25].map(|scale| {
        let (mut rig, player) = scaled(scale);
        rig.press(player, "Input.Jump");
        rig.step();
        rig.time_until(|rig| rig.motion(player).velocity.y <= 0.0);
        rig.place(player).y
    });
    assert_near(slowed, normal.into(), 0.1);
}

#[test]
fn a_gun_fires_at_its_interval_in_its_players_time() {
    // One at once, and one for each 0.12 s of its own.
    for (scale, shots) in [(0.0, 1), (0.5, 5), (2.0, 17)] {
        let (mut rig, player) = scaled(scale);
        rig.press(player, "Input.Fire");
        rig.step();
        rig.run_for(1.0);
        assert_eq!(rig.shots(player), shots, "at {scale}");
    }
}

#[test]
fn a_paused_gun_does_not_cool() {
    let (mut rig, player) = scaled(0.0);
    let heat = rig.gun(player).heat;
    rig.run_for(2.0);
    assert_eq!(rig.gun(player).heat, heat);
}

/// Its player was paused for 5 s, and has just fired a gun whose interval is 0.12 s.
#[test]
fn a_save_of_version_1_keeps_the_interval_of_a_player_who_was_paused() {
    let mut rig = Rig::new();
    let save = Save::from_bytes(include_bytes!("version_1_paused.save")).unwrap();
    assert_eq!(rig.world.load(&save).unwrap().losses(), []);
    let (player, guns) = rig.world.view().with::<WeaponState>().next().unwrap();
    assert_eq!(guns.ready_at - player.own_time(), Time::from_seconds(0.12));
}
