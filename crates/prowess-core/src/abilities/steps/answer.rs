//! Whether what has happened is what a step is waiting for.

use super::WakeSignal;
use super::interpret::Frame;
use super::until::*;
use crate::abilities::RunRef;
use crate::abilities::activate::adopt_event;
use crate::abilities::state::Status;
use crate::abilities::target_rule::TargetLimits;
use crate::effects::{ApplyError, EffectQuery, Query, Spec};
use crate::events::EventKind;
use crate::ids::EffectId;
use crate::montages::MontageStage;
use crate::targeting::Search;
use crate::{Error, Target};

#[derive(Clone, Copy)]
pub(super) enum Outcome {
    /// With the value for `into`.
    Met(f64),
    /// It timed out, or was interrupted.
    Failed,
}

pub(super) fn test(frame: &Frame<'_, '_>, until: &Until) -> Result<Option<Outcome>, Error> {
    let holds = match until {
        Until::Tags { tags } => {
            tags.allows(&frame.sim.state(frame.slot).tags, &frame.view()?.inputs(None))?
        }
        Until::Test { test } => frame.value(&test.formula)? != 0.0,
        _ => false,
    };
    Ok(holds.then_some(Outcome::Met(0.0)))
}

/// Makes what `search` finds the run's targets, and returns how many there are.
fn find(frame: &mut Frame<'_, '_>, search: &Search) -> Result<f64, Error> {
    search_into(frame, search, Start::Chosen, |_| true)
}

/// With nothing chosen and no time to choose, what the ability is aimed at counts as the choice.
pub(super) fn find_at_once(frame: &mut Frame<'_, '_>, search: &Search) -> Result<f64, Error> {
    let has_choice = !frame.view()?.owner.chosen_targets().is_empty();
    let start = if has_choice && !search.widens_targets { Start::Chosen } else { Start::Targets };
    search_into(frame, search, start, |_| true)
}

/// What a search with no shape of its own starts from.
#[derive(Clone, Copy, PartialEq)]
enum Start {
    Chosen,
    Targets,
}

/// What the ability's `targeting` allows of the chosen targets. Without that key, the step's own
/// `most` and `range` take the place of the defaults.
fn screen_chosen(view: RunRef<'_>, search: &Search, kept: &mut Vec<Target>) -> Result<(), Error> {
    let (RunRef { owner, run }, inputs) = (view, view.inputs(None));
    let rule = &owner.view.content.abilities[run.ability].targeting;
    let is_given = owner.state().abilities.input.is_choice_given;
    if is_given && !rule.is_declared {
        kept.extend_from_slice(owner.chosen_targets());
        return Ok(());
    }
    let (most, range) = search.limits(&inputs)?;
    let own = TargetLimits { most, range, trusts_hits: false };
    let mut limits = if rule.is_declared { rule.limits(&inputs)? } else { own };
    limits.trusts_hits |= is_given;
    let _the_rest_are_not_found =
        rule.filter_targets(&inputs, limits, owner.chosen_targets(), kept);
    Ok(())
}

pub(super) fn overlap(
    frame: &mut Frame<'_, '_>,
    search: &Search,
) -> Result<Option<Outcome>, Error> {
    let count = search_into(frame, search, Start::Chosen, |found| !found.is_empty())?;
    Ok((count > 0.0).then_some(Outcome::Met(count)))
}

fn search_into(
    frame: &mut Frame<'_, '_>,
    search: &Search,
    start: Start,
    is_kept: impl FnOnce(&[Target]) -> bool,
) -> Result<f64, Error> {
    let scratch = &mut frame.sim.rt.scratch;
    let (mut found, mut nearby) = (scratch.targets.empty(), std::mem::take(&mut scratch.nearby));
    let mut chosen = scratch.targets.empty();
    let outer = frame.sim.seen_by(frame.slot);
    let result = frame.view().and_then(|view| {
        if start == Start::Chosen && search.takes_chosen() {
            screen_chosen(view, search, &mut chosen)?;
        }
        let start = if start == Start::Chosen { &chosen[..] } else { &view.run.targets };
        search.run(view.owner, &view.inputs(None), start, &mut nearby, &mut found)
    });
    frame.sim.rt.viewer = outer;
    result?;
    if is_kept(&found) {
        frame.run_mut()?.aim_at(&found);
    }
    let count = found.len() as f64;
    frame.sim.rt.scratch.nearby = nearby;
    [chosen, found].into_iter().for_each(|list| frame.sim.rt.scratch.targets.give_back(list));
    Ok(count)
}

pub(super) fn adopt(frame: &mut Frame<'_, '_>, detail: crate::Detail) -> f64 {
    let rt = &mut *frame.sim.rt;
    let run = rt.actors[frame.slot].state.abilities.edit().run_mut(frame.position.run);
    run.map_or(0.0, |run| {
        adopt_event(run, &rt.events, detail);
        run.event.magnitude
    })
}

/// How `signal` ends a wait, if it does.
pub(super) fn answer(
    frame: &mut Frame<'_, '_>,
    until: &Until,
    signal: WakeSignal,
    status: Status,
    waited: f64,
) -> Result<Option<Outcome>, Error> {
    let key = frame.position.run;
    let met = |value| Some(Outcome::Met(value));
    Ok(match (until, signal) {
        (Until::Press { .. }, WakeSignal::Press(grant)) if grant == key.grant => {
            frame.run_mut()?.button.unseen_press = None;
            met(waited)
        }
        (Until::Release {}, WakeSignal::Release(grant)) if grant == key.grant => {
            let (now, button) = (frame.own_time(), &mut frame.run_mut()?.button);
            button.unseen_release = None;
            met((now - button.down_at).seconds())
        }
        (Until::Confirm {}, WakeSignal::Confirm) | (Until::Cancel {}, WakeSignal::Cancel) => {
            met(waited)
        }
        (Until::Confirm {} | Until::Targets { .. }, WakeSignal::Cancel) => Some(Outcome::Failed),
        (Until::Targets { search, confirm: Confirmation::Input }, WakeSignal::Confirm) => {
            met(find(frame, search)?)
        }
        (Until::Targets { search, .. }, WakeSignal::ConfirmTargets(run)) if run == key => {
            met(find(frame, search)?)
        }
        (Until::Test { .. } | Until::Tags { .. }, WakeSignal::Tick | WakeSignal::Progress) => {
            test(frame, until)?
        }
        (Until::Motion {}, WakeSignal::Stopped(impact)) => {
            if let Some(hit) = impact.filter(|hit| hit.actor.is_some()) {
                frame.run_mut()?.aim_at(&[Target::Hit(hit)]);
            }
            met(impact.is_some().into())
        }
        (Until::Overlap { search }, WakeSignal::Tick) => overlap(frame, search)?,
        (
            Until::Effect { until: EffectMoment::Dealt, query },
            WakeSignal::Dealt(effect, target),
        ) if picks(frame, query, effect) => {
            frame.run_mut()?.aim_at(&[Target::Actor(target)]);
            met(0.0)
        }
        (_, WakeSignal::Event(event)) => answer_event(frame, until, event, status)?,
        _ => None,
    })
}

/// Only the definition is tested, since the effect may be gone. Cooldowns count only if named.
fn picks(frame: &Frame<'_, '_>, query: &Query, effect: EffectId) -> bool {
    let content = frame.sim.content;
    let is_unnamed_cooldown =
        content.cooldown_of(effect).is_some() && query.fixed == EffectQuery::new();
    let unheld = (frame.sim.id(frame.slot), Default::default());
    !is_unnamed_cooldown
        && frame.view().and_then(|it| query.picks(&it.inputs(None), &Spec::new(effect), unheld))
            == Ok(true)
}

fn answer_event(
    frame: &mut Frame<'_, '_>,
    until: &Until,
    event: EventKind,
    status: Status,
) -> Result<Option<Outcome>, Error> {
    use EventKind as E;
    let met = |value| Some(Outcome::Met(value));
    Ok(match (until, event) {
        (Until::Avatar {}, E::AvatarChanged { .. }) => met(0.0),
        (&Until::Event { tag: wanted, exact }, E::Gameplay { tag, detail })
            if tag == wanted || !exact && tag.matches(wanted) =>
        {
            met(adopt(frame, detail))
        }
        (
            Until::Tags { .. } | Until::Test { .. },
            E::TagChanged { .. } | E::AttributeChanged { .. },
        ) => test(frame, until)?,
        (&Until::TagCount { tag: wanted }, E::TagChanged { tag, new, .. }) if tag == wanted => {
            met(new.into())
        }
        (&Until::Attribute { attribute: wanted }, E::AttributeChanged { attribute, old, new })
            if attribute == wanted =>
        {
            met(new - old)
        }
        (Until::Effect { until: wanted, query }, _) => {
            let (moment, effect, value) = match event {
                E::EffectApplied { effect, .. } => (EffectMoment::Applied, effect, 0),
                E::EffectRemoved { effect, .. } => (EffectMoment::Removed, effect, 0),
                E::StacksChanged { effect, new, .. } => (EffectMoment::Stacks, effect, new),
                E::EffectRefused { effect, reason: ApplyError::Immune(_), .. } => {
                    (EffectMoment::Blocked, effect, 0)
                }
                _ => return Ok(None),
            };
            met(value.into()).filter(|_| moment == *wanted && picks(frame, query, effect))
        }
        (Until::Ability { until: wanted, ability: only, tags }, _) => {
            let (moment, ability, handle) = match event {
                E::AbilityActivated { ability, handle } => {
                    (AbilityMoment::Activated, ability, handle)
                }
                E::AbilityCommitted { ability, handle } => {
                    (AbilityMoment::Committed, ability, handle)
                }
                E::AbilityEnded { ability, handle, .. } => (AbilityMoment::Ended, ability, handle),
                _ => return Ok(None),
            };
            let is_wanted = moment == *wanted
                && handle.serial != frame.position.run.grant
                && only.is_none_or(|only| only == ability)
                && tags.allows(&frame.sim.content.abilities[ability].tags);
            met(0.0).filter(|_| is_wanted)
        }
        (Until::Montage { play: wanted }, E::Montage { play, stage, .. })
            if status == Status::Watching(play) =>
        {
            match stage {
                MontageStage::BlendOut if wanted.until == MontageMoment::BlendOut => met(0.0),
                MontageStage::Completed => met(0.0),
                MontageStage::Interrupted | MontageStage::Cancelled => Some(Outcome::Failed),
                MontageStage::Started | MontageStage::BlendOut => None,
            }
        }
        _ => None,
    })
}
