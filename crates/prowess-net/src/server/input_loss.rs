//! How many of a client's updates get lost, and so how many repeats of its input must come in time.

use crate::protocol::update::ClockReading;

/// Older updates count half from here on: about half a minute.
const MEMORY: u32 = 1024;
/// Fewer updates than this, about five seconds, do not show that a link loses none.
const PROOF: u32 = 150;

#[derive(Default)]
pub(super) struct InputLoss {
    sequence: Option<u8>,
    sent: u32,
    lost: u32,
}

impl InputLoss {
    /// Takes the newest update, and returns how many the client sent since the last that came, with it.
    pub(super) fn record(&mut self, sequence: u8) -> u32 {
        let skipped = |last: u8| sequence.wrapping_sub(last).wrapping_sub(1);
        let lost = self.sequence.replace(sequence).map_or(0, skipped);
        let lost = u32::from(lost) % (1 << ClockReading::SEQUENCE_BITS);
        (self.sent, self.lost) = (self.sent + lost + 1, self.lost + lost);
        if self.sent >= MEMORY {
            (self.sent, self.lost) = (self.sent / 2, self.lost / 2);
        }
        lost + 1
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
