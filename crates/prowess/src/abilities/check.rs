//! Whether an ability may start, and paying for it.

use std::sync::Arc;

use smallvec::SmallVec;

use super::activate::Manner;
use super::inputs::RunInputs;
use super::state::Position;
use super::{AbilityDef, Group, Instancing, Reason, Refusal, StepContext, cooldown};
use crate::attributes::{self, Change, Op};
use crate::content::{FromContent, Reader, keywords};
use crate::events::{EventKind, Fault};
use crate::ids::AbilityHandle;
use crate::registry::{Subject, read_registered};
use crate::sim::{Sim, Slot};
use crate::source::Node;
use crate::tags::{Condition, HasTags};
use crate::{Error, Tag, limits};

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

impl FromContent for Arc<dyn Cost> {
    fn read(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
        read_registered(node, reader, "cost", &reader.vocabulary.registry.costs)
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

pub(super) struct Checker<'a> {
    inputs: RunInputs<'a>,
    def: &'a AbilityDef,
    /// A formula was not finite, which counts as a failed check and must be reported.
    pub(super) met_fault: bool,
}

impl<'a> Checker<'a> {
    pub(super) fn new(inputs: RunInputs<'a>) -> Self {
        Self {
            inputs,
            def: &inputs.owner.view.content.abilities[inputs.run.ability],
            met_fault: false,
        }
    }

    fn require(&self, passes: bool, reason: Reason) -> Result<(), Refusal> {
        if passes { Ok(()) } else { Err(Refusal::new(self.inputs.owner.view.content, reason)) }
    }

    fn value(&mut self, formula: &crate::formula::Expr) -> Option<f64> {
        let value = formula.value(&self.inputs);
        self.met_fault |= value.is_none();
        value
    }

    fn subject(&self) -> Subject<'_> {
        let source_object = self.inputs.run.source_object;
        Subject { actor: self.inputs.owner, source_object, inputs: &self.inputs }
    }

    pub(super) fn may_start(&mut self, manner: Manner) -> Result<(), Refusal> {
        let (RunInputs { owner, run }, def) = (self.inputs, self.def);
        let (content, abilities) = (owner.view.content, &*owner.state().abilities);
        self.require(owner.avatar().is_some(), Reason::NoAvatar)?;
        let is_permitted = !manner.is_input() || def.security.input_may_start();
        self.require(is_permitted && def.starts_here(owner), Reason::Networking)?;
        let is_leaving = owner.view.rt.actors[owner.slot].is_leaving;
        self.require(!abilities.is_inhibited && !is_leaving, Reason::Inhibited)?;
        self.cooldown()?;
        self.cost()?;
        for rules in def.all_rules(abilities.table(content)) {
            self.tags(&rules.requires, owner.tags())?;
        }
        if run.event.tag.is_some() {
            self.tags(&def.source_requires, &run.event.instigator_tags)?;
            self.tags(&def.target_requires, &run.event.target_tags)?;
        }
        self.require(!self.is_blocked(), Reason::Blocked)?;
        self.require(!(manner.is_input() && owner.is_input_blocked()), Reason::InputBlocked)?;
        let passes =
            def.only_if.as_ref().is_none_or(|test| self.value(test).is_some_and(|v| v != 0.0));
        self.require(passes, Reason::Check)?;
        for check in &def.checks {
            let refusal = self.require(check.passes(&self.subject()), Reason::Check);
            refusal.map_err(|refusal| refusal.with_tag(check.failure_tag()))?;
        }
        self.require(def.group == Group::Independent || !abilities.has_blocker(), Reason::Group)?;
        let is_single = def.instancing == Instancing::Single;
        self.require(!(is_single && abilities.is_active(run.key.grant)), Reason::Active)?;
        self.require(abilities.runs.len() < limits::RUNS_PER_ACTOR, Reason::Limit)
    }

    fn tags(&self, condition: &Condition, tags: &impl HasTags) -> Result<(), Refusal> {
        if condition.allows(tags) {
            return Ok(());
        }
        let is_missing = condition.lacks_required(tags);
        self.require(false, if is_missing { Reason::TagsMissing } else { Reason::TagsBlocked })
    }

    fn is_blocked(&self) -> bool {
        let (content, state) = (self.inputs.owner.view.content, self.inputs.owner.state());
        let table = state.abilities.table(content);
        let running = state.abilities.active().map(|run| &content.abilities[run.ability]);
        let by_abilities = running.flat_map(|def| def.all_rules(table)).map(|rules| &rules.blocks);
        let by_effects =
            state.effects.active().map(|held| &content.effects[held.spec.effect].blocks);
        !self.def.tags.is_empty()
            && by_abilities.chain(by_effects).any(|tags| self.def.tags.has_any(tags))
    }

    fn cooldown(&self) -> Result<(), Refusal> {
        let is_ready =
            self.def.cooldown.as_ref().is_none_or(|c| c.charges_left(self.inputs.owner) > 0);
        self.require(is_ready, Reason::Cooldown)
    }

    /// Returns the amounts, in the order of the definition.
    fn cost(&mut self) -> Result<SmallVec<[f64; 8]>, Refusal> {
        let mut amounts = SmallVec::new();
        for (attribute, amount) in &self.def.cost {
            let available = self.inputs.owner.attribute(attribute.value).unwrap_or(0.0);
            let amount = self.value(amount).filter(|&amount| amount <= 0.0 || amount <= available);
            self.require(amount.is_some(), Reason::Cost)?;
            amounts.extend(amount);
        }
        for cost in &self.def.custom_costs {
            let refusal = self.require(cost.can_pay(&self.subject()), Reason::Cost);
            refusal.map_err(|refusal| refusal.with_tag(cost.failure_tag()))?;
        }
        Ok(amounts)
    }

    /// The cooldown's length and the costs, or neither if either is refused.
    fn price(&mut self, only: Option<Only>) -> Result<(Option<f64>, SmallVec<[f64; 8]>), Refusal> {
        let mut seconds = None;
        if let Some(cooldown) = self.def.cooldown.as_ref().filter(|_| only != Some(Only::Cost)) {
            self.cooldown()?;
            seconds = self.value(&cooldown.duration);
            self.require(seconds.is_some(), Reason::Cooldown)?;
        }
        Ok((seconds, if only == Some(Only::Cooldown) { SmallVec::new() } else { self.cost()? }))
    }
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
    let mut checker = Checker::new(RunInputs { owner: sim.view().at(slot), run });
    let price = checker.price(only);
    if checker.met_fault {
        sim.fault_on(slot, Fault::AbilityNotFinite(ability));
    }
    let (seconds, amounts) = match price {
        Ok(price) => price,
        Err(refusal) => {
            sim.emit(slot, EventKind::CommitFailed { ability, refusal });
            super::activate::send_failure_cue(sim, slot, def, refusal);
            return false;
        }
    };
    if let Some((own, seconds)) = def.cooldown.as_ref().zip(seconds) {
        cooldown::start(sim, slot, own, seconds);
    }
    for ((attribute, _), amount) in def.cost.iter().zip(amounts) {
        let change = Change { attribute: attribute.value, op: Op::Add, value: -amount, spec: None };
        attributes::execute(sim, slot, change);
    }
    for cost in def.custom_costs.iter().filter(|_| only != Some(Only::Cooldown)) {
        if let Err(error) = cost.pay(&mut StepContext::new(sim, slot, position)) {
            sim.fault_on(slot, Fault::Rule(error));
        }
    }
    let handle = AbilityHandle { actor: sim.id(slot), serial: position.run.grant };
    sim.emit(slot, EventKind::AbilityCommitted { ability, handle });
    true
}
