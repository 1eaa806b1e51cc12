//! A cache of one checkpoint's patches. Most clients have the same baseline, so each patch is
//! computed only once.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::protocol::{Bytes, patch};

struct CachedPatch {
    written: Range<usize>,
    /// Keeps both buffers alive, so that their addresses, which are the cache key, are not reused.
    _ends: (Option<Bytes>, Bytes),
}

#[derive(Default)]
pub(super) struct PatchCache {
    by_addresses: FxHashMap<(Option<usize>, usize), CachedPatch>,
    written: Vec<u8>,
}

impl PatchCache {
    pub(super) fn clear(&mut self) {
        self.by_addresses.clear();
        self.written.clear();
    }

    /// Like [`patch::write`].
    pub(super) fn write(&mut self, packet: &mut Vec<u8>, old: Option<&Bytes>, new: &Bytes) {
        let address = |bytes: &Bytes| bytes.as_ptr().addr();
        let found =
            self.by_addresses.entry((old.map(address), address(new))).or_insert_with(|| {
                let start = self.written.len();
                patch::write(&mut self.written, old.map_or(&[], |old| old), new);
                CachedPatch {
                    written: start..self.written.len(),
                    _ends: (old.cloned(), new.clone()),
                }
            });
        packet.extend_from_slice(&self.written[found.written.clone()]);
    }
}
