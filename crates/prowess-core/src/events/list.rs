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

#[derive(Clone, Default)]
pub(crate) struct EventList {
    /// Each with the position of its header.
    kinds: Vec<(EventKind, u32)>,
    headers: Vec<Header>,
    /// A copy, which is quicker to compare with.
    last: Option<Header>,
}

impl EventList {
    /// The position of `header`, for [`push`](Self::push).
    #[inline(always)]
    pub(crate) fn share(&mut self, header: Header) -> u32 {
        if self.last != Some(header) {
            self.last = Some(header);
            make_room_for_many(&mut self.headers, 256);
            self.headers.push(header);
        }
        self.headers.len() as u32 - 1
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, header: u32, kind: EventKind) {
        make_room_for_many(&mut self.kinds, 256);
        self.kinds.push((kind, header));
    }

    #[inline]
    pub(super) fn iter(&self) -> EventIter<'_> {
        EventIter { kinds: self.kinds.iter(), headers: &self.headers }
    }

    pub(super) fn clear(&mut self) {
        self.kinds.clear();
        self.headers.clear();
        self.last = None;
    }
}

/// The iterator of [`Events::iter`](super::Events::iter).
#[derive(Clone)]
#[must_use]
pub struct EventIter<'a> {
    kinds: std::slice::Iter<'a, (EventKind, u32)>,
    headers: &'a [Header],
}

impl EventIter<'_> {
    #[inline]
    fn event(&self, &(kind, header): &(EventKind, u32)) -> Event {
        let Header { time, actor, cause, predictor, is_local } = self.headers[header as usize];
        Event { time, actor, cause, predictor, kind, is_local }
    }
}

impl Iterator for EventIter<'_> {
    type Item = Event;

    #[inline]
    fn next(&mut self) -> Option<Event> {
        self.nth(0)
    }

    #[inline]
    fn nth(&mut self, skipped: usize) -> Option<Event> {
        self.kinds.nth(skipped).map(|kind| self.event(kind))
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.kinds.size_hint()
    }
}

impl DoubleEndedIterator for EventIter<'_> {
    #[inline]
    fn next_back(&mut self) -> Option<Event> {
        self.nth_back(0)
    }

    #[inline]
    fn nth_back(&mut self, skipped: usize) -> Option<Event> {
        self.kinds.nth_back(skipped).map(|kind| self.event(kind))
    }
}

impl ExactSizeIterator for EventIter<'_> {}

impl std::iter::FusedIterator for EventIter<'_> {}

impl fmt::Debug for EventIter<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.clone()).finish()
    }
}
