//! Applying a spec, and queueing the effects that follow from one.

use serde::{Deserialize, Serialize};

use super::application::Application;
use super::capture::hand_down;
use super::instruction::Moment;
use super::{ActiveEffect, Spec};
use crate::events::{EventKind, Fault};
use crate::formula::{Inputs, Party};
use crate::ids::{ActorId, EffectHandle, EffectId, Serial};
use crate::sim::{Sim, Slot, Upkeep};
use crate::{ActorRef, Error, Role, Tag, Time, Visibility};

/// What applying an effect did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Applied {
    /// An instant effect was executed.
    Executed,
    /// A lasting effect was added, or its stack was.
    Lasting(EffectHandle),
    /// The target is a [replica](Role::Replica), or only the server may see the effect, so the
    /// server will decide.
    Deferred,
}

impl Applied {
    /// The lasting effect, if there is one.
    pub fn handle(self) -> Option<EffectHandle> {
        match self {
            Self::Lasting(handle) => Some(handle),
            _ => None,
        }
    }
}

/// Why an effect was not applied.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, thiserror::Error)]
#[non_exhaustive]
pub enum ApplyError {
    /// This effect kept it off, by its `immune_to` or by a handler.
    #[error("the target is immune")]
    Immune(EffectId),
    /// `apply_if` failed, or `remove_if` already holds.
    #[error("the target's tags do not allow the effect")]
    Tags,
    /// The roll against `chance` failed. Trying again may succeed.
    #[error("the effect failed its chance")]
    Chance,
    /// A check said no, such as a registered one or an effect rule.
    #[error("a check refused the effect")]
    Check,
    /// The stack is at its limit, and `overflow` is `deny` or `clear`.
    #[error("the stack is full")]
    Overflow,
    /// A stronger one is held, and `stacking.weaker` is `refuse`.
    #[error("a stronger one is held")]
    Weaker,
    /// The duration worked out to zero or less.
    #[error("the effect's duration is not positive")]
    NoDuration,
    /// A formula reads `caller(tag)` with no default, and the spec has no such value.
    #[error("a set-by-caller value is missing")]
    MissingCaller(Tag),
    /// The duration, period, chance or an affix divided by zero or grew past all bounds.
    #[error("one of the effect's numbers, such as its duration or chance, is not finite")]
    NotFinite,
    /// The period worked out to less than [`Time::SHORTEST`](crate::Time::SHORTEST).
    #[error("the effect's period is too short")]
    PeriodTooShort,
    /// The target holds as many effects as an actor may.
    #[error("the target holds too many effects")]
    TooManyEffects,
    /// The target is being despawned.
    #[error("the target is being despawned")]
    Leaving,
    /// A formula reads `event.*`, and the spec was not made for an event.
    #[error("the effect reads `event.*`, but no reaction or event led to it")]
    MissingEvent,
    /// The duration, period, chance or an affix reads an attribute that its actor lacks. A
    /// [`Fault::MissingInput`] says which.
    #[error("a formula of the effect reads an attribute that its actor lacks")]
    MissingInput,
}

impl ApplyError {
    /// Whether it shows a mistake in content, rather than an ordinary outcome of play.
    fn is_mistake(self) -> bool {
        matches!(
            self,
            Self::MissingCaller(_)
                | Self::MissingEvent
                | Self::NotFinite
                | Self::PeriodTooShort
                | Self::TooManyEffects
        )
    }
}

/// A game's own rule for every effect in the world.
#[expect(unused_variables, reason = "the names document the defaults' arguments")]
pub trait EffectRule: Send + Sync + 'static {
    /// May refuse an effect, after immunities and before the effect's own checks.
    fn allows(&self, target: ActorRef<'_>, spec: &Spec) -> bool {
        true
    }

    /// May edit this target's copy of an instant effect, just before it is executed.
    fn before_execute(&self, target: ActorRef<'_>, spec: &mut Spec) {}
}

/// Where the source of a spec that is applied to `target` is, unless it has gone.
#[inline(always)]
pub(super) fn find_source(sim: &Sim<'_>, target: Slot, spec: &Spec) -> Option<Slot> {
    spec.source.map_or(Some(target), |source| sim.rt.actors.find(source))
}

/// The spec must be valid for the content. `duration` takes the place of its own.
#[inline(always)]
pub(super) fn apply(
    sim: &mut Sim<'_>,
    (source, slot): (Option<Slot>, Slot),
    spec: &Spec,
    duration: Option<Time>,
) -> Result<Applied, ApplyError> {
    let (def, actor) = (&sim.content.effects[spec.effect], &sim.rt.actors[slot]);
    let (id, role) = (actor.state.id, actor.role);
    let (is_leaving, has_immunities) = (actor.is_leaving, actor.hints.immunities);
    if role == Role::Replica || role == Role::Predicted && def.visible == Visibility::Server {
        return Ok(Applied::Deferred);
    }
    let (result, held) = {
        let application = &mut Application::of(sim, (source, slot), def, spec);
        application.duration = duration;
        let result = if is_leaving {
            Err(ApplyError::Leaving)
        } else if has_immunities
            && let Some(shield) = immunity(application.actor(), &application.spec)
            // An immunity must not hide a mistake, which the instructions report.
            && def.required_callers.iter().all(|&tag| spec.caller(tag).is_some())
            && (!def.needs_event || spec.event().is_some())
        {
            Err(ApplyError::Immune(shield))
        } else {
            application.run(&def.code[Moment::Apply as usize])
        };
        (result, application.held)
    };
    let handle = held.map(|serial| EffectHandle { actor: id, serial });
    let (effect, source) = (spec.effect, spec.source.unwrap_or(id));
    match result {
        Ok(()) => {
            sim.emit(slot, EventKind::EffectApplied { effect, source, handle });
            if sim.content.watches_dealt_effects {
                sim.effect_dealt(source, effect, slot);
            }
        }
        Err(reason) => sim.emit(slot, EventKind::EffectRefused { effect, source, reason }),
    }
    result.map(|()| handle.map_or(Applied::Executed, Applied::Lasting))
}

/// For an application that content asked for, whose mistakes have no caller to go back to.
pub(crate) fn apply_for_content(sim: &mut Sim<'_>, slot: Slot, spec: &Spec) -> Option<Applied> {
    apply_for(sim, slot, spec, None)
}

/// The same, for a `duration` that the effect need not keep in its spec.
pub(crate) fn apply_for(
    sim: &mut Sim<'_>,
    slot: Slot,
    spec: &Spec,
    duration: Option<Time>,
) -> Option<Applied> {
    let result = apply(sim, (find_source(sim, slot, spec), slot), spec, duration);
    if let Some(mistake) = result.err().filter(|reason| reason.is_mistake()) {
        sim.fault_on(slot, Fault::EffectFailed(spec.effect, mistake));
    }
    result.ok()
}

/// Also returns how many stacks were added, which is how many to take back later.
pub(crate) fn apply_revocably(
    sim: &mut Sim<'_>,
    slot: Slot,
    spec: &Spec,
) -> Option<(EffectHandle, u32)> {
    let before = sim.view().at(slot).stacks(spec.effect);
    let handle = apply_for_content(sim, slot, spec)?.handle()?;
    let held = sim.state(slot).effects.get(handle.serial)?.spec.stacks;
    let is_stacked = sim.content.effects[spec.effect].is_stacking();
    let added = if is_stacked {
        sim.view().at(slot).stacks(spec.effect).saturating_sub(before)
    } else {
        held
    };
    Some((handle, added))
}

/// What the failure of a formula refuses the effect with.
#[cold]
pub(super) fn refusal_for(sim: &mut Sim<'_>, slot: Slot, spec: &Spec, error: Error) -> ApplyError {
    if error == Error::NotFinite {
        return ApplyError::NotFinite;
    }
    sim.formula_failed(slot, Fault::EffectNotFinite(spec.effect), error);
    ApplyError::MissingInput
}

#[inline(never)]
pub(super) fn immunity(target: ActorRef<'_>, spec: &Spec) -> Option<EffectId> {
    let is_shield = |held: &&ActiveEffect| {
        let inputs = Inputs::of_effect(target, &held.spec);
        let mut queries = target.view.content.effects[held.spec.effect].immune_to.iter();
        queries
            .any(|query| query.picks(&inputs, spec, (target.id(), Serial::default())) == Ok(true))
    };
    target.state().effects.active().find(is_shield).map(|held| held.spec.effect)
}

/// Who gets a follow-up that goes to `source`. A summon that has none of the attributes that it
/// modifies passes it up its line, and one that has gone leaves it to whoever gets the credit.
pub(super) fn source_as_receiver(
    sim: &Sim<'_>,
    source: ActorId,
    credited: Option<ActorId>,
    effect: EffectId,
) -> Option<Slot> {
    let Some(state) = sim.rt.actors.state_of(source) else { return sim.simulated(credited?) };
    let modified = || sim.content.effects[effect].all_modifiers().map(|own| own.attribute.value);
    let mut line = sim.view().line(state);
    let holder = line.find(|own| modified().any(|id| own.attributes.get(id).is_some()));
    sim.simulated(holder.map_or(source, |holder| holder.id))
}

pub(super) fn queue_follow_up(
    sim: &mut Sim<'_>,
    slot: Slot,
    effect: EffectId,
    to: Party,
    copy_caller: bool,
    parent: &Spec,
) {
    let source = parent.source.unwrap_or(sim.id(slot));
    let receiver = match to {
        Party::Source => source_as_receiver(sim, source, parent.instigator(), effect),
        Party::Target => Some(slot),
    };
    let Some(receiver) = receiver else { return };
    let spec = follow_up_spec(sim, slot, effect, copy_caller, parent);
    sim.queue_upkeep(receiver, Upkeep::Apply(spec));
}

/// From the pool, with the level, source, context and parameters of `parent`, which is on `slot`.
pub(crate) fn follow_up_spec(
    sim: &mut Sim<'_>,
    slot: Slot,
    effect: EffectId,
    copy_caller: bool,
    parent: &Spec,
) -> Spec {
    let source = parent.source.unwrap_or(sim.id(slot));
    let bare = Spec::new(effect).with_level(parent.level).with_source(source);
    let mut spec = sim.rt.scratch.specs.copy_of(&bare);
    if let Some(inherited) = parent.data.written() {
        spec.context_mut().clone_from(&inherited.context);
        if copy_caller {
            spec.extra_mut().caller.clone_from(&inherited.extra.caller);
        }
    }
    if let Some(event) = parent.event() {
        spec.extra_mut().event = Some(event);
    }
    if sim.rt.actors.find(source).is_none() {
        hand_down(sim.view().at(slot), parent, &mut spec);
    }
    spec.inherit(sim.view().at(slot), parent);
    spec
}
