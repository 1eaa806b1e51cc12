//! Whether an ability may start, and paying for it.

use smallvec::SmallVec;

use super::activate::{ActivationMode, BadTargets};
use super::state::{Position, Run};
use super::{AbilityDef, Group, Instancing, Reason, Refusal, RunRef, StepContext, cooldown};
use crate::abilities::handlers::{self, On};
use crate::attributes::{self, Change, Op};
use crate::content::{Spanned, keywords};
use crate::events::{Culprit, EventKind, Fault};
use crate::formula::{Expr, Inputs, Name, Test};
use crate::ids::{AbilityHandle, AbilityId, AttributeId};
use crate::registry::Subject;
use crate::sim::{Sim, Slot};
use crate::tags::{Condition, HasTags};
use crate::{ActorRef, Content, Error, Tag, limits};

/// A game's own price for an ability, such as ammunition.
pub trait Cost: Send + Sync + 'static {
    /// Asked when the ability starts, and again when it commits.
    fn can_pay(&self, subject: &Subject<'_>) -> bool;

    /// Called when the ability commits, once every cost has agreed.
    fn pay(&self, context: &mut StepContext<'_>) -> Result<(), Error>;

    /// The tag that a [`Refusal`] by this cost carries.
    fn failure_tag(&self) -> Option<Tag> {
        None
    }
}

keywords! {
    /// One half of a commit.
    pub enum Only {
        /// Pays, and starts no cooldown.
        Cost = "cost",
        /// Starts the cooldown, and pays nothing.
        Cooldown = "cooldown",
    }
}

/// One check that failed, with what is needed to say more about it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Failed<'w> {
    Plain(Reason),
    /// A condition on the owner's tags.
    Requires(Reason, &'w Condition),
    /// A formula in the place of such a condition.
    RequiresFormula,
    Shortfall {
        attribute: AttributeId,
        needed: f64,
        available: f64,
    },
    /// A check or cost, with its place in its list and its failure tag.
    Registered(Reason, usize, Option<Tag>),
    NotFinite(Reason),
}

impl Failed<'_> {
    pub(super) fn refusal(self, content: &Content) -> Refusal {
        match self {
            Self::Plain(reason) | Self::Requires(reason, _) | Self::NotFinite(reason) => {
                Refusal::new(content, reason)
            }
            Self::RequiresFormula => Refusal::new(content, Reason::Check),
            Self::Shortfall { .. } => Refusal::new(content, Reason::Cost),
            Self::Registered(reason, _, tag) => Refusal::new(content, reason).with_tag(tag),
        }
    }
}

/// Is told of each failed check, and ends the checking by returning an error.
trait OnFailure<'w, E>: FnMut(Failed<'w>) -> Result<(), E> {
    fn unless(&mut self, passes: bool, reason: Reason) -> Result<(), E> {
        if passes { Ok(()) } else { self(Failed::Plain(reason)) }
    }
}

impl<'w, E, F: FnMut(Failed<'w>) -> Result<(), E>> OnFailure<'w, E> for F {}

type Amounts = SmallVec<[f64; 8]>;

pub(super) struct Checker<'w, 'r> {
    owner: ActorRef<'w>,
    run: &'r Run,
    def: &'w AbilityDef,
    /// Why a formula failed, which counts as a failed check and must be reported.
    pub(super) fault: Option<Error>,
}

impl<'w, 'r> Checker<'w, 'r> {
    pub(super) fn new(owner: ActorRef<'w>, run: &'r Run) -> Self {
        Self { owner, run, def: &owner.view.content.abilities[run.ability], fault: None }
    }

    fn inputs(&self) -> Inputs<'_> {
        RunRef { owner: self.owner, run: self.run }.inputs(None)
    }

    /// What the test fails by, if it does.
    fn unmet(&mut self, test: &'w Test, tags: &impl HasTags) -> Option<Failed<'w>> {
        if test.formula.is_none() {
            return unmet(&test.tags, tags).map(|reason| Failed::Requires(reason, &test.tags));
        }
        match self.noted(test.allows(tags, &self.inputs())) {
            Some(passes) => (!passes).then_some(Failed::RequiresFormula),
            None => Some(Failed::NotFinite(Reason::Check)),
        }
    }

    fn adjusted(&mut self, name: Name, formula: &Expr) -> Option<f64> {
        formula
            .unadjustable(self.owner.view.content)
            .or_else(|| self.noted(self.inputs().adjusted(name, formula)))
    }

    fn noted<T>(&mut self, value: Result<T, Error>) -> Option<T> {
        self.fault = self.fault.or(value.as_ref().err().copied());
        value.ok()
    }

    fn ask(&self, question: impl FnOnce(&Subject<'_>) -> bool) -> bool {
        let source_object = self.run.source_object;
        question(&Subject { actor: self.owner, source_object, inputs: self.inputs() })
    }

    fn refuse(&self) -> impl FnMut(Failed<'w>) -> Result<(), Refusal> + use<'w> {
        let content = self.owner.view.content;
        move |failed| Err(failed.refusal(content))
    }

    pub(super) fn may_start(
        &mut self,
        mode: ActivationMode,
        aimed: Result<(), BadTargets>,
    ) -> Result<(), Refusal> {
        self.check_all(mode, aimed, &mut self.refuse())
    }

    pub(super) fn check_all<E>(
        &mut self,
        mode: ActivationMode,
        aimed: Result<(), BadTargets>,
        fail: &mut impl FnMut(Failed<'w>) -> Result<(), E>,
    ) -> Result<(), E> {
        let Self { owner, run, def, .. } = *self;
        let (content, abilities) = (owner.view.content, &*owner.state().abilities);
        fail.unless(owner.avatar().is_some(), Reason::NoAvatar)?;
        let is_permitted = !mode.is_input()
            || abilities.grant(run.key.grant).is_some_and(|it| def.security(it).input_may_start());
        fail.unless(is_permitted && def.starts_here(owner), Reason::Networking)?;
        let is_leaving = owner.view.rt.actors[owner.slot].is_leaving;
        fail.unless(!abilities.is_inhibited && !is_leaving, Reason::Inhibited)?;
        fail.unless(self.has_charge(), Reason::Cooldown)?;
        self.cost(fail, drop)?;
        for rules in def.all_rules(abilities.table(content)) {
            self.unmet(&rules.requires, owner.tags()).map_or(Ok(()), &mut *fail)?;
        }
        if run.event.written().is_some_and(|event| event.tag.is_some()) {
            let of_source = self.unmet(&def.source_requires, &run.event.instigator_tags);
            let of_target = self.unmet(&def.target_requires, &run.event.target_tags);
            for failed in of_source.into_iter().chain(of_target) {
                fail(if let Failed::Requires(reason, _) = failed {
                    Failed::Plain(reason)
                } else {
                    failed
                })?;
            }
        }
        fail.unless(!self.is_blocked(), Reason::Blocked)?;
        fail.unless(!(mode.is_input() && owner.is_input_blocked()), Reason::InputBlocked)?;
        match aimed {
            Ok(()) => {}
            Err(BadTargets::Refused(reason)) => fail(Failed::Plain(reason))?,
            Err(BadTargets::Failed(error)) => {
                self.fault = Some(error);
                fail(Failed::NotFinite(Reason::OutOfRange))?;
            }
        }
        match def.only_if.as_ref().map_or(Some(1.0), |test| self.noted(test.value(&self.inputs())))
        {
            Some(test) => fail.unless(test != 0.0, Reason::Check)?,
            None => fail(Failed::NotFinite(Reason::Check))?,
        }
        for (place, check) in def.checks.iter().enumerate() {
            if !self.ask(|subject| check.passes(subject)) {
                fail(Failed::Registered(Reason::Check, place, check.failure_tag()))?;
            }
        }
        fail.unless(run.group == Group::Independent || !abilities.has_blocker(), Reason::Group)?;
        let is_single = def.instancing == Instancing::Single;
        fail.unless(!(is_single && abilities.is_active(run.key.grant)), Reason::Active)?;
        fail.unless(abilities.runs.len() < limits::RUNS_PER_ACTOR, Reason::Limit)
    }

    fn is_blocked(&self) -> bool {
        let (content, tags) = (self.owner.view.content, &self.def.tags);
        let mut effects = self.owner.state().effects.active();
        !tags.is_empty()
            && (blocking_abilities(self.owner, self.def).next().is_some()
                || effects.any(|held| tags.has_any(&content.effects[held.spec.effect].blocks)))
    }

    #[inline(always)]
    fn has_charge(&self) -> bool {
        self.run.is_free
            || self
                .def
                .cooldown
                .as_ref()
                .is_none_or(|cooldown| cooldown.charges_left(self.owner) > 0)
    }

    /// Gives `note` the amounts, in the order of the definition.
    #[inline(always)]
    fn cost<E>(
        &mut self,
        fail: &mut impl FnMut(Failed<'w>) -> Result<(), E>,
        mut note: impl FnMut(f64),
    ) -> Result<(), E> {
        if self.run.is_free {
            return Ok(());
        }
        for (Spanned { value: attribute, .. }, amount) in &self.def.cost {
            let reserved = self.owner.range(*attribute).min.max(0.0);
            let available = self.owner.attribute(*attribute).map_or(0.0, |held| held - reserved);
            let needed = amount
                .unadjustable(self.owner.view.content)
                .or_else(|| self.noted(self.inputs().cost(amount)));
            match needed {
                Some(needed) if needed <= 0.0 || needed <= available => note(needed),
                Some(needed) => {
                    fail(Failed::Shortfall { attribute: *attribute, needed, available })?
                }
                None => fail(Failed::NotFinite(Reason::Cost))?,
            }
        }
        for (place, cost) in self.def.custom_costs.iter().enumerate() {
            if !self.ask(|subject| cost.can_pay(subject)) {
                fail(Failed::Registered(Reason::Cost, place, cost.failure_tag()))?;
            }
        }
        Ok(())
    }

    /// The cooldown's length, unless it or a cost is refused. The costs go into `amounts`.
    fn price(&mut self, only: Option<Only>, amounts: &mut Amounts) -> Result<Option<f64>, Refusal> {
        let (fail, mut seconds) = (&mut self.refuse(), None);
        if let Some(cooldown) =
            self.def.cooldown.as_ref().filter(|_| only != Some(Only::Cost) && !self.run.is_free)
        {
            fail.unless(self.has_charge(), Reason::Cooldown)?;
            seconds = self.adjusted(Name::COOLDOWN, &cooldown.duration);
            fail.unless(seconds.is_some(), Reason::Cooldown)?;
        }
        if only != Some(Only::Cooldown) {
            self.cost(fail, |amount| amounts.push(amount))?;
        }
        Ok(seconds)
    }
}

fn unmet(condition: &Condition, tags: &impl HasTags) -> Option<Reason> {
    let reason =
        || if condition.lacks_required(tags) { Reason::TagsMissing } else { Reason::TagsBlocked };
    (!condition.allows(tags)).then(reason)
}

/// The running abilities whose `blocks` name one of `def`'s tags.
pub(super) fn blocking_abilities<'w>(
    owner: ActorRef<'w>,
    def: &'w AbilityDef,
) -> impl Iterator<Item = AbilityId> + 'w {
    let (content, abilities) = (owner.view.content, &*owner.state().abilities);
    abilities.active().map(|run| run.ability).filter(move |&running| {
        let mut rules = content.abilities[running].all_rules(abilities.table(content));
        rules.any(|rules| def.tags.has_any(&rules.blocks))
    })
}

/// Returns whether the ability may go on.
pub(super) fn commit(
    sim: &mut Sim<'_>,
    slot: Slot,
    position: Position,
    only: Option<Only>,
) -> bool {
    let Some(run) = sim.state(slot).abilities.run(position.run) else { return false };
    let (ability, def) = (run.ability, &sim.content.abilities[run.ability]);
    let mut checker = Checker::new(sim.view().at(slot), run);
    let (mut amounts, pays) = (Amounts::new(), only != Some(Only::Cooldown) && !run.is_free);
    let price = checker.price(only, &mut amounts);
    if let Some(error) = checker.fault {
        sim.formula_failed(slot, Fault::AbilityNotFinite(ability), error);
    }
    let seconds = match price {
        Ok(seconds) => seconds,
        Err(refusal) => {
            if sim.traces_refusal(false)
                && let Some(run) = sim.state(slot).abilities.run(position.run)
            {
                let was_checked = |reason| match reason {
                    Reason::Cost => pays,
                    Reason::Cooldown => only != Some(Only::Cost),
                    _ => false,
                };
                let (owner, attempt) = (sim.view().at(slot), (ActivationMode::Game, Ok(())));
                let traced = super::TracedRefusal::new(owner, run, attempt, was_checked);
                sim.rt.events.trace.refusals.push(traced);
            }
            sim.emit(slot, EventKind::CommitFailed { ability, refusal });
            super::activate::send_failure_cue(sim, slot, def, refusal);
            return false;
        }
    };
    if let Some((own, seconds)) = def.cooldown.as_ref().zip(seconds) {
        cooldown::start(sim, slot, own, seconds);
    }
    for ((attribute, _), amount) in def.cost.iter().zip(amounts.iter().copied()) {
        let change = Change { attribute: attribute.value, op: Op::Add, value: -amount, spec: None };
        attributes::execute(sim, slot, &change);
    }
    for cost in def.custom_costs.iter().filter(|_| pays) {
        if let Err(error) = cost.pay(&mut StepContext::new(sim, slot, position)) {
            sim.fault_in(slot, Some(Culprit::Ability(ability)), Fault::Rule(error));
        }
    }
    let handle = AbilityHandle { actor: sim.id(slot), serial: position.run.grant };
    sim.emit(slot, EventKind::AbilityCommitted { ability, handle });
    if sim.content.uses.handler(On::Cast)
        && (only != Some(Only::Cooldown) || !def.program.may_commit(Only::Cost))
    {
        handlers::after_cast(sim, slot, position.run, amounts.iter().sum());
    }
    true
}
