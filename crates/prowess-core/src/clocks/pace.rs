//! An actor's own time, as a function of the world's.

use serde::{Deserialize, Serialize};

use super::Timebase;
use crate::sim::{Sim, Slot, step};
use crate::{Role, Time, limits};

const SECOND: i64 = Time::UNITS_PER_SECOND;
/// Within this, converting a time there and back cannot saturate.
const FARTHEST: u64 = 1 << 61;

/// A straight line through the last change of scale. It is all integers and nothing is added up
/// tick by tick, so the tick rate cannot move a timer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Pace {
    /// The own time that passes in one of the world's seconds.
    pub(super) rate: Time,
    /// When the rate last changed, in the world's time and in the actor's.
    pub(crate) since: Time,
    pub(crate) own_since: Time,
    /// The own time that had passed in that tick by then.
    pub(super) lead: Time,
}

impl Default for Pace {
    fn default() -> Self {
        Self::STEADY
    }
}

fn saturated(units: i128) -> Time {
    Time::from_units(i64::try_from(units).unwrap_or(i64::MAX))
}

impl Pace {
    pub(crate) const STEADY: Self = Self {
        rate: Time::from_units(SECOND),
        since: Time::ZERO,
        own_since: Time::ZERO,
        lead: Time::ZERO,
    };

    pub(crate) fn scale(&self) -> f64 {
        self.rate.seconds()
    }

    /// What a timer on `base` reads at the world's `moment`. The scale before the last change is
    /// not kept, and counts as 1.
    #[inline(never)]
    pub(crate) fn reading(&self, base: Timebase, moment: Time) -> Time {
        let passed = moment - self.since;
        match base {
            Timebase::World => moment,
            Timebase::Turns => Time::ZERO,
            Timebase::Own if self.rate.units() == SECOND || passed <= Time::ZERO => {
                self.own_since + passed
            }
            Timebase::Own => {
                let scaled = i128::from(passed.units()) * i128::from(self.rate.units());
                self.own_since + saturated(scaled / i128::from(SECOND))
            }
        }
    }

    /// The first of the world's moments at which a timer on `base` reads `due`, if time alone
    /// brings it there.
    #[inline(never)]
    pub(super) fn moment(&self, base: Timebase, due: Time) -> Time {
        let left = due - self.own_since;
        match (base, i128::from(self.rate.units())) {
            (Timebase::World, _) => due,
            (Timebase::Turns, _) => Time::NEVER,
            _ if due == Time::NEVER => Time::NEVER,
            _ if self.rate.units() == SECOND || left <= Time::ZERO => self.since + left,
            (_, 0) => Time::NEVER,
            (_, rate) => {
                let scaled = i128::from(left.units()) * i128::from(SECOND);
                self.since + saturated((scaled + rate - 1) / rate)
            }
        }
    }

    /// The own time from the start of a tick to `now`, whatever the scale did in between.
    pub(crate) fn passed_in_tick(&self, tick_start: Time, now: Time) -> Time {
        let own_now = self.reading(Timebase::Own, now);
        if self.since <= tick_start {
            own_now - self.reading(Timebase::Own, tick_start)
        } else {
            self.lead + (own_now - self.own_since)
        }
    }

    pub(super) fn is_valid(&self) -> bool {
        (0.0..=limits::TIME_SCALE).contains(&self.scale())
            && [self.since, self.own_since, self.lead]
                .iter()
                .all(|time| time.units().unsigned_abs() < FARTHEST)
    }
}

/// Brings the actor's pace in line with its attribute and with what the game has set.
pub(crate) fn rescale(sim: &mut Sim<'_>, slot: Slot) {
    let (actor, now) = (sim.view().at(slot), sim.rt.now);
    let by_content = sim.content.settings.time_scale.and_then(|scale| actor.attribute(scale));
    let scale = by_content.unwrap_or(1.0) * actor.state().extras.clocks.factor.unwrap_or(1.0);
    let (rate, old) =
        (Time::from_seconds(scale.clamp(0.0, limits::TIME_SCALE)), actor.state().pace());
    if rate == old.rate || actor.role() == Role::Replica {
        return;
    }
    let lead = old.passed_in_tick(sim.rt.shared.clock.tick_start(), now);
    let pace = Pace { rate, since: now, own_since: old.reading(Timebase::Own, now), lead };
    sim.edit(slot).extras.edit().clocks.edit().pace = pace;
    sim.schedule(slot, step::next_due(sim.content, sim.state(slot)));
}
