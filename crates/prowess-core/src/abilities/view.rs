use super::activate::{ActivationMode, BadTargets};
use super::check::Checker;
use super::def::Cooldown;
use super::state::{Granted, Status};
use super::{AbilityDef, Activation, Group, Reason, Refusal, Run, Which};
use crate::clocks::whole_turns;
use crate::effects::Spec;
use crate::events::EffectContext;
use crate::formula::{Inputs, Site};
use crate::ids::{AbilityHandle, AbilityId, ObjectId};
use crate::tags::TagSet;
use crate::{ActorRef, Tag, Target, Time};

/// One ability that an actor has been granted, to read.
#[derive(Clone, Copy)]
pub struct AbilityRef<'w> {
    pub(crate) owner: ActorRef<'w>,
    pub(crate) grant: &'w Granted,
}
brief_debug!(AbilityRef<'_>, |it| handle: it.handle(), id: it.id(), level: it.level());

impl<'w> AbilityRef<'w> {
    /// Names the grant in later calls.
    pub fn handle(self) -> AbilityHandle {
        AbilityHandle { actor: self.owner.id(), serial: self.grant.serial }
    }

    /// Its definition.
    pub fn id(self) -> AbilityId {
        self.grant.ability
    }

    /// Its level.
    pub fn level(self) -> f64 {
        self.grant.level
    }

    /// The input that it is bound to.
    pub fn input(self) -> Option<Tag> {
        self.grant.input
    }

    /// What it came from.
    pub fn source_object(self) -> Option<ObjectId> {
        self.grant.source_object
    }

    /// The tags that identify it.
    pub fn tags(self) -> &'w TagSet {
        &self.def().tags
    }

    /// What starts it.
    pub fn activation(self) -> Activation {
        self.def().activation
    }

    /// Whether it is running.
    pub fn is_active(self) -> bool {
        self.runs().next().is_some()
    }

    /// Its running instances, oldest first.
    pub fn runs(self) -> impl Iterator<Item = RunRef<'w>> {
        let own =
            self.owner.state().abilities.active().filter(move |r| r.key.grant == self.grant.serial);
        own.map(move |run| RunRef { owner: self.owner, run })
    }

    /// Makes the checks that [`activate`](crate::ActorMut::activate) would, and changes nothing.
    pub fn can_activate(self) -> Result<(), Refusal> {
        if self.grant.is_leaving {
            return Err(Refusal::new(self.owner.view.content, Reason::NotGranted));
        }
        let (run, aimed) = self.draft(ActivationMode::Game, None);
        Checker::new(self.owner, &run).may_start(ActivationMode::Game, aimed)
    }

    /// Whether its `targeting` lets input aim it at `targets`, as for a cursor or a reticle. It makes
    /// none of the other checks.
    pub fn can_target(self, targets: &[Target]) -> Result<(), Refusal> {
        self.draft(ActivationMode::Input, Some(targets)).1.map_err(|bad| {
            let reason = match bad {
                BadTargets::Refused(reason) => reason,
                BadTargets::Failed(_) => Reason::OutOfRange,
            };
            Refusal::new(self.owner.view.content, reason)
        })
    }

    /// The time until its next charge comes back, or until the last effect with one of its
    /// cooldown tags ends, whichever is longer. It is zero if there is neither, and [`Time::NEVER`]
    /// if one of them is infinite or counts [turns](Self::cooldown_turns).
    pub fn cooldown_remaining(self) -> Time {
        self.cooldown().map_or(Time::ZERO, |cooldown| cooldown.remaining(self.owner, false))
    }

    /// Like [`cooldown_remaining`](Self::cooldown_remaining), if its cooldown counts turns. It is
    /// [`u32::MAX`] while something that does not count turns holds it back.
    pub fn cooldown_turns(self) -> Option<u32> {
        let cooldown = self.cooldown().filter(|cooldown| cooldown.counts_turns())?;
        Some(whole_turns(cooldown.remaining(self.owner, true)))
    }

    /// How many times it can commit before it must wait, if it has a cooldown.
    pub fn charges(self) -> Option<u32> {
        self.cooldown().map(|cooldown| cooldown.charges_left(self.owner))
    }

    /// How many charges it has when none is spent, if it has a cooldown.
    pub fn max_charges(self) -> Option<u32> {
        self.cooldown().map(|cooldown| cooldown.max_charges(self.owner))
    }

    /// The seconds or turns until its next charge, for a formula.
    pub(crate) fn cooldown_left(self) -> f64 {
        self.cooldown().map_or(0.0, |own| own.remaining(self.owner, own.counts_turns()).seconds())
    }

    pub(crate) fn last_cast(self) -> Option<Time> {
        self.grant.last_cast(self.def())
    }

    fn cooldown(self) -> Option<&'w Cooldown> {
        self.def().cooldown.as_ref()
    }

    pub(crate) fn def(self) -> &'w AbilityDef {
        &self.owner.view.content.abilities[self.grant.ability]
    }
}

/// One running instance of an ability, to read.
#[derive(Clone, Copy)]
pub struct RunRef<'w> {
    pub(crate) owner: ActorRef<'w>,
    pub(crate) run: &'w Run,
}
brief_debug!(RunRef<'_>, |it| elapsed: it.elapsed(), targets: it.targets());

impl<'w> RunRef<'w> {
    /// For its formulas, in which `target` is `recipient` or else its first target.
    #[inline]
    pub(crate) fn inputs(self, recipient: Option<&'w Target>) -> Inputs<'w> {
        Inputs::new(self.owner, Site::Run { run: self.run, recipient })
    }
    /// How much of its owner's own time has passed since it started.
    pub fn elapsed(self) -> Time {
        self.owner.own_time() - self.run.started_at
    }

    /// How far its first timed wait has come, from 0 to 1, as for a cast bar.
    pub fn progress(self) -> Option<f64> {
        self.run.threads.iter().find_map(|thread| {
            let (since, due) = thread.since.zip(thread.due)?;
            let waited = self.owner.reading(thread.timebase) - since;
            Some((waited.seconds() / (due - since).seconds()).clamp(0.0, 1.0))
        })
    }

    /// How far the montage that it is waiting for has come.
    pub(crate) fn montage_progress(self) -> Option<f64> {
        self.run.threads.iter().find(|thread| matches!(thread.status, Status::Watching(_)))?;
        let montage = self.owner.montage()?;
        let length = self.owner.view.content.montage_length(montage.id())?;
        Some((montage.position().seconds() / length.seconds()).clamp(0.0, 1.0))
    }

    /// Gives a spec the run's context, parameters and adjustments.
    pub(crate) fn complete(self, spec: &mut Spec, recipient: Option<&'w Target>) {
        self.describe(spec.context_mut());
        spec.take_params(&self.inputs(recipient));
        if !self.run.adjustments.is_empty() {
            spec.extra_mut().from_ability.then(self.run.handed_on(self.owner.view.content));
        }
    }

    /// A handler goes on from the ability that made its effect.
    #[inline]
    pub(super) fn describe(self, context: &mut EffectContext) {
        let Self { owner, run } = self;
        (context.instigator, context.causer) = (Some(owner.credited()), owner.avatar());
        let own = Some((run.ability, run.level));
        context.ability =
            run.handling.written().map_or(own, |handling| handling.spec.context().ability);
        context.source_object = run.source_object;
    }

    /// The level that it started at.
    pub fn level(self) -> f64 {
        self.run.level
    }

    /// What its grant came from.
    pub fn source_object(self) -> Option<ObjectId> {
        self.run.source_object
    }

    /// The group that it is in now.
    pub fn group(self) -> Group {
        self.run.group
    }

    /// What it is aimed at.
    pub fn targets(self) -> &'w [Target] {
        &self.run.targets
    }

    /// The gameplay event that triggered it, or that it last waited for.
    pub fn event(self) -> Option<&'w crate::GameplayEvent> {
        Some(&*self.run.event).filter(|event| event.tag.is_some())
    }

    /// The value of one of its locals.
    pub fn local(self, name: &str) -> Option<f64> {
        let program = &self.owner.view.content.abilities[self.run.ability].program;
        self.run.locals.get(program.local(name)?).copied()
    }
}

/// # Abilities
impl<'w> ActorRef<'w> {
    /// The actor's abilities, oldest grant first.
    pub fn abilities(self) -> impl Iterator<Item = AbilityRef<'w>> {
        self.state().abilities.grants.iter().map(move |grant| AbilityRef { owner: self, grant })
    }

    /// The oldest ability that `which` picks.
    pub fn ability(self, which: impl Into<Which>) -> Option<AbilityRef<'w>> {
        let which = which.into();
        self.abilities().find(|&ability| which.picks(ability))
    }

    /// Whether any ability that `which` picks is running.
    pub fn is_active(self, which: impl Into<Which>) -> bool {
        let which = which.into();
        self.abilities().any(|ability| which.picks(ability) && ability.is_active())
    }
}
