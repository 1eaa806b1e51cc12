//! Applying a spec: the checks, then the effect itself, then what follows from it.

use serde::{Deserialize, Serialize};

use super::capture::{capture_on_apply, hand_down};
use super::def::FollowUp;
use super::plain::Plain;
use super::{EffectDef, EffectInputs, Spec, execute, lasting, plain, rolls};
use crate::events::{EventKind, Fault};
use crate::formula::Party;
use crate::ids::{ActorId, EffectHandle, EffectId};
use crate::registry::Subject;
use crate::sim::{Runtime, Sim, Slot, Upkeep};
use crate::{ActorRef, Content, Error, Role, Tag, Visibility};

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
    /// The target holds this effect, whose `immune_to` matched.
    #[error("the target is immune")]
    Immune(EffectId),
    /// `apply_if` failed, or `remove_if` already holds.
    #[error("the target's tags do not allow the effect")]
    Tags,
    /// The roll against `chance` failed. Trying again may succeed.
    #[error("the effect failed its chance")]
    Chance,
    /// A registered check or effect rule said no.
    #[error("a registered check refused the effect")]
    Check,
    /// The stack is at its limit, and `overflow` is `deny` or `clear`.
    #[error("the stack is full")]
    Overflow,
    /// The duration worked out to zero or less.
    #[error("the effect's duration is not positive")]
    NoDuration,
    /// A formula reads `caller(tag)` with no default, and the spec has no such value.
    #[error("a set-by-caller value is missing")]
    MissingCaller(Tag),
    /// The duration, period, chance or an affix divided by zero or grew past all bounds.
    #[error("the effect's duration, period or chance is not finite")]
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

/// The caller's spec must be valid for the content.
fn apply(sim: &mut Sim<'_>, slot: Slot, spec: &Spec) -> Result<Applied, ApplyError> {
    match apply_if_plain(sim.content, sim.rt, slot, spec) {
        Some(applied) => Ok(applied),
        None => apply_in_full(sim, slot, spec),
    }
}

/// It settles by itself, and needs no check of the spec's source.
#[inline(always)]
pub(super) fn apply_if_plain(
    content: &Content,
    rt: &mut Runtime,
    slot: Slot,
    spec: &Spec,
) -> Option<Applied> {
    match &content.effects[spec.effect].plain {
        Plain::Hit(change) => {
            plain::hit(content, rt, slot, change, spec).then_some(Applied::Executed)
        }
        Plain::Held(hold) => plain::add(content, rt, slot, hold, spec).map(Applied::Lasting),
        _ => None,
    }
}

#[inline(never)]
pub(super) fn apply_in_full(
    sim: &mut Sim<'_>,
    slot: Slot,
    spec: &Spec,
) -> Result<Applied, ApplyError> {
    let (def, role) = (&sim.content.effects[spec.effect], sim.role(slot));
    if role == Role::Replica || role == Role::Predicted && def.visibility == Visibility::Server {
        return Ok(Applied::Deferred);
    }
    let only_modifies = matches!(def.plain, Plain::Modifiers) && spec.modifiers().is_empty();
    let result = if only_modifies && plain::is_open(&sim.rt.actors[slot], def.visibility) {
        execute::execute(sim, slot, def, spec);
        Ok(Applied::Executed)
    } else if def.is_lasting() || def.has_snapshots || def.needs_tags_for(spec) {
        let mut own = sim.rt.scratch.specs.copy_of(spec);
        capture_on_apply(sim.view(), sim.state(slot), &mut own);
        let result = admit(sim, slot, def, &own).and_then(|()| {
            rolls::roll_into(sim, slot, def, &mut own)
                .map_err(|error| refusal_for(sim, slot, spec, error))?;
            if !def.is_lasting() {
                let_rules_edit(sim, slot, &mut own)?;
            }
            take_effect(sim, slot, def, &own)
        });
        sim.rt.scratch.specs.give_back(own);
        result
    } else {
        admit(sim, slot, def, spec).and_then(|()| take_effect(sim, slot, def, spec))
    };
    report(sim, slot, spec, result);
    result
}

#[inline(always)]
fn report(sim: &mut Sim<'_>, slot: Slot, spec: &Spec, result: Result<Applied, ApplyError>) {
    let (effect, source) = (spec.effect, spec.source.unwrap_or(sim.id(slot)));
    match result {
        Ok(applied) => {
            sim.emit(slot, EventKind::EffectApplied { effect, source, handle: applied.handle() });
            sim.effect_dealt(source, effect, slot);
        }
        Err(reason) => sim.emit(slot, EventKind::EffectRefused { effect, source, reason }),
    }
}

/// For an application that content asked for, whose mistakes have no caller to go back to.
pub(crate) fn apply_for_content(sim: &mut Sim<'_>, slot: Slot, spec: &Spec) -> Option<Applied> {
    let result = apply(sim, slot, spec);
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
    let is_stacked = sim.content.effects[spec.effect].stacking.is_some();
    let added = if is_stacked {
        sim.view().at(slot).stacks(spec.effect).saturating_sub(before)
    } else {
        held
    };
    Some((handle, added))
}

fn let_rules_edit(sim: &Sim<'_>, slot: Slot, spec: &mut Spec) -> Result<(), ApplyError> {
    let effect = spec.effect;
    for rule in &sim.content.rules.effects {
        rule.before_execute(sim.view().at(slot), spec);
        spec.effect = effect;
        spec.validate(sim.content).or(Err(ApplyError::NotFinite))?;
    }
    Ok(())
}

/// What the failure of a formula refuses the effect with.
pub(super) fn refusal_for(sim: &mut Sim<'_>, slot: Slot, spec: &Spec, error: Error) -> ApplyError {
    if error == Error::NotFinite {
        return ApplyError::NotFinite;
    }
    sim.formula_failed(slot, Fault::EffectNotFinite(spec.effect), error);
    ApplyError::MissingInput
}

fn refuse_if(is_refused: bool, reason: ApplyError) -> Result<(), ApplyError> {
    if is_refused { Err(reason) } else { Ok(()) }
}

fn immunity(target: ActorRef<'_>, spec: &Spec) -> Option<EffectId> {
    let content = target.view.content;
    let mut held = target.state().effects.active().map(|effect| effect.spec.effect);
    held.find(|&held| {
        content.effects[held].immune_to.iter().any(|query| query.reaches(content, spec))
    })
}

/// Whether the target would refuse the effect for a reason that may pass: an immunity, or its tags.
pub(crate) fn is_kept_off(sim: &Sim<'_>, slot: Slot, spec: &mut Spec) -> bool {
    let target = sim.view().at(slot);
    capture_on_apply(target.view, target.state(), spec);
    immunity(target, spec).is_some() || !sim.content.effects[spec.effect].suits(target.tags())
}

#[inline]
fn admit(sim: &mut Sim<'_>, slot: Slot, def: &EffectDef, spec: &Spec) -> Result<(), ApplyError> {
    let (content, actor) = (sim.content, &sim.rt.actors[slot]);
    refuse_if(actor.is_leaving, ApplyError::Leaving)?;
    if let Some(&tag) = def.required_callers.iter().find(|&&tag| spec.caller(tag).is_none()) {
        return Err(ApplyError::MissingCaller(tag));
    }
    refuse_if(def.needs_event && spec.event().is_none(), ApplyError::MissingEvent)?;
    if actor.hints.immunities
        && let Some(shield) = immunity(sim.view().at(slot), spec)
    {
        return Err(ApplyError::Immune(shield));
    }
    let rules = &content.rules.effects;
    refuse_if(!rules.iter().all(|rule| rule.allows(sim.view().at(slot), spec)), ApplyError::Check)?;
    refuse_if(!def.suits(&actor.state.tags), ApplyError::Tags)?;
    if let Some(chance) = &def.chance {
        let chance = chance.value(&EffectInputs::new(sim.view(), sim.state(slot), spec));
        let chance = chance.map_err(|error| refusal_for(sim, slot, spec, error))?;
        refuse_if(chance <= 0.0 || chance < 1.0 && sim.draw(slot) >= chance, ApplyError::Chance)?;
    }
    for check in &def.checks {
        let inputs = &EffectInputs::new(sim.view(), sim.state(slot), spec);
        let source_object = spec.context().source_object;
        let subject = Subject { actor: sim.view().at(slot), source_object, inputs };
        refuse_if(!check.passes(&subject), ApplyError::Check)?;
    }
    Ok(())
}

#[inline]
fn take_effect(
    sim: &mut Sim<'_>,
    slot: Slot,
    def: &EffectDef,
    spec: &Spec,
) -> Result<Applied, ApplyError> {
    let applied = if def.is_lasting() {
        let serial = lasting::add(sim, slot, def, spec)?;
        Applied::Lasting(EffectHandle { actor: sim.id(slot), serial })
    } else {
        execute::execute(sim, slot, def, spec);
        if !def.cancels.is_empty() {
            sim.queue_upkeep(slot, Upkeep::Cancel(spec.effect));
        }
        Applied::Executed
    };
    if !def.removes.is_empty() {
        let (content, own) = (sim.content, applied.handle().map(|handle| handle.serial));
        lasting::remove_where(sim, slot, None, |other| {
            Some(other.serial) != own && def.removes.iter().any(|q| q.reaches(content, &other.spec))
        });
    }
    queue_follow_ups(sim, slot, &def.on_apply, spec);
    Ok(applied)
}

#[inline]
pub(super) fn queue_follow_ups(sim: &mut Sim<'_>, slot: Slot, list: &[FollowUp], parent: &Spec) {
    for next in list {
        if next.source_if.allows(&parent.source_tags(sim.content)) {
            queue_follow_up(sim, slot, next.effect.value, next.to, next.copy_caller, parent);
        }
    }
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

/// The follow-up inherits its parent's level, source and context.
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
    let bare = Spec::new(effect).with_level(parent.level).with_source(source);
    let mut spec = sim.rt.scratch.specs.copy_of(&bare);
    if let Some(inherited) = parent.data.written() {
        let data = spec.data.edit();
        data.context.clone_from(&inherited.context);
        if copy_caller {
            data.caller.clone_from(&inherited.caller);
        }
    }
    if let Some(event) = parent.event() {
        spec.extra_mut().event = Some(event);
    }
    if sim.rt.actors.find(source).is_none() {
        hand_down(sim.view(), sim.state(slot), parent, &mut spec);
    }
    sim.queue_upkeep(receiver, Upkeep::Apply(spec));
}
