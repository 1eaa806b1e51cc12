//! Doing the steps that happen at once.

use super::action::{Action, Apply};
use super::interpret::Frame;
use super::pick::Replicas;
use super::recipients::{RecipientFilter, Who};
use super::{WakeSignal, cast, intervene, motion, notify, pick, spawn};
use crate::abilities::{ActivationMode, RunRef, activate_any, cancel_tagged, check, end, handlers};
use crate::actors::summons;
use crate::cues::{self, CueParams};
use crate::effects::{self, Spec};
use crate::events::{self, EffectContext, Payload, Verb};
use crate::formula::{Expr, Item, Name};
use crate::ids::EffectId;
use crate::sim::{Sim, Slot};
use crate::store::Blank;
use crate::{ActorId, ActorRef, Error, Tag, Target, Time, clocks, montages};

/// Returns whether the ability may go on.
pub(super) fn perform(frame: &mut Frame<'_, '_>, action: &Action) -> Result<bool, Error> {
    let (slot, key) = (frame.slot, frame.position.run);
    match action {
        Action::Commit { only } => {
            return Ok(check::commit(frame.sim, slot, frame.position, *only));
        }
        Action::Apply { step } => apply(frame, step)?,
        Action::Remove { pick, from, stacks } => pick::remove(frame, pick, from, stacks.as_ref())?,
        Action::ChangeDuration { pick, on, by } => frame.each_effect(
            pick,
            (on, Replicas::LeftOut),
            [Some(by)],
            |frame, holder, at, [by]| {
                effects::change_remaining(
                    frame.sim,
                    holder,
                    at,
                    Time::from_seconds(by.unwrap_or_default()),
                );
                Ok(())
            },
        )?,
        Action::ChangeEffect { pick, on, level, stacks, remaining, pool, variables } => frame
            .each_effect(
                pick,
                (on, Replicas::LeftOut),
                [level, stacks, remaining, pool].map(Option::as_ref),
                |frame, holder, at, values| {
                    pick::set_variables(frame, (holder, at), on, variables)?;
                    pick::change(frame.sim, holder, at, values);
                    Ok(())
                },
            )?,
        Action::Transfer { pick, from, to, copy } => {
            frame.ask_targeted_handlers(to)?;
            frame.each_effect(pick, (from, Replicas::Included), [], |frame, holder, at, []| {
                pick::transfer(frame, (holder, at), to, *copy)
            })?
        }
        Action::ChangeCooldown { which, on, by } => {
            cast::change_cooldowns(frame, which, on, Some(by))?
        }
        Action::ResetCooldown { which, on } => cast::change_cooldowns(frame, which, on, None)?,
        Action::Cast { step } => step.perform(frame)?,
        Action::Grant { step } => step.perform(frame)?,
        Action::Revoke { which, from } => cast::revoke_step(frame, which, from)?,
        Action::Veto { .. } => frame.run_mut()?.handling.edit().answer.is_vetoed = true,
        Action::Scale { by, .. } => intervene::scale(frame, by)?,
        Action::Alter { step } => step.perform(frame)?,
        Action::Redirect { step } | Action::Convert { step } => step.perform(frame)?,
        Action::Dash { step } | Action::Push { step } | Action::Pull { step } => {
            step.perform(frame)?
        }
        Action::Teleport { step } => step.perform(frame)?,
        Action::Turn { on, toward, like, by } => {
            motion::turn(frame, on, toward.as_ref(), like.as_ref(), by.as_ref())?
        }
        Action::TakeOver { on } => frame.each_simulated(on, None, |frame, summon, _, _| {
            summons::take_over(frame.sim, slot, summon)
        })?,
        Action::AdvanceClock { clock, on } => {
            frame.each_simulated(on, None, |frame, keeper, _, _| {
                clocks::advance(frame.sim, keeper, *clock);
                Ok(())
            })?
        }
        Action::Cue { tag, on, magnitude } => cue(frame, *tag, on, magnitude.as_ref())?,
        Action::SendEvent { tag, to, magnitude } => {
            send_event(frame, *tag, to, magnitude.as_ref())?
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
        Action::Set { step } => step.perform(frame)?,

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
            frame.ask_targeted_handlers(to)?;
            for at in 0..frame.sim.state(slot).extras.carried.len() {
                let rt = &mut *frame.sim.rt;
                let mut spec = rt.scratch.specs.copy_of(&rt.actors[slot].state.extras.carried[at]);
                frame.each_actor(to, std::iter::empty(), |frame, holder, target, _| {
                    deliver(frame, &mut spec, holder, target, false)
                })?;
                frame.sim.rt.scratch.specs.give_back(spec);
            }
        }
        Action::Despawn {} => frame.sim.queue_despawn(slot),
    }
    Ok(true)
}

/// A spec from the pool, with the run's level, context and parameters. A handler's comes from its
/// effect's source, unless `by` is another.
pub(super) fn make_spec(
    frame: &mut Frame<'_, '_>,
    effect: EffectId,
    by: Option<ActorId>,
) -> Result<Spec, Error> {
    let mut spec = if frame.run()?.handling.written().is_some() {
        follow_up_of_handler(frame, effect, by)?
    } else {
        let bare =
            Spec::new(effect).with_level(frame.run()?.level).with_source(frame.sim.id(frame.slot));
        let mut spec = frame.sim.rt.scratch.specs.copy_of(&bare);
        frame.view()?.complete(&mut spec, None);
        spec
    };
    if let Some(by) = by.and_then(|id| frame.sim.actor(id).ok()) {
        (spec.source, spec.context_mut().instigator) = (Some(by.id()), Some(by.credited()));
    }
    if frame.sim.content.effects[effect].needs_event {
        let run = frame.run()?;
        let has_event = run.event.tag.is_some() || run.handling.written().is_some();
        spec.extra_mut().event = has_event.then(|| run.event.numbers());
    }
    Ok(spec)
}

#[inline(never)]
fn follow_up_of_handler(
    frame: &mut Frame<'_, '_>,
    effect: EffectId,
    by: Option<ActorId>,
) -> Result<Spec, Error> {
    let mut parent = frame.sim.rt.scratch.specs.copy_of(Spec::blank());
    parent.clone_from(frame.view()?.inputs(None).spec().ok_or(Error::NotRunning)?);
    let mut spec = effects::follow_up_spec(frame.sim, frame.slot, effect, true, &parent);
    if by.is_some() {
        spec.forget_source();
    }
    frame.sim.rt.scratch.specs.give_back(parent);
    Ok(spec)
}

/// The same, captured from its source now, for applying later.
pub(super) fn make_carried_spec(
    frame: &mut Frame<'_, '_>,
    effect: EffectId,
) -> Result<Spec, Error> {
    let mut spec = make_spec(frame, effect, None)?;
    capture_source(frame, &mut spec);
    Ok(spec)
}

fn capture_source(frame: &Frame<'_, '_>, spec: &mut Spec) {
    if let Some(source) = spec.source.and_then(|id| frame.sim.rt.actors.state_of(id)) {
        effects::capture_source(frame.sim.view(), source, spec);
    }
}

fn apply(frame: &mut Frame<'_, '_>, step: &Apply) -> Result<(), Error> {
    // Before the spec is made, since a handler may change its source.
    frame.ask_targeted_handlers(&step.to)?;
    let by = step
        .by
        .as_ref()
        .map(|by| Ok::<_, Error>(by.actor(&frame.view()?.inputs(None))?.map(ActorRef::id)));
    let mut spec = make_spec(frame, step.effect.value, by.transpose()?.flatten())?;
    let def = &frame.sim.content.effects[step.effect.value];
    // Every target gets the same snapshots, whatever the first application does to the owner.
    if def.has_snapshots {
        capture_source(frame, &mut spec);
    }
    if frame.sim.content.uses.adjustments && (spec.follows_passive() || frame.is_passive()?) {
        let level = step.level.as_ref().map(|_| Name::LEVEL);
        spec.follow_passive(step.params.iter().map(|given| given.name).chain(level));
    }
    let (own_level, mut failure) = (spec.level, Ok(()));
    let formulas = [&step.level, &step.stacks, &step.duration].map(Option::as_ref).into_iter();
    let formulas = formulas.chain(step.caller.iter().map(|(_, value)| Some(value)));
    let formulas = formulas.chain(step.params.iter().map(|given| given.value.number()));
    let result = frame.each_actor(&step.to, formulas, |frame, holder, target, values| {
        let [level, stacks, duration, rest @ ..] = values else { return };
        (spec.level, spec.stacks) = (level.unwrap_or(own_level), stacks.map_or(1, |n| n as u32));
        if let Some(seconds) = duration {
            spec.extra_mut().duration = Some(Time::from_seconds(*seconds));
        }
        for ((tag, _), &value) in step.caller.iter().zip(rest.iter().flatten()) {
            spec.set_caller(*tag, value);
        }
        if def.takes_params || !step.params.is_empty() {
            let recipient = step.to.is_list().then_some(target);
            failure = failure.and(give_params(
                frame,
                &mut spec,
                recipient,
                step,
                &rest[step.caller.len()..],
            ));
        }
        if spec.stacks > 0 && failure.is_ok() {
            deliver(frame, &mut spec, holder, target, step.until_end);
        }
    });
    frame.sim.rt.scratch.specs.give_back(spec);
    result.and(failure)
}

/// Passes the run's parameters on for one recipient, and then the step's, whose `numbers` are known.
#[inline(never)]
fn give_params(
    frame: &Frame<'_, '_>,
    spec: &mut Spec,
    recipient: Option<&Target>,
    step: &Apply,
    numbers: &[Option<f64>],
) -> Result<(), Error> {
    let inputs = frame.view()?.inputs(recipient);
    spec.take_params(&inputs);
    for (given, number) in step.params.iter().zip(numbers) {
        let bindings = &mut spec.extra_mut().bindings;
        match *number {
            Some(number) => bindings.set_number(given.name, number),
            None => {
                given.bind(&inputs, bindings)?;
                let mark = (!bindings.has(given.name)).then_some(Item::Number(0.0));
                bindings.set(given.name.given_empty(), mark);
            }
        }
    }
    Ok(())
}

fn deliver(
    frame: &mut Frame<'_, '_>,
    spec: &mut Spec,
    holder: Slot,
    target: &Target,
    until_end: bool,
) {
    spec.context_mut().hit = target.hit();
    let apply = |sim: &mut Sim<'_>| {
        if until_end {
            return effects::apply_revocably(sim, holder, spec);
        }
        effects::apply_for_content(sim, holder, spec);
        None
    };
    let held = if frame.sim.content.uses.strikes {
        handlers::strike(frame.sim, [frame.slot, holder], spec, apply)
    } else {
        apply(frame.sim)
    };
    if let Some(held) = held {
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
    view.describe(&mut params.context);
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
    on: &Who,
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
    to: &Who,
    magnitude: Option<&Expr>,
) -> Result<(), Error> {
    let (sender, mut context) = (frame.sim.id(frame.slot), EffectContext::default());
    frame.view()?.describe(&mut context);
    let passed_on = frame.targets()?;
    frame.each_simulated(to, magnitude, |frame, receiver, target, magnitude| {
        context.hit = target.hit();
        let payload = Payload {
            instigator: Some(sender),
            magnitude: magnitude.unwrap_or_default(),
            context: Some(&context),
            targets: if to.is_targets() { &[] } else { &passed_on },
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
