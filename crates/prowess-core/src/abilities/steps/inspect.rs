//! Questions about a run that only its program can answer.

use super::Program;
use super::program::Op;
use super::until::{Confirmation, Until, Wait};
use crate::abilities::state::{Run, Status};
use crate::{Tag, Time};

impl Program {
    /// The tags, and the cues, that the run's open branches hold.
    pub(in crate::abilities) fn holdings<'a>(
        &'a self,
        run: &'a Run,
    ) -> impl Iterator<Item = (&'a [Tag], &'a [Tag])> {
        let branches = self.branches.iter().zip(run.threads.iter());
        let open = branches.filter(|(_, thread)| thread.status != Status::Idle);
        open.map(|(branch, _)| (&branch.tags[..], &branch.cues[..]))
    }

    /// Every tag and cue that any of its branches holds.
    pub(in crate::abilities) fn held_tags(&self) -> impl Iterator<Item = Tag> {
        self.branches.iter().flat_map(|branch| branch.tags.iter().chain(&*branch.cues)).copied()
    }

    /// Since when the run has been waiting for input with no time limit of its own, if it is.
    pub(in crate::abilities) fn awaits_input_since(&self, run: &Run) -> Option<Time> {
        let needs_input = |until: &Until| {
            matches!(
                until,
                Until::Press { .. }
                    | Until::Release {}
                    | Until::Confirm {}
                    | Until::Cancel {}
                    | Until::Targets { confirm: Confirmation::Input, .. }
            )
        };
        let waiting = run.threads.iter().filter(|thread| {
            thread.status == Status::Waiting
                && thread.due.is_none()
                && matches!(&self.code[thread.pc].op, Op::Wait(Wait { until, .. }) if needs_input(until))
        });
        waiting.filter_map(|thread| thread.since).min()
    }
}
