//! Triggering the entity events that someone observes.

use bevy::prelude::*;
use prowess::{ActorId, Cue, EventKind, Events};

use super::kinds::Observed;
use super::{ActorEvent, CueSent, EventBatch, GameplayEventSent, MessageSent, PredictionChanged};
use crate::simulation::entity_of;

/// Keeps the memory of the bulky events from one to the next.
#[derive(Default)]
pub(crate) struct Forwarder {
    cue: Option<Cue>,
    gameplay: Option<prowess::GameplayEvent>,
    message: Option<prowess::Message>,
}

impl Forwarder {
    pub(crate) fn forward(&mut self, ecs: &mut World, batch: &mut EventBatch) {
        if !batch.needs_delivery() {
            return;
        }
        self.forward_each(ecs, batch);
        if is_observed::<PredictionChanged>(ecs) {
            for notification in batch.notifications() {
                let (event, status) = (notification.event, notification.status);
                trigger_on(ecs, event.actor, |entity| PredictionChanged { entity, event, status });
            }
        }
        ecs.trigger_ref(batch);
        ecs.flush();
    }

    fn forward_each(&mut self, ecs: &mut World, events: &Events) {
        let plain = Observed::of(ecs);
        let wanted @ [all, cues, gameplay, messages] = [
            is_observed::<ActorEvent>(ecs),
            is_observed::<CueSent>(ecs),
            is_observed::<GameplayEventSent>(ecs),
            is_observed::<MessageSent>(ecs),
        ];
        if plain == Observed::default() && wanted == [false; 4] {
            return;
        }
        for event in events {
            if all {
                trigger_on(ecs, event.actor, |entity| ActorEvent { entity, event });
            }
            match event.kind {
                EventKind::Cue { tag, kind, detail, .. } if cues => {
                    let mut cue =
                        self.cue.take().unwrap_or_else(|| Cue::new(tag, kind, event.actor));
                    if !events.read_cue(detail, &mut cue) {
                        continue;
                    }
                    let sent = trigger_on(ecs, cue.avatar, |entity| CueSent { entity, cue });
                    self.cue = sent.map(|sent| sent.cue);
                }
                EventKind::Gameplay { detail, .. } if gameplay => {
                    let (actor, mut event) =
                        (event.actor, self.gameplay.take().unwrap_or_default());
                    if !events.read_gameplay_event(detail, &mut event) {
                        continue;
                    }
                    let sent = trigger_on(ecs, actor, |entity| GameplayEventSent { entity, event });
                    self.gameplay = sent.map(|sent| sent.event);
                }
                EventKind::Message { detail, .. } if messages => {
                    let Some(message) = events.message(detail) else { continue };
                    let message = copy_over(&mut self.message, message);
                    let sent =
                        trigger_on(ecs, event.actor, |entity| MessageSent { entity, message });
                    self.message = sent.map(|sent| sent.message);
                }
                _ => plain.trigger(ecs, event),
            }
        }
    }
}

fn copy_over<T: Clone>(spare: &mut Option<T>, value: &T) -> T {
    let Some(mut copy) = spare.take() else { return value.clone() };
    copy.clone_from(value);
    copy
}

pub(super) fn is_observed<E: Event>(ecs: &World) -> bool {
    let observers = ecs.event_key::<E>().and_then(|key| ecs.observers().try_get_observers(key));
    observers.is_some_and(|observers| {
        !observers.global_observers().is_empty() || !observers.entity_observers().is_empty()
    })
}

/// Gives the event back, unless the actor has no entity.
pub(super) fn trigger_on<E>(
    ecs: &mut World,
    actor: ActorId,
    make: impl FnOnce(Entity) -> E,
) -> Option<E>
where
    E: for<'a> Event<Trigger<'a>: Default>,
{
    let mut event = make(entity_of(ecs, actor)?);
    ecs.trigger_ref(&mut event);
    ecs.flush();
    Some(event)
}
