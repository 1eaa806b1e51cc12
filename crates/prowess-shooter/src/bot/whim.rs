//! Chance and patience. A bot has its own, so that it never disturbs the world's.

use std::ops::Range;

/// Seeded random numbers, which are the hashes of a counter.
#[derive(Clone, Debug)]
pub(super) struct Dice {
    seed: u64,
    rolls: u64,
}

impl Dice {
    pub(super) fn new(seed: u64) -> Self {
        Self { seed, rolls: 0 }
    }

    fn roll(&mut self) -> u64 {
        self.rolls = self.rolls.wrapping_add(1);
        xxhash_rust::xxh3::xxh3_64_with_seed(&self.rolls.to_le_bytes(), self.seed)
    }

    pub(super) fn within(&mut self, range: Range<f32>) -> f32 {
        let share = f32::from(self.roll() as u16) / 65536.0;
        range.start + (range.end - range.start) * share
    }

    pub(super) fn chance(&mut self, probability: f32) -> bool {
        self.within(0.0..1.0) < probability
    }

    pub(super) fn pick<'a, T>(&mut self, choices: &'a [T]) -> Option<&'a T> {
        choices.get(self.roll().checked_rem(choices.len() as u64)? as usize)
    }
}

/// Seconds left. It counts the bot's own ticks, since a client's clock can jump.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Countdown(pub f32);

impl Countdown {
    /// Lets time pass, and tells whether it has run out.
    pub(super) fn run(&mut self, seconds: f32) -> bool {
        self.0 = (self.0 - seconds).max(0.0);
        self.0 == 0.0
    }

    /// Like [`run`](Self::run), but it starts again from `period` when it runs out.
    pub(super) fn every(&mut self, period: f32, seconds: f32) -> bool {
        let is_due = self.run(seconds);
        if is_due {
            self.0 = period;
        }
        is_due
    }
}
