use serde::{Deserialize, Serialize};

/// Why a connection ended.
// The first variant must keep its place and shape, so that every version can read it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[non_exhaustive]
pub enum Disconnect {
    /// The two sides were built with versions of `prowess-net` that cannot talk to each other.
    #[error("the server speaks protocol {server} and the client {client}: update the older one")]
    OtherProtocol {
        /// The server's version.
        server: u32,
        /// The client's version.
        client: u32,
    },
    /// The two sides have different [fingerprints](prowess::Content::fingerprint).
    #[error(
        "the server and the client have different content, registrations or versions of Prowess \
         (fingerprints {server:016x} and {client:016x})"
    )]
    #[non_exhaustive]
    OtherContent {
        /// The server's fingerprint.
        server: u64,
        /// The client's fingerprint.
        client: u64,
    },
    /// A packet was invalid.
    #[error("a packet was malformed")]
    Malformed,
    /// A packet was longer than [`MAX_PACKET`](crate::MAX_PACKET).
    #[error("a packet was too large")]
    Oversized,
    /// The client sent more packets or more input than any honest one does.
    #[error("the client sent too much")]
    Flooding,
    /// The other side stopped sending, or stopped acknowledging.
    #[error("the connection timed out")]
    TimedOut,
    /// The client chose to leave, or its transport reported it gone.
    #[error("the client left")]
    Left,
    /// The game on the server removed the client.
    #[error("the server removed the client")]
    Kicked,
    /// The server is stopping.
    #[error("the server is shutting down")]
    Shutdown,
    /// The server has reached its limit on clients.
    #[error("the server is full")]
    Full,
    /// The server never replied. It gives no reason to a client that it cannot trust.
    #[error(
        "the server did not answer: it is not running at that address, the connect token is \
         missing, already used, older than the server, or made for another key or address, the \
         server's clock is behind the token's, or an earlier connection \
         with the same id has yet to time out"
    )]
    NoAnswer,
    /// The connect token ran out before the server accepted it.
    #[error("the connect token has expired: ask for a new one")]
    TokenExpired,
    /// The transport failed, or the other side closed it without saying why.
    #[error("the connection was lost")]
    Lost,
    /// The server has [reloaded](crate::Server::reload) its content. Join again with the same.
    #[error("the server has reloaded its content: join again with the same content")]
    Reloaded,
    /// The two sides have declared different [`HostTypes`](prowess::host::HostTypes).
    #[error(
        "the server and the client predict different components or inputs: register the same on both"
    )]
    OtherHostTypes,
}
