//! What goes on the wire.
//!
//! The server sends a client a *frame* on every few ticks, its *checkpoints*. A frame holds each actor
//! as its differences from the last view of it that the client acknowledged, so any frame may be
//! lost. The client sends its input a few times over, and for each checkpoint a *claim*: a digest of
//! what it predicted. When the claim is correct, the frame says so instead of holding the state.

pub(crate) mod bits;
mod claim;
mod edits;
pub(crate) mod frame;
pub(crate) mod patch;
pub(crate) mod repeats;
pub(crate) mod update;
mod wire;

use std::sync::Arc;

pub(crate) use claim::Claim;
use prowess::{ActorId, Input, TickRate, World};
use serde::{Deserialize, Serialize};
pub(crate) use wire::{Reader, put, size_of};

use crate::Disconnect;

/// Changes whenever the bytes of a packet, or of the state in it, change their meaning.
pub(crate) const VERSION: u32 = 5;

/// No packet is longer than this many bytes, which fits one UDP datagram with a transport's headers.
pub const MAX_PACKET: usize = 1100;

/// What the `udp` transport adds to a packet over IPv4, once sequence numbers take two bytes: IP and
/// UDP 28, netcode's prefix, sequence and tag 19, and renet's framing 8. Budgets count it.
pub const HEADER_BYTES: u64 = 28 + 19 + 8;

/// The bytes of a frame in each of its fragments.
pub(crate) const FRAGMENT: usize = MAX_PACKET - 32;
/// Input that a client may have sent and the server not yet run.
pub(crate) const MAX_INPUT_IN_FLIGHT: usize = 1024;
/// Clock offsets travel as whole numbers of this fraction of a tick.
pub(crate) const SUBTICKS: i64 = 16;

pub(crate) type Bytes = Arc<[u8]>;

/// Names a client on a server. The transport or the game picks the numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[expect(clippy::exhaustive_structs, reason = "it is only the number")]
pub struct ClientId(pub u64);

impl std::fmt::Display for ClientId {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "client {}", self.0)
    }
}

/// The number of a checkpoint: its tick divided by the ticks between checkpoints.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Checkpoint(pub(crate) u64);

/// The ticks on which one client is sent state.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Cadence {
    pub(crate) interval: std::num::NonZeroU16,
    /// It differs between clients, which spreads the server's work over the ticks.
    pub(crate) phase: u16,
}

impl Cadence {
    pub(crate) fn interval(self) -> u64 {
        self.interval.get().into()
    }

    /// The last checkpoint up to `tick`.
    pub(crate) fn reached(self, tick: u64) -> Checkpoint {
        Checkpoint(tick.saturating_sub(self.phase.into()) / self.interval())
    }

    pub(crate) fn at(self, tick: u64) -> Option<Checkpoint> {
        Some(self.reached(tick)).filter(|&checkpoint| self.tick(checkpoint) == tick)
    }

    pub(crate) fn tick(self, checkpoint: Checkpoint) -> u64 {
        checkpoint.0.saturating_mul(self.interval()).saturating_add(self.phase.into())
    }
}

/// Counts how often a connection has started over, so that packets from before that are ignored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Epoch(u8);

impl Epoch {
    const BITS: u32 = 3;

    pub(crate) fn next(self) -> Self {
        Self((self.0 + 1) % (1 << Self::BITS))
    }

    pub(crate) fn is_after(self, other: Self) -> bool {
        (1..=1 << (Self::BITS - 1)).contains(&(self.0.wrapping_sub(other.0) % (1 << Self::BITS)))
    }
}

/// From a client, besides its [updates](update). `Hello` must stay first, with `version` first in it,
/// for every version to read.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum ClientMessage {
    Hello { version: u32, fingerprint: u64, host_fingerprint: u64, sent_at_micros: u64 },
    Disconnect,
}

/// Whether a packet is a client's first, which it repeats until it is answered. A transport whose
/// connections outlast a match can [connect](crate::Server::connect) on that.
pub fn is_hello(packet: &[u8]) -> bool {
    packet.first() == Some(&0)
}

#[derive(Clone, Debug)]
pub(crate) struct Command {
    pub(crate) tick: u64,
    pub(crate) actor: ActorId,
    pub(crate) input: Input,
}

/// Queues commands for a world's next tick. Both sides use it, so that they agree on late ones.
#[derive(Default)]
pub(crate) struct CommandFeeder(Vec<(ActorId, u64)>);

impl CommandFeeder {
    pub(crate) fn begin_tick(&mut self) {
        self.0.clear();
    }

    /// A command for an actor that is gone, is a replica, or has a full queue is dropped.
    pub(crate) fn feed(&mut self, world: &mut World, Command { tick, actor, input }: Command) {
        let Ok(mut target) = world.actor_mut(actor) else { return };
        match self.0.iter_mut().rfind(|(known, _)| *known == actor) {
            // Commands from different ticks must not merge into one frame of buttons.
            Some((_, last)) if *last != tick => {
                *last = tick;
                _ = target.submit(Input::Barrier);
            }
            Some(_) => {}
            None => self.0.push((actor, tick)),
        }
        _ = target.submit(input);
    }
}

/// From a server, after the byte [`Control::MARK`]. `Disconnect` must stay first, for every version to read.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Control<'a> {
    Disconnect(Disconnect),
    Welcome(Welcome),
    Fragment {
        epoch: Epoch,
        checkpoint: Checkpoint,
        index: usize,
        count: usize,
        bytes: &'a [u8],
    },
    /// The world has been replaced, and the client must say `Hello` again.
    Restart(Epoch),
    /// The server is there, but runs no tick. It wants no packet until it sends something else.
    Hold,
}

impl Control<'_> {
    /// No frame starts with it.
    pub(crate) const MARK: u8 = 0xff;

    pub(crate) fn encode(&self) -> Vec<u8> {
        let mut packet = vec![Self::MARK];
        put(&mut packet, self);
        packet
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Welcome {
    pub(crate) rate: TickRate,
    pub(crate) still_ticks: u64,
    pub(crate) cadence: Cadence,
    pub(crate) epoch: Epoch,
    /// Those of checkpoint 0. They go on from the last epoch's, whose frames then match no baseline.
    pub(crate) baseline_origin: frame::BaselineBits,
    /// The built-in searches and projectiles compensate for lag.
    pub(crate) rewinds_places: bool,
    /// The first frame's baseline, which stands for an empty world.
    pub(crate) baseline: Checkpoint,
    /// The server's tick when the `Hello` came, and when the client had sent that.
    pub(crate) tick: u64,
    pub(crate) hello_sent_at_micros: u64,
}

/// The first byte of an actor's view: whether the client predicts the actor, and whether it
/// controls it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct ViewFlags {
    pub(crate) predicts: bool,
    pub(crate) controls: bool,
}

impl ViewFlags {
    pub(crate) fn to_byte(self) -> u8 {
        u8::from(self.predicts) | u8::from(self.controls) << 1
    }

    pub(crate) fn label(self, view: &[u8]) -> Bytes {
        [&[self.to_byte()], view].concat().into()
    }

    pub(crate) fn split(labelled: &[u8]) -> (Self, &[u8]) {
        let (label, view) = labelled.split_first().unwrap_or((&0, &[]));
        (Self { predicts: label & 1 != 0, controls: label & 2 != 0 }, view)
    }
}
