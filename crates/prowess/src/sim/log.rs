//! Reporting events while an actor is borrowed, with its reactions queued afterwards.

use super::{Origin, Sim, Slot, Task};
use crate::actors::Actor;
use crate::events::{Event, EventKind};
use crate::ids::{ActorId, Cause};
use crate::time::Time;

/// Takes one actor's events. Follow it with [`Sim::react_since`] if the actor may react.
pub(crate) struct Log<'a> {
    list: &'a mut Vec<Event>,
    origin: &'a mut Origin,
    now: &'a Time,
    actor: ActorId,
}

impl Log<'_> {
    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.list.len()
    }

    /// Sets the cause of all that follows.
    #[inline(always)]
    pub(crate) fn blame(&mut self, cause: Cause) {
        self.origin.cause = cause;
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, kind: EventKind) {
        self.list.push(self.origin.event(*self.now, self.actor, kind));
    }
}

impl Sim<'_> {
    /// An actor to change, with the log that its events go to.
    #[inline(always)]
    pub(crate) fn open(&mut self, slot: Slot) -> (&mut Actor, Log<'_>) {
        let rt = &mut *self.rt;
        let actor = rt.actors.edit_whole(slot);
        let (list, origin, now) = (&mut rt.events.list, &mut rt.origin, &rt.now);
        let log = Log { list, origin, now, actor: actor.state.id };
        (actor, log)
    }

    /// Queues what the actor's events from `first` on lead to, and settles that unless it is part
    /// of a larger change. Returns whether there was anything.
    #[inline(never)]
    pub(crate) fn react_since(&mut self, slot: Slot, first: usize) -> bool {
        self.settled(|sim| {
            for at in first..sim.rt.events.len() {
                let kind = sim.rt.events.list[at].kind;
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
