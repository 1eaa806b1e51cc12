//! The part of a bus that listeners may change while a message is being delivered.

use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;

use super::Delivery;
use prowess_base::store::{Packed, check_readable};
use prowess_core::{ActorId, Content, Error, Message, MessageBody, Tag};

/// Which channels a listener hears.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reach {
    /// Only the one that it subscribed to.
    Exact,
    /// That one and all its descendants.
    Descendants,
}

/// Names a listener to the bus that it joined. Dropping it does not unsubscribe.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Subscription {
    pub(super) channel: Tag,
    serial: u64,
}

/// A message without its body.
#[derive(Clone, Copy)]
pub(super) struct Heading {
    pub(super) channel: Tag,
    pub(super) sender: Option<ActorId>,
    body_type: u32,
}

impl Heading {
    pub(super) fn of(message: &Message) -> Self {
        let (channel, sender) = (message.channel(), Some(message.sender()));
        Self { channel, sender, body_type: message.body_type }
    }
}

/// Gives `None` for a body of another type.
type Call<H> = dyn FnMut(&mut Delivery<'_, H>, &Packed) -> Option<()> + Send + Sync;

pub(super) struct Listener<H: ?Sized> {
    pub(super) subscription: Subscription,
    pub(super) reach: Reach,
    pub(super) expected: &'static str,
    pub(super) call: Box<Call<H>>,
}

pub(super) struct Mailbox<H: ?Sized> {
    pub(super) content: Arc<Content>,
    pub(super) joining: Vec<Listener<H>>,
    pub(super) leaving: Vec<Subscription>,
    pub(super) queue: VecDeque<(Heading, Packed)>,
    subscribed: BTreeSet<Subscription>,
    issued: u64,
}

impl<H: ?Sized> Mailbox<H> {
    pub(super) fn new(content: Arc<Content>) -> Self {
        let (joining, leaving, queue, subscribed) = Default::default();
        Self { content, joining, leaving, queue, subscribed, issued: 0 }
    }

    pub(super) fn subscribe<T: MessageBody>(
        &mut self,
        channel: Tag,
        reach: Reach,
        mut listener: impl FnMut(&mut Delivery<'_, H>, T) + Send + Sync + 'static,
    ) -> Result<Subscription, Error> {
        self.content.check(channel)?;
        self.issued += 1;
        let subscription = Subscription { channel, serial: self.issued };
        let wanted = Message::type_of::<T>();
        let call = Box::new(move |delivery: &mut Delivery<'_, H>, body: &Packed| {
            let body = (delivery.heading.body_type == wanted).then(|| body.read())??;
            listener(delivery, body);
            Some(())
        });
        self.subscribed.insert(subscription);
        self.joining.push(Listener { subscription, reach, expected: T::NAME, call });
        Ok(subscription)
    }

    pub(super) fn unsubscribe(&mut self, subscription: Subscription) -> bool {
        self.leaving.push(subscription);
        self.subscribed.remove(&subscription)
    }

    pub(super) fn send<T: MessageBody>(&mut self, channel: Tag, body: &T) -> Result<(), Error> {
        self.content.check(channel)?;
        check_readable(body)?;
        let heading = Heading { channel, sender: None, body_type: Message::type_of::<T>() };
        self.queue.push_back((heading, Packed::of(body)?));
        Ok(())
    }
}
