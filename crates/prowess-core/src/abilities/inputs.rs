use super::state::Run;
use crate::formula::{Inputs, Party, Read, Variable};
use crate::{ActorId, ActorRef, TagSet, Target};

/// What an ability's formulas are evaluated against. The run may not have started yet.
#[derive(Clone, Copy)]
pub(super) struct RunInputs<'a> {
    pub(super) owner: ActorRef<'a>,
    pub(super) run: &'a Run,
    /// What `target` means, in place of the first actor among the run's targets.
    recipient: Option<&'a Target>,
}

impl<'a> RunInputs<'a> {
    pub(super) fn new(owner: ActorRef<'a>, run: &'a Run) -> Self {
        Self { owner, run, recipient: None }
    }

    pub(super) fn for_recipient(self, recipient: Option<&'a Target>) -> Self {
        Self { recipient, ..self }
    }

    fn target(&self) -> Option<ActorId> {
        self.recipient
            .map_or_else(|| self.run.targets.iter().find_map(Target::actor), Target::actor)
    }

    fn party(&self, party: Party) -> Option<ActorRef<'a>> {
        match party {
            Party::Source => Some(self.owner),
            Party::Target => {
                self.owner.view.actor(self.target()?).ok().map(ActorRef::owner_or_self)
            }
        }
    }

    /// With no target, its values read as 0.
    fn read_live(&self, read: &Read) -> f64 {
        let Some(actor) = self.party(read.party) else { return 0.0 };
        let (world, actor) = (self.owner.view, actor.state());
        let source_tags = (self.owner.tags(), &world.content.abilities[self.run.ability].tags);
        match self.party(Party::Target) {
            Some(target) => world.probe_for(actor, &read.probe, &source_tags, target.tags()),
            None => world.probe_for(actor, &read.probe, &source_tags, &TagSet::new()),
        }
    }

    fn snapshot(&self, read: &Read) -> Option<f64> {
        let at = read.capture?;
        if self.recipient.is_none() || read.party == Party::Source {
            return *self.run.captures.get(at)?;
        }
        let wanted = (self.target()?, at);
        let mut kept = self.run.target_captures.iter();
        kept.find(|&&(actor, at, _)| (actor, at) == wanted).map(|&(.., value)| value)
    }
}

/// Takes the snapshots of a run that is starting. What has no value yet is read live instead.
pub(super) fn take_snapshots(owner: ActorRef<'_>, run: &mut Run) {
    for (at, read) in owner.view.content.abilities[run.ability].captures.iter().enumerate() {
        let take = |inputs: RunInputs<'_>| crate::error::finite(inputs.read_live(read)).ok();
        run.captures.push(take(RunInputs::new(owner, run)));
        for place in (0..run.targets.len()).filter(|_| read.party == Party::Target) {
            let target = &run.targets[place];
            let value = take(RunInputs::new(owner, run).for_recipient(Some(target)));
            run.target_captures
                .extend(target.actor().zip(value).map(|(id, value)| (id, at, value)));
        }
    }
}

impl Inputs for RunInputs<'_> {
    fn read(&self, read: &Read) -> f64 {
        self.snapshot(read).unwrap_or_else(|| self.read_live(read))
    }

    fn lacking(&self, read: &Read) -> Option<ActorId> {
        self.owner.view.lacking(self.party(read.party)?.state(), &read.probe)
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
            Variable::TargetCount => run.targets.len() as f64,
            Variable::Elapsed => (self.owner.own_time() - run.started_at).seconds(),
            Variable::Temporary(_) => f64::NAN,
        }
    }
}
