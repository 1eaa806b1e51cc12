//! The handlers that take part in a hit, and the parts of it that they split off.

use std::mem::take;

use crate::abilities::handlers::{self, Found, HandlerEvent, On};
use crate::attributes::{self, Change, Op, PendingHit, dealers};
use crate::effects::Spec;
use crate::ids::{AttributeId, EffectId};
use crate::sim::{Link, Sim, Slot, Upkeep};

/// A part of a hit that a handler has converted or redirected.
pub(crate) struct SplitHit {
    attribute: AttributeId,
    amount: f64,
    spec: Option<Spec>,
}

impl SplitHit {
    pub(crate) fn deliver(self, sim: &mut Sim<'_>, slot: Slot) {
        let Self { attribute, amount: value, spec } = self;
        attributes::execute(
            sim,
            slot,
            &Change { attribute, op: Op::Add, value, spec: spec.as_ref() },
        );
        spec.into_iter().for_each(|spec| sim.rt.scratch.specs.give_back(spec));
    }
}

pub(super) fn handler_event<'a>(
    sim: &Sim<'_>,
    on: On,
    hit: &'a PendingHit<'_>,
) -> HandlerEvent<'a> {
    let (attribute, numbers, tags) = (Some(hit.attribute), hit.numbers, &hit.tags[..]);
    HandlerEvent {
        attribute,
        numbers,
        tags,
        ..HandlerEvent::of_spec(on, sim.id(hit.target), hit.spec)
    }
}

/// Runs a handler before the hit lands, and returns the effect that has it if it ran. `earlier` are
/// the reactions and handlers that the hit has passed.
pub(super) fn ask(
    sim: &mut Sim<'_>,
    hit: &mut PendingHit<'_>,
    (holder, found): (Slot, Found),
    earlier: impl Iterator<Item = Link> + Clone,
) -> Option<EffectId> {
    let on = if holder == hit.target { On::BeforeHitTaken } else { On::BeforeHitDealt };
    // The attribute lets go of the hit meanwhile, so that the steps can deal others through it.
    let held = sim.edit(hit.target).attributes.get_mut(hit.attribute)?;
    let (base, current) = (take(&mut held.base), take(&mut held.current));
    let answer = handlers::ask(sim, holder, found, &handler_event(sim, on, hit));
    let held = sim.edit(hit.target).attributes.get_mut(hit.attribute)?;
    (held.base, held.current) = (base, current);

    let answer = answer?;
    hit.tags.extend(answer.tags.iter().copied());
    hit.is_vetoed = answer.is_vetoed;
    hit.numbers.magnitude = if answer.is_vetoed { 0.0 } else { answer.magnitude };
    for redirection in &answer.redirections {
        let Some(victim) = redirection.to.map_or(Some(hit.target), |id| sim.simulated(id)) else {
            continue;
        };
        // The attribute that it goes through applies its own lasting modifiers.
        let amount = redirection.amount * if victim == hit.target { base / current } else { 1.0 };
        let spec = hit.spec.map(|spec| {
            let mut spec = sim.rt.scratch.specs.copy_of(spec);
            spec.add_tags(hit.tags.iter().chain(&*redirection.tags));
            spec
        });
        let origin =
            earlier.clone().fold(answer.origin, |origin, link| sim.rt.work.linked(origin, link));
        let part =
            SplitHit { attribute: redirection.attribute.unwrap_or(hit.attribute), amount, spec };
        sim.queue_upkeep_from(victim, origin, Upkeep::Hit(part));
    }
    Some(answer.effect)
}

/// Queues the handlers of a hit that has landed.
pub(super) fn tell(sim: &mut Sim<'_>, hit: &PendingHit<'_>) {
    let dealers = dealers(sim, hit.target, hit.spec).into_iter().flatten();
    for (holder, on) in
        dealers.map(|dealer| (dealer, On::HitDealt)).chain([(hit.target, On::HitTaken)])
    {
        handlers::raise(sim, holder, &handler_event(sim, on, hit));
    }
}
