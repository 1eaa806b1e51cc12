//! Reassembly of fragmented frames.

use std::collections::BTreeMap;

use crate::Disconnect;
use crate::protocol::Checkpoint;
use crate::protocol::update::Progress;

/// Fragments of several frames overlap when packets are reordered.
const FRAMES_KEPT: usize = 4;
/// How many fragments past the first missing one an update tells of.
const WINDOW: usize = 1024;

/// Its memory grows only with the fragments that really come.
#[derive(Default)]
struct Parts {
    count: usize,
    first_missing: usize,
    arrived: BTreeMap<usize, Vec<u8>>,
}

#[derive(Default)]
pub(super) struct Reassembly(BTreeMap<Checkpoint, Parts>);

impl Reassembly {
    /// Returns the frame once it is whole.
    pub(super) fn add(
        &mut self,
        checkpoint: Checkpoint,
        index: usize,
        count: usize,
        bytes: &[u8],
    ) -> Result<Option<Vec<u8>>, Disconnect> {
        let parts = self.0.entry(checkpoint).or_insert_with(|| Parts { count, ..Parts::default() });
        if parts.count != count || index >= count {
            return Err(Disconnect::Malformed);
        }
        parts.arrived.insert(index, bytes.to_vec());
        while parts.arrived.contains_key(&parts.first_missing) {
            parts.first_missing += 1;
        }
        let is_whole = parts.first_missing == count;
        let whole = is_whole.then(|| parts.arrived.values().flatten().copied().collect());
        if self.0.len() > FRAMES_KEPT {
            self.0.pop_first();
        }
        Ok(whole)
    }

    pub(super) fn forget_through(&mut self, checkpoint: Checkpoint) {
        self.0.retain(|&other, _| other > checkpoint);
    }

    /// Of the newest frame.
    pub(super) fn progress(&self) -> Option<Progress> {
        let (&checkpoint, &Parts { first_missing, ref arrived, .. }) = self.0.last_key_value()?;
        let window = (first_missing..=*arrived.last_key_value()?.0).take(WINDOW);
        let arrived = window.map(|index| arrived.contains_key(&index)).collect();
        Some(Progress { checkpoint, first_missing, arrived })
    }
}
