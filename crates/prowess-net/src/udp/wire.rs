//! What both sides share between netcode's encryption and renet's channel.
//!
//! `renet_netcode` would join those two to a socket, but it passes on datagrams that make them
//! panic, and spends a datagram on acknowledgements for each one of data.

use renet::{ChannelConfig, ConnectionConfig, RenetClient, SendType};
use renetcode::NETCODE_MAX_PACKET_BYTES;

use crate::Disconnect;

/// The first byte gives the length of the sequence number, which netcode trusts before it has
/// authenticated anything. No honest count needs all eight bytes.
pub(super) fn is_well_formed(datagram: &[u8]) -> bool {
    const TAG_BYTES: usize = 16;
    datagram.first().map(|prefix| usize::from(prefix >> 4)).is_some_and(|sequence_bytes| {
        let lengths = 1 + sequence_bytes + TAG_BYTES..=NETCODE_MAX_PACKET_BYTES;
        sequence_bytes < 8 && lengths.contains(&datagram.len())
    })
}

/// One unreliable renet channel, which packs the protocol's packets into as few datagrams as hold
/// them. The protocol does its own resending, ordering and pacing.
pub(super) struct Channel {
    /// It receives nothing, so it has nothing to acknowledge.
    outgoing: RenetClient,
    incoming: RenetClient,
}

impl Channel {
    const ID: u8 = 0;
    const BUFFER_BYTES: usize = 1 << 20;
    /// The first byte of the one kind of renet packet that an honest peer sends. No other may reach
    /// renet, which panics on a slice whose index is out of range.
    const UNRELIABLE_MESSAGES: u8 = 1;

    pub(super) fn new() -> Self {
        let channels = vec![ChannelConfig {
            channel_id: Self::ID,
            max_memory_usage_bytes: Self::BUFFER_BYTES,
            send_type: SendType::Unreliable,
        }];
        let config = ConnectionConfig {
            available_bytes_per_tick: Self::BUFFER_BYTES as u64,
            server_channels_config: channels.clone(),
            client_channels_config: channels,
        };
        Self { outgoing: RenetClient::new(config.clone()), incoming: RenetClient::new(config) }
    }

    /// Lets renet forget what it sent a while ago.
    pub(super) fn update(&mut self, elapsed: std::time::Duration) {
        self.outgoing.update(elapsed);
    }

    pub(super) fn push(&mut self, packet: Vec<u8>) {
        self.outgoing.send_message(Self::ID, packet);
    }

    /// What has been pushed, as the payloads of datagrams.
    pub(super) fn flush(&mut self) -> Vec<Vec<u8>> {
        self.outgoing.get_packets_to_send()
    }

    /// Hands over the packets in a datagram's payload.
    pub(super) fn unpack(
        &mut self,
        payload: &[u8],
        mut handle: impl FnMut(&[u8]),
    ) -> Result<(), Disconnect> {
        if payload.first() != Some(&Self::UNRELIABLE_MESSAGES) {
            return Err(Disconnect::Malformed);
        }
        self.incoming.process_packet(payload);
        while let Some(packet) = self.incoming.receive_message(Self::ID) {
            handle(&packet);
        }
        if self.incoming.is_disconnected() { Err(Disconnect::Malformed) } else { Ok(()) }
    }
}
