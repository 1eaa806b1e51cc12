use std::borrow::Cow;
use std::fmt;

use crate::ids::{AbilityId, ActorId, AttributeId, EffectId};
use crate::time::Time;
use crate::{Content, Error};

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
    /// Content asked for an effect that could not be applied, and had nobody to return the error to.
    #[error("an effect could not be applied: {1}")]
    EffectFailed(EffectId, crate::ApplyError),
    /// A step failed, which cancels its ability.
    #[error("a step failed: {1}")]
    Step(AbilityId, Error),
    /// A registered system, hook, execution or cost returned an error.
    #[error("a registered rule failed: {0}")]
    Rule(Error),
}

impl Fault {
    /// What the attribute, effect or ability at fault is called, if the fault names one.
    pub fn culprit(self, content: &Content) -> Option<Cow<'_, str>> {
        match self {
            Self::AttributeNotFinite(id) => content.name(id).map(Cow::from),
            Self::EffectNotFinite(id) | Self::Cycle(id) | Self::EffectFailed(id, _) => {
                Some(content.effect_label(id))
            }
            Self::AbilityNotFinite(id) | Self::EndlessLoop(id) | Self::Step(id, _) => {
                content.name(id).map(Cow::from)
            }
            _ => None,
        }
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
}

/// One line for a log. [`Fault::culprit`] adds the name of the definition.
impl fmt::Display for FaultReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "at {}", self.time)?;
        self.actor.iter().try_for_each(|actor| write!(f, ", actor {actor}"))?;
        write!(f, ": {}", self.fault)
    }
}
