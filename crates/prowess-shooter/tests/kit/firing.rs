//! Cadence, ammunition and reloading.

use prowess::*;

use crate::rig::*;

fn holding(gun: &str, rate: u32) -> (Rig, ActorId) {
    let mut rig = Rig::at_rate("", rate);
    let player = rig.player(0, [0.0; 3]);
    rig.arm(player, gun);
    (rig, player)
}

#[test]
fn a_held_trigger_fires_equally_often_at_every_tick_rate() {
    for rate in [30, 60, 64, 128] {
        for (gun, shots) in [("Pistol", 1), ("Rifle", 26), ("Shotgun", 7)] {
            let (mut rig, player) = holding(gun, rate);
            rig.press(player, "Input.Fire");
            rig.step();
            rig.run_for(3.0);
            assert_eq!(rig.shots(player), shots, "{gun} at {rate} Hz");
        }
    }
}

#[test]
fn neither_cancelling_nor_switching_cuts_an_interval_short() {
    let tricks: [fn(&mut Rig, ActorId); 2] = [
        |rig, player| {
            let fire: Tag = rig.id("Ability.Action.Fire");
            rig.edit(player).cancel(fire).unwrap();
        },
        |rig, player| rig.tap(player, "Input.Slot.Next"),
    ];
    for trick in tricks {
        let (mut rig, player) = holding("Shotgun", 60);
        rig.tap(player, "Input.Fire");
        let fired = rig.world.now();
        while rig.shots(player) == 1 {
            trick(&mut rig, player);
            rig.tap(player, "Input.Fire");
        }
        assert_eq!(rig.world.now() - fired, Time::from_seconds(0.5));
    }
}

#[test]
fn a_reload_moves_rounds_at_its_marker() {
    let guns = [("Pistol", 12, 48, 1.09), ("Rifle", 30, 60, 1.75), ("Shotgun", 8, 16, 2.24)];
    for (gun, size, spare, marker) in guns {
        let (mut rig, player) = holding(gun, 100);
        assert_eq!(rig.ammo(player), [size, spare]);
        rig.tap(player, "Input.Fire");
        rig.run_for(0.5);
        assert_eq!(rig.ammo(player), [size - 1, spare]);
        rig.tap(player, "Input.Reload");
        assert_near(rig.time_until(|rig| rig.ammo(player) == [size, spare - 1]), marker, 1e-6);
        assert_eq!(rig.cues_of("Cue.Reload").len(), 1);
    }
}

#[test]
fn a_reload_needs_room_and_spares_and_takes_no_more_than_there_are() {
    let (mut rig, player) = holding("Pistol", 60);
    for (before, starts, after) in
        [([12, 5], false, [12, 5]), ([3, 0], false, [3, 0]), ([3, 5], true, [8, 0])]
    {
        rig.set_ammo(player, before[0], before[1]);
        rig.tap(player, "Input.Reload");
        assert_eq!(rig.is_running(player, "Reload"), starts);
        rig.run_for(2.0);
        assert_eq!(rig.ammo(player), after);
    }
}

#[test]
fn an_interrupted_reload_moves_nothing() {
    for input in ["Input.Fire", "Input.Melee", "Input.Grenade", "Input.Dash", "Input.Slot.One"] {
        let (mut rig, player) = holding("Pistol", 60);
        rig.set_ammo(player, 5, 20);
        rig.steer(player, Vec3::X);
        rig.tap(player, "Input.Reload");
        rig.run_for(1.0);
        rig.tap(player, input);
        rig.run_for(0.6);
        rig.tap(player, "Input.Slot.Two");
        assert_eq!(rig.ammo(player)[1], 20, "{input}");
    }
}

#[test]
fn a_reload_from_empty_forbids_firing_until_it_ends() {
    let (mut rig, player) = holding("Pistol", 60);
    rig.set_ammo(player, 0, 20);
    rig.tap(player, "Input.Reload");
    rig.run_for(1.2);
    rig.tap(player, "Input.Fire");
    assert_eq!(rig.ammo(player), [12, 8]);
    rig.time_until(|rig| !rig.is_running(player, "Reload"));
    rig.tap(player, "Input.Fire");
    assert_eq!(rig.ammo(player), [11, 8]);
}

#[test]
fn an_empty_gun_clicks() {
    let (mut rig, player) = holding("Pistol", 60);
    rig.set_ammo(player, 0, 0);
    rig.tap(player, "Input.Fire");
    assert_eq!((rig.shots(player), rig.cues_of("Cue.DryFire").len()), (0, 1));
}

#[test]
fn an_empty_gun_does_not_click_on_every_tick_that_its_trigger_is_held() {
    let (mut rig, player) = holding("Rifle", 60);
    rig.set_ammo(player, 0, 0);
    rig.press(player, "Input.Fire");
    rig.run_for(1.0);
    assert!((1..=9).contains(&rig.cues_of("Cue.DryFire").len()), "{}", rig.cues.len());
}

#[test]
fn an_empty_gun_reloads_itself_at_the_first_poll_after_it_has_rested() {
    let (mut rig, player) = holding("Pistol", 100);
    rig.set_ammo(player, 1, 20);
    rig.run_for(1.09);
    rig.tap(player, "Input.Fire");
    // It fires at 1.1 s and has rested by 1.76 s, which just misses a poll.
    assert_near(rig.time_until(|rig| rig.is_running(player, "Reload")), 0.9, 1e-6);
}

#[test]
fn a_cost_can_be_due_only_on_a_hit() {
    let mut rig = Rig::with(
        "[abilities.Thrifty]
        extends = 'FireOnce'
        custom_costs = [{ use = 'shooter.stat', stat = 'Ammo.Loaded', only_on_hit = true }]
        [ability_sets.Thrifty]
        abilities = [{ ability = 'Thrifty', input = 'Input.Fire' }]
        [shooter.items.Thrifty]
        extends = 'Pistol'
        equipment = { ability_sets = ['Thrifty'] }",
    );
    let (player, _) = (rig.player(0, [0.0; 3]), rig.player(1, [0.0, 0.0, -5.0]));
    rig.arm(player, "Thrifty");
    for (x, loaded) in [(3.0, 12), (0.0, 11)] {
        rig.snipe(player, [x, CHEST, -5.0]);
        assert_eq!(rig.ammo(player)[0], loaded);
    }
}

#[test]
fn a_trigger_held_through_a_reload_goes_on_to_fire_every_round() {
    let (mut rig, player) = holding("Rifle", 30);
    rig.set_ammo(player, 3, 4);
    rig.press(player, "Input.Fire");
    rig.run_for(5.0);
    assert_eq!((rig.shots(player), rig.ammo(player)), (7, [0, 0]));
}
