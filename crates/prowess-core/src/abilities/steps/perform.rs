//! Doing the steps that happen at once.

use super::action::{Action, Apply, Recipient};
use super::interpret::Frame;
use super::recipients::RecipientFilter;
use super::{WakeSignal, notify, spawn};
use crate::abilities::RunRef;
use crate::abilities::{ActivationMode, activate_any, cancel_tagged, check, cooldown, end};
use crate::cues::{self, CueParams};
use crate::effects::{self, Spec};
use crate::events::EffectContext;
use crate::events::{self, Payload, Verb};
use crate::formula::Expr;
use crate::ids::EffectId;
use crate::sim::Slot;
use crate::{Error, Tag, Target, Time, clocks, montages};

/// Returns whether the ability may go on.
pub(super) fn perform(frame: &mut Frame<'_, '_>, action: &Action) -> Result<bool, Error> {
    let (content, slot, key) = (frame.sim.content, frame.slot, frame.position.run);
    match action {
        Action::Commit { only } => {
            return Ok(check::commit(frame.sim, slot, frame.position, *only));
        }
        Action::Apply { step } => apply(frame, step)?,
        Action::Remove { query, from, stacks } => {
            frame.each_simulated(*from, None, |frame, holder, _, _| {
                let stacks = stacks.map(u32::from);
                effects::remove_where(frame.sim, holder, stacks, |held| {
                    query.reaches(content, &held.spec)
                });
                Ok(())
            })?
        }
        Action::ChangeDuration { query, on, by } => {
            frame.each_simulated(*on, Some(by), |frame, holder, _, by| {
                let by = Time::from_seconds(by.unwrap_or_default());
                effects::change_remaining_where(frame.sim, holder, query, by);
                Ok(())
            })?;
        }
        Action::ChangeCooldown { ability, by } => {
            let by = Time::from_seconds(frame.value(by)?);
            if let Some(own) = &content.abilities[ability.unwrap_or(frame.run()?.ability)].cooldown
            {
                cooldown::change(frame.sim, slot, own, by);
            }
        }
        Action::AdvanceClock { clock, on } => {
            frame.each_simulated(*on, None, |frame, keeper, _, _| {
                clocks::advance(frame.sim, keeper, *clock);
                Ok(())
            })?
        }
        Action::Cue { tag, on, magnitude } => cue(frame, *tag, *on, magnitude.as_ref())?,
        Action::SendEvent { tag, to, magnitude } => {
            send_event(frame, *tag, *to, magnitude.as_ref())?
        }
        Action::Message { channel, verb, magnitude } => {
            message(frame, *channel, verb.unwrap_or(*channel), frame.optional(magnitude)?)?;
        }
        Action::Activate { ability } => {
            let targets = frame.targets()?;
            let _refusal_is_reported = activate_any(
                frame.sim,
                slot,
                (*ability).into(),
                ActivationMode::Triggered,
                Some(&targets),
            );
            frame.sim.rt.scratch.targets.give_back(targets);
        }
        Action::Cancel { tags } => cancel_tagged(frame.sim, slot, tags, Some(key.grant)),
        Action::Set { local, value } => frame.set_local(Some(*local), frame.value(value)?)?,

        Action::Roll { into, min, max } => {
            let (min, max) = (frame.value(min)?, frame.value(max)?);
            let rolled = min + (max - min) * frame.sim.draw(slot);
            frame.set_local(Some(*into), rolled)?;
        }
        Action::ForgetRoll { effect } => {
            let key = (*effect, frame.run()?.source_object);
            effects::forget_rolls(frame.sim, slot, |kept| (kept.effect, kept.source_object) == key);
        }
        Action::SetGroup { group } => match end::set_group(frame.sim, slot, key, *group) {
            // Meeting a blocker is part of play: the ability stays in its group.
            Err(Error::Refused(_) | Error::NotRunning) => {}
            other => other?,
        },
        Action::SetCancellable { cancellable: value } => {
            end::set_cancellable(frame.sim, slot, key, *value)?
        }
        Action::ConfirmTargets {} => notify(frame.sim, slot, WakeSignal::ConfirmTargets(key)),
        Action::MontageSection { section: name } => montages::jump(frame.sim, slot, &name.value)?,
        Action::StopMontage {} => montages::stop(frame.sim, slot, crate::MontageStage::Interrupted),
        Action::Spawn { step } => spawn::spawn(frame, step)?,
        Action::Deliver { to } => {
            for at in 0..frame.sim.state(slot).extras.carried.len() {
                let rt = &mut *frame.sim.rt;
                let mut spec = rt.scratch.specs.copy_of(&rt.actors[slot].state.extras.carried[at]);
                frame.each_actor(*to, std::iter::empty(), |frame, holder, target, _| {
                    deliver(frame, &mut spec, holder, target, false)
                })?;
                frame.sim.rt.scratch.specs.give_back(spec);
            }
        }
        Action::Despawn {} => frame.sim.queue_despawn(slot),
    }
    Ok(true)
}

#[inline]
fn describe(RunRef { owner, run, .. }: RunRef<'_>, context: &mut EffectContext) {
    (context.instigator, context.causer) = (Some(owner.credited()), owner.avatar());
    (context.source_object, context.ability) = (run.source_object, Some((run.ability, run.level)));
}

/// A spec from the pool, with the ability's level and context.
pub(super) fn make_spec(frame: &mut Frame<'_, '_>, effect: EffectId) -> Result<Spec, Error> {
    let bare =
        Spec::new(effect).with_level(frame.run()?.level).with_source(frame.sim.id(frame.slot));
    let mut spec = frame.sim.rt.scratch.specs.copy_of(&bare);
    describe(frame.view()?, spec.context_mut());
    if frame.sim.content.effects[effect].needs_event {
        let event = Some(&*frame.run()?.event).filter(|event| event.tag.is_some());
        spec.extra_mut().event = event.map(crate::GameplayEvent::numbers);
    }
    Ok(spec)
}

fn apply(frame: &mut Frame<'_, '_>, step: &Apply) -> Result<(), Error> {
    let mut spec = make_spec(frame, step.effect.value)?;
    // Every target gets the same snapshots, whatever the first application does to the owner.
    if frame.sim.content.effects[step.effect.value].has_snapshots {
        effects::capture_source(frame.sim.view(), frame.sim.state(frame.slot), &mut spec);
    }
    let own_level = spec.level;
    let formulas = [&step.level, &step.stacks, &step.duration].map(Option::as_ref).into_iter();
    let formulas = formulas.chain(step.caller.iter().map(|(_, value)| Some(value)));
    let result = frame.each_actor(step.to, formulas, |frame, holder, target, values| {
        let [level, stacks, duration, caller @ ..] = values else { return };
        (spec.level, spec.stacks) = (level.unwrap_or(own_level), stacks.map_or(1, |n| n as u32));
        if let Some(seconds) = duration {
            spec.extra_mut().duration = Some(Time::from_seconds(*seconds));
        }
        for ((tag, _), &value) in step.caller.iter().zip(caller.iter().flatten()) {
            spec.set_caller(*tag, value);
        }
        if spec.stacks > 0 {
            deliver(frame, &mut spec, holder, target, step.until_end);
        }
    });
    frame.sim.rt.scratch.specs.give_back(spec);
    result
}

fn deliver(
    frame: &mut Frame<'_, '_>,
    spec: &mut Spec,
    holder: Slot,
    target: &Target,
    until_end: bool,
) {
    spec.context_mut().hit = target.hit();
    if !until_end {
        effects::apply_for_content(frame.sim, holder, spec);
    } else if let Some(held) = effects::apply_revocably(frame.sim, holder, spec) {
        match frame.run_mut() {
            Ok(run) => run.held_effects.push(held),
            // A hook that the effect ran has ended the ability.
            Err(_) => end::take_back(frame.sim, held),
        }
    }
}

/// Parameters from the pool, placed at `target` or else at the run's first target with a place.
pub(super) fn cue_params(
    frame: &mut Frame<'_, '_>,
    target: Option<&Target>,
) -> Result<Box<CueParams>, Error> {
    let mut params = frame.sim.rt.scratch.cues.spare();
    params.context.clone_from(&EffectContext::default());
    params.source_tags.clear();
    params.target_tags.clear();
    (params.effect, params.normalized) = (None, 1.0);
    let view @ RunRef { owner, run, .. } = frame.view()?;
    describe(view, &mut params.context);
    (params.level, params.magnitude) = (run.level, run.level);
    let described = owner.view.content.abilities[run.ability].tags.iter().copied();
    params.source_tags.extend(owner.tags().iter().chain(described));
    let placed = target.into_iter().chain(&run.targets).find(|target| target.point().is_some());
    params.context.hit = placed.and_then(Target::hit);
    params.place_at_hit();
    params.location = placed.and_then(Target::point);
    Ok(params)
}

fn cue(
    frame: &mut Frame<'_, '_>,
    tag: Tag,
    on: Recipient,
    magnitude: Option<&Expr>,
) -> Result<(), Error> {
    frame.each(
        on,
        RecipientFilter::ActorsAndPlaces,
        [magnitude].into_iter(),
        |frame, holder, target, values| {
            // A cue at a place with no actor there plays on the owner.
            let holder = holder.unwrap_or(frame.slot);
            let mut params = cue_params(frame, Some(target))?;
            params.magnitude = values[0].unwrap_or(params.level);
            params.target_tags.extend(frame.sim.state(holder).tags.iter());
            cues::send::execute(frame.sim, holder, tag, &*params);
            frame.sim.rt.scratch.cues.give_back(params);
            Ok(())
        },
    )
}

fn send_event(
    frame: &mut Frame<'_, '_>,
    tag: Tag,
    to: Recipient,
    magnitude: Option<&Expr>,
) -> Result<(), Error> {
    let (sender, mut context) = (frame.sim.id(frame.slot), EffectContext::default());
    describe(frame.view()?, &mut context);
    let passed_on = frame.targets()?;
    frame.each_simulated(to, magnitude, |frame, receiver, target, magnitude| {
        context.hit = target.hit();
        let payload = Payload {
            instigator: Some(sender),
            magnitude: magnitude.unwrap_or_default(),
            context: Some(&context),
            targets: if to == Recipient::Targets { &[] } else { &passed_on },
            ..Payload::default()
        };
        events::send::gameplay_event(frame.sim, receiver, tag, payload);
        Ok(())
    })?;
    frame.sim.rt.scratch.targets.give_back(passed_on);
    Ok(())
}

fn message(
    frame: &mut Frame<'_, '_>,
    channel: Tag,
    verb: Tag,
    magnitude: Option<f64>,
) -> Result<(), Error> {
    let mut body = frame.sim.spare_copy(&Verb::new(verb));
    let RunRef { owner, run, .. } = frame.view()?;
    (body.instigator, body.target) = (Some(owner.id()), run.targets.iter().find_map(Target::actor));
    body.magnitude = magnitude.unwrap_or_default();
    body.instigator_tags.extend(owner.tags().iter());
    let target = body.target.and_then(|id| owner.view.actor(id).ok());
    body.target_tags
        .extend(target.into_iter().flat_map(|target| target.owner_or_self().tags().iter()));
    events::send::message(frame.sim, frame.slot, channel, &*body)?;
    frame.sim.recycle(body);
    Ok(())
}
