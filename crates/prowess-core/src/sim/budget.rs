//! Bounding the work of a whole tick, which no limit on a single chain of reactions does.

use super::{Runtime, Sim, Slot};
use crate::clocks::Timebase;
use crate::{Time, limits};

/// That of the tick in hand or, between ticks, of the command. Events count as work too, but by
/// the length of their log, so that logging one costs no more.
#[derive(Default)]
pub(crate) struct Budget {
    used: usize,
    ceiling: usize,
    pub(super) is_in_tick: bool,
    /// The tick's remaining timers run at its end, and each only once.
    pub(super) is_hurried: bool,
}

impl Budget {
    #[inline]
    pub(crate) fn count(&mut self) {
        self.used += 1;
    }
}

impl Runtime {
    #[inline]
    pub(super) fn renew_budget(&mut self) {
        let allowance = limits::WORK_PER_TICK + limits::WORK_PER_TICK_PER_ACTOR * self.actors.len();
        (self.work.budget.used, self.work.budget.ceiling) = (0, self.events.len() + allowance);
    }

    #[inline(always)]
    pub(super) fn is_over_budget_by(&self, margin: usize) -> bool {
        self.work.budget.used + self.events.len() > self.work.budget.ceiling + margin
    }
}

impl Sim<'_> {
    /// How much of a repeating timer that was `due` may be skipped: none, unless the tick is hurried.
    #[inline]
    pub(crate) fn lag(&self, slot: Slot, base: Timebase, due: Time) -> Time {
        let is_hurried = self.rt.work.budget.is_hurried;
        if is_hurried { (self.reading(slot, base) - due).max(Time::ZERO) } else { Time::ZERO }
    }
}
