//! What both sides share between a socket, netcode's encryption and renet's channel.
//!
//! `renet_netcode` would join those three, but it passes on datagrams that make the other two
//! panic, and spends a datagram on acknowledgements for each one of data.

use std::io::{self, ErrorKind};
use std::net::{SocketAddr, UdpSocket};

use renet::{ChannelConfig, ConnectionConfig, RenetClient, SendType};
use renetcode::NETCODE_MAX_PACKET_BYTES;

use super::UdpError;
use crate::Disconnect;

/// What has passed through a socket. Bytes include the headers of renet, of encryption, and of UDP and IP.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Traffic {
    /// Datagrams that the system took.
    pub datagrams_sent: u64,
    /// Their bytes.
    pub bytes_sent: u64,
    /// Datagrams that came, whether or not they made sense.
    pub datagrams_received: u64,
    /// Their bytes.
    pub bytes_received: u64,
}

fn with_headers(length: usize, peer: SocketAddr) -> u64 {
    length as u64 + if peer.is_ipv4() { 28 } else { 48 }
}

/// A socket that never blocks.
pub(super) struct Socket {
    socket: UdpSocket,
    pub(super) traffic: Traffic,
}

impl Socket {
    pub(super) fn bind(address: SocketAddr) -> Result<Self, UdpError> {
        let socket = UdpSocket::bind(address).map_err(|cause| UdpError::Bind { address, cause })?;
        socket.set_nonblocking(true)?;
        Ok(Self { socket, traffic: Traffic::default() })
    }

    pub(super) fn address(&self) -> io::Result<SocketAddr> {
        self.socket.local_addr()
    }

    /// A datagram that the system will not take is as good as lost on the way.
    pub(super) fn send(&mut self, datagram: &[u8], to: SocketAddr) {
        if let Ok(length) = self.socket.send_to(datagram, to) {
            self.traffic.datagrams_sent += 1;
            self.traffic.bytes_sent += with_headers(length, to);
        }
    }

    /// Hands over the datagrams that have come, if netcode can safely be given them.
    pub(super) fn receive(
        &mut self,
        mut handle: impl FnMut(&mut Self, &mut [u8], SocketAddr),
    ) -> io::Result<()> {
        /// A flood must not keep the game from its tick.
        const MOST_DATAGRAMS: usize = 1 << 14;
        // Windows fails the read of a datagram that overflows the buffer, so none may.
        let mut buffer = [0; u16::MAX as usize];
        for _ in 0..MOST_DATAGRAMS {
            match self.socket.recv_from(&mut buffer) {
                Ok((length, from)) => {
                    self.traffic.datagrams_received += 1;
                    self.traffic.bytes_received += with_headers(length, from);
                    if is_well_formed(&buffer[..length]) {
                        handle(self, &mut buffer[..length], from);
                    }
                }
                Err(error) => match error.kind() {
                    ErrorKind::WouldBlock => break,
                    ErrorKind::Interrupted | ErrorKind::ConnectionReset => {}
                    _ => return Err(error),
                },
            }
        }
        Ok(())
    }
}

/// The first byte gives the length of the sequence number, which netcode trusts before it has
/// authenticated anything. No honest count needs all eight bytes.
fn is_well_formed(datagram: &[u8]) -> bool {
    const TAG_BYTES: usize = 16;
    datagram.first().map(|prefix| usize::from(prefix >> 4)).is_some_and(|sequence_bytes| {
        let lengths = 1 + sequence_bytes + TAG_BYTES..=NETCODE_MAX_PACKET_BYTES;
        sequence_bytes < 8 && lengths.contains(&datagram.len())
    })
}

/// One unreliable renet channel, which packs the protocol's packets into as few datagrams as hold
/// them. The protocol does its own resending, ordering and pacing.
pub(super) struct Channel {
    /// It hears nothing, so it has nothing to acknowledge.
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
