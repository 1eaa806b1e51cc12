use super::backlog::LargestTick;
use super::{Detail, Event, EventIter, EventKind, EventList, FaultReport, GameplayEvent, Message};
use crate::cues::Cue;
use crate::store::Recycled;

/// All that has happened since [`World::clear_events`](crate::World::clear_events), in order.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Events {
    pub(crate) list: EventList,
    pub(crate) faults: Vec<FaultReport>,
    cues: Recycled<Cue>,
    gameplay: Recycled<GameplayEvent>,
    messages: Recycled<Message>,
    pub(super) largest_tick: LargestTick,
}

fn store<'a, T: Clone>(details: &'a mut Recycled<T>, value: &T) -> (Detail, &'a mut T) {
    (Detail(details.len() as u32), details.push_copy(value))
}

impl Events {
    /// The events, oldest first.
    #[inline]
    pub fn iter(&self) -> EventIter<'_> {
        self.list.iter()
    }

    /// The cues among the events, with their parameters.
    pub fn cues(&self) -> &[Cue] {
        &self.cues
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
        self.cues.get(detail.0 as usize)
    }

    /// The rest of an [`EventKind::Gameplay`](super::EventKind::Gameplay).
    pub fn gameplay_event(&self, detail: Detail) -> Option<&GameplayEvent> {
        self.gameplay.get(detail.0 as usize)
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
            EventKind::Cue { detail, .. } => from.cue(detail).map(|cue| self.store_cue(cue).0),
            EventKind::Gameplay { detail, .. } => {
                from.gameplay_event(detail).map(|event| self.store_gameplay(event).0)
            }
            EventKind::Message { detail, .. } => {
                from.message(detail).map(|message| self.store_message(message).0)
            }
            _ => None,
        };
        copy.kind.point_at(moved);
        self.list.push(copy);
    }

    /// Adds copies of all of `from`'s events and faults. If far too many wait already, it first drops
    /// those, as a world does.
    pub fn extend_from(&mut self, from: &Self) {
        self.make_room_for(from);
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
    pub fn len(&self) -> usize {
        self.list.len()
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
        self.messages.clear();
        self.largest_tick = LargestTick::default();
    }

    pub(crate) fn store_cue(&mut self, cue: &Cue) -> (Detail, &mut Cue) {
        store(&mut self.cues, cue)
    }

    pub(crate) fn store_gameplay(&mut self, event: &GameplayEvent) -> (Detail, &mut GameplayEvent) {
        store(&mut self.gameplay, event)
    }

    pub(crate) fn gameplay_event_mut(&mut self, detail: Detail) -> Option<&mut GameplayEvent> {
        self.gameplay.get_mut(detail.0 as usize)
    }

    pub(crate) fn store_message(&mut self, message: &Message) -> (Detail, &mut Message) {
        store(&mut self.messages, message)
    }
}

impl<'a> IntoIterator for &'a Events {
    type Item = Event;
    type IntoIter = EventIter<'a>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}
