//! Multiplayer over [`prowess_net`].
//!
//! Add a plugin for each part that the app may play, after [`ProwessPlugin`](crate::ProwessPlugin).
//! Each does nothing until the [`Simulation`](crate::Simulation) is of its kind. A transport moves
//! packets in [`Receive`](crate::FrameSystems::Receive) and [`Send`](crate::FrameSystems::Send).

mod client;
mod server;
mod test_network;
#[cfg(feature = "udp")]
mod udp;

pub use client::{ClientPlugin, ConnectionChanged, Controlled};
pub use server::{ClientJoined, ClientLeft, ControlledBy, ServerPlugin};
pub use test_network::TestNetwork;
#[cfg(feature = "udp")]
pub use udp::{UdpConnection, UdpHost};
