use super::Spec;
use super::application::Application;
use super::apply::queue_follow_up;
use super::def::ExecutionDef;
use crate::actors::Stream;
use crate::attributes::{Op, check_writable};
use crate::events::{Culprit, Fault};
use crate::formula::{Inputs, Party, Site};
use crate::ids::{AttributeId, EffectId};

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

#[derive(Default)]
pub(crate) struct Outputs {
    modifiers: Vec<(AttributeId, Op, f64)>,
    follow_ups: Vec<EffectId>,
    suppresses_cues: bool,
    ignores_stacks: bool,
}

#[inline(never)]
pub(super) fn run(application: &mut Application<'_>, execution: &ExecutionDef) {
    let mut outputs = application.sim.rt.scratch.outputs.spare();
    let (slot, effect) = (application.target, application.spec.effect);
    if let Some(fault) = compute(application, execution, &mut outputs) {
        application.sim.fault_in(slot, Some(Culprit::Effect(effect)), fault);
    }
    application.is_muted |= std::mem::take(&mut outputs.suppresses_cues);
    let stacks = if std::mem::take(&mut outputs.ignores_stacks) { 1 } else { application.stacks() };
    for (attribute, op, value) in outputs.modifiers.drain(..) {
        application.change(attribute, op, value, stacks);
    }
    for next in outputs.follow_ups.drain(..) {
        queue_follow_up(&mut application.sim, slot, next, Party::Target, true, &application.spec);
    }
    application.sim.rt.scratch.outputs.give_back(outputs);
}

fn compute(
    Application { sim, target: slot, spec, .. }: &mut Application<'_>,
    execution: &ExecutionDef,
    outputs: &mut Outputs,
) -> Option<Fault> {
    let (target, spec) = (sim.view().at(*slot), &*spec);
    let inputs =
        Inputs::new(target, Site::Effect { spec, stacks: spec.stacks, is_execution: true });
    match execution {
        ExecutionDef::Modifiers(modifiers) => {
            let mut fault = None;
            for modifier in modifiers {
                let (attribute, qualifies) = (modifier.attribute.value, inputs.qualifies(modifier));
                let passes = Some(qualifies).filter(|&it| it != Ok(false));
                match passes.map(|it| it.and_then(|_| modifier.value.value(&inputs))) {
                    Some(Ok(value)) => outputs.modifiers.push((attribute, modifier.op, value)),
                    Some(Err(_)) if target.attribute(attribute).is_none() => {}
                    Some(Err(Error::NotFinite)) => {
                        fault = Some(Fault::EffectNotFinite(spec.effect))
                    }
                    Some(Err(error)) => fault = Some(Fault::Rule(error)),
                    None => {}
                }
            }
            fault
        }
        ExecutionDef::Registered(execution) => {
            let mut stream = sim.stream(*slot);
            let mut context =
                ExecutionContext { target, spec, inputs, outputs, stream: &mut stream };
            let result = execution.execute(&mut context);
            sim.advance_stream(*slot, stream);
            if result.is_err() {
                outputs.modifiers.clear();
                outputs.follow_ups.clear();
            }
            result.err().map(Fault::Rule)
        }
    }
}

/// What an [`Execution`] reads, and where it puts its results.
pub struct ExecutionContext<'a> {
    target: ActorRef<'a>,
    spec: &'a Spec,
    inputs: Inputs<'a>,
    outputs: &'a mut Outputs,
    stream: &'a mut Stream,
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
