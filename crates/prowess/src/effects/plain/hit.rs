//! Executing plain modifiers.

use super::def::{Amount, Plain, PlainChange};
use crate::actors::ActorState;
use crate::effects::apply::{Applied, report};
use crate::effects::execute::execute_modifiers_from;
use crate::effects::{EffectDef, EffectInputs, Spec};
use crate::events::EventKind;
use crate::formula::{Expr, Party};
use crate::sim::{Sim, Slot, View};

/// Applies a valid spec of an instant effect and settles, or does nothing and returns false.
#[inline(always)]
pub(crate) fn hit(sim: &mut Sim<'_>, slot: Slot, def: &EffectDef, spec: &Spec) -> bool {
    let Plain::Instant(changes) = &def.plain else { return false };
    if !(super::is_open(&sim.rt.actors[slot], def) && spec.modifiers().is_empty()) {
        return false;
    }
    let [change] = &changes[..] else { return hit_several(sim, slot, def, changes, spec) };
    let Some(value) = change.value(sim.view(), slot, def, spec) else { return false };
    let (actor, mut log) = sim.open(slot);
    let Some(moved) = change.attribute.execute(actor, change.op, value) else { return false };
    let (effect, source) = (spec.effect, spec.source.unwrap_or(actor.state.id));
    let first = log.len();
    if let Some(event) = moved.event() {
        log.push(event);
    }
    log.push(EventKind::EffectApplied { effect, source, handle: None });
    if actor.may_react() || sim.content.watches_dealt_effects {
        sim.react_since(slot, first);
    }
    true
}

#[inline(never)]
fn hit_several(
    sim: &mut Sim<'_>,
    slot: Slot,
    def: &EffectDef,
    changes: &[PlainChange],
    spec: &Spec,
) -> bool {
    // The full path refuses a spec whose source is gone, which it cannot do halfway.
    if !def.captures.is_empty() && spec.source.is_some_and(|id| sim.rt.actors.find(id).is_none()) {
        return false;
    }
    let first = sim.rt.events.len();
    let done = changes.iter().take_while(|change| {
        change.value(sim.view(), slot, def, spec).is_some_and(|value| change.make(sim, slot, value))
    });
    let done = done.count();
    sim.settled(|sim| {
        sim.react_since(slot, first);
        execute_modifiers_from(sim, slot, def, spec, done);
        report(sim, slot, spec, Ok(Applied::Executed));
    });
    true
}

impl PlainChange {
    /// `None` if it is not finite, or if an instant effect's source is gone.
    #[inline(always)]
    pub(super) fn value(
        &self,
        view: View<'_>,
        slot: Slot,
        def: &EffectDef,
        spec: &Spec,
    ) -> Option<f64> {
        let value = match &self.amount {
            Amount::Number(number) => *number,
            Amount::Scaled(party, attribute, scaling) => {
                let actor = match spec.source {
                    Some(source) if *party == Party::Source => view.rt.actors.state_of(source)?,
                    _ => &view.rt.actors[slot].state,
                };
                let read = actor.attributes.get(*attribute).map_or(0.0, |value| value.current);
                Some(scaling.apply(read) + 0.0).filter(|value| value.is_finite())?
            }
            Amount::Formula(formula) => evaluate(view, &view.rt.actors[slot].state, spec, formula)?,
        };
        Some(if spec.stacks == 1 { value } else { stacked(self, value, def.scale(spec.stacks)) })
    }

    /// Changes the base and logs it, or does nothing and returns false.
    #[inline(always)]
    pub(super) fn make(&self, sim: &mut Sim<'_>, slot: Slot, value: f64) -> bool {
        let (actor, mut log) = sim.open(slot);
        let moved = self.attribute.execute(actor, self.op, value);
        moved.map(|moved| moved.event().map(|event| log.push(event))).is_some()
    }
}

#[inline(never)]
fn stacked(change: &PlainChange, value: f64, stacks: u32) -> f64 {
    change.op.stacked(value, stacks)
}

#[inline(never)]
fn evaluate(view: View<'_>, target: &ActorState, spec: &Spec, formula: &Expr) -> Option<f64> {
    let inputs = EffectInputs::new(view, target, spec);
    if inputs.lacks_source() { None } else { formula.value(&inputs) }
}
