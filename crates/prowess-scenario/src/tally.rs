//! Counting the events that expectations ask about.

use std::collections::{BTreeMap, BTreeSet};

use prowess_core::{AbilityId, ActorId, CueKind, EventKind, Events, Tag};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Counter {
    Commits(AbilityId),
    CueExecuted(Tag),
    CueAdded(Tag),
    CueRemoved(Tag),
    Event(Tag),
}

impl Counter {
    /// A tag counts its descendants too.
    fn includes(self, other: Self) -> bool {
        match (self, other) {
            (Self::CueExecuted(wanted), Self::CueExecuted(tag))
            | (Self::CueAdded(wanted), Self::CueAdded(tag))
            | (Self::CueRemoved(wanted), Self::CueRemoved(tag))
            | (Self::Event(wanted), Self::Event(tag)) => tag.matches(wanted),
            _ => self == other,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Tally {
    counts: BTreeMap<(ActorId, Counter), u64>,
    playing: BTreeSet<(ActorId, Tag)>,
}

impl Tally {
    pub(crate) fn count(&self, actor: ActorId, wanted: Counter) -> u64 {
        let is_wanted = |(id, counter): (ActorId, Counter)| id == actor && wanted.includes(counter);
        self.counts.iter().filter(|(key, _)| is_wanted(**key)).map(|(_, count)| count).sum()
    }

    /// Both may have counted the same event, so it takes the greater count instead of the sum.
    pub(crate) fn raise_to(&mut self, other: &Self, is_wanted: impl Fn(ActorId, Counter) -> bool) {
        for (&key, &count) in other.counts.iter().filter(|(key, _)| is_wanted(key.0, key.1)) {
            let own = self.counts.entry(key).or_default();
            *own = count.max(*own);
        }
    }

    /// A cue that was played stays played, but a commit that did not happen was not a successful one.
    pub(crate) fn retract(&mut self, id: ActorId, kind: EventKind) {
        if let EventKind::AbilityCommitted { ability, .. } = kind
            && let Some(count) = self.counts.get_mut(&(id, Counter::Commits(ability)))
        {
            *count = count.saturating_sub(1);
        }
    }

    /// A copy that has also counted `events`.
    pub(crate) fn with(&self, events: &Events) -> Self {
        let mut tally = self.clone();
        events.iter().for_each(|event| _ = tally.add(event.actor, event.kind, events));
        tally
    }

    /// Returns what the event counted as, if anything.
    pub(crate) fn add(&mut self, id: ActorId, kind: EventKind, events: &Events) -> Option<Counter> {
        let counter = match kind {
            EventKind::AbilityCommitted { ability, .. } => Counter::Commits(ability),
            EventKind::Gameplay { tag, .. } => Counter::Event(tag),
            EventKind::Cue { tag, kind, detail, .. } => match kind {
                CueKind::Executed => Counter::CueExecuted(tag),
                CueKind::Added | CueKind::Present => {
                    self.playing.insert((id, tag)).then_some(Counter::CueAdded(tag))?
                }
                CueKind::Removed => {
                    let stops = !events.cue(detail)?.is_held && self.playing.remove(&(id, tag));
                    stops.then_some(Counter::CueRemoved(tag))?
                }
                _ => return None,
            },
            _ => return None,
        };
        *self.counts.entry((id, counter)).or_default() += 1;
        Some(counter)
    }
}
