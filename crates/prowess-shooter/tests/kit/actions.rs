//! Dash, aim, emote, melee and grenades.

use prowess::*;
use prowess_shooter::game;
use prowess_shooter::movement::Controls;

use crate::rig::*;

fn alone() -> (Rig, ActorId) {
    let mut rig = Rig::new();
    let player = rig.player(0, [0.0; 3]);
    (rig, player)
}

#[test]
fn a_dash_covers_the_same_level_ground_at_every_tick_rate() {
    for (rate, height) in [(32, 0.0), (60, 0.0), (128, 0.0), (60, 50.0)] {
        let mut rig = Rig::at_rate("", rate);
        let player = rig.player(0, [0.0, height, 0.0]);
        rig.steer(player, Vec3::X);
        rig.tap(player, "Input.Dash");
        let start = rig.place(player);
        rig.run_for(0.25);
        assert!((rig.place(player) - start).abs_diff_eq(Vec3::X * 18.5 * 0.25, 0.01));
        assert_near(rig.motion(player).velocity.length(), 10.0, 1e-4);
    }
}

#[test]
fn a_dash_needs_the_stick_uncrouches_blocks_actions_and_cools_down() {
    let (mut rig, player) = alone();
    rig.tap(player, "Input.Crouch");
    rig.tap(player, "Input.Dash");
    assert!(!rig.is_running(player, "Dash"));
    rig.steer(player, Vec3::X);
    rig.press(player, "Input.Aim");
    rig.step();
    rig.tap(player, "Input.Dash");
    let dash = rig.actor(player).ability(rig.id::<AbilityId>("Dash")).unwrap();
    assert_eq!(dash.cooldown_remaining(), Time::from_seconds(1.5));
    rig.tap(player, "Input.Fire");
    assert!(!rig.motion(player).is_crouched && !rig.is_running(player, "Aim"));
    assert_eq!((rig.shots(player), rig.cues_of("Cue.Dash").len()), (0, 1));
    assert_near(rig.time_until(|rig| !rig.is_running(player, "Dash")), 0.55 - 1.0 / 60.0, 1e-6);
}

#[test]
fn a_dashs_animation_follows_the_stick() {
    let (mut rig, player) = alone();
    let sticks = [
        (1.0, 1.0, "Forward"),
        (1.0, 0.9, "Right"),
        (-1.0, -1.0, "Left"),
        (0.9, -1.0, "Backward"),
        (0.0, -1.0, "Backward"),
    ];
    for (right, forward, way) in sticks {
        let controls = Controls::new().looking(Vec3::new(2.0, 0.0, 1.0)).with_stick(right, forward);
        rig.edit(player).submit_typed(&controls).unwrap();
        rig.tap(player, "Input.Dash");
        assert_eq!(rig.actor(player).montage().unwrap().id(), rig.id(&format!("Dash{way}")));
        rig.run_for(1.5);
    }
}

#[test]
fn a_jump_uncrouches() {
    let (mut rig, player) = alone();
    rig.tap(player, "Input.Crouch");
    assert!(rig.motion(player).is_crouched);
    rig.tap(player, "Input.Jump");
    assert!(!rig.motion(player).is_crouched && !rig.motion(player).is_grounded);
}

#[test]
fn aiming_halves_the_walk_until_it_is_released() {
    let (mut rig, player) = alone();
    rig.steer(player, Vec3::X);
    rig.press(player, "Input.Aim");
    rig.run_for(0.5);
    assert_near(rig.motion(player).velocity.x, 3.0, 1e-4);
    rig.release(player, "Input.Aim");
    rig.run_for(0.5);
    assert_near(rig.motion(player).velocity.x, 6.0, 1e-4);
    assert_eq!(
        Vec::from_iter(rig.heard::<Verb>("Message.Aim").iter().map(|v| v.magnitude)),
        [1.0, 0.0]
    );
}

#[test]
fn an_emote_uncrouches_and_is_stopped_by_moving_crouching_or_fighting() {
    let stops: [fn(&mut Rig, ActorId); 4] = [
        |rig, player| rig.steer(player, Vec3::X),
        |rig, player| rig.tap(player, "Input.Crouch"),
        |rig, player| rig.tap(player, "Input.Fire"),
        |rig, player| rig.tap(player, "Input.Melee"),
    ];
    for stop in stops {
        let (mut rig, player) = alone();
        rig.tap(player, "Input.Crouch");
        rig.tap(player, "Input.Emote");
        rig.run_for(1.0);
        assert!(rig.is_running(player, "Emote") && !rig.motion(player).is_crouched);
        stop(&mut rig, player);
        rig.run_for(0.05);
        assert!(!rig.is_running(player, "Emote"));
    }
}

#[test]
fn nobody_emotes_while_reloading_or_falling() {
    let (mut rig, player) = alone();
    let refuses = |rig: &Rig| {
        rig.actor(player).ability(rig.id::<AbilityId>("Emote")).unwrap().can_activate().is_err()
    };
    rig.set_ammo(player, 1, 1);
    for input in ["Input.Reload", "Input.Jump"] {
        assert!(!refuses(&rig));
        rig.tap(player, input);
        assert!(refuses(&rig));
        rig.run_for(2.0);
    }
}

#[test]
fn a_blow_deals_thirty_and_lunges_by_the_distance() {
    let (mut rig, player) = alone();
    let [near, far] = [-3.0, -3.6].map(|z| rig.player(1, [0.0, 0.0, z]));
    rig.tap(player, "Input.Melee");
    assert_eq!([near, far].map(|victim| rig.health(victim)), [70.0, 100.0]);
    assert_eq!(["Cue.Swing", "Cue.MeleeHit"].map(|cue| rig.cues_of(cue).len()), [1, 1]);
    assert_eq!(rig.actor(player).montage().unwrap().id(), rig.id("Melee"));
    rig.run_for(0.5);
    assert_near(-rig.place(player).z, 22.0 * 3.0 / 3.5 * 0.05, 0.01);
}

#[test]
fn a_blow_is_lost_on_distance_a_wall_or_a_teammate_in_the_way() {
    let wall = "{ min = [-2, 0, -1.6], max = [2, 3, -1.5] }";
    // The swing is 0.96 m wide and the body 0.35 m.
    for (blocks, friend, distance, health) in [
        ("", 9.0, 4.75, 70.0),
        ("", 9.0, 4.9, 100.0),
        (wall, 9.0, 3.0, 100.0),
        ("", -2.0, 3.0, 100.0),
    ] {
        let mut rig = Rig::among(blocks);
        let [player, friend] = [0.0, friend].map(|z| rig.player(0, [0.0, 0.0, z]));
        let enemy = rig.player(1, [0.0, 0.0, -distance]);
        rig.tap(player, "Input.Melee");
        assert_eq!([friend, enemy].map(|other| rig.health(other)), [100.0, health]);
    }
}

#[test]
fn a_blow_reaches_as_high_as_its_capsule() {
    // From a chest at 0.75 m, the capsule reaches 0.48 + 0.96 m up: to feet at 2.19 m.
    for (height, health) in [(2.1, 70.0), (2.3, 100.0)] {
        let (mut rig, player) = alone();
        let enemy = rig.player(1, [0.0, height, -3.0]);
        rig.tap(player, "Input.Melee");
        assert_eq!(rig.health(enemy), health, "at {height} m");
    }
}

#[test]
fn a_blow_never_lands_on_an_earlier_target_or_on_its_next_pawn() {
    let mut rig = Rig::with(
        "[abilities.SlowBlow]
        steps = [{ do = 'shooter.swing' }, { do = 'wait', seconds = 4 }, { do = 'apply', effect = 'MeleeDamage', to = 'target' }]",
    );
    let (player, victim) = (rig.player(0, [0.0; 3]), rig.player(1, [0.0, 0.0, -30.0]));
    let (melee, slow): (AbilityId, AbilityId) = (rig.id("Melee"), rig.id("SlowBlow"));
    rig.edit(player).activate_on(melee, &[Target::Actor(victim)]).unwrap();
    assert_eq!(rig.health(victim), 100.0);
    for (is_reset, health) in [(false, 70.0), (true, 100.0)] {
        rig.teleport(victim, [0.0, 0.0, -3.0]);
        rig.edit(player).grant_and_activate_once(slow).unwrap();
        if is_reset {
            game::reset_player(&mut rig.edit(victim)).unwrap();
        }
        rig.run_for(4.1);
        assert_eq!(rig.health(victim), health);
    }
}

fn blast(metres: f32) -> f64 {
    let g = f64::from(metres / 4.5).clamp(0.1, 1.0);
    105.0 * (1.0 - (g * g + g * g * g) / 2.0)
}

#[test]
fn a_grenade_bursts_on_an_enemy_and_hurts_all_in_the_open_but_teammates() {
    let mut rig = Rig::among("{ min = [-1.6, 0, -6], max = [-1.5, 4, 0] }");
    let [thrower, friend] = [0.0, 1.0].map(|x| rig.player(0, [x, 0.0, 0.0]));
    let [struck, beside, covered, far] =
        [0.0, 2.0, -2.0, 5.0].map(|x| rig.player(1, [x, 0.0, -3.0]));
    let actors = rig.world.view().actor_count();
    rig.aim_at(thrower, [0.0, CHEST, -3.0]);
    rig.tap(thrower, "Input.Grenade");
    assert_eq!(rig.cues_of("Cue.Swing").len(), 1);
    let ability = rig.actor(thrower).ability(rig.id::<AbilityId>("Grenade")).unwrap();
    assert_eq!(
        (ability.is_active(), ability.cooldown_remaining()),
        (false, Time::from_seconds(5.0))
    );
    assert_near(rig.time_until(|rig| !rig.cues_of("Cue.Explosion").is_empty()), 2.8 / 25.0, 0.02);
    let center = rig.cues_of("Cue.Explosion")[0].params.location.unwrap();
    for player in [thrower, beside] {
        let metres = center.distance(rig.place(player) + Vec3::Y * CHEST);
        assert_near(100.0 - rig.health(player), blast(metres), 0.5);
    }
    assert_eq!(
        [struck, friend, covered, far].map(|player| rig.health(player)),
        [0.0, 100.0, 100.0, 100.0]
    );
    assert_eq!(rig.world.view().actor_count(), actors);
}

#[test]
fn a_grenade_bursts_after_two_seconds_even_if_its_thrower_has_left() {
    let (mut rig, thrower) = alone();
    let [friend, enemy] = [0, 1].map(|team| rig.player(team, [2.0, 0.0, 0.0]));
    rig.aim_at(thrower, [0.0, -10.0, 0.0]);
    rig.tap(thrower, "Input.Grenade");
    game::leave(&mut rig.world.sim(), thrower).unwrap();
    assert_near(rig.time_until(|rig| !rig.cues_of("Cue.Explosion").is_empty()), 2.0, 1e-6);
    assert!(rig.health(friend) == 100.0 && rig.health(enemy) < 50.0, "{}", rig.health(enemy));
}
