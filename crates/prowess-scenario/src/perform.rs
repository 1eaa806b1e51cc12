//! Carrying out one entry, and judging whether it succeeded or failed as it should.

use prowess_core::internal::ApplyFails;
use prowess_core::*;

use crate::fails::ActivateFails;
use crate::script::{Activate, Call, Request};
use crate::{InputContext, Stage, Verdict};

/// Runs the actor's input up to its next barrier, which is this request's.
pub(crate) fn request(
    stage: &Stage,
    mut actor: ActorMut<'_>,
    request: &Request,
) -> Result<Option<Verdict>, Error> {
    let (id, names, first) = (actor.id(), stage.names(), actor.world().events().iter().len());
    let (abilities, fails, subject) = match *request {
        Request::Activate(Activate { ability, fails, .. }) => {
            (vec![ability], fails, names.of(ability))
        }
        Request::Press { input, fails: fails @ Some(_), .. } => {
            let bound = actor.read()?.abilities().filter(|own| own.input() == Some(input));
            (bound.map(AbilityRef::id).collect(), fails, names.of(input))
        }
        Request::Registered { ref make, target, .. } => {
            // Input that could not be made was left out of the queue. This finds the reason again.
            let target = target.map(|target| stage.id(target));
            let made = make(&InputContext { actor: actor.read()?, target, earlier: &[] });
            return actor.flush_input().and(made).and(Ok(None));
        }
        _ => return actor.flush_input().and(Ok(None)),
    };
    let (content, role) = (actor.content(), actor.read()?.role());
    let is_elsewhere = |&ability: &AbilityId| !internal::starts_on(content, ability, role);
    if !abilities.is_empty() && abilities.iter().all(is_elsewhere) {
        return actor.flush_input().and(Ok(None));
    }
    let is_dropped = matches!(request, Request::Press { .. }) && actor.read()?.is_input_blocked();
    actor.flush_input()?;
    let own = actor.world().events().iter().skip(first).filter(|event| event.actor == id);
    let results = own.filter_map(|event| match event.kind {
        EventKind::AbilityActivated { ability, .. } => Some((ability, Ok(()))),
        EventKind::AbilityRefused { ability, refusal, .. } => Some((ability, Err(refusal.reason))),
        _ => None,
    });
    let results = results.filter(|(ability, _)| abilities.contains(ability));
    // Of several grants, one that starts is enough.
    let result = results.map(|(_, result)| result).min_by_key(Result::is_err);
    Ok(Some(activation(subject, fails, result.or(is_dropped.then_some(Err(Reason::InputBlocked))))))
}

fn activation(
    subject: &str,
    fails: Option<ActivateFails>,
    result: Option<Result<(), Reason>>,
) -> Verdict {
    let expected = match fails {
        Some(reason) => format!("{subject} to be refused ({reason})"),
        None => format!("{subject} to start"),
    };
    let (actual, passed) = match result {
        Some(Ok(())) => ("that it started".into(), fails.is_none()),
        Some(Err(reason)) => {
            let passed = fails.is_some_and(|fails| fails.covers(reason));
            (format!("that it was refused ({reason})"), passed)
        }
        None => ("that the input led to no attempt on this tick".into(), false),
    };
    Verdict { expected, actual, passed }
}

fn application(subject: &str, fails: Option<ApplyFails>, refused: Option<ApplyError>) -> Verdict {
    let expected = match fails {
        Some(reason) => format!("{subject} to be refused ({reason})"),
        None => format!("{subject} to be applied"),
    };
    let actual = match refused {
        Some(error) => format!("that it was refused ({}): {error}", ApplyFails::from(error)),
        None => "that it was applied".into(),
    };
    Verdict { expected, actual, passed: refused.map(ApplyFails::from) == fails }
}

pub(crate) fn call(
    stage: &Stage,
    mut actor: ActorMut<'_>,
    call: &Call,
) -> Result<Option<Verdict>, Error> {
    let names = stage.names();
    match *call {
        Call::Apply { ref spec, source, fails } => {
            let source = source.map_or(actor.id(), |source| stage.id(source));
            let spec = actor.world().actor(source)?.spec(spec.clone())?;
            let refused = match actor.apply(&spec) {
                Err(Error::Apply(error)) => Some(error),
                other => other.and(Ok(None))?,
            };
            return Ok(Some(application(names.of(spec.effect()), fails, refused)));
        }
        Call::Activate(Activate { ability, target, fails }) => {
            let started = match stage.target(target) {
                Some(target) => actor.activate_on(ability, &[target]),
                None => actor.activate(ability),
            };
            let result = match started {
                Err(Error::Refused(refusal)) => Err(refusal.reason),
                other => other.and(Ok(Ok(())))?,
            };
            return Ok(Some(activation(names.of(ability), fails, Some(result))));
        }
        Call::Remove { effect, stacks: None } => {
            actor.remove_effects(&EffectQuery::new().effect(effect), None)?;
        }
        Call::Remove { effect, stacks: Some(stacks) } => {
            remove_oldest(actor, effect, stacks.get())?
        }
        Call::AddTag(tag) => actor.add_tag(tag)?,
        Call::RemoveTag(tag) => _ = actor.remove_tag(tag)?,
        Call::Cancel(ability) => _ = actor.cancel(ability)?,
        Call::SendEvent { tag, magnitude, source } => {
            let mut event = GameplayEvent::default();
            event.instigator = Some(source.map_or(actor.id(), |source| stage.id(source)));
            event.magnitude = magnitude;
            actor.send_event(tag, &event)?;
        }
        Call::Despawn => actor.despawn()?,
        Call::Grant(grant) => _ = actor.grant(grant)?,
        Call::Revoke(ability) => {
            let oldest = actor.read()?.ability(ability).map(AbilityRef::handle);
            oldest.into_iter().try_for_each(|handle| actor.revoke(handle))?;
        }
        Call::ChangeCooldown { ability, by } => internal::change_cooldown(&mut actor, ability, by)?,
        Call::ChangeDuration { effect, by } => internal::change_duration(&mut actor, effect, by)?,
        Call::AdvanceClock { clock, turns } => {
            for _ in 0..turns {
                match actor.id() {
                    ActorId::WORLD => actor.world().advance_clock(clock)?,
                    _ => actor.advance_clock(clock)?,
                }
            }
        }
        Call::SetTimeScale(scale) => actor.set_time_scale(scale)?,
        Call::Move(position) => {
            actor.set_position(position)?;
            actor.world().refresh_auras();
        }
        Call::SetTeam(team) => {
            actor.set_team(team)?;
            actor.world().refresh_auras();
        }
        Call::Registered { ref run, .. } => run(&mut actor)?,
    }
    Ok(None)
}

fn remove_oldest(mut actor: ActorMut<'_>, effect: EffectId, mut left: u32) -> Result<(), Error> {
    let held = actor.read()?.effects().filter(|held| held.id() == effect);
    for handle in Vec::from_iter(held.map(EffectRef::handle)) {
        // Removing one effect may have removed the next, or even the actor.
        let held = actor.read().ok().and_then(|actor| actor.effect(handle));
        let stacks = held.map_or(0, EffectRef::stacks).min(left);
        if stacks > 0 {
            actor.remove_stacks(handle, stacks)?;
            left -= stacks;
        }
    }
    Ok(())
}
