use std::fmt;

use super::details::{Details, GameplayRecord, Record};
use super::list::EventList;
use super::{
    Amounts, Contexts, CueRecord, Detail, Event, EventIter, EventKind, FaultReport, GameplayEvent,
    Header, Message, Payload,
};
use crate::cues::{Cue, CueSource};
use crate::store::Recycled;
use crate::{Tag, TagCounts};

/// All that has happened since [`World::clear_events`](crate::World::clear_events), in order.
#[derive(Clone, Default)]
pub struct Events {
    pub(crate) list: EventList,
    pub(crate) faults: Vec<FaultReport>,
    cues: Details<CueRecord>,
    gameplay: Details<GameplayRecord>,
    pub(crate) contexts: Contexts,
    messages: Recycled<Message>,
    pub(crate) trace: crate::trace::Trace,
    /// The most that one tick has added since the events were cleared.
    pub(super) largest_tick: usize,
}

impl PartialEq for Events {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter()) && self.details() == other.details()
    }
}

impl fmt::Debug for Events {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Events").field(&self.iter()).field(&self.details()).finish()
    }
}

impl Events {
    /// The events, oldest first.
    #[inline]
    pub fn iter(&self) -> EventIter<'_> {
        self.list.iter()
    }

    /// The cues among the events, with their parameters.
    pub fn cues(&self) -> &[Cue] {
        self.cues.all(&self.contexts)
    }

    /// The messages among the events, with their bodies.
    pub fn messages(&self) -> &[Message] {
        &self.messages
    }

    /// What went wrong. A game should log these.
    pub fn faults(&self) -> &[FaultReport] {
        &self.faults
    }

    /// The rest of an [`EventKind::Cue`](super::EventKind::Cue).
    pub fn cue(&self, detail: Detail) -> Option<&Cue> {
        self.cues().get(detail.0 as usize)
    }

    /// Copies it over `cue`, and returns whether there is one. This spares a reader that skips many
    /// cues, or copies them anyway, the list that [`cues`](Self::cues) and [`cue`](Self::cue) build.
    pub fn read_cue(&self, detail: Detail, cue: &mut Cue) -> bool {
        self.cues.get(detail).map(|record| record.read(&self.contexts, cue)).is_some()
    }

    /// The rest of an [`EventKind::Gameplay`](super::EventKind::Gameplay).
    pub fn gameplay_event(&self, detail: Detail) -> Option<&GameplayEvent> {
        self.gameplay.all(&self.contexts).get(detail.0 as usize)
    }

    /// The same as [`read_cue`](Self::read_cue), for a gameplay event.
    pub fn read_gameplay_event(&self, detail: Detail, event: &mut GameplayEvent) -> bool {
        self.gameplay.get(detail).map(|record| record.read(&self.contexts, event)).is_some()
    }

    /// The rest of an [`EventKind::Message`](super::EventKind::Message).
    pub fn message(&self, detail: Detail) -> Option<&Message> {
        self.messages.get(detail.0 as usize)
    }

    /// Adds a copy of `event`, which is one of `from`'s, with its details. It is for a layer that
    /// passes a world's events on, as a server does.
    pub fn push_from(&mut self, from: &Self, event: Event) {
        let mut copy = event;
        let moved = match event.kind {
            EventKind::Cue { detail, .. } => copy_record(
                from.cues.get(detail),
                &from.contexts,
                &mut self.cues,
                &mut self.contexts,
            ),
            EventKind::Gameplay { detail, .. } => copy_record(
                from.gameplay.get(detail),
                &from.contexts,
                &mut self.gameplay,
                &mut self.contexts,
            ),
            EventKind::Message { detail, .. } => {
                from.message(detail).map(|message| self.store_message(message).0)
            }
            _ => None,
        };
        copy.kind.point_at(moved);
        self.push(copy);
    }

    /// Adds copies of all of `from`'s events and faults. If far too many wait already, it first drops
    /// those, as a world does.
    pub fn extend_from(&mut self, from: &Self) {
        self.make_room_for(from);
        self.trace.extend_from(&from.trace, self.len());
        from.iter().for_each(|event| self.push_from(from, event));
        self.faults.extend_from_slice(&from.faults);
    }

    /// Returns whether it dropped events.
    pub(crate) fn make_room_for(&mut self, tick: &Self) -> bool {
        let time = tick.iter().next().map(|event| event.time);
        let time = time.or(tick.faults.first().map(|report| report.time));
        let has_dropped = time.is_some_and(|time| self.limit_backlog(0, time));
        self.note_tick(tick.backlog());
        has_dropped
    }

    /// How many events there are.
    #[inline]
    pub fn len(&self) -> usize {
        self.iter().len()
    }

    /// Whether there are no events. There may still be faults.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Forgets everything, and keeps the memory.
    pub fn clear(&mut self) {
        self.list.clear();
        self.faults.clear();
        self.cues.clear();
        self.gameplay.clear();
        self.contexts.clear();
        self.messages.clear();
        self.trace.clear();
        self.largest_tick = 0;
    }

    fn details(&self) -> (&[FaultReport], &[Cue], &[GameplayEvent], &[Message]) {
        (&self.faults, self.cues(), self.gameplay.all(&self.contexts), &self.messages)
    }

    pub(crate) fn push(&mut self, event: Event) {
        let Event { time, actor, cause, predictor, kind, is_local } = event;
        self.list.begin(Header { time, actor, cause, predictor, is_local });
        self.list.push(kind);
    }

    /// The events before the position `at`, latest first.
    pub(crate) fn before(&self, at: usize) -> impl Iterator<Item = Event> {
        self.iter().rev().skip(self.len().saturating_sub(at))
    }

    #[inline(always)]
    pub(crate) fn push_cue(&mut self, record: CueRecord) -> Detail {
        self.cues.push(record)
    }

    pub(crate) fn store_cue(
        &mut self,
        &Cue { tag, kind, actor, avatar, is_held, ref params }: &Cue,
    ) -> Detail {
        let (numbers, context) = (params.numbers(), params.store(&mut self.contexts));
        self.push_cue(CueRecord { tag, kind, is_held, actor, avatar, numbers, context })
    }

    /// `held` are tags of the instigator and the target, besides those of the payload.
    #[inline(always)]
    pub(crate) fn store_gameplay(
        &mut self,
        tag: Tag,
        payload: Payload<'_>,
        held: [Option<&TagCounts>; 2],
    ) -> Detail {
        self.gameplay.push(GameplayRecord::new(&mut self.contexts, tag, payload, held))
    }

    #[inline]
    pub(crate) fn set_amounts(&mut self, detail: Detail, amounts: Amounts) {
        self.gameplay.get_mut(detail).into_iter().for_each(|event| event.amounts = Some(amounts));
    }

    pub(crate) fn store_message(&mut self, message: &Message) -> (Detail, &mut Message) {
        (Detail(self.messages.len() as u32), self.messages.push_copy(message))
    }
}

fn copy_record<R: Record>(
    record: Option<R>,
    from: &Contexts,
    to: &mut Details<R>,
    contexts: &mut Contexts,
) -> Option<Detail> {
    let mut record = record?;
    *record.context() = contexts.copy(from, *record.context());
    Some(to.push(record))
}

impl<'a> IntoIterator for &'a Events {
    type Item = Event;
    type IntoIter = EventIter<'a>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}
