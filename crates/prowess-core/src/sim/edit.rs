//! Changing one actor, with only the parts of the runtime that this needs.

use super::actor_set::ActorSet;
use super::work::Work;
use super::{Origin, Sim, Slot, Task, Upkeep};
use crate::Time;
use crate::actors::Actor;
use crate::events::{Event, EventKind, Events, Header};

/// An actor, with the log and the queues that its changes go to. It is looked up only once.
pub(crate) struct ActorEdit<'a> {
    pub(crate) actor: &'a mut Actor,
    pub(crate) events: &'a mut Events,
    slot: Slot,
    /// The log has the header of its events.
    has_begun_events: bool,
    now: &'a Time,
    origin: &'a Origin,
    work: &'a mut Work,
    ticking: &'a mut ActorSet,
}

impl Sim<'_> {
    #[inline(always)]
    pub(crate) fn open(&mut self, slot: Slot) -> ActorEdit<'_> {
        let super::Runtime { actors, events, now, origin, work, ticking, .. } = self.rt;
        ActorEdit {
            actor: actors.edit_whole(slot),
            events,
            slot,
            has_begun_events: false,
            now,
            origin,
            work,
            ticking,
        }
    }

    /// The same, for work that leaves the actor's state as it is.
    #[inline(always)]
    pub(crate) fn open_unchanged(&mut self, slot: Slot) -> ActorEdit<'_> {
        let super::Runtime { actors, events, now, origin, work, ticking, .. } = self.rt;
        ActorEdit {
            actor: &mut actors[slot],
            events,
            slot,
            has_begun_events: false,
            now,
            origin,
            work,
            ticking,
        }
    }
}

impl ActorEdit<'_> {
    /// `emit` does this itself. Before a loop that emits at least once, it takes the work out of it.
    #[inline(always)]
    pub(crate) fn begin_events(&mut self) {
        if !std::mem::replace(&mut self.has_begun_events, true) {
            let Origin { cause, predictor, is_local, .. } = *self.origin;
            let (time, actor) = (*self.now, self.actor.state.id);
            self.events.list.begin(Header { time, actor, cause, predictor, is_local });
        }
    }

    /// Reports an event to the game, and to the actor's abilities.
    #[inline(always)]
    pub(crate) fn emit(&mut self, kind: EventKind) {
        self.begin_events();
        let may_react = self.actor.hints.interests.may_include(&kind);
        self.events.list.push(kind);
        if may_react {
            notify(self.actor, self.slot, self.events, self.origin, self.work);
        }
    }

    #[inline(always)]
    pub(crate) fn may_need_ticks(&mut self) {
        if self.actor.hints.may_tick {
            self.ticking.insert(self.actor.state.id, self.slot);
        }
    }

    /// Lets the actor's held abilities try again, once all else at this instant has happened.
    #[inline(always)]
    pub(crate) fn retry_held(&mut self) {
        if self.actor.state.abilities.written().is_some_and(|own| own.input.holds_any()) {
            self.work.queue_retry(self.actor.state.id, self.slot);
        }
    }

    #[inline(always)]
    pub(crate) fn tag_changed(&mut self, tag: crate::Tag) {
        if self.actor.hints.follows_tags || !self.actor.followers.is_empty() {
            self.work.queue_upkeep(self.slot, *self.origin, Upkeep::ReviewTags(Some(tag)));
        }
        self.may_need_ticks();
        self.retry_held();
    }
}

/// Queues the last event for the actor's abilities. Reading it back lets it be built in place.
#[cold]
#[inline(never)]
fn notify(actor: &Actor, slot: Slot, events: &Events, origin: &Origin, work: &mut Work) {
    if let Some(Event { kind, .. }) = events.iter().next_back()
        && (actor.hints.handlers || actor.state.abilities.listens_to(&kind))
    {
        let listeners = crate::abilities::Listeners::of(&actor.state, work.runs_started);
        work.queue_task(slot, *origin, Task::Notify(kind, listeners));
    }
}
