use std::ops::ControlFlow;

use super::Op;
use crate::effects::Spec;
use crate::ids::AttributeId;
use crate::{ActorMut, ActorRef, Error};

/// One modifier that is being executed on an attribute's base.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Change<'a> {
    /// The attribute.
    pub attribute: AttributeId,
    /// How it is changed.
    pub op: Op,
    /// By how much, stacks included.
    pub value: f64,
    /// The effect that does it. Costs and regeneration have none.
    pub spec: Option<&'a Spec>,
}

/// A game's own rules for an attribute, for what `min`, `max`, `meta` and `regen` cannot say.
///
/// For each executed modifier the order is [`before_execute`](Self::before_execute), the base's
/// clamps, the current value's clamps, the change event, and [`after_execute`](Self::after_execute).
#[expect(unused_variables, reason = "the names document the defaults' arguments")]
pub trait AttributeHook: Send + Sync + 'static {
    /// May edit the modifier's `op` and `value`, or veto it with `Break`.
    fn before_execute(&self, actor: ActorRef<'_>, change: &mut Change<'_>) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }

    /// Limits a new base, after `min` and `max`.
    fn clamp_base(&self, actor: ActorRef<'_>, base: f64) -> f64 {
        base
    }

    /// Limits a new current value, after `min` and `max`. The base and modifiers are left alone.
    fn clamp_current(&self, actor: ActorRef<'_>, current: f64) -> f64 {
        current
    }

    /// Reacts to an executed modifier. A meta attribute still holds its value here, as reactions
    /// have left it. It is not called if one of them vetoed.
    fn after_execute(&self, actor: &mut ActorMut<'_>, change: &Change<'_>) -> Result<(), Error> {
        Ok(())
    }

    /// Whether to get [`tick`](Self::tick). Once it says no, it is asked again only when the
    /// actor's attributes, tags or registered state change, so it must depend on nothing else.
    fn wants_ticks(&self, actor: ActorRef<'_>) -> bool {
        false
    }

    /// Runs once a tick, before input, for as long as it is wanted.
    fn tick(&self, actor: &mut ActorMut<'_>) -> Result<(), Error> {
        Ok(())
    }
}
