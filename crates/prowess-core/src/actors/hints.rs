//! Notes on an actor that let a scan be skipped. They are worked out from its state.

use crate::time::Time;

/// Conservative flags: `false` means absent, and `true` means possibly present.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Hints {
    pub(crate) immunities: bool,
    pub(crate) reactions: bool,
    pub(crate) follows_tags: bool,
    pub(crate) follows_attributes: bool,
    pub(crate) adjustments: bool,
    pub(crate) handlers: bool,
    /// It has attributes with `regen` or hooks.
    pub(crate) may_tick: bool,
    /// Where those are among its attributes.
    pub(crate) ticking_attributes: Positions,
    pub(crate) interests: crate::abilities::Interests,
    /// Where its periodic effects are among its effects.
    pub(crate) periodic: Positions,
    /// Nothing but ticks of periodic effects is due before this.
    pub(crate) only_ticks_before: Time,
}

/// A conservative set of positions in a list. It includes all from 32 on.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Positions(u32);

impl Positions {
    #[inline]
    pub(crate) fn add(&mut self, at: usize) {
        self.0 |= 1u32.unbounded_shl(at as u32);
    }

    /// Follows the removal of the list's item at `at`, which leaves `len` items.
    #[inline]
    pub(crate) fn close_up(&mut self, at: usize, len: usize) {
        let before = !u32::MAX.unbounded_shl(at as u32);
        let moved = self.0 >> 1 | u32::from(len >= 32) << 31;
        self.0 = self.0 & before | moved & !before;
    }

    /// The first member that is `at` or later.
    #[inline]
    pub(crate) fn first_from(self, at: usize) -> usize {
        if at >= 32 { at } else { (self.0 >> at << at).trailing_zeros() as usize }
    }
}
