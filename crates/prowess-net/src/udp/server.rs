use std::collections::{BTreeMap, HashSet};
use std::net::SocketAddr;
use std::time::{Duration, Instant};

use renetcode::ServerResult;

use super::admission::Admission;
use super::socket::{Route, Socket};
use super::wire::Channel;
use super::{Arrival, ConnectRefusal, Key, Traffic, UdpError, unix_time};
use crate::{ClientId, Disconnect, Server};

/// Which clients a [`UdpServer`] admits.
#[derive(Clone, Debug)]
#[must_use]
pub struct UdpOptions {
    key: Option<Key>,
    max_clients: usize,
    public_addresses: Vec<SocketAddr>,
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
        Self { key: None, max_clients: 64, public_addresses: Vec::new() }
    }

    /// Sets how many clients may be connected at once: 64 by default.
    pub fn with_max_clients(self, max_clients: usize) -> Self {
        Self { max_clients, ..self }
    }

    /// Adds an address that tokens may name. With none, they must name the one that is bound.
    pub fn with_public_address(mut self, address: SocketAddr) -> Self {
        self.public_addresses.push(address);
        self
    }
}

/// The disconnect packet for a client that the server has dropped.
struct DisconnectNotice {
    packet: Vec<u8>,
    since: Instant,
}

impl DisconnectNotice {
    /// How long it is resent to a client that does not disconnect.
    const RESEND_FOR: Duration = Duration::from_secs(1);
}

struct Peer {
    route: Route,
    channel: Channel,
    notice: Option<DisconnectNotice>,
}

#[derive(Default)]
struct Peers {
    by_id: BTreeMap<ClientId, Peer>,
    addresses: HashSet<SocketAddr>,
}

/// A socket for a [`Server`]. Once a tick: [`receive`](Self::receive), step, [`send`](Self::send).
pub struct UdpServer {
    socket: Socket,
    admission: Admission,
    peers: Peers,
    last_received: Instant,
}

impl UdpServer {
    /// Listens at `address`. With port 0 the system picks one, which [`address`](Self::address) tells.
    ///
    /// A secure server refuses tokens that were issued before this call, since it cannot know which
    /// of them an earlier server has admitted.
    pub fn bind(address: SocketAddr, options: UdpOptions) -> Result<Self, UdpError> {
        let UdpOptions { key, max_clients, mut public_addresses } = options;
        if !(1..=UdpOptions::MAX_CLIENTS).contains(&max_clients) {
            return Err(UdpError::BadClientLimit(max_clients));
        }
        if key.is_some() && public_addresses.is_empty() && address.ip().is_unspecified() {
            return Err(UdpError::NoPublicAddress(address));
        }
        let is_undialable =
            |public: &&SocketAddr| public.ip().is_unspecified() || public.port() == 0;
        if let Some(&public) = public_addresses.iter().find(is_undialable) {
            return Err(UdpError::BadPublicAddress(public));
        }
        let socket = Socket::bind(address, max_clients)?;
        if public_addresses.is_empty() {
            public_addresses.push(socket.address);
        }
        let admission = Admission::new(key, public_addresses, max_clients, unix_time());
        Ok(Self { socket, admission, peers: Peers::default(), last_received: Instant::now() })
    }

    /// Whether clients need a token.
    pub fn is_secure(&self) -> bool {
        self.admission.has_key()
    }

    /// The address that the socket is bound to.
    pub fn address(&self) -> SocketAddr {
        self.socket.address
    }

    /// Passes connections, disconnections and packets to `server`. It fails only if the socket
    /// does.
    pub fn receive(&mut self, server: &mut Server) -> Result<(), UdpError> {
        self.receive_with(|client, arrival| arrival.deliver(client, server))
    }

    /// Like [`receive`](Self::receive), for a game that records what arrives. `on_arrival` must
    /// [deliver](Arrival::deliver) each to the server.
    pub fn receive_with(
        &mut self,
        mut on_arrival: impl FnMut(ClientId, Arrival<'_>),
    ) -> Result<(), UdpError> {
        let elapsed = self.last_received.elapsed();
        self.last_received += elapsed;
        let Self { socket, admission, peers, .. } = self;
        admission.update(elapsed, unix_time());
        peers.by_id.values_mut().for_each(|peer| peer.channel.update(elapsed));
        socket.receive(|socket, datagram, route| {
            // Netcode would log an error for each datagram of a stranger's.
            if peers.addresses.contains(&route.remote) || admission.expects(route.remote, datagram)
            {
                handle_result(
                    admission.process(route.remote, datagram),
                    route,
                    socket,
                    peers,
                    &mut on_arrival,
                );
            }
        })?;
        for (id, route) in Vec::from_iter(peers.by_id.iter().map(|(id, peer)| (id.0, peer.route))) {
            handle_result(
                admission.netcode.update_client(id),
                route,
                socket,
                peers,
                &mut on_arrival,
            );
        }
        Ok(())
    }

    /// Sends the packets of `server`. A client that it has dropped is sent the reason until it
    /// disconnects, for at most a second.
    pub fn send(&mut self, server: &mut Server) {
        while let Some((client, packet)) = server.poll_packet() {
            match self.peers.by_id.get_mut(&client) {
                Some(peer) if server.stats(client).is_some() => peer.channel.push(packet),
                Some(peer) => {
                    peer.notice = Some(DisconnectNotice { packet, since: Instant::now() })
                }
                None => {}
            }
        }
        let mut done = Vec::new();
        for (&client, Peer { route, channel, notice }) in &mut self.peers.by_id {
            match notice {
                Some(notice) if notice.since.elapsed() < DisconnectNotice::RESEND_FOR => {
                    channel.push(notice.packet.clone());
                }
                _ if server.stats(client).is_none() => done.push(client),
                _ => {}
            }
            for payload in channel.flush() {
                if let Ok((_, datagram)) =
                    self.admission.netcode.generate_payload_packet(client.0, &payload)
                {
                    self.socket.send(datagram, *route);
                }
            }
        }
        done.into_iter().for_each(|client| self.close_connection(client, server));
    }

    /// Tells every client that the server is shutting down, and closes the socket.
    pub fn close(mut self, server: &mut Server) {
        let clients = Vec::from_iter(self.peers.by_id.keys().copied());
        clients.iter().for_each(|&client| server.disconnect(client, Disconnect::Shutdown));
        // Send the disconnect packets several times, since nothing resends them after this.
        (0..3).for_each(|_| self.send(server));
        clients.into_iter().for_each(|client| self.close_connection(client, server));
    }

    /// Where a client's packets come from.
    pub fn client_address(&self, client: ClientId) -> Option<SocketAddr> {
        self.admission.netcode.client_addr(client.0)
    }

    /// All that has passed through the socket.
    pub fn traffic(&self) -> Traffic {
        self.socket.traffic
    }

    /// The requests to connect that the last [`receive`](Self::receive) refused, and where they claim
    /// to come from. A client asks four times a second, and a stranger as often as it likes.
    pub fn refusals(&self) -> impl Iterator<Item = (SocketAddr, ConnectRefusal)> {
        self.admission.refusals.iter().copied()
    }

    fn close_connection(&mut self, client: ClientId, server: &mut Server) {
        let Some(peer) = self.peers.by_id.get(&client) else { return };
        handle_result(
            self.admission.netcode.disconnect(client.0),
            peer.route,
            &mut self.socket,
            &mut self.peers,
            |client, arrival| arrival.deliver(client, server),
        );
    }
}

/// Does what netcode asks for the peer at the end of `route`.
fn handle_result(
    result: ServerResult<'_, '_>,
    route: Route,
    socket: &mut Socket,
    peers: &mut Peers,
    mut on_arrival: impl FnMut(ClientId, Arrival<'_>),
) {
    match result {
        ServerResult::None => {}
        ServerResult::PacketToSend { payload, .. } => socket.send(payload, route),
        ServerResult::ClientConnected { client_id, addr, payload, .. } => {
            socket.send(payload, route);
            let peer = Peer { route, channel: Channel::new(), notice: None };
            peers.by_id.insert(ClientId(client_id), peer);
            peers.addresses.insert(addr);
            on_arrival(ClientId(client_id), Arrival::Connected);
        }
        ServerResult::Payload { client_id, payload } => {
            let client = ClientId(client_id);
            if let Some(Peer { channel, .. }) = peers.by_id.get_mut(&client)
                && let Err(reason) =
                    channel.unpack(payload, |packet| on_arrival(client, Arrival::Packet(packet)))
            {
                on_arrival(client, Arrival::Disconnected(reason));
            }
        }
        ServerResult::ClientDisconnected { client_id, addr, payload } => {
            payload.into_iter().for_each(|payload| socket.send(payload, route));
            peers.by_id.remove(&ClientId(client_id));
            peers.addresses.remove(&addr);
            on_arrival(ClientId(client_id), Arrival::Disconnected(Disconnect::Left));
        }
    }
}

// Netcode's own `Debug` shows the key.
impl std::fmt::Debug for UdpServer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("UdpServer").field("address", &self.address()).finish_non_exhaustive()
    }
}
