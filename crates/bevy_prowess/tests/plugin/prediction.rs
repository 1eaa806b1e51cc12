//! A game's own movement over a network.

use bevy::prelude::*;
use bevy_prowess::prelude::*;
use bevy_prowess::prowess_net::{ClientOptions, Server, ServerOptions};

use crate::rig::{Glow, Rig, add_glow, app_with};
use crate::walker::*;

const BAD: &str = "rtt=150,jitter=20,loss=3";

#[test]
fn a_minute_of_walking_dashing_and_sliding_along_walls_causes_no_correction() {
    let mut network = TestNetwork::new(content(), game);
    let Player { id, hero, on_server } = join(&mut network, BAD);
    let mut on_walls = 0;
    for frame in 0..3600_u16 {
        let way = Vec2::from_angle(f32::from(frame / 200) * 2.1 + f32::from(frame) * 0.003);
        act(network.client(id), |actors| {
            actors.set_input(hero, &Walk(way))?;
            actors.set_aim(hero, Vec3::new(way.x, 0.0, way.y))?;
            if frame % 90 == 0 { actors.request(hero, "Dash", None) } else { Ok(()) }
        });
        network.update();
        on_walls += u32::from(place(network.client(id), hero).abs().max_element() == YARD);
    }
    let walked = network.server().get::<Odometer>(on_server).unwrap().0;
    assert!(on_walls > 300 && walked > 150.0, "{on_walls} frames on walls in {walked} m");
    assert_eq!(network.stats(id).corrections, 0);
}

#[test]
fn at_144_frames_a_second_a_walker_moves_on_every_frame_for_everyone() {
    let mut network = TestNetwork::new(content(), game);
    network.set_frame_rate(144);
    let [walker, watcher] = [(); 2].map(|()| join(&mut network, BAD));
    act(network.client(walker.id), |actors| actors.set_input(walker.hero, &Walk(Vec2::X * 0.5)));
    network.run_for(seconds(0.8));
    let seen = network.entity_on(watcher.id, walker.on_server).unwrap();
    let look = |network: &mut TestNetwork| {
        let odometer = network.client(watcher.id).get::<Odometer>(seen).unwrap().0;
        let [own, other] = [(walker.id, walker.hero), (watcher.id, seen)]
            .map(|(id, it)| place(network.client(id), it).x);
        [own, other, place(network.server(), walker.on_server).x, odometer]
    };
    for _ in 0..2 * 144 {
        let before = look(&mut network);
        network.update();
        for (before, after) in before.into_iter().zip(look(&mut network)) {
            let share = (after - before) / (SPEED * 0.5 / 144.0);
            assert!((0.5..1.5).contains(&share), "{share} of a frame's way");
        }
    }
    let on_watcher = network.client(watcher.id).entity(seen);
    assert!(!on_watcher.contains::<Velocity>() && !on_watcher.contains::<Simulated>());
}

#[test]
fn an_unforeseen_knockback_glides_to_where_the_server_has_it() {
    let mut network = TestNetwork::new(content(), game);
    network.set_frame_rate(144);
    let Player { id, hero, on_server } = join(&mut network, "rtt=200");
    let brute = network
        .server()
        .spawn((Actor::new().with_set("Hero"), Transform::from_xyz(-1.0, 1.0, 0.0)))
        .id();
    act(network.server(), |actors| actors.activate(brute, "Shove", on_server));
    let mut longest = 0.0_f32;
    for _ in 0..2 * 144 {
        let before = place(network.client(id), hero);
        network.update();
        longest = longest.max(before.distance(place(network.client(id), hero)));
    }
    assert!(place(network.client(id), hero).abs_diff_eq(Vec3::new(1.5, 1.0, 0.0), 1e-3));
    assert!(longest < 0.15, "it jumped {longest} m");
    assert_eq!(network.stats(id).corrections, 1);
}

#[test]
fn a_difference_within_the_tolerance_causes_no_replay_and_a_larger_one_does() {
    let tolerant = |app: &mut App| {
        game(app.predict_within(|a: &Odometer, b: &Odometer| (a.0 - b.0).abs() < 0.5));
    };
    for (metres, miscount, corrections) in [(0.005, 0.4, 0), (0.02, 0.0, 1), (0.0, 0.6, 1)] {
        let mut network = TestNetwork::new(content(), tolerant);
        let Player { id, on_server, .. } = join(&mut network, "rtt=100");
        let before = network.stats(id);
        network.server().get_mut::<Transform>(on_server).unwrap().translation.x += metres;
        network.server().get_mut::<Odometer>(on_server).unwrap().0 += miscount;
        network.run_for(seconds(1.0));
        let after = network.stats(id);
        assert_eq!(
            (after.corrections, after.replayed_ticks > before.replayed_ticks),
            (corrections, corrections > 0)
        );
    }
}

#[test]
fn an_impact_that_the_games_movement_reports_is_predicted() {
    let mut network = TestNetwork::new(content(), game);
    let Player { id, hero, on_server } = join(&mut network, "rtt=400");
    act(network.client(id), |actors| {
        actors.set_aim(hero, Vec3::X).and(actors.request(hero, "Ram", None))
    });
    // The wall is 8 m off, at 20 m/s.
    network.run_for(seconds(0.5));
    let is_stunned =
        |ecs: &mut World, hero| act(ecs, |actors| actors.has_tag(hero, "State.Stunned"));
    assert!(is_stunned(network.client(id), hero) && !is_stunned(network.server(), on_server));
    network.run_for(seconds(1.0));
    assert!(is_stunned(network.server(), on_server));
    assert_eq!(network.stats(id).corrections, 0);
}

#[test]
fn input_that_a_tick_system_gives_is_not_given_again_in_a_replay() {
    let pressing = |app: &mut App| {
        let press = |mine: Single<Entity, With<Controlled>>, mut actors: Actors| {
            actors.request(*mine, "Pray", None).unwrap();
        };
        game(app.add_systems(ProwessTick, press.run_if(is_replaying)));
    };
    let mut network = TestNetwork::new(content(), pressing);
    let Player { id, on_server, .. } = join(&mut network, "rtt=200");
    network.server().get_mut::<Odometer>(on_server).unwrap().0 = 7.0;
    network.server().entity_mut(on_server).insert(CastBar::default());
    network.run_for(seconds(1.0));
    assert!(network.stats(id).replayed_ticks > 0);
    assert!(network.server().get::<CastBar>(on_server).unwrap().is_none());
}

#[test]
fn a_command_is_predicted_only_where_a_system_asks_for_that() {
    for (is_shared, corrections) in [(true, 0), (false, 1)] {
        let lava = move |heroes: Query<(Entity, &Transform), With<Simulated>>,
                         mut actors: Actors| {
            let stun = prowess::Spec::new(actors.content().find("Stun").unwrap());
            for (hero, _) in heroes.iter().filter(|(_, place)| place.translation.x > 1.0) {
                if actors.has_tag(hero, "State.Stunned") == Ok(false) {
                    let actor =
                        if is_shared { actors.predicted_mut(hero) } else { actors.actor_mut(hero) };
                    actor.into_iter().for_each(|mut actor| _ = actor.apply(&stun));
                }
            }
        };
        let mut network = TestNetwork::new(content(), move |app| {
            game(app.add_systems(ProwessTick, lava.before(walk)))
        });
        let Player { id, hero, .. } = join(&mut network, "rtt=200");
        act(network.client(id), |actors| actors.set_input(hero, &Walk(Vec2::X)));
        network.run_for(seconds(1.5));
        assert!(act(network.client(id), |actors| actors.has_tag(hero, "State.Stunned")));
        assert_eq!(network.stats(id).corrections, corrections);
    }
}

#[test]
fn a_client_draws_an_actor_that_is_carried_or_has_no_place_wherever_it_likes() {
    // Whether the server places it, and whether the server and the client attach it.
    let cases =
        [[false, false, false], [false, false, true], [true, false, true], [true, true, true]];
    for [is_placed, is_carried, is_child] in cases {
        let mut network = TestNetwork::new(content(), game);
        let Player { id, hero, on_server: carrier } = join(&mut network, "rtt=100");
        let mut new = network.server().spawn((Actor::new(), ControlledBy(id)));
        if is_placed {
            new.insert(Transform::default());
        }
        if is_carried {
            new.insert(ChildOf(carrier));
        }
        let on_server = new.id();
        network.run_for(seconds(1.0));
        let sword = network.entity_on(id, on_server).unwrap();
        assert!(network.client(id).entity(sword).contains::<Simulated>());
        if is_child {
            network.client(id).entity_mut(sword).insert(ChildOf(hero));
        }
        network.run_for(seconds(1.0));
        let before = network.stats(id).corrections;
        act(network.client(id), |actors| actors.set_input(hero, &Walk(Vec2::X)));
        for frame in 0..60_u8 {
            let swing = Transform::from_xyz(0.0, f32::from(frame) * 0.1, 0.0);
            let swing = swing.with_rotation(Quat::from_rotation_x(f32::from(frame)));
            network.client(id).entity_mut(sword).insert(swing);
            network.update();
            assert_eq!(place(network.client(id), sword), swing.translation);
        }
        assert_eq!(network.stats(id).corrections, before);
    }
}

#[test]
fn a_rider_that_dismounts_on_both_sides_walks_off_with_no_correction() {
    let dismount = |riders: Query<(Entity, &Walk), With<ChildOf>>, mut commands: Commands| {
        riders.iter().for_each(|(rider, _)| _ = commands.entity(rider).remove::<ChildOf>());
    };
    let mut network = TestNetwork::new(content(), move |app| {
        game(app.add_systems(ProwessTick, dismount.before(walk)))
    });
    let Player { id, hero, on_server } = join(&mut network, "rtt=200");
    let mount =
        network.server().spawn((Actor::new(), Transform::default())).add_child(on_server).id();
    network.run_for(seconds(1.0));
    let mount = network.entity_on(id, mount).unwrap();
    network.client(id).entity_mut(hero).insert(ChildOf(mount));
    network.run_for(seconds(1.0));
    let before = network.stats(id).corrections;
    act(network.client(id), |actors| actors.set_input(hero, &Walk(Vec2::X)));
    network.run_for(seconds(1.0));
    assert!(place(network.client(id), hero).x > 3.0);
    assert_eq!(network.stats(id).corrections, before);
}

#[test]
fn taking_away_a_displacement_costs_one_correction() {
    let mut network = TestNetwork::new(content(), game);
    let Player { id, on_server, .. } = join(&mut network, "rtt=100");
    network.server().entity_mut(on_server).remove::<Displacement>();
    network.run_for(seconds(2.0));
    assert_eq!(network.stats(id).corrections, 1);
}

#[test]
fn steering_a_hero_whose_connection_has_just_ended_is_no_error() {
    let mut network = TestNetwork::new(content(), game);
    let Player { id, hero, .. } = join(&mut network, "rtt=100");
    act(network.client(id), |actors| {
        actors.as_client_mut().unwrap().disconnect();
        assert_eq!(actors.set_input(hero, &Walk(Vec2::X)), Ok(()));
        actors.set_aim(hero, Vec3::X)
    });
}

#[test]
fn anothers_projectile_leaves_at_once_and_is_drawn_nearly_to_its_end() {
    let mut network = TestNetwork::new(content(), game);
    let id = join(&mut network, "rtt=100").id;
    let thrower = network
        .server()
        .spawn((Actor::new().with_ability("Throw"), Transform::from_xyz(0.0, 1.0, 5.0)))
        .id();
    act(network.server(), |actors| {
        actors.set_aim(thrower, Vec3::X).and(actors.request(thrower, "Throw", None))
    });
    let mut path = Vec::new();
    for _ in 0..60 {
        network.update();
        let ecs = &*network.client(id);
        let simulation = ecs.resource::<Simulation>();
        let bolts = simulation.world().actors().filter(|actor| actor.summoner().is_some());
        path.extend(
            bolts.filter_map(|bolt| simulation.entity(bolt.id())).map(|it| place(ecs, it).x),
        );
    }
    assert!(path[2..].is_sorted_by(|a, b| a < b) && path[path.len() - 1] > 5.2, "{path:?}");
}

#[test]
fn a_flat_games_clients_get_an_actors_layer_and_its_kind() {
    let mut network =
        TestNetwork::new(content(), |app| _ = app.add_plugins(TransformBridge::new_2d(50.0)));
    let id = network.join("rtt=50".parse().unwrap());
    let statue = (Actor::new().with_tag("State.Stunned"), Transform::from_xyz(100.0, 50.0, 10.0));
    let statue = network.server().spawn(statue).id();
    network.run_for(seconds(1.0));
    let seen = network.entity_on(id, statue).unwrap();
    assert_eq!(place(network.client(id), seen), Vec3::new(100.0, 50.0, 10.0));
    assert!(act(network.client(id), |actors| actors.has_tag(seen, "State.Stunned")));
}

#[test]
fn a_walker_stops_when_its_client_loses_control() {
    let mut network = TestNetwork::new(content(), game);
    let Player { id, hero, on_server } = join(&mut network, "rtt=50");
    act(network.client(id), |actors| actors.set_input(hero, &Walk(Vec2::X)));
    network.run_for(seconds(0.5));
    assert!(network.server().entity_mut(on_server).remove::<ControlledBy>().contains::<Walk>());
    network.run_for(seconds(0.5));
    assert_eq!(network.server().get::<Velocity>(on_server).unwrap().0, Vec3::ZERO);
}

#[test]
fn a_loopback_runs_the_movement_for_both_sides_and_shows_its_clients() {
    let server = Server::new(prowess::World::new(content()), ServerOptions::new());
    let mut app = app_with(ProwessPlugin::new());
    game(app.insert_resource(Simulation::loopback(
        server,
        ClientOptions::new(),
        "rtt=300".parse().unwrap(),
    )));
    app.run_ticks(256);
    let hero = app.all::<Controlled>()[0];
    app.act(|actors| actors.set_input(hero, &Walk(Vec2::X))).unwrap();
    app.run_ticks(64);
    let (simulation, id) = (app.simulation(), app.simulation().id(hero).unwrap());
    let real = simulation.as_server().unwrap().world().actor(id).unwrap().position().unwrap();
    // One second at full speed, less 0.2 m for speeding up.
    assert!(
        (place(app.world(), hero).x - 3.8).abs() < 0.2 && (2.0..3.4).contains(&real.x),
        "{real}"
    );
    assert_eq!(simulation.as_client().unwrap().stats().corrections, 0);
}

#[test]
fn a_loopbacks_server_takes_what_the_game_does_to_a_transform_between_ticks() {
    let server = Server::new(prowess::World::new(content()), ServerOptions::new());
    let mut app = app_with(ProwessPlugin::new());
    let conditions = "rtt=300".parse().unwrap();
    game(app.insert_resource(Simulation::loopback(server, ClientOptions::new(), conditions)));
    app.run_ticks(256);
    let facing = Quat::from_rotation_y(1.0);
    let troll = app.add((Actor::new(), Transform::from_rotation(facing)));
    app.run_ticks(64);
    assert!(app.world().get::<Transform>(troll).unwrap().rotation.abs_diff_eq(facing, 1e-3));
    for _ in 0..64 {
        app.world_mut().get_mut::<Transform>(troll).unwrap().translation.x += 1.0 / 32.0;
        app.run_ticks(1);
    }
    app.run_ticks(64);
    assert!((place(app.world(), troll).x - 2.0).abs() < 0.05, "{}", place(app.world(), troll));
}

#[test]
fn a_corpse_of_an_earlier_match_stands_for_no_actor_of_the_next() {
    let mut app = app_with(ProwessPlugin::new());
    let next = || Simulation::offline(prowess::World::new(content()));
    app.insert_resource(next()).add_observer(|gone: On<ActorDespawned>, mut commands: Commands| {
        commands.entity(gone.entity).remove::<Actor>();
    });
    app.run_ticks(1);
    let corpse = app.add(Actor::new().with_binding());
    app.run_ticks(1);
    app.insert_resource(next()).run_ticks(1);
    let new = app.add(Actor::new());
    app.run_ticks(2);
    assert!(app.simulation().actor(new).is_ok() && app.world().get::<Actor>(corpse).is_none());
}

#[test]
fn a_bound_actor_has_the_other_librarys_entity_whichever_comes_first() {
    for is_entity_first in [true, false] {
        let mut network = TestNetwork::new(content(), |app| {
            game(app);
            add_glow(app);
        });
        let id = join(&mut network, "rtt=100").id;
        let troll =
            (Actor::new().with_set("Hero").with_binding(), Transform::from_xyz(3.0, 1.0, 0.0));
        let troll = network.server().spawn(troll).id();
        act(network.server(), |actors| actors.apply(troll, "Glow", None));
        let bound = *network.server().get::<BoundActor>(troll).unwrap();
        network.run_for(seconds(if is_entity_first { 0.0 } else { 0.5 }));
        assert_eq!(network.entity_on(id, troll), None);

        let theirs = network.client(id).spawn((bound, Transform::default())).id();
        network.run_for(seconds(0.5));
        let count = |ecs: &mut World| {
            [ecs.query::<&Actor>().iter(ecs).len(), ecs.query::<&Glow>().iter(ecs).len()]
        };
        assert_eq!(
            (network.entity_on(id, troll), count(network.client(id))),
            (Some(theirs), [2, 1])
        );
        assert_eq!(place(network.client(id), theirs).x, 3.0);

        for (x, counts) in [(500.0, [1, 0]), (4.0, [2, 1])] {
            network.server().get_mut::<Transform>(troll).unwrap().translation.x = x;
            network.run_for(seconds(0.5));
            assert_eq!(count(network.client(id)), counts);
        }
        assert_eq!(place(network.client(id), theirs).x, 4.0);
    }
}
