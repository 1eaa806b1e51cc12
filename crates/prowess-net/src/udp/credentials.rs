//! The server's key, and the connect tokens that are made with it.

use std::fmt;
use std::net::SocketAddr;
use std::str::FromStr;
use std::time::Duration;

use renetcode::{ConnectToken, NETCODE_KEY_BYTES, generate_random_bytes};

use super::{PROTOCOL_ID, UdpError, handshake, unix_time};
use crate::ClientId;

/// The secret that a server shares with whatever issues its [`Token`]s, and never with a client.
///
/// It parses from 64 hexadecimal digits. `Debug` does not show it.
#[derive(Clone)]
pub struct Key(pub(super) [u8; NETCODE_KEY_BYTES]);

impl Key {
    /// What an insecure server takes tokens to be made with.
    pub(super) const INSECURE: Self = Self([0; NETCODE_KEY_BYTES]);

    /// A new key, from the operating system's randomness.
    pub fn generate() -> Self {
        Self(generate_random_bytes())
    }

    /// The secret itself, as text that parses back.
    pub fn to_hex(&self) -> String {
        hex::encode(self.0)
    }
}

impl From<[u8; 32]> for Key {
    fn from(bytes: [u8; 32]) -> Self {
        Self(bytes)
    }
}

impl FromStr for Key {
    type Err = UdpError;

    fn from_str(text: &str) -> Result<Self, UdpError> {
        hex::FromHex::from_hex(text.trim()).map(Self).or(Err(UdpError::BadKey))
    }
}

impl fmt::Debug for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Key").finish_non_exhaustive()
    }
}

/// A connect token: it admits one client to one server, for one connection.
///
/// It belongs to the first socket that sends it, so each attempt to connect needs a new one.
/// It holds the keys of that connection, so hand it over privately, as in the reply to an HTTPS
/// login. It parses from the text of [`to_hex`](Self::to_hex). `Debug` shows nothing secret.
#[derive(Clone, PartialEq, Eq)]
pub struct Token {
    pub(super) sealed: Box<ConnectToken>,
    server: SocketAddr,
}

impl Token {
    /// Longer than a `Server` ever waits, so that it is the one to notice silence and say so.
    pub(super) const TRANSPORT_TIMEOUT_SECONDS: u8 = 35;

    /// Lets `client` start a connection within `lifetime`, counted in whole seconds, to the server
    /// that has `key` and the public address `server`. The connection may outlast it.
    ///
    /// The server must be listening already: it refuses a token that is older than itself.
    pub fn issue(
        key: &Key,
        client: ClientId,
        server: SocketAddr,
        lifetime: Duration,
    ) -> Result<Self, UdpError> {
        Self::issue_at(unix_time(), key, client, server, lifetime)
    }

    pub(super) fn issue_at(
        now: Duration,
        key: &Key,
        client: ClientId,
        server: SocketAddr,
        lifetime: Duration,
    ) -> Result<Self, UdpError> {
        let sealed = ConnectToken::generate(
            now,
            PROTOCOL_ID,
            lifetime.as_secs().min(u32::MAX.into()),
            client.0,
            Self::TRANSPORT_TIMEOUT_SECONDS.into(),
            vec![server],
            Some(&handshake::stamp(now)),
            &key.0,
        );
        Ok(Self { sealed: Box::new(sealed.or(Err(UdpError::BadToken))?), server })
    }

    /// With a random id, since a server refuses one that it still takes to be connected.
    pub(super) fn for_anyone(key: Option<&Key>, server: SocketAddr) -> Result<Self, UdpError> {
        let client = ClientId(u64::from_le_bytes(generate_random_bytes()));
        match key {
            Some(key) => Self::issue(key, client, server, Duration::from_secs(60)),
            // A long lifetime tolerates a wrong clock.
            None => Self::issue(&Key::INSECURE, client, server, Duration::MAX),
        }
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote. Only the server can tell if it is genuine.
    pub fn from_bytes(mut bytes: &[u8]) -> Result<Self, UdpError> {
        let sealed = ConnectToken::read(&mut bytes).or(Err(UdpError::BadToken))?;
        // The transport would panic on a token with no address, or one that ends before it starts.
        let is_valid = bytes.is_empty()
            && sealed.protocol_id == PROTOCOL_ID
            && sealed.create_timestamp <= sealed.expire_timestamp;
        match sealed.server_addresses {
            [Some(server), ..] if is_valid => Ok(Self { sealed: Box::new(sealed), server }),
            _ => Err(UdpError::BadToken),
        }
    }

    /// The token as about 1,200 bytes.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        let _a_vec_takes_everything = self.sealed.write(&mut bytes);
        bytes
    }

    /// The token as one line of text.
    pub fn to_hex(&self) -> String {
        hex::encode(self.to_bytes())
    }

    /// The id that the server will know the client by.
    pub fn client(&self) -> ClientId {
        ClientId(self.sealed.client_id)
    }

    /// The address that the client will dial.
    pub fn server(&self) -> SocketAddr {
        self.server
    }

    /// Whether its lifetime is over by this machine's clock. The server goes by its own.
    pub fn has_expired(&self) -> bool {
        unix_time().as_secs() >= self.sealed.expire_timestamp
    }
}

impl FromStr for Token {
    type Err = UdpError;

    fn from_str(text: &str) -> Result<Self, UdpError> {
        Self::from_bytes(&hex::decode(text.trim()).or(Err(UdpError::BadToken))?)
    }
}

impl fmt::Debug for Token {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Token");
        fields.field("client", &self.client()).field("server", &self.server).finish_non_exhaustive()
    }
}
