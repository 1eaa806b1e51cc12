use prowess::*;

use crate::support::Game;

/// Flies an actor of team 0 along X from 10 m up, past bodies at (distance, team). Returns when and
/// where it stops.
fn fly(keys: &str, rate: u32, bodies: &[(f32, u32)]) -> (f64, Vec3) {
    let toml = format!("abilities.Fly.steps = [{{ do = 'fly', speed = 10, {keys} }}]");
    let options = WorldOptions::new().with_tick_rate(TickRate::new(rate).unwrap());
    let mut game = Game::with(&toml, &Registry::new(), options);
    let mut place = |&(x, team): &(f32, u32)| {
        let mut actor = game.world.spawn();
        actor.set_position(Vec3::new(x, 10.0, 0.0)).and(actor.set_team(Team(team))).unwrap();
        actor.id()
    };
    let projectile = place(&(0.0, 0));
    bodies.iter().for_each(|body| _ = place(body));
    game.edit(projectile).submit(Input::Aim(Vec3::X)).unwrap();
    game.world.step();
    let (ability, start) = (game.grant(projectile, "Fly"), game.world.now());
    game.edit(projectile).activate(ability).unwrap();
    for _ in 0..5 * rate {
        if game.actor(projectile).is_active(ability) {
            game.world.step_twice(|_| ()).unwrap();
        }
    }
    ((game.world.now() - start).seconds(), game.actor(projectile).position().unwrap())
}

#[test]
fn a_projectile_times_out_at_the_same_point_of_its_arc_at_every_tick_rate() {
    for rate in [7, 30, 64] {
        let (_, place) = fly("gravity = 8, timeout = 1.5", rate, &[]);
        assert!(place.abs_diff_eq(Vec3::new(15.0, 1.0, 0.0), 1e-3), "{place} at {rate} Hz");
    }
}

#[test]
fn without_a_bounce_the_ground_or_any_body_stops_it() {
    for (keys, bodies, end) in
        [("gravity = 5", &[][..], [20.0, 0.0, 0.0]), ("gravity = 0", &[(5.0, 0)], [4.5, 10.0, 0.0])]
    {
        let (seconds, place) = fly(keys, 60, bodies);
        assert!(place.abs_diff_eq(end.into(), 0.02), "{place}");
        assert!((seconds - f64::from(end[0]) / 10.0).abs() < 0.02, "{seconds}");
    }
}

#[test]
fn it_bounces_off_a_friend_and_stops_at_an_enemy() {
    let (seconds, place) = fly("bounce = 0.5", 60, &[(5.0, 0), (-1.0, 1)]);
    assert!(place.abs_diff_eq(Vec3::new(-0.5, 10.0, 0.0), 0.02), "{place}");
    assert!((seconds - (0.45 + 1.0)).abs() < 0.04, "{seconds}");
}
