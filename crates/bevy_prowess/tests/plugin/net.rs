use bevy::prelude::*;
use bevy_prowess::prelude::*;
use bevy_prowess::prowess_net::udp::{UdpClient, UdpOptions, UdpServer};
use bevy_prowess::prowess_net::*;

use crate::input::{controls, tap_fire};
use crate::rig::*;

pub fn server() -> Server {
    Server::new(world(), ServerOptions::new())
}

fn playing_as(simulation: Simulation) -> App {
    let mut app = app_with(ProwessPlugin::new());
    add_glow(app.insert_resource(simulation));
    app.add_observer(|joined: On<ClientJoined>, mut commands: Commands| {
        commands.spawn((hero(), ControlledBy(joined.client)));
    });
    app
}

/// A server and a client 200 ms apart in one app, and the client's entity.
pub fn loopback() -> (App, Entity) {
    let conditions = "rtt=200".parse().unwrap();
    let mut app = playing_as(Simulation::loopback(server(), ClientOptions::new(), conditions));
    app.run_ticks(128);
    let player = app.all::<Controlled>()[0];
    (app, player)
}

/// Two apps on a perfect link.
pub struct Pair {
    pub server: App,
    pub client: App,
}

const ID: ClientId = ClientId(7);

impl Pair {
    pub fn new() -> Self {
        let client = Simulation::client(Client::new(content(), ClientOptions::new()));
        let mut server = server();
        server.connect(ID);
        Self { server: playing_as(Simulation::server(server)), client: playing_as(client) }
    }

    pub fn reconnect(&mut self) {
        let content = self.client.world().resource::<LoadedContent>().get();
        self.client.insert_resource(Simulation::client(Client::new(content, ClientOptions::new())));
        self.server.act(|game| game.as_server_mut().unwrap().connect(ID));
    }

    pub fn run_ticks(&mut self, ticks: u32) {
        for _ in 0..ticks {
            self.server.frame(1);
            self.client.frame(1);
            let now = self.client.world().resource::<Time<Real>>().elapsed();
            let mut server = self.server.world_mut().resource_mut::<Simulation>();
            let mut client = self.client.world_mut().resource_mut::<Simulation>();
            let (server, client) =
                (server.as_server_mut().unwrap(), client.as_client_mut().unwrap());
            std::iter::from_fn(|| client.poll_packet())
                .for_each(|it| server.handle_packet(ID, &it));
            std::iter::from_fn(|| server.poll_packet())
                .for_each(|it| client.handle_packet(&it.1, now));
        }
    }

    pub fn on_client(&self, entity: Entity) -> Option<Entity> {
        self.client.simulation().entity(self.server.simulation().id(entity)?)
    }
}

#[test]
fn a_client_has_an_entity_for_each_actor_that_it_is_sent() {
    let mut pair = Pair::new();
    let troll = pair.server.add(hero());
    pair.run_ticks(32);
    let seen = pair.on_client(troll).unwrap();
    let player = pair.server.all::<ControlledBy>()[0];
    assert_eq!(pair.client.all::<Controlled>(), [pair.on_client(player).unwrap()]);

    pair.server.act(|actors| ["Stab", "Blessing"].map(|it| actors.apply(troll, it, None).unwrap()));
    pair.run_ticks(8);
    assert_eq!(pair.server.value(troll, "Health"), Some(90.0));
    assert_eq!(pair.client.value(seen, "Health"), Some(90.0));
    assert_eq!(pair.client.all::<Glow>().len(), 1);

    pair.server.world_mut().despawn(troll);
    pair.run_ticks(8);
    assert!(pair.client.world().get_entity(seen).is_err());
    assert_eq!(pair.client.all::<Glow>(), []);
}

#[test]
fn a_client_can_only_send_input_for_its_own_actors() {
    let mut pair = Pair::new();
    let troll = pair.server.add(hero());
    pair.run_ticks(32);
    let (troll, player) = (pair.on_client(troll).unwrap(), pair.client.all::<Controlled>()[0]);
    pair.client.act(|actors| {
        assert_eq!(actors.apply(player, "Stab", None), Err(ProwessError::NotAuthority));
        assert!(matches!(actors.press(troll, "Input.Fire"), Err(ProwessError::Submit(_))));
        actors.request(player, "Strike", troll).unwrap();
    });
    let local = pair.client.add(hero());
    pair.run_ticks(16);
    assert_eq!(pair.client.value(troll, "Health"), Some(90.0));
    assert_eq!(pair.client.simulation().id(local), None);
}

#[test]
fn control_can_be_taken_back() {
    let mut pair = Pair::new();
    pair.run_ticks(32);
    let player = pair.server.all::<ControlledBy>()[0];
    pair.server.world_mut().entity_mut(player).remove::<ControlledBy>();
    pair.run_ticks(16);
    assert_eq!(pair.client.all::<Controlled>(), []);
    assert!(pair.on_client(player).is_some());
}

#[test]
fn both_sides_hear_of_joining_and_leaving() {
    let mut pair = Pair::new();
    let connections = pair.client.hear(|it: &ConnectionChanged| it.connection);
    let left = pair.server.hear(|it: &ClientLeft| (it.client, it.reason, it.entities.clone()));
    pair.run_ticks(32);
    let players = pair.server.all::<ControlledBy>();
    pair.client.act(|game| game.as_client_mut().unwrap().disconnect());
    pair.run_ticks(4);
    assert_eq!(connections.take(), [Connection::Playing, Connection::Ended(Disconnect::Left)]);
    assert_eq!(left.take(), [(ID, Disconnect::Left, players)]);
    assert_eq!((pair.client.all::<Actor>(), pair.server.all::<ControlledBy>()), (vec![], vec![]));
}

#[test]
fn a_press_shows_before_the_server_has_it_and_counts_once() {
    for ticks in [0, 1, 3] {
        let (mut app, player) = loopback();
        app.world_mut().entity_mut(player).insert(controls());
        let shots = app.hear(|it: &AbilityActivated| it.entity);
        let on_server = |app: &App| {
            let (game, id) = (app.simulation(), app.simulation().id(player).unwrap());
            let actor = game.as_server().unwrap().world().actor(id).unwrap();
            actor.attribute(game.content().find("Ammo").unwrap())
        };
        tap_fire(&mut app);
        app.frame(ticks);
        app.run_ticks(2);
        assert_eq!((app.value(player, "Ammo"), on_server(&app)), (Some(99.0), Some(100.0)));
        app.run_ticks(64);
        assert_eq!((app.value(player, "Ammo"), on_server(&app)), (Some(99.0), Some(99.0)));
        assert_eq!(shots.take(), [player]);
    }
}

#[test]
fn a_mirror_follows_a_prediction_that_was_wrong() {
    let (mut app, player) = loopback();
    app.act(|actors| {
        actors.actor_mut(player).unwrap().inhibit_abilities(true).unwrap();
        actors.press(player, "Input.Fire").unwrap();
    });
    app.run_ticks(2);
    assert_eq!(app.value(player, "Ammo"), Some(99.0));
    app.run_ticks(64);
    assert_eq!(app.value(player, "Ammo"), Some(100.0));
}

#[test]
fn an_actor_that_never_reached_the_client_leaves_no_entity() {
    let (mut app, player) = loopback();
    let brief = app.add(hero());
    app.act(|actors| actors.actor_mut(brief).unwrap().despawn()).unwrap();
    app.run_ticks(32);
    assert_eq!(app.all::<Actor>(), [player]);
}

#[test]
fn a_loopback_gives_its_server_the_input_for_actors_that_are_not_the_client_s() {
    let (mut app, player) = loopback();
    let (troll, pet) = (app.add(hero()), app.add((hero(), ControlledBy(Simulation::LOCAL_CLIENT))));
    app.frame(1);
    // The client has yet to hear of these two.
    app.act(|actors| {
        for entity in [player, troll, pet] {
            actors.set_aim(entity, Vec3::X).unwrap();
        }
        actors.press(troll, "Input.Fire").unwrap();
    });
    app.run_ticks(64);
    let game = app.simulation();
    for entity in [player, troll, pet] {
        let actor = game.as_server().unwrap().world().actor(game.id(entity).unwrap());
        assert_eq!(actor.unwrap().aim(), Vec3::X);
    }
    assert_eq!(app.value(troll, "Ammo"), Some(99.0));
}

#[test]
fn a_loopback_keeps_continuous_input_for_an_actor_that_its_client_only_sees() {
    let (mut app, _) = loopback();
    let troll = app.add(hero());
    app.run_ticks(64);
    app.act(|actors| actors.set_aim(troll, Vec3::X)).unwrap();
    app.run_ticks(64);
    let game = app.simulation();
    let actor = game.as_server().unwrap().world().actor(game.id(troll).unwrap());
    assert_eq!(actor.unwrap().aim(), Vec3::X);
}

#[test]
fn fixed_time_takes_the_server_s_rate_on_a_client_and_in_a_loopback() {
    let step = |app: &App| app.world().resource::<Time<Fixed>>().timestep();
    let mut pair = Pair::new();
    pair.client.insert_resource(Time::<Fixed>::from_hz(50.0));
    pair.run_ticks(32);
    assert_eq!([step(&pair.client), step(&loopback().0)], [TICK; 2]);
}

/// A server and a client that is playing on it.
fn over_udp() -> (App, App) {
    let socket = UdpServer::bind(([127, 0, 0, 1], 0).into(), UdpOptions::insecure()).unwrap();
    let mut client = playing_as(Simulation::client(Client::new(content(), ClientOptions::new())));
    let connection = UdpClient::connect_insecure(socket.address()).unwrap();
    client.insert_resource(UdpConnection::new(connection));
    let mut server = playing_as(Simulation::server(server()));
    server.insert_resource(UdpHost::new(socket));
    wait_until(&mut server, |_| {
        client.frame(1);
        !client.all::<Controlled>().is_empty()
    });
    (server, client)
}

/// Exits as closing a window does, at the very end of the frame.
fn exit(mut app: App) {
    app.add_systems(Last, |mut commands: Commands| _ = commands.write_message(AppExit::Success));
    app.frame(1);
}

#[test]
fn a_client_that_exits_tells_its_server() {
    let (mut server, client) = over_udp();
    let reasons = server.hear(|it: &ClientLeft| it.reason);
    exit(client);
    wait_until(&mut server, |server| server.all::<ControlledBy>().is_empty());
    assert_eq!(reasons.take(), [Disconnect::Left]);
}

#[test]
fn udp_carries_a_game_and_says_goodbye_on_exit() {
    let (mut server, mut client) = over_udp();
    let connections = client.hear(|it: &ConnectionChanged| it.connection);
    let (own, player) = (client.all::<Controlled>()[0], server.all::<ControlledBy>()[0]);
    client.act(|actors| actors.press(own, "Input.Fire")).unwrap();
    wait_until(&mut server, |server| {
        client.frame(1);
        server.value(player, "Ammo") == Some(99.0)
    });

    exit(server);
    wait_until(&mut client, |client| client.all::<Actor>().is_empty());
    assert_eq!(connections.take(), [Connection::Ended(Disconnect::Shutdown)]);
}

#[test]
fn a_connection_that_has_ended_does_not_fill_the_log() {
    let log = capture_log();
    let silent = std::net::UdpSocket::bind("127.0.0.1:0").unwrap();
    let connection = UdpClient::connect_insecure(silent.local_addr().unwrap()).unwrap();
    let mut client = playing_as(Simulation::client(Client::new(content(), ClientOptions::new())));
    client.insert_resource(UdpConnection::new(connection.with_connect_timeout(TICK)));
    let connections = client.hear(|it: &ConnectionChanged| it.connection);
    client.run_ticks(20);
    assert_eq!(connections.take(), [Connection::Ended(Disconnect::NoAnswer)]);
    assert!(!log().contains("Failed to update client"), "{}", log());
}
