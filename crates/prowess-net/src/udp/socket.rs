//! A UDP port that never blocks.

use std::io::{self, ErrorKind, IoSliceMut};
use std::net::{IpAddr, SocketAddr, UdpSocket};

use quinn_udp::{RecvMeta, Transmit, UdpSocketState};

use super::UdpError;
use super::wire::is_well_formed;

/// What has passed through a socket. Bytes include the headers of renet, of encryption, and of UDP and IP.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Traffic {
    /// Datagrams that were sent.
    pub datagrams_sent: u64,
    /// Their bytes.
    pub bytes_sent: u64,
    /// Datagrams that were received, valid or not.
    pub datagrams_received: u64,
    /// Their bytes.
    pub bytes_received: u64,
}

fn with_headers(length: usize, peer: SocketAddr) -> u64 {
    length as u64 + if peer.is_ipv4() { 28 } else { 48 }
}

/// The two ends of a datagram.
#[derive(Clone, Copy)]
pub(super) struct Route {
    pub(super) remote: SocketAddr,
    /// Which of this machine's addresses the peer dialled, where a wildcard leaves that open. The
    /// peer ignores replies from any other.
    pub(super) local_ip: Option<IpAddr>,
}

impl From<SocketAddr> for Route {
    fn from(remote: SocketAddr) -> Self {
        Self { remote, local_ip: None }
    }
}

/// One of the system's sockets.
struct Shard {
    socket: UdpSocket,
    state: UdpSocketState,
}

impl Shard {
    fn new(socket: UdpSocket, buffer_bytes: usize) -> io::Result<Self> {
        let state = UdpSocketState::new((&socket).into())?;
        // A system that refuses leaves the size as it was.
        if state.recv_buffer_size((&socket).into())? < buffer_bytes {
            _ = state.set_recv_buffer_size((&socket).into(), buffer_bytes);
        }
        if state.send_buffer_size((&socket).into())? < buffer_bytes {
            _ = state.set_send_buffer_size((&socket).into(), buffer_bytes);
        }
        Ok(Self { socket, state })
    }

    /// Adds sockets on the same port until their buffers together hold `buffer_bytes`.
    ///
    /// Linux caps each at `net.core.rmem_max`, often about 500 datagrams, and spreads peers over them.
    #[cfg(target_os = "linux")]
    fn add_shards(self, buffer_bytes: usize) -> io::Result<Vec<Self>> {
        use socket2::{Domain, SockRef, Socket, Type};
        let address = self.socket.local_addr()?;
        let each = self.state.recv_buffer_size((&self.socket).into())?.max(1);
        let mut shards = vec![self];
        for _ in 1..buffer_bytes.div_ceil(each) {
            // The first was bound without this, so a second server still finds the port taken.
            SockRef::from(&shards[0].socket).set_reuse_port(true)?;
            let socket = Socket::new(Domain::for_address(address), Type::DGRAM, None)?;
            socket.set_reuse_port(true)?;
            socket.bind(&address.into())?;
            shards.push(Self::new(socket.into(), buffer_bytes)?);
        }
        Ok(shards)
    }

    #[cfg(not(target_os = "linux"))]
    fn add_shards(self, _: usize) -> io::Result<Vec<Self>> {
        Ok(vec![self])
    }
}

pub(super) struct Socket {
    /// At least one.
    shards: Vec<Shard>,
    pub(super) address: SocketAddr,
    pub(super) traffic: Traffic,
}

impl Socket {
    /// Room for several ticks of one peer's datagrams. Linux counts about 1 KiB for a small one.
    const BUFFER_BYTES_PER_PEER: usize = 6 << 10;

    pub(super) fn bind(address: SocketAddr, peers: usize) -> Result<Self, UdpError> {
        let socket = UdpSocket::bind(address).map_err(|cause| UdpError::Bind { address, cause })?;
        let (address, buffer_bytes) = (socket.local_addr()?, peers * Self::BUFFER_BYTES_PER_PEER);
        let shards = Shard::new(socket, buffer_bytes)?.add_shards(buffer_bytes)?;
        Ok(Self { shards, address, traffic: Traffic::default() })
    }

    /// A datagram that the system refuses counts as lost.
    pub(super) fn send(&mut self, contents: &[u8], route: Route) {
        let Route { remote: destination, local_ip: src_ip } = route;
        let Shard { socket, state } =
            &self.shards[usize::from(destination.port()) % self.shards.len()];
        let transmit = Transmit { destination, ecn: None, contents, segment_size: None, src_ip };
        if state.try_send(socket.into(), &transmit).is_ok() {
            self.traffic.datagrams_sent += 1;
            self.traffic.bytes_sent += with_headers(contents.len(), destination);
        }
    }

    /// Hands over the datagrams that have come, if netcode can safely be given them.
    pub(super) fn receive(
        &mut self,
        mut handle: impl FnMut(&mut Self, &mut [u8], Route),
    ) -> io::Result<()> {
        /// A flood must not keep the game from its tick.
        const MOST_DATAGRAMS: usize = 1 << 14;
        // The system may join several datagrams of one peer into one read.
        let (mut buffer, mut meta) = ([0; u16::MAX as usize], [RecvMeta::default()]);
        for at in 0..self.shards.len() {
            let mut allowance = MOST_DATAGRAMS / self.shards.len();
            while allowance > 0 {
                let Shard { socket, state } = &self.shards[at];
                let taken =
                    match state.recv(socket.into(), &mut [IoSliceMut::new(&mut buffer)], &mut meta)
                    {
                        Ok(_) => self.split(&mut buffer, meta[0], &mut handle),
                        Err(error) if error.kind() == ErrorKind::WouldBlock => break,
                        Err(error) if is_transient(&error) => 1,
                        Err(error) => return Err(error),
                    };
                allowance = allowance.saturating_sub(taken);
            }
        }
        Ok(())
    }

    /// Returns how many datagrams the read held.
    fn split(
        &mut self,
        buffer: &mut [u8],
        RecvMeta { addr: remote, len, stride, dst_ip, .. }: RecvMeta,
        handle: &mut impl FnMut(&mut Self, &mut [u8], Route),
    ) -> usize {
        let local_ip = dst_ip.filter(|_| self.address.ip().is_unspecified());
        let datagrams = buffer[..len].chunks_mut(stride.max(1));
        // An empty datagram has no chunk.
        let count = datagrams.len().max(1);
        self.traffic.datagrams_received += count as u64;
        self.traffic.bytes_received += len as u64 + count as u64 * with_headers(0, remote);
        for datagram in datagrams.filter(|datagram| is_well_formed(datagram)) {
            handle(self, datagram, Route { remote, local_ip });
        }
        count
    }
}

/// Whether a failed read is about one datagram, and leaves the socket usable. Windows reports
/// there what became of datagrams that were sent, to any peer.
fn is_transient(error: &io::Error) -> bool {
    /// `WSAEMSGSIZE`, `WSAENETRESET` and `WSAENOBUFS`, which have no `ErrorKind`.
    const WINDOWS_CODES: [i32; 3] = [10040, 10052, 10055];
    use ErrorKind::*;
    matches!(
        error.kind(),
        Interrupted
            | ConnectionReset
            | ConnectionRefused
            | HostUnreachable
            | NetworkUnreachable
            | TimedOut
            | OutOfMemory
    ) || error.raw_os_error().is_some_and(|code| WINDOWS_CODES.contains(&code))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_report_about_one_datagram_does_not_fail_the_socket() {
        // Too long, and out of hops.
        assert!([10040, 10052].map(io::Error::from_raw_os_error).iter().all(is_transient));
        // What Windows's 10054, 10051 and 10065 are known as.
        use ErrorKind::*;
        let kinds = [ConnectionReset, NetworkUnreachable, HostUnreachable];
        assert!(kinds.map(io::Error::from).iter().all(is_transient));
        // Not a socket.
        assert!(!is_transient(&io::Error::from_raw_os_error(10038)));
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn more_than_the_kernel_s_cap_is_held_and_the_port_stays_taken() {
        let cap = std::fs::read_to_string("/proc/sys/net/core/rmem_max").unwrap();
        // The kernel grants twice its cap, and charges about twice a datagram's length.
        let most_for_one = 2 * cap.trim().parse::<usize>().unwrap().min(4 << 20);
        let loopback = SocketAddr::from(([127, 0, 0, 1], 0));
        let peers = 6 * most_for_one / Socket::BUFFER_BYTES_PER_PEER;
        let mut socket = Socket::bind(loopback, peers).unwrap();
        assert!(matches!(Socket::bind(socket.address, peers), Err(UdpError::Bind { .. })));

        let count = most_for_one / 1024;
        for _ in 0..count {
            UdpSocket::bind(loopback).unwrap().send_to(&[0; 1024], socket.address).unwrap();
        }
        (0..100).for_each(|_| socket.receive(|_, _, _| ()).unwrap());
        assert_eq!(socket.traffic.datagrams_received, count as u64);
    }
}
