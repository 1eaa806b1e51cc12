//! Who gets in.
//!
//! Left to itself, netcode admits a used token again from the same address, forgets a token after
//! 2,048 others, and does not say why it refuses one. So each request is examined here first.

use std::collections::HashMap;
use std::net::SocketAddr;
use std::time::Duration;

use renetcode::{NetcodeServer, ServerAuthentication, ServerConfig, ServerResult};

use super::handshake::{self, Pass, Renumberer, Tag};
use super::{Key, PROTOCOL_ID};

/// Two clocks that are this far apart have not merely been read at different moments.
const CLOCK_STEP: Duration = Duration::from_secs(2);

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
    /// The token has opened a connection, or was first shown from another address.
    #[error("the token has been used")]
    Used,
    /// A client with the token's id is connected.
    #[error("a client with that id is connected")]
    IdInUse,
    /// The server has as many clients as it takes.
    #[error("the server is full")]
    Full,
}

/// A token that has been shown, which is remembered until it expires.
struct Shown {
    /// The one address that may use it, until it has.
    holder: Option<SocketAddr>,
    expires: u64,
    /// The same moment by the gate's uptime, so that a clock that leaps and comes back forgets nothing.
    lapses: u64,
}

pub(super) struct Gate {
    pub(super) netcode: NetcodeServer,
    /// Since the last [`update`](Self::update).
    pub(super) refusals: Vec<(SocketAddr, ConnectRefusal)>,
    key: Option<Key>,
    public_addresses: Vec<SocketAddr>,
    shown: HashMap<Tag, Shown>,
    /// Those who have yet to answer a challenge. Netcode keeps the same list, and bounds it.
    challenged: HashMap<SocketAddr, Pass>,
    renumberer: Renumberer,
    /// The system's time. Netcode's own clock only adds up what has elapsed, so it misses a step.
    wall_clock: Duration,
    uptime: Duration,
}

fn new_netcode(
    key: Option<&Key>,
    public_addresses: &[SocketAddr],
    max_clients: usize,
    current_time: Duration,
) -> NetcodeServer {
    NetcodeServer::new(ServerConfig {
        current_time,
        max_clients,
        protocol_id: PROTOCOL_ID,
        public_addresses: public_addresses.into(),
        authentication: key.map_or(ServerAuthentication::Unsecure, |&Key(private_key)| {
            ServerAuthentication::Secure { private_key }
        }),
    })
}

impl Gate {
    pub(super) fn new(
        key: Option<Key>,
        public_addresses: Vec<SocketAddr>,
        max_clients: usize,
        wall_clock: Duration,
    ) -> Self {
        let netcode = new_netcode(key.as_ref(), &public_addresses, max_clients, wall_clock);
        let ((refusals, shown, challenged, uptime), renumberer) =
            (Default::default(), Renumberer::new());
        Self {
            netcode,
            refusals,
            key,
            public_addresses,
            shown,
            challenged,
            renumberer,
            wall_clock,
            uptime,
        }
    }

    pub(super) fn has_key(&self) -> bool {
        self.key.is_some()
    }

    pub(super) fn update(&mut self, elapsed: Duration, wall_clock: Duration) {
        let before = self.netcode.current_time().as_secs();
        self.netcode.update(elapsed);
        self.refusals.clear();
        (self.wall_clock, self.uptime) = (wall_clock, self.uptime + elapsed);
        // Netcode's clock cannot be set, and a jump in it would time out every client.
        let has_stepped = self.netcode.current_time().abs_diff(wall_clock) > CLOCK_STEP;
        if has_stepped && self.netcode.connected_clients() == 0 {
            let (key, max_clients) = (self.key.as_ref(), self.netcode.max_clients());
            self.netcode = new_netcode(key, &self.public_addresses, max_clients, wall_clock);
            self.challenged.clear();
        }
        let now = self.netcode.current_time().as_secs();
        if now != before {
            self.shown
                .retain(|_, shown| now <= shown.expires || self.uptime.as_secs() <= shown.lapses);
            self.challenged.retain(|_, pass| now <= pass.expires);
        }
    }

    /// Passes a datagram on to netcode, unless its sender is refused.
    pub(super) fn process<'a>(
        &mut self,
        from: SocketAddr,
        datagram: &'a mut [u8],
    ) -> ServerResult<'a, '_> {
        let pass = if handshake::is_request(datagram) {
            match self.examine(from, datagram) {
                Ok(Some(pass)) => pass,
                Ok(None) => return ServerResult::None,
                Err(refusal) => return self.refuse(from, refusal),
            }
        } else if let Some(pass) = self.challenged.get(&from) {
            pass.clone()
        } else {
            return self.netcode.process_packet(from, datagram);
        };
        // Netcode checks the id in the challenge that comes back, which may be another token's.
        if self.netcode.is_client_connected(pass.client) {
            return self.refuse(from, ConnectRefusal::IdInUse);
        }
        match self.netcode.process_packet(from, datagram) {
            ServerResult::PacketToSend { addr, payload } => {
                let is_denial = handshake::is_denial(payload);
                let reply = self.renumberer.renumber(payload, &pass);
                if is_denial {
                    self.challenged.remove(&from);
                    self.refusals.push((from, ConnectRefusal::Full));
                } else {
                    self.challenged.insert(from, pass);
                }
                reply.map_or(ServerResult::None, |payload| ServerResult::PacketToSend {
                    addr,
                    payload,
                })
            }
            connected @ ServerResult::ClientConnected { .. } => {
                self.challenged.remove(&from);
                self.shown.entry(pass.tag).and_modify(|shown| shown.holder = None);
                connected
            }
            other => other,
        }
    }

    /// Gives no pass for a request that is best ignored.
    fn examine(
        &mut self,
        from: SocketAddr,
        request: &[u8],
    ) -> Result<Option<Pass>, ConnectRefusal> {
        let key = self.key.as_ref().unwrap_or(&Key::INSECURE);
        let pass = Pass::open(request, key).ok_or(ConnectRefusal::OtherKey)?;
        let is_straggler = self.netcode.client_addr(pass.client) == Some(from);
        // Netcode would go on expecting the keys of the first token from that address.
        let is_second = self.challenged.get(&from).is_some_and(|first| first.tag != pass.tag);
        if is_straggler || is_second {
            return Ok(None);
        }
        let now = self.wall_clock.max(self.netcode.current_time()).as_secs();
        if now >= pass.expires {
            return Err(ConnectRefusal::Expired);
        }
        // Where anyone can make tokens, remembering them would only fill memory.
        if self.key.is_some() {
            if !pass.servers.iter().any(|server| self.public_addresses.contains(server)) {
                return Err(ConnectRefusal::OtherAddress);
            }
            let lapses = self.uptime.as_secs().saturating_add(pass.expires - now);
            let first_time = Shown { holder: Some(from), expires: pass.expires, lapses };
            if self.shown.entry(pass.tag).or_insert(first_time).holder != Some(from) {
                return Err(ConnectRefusal::Used);
            }
        }
        Ok(Some(pass))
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
