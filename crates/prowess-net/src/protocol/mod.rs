//! What goes on the wire.
//!
//! The server sends a *frame* on every few ticks, its *checkpoints*. A frame holds the differences
//! from the last one that the client acknowledged, so any frame may be lost. The client sends its
//! input until the server has run it, and for each checkpoint a *claim*: a digest of what it
//! predicted. When the claim is correct, the frame says so instead of holding the state.

pub(crate) mod frame;
pub(crate) mod patch;
mod wire;

use std::sync::Arc;

use prowess::{ActorId, EventId, Input, TickRate, World};
use serde::{Deserialize, Serialize};
pub(crate) use wire::{Reader, put, put_number, size_of};

use crate::Disconnect;

/// Changes whenever the bytes of a packet, or of the state in it, change their meaning.
pub(crate) const VERSION: u32 = 3;

/// No packet is longer than this many bytes, which fits one UDP datagram with a transport's headers.
pub const MAX_PACKET: usize = 1100;

/// The bytes of a frame in each of its fragments.
pub(crate) const FRAGMENT: usize = MAX_PACKET - 24;
pub(crate) const MAX_FRAGMENTS: usize = 2048;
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

impl Checkpoint {
    pub(crate) fn at(tick: u64, interval: u64) -> Option<Self> {
        tick.is_multiple_of(interval).then_some(Self(tick / interval))
    }

    pub(crate) fn tick(self, interval: u64) -> u64 {
        self.0.saturating_mul(interval)
    }
}

/// From a client. `Hello` must stay first, with `version` first in it, for every version to read.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum ClientMessage {
    Hello { version: u32, fingerprint: u64, sent_at_micros: u64 },
    Update(Update),
    Disconnect,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Update {
    pub(crate) acknowledged: Checkpoint,
    pub(crate) clock: Option<ClockReading>,
    pub(crate) claims: Vec<Claim>,
    /// Which fragments of a large frame have come, one bit each.
    pub(crate) fragments: Option<(Checkpoint, Vec<u8>)>,
    /// How many commands the client sent before the oldest in this packet.
    pub(crate) first_command: u64,
    /// How many commands follow the update, to the end of the packet. The newest comes first, so
    /// that the server can stop reading at those that it has.
    pub(crate) commands: u16,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct ClockReading {
    /// The newest tick that the client has run.
    pub(crate) tick: u64,
    /// How far its ticks were ahead of its own clock then, in subticks.
    pub(crate) offset: i64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Claim {
    pub(crate) checkpoint: Checkpoint,
    pub(crate) state: [u8; 8],
    /// The events that were predicted since the previous checkpoint.
    pub(crate) events: Vec<EventId>,
}

/// The digest in a [`Claim`], of the predicted actors' views in the order of their ids.
pub(crate) fn digest<'a>(views: impl Iterator<Item = &'a Bytes>) -> [u8; 8] {
    views.fold(0, |seed, view| xxhash_rust::xxh3::xxh3_64_with_seed(view, seed)).to_le_bytes()
}

#[derive(Clone, Debug, Serialize, Deserialize)]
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
    Fragment { checkpoint: Checkpoint, index: u16, count: u16, bytes: &'a [u8] },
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
    pub(crate) interval: std::num::NonZeroU16,
    /// The server compensates for lag, so it needs the client's view time.
    pub(crate) rewinds: bool,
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
    pub(crate) fn label(self, view: &[u8]) -> Bytes {
        let label = u8::from(self.predicts) | u8::from(self.controls) << 1;
        [&[label], view].concat().into()
    }

    pub(crate) fn split(labelled: &[u8]) -> (Self, &[u8]) {
        let (label, view) = labelled.split_first().unwrap_or((&0, &[]));
        (Self { predicts: label & 1 != 0, controls: label & 2 != 0 }, view)
    }
}
