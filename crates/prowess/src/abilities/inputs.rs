use super::state::Run;
use crate::ActorRef;
use crate::formula::{Inputs, Party, Read, Variable};

/// What an ability's formulas are evaluated against. The run may not have started yet.
#[derive(Clone, Copy)]
pub(super) struct RunInputs<'a> {
    pub(super) owner: ActorRef<'a>,
    pub(super) run: &'a Run,
}

impl RunInputs<'_> {
    fn targets(&self) -> &[crate::Target] {
        if self.run.is_preview { self.owner.chosen_targets() } else { &self.run.targets }
    }

    /// `target` is the first actor among the run's targets. With none, its values read as 0.
    pub(super) fn read_live(&self, read: &Read) -> f64 {
        let world = self.owner.view;
        let actor = match read.party {
            Party::Source => Some(self.owner),
            Party::Target => {
                let first = self.targets().iter().find_map(crate::Target::actor);
                first.and_then(|id| world.actor(id).ok()).map(ActorRef::owner_or_self)
            }
        };
        actor.map_or(0.0, |actor| actor.state().probe(world.content, &read.probe))
    }
}

impl Inputs for RunInputs<'_> {
    fn read(&self, read: &Read) -> f64 {
        let captured = read.capture.and_then(|at| self.run.captures.get(at));
        captured.copied().unwrap_or_else(|| self.read_live(read))
    }

    fn variable(&self, variable: Variable) -> f64 {
        let run = self.run;
        match variable {
            Variable::Level => run.level,
            Variable::Stacks => 1.0,
            Variable::Local(at) => run.locals.get(at).copied().unwrap_or(f64::NAN),
            Variable::EventMagnitude
            | Variable::EventRequested
            | Variable::EventAbsorbed
            | Variable::EventApplied => run.event.numbers().variable(variable),
            Variable::TargetCount => self.targets().len() as f64,
            Variable::Elapsed => (self.owner.own_time() - run.started_at).seconds(),
            Variable::Temporary(_) => f64::NAN,
        }
    }
}
