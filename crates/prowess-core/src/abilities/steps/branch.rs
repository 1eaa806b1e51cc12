//! Starting, joining and stopping the branches of a run.

use super::interpret::{Frame, Next};
use super::perform::cue_params;
use super::program::Op;
use super::until::{Until, Wait};
use super::{StepContext, wake};
use crate::abilities::Ending;
use crate::abilities::state::{Position, Status};
use crate::cues::{CueParams, send};
use crate::events::Culprit;
use crate::formula::Item;
use crate::sim::{Sim, Slot, Task};
use crate::{Error, Tag, montages};

#[inline(always)]
fn send_cues(
    frame: &mut Frame<'_, '_>,
    cues: &[Tag],
    send: fn(&mut Sim<'_>, Slot, Tag, &CueParams),
) -> Result<(), Error> {
    if !cues.is_empty() {
        let params = cue_params(frame, None)?;
        cues.iter().for_each(|&cue| send(frame.sim, frame.slot, cue, &params));
        frame.sim.rt.scratch.cues.give_back(params);
    }
    Ok(())
}

/// Readies a branch and grants what it holds. The caller queues it.
pub(in crate::abilities) fn open_branch(sim: &mut Sim<'_>, slot: Slot, position: Position) {
    let _run_is_gone = open(&mut Frame { sim, slot, position });
}

fn open(frame: &mut Frame<'_, '_>) -> Result<(), Error> {
    let (def, cause) =
        (&frame.program()?.branches[frame.position.branch], frame.sim.rt.origin.cause);
    let thread = frame.thread()?;
    (thread.status, thread.pc, thread.cause) = (Status::Ready, def.start, cause);
    frame.sim.grant_tags(frame.slot, &def.tags);
    send_cues(frame, &def.cues, send::add)
}

/// Stops a branch and all inside it, innermost first. Each lets go of what it holds, and then
/// runs its clean-up steps.
pub(in crate::abilities) fn close_branch(sim: &mut Sim<'_>, slot: Slot, position: Position) {
    let _run_is_gone = close(&mut Frame { sim, slot, position });
}

fn close(frame: &mut Frame<'_, '_>) -> Result<(), Error> {
    let ability = frame.run()?.ability;
    let (program, culprit) =
        (&frame.sim.content.abilities[ability].program, Culprit::Ability(ability));
    for branch in program.branches[frame.position.branch].family.clone().rev() {
        let mut frame = frame.at(branch);
        let thread = frame.thread()?;
        if thread.status == Status::Idle {
            continue;
        }
        let stopped = thread.since.map(|_| std::mem::take(&mut thread.memo));
        let (status, pc, since) = (thread.status, thread.pc, thread.since);
        thread.clear();
        let (def, slot, position) = (&program.branches[branch], frame.slot, frame.position);
        for (_, [item, saved]) in def.narrowings.iter().filter(|(steps, _)| steps.contains(&pc)) {
            let run = frame.run_mut()?;
            // Targets that another branch has found since then stay.
            if run.bindings.items(*item).filter_map(Item::target).eq(&run.targets) {
                run.aim_at_items(&run.bindings.items(*saved).cloned().collect());
            }
        }
        frame.sim.withdraw_tags(slot, &def.tags);
        send_cues(&mut frame, &def.cues, send::remove)?;
        match (&program.code[pc].op, status) {
            (Op::Wait(Wait { until: Until::Montage { .. }, .. }), Status::Watching(_)) => {
                montages::release(frame.sim, slot, position.run, false);
            }
            (Op::Wait(Wait { until: Until::Motion {}, .. }), Status::Waiting)
                if program.code[..pc].last().is_some_and(|before| before.op.is_own_dash())
                    // A dash with nowhere to go has left an earlier motion as it was.
                    && frame.sim.view().at(slot).motion_start() == since =>
            {
                crate::motion::stop(frame.sim, slot, None);
            }
            (Op::Registered(step), _) if let Some(stopped) = &stopped => {
                frame.sim.nested(slot, culprit, |sim| {
                    step.stop(&mut StepContext::new(sim, slot, position), stopped)
                });
            }
            _ => {}
        }
        if let Some(stopped) = stopped
            && let Ok(thread) = frame.thread()
        {
            thread.memo = stopped;
            thread.memo.clear();
        }
        if let Some(start) = def.clean_up {
            let _run_is_gone = frame.run_block(start);
        }
    }
    Ok(())
}

pub(super) fn fork(frame: &mut Frame<'_, '_>, branches: &[usize]) -> Result<Next, Error> {
    frame.thread()?.status = Status::Joining;
    for &branch in branches {
        let mut child = frame.at(branch);
        open(&mut child)?;
        child.sim.queue_task(child.slot, Task::Resume(child.position));
    }
    Ok(Next::Stop)
}

pub(super) fn finish(frame: &mut Frame<'_, '_>) -> Result<Next, Error> {
    let (program, finished) = (frame.program()?, frame.position.branch);
    let Some(parent) = program.branches[finished].parent else {
        return Ok(Next::End(Ending::Finished));
    };
    close(frame)?;
    let mut parent = frame.at(parent);
    let fork = &program.code[parent.thread()?.pc];
    let Op::Fork { branches, is_race, winner } = &fork.op else { return Ok(Next::Stop) };
    if *is_race {
        let place = branches.iter().position(|&branch| branch == finished).unwrap_or_default();
        parent.set_local(*winner, place as f64 + 1.0)?;
        branches.iter().try_for_each(|&loser| close(&mut parent.at(loser)))?;
    }
    let threads = &parent.run()?.threads;
    let are_done = branches.iter().all(|&branch| threads[branch].status == Status::Idle);
    if are_done && parent.thread()?.status == Status::Joining {
        wake::continue_at(&mut parent, fork.jump)?;
    }
    Ok(Next::Stop)
}
