//! The patches of one checkpoint. Most clients hold the same old bytes, so each is found only once.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::protocol::{Bytes, patch};

struct Found {
    written: Range<usize>,
    /// While the two are held, no other bytes can get their addresses.
    _ends: (Option<Bytes>, Bytes),
}

#[derive(Default)]
pub(super) struct Patches {
    by_addresses: FxHashMap<(Option<usize>, usize), Found>,
    written: Vec<u8>,
}

impl Patches {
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
                Found { written: start..self.written.len(), _ends: (old.cloned(), new.clone()) }
            });
        packet.extend_from_slice(&self.written[found.written.clone()]);
    }
}
