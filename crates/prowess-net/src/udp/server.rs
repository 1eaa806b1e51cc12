use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::time::{Duration, Instant};

use renetcode::{NetcodeServer, ServerAuthentication, ServerConfig, ServerResult};

use super::wire::{Channel, Socket};
use super::{Arrival, Key, PROTOCOL_ID, UdpError, unix_time};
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

struct Peer {
    channel: Channel,
    farewell: Option<Farewell>,
}

type Peers = BTreeMap<ClientId, Peer>;

/// A socket for a [`Server`]. Once a tick: [`receive`](Self::receive), step, [`send`](Self::send).
pub struct UdpServer {
    socket: Socket,
    netcode: NetcodeServer,
    peers: Peers,
    address: SocketAddr,
    last_received: Instant,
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
        let socket = Socket::bind(address)?;
        let (address, last_received) = (socket.address()?, Instant::now());
        let config = ServerConfig {
            current_time: unix_time(),
            max_clients,
            protocol_id: PROTOCOL_ID,
            public_addresses: vec![public_address.unwrap_or(address)],
            authentication: key.map_or(ServerAuthentication::Unsecure, |Key(private_key)| {
                ServerAuthentication::Secure { private_key }
            }),
        };
        let netcode = NetcodeServer::new(config);
        Ok(Self { socket, netcode, peers: Peers::new(), address, last_received })
    }

    /// The address that the socket is bound to.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Tells `server` who came, who went and what they sent. It fails only if the socket does.
    pub fn receive(&mut self, server: &mut Server) -> Result<(), UdpError> {
        self.receive_with(|client, arrival| arrival.deliver(client, server))
    }

    /// Like [`receive`](Self::receive), for a game that records what arrives. `tell` must
    /// [deliver](Arrival::deliver) each to the server.
    pub fn receive_with(
        &mut self,
        mut tell: impl FnMut(ClientId, Arrival<'_>),
    ) -> Result<(), UdpError> {
        let elapsed = self.last_received.elapsed();
        self.last_received += elapsed;
        let Self { socket, netcode, peers, .. } = self;
        netcode.update(elapsed);
        peers.values_mut().for_each(|peer| peer.channel.update(elapsed));
        socket.receive(|socket, datagram, from| {
            act(netcode.process_packet(from, datagram), socket, peers, &mut tell);
        })?;
        for id in netcode.clients_id() {
            act(netcode.update_client(id), socket, peers, &mut tell);
        }
        Ok(())
    }

    /// Sends the packets of `server`. A client that it has dropped is told why until it hangs up,
    /// for at most a second.
    pub fn send(&mut self, server: &mut Server) {
        while let Some((client, packet)) = server.poll_packet() {
            match self.peers.get_mut(&client) {
                Some(peer) if server.stats(client).is_some() => peer.channel.push(packet),
                Some(peer) => peer.farewell = Some(Farewell { packet, since: Instant::now() }),
                None => {}
            }
        }
        let mut done = Vec::new();
        for (&client, Peer { channel, farewell }) in &mut self.peers {
            match farewell {
                Some(farewell) if farewell.since.elapsed() < Farewell::PATIENCE => {
                    channel.push(farewell.packet.clone());
                }
                _ if server.stats(client).is_none() => done.push(client),
                _ => {}
            }
            for payload in channel.flush() {
                if let Ok((to, datagram)) = self.netcode.generate_payload_packet(client.0, &payload)
                {
                    self.socket.send(datagram, to);
                }
            }
        }
        done.into_iter().for_each(|client| self.hang_up(client, server));
    }

    /// Tells every client that the server is shutting down, once, and closes the socket.
    pub fn close(mut self, server: &mut Server) {
        let clients = Vec::from_iter(self.peers.keys().copied());
        clients.iter().for_each(|&client| server.disconnect(client, Disconnect::Shutdown));
        self.send(server);
        clients.into_iter().for_each(|client| self.hang_up(client, server));
    }

    /// Where a client's packets come from.
    pub fn client_address(&self, client: ClientId) -> Option<SocketAddr> {
        self.netcode.client_addr(client.0)
    }

    /// All the bytes sent so far, with the headers of renet, of encryption, and of UDP and IP.
    pub fn bytes_sent(&self) -> u64 {
        self.socket.bytes_sent
    }

    fn hang_up(&mut self, client: ClientId, server: &mut Server) {
        act(
            self.netcode.disconnect(client.0),
            &mut self.socket,
            &mut self.peers,
            |client, arrival| arrival.deliver(client, server),
        );
    }
}

/// Does what netcode asks for.
fn act(
    result: ServerResult<'_, '_>,
    socket: &mut Socket,
    peers: &mut Peers,
    mut tell: impl FnMut(ClientId, Arrival<'_>),
) {
    match result {
        ServerResult::None => {}
        ServerResult::PacketToSend { addr, payload } => socket.send(payload, addr),
        ServerResult::ClientConnected { client_id, addr, payload, .. } => {
            socket.send(payload, addr);
            peers.insert(ClientId(client_id), Peer { channel: Channel::new(), farewell: None });
            tell(ClientId(client_id), Arrival::Connected);
        }
        ServerResult::Payload { client_id, payload } => {
            let client = ClientId(client_id);
            if let Some(Peer { channel, .. }) = peers.get_mut(&client)
                && let Err(reason) =
                    channel.unpack(payload, |packet| tell(client, Arrival::Packet(packet)))
            {
                tell(client, Arrival::Disconnected(reason));
            }
        }
        ServerResult::ClientDisconnected { client_id, addr, payload } => {
            payload.into_iter().for_each(|payload| socket.send(payload, addr));
            peers.remove(&ClientId(client_id));
            tell(ClientId(client_id), Arrival::Disconnected(Disconnect::Left));
        }
    }
}

// Netcode's own `Debug` shows the key.
impl std::fmt::Debug for UdpServer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("UdpServer").field("address", &self.address).finish_non_exhaustive()
    }
}
