//! The records of actors that one client has been sent, in order. The newest are in flight, and the
//! rest say what was on its screen, as its own [`History`](crate::history::History) does.

use std::collections::VecDeque;
use std::num::NonZeroU64;

use super::{Slot, SlotMap, Version, Versions};
use crate::history::{Arrival, Span};
use crate::protocol::Checkpoint;

/// What the client has of one actor. It holds both versions, and `None` means that it lacks the actor.
#[derive(Clone, Copy)]
struct Held {
    acknowledged: Option<Version>,
    /// The last that was sent, and is not known to be lost.
    latest: Option<Version>,
    /// The number of the entry that sent it.
    newest: NonZeroU64,
    /// The tick that it is shown at.
    shown: f64,
}

/// One record. On screen, the actor goes from one version to the other between two ticks.
#[derive(Clone, Copy)]
struct Entry {
    slot: Slot,
    /// How many entries earlier the actor's last one is, or `u32::MAX` if there is none.
    earlier: u32,
    /// The entry holds this one. The other is held by the next entry, or as the latest.
    from: Option<Version>,
    to: Option<Version>,
    ticks: [f64; 2],
}

/// What became of the last record of an actor that was in flight, if more than its baseline changes.
pub(crate) enum Outcome {
    Lost,
    /// The client knows that the actor is gone.
    Removed,
}

/// Entries are numbered after it. It is not zero, so that an `Option<Held>` is no larger.
const NO_ENTRY: NonZeroU64 = NonZeroU64::MIN;

#[derive(Clone)]
pub(crate) struct SentLog {
    actors: SlotMap<Held>,
    entries: VecDeque<Entry>,
    /// The numbers of the first of `entries`, and of the first that is in flight.
    first: u64,
    first_in_flight: u64,
    /// The frames in flight that have records, each with the number after its last.
    frames: VecDeque<(Checkpoint, u64)>,
}

impl Default for SentLog {
    fn default() -> Self {
        let (actors, entries, frames) = Default::default();
        let first = NO_ENTRY.get() + 1;
        Self { actors, entries, first, first_in_flight: first, frames }
    }
}

impl SentLog {
    #[inline]
    pub(crate) fn acknowledged(&self, slot: Slot) -> Option<Version> {
        self.actors.get(slot)?.acknowledged
    }

    #[inline]
    pub(crate) fn latest(&self, slot: Slot) -> Option<Version> {
        self.actors.get(slot)?.latest
    }

    pub(crate) fn is_acknowledged(&self) -> bool {
        self.frames.is_empty()
    }

    /// The versions of an actor that may yet arrive, newest first.
    pub(crate) fn in_flight(&self, slot: Slot) -> impl Iterator<Item = Option<Version>> {
        self.entries_of(slot, self.first_in_flight).map(|(_, entry)| entry.to)
    }

    /// Newest first, with their positions, back to the number `oldest`.
    fn entries_of(&self, slot: Slot, oldest: u64) -> impl Iterator<Item = (usize, &Entry)> {
        let mut number = self.actors.get(slot).map_or(0, |held| held.newest.get());
        std::iter::from_fn(move || {
            let at = (number >= oldest).then(|| (number - self.first) as usize)?;
            let entry = self.entries.get(at)?;
            number = number.saturating_sub(entry.earlier.into());
            Some((at, entry))
        })
    }

    /// Adds a record to the frame that is being written.
    #[inline]
    pub(crate) fn add(
        &mut self,
        slot: Slot,
        to: Option<Version>,
        arrival: &Arrival,
        versions: &mut Versions,
    ) {
        let nothing = Held { acknowledged: None, latest: None, newest: NO_ENTRY, shown: 0.0 };
        let held = self.actors.entry(slot).get_or_insert(nothing);
        let number = self.first + self.entries.len() as u64;
        let earlier = match held.newest.get() {
            newest if newest >= self.first => (number - newest) as u32,
            _ => u32::MAX,
        };
        let ticks = arrival.ticks_after(held.latest.and(to).map(|_| held.shown));
        let from = std::mem::replace(&mut held.latest, versions.hold(to));
        (held.newest, held.shown) = (number.try_into().unwrap_or(NO_ENTRY), ticks[1]);
        self.entries.push_back(Entry { slot, earlier, from, to, ticks });
    }

    /// Ends the frame, and drops what was off the screen by the tick `oldest`.
    pub(crate) fn end_frame(
        &mut self,
        checkpoint: Checkpoint,
        oldest: f64,
        versions: &mut Versions,
    ) {
        let end = self.first + self.entries.len() as u64;
        if end > self.frames.back().map_or(self.first_in_flight, |&(_, end)| end) {
            self.frames.push_back((checkpoint, end));
        }
        while self.first < self.first_in_flight
            && let Some(entry) = self.entries.pop_front_if(|entry| entry.ticks[1] <= oldest)
        {
            versions.release(entry.from);
            self.first += 1;
        }
    }

    /// Settles every frame up to the last of `received`, which is sorted.
    pub(crate) fn acknowledge(
        &mut self,
        received: &[Checkpoint],
        versions: &mut Versions,
        outcomes: &mut Vec<(Slot, Outcome)>,
    ) {
        let is_settled = |frame: &mut (_, _)| received.last().is_some_and(|it| frame.0 <= *it);
        while let Some((checkpoint, end)) = self.frames.pop_front_if(is_settled) {
            let numbers = std::mem::replace(&mut self.first_in_flight, end)..end;
            if received.binary_search(&checkpoint).is_err() {
                let lost = numbers.filter_map(|number| self.lose(number, versions));
                outcomes.extend(lost.map(|slot| (slot, Outcome::Lost)));
                continue;
            }
            let [start, end] = [numbers.start, end].map(|number| (number - self.first) as usize);
            for entry in self.entries.range(start..end) {
                let Some(held) = self.actors.get_mut(entry.slot) else { continue };
                versions.replace(&mut held.acknowledged, entry.to);
                if entry.to.is_none() {
                    outcomes.push((entry.slot, Outcome::Removed));
                }
            }
        }
    }

    /// Takes an entry out of its actor's past. Returns the actor, unless a later one is in flight.
    fn lose(&mut self, number: u64, versions: &mut Versions) -> Option<Slot> {
        let entry = &mut self.entries[(number - self.first) as usize];
        let lost = *entry;
        entry.from = None;
        versions.release(lost.to);
        if let Some((at, _)) = self.entries_of(lost.slot, number + 1).last() {
            let next = &mut self.entries[at];
            (next.from, next.ticks[0]) = (lost.from, lost.ticks[0]);
            next.earlier = next.earlier.saturating_add(lost.earlier);
            return None;
        }
        let held = self.actors.get_mut(lost.slot)?;
        let newest = number.saturating_sub(lost.earlier.into()).try_into().unwrap_or(NO_ENTRY);
        (held.latest, held.newest, held.shown) = (lost.from, newest, lost.ticks[0]);
        Some(lost.slot)
    }

    /// Forgets an actor if the client is known to lack it, and returns whether it does.
    pub(crate) fn forget(&mut self, slot: Slot) -> bool {
        let is_lacking = self.acknowledged(slot).is_none() && self.in_flight(slot).next().is_none();
        if is_lacking {
            self.actors.remove(slot);
        }
        is_lacking
    }

    pub(super) fn release(self, versions: &mut Versions) {
        let held = self.actors.iter().flat_map(|(_, held)| [held.acknowledged, held.latest]);
        held.chain(self.entries.iter().map(|it| it.from)).for_each(|it| versions.release(it));
    }

    pub(crate) fn span<'a>(
        &self,
        slot: Slot,
        tick: f64,
        versions: &'a Versions,
    ) -> Option<Span<'a>> {
        let mut to = versions.seen(self.latest(slot)?)?;
        let later = self.entries_of(slot, self.first).take_while(|(_, it)| it.ticks[1] > tick);
        for (_, entry) in later {
            let Some(from) = entry.from.and_then(|from| versions.seen(from)) else {
                return Some(Span { is_early: true, ..Span::at_rest(to) });
            };
            if entry.ticks[0] <= tick {
                return Some(Span::between([from, to], entry.ticks, tick));
            }
            to = from;
        }
        Some(Span::at_rest(to))
    }
}
