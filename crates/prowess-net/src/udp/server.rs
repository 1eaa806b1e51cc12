use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::time::{Duration, Instant};

use renet::{RenetServer, ServerEvent};
use renet_netcode::{
    NetcodeServerTransport, NetcodeTransportError, ServerAuthentication, ServerConfig,
};

use super::{CHANNEL, Key, PROTOCOL_ID, UdpError, bind, channels, unix_time};
use crate::{ClientId, Disconnect, Server};

/// Whom a [`UdpServer`] admits.
#[derive(Clone, Debug)]
#[must_use]
pub struct UdpOptions {
    key: Option<Key>,
    max_clients: usize,
    public_address: Option<SocketAddr>,
}

impl UdpOptions {
    /// The most clients that the transport can hold.
    pub const MAX_CLIENTS: usize = 1024;

    /// Admits clients that bring a [`Token`](super::Token) made with `key`.
    pub fn secure(key: Key) -> Self {
        Self { key: Some(key), ..Self::insecure() }
    }

    /// Admits anyone, under any id, and lets anyone on the path read and forge packets. It is for
    /// development and trusted networks.
    pub fn insecure() -> Self {
        Self { key: None, max_clients: 64, public_address: None }
    }

    /// Sets how many clients may be connected at once: 64 by default.
    pub fn with_max_clients(self, max_clients: usize) -> Self {
        Self { max_clients, ..self }
    }

    /// Sets the address that tokens name, if it is not the one that the socket is bound to.
    pub fn with_public_address(self, address: SocketAddr) -> Self {
        Self { public_address: Some(address), ..self }
    }
}

/// The last packet for a client that the server has dropped.
struct Farewell {
    packet: Vec<u8>,
    since: Instant,
}

impl Farewell {
    /// How long it is repeated to a client that does not hang up.
    const PATIENCE: Duration = Duration::from_secs(1);
}

/// A socket for a [`Server`]. Once a tick: [`receive`](Self::receive), step, [`send`](Self::send).
pub struct UdpServer {
    connections: RenetServer,
    transport: NetcodeServerTransport,
    address: SocketAddr,
    last_received: Instant,
    farewells: BTreeMap<ClientId, Farewell>,
}

impl UdpServer {
    /// Listens at `address`. With port 0 the system picks one, which [`address`](Self::address) tells.
    pub fn bind(address: SocketAddr, options: UdpOptions) -> Result<Self, UdpError> {
        let UdpOptions { key, max_clients, public_address } = options;
        if !(1..=UdpOptions::MAX_CLIENTS).contains(&max_clients) {
            return Err(UdpError::BadClientLimit(max_clients));
        }
        if key.is_some() && public_address.unwrap_or(address).ip().is_unspecified() {
            return Err(UdpError::NoPublicAddress(address));
        }
        let socket = bind(address)?;
        let (address, last_received) = (socket.local_addr()?, Instant::now());
        let config = ServerConfig {
            current_time: unix_time(),
            max_clients,
            protocol_id: PROTOCOL_ID,
            public_addresses: vec![public_address.unwrap_or(address)],
            authentication: key.map_or(ServerAuthentication::Unsecure, |Key(private_key)| {
                ServerAuthentication::Secure { private_key }
            }),
        };
        Ok(Self {
            connections: RenetServer::new(channels()),
            transport: NetcodeServerTransport::new(config, socket)?,
            address,
            last_received,
            farewells: BTreeMap::new(),
        })
    }

    /// The address that the socket is bound to.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Tells `server` who came, who went and what they sent. No client can make it fail.
    pub fn receive(&mut self, server: &mut Server) -> Result<(), UdpError> {
        let elapsed = self.last_received.elapsed();
        self.last_received += elapsed;
        self.connections.update(elapsed);
        self.transport.update(elapsed, &mut self.connections).map_err(|error| match error {
            NetcodeTransportError::IO(error) => error,
            other => std::io::Error::other(other),
        })?;
        while let Some(event) = self.connections.get_event() {
            match event {
                ServerEvent::ClientConnected { client_id } => server.connect(ClientId(client_id)),
                ServerEvent::ClientDisconnected { client_id, reason } => {
                    self.farewells.remove(&ClientId(client_id));
                    server.disconnect(ClientId(client_id), explain(reason));
                }
            }
        }
        for id in self.connections.clients_id() {
            while let Some(packet) = self.connections.receive_message(id, CHANNEL) {
                server.handle_packet(ClientId(id), &packet);
            }
        }
        Ok(())
    }

    /// Sends the packets of `server`. A client that it has dropped is told why until it hangs up,
    /// for at most a second.
    pub fn send(&mut self, server: &mut Server) {
        let mut has_packets = false;
        while let Some((client, packet)) = server.poll_packet() {
            if !self.connections.is_connected(client.0) {
                continue;
            }
            if server.stats(client).is_none() {
                self.farewells
                    .insert(client, Farewell { packet: packet.clone(), since: Instant::now() });
            }
            self.connections.send_message(client.0, CHANNEL, packet);
            has_packets = true;
        }
        for id in self.connections.clients_id() {
            match self.farewells.get(&ClientId(id)) {
                Some(farewell) if farewell.since.elapsed() < Farewell::PATIENCE => {
                    self.connections.send_message(id, CHANNEL, farewell.packet.clone());
                    has_packets = true;
                }
                _ if server.stats(ClientId(id)).is_none() => self.connections.disconnect(id),
                _ => {}
            }
        }
        // Each flush costs every client a datagram of renet's acknowledgements, which nothing needs.
        if has_packets {
            self.transport.send_packets(&mut self.connections);
        }
    }

    /// Tells every client that the server is shutting down, once, and closes the socket.
    pub fn close(mut self, server: &mut Server) {
        for id in self.connections.clients_id() {
            server.disconnect(ClientId(id), Disconnect::Shutdown);
        }
        self.send(server);
        self.transport.disconnect_all(&mut self.connections);
    }

    /// Where a client's packets come from.
    pub fn client_address(&self, client: ClientId) -> Option<SocketAddr> {
        self.transport.client_addr(client.0)
    }

    /// The recent rate to a client, with renet's headers and acknowledgements. Encryption adds
    /// about 19 bytes to each datagram, and UDP over IPv4 28, which renet does not count.
    pub fn bytes_sent_per_second(&self, client: ClientId) -> Option<f64> {
        self.connections.network_info(client.0).ok().map(|info| info.bytes_sent_per_second)
    }
}

fn explain(reason: renet::DisconnectReason) -> Disconnect {
    use renet::DisconnectReason::*;
    match reason {
        Transport | DisconnectedByClient => Disconnect::Left,
        PacketDeserialization(_) | ReceivedInvalidChannelId(_) | ReceiveChannelError { .. } => {
            Disconnect::Malformed
        }
        DisconnectedByServer | PacketSerialization(_) | SendChannelError { .. } => Disconnect::Lost,
    }
}

// The transport's own `Debug` shows the key.
impl std::fmt::Debug for UdpServer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("UdpServer").field("address", &self.address).finish_non_exhaustive()
    }
}
