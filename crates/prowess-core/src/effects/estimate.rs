//! Estimating an application to a replica, for the handlers of whoever deals it.

use std::slice::from_ref;

use super::application::Application;
use super::apply::{find_source, is_blocked};
use super::def::ExecutionDef;
use super::instruction::{Instruction, Moment};
use super::{ApplyError, ModifierDef, Spec};
use crate::abilities::handlers::{self, On};
use crate::attributes::Op;
use crate::ids::AttributeId;
use crate::sim::{Sim, Slot};
use crate::visibility::Circle;

/// It leaves the replica as it is.
pub(crate) fn estimate(sim: &mut Sim<'_>, target: Slot, spec: &Spec) {
    let (def, source) = (&sim.content.effects[spec.effect], find_source(sim, target, spec));
    let application = &mut Application::of(sim, (source, target), def, spec);
    application.pool_spec();
    let faults = application.sim.rt.events.faults.len();
    if !is_blocked(&application.sim, target, &mut application.spec) {
        let mut code = def.code[Moment::Apply as usize].iter();
        let _refusal_is_the_servers = code.try_for_each(|next| application.estimate(next));
    }
    // A formula may fail here only for want of what the client is not sent.
    application.sim.rt.events.faults.truncate(faults);
}

impl Application<'_> {
    fn estimate(&mut self, instruction: &Instruction) -> Result<(), ApplyError> {
        use Instruction::*;
        match instruction {
            RequireCaller(_)
            | RequireEvent
            | Adjust
            | FillVariables
            | Scale
            | AskHandlers(On::BeforeEffectDealt)
            | TellHandlers(On::EffectDealt) => self.run(from_ref(instruction))?,
            // It is rolled on the target's stream.
            RequireChance(_) => return Err(ApplyError::Chance),
            &Change(attribute, op, value) => self.estimate_change(attribute, op, value),
            Modify(modifier) => self.estimate_modifier(modifier),
            Execute(ExecutionDef::Modifiers(all)) => {
                all.iter().for_each(|modifier| self.estimate_modifier(modifier));
            }
            ModifyAdded => {
                for at in 0..self.spec.modifiers().len() {
                    let added = self.spec.modifiers()[at];
                    self.estimate_change(added.attribute, added.op, added.value);
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn estimate_modifier(&mut self, modifier: &ModifierDef) {
        let inputs = self.inputs();
        if let (Ok(true), Ok(value)) = (inputs.qualifies(modifier), modifier.value.value(&inputs)) {
            self.estimate_change(modifier.attribute.value, modifier.op, value);
        }
    }

    fn estimate_change(&mut self, attribute: AttributeId, op: Op, value: f64) {
        let content = self.sim.content;
        let amount = op.scaled(op.stacked(value, self.stacks()), self.share);
        let may_have = self.actor().attribute(attribute).is_some()
            || !Circle::Stranger.sees_attribute(content, attribute);
        let is_hit = content.attributes[attribute].meta.is_some() && op == Op::Add && amount > 0.0;
        if is_hit && amount.is_finite() && may_have && !self.def.skips_reactions {
            handlers::estimate_hit(&mut self.sim, self.target, &self.spec, attribute, amount);
        }
    }
}
