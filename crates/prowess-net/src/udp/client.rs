use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::time::Duration;

use renetcode::{ClientAuthentication, DisconnectReason, NetcodeClient};

use super::socket::Socket;
use super::wire::Channel;
use super::{Token, Traffic, UdpError, unix_time};
use crate::{Client, ClientId, Connection, Disconnect};

/// A socket for a [`Client`]. Once a frame: [`receive`](Self::receive), advance, [`send`](Self::send).
///
/// If it is refused or fails, it ends the client, whose [`connection`](Client::connection) says why.
pub struct UdpClient {
    socket: Socket,
    netcode: NetcodeClient,
    channel: Channel,
    token: Token,
    /// How much longer it waits for the server to admit it.
    connect_timeout: Duration,
    last_received: Option<Duration>,
}

impl UdpClient {
    /// Starts to connect to the secure server that `token` names.
    pub fn connect(token: Token) -> Result<Self, UdpError> {
        let authentication =
            ClientAuthentication::Secure { connect_token: (*token.sealed).clone() };
        Ok(Self {
            socket: Socket::bind(local_address_for(token.server()), 1)?,
            netcode: NetcodeClient::new(unix_time(), authentication).or(Err(UdpError::BadToken))?,
            channel: Channel::new(),
            token,
            connect_timeout: Duration::from_secs(5),
            last_received: None,
        })
    }

    /// Starts to connect to an [insecure](super::UdpOptions::insecure) server, under a random id.
    pub fn connect_insecure(server: SocketAddr) -> Result<Self, UdpError> {
        Self::connect(Token::for_anyone(None, server)?)
    }

    /// Sets how long it waits to be admitted before it ends with [`Disconnect::NoAnswer`]: 5 s by
    /// default. The client's own [timeout](crate::ClientOptions::with_timeout) runs meanwhile.
    #[must_use]
    pub fn with_connect_timeout(self, connect_timeout: Duration) -> Self {
        Self { connect_timeout, ..self }
    }

    /// The id that the server knows this client by.
    pub fn id(&self) -> ClientId {
        self.token.client()
    }

    /// The address that it dials.
    pub fn server_address(&self) -> SocketAddr {
        self.token.server()
    }

    /// Passes the received packets to `client`. `now` is on the clock that [`Client::advance`] is
    /// given.
    pub fn receive(&mut self, client: &mut Client, now: Duration) {
        // Netcode logs an error each time that it is updated after its end.
        if let Some(reason) = self.netcode.disconnect_reason() {
            return client.end(self.explain(reason));
        }
        let last = self.last_received.unwrap_or(now);
        let elapsed = now.saturating_sub(last);
        self.last_received = Some(last.max(now));
        let Self { socket, netcode, channel, .. } = self;
        channel.update(elapsed);
        if let Some((datagram, to)) = netcode.update(elapsed) {
            socket.send(datagram, to.into());
        }
        let result = socket.receive(|_, datagram, from| {
            if from.remote == netcode.server_addr()
                && let Some(payload) = netcode.process_packet(datagram)
                && let Err(reason) =
                    channel.unpack(payload, |packet| client.handle_packet(packet, now))
            {
                client.end(reason);
            }
        });
        if let Some(reason) = self.netcode.disconnect_reason() {
            client.end(self.explain(reason));
        } else if result.is_err() {
            client.end(Disconnect::Lost);
        } else if self.netcode.is_connecting() {
            if self.connect_timeout.is_zero() {
                client.end(self.explain_silence());
            }
            // A stall of the game's own, as while it loads, says little about the server.
            self.connect_timeout =
                self.connect_timeout.saturating_sub(elapsed.min(Duration::from_secs(1)));
        }
    }

    /// Sends the packets of `client`, and disconnects once it has ended.
    pub fn send(&mut self, client: &mut Client) {
        if self.netcode.is_connected() {
            std::iter::from_fn(|| client.poll_packet())
                .for_each(|packet| self.channel.push(packet));
        }
        for payload in self.channel.flush() {
            if let Ok((to, datagram)) = self.netcode.generate_payload_packet(&payload) {
                self.socket.send(datagram, to.into());
            }
        }
        if matches!(client.connection(), Connection::Ended(_))
            && !self.netcode.is_disconnected()
            && let Ok((to, datagram)) = self.netcode.disconnect()
        {
            self.socket.send(datagram, to.into());
        }
    }

    /// Leaves the game, tells the server, and closes the socket.
    pub fn close(mut self, client: &mut Client) {
        client.disconnect();
        self.send(client);
    }

    /// All that has passed through the socket.
    pub fn traffic(&self) -> Traffic {
        self.socket.traffic
    }

    fn explain(&self, reason: DisconnectReason) -> Disconnect {
        use DisconnectReason::*;
        match reason {
            ConnectTokenExpired => Disconnect::TokenExpired,
            ConnectionRequestTimedOut | ConnectionResponseTimedOut => self.explain_silence(),
            ConnectionTimedOut => Disconnect::TimedOut,
            ConnectionDenied => Disconnect::Full,
            DisconnectedByClient => Disconnect::Left,
            DisconnectedByServer => Disconnect::Lost,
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
