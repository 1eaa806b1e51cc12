//! Dashes, pushes, teleports, turns and projectiles.

use prowess::*;

use crate::rig::{each, passes, play};
use crate::support::Game;

#[track_caller]
fn moves(cases: &[[&str; 3]]) {
    each(
        "abilities.Main.steps = [{ do = 'set', local = 'k', value = 0 }, { do = $1 }, { do = 'set', variable = 'n', value = 'now + 10 * k' }]
         abilities.Back.steps = [{ do = 'teleport', to = 'point(0, 1, -5)' }]
         abilities.Shove.steps = [{ do = 'push', speed = 2, seconds = 0.5 }]",
        "$2; 0 ann activate Main target='bob'; $3",
        cases,
    );
}

#[test]
fn any_two_of_speed_seconds_and_distance_make_a_motion() {
    let halfway = "0.5 ann position [1,1,0]; 1.2 ann position [2,1,0]; 1.2 ann n 1";
    moves(&[
        ["'dash', speed = 2, seconds = 1", "", halfway],
        ["'dash', speed = 2, distance = 2", "", halfway],
        ["'dash', seconds = 1, distance = 2", "", halfway],
        ["'dash', toward = 'target', gap = 2, seconds = 1", "", halfway],
        ["'dash', toward = 'point(2, 1, 0)', speed = 2, distance = 9", "", halfway],
        ["'dash', speed = 1, seconds = 2", "0 ann set_time_scale 2", halfway],
    ]);
}

#[test]
fn motions_take_a_direction_and_outlast_the_run() {
    moves(&[
        ["'push', speed = 2, seconds = 1", "", "1 bob position [6,1,0]; 1 ann n 0"],
        ["'pull', speed = 9, gap = 1", "", "1 bob position [1,1,0]"],
        [
            "'dash', away_from = 'target', speed = 2, seconds = 1, wait = false",
            "",
            "1 ann position [-2,1,0]; 1 ann n 0",
        ],
        ["'dash', on = 'target', speed = 2, seconds = 1", "", "1 bob position [6,1,0]; 1 ann n 0"],
        [
            "'dash', toward = 'target', speed = 4",
            "",
            "0.5 bob move [4,1,9]; 1 ann position [4,1,0]",
        ],
        ["'wait_motion'", "0 bob activate Shove target='ann'", "1 ann n 0.5"],
    ]);
}

#[test]
fn a_motion_ends_at_an_obstacle_a_teleport_or_another_motion() {
    moves(&[
        [
            "'dash', speed = 10, distance = 6, into = 'k', on_impact = ['Hit']",
            "",
            "1 ann position [6,1,0]; 1 ann Health 100; 1 ann n 0.6",
        ],
        [
            "'dash', speed = 10, distance = 6, into = 'k', on_impact = ['Hit']",
            "0 bob add_tag Wall",
            "1 ann position [3.5,1,0]; 1 ann Health 90; 1 ann n 10.4",
        ],
        ["'push', speed = 10, distance = 6, stops_at = 'allies'", "", "1 bob position [7.5,1,0]"],
        ["'push', speed = 10, distance = 6, stops_at = 'enemies'", "", "1 bob position [10,1,0]"],
        ["'dash', speed = 2, seconds = 1", "", "0.5 ann activate Back; 1 ann position [0,1,-5]"],
        [
            "'dash', speed = 2, seconds = 1",
            "",
            "0.5 bob activate Shove target='ann'; 1.5 ann position [0,1,0]",
        ],
        ["'dash', toward = 'point(2, -1, 0)', seconds = 1", "", "1 ann position [2,0,0]"],
    ]);
}

#[test]
fn teleports_stop_short_and_turns_go_left() {
    moves(&[
        ["'teleport', to = 'point(6, 1, 0)'", "0 bob add_tag Wall", "0 ann position [3.5,1,0]"],
        [
            "'teleport', to = 'point(6, 1, 0)', through = true",
            "0 bob add_tag Wall",
            "0 ann position [6,1,0]",
        ],
        ["'teleport', on = 'target', to = 'self', range = 1", "", "0 bob position [3,1,0]"],
        [
            "'turn', by = 90 }, { do = 'teleport', to = 'ahead(self, 1)'",
            "",
            "0 ann position [0,1,-1]",
        ],
        [
            "'turn', like = 'target' }, { do = 'teleport', to = 'ahead(self, 1)'",
            "",
            "0 ann position [-1,1,0]",
        ],
        [
            "'turn', toward = 'point(0, 1, 9)', by = 90 }, { do = 'teleport', to = 'ahead(self, 1)'",
            "",
            "0 ann position [1,1,0]",
        ],
    ]);
}

#[test]
fn a_projectile_hits_what_its_keys_say() {
    each(
        "abilities.Main.steps = [{ do = 'spawn', abilities = ['Bolt'], carries = ['Hit'], targetable = false }]
         abilities.Bolt = { activation = 'spawn', steps = [
           { do = 'fly', speed = 10, $1 }, { do = 'deliver' }, { do = 'set', variable = 'n', on = 'summoner', value = 'position(self).x' },
         ] }",
        "$2; 0 ann activate Main target='cat'; 1.5 bob Health $3; 1.5 cat Health $4; $5",
        &[
            ["range = 9", "", "90", "100", "1.5 ann n 3.5"], ["range = 2", "", "100", "100", "1.5 ann n 2"], ["timeout = 0.25", "", "100", "100", "1.5 ann n 2.5"],
            ["range = 9, side = 'allies'", "", "100", "100", "1.5 ann n 9"], ["range = 9, filter = 'Power > 20'", "", "100", "90", ""],
            ["range = 9, filter = 'Power > 20'", "0 bob add_tag Wall", "90", "100", "1.5 ann n 3.5"],
            ["range = 9 }, { do = 'fly', speed = 10, range = 9", "", "100", "90", ""],
            ["range = 9, radius = 1.5", "0 bob move [4,1,1]", "90", "100", ""], ["range = 9", "0 bob move [4,1,1]", "100", "90", ""],
            ["range = 9, each = [{ do = 'deliver' }]", "", "90", "100", ""], ["range = 20, pierce = 1, each = [{ do = 'deliver' }]", "", "90", "90", "1.5 ann n 7.5"],
            ["to = 'target'", "0 bob add_tag Wall", "100", "90", ""], ["range = 14, homing = 720", "0 cat move [5,1,-5]; 0 bob move [4,1,5]", "100", "90", ""],
            ["gravity = 50", "", "100", "100", "1.5 ann n 2"], ["bounce = 1, timeout = 0.5", "", "90", "100", ""],
 ["bounce = 0.5, timeout = 0.5", "0 dan move [2.5,1,0]", "100", "100", "1.5 dan Health 100; 1.5 ann n 0.5"],
        ],
    );
}

#[test]
fn a_game_starts_and_stops_motions() {
    let (mut game, [ann, ..]) = play(
        "abilities.Main.steps = [{ do = 'dash', speed = 1, seconds = 9, on_impact = ['Hit'] }]",
        "0 ann activate Main",
    );
    game.edit(ann).stop_motion(Some(Hit::new(None, Vec3::Y, Vec3::NEG_X))).unwrap();
    assert_eq!((game.actor(ann).motion(), game.value(ann, "Health")), (None, 90.0));
    assert_eq!(
        game.edit(ann)
            .start_motion(MotionSpec::new(MotionPath::Line(Vec3::NAN), Time::from_seconds(1.0))),
        Err(Error::NotFinite)
    );
    game.edit(ann)
        .start_motion(MotionSpec::new(MotionPath::Line(Vec3::NEG_Z), Time::from_seconds(1.0)))
        .unwrap();
    game.run_until(0.5);
    let motion = game.actor(ann).motion().unwrap();
    assert_eq!((motion.velocity, motion.remaining.seconds()), (Vec3::NEG_Z, 0.5));
    assert!(game.actor(ann).position().unwrap().abs_diff_eq(Vec3::new(0.0, 1.0, -0.5), 1e-4));
}

#[test]
fn a_projectile_turns_with_its_aim_and_changes_hands() {
    passes(
        "abilities.Main.steps = [{ do = 'spawn', abilities = ['Bolt'], carries = ['Hit'], tags = ['Pet'], toward = 'point(0, 1, -9)', targetable = false }]
         abilities.Bolt = { activation = 'spawn', steps = [{ do = 'fly', speed = 10, range = 20, side = 'enemies' }, { do = 'deliver' }] }
         abilities.Steal.steps = [{ do = 'set', local = 'it2', value = 'target.summons' }, { do = 'take_over', on = 'it2' }, { do = 'turn', on = 'it2', by = 180 }]",
        "0 ann activate Main; 0.3 bob activate Steal target='ann'; 0.3 bob summons Pet count=1; 0.3 ann summons Pet count=0; 1 ann Health 90",
    );
}

/// A space in which every request comes out its own way.
struct Contrary;

impl Space for Contrary {
    fn trace(&self, _: View<'_>, _: Vec3, _: Vec3, _: &[ActorId]) -> Option<Hit> {
        None
    }

    fn within(&self, _: View<'_>, _: Vec3, _: f32, _: &mut Vec<ActorId>) {}

    fn displace(&self, actor: &mut ActorMut<'_>, by: Vec3) -> Result<Option<Hit>, Error> {
        actor.set_position(by * 60.0).and(Ok(Some(Hit::new(None, by, -by))))
    }

    fn teleport(&self, actor: &mut ActorMut<'_>, to: Vec3) -> Result<(), Error> {
        actor.set_position(-to)
    }

    fn turn(&self, actor: &mut ActorMut<'_>, direction: Vec3) -> Result<(), Error> {
        actor.set_aim(-direction)
    }
}

#[test]
fn a_games_space_carries_the_requests_out() {
    let content = "abilities.Main.steps = [
        { do = 'teleport', to = 'point(1, 0, 0)' }, { do = 'turn', toward = 'point(9, 0, 0)' }, { do = 'dash', speed = 3, seconds = 9 },
    ]";
    let mut game = Game::with(
        content,
        Registry::new().space("test.contrary", |_| Some(Contrary)),
        WorldOptions::new(),
    );
    let hero = game.spawn();
    let main = game.grant(hero, "Main");
    game.edit(hero).activate(main).unwrap();
    assert_eq!(
        (game.actor(hero).position(), game.actor(hero).aim()),
        (Some(Vec3::NEG_X), Vec3::NEG_X)
    );
    game.run_until(0.1);
    assert!(game.actor(hero).position().unwrap().abs_diff_eq(Vec3::NEG_X * 3.0, 1e-4));
    assert!(!game.actor(hero).is_active(main));
}

#[test]
fn a_motion_can_arc_follow_pass_through_and_stay_level() {
    moves(&[
        [
            "'dash', distance = 2, seconds = 1, height = 3",
            "",
            "0.5 ann position [1,4,0]; 1 ann position [2,1,0]",
        ],
        [
            "'dash', toward = 'target', gap = 1, seconds = 1, follow = true",
            "",
            "0.5 ann position [1.5,1,0]; 0.5 bob move [4,1,-6]; 1 ann position [3,1,-6]",
        ],
        [
            "'dash', distance = 6, seconds = 1, through = true",
            "0 bob add_tag Wall",
            "1 ann position [6,1,0]",
        ],
        [
            "'dash', speed = 5, seconds = 1, falls = true",
            "0 ann aim [3,4,0]",
            "1 ann position [3,1,0]",
        ],
        ["'dash', speed = 2, seconds = 1, steered = true", "", "1 ann position [2,1,0]"],
    ]);
}

#[test]
fn a_dash_ends_with_a_run_that_waits_for_it() {
    let then_wait = "}, { do = 'wait', seconds = 9";
    moves(&[
        ["'dash', speed = 2, seconds = 1", "", "0.5 ann cancel Main; 1 ann position [1,1,0]"],
        [
            &format!("'dash', speed = 2, seconds = 1, wait = false {then_wait}"),
            "",
            "0.5 ann cancel Main; 1 ann position [2,1,0]",
        ],
        [
            "'wait_motion'",
            "0 bob activate Shove target='ann'",
            "0.2 ann cancel Main; 1 ann position [-1,1,0]",
        ],
    ]);
}

#[test]
fn an_arc_that_ends_early_comes_back_down() {
    let leap = "'dash', distance = 8, seconds = 1, height = 3";
    moves(&[
        [leap, "", "0.5 ann cancel Main; 2 ann position [4,1,0]"],
        [leap, "", "0.3 ann cancel Main; 2 ann position [2.4,1,0]"],
        // The top of the arc meets the near side of a wall that hangs there.
        [leap, "0 bob move [4.5,4,0]; 0 bob add_tag Wall", "2 ann position [3.99,1,0]"],
        [
            "'push', distance = 0, seconds = 1, height = 2",
            "",
            "0.5 ann activate Main target='bob'; 1 bob position [4,3,0]; 2 bob position [4,1,0]",
        ],
    ]);
}

#[test]
fn a_move_that_interrupts_an_arc_starts_from_the_ground() {
    each(
        "abilities.Main.steps = [{ do = 'push', distance = 0, seconds = 1, height = 2 }, { do = 'wait', seconds = 0.5 }, { do = $1 }]",
        "0 ann activate Main target='bob'; 2 bob position $2",
        &[
            ["'pull', gap = 1, seconds = 0.5", "[1,1,0]"],
            ["'push', distance = 2, seconds = 0.5", "[6,1,0]"],
            ["'dash', on = 'target', toward = 'self', gap = 2, seconds = 1, height = 1", "[2,1,0]"],
            ["'teleport', on = 'target', to = 'ahead(target, 1)'", "[3,1,0]"],
            ["'teleport', on = 'target', to = 'self', range = 2", "[2,1,0]"],
        ],
    );
}

#[test]
fn a_move_to_an_actor_in_an_arc_ends_on_the_ground() {
    each(
        "abilities.Main.steps = [{ do = 'push', distance = 0, seconds = 1, height = 2 }, { do = 'wait', seconds = 0.25 }, { do = $1 }]",
        "0 ann activate Main target='bob'; 2 ann position $2",
        &[
            ["'dash', toward = 'target', gap = 1, seconds = 0.25", "[3,1,0]"],
            ["'dash', toward = 'target', gap = 1, seconds = 0.25, follow = true", "[3,1,0]"],
            ["'teleport', to = 'target', through = true", "[4,1,0]"],
        ],
    );
}

#[test]
fn a_move_to_a_hit_on_an_actor_in_an_arc_ends_on_the_ground() {
    each(
        "abilities.Main.steps = [{ do = 'push', distance = 0, seconds = 1, height = 2 }, { do = 'wait', seconds = 0.5 }, { do = 'turn', toward = 'target' }, { do = 'target', shape = 'line', range = 9 }, { do = $1 }]",
        // The line strikes the ball of 0.5 m around him, a little below its centre.
        "0 ann activate Main target='bob'; 2 ann position [3.5528,0.7764,0]",
        &[
            ["'dash', toward = 'target', seconds = 0.25, follow = true"],
            ["'teleport', to = 'target', through = true"],
        ],
    );
}

#[test]
fn a_move_with_nowhere_to_go_leaves_an_arc_alone() {
    each(
        "abilities.Main.steps = [{ do = 'push', distance = 0, seconds = 1, height = 2 }, { do = 'wait', seconds = 0.25 }, { do = $1 }]",
        "0 ann activate Main target='bob'; 0.5 bob position [4,3,0]",
        &[["'pull', gap = 4, seconds = 0.5"], ["'teleport', on = 'target', to = 'summons'"]],
    );
}

#[test]
fn sight_is_blocked_by_the_ground_and_by_obstacles_between() {
    each(
        "abilities.Main.steps = [{ do = 'set', variable = 'n', value = 'in_sight(self, $1)' }]",
        "$2; 0 ann activate Main target='cat'; 1 ann n $3",
        &[
            ["target", "", "1"],
            ["target", "0 bob add_tag Wall", "0"],
            ["target", "0 cat add_tag Wall", "1"],
            ["point(2, 0, 0)", "", "1"],
            ["point(2, -1, 0)", "", "0"],
            ["[]", "", "0"],
        ],
    );
}

#[test]
fn a_knock_up_needs_no_distance() {
    moves(&[[
        "'push', distance = 0, seconds = 1, height = 2",
        "",
        "0.5 bob position [4,3,0]; 1.5 bob position [4,1,0]",
    ]]);
}

#[test]
fn cancelling_a_dash_that_had_nowhere_to_go_leaves_a_knockback_alone() {
    passes(
        "abilities.Step.steps = [{ do = 'dash', toward = 'target', gap = 10, speed = 10 }]
         abilities.Kick.steps = [{ do = 'push', speed = 2, distance = 4 }]",
        "0 bob activate Kick target='ann'; 0.5 ann activate Step target='bob'; 0.6 ann cancel Step; 3 ann position [-4,1,0]",
    );
}
