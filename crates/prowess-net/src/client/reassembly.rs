//! Reassembly of fragmented frames.

use std::collections::BTreeMap;

use crate::Disconnect;
use crate::protocol::{Checkpoint, MAX_FRAGMENTS};

/// Fragments of several frames overlap when packets are reordered.
const FRAMES_KEPT: usize = 4;

#[derive(Default)]
pub(super) struct Reassembly(BTreeMap<Checkpoint, Vec<Option<Vec<u8>>>>);

impl Reassembly {
    /// Returns the frame once it is whole.
    pub(super) fn add(
        &mut self,
        checkpoint: Checkpoint,
        index: usize,
        count: usize,
        bytes: &[u8],
    ) -> Result<Option<Vec<u8>>, Disconnect> {
        let parts =
            self.0.entry(checkpoint).or_insert_with(|| vec![None; count.min(MAX_FRAGMENTS)]);
        if parts.len() != count || index >= count {
            return Err(Disconnect::Malformed);
        }
        parts[index] = Some(bytes.to_vec());
        let is_whole = parts.iter().all(Option::is_some);
        let whole = is_whole.then(|| parts.iter().flatten().flatten().copied().collect());
        if self.0.len() > FRAMES_KEPT {
            self.0.pop_first();
        }
        Ok(whole)
    }

    pub(super) fn forget_through(&mut self, checkpoint: Checkpoint) {
        self.0.retain(|&other, _| other > checkpoint);
    }

    /// Which fragments of the newest frame have come, one bit each.
    pub(super) fn progress(&self) -> Option<(Checkpoint, Vec<u8>)> {
        let (&checkpoint, parts) = self.0.last_key_value()?;
        let byte = |eight: &[Option<_>]| {
            eight.iter().rfold(0, |bits, part| bits << 1 | u8::from(part.is_some()))
        };
        Some((checkpoint, parts.chunks(8).map(byte).collect()))
    }
}
