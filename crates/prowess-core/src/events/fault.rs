use std::borrow::Cow;
use std::fmt;

use crate::formula::Name;
use crate::ids::{AbilityId, ActorId, AttributeId, EffectId};
use crate::time::Time;
use crate::{ApplyError, Content, Error, MissingInput, Tag};

/// A mistake in content or in a registered rule that showed only while the world ran.
///
/// The world skips what it could not do, and stays usable.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// The attribute keeps its last good value.
    #[error("an attribute divided by zero or grew past all bounds")]
    AttributeNotFinite(AttributeId),
    /// The modifier is skipped, or the effect is refused.
    #[error("a formula in an effect divided by zero or grew past all bounds")]
    EffectNotFinite(EffectId),
    /// The ability is cancelled, or refused.
    #[error("a formula in an ability divided by zero or grew past all bounds")]
    AbilityNotFinite(AbilityId),
    /// The formula is treated as one that divided by zero.
    #[error(transparent)]
    MissingInput(MissingInput),
    /// The formula is treated as one that divided by zero.
    /// The number is a digest of the parameter's name.
    #[error("a formula reads a parameter that was not passed on to it")]
    MissingParam(u64),
    /// The effect's modifiers keep their values instead of following their inputs.
    #[error("an effect's live modifiers form a cycle with their own inputs, which was cut")]
    Cycle(EffectId),
    /// The ability is cancelled.
    #[error("an ability looped without waiting")]
    EndlessLoop(AbilityId),
    /// The chain is cut.
    #[error("reactions kept causing further reactions")]
    RunawayReactions,
    /// The tick's remaining timers run at its end, and those that repeat run only once.
    #[error("more was due in one tick than a tick may do")]
    Overload,
    /// The game does not clear or take its events, so those that had piled up were dropped.
    #[error("events were dropped, because the game does not clear them")]
    EventsDropped,
    /// Content asked for an effect that could not be applied, and had nobody to return the error to.
    #[error("an effect could not be applied: {1}")]
    EffectFailed(EffectId, ApplyError),
    /// A step failed, which cancels its ability.
    #[error("a step failed: {1}")]
    Step(AbilityId, Error),
    /// A registered system, hook, execution or cost returned an error.
    #[error("a registered rule failed: {0}")]
    Rule(Error),
}

impl Fault {
    /// What the attribute, effect or ability at fault is called, if the fault names one.
    /// [`FaultReport::culprit`] knows of more.
    pub fn culprit(self, content: &Content) -> Option<Cow<'_, str>> {
        self.own_culprit()?.name(content)
    }

    pub(crate) fn own_culprit(self) -> Option<Culprit> {
        match self {
            Self::AttributeNotFinite(id) => Some(Culprit::Attribute(id)),
            Self::EffectNotFinite(id) | Self::Cycle(id) | Self::EffectFailed(id, _) => {
                Some(Culprit::Effect(id))
            }
            Self::AbilityNotFinite(id) | Self::EndlessLoop(id) | Self::Step(id, _) => {
                Some(Culprit::Ability(id))
            }
            Self::MissingInput(_)
            | Self::MissingParam(_)
            | Self::RunawayReactions
            | Self::Overload
            | Self::EventsDropped
            | Self::Rule(_) => None,
        }
    }

    pub(super) fn error(self) -> Option<Error> {
        match self {
            Self::EffectFailed(_, error) => Some(error.into()),
            Self::Step(_, error) | Self::Rule(error) => Some(error),
            _ => None,
        }
    }

    /// What the fault's text speaks of without a name, as in "the actor lacks the attribute".
    fn subject(self, content: &Content) -> Option<Cow<'_, str>> {
        if let Self::MissingInput(MissingInput { attribute, formula, .. }) = self {
            let name = content.name(attribute)?;
            let formula = content.vocabulary.formulas.get(&formula).map_or("a formula", |it| it);
            return Some(format!("{name}, in {formula}; grant it, or give it `if_absent`").into());
        }
        if let Self::MissingParam(digest) = self {
            let mut all = content.vocabulary.shared.params.iter();
            return all.find(|name| Name::of(name).0 == digest).map(Cow::from);
        }
        let name = match self.error()? {
            Error::MissingAttribute(id) | Error::DerivedAttribute(id) => content.name(id),
            Error::Apply(ApplyError::MissingCaller(tag)) => content.name(tag),
            _ => None,
        };
        name.map(Cow::from)
    }
}

/// The definition in which a fault happened.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Culprit {
    Attribute(AttributeId),
    Effect(EffectId),
    Ability(AbilityId),
    /// A tag or a gameplay event that was being reacted to.
    Tag(Tag),
    /// A registered system, by the digest of its name.
    System(u64),
}

impl Culprit {
    fn name(self, content: &Content) -> Option<Cow<'_, str>> {
        let name = match self {
            Self::Effect(id) => return Some(content.effect_label(id)),
            Self::Attribute(id) => content.name(id),
            Self::Ability(id) => match content.abilities.get(id)?.handler {
                Some((effect, _)) => content.name(effect),
                None => content.name(id),
            },
            Self::Tag(tag) => content.name(tag),
            Self::System(digest) => content.rules.system_name(digest),
        };
        name.map(Cow::from)
    }
}

/// A [`Fault`], with when and to whom it happened.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct FaultReport {
    /// The moment.
    pub time: Time,
    /// The actor, unless a system failed as a whole.
    pub actor: Option<ActorId>,
    /// What went wrong.
    pub fault: Fault,
    pub(crate) culprit: Option<Culprit>,
}

impl FaultReport {
    /// What the definition or registered system at fault is called. For a chain of reactions, it
    /// is the one at which the chain was cut. An overloaded tick has none.
    pub fn culprit<'a>(&self, content: &'a Content) -> Option<Cow<'a, str>> {
        self.culprit?.name(content)
    }

    /// What went wrong and where, for a person: "a fault in Spin: an ability looped without waiting".
    pub fn describe(&self, content: &Content) -> String {
        let place = self.culprit(content).map(|name| format!(" in {name}"));
        let subject = self.fault.subject(content).map(|name| format!(" ({name})"));
        format!(
            "a fault{}: {}{}",
            place.unwrap_or_default(),
            self.fault,
            subject.unwrap_or_default()
        )
    }
}

/// One line with no names, which only the content knows. [`FaultReport::describe`] has them.
impl fmt::Display for FaultReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "at {}", self.time)?;
        self.actor.iter().try_for_each(|actor| write!(f, ", actor {actor}"))?;
        write!(f, ": {}", self.fault)
    }
}
