//! Recording who changes attributes, and what their bounds cut off.

use super::execute::execute_untraced;
use super::{Change, Op};
use crate::ActorRef;
use crate::ids::AttributeId;
use crate::sim::{Sim, Slot};
use crate::trace::{ChangeOrigin, TracedChange};

#[cold]
#[inline(never)]
pub(super) fn execute_traced(sim: &mut Sim<'_>, slot: Slot, change: &Change<'_>) -> Option<f64> {
    let (Change { attribute, op, value, spec }, actor) = (*change, sim.id(slot));
    let before = sim.state(slot).attributes.get(attribute)?.current;
    let regeneration = || sim.rt.shared.clock.regeneration_cause();
    let origin = match spec {
        Some(spec) => ChangeOrigin::Effect {
            effect: spec.effect(),
            instigator: spec.instigator(),
            ability: spec.context().ability(),
        },
        None if sim.rt.origin.cause == regeneration() => ChangeOrigin::Regeneration,
        None => ChangeOrigin::Direct,
    };
    let moved = execute_untraced(sim, slot, change)?;
    let gain = if op == Op::Override { 0.0 } else { op.execute(before, value) - before };
    let is_cut = gain > moved.max(0.0) && is_full(sim.view().at(slot), attribute);
    let excess = if is_cut { gain - moved.max(0.0) } else { 0.0 };
    let (time, trace) = (sim.rt.now, &mut sim.rt.events.trace);
    if !trace.is_full() {
        trace.changes.push(TracedChange { time, actor, attribute, origin, moved, excess });
    }
    Some(moved)
}

fn is_full(actor: ActorRef<'_>, attribute: AttributeId) -> bool {
    let held = actor.state().attributes.get(attribute);
    held.is_some_and(|held| held.base.max(held.current) >= actor.range(attribute).max)
}

#[cfg(feature = "load")]
impl ActorRef<'_> {
    /// What an attribute that is full would regenerate in a second. No change records that, since
    /// a full attribute does not tick.
    pub(crate) fn idle_regeneration(self, attribute: AttributeId) -> Option<f64> {
        is_full(self, attribute).then_some(())?;
        let rate = self.view.content.attributes[attribute].regen.as_ref()?;
        let rate = rate.value(&crate::formula::Inputs::of_actor(self)).ok()?;
        (rate > 0.0).then(|| rate * self.time_scale())
    }
}

#[cfg(feature = "load")]
impl crate::Content {
    pub(crate) fn regenerating(&self) -> impl Iterator<Item = AttributeId> {
        self.attributes.iter().filter(|(_, def)| def.regen.is_some()).map(|(id, _)| id)
    }

    /// The attributes that a meta attribute drains before it gets to `attribute`, as shields.
    pub(crate) fn shields_of(&self, attribute: AttributeId) -> impl Iterator<Item = AttributeId> {
        self.attributes.iter().filter_map(|(_, def)| def.meta.as_ref()).flat_map(move |meta| {
            let earlier = meta.drains.iter().position(|outlet| outlet.value == attribute);
            meta.drains[..earlier.unwrap_or(0)].iter().map(|outlet| outlet.value)
        })
    }
}
