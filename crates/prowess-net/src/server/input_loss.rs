//! How many of a client's updates get lost, and so how many repeats of its input must come in time.

use crate::protocol::update::ClockReading;

const SEQUENCES: u8 = 1 << ClockReading::SEQUENCE_BITS;
/// Older updates count half from here on: about half a minute.
const MEMORY: u32 = 1024;
/// Fewer updates than this, about five seconds, do not show that a link loses none.
const PROOF: u32 = 150;

#[derive(Default)]
pub(super) struct InputLoss {
    sequence: Option<u8>,
    missing: [bool; SEQUENCES as usize],
    sent: u32,
    lost: u32,
}

impl InputLoss {
    /// Takes the newest update, and returns how many the client sent since the last that came, with it.
    pub(super) fn record(&mut self, sequence: u8) -> u32 {
        let last = self.sequence.replace(sequence).unwrap_or(sequence.wrapping_sub(1));
        let lost = sequence.wrapping_sub(last).wrapping_sub(1) % SEQUENCES;
        (0..=lost).for_each(|age| *self.is_missing(sequence.wrapping_sub(age)) = age > 0);
        let lost = u32::from(lost);
        (self.sent, self.lost) = (self.sent + lost + 1, self.lost + lost);
        if self.sent >= MEMORY {
            (self.sent, self.lost) = (self.sent / 2, self.lost / 2);
        }
        lost + 1
    }

    /// Takes an older update, which was not lost if it is the first of its number.
    pub(super) fn record_overtaken(&mut self, sequence: u8) {
        let was_missing = std::mem::take(self.is_missing(sequence));
        self.lost = self.lost.saturating_sub(was_missing.into());
    }

    fn is_missing(&mut self, sequence: u8) -> &mut bool {
        &mut self.missing[usize::from(sequence % SEQUENCES)]
    }

    /// How many updates in a row to wait for. Up to a loss of 4%, all are lost less than once in 10,000.
    /// The client's margin may let one more come in time.
    pub(super) fn repeats_needed(&self) -> u32 {
        match self.lost {
            0 if self.sent >= PROOF => 1,
            lost if 100 * lost <= self.sent => 2,
            _ => 3,
        }
    }
}
