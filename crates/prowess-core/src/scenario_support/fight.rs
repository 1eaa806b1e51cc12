//! What priority lists and the figures of a fight need of an actor.

use crate::abilities::{ActivationMode, activate_any};
use crate::{
    AbilityId, AbilityRef, ActorId, ActorMut, ActorRef, AttributeId, Content, Error, EventKind,
    Reason, Sim, Target,
};

/// `false` means that [`try_start`] would fail. It costs far less than that.
#[inline]
pub fn may_start(ability: AbilityRef<'_>) -> bool {
    !ability.is_held_back()
}

/// Starts an ability as a held button would: its `targeting` holds, and a refusal is not reported.
/// Returns whether it started.
pub fn try_start(
    actor: &mut ActorMut<'_>,
    ability: AbilityId,
    target: Option<Target>,
) -> Result<bool, Error> {
    let targets = target.as_ref().map(std::slice::from_ref);
    let (sim, slot) = actor.parts()?;
    let started = sim
        .settled(|sim| activate_any(sim, slot, ability.into(), ActivationMode::HeldRetry, targets));
    if !started.is_err_and(|refusal| refusal.reason == Reason::Networking) {
        return Ok(started.is_ok());
    }
    // Its `security` keeps input from starting it, as that of a monster's ability may.
    let owner = actor.read()?;
    let targets = targets.unwrap_or(owner.chosen_targets()).to_vec();
    let passes = owner.ability(ability).is_some_and(|own| {
        own.can_target(&targets).is_ok()
            && own.failures(ActivationMode::Game, Some(&targets)).is_empty()
    });
    Ok(passes && actor.activate_on(ability, &targets).is_ok())
}

/// The attribute's `min`, or 0 without one.
#[inline]
pub fn floor(actor: ActorRef<'_>, attribute: AttributeId) -> f64 {
    actor.range(attribute).floor()
}

/// Each actor whose `wanted` attribute has regenerated in the tick in hand, from what, and to what.
pub fn regenerated<'a>(
    sim: &'a Sim<'_>,
    wanted: AttributeId,
) -> impl Iterator<Item = (ActorId, f64, f64)> + 'a {
    let cause = sim.rt.shared.clock.regeneration_cause();
    sim.rt.events.iter().filter_map(move |event| match event.kind {
        EventKind::AttributeChanged { attribute, old, new } if attribute == wanted => {
            (event.cause == cause).then_some((event.actor, old, new))
        }
        _ => None,
    })
}

/// The attributes that have a `regen`.
pub fn regenerating(content: &Content) -> impl Iterator<Item = AttributeId> {
    content.regenerating()
}

/// What the attribute would regenerate in a second, if it is full.
pub fn idle_regeneration(actor: ActorRef<'_>, attribute: AttributeId) -> Option<f64> {
    actor.idle_regeneration(attribute)
}

/// The attributes that a meta attribute drains before `health`.
pub fn shields_of(content: &Content, health: AttributeId) -> impl Iterator<Item = AttributeId> {
    content.shields_of(health)
}
