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
    /// The position of its events' header, once it has emitted one.
    header: Option<u32>,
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
            header: None,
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
            header: None,
            now,
            origin,
            work,
            ticking,
        }
    }
}

impl ActorEdit<'_> {
    /// Reports an event to the game, and to the actor's abilities.
    #[inline(always)]
    pub(crate) fn emit(&mut self, kind: EventKind) {
        let (&Origin { cause, predictor, is_local, .. }, list) =
            (self.origin, &mut self.events.list);
        let header = match self.header {
            Some(header) => header,
            None => list.share(Header {
                time: *self.now,
                actor: self.actor.state.id,
                cause,
                predictor,
                is_local,
            }),
        };
        self.header = Some(header);
        let may_react = self.actor.hints.interests.may_include(&kind);
        list.push(header, kind);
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
        work.queue_task(slot, *origin, Task::Notify(kind));
    }
}
