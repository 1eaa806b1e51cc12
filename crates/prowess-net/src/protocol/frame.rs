//! The layout of a frame: a header, then records to the end of the packet.

use prowess::{ActorId, Cause};
use serde::{Deserialize, Serialize};

use super::{Bytes, Checkpoint, Reader, put, put_number};
use crate::Disconnect;

/// The baseline travels as the low bits of its number, which the client matches to one it holds.
const BASELINE_MASK: u16 = 0x0fff;
const IS_CLAIM_CORRECT: u16 = 1 << 12;
const HAS_COMMANDS: u16 = 1 << 13;
const HAS_TIMING: u16 = 1 << 14;
/// The short form of the commonest header: a correct claim and nothing else. Its advance replaces
/// the flags.
const IS_SHORT: u16 = 1 << 15;
const SHORT_ADVANCE_SHIFT: u32 = 12;
/// A larger advance could make the first byte equal the mark of a control packet.
const LONGEST_SHORT_ADVANCE: u64 = 7;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Timing {
    /// The clock offset, in subticks, with which no recent input would have been late.
    pub(crate) needed_offset: i64,
    pub(crate) round_trip_ms: u32,
}

pub(crate) struct Header {
    pub(crate) baseline: BaselineBits,
    /// Checkpoints since the baseline.
    pub(crate) advance: u64,
    /// The client's own actors are as it claimed, and have no records.
    pub(crate) is_claim_correct: bool,
    /// Commands run since the baseline.
    pub(crate) commands: u64,
    pub(crate) timing: Option<Timing>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct BaselineBits(u16);

impl From<Checkpoint> for BaselineBits {
    fn from(checkpoint: Checkpoint) -> Self {
        Self(checkpoint.0 as u16 & BASELINE_MASK)
    }
}

impl Header {
    pub(crate) fn write(&self, packet: &mut Vec<u8>) {
        if let Self { is_claim_correct: true, commands: 0, timing: None, .. } = self
            && (1..=LONGEST_SHORT_ADVANCE).contains(&self.advance)
        {
            let advance = (self.advance as u16 - 1) << SHORT_ADVANCE_SHIFT;
            return packet.extend((IS_SHORT | advance | self.baseline.0).to_be_bytes());
        }
        let flags = [
            (self.is_claim_correct, IS_CLAIM_CORRECT),
            (self.commands != 0, HAS_COMMANDS),
            (self.timing.is_some(), HAS_TIMING),
        ];
        let bits = flags
            .iter()
            .filter(|(is_set, _)| *is_set)
            .fold(self.baseline.0, |bits, (_, flag)| bits | flag);
        // The top bit stays clear, so the first byte is never that of a control packet.
        packet.extend(bits.to_be_bytes());
        put(packet, &self.advance);
        if self.commands != 0 {
            put(packet, &self.commands);
        }
        self.timing.iter().for_each(|timing| put(packet, timing));
    }

    pub(crate) fn read(reader: &mut Reader<'_>) -> Result<Self, Disconnect> {
        let bits = u16::from_be_bytes(reader.take()?);
        let baseline = BaselineBits(bits & BASELINE_MASK);
        if bits & IS_SHORT != 0 {
            let advance = u64::from((bits & !IS_SHORT) >> SHORT_ADVANCE_SHIFT) + 1;
            return Ok(Self {
                baseline,
                advance,
                is_claim_correct: true,
                commands: 0,
                timing: None,
            });
        }
        Ok(Self {
            baseline,
            advance: reader.take()?,
            is_claim_correct: bits & IS_CLAIM_CORRECT != 0,
            commands: if bits & HAS_COMMANDS == 0 { 0 } else { reader.take()? },
            timing: (bits & HAS_TIMING != 0).then(|| reader.take()).transpose()?,
        })
    }
}

/// The start of a record, which says what follows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Record {
    /// A patch to the actor's view at the baseline, or to no bytes if it had none.
    Actor(ActorId),
    /// The actor was despawned, or is no longer relevant.
    Gone(ActorId),
    /// An [`EventDiff`] for this many checkpoints before the frame's own.
    EventDiff(u64),
    /// The bytes of a cue, to keep as a numbered template for later ones.
    Template(usize),
    /// A cue that equals a template.
    Repeat(usize),
    /// A cue, as a patch to a template.
    Variant(usize),
    /// Like `Actor`, with an overwrite, which takes the rest of the frame, in place of a patch.
    LastActor(ActorId),
}

impl Record {
    pub(crate) fn write(self, packet: &mut Vec<u8>) {
        let (kind, subject) = match self {
            Self::Actor(id) => (0, id.to_bits()),
            Self::Gone(id) => (1, id.to_bits()),
            Self::EventDiff(age) => (2, age),
            Self::Template(number) => (3, number as u64),
            Self::Repeat(number) => (4, number as u64),
            Self::Variant(number) => (5, number as u64),
            Self::LastActor(id) => (6, id.to_bits()),
        };
        put_number(packet, u128::from(subject) << 3 | kind);
    }

    pub(crate) fn read(reader: &mut Reader<'_>) -> Result<Self, Disconnect> {
        let bits: u128 = reader.take()?;
        let subject = u64::try_from(bits >> 3).or(Err(Disconnect::Malformed))?;
        let number = usize::try_from(subject).ok();
        let record = match bits & 7 {
            0 => ActorId::from_bits(subject).map(Self::Actor),
            1 => ActorId::from_bits(subject).map(Self::Gone),
            2 => Some(Self::EventDiff(subject)),
            3 => number.map(Self::Template),
            4 => number.map(Self::Repeat),
            5 => number.map(Self::Variant),
            6 => ActorId::from_bits(subject).map(Self::LastActor),
            _ => None,
        };
        record.ok_or(Disconnect::Malformed)
    }
}

/// How the server's events up to one checkpoint differed from the client's claim. A checkpoint
/// without one matched its claim.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct EventDiff {
    /// The positions of the claimed events that did not happen. `None` if the claim never came.
    pub(crate) mispredicted: Option<Vec<usize>>,
    /// The events that were not claimed, with their causes if the client could have predicted them.
    pub(crate) unclaimed: Vec<(Option<Cause>, Bytes)>,
}
