//! A server and several client apps in one process, for tests.

use std::sync::Arc;
use std::time::Duration;

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use prowess::Content;
use prowess::host::HostTypes;
use prowess_net::{
    Client, ClientId, ClientOptions, ClientStats, Conditions, Link, Server, ServerOptions,
};

use super::{ClientPlugin, Controlled, ServerPlugin};
use crate::{ProwessPlugin, Simulation};

struct LinkedApp {
    app: App,
    up: Link,
    down: Link,
}

/// A game's server and clients as headless apps, joined by simulated links and a clock that never waits.
///
/// Each app has `MinimalPlugins`, then the game's plugin, and then whichever of [`ProwessPlugin`],
/// [`ServerPlugin`] and [`ClientPlugin`] that did not add. A method that takes a client panics if it
/// has not [joined](Self::join).
pub struct TestNetwork {
    server: App,
    clients: Vec<LinkedApp>,
    game: Box<dyn Fn(&mut App)>,
    /// What the test had declared to the server's world.
    own_types: HostTypes,
    frame: Duration,
    now: Duration,
}

fn app(game: &dyn Fn(&mut App), simulation: Simulation) -> App {
    fn ensure<P: Plugin>(app: &mut App, plugin: P) {
        if !app.is_plugin_added::<P>() {
            app.add_plugins(plugin);
        }
    }
    let mut app = App::new();
    game(app.add_plugins(MinimalPlugins));
    ensure(&mut app, ProwessPlugin::new());
    ensure(&mut app, ServerPlugin::new());
    ensure(&mut app, ClientPlugin::new());
    app.insert_resource(simulation).finish();
    app.cleanup();
    // The first frame only starts the clock.
    app.update();
    app
}

impl TestNetwork {
    /// A server with the default options and seed, at 60 frames a second, with no clients yet.
    pub fn new(content: Arc<Content>, game: impl Fn(&mut App) + 'static) -> Self {
        let world =
            prowess::World::with_options(content, prowess::WorldOptions::new().with_seed(0));
        Self::with_server(Server::new(world, ServerOptions::new()), game)
    }

    /// Like [`new`](Self::new), with a server that the test made.
    pub fn with_server(server: Server, game: impl Fn(&mut App) + 'static) -> Self {
        let own_types = server.world().view().attached::<HostTypes>().cloned().unwrap_or_default();
        let (server, frame) = (app(&game, Simulation::server(server)), Duration::from_secs(1) / 60);
        Self {
            server,
            own_types,
            clients: Vec::new(),
            game: Box::new(game),
            frame,
            now: Duration::ZERO,
        }
    }

    /// Sets how many frames each app draws in a second.
    pub fn set_frame_rate(&mut self, per_second: u32) {
        self.frame = Duration::from_secs(1) / per_second.max(1);
    }

    /// Connects another client, over a link such as `"rtt=150,jitter=20,loss=3".parse()?`.
    pub fn join(&mut self, conditions: Conditions) -> ClientId {
        let (id, mut simulation) = (
            ClientId(self.clients.len() as u64),
            self.server.world_mut().resource_mut::<Simulation>(),
        );
        simulation.as_server_mut().into_iter().for_each(|server| server.connect(id));
        let mut client = Client::new(simulation.content().clone(), ClientOptions::new());
        client.set_host_types(self.own_types.clone());
        let [up, down] = [0, 1].map(|direction| Link::new(conditions, id.0 << 1 | direction));
        self.clients.push(LinkedApp { app: app(&self.game, Simulation::client(client)), up, down });
        id
    }

    /// The server's world.
    pub fn server(&mut self) -> &mut World {
        self.server.world_mut()
    }

    /// A client's world.
    #[track_caller]
    pub fn client(&mut self, client: ClientId) -> &mut World {
        self.clients[client.0 as usize].app.world_mut()
    }

    /// An entity that a client controls, in its own world.
    #[track_caller]
    pub fn controlled(&mut self, client: ClientId) -> Option<Entity> {
        let ecs = self.client(client);
        ecs.query_filtered::<Entity, With<Controlled>>().iter(ecs).next()
    }

    /// A client's entity for one of the server's.
    #[track_caller]
    pub fn entity_on(&mut self, client: ClientId, on_server: Entity) -> Option<Entity> {
        let actor = self.server().resource::<Simulation>().id(on_server)?;
        self.client(client).resource::<Simulation>().entity(actor)
    }

    /// A client's round trip and corrections.
    #[track_caller]
    pub fn stats(&mut self, client: ClientId) -> ClientStats {
        self.client(client)
            .resource::<Simulation>()
            .as_client()
            .map(Client::stats)
            .unwrap_or_default()
    }

    /// Runs one frame of every client, and then of the server.
    pub fn update(&mut self) {
        self.now += self.frame;
        let (now, frame) = (self.now, self.frame);
        let run =
            |app: &mut App| app.insert_resource(TimeUpdateStrategy::ManualDuration(frame)).update();
        for (LinkedApp { app, up, down }, id) in self.clients.iter_mut().zip((0..).map(ClientId)) {
            let own_time = app.world().resource::<Time<Real>>().elapsed() + frame;
            while let Some(packet) = down.receive(now) {
                with(app, Simulation::as_client_mut, |client| {
                    client.handle_packet(&packet, own_time)
                });
            }
            run(app);
            while let Some(packet) =
                with(app, Simulation::as_client_mut, Client::poll_packet).flatten()
            {
                up.send(&packet, now);
            }
            while let Some(packet) = up.receive(now) {
                with(&mut self.server, Simulation::as_server_mut, |server| {
                    server.handle_packet(id, &packet)
                });
            }
        }
        run(&mut self.server);
        while let Some((to, packet)) =
            with(&mut self.server, Simulation::as_server_mut, Server::poll_packet).flatten()
        {
            self.clients
                .get_mut(to.0 as usize)
                .into_iter()
                .for_each(|it| it.down.send(&packet, now));
        }
    }

    /// Runs as many frames as come nearest to `duration`.
    pub fn run_for(&mut self, duration: Duration) {
        let end = self.now + duration;
        while self.now + self.frame / 2 < end {
            self.update();
        }
    }
}

fn with<P, T>(
    app: &mut App,
    part: fn(&mut Simulation) -> Option<&mut P>,
    work: impl FnOnce(&mut P) -> T,
) -> Option<T> {
    part(app.world_mut().get_resource_mut::<Simulation>()?.into_inner()).map(work)
}

impl std::fmt::Debug for TestNetwork {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("TestNetwork").field("now", &self.now).finish_non_exhaustive()
    }
}
