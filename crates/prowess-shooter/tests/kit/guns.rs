//! The stock guns' numbers, and the damage that they deal.

use prowess::*;
use prowess_shooter::items::ItemDef;
use prowess_shooter::weapons::{Cartridge, Ranged, Shot};

use crate::rig::*;

const GUNS: [&str; 3] = ["Pistol", "Rifle", "Shotgun"];

fn ranged<'r>(rig: &'r Rig, gun: &str) -> &'r Ranged {
    rig.world.content().get::<ItemDef>(rig.id(gun)).unwrap().ranged.as_ref().unwrap()
}

#[test]
fn the_stock_guns_have_their_numbers() {
    let rig = Rig::new();
    let guns = GUNS.map(|gun| ranged(&rig, gun));
    let weak_spot: Tag = rig.id("Surface.WeakSpot");
    assert_eq!(guns.map(|gun| (gun.damage, gun.pellets)), [(18.0, 1), (12.0, 1), (12.0, 9)]);
    assert_eq!(guns.map(|g| g.materials.clone()), [2.0, 1.5, 1.75].map(|f| vec![(weak_spot, f)]));
    assert_eq!(guns.map(|gun| gun.interval), [0.12, 0.12, 0.5].map(Time::from_seconds));
    assert_eq!(guns.map(|gun| gun.recovery_delay), [0.2, 0.15, 0.5].map(Time::from_seconds));
    assert_eq!(
        guns.map(|gun| [gun.still.value, gun.crouch.value, gun.air.value]),
        [[0.9, 0.65, 1.25], [0.8, 0.6, 1.6], [0.9, 0.8, 1.75]]
    );
    assert_eq!(
        guns.map(|gun| [gun.still.rate, gun.crouch.rate, gun.air.rate]),
        [[6.0, 5.0, 5.0], [5.0, 5.0, 5.0], [2.2, 5.0, 2.5]]
    );
    assert_eq!(
        guns.map(|g| (g.still_threshold, g.still_band)),
        [(0.8, 0.2), (0.2, 0.2), (0.8, 0.2)]
    );
    assert_eq!(guns.map(|gun| (gun.aim, gun.exponent)), [(0.65, 1.0), (0.65, 0.8), (0.8, 1.0)]);
    assert_eq!(guns.map(|gun| gun.first_shot_accuracy), [true, true, false]);
    assert_eq!(guns.map(|gun| gun.sweep_radius), [0.06, 0.055, 0.005]);
    assert_eq!(guns.map(|gun| gun.range), [250.0; 3]);
}

#[test]
fn the_stock_guns_have_their_curves() {
    let rig = Rig::new();
    let curves = GUNS.map(|name| {
        let gun = ranged(&rig, name);
        [&gun.spread, &gun.heat_per_shot, &gun.cooling, &gun.falloff]
            .map(|curve| Vec::from_iter(curve.keys().map(|(x, y)| format!("{x}:{y}"))).join(" "))
    });
    assert_eq!(curves[0], ["0:2.5 8:12", "0:12", "0:10", "20:1 20.01:0.5"]);
    assert_eq!(curves[1], ["0:2.5 0.085:3 7:8 12:15", "0:1 4:1 5:1.25", "0:4", "28:1 28.01:0.5"]);
    assert_eq!(curves[2], ["0:6 6:9.5 18:20", "1:6", "0:6", "6:1 6.4:0.7 20:0.7 20.01:0.5"]);
}

#[test]
fn damage_follows_the_part_struck_and_the_distance() {
    let cases = [
        ("Pistol", 10.0, CHEST, 18.0),
        ("Pistol", 10.0, HEAD, 36.0),
        ("Pistol", 20.25, CHEST, 18.0),
        ("Pistol", 20.4, CHEST, 9.0),
        ("Pistol", 100.0, HEAD, 18.0),
        ("Pistol", 251.0, CHEST, 0.0),
        ("Rifle", 28.0, CHEST, 12.0),
        ("Rifle", 28.0, HEAD, 18.0),
        ("Rifle", 28.5, CHEST, 6.0),
    ];
    let content = Rig::new().world.content().clone();
    // Distance is measured to the surface of the body, which is 0.35 m nearer than its middle.
    for (gun, distance, height, damage) in cases {
        let mut rig = Rig::of(World::new(content.clone()));
        let (shooter, victim) = (rig.player(0, [0.0; 3]), rig.player(1, [0.0, 0.0, -distance]));
        rig.arm(shooter, gun);
        rig.snipe(shooter, [0.0, height, -distance]);
        assert_eq!(100.0 - rig.health(victim), damage, "{gun} at {distance} m, {height} m up");
    }
}

#[test]
fn each_pellet_deals_its_own_damage_under_the_id_of_its_cartridge() {
    let mut rig = Rig::new();
    let (shooter, victim) = (rig.player(0, [0.0; 3]), rig.player(1, [0.0, 0.0, -2.0]));
    for attribute in ["MaxHealth", "Health"].map(|name| rig.id(name)) {
        rig.edit(victim).set_base(attribute, 1000.0).unwrap();
    }
    let shotgun = rig.arm(shooter, "Shotgun");
    rig.aim_at(shooter, [0.0, CHEST, -2.0]);
    for _ in 0..2 {
        rig.run_for(3.0);
        rig.tap(shooter, "Input.Fire");
    }
    assert_eq!(rig.health(victim), 1000.0 - 2.0 * 9.0 * 12.0);
    let cartridges = Vec::from_iter(rig.cues_of("Cue.Damage").into_iter().map(|cue| {
        assert_eq!(cue.params.context.source_object, Some(shotgun.into()));
        assert_eq!(cue.params.context.hit.unwrap().actor, rig.actor(victim).avatar());
        cue.params.context.data.read::<Cartridge>().unwrap().id
    }));
    let (first, second) = (cartridges[0], cartridges[9]);
    assert_eq!(cartridges, [[first; 9], [second; 9]].concat());
    assert!(first.abs_diff(second) > 1, "the ids {first} and {second} should be random");
    let shots = rig.heard::<Shot>("Message.Shot.Fired");
    assert_eq!(Vec::from_iter(shots.iter().map(|shot| shot.id)), [1, 2]);
    assert_eq!(rig.cues_of("Cue.Fire.Shotgun").len(), 2);
    assert_eq!(rig.cues_of("Cue.Impact").len(), 18);
}

#[test]
fn every_pellet_that_misses_records_where_it_ended() {
    let mut rig = Rig::new();
    let shooter = rig.player(0, [0.0; 3]);
    rig.arm(shooter, "Shotgun");
    rig.aim_at(shooter, [0.0, 20.0, -10.0]);
    rig.tap(shooter, "Input.Fire");
    let shot = rig.heard::<Shot>("Message.Shot.Fired").remove(0);
    assert_eq!((shot.hits().len(), shot.ends().len()), (0, 9));
    shot.ends().iter().for_each(|end| assert_near(end.distance(Vec3::Y * HEAD), 250.0, 0.01));
}

#[test]
fn a_teammate_stops_a_bullet_unhurt_and_is_no_success() {
    let mut rig = Rig::new();
    let [shooter, friend] = [0.0, -5.0].map(|z| rig.player(0, [0.0, 0.0, z]));
    let enemy = rig.player(1, [0.0, 0.0, -10.0]);
    rig.snipe(shooter, [0.0, HEAD, -10.0]);
    assert_eq!([friend, enemy].map(|player| rig.health(player)), [100.0; 2]);
    let hit = rig.heard::<Shot>("Message.Shot.Judged")[0].hits()[0];
    assert_eq!((Some(hit.pawn), hit.is_success), (rig.actor(friend).avatar(), false));
}

#[test]
fn a_new_gun_is_only_content() {
    let mut rig = Rig::with(
        "[shooter.items.Railgun]
        stats = { 'Ammo.Magazine' = 2, 'Ammo.Loaded' = 2, 'Ammo.Spare' = 1 }
        montages = { reload = 'PistolReload' }
        equipment = { ability_sets = ['SemiAutomatic'] }
        ranged = { damage = 10, interval = 1, materials = { Surface = 3, 'Surface.WeakSpot' = 2 } }",
    );
    let (shooter, victim) = (rig.player(0, [0.0; 3]), rig.player(1, [0.0, 0.0, -200.0]));
    rig.arm(shooter, "Railgun");
    // It has no falloff, and every material that the surface matches counts.
    for (height, health) in [(CHEST, 70.0), (HEAD, 10.0)] {
        rig.aim_at(shooter, [0.0, height, -200.0]);
        rig.tap(shooter, "Input.Fire");
        assert_eq!(rig.health(victim), health);
        rig.run_for(1.0);
    }
    rig.run_for(2.0);
    assert_eq!(rig.ammo(shooter), [1, 0]);
}

#[test]
fn a_cartridge_keeps_the_layout_that_saves_hold() {
    let gun: Def<prowess_shooter::items::ItemDef> = Rig::new().id("Rifle");
    let cartridge: Cartridge = Blob::of(&(7_u32, gun)).unwrap().read().unwrap();
    assert_eq!((cartridge.id, cartridge.gun), (7, gun));
}
