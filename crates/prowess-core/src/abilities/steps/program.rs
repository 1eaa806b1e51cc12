use std::ops::Range;
use std::sync::Arc;

use super::AnyStep;
use super::action::{Action, Apply};
use super::intervene::Pending;
use super::spawn::Spawn;
use super::until::{Confirmation, EffectMoment, Until, Wait};
use crate::abilities::state::{Run, Status, Thread};
use crate::abilities::{Ending, Interests, Only};
use crate::content::Spanned;
use crate::formula::{Expr, List, ListSource, Name};
use crate::ids::{AbilityId, MontageId};
use crate::tags::TagSet;

/// The local that tells clean-up steps whether the ability was cancelled.
pub(in crate::abilities) const CANCELLED: usize = 0;

pub(super) enum Op {
    Act(Action),
    Registered(Arc<dyn AnyStep>),
    /// Jumps once the wait is met. If it times out or is interrupted, it falls through instead.
    Wait(Wait),
    Jump,
    JumpUnless(Expr),
    /// Moves the first item of one list into another, or jumps if there is none.
    Next {
        from: Name,
        into: Name,
    },
    /// Replaces the run's targets.
    Aim(List),
    /// Jumps back to the start of a loop.
    Loop,
    /// Starts branches, and jumps once all have finished or, in a race, one has.
    Fork {
        branches: Vec<usize>,
        is_race: bool,
        winner: Option<usize>,
    },
    /// Ends a branch, or a list of clean-up steps.
    Finish,
    End(Ending),
}

pub(super) struct Instruction {
    pub(super) op: Op,
    pub(super) jump: usize,
    /// The local that gets a draw first, for `random`.
    pub(super) draw: Option<usize>,
}

/// A list of steps that runs beside others. Branch 0 is the ability's own.
#[derive(Default)]
pub(super) struct Branch {
    pub(super) start: usize,
    pub(super) parent: Option<usize>,
    /// Itself and all the branches inside it.
    pub(super) family: Range<usize>,
    /// Held for as long as it runs.
    pub(super) tags: TagSet,
    pub(super) cues: TagSet,
    pub(super) clean_up: Option<usize>,
    /// Its `for_each` steps that narrow the targets, inner ones first: their instructions, and the
    /// lists that hold the item and the earlier targets.
    pub(super) narrowings: Vec<(Range<usize>, [Name; 2])>,
}

/// An ability's steps, flattened so that a position in them is one number.
#[derive(Default)]
pub(crate) struct Program {
    pub(super) code: Vec<Instruction>,
    pub(super) branches: Vec<Branch>,
    pub(super) locals: Vec<String>,
    pub(super) outline: super::traced::Outline,
    /// Both are [`Op::Registered`].
    pub(super) has_game_step: bool,
    pub(super) has_flight: bool,
}

impl Program {
    /// Gives a blank run its threads and locals.
    pub(in crate::abilities) fn allot(&self, run: &mut Run) {
        run.locals.resize(self.locals.len(), 0.0);
        for _ in &self.branches {
            run.threads.push_blank();
        }
    }

    /// Whether a run from outside can be interpreted without a further check.
    pub(in crate::abilities) fn fits(&self, threads: &[Thread], locals: &[f64]) -> bool {
        locals.len() == self.locals.len()
            && threads.len() == self.branches.len()
            && threads
                .iter()
                .all(|thread| thread.pc < self.code.len() && thread.status != Status::Ready)
    }

    pub(in crate::abilities) fn local(&self, name: &str) -> Option<usize> {
        self.locals.iter().position(|local| local == name && !name.is_empty())
    }

    /// Whether the first step that deals with targets acts on those that the run began with, rather
    /// than find its own, as a registered one may. `None` if there is no such step.
    pub(in crate::abilities) fn uses_first_targets(&self) -> Option<bool> {
        self.code.iter().find_map(|step| match &step.op {
            Op::Act(action) => action.acts_on_targets().then_some(true),
            Op::Wait(wait) => match &wait.until {
                Until::Targets { search, confirm: Confirmation::Instant } => Some(search.goes_on()),
                Until::Targets { .. }
                | Until::Overlap { .. }
                | Until::Effect { until: EffectMoment::Dealt, .. } => Some(false),
                _ => None,
            },
            Op::Registered(_) => Some(false),
            _ => None,
        })
    }

    /// The events that its steps can wait for.
    pub(in crate::abilities) fn interests(&self) -> Interests {
        self.code.iter().fold(Interests::NONE, |all, step| match &step.op {
            Op::Wait(wait) => all | wait.until.interests(),
            Op::Registered(_) => all | Interests::GAMEPLAY_EVENTS,
            _ => all,
        })
    }

    pub(crate) fn watches_dealt_effects(&self) -> bool {
        self.code.iter().any(|instruction| {
            matches!(&instruction.op, Op::Wait(wait) if matches!(wait.until, Until::Effect { until: EffectMoment::Dealt, .. }))
        })
    }

    /// The montage sections that it names, each with its montage if the step says which.
    pub(crate) fn sections(&self) -> impl Iterator<Item = (Option<MontageId>, &Spanned<String>)> {
        self.code.iter().filter_map(|instruction| match &instruction.op {
            Op::Act(Action::MontageSection { section: name }) => Some((None, name)),
            Op::Wait(Wait { until: Until::Montage { play }, .. }) => {
                Some((Some(play.montage), play.section.as_ref()?))
            }
            _ => None,
        })
    }

    /// Whether any step could spend `part`. There is no telling what a registered one does.
    pub(in crate::abilities) fn may_commit(&self, part: Only) -> bool {
        let commits = |action: &Action| matches!(action, Action::Commit { only } if only.is_none_or(|it| it == part));
        self.has_game_step || self.actions().any(commits)
    }

    fn actions(&self) -> impl Iterator<Item = &Action> {
        self.code
            .iter()
            .filter_map(|step| if let Op::Act(action) = &step.op { Some(action) } else { None })
    }

    pub(in crate::abilities) fn has_commit(&self) -> bool {
        self.actions().any(|action| matches!(action, Action::Commit { .. }))
    }

    pub(in crate::abilities) fn waits_for_press(&self) -> bool {
        self.code
            .iter()
            .any(|step| matches!(&step.op, Op::Wait(Wait { until: Until::Press { .. }, .. })))
    }

    /// Whether it scales an effect or a cast, which adjusts their magnitude.
    pub(crate) fn scales(&self) -> bool {
        self.actions().any(
            |action| matches!(action, Action::Scale { pending, .. } if *pending != Pending::Hit),
        )
    }

    pub(crate) fn casts_with_params(&self) -> impl Iterator<Item = AbilityId> {
        self.actions().filter_map(|action| match action {
            Action::Cast { step } if let ListSource::Ability(id) = step.ability.source => {
                (!step.params.is_empty()).then_some(id)
            }
            _ => None,
        })
    }

    /// The parameters that its `cast` and `spawn` steps give.
    pub(crate) fn handed_params(&self) -> impl Iterator<Item = &crate::formula::Given> {
        self.actions().flat_map(|action| match action {
            Action::Cast { step } => &step.params[..],
            Action::Spawn { step } => &step.params[..],
            _ => &[],
        })
    }

    pub(crate) fn applications(&self) -> impl Iterator<Item = &Apply> {
        self.actions().filter_map(|action| match action {
            Action::Apply { step } => Some(&**step),
            _ => None,
        })
    }

    /// The values that its `change_effect` steps give to variables.
    pub(crate) fn changed_variables(&self) -> impl Iterator<Item = &crate::formula::Given> {
        self.actions().flat_map(|action| match action {
            Action::ChangeEffect { variables, .. } => &variables[..],
            _ => &[],
        })
    }

    /// Whether a `transfer` step could take the effect from another actor.
    pub(crate) fn may_take(&self, content: &crate::Content, effect: crate::EffectId) -> bool {
        self.actions().any(|action| {
            matches!(action, Action::Transfer { pick, from, .. } if pick.may_reach(from, content, effect))
        })
    }

    pub(crate) fn has_cast(&self) -> bool {
        self.actions().any(|action| matches!(action, Action::Cast { .. }))
    }

    pub(crate) fn has_transfer(&self) -> bool {
        self.actions().any(|action| matches!(action, Action::Transfer { .. }))
    }

    pub(crate) fn spawns(&self) -> impl Iterator<Item = &Spawn> {
        self.actions().filter_map(|action| match action {
            Action::Spawn { step } => Some(&**step),
            _ => None,
        })
    }

    pub(in crate::abilities) fn changes_state(&self) -> bool {
        self.has_flight || self.actions().any(Action::changes_state)
    }
}
