//! Admission: which connection requests the server accepts.
//!
//! Left to itself, netcode admits a used token again from the same address, forgets a token after
//! 2,048 others or a restart, and does not say why it refuses one. So each request is examined here
//! first. Netcode's clock cannot be set, so it counts uptime, and expiry is judged here too.

use std::collections::HashMap;
use std::net::SocketAddr;
use std::time::Duration;

use renetcode::{NetcodeServer, ServerAuthentication, ServerConfig, ServerResult};

use super::handshake::{self, PrivateToken, ReplyReencryptor, Tag};
use super::{Key, PROTOCOL_ID, Token};

/// A larger gap between uptime and the system clock means that the system clock was set.
const CLOCK_STEP: Duration = Duration::from_secs(2);
/// How long a used token is remembered past its expiry, in case the clock is set back.
const SECONDS_PAST_EXPIRY: u64 = 24 * 60 * 60;

/// Why a [`UdpServer`](super::UdpServer) refused a request to connect. Only `Full` is told to the client.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
#[non_exhaustive]
pub enum ConnectRefusal {
    /// The token was not made with the server's key, or has been changed.
    #[error("the token was not made with this server's key")]
    OtherKey,
    /// The token names none of the server's public addresses.
    #[error("the token is for another address")]
    OtherAddress,
    /// The token's lifetime is over, by the server's clock.
    #[error("the token has expired")]
    Expired,
    /// The token has opened a connection, or was first sent from another address.
    #[error("the token has been used")]
    Used,
    /// The token was issued before the server started, so an earlier one may have admitted it.
    #[error("the token was issued before the server started")]
    BeforeStart,
    /// The token's time of issue is still to come by the server's clock, which is behind the
    /// issuer's. It is good once that time has come.
    #[error("the token was issued later than the server's present time")]
    Early,
    /// A client with the token's id is connected.
    #[error("a client with that id is connected")]
    IdInUse,
    /// The server has reached its limit on clients.
    #[error("the server is full")]
    Full,
}

/// A token that the server has seen in a request.
struct SeenToken {
    /// The only address that may use it. `None` once it is used.
    holder: Option<SocketAddr>,
    expires: u64,
    /// When it may be forgotten, in seconds of uptime.
    forget_at: u64,
}

/// A client that has yet to answer its challenge.
struct Handshake {
    token: PrivateToken,
    /// In seconds of uptime.
    deadline: u64,
}

pub(super) struct Admission {
    pub(super) netcode: NetcodeServer,
    /// Since the last [`update`](Self::update).
    pub(super) refusals: Vec<(SocketAddr, ConnectRefusal)>,
    key: Option<Key>,
    public_addresses: Vec<SocketAddr>,
    seen: HashMap<Tag, SeenToken>,
    /// Netcode keeps the same list, and bounds it.
    handshakes: HashMap<SocketAddr, Handshake>,
    reencryptor: ReplyReencryptor,
    /// The system's time.
    wall_clock: Duration,
    /// When it started, by the system's clock as that is now set.
    start: Duration,
}

impl Admission {
    pub(super) fn new(
        key: Option<Key>,
        public_addresses: Vec<SocketAddr>,
        max_clients: usize,
        wall_clock: Duration,
    ) -> Self {
        let netcode = NetcodeServer::new(ServerConfig {
            current_time: Duration::ZERO,
            max_clients,
            protocol_id: PROTOCOL_ID,
            public_addresses: public_addresses.clone(),
            authentication: key.as_ref().map_or(ServerAuthentication::Unsecure, |key| {
                ServerAuthentication::Secure { private_key: key.0 }
            }),
        });
        Self {
            netcode,
            refusals: Vec::new(),
            key,
            public_addresses,
            seen: HashMap::new(),
            handshakes: HashMap::new(),
            reencryptor: ReplyReencryptor::new(),
            wall_clock,
            start: wall_clock,
        }
    }

    pub(super) fn has_key(&self) -> bool {
        self.key.is_some()
    }

    fn uptime_seconds(&self) -> u64 {
        self.netcode.current_time().as_secs()
    }

    pub(super) fn update(&mut self, elapsed: Duration, wall_clock: Duration) {
        let before = self.uptime_seconds();
        self.netcode.update(elapsed);
        self.refusals.clear();
        self.wall_clock = wall_clock;
        let start = wall_clock.saturating_sub(self.netcode.current_time());
        if start.abs_diff(self.start) > CLOCK_STEP {
            self.start = start;
        }
        let uptime = self.uptime_seconds();
        if uptime != before {
            let now = wall_clock.as_secs();
            self.seen.retain(|_, seen| now <= seen.expires || uptime <= seen.forget_at);
            self.handshakes.retain(|_, handshake| uptime <= handshake.deadline);
        }
    }

    /// Whether a datagram could be part of a handshake.
    pub(super) fn expects(&self, from: SocketAddr, datagram: &[u8]) -> bool {
        handshake::is_request(datagram) || self.handshakes.contains_key(&from)
    }

    /// Passes a datagram on to netcode, unless its sender is refused.
    pub(super) fn process<'a>(
        &mut self,
        from: SocketAddr,
        datagram: &'a mut [u8],
    ) -> ServerResult<'a, '_> {
        if handshake::is_request(datagram) {
            return match self.check_request(from, datagram) {
                Ok(Some(token)) => self.challenge(from, token).unwrap_or(ServerResult::None),
                Ok(None) => ServerResult::None,
                Err(refusal) => self.refuse(from, refusal),
            };
        }
        let Some(Handshake { token, .. }) = self.handshakes.get(&from) else {
            return self.netcode.process_packet(from, datagram);
        };
        // Netcode checks the id in the challenge that comes back, which may be another token's.
        if self.netcode.is_client_connected(token.client) {
            return self.refuse(from, ConnectRefusal::IdInUse);
        }
        match self.netcode.process_packet(from, datagram) {
            // Its only other reply is a denial.
            ServerResult::PacketToSend { addr, payload } => {
                let reply = self.reencryptor.reencrypt(payload, token);
                self.handshakes.remove(&from);
                self.refusals.push((from, ConnectRefusal::Full));
                reply.map_or(ServerResult::None, |payload| ServerResult::PacketToSend {
                    addr,
                    payload,
                })
            }
            connected @ ServerResult::ClientConnected { .. } => {
                self.seen.entry(token.tag).and_modify(|seen| seen.holder = None);
                self.handshakes.remove(&from);
                connected
            }
            other => other,
        }
    }

    /// Answers a good request, in place of any other token's handshake from that address.
    fn challenge(
        &mut self,
        from: SocketAddr,
        token: PrivateToken,
    ) -> Option<ServerResult<'static, '_>> {
        let earlier = self.handshakes.get(&from);
        let same = earlier.filter(|earlier| earlier.token.tag == token.tag);
        let fresh = self.uptime_seconds() + u64::from(Token::TRANSPORT_TIMEOUT_SECONDS);
        // Netcode keeps a handshake until its token expires, so it is given a copy that expires
        // soon.
        let deadline = same.map_or(fresh, |same| same.deadline);
        let mut request =
            token.request_until(deadline, self.key.as_ref().unwrap_or(&Key::INSECURE))?;
        if let Some(abandoned) = earlier.filter(|_| same.is_none()) {
            // So that a late copy of its request does not take the address back.
            self.seen.entry(abandoned.token.tag).and_modify(|seen| seen.holder = None);
            // Netcode drops a handshake's keys only when it denies that address for lack of room.
            let max_clients = self.netcode.max_clients();
            self.netcode.set_max_clients(0);
            self.netcode.process_packet(from, &mut request.clone());
            self.netcode.set_max_clients(max_clients);
            self.handshakes.remove(&from);
        }
        let ServerResult::PacketToSend { addr, payload } =
            self.netcode.process_packet(from, &mut request)
        else {
            return None;
        };
        let is_denial = handshake::is_denial(payload);
        let reply = self.reencryptor.reencrypt(payload, &token);
        if is_denial {
            self.handshakes.remove(&from);
            self.refusals.push((from, ConnectRefusal::Full));
        } else {
            self.handshakes.insert(from, Handshake { token, deadline });
        }
        Some(ServerResult::PacketToSend { addr, payload: reply? })
    }

    /// Returns `Ok(None)` for a request that should be ignored.
    fn check_request(
        &mut self,
        from: SocketAddr,
        request: &[u8],
    ) -> Result<Option<PrivateToken>, ConnectRefusal> {
        let key = self.key.as_ref().unwrap_or(&Key::INSECURE);
        let token = PrivateToken::open(request, key).ok_or(ConnectRefusal::OtherKey)?;
        let connected_from = self.netcode.client_addr(token.client);
        if connected_from == Some(from) {
            return Ok(None);
        }
        if self.wall_clock.as_secs() >= token.expires {
            return Err(ConnectRefusal::Expired);
        }
        // Where anyone can make tokens, remembering them would only fill memory.
        if self.key.is_some() {
            if !token.servers.iter().any(|server| self.public_addresses.contains(server)) {
                return Err(ConnectRefusal::OtherAddress);
            }
            self.claim(from, &token)?;
        }
        connected_from.map_or(Ok(Some(token)), |_| Err(ConnectRefusal::IdInUse))
    }

    /// Reserves a token for the first address that sends it.
    ///
    /// No server admits a token before its time of issue, or one from before its own start. So
    /// two that follow each other never admit the same one, whatever the issuer's clock says.
    fn claim(&mut self, from: SocketAddr, token: &PrivateToken) -> Result<(), ConnectRefusal> {
        match token.issued {
            Some(issued) if issued.as_micros() < self.start.as_micros() => {
                return Err(ConnectRefusal::BeforeStart);
            }
            Some(issued) if issued > self.wall_clock => return Err(ConnectRefusal::Early),
            _ => {}
        }
        let seconds_left = token.expires - self.wall_clock.as_secs();
        let forget_at = seconds_left.saturating_add(self.uptime_seconds() + SECONDS_PAST_EXPIRY);
        let first_time = SeenToken { holder: Some(from), expires: token.expires, forget_at };
        let holder = self.seen.entry(token.tag).or_insert(first_time).holder;
        if holder == Some(from) { Ok(()) } else { Err(ConnectRefusal::Used) }
    }

    fn refuse(
        &mut self,
        from: SocketAddr,
        refusal: ConnectRefusal,
    ) -> ServerResult<'static, 'static> {
        self.refusals.push((from, refusal));
        ServerResult::None
    }
}
