//! Real UDP, through `renet` and its netcode layer, `renetcode`.
//!
//! A [`UdpServer`] carries the packets of a [`Server`](crate::Server), and a [`UdpClient`] those
//! of a [`Client`](crate::Client). On both sides, `receive` before the step and `send` after it.
//! Neither blocks.
//!
//! A secure server admits only clients that bring a [`Token`] made with its [`Key`], and encrypts
//! their packets. `examples/loopback.rs` is a whole game in three processes.

#[cfg(feature = "clap")]
pub mod access;
mod admission;
#[cfg(test)]
mod admission_tests;
mod arrival;
mod client;
mod credentials;
mod handshake;
mod server;
mod socket;
mod wire;

use std::net::SocketAddr;
use std::time::{Duration, SystemTime};

pub use admission::ConnectRefusal;
pub use arrival::Arrival;
pub use client::UdpClient;
pub use credentials::{Key, Token};
pub use server::{UdpOptions, UdpServer};
pub use socket::Traffic;

/// Why a socket, a key or a token could not be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum UdpError {
    /// The address is taken, or is not this machine's.
    #[error("cannot open a UDP socket at {address}: {cause}")]
    #[non_exhaustive]
    Bind {
        /// The address.
        address: SocketAddr,
        /// What the operating system said.
        cause: std::io::Error,
    },
    /// An open socket failed.
    #[error("the UDP socket failed: {0}")]
    Socket(#[from] std::io::Error),
    /// Tokens name the address that clients dial, which a secure server must therefore know.
    #[error("a secure server that listens on {0} needs to be told its public address")]
    NoPublicAddress(SocketAddr),
    /// A public address is a wildcard, or has no port.
    #[error("no client can dial {0}: a public address needs a real IP address and port")]
    BadPublicAddress(SocketAddr),
    /// The limit on clients is 0, or is above [`UdpOptions::MAX_CLIENTS`].
    #[error("a server takes from 1 to {most} clients, not {0}", most = UdpOptions::MAX_CLIENTS)]
    BadClientLimit(usize),
    /// The text is not a [`Key`].
    #[error("a key is 64 hexadecimal digits")]
    BadKey,
    /// The bytes or the text are not a [`Token`].
    #[error("this is not a connect token, or not the whole of one")]
    BadToken,
}

/// The same for every version, so that a mismatch reaches `Hello`, which can explain it.
const PROTOCOL_ID: u64 = u64::from_le_bytes(*b"prowess\0");

fn unix_time() -> Duration {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}
