use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::time::Duration;

use renet::RenetClient;
use renet_netcode::{
    ClientAuthentication, NetcodeClientTransport, NetcodeDisconnectReason, NetcodeError,
    NetcodeTransportError, generate_random_bytes,
};

use super::{CHANNEL, Key, Token, UdpError, bind, channels, unix_time};
use crate::{Client, ClientId, Connection, Disconnect};

/// A socket for a [`Client`]. Once a frame: [`receive`](Self::receive), advance, [`send`](Self::send).
///
/// If it is refused or fails, it ends the client, whose [`connection`](Client::connection) says why.
pub struct UdpClient {
    connection: RenetClient,
    transport: NetcodeClientTransport,
    token: Token,
    /// How much longer it waits for the server to admit it.
    patience: Duration,
    last_received: Option<Duration>,
}

impl UdpClient {
    /// Starts to connect to the secure server that `token` names.
    pub fn connect(token: Token) -> Result<Self, UdpError> {
        let socket = bind(local_address_for(token.server()))?;
        let pass = ClientAuthentication::Secure { connect_token: (*token.sealed).clone() };
        let transport = NetcodeClientTransport::new(unix_time(), pass, socket).map_err(
            |error| match error {
                NetcodeError::IoError(error) => UdpError::Socket(error),
                _ => UdpError::BadToken,
            },
        )?;
        Ok(Self {
            connection: RenetClient::new(channels()),
            transport,
            token,
            patience: Duration::from_secs(5),
            last_received: None,
        })
    }

    /// Starts to connect to an [insecure](super::UdpOptions::insecure) server, under a random id.
    pub fn connect_insecure(server: SocketAddr) -> Result<Self, UdpError> {
        // Such a server takes tokens made with a key of zeros. A long life forgives a wrong clock.
        let id = ClientId(u64::from_le_bytes(generate_random_bytes()));
        Self::connect(Token::issue(&Key::from([0; 32]), id, server, Duration::MAX)?)
    }

    /// Sets how long it waits to be admitted before it ends with [`Disconnect::NoAnswer`]: 5 s by
    /// default. The client's own [timeout](crate::ClientOptions::with_timeout) runs meanwhile.
    #[must_use]
    pub fn with_connect_timeout(self, patience: Duration) -> Self {
        Self { patience, ..self }
    }

    /// The id that the server knows this client by.
    pub fn id(&self) -> ClientId {
        self.token.client()
    }

    /// Gives `client` what has come. `now` is on the clock that [`Client::advance`] is given.
    pub fn receive(&mut self, client: &mut Client, now: Duration) {
        let last = self.last_received.unwrap_or(now);
        let elapsed = now.saturating_sub(last);
        self.last_received = Some(last.max(now));
        self.connection.update(elapsed);
        let result = self.transport.update(elapsed, &mut self.connection);
        while let Some(packet) = self.connection.receive_message(CHANNEL) {
            client.handle_packet(&packet, now);
        }
        if let Err(error) = result {
            client.end(self.explain(&error));
        } else if self.connection.is_connecting() {
            if self.patience.is_zero() {
                client.end(self.explain_silence());
            }
            // A stall of the game's own, as while it loads, says little about the server.
            self.patience = self.patience.saturating_sub(elapsed.min(Duration::from_secs(1)));
        }
    }

    /// Sends the packets of `client`, and hangs up once it has ended.
    pub fn send(&mut self, client: &mut Client) {
        let mut has_packets = false;
        while self.connection.is_connected()
            && let Some(packet) = client.poll_packet()
        {
            self.connection.send_message(CHANNEL, packet);
            has_packets = true;
        }
        // Each flush costs a datagram of renet's acknowledgements, which nothing needs.
        if has_packets {
            match self.transport.send_packets(&mut self.connection) {
                Err(NetcodeTransportError::IO(_)) | Ok(()) => {} // As good as lost on the way.
                Err(error) => client.end(self.explain(&error)),
            }
        }
        if matches!(client.connection(), Connection::Ended(_)) {
            self.transport.disconnect();
        }
    }

    /// Leaves the game, tells the server, and closes the socket.
    pub fn close(mut self, client: &mut Client) {
        client.disconnect();
        self.send(client);
    }

    /// The recent rate to the server, counted as [the server's](super::UdpServer::bytes_sent_per_second) is.
    pub fn bytes_sent_per_second(&self) -> f64 {
        self.connection.bytes_sent_per_sec()
    }

    fn explain(&self, error: &NetcodeTransportError) -> Disconnect {
        use NetcodeDisconnectReason::*;
        match error {
            NetcodeTransportError::Netcode(NetcodeError::Disconnected(reason)) => match reason {
                ConnectTokenExpired => Disconnect::TokenExpired,
                ConnectionRequestTimedOut | ConnectionResponseTimedOut => self.explain_silence(),
                ConnectionTimedOut => Disconnect::TimedOut,
                ConnectionDenied => Disconnect::Full,
                DisconnectedByClient => Disconnect::Left,
                DisconnectedByServer => Disconnect::Lost,
            },
            NetcodeTransportError::Renet(_) => Disconnect::Malformed,
            _ if self.connection.is_connecting() => Disconnect::NoAnswer,
            _ => Disconnect::Lost,
        }
    }

    /// An expired token is tried all the same, since it may be this machine's clock that is wrong.
    fn explain_silence(&self) -> Disconnect {
        if self.token.has_expired() { Disconnect::TokenExpired } else { Disconnect::NoAnswer }
    }
}

/// A game on one machine opens nothing to the network.
fn local_address_for(server: SocketAddr) -> SocketAddr {
    let ip: IpAddr = match server.ip() {
        IpAddr::V4(ip) if ip.is_loopback() => Ipv4Addr::LOCALHOST.into(),
        IpAddr::V6(ip) if ip.is_loopback() => Ipv6Addr::LOCALHOST.into(),
        IpAddr::V4(_) => Ipv4Addr::UNSPECIFIED.into(),
        IpAddr::V6(_) => Ipv6Addr::UNSPECIFIED.into(),
    };
    SocketAddr::new(ip, 0)
}

impl std::fmt::Debug for UdpClient {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("UdpClient").field("token", &self.token).finish_non_exhaustive()
    }
}
