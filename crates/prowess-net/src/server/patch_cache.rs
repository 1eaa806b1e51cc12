//! A cache of one checkpoint's patches. Most clients have the same baseline, so each patch is
//! computed only once.

use std::hash::Hash;
use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::protocol::bits::BitWriter;
use crate::protocol::patch;

/// A `K` names the two ends of a patch until the cache is cleared.
pub(super) struct PatchCache<K> {
    by_ends: FxHashMap<K, Range<usize>>,
    written: BitWriter,
}

impl<K> Default for PatchCache<K> {
    fn default() -> Self {
        Self { by_ends: FxHashMap::default(), written: BitWriter::default() }
    }
}

impl<K: Hash + Eq> PatchCache<K> {
    pub(super) fn clear(&mut self) {
        self.by_ends.clear();
        self.written.truncate(0);
    }

    /// Like [`patch::write`], with the old and the new bytes that `ends` gives.
    #[inline]
    pub(super) fn write<'a>(
        &mut self,
        packet: &mut BitWriter,
        key: K,
        ends: impl FnOnce() -> [&'a [u8]; 2],
    ) {
        let bits = self.by_ends.get(&key).cloned().unwrap_or_else(|| self.add(key, ends()));
        packet.append(&self.written, bits);
    }

    fn add(&mut self, key: K, [old, new]: [&[u8]; 2]) -> Range<usize> {
        self.written.align();
        let start = self.written.len();
        patch::write(&mut self.written, old, new);
        let bits = start..self.written.len();
        self.by_ends.insert(key, bits.clone());
        bits
    }
}
