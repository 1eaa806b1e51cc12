//! Bounding the events that a game never clears.

use super::{Events, Fault, FaultReport};
use crate::{Time, limits};

impl Events {
    /// Says how many events and faults one tick has added, to leave room for such ticks.
    pub(crate) fn note_tick(&mut self, size: usize) {
        self.largest_tick = self.largest_tick.max(size);
    }

    /// Events and faults.
    #[inline]
    pub(crate) fn backlog(&self) -> usize {
        self.len() + self.faults.len()
    }

    /// Drops a backlog that is past the limit, and returns whether it was. No [`Detail`](super::Detail)
    /// may be in use.
    #[inline]
    pub(crate) fn limit_backlog(&mut self, actors: usize, now: Time) -> bool {
        self.backlog() > limits::UNCLEARED_EVENTS && self.limit_large_backlog(actors, now)
    }

    #[cold]
    fn limit_large_backlog(&mut self, actors: usize, now: Time) -> bool {
        let room = limits::UNCLEARED_EVENTS
            + limits::WORK_PER_TICK_PER_ACTOR * actors
            + limits::UNCLEARED_TICKS * self.largest_tick;
        let is_over = self.backlog() > room;
        if is_over {
            // The first faults are the likeliest to explain the rest.
            let mut faults = std::mem::take(&mut self.faults);
            faults.truncate(limits::KEPT_FAULTS);
            self.clear();
            self.faults = faults;
            self.report_dropped(now);
        }
        is_over
    }

    /// Adds [`Fault::EventsDropped`]. It is for a layer that has dropped events of its own because
    /// the game does not take them, as a server does.
    pub fn report_dropped(&mut self, time: Time) {
        let fault = Fault::EventsDropped;
        self.faults.push(FaultReport { time, actor: None, fault, culprit: None });
    }
}
