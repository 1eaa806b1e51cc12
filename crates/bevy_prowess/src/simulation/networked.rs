//! The simulation as a server, a client, or both.

use std::time::Duration;

use prowess_net::{Client, ClientId, ClientOptions, Conditions, Request, Server};

use super::loopback::Loopback;
use super::{NetMode, Simulation, Turn};

/// # Networking
impl Simulation {
    /// What the server of a [loopback](Self::loopback) calls its client.
    pub const LOCAL_CLIENT: ClientId = ClientId(0);

    /// The authority, for [`ServerPlugin`](crate::net::ServerPlugin). On a listen server, the host
    /// plays as in an offline game.
    pub fn server(server: Server) -> Self {
        Self::new(NetMode::Server(server))
    }

    /// One player's side, for [`ClientPlugin`](crate::net::ClientPlugin).
    pub fn client(client: Client) -> Self {
        Self::new(NetMode::Client(client))
    }

    /// A server and its only client, joined by a simulated network, to feel prediction on one
    /// machine. It needs both plugins.
    ///
    /// The client's world and events are shown. Input for the actors that it controls goes through
    /// it. Other input, and every command, goes to the server.
    pub fn loopback(server: Server, options: ClientOptions, conditions: Conditions) -> Self {
        Self::new(NetMode::Loopback(Loopback::new(server, options, conditions)))
    }

    /// The server, if there is one.
    pub fn as_server(&self) -> Option<&Server> {
        match &self.mode {
            NetMode::Server(server) | NetMode::Loopback(Loopback { server, .. }) => Some(server),
            _ => None,
        }
    }

    /// The server, to hand out actors and to carry packets. Leave stepping and events to the plugin.
    pub fn as_server_mut(&mut self) -> Option<&mut Server> {
        match &mut self.mode {
            NetMode::Server(server) | NetMode::Loopback(Loopback { server, .. }) => Some(server),
            _ => None,
        }
    }

    /// The client, if there is one.
    pub fn as_client(&self) -> Option<&Client> {
        match &self.mode {
            NetMode::Client(client) | NetMode::Loopback(Loopback { client, .. }) => Some(client),
            _ => None,
        }
    }

    /// The client, to leave and to carry packets. Its clock is the elapsed `Time<Real>`. Leave
    /// advancing and events to the plugin.
    pub fn as_client_mut(&mut self) -> Option<&mut Client> {
        match &mut self.mode {
            NetMode::Client(client) | NetMode::Loopback(Loopback { client, .. }) => Some(client),
            _ => None,
        }
    }

    /// The next thing that a client needs of the game, apart from its input. A loopback's client keeps
    /// the game's time, so that it pauses and slows with its server.
    pub(crate) fn poll_request(
        &mut self,
        real_time: Duration,
        game_time: Duration,
    ) -> Option<Request> {
        let mut now = real_time;
        if let NetMode::Loopback(loopback) = &mut self.mode {
            now = game_time;
            loopback.receive(now);
        }
        let request = self.as_client_mut()?.poll_request(now);
        self.turn = match request {
            Some(Request::Step) => Turn::Prediction,
            Some(Request::Replay | Request::Restore) => Turn::Replay,
            Some(Request::Input) | None => Turn::Between,
        };
        match (request, &mut self.mode) {
            (Some(Request::Input), _) => self.submit_latest(..),
            (None, NetMode::Loopback(loopback)) => loopback.send(now),
            _ => {}
        }
        request
    }
}
