use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Amounts, EffectContext};
use crate::ids::{ActorId, EffectId, ObjectId};
use crate::store::{Packed, blank};
use crate::tags::{Tag, TagSet};
use crate::targeting::Target;

/// The payload of a gameplay event, which can trigger abilities and end their waits.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize, educe::Educe)]
#[educe(Clone)]
#[non_exhaustive]
pub struct GameplayEvent {
    /// The event's tag. Sending fills it in.
    pub tag: Option<Tag>,
    /// Who caused the event.
    pub instigator: Option<ActorId>,
    /// Whom it is about. Sending fills in the receiver if it is empty.
    pub target: Option<ActorId>,
    /// The instigator's tags. Sending adds those that the instigator holds.
    pub instigator_tags: TagSet,
    /// The target's tags. Sending adds those that the target holds.
    pub target_tags: TagSet,
    /// Up to two things of the game's own.
    pub objects: [Option<ObjectId>; 2],
    /// The effect that led to the event.
    pub effect: Option<EffectId>,
    /// The context of that effect.
    pub context: EffectContext,
    /// A number, which formulas read as `event.magnitude`.
    pub magnitude: f64,
    /// For the events of a meta attribute: what became of the amount.
    pub amounts: Option<Amounts>,
    /// The targets that a triggered ability starts with.
    pub targets: Vec<Target>,
}
blank!(GameplayEvent);

/// A type that can be sent as a [`Message`].
pub trait MessageBody: Serialize + DeserializeOwned {
    /// Tells this type from others, on every machine. Give it a namespace, as in `shooter.kill`.
    const NAME: &'static str;
}

/// A typed note from the simulation to the rest of the game. It changes nothing in the world.
#[derive(Debug, PartialEq, Serialize, Deserialize, educe::Educe)]
#[educe(Clone)]
pub struct Message {
    pub(crate) channel: Tag,
    pub(crate) sender: ActorId,
    #[doc(hidden)]
    pub body_type: u32,
    #[doc(hidden)]
    pub body: Packed,
}

impl Message {
    #[doc(hidden)]
    pub fn type_of<T: MessageBody>() -> u32 {
        xxhash_rust::xxh3::xxh3_64(T::NAME.as_bytes()) as u32
    }

    /// Where it was sent.
    pub fn channel(&self) -> Tag {
        self.channel
    }

    /// The actor that sent it.
    pub fn sender(&self) -> ActorId {
        self.sender
    }

    /// The body, if it is a `T`.
    pub fn body<T: MessageBody>(&self) -> Option<T> {
        (self.body_type == Self::type_of::<T>()).then(|| self.body.read())?
    }
}

/// The stock message, "someone did something to someone". The `message` step sends it.
#[derive(Debug, PartialEq, Serialize, Deserialize, educe::Educe)]
#[educe(Clone)]
#[non_exhaustive]
pub struct Verb {
    /// What was done.
    pub verb: Tag,
    /// Who did it.
    pub instigator: Option<ActorId>,
    /// To whom.
    pub target: Option<ActorId>,
    /// The instigator's tags.
    pub instigator_tags: TagSet,
    /// The target's tags.
    pub target_tags: TagSet,
    /// How much.
    pub magnitude: f64,
}

impl Verb {
    /// A message that holds only `verb`.
    pub fn new(verb: Tag) -> Self {
        let (instigator_tags, target_tags) = Default::default();
        Self { verb, instigator: None, target: None, instigator_tags, target_tags, magnitude: 0.0 }
    }
}

impl MessageBody for Verb {
    const NAME: &'static str = "prowess.verb";
}
