//! Per-bot random numbers and timers. Each bot has its own, so that it never advances the world's
//! random streams.

use std::ops::Range;

/// Seeded random numbers, which are the hashes of a counter.
#[derive(Clone, Debug)]
pub(super) struct Rng {
    seed: u64,
    rolls: u64,
}

impl Rng {
    pub(super) fn new(seed: u64) -> Self {
        Self { seed, rolls: 0 }
    }

    fn roll(&mut self) -> u64 {
        self.rolls = self.rolls.wrapping_add(1);
        xxhash_rust::xxh3::xxh3_64_with_seed(&self.rolls.to_le_bytes(), self.seed)
    }

    pub(super) fn range(&mut self, range: Range<f32>) -> f32 {
        let share = f32::from(self.roll() as u16) / 65536.0;
        range.start + (range.end - range.start) * share
    }

    pub(super) fn chance(&mut self, probability: f32) -> bool {
        self.range(0.0..1.0) < probability
    }

    pub(super) fn pick<'a, T>(&mut self, choices: &'a [T]) -> Option<&'a T> {
        choices.get(self.roll().checked_rem(choices.len() as u64)? as usize)
    }
}

/// Seconds left. It counts the bot's own ticks, since a client's clock can jump.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Countdown(pub f32);

impl Countdown {
    /// Counts down by `seconds`, and returns whether it has run out.
    pub(super) fn tick(&mut self, seconds: f32) -> bool {
        self.0 = (self.0 - seconds).max(0.0);
        self.0 == 0.0
    }

    /// Like [`tick`](Self::tick), but it starts again from `period` when it runs out.
    pub(super) fn every(&mut self, period: f32, seconds: f32) -> bool {
        let is_due = self.tick(seconds);
        if is_due {
            self.0 = period;
        }
        is_due
    }
}
