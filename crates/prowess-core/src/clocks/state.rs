use serde::{Deserialize, Serialize};

use super::Pace;
use crate::actors::ActorState;
use crate::ids::ClockId;
use crate::sim::{Due, Order, Sim, Slot};
use crate::store::blank;
use crate::{ActorRef, Content, Time};

/// Turns are stored as this much [`Time`] each, so that one kind of timer serves every clock.
pub(crate) const TURN: Time = Time::from_units(Time::UNITS_PER_SECOND);

/// What the times in a timer are readings of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Timebase {
    /// The actor's own time, which may be scaled.
    #[default]
    Own,
    World,
    /// Turns from now. The present always reads zero, and a turn moves the timer towards it. So a
    /// client needs no count of turns to predict a timer, and a timer means the same in any world.
    Turns,
}

impl Timebase {
    pub(crate) fn counts_turns(self) -> bool {
        self == Self::Turns
    }

    /// A part of a turn counts as a whole one.
    #[inline]
    pub(crate) fn rounded(self, length: Time) -> Time {
        if !self.counts_turns() || length == Time::NEVER {
            return length;
        }
        let turns = length.units().unsigned_abs().div_ceil(TURN.units().unsigned_abs()) as i64;
        Time::from_units((turns * length.units().signum()).saturating_mul(TURN.units()))
    }
}

/// A count, as a length on [`Timebase::Turns`].
pub(crate) fn turns(count: impl Into<i64>) -> Time {
    Time::from_units(count.into().saturating_mul(TURN.units()))
}

/// A length on [`Timebase::Turns`], as a count.
pub(crate) fn whole_turns(length: Time) -> u32 {
    u32::try_from((length.units() / TURN.units()).max(0)).unwrap_or(u32::MAX)
}

/// An actor's own time, and the turns that it has had.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize, educe::Educe)]
#[educe(Clone)]
pub(crate) struct Clocks {
    pub(crate) pace: Pace,
    /// What the game has set, which multiplies the attribute in `settings.time_scale`.
    pub(crate) factor: Option<f64>,
    /// Sorted.
    pub(crate) turns: Vec<(ClockId, u64)>,
}
blank!(Clocks);

impl Clocks {
    pub(crate) fn turn(&self, clock: ClockId) -> u64 {
        self.turns.iter().find(|(own, _)| *own == clock).map_or(0, |&(_, turn)| turn)
    }

    pub(super) fn count_turn(&mut self, clock: ClockId) -> u64 {
        let at = self.turns.binary_search_by_key(&clock, |&(own, _)| own).unwrap_or_else(|at| {
            self.turns.insert(at, (clock, 0));
            at
        });
        self.turns[at].1 = self.turns[at].1.saturating_add(1);
        self.turns[at].1
    }

    pub(crate) fn is_valid(&self, content: &Content) -> bool {
        self.pace.is_valid()
            && self.factor.is_none_or(f64::is_finite)
            && self.turns.is_sorted_by(|a, b| a.0 < b.0)
            && self.turns.iter().all(|&(clock, _)| content.check(clock).is_ok())
    }
}

impl ActorState {
    #[inline]
    fn own_pace(&self) -> Option<&Pace> {
        Some(&self.extras.written()?.clocks.written()?.pace)
    }

    pub(crate) fn pace(&self) -> &Pace {
        self.own_pace().unwrap_or(&Pace::STEADY)
    }

    /// See [`Pace::moment`].
    #[inline(always)]
    pub(crate) fn moment(&self, base: Timebase, due: Time) -> Time {
        match self.own_pace() {
            Some(pace) => pace.moment(base, due),
            None if base.counts_turns() => Time::NEVER,
            None => due,
        }
    }
}

impl ActorRef<'_> {
    /// The present, as the actor's timers on `base` read it.
    #[inline(always)]
    pub(crate) fn reading(self, base: Timebase) -> Time {
        match self.state().own_pace() {
            Some(pace) => pace.reading(base, self.view.now()),
            None if base.counts_turns() => Time::ZERO,
            None => self.view.now(),
        }
    }
}

impl Sim<'_> {
    #[inline]
    pub(crate) fn reading(&self, slot: Slot, base: Timebase) -> Time {
        self.view().at(slot).reading(base)
    }

    #[inline]
    pub(crate) fn schedule_on(&mut self, slot: Slot, base: Timebase, due: Time, order: Order) {
        self.schedule(slot, Due(self.state(slot).moment(base, due), order));
    }
}
