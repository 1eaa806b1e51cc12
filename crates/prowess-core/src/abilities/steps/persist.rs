//! How far a run has come through its program, in a save.

use super::Program;
use super::program::Op;
use crate::abilities::state::{Status, Thread};
use crate::ids::Cause;
use crate::save::{Loader, Saver, Tree, format};
use crate::store::Packed;

impl Program {
    /// The steps at which a branch can stand between ticks. Counting only these keeps saves
    /// independent of how the rest is compiled.
    fn stops(&self) -> impl Iterator<Item = usize> {
        let can_wait = |op: &Op| matches!(op, Op::Wait(_) | Op::Registered(_) | Op::Fork { .. });
        (0..self.code.len()).filter(move |&pc| can_wait(&self.code[pc].op))
    }

    pub(in crate::abilities) fn save_locals(&self, values: &[f64]) -> Vec<(String, f64)> {
        self.locals.iter().cloned().zip(values.iter().copied()).collect()
    }

    /// Those that the save lacks are 0.
    pub(in crate::abilities) fn load_locals(&self, saved: &[(String, f64)]) -> Vec<f64> {
        let value = |(at, name): (usize, &String)| {
            let namesakes_before = self.locals[..at].iter().filter(|other| *other == name).count();
            let found = saved.iter().filter(|(other, _)| other == name).nth(namesakes_before);
            found.map_or(0.0, |&(_, value)| value)
        };
        self.locals.iter().enumerate().map(value).collect()
    }

    pub(in crate::abilities) fn save_thread(
        &self,
        thread: &Thread,
        saver: &Saver<'_>,
    ) -> format::Branch {
        let &Thread { status, pc, cause, since, due, timebase, ref memo } = thread;
        let until = match status {
            Status::Idle => None,
            // No branch is ready unless the world is in the middle of a change.
            Status::Ready | Status::Waiting => Some(format::Until::StepSays),
            Status::Joining => Some(format::Until::BranchesFinish),
            Status::Watching(play) => Some(format::Until::MontagePlay(play)),
            Status::Listening(tag) => Some(format::Until::Event(saver.name(tag))),
            Status::Ticking(after) => Some(format::Until::TickAfter(saver.moment(after))),
        };
        let wait = until.map(|until| format::Wait {
            step: self.stops().take_while(|&stop| stop < pc).count(),
            until,
            since: since.map(|since| saver.moment_on(timebase, since)),
            due: due.map(|due| saver.moment_on(timebase, due)),
            counts: timebase.into(),
            state: match &self.code[pc].op {
                Op::Registered(step) => saver.value(step.shape(), memo),
                _ => Tree::Null,
            },
        });
        format::Branch { cause: cause.to_bits(), wait }
    }

    pub(in crate::abilities) fn load_threads(
        &self,
        saved: &[format::Branch],
        loader: &mut Loader<'_>,
    ) -> Option<Vec<Thread>> {
        let fitting = Some(saved).filter(|saved| saved.len() == self.branches.len());
        fitting?.iter().map(|branch| self.load_thread(branch, loader)).collect()
    }

    fn load_thread(&self, saved: &format::Branch, loader: &mut Loader<'_>) -> Option<Thread> {
        let format::Branch { cause, wait } = saved;
        let cause = Cause::from_bits(*cause);
        let Some(format::Wait { step, until, since, due, counts, state }) = wait else {
            return Some(Thread { cause, ..Thread::default() });
        };
        let (pc, timebase) = (self.stops().nth(*step)?, (*counts).into());
        Some(Thread {
            status: match until {
                format::Until::StepSays => Status::Waiting,
                format::Until::BranchesFinish => Status::Joining,
                format::Until::MontagePlay(play) => Status::Watching(*play),
                format::Until::Event(tag) => Status::Listening(loader.find(tag)?),
                format::Until::TickAfter(after) => Status::Ticking(loader.moment(*after)),
            },
            pc,
            cause,
            since: since.map(|since| loader.moment_on(timebase, since)),
            due: due.map(|due| loader.due(timebase, due)),
            timebase,
            memo: match &self.code[pc].op {
                Op::Registered(step) => loader.value(step.shape(), state)?,
                _ => Packed::default(),
            },
        })
    }

    /// The threads of a run that is only there to be cancelled, which runs the ability's `on_end`.
    pub(in crate::abilities) fn threads_to_cancel(&self) -> Vec<Thread> {
        let mut threads = vec![Thread::default(); self.branches.len()];
        threads.iter_mut().take(1).for_each(|main| main.status = Status::Waiting);
        threads
    }
}
