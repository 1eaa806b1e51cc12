//! Walking, crouching, jumping, collision and forces.

use prowess::*;
use prowess_shooter::geometry::Map;
use prowess_shooter::movement::{Angle, Controls};

use crate::rig::*;

fn walking(blocks: &str, direction: Vec3) -> (Rig, ActorId) {
    let mut rig = Rig::among(blocks);
    let player = rig.player(0, [0.0; 3]);
    rig.steer(player, direction);
    (rig, player)
}

#[track_caller]
fn assert_at(rig: &Rig, player: ActorId, place: [f32; 3]) {
    assert!(
        rig.place(player).abs_diff_eq(place.into(), 0.02),
        "{} is not {place:?}",
        rig.place(player)
    );
}

#[test]
fn a_pawn_walks_no_faster_on_a_diagonal_and_slower_crouched() {
    let (mut rig, player) = walking("", Vec3::new(1.0, 0.0, 1.0));
    for speed in [6.0, 3.0, 6.0] {
        rig.run_for(0.5);
        assert_near(rig.motion(player).velocity.length(), speed, 1e-4);
        rig.tap(player, "Input.Crouch");
    }
}

#[test]
fn only_a_crouched_pawn_fits_under_a_low_ceiling_and_it_stands_once_it_is_out() {
    let (mut rig, player) = walking("{ min = [2, 1.4, -5], max = [6, 2, 5] }", Vec3::X);
    rig.run_for(1.0);
    assert_at(&rig, player, [1.65, 0.0, 0.0]);
    rig.tap(player, "Input.Crouch");
    rig.run_for(0.5);
    rig.tap(player, "Input.Crouch");
    rig.time_until(|rig| !rig.motion(player).is_crouched);
    assert_near(rig.place(player).x, 6.35 + 0.08, 0.08);
}

#[test]
fn a_jump_goes_higher_while_held_and_only_from_the_ground() {
    let ballistic = 5.0 * 5.0 / (2.0 * 14.0);
    for (is_held, expected, tolerance) in
        [(false, ballistic, 0.01), (true, ballistic + 5.0 * 0.08, 0.09)]
    {
        let (mut rig, player) = walking("", Vec3::ZERO);
        rig.tap(player, "Input.Crouch");
        rig.press(player, "Input.Jump");
        if is_held {
            rig.run_for(0.2);
        }
        let mut peak = 0.0f32;
        for _ in 0..35 {
            rig.tap(player, "Input.Jump");
            peak = peak.max(rig.place(player).y);
        }
        assert_near(peak, expected, tolerance);
        assert!(rig.has(player, "Movement.Falling") && !rig.motion(player).is_crouched);
        rig.run_for(1.0);
        assert!(!rig.has(player, "Movement.Falling"));
    }
}

#[test]
fn a_low_step_is_climbed_and_a_high_one_or_a_steep_ramp_is_not() {
    let cases = [
        ("max = [30, 0.35, 5]", true),
        ("max = [30, 0.45, 5]", false),
        ("max = [4, 4, 5], rises = '+x'", false),
    ];
    for (block, is_climbed) in cases {
        let (mut rig, player) = walking(&format!("{{ min = [2, 0, -5], {block} }}"), Vec3::X);
        rig.run_for(2.0);
        assert_eq!(rig.place(player).x > 10.0, is_climbed, "{block}");
        assert_near(rig.place(player).y, if is_climbed { 0.35 } else { 0.0 }, 0.02);
    }
}

#[test]
fn a_pawn_keeps_its_feet_on_a_ramp_going_up_standing_and_going_down() {
    for (rises, uphill) in [("+x", Vec3::X), ("-x", -Vec3::X), ("+z", Vec3::Z), ("-z", -Vec3::Z)] {
        let mut rig =
            Rig::among(&format!("{{ min = [-5, 0, -5], max = [5, 5, 5], rises = '{rises}' }}"));
        let player = rig.player(0, (uphill * -7.0).into());
        for (direction, ticks) in [(uphill, 90), (Vec3::ZERO, 60), (-uphill, 120)] {
            rig.steer(player, direction);
            for _ in 0..ticks {
                rig.step();
                let along = rig.place(player).dot(uphill);
                assert!(rig.motion(player).is_grounded, "{rises} at {along}");
                assert_near(rig.place(player).y, f64::from(along + 5.35).max(0.0) / 2.0, 0.02);
            }
            if direction == Vec3::ZERO {
                assert_near(rig.place(player).dot(uphill), 2.0, 0.05);
            }
        }
    }
}

#[test]
fn a_pawn_placed_on_a_ramps_surface_stands_on_it() {
    let mut rig = Rig::among("{ min = [-5, 0, -5], max = [5, 5, 5], rises = '+x' }");
    let player = rig.player(0, [0.0, 2.5, 0.0]);
    rig.run_for(1.0);
    assert_at(&rig, player, [0.0, 2.5 + 0.35 / 2.0, 0.0]);
}

#[test]
fn a_pawn_slides_along_a_wall_into_a_corner_and_walks_out_again() {
    let walls = "{ min = [1, 0, -9], max = [2, 3, 9] }, { min = [-9, 0, 4], max = [1, 3, 5] }";
    let (mut rig, player) = walking(walls, Vec3::new(1.0, 0.0, 1.0));
    rig.run_for(3.0);
    assert_at(&rig, player, [0.65, 0.0, 3.65]);
    rig.steer(player, Vec3::NEG_Z);
    rig.run_for(1.0);
    assert!(rig.place(player).z < -1.0);
}

#[test]
fn random_input_never_takes_a_pawn_into_the_stock_map_or_leaves_it_stuck() {
    let mut rig = Rig::at_rate("", 30).playing("TeamDeathmatch");
    let content = rig.world.content().clone();
    let map: &Map = content.get(rig.id("Yard")).unwrap();
    let starts = [
        [-8.0, 3.0, -10.0],
        [0.0, 3.0, 2.0],
        [2.0, 0.0, 9.0],
        [-25.0, 0.0, 18.0],
        [10.0, 0.0, -4.0],
        [-8.0, 0.0, -7.0],
    ];
    let (players, mut roll) = (starts.map(|at| rig.player(0, at)), dice(3));
    let is_free =
        |feet: Vec3| map.scenery().fits(Vec3::new(0.349, 0.59, 0.349), feet + Vec3::Y * 0.6);
    for _ in 0..100 {
        for player in players {
            let yaw = Angle::from_degrees(roll(-180.0, 180.0));
            rig.edit(player)
                .submit_typed(&Controls::new().with_aim(yaw, yaw).with_stick(0.0, 1.0))
                .unwrap();
            let input = ["Input.Jump", "Input.Dash", "Input.Crouch", "Input.Emote"]
                [roll(0.0, 3.99) as usize];
            rig.press(player, input);
            rig.release(player, input);
        }
        for _ in 0..20 {
            let before = players.map(|player| rig.place(player));
            rig.step();
            for (from, to) in before.into_iter().zip(players.map(|player| rig.place(player))) {
                assert!(is_free(to) && to.y >= 0.0, "{from} to {to}");
                assert_eq!(
                    map.scenery().trace(from + Vec3::Y, to + Vec3::Y),
                    None,
                    "{from} to {to}"
                );
            }
        }
        for player in players {
            let (motion, body) = (rig.motion(player), content.get(rig.id("Hero")).unwrap());
            let escapes = |way| {
                let stride = |motion, _| {
                    prowess_shooter::movement::walk(map.scenery(), body, motion, way, 0.05)
                };
                (0..6).fold(motion, stride).position.distance(motion.position) > 0.2
            };
            assert!([Vec3::X, -Vec3::X, Vec3::Z, -Vec3::Z].into_iter().any(escapes), "{motion:?}");
        }
    }
}

/// A player at the origin that runs `steps` on `target`, with a wall 8 m to its right.
fn running(steps: &str, target: impl FnOnce(&mut Rig) -> Target) -> (Rig, ActorId) {
    let map =
        arena("Test", &format!("blocks = [{FLOOR}, {{ min = [8, 0, -9], max = [9, 9, 9] }}]"));
    let mut rig = Rig::with(&format!("{map}[abilities.Test]\nsteps = [{steps}]")).playing("Test");
    let (player, target) = (rig.player(0, [0.0; 3]), target(&mut rig));
    let ability: AbilityId = rig.id("Test");
    rig.edit(player).grant(ability).unwrap();
    rig.edit(player).activate_on(ability, &[target]).unwrap();
    (rig, player)
}

fn force(keys: &str) -> String {
    format!("{{ do = 'shooter.force', seconds = 1, end_speed = 0, {keys} }}")
}

#[test]
fn each_kind_of_force_takes_its_own_path() {
    let cases = [
        ("speed = 4", [0.0; 3], [0.0, 0.0, -2.0], [0.0, 0.0, -4.0]),
        ("kind = 'jump', speed = 4, height = 3", [0.0; 3], [0.0, 3.0, -2.0], [0.0, 0.0, -4.0]),
        ("kind = 'move_to'", [4.0, 2.0, 6.0], [2.0, 1.0, 3.0], [4.0, 2.0, 6.0]),
        ("kind = 'move_to'", [12.0, 0.0, 0.0], [6.0, 0.0, 0.0], [7.65, 0.0, 0.0]),
        ("kind = 'glide'", [12.0, 0.0, 0.0], [6.0, 0.0, 0.0], [12.0, 0.0, 0.0]),
        ("kind = 'radial', speed = 5", [3.0, 0.002, 4.0], [-1.5, 0.0, -2.0], [-3.0, 0.0, -4.0]),
        ("kind = 'radial', speed = -2", [0.0, 0.0, 4.0], [0.0, 0.0, 1.0], [0.0, 0.0, 2.0]),
    ];
    for (keys, point, half_way, end) in cases {
        let (mut rig, player) = running(&force(keys), |_| Target::Point(point.into()));
        for place in [half_way, end] {
            rig.run_for(0.5);
            assert_at(&rig, player, place);
        }
        assert!(!rig.is_running(player, "Test"));
    }
}

#[test]
fn the_cores_steps_move_a_pawn_as_far_as_the_wall_allows() {
    // The wall is from 8 to 9 m, and a pawn's radius is 0.35 m.
    let cases = [
        ("do = 'dash', speed = 8, distance = 4", [0.0; 3], [0.0, 0.0, -4.0]),
        ("do = 'dash', speed = 20, toward = 'target'", [3.0, 0.0, 4.0], [3.0, 0.0, 4.0]),
        ("do = 'dash', speed = 20, toward = 'target'", [12.0, 0.0, 0.0], [7.65, 0.0, 0.0]),
        ("do = 'teleport', to = 'target'", [3.0, 0.0, 4.0], [3.0, 0.0, 4.0]),
        ("do = 'teleport', to = 'ahead(self, 5)'", [0.0; 3], [0.0, 0.0, -5.0]),
        ("do = 'teleport', to = 'target', through = true", [12.0, 0.0, 0.0], [12.0, 0.0, 0.0]),
    ];
    for (keys, point, end) in cases {
        let (mut rig, player) = running(&format!("{{ {keys} }}"), |_| Target::Point(point.into()));
        rig.run_for(1.0);
        assert_at(&rig, player, end);
    }
}

#[test]
fn a_teleport_never_leaves_a_pawn_in_a_wall() {
    for (through, x) in [(false, 12.0), (true, 8.5)] {
        let step = format!("{{ do = 'teleport', to = 'target', through = {through} }}");
        let (mut rig, player) = running(&step, |_| Target::Point(Vec3::new(x, 0.5, 0.0)));
        rig.run_for(1.0);
        assert_near(rig.place(player).x, 7.6, 0.05);
        assert_near(rig.place(player).y, 0.0, 0.01);
    }
}

#[test]
fn a_wall_stops_a_pawn_that_is_pushed_into_it_and_the_stick_does_not_count() {
    let step = "{ do = 'push', on = 'self', away_from = 'point(-1, self.y, 0)', speed = 10, \
                seconds = 5, on_impact = ['SpawnLock'] }";
    let (mut rig, player) = running(step, |_| Target::Point(Vec3::ZERO));
    rig.steer(player, Vec3::Z);
    rig.run_for(0.5);
    assert_at(&rig, player, [5.0, 0.0, 0.0]);
    rig.run_for(0.5);
    assert_near(rig.place(player).x, 7.65, 0.02);
    assert!(rig.world.actor(player).unwrap().has_tag(rig.id("Movement.Locked")));
}

#[test]
fn a_force_holds_a_pawn_up_unless_it_keeps_gravity() {
    // Half a second at 14 m/s² is a fall of 1.75 m.
    for (gravity, height) in [(false, 5.0), (true, 3.25)] {
        let target = |_: &mut Rig| Target::Point(Vec3::ZERO);
        let (mut rig, player) = running(&force(&format!("speed = 4, gravity = {gravity}")), target);
        let ability: AbilityId = rig.id("Test");
        rig.edit(player).cancel(ability).unwrap();
        rig.teleport(player, [0.0, 5.0, 0.0]);
        rig.edit(player).activate(ability).unwrap();
        rig.run_for(0.5);
        assert_near(rig.place(player).y, height, 0.07);
        assert_near(rig.place(player).z, -2.0, 0.01);
    }
}

#[test]
fn a_pawn_that_glides_to_the_floor_stays_on_it() {
    let (mut rig, player) = running(&force("kind = 'glide'"), |_| Target::Point(Vec3::X * 12.0));
    rig.run_for(2.0);
    assert_at(&rig, player, [12.0, 0.0, 0.0]);
}

#[test]
fn a_force_follows_an_actor_that_moves() {
    let mut quarry = None;
    let target = |rig: &mut Rig| Target::Actor(*quarry.insert(rig.player(1, [0.0, 0.0, 6.0])));
    let (mut rig, player) = running(&force("kind = 'move_to_actor'"), target);
    rig.run_for(0.5);
    assert_at(&rig, player, [0.0, 0.0, 3.0]);
    rig.teleport(quarry.unwrap(), [-5.0, 0.0, 0.0]);
    rig.run_for(0.5);
    assert_at(&rig, player, [-5.0, 0.0, 0.0]);
}

#[test]
fn a_force_ends_with_its_ability() {
    let (mut rig, player) = running(&force("speed = 4"), |_| Target::Point(Vec3::ZERO));
    rig.run_for(0.5);
    let ability: AbilityId = rig.id("Test");
    rig.edit(player).cancel(ability).unwrap();
    rig.run_for(1.0);
    assert_at(&rig, player, [0.0, 0.0, -2.0]);
}

#[test]
fn an_ability_can_wait_for_a_speed_or_for_the_pawn_to_leave_the_ground() {
    for (keys, is_met_by_walking) in [
        ("speed = 5, along = [-1, 0, 0]", true),
        ("until = 'mode_change'", false),
        ("until = 'airborne'", false),
    ] {
        let step = format!("{{ do = 'shooter.wait_motion', {keys} }}");
        let (mut rig, player) = running(&step, |_| Target::Point(Vec3::ZERO));
        for (direction, is_met) in [(Vec3::X, false), (Vec3::NEG_X, is_met_by_walking)] {
            rig.steer(player, direction);
            rig.run_for(0.5);
            assert_eq!(rig.is_running(player, "Test"), !is_met, "{keys}");
        }
        rig.tap(player, "Input.Jump");
        rig.step();
        assert!(!rig.is_running(player, "Test"), "{keys}");
    }
}

#[test]
fn no_place_or_stick_makes_a_pawns_motion_other_than_finite() {
    for number in [f32::NAN, f32::INFINITY, f32::MAX, f32::MIN] {
        let (mut rig, player) = walking("", Vec3::splat(number));
        let result =
            prowess_shooter::movement::teleport(&mut rig.edit(player), Vec3::splat(number));
        assert_eq!(result, if number.is_finite() { Ok(()) } else { Err(Error::NotFinite) });
        rig.run_for(0.1);
        assert!(rig.place(player).is_finite() && rig.motion(player).velocity.is_finite());
    }
}

#[test]
fn a_force_that_a_save_of_version_1_was_in_the_middle_of_goes_on() {
    let (mut rig, player) =
        running(&force("kind = 'jump', speed = 4, height = 3"), |_| Target::Point(Vec3::ZERO));
    // It was saved after a quarter of a second.
    let save = save::Save::from_bytes(include_bytes!("mid_force.save")).unwrap();
    assert_eq!(rig.world.load(&save).unwrap().losses(), []);
    rig.run_for(0.25);
    assert_at(&rig, player, [0.0, 3.0, -2.0]);
    rig.run_for(0.5);
    assert_at(&rig, player, [0.0, 0.0, -4.0]);
    assert!(!rig.is_running(player, "Test"));
}

#[test]
fn a_dash_leaves_a_pawn_with_its_end_speed() {
    for (keys, speed) in [("", 0.0), (", end_speed = 3", 3.0), (", end_speed = 99", 8.0)] {
        let step = format!("{{ do = 'dash', speed = 8, seconds = 0.5{keys} }}");
        let (mut rig, player) = running(&step, |_| Target::Point(Vec3::ZERO));
        rig.run_for(0.5);
        assert_at(&rig, player, [0.0, 0.0, -4.0]);
        assert_near(rig.motion(player).velocity.length(), speed, 0.01);
    }
}

#[test]
fn a_turn_aims_a_pawn_until_its_next_controls() {
    let steps = "{ do = 'turn', by = 90 }, { do = 'dash', speed = 8, distance = 4 }";
    let (mut rig, player) = running(steps, |_| Target::Point(Vec3::ZERO));
    rig.run_for(1.0);
    assert_at(&rig, player, [-4.0, 0.0, 0.0]);
    let facing = |rig: &Rig| {
        let pawn = prowess_shooter::pawns::pawn_of(rig.actor(player)).unwrap();
        pawn.get::<prowess_shooter::movement::Pose>().unwrap().yaw()
    };
    assert_near(facing(&rig).forward().x, -1.0, 0.001);
    assert_eq!(rig.motion(player).turn.map(|turn| turn.yaw), Some(facing(&rig)));
    rig.edit(player).submit_typed(&prowess_shooter::movement::Controls::new()).unwrap();
    rig.step();
    assert_near(facing(&rig).forward().z, -1.0, 0.001);
}

#[test]
fn crouching_on_the_way_to_a_place_does_not_lift_a_pawn() {
    let duck = "{ do = 'wait', seconds = 0.25 }, { do = 'shooter.crouch' }";
    let steps =
        format!("{{ do = 'parallel', branches = [[{}], [{duck}]] }}", force("kind = 'move_to'"));
    let (mut rig, player) = running(&steps, |_| Target::Point(Vec3::X * 4.0));
    rig.run_for(0.75);
    assert_at(&rig, player, [3.0, 0.0, 0.0]);
    rig.run_for(0.5);
    assert!(rig.motion(player).is_crouched);
}

#[test]
fn a_force_that_is_replaced_does_not_slow_the_pawn() {
    let jump = force("kind = 'jump', speed = 4, height = 3");
    let next = format!("{{ do = 'wait', seconds = 0.1 }}, {}", force("speed = 1, gravity = true"));
    let steps = format!("{{ do = 'parallel', branches = [[{jump}], [{next}]] }}");
    let (mut rig, player) = running(&steps, |_| Target::Point(Vec3::ZERO));
    rig.run_for(0.2);
    // The arc's fifth tick rises at 12 × (1 − 2 × 4.5 / 60) m/s, and six ticks of gravity take 1.4.
    assert_near(rig.motion(player).velocity.y, 10.2 - 1.4, 0.01);
}
