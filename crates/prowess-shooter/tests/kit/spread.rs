//! Heat, the factors on the spread, and where pellets go.

use prowess::*;
use prowess_shooter::movement::Controls;
use prowess_shooter::weapons::{Handling, Shot, muzzle};

use crate::rig::*;

fn armed() -> (Rig, ActorId) {
    let mut rig = Rig::new();
    let player = rig.player(0, [0.0; 3]);
    (rig, player)
}

fn spread(rig: &Rig, player: ActorId) -> f64 {
    Handling::of(rig.actor(player)).map(|(gun, ranged)| gun.spread(ranged)).unwrap()
}

fn degrees_between(a: Vec3, b: Vec3) -> f64 {
    f64::from(a.cross(b).length().atan2(a.dot(b))).to_degrees()
}

#[test]
fn a_gun_is_equipped_at_half_heat_with_no_factors() {
    let (mut rig, player) = armed();
    assert_eq!((rig.gun(player).heat, spread(&rig, player)), (4.0, 7.25));
    for (gun, heat) in [("Rifle", 6.0), ("Shotgun", 9.0)] {
        rig.run_for(0.5);
        rig.arm(player, gun);
        assert_eq!((rig.gun(player).heat, rig.gun(player).multiplier()), (heat, 1.0));
    }
}

#[test]
fn heat_is_clamped_and_cools_only_once_the_delay_since_the_last_shot_is_over() {
    let (mut rig, player) = armed();
    rig.run_for(0.1);
    assert_near(rig.gun(player).heat, 3.0, 1e-9);
    rig.run_for(1.0);
    assert_eq!((rig.gun(player).heat, spread(&rig, player)), (0.0, 2.5));
    rig.tap(player, "Input.Fire");
    rig.run_for(0.2);
    assert_eq!((rig.gun(player).heat, spread(&rig, player)), (8.0, 12.0));
    // A shot that is never committed does not put the cooling off.
    rig.set_ammo(player, 0, 0);
    rig.tap(player, "Input.Fire");
    rig.run_for(0.3);
    assert_near(rig.gun(player).heat, 8.0 - 10.0 * (0.3 + 1.0 / 60.0), 1e-9);
}

#[test]
fn the_factors_ease_towards_their_values_and_multiply() {
    let (mut rig, player) = armed();
    rig.tap(player, "Input.Crouch");
    assert_near(rig.gun(player).still, 1.0 - 0.1 * 6.0 / 60.0, 1e-12);
    assert_near(rig.gun(player).crouch, 1.0 - 0.35 * 5.0 / 60.0, 1e-12);
    rig.run_for(2.0);
    assert_eq!(rig.gun(player).multiplier(), 0.9 * 0.65);

    rig.teleport(player, [0.0, 100.0, 0.0]);
    rig.step();
    assert_near(rig.gun(player).air, 1.0 + 0.25 * 5.0 / 60.0, 1e-12);
    // Falling counts as moving.
    rig.run_for(2.0);
    assert_eq!(rig.gun(player).multiplier(), 1.25);
}

#[test]
fn stillness_fades_across_the_band_above_its_threshold() {
    let (mut rig, player) = armed();
    rig.edit(player).submit_typed(&Controls::new().with_stick(0.0, 0.15)).unwrap();
    rig.run_for(2.0);
    // At 0.9 m/s it is half way through the band.
    assert_near(rig.gun(player).still, 0.95, 0.002);
}

#[test]
fn the_aim_factor_follows_the_blend_without_easing() {
    let (mut rig, player) = armed();
    rig.press(player, "Input.Aim");
    rig.run_for(0.1);
    assert_near(rig.gun(player).aim, 1.0 - 0.35 / 2.0, 1e-9);
    rig.run_for(0.1);
    assert_near(rig.gun(player).aim, 0.65, 1e-9);
}

#[test]
fn a_cool_still_aimed_shot_has_no_spread_unless_the_gun_forbids_it() {
    let (mut rig, player) = armed();
    rig.run_for(2.0);
    assert_eq!(rig.gun(player).multiplier(), 0.9);
    rig.press(player, "Input.Aim");
    rig.run_for(0.25);
    assert_eq!(rig.gun(player).multiplier(), 0.0);
    rig.tap(player, "Input.Crouch");
    assert!(!rig.gun(player).is_perfectly_steady, "it is still going into the crouch");
    rig.run_for(0.5);
    assert!(rig.gun(player).is_perfectly_steady);
    rig.arm(player, "Shotgun");
    rig.run_for(5.0);
    assert_eq!(rig.gun(player).multiplier(), 0.9 * 0.8 * 0.8);
}

#[test]
fn firing_ends_perfect_accuracy_without_waiting_for_a_tick() {
    let (mut rig, player) = armed();
    rig.press(player, "Input.Aim");
    rig.time_until(|rig| rig.gun(player).is_perfectly_steady);
    let fire: AbilityId = rig.id("FireOnce");
    rig.edit(player).activate(fire).unwrap();
    assert!(!rig.gun(player).is_perfectly_steady);
}

/// The widest gap between the samples' distribution and an even one from 0 to 1.
fn unevenness(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    let count = samples.len() as f64;
    samples.iter().zip(0..).map(|(x, rank)| (x - f64::from(rank) / count).abs()).fold(0.0, f64::max)
}

#[test]
fn real_pellets_fill_the_cone_as_the_exponent_says() {
    for (gun, exponent, shots) in [("Shotgun", 1.0, 1000), ("Hose", 0.8, 100)] {
        let hose = "[shooter.items.Hose]
            equipment = { ability_sets = ['Automatic'] }
            ranged = { damage = 1, interval = 0.1, pellets = 90, exponent = 0.8, spread = [[0, 9]] }";
        let mut rig = Rig::at_rate(hose, 2);
        let player = rig.player(0, [0.0; 3]);
        rig.arm(player, gun);
        rig.set_ammo(player, shots, 0);
        rig.aim_at(player, [0.0, 100.0, -100.0]);
        rig.run_for(5.0);
        let (from, aim) = (muzzle(rig.actor(player)).unwrap(), rig.actor(player).aim());
        let (mut draws, mut turns) = (Vec::new(), Vec::new());
        for _ in 0..shots {
            let half_cone = spread(&rig, player) * rig.gun(player).multiplier() / 2.0;
            rig.messages.clear();
            rig.tap(player, "Input.Fire");
            for end in rig.heard::<Shot>("Message.Shot.Fired").remove(0).ends() {
                let way = end - from;
                draws.push((degrees_between(aim, way) / half_cone).powf(1.0 / exponent));
                let turn = way.x.atan2(way.dot(aim.cross(Vec3::X)));
                turns.push(f64::from(turn / std::f32::consts::TAU + 0.5));
            }
        }
        assert!(draws.iter().all(|&draw| draw < 1.001), "{gun} left its cone");
        // 9,000 even draws stray this far less than once in 500 times; the other gun's exponent gives 0.08.
        assert_near(unevenness(draws), 0.0, 0.02);
        assert_near(unevenness(turns), 0.0, 0.02);
    }
}
