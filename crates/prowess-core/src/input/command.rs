use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::store::{Number, Packed, Series};
use crate::{AbilityId, Content, Error, GameState, Tag, Target};

/// One thing that a controller asks of an actor. It is all that a client may send to a server.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Input {
    /// A button went down. It reaches the abilities that are bound to exactly this tag.
    Press(Tag),
    /// A button came up.
    Release(Tag),
    /// Starts an ability, aimed at a target or else at the chosen targets.
    Activate(AbilityId, Option<Target>),
    /// Cancels an ability.
    CancelAbility(AbilityId),
    /// The general "yes", for `wait_confirm` and targeting.
    Confirm,
    /// The general "no", for `wait_cancel`, `wait_confirm` and targeting.
    Cancel,
    /// Replaces the chosen targets, which stay until they are replaced again.
    Choose(Option<Target>),
    /// Adds to the chosen targets.
    ChooseAlso(Target),
    /// Sets the direction that the actor aims in.
    Aim(Vec3),
    /// Sets a value of a [registered](crate::Registry::input) type. See [`Input::typed`].
    Typed(TypedInput),
    /// All the input before it settles before any after it is looked at.
    Barrier,
}

/// A game's own input, serialised.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "prowess.input")]
pub struct TypedInput {
    kind: Number<{ Series::States as usize }>,
    pub(super) bytes: Packed,
}

impl TypedInput {
    pub(super) fn new(content: &Content, kind: usize, bytes: Packed) -> Self {
        Self { kind: Number(content.vocabulary.states.number_of(kind)), bytes }
    }

    /// The position of its type among those registered, or past their end if it is foreign.
    pub(super) fn kind(&self, content: &Content) -> usize {
        content.vocabulary.states.position_of(self.kind.0)
    }
}

impl Input {
    /// Wraps a value of a type that was registered with [`Registry::input`](crate::Registry::input).
    pub fn typed<T: GameState>(content: &Content, value: &T) -> Result<Self, Error> {
        crate::error::storable(value)?;
        crate::store::check_round_trip(value)?;
        let input = Self::Typed(TypedInput::new(
            content,
            content.rules.state_kind::<T>()?,
            Packed::of(value)?,
        ));
        input.validate(content).or(Err(Error::Unregistered(std::any::type_name::<T>())))?;
        Ok(input)
    }

    /// The value inside, if this is [typed](Self::typed) input that holds a `T`.
    pub fn as_typed<T: GameState>(&self, content: &Content) -> Option<T> {
        match self {
            Self::Typed(typed) if content.rules.state_kind::<T>() == Ok(typed.kind(content)) => {
                typed.bytes.read()
            }
            _ => None,
        }
    }

    /// Checks that it belongs to `content` and holds only finite numbers.
    pub fn validate(&self, content: &Content) -> Result<(), Error> {
        match self {
            Self::Press(tag) | Self::Release(tag) => content.check(*tag),
            Self::Activate(ability, target) => {
                content.check(*ability).and(Target::validate_all(target.as_slice(), content))
            }
            Self::CancelAbility(ability) => content.check(*ability),
            Self::Choose(Some(target)) | Self::ChooseAlso(target) => {
                Target::validate_all([target], content)
            }
            Self::Aim(direction) => Target::Direction(*direction).validate(),
            Self::Typed(typed) => {
                let kind =
                    content.rules.states.get(typed.kind(content)).filter(|kind| kind.is_input);
                kind.filter(|kind| (kind.accepts)(&typed.bytes))
                    .map(drop)
                    .ok_or(Error::ForeignId("type of input"))
            }
            Self::Confirm | Self::Cancel | Self::Choose(None) | Self::Barrier => Ok(()),
        }
    }
}
