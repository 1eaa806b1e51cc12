//! Taking a branch's steps until it waits, ends, or has caused something that must settle first.

use super::program::{Instruction, Op, Program};
use super::{branch, perform, registered, wake};
use crate::abilities::end::end;
use crate::abilities::state::{Position, Run, Status, Thread};
use crate::abilities::{Activation, Ending, RunRef};
use crate::events::{Culprit, Fault};
use crate::formula::Expr;
use crate::ids::{RunKey, Serial};
use crate::sim::{Sim, Slot, Task};
use crate::{AbilityId, ActorId, Error, limits};

/// Where a branch goes after an instruction.
pub(super) enum Next {
    Goto(usize),
    /// It waits, or has finished.
    Stop,
    End(Ending),
}

/// The branch whose step is being taken. Any change may end its run, so it is looked up each time.
pub(super) struct Frame<'s, 'w> {
    pub(super) sim: &'s mut Sim<'w>,
    pub(super) slot: Slot,
    pub(super) position: Position,
}

impl<'w> Frame<'_, 'w> {
    #[inline(always)]
    pub(super) fn view(&self) -> Result<RunRef<'_>, Error> {
        let owner = self.sim.view().at(self.slot);
        let run = owner.state().abilities.written().and_then(|own| own.run(self.position.run));
        Ok(RunRef { owner, run: run.ok_or(Error::NotRunning)? })
    }

    #[inline(always)]
    pub(super) fn run(&self) -> Result<&Run, Error> {
        Ok(self.view()?.run)
    }

    #[inline(always)]
    pub(super) fn run_mut(&mut self) -> Result<&mut Run, Error> {
        let abilities = self.sim.edit(self.slot).abilities.written_mut();
        abilities.and_then(|own| own.run_mut(self.position.run)).ok_or(Error::NotRunning)
    }

    #[inline(always)]
    pub(super) fn thread(&mut self) -> Result<&mut Thread, Error> {
        let abilities = self.sim.edit(self.slot).abilities.written_mut();
        abilities.and_then(|own| own.thread_mut(self.position)).ok_or(Error::NotRunning)
    }

    #[inline(always)]
    pub(super) fn program(&self) -> Result<&'w Program, Error> {
        Ok(&self.sim.content.abilities[self.run()?.ability].program)
    }

    pub(super) fn is_passive(&self) -> Result<bool, Error> {
        Ok(self.sim.content.abilities[self.run()?.ability].activation == Activation::Spawn)
    }

    pub(super) fn own_time(&self) -> crate::Time {
        self.sim.view().at(self.slot).own_time()
    }

    pub(super) fn value(&self, formula: &Expr) -> Result<f64, Error> {
        formula.value(&self.view()?.inputs(None))
    }

    pub(super) fn optional(&self, formula: &Option<Expr>) -> Result<Option<f64>, Error> {
        formula.as_ref().map(|formula| self.value(formula)).transpose()
    }

    pub(super) fn set_local(&mut self, local: Option<usize>, value: f64) -> Result<(), Error> {
        if let Some(local) = local {
            self.run_mut()?.locals[local] = crate::error::finite(value)?;
        }
        Ok(())
    }

    pub(super) fn at(&mut self, branch: usize) -> Frame<'_, 'w> {
        Frame { sim: self.sim, slot: self.slot, position: Position { branch, ..self.position } }
    }

    /// Takes one step. A failure is reported, and cancels the ability.
    #[inline(always)]
    fn take(&mut self, ability: AbilityId, program: &Program, pc: usize) -> Next {
        if !self.sim.spend(self.slot, Some(Culprit::Ability(ability))) {
            return Next::End(Ending::Cancelled);
        }
        let next = if self.sim.rt.tracing.steps {
            self.execute_traced(program, pc)
        } else {
            self.execute(&program.code[pc], pc)
        };
        let fault = match next {
            Ok(next) => return next,
            Err(Error::NotRunning) if self.run().is_err() => return Next::Stop,
            Err(Error::NotFinite) => Fault::AbilityNotFinite(ability),
            Err(error @ Error::MissingParam(_)) => Fault::Rule(error),
            Err(error) => Fault::Step(ability, error),
        };
        self.sim.fault_in(self.slot, Some(Culprit::Ability(ability)), fault);
        Next::End(Ending::Cancelled)
    }

    #[inline(always)]
    pub(super) fn execute(
        &mut self,
        Instruction { op, jump, draw }: &Instruction,
        pc: usize,
    ) -> Result<Next, Error> {
        if draw.is_some() {
            let number = self.sim.draw(self.slot);
            self.set_local(*draw, number)?;
        }
        let goto = |jumps: bool| Next::Goto(if jumps { *jump } else { pc + 1 });
        Ok(match op {
            Op::Act(action) if perform::perform(self, action)? => goto(true),
            Op::Act(_) => Next::End(Ending::Cancelled),
            Op::Registered(step) => registered::run(self, &**step, *jump)?,
            Op::Wait(wait) => wake::begin(self, wait)?.map_or(Next::Stop, goto),
            Op::Jump => goto(true),
            Op::JumpUnless(test) => goto(self.value(test)? == 0.0),
            Op::Next { from, into } => {
                let bindings = &mut self.run_mut()?.bindings;
                let next = bindings.pop_front(*from);
                let is_done = next.is_none();
                bindings.set(*into, next);
                goto(is_done)
            }
            Op::Aim(list) => {
                let targets = list.items(&self.view()?.inputs(None))?;
                self.run_mut()?.aim_at_items(&targets);
                goto(true)
            }
            Op::Loop => {
                let cause = self.sim.rt.origin.cause;
                self.thread()?.cause = cause;
                let run = self.run_mut()?;
                run.laps = run.laps.saturating_add(1);
                if run.laps <= limits::LAPS_WITHOUT_WAIT {
                    return Ok(goto(true));
                }
                let fault = Fault::EndlessLoop(run.ability);
                self.sim.fault_on(self.slot, fault);
                Next::End(Ending::Cancelled)
            }
            Op::Fork { branches, .. } => branch::fork(self, branches)?,
            Op::Finish => branch::finish(self)?,
            Op::End(ending) => Next::End(*ending),
        })
    }

    /// Who gets the credit for what the steps do: a handler acts for its effect's source.
    pub(super) fn author(&self) -> Result<ActorId, Error> {
        let RunRef { owner, run } = self.view()?;
        Ok(run
            .handling
            .written()
            .and_then(|it| it.spec.instigator())
            .unwrap_or_else(|| owner.credited()))
    }

    /// Runs the steps from `start` on as [`clean_up`](Self::clean_up) does, within the limit on nesting.
    pub(super) fn run_block(&mut self, start: usize) -> Result<(), Error> {
        let (program, culprit) = (self.program()?, Culprit::Ability(self.run()?.ability));
        let Self { slot, position, .. } = *self;
        self.sim
            .nested(slot, culprit, |sim| Frame { sim, slot, position }.clean_up(program, start));
        Ok(())
    }

    /// Runs clean-up steps to their end. They cannot wait, and nothing settles between them.
    fn clean_up(&mut self, program: &Program, mut pc: usize) {
        let outer = self.sim.rt.origin.cause;
        let mut cause = outer;
        let Ok(run) = self.run_mut() else { return };
        let ability = run.ability;
        run.laps = 0;
        while !matches!(program.code[pc].op, Op::Finish) && self.run().is_ok() {
            self.sim.rt.origin.cause = cause.then(pc as u64);
            let Next::Goto(next) = self.take(ability, program, pc) else { break };
            // Each lap of a loop has causes of its own.
            cause = if next <= pc { self.sim.rt.origin.cause } else { cause };
            pc = next;
        }
        self.sim.rt.origin.cause = outer;
    }
}

/// Runs a handler's steps to their end. Meanwhile its run is among the actor's, but not active.
pub(crate) fn run_at_once(sim: &mut Sim<'_>, slot: Slot, run: &mut Box<Run>) {
    let key = RunKey { grant: Serial::default(), number: Serial(sim.rt.work.nesting.into()) };
    (run.key, run.is_ending) = (key, true);
    sim.content.abilities[run.ability].program.allot(run);
    std::mem::swap(sim.edit(slot).abilities.edit().runs.push_spare(), run);
    let _it_is_there = Frame { sim, slot, position: Position { run: key, branch: 0 } }.run_block(0);
    let runs = &mut sim.edit(slot).abilities.edit().runs;
    if let Some(at) = runs.iter().position(|other| other.key == key) {
        std::mem::swap(&mut runs[at], run);
        runs.remove(at);
    }
}

pub(crate) fn resume(sim: &mut Sim<'_>, slot: Slot, position: Position) {
    let mut frame = Frame { sim, slot, position };
    let Ok(ability) = frame.run().map(|run| run.ability) else { return };
    let def = &frame.sim.content.abilities[ability];
    let owner = frame.sim.id(slot);
    def.net.mark(&mut frame.sim.rt.origin, Some(owner));
    let mut next = None;
    // A step may have stopped this very branch.
    while let Ok(thread @ Thread { status: Status::Ready, .. }) = frame.thread() {
        thread.pc = next.unwrap_or(thread.pc);
        let (pc, cause) = (thread.pc, thread.cause);
        if frame.sim.has_reactions() {
            return frame.sim.queue_task(slot, Task::Resume(position));
        }
        frame.sim.rt.origin.cause = cause.then(pc as u64);
        match frame.take(ability, &def.program, pc) {
            Next::Goto(pc) => next = Some(pc),
            Next::Stop if def.program.branches.len() == 1 => return,
            Next::Stop => return wake::notify_progress(frame.sim, slot, position.run),
            Next::End(ending) => return end(frame.sim, slot, position.run, ending),
        }
    }
}
