//! Durations and periods.

use super::lasting::{self, with_spec};
use super::state::Countdown;
use super::{
    ActiveEffect, ApplyError, EffectInputs, Lifetime, OnExpiry, OnResume, Removal, Spec, execute,
};
use crate::events::EventKind;
use crate::formula::Expr;
use crate::ids::{EffectHandle, Serial};
use crate::sim::{Due, Order, Sim, Slot};
use crate::time::Time;

/// A spec's duration and period, each [`Time::NEVER`] if it has none.
pub(super) struct Lengths {
    pub(super) duration: Time,
    pub(super) period: Time,
}

impl Lengths {
    /// Formulas see `stacks`, the count that the effect is about to have.
    pub(super) fn of(
        sim: &Sim<'_>,
        slot: Slot,
        spec: &Spec,
        stacks: u32,
    ) -> Result<Self, ApplyError> {
        let def = &sim.content.effects[spec.effect];
        let inputs = EffectInputs::new(sim.view(), sim.state(slot), spec).with_stacks(stacks);
        let time = |seconds: &Expr| {
            seconds.value(&inputs).map(Time::from_seconds).ok_or(ApplyError::NotFinite)
        };
        let duration = match (spec.data.written().and_then(|data| data.duration), &def.lifetime) {
            (Some(chosen), _) => chosen,
            (None, Lifetime::Timed(seconds)) => time(seconds)?,
            (None, _) => Time::NEVER,
        };
        let period = def.periodic.as_ref().map_or(Ok(Time::NEVER), |own| time(&own.period))?;
        if duration <= Time::ZERO {
            Err(ApplyError::NoDuration)
        } else if period < Time::SHORTEST {
            Err(ApplyError::PeriodTooShort)
        } else {
            Ok(Self { duration: duration.max(Time::SHORTEST), period })
        }
    }
}

pub(super) fn start_expiry(sim: &mut Sim<'_>, slot: Slot, at: usize, duration: Time) {
    let expiry = Countdown::start(sim.rt.now, duration);
    sim.edit(slot).effects.list[at].expiry = expiry;
    sim.schedule(slot, Due(expiry.due, Order::Expiries));
}

fn restart_period(sim: &mut Sim<'_>, slot: Slot, at: usize, length: Time) {
    let period = Countdown::start(sim.rt.now, length);
    sim.edit(slot).effects.list[at].period = period;
    sim.schedule(slot, Due(period.due, Order::PeriodicTicks));
}

/// It may run hooks, which may remove effects, so `at` means nothing afterwards.
pub(super) fn start_period(sim: &mut Sim<'_>, slot: Slot, at: usize, length: Time) {
    let def = &sim.content.effects[sim.state(slot).effects.list[at].spec.effect];
    let Some(periodic) = &def.periodic else { return };
    restart_period(sim, slot, at, length);
    if periodic.execute_on_apply {
        tick(sim, slot, at);
    }
}

/// It may run hooks, as [`start_period`] may.
pub(super) fn resume(sim: &mut Sim<'_>, slot: Slot, at: usize) {
    let effect = &sim.state(slot).effects.list[at];
    let Some(periodic) = &sim.content.effects[effect.spec.effect].periodic else { return };
    if periodic.on_resume != OnResume::Keep {
        restart_period(sim, slot, at, effect.period.length);
    }
    if periodic.on_resume == OnResume::Execute {
        tick(sim, slot, at);
    }
}

fn tick(sim: &mut Sim<'_>, slot: Slot, at: usize) {
    let effect = &sim.state(slot).effects.list[at];
    if effect.is_inhibited {
        return;
    }
    let handle = EffectHandle { actor: sim.id(slot), serial: effect.serial };
    with_spec(sim, slot, at, |sim, def, spec| {
        sim.emit(slot, EventKind::EffectTicked { effect: spec.effect, handle });
        execute::execute(sim, slot, def, spec);
    });
}

/// Fires each due effect under a cause of its own, settling in between.
fn fire_each(
    sim: &mut Sim<'_>,
    slot: Slot,
    is_due: impl Fn(&ActiveEffect) -> bool,
    fire: impl Fn(&mut Sim<'_>, usize),
) {
    let (id, mut cursor) = (sim.id(slot), Serial::default());
    while sim.rt.actors.holds(slot, id)
        && let Some(at) = sim.state(slot).effects.next_where(&mut cursor, &is_due)
    {
        let effect = &mut sim.edit(slot).effects.list[at];
        effect.cause = effect.cause.then(0);
        sim.rt.origin.cause = effect.cause;
        sim.settled(|sim| fire(sim, at));
    }
}

pub(crate) fn fire_due_ticks(sim: &mut Sim<'_>, slot: Slot, time: Time) {
    let fire = |sim: &mut Sim<'_>, at: usize| {
        let period = &mut sim.edit(slot).effects.list[at].period;
        *period = Countdown::start(period.due, period.length);
        tick(sim, slot, at);
    };
    fire_each(sim, slot, |effect| effect.period.due <= time, fire);
}

pub(crate) fn fire_due_expiries(sim: &mut Sim<'_>, slot: Slot, time: Time) {
    fire_each(sim, slot, |effect| effect.expiry.due <= time, |sim, at| expire(sim, slot, at));
}

fn expire(sim: &mut Sim<'_>, slot: Slot, at: usize) {
    let content = sim.content;
    let effect = &mut sim.edit(slot).effects.list[at];
    let stacking = content.effects[effect.spec.effect].stacking.as_ref();
    let lost = match stacking.map_or(OnExpiry::All, |stacking| stacking.expire) {
        OnExpiry::All => None,
        OnExpiry::One => Some(1),
        OnExpiry::Never => Some(0),
    };
    effect.expiry = Countdown::start(effect.expiry.due, effect.expiry.length);
    let due = Due(effect.expiry.due, Order::Expiries);
    if lost.is_some() {
        sim.schedule(slot, due);
    }
    lasting::remove(sim, slot, at, lost, Removal::Expired);
}

/// Moves a timed effect's end. Once no time is left it expires, as if it had run its course.
/// Returns whether the effect has an end to move.
pub(crate) fn change_remaining(sim: &mut Sim<'_>, slot: Slot, at: usize, by: Time) -> bool {
    let now = sim.rt.now;
    let expiry = &mut sim.edit(slot).effects.list[at].expiry;
    if expiry.due == Time::NEVER {
        return false;
    }
    let due = (expiry.due + by).max(now);
    expiry.due = due;
    if due == now {
        expire(sim, slot, at);
    } else {
        sim.schedule(slot, Due(due, Order::Expiries));
    }
    true
}
