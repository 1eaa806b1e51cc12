//! Executing an instant effect, or one tick of a periodic one.

use super::apply::queue_follow_up;
use super::def::ExecutionDef;
use super::{
    AddedModifier, EffectDef, EffectInputs, ExecutionContext, ModifierDef, Outputs, Spec, cues,
};
use crate::Error;
use crate::attributes::{self, Change};
use crate::events::{Culprit, Fault};
use crate::formula::Party;
use crate::sim::{Sim, Slot};

#[inline]
pub(super) fn execute(sim: &mut Sim<'_>, slot: Slot, def: &EffectDef, spec: &Spec) {
    if def.execution.is_none() && def.cues.is_empty() && spec.modifiers().is_empty() {
        for modifier in &def.modifiers {
            execute_modifier(sim, slot, def, spec, modifier);
        }
    } else {
        execute_with_outputs(sim, slot, def, spec);
    }
}

/// Each value is worked out just before it is applied, so it sees the modifiers before it.
#[inline(always)]
fn execute_modifier(
    sim: &mut Sim<'_>,
    slot: Slot,
    def: &EffectDef,
    spec: &Spec,
    modifier: &ModifierDef,
) -> Option<f64> {
    let value = match modifier.value.constant() {
        Some(value) if !modifier.is_qualified() => value,
        _ => evaluate(sim, slot, spec, modifier)?,
    };
    let (attribute, op) = (modifier.attribute.value, modifier.op);
    let value = op.stacked(value, def.scale(spec.stacks));
    attributes::execute(sim, slot, Change { attribute, op, value, spec: Some(spec) })
}

/// `None` if the modifier is to be skipped.
#[inline(never)]
fn evaluate(sim: &mut Sim<'_>, slot: Slot, spec: &Spec, modifier: &ModifierDef) -> Option<f64> {
    let inputs = EffectInputs::new(sim.view(), sim.state(slot), spec);
    if !inputs.qualifies(modifier) {
        return None;
    }
    let value = modifier.value.value(&inputs);
    if let Err(error) = value
        && sim.state(slot).attributes.get(modifier.attribute.value).is_some()
    {
        sim.formula_failed(slot, Fault::EffectNotFinite(spec.effect), error);
    }
    value.ok()
}

#[inline(never)]
fn execute_with_outputs(sim: &mut Sim<'_>, slot: Slot, def: &EffectDef, spec: &Spec) {
    let mut outputs = sim.rt.scratch.outputs.blank();
    for modifier in &def.modifiers {
        let moved = execute_modifier(sim, slot, def, spec, modifier);
        outputs.moved.extend(moved.map(|moved| (modifier.attribute.value, moved)));
    }
    for &AddedModifier { attribute, op, value, .. } in spec.modifiers() {
        let value = op.stacked(value, def.scale(spec.stacks));
        let moved =
            attributes::execute(sim, slot, Change { attribute, op, value, spec: Some(spec) });
        outputs.moved.extend(moved.map(|moved| (attribute, moved)));
    }
    if let Some(execution) = &def.execution {
        compute(sim, slot, execution, spec, &mut outputs);
    }
    let stacks = if outputs.ignores_stacks { 1 } else { def.scale(spec.stacks) };
    for &(attribute, op, value) in &outputs.modifiers {
        let change = Change { attribute, op, value: op.stacked(value, stacks), spec: Some(spec) };
        let moved = attributes::execute(sim, slot, change);
        outputs.moved.extend(moved.map(|moved| (attribute, moved)));
    }
    for &effect in &outputs.follow_ups {
        queue_follow_up(sim, slot, effect, Party::Target, true, spec);
    }
    let is_quiet = outputs.suppresses_cues || def.cues_need_change && outputs.moved.is_empty();
    if !is_quiet {
        cues::executed(sim, slot, def, spec, &outputs.moved);
    }
    sim.rt.scratch.outputs.give_back(outputs);
}

fn compute(
    sim: &mut Sim<'_>,
    slot: Slot,
    execution: &ExecutionDef,
    spec: &Spec,
    outputs: &mut Outputs,
) {
    let inputs = EffectInputs::new(sim.view(), sim.state(slot), spec).for_execution();
    let fault = match execution {
        ExecutionDef::Modifiers(modifiers) => {
            let mut fault = None;
            let applies = |modifier: &&ModifierDef| {
                inputs.qualifies(modifier)
                    && sim.state(slot).attributes.get(modifier.attribute.value).is_some()
            };
            for modifier in modifiers.iter().filter(applies) {
                match modifier.value.value(&inputs) {
                    Ok(value) => {
                        outputs.modifiers.push((modifier.attribute.value, modifier.op, value))
                    }
                    Err(Error::NotFinite) => fault = Some(Fault::EffectNotFinite(spec.effect)),
                    Err(error) => fault = Some(Fault::Rule(error)),
                }
            }
            fault
        }
        ExecutionDef::Registered(execution) => {
            let (target, mut stream) = (sim.view().at(slot), sim.stream(slot));
            let mut context =
                ExecutionContext { target, spec, inputs, outputs, stream: &mut stream };
            let result = execution.execute(&mut context);
            sim.advance_stream(slot, stream);
            if result.is_err() {
                outputs.modifiers.clear();
                outputs.follow_ups.clear();
            }
            result.err().map(Fault::Rule)
        }
    };
    if let Some(fault) = fault {
        sim.fault_in(slot, Some(Culprit::Effect(spec.effect)), fault);
    }
}
