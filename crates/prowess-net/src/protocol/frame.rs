//! The layout of a frame: a header, and then lists of event diffs, cue templates, actors and cues.
//! Each item of a list starts with a set bit, and a clear one ends the list.

use prowess::{ActorId, Cause};

use super::bits::{BitReader, BitWriter};
use super::{Bytes, Checkpoint, MAX_PACKET, patch};
use crate::Disconnect;

pub(super) const BASELINE_BITS: u32 = 12;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Timing {
    /// The clock offset, in subticks, with which no recent input would have been late.
    pub(crate) needed_offset: i64,
    pub(crate) round_trip_ms: u64,
}

pub(crate) struct Header {
    /// The newest frame that the client is known to have. Each actor is patched from its last view
    /// in that one or an earlier one that arrived.
    pub(crate) baseline: BaselineBits,
    /// Checkpoints since the baseline, at least 1.
    pub(crate) advance: u64,
    /// The client's own actors are as it claimed, and have no records.
    pub(crate) is_claim_correct: bool,
    /// Commands run since the baseline.
    pub(crate) commands: u64,
    pub(crate) timing: Option<Timing>,
    /// Without them, the first two lists are left out.
    pub(crate) has_events: bool,
}

/// The low bits of a checkpoint's number, which the client matches to a frame that it holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) struct BaselineBits(pub(super) u16);

impl BaselineBits {
    /// Those of `checkpoint`, if these are checkpoint 0's.
    pub(crate) fn of(self, checkpoint: Checkpoint) -> Self {
        Self(self.0.wrapping_add(checkpoint.0 as u16) % (1 << BASELINE_BITS))
    }

    /// Checkpoint 0's, if these are to be `checkpoint`'s.
    pub(crate) fn origin_for(self, checkpoint: Checkpoint) -> Self {
        self.of(Checkpoint(checkpoint.0.wrapping_neg()))
    }
}

impl Header {
    pub(crate) fn write(&self, frame: &mut BitWriter) {
        // So that the first byte is never that of a control packet, or of a reference.
        frame.flag(false);
        frame.bits(self.baseline.0.into(), BASELINE_BITS);
        frame.number(self.advance - 1, 3);
        let is_bare = self.commands == 0 && self.timing.is_none() && !self.has_events;
        if frame.flag(is_bare && self.is_claim_correct) {
            return;
        }
        frame.flag(self.is_claim_correct);
        frame.flag(self.has_events);
        frame.number(self.commands, 2);
        if let (true, Some(timing)) = (frame.flag(self.timing.is_some()), self.timing) {
            frame.signed(timing.needed_offset, 8);
            frame.number(timing.round_trip_ms, 7);
        }
    }

    pub(crate) fn read(frame: &mut BitReader<'_>) -> Result<Self, Disconnect> {
        if frame.flag()? {
            return Err(Disconnect::Malformed);
        }
        let baseline = BaselineBits(frame.bits(BASELINE_BITS)? as u16);
        let (advance, is_bare) = (frame.number(3)?.saturating_add(1), frame.flag()?);
        let is_claim_correct = is_bare || frame.flag()?;
        let has_events = !is_bare && frame.flag()?;
        let commands = if is_bare { 0 } else { frame.number(2)? };
        let mut timing = None;
        if !is_bare && frame.flag()? {
            timing =
                Some(Timing { needed_offset: frame.signed(8)?, round_trip_ms: frame.number(7)? });
        }
        Ok(Self { baseline, advance, is_claim_correct, commands, timing, has_events })
    }
}

/// The start of an actor's record. Unless the actor is gone, a patch follows.
#[derive(Clone, Copy)]
pub(crate) struct Record {
    pub(crate) actor: ActorId,
    /// It was despawned, or the client may no longer know of it.
    pub(crate) is_gone: bool,
    /// For how many checkpoints its change has been held back.
    pub(crate) waited: u64,
}

/// What the records of a frame have said so far, which the next is coded against.
#[derive(Clone, Copy, Default)]
pub(crate) struct Previous {
    /// Actors that are alive together mostly have ids that are close.
    id: u64,
    waited: u64,
}

impl Previous {
    /// Of the code for the next id. The first is counted from zero, and is often small.
    fn order(self) -> u32 {
        if self.id == 0 { 2 } else { 4 }
    }
}

impl Record {
    pub(crate) fn write(self, frame: &mut BitWriter, previous: &mut Previous) {
        // The id of a summon is a hash, and others count up.
        let (id, is_hash) = (self.actor.to_bits(), self.actor.to_bits() > u32::MAX.into());
        if !frame.flag(self.waited == previous.waited && !self.is_gone && !is_hash) {
            frame.flag(is_hash);
            if !frame.flag(self.is_gone) {
                frame.number(self.waited, 1);
                previous.waited = self.waited;
            }
        }
        if is_hash {
            return frame.bits(id, 64);
        }
        frame.signed(id.wrapping_sub(previous.id).cast_signed(), previous.order());
        previous.id = id;
    }

    pub(crate) fn read(
        frame: &mut BitReader<'_>,
        previous: &mut Previous,
    ) -> Result<Self, Disconnect> {
        let is_plain = frame.flag()?;
        let (is_hash, is_gone) = (!is_plain && frame.flag()?, !is_plain && frame.flag()?);
        if !is_plain && !is_gone {
            previous.waited = frame.number(1)?;
        }
        if !is_hash {
            previous.id = previous.id.wrapping_add_signed(frame.signed(previous.order())?);
        }
        let actor = ActorId::from_bits(if is_hash { frame.bits(64)? } else { previous.id });
        Ok(Self { actor: actor.ok_or(Disconnect::Malformed)?, is_gone, waited: previous.waited })
    }
}

/// An actor that is new to the client is patched from the last new one in the same frame, which is
/// mostly much like it. A large one does not serve, or a small frame could unpack to any size.
pub(crate) fn can_be_model(view: &[u8]) -> bool {
    view.len() <= MAX_PACKET
}

pub(crate) fn as_model(view: &Bytes) -> Option<Bytes> {
    can_be_model(view).then(|| view.clone())
}

/// How the server's events up to one checkpoint differed from the client's claim. A checkpoint
/// without one matched its claim.
#[derive(Clone, Debug, Default)]
pub(crate) struct EventDiff {
    /// All the events that were claimed did happen.
    pub(crate) is_claim_correct: bool,
    /// The others, with their causes if the client could have predicted them.
    pub(crate) unclaimed: Vec<(Option<Cause>, Bytes)>,
}

impl EventDiff {
    /// Each event is patched from the one before, unless that is large.
    pub(crate) fn write(&self, frame: &mut BitWriter) {
        frame.flag(self.is_claim_correct);
        let (mut last_cause, mut model) = (None, None::<Bytes>);
        for (cause, bytes) in &self.unclaimed {
            frame.flag(true);
            if let (true, Some(cause)) = (frame.flag(cause.is_some()), cause)
                && frame.flag(last_cause.replace(*cause) != Some(*cause))
            {
                frame.bits(cause.to_bits(), 64);
            }
            patch::write(frame, model.as_deref().unwrap_or_default(), bytes);
            model = as_model(bytes);
        }
        frame.flag(false);
    }

    pub(crate) fn read(frame: &mut BitReader<'_>) -> Result<Self, Disconnect> {
        let mut diff = Self { is_claim_correct: frame.flag()?, unclaimed: Vec::new() };
        let (mut last_cause, mut model) = (Cause::default(), None::<Bytes>);
        while frame.flag()? {
            let has_cause = frame.flag()?;
            if has_cause && frame.flag()? {
                last_cause = Cause::from_bits(frame.bits(64)?);
            }
            let bytes = patch::apply(frame, model.as_deref().unwrap_or_default())?.into();
            model = as_model(&bytes);
            diff.unclaimed.push((has_cause.then_some(last_cause), bytes));
        }
        Ok(diff)
    }
}
