//! Notes on an actor that let a scan be skipped. They are worked out from its state.

use crate::time::Time;

/// What an actor may have. False proves that it has not.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Hints {
    pub(crate) immunities: bool,
    pub(crate) reactions: bool,
    pub(crate) follows_tags: bool,
    pub(crate) follows_attributes: bool,
    pub(crate) ticking_attributes: bool,
    /// Where its periodic effects are among its effects.
    pub(crate) periodic: Positions,
    /// Nothing but ticks of periodic effects is due before this.
    pub(crate) only_ticks_before: Time,
}

/// A set of small positions in a list. Given a large one, it no longer knows its members.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Positions(u32);

impl Positions {
    const LOST: usize = u32::BITS as usize - 1;

    pub(crate) fn add(&mut self, at: usize) {
        self.0 |= 1 << at.min(Self::LOST);
    }

    /// Follows the removal of the list's item at `at`, which leaves `len` items.
    #[inline]
    pub(crate) fn close_up(&mut self, at: usize, len: usize) {
        if len == 0 {
            self.0 = 0;
        } else if at < Self::LOST && self.is_known() {
            let before = (1 << at) - 1;
            self.0 = self.0 & before | self.0 >> 1 & !before;
        }
    }

    #[inline]
    pub(crate) fn is_known(self) -> bool {
        self.0 >> Self::LOST == 0
    }

    /// In rising order.
    #[inline]
    pub(crate) fn members(self) -> Option<impl Iterator<Item = usize>> {
        let mut left = self.0;
        self.is_known().then_some(std::iter::from_fn(move || {
            let at = (left != 0).then(|| left.trailing_zeros() as usize)?;
            left &= left - 1;
            Some(at)
        }))
    }
}
