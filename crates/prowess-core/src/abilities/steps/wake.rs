//! Beginning a wait, and ending it when what it waits for happens.

use smallvec::SmallVec;

use super::answer::{Outcome, adopt, answer, find_at_once, overlap, test};
use super::interpret::Frame;
use super::program::Op;
use super::until::*;
use crate::abilities::Ending;
use crate::abilities::end::{end, input_may_end};
use crate::abilities::state::{Position, Run, Status};
use crate::clocks::Timebase;
use crate::events::{EventKind, Fault};
use crate::formula::{Expr, Name, Read};
use crate::ids::{ActorId, EffectId, RunKey, Serial};
use crate::montages::{self, Play};
use crate::sim::{Order, Sim, Slot, Task};
use crate::{Error, Hit, Time};

/// Something that a waiting step may be waiting for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum WakeSignal {
    Event(EventKind),
    Dealt(EffectId, ActorId),
    Press(Serial),
    Release(Serial),
    Confirm,
    Cancel,
    ConfirmTargets(RunKey),
    /// Another branch of the run has taken steps, which may have changed its locals or targets.
    Progress,
    /// The actor's motion has ended, against this if it was stopped.
    Stopped(Option<Hit>),
    Tick,
}

/// The most times as fast, or as slowly, as a run can go.
const MOST_SPEED: f64 = 100.0;

/// How fast the run's timed waits and montages go.
#[inline]
fn speed(frame: &Frame<'_, '_>) -> Result<f64, Error> {
    if !frame.sim.content.uses.adjustments {
        return Ok(1.0);
    }
    let speed = frame.view()?.inputs(None).adjusted(Name::SPEED, &Expr::Number(1.0))?;
    Ok(speed.clamp(1.0 / MOST_SPEED, MOST_SPEED))
}

/// Returns `None` to wait, or else whether the wait was met at once.
pub(super) fn begin(frame: &mut Frame<'_, '_>, wait: &Wait) -> Result<Option<bool>, Error> {
    let now = frame.sim.rt.now;
    let is_timed = matches!(wait.until, Until::Time {}) && wait.clock.named().is_none();
    let pace = if is_timed { speed(frame)? } else { 1.0 };
    let limit = frame.optional(&wait.limit)?.map(|seconds| Time::from_seconds(seconds / pace));
    let mut status = Status::Waiting;
    let (content, is_summon) =
        (frame.sim.content, frame.sim.state(frame.slot).next_in_line().is_some());
    let is_polled = |read: &Read| read.needs_polling(content, is_summon);
    let outcome = match &wait.until {
        Until::Press { buffer } => {
            let buffer = frame.optional(buffer)?.map_or(Time::ZERO, Time::from_seconds);
            let pressed = frame.run_mut()?.button.unseen_press.take();
            pressed.filter(|&at| frame.own_time() - at <= buffer).map(|_| Outcome::Met(0.0))
        }
        Until::Release {} => take_release(frame)?,
        Until::Server {} => frame.sim.role(frame.slot).is_authority().then_some(Outcome::Met(0.0)),
        Until::Test { test: WaitTest { reads, .. } } if reads.iter().any(is_polled) => {
            status = Status::Ticking(now);
            test(frame, &wait.until)?
        }
        Until::Tags { tags } if tags.reads().any(is_polled) => {
            status = Status::Ticking(now);
            test(frame, &wait.until)?
        }
        Until::Tags { .. } | Until::Test { .. } => test(frame, &wait.until)?,
        Until::Motion {} => frame.view()?.owner.motion().is_none().then_some(Outcome::Met(0.0)),
        Until::Targets { search, confirm: Confirmation::Instant } => {
            Some(Outcome::Met(find_at_once(frame, search)?))
        }
        Until::Overlap { search } => {
            status = Status::Ticking(now);
            overlap(frame, search)?
        }
        Until::Montage { play } => {
            let options = Play {
                rate: frame.optional(&play.rate)?.unwrap_or(1.0) * speed(frame)?,
                section: play.section.as_ref().map(|name| name.value.as_str()),
                owner: Some((frame.position.run, play.stop_on_end)),
            };
            status =
                Status::Watching(montages::play(frame.sim, frame.slot, play.montage, options)?);
            (play.until == MontageMoment::Started).then_some(Outcome::Met(0.0))
        }
        _ => None,
    };
    match outcome.or(limit.filter(|&limit| limit <= Time::ZERO).map(|_| Outcome::Failed)) {
        Some(outcome) => conclude(frame, wait, outcome).map(Some),
        None => suspend(frame, status, limit, wait.clock.timebase()).and(Ok(None)),
    }
}

pub(super) fn suspend(
    frame: &mut Frame<'_, '_>,
    status: Status,
    limit: Option<Time>,
    base: Timebase,
) -> Result<(), Error> {
    let (slot, base) = (frame.slot, limit.map_or(Timebase::Own, |_| base));
    let now = frame.sim.reading(slot, base);
    let due = limit.map(|limit| now + base.rounded(limit.max(Time::SHORTEST)));
    let thread = frame.thread()?;
    (thread.status, thread.due, thread.timebase) = (status, due, base);
    thread.since.get_or_insert(now);
    due.into_iter().for_each(|due| frame.sim.schedule_on(slot, base, due, Order::Waits));
    if matches!(status, Status::Ticking(_)) {
        frame.sim.rt.ticking.insert(frame.sim.id(slot), slot);
    }
    Ok(())
}

/// Stores the wait's result, and returns whether it was met.
pub(super) fn conclude(
    frame: &mut Frame<'_, '_>,
    wait: &Wait,
    outcome: Outcome,
) -> Result<bool, Error> {
    let value = match (outcome, &wait.until) {
        (Outcome::Met(value), _) => value,
        (Outcome::Failed, Until::Release {}) => {
            (frame.own_time() - frame.run()?.button.down_at).seconds()
        }
        (Outcome::Failed, _) => 0.0,
    };
    frame.set_local(wait.into, value)?;
    Ok(matches!(outcome, Outcome::Met(_)))
}

pub(super) fn continue_at(frame: &mut Frame<'_, '_>, pc: usize) -> Result<(), Error> {
    let thread = frame.thread()?;
    if thread.pc != pc {
        thread.since = None;
    }
    let has_waited = thread.status != Status::Joining;
    (thread.status, thread.pc, thread.due) = (Status::Ready, pc, None);
    // Only a wait that ends counts, since one that always loses a race holds no loop back.
    if has_waited {
        frame.run_mut()?.laps = 0;
    }
    frame.sim.queue_task(frame.slot, Task::Resume(frame.position));
    Ok(())
}

fn take_release(frame: &mut Frame<'_, '_>) -> Result<Option<Outcome>, Error> {
    let button = &mut frame.run_mut()?.button;
    Ok(button.unseen_release.take().map(|at| Outcome::Met((at - button.down_at).seconds())))
}

/// Offers `signal` to every waiting branch of the actor. Those that it wakes are queued.
pub(crate) fn notify(sim: &mut Sim<'_>, slot: Slot, signal: WakeSignal) {
    notify_runs(sim, slot, signal, |_, _| true);
}

pub(crate) fn notify_runs(
    sim: &mut Sim<'_>,
    slot: Slot,
    signal: WakeSignal,
    is_wanted: impl Fn(crate::ActorRef<'_>, &Run) -> bool,
) {
    let (now, mut failed) = (sim.reading(slot, Timebase::Own), SmallVec::<[RunKey; 4]>::new());
    for at in 0..sim.state(slot).abilities.runs.len() {
        let run = &mut sim.edit(slot).abilities.edit().runs[at];
        let (key, button) = (run.key, &mut run.button);
        if signal == WakeSignal::Press(key.grant) {
            (button.down_at, button.unseen_press, button.unseen_release) = (now, Some(now), None);
        } else if signal == WakeSignal::Release(key.grant) {
            button.unseen_release = Some(now);
        }
        // Offering looks the run up again, which is slow on an actor with very many.
        let run = &sim.state(slot).abilities.runs[at];
        if may_hear(sim, run)
            && is_wanted(sim.view().at(slot), run)
            && !offer_to_run(sim, slot, key, signal)
        {
            failed.push(key);
        }
    }
    failed.into_iter().for_each(|key| end(sim, slot, key, Ending::Cancelled));
}

/// Whether a branch of the run waits for something other than time.
fn may_hear(sim: &Sim<'_>, run: &Run) -> bool {
    let code = &sim.content.abilities[run.ability].program.code;
    run.threads.iter().any(|thread| match (thread.status, &code[thread.pc].op) {
        (Status::Idle | Status::Ready | Status::Joining, _) => false,
        (_, Op::Wait(wait)) => !matches!(wait.until, Until::Time {}),
        _ => true,
    })
}

/// Lets a run's `wait_until` steps see what one of its branches has done.
pub(super) fn notify_progress(sim: &mut Sim<'_>, slot: Slot, key: RunKey) {
    if !offer_to_run(sim, slot, key, WakeSignal::Progress) {
        end(sim, slot, key, Ending::Cancelled);
    }
}

/// Returns whether the run may go on. A formula that is not finite is reported.
fn offer_to_run(sim: &mut Sim<'_>, slot: Slot, key: RunKey, signal: WakeSignal) -> bool {
    let Some(run) = sim.state(slot).abilities.run(key) else { return true };
    let ability = run.ability;
    let offered = (0..run.threads.len()).try_for_each(|branch| {
        offer(&mut Frame { sim, slot, position: Position { run: key, branch } }, signal)
    });
    offered
        .inspect_err(|&error| sim.formula_failed(slot, Fault::AbilityNotFinite(ability), error))
        .is_ok()
}

fn offer(frame: &mut Frame<'_, '_>, signal: WakeSignal) -> Result<(), Error> {
    let thread = &frame.run()?.threads[frame.position.branch];
    let (status, pc, since, base) = (thread.status, thread.pc, thread.since, thread.timebase);
    let now = frame.sim.rt.now;
    let is_tick =
        matches!(status, Status::Ticking(after) if signal == WakeSignal::Tick && now > after);
    let instruction = &frame.program()?.code[pc];
    match (&instruction.op, status, signal) {
        (_, Status::Idle | Status::Ready | Status::Joining, _) => {}
        (Op::Wait(wait), _, WakeSignal::Cancel)
            if wait.cancels_run
                && !input_may_end(frame.sim.view().at(frame.slot), frame.run()?) => {}
        (Op::Wait(wait), ..) if is_tick || signal != WakeSignal::Tick => {
            let waited =
                since.map_or(0.0, |since| (frame.sim.reading(frame.slot, base) - since).seconds());
            if let Some(outcome) = answer(frame, &wait.until, signal, status, waited)? {
                let is_met = conclude(frame, wait, outcome)?;
                continue_at(frame, if is_met { instruction.jump } else { pc + 1 })?;
            }
        }
        (_, Status::Listening(wanted), WakeSignal::Event(EventKind::Gameplay { tag, detail }))
            if tag.matches(wanted) =>
        {
            adopt(frame, detail);
            continue_at(frame, pc)?;
        }
        _ if is_tick => continue_at(frame, pc)?,
        _ => {}
    }
    Ok(())
}
