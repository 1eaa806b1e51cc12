//! Sending gameplay events and messages.

use super::{Detail, EventKind, GameplayEvent, Message, MessageBody};
use crate::sim::{Sim, Slot};
use crate::store::{Blank, EncodeError, Packed};
use crate::tags::Tag;
use crate::{ActorMut, Error};

/// Sends an event whose payload `fill` writes, then adds the parties' tags to it.
pub(crate) fn gameplay_event(
    sim: &mut Sim<'_>,
    slot: Slot,
    tag: Tag,
    fill: impl FnOnce(&mut GameplayEvent),
) -> Detail {
    let receiver = sim.id(slot);
    let (detail, event) = sim.rt.events.store_gameplay(GameplayEvent::blank());
    fill(event);
    event.tag = Some(tag);
    event.target.get_or_insert(receiver);
    let tags_of = |party| sim.rt.actors.state_of(party).into_iter().flat_map(|s| s.tags.iter());
    event.instigator_tags.extend(event.instigator.into_iter().flat_map(tags_of));
    event.target_tags.extend(event.target.into_iter().flat_map(tags_of));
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
        self.command(|sim, slot| {
            _ = gameplay_event(sim, slot, tag, |event| event.clone_from(payload))
        })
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
