//! Why a call failed.

use crate::abilities::Refusal;
use crate::effects::ApplyError;
use crate::ids::{ActorId, AttributeId};
use crate::store::EncodeError;

/// Why a call on a world failed. A call that fails changes nothing.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The actor was despawned, or belongs to another world.
    #[error("there is no actor {0}")]
    NoSuchActor(ActorId),
    /// What the handle named has ended, or is on another actor.
    #[error("the handle is stale, or belongs to another actor")]
    StaleHandle,
    /// An id came from other content than the world's, with other names of that kind: look its name
    /// up again. The text says which kind of id.
    #[error("the {0} belongs to other content")]
    ForeignId(&'static str),
    /// The actor has not been granted the attribute's set.
    #[error("the actor lacks the attribute")]
    MissingAttribute(AttributeId),
    /// The attribute's base comes from a formula, so it cannot be set.
    #[error("the attribute is derived from a formula")]
    DerivedAttribute(AttributeId),
    /// A number was NaN or infinite, or a formula divided by zero.
    #[error("a number is not finite")]
    NotFinite,
    /// A formula read an attribute that its actor lacks.
    #[error(transparent)]
    MissingInput(MissingInput),
    /// A formula read a parameter that its definition does not declare, and that was not passed on to it.
    /// The number is a digest of its name, which [`FaultReport::describe`](crate::FaultReport::describe) spells out.
    #[error("a formula reads a parameter that was not passed on to it")]
    MissingParam(u64),
    /// A variable was to hold more than 10,000 items.
    #[error("a variable would hold too many items")]
    TooManyItems,
    /// A modifier's channel was above 9.
    #[error("there is no modifier channel {0}")]
    NoSuchChannel(u8),
    /// The effect never expires, so it has no duration to change.
    #[error("the effect has no duration")]
    NoDuration,
    /// Seconds were given for what counts turns or the reverse, or an actor's clock was taken for
    /// the world's or the reverse.
    #[error("the call is for another kind of clock")]
    WrongClock,
    /// A time scale must be from 0 to 100.
    #[error("a time scale must be from 0 to 100")]
    BadTimeScale,
    /// The ability is not running.
    #[error("the ability is not running")]
    NotRunning,
    /// A replaceable ability must stay cancellable.
    #[error("a replaceable ability must stay cancellable")]
    MustStayCancellable,
    /// No montage is playing, or it has no section of that name.
    #[error("no montage with such a section is playing")]
    NoSuchSection,
    /// A montage's rate must be positive.
    #[error("a montage's rate must be positive")]
    BadMontageRate,
    /// The actor has as much input waiting, or as many targets chosen, as it may.
    #[error("too much input is waiting for the next tick")]
    TooMuchInput,
    /// The world, or the summoner's list, holds as many summons as it may.
    #[error("there are too many summoned actors")]
    TooManySummons,
    /// The body already is the avatar of another actor, or has an avatar of its own.
    #[error("actor {0} cannot become an avatar: it is bound to another actor")]
    AvatarTaken(ActorId),
    /// The actor is only a view of one that another machine simulates.
    #[error("actor {0} is simulated elsewhere")]
    Replica(ActorId),
    /// The Rust type was not registered, or is used as input but was registered only as state.
    #[error(
        "the type `{0}` is not registered for this use: state needs `Registry::state`, and input `Registry::input`, `HostTypes::input` or Bevy's `predict_input`"
    )]
    Unregistered(&'static str),
    /// A game's own rule could not go on, for the reason in the text.
    #[error("{0}")]
    Rule(&'static str),
    /// A game's own value could not be stored in a form that reads back.
    #[error(transparent)]
    Encode(#[from] EncodeError),
    /// An effect was refused.
    #[error(transparent)]
    Apply(#[from] ApplyError),
    /// An ability was refused.
    #[error(transparent)]
    Refused(#[from] Refusal),
}

/// Names a formula within its content, by a digest of its key and its text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct FormulaId(pub(crate) u32);

/// An attribute that a formula read from an actor that lacks it. That is a mistake, unless the
/// attribute starts at 0 or has `if_absent`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a formula reads an attribute that the actor lacks")]
#[non_exhaustive]
pub struct MissingInput {
    /// Who lacks it.
    pub actor: ActorId,
    /// What was read.
    pub attribute: AttributeId,
    pub(crate) formula: FormulaId,
}

pub(crate) fn all_finite(value: &impl serde::Serialize) -> Result<(), Error> {
    crate::store::is_all_finite(value).then_some(()).ok_or(Error::NotFinite)
}

/// Whether a game's own value may be put into state, a packet or a message.
pub(crate) fn storable<T>(value: &T) -> Result<(), Error>
where
    T: serde::Serialize + serde::de::DeserializeOwned,
{
    crate::store::check_readable(value)?;
    all_finite(value)
}

pub(crate) fn finite(number: f64) -> Result<f64, Error> {
    if number.is_finite() { Ok(number + 0.0) } else { Err(Error::NotFinite) }
}
