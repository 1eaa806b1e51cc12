//! What a listener sees, and what can go wrong.

use super::mailbox::{Heading, Mailbox};
use super::{Reach, Subscription};
use prowess_core::{ActorId, Error, MessageBody, Tag};

/// One message on its way to one listener of a [`MessageBus`](crate::bus::MessageBus).
pub struct Delivery<'a, H: ?Sized = ()> {
    pub(super) host: &'a mut H,
    pub(super) mailbox: &'a mut Mailbox<H>,
    pub(super) heading: Heading,
    pub(super) subscription: Subscription,
}
brief_debug!(Delivery<'_, H> where [H: ?Sized], |it| channel: it.channel(), sender: it.sender());

impl<H: ?Sized> Delivery<'_, H> {
    /// What the game passed to the bus.
    pub fn host(&mut self) -> &mut H {
        self.host
    }

    /// Where the message was sent, which may be a descendant of the listener's channel.
    pub fn channel(&self) -> Tag {
        self.heading.channel
    }

    /// The actor that sent it, if it came from a world.
    pub fn sender(&self) -> Option<ActorId> {
        self.heading.sender
    }

    /// The listener that is running.
    pub fn subscription(&self) -> Subscription {
        self.subscription
    }

    /// Queues a message behind all those that are waiting.
    pub fn send<T: MessageBody>(&mut self, channel: Tag, body: &T) -> Result<(), Error> {
        self.mailbox.send(channel, body)
    }

    /// Adds a listener, which hears the messages after this one.
    pub fn subscribe<T: MessageBody>(
        &mut self,
        channel: Tag,
        reach: Reach,
        listener: impl FnMut(&mut Delivery<'_, H>, T) + Send + Sync + 'static,
    ) -> Result<Subscription, Error> {
        self.mailbox.subscribe(channel, reach, listener)
    }

    /// Drops a listener once this message is delivered, and returns whether it was there.
    pub fn unsubscribe(&mut self, subscription: Subscription) -> bool {
        self.mailbox.unsubscribe(subscription)
    }
}

/// A message that did not arrive. Delivery of the others goes on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DeliveryError {
    /// One listener was skipped, because the body is not of its type.
    #[error("a listener for `{expected}` was sent a message of another type")]
    #[non_exhaustive]
    WrongType {
        /// Where the message was sent.
        channel: Tag,
        /// The listener.
        subscription: Subscription,
        /// The [`MessageBody::NAME`] of the type that it takes.
        expected: &'static str,
    },
    /// The message is from other content than the bus's, as after a reload. Make a new bus.
    #[error("a message's channel belongs to other content than the bus")]
    #[non_exhaustive]
    ForeignChannel {
        /// Where the message was sent.
        channel: Tag,
    },
    /// Listeners kept answering messages with more messages. Those still waiting were dropped.
    #[error("listeners kept sending messages in answer to each other")]
    #[non_exhaustive]
    Runaway {
        /// The channel of the first one dropped.
        channel: Tag,
    },
}
