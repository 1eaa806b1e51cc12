//! The order in which actors that are due fill a frame.

use crate::sent::Slot;

/// This many of the nearest have the full priority. That of the rest falls with their distance, but
/// not below a least one, so that none starves.
const NEAREST: usize = 56;
const LEAST_WEIGHT: f32 = 1.0 / 256.0;
/// One that is this many times nearer than the last of those has more, or it would queue with a
/// distant crowd.
const CLOSE: f32 = 4.0;
const MOST_WEIGHT: f32 = 16.0;
/// Of two that have waited equally long, the nearer goes first: priority falls by this share a metre.
const TIE_BREAK: f32 = 1.0 / 4096.0;
/// For removals, which take few bits. It outweighs any wait, but leaves the nearest first among them.
pub(super) const URGENCY: f32 = 1e9;
/// In checkpoints, for an actor with a cue that waits for it. Any factor would let a crowd of those
/// hold up the rest.
pub(super) const HEAD_START: f32 = 2.0;
/// More than fit in a frame.
const CANDIDATES: usize = 512;

#[derive(Clone, Copy)]
pub(super) struct Due {
    pub(super) slot: Slot,
    /// In checkpoints, with any [`HEAD_START`] or [`URGENCY`].
    pub(super) waited: f32,
    pub(super) distance: f32,
}

/// It is shared by all clients, so that its memory stays in the cache.
#[derive(Default)]
pub(super) struct Ranking {
    pub(super) due: Vec<Due>,
    /// A priority above a slot. No priority is negative, so their bits are in their order.
    keys: Vec<u64>,
}

impl Ranking {
    /// Empties `due`, most urgent first. Only as many as could fit in a frame are in order.
    pub(super) fn sorted(&mut self) -> impl Iterator<Item = Slot> {
        let Self { due, keys } = self;
        keys.clear();
        keys.extend(due.iter().map(|it| u64::from(it.distance.to_bits())));
        let last = keys.len().checked_sub(1).map(|last| last.min(NEAREST));
        let near =
            last.map_or(0.0, |last| f32::from_bits(*keys.select_nth_unstable(last).1 as u32));
        keys.clear();
        keys.extend(due.drain(..).map(|Due { slot, waited, distance }| {
            let nearness = near.max(f32::MIN_POSITIVE) / distance;
            let weight = nearness.min(1.0).powi(4).max(LEAST_WEIGHT)
                * (nearness / CLOSE).clamp(1.0, MOST_WEIGHT);
            let priority = waited * weight / (1.0 + distance * TIE_BREAK);
            u64::from(!priority.to_bits()) << 32 | u64::from(slot.0)
        }));
        let candidates = keys.len().min(CANDIDATES);
        if keys.len() > CANDIDATES {
            keys.select_nth_unstable(CANDIDATES);
        }
        keys[..candidates].sort_unstable();
        keys.iter().map(|&key| Slot(key as u32))
    }
}
