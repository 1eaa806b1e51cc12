//! One tick: what is due, then what ticks, then input, then the game's systems, then auras.

use super::{Due, Order, Origin, Sim, Slot};
use crate::actors::ActorState;
use crate::events::{Culprit, Fault};
use crate::ids::Cause;
use crate::registry::NamedSystem;
use crate::{Content, Role, Time, abilities, attributes, auras, effects, input, montages, motion};

pub(crate) fn step<T>(sim: &mut Sim<'_>, before_input: impl FnOnce(&mut Sim<'_>) -> T) -> T {
    sim.rt.shared.clock.tick = sim.rt.shared.clock.tick.saturating_add(1);
    sim.rt.work.budget.is_in_tick = true;
    sim.rt.renew_budget();
    fire_timers(sim);
    sim.rt.work.budget.is_hurried = false;
    sim.rt.rest();
    tick_on_demand(sim);
    // Held abilities that became free at the boundary wait for this tick's input, so that a
    // release at the same instant wins.
    sim.rt.work.retries.clear();
    sim.rt.work.is_firing_timers = false;
    sim.rt.rest();
    let result = before_input(sim);
    run_input(sim);
    run_systems(sim, &sim.content.rules.systems);
    auras::refresh_all(sim);
    sim.rt.work.budget.is_in_tick = false;
    result
}

pub(crate) fn run_systems(sim: &mut Sim<'_>, systems: &[NamedSystem]) {
    for NamedSystem { digest, system, .. } in systems {
        let cause = Cause::SYSTEM.then(*digest).then(sim.rt.shared.clock.moving_ticks());
        sim.rt.origin = Origin::root(cause, None);
        let earlier_faults = sim.rt.events.faults.len();
        if let Err(error) = system(sim) {
            sim.fault(None, Fault::Rule(error));
        }
        for report in sim.rt.events.faults.iter_mut().skip(earlier_faults) {
            report.culprit.get_or_insert(Culprit::System(*digest));
        }
    }
    sim.rt.rest();
}

/// The first thing that is due on an actor.
pub(crate) fn next_due(content: &Content, state: &ActorState) -> Due {
    let [tick, other] = next_tick_and_other(content, state);
    tick.min(other)
}

fn next_tick_and_other(content: &Content, state: &ActorState) -> [Due; 2] {
    let [tick, mut other] = state.effects.next_due(state);
    if let Some(abilities) = state.abilities.written() {
        other = other.min(abilities.next_due(state)).min(montages::next_due(content, state));
    }
    [tick, state.despawn_moment().map_or(other, |time| other.min(Due(time, Order::Despawn)))]
}

/// Sets the actor's timer from all that it holds.
pub(crate) fn reschedule(sim: &mut Sim<'_>, slot: Slot) {
    let actor = &mut sim.rt.actors[slot];
    let [tick, other] = next_tick_and_other(sim.content, &actor.state);
    actor.hints.only_ticks_before = other.0;
    sim.rt.timers.set(actor.state.id, slot, tick.min(other));
}

fn fire_timers(sim: &mut Sim<'_>) {
    let boundary = sim.rt.shared.clock.boundary();
    sim.rt.work.is_firing_timers = true;
    sim.rt.timers.open_until(boundary);
    loop {
        let next = sim.rt.timers.first().filter(|(Due(time, _), ..)| *time <= boundary);
        let is_instant_over = next.is_none_or(|(Due(time, _), ..)| time > sim.rt.now);
        if is_instant_over && sim.rt.now < boundary && !sim.rt.work.retries.is_empty() {
            (sim.rt.work.is_firing_timers, sim.rt.work.is_pending) = (false, true);
            sim.settled(|_| ());
            sim.rt.work.is_firing_timers = true;
            continue;
        }
        let Some((Due(time, order), id, slot)) = next else { return };
        if sim.role(slot) == Role::Replica {
            sim.rt.timers.remove(slot);
            continue;
        }
        // An actor restored from an earlier tick may be overdue, but time never runs backwards.
        sim.rt.now = sim.rt.now.max(time);
        sim.rt.origin = Origin::root(Cause::default(), Some(id));
        if let Some(upcoming) = sim.rt.timers.upcoming() {
            super::prefetch::prefetch(&sim.rt.actors, upcoming);
        }
        if sim.rt.is_over_budget_by(0) {
            hurry(sim, slot, boundary);
        }
        fire(sim, slot, order, time);
        if !sim.rt.actors.holds(slot, id) {
            continue;
        }
        if order == Order::PeriodicTicks
            && let next = effects::next_tick(sim, slot)
            && next < sim.rt.actors[slot].hints.only_ticks_before
        {
            sim.rt.timers.set(id, slot, Due(next, order));
        } else {
            reschedule(sim, slot);
        }
    }
}

#[cold]
fn hurry(sim: &mut Sim<'_>, slot: Slot, boundary: Time) {
    if !std::mem::replace(&mut sim.rt.work.budget.is_hurried, true) {
        sim.fault_on(slot, Fault::Overload);
        sim.rt.now = boundary;
    }
}

#[inline]
fn fire(sim: &mut Sim<'_>, slot: Slot, order: Order, time: Time) {
    match order {
        Order::PeriodicTicks => effects::fire_due_ticks(sim, slot, time),
        Order::Expiries => effects::fire_due_expiries(sim, slot, time),
        Order::Montage => sim.settled(|sim| montages::fire_due(sim, slot, time)),
        Order::Waits => abilities::fire_due_waits(sim, slot, time),
        Order::Despawn if sim.state(slot).despawn_moment().is_some_and(|at| at <= time) => {
            sim.settled(|sim| sim.queue_despawn(slot));
        }
        Order::Despawn => {}
    }
}

fn tick_on_demand(sim: &mut Sim<'_>) {
    let mut called = sim.rt.ticking.take_sorted(&sim.rt.actors);
    // Who asks is settled before anyone ticks, so the set's extra members change nothing.
    called.retain(|&(_, slot)| {
        let actor = sim.view().at(slot);
        actor.role() != Role::Replica
            && (attributes::wants_ticks(actor)
                || actor.state().abilities.wants_ticks()
                || actor.motion().is_some()
                || super::watch::is_watching(actor))
    });
    let cause = sim.rt.shared.clock.regeneration_cause();
    for &(id, slot) in &called {
        sim.rt.ticking.insert(id, slot);
        sim.rt.origin = Origin::root(cause, Some(id));
        if sim.rt.actors.holds(slot, id) && sim.view().at(slot).motion().is_some() {
            sim.settled(|sim| motion::tick(sim, slot));
        }
        if sim.rt.actors.holds(slot, id) && super::watch::is_watching(sim.view().at(slot)) {
            sim.settled(|sim| super::watch::tick(sim, slot));
        }
        if sim.rt.actors.holds(slot, id) && sim.state(slot).abilities.wants_ticks() {
            sim.settled(|sim| abilities::notify(sim, slot, abilities::WakeSignal::Tick));
        }
        if sim.rt.actors.holds(slot, id) {
            sim.settled(|sim| attributes::tick(sim, slot));
        }
    }
    sim.rt.ticking.recycle(called);
}

fn run_input(sim: &mut Sim<'_>) {
    let called = sim.rt.actors_with_input.take_sorted(&sim.rt.actors);
    for &(id, slot) in &called {
        if sim.role(slot) == Role::Replica {
            continue;
        }
        while sim.rt.actors.holds(slot, id) && input::run_batch(sim, slot) {}
        if sim.rt.actors.holds(slot, id) && sim.state(slot).abilities.input.needs_attention() {
            sim.rt.actors_with_input.insert(id, slot);
        }
    }
    sim.rt.actors_with_input.recycle(called);
}
