//! What [events](crate::Events) leave out: each step that an ability takes, and who changed an
//! attribute by how much. It is for tools, and nothing is recorded until it is turned on.
//!
//! ```
//! use prowess::trace::{Tracing, Value};
//! use prowess::{AbilityId, Content, World};
//!
//! let content = Content::from_toml("abilities.Sum.steps = [{ do = 'set', local = 'x', value = '2 + 3' }]")?;
//! let sum: AbilityId = content.find("Sum")?;
//! let mut world = World::new(content);
//! world.set_tracing(Tracing::new().with_steps(true));
//! world.spawn().grant_and_activate_once(sum)?;
//!
//! let step = &world.events().trace().steps()[0];
//! assert_eq!(&*step.key, "abilities.Sum.steps[0]");
//! assert_eq!(step.variables, [("x".to_owned(), vec![Value::Number(5.0)])]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::sync::Arc;

pub use crate::abilities::TracedRefusal;
#[doc(hidden)]
pub use crate::world::Observer;
use crate::{AbilityId, ActorId, AttributeId, EffectId, Events, Target, Time, World, limits};

/// Each holds a copy of its actor. Half are for input, so that a crowd cannot hide a player's.
const MAX_REFUSALS: usize = 128;

/// What a world records in its [`Trace`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Tracing {
    pub(crate) steps: bool,
    pub(crate) changes: bool,
    refusals: bool,
}

impl Tracing {
    /// Nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Records each [`TracedStep`].
    pub fn with_steps(self, steps: bool) -> Self {
        Self { steps, ..self }
    }

    /// Records each [`TracedChange`].
    pub fn with_changes(self, changes: bool) -> Self {
        Self { changes, ..self }
    }

    /// Records each [`TracedRefusal`], up to 64 until the events are cleared, and 128 for input.
    pub fn with_refusals(self, refusals: bool) -> Self {
        Self { refusals, ..self }
    }
}

/// What was recorded along with some [`Events`]. It is cleared with them, and is not state.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Trace {
    pub(crate) steps: Vec<TracedStep>,
    pub(crate) changes: Vec<TracedChange>,
    pub(crate) refusals: Vec<TracedRefusal>,
}

impl Trace {
    /// In the order in which they began.
    pub fn steps(&self) -> &[TracedStep] {
        &self.steps
    }

    /// In the order in which they ended, so a meta attribute comes after those that it feeds.
    pub fn changes(&self) -> &[TracedChange] {
        &self.changes
    }

    /// In the order of their events. Only refusals by an ability's own checks are here.
    pub fn refusals(&self) -> &[TracedRefusal] {
        &self.refusals
    }

    /// A trace that is never cleared stops growing.
    pub(crate) fn is_full(&self) -> bool {
        self.steps.len() + self.changes.len() >= limits::UNCLEARED_EVENTS
    }

    #[inline]
    pub(crate) fn clear(&mut self) {
        self.steps.clear();
        self.changes.clear();
        self.refusals.clear();
    }

    /// The events that go with `from` follow `earlier_events` others.
    pub(crate) fn extend_from(&mut self, from: &Self, earlier_events: usize) {
        if !self.is_full() {
            let moved = |step: &TracedStep| TracedStep {
                earlier_events: step.earlier_events + earlier_events,
                ..step.clone()
            };
            self.steps.extend(from.steps.iter().map(moved));
            self.changes.extend_from_slice(&from.changes);
            let room = MAX_REFUSALS.saturating_sub(self.refusals.len());
            self.refusals.extend(from.refusals.iter().take(room).cloned());
        }
    }
}

/// One step that an ability or a handler took. A step that waits is recorded as it begins, and a
/// flight or a registered step also as it ends.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TracedStep {
    /// When.
    pub time: Time,
    /// Who has the ability, or holds the handler's effect.
    pub actor: ActorId,
    /// Whose step it is.
    pub owner: StepOwner,
    /// Where it is written, such as `abilities.Fork.steps[1]`.
    pub key: Arc<str>,
    /// Its `do`.
    pub name: Arc<str>,
    /// How many of the events came before it.
    pub earlier_events: usize,
    /// The run's targets after it. For a search, they are what it found.
    pub targets: Vec<Target>,
    /// The run's locals after it, with numbers first. A number is a list of one.
    pub variables: Vec<(String, Vec<Value>)>,
}

/// The definition that a step is part of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum StepOwner {
    /// An ability.
    Ability(AbilityId),
    /// A handler of this effect.
    Handler(EffectId),
}

/// One item of a variable.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// A number.
    Number(f64),
    /// An actor or a point.
    Target(Target),
    /// An ability.
    Ability(AbilityId),
    /// A running effect.
    Effect(EffectId),
}

/// One change of an attribute's base, such as a hit, a cost or a tick of regeneration.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TracedChange {
    /// When.
    pub time: Time,
    /// Who has the attribute.
    pub actor: ActorId,
    /// The attribute.
    pub attribute: AttributeId,
    /// What changed it.
    pub origin: ChangeOrigin,
    /// How far it moved. A loss is negative.
    pub moved: f64,
    /// The part of a gain that its `max` cut off.
    pub excess: f64,
}

/// What changed an attribute.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ChangeOrigin {
    /// An effect, by itself or through a meta attribute.
    #[non_exhaustive]
    Effect {
        /// The effect.
        effect: EffectId,
        /// Who gets the credit.
        instigator: Option<ActorId>,
        /// The ability that made it.
        ability: Option<AbilityId>,
    },
    /// The attribute's `regen`.
    Regeneration,
    /// A cost, or the game's own code.
    Direct,
}

/// # Tracing
impl World {
    /// Chooses what goes into [`Events::trace`] from now on. A clone of the world records nothing.
    pub fn set_tracing(&mut self, tracing: Tracing) {
        self.rt.tracing = tracing;
    }

    /// What goes into [`Events::trace`].
    pub fn tracing(&self) -> Tracing {
        self.rt.tracing
    }
}

impl crate::Sim<'_> {
    #[inline]
    pub(crate) fn traces_refusal(&self, is_input: bool) -> bool {
        let most = if is_input { MAX_REFUSALS } else { MAX_REFUSALS / 2 };
        self.rt.tracing.refusals && self.rt.events.trace.refusals.len() < most
    }
}

impl Events {
    /// What [`World::set_tracing`] asked for.
    pub fn trace(&self) -> &Trace {
        &self.trace
    }
}
