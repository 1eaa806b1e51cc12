//! Fragmentation of frames that are larger than a packet.

use crate::protocol::update::Progress;
use crate::protocol::{Checkpoint, Control, Epoch, FRAGMENT};

/// A frame of up to this many fragments is sent once, like any other. A longer one would too
/// rarely arrive whole, so its missing fragments are sent again and no other frame is made meanwhile.
pub(super) const FRAGMENTS_SENT_ONCE: usize = 6;

pub(super) fn fragment(
    (epoch, checkpoint): (Epoch, Checkpoint),
    frame: &[u8],
    index: usize,
) -> Vec<u8> {
    let count = frame.len().div_ceil(FRAGMENT);
    let bytes = frame.chunks(FRAGMENT).nth(index).unwrap_or_default();
    Control::Fragment { epoch, checkpoint, index, count, bytes }.encode()
}

pub(super) struct LargeFrame {
    pub(super) checkpoint: Checkpoint,
    frame: Vec<u8>,
    /// For each fragment that has not arrived, the tick from which to send it.
    due: Vec<Option<u64>>,
}

impl LargeFrame {
    pub(super) fn new(checkpoint: Checkpoint, frame: Vec<u8>) -> Self {
        Self { checkpoint, due: vec![Some(0); frame.len().div_ceil(FRAGMENT)], frame }
    }

    pub(super) fn fragments(&self) -> usize {
        self.due.len()
    }

    /// Returns whether any fragment is newly known to have arrived.
    pub(super) fn acknowledge(&mut self, progress: &Progress) -> bool {
        let has_arrived = |index: usize| {
            let later = index.checked_sub(progress.first_missing);
            later.is_none_or(|at| progress.arrived.get(at) == Some(&true))
        };
        let arrived = self.due.iter_mut().enumerate().filter(|(index, _)| has_arrived(*index));
        arrived.filter_map(|(_, due)| due.take()).count() > 0
    }

    pub(super) fn packets(
        &mut self,
        epoch: Epoch,
        tick: u64,
        retry_ticks: u64,
        most: usize,
    ) -> impl Iterator<Item = Vec<u8>> {
        let due = self
            .due
            .iter_mut()
            .enumerate()
            .filter(move |(_, due)| due.is_some_and(|due| due <= tick));
        let (checkpoint, frame) = (self.checkpoint, &self.frame);
        due.take(most).map(move |(index, due)| {
            *due = Some(tick + retry_ticks);
            fragment((epoch, checkpoint), frame, index)
        })
    }
}
