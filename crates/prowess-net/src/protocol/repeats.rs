//! A short frame that says just what an earlier one did is sent as a reference to that, in two bytes.
//! Heartbeats mostly do, and so does anything steady, such as regeneration or a held ability.
//!
//! A reference has a set bit, where a frame has a clear one. Then it has how many checkpoints before
//! the baseline the original was, and all but the highest of the baseline's bits.

use std::collections::VecDeque;

use super::Checkpoint;
use super::frame::{BASELINE_BITS, BaselineBits};
use crate::Disconnect;

const AGE_BITS: u32 = 4;
/// With one more, the first byte could be that of a control packet.
const OLDEST: u64 = (1 << AGE_BITS) - 2;
/// With a bit less to go by, a baseline is certain only if it is this recent.
const LONGEST_ADVANCE: u64 = 1 << (BASELINE_BITS - 2);

/// A frame without its first bit and its baseline.
#[derive(Clone, Copy, PartialEq)]
struct Body {
    bits: u128,
    frame_len: usize,
}

impl Body {
    fn of(frame: &[u8]) -> Option<Self> {
        let mut bytes = [0; 16];
        bytes.get_mut(..frame.len())?.copy_from_slice(frame);
        Some(Self {
            bits: u128::from_le_bytes(bytes) >> (1 + BASELINE_BITS),
            frame_len: frame.len(),
        })
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Reference(u16);

impl Reference {
    pub(crate) fn read(packet: &[u8]) -> Option<Self> {
        Some(Self(u16::from_le_bytes(packet.try_into().ok()?))).filter(|it| it.0 & 1 == 1)
    }

    fn new(baseline: BaselineBits, age: u64) -> Self {
        Self((baseline.0 << AGE_BITS | age as u16) << 1 | 1)
    }

    fn age(self) -> u64 {
        u64::from(self.0 >> 1) % (1 << AGE_BITS)
    }

    pub(crate) fn has_baseline(self, baseline: BaselineBits) -> bool {
        Self::new(baseline, self.age()).0 == self.0
    }
}

/// The short frames that may be referred to, oldest first. Both sides keep them.
#[derive(Default)]
pub(crate) struct Repeats(VecDeque<(Checkpoint, Body)>);

impl Repeats {
    pub(crate) fn add(&mut self, checkpoint: Checkpoint, frame: &[u8], baseline: Checkpoint) {
        while self.0.pop_front_if(|(own, _)| own.0 + OLDEST < baseline.0).is_some() {}
        self.0.extend(Body::of(frame).map(|body| (checkpoint, body)));
    }

    pub(crate) fn lose(&mut self, checkpoint: Checkpoint) {
        self.0.retain(|(own, _)| *own != checkpoint);
    }

    /// The reference that stands for a frame, if there is one.
    pub(crate) fn shorten(
        &self,
        (checkpoint, frame): (Checkpoint, &[u8]),
        (baseline, bits): (Checkpoint, BaselineBits),
    ) -> Option<Vec<u8>> {
        let body = Body::of(frame).filter(|_| checkpoint.0 - baseline.0 < LONGEST_ADVANCE)?;
        let (original, _) = self.0.iter().rfind(|&&(own, it)| own <= baseline && it == body)?;
        let age = Some(baseline.0 - original.0).filter(|&age| age <= OLDEST)?;
        Some(Reference::new(bits, age).0.to_le_bytes().into())
    }

    /// The frame that a reference stands for.
    pub(crate) fn expand(
        &self,
        reference: Reference,
        (baseline, bits): (Checkpoint, BaselineBits),
    ) -> Result<Vec<u8>, Disconnect> {
        let original = self.0.iter().find(|(own, _)| own.0 + reference.age() == baseline.0);
        let (_, body) = original.ok_or(Disconnect::Malformed)?;
        let frame = (body.bits << BASELINE_BITS | u128::from(bits.0)) << 1;
        Ok(frame.to_le_bytes()[..body.frame_len].into())
    }
}
