use std::sync::Arc;

use super::{EffectInputs, Spec};
use crate::actors::Stream;
use crate::attributes::{Op, check_writable};
use crate::content::{FromContent, Reader};
use crate::ids::{AttributeId, EffectId};
use crate::registry::read_registered;
use crate::source::Node;
use crate::store::blank;
use crate::{ActorRef, Error, Formula};

/// A game's own calculation for an instant or periodic effect.
///
/// It declares its captures as formulas while it is set up, as in
/// `keys.named::<Formula>("snapshot(source.Power)")`. It changes nothing itself: its outputs are
/// applied after it returns, in order, and only if it returns `Ok`.
pub trait Execution: Send + Sync + 'static {
    /// Works out the modifiers.
    fn execute(&self, context: &mut ExecutionContext<'_>) -> Result<(), Error>;
}

impl FromContent for Arc<dyn Execution> {
    fn read(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
        read_registered(node, reader, "execution", &reader.vocabulary.registry.executions)
    }
}

#[derive(Default, educe::Educe)]
#[educe(Clone)]
pub(crate) struct Outputs {
    pub(super) modifiers: Vec<(AttributeId, Op, f64)>,
    pub(super) follow_ups: Vec<EffectId>,
    pub(super) suppresses_cues: bool,
    pub(super) ignores_stacks: bool,
    /// How far each executed modifier moved its base.
    pub(super) moved: Vec<(AttributeId, f64)>,
}
blank!(Outputs);

/// What an [`Execution`] reads, and where it puts its results.
pub struct ExecutionContext<'a> {
    pub(super) target: ActorRef<'a>,
    pub(super) spec: &'a Spec,
    pub(super) inputs: EffectInputs<'a>,
    pub(super) outputs: &'a mut Outputs,
    pub(super) stream: &'a mut Stream,
}
brief_debug!(ExecutionContext<'_>, |it| target: it.target.id(), spec: it.spec);

impl<'a> ExecutionContext<'a> {
    /// The actor that the effect is on.
    pub fn target(&self) -> ActorRef<'a> {
        self.target
    }

    /// The level, stacks, source, tags, context and caller's values.
    pub fn spec(&self) -> &'a Spec {
        self.spec
    }

    /// Evaluates a formula that the execution declared, with the scoped modifiers in force.
    pub fn value(&self, formula: &Formula) -> Result<f64, Error> {
        formula.0.value(&self.inputs)
    }

    /// A random number from 0 up to 1, from the target's streams.
    pub fn random(&mut self) -> f64 {
        self.stream.draw()
    }

    /// Adds a modifier on the target's base.
    pub fn modify(&mut self, attribute: AttributeId, op: Op, value: f64) -> Result<(), Error> {
        check_writable(self.target.view.content, attribute, value)?;
        self.outputs.modifiers.push((attribute, op, value));
        Ok(())
    }

    /// Also applies `effect` to the target, with this one's level, source, context and caller's values.
    pub fn follow_with(&mut self, effect: EffectId) -> Result<(), Error> {
        self.target.view.content.check(effect)?;
        self.outputs.follow_ups.push(effect);
        Ok(())
    }

    /// Keeps the effect from sending its cues this time.
    pub fn suppress_cues(&mut self) {
        self.outputs.suppresses_cues = true;
    }

    /// Keeps the outputs from being scaled by the effect's stacks.
    pub fn ignore_stacks(&mut self) {
        self.outputs.ignores_stacks = true;
    }
}
