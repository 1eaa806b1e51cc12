//! Sending gameplay events and messages.

use super::{Detail, EventKind, GameplayEvent, Message, MessageBody, Payload};
use crate::sim::{Sim, Slot};
use crate::store::{EncodeError, Packed};
use crate::tags::Tag;
use crate::{ActorMut, Error};

/// Sends an event, with the parties' tags added to it.
#[inline(always)]
pub(crate) fn gameplay_event(
    sim: &mut Sim<'_>,
    slot: Slot,
    tag: Tag,
    mut payload: Payload<'_>,
) -> Detail {
    let (actors, receiver) = (&sim.rt.actors, &sim.rt.actors[slot].state);
    let target = *payload.target.get_or_insert(receiver.id);
    let target = if target == receiver.id { Some(receiver) } else { actors.state_of(target) };
    let instigator = payload.instigator.and_then(|id| actors.state_of(id));
    let held = [instigator.map(|it| &it.tags), target.map(|it| &it.tags)];
    let detail = sim.rt.events.store_gameplay(tag, payload, held);
    sim.emit(slot, EventKind::Gameplay { tag, detail });
    detail
}

pub(crate) fn message<T: MessageBody>(
    sim: &mut Sim<'_>,
    slot: Slot,
    channel: Tag,
    body: &T,
) -> Result<(), EncodeError> {
    let (sender, body_type) = (sim.id(slot), Message::type_of::<T>());
    let empty = Message { channel, sender, body_type, body: Packed::default() };
    // The body is written to scratch first, so that a failure leaves no half-made message.
    let scratch = &mut sim.rt.scratch.bytes;
    scratch.write(body)?;
    let (detail, message) = sim.rt.events.store_message(&empty);
    message.body.clone_from(scratch);
    sim.emit(slot, EventKind::Message { channel, detail });
    Ok(())
}

/// # Events and messages
impl ActorMut<'_> {
    /// Sends the actor a gameplay event, which triggers its abilities and ends their waits.
    pub fn send_event(&mut self, tag: Tag, payload: &GameplayEvent) -> Result<(), Error> {
        self.content().check(tag)?;
        payload.validate(self.content())?;
        self.command(|sim, slot| _ = gameplay_event(sim, slot, tag, payload.into()))
    }

    /// Queues a message from this actor, for a `MessageBus` to deliver.
    pub fn send_message<T: MessageBody>(&mut self, channel: Tag, body: &T) -> Result<(), Error> {
        self.content().check(channel)?;
        crate::error::storable(body)?;
        Ok(self.command(|sim, slot| message(sim, slot, channel, body))??)
    }
}

impl GameplayEvent {
    pub(crate) fn validate(&self, content: &crate::Content) -> Result<(), Error> {
        self.numbers().validate()?;
        self.context.validate(content)?;
        content.check_all(self.instigator_tags.iter().chain(&*self.target_tags).copied())?;
        content.check_effect(self.effect)?;
        crate::Target::validate_all(&self.targets, content)
    }
}
