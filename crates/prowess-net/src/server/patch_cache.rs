//! A cache of one checkpoint's patches. Most clients have the same baseline, so each patch is
//! computed only once.

use rustc_hash::FxHashMap;

use crate::protocol::bits::BitWriter;
use crate::protocol::{Bytes, patch};

struct CachedPatch {
    /// Its first byte, and its length in bits.
    written: (usize, usize),
    /// Keeps both buffers alive, so that their addresses, which are the cache key, are not reused.
    _ends: (Option<Bytes>, Bytes),
}

#[derive(Default)]
pub(super) struct PatchCache {
    by_addresses: FxHashMap<(Option<usize>, usize), CachedPatch>,
    written: BitWriter,
}

impl PatchCache {
    pub(super) fn clear(&mut self) {
        self.by_addresses.clear();
        self.written.truncate(0);
    }

    /// Like [`patch::write`].
    pub(super) fn write(&mut self, packet: &mut BitWriter, old: Option<&Bytes>, new: &Bytes) {
        let address = |bytes: &Bytes| bytes.as_ptr().addr();
        let found =
            self.by_addresses.entry((old.map(address), address(new))).or_insert_with(|| {
                let start = self.written.align();
                patch::write(&mut self.written, old.map_or(&[], |old| old), new);
                CachedPatch {
                    written: (start, self.written.len() - 8 * start),
                    _ends: (old.cloned(), new.clone()),
                }
            });
        packet.append(&self.written.as_bytes()[found.written.0..], found.written.1);
    }
}
