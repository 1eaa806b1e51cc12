//! Predicting an attacker's own handlers.
//!
//! A *strike* is one step's application of one effect to another actor. The attacker's client runs
//! the step but cannot apply the effect, so it estimates the hits and runs only the attacker's handlers.

use smallvec::SmallVec;

use super::{Found, HandlerEvent, On, ask, find, raise};
use crate::attributes::dealers;
use crate::effects::{self, Spec};
use crate::events::{Amounts, EventNumbers};
use crate::ids::AttributeId;
use crate::sim::{Sim, Slot};
use crate::tags::TagSet;
use crate::{Role, Visibility};

/// The strike that is being applied.
#[derive(Clone, Copy)]
pub(crate) struct Strike {
    /// Each handler's roll is spread from this one draw, made before the victim has a say. So a dodge
    /// leaves the attacker's stream, and its other rolls, as its client predicted them.
    pub(super) draw: Option<f64>,
}

/// Runs `apply`, in which a step of `attacker` applies `spec` to `victim`.
#[inline(never)]
pub(in crate::abilities) fn strike<T>(
    sim: &mut Sim<'_>,
    [attacker, victim]: [Slot; 2],
    spec: &Spec,
    apply: impl FnOnce(&mut Sim<'_>) -> T,
) -> T {
    let (mut has_handlers, mut has_chance) = (false, false);
    for dealer in dealers(sim, victim, Some(spec)).into_iter().flatten() {
        let held =
            sim.state(dealer).effects.active().map(|it| &sim.content.effects[it.spec.effect]);
        let known = held.filter(|def| def.visible != Visibility::Server);
        for handler in known.flat_map(|def| &def.handlers).filter(|it| it.on.is_of_dealing()) {
            (has_handlers, has_chance) = (true, has_chance || handler.chance.is_some());
        }
    }
    let strike = (has_handlers && sim.rt.origin.predictor.is_some())
        .then(|| Strike { draw: has_chance.then(|| sim.draw(attacker)) });
    let outer = std::mem::replace(&mut sim.rt.work.strike, strike);
    if strike.is_some() && sim.role(victim) == Role::Replica {
        effects::estimate(sim, victim, spec);
    }
    let result = apply(sim);
    sim.rt.work.strike = outer;
    result
}

/// Runs the attacker's handlers for a hit of `amount` on a replica, as if nothing else changed it.
pub(crate) fn estimate_hit(
    sim: &mut Sim<'_>,
    victim: Slot,
    spec: &Spec,
    attribute: AttributeId,
    amount: f64,
) {
    let (holders, mut tags) = (dealers(sim, victim, Some(spec)), TagSet::new());
    let amounts = Amounts { requested: amount, ..Amounts::default() };
    let mut hit = HandlerEvent::of_spec(On::BeforeHitDealt, sim.id(victim), Some(spec));
    (hit.attribute, hit.numbers) = (Some(attribute), EventNumbers { magnitude: amount, amounts });

    let mut queue = SmallVec::<[(Slot, Found); 8]>::new();
    for holder in holders.into_iter().flatten() {
        queue.extend(find(sim, holder, &hit).into_iter().map(|found| (holder, found)));
    }
    queue.sort_by(|a, b| a.1.order.total_cmp(&b.1.order));
    for (holder, found) in queue {
        let is_left = hit.numbers.magnitude > 0.0;
        let answer = is_left.then(|| ask(sim, holder, found, &HandlerEvent { tags: &tags, ..hit }));
        let Some(answer) = answer.flatten() else { continue };
        if answer.is_vetoed {
            return;
        }
        tags.extend(answer.tags.iter().copied());
        hit.numbers.magnitude = answer.magnitude;
    }

    hit.numbers.amounts.applied = hit.numbers.magnitude;
    for holder in holders.into_iter().flatten() {
        raise(sim, holder, &HandlerEvent { on: On::HitDealt, tags: &tags, ..hit });
    }
}
