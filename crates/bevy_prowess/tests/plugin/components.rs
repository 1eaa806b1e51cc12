//! Predicted components: in saves, in the handshake, and at rest.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use bevy::prelude::*;
use bevy_prowess::prelude::*;
use bevy_prowess::prowess_net::{Connection, Disconnect};
use serde::{Deserialize, Deserializer, Serialize};

use crate::rig::{Rig, app_with};
use crate::walker::*;

macro_rules! components {
    ($($item:item)*) => {$(
        #[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
        $item
    )*};
}

components! {
    struct Jump { height: u32, left: u32 }
    struct Leap { left: u32, #[serde(default)] boost: u32, height: u32 }
    struct Counted(#[serde(deserialize_with = "count")] u32);
}

static READS: AtomicUsize = AtomicUsize::new(0);

fn count<'de, D: Deserializer<'de>>(from: D) -> Result<u32, D::Error> {
    READS.fetch_add(1, Relaxed);
    u32::deserialize(from)
}

fn app(game: impl FnOnce(&mut App)) -> App {
    let mut app = app_with(ProwessPlugin::new().with_content(content()));
    game(&mut app);
    app.frame(0);
    app
}

#[test]
fn a_renamed_component_is_restored_through_a_redirect_and_otherwise_reported() {
    let mut old = app(|app| _ = app.predict::<Jump>());
    old.add((Actor::new(), Jump { height: 3, left: 2 }));
    old.run_ticks(1);
    let save = old.simulation().world().save().unwrap();
    let dropped =
        "actor #1: dropped its `Jump`: nothing is declared under that name, or redirected from it";
    for (old_name, leap, losses) in [
        ("Jump", Some(Leap { left: 2, boost: 0, height: 3 }), vec![]),
        ("Hop", None, vec![dropped]),
    ] {
        let mut new = app(|app| _ = app.predict::<Leap>().redirect_component::<Leap>(old_name));
        let heard = new.hear(|it: &ComponentsDropped| it.migration.losses()[0].to_string());
        let mut world = prowess::World::new(content());
        world.load(&save).unwrap();
        new.insert_resource(Simulation::offline(world)).run_ticks(1);
        let hero = new.all::<Actor>()[0];
        assert_eq!(new.world().get(hero), leap.as_ref());
        assert_eq!(heard.take(), losses);
    }
}

#[test]
fn a_games_own_host_values_are_saved_and_loaded_beside_its_components() {
    let mut types = prowess::host::HostTypes::new();
    let grudge = types.private::<u32>("Grudge").unwrap();
    let mut world = prowess::World::new(content());
    world.set_host_types(types.clone());
    let mut statue = world.spawn();
    statue.set_host_state(grudge, Some(&7_u32)).unwrap();
    let statue = statue.id();

    let mut old = app(|app| _ = app.predict::<Jump>());
    old.insert_resource(Simulation::offline(world)).run_ticks(1);
    let entity = old.simulation().entity(statue).unwrap();
    old.world_mut().entity_mut(entity).insert(Jump { height: 3, left: 2 });
    old.run_ticks(1);

    let mut world = prowess::World::new(content());
    world.set_host_types(types);
    world.load(&old.simulation().world().save().unwrap()).unwrap();
    let mut new = app(|app| _ = app.predict::<Jump>());
    new.insert_resource(Simulation::offline(world)).run_ticks(1);
    let entity = new.simulation().entity(statue).unwrap();
    assert_eq!(new.world().get(entity), Some(&Jump { height: 3, left: 2 }));
    assert_eq!(new.simulation().actor(entity).unwrap().host_state(grudge), Some(7_u32));
}

#[test]
fn a_games_own_host_types_reach_the_clients_of_a_loopback_and_of_a_test_network() {
    use bevy_prowess::prowess_net::{ClientOptions, Server, ServerOptions};
    let server = || {
        let (mut types, mut world) =
            (prowess::host::HostTypes::new(), prowess::World::new(content()));
        types.private::<u32>("Grudge").unwrap();
        world.set_host_types(types);
        Server::new(world, ServerOptions::new())
    };
    let connection = |it: &Simulation| it.as_client().unwrap().connection();
    let mut network = TestNetwork::with_server(server(), |app| _ = app.predict::<Jump>());
    let id = network.join("rtt=50".parse().unwrap());
    network.run_for(seconds(1.0));
    assert_eq!(connection(network.client(id).resource()), Connection::Playing);

    let mut alone = app(|app| _ = app.predict::<Jump>());
    alone
        .insert_resource(Simulation::loopback(server(), ClientOptions::new(), default()))
        .run_ticks(60);
    assert_eq!(connection(alone.simulation()), Connection::Playing);
}

/// Where a client stands whose game is `client`, with a server whose game is `server`.
fn connection(server: fn(&mut App), client: fn(&mut App)) -> Connection {
    let is_server = std::cell::Cell::new(true);
    let mut network = TestNetwork::new(content(), move |app| match is_server.replace(false) {
        true => server(app),
        false => client(app),
    });
    let id = network.join("rtt=50".parse().unwrap());
    network.run_for(seconds(1.0));
    network.client(id).resource::<Simulation>().as_client().unwrap().connection()
}

#[test]
fn a_client_that_registers_other_components_is_refused() {
    let others: [fn(&mut App); 4] = [
        |_| (),
        |app| _ = app.predict::<Odometer>().predict::<Velocity>(),
        |app| _ = app.interpolate::<Odometer>(),
        |app| _ = app.predict_input::<Odometer>(),
    ];
    for client in others {
        let ended = connection(|app| _ = app.predict::<Odometer>(), client);
        assert_eq!(ended, Connection::Ended(Disconnect::OtherHostTypes));
    }
}

#[test]
fn the_order_of_registration_and_the_bridge_need_not_match() {
    let joined = connection(
        |app| _ = app.predict::<Odometer>().predict::<Jump>(),
        |app| {
            _ = app.predict::<Jump>().predict::<Odometer>().add_plugins(TransformBridge::new_3d())
        },
    );
    assert_eq!(joined, Connection::Playing);
}

#[test]
fn an_idle_actors_components_are_not_read_on_any_machine() {
    let mut network = TestNetwork::new(content(), |app| game(app.predict::<Counted>()));
    let Player { id, hero, .. } = join(&mut network, "rtt=100");
    let statue = network.server().spawn((Actor::new(), Transform::default(), Counted(7))).id();
    act(network.client(id), |actors| actors.set_input(hero, &Walk(Vec2::X)));
    network.run_for(seconds(0.5));
    let before = READS.load(Relaxed);
    network.run_for(seconds(0.5));
    assert_eq!(READS.load(Relaxed), before);

    network.server().get_mut::<Counted>(statue).unwrap().0 = 8;
    network.update();
    let actor = network.server().resource::<Simulation>().actor(statue).unwrap();
    assert_eq!(actor.host_state(prowess::host::HostKey::private("Counted")), Some(Counted(8)));
}

#[test]
fn what_a_client_does_to_an_idle_actor_of_anothers_is_undone() {
    let mut network = TestNetwork::new(content(), game);
    let id = join(&mut network, "rtt=100").id;
    let statue = (Actor::new(), Transform::from_xyz(3.0, 1.0, 0.0), Odometer(5.0));
    let statue = network.server().spawn(statue).id();
    network.run_for(seconds(1.0));
    let seen = network.entity_on(id, statue).unwrap();
    let edits: [fn(&mut EntityWorldMut); 3] = [
        |it| _ = it.insert(Transform::default()),
        |it| _ = it.remove::<Transform>(),
        |it| _ = it.remove::<Odometer>(),
    ];
    for edit in edits {
        edit(&mut network.client(id).entity_mut(seen));
        network.update();
        let ecs = network.client(id);
        assert_eq!((place(ecs, seen).x, ecs.get(seen)), (3.0, Some(&Odometer(5.0))));
    }
}

#[test]
fn an_idle_actor_follows_the_loss_of_its_parent_and_of_a_component() {
    let mut app = app(|app| _ = app.predict::<Jump>().add_plugins(TransformBridge::new_3d()));
    let raft = app.add(Transform::from_xyz(10.0, 0.0, 0.0));
    let rider = (Actor::new(), Transform::default(), Jump { height: 1, left: 1 }, ChildOf(raft));
    let rider = app.add(rider);
    app.run_ticks(4);
    app.world_mut().entity_mut(rider).remove::<ChildOf>();
    app.run_ticks(4);
    assert_eq!(app.simulation().actor(rider).unwrap().position(), Some(Vec3::ZERO));
    app.world_mut().entity_mut(rider).remove::<Jump>();
    app.run_ticks(1);
    let key = prowess::host::HostKey::private("Jump");
    assert!(!app.simulation().actor(rider).unwrap().has_host_state(key));
}

#[test]
fn an_entity_that_is_enabled_again_catches_up_with_its_actor_and_its_actor_with_it() {
    use bevy::ecs::entity_disabling::Disabled;
    let mut app = app(|app| _ = app.add_plugins(TransformBridge::new_3d()));
    let [pooled, pushed] = [(); 2].map(|()| app.add((Actor::new(), Transform::default())));
    app.run_ticks(2);
    app.world_mut().entity_mut(pooled).insert((Disabled, Transform::from_translation(Vec3::X)));
    app.world_mut().entity_mut(pushed).insert(Disabled);
    act(app.world_mut(), |actors| Ok(actors.actor_mut(pushed)?.set_position(Vec3::Z)?));
    app.run_ticks(4);
    for entity in [pooled, pushed] {
        app.world_mut().entity_mut(entity).remove::<Disabled>();
    }
    app.run_ticks(4);
    assert_eq!(app.simulation().actor(pooled).unwrap().position(), Some(Vec3::X));
    assert_eq!(place(app.world(), pushed), Vec3::Z);
}
