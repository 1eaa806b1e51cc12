use serde::{Deserialize, Serialize};

use crate::time::{TickRate, Time};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Clock {
    pub(crate) rate: TickRate,
    /// The first ticks, during which time stands at zero.
    pub(crate) still_ticks: u64,
    /// The tick that is running, or else the last one that ran.
    pub(crate) tick: u64,
}

impl Clock {
    /// The time at which `tick` ends, and its input happens.
    pub(crate) fn boundary_of(self, tick: u64) -> Time {
        self.rate.time_of(tick.saturating_sub(self.still_ticks))
    }

    pub(crate) fn boundary(self) -> Time {
        self.boundary_of(self.tick)
    }

    pub(crate) fn tick_length(self) -> Time {
        self.boundary() - self.boundary_of(self.tick.saturating_sub(1))
    }
}
