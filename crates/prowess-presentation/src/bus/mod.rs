//! Delivering messages to typed listeners, outside the simulation.
//!
//! Actors send messages with the `message` step or [`send_message`](prowess_core::ActorMut::send_message).
//! A [`MessageBus`] takes them from the world's events and hands them out.

mod delivery;
mod mailbox;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use delivery::{Delivery, DeliveryError};
use mailbox::{Heading, Listener, Mailbox};
pub use mailbox::{Reach, Subscription};

use prowess_base::store::Packed;
use prowess_core::{Content, Error, Events, MessageBody, Tag};

/// The most messages that listeners may send in answer to one call, so that an echo ends.
const MOST_ANSWERS: usize = 100_000;

/// Hands messages to the listeners on their channels. Each listener also gets the game's `H`.
///
/// A message goes to the listeners on its own channel, then to those on each ancestor that asked
/// for [`Reach::Descendants`]; on one channel, in the order in which they subscribed. Who gets it is
/// settled before the first listener runs, so changes made by listeners count from the next message.
///
/// ```
/// use prowess::bus::{MessageBus, Reach};
/// use prowess::{Content, Verb, World};
///
/// let content = Content::builder().tags(["News.Kill"]).build()?;
/// let (news, kill) = (content.tag("News")?, content.tag("News.Kill")?);
/// let mut bus = MessageBus::<Vec<Verb>>::new(content.clone());
/// bus.subscribe(news, Reach::Descendants, |delivery, verb: Verb| delivery.host().push(verb))?;
///
/// let (mut world, mut feed) = (World::new(content), Vec::new());
/// world.spawn().send_message(kill, &Verb::new(kill))?;
/// let errors = bus.deliver(&mut feed, world.events());
/// world.clear_events();
/// assert_eq!((feed, errors), (vec![Verb::new(kill)], vec![]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct MessageBus<H: ?Sized = ()> {
    listeners: BTreeMap<Tag, Vec<Listener<H>>>,
    mailbox: Mailbox<H>,
}

impl<H: ?Sized> MessageBus<H> {
    /// A bus with no listeners, whose channels are the tags of `content`.
    pub fn new(content: Arc<Content>) -> Self {
        Self { listeners: BTreeMap::new(), mailbox: Mailbox::new(content) }
    }

    /// Calls `listener` with the body of each message on `channel`.
    pub fn subscribe<T: MessageBody>(
        &mut self,
        channel: Tag,
        reach: Reach,
        listener: impl FnMut(&mut Delivery<'_, H>, T) + Send + Sync + 'static,
    ) -> Result<Subscription, Error> {
        let subscription = self.mailbox.subscribe(channel, reach, listener);
        self.update_listeners();
        subscription
    }

    /// Drops a listener, and returns whether it was there.
    pub fn unsubscribe(&mut self, subscription: Subscription) -> bool {
        let was_there = self.mailbox.unsubscribe(subscription);
        self.update_listeners();
        was_there
    }

    /// Delivers the messages in `events`, then those that listeners sent meanwhile.
    ///
    /// Call it once before each [`World::clear_events`](prowess_core::World::clear_events).
    #[must_use = "a listener may have missed a message"]
    pub fn deliver(&mut self, host: &mut H, events: &Events) -> Vec<DeliveryError> {
        let mut errors = Vec::new();
        for message in events.messages() {
            self.deliver_one(host, Heading::of(message), &message.body, &mut errors);
        }
        self.drain(host, &mut errors);
        errors
    }

    /// Delivers a message that no world sent, then those that listeners sent meanwhile.
    pub fn broadcast<T: MessageBody>(
        &mut self,
        host: &mut H,
        channel: Tag,
        body: &T,
    ) -> Result<Vec<DeliveryError>, Error> {
        self.mailbox.send(channel, body)?;
        let mut errors = Vec::new();
        self.drain(host, &mut errors);
        Ok(errors)
    }

    fn drain(&mut self, host: &mut H, errors: &mut Vec<DeliveryError>) {
        for _ in 0..MOST_ANSWERS {
            let Some((heading, body)) = self.mailbox.queue.pop_front() else { return };
            self.deliver_one(host, heading, &body, errors);
        }
        if let Some((heading, _)) = self.mailbox.queue.front() {
            errors.push(DeliveryError::Runaway { channel: heading.channel });
            self.mailbox.queue.clear();
        }
    }

    fn deliver_one(
        &mut self,
        host: &mut H,
        heading: Heading,
        body: &Packed,
        errors: &mut Vec<DeliveryError>,
    ) {
        let (channel, content) = (heading.channel, Arc::clone(&self.mailbox.content));
        if !content.tags().contains(channel) {
            return errors.push(DeliveryError::ForeignChannel { channel });
        }
        for tag in content.tags().lineage(channel) {
            let listeners = self.listeners.get_mut(&tag).into_iter().flatten();
            for listener in listeners.filter(|l| tag == channel || l.reach == Reach::Descendants) {
                let (subscription, expected) = (listener.subscription, listener.expected);
                let mailbox = &mut self.mailbox;
                let mut delivery = Delivery { host: &mut *host, mailbox, heading, subscription };
                if (listener.call)(&mut delivery, body).is_none() {
                    errors.push(DeliveryError::WrongType { channel, subscription, expected });
                }
            }
        }
        self.update_listeners();
    }

    fn update_listeners(&mut self) {
        for listener in self.mailbox.joining.drain(..) {
            self.listeners.entry(listener.subscription.channel).or_default().push(listener);
        }
        for gone in self.mailbox.leaving.drain(..) {
            if let Some(listeners) = self.listeners.get_mut(&gone.channel) {
                listeners.retain(|listener| listener.subscription != gone);
            }
        }
    }
}

brief_debug!(MessageBus<H> where [H: ?Sized],
    |it| listeners: it.listeners.values().map(Vec::len).sum::<usize>());
