use super::{Detail, Event, FaultReport, GameplayEvent, Message};
use crate::cues::Cue;
use crate::store::Recycled;

/// All that has happened since [`World::clear_events`](crate::World::clear_events), in order.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Events {
    pub(crate) list: Vec<Event>,
    pub(crate) faults: Vec<FaultReport>,
    cues: Recycled<Cue>,
    gameplay: Recycled<GameplayEvent>,
    messages: Recycled<Message>,
}

fn store<'a, T: Clone>(details: &'a mut Recycled<T>, value: &T) -> (Detail, &'a mut T) {
    (Detail(details.len() as u32), details.push_copy(value))
}

impl Events {
    /// The events, oldest first.
    pub fn iter(&self) -> std::slice::Iter<'_, Event> {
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

    /// Forgets everything, and keeps the memory.
    pub fn clear(&mut self) {
        self.list.clear();
        self.faults.clear();
        self.cues.clear();
        self.gameplay.clear();
        self.messages.clear();
    }

    pub(crate) fn store_cue(&mut self, cue: &Cue) -> (Detail, &mut Cue) {
        store(&mut self.cues, cue)
    }

    pub(crate) fn store_gameplay(&mut self, event: &GameplayEvent) -> (Detail, &mut GameplayEvent) {
        store(&mut self.gameplay, event)
    }

    pub(crate) fn store_message(&mut self, message: &Message) -> (Detail, &mut Message) {
        store(&mut self.messages, message)
    }
}

impl<'a> IntoIterator for &'a Events {
    type Item = &'a Event;
    type IntoIter = std::slice::Iter<'a, Event>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}
