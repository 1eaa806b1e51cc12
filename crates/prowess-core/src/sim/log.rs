//! Reporting events while an actor is borrowed, with its reactions queued afterwards.

use super::{Origin, Runtime, Sim, Slot, Task};
use crate::actors::Actor;
use crate::events::{Event, EventKind, EventList};
use crate::ids::{ActorId, Cause};
use crate::time::Time;

/// Takes one actor's events. Follow it with [`Sim::follow_up_since`].
pub(crate) struct Log<'a> {
    list: &'a mut EventList,
    origin: &'a mut Origin,
    now: Time,
    actor: ActorId,
}

impl Log<'_> {
    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.list.len()
    }

    /// Logs the events of a new cause, which also becomes that of all that follows.
    #[inline(always)]
    pub(crate) fn push_caused(&mut self, cause: Cause, first: EventKind, then: Option<EventKind>) {
        self.origin.cause = cause;
        match then {
            Some(second) => self.push_after(Some(first), second),
            None => self.push(first),
        }
    }

    #[inline(always)]
    pub(crate) fn push_after(&mut self, earlier: Option<EventKind>, kind: EventKind) {
        match earlier {
            Some(first) => self.list.push_two(self.origin.event(self.now, self.actor, first), kind),
            None => self.push(kind),
        }
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, kind: EventKind) {
        self.list.push(self.origin.event(self.now, self.actor, kind));
    }
}

impl Runtime {
    /// An actor, with the log that its events go to.
    #[inline(always)]
    pub(crate) fn open(&mut self, slot: Slot) -> (&mut Actor, Log<'_>) {
        let actor = &mut self.actors[slot];
        let (list, origin, now) = (&mut self.events.list, &mut self.origin, self.now);
        let log = Log { list, origin, now, actor: actor.state.id };
        (actor, log)
    }

    /// The same, if the log can take two events without a call to grow it.
    #[inline(always)]
    pub(crate) fn open_for_two(&mut self, slot: Slot) -> Option<(&mut Actor, Log<'_>)> {
        let has_room = self.events.list.has_room_for_two();
        (has_room && self.actors.get(slot).is_some()).then(|| self.open(slot))
    }
}

impl Sim<'_> {
    /// Notes the actor as changed, and reacts to its events from `first` on.
    #[inline(always)]
    pub(crate) fn follow_up_since(&mut self, slot: Slot, first: usize) {
        self.rt.actors.note_changed(slot);
        if self.rt.actors[slot].may_react() || self.content.watches_dealt_effects {
            self.react_since(slot, first);
        }
    }

    /// Queues what the actor's events from `first` on lead to, and settles that unless it is part
    /// of a larger change. Returns whether there was anything.
    #[inline(never)]
    pub(crate) fn react_since(&mut self, slot: Slot, first: usize) -> bool {
        self.settled(|sim| {
            for at in first..sim.rt.events.len() {
                let Some(Event { kind, .. }) = sim.rt.events.list.get(at) else { break };
                if sim.state(slot).abilities.written().is_some_and(|own| own.listens_to(&kind)) {
                    sim.queue_task(slot, Task::Notify(kind));
                }
                match kind {
                    EventKind::AttributeChanged { .. } => sim.may_need_ticks(slot),
                    EventKind::EffectApplied { effect, source, .. } => {
                        sim.effect_dealt(source, effect, slot);
                    }
                    _ => {}
                }
            }
            sim.has_reactions()
        })
    }
}
