//! A server and a client, joined by Replicon's test backend.

use std::time::Duration;

use bevy::ecs::system::SystemState;
use bevy::prelude::*;
use bevy::state::app::StatesPlugin;
use bevy::time::TimeUpdateStrategy;
use bevy_prowess::prelude::*;
use bevy_prowess::prowess_net::{Client, ClientOptions, Server, ServerOptions};
use bevy_replicon::prelude::{AppRuleExt, Replicated, RepliconPlugins};
use bevy_replicon::test_app::ServerTestAppExt;
use prowess_replicon::ProwessRepliconPlugin;
use serde::{Deserialize, Serialize};

const CONTENT: &str = r#"
attribute_sets.Vitals = { Health = 100, Mana = 50 }
effects.Scorch.modifiers = [{ attribute = "Health", value = -25 }]
abilities.Fireball = { cost = { Mana = 20 }, steps = [{ do = "commit" }, { do = "apply", effect = "Scorch", to = "target" }] }
"#;

/// Only Replicon knows of it.
#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Look {
    Mage,
    Troll,
}

fn creature(look: Look, x: f32) -> impl Bundle {
    let actor = Actor::new().with_attributes("Vitals").with_ability("Fireball").with_binding();
    (actor, Replicated, look, Transform::from_xyz(x, 0.0, 0.0))
}

fn app(simulation: Simulation) -> App {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, StatesPlugin, RepliconPlugins))
        .add_plugins((ProwessPlugin::new(), ServerPlugin::new(), ClientPlugin::new()))
        .add_plugins((TransformBridge::new_3d(), ProwessRepliconPlugin::new()))
        .replicate::<Look>()
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / 60))
        .insert_resource(simulation)
        .add_observer(|joined: On<ClientJoined>, mut commands: Commands| {
            commands.spawn((creature(Look::Mage, 0.0), ControlledBy(joined.client)));
        })
        .finish();
    app
}

struct Game {
    server: App,
    client: App,
    /// On the server.
    troll: Entity,
}

impl Game {
    fn with_troll_at(x: f32) -> Self {
        Self::new(ServerOptions::new(), x)
    }

    fn new(options: ServerOptions, x: f32) -> Self {
        let content = prowess::Content::from_toml(CONTENT).unwrap();
        let options = options.with_interest_range(30.0);
        let mut server =
            app(Simulation::server(Server::new(prowess::World::new(content.clone()), options)));
        let mut client = app(Simulation::client(Client::new(content, ClientOptions::new())));
        let troll = server.world_mut().spawn(creature(Look::Troll, x)).id();
        server.connect_client(&mut client);
        Self { server, client, troll }
    }

    /// Gives the look and the health of each entity that the client then has of either library's.
    fn run(&mut self, frames: u32) -> Vec<(Option<Look>, Option<f64>)> {
        for _ in 0..frames {
            self.server.update();
            self.client.update();
            self.server.exchange_with_client(&mut self.client);
        }
        let mut all = self.client.world_mut().query::<AnyOf<(&Look, &Attributes)>>();
        let read = |(look, values): (Option<&Look>, Option<&Attributes>)| {
            (look.copied(), values.and_then(|it| it.get("Health")))
        };
        let mut found = Vec::from_iter(all.iter(self.client.world()).map(read));
        found.sort_by_key(|(look, _)| *look != Some(Look::Mage));
        found
    }
}

const MAGE: (Option<Look>, Option<f64>) = (Some(Look::Mage), Some(100.0));

#[test]
fn each_creature_is_one_entity_whose_abilities_are_predicted() {
    let mut game = Game::with_troll_at(5.0);
    assert_eq!(game.run(180), [MAGE, (Some(Look::Troll), Some(100.0))]);
    let ecs = game.client.world_mut();
    let mage = ecs.query_filtered::<Entity, With<Controlled>>().single(ecs).unwrap();
    let troll =
        ecs.query_filtered::<Entity, (With<Look>, Without<Controlled>)>().single(ecs).unwrap();
    SystemState::<Actors>::new(ecs).get_mut(ecs).unwrap().request(mage, "Fireball", troll).unwrap();
    game.client.update();
    game.client.update();
    assert_eq!(game.client.world().get::<Attributes>(mage).unwrap().get("Mana"), Some(30.0));
    assert_eq!(game.run(30), [MAGE, (Some(Look::Troll), Some(75.0))]);

    game.server.world_mut().despawn(game.troll);
    assert_eq!(game.run(30), [MAGE]);
}

#[test]
fn replicon_sends_only_what_prowess_shows() {
    let mut game = Game::with_troll_at(40.0);
    (0..120).for_each(|_| assert!(game.run(1).iter().all(|(look, _)| *look != Some(Look::Troll))));
    for (x, count) in [(10.0, 2), (40.0, 1), (20.0, 2)] {
        game.server.world_mut().get_mut::<Transform>(game.troll).unwrap().translation.x = x;
        assert_eq!(game.run(30), [MAGE, (Some(Look::Troll), Some(100.0))][..count]);
    }
}

#[test]
fn a_connection_goes_on_into_the_next_match() {
    let mut game = Game::with_troll_at(5.0);
    game.run(60);
    let content = game.server.world().resource::<Simulation>().content().clone();
    let server = Server::new(prowess::World::new(content.clone()), ServerOptions::new());
    game.server.insert_resource(Simulation::server(server));
    game.client.insert_resource(Simulation::client(Client::new(content, ClientOptions::new())));
    assert_eq!(game.run(90), [MAGE]);
}

#[test]
fn a_corpse_that_the_server_keeps_is_sent_to_the_clients_in_range() {
    for (x, is_in_range) in [(5.0, true), (40.0, false)] {
        // Its own `Transform` is not its place.
        let mut game = Game::with_troll_at(x - 1000.0);
        game.server.world_mut().spawn(Transform::from_xyz(1000.0, 0.0, 0.0)).add_child(game.troll);
        game.run(60);
        game.server.add_observer(|gone: On<ActorDespawned>, mut commands: Commands| {
            commands.entity(gone.entity).remove::<Actor>();
        });
        let mut simulation = game.server.world_mut().resource_mut::<Simulation>();
        simulation.actor_mut(game.troll).unwrap().despawn().unwrap();
        let sees_it = |game: &mut Game, frames| {
            game.run(frames).iter().any(|&(look, _)| look == Some(Look::Troll))
        };
        assert!((0..60).all(|_| sees_it(&mut game, 1) == is_in_range));

        let ecs = game.server.world_mut();
        let mut mages = ecs.query_filtered::<&mut Transform, With<ControlledBy>>();
        mages.single_mut(ecs).unwrap().translation.x = 45.0;
        assert_eq!(sees_it(&mut game, 60), !is_in_range);
    }
}

fn entity_with(look: Look, app: &mut App) -> Entity {
    let ecs = app.world_mut();
    ecs.query::<(Entity, &Look)>().iter(ecs).find(|it| *it.1 == look).unwrap().0
}

#[test]
fn a_corpse_that_is_given_a_new_actor_stays_the_same_entity_on_a_client() {
    // The client's own comes back out of range of where it died.
    for (look, x) in [(Look::Troll, 6.0), (Look::Mage, 100.0)] {
        // The server does not send in every frame.
        for frames_dead in 30..34 {
            let mut game = Game::with_troll_at(5.0);
            game.run(60);
            let [body, first] =
                [&mut game.server, &mut game.client].map(|app| entity_with(look, app));
            let owner = game.server.world().get::<ControlledBy>(body).copied();
            game.server.world_mut().entity_mut(body).remove::<Actor>();
            game.run(frames_dead);
            let mut body = game.server.world_mut().entity_mut(body);
            body.insert(creature(look, x));
            owner.into_iter().for_each(|owner| _ = body.insert(owner));
            game.run(30);
            assert_eq!(entity_with(look, &mut game.client), first, "{look:?}");
            assert!(game.client.world().entity(first).contains::<Actor>());
        }
    }
}

#[test]
fn a_corpse_that_comes_back_out_of_range_or_irrelevant_is_no_longer_sent() {
    let on_the_right = |_: bevy_prowess::prowess_net::Peer<'_>, actor: prowess::ActorRef<'_>| {
        actor.position().is_some_and(|at| at.x >= 0.0)
    };
    for (options, x) in
        [(ServerOptions::new(), 60.0), (ServerOptions::new().with_relevance(on_the_right), -5.0)]
    {
        for frames_dead in 30..32 {
            let mut game = Game::new(options.clone(), 5.0);
            game.run(60);
            game.server.world_mut().entity_mut(game.troll).remove::<Actor>();
            assert_eq!(game.run(frames_dead).len(), 2);
            game.server.world_mut().entity_mut(game.troll).insert(creature(Look::Troll, x));
            assert_eq!(game.run(2), [MAGE]);
        }
    }
}
