//! Events in order. Those that differ only in their kinds share the rest.

use std::fmt;

use super::{Event, EventKind};
use crate::ids::{ActorId, Cause};
use crate::store::make_room_for_many;
use crate::time::Time;

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Header {
    pub(crate) time: Time,
    pub(crate) actor: ActorId,
    pub(crate) cause: Cause,
    pub(crate) predictor: Option<ActorId>,
    pub(crate) is_local: bool,
}

/// Consecutive events with one header. It is spelt out so that `start` fits in its padding.
#[derive(Clone, Copy)]
struct Group {
    time: Time,
    actor: ActorId,
    cause: Cause,
    predictor: Option<ActorId>,
    is_local: bool,
    /// The position of its first event.
    start: u32,
}

#[derive(Clone, Default)]
pub(crate) struct EventList {
    kinds: Vec<EventKind>,
    /// None is empty.
    groups: Vec<Group>,
    /// A copy, which is quicker to compare with.
    last: Option<Header>,
}

impl EventList {
    /// Gives `header` to the events that are pushed next, of which there must be one.
    #[inline(always)]
    pub(crate) fn begin(&mut self, header: Header) {
        if self.last != Some(header) {
            self.last = Some(header);
            let Header { time, actor, cause, predictor, is_local } = header;
            let start = self.kinds.len() as u32;
            make_room_for_many(&mut self.groups, 256);
            self.groups.push(Group { time, actor, cause, predictor, is_local, start });
        }
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, kind: EventKind) {
        make_room_for_many(&mut self.kinds, 256);
        self.kinds.push(kind);
    }

    #[inline]
    pub(super) fn iter(&self) -> EventIter<'_> {
        EventIter { kinds: self.kinds.iter().enumerate(), groups: &self.groups }
    }

    pub(super) fn clear(&mut self) {
        self.kinds.clear();
        self.groups.clear();
        self.last = None;
    }
}

/// The iterator of [`Events::iter`](super::Events::iter).
#[derive(Clone)]
#[must_use]
pub struct EventIter<'a> {
    kinds: std::iter::Enumerate<std::slice::Iter<'a, EventKind>>,
    /// At least those of the events that are left.
    groups: &'a [Group],
}

impl EventIter<'_> {
    /// The position of the group that holds the event at `at`.
    fn group_of(&self, at: usize) -> usize {
        self.groups.partition_point(|group| group.start as usize <= at) - 1
    }
}

impl Group {
    #[inline]
    fn event(self, kind: EventKind) -> Event {
        let Self { time, actor, cause, predictor, is_local, .. } = self;
        Event { time, actor, cause, predictor, kind, is_local }
    }
}

impl Iterator for EventIter<'_> {
    type Item = Event;

    #[inline]
    fn next(&mut self) -> Option<Event> {
        let (at, &kind) = self.kinds.next()?;
        if self.groups.get(1).is_some_and(|next| next.start as usize == at) {
            self.groups = &self.groups[1..];
        }
        Some(self.groups.first()?.event(kind))
    }

    #[inline]
    fn nth(&mut self, skipped: usize) -> Option<Event> {
        let (at, &kind) = self.kinds.nth(skipped)?;
        self.groups = &self.groups[self.group_of(at)..];
        Some(self.groups.first()?.event(kind))
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.kinds.size_hint()
    }
}

impl DoubleEndedIterator for EventIter<'_> {
    #[inline]
    fn next_back(&mut self) -> Option<Event> {
        let (at, &kind) = self.kinds.next_back()?;
        if let [rest @ .., last] = self.groups
            && last.start as usize > at
        {
            self.groups = rest;
        }
        Some(self.groups.last()?.event(kind))
    }

    #[inline]
    fn nth_back(&mut self, skipped: usize) -> Option<Event> {
        let (at, &kind) = self.kinds.nth_back(skipped)?;
        self.groups = &self.groups[..=self.group_of(at)];
        Some(self.groups.last()?.event(kind))
    }
}

impl ExactSizeIterator for EventIter<'_> {}

impl std::iter::FusedIterator for EventIter<'_> {}

impl fmt::Debug for EventIter<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.clone()).finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_event_keeps_its_header_however_the_list_is_walked() {
        let causes = [1, 1, 2, 3, 3, 3, 1, 4, 4];
        let mut list = EventList::default();
        for cause in causes.map(Cause::from_bits) {
            let (time, actor) = (Time::ZERO, ActorId::FIRST);
            list.begin(Header { time, actor, cause, predictor: None, is_local: false });
            list.push(EventKind::Spawned);
        }
        // Each pair of bits picks one of four moves.
        for moves in 0..1u32 << 12 {
            let (mut events, mut expected) = (list.iter(), causes.into_iter());
            for turn in 0..6 {
                let (event, cause) = match moves >> (2 * turn) & 3 {
                    0 => (events.next(), expected.next()),
                    1 => (events.next_back(), expected.next_back()),
                    2 => (events.nth(2), expected.nth(2)),
                    _ => (events.nth_back(1), expected.nth_back(1)),
                };
                assert_eq!(event.map(|it| it.cause.to_bits()), cause, "{moves:b}");
            }
        }
    }
}
