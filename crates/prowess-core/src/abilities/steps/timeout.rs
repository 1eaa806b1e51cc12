//! Waits whose time, or whose turns, run out.

use super::answer::Outcome;
use super::interpret::Frame;
use super::program::Op;
use super::wake::{conclude, continue_at};
use crate::abilities::state::{Position, Thread};
use crate::actors::ActorState;
use crate::clocks::TURN;
use crate::sim::{Sim, Slot};
use crate::{ClockId, Error, Time};

pub(crate) fn fire_due_waits(sim: &mut Sim<'_>, slot: Slot, time: Time) {
    let id = sim.id(slot);
    let is_due = |owner: &ActorState, thread: &Thread| {
        thread.moment_due(owner).is_some_and(|due| due <= time)
    };
    while sim.rt.actors.holds(slot, id) && fire_first(sim, slot, is_due) {}
}

/// Brings the waits on `clock` a turn nearer to their ends, and returns whether there are any.
pub(crate) fn pass_turn(sim: &mut Sim<'_>, slot: Slot, clock: ClockId) -> bool {
    let mut has_any = false;
    for at in 0..sim.state(slot).abilities.runs.len() {
        let program = &sim.content.abilities[sim.state(slot).abilities.runs[at].ability].program;
        for branch in 0..program.branches.len() {
            let thread = &sim.state(slot).abilities.runs[at].threads[branch];
            let counts = matches!(&program.code[thread.pc].op, Op::Wait(wait) if wait.clock.named() == Some(clock));
            if counts && thread.due.is_some() {
                let Thread { since, due, .. } =
                    &mut sim.edit(slot).abilities.edit().runs[at].threads[branch];
                [since, due].into_iter().flatten().for_each(|time| *time = *time - TURN);
                has_any = true;
            }
        }
    }
    has_any
}

/// Returns whether one was due.
pub(crate) fn fire_turn_wait(sim: &mut Sim<'_>, slot: Slot) -> bool {
    fire_first(sim, slot, |_, thread| {
        thread.timebase.counts_turns() && thread.due.is_some_and(|due| due <= Time::ZERO)
    })
}

fn fire_first(
    sim: &mut Sim<'_>,
    slot: Slot,
    is_due: impl Fn(&ActorState, &Thread) -> bool,
) -> bool {
    let first = sim.state(slot).abilities.runs.iter().find_map(|run| {
        Some(Position {
            run: run.key,
            branch: run.threads.iter().position(|it| is_due(sim.state(slot), it))?,
        })
    });
    let Some(position) = first else { return false };
    let _run_is_gone = sim.settled(|sim| time_out(&mut Frame { sim, slot, position }));
    true
}

fn time_out(frame: &mut Frame<'_, '_>) -> Result<(), Error> {
    let thread = frame.thread()?;
    thread.due = None;
    let pc = thread.pc;
    match &frame.program()?.code[pc].op {
        Op::Wait(wait) => {
            conclude(frame, wait, Outcome::Failed).and_then(|_| continue_at(frame, pc + 1))
        }
        _ => continue_at(frame, pc),
    }
}
