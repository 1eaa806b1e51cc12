//! Prowess's packets as Replicon's messages. The protocol repeats and orders what it must, so the
//! channels are unreliable, and do not wait for Replicon's own replication.

use bevy::prelude::*;
use bevy_prowess::prelude::*;
use bevy_prowess::prowess_net::{Client, ClientId, Disconnect, Server, is_hello};
use bevy_replicon::prelude::{
    AuthorizedClient, Channel, ClientMessageAppExt, ClientState, ClientSystems, FromClient,
    SendTargets, ServerMessageAppExt, ServerSystems, ToClients,
};
use serde::{Deserialize, Serialize};

#[derive(Message, Serialize, Deserialize)]
struct Upstream(Vec<u8>);

#[derive(Message, Serialize, Deserialize)]
struct Downstream(Vec<u8>);

pub(crate) fn plugin(app: &mut App) {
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
        .add_systems(OnExit(ClientState::Connected), |mut game: If<ResMut<Simulation>>| {
            game.as_client_mut().into_iter().for_each(|client| client.end(Disconnect::Lost));
        })
        .add_observer(|peer: On<Remove, AuthorizedClient>, mut game: If<ResMut<Simulation>>| {
            let id = client_id(peer.entity);
            game.as_server_mut()
                .into_iter()
                .for_each(|server| server.disconnect(id, Disconnect::Lost));
        });
}

/// What Prowess calls the client with this connection entity.
pub fn client_id(connection: Entity) -> ClientId {
    ClientId(connection.to_bits())
}

fn receive_up(
    mut packets: MessageReader<FromClient<Upstream>>,
    authorized: Query<(), With<AuthorizedClient>>,
    mut game: If<ResMut<Simulation>>,
) {
    let Some(server) = game.as_server_mut() else { return };
    for packet in packets.read() {
        if let Some(connection) = packet.client_id.entity().filter(|&it| authorized.contains(it)) {
            let (id, Upstream(bytes)) = (client_id(connection), &packet.message);
            // A connection may be older than the server's simulation, or than the client's.
            if is_hello(bytes) && server.stats(id).is_none() {
                server.connect(id);
            }
            server.handle_packet(id, bytes);
        }
    }
}

fn send_down(mut packets: MessageWriter<ToClients<Downstream>>, mut game: If<ResMut<Simulation>>) {
    while let Some((to, bytes)) = game.as_server_mut().and_then(Server::poll_packet) {
        let Some(connection) = Entity::try_from_bits(to.0) else { continue };
        let targets = SendTargets::Single(connection.into());
        packets.write(ToClients { targets, message: Downstream(bytes) });
    }
}

fn receive_down(
    mut packets: MessageReader<Downstream>,
    mut game: If<ResMut<Simulation>>,
    time: Res<Time<Real>>,
) {
    let Some(client) = game.as_client_mut() else { return };
    packets.read().for_each(|packet| client.handle_packet(&packet.0, time.elapsed()));
}

fn send_up(mut packets: MessageWriter<Upstream>, mut game: If<ResMut<Simulation>>) {
    while let Some(bytes) = game.as_client_mut().and_then(Client::poll_packet) {
        packets.write(Upstream(bytes));
    }
}
