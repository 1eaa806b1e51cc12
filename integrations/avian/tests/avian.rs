//! A yard with avian's walls, played over a network.

use std::time::Duration;

use avian3d::prelude::*;
use bevy::ecs::system::SystemState;
use bevy::prelude::*;
use bevy_prowess::prelude::*;
use bevy_prowess::prowess_net::ClientId;
use prowess_avian::{Character, MoveCharacters, ProwessAvianPlugin};
use serde::{Deserialize, Serialize};

const CONTENT: &str = r#"
tags = ["State.Dazed"]
attribute_sets.Vitals.Health = 100
effects.Hurt.modifiers = [{ attribute = "Health", value = -10 }]
effects.Daze = { duration = 9, grant_tags = ["State.Dazed"] }
abilities.Dash.steps = [{ do = "dash", distance = 3, seconds = 0.25 }]
abilities.Phase.steps = [{ do = "dash", distance = 4, seconds = 0.25, through = true, falls = true }]
abilities.Slide.steps = [{ do = "dash", distance = 4, seconds = 0.5, falls = true }]
abilities.Hop.steps = [{ do = "dash", distance = 0, seconds = 1, height = 2, wait = false }, { do = "wait", seconds = 0.5 }, { do = "dash", distance = 1, seconds = 0.1 }]
abilities.Shove.steps = [{ do = "push", distance = 4, seconds = 0.4, on_impact = ["Daze"] }]
abilities.Zap.steps = [{ do = "target", shape = "line", range = 20 }, { do = "apply", effect = "Hurt", to = "target" }]
abilities.Nova.steps = [{ do = "target", shape = "radius", range = 9, filter = "in_sight(self, it)" }, { do = "apply", effect = "Hurt", to = "target" }]
abilities.Shoot.steps = [{ do = "spawn", abilities = ["Fly"], carries = ["Hurt"] }]
abilities.Fly = { activation = "spawn", steps = [{ do = "fly", speed = 30, range = 20 }, { do = "deliver" }, { do = "despawn" }] }
ability_sets.Hero = { attribute_sets = ["Vitals"], abilities = ["Dash", "Shove", "Zap", "Shoot", "Nova", "Phase", "Slide", "Hop"] }
"#;

/// In metres: from the centre to the faces of the walls, and a hero's radius.
const YARD: f32 = 8.0;
const RADIUS: f32 = 0.4;

#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Walk(Vec3);

fn hero(x: f32, z: f32) -> impl Bundle {
    (Actor::new().with_set("Hero"), Transform::from_xyz(x, 1.0, z))
}

fn game(app: &mut App) {
    let walk = |mut heroes: Query<(&Walk, &mut Character)>| {
        heroes.iter_mut().for_each(|(walk, mut character)| character.velocity = walk.0 * 4.0);
    };
    app.add_plugins((TransformPlugin, PhysicsPlugins::default()))
        .add_plugins((TransformBridge::new_3d(), ProwessAvianPlugin::new()))
        .predict_input::<Walk>()
        .add_systems(ProwessTick, walk.before(MoveCharacters))
        .add_observer(|joined: On<ClientJoined>, mut commands: Commands| {
            commands.spawn((hero(0.0, 0.0), Character::default(), ControlledBy(joined.client)));
        })
        .add_observer(|new: On<ActorSpawned>, actors: Actors, mut commands: Commands| {
            if actors.attribute(new.entity, "Health").is_ok() {
                let body = (
                    Character::default(),
                    Collider::capsule(RADIUS, 1.0),
                    CollisionLayers::new(2, 1),
                );
                commands.entity(new.entity).insert(body);
            }
        });
    for side in [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z] {
        let place =
            Transform::from_translation(side * (YARD + 0.5)).looking_at(Vec3::ZERO, Vec3::Y);
        app.world_mut().spawn((RigidBody::Static, Collider::cuboid(20.0, 8.0, 1.0), place));
    }
    app.world_mut().spawn((
        RigidBody::Static,
        Collider::cylinder(1.0, 8.0),
        Transform::from_xyz(-4.0, 0.0, 4.0),
    ));
}

fn network() -> TestNetwork {
    TestNetwork::new(prowess::Content::from_toml(CONTENT).unwrap(), game)
}

fn run(network: &mut TestNetwork, seconds: f32) {
    network.run_for(Duration::from_secs_f32(seconds));
}

fn join(network: &mut TestNetwork) -> (ClientId, Entity) {
    let id = network.join("rtt=150,jitter=20,loss=3".parse().unwrap());
    run(network, 4.0);
    (id, network.controlled(id).unwrap())
}

fn act<T>(ecs: &mut World, work: impl FnOnce(&mut Actors) -> Result<T, ProwessError>) -> T {
    work(&mut SystemState::<Actors>::new(ecs).get_mut(ecs).unwrap()).unwrap()
}

fn place(ecs: &World, entity: Entity) -> Vec3 {
    ecs.get::<Transform>(entity).unwrap().translation
}

#[test]
fn a_minute_of_walking_dashing_and_sliding_along_walls_causes_no_correction() {
    let mut network = network();
    let (id, hero) = join(&mut network);
    let (mut on_walls, mut walked) = (0, 0.0);
    for frame in 0..3600_u16 {
        let way = Quat::from_rotation_y(f32::from(frame / 200) * 2.1 + f32::from(frame) * 0.003)
            * Vec3::X;
        act(network.client(id), |actors| {
            actors.set_input(hero, &Walk(way)).and(actors.set_aim(hero, way))?;
            if frame % 90 == 0 { actors.request(hero, "Dash", None) } else { Ok(()) }
        });
        let before = place(network.client(id), hero);
        network.update();
        let after = place(network.client(id), hero);
        assert!(after.abs().max_element() <= YARD - RADIUS, "it is in a wall at {after}");
        on_walls += u32::from(after.abs().max_element() > YARD - RADIUS - 0.05);
        walked += before.distance(after);
    }
    assert!(on_walls > 300 && walked > 150.0, "{on_walls} frames on walls in {walked} m");
    assert_eq!(network.stats(id).corrections, 0);
}

#[test]
fn at_144_frames_a_second_a_character_moves_on_every_frame_for_both_clients() {
    let mut network = network();
    network.set_frame_rate(144);
    let [(walker, hero), (watcher, _)] = [(); 2].map(|()| join(&mut network));
    act(network.client(walker), |actors| actors.set_input(hero, &Walk(Vec3::X)));
    run(&mut network, 0.6);
    let actor = network.client(walker).resource::<Simulation>().id(hero).unwrap();
    let both = [
        (walker, hero),
        (watcher, network.client(watcher).resource::<Simulation>().entity(actor).unwrap()),
    ];
    for _ in 0..144 {
        let before = both.map(|(id, entity)| place(network.client(id), entity).x);
        network.update();
        let after = both.map(|(id, entity)| place(network.client(id), entity).x);
        assert!(before[0] < after[0] && before[1] < after[1], "from {before:?} to {after:?}");
    }
}

#[test]
fn a_clients_projectile_stops_at_a_wall_as_the_servers_does() {
    let mut network = network();
    let (id, hero) = join(&mut network);
    act(network.client(id), |actors| {
        actors.set_aim(hero, Vec3::X).and(actors.request(hero, "Shoot", None))
    });
    let mut farthest = 0.0_f32;
    for _ in 0..90 {
        network.update();
        let world = network.client(id).resource::<Simulation>().world();
        farthest = world.actors().filter_map(|it| Some(it.position()?.x)).fold(farthest, f32::max);
    }
    assert!((YARD - 1.0..=YARD).contains(&farthest), "{farthest}");
    assert_eq!(network.stats(id).corrections, 0);
}

#[test]
fn a_knockback_slides_along_a_wall_that_it_grazes_and_ends_against_one_that_it_meets() {
    for (from, is_dazed, z) in [([6.0, -1.0], false, 8.0_f32.sqrt()), ([6.0, 0.0], true, 0.0)] {
        let mut network = network();
        let [brute, victim] =
            [from, [7.0, 0.0]].map(|[x, z]| network.server().spawn(hero(x, z)).id());
        run(&mut network, 0.1);
        act(network.server(), |actors| actors.activate(brute, "Shove", victim));
        run(&mut network, 1.0);
        let (end, expected) = (place(network.server(), victim), Vec3::new(YARD - RADIUS, 1.0, z));
        assert!(end.abs_diff_eq(expected, 0.05), "{end}");
        assert_eq!(act(network.server(), |actors| actors.has_tag(victim, "State.Dazed")), is_dazed);
    }
}

#[test]
fn a_dash_passes_through_a_wall_or_falls_if_content_says_so() {
    // Each sinks by a metre a second while no dash holds it up.
    for (ability, x, end) in [("Phase", 7.0, [11.0, 0.25]), ("Slide", 0.0, [4.0, 0.0])] {
        let mut network = network();
        let hero = network.server().spawn(hero(x, 0.0)).id();
        run(&mut network, 0.1);
        network.server().get_mut::<Character>(hero).unwrap().velocity = Vec3::NEG_Y;
        act(network.server(), |actors| {
            actors.set_aim(hero, Vec3::X)?;
            actors.request(hero, ability, None)
        });
        run(&mut network, 1.0);
        let at = place(network.server(), hero);
        assert!(at.xy().abs_diff_eq(end.into(), 0.05), "{ability} ends at {at}");
    }
}

#[test]
fn a_leap_that_ends_early_is_left_in_the_air_only_in_a_game_with_gravity() {
    let plugin = ProwessAvianPlugin::new();
    for (plugin, height) in [(plugin, 1.0), (plugin.with_gravity(), 3.0)] {
        let mut network = network();
        network.server().insert_resource(plugin);
        let hero = network.server().spawn(hero(0.0, 0.0)).id();
        run(&mut network, 0.1);
        act(network.server(), |actors| actors.activate(hero, "Hop", None));
        run(&mut network, 1.0);
        let at = place(network.server(), hero);
        assert!((at.y - height).abs() < 0.05, "it ends at {at}");
    }
}

#[test]
fn a_knockback_on_a_client_slides_along_the_wall_to_where_the_server_has_it() {
    let mut network = network();
    let (id, own) = join(&mut network);
    let actor = network.client(id).resource::<Simulation>().id(own).unwrap();
    let victim = network.server().resource::<Simulation>().entity(actor).unwrap();
    network.server().get_mut::<Transform>(victim).unwrap().translation.x = 7.0;
    let brute = network.server().spawn(hero(6.0, -1.0)).id();
    run(&mut network, 1.0);
    let before = network.stats(id).corrections;
    act(network.server(), |actors| actors.activate(brute, "Shove", victim));
    for _ in 0..90 {
        network.update();
        let at = place(network.client(id), own);
        assert!(at.x <= YARD - RADIUS, "it is in the wall at {at}");
    }
    // Of 4 m at 45 degrees, the wall takes only what goes into it.
    let (end, expected) =
        (place(network.client(id), own), Vec3::new(YARD - RADIUS, 1.0, 8.0_f32.sqrt()));
    assert!(end.abs_diff_eq(expected, 0.05), "{end}");
    assert!(end.abs_diff_eq(place(network.server(), victim), 0.01), "{end}");
    // The client cannot foresee its start, and predicts all the rest.
    assert_eq!(network.stats(id).corrections - before, 1);
}

#[test]
fn lines_projectiles_and_areas_that_need_sight_are_stopped_by_a_moving_collider_until_it_has_passed()
 {
    for ability in ["Zap", "Shoot", "Nova"] {
        let mut network = network();
        let [mage, troll] = [0.0, 6.0].map(|x| network.server().spawn(hero(x, 0.0)).id());
        let door = (RigidBody::Kinematic, Collider::cuboid(0.2, 4.0, 2.0), LinearVelocity(Vec3::Z));
        network.server().spawn((door, Transform::from_xyz(3.0, 1.0, 0.0)));
        network.server().spawn((Sensor, Collider::sphere(0.5), Transform::from_xyz(1.5, 1.0, 0.0)));
        act(network.server(), |actors| actors.set_aim(mage, Vec3::X));
        for health in [100.0, 90.0] {
            run(&mut network, 0.2);
            act(network.server(), |actors| actors.activate(mage, ability, None));
            run(&mut network, 1.0);
            assert_eq!(
                act(network.server(), |actors| actors.attribute(troll, "Health")),
                health,
                "{ability}"
            );
        }
    }
}

#[test]
fn a_line_hits_an_actors_collider_and_not_a_ball_around_it() {
    let mut network = network();
    let [mage, troll] = [0.0, 6.0].map(|x| network.server().spawn(hero(x, 0.0)).id());
    // The capsule is 0.4 m wide and 0.9 m high from its centre.
    for (aim, health) in [([6.0, 0.0, 0.45], 100.0), ([6.0, 0.8, 0.0], 90.0)] {
        act(network.server(), |actors| actors.set_aim(mage, aim.into()));
        run(&mut network, 0.2);
        act(network.server(), |actors| actors.activate(mage, "Zap", None));
        assert_eq!(act(network.server(), |actors| actors.attribute(troll, "Health")), health);
    }
}

#[test]
fn a_registered_space_still_says_who_is_an_enemy() {
    use prowess::{ActorId, ActorRef, Attitude, Hit, OpenSpace, Space, View};
    struct Feud;
    impl Space for Feud {
        fn trace(&self, _: View<'_>, _: Vec3, _: Vec3, _: &[ActorId]) -> Option<Hit> {
            None
        }
        fn within(&self, world: View<'_>, center: Vec3, radius: f32, found: &mut Vec<ActorId>) {
            OpenSpace.within(world, center, radius, found);
        }
        fn attitude(&self, _: ActorRef<'_>, _: ActorRef<'_>) -> Attitude {
            Attitude::Enemy
        }
    }
    let mut registry = prowess::Registry::new();
    registry.space("test.feud", |_| Some(Feud));
    let content =
        prowess::Content::builder().register(&registry).load_str("yard.toml", CONTENT).build();
    let mut network = TestNetwork::new(content.unwrap(), game);
    let pair = [0.0, 6.0].map(|x| network.server().spawn(hero(x, 0.0)).id());
    run(&mut network, 0.2);
    let simulation = network.server().resource::<Simulation>();
    let [mage, troll] = pair.map(|entity| simulation.actor(entity).unwrap());
    assert_eq!(mage.attitude_to(troll), Attitude::Enemy);
}
