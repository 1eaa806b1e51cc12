//! What a client says that it predicted for a checkpoint, in a few bytes.

use prowess::EventId;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::bits::{BitReader, BitWriter};
use crate::Disconnect;

const STATE_BITS: u32 = 40;
const EVENT_BITS: u32 = 24;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Claim {
    state: u64,
    /// The events on its own actors since the checkpoint before: how many, and the sum of their hashes.
    count: usize,
    sum: u64,
}

/// Of the predicted actors' views, in the order of their ids.
fn digest<'a>(views: impl Iterator<Item = &'a [u8]>) -> u64 {
    views.fold(0, |seed, view| xxh3_64_with_seed(view, seed)) % (1 << STATE_BITS)
}

fn hash(event: &EventId) -> u64 {
    xxh3_64(&event.to_bits().to_le_bytes()) % (1 << EVENT_BITS)
}

impl Claim {
    pub(crate) fn new<'a>(views: impl Iterator<Item = &'a [u8]>, events: &[EventId]) -> Self {
        let sum = events.iter().map(hash).sum::<u64>() % (1 << EVENT_BITS);
        Self { state: digest(views), count: events.len(), sum }
    }

    pub(crate) fn has_state<'a>(self, views: impl Iterator<Item = &'a [u8]>) -> bool {
        self.state == digest(views)
    }

    /// Where among `events` those lie that it leaves out, if it has all the rest and no others. They
    /// must follow each other, as the consequences of something that a client cannot foresee do.
    pub(crate) fn missing_from(self, events: &[EventId]) -> Option<std::ops::Range<usize>> {
        let missing = events.len().checked_sub(self.count)?;
        let mut sum: u64 = events[missing..].iter().map(hash).sum();
        for start in 0..=self.count {
            if sum % (1 << EVENT_BITS) == self.sum {
                return Some(start..start + missing);
            }
            sum = sum + hash(events.get(start)?) - hash(events.get(start + missing)?);
        }
        None
    }

    pub(super) fn write(self, packet: &mut BitWriter) {
        // The digest of no actors is 0.
        if packet.flag(self.state != 0) {
            packet.bits(self.state, STATE_BITS);
        }
        packet.count(self.count, 0);
        packet.bits(self.sum, if self.count > 0 { EVENT_BITS } else { 0 });
    }

    pub(super) fn read(packet: &mut BitReader<'_>) -> Result<Self, Disconnect> {
        let state = if packet.flag()? { packet.bits(STATE_BITS)? } else { 0 };
        let count = packet.count(0)?;
        Ok(Self { state, count, sum: packet.bits(if count > 0 { EVENT_BITS } else { 0 })? })
    }
}
