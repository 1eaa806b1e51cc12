//! Server authority, replication and client prediction for [`prowess`].

#![forbid(unsafe_code)]

mod client;
mod disconnect;
mod link;
mod protocol;
#[cfg(feature = "scenario")]
pub mod scenario;
mod server;
mod session;
#[cfg(feature = "renet")]
pub mod udp;

pub use client::{
    Client, ClientOptions, ClientStats, Connection, Interpolate, Sample, SubmitError,
};
pub use disconnect::Disconnect;
pub use link::{BadConditions, Conditions, Link};
pub use protocol::{ClientId, MAX_PACKET};
pub use server::{ControlError, Mode, Peer, PeerStats, Server, ServerEvent, ServerOptions};
pub use session::Session;
