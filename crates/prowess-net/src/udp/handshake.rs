//! The parts of netcode's handshake that `renetcode` keeps to itself, laid out as Netcode 1.02 has them.

use std::net::{IpAddr, SocketAddr};
use std::time::Duration;

use chacha20poly1305::{AeadInPlace, ChaCha20Poly1305, KeyInit, XChaCha20Poly1305};

use super::{Key, PROTOCOL_ID};

const VERSION: &[u8; 13] = b"NETCODE 1.02\0";
const REQUEST: u8 = 0;
const DENIAL: u8 = 1;
/// Starts the user data of a token that says when it was issued.
const STAMP_MARK: &[u8; 8] = b"issued\0\0";

pub(super) type Tag = [u8; 16];

fn kind(datagram: &[u8]) -> Option<u8> {
    datagram.first().map(|prefix| prefix & 0xf)
}

pub(super) fn is_request(datagram: &[u8]) -> bool {
    kind(datagram) == Some(REQUEST)
}

pub(super) fn is_denial(datagram: &[u8]) -> bool {
    kind(datagram) == Some(DENIAL)
}

fn take<const N: usize>(bytes: &mut &[u8]) -> Option<[u8; N]> {
    bytes.split_off(..N)?.try_into().ok()
}

/// A token's user data: the mark, then microseconds of Unix time. Netcode's own time of issue is in
/// whole seconds, is not sealed, and never reaches the server.
pub(super) fn stamp(issued: Duration) -> [u8; 256] {
    let mut data = [0; 256];
    data[..8].copy_from_slice(STAMP_MARK);
    data[8..16].copy_from_slice(&(issued.as_micros() as u64).to_le_bytes());
    data
}

/// The decrypted private part of a connect token.
pub(super) struct PrivateToken {
    /// The authentication tag, which identifies the token.
    pub(super) tag: Tag,
    pub(super) client: u64,
    /// In seconds of Unix time.
    pub(super) expires: u64,
    /// In Unix time. Another implementation of netcode does not say.
    pub(super) issued: Option<Duration>,
    pub(super) servers: Vec<SocketAddr>,
    reply_key: [u8; 32],
    header: [u8; 29],
    nonce: [u8; 24],
    body: [u8; 1008],
}

impl PrivateToken {
    /// Decrypts the token in a request, if it was made with `key`.
    pub(super) fn open(request: &[u8], key: &Key) -> Option<Self> {
        let rest = &mut request.get(1..)?;
        // The version, the protocol and the time of expiry.
        let header: [u8; 29] = take(rest)?;
        let (nonce, mut body, tag) = (take::<24>(rest)?, take::<1008>(rest)?, take(rest)?);
        XChaCha20Poly1305::new(&key.0.into())
            .decrypt_in_place_detached(&nonce.into(), &header, &mut body, &tag.into())
            .ok()?;

        let rest = &mut &body[..];
        let (client, _timeout) = (u64::from_le_bytes(take(rest)?), take::<4>(rest)?);
        let count = u32::from_le_bytes(take(rest)?);
        let servers = (0..count).map(|_| take_address(rest)).collect::<Option<_>>()?;
        let (_request_key, reply_key) = (take::<32>(rest)?, take(rest)?);
        let (mark, micros) = (take(rest)?, u64::from_le_bytes(take(rest)?));
        let issued = (mark == *STAMP_MARK).then(|| Duration::from_micros(micros));
        let expires = u64::from_le_bytes(*header.last_chunk()?);
        Some(Self { tag, client, expires, issued, servers, reply_key, header, nonce, body })
    }

    /// The same request with another time of expiry. It repeats the token's nonce, so it must
    /// never be sent.
    pub(super) fn request_until(&self, expires: u64, key: &Key) -> Option<Vec<u8>> {
        let (mut header, mut body) = (self.header, self.body);
        *header.last_chunk_mut()? = expires.to_le_bytes();
        let tag = XChaCha20Poly1305::new(&key.0.into())
            .encrypt_in_place_detached(&self.nonce.into(), &header, &mut body)
            .ok()?;
        Some([&[REQUEST][..], &header, &self.nonce, &body, &tag].concat())
    }
}

fn take_address(bytes: &mut &[u8]) -> Option<SocketAddr> {
    let ip = match take(bytes)? {
        [1] => IpAddr::from(take::<4>(bytes)?),
        [2] => IpAddr::from(take::<16>(bytes)?),
        _ => return None,
    };
    Some(SocketAddr::new(ip, u16::from_le_bytes(take(bytes)?)))
}

/// Gives challenges and denials sequence numbers that no connection reaches.
///
/// A datagram's sequence number is its nonce. `renetcode` 2.0 counts these replies from 0, and each
/// connection's datagrams from 0 as well, under one key. Two datagrams with one nonce give away the
/// difference of their contents, and let an eavesdropper forge a third.
pub(super) struct ReplyReencryptor {
    next: u64,
    datagram: Vec<u8>,
}

impl ReplyReencryptor {
    const SEQUENCE_BYTES: u8 = 7;
    const LOWEST: u64 = 1 << 55;

    /// It starts at random, since a token may also be sent to a server that has restarted.
    pub(super) fn new() -> Self {
        let offset = u64::from_le_bytes(renetcode::generate_random_bytes()) % (Self::LOWEST / 2);
        Self { next: Self::LOWEST + offset, datagram: Vec::new() }
    }

    /// Re-encrypts the reply to the holder of `token` with a new sequence number.
    pub(super) fn reencrypt(
        &mut self,
        reply: &mut [u8],
        token: &PrivateToken,
    ) -> Option<&mut [u8]> {
        let cipher = ChaCha20Poly1305::new(&token.reply_key.into());
        let (&mut prefix, rest) = reply.split_first_mut()?;
        let (sequence, rest) = rest.split_at_mut_checked((prefix >> 4).into())?;
        let (body, &mut tag) = rest.split_last_chunk_mut::<16>()?;
        cipher
            .decrypt_in_place_detached(
                &nonce(sequence)?.into(),
                &context(prefix),
                body,
                &tag.into(),
            )
            .ok()?;

        let prefix = Self::SEQUENCE_BYTES << 4 | prefix & 0xf;
        let sequence = &self.next.to_le_bytes()[..Self::SEQUENCE_BYTES.into()];
        self.next += 1;
        let tag = cipher
            .encrypt_in_place_detached(&nonce(sequence)?.into(), &context(prefix), body)
            .ok()?;
        self.datagram = [&[prefix], sequence, body, &tag].concat();
        Some(&mut self.datagram)
    }
}

fn nonce(sequence: &[u8]) -> Option<[u8; 12]> {
    let mut nonce = [0; 12];
    nonce.get_mut(4..4 + sequence.len())?.copy_from_slice(sequence);
    Some(nonce)
}

/// What a datagram's tag covers besides its body.
fn context(prefix: u8) -> Vec<u8> {
    [&VERSION[..], &PROTOCOL_ID.to_le_bytes(), &[prefix]].concat()
}
