use serde::{Deserialize, Serialize};

use crate::{ClientId, Disconnect, Server};

/// A transport event for one client of a [`Server`]. The same arrivals before the same ticks give
/// the same results, so these are all that a recording needs of the network.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Arrival<'a> {
    /// It has connected.
    Connected,
    /// It has sent this, which is no longer encrypted.
    Packet(&'a [u8]),
    /// It is gone.
    Disconnected(Disconnect),
}

impl Arrival<'_> {
    /// Makes the matching call on `server`.
    pub fn deliver(self, client: ClientId, server: &mut Server) {
        match self {
            Self::Connected => server.connect(client),
            Self::Packet(packet) => server.handle_packet(client, packet),
            Self::Disconnected(reason) => server.disconnect(client, reason),
        }
    }
}
