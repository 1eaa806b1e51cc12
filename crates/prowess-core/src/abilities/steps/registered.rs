//! Steps that a game writes in Rust.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::interpret::{Frame, Next};
use super::{perform, wake};

use crate::abilities::state::{Position, Status};
use crate::abilities::{Ending, RunRef};
use crate::clocks::Timebase;
use crate::events::{Culprit, Fault};
use crate::save::Shape;
use crate::sim::{Sim, Slot};
use crate::store::{EncodeError, Packed};
use crate::{ActorMut, ActorRef, EffectId, Error, Formula, Spec, Tag, Target, Time};

/// What happens after a [`Step`] has run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Flow {
    /// The ability goes on to its next step.
    Next,
    /// The step runs again after this much of its owner's own time.
    Wait(Time),
    /// The step runs again on the next tick, before input.
    WaitTick,
    /// The step runs again when the owner gets this gameplay event, or a descendant of it.
    WaitEvent(Tag),
    /// The ability ends.
    End(Ending),
}

/// A local of an ability, from [`Keys::local`](crate::Keys::local).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Local(pub(crate) usize);

impl crate::Keys<'_, '_> {
    /// The local of an ability that `key` names, if it is there, for a step to write its result to.
    pub fn local(&mut self, key: &'static str) -> Option<Local> {
        super::local(self, key).map(Local)
    }
}

/// A step of a game's own. The value itself holds the settings that it read from content.
pub trait Step: Send + Sync + 'static {
    /// What it remembers while it waits. It starts as the default, and is kept in every snapshot.
    type State: Default + Serialize + DeserializeOwned;

    /// Runs when the ability reaches the step, and again after each wait that it asks for.
    ///
    /// An error cancels the ability and is reported as a [`Fault`].
    fn run(&self, context: &mut StepContext<'_>, state: &mut Self::State) -> Result<Flow, Error>;

    /// Runs if the step is stopped while it waits, because its ability ends or it loses a race.
    #[expect(unused_variables, reason = "the names document the default's arguments")]
    fn stop(&self, context: &mut StepContext<'_>, state: Self::State) -> Result<(), Error> {
        Ok(())
    }
}

/// A [`Step`] whose state is bytes.
pub(crate) trait AnyStep: Send + Sync {
    fn run(
        &self,
        context: &mut StepContext<'_>,
        memo: &mut Packed,
        is_resumed: bool,
    ) -> Result<Flow, Error>;
    fn stop(&self, context: &mut StepContext<'_>, memo: &Packed);
    fn shape(&self) -> Shape;
}

impl<S: Step> AnyStep for S {
    fn run(
        &self,
        context: &mut StepContext<'_>,
        memo: &mut Packed,
        is_resumed: bool,
    ) -> Result<Flow, Error> {
        let mut state =
            if is_resumed { memo.read().ok_or(EncodeError::FAILED)? } else { S::State::default() };
        // A snapshot or a packet holds it as bytes, which nothing has looked into yet.
        crate::error::all_finite(&state)?;
        let flow = Step::run(self, context, &mut state)?;
        crate::error::storable(&state)?;
        memo.write(&state)?;
        Ok(flow)
    }

    fn stop(&self, context: &mut StepContext<'_>, memo: &Packed) {
        let state = memo.read().ok_or(Error::from(EncodeError::FAILED));
        if let Err(error) = state.and_then(|state| Step::stop(self, context, state)) {
            let run = context.sim.state(context.slot).abilities.run(context.position.run);
            let culprit = run.map(|run| Culprit::Ability(run.ability));
            context.sim.fault_in(context.slot, culprit, Fault::Rule(error));
        }
    }

    fn shape(&self) -> Shape {
        Shape::of::<S::State>()
    }
}

pub(super) fn run(
    frame: &mut Frame<'_, '_>,
    step: &dyn AnyStep,
    next: usize,
) -> Result<Next, Error> {
    let (now, own_time) = (frame.sim.rt.now, frame.own_time());
    let thread = frame.thread()?;
    // With `since` taken, a step that ends its own ability is not also told to stop.
    let (since, mut memo) = (thread.since.take(), std::mem::take(&mut thread.memo));
    let mut context = StepContext::new(frame.sim, frame.slot, frame.position);
    context.waited = since.map_or(Time::ZERO, |since| own_time - since);
    let flow = step.run(&mut context, &mut memo, since.is_some())?;
    let cause = frame.sim.rt.origin.cause;
    let thread = frame.thread()?;
    // Clean-up steps belong to no live branch, and cannot wait.
    let wait = match flow {
        Flow::Wait(time) => Some((Status::Waiting, Some(time))),
        Flow::WaitTick => Some((Status::Ticking(now), None)),
        Flow::WaitEvent(tag) => Some((Status::Listening(tag), None)),
        Flow::Next | Flow::End(_) => None,
    };
    thread.memo = memo;
    let Some((status, limit)) = wait.filter(|_| thread.status == Status::Ready) else {
        thread.memo.clear();
        return Ok(if let Flow::End(ending) = flow { Next::End(ending) } else { Next::Goto(next) });
    };
    (thread.since, thread.cause) = (since, cause);
    wake::suspend(frame, status, limit, Timebase::Own).and(Ok(Next::Stop))
}

/// What a [`Step`] or a [`Cost`](crate::Cost) works with.
pub struct StepContext<'a> {
    sim: Sim<'a>,
    slot: Slot,
    position: Position,
    waited: Time,
}
brief_debug!(StepContext<'_>, |it| handle: it.handle(), waited: it.waited);

impl<'a> StepContext<'a> {
    pub(in crate::abilities) fn new(sim: &'a mut Sim<'_>, slot: Slot, position: Position) -> Self {
        Self { sim: sim.reborrow(), slot, position, waited: Time::ZERO }
    }

    /// The ability's owner, to read.
    pub fn owner(&self) -> ActorRef<'_> {
        self.sim.view().at(self.slot)
    }

    /// The ability's owner, to command.
    pub fn owner_mut(&mut self) -> ActorMut<'_> {
        self.sim.actor_at(self.slot)
    }

    /// The rest of the world, to command.
    #[doc(alias = "sim")]
    pub fn world(&mut self) -> &mut Sim<'a> {
        &mut self.sim
    }

    /// The running ability. It fails once a command of the step's own has ended it.
    pub fn run(&self) -> Result<RunRef<'_>, Error> {
        let owner = self.owner();
        let run = owner.state().abilities.run(self.position.run).ok_or(Error::NotRunning)?;
        Ok(RunRef { owner, run })
    }

    /// How much of its owner's own time has passed since the ability reached this step.
    pub fn waited(&self) -> Time {
        self.waited
    }

    /// What the ability is aimed at. It is empty once a command of the step's own has ended it.
    pub fn targets(&self) -> &[Target] {
        self.run().map_or(&[], RunRef::targets)
    }

    /// A random number from 0 up to 1, from the owner's streams. A client that predicts the ability
    /// draws the same one.
    pub fn random(&mut self) -> f64 {
        self.sim.draw(self.slot)
    }

    /// Evaluates a formula that the step read from content.
    pub fn value(&self, formula: &Formula) -> Result<f64, Error> {
        formula.0.value(&self.run()?.inputs(None))
    }

    /// The same, for a step that acts on several targets: `target` in the formula is `recipient`.
    pub fn value_for(&self, formula: &Formula, recipient: &Target) -> Result<f64, Error> {
        formula.0.value(&self.run()?.inputs(Some(recipient)))
    }

    /// Sets a local, if the step was given one, for the formulas that follow.
    pub fn set_local(&mut self, local: impl Into<Option<Local>>, value: f64) -> Result<(), Error> {
        let Some(Local(at)) = local.into() else { return Ok(()) };
        let mut frame = self.frame();
        *frame.run_mut()?.locals.get_mut(at).ok_or(Error::ForeignId("local"))? =
            crate::error::finite(value)?;
        Ok(())
    }

    /// The definitions that the world runs on.
    pub fn content(&self) -> &'a crate::Content {
        self.sim.content
    }

    /// The grant that is running.
    pub fn handle(&self) -> crate::AbilityHandle {
        crate::AbilityHandle { actor: self.sim.id(self.slot), serial: self.position.run.grant }
    }

    /// Lends cue parameters with the ability's context and tags, for `work` to complete and send.
    pub fn with_cue<T>(
        &mut self,
        work: impl FnOnce(&mut Self, &mut crate::CueParams) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let mut params = perform::cue_params(&mut self.frame(), None)?;
        let result = work(self, &mut params);
        self.sim.rt.scratch.cues.give_back(params);
        result
    }

    /// Replaces the ability's targets, for the steps that follow.
    pub fn set_targets(&mut self, targets: &[Target]) -> Result<(), Error> {
        Target::validate_all(targets, self.sim.content)?;
        self.frame().run_mut().map(|run| run.aim_at(targets))
    }

    /// Lends a spec with the ability's owner, level and context, for `work` to complete and apply.
    pub fn with_spec<T>(
        &mut self,
        effect: EffectId,
        work: impl FnOnce(&mut Self, &mut Spec) -> Result<T, Error>,
    ) -> Result<T, Error> {
        self.sim.content.check(effect)?;
        let mut spec = perform::make_spec(&mut self.frame(), effect, None)?;
        let result = work(self, &mut spec);
        self.sim.rt.scratch.specs.give_back(spec);
        result
    }

    /// Calls `work` with a copy of each spec that the owner [carries](ActorRef::carried).
    pub fn for_each_carried(
        &mut self,
        mut work: impl FnMut(&mut Self, &mut Spec) -> Result<(), Error>,
    ) -> Result<(), Error> {
        for at in 0.. {
            let rt = &mut *self.sim.rt;
            let Some(spec) = rt.actors[self.slot].state.extras.carried.get(at) else { break };
            let mut spec = rt.scratch.specs.copy_of(spec);
            let result = work(self, &mut spec);
            self.sim.rt.scratch.specs.give_back(spec);
            result?;
        }
        Ok(())
    }

    pub(super) fn frame(&mut self) -> Frame<'_, 'a> {
        Frame { sim: &mut self.sim, slot: self.slot, position: self.position }
    }
}
