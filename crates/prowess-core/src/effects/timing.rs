//! Durations and periods.

use super::application::Application;
use super::apply::refusal_for;
use super::instruction::Moment;
use super::state::Countdown;
use super::{ActiveEffect, ApplyError, Lifetime, OnExpiry, OnResume, Removal, Spec, lasting};
use crate::clocks::TURN;
use crate::error::finite;
use crate::events::{EventKind, Fault};
use crate::formula::{Expr, Inputs, Name, Site};
use crate::ids::{Cause, ClockId, Serial};
use crate::sim::{Order, Sim, Slot};
use crate::time::Time;
use crate::{ActorRef, Error};

/// A spec's duration and period, each [`Time::NEVER`] if it has none.
pub(super) struct Lengths {
    pub(super) duration: Time,
    pub(super) period: Time,
}

impl Lengths {
    /// Formulas see `stacks`, the count that the effect is about to have. `chosen` takes the place
    /// of its duration.
    #[inline(always)]
    pub(super) fn of(
        sim: &mut Sim<'_>,
        slot: Slot,
        spec: &Spec,
        stacks: u32,
        chosen: Option<Time>,
    ) -> Result<Self, ApplyError> {
        let def = &sim.content.effects[spec.effect];
        let holder = sim.view().at(slot);
        let duration = chosen.map_or_else(|| duration_of(holder, spec, stacks), Ok);
        let both = duration.and_then(|duration| Ok((duration, period_of(holder, spec, stacks)?)));
        let (duration, period) = both.map_err(|error| refusal_for(sim, slot, spec, error))?;
        let [duration, period] =
            [duration, period].map(|length| def.clock.timebase().rounded(length));
        if duration <= Time::ZERO {
            Err(ApplyError::NoDuration)
        } else if period < Time::SHORTEST {
            Err(ApplyError::PeriodTooShort)
        } else {
            Ok(Self { duration: duration.max(Time::SHORTEST), period })
        }
    }
}

#[inline(always)]
fn length_of(
    holder: ActorRef<'_>,
    spec: &Spec,
    stacks: u32,
    (name, seconds): (Name, &Expr),
) -> Result<Time, Error> {
    let inputs = || Inputs::new(holder, Site::Effect { spec, stacks, is_execution: false });
    match seconds.unadjustable(holder.view.content) {
        Some(seconds) => Ok(Time::from_seconds(seconds)),
        None => inputs().adjusted(name, seconds).map(Time::from_seconds),
    }
}

/// With its adjustments, whether the length is its own or the spec's.
#[inline(always)]
pub(crate) fn duration_of(holder: ActorRef<'_>, spec: &Spec, stacks: u32) -> Result<Time, Error> {
    match (
        spec.extra().and_then(|extra| extra.duration),
        &holder.view.content.effects[spec.effect].duration,
    ) {
        (Some(given), _) => match finite(spec.adjusted(Name::DURATION, given.seconds()))? {
            seconds if seconds == given.seconds() || given == Time::NEVER => Ok(given),
            seconds => Ok(Time::from_seconds(seconds)),
        },
        (None, Lifetime::Timed(seconds)) => {
            length_of(holder, spec, stacks, (Name::DURATION, seconds))
        }
        (None, _) => Ok(Time::NEVER),
    }
}

#[inline]
pub(crate) fn period_of(holder: ActorRef<'_>, spec: &Spec, stacks: u32) -> Result<Time, Error> {
    let period = holder.view.content.effects[spec.effect].period.as_ref();
    period
        .map_or(Ok(Time::NEVER), |own| length_of(holder, spec, stacks, (Name::PERIOD, &own.value)))
}

#[inline(always)]
pub(super) fn start_expiry(sim: &mut Sim<'_>, slot: Slot, at: usize, duration: Time) {
    let base = sim.state(slot).effects.list[at].timebase;
    let expiry = Countdown::start(sim.reading(slot, base), duration);
    sim.edit(slot).effects.list[at].expiry = expiry;
    sim.schedule_on(slot, base, expiry.due, Order::Expiries);
}

fn restart_period(sim: &mut Sim<'_>, slot: Slot, at: usize, length: Time) {
    let base = sim.state(slot).effects.list[at].timebase;
    let period = Countdown::start(sim.reading(slot, base), length);
    sim.edit(slot).effects.list[at].period = period;
    sim.schedule_on(slot, base, period.due, Order::PeriodicTicks);
}

/// Follows a change in what the period reads, keeping the share of it that has passed.
pub(super) fn refresh_period(sim: &mut Sim<'_>, slot: Slot, at: usize) {
    let ActiveEffect { ref spec, period, timebase, .. } = sim.state(slot).effects.list[at];
    if sim.content.effects[spec.effect].period.is_none() {
        return;
    }
    match period_of(sim.view().at(slot), spec, spec.stacks).map(|length| timebase.rounded(length)) {
        Err(error) => sim.formula_failed(slot, Fault::EffectNotFinite(spec.effect), error),
        Ok(length) if length < Time::SHORTEST => {
            sim.fault_on(slot, Fault::EffectFailed(spec.effect, ApplyError::PeriodTooShort));
        }
        Ok(length) if length == period.length => {}
        Ok(length) => {
            let mut period = period.stretched(sim.reading(slot, timebase), length);
            period.due = timebase.rounded(period.due);
            sim.edit(slot).effects.list[at].period = period;
            sim.schedule_on(slot, timebase, period.due, Order::PeriodicTicks);
        }
    }
}

/// It may run hooks, which may remove effects, so `at` means nothing afterwards.
pub(super) fn start_period(sim: &mut Sim<'_>, slot: Slot, at: usize, length: Time) {
    let def = &sim.content.effects[sim.state(slot).effects.list[at].spec.effect];
    if def.period.is_none() {
        return;
    }
    restart_period(sim, slot, at, length);
    if def.execute_on_apply {
        tick(sim, slot, at);
    }
}

/// It may run hooks, as [`start_period`] may.
pub(super) fn resume(sim: &mut Sim<'_>, slot: Slot, at: usize) {
    let effect = &sim.state(slot).effects.list[at];
    let def = &sim.content.effects[effect.spec.effect];
    if def.on_resume != OnResume::Keep {
        restart_period(sim, slot, at, effect.period.length);
    }
    if def.on_resume == OnResume::Execute {
        tick(sim, slot, at);
    }
}

#[inline(always)]
fn tick(sim: &mut Sim<'_>, slot: Slot, at: usize) {
    tick_by(sim, slot, at, 1.0);
}

#[inline(always)]
fn tick_by(sim: &mut Sim<'_>, slot: Slot, at: usize, share: f64) {
    let (handle, held) = (sim.state(slot).effect_handle(at), &sim.state(slot).effects.list[at]);
    if held.is_inhibited {
        return sim.rt.work.budget.count();
    }
    sim.emit(slot, EventKind::EffectTicked { effect: held.spec.effect, handle });
    let mut application = Application::of_held(sim, slot, at);
    application.share = share;
    application.handle(Moment::Tick);
}

#[inline(always)]
fn fire_under_own_cause(
    sim: &mut Sim<'_>,
    slot: Slot,
    at: usize,
    fire: impl FnOnce(&mut Sim<'_>, Slot, usize),
) {
    let effect = &mut sim.edit(slot).effects.list[at];
    effect.cause = effect.cause.wrapping_add(1);
    sim.rt.origin.cause = Cause::EFFECT.then(effect.cause.into());
    sim.settled(
        #[inline(always)]
        |sim| fire(sim, slot, at),
    );
}

/// Fires the ticks that are due by the world's `time`, oldest effect first, settling in between.
pub(crate) fn fire_due_ticks(sim: &mut Sim<'_>, slot: Slot, time: Time) {
    let (id, mut first) = (sim.id(slot), 0);
    loop {
        let actor = &sim.rt.actors[slot];
        let is_due =
            |(_, it): &(_, &ActiveEffect)| actor.state.moment(it.timebase, it.period.due) <= time;
        let Some((at, held)) = actor.periodic_from(first).find(is_due) else { return };
        let serial = held.serial;
        fire_under_own_cause(sim, slot, at, end_period);
        if !sim.rt.actors.holds(slot, id) {
            return;
        }
        first = sim.state(slot).effects.position_after(serial, at);
    }
}

/// The world's moment of the actor's next periodic tick.
#[inline]
pub(crate) fn next_tick(sim: &Sim<'_>, slot: Slot) -> Time {
    let actor = &sim.rt.actors[slot];
    let moments =
        actor.periodic_from(0).map(|(_, it)| actor.state.moment(it.timebase, it.period.due));
    moments.fold(Time::NEVER, Time::min)
}

/// Fires the expiries that are due by the world's `time`, in the same way.
pub(crate) fn fire_due_expiries(sim: &mut Sim<'_>, slot: Slot, time: Time) {
    let (id, mut first) = (sim.id(slot), 0);
    loop {
        let state = sim.state(slot);
        let is_due =
            |(_, it): &(_, &ActiveEffect)| state.moment(it.timebase, it.expiry.due) <= time;
        let mut rest = state.effects.list.iter().enumerate().skip(first);
        let Some((at, &ActiveEffect { serial, .. })) = rest.find(is_due) else { return };
        fire_under_own_cause(sim, slot, at, expire);
        if !sim.rt.actors.holds(slot, id) {
            return;
        }
        first = sim.state(slot).effects.position_after(serial, at);
    }
}

/// Brings the effects on `clock` a turn nearer to their ticks and ends, and returns whether there are any.
pub(crate) fn pass_turn(sim: &mut Sim<'_>, slot: Slot, clock: ClockId) -> bool {
    let (content, mut cursor) = (sim.content, Serial::default());
    let counts =
        |held: &ActiveEffect| content.effects[held.spec.effect].clock.named() == Some(clock);
    while let Some(at) = sim.state(slot).effects.next_where(&mut cursor, counts) {
        let ActiveEffect { expiry, period, .. } = &mut sim.edit(slot).effects.list[at];
        for timer in [expiry, period].into_iter().filter(|timer| timer.due != Time::NEVER) {
            timer.due = timer.due - TURN;
        }
    }
    cursor != Serial::default()
}

/// Returns whether one was due. A turn that passes inside another may leave several on one effect.
pub(crate) fn fire_turn_tick(sim: &mut Sim<'_>, slot: Slot) -> bool {
    fire_first(
        sim,
        slot,
        |effect| effect.period.due <= effect.expiry.due.min(Time::ZERO),
        end_period,
    )
}

pub(crate) fn fire_turn_expiry(sim: &mut Sim<'_>, slot: Slot) -> bool {
    fire_first(sim, slot, |effect| effect.expiry.due <= Time::ZERO, expire)
}

fn fire_first(
    sim: &mut Sim<'_>,
    slot: Slot,
    is_due: fn(&ActiveEffect) -> bool,
    fire: fn(&mut Sim<'_>, Slot, usize),
) -> bool {
    let mut held = sim.state(slot).effects.list.iter();
    let first = held.position(|effect| effect.timebase.counts_turns() && is_due(effect));
    first.map(|at| fire_under_own_cause(sim, slot, at, fire)).is_some()
}

#[inline(always)]
fn end_period(sim: &mut Sim<'_>, slot: Slot, at: usize) {
    let ActiveEffect { period, timebase, .. } = sim.state(slot).effects.list[at];
    sim.edit(slot).effects.list[at].period = period.again(sim.lag(slot, timebase, period.due));
    tick(sim, slot, at);
}

fn expire(sim: &mut Sim<'_>, slot: Slot, at: usize) {
    expire_by(sim, slot, at, Time::ZERO);
}

/// Ticks for the part of a period that has passed, and returns where the effect then is.
#[inline(never)]
fn tick_partly(sim: &mut Sim<'_>, slot: Slot, at: usize) -> Option<usize> {
    let ActiveEffect { serial, period, timebase, .. } = sim.state(slot).effects.list[at];
    let passed =
        period.length - period.remaining(sim.reading(slot, timebase)).unwrap_or(period.length);
    // Less than this is what rounding leaves of a whole number of periods.
    if passed >= Time::SHORTEST {
        restart_period(sim, slot, at, period.length);
        tick_by(sim, slot, at, passed.seconds() / period.length.seconds());
    }
    sim.state(slot).effects.position(serial)
}

/// `excess` is how much more was cut than was left, which comes off the stacks that follow.
fn expire_by(sim: &mut Sim<'_>, slot: Slot, at: usize, excess: Time) {
    sim.rt.work.budget.count();
    let has_partial_tick =
        sim.content.effects[sim.state(slot).effects.list[at].spec.effect].partial_tick;
    let Some(at) = (if has_partial_tick { tick_partly(sim, slot, at) } else { Some(at) }) else {
        return;
    };
    let ActiveEffect { expiry, timebase, .. } = sim.state(slot).effects.list[at];
    let (content, lag) = (sim.content, sim.lag(slot, timebase, expiry.due));
    let effect = &mut sim.edit(slot).effects.list[at];
    let stacking = content.effects[effect.spec.effect].stacking.as_ref();
    let (rounds, rest) = match (excess.units(), expiry.length.units()) {
        (0, _) => (0, 0),
        (excess, length) => (excess / length, excess % length),
    };
    let lost = match stacking.map_or(OnExpiry::All, |stacking| stacking.expire) {
        OnExpiry::All => None,
        OnExpiry::One => {
            Some(u32::try_from(rounds).map_or(u32::MAX, |more| more.saturating_add(1)))
        }
        OnExpiry::Never => Some(0),
    };
    effect.expiry = expiry.again(lag);
    effect.expiry.due = effect.expiry.due - Time::from_units(rest);
    let (base, due) = (effect.timebase, effect.expiry.due);
    if lost.is_some() {
        sim.schedule_on(slot, base, due, Order::Expiries);
    }
    lasting::remove(sim, slot, at, lost, Removal::Expired);
}

/// Moves a timed effect's end, on its own clock. Once no time is left it expires, as if it had run its course.
/// Returns whether the effect has an end to move.
pub(crate) fn change_remaining(sim: &mut Sim<'_>, slot: Slot, at: usize, by: Time) -> bool {
    let base = sim.state(slot).effects.list[at].timebase;
    let now = sim.reading(slot, base);
    let expiry = &mut sim.edit(slot).effects.list[at].expiry;
    if expiry.due == Time::NEVER {
        return false;
    }
    let due = expiry.due + base.rounded(by);
    expiry.due = due.max(now);
    if due <= now {
        expire_by(sim, slot, at, now - due);
    } else {
        sim.schedule_on(slot, base, due, Order::Expiries);
    }
    true
}
