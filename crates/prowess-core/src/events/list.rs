//! Events in order, each with a position however they are stored.

use std::fmt;
use std::iter::FusedIterator;
use std::ops::Range;

use super::record::Record;
use super::{Event, EventKind};
use crate::store::make_room_for_many;

#[derive(Clone, Default)]
pub(crate) struct EventList {
    records: Vec<Record>,
    len: u32,
}

impl EventList {
    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.len as usize
    }

    /// Whether [`push_two`](Self::push_two) can do without a call to grow the list.
    #[inline(always)]
    pub(crate) fn has_room_for_two(&self) -> bool {
        let (len, capacity) = (self.records.len(), self.records.capacity());
        len != capacity && len + 1 != capacity
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, event: Event) {
        self.push_record(Record::one(self.len, event), 1);
    }

    /// Adds `first`, and then an event that differs from it only in its kind.
    #[inline(always)]
    pub(crate) fn push_two(&mut self, first: Event, second: EventKind) {
        match Record::two(self.len, first, second) {
            Some(record) => self.push_record(record, 2),
            None => {
                self.push(first);
                self.push(Event { kind: second, ..first });
            }
        }
    }

    #[inline(always)]
    fn push_record(&mut self, record: Record, events: u32) {
        make_room_for_many(&mut self.records, 256);
        self.records.push(record);
        self.len += events;
    }

    #[inline]
    pub(crate) fn get(&self, at: usize) -> Option<Event> {
        let at = u32::try_from(at).ok().filter(|&at| at < self.len)?;
        self.records.get(self.record_of(at)).map(|record| record.event(at))
    }

    /// The records before an event's hold one or two events each, which leaves few to search.
    #[inline]
    fn record_of(&self, at: u32) -> usize {
        let (position, pairs) = (at as usize, self.len() - self.records.len());
        let after = self.len() - 1 - position;
        let first =
            position.saturating_sub(pairs).max(self.records.len().saturating_sub(after + 1));
        let last = position.min(self.records.len() - 1);
        first + self.records[first..last].partition_point(|record| record.end() <= at)
    }

    #[inline]
    pub(crate) fn iter(&self) -> EventIter<'_> {
        EventIter { records: &self.records, positions: 0..self.len }
    }

    /// The events before the position `at`, latest first.
    pub(crate) fn before(&self, at: usize) -> impl Iterator<Item = Event> {
        (0..at).rev().filter_map(|at| self.get(at))
    }

    pub(crate) fn clear(&mut self) {
        self.records.clear();
        self.len = 0;
    }
}

impl PartialEq for EventList {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl fmt::Debug for EventList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.iter().fmt(f)
    }
}

/// The iterator of [`Events::iter`](super::Events::iter).
#[derive(Clone)]
#[must_use]
pub struct EventIter<'a> {
    /// The first and the last hold events that are yet to come.
    records: &'a [Record],
    positions: Range<u32>,
}

impl Iterator for EventIter<'_> {
    type Item = Event;

    #[inline(always)]
    fn next(&mut self) -> Option<Event> {
        let (at, (record, rest)) = (self.positions.next()?, self.records.split_first()?);
        if at + 1 == record.end() {
            self.records = rest;
        }
        Some(record.event(at))
    }

    fn nth(&mut self, skipped: usize) -> Option<Event> {
        self.positions.start = self.positions.nth(skipped)?;
        let passed = self.records.partition_point(|record| record.end() <= self.positions.start);
        self.records = &self.records[passed..];
        self.next()
    }

    /// A record at a time, so that `for_each` can skip all that a reader does not match.
    #[inline]
    fn fold<B, F: FnMut(B, Event) -> B>(self, start: B, mut add: F) -> B {
        let Range { start: first, end } = self.positions;
        self.records.iter().fold(start, |mut sum, record| {
            let at = record.start();
            if first <= at && at < end {
                sum = add(sum, record.event(at));
            }
            if at + 1 < record.end() && first <= at + 1 && at + 1 < end {
                sum = add(sum, record.event(at + 1));
            }
            sum
        })
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.positions.size_hint()
    }
}

impl DoubleEndedIterator for EventIter<'_> {
    #[inline]
    fn next_back(&mut self) -> Option<Event> {
        let (at, (record, rest)) = (self.positions.next_back()?, self.records.split_last()?);
        if at == record.start() {
            self.records = rest;
        }
        Some(record.event(at))
    }
}

impl ExactSizeIterator for EventIter<'_> {}

impl FusedIterator for EventIter<'_> {}

impl fmt::Debug for EventIter<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.clone()).finish()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;
    use crate::effects::Removal;
    use crate::ids::{ActorId, AttributeId, Cause, EffectHandle, EffectId, Serial};
    use crate::store::Key;
    use crate::time::Time;

    fn actor() -> impl Strategy<Value = ActorId> {
        (1u64..3).prop_filter_map("zero", ActorId::from_bits)
    }

    fn kind() -> impl Strategy<Value = EventKind> {
        (0..9, 0u32..9, actor(), actor(), 0u64..9).prop_map(|(which, id, source, actor, n)| {
            let (effect, handle) =
                (EffectId::from_number(id), EffectHandle { actor, serial: Serial(n) });
            match which {
                0 => EventKind::Spawned,
                1 => EventKind::EffectApplied { effect, source, handle: None },
                2 => EventKind::EffectApplied { effect, source, handle: Some(handle) },
                3 => EventKind::EffectTicked { effect, handle },
                4 => EventKind::EffectRemoved { effect, handle, removal: Removal::Cleared },
                _ => {
                    let attribute = AttributeId::from_number(id);
                    EventKind::AttributeChanged { attribute, old: n as f64, new: 0.5 }
                }
            }
        })
    }

    fn event() -> impl Strategy<Value = Event> {
        let parts = (0.0..9.0, actor(), any::<u64>(), any::<bool>(), kind());
        (parts, proptest::option::of(actor())).prop_map(|(parts, predictor)| {
            let (seconds, actor, cause, is_local, kind) = parts;
            let (time, cause) = (Time::from_seconds(seconds), Cause::from_bits(cause));
            Event { time, actor, cause, predictor, kind, is_local }
        })
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(7), ..Config::default() })]

        #[test]
        fn events_are_read_as_they_were_written(
            written in proptest::collection::vec((event(), proptest::option::of(kind())), 0..40),
            from_the_back in proptest::collection::vec(any::<bool>(), 81),
        ) {
            let (mut list, mut model) = (EventList::default(), Vec::new());
            for (first, second) in written {
                match second {
                    Some(second) => list.push_two(first, second),
                    None => list.push(first),
                }
                model.push(first);
                model.extend(second.map(|kind| Event { kind, ..first }));
            }
            for at in 0..=model.len() {
                prop_assert_eq!(list.get(at), model.get(at).copied());
                prop_assert!(list.iter().skip(at).eq(model[at..].iter().copied()));
                prop_assert!(list.before(at).eq(model[..at].iter().rev().copied()));
            }
            let (mut read, mut expected) = (list.iter(), model.into_iter());
            for is_back in from_the_back {
                prop_assert_eq!(read.len(), expected.len());
                let mut rest = Vec::new();
                read.clone().for_each(|event| rest.push(event));
                prop_assert_eq!(&rest[..], expected.as_slice());
                if is_back {
                    prop_assert_eq!(read.next_back(), expected.next_back());
                } else {
                    prop_assert_eq!(read.next(), expected.next());
                }
            }
        }
    }
}
