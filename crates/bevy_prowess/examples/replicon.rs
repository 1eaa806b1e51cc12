//! A server and a client whose packets `bevy_replicon` carries, beside a game's other traffic.
//!
//! Both apps run in this process, joined by Replicon's test backend. A game would add a real one.
//!
//! `cargo run -p bevy_prowess --example replicon --features net`

use std::time::Duration;

use bevy::prelude::*;
use bevy::state::app::StatesPlugin;
use bevy::time::TimeUpdateStrategy;
use bevy_prowess::prelude::*;
use bevy_prowess::prowess_net::{
    Client, ClientId, ClientOptions, Disconnect, Server, ServerOptions,
};
use bevy_replicon::prelude::{
    self as replicon, AuthorizedClient, Channel, ClientMessageAppExt, ClientState, FromClient,
    RepliconPlugins, SendTargets, ServerMessageAppExt, ToClients,
};
use bevy_replicon::test_app::ServerTestAppExt;
use serde::{Deserialize, Serialize};

#[derive(Message, Serialize, Deserialize)]
struct Upstream(Vec<u8>);

#[derive(Message, Serialize, Deserialize)]
struct Downstream(Vec<u8>);

fn main() -> Result {
    let [mut server, mut client] = play()?;
    for (side, app) in [("server", &mut server), ("client", &mut client)] {
        for attributes in app.world_mut().query::<&Attributes>().iter(app.world()) {
            println!("{side}: {:?}", Vec::from_iter(attributes.iter()));
        }
    }
    Ok(())
}

/// Plays for four seconds, and returns the server and the client.
pub fn play() -> Result<[App; 2]> {
    let content = prowess::Content::from_toml(include_str!("../assets/fireball.toml"))?;
    let server = Server::new(prowess::World::new(content.clone()), ServerOptions::new());
    let mut server = app(Simulation::server(server));
    server.world_mut().spawn(Actor::new().with_attributes("Vitals"));
    let mut client = app(Simulation::client(Client::new(content, ClientOptions::new())));

    server.connect_client(&mut client);
    for _ in 0..240 {
        server.update();
        client.update();
        server.exchange_with_client(&mut client);
    }
    Ok([server, client])
}

fn app(simulation: Simulation) -> App {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, StatesPlugin, RepliconPlugins))
        .add_plugins((ProwessPlugin::new(), ServerPlugin::new(), ClientPlugin::new(), transport))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / 60))
        .insert_resource(simulation)
        .add_observer(give_a_mage)
        .add_systems(Update, cast_on_arrival)
        .finish();
    app
}

fn give_a_mage(joined: On<ClientJoined>, mut commands: Commands) {
    let mage = Actor::new().with_attributes("Vitals").with_ability("Fireball");
    commands.spawn((mage, ControlledBy(joined.client)));
}

fn cast_on_arrival(
    mage: Single<Entity, Added<Controlled>>,
    troll: Single<Entity, (With<Actor>, Without<Controlled>)>,
    mut actors: Actors,
) -> Result {
    Ok(actors.request(*mage, "Fireball", *troll)?)
}

/// All that a game needs to copy. The protocol repeats and orders what it must, so the channels are
/// unreliable, and it does not wait for Replicon's own replication.
fn transport(app: &mut App) {
    use replicon::{ClientSystems, ServerSystems};
    let receive = FrameSystems::Receive.after(ServerSystems::Receive).after(ClientSystems::Receive);
    let send = FrameSystems::Send.before(ServerSystems::Send).before(ClientSystems::Send);
    let send_up = send_up.run_if(in_state(ClientState::Connected));
    app.add_client_message::<Upstream>(Channel::Unreliable)
        .add_server_message::<Downstream>(Channel::Unreliable)
        .make_message_independent::<Downstream>()
        .configure_sets(PreUpdate, receive)
        .configure_sets(PostUpdate, send)
        .add_systems(PreUpdate, (receive_up, receive_down).in_set(FrameSystems::Receive))
        .add_systems(PostUpdate, (send_up, send_down).in_set(FrameSystems::Send))
        .add_systems(OnExit(ClientState::Connected), |mut game: ResMut<Simulation>| {
            game.as_client_mut().into_iter().for_each(|client| client.end(Disconnect::Lost));
        })
        .add_observer(|peer: On<Add, AuthorizedClient>, mut game: ResMut<Simulation>| {
            game.as_server_mut().into_iter().for_each(|server| server.connect(id_of(peer.entity)));
        })
        .add_observer(|peer: On<Remove, AuthorizedClient>, mut game: ResMut<Simulation>| {
            let id = id_of(peer.entity);
            game.as_server_mut()
                .into_iter()
                .for_each(|server| server.disconnect(id, Disconnect::Lost));
        });
}

fn id_of(connection: Entity) -> ClientId {
    ClientId(connection.to_bits())
}

fn receive_up(mut packets: MessageReader<FromClient<Upstream>>, mut game: ResMut<Simulation>) {
    let Some(server) = game.as_server_mut() else { return };
    for packet in packets.read() {
        if let Some(connection) = packet.client_id.entity() {
            server.handle_packet(id_of(connection), &packet.message.0);
        }
    }
}

fn send_down(mut packets: MessageWriter<ToClients<Downstream>>, mut game: ResMut<Simulation>) {
    while let Some((to, bytes)) = game.as_server_mut().and_then(Server::poll_packet) {
        let targets = SendTargets::Single(Entity::from_bits(to.0).into());
        packets.write(ToClients { targets, message: Downstream(bytes) });
    }
}

fn receive_down(
    mut packets: MessageReader<Downstream>,
    mut game: ResMut<Simulation>,
    time: Res<Time<Real>>,
) {
    let Some(client) = game.as_client_mut() else { return };
    packets.read().for_each(|packet| client.handle_packet(&packet.0, time.elapsed()));
}

fn send_up(mut packets: MessageWriter<Upstream>, mut game: ResMut<Simulation>) {
    while let Some(bytes) = game.as_client_mut().and_then(Client::poll_packet) {
        packets.write(Upstream(bytes));
    }
}
