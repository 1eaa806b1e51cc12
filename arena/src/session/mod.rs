//! Starts or joins a match, and tells the rest of the arena what is in it.

mod game;
mod news;
mod opening;

use bevy::prelude::*;
use bevy_prowess::prelude::*;
pub use game::{Game, Me};
pub use news::{Felt, LocalFeedback};
pub use opening::Session;
use prowess::ActorId;
use prowess_shooter::host::{Host, HostEvent};
use prowess_shooter::pawns::Player;

/// How this machine takes part.
#[derive(Resource, Clone, Debug, PartialEq)]
pub enum Venue {
    Offline,
    SimulatedNetwork,
    Hosting(std::net::SocketAddr),
    Guest(std::net::SocketAddr),
}

/// The player that this machine's input goes to. A client has none until the server gives it one.
#[derive(Resource)]
struct LocalPlayer(Option<ActorId>);

#[derive(Resource)]
struct Referee(Host);

impl Session {
    pub fn install(self, app: &mut App) {
        app.insert_resource(self.simulation)
            .insert_resource(self.venue)
            .insert_resource(LocalPlayer(self.player))
            .add_plugins(news::plugin)
            .add_systems(FixedUpdate, referee.in_set(ProwessSystems::First))
            .add_systems(Update, follow_client.before(crate::Stage::Dress));
        if let Some(host) = self.host {
            app.insert_resource(Referee(host));
        }
        if let Some(socket) = self.listener {
            app.insert_resource(UdpHost::new(socket));
        }
        if let Some(socket) = self.connection {
            app.insert_resource(UdpConnection::new(socket));
        }
    }
}

/// Admits clients and plays the bots, before each tick.
fn referee(mut host: If<ResMut<Referee>>, mut simulation: ResMut<Simulation>) {
    let (Referee(host), Some(server)) = (&mut **host, simulation.as_server_mut()) else { return };
    host.prepare(server);
    while let Some(event) = host.poll_event() {
        match event {
            HostEvent::Joined { client, player, .. } => info!("{client} joined as {player}"),
            HostEvent::Left { client, reason, .. } => info!("{client} left: {reason}"),
            HostEvent::Failed(error) => warn!("{error}"),
            _ => {}
        }
    }
}

fn follow_client(simulation: Res<Simulation>, mut local: ResMut<LocalPlayer>) {
    if let Some(client) = simulation.as_client() {
        let is_player =
            |&id: &ActorId| client.world().actor(id).is_ok_and(|it| it.get::<Player>().is_some());
        local.0 = client.controlled().find(is_player);
    }
}

impl std::fmt::Display for Venue {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Offline => f.write_str("Offline"),
            Self::SimulatedNetwork => f.write_str("Over a simulated network"),
            Self::Hosting(address) => write!(f, "Hosting on {address}"),
            Self::Guest(address) => write!(f, "Playing on {address}"),
        }
    }
}
