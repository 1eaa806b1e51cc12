use super::presence::{self, Presence};
use super::{Reach, changes};
use crate::events::{Event, EventId, Events};
use crate::{ActorId, ActorSnapshot, Time, View};

/// Where an event stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Status {
    /// This machine expects it. One of the next two will follow.
    Predicted,
    /// It was predicted, and it did happen. Its time and magnitude may have differed.
    Confirmed,
    /// It was predicted, and it did not happen.
    Cancelled,
    /// It happened, and it was not predicted.
    Unforeseen,
}

/// A change of an event's [`Status`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Notification {
    /// The event as it was first reported. Its details are only in [`Ledger::events`].
    pub event: Event,
    /// Where it now stands.
    pub status: Status,
}

#[derive(Clone)]
struct Pending {
    id: EventId,
    event: Event,
    /// The tick in which it was last produced.
    tick: u64,
    /// It is not cancelled before this tick has been settled.
    deadline: u64,
    /// The current run of its tick has produced it.
    is_current: bool,
}

/// Turns the events of ticks that are run, rolled back and run again into one report of each.
///
/// It lives outside the world and its snapshots. Where the host owns rollback, use it like this:
///
/// 1. After every step, first or repeated, [`record`](Self::record) the events and clear them.
/// 2. When the world is rolled back, call [`rewind`](Self::rewind).
/// 3. Once a tick can no longer change, call [`confirm_through`](Self::confirm_through).
/// 4. Once a frame, [`reconcile`](Self::reconcile) the actors that
///    [changed](crate::World::take_changed), handle [`events`](Self::events), and [`clear`](Self::clear).
#[derive(Clone, Default)]
pub struct Ledger {
    pending: Vec<Pending>,
    presence: Presence,
    events: Events,
    notifications: Vec<Notification>,
    /// Actors that an event has said something lasting about, which state must bear out.
    touched: Vec<ActorId>,
}
brief_debug!(Ledger, |it| pending: it.pending.len());

impl Ledger {
    /// An empty ledger.
    pub fn new() -> Self {
        Self::default()
    }

    /// Each event once, from when it was first known. Hand these to whatever handles a world's
    /// events offline.
    pub fn events(&self) -> &Events {
        &self.events
    }

    /// What was predicted, confirmed and cancelled, for a game that undoes or highlights things.
    ///
    /// Events that are worked out from state, such as a replica's changes, have no status.
    pub fn notifications(&self) -> &[Notification] {
        &self.notifications
    }

    /// Forgets what has been handled. Predictions that await a verdict stay.
    pub fn clear(&mut self) {
        self.events.clear();
        self.notifications.clear();
    }

    /// Takes in what a run of `tick` produced. Whatever an earlier run produced too is not reported again.
    pub fn record(&mut self, tick: u64, events: &Events) {
        self.limit_backlog(events);
        for (at, event) in reportable(events) {
            let id = event.id();
            if let Some(known) =
                self.pending.iter_mut().find(|known| known.id == id && !known.is_current)
            {
                (known.tick, known.deadline, known.is_current) =
                    (tick, known.deadline.max(tick), true);
                continue;
            }
            let event = self.report(events, at, event, Status::Predicted);
            self.pending.push(Pending { id, event, tick, deadline: tick, is_current: true });
        }
        for fault in events.faults() {
            if !self.events.faults.contains(fault) {
                self.events.faults.push(*fault);
            }
        }
    }

    /// Says that the ticks after `tick` are about to be run again.
    pub fn rewind(&mut self, tick: u64) {
        self.pending
            .iter_mut()
            .filter(|known| known.tick > tick)
            .for_each(|known| known.is_current = false);
    }

    /// Like [`rewind`](Self::rewind), to a server's state. What the server has not confirmed by
    /// then may yet happen later, because input was late. `local` abilities are not run again.
    pub fn rewind_unconfirmed(&mut self, tick: u64) {
        let may_recur = |known: &&mut Pending| {
            !known.event.is_local && (known.tick > tick || known.event.predictor.is_some())
        };
        self.pending.iter_mut().filter(may_recur).for_each(|known| known.is_current = false);
    }

    /// Says that no tick up to `tick` will run again: their last runs are what happened.
    pub fn confirm_through(&mut self, tick: u64) {
        self.conclude(|known| (known.tick <= tick).then_some(known.is_current));
    }

    /// The predictions for the ticks after `first` up to `last` that a server can confirm.
    pub fn predictions(&self, first: u64, last: u64) -> impl Iterator<Item = Event> {
        let is_wanted = move |known: &&Pending| {
            known.is_current
                && known.event.predictor.is_some()
                && first < known.tick
                && known.tick <= last
        };
        self.pending.iter().filter(is_wanted).map(|known| known.event)
    }

    /// Says that a server produced an event with this id. Returns whether one was predicted.
    pub fn confirm(&mut self, id: EventId) -> bool {
        let Some(at) = self.pending.iter().position(|known| known.id == id) else { return false };
        let event = self.pending.remove(at).event;
        self.notifications.push(Notification { event, status: Status::Confirmed });
        true
    }

    /// Takes in events that a server produced. Those that were not predicted are reported.
    pub fn receive(&mut self, events: &Events) {
        self.limit_backlog(events);
        for (at, event) in reportable(events) {
            let id = event.predictor.map(|_| event.id()).or_else(|| self.unclaimed_twin(event));
            if !id.is_some_and(|id| self.confirm(id)) {
                self.report(events, at, event, Status::Unforeseen);
            }
        }
    }

    /// What a system does on no actor's behalf happens on both sides, but comes without its cause.
    fn unclaimed_twin(&self, event: Event) -> Option<EventId> {
        let is_twin = |own: Event| {
            own.predictor.is_none()
                && !own.is_local
                && own.time <= event.time
                && Event { cause: event.cause, ..own }.id() == event.id()
        };
        self.pending.iter().find(|known| is_twin(known.event)).map(|known| known.id)
    }

    /// Gives every open prediction until `ticks` after its own tick, because input ran that late.
    pub fn postpone(&mut self, ticks: u64) {
        for known in &mut self.pending {
            known.deadline = known.deadline.max(known.tick.saturating_add(ticks));
        }
    }

    /// Says that a server has reported all that happened up to `tick`, so the rest did not.
    ///
    /// Events that no server could confirm, such as those of `local` abilities, stand as last run.
    pub fn close_up_to(&mut self, tick: u64) {
        self.conclude(|known| {
            (known.deadline <= tick).then_some(known.is_current && known.event.predictor.is_none())
        });
    }

    /// Reports how a replica is about to change, or that it is new. Call it before adopting `next`.
    pub fn observe(&mut self, world: View<'_>, next: &ActorSnapshot, time: Time) {
        if self.events.limit_backlog(world.actor_count(), time) {
            self.notifications.clear();
        }
        let (actor, events) = (next.id(), &mut self.events);
        match world.actor(actor) {
            Ok(old) => {
                changes::between(world.content, old.state(), &next.state, time, &mut |kind| {
                    presence::push(events, time, actor, kind);
                })
            }
            Err(_) => {
                self.presence.introduce(events, time, actor);
                self.touched.push(actor);
            }
        }
    }

    /// Reports which of `actors` have come or gone, and which lasting cues have started or stopped
    /// on them, as the world now stands.
    pub fn reconcile(&mut self, world: View<'_>, actors: &[ActorId]) {
        for actor in actors.iter().copied().chain(self.touched.drain(..)) {
            self.presence.reconcile(&mut self.events, world, actor);
        }
    }

    /// Like [`reconcile`](Self::reconcile), for every actor that exists or has been reported.
    pub fn reconcile_all(&mut self, world: View<'_>) {
        self.touched
            .extend(self.presence.known().chain(world.actors_and_world().map(|actor| actor.id())));
        self.reconcile(world, &[]);
    }

    fn limit_backlog(&mut self, coming: &Events) {
        if self.events.make_room_for(coming) {
            self.notifications.clear();
        }
    }

    /// Returns the event without its details, which do not outlive [`Self::clear`].
    fn report(&mut self, from: &Events, at: usize, mut event: Event, status: Status) -> Event {
        use crate::{CueKind, EventKind as E};
        if matches!(event.kind, E::Spawned | E::Despawned | E::Cue { kind: CueKind::Added, .. }) {
            self.touched.push(event.actor);
        }
        self.presence.pass(&mut self.events, from, at, event);
        event.kind.point_at(None);
        self.notifications.push(Notification { event, status });
        event
    }

    /// `verdict` says whether a prediction came true, if it is time to say.
    fn conclude(&mut self, verdict: impl Fn(&Pending) -> Option<bool>) {
        self.pending.retain(|known| {
            let status = verdict(known)
                .map(|is_true| if is_true { Status::Confirmed } else { Status::Cancelled });
            self.notifications
                .extend(status.map(|status| Notification { event: known.event, status }));
            status.is_none()
        });
    }
}

fn reportable(events: &Events) -> impl Iterator<Item = (usize, Event)> {
    events.iter().enumerate().filter(|(_, event)| event.kind.reach() != Reach::Nobody)
}
