use serde::{Deserialize, Serialize};

use crate::ids::Cause;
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
    /// The ticks in which time has passed.
    pub(crate) fn moving_ticks(self) -> u64 {
        self.tick.saturating_sub(self.still_ticks)
    }

    /// The cause of this tick's regeneration, by which traces and fights know it.
    pub(crate) fn regeneration_cause(self) -> Cause {
        Cause::REGENERATION.then(self.moving_ticks())
    }

    /// The same clock, without the still ticks that are over. They no longer affect anything.
    pub(crate) fn without_past_still_ticks(self) -> Self {
        let still_ticks = self.still_ticks.saturating_sub(self.tick);
        Self { still_ticks, tick: self.moving_ticks(), ..self }
    }

    /// The time at which `tick` ends, and its input happens.
    pub(crate) fn boundary_of(self, tick: u64) -> Time {
        self.rate.time_of(tick.saturating_sub(self.still_ticks))
    }

    pub(crate) fn boundary(self) -> Time {
        self.boundary_of(self.tick)
    }

    /// Near the end of time or of ticks, stepping would never finish.
    pub(crate) fn is_valid(self) -> bool {
        self.boundary() + self.boundary() != Time::NEVER && self.tick <= u64::MAX / 2
    }

    pub(crate) fn tick_start(self) -> Time {
        self.boundary_of(self.tick.saturating_sub(1))
    }

    pub(crate) fn tick_length(self) -> Time {
        self.boundary() - self.tick_start()
    }
}
