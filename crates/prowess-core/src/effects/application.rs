//! The interpreter of an effect's [instructions](super::instruction).

use smallvec::SmallVec;

use super::apply::{queue_follow_up, refusal_for};
use super::capture::capture;
use super::cue::EffectCue;
use super::instruction::{Instruction, Moment};
use super::{
    ActiveEffect, ApplyError, EffectDef, ModifierDef, Query, Spec, SpecData, adjust_spec,
    execution, lasting, rolls,
};
use crate::attributes::{self, Change, Op};
use crate::cues::send;
use crate::events::Fault;
use crate::formula::{Expr, Inputs, Name};
use crate::ids::{AttributeId, Serial};
use crate::registry::{Check, Subject};
use crate::sim::{Sim, Slot, Upkeep};
use crate::store::{Lazy, Pool};
use crate::{ActorRef, Error, Time};

/// One effect at work on one actor: the context that all its instructions share.
pub(super) struct Application<'a> {
    pub(super) sim: Sim<'a>,
    pub(super) target: Slot,
    /// The source of an instant effect, if it has been found.
    source: Option<Slot>,
    pub(super) def: &'a EffectDef,
    /// A copy, since the work may change or remove the original.
    pub(super) spec: Spec,
    /// The spec's data is from the pool, and so may be written without allocating.
    is_pooled: bool,
    /// Takes the place of the spec's own.
    pub(super) duration: Option<Time>,
    /// The lasting effect, once there is one.
    pub(super) held: Option<Serial>,
    /// How far its modifiers have moved each attribute, if a cue asks.
    moved: SmallVec<[(AttributeId, f64); 16]>,
    pub(super) is_muted: bool,
    /// It must leave the target as it is.
    pub(super) is_rehearsal: bool,
    /// The share of its modifiers that is executed.
    pub(super) share: f64,
    /// A bit for each variable that the spec came with.
    pub(super) given_variables: u64,
}

impl Drop for Application<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        if self.is_pooled {
            self.sim.rt.scratch.spec_data.give_back(std::mem::take(&mut self.spec.data));
        }
    }
}

#[inline(always)]
fn copy(pool: &mut Pool<Lazy<SpecData>>, spec: &Spec, is_pooled: bool) -> Spec {
    Spec { data: if is_pooled { pool.copy_of(&spec.data) } else { Lazy::default() }, ..*spec }
}

fn require(holds: bool, refusal: ApplyError) -> Result<(), ApplyError> {
    if holds { Ok(()) } else { Err(refusal) }
}

impl<'a> Application<'a> {
    #[inline(always)]
    fn new(sim: Sim<'a>, target: Slot, def: &'a EffectDef, spec: Spec, is_pooled: bool) -> Self {
        let (source, duration, held, moved, is_muted) = (None, None, None, SmallVec::new(), false);
        Self {
            sim,
            target,
            source,
            def,
            spec,
            is_pooled,
            duration,
            held,
            moved,
            is_muted,
            is_rehearsal: false,
            share: 1.0,
            given_variables: 0,
        }
    }

    /// For a spec that is being applied, which it completes for the target.
    #[inline(always)]
    pub(super) fn of(
        sim: &'a mut Sim<'_>,
        (source, target): (Option<Slot>, Slot),
        def: &'a EffectDef,
        spec: &Spec,
    ) -> Self {
        let is_pooled = def.needs_capture || spec.data.written().is_some();
        let id = spec.source.unwrap_or_else(|| sim.id(target));
        let mut own =
            Spec { source: Some(id), ..copy(&mut sim.rt.scratch.spec_data, spec, is_pooled) };

        if is_pooled {
            capture(sim.view().at(target), source.map(|slot| sim.state(slot)), def, &mut own);
        }
        let mut application = Self::new(sim.reborrow(), target, def, own, is_pooled);
        application.source = source;
        application
    }

    /// For the lasting effect at `at`.
    #[inline(always)]
    pub(super) fn of_held(sim: &'a mut Sim<'_>, target: Slot, at: usize) -> Self {
        let ActiveEffect { serial, ref spec, .. } = sim.rt.actors[target].state.effects.list[at];
        let (def, is_pooled) = (&sim.content.effects[spec.effect], spec.data.written().is_some());
        let own = copy(&mut sim.rt.scratch.spec_data, spec, is_pooled);
        let mut application = Self::new(sim.reborrow(), target, def, own, is_pooled);
        application.held = Some(serial);
        application
    }

    #[inline]
    pub(super) fn actor(&self) -> ActorRef<'_> {
        self.sim.view().at(self.target)
    }

    #[inline]
    pub(super) fn inputs(&self) -> Inputs<'_> {
        let source = self.source.filter(|_| !self.def.is_lasting());
        Inputs::of_effect(self.actor(), &self.spec).with_source(source.map(|it| self.sim.state(it)))
    }

    /// Readies the spec to be written to without allocating.
    pub(super) fn pool_spec(&mut self) {
        if !std::mem::replace(&mut self.is_pooled, true) {
            self.spec.data = self.sim.rt.scratch.spec_data.copy_of(&self.spec.data);
        }
    }

    /// Reports a formula that failed, and refuses the effect for it.
    fn checked<T>(&mut self, result: Result<T, Error>) -> Result<T, ApplyError> {
        result.map_err(|error| refusal_for(&mut self.sim, self.target, &self.spec, error))
    }

    /// For the moments at which nothing can refuse.
    #[inline]
    pub(super) fn handle(&mut self, moment: Moment) {
        let code = &self.def.code[moment as usize];
        if !code.is_empty() {
            self.run_to_end(code);
        }
    }

    #[inline(never)]
    fn run_to_end(&mut self, code: &[Instruction]) {
        _ = self.run(code);
    }

    #[inline(always)]
    pub(super) fn run(&mut self, code: &[Instruction]) -> Result<(), ApplyError> {
        for instruction in code {
            self.perform(instruction)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn perform(&mut self, instruction: &Instruction) -> Result<(), ApplyError> {
        match instruction {
            Instruction::Change(attribute, op, value) => {
                self.change(*attribute, *op, *value, self.stacks())
            }
            Instruction::Modify(modifier) => self.modify(modifier),
            Instruction::ModifyAdded if self.spec.modifiers().is_empty() => {}
            Instruction::Add => self.held = Some(lasting::add(self)?),
            Instruction::SendCue(_) if self.is_muted => {}
            Instruction::SendCue(cue) => {
                let params = EffectCue::new(self.def, cue, &self.spec).after(&self.moved);
                send::execute(&mut self.sim, self.target, cue.tag, &params);
            }
            Instruction::StartCue(cue) => {
                let params = EffectCue::new(self.def, cue, &self.spec);
                send::add(&mut self.sim, self.target, cue.tag, &params);
            }
            Instruction::StopCue(cue) => {
                let params = EffectCue::new(self.def, cue, &self.spec);
                send::remove(&mut self.sim, self.target, cue.tag, &params);
            }
            _ => return self.perform_rare(instruction),
        }
        Ok(())
    }

    /// Apart from [`perform`](Self::perform), whose registers these would crowd.
    #[inline(never)]
    fn perform_rare(&mut self, instruction: &Instruction) -> Result<(), ApplyError> {
        let Self { ref mut sim, target, def, ref mut spec, held, .. } = *self;
        match instruction {
            Instruction::RequireCaller(tag) => {
                require(spec.caller(*tag).is_some(), ApplyError::MissingCaller(*tag))?;
            }
            Instruction::RequireEvent => require(spec.event().is_some(), ApplyError::MissingEvent)?,
            Instruction::RequireRules => {
                let (mut rules, actor) = (sim.content.rules.effects.iter(), sim.view().at(target));
                require(rules.all(|rule| rule.allows(actor, spec)), ApplyError::Check)?;
            }
            Instruction::Require(test) | Instruction::Forbid(test) => {
                let holds = test.allows(self.actor().tags(), &self.inputs());
                // A rehearsal goes on past a formula that fails, or reads what a client is not sent.
                if !self.is_rehearsal || holds.is_ok() && !self.reads_withheld(test) {
                    let wanted = matches!(instruction, Instruction::Require(_));
                    require(self.checked(holds)? == wanted, ApplyError::Tags)?;
                }
            }
            Instruction::Adjust => self.adjust()?,
            Instruction::Scale => self.share *= spec.adjusted_key(def, Name::MAGNITUDE, 1.0),
            Instruction::FillVariables => {
                let filled = spec.fill_variables(sim.view().at(target));
                self.given_variables = self.checked(filled)?;
            }
            Instruction::NotePlace => {
                if let Some(at) = self.held.and_then(|it| sim.state(target).effects.position(it)) {
                    crate::abilities::handlers::note_place(sim, target, at);
                }
            }
            Instruction::AskHandlers(on) => self.ask_handlers(*on)?,
            Instruction::TellHandlers(on) => self.tell_handlers(*on),
            Instruction::Handle(index) => self.handle_own(*index),
            Instruction::UpdateReaders => sim.holdings_changed(target),
            Instruction::Readjust => sim.queue_upkeep(target, Upkeep::Readjust),
            Instruction::RequireChance(chance) => self.require_chance(chance)?,
            Instruction::RequireCheck(check) => self.require_check(&**check)?,
            Instruction::RollAffixes => rolls::roll_into(sim, target, def, spec)
                .map_err(|error| refusal_for(sim, target, spec, error))?,
            Instruction::EditSpec => self.let_rules_edit()?,
            Instruction::ModifyAdded => {
                for at in 0..spec.modifiers().len() {
                    let added = self.spec.modifiers()[at];
                    self.change(added.attribute, added.op, added.value, self.stacks());
                }
            }
            Instruction::Execute(execution) => execution::run(self, execution),
            Instruction::MuteUnlessModified => self.is_muted |= self.moved.is_empty(),
            Instruction::RepeatCue(cue) => {
                send::repeat(sim, target, cue.tag, &EffectCue::new(def, cue, spec));
            }
            Instruction::RemoveEffects(queries) => self.remove_others(queries),
            Instruction::Apply(next) => {
                let follows =
                    next.source_if.allows(&self.spec.source_tags(self.sim.content), &self.inputs());
                match follows {
                    Ok(true) => queue_follow_up(
                        &mut self.sim,
                        target,
                        next.effect.value,
                        next.to,
                        next.copy_caller,
                        &self.spec,
                    ),
                    Ok(false) => {}
                    Err(error) => self.report(error),
                }
            }
            Instruction::CancelAbilities => sim.queue_upkeep(target, Upkeep::Cancel(spec.effect)),
            Instruction::SyncGrantedAbilities => {
                sim.queue_upkeep(target, Upkeep::SyncGrants(held.unwrap_or_default()));
            }
            Instruction::RetryHeldAbilities => sim.retry_held(target),
            Instruction::RefreshAura => sim.queue_aura_refresh(target, held.unwrap_or_default()),
            Instruction::UpdateResponses => sim.queue_upkeep(target, Upkeep::Respond),
            Instruction::Change(..)
            | Instruction::Modify(_)
            | Instruction::Add
            | Instruction::SendCue(_)
            | Instruction::StartCue(_)
            | Instruction::StopCue(_) => {}
        }
        Ok(())
    }

    fn report(&mut self, error: Error) {
        self.sim.formula_failed(self.target, Fault::EffectNotFinite(self.spec.effect), error);
    }

    /// Names who gets the credit for a summon, in a spec that has had no need to capture its source.
    pub(super) fn credit(&mut self) {
        if !self.def.keeps_tags
            && let Some(credited) =
                self.source.and_then(|it| self.sim.view().credited_for(self.sim.state(it)))
        {
            self.pool_spec();
            self.spec.context_mut().instigator.get_or_insert(credited);
        }
    }

    #[inline(never)]
    fn adjust(&mut self) -> Result<(), ApplyError> {
        self.credit();
        let actors = &self.sim.rt.actors;
        let dealers = [self.spec.source, self.spec.instigator()].map(|id| actors.find(id?));
        let mut parties = dealers.into_iter().flatten().chain([self.target]);
        if self.spec.extra().is_none() && !parties.any(|slot| actors[slot].hints.adjustments) {
            return Ok(());
        }
        self.pool_spec();
        let adjusted =
            adjust_spec(self.sim.view(), Some(self.sim.view().at(self.target)), &mut self.spec);
        self.checked(adjusted)
    }

    #[inline(never)]
    fn remove_others(&mut self, queries: &[Query]) {
        let (target, inputs) = (self.actor(), self.inputs());
        let (mut picked, mut failure) = (SmallVec::<[Serial; 16]>::new(), None);
        for other in target.state().effects.list.iter().filter(|it| Some(it.serial) != self.held) {
            let picks =
                |query: &Query| query.picks(&inputs, &other.spec, (target.id(), other.serial));
            match queries.iter().map(picks).find(|result| *result != Ok(false)) {
                Some(Ok(_)) => picked.push(other.serial),
                other => failure = failure.or(other.and_then(Result::err)),
            }
        }
        failure.into_iter().for_each(|error| self.report(error));
        let outer = std::mem::replace(&mut self.sim.rt.work.remover, self.spec.instigator());
        lasting::remove_where(&mut self.sim, self.target, None, |it| {
            picked.binary_search(&it.serial).is_ok()
        });
        self.sim.rt.work.remover = outer;
    }

    #[inline(never)]
    fn require_chance(&mut self, chance: &Expr) -> Result<(), ApplyError> {
        let chance = self.checked(chance.value(&self.inputs()))?;
        let passes = chance >= 1.0 || chance > 0.0 && self.sim.draw(self.target) < chance;
        require(passes, ApplyError::Chance)
    }

    #[inline(never)]
    fn require_check(&self, check: &dyn Check) -> Result<(), ApplyError> {
        let source_object = self.spec.context().source_object;
        let subject = Subject { actor: self.actor(), source_object, inputs: self.inputs() };
        require(check.passes(&subject), ApplyError::Check)
    }

    #[inline(never)]
    fn let_rules_edit(&mut self) -> Result<(), ApplyError> {
        let (content, spec) = (self.sim.content, &mut self.spec);
        let effect = spec.effect;
        content.rules.effects.iter().try_for_each(|rule| {
            rule.before_execute(self.sim.view().at(self.target), spec);
            spec.effect = effect;
            spec.validate(content).or(Err(ApplyError::NotFinite))
        })
    }

    /// The value is worked out just before it is applied, so it sees the modifiers before it.
    #[inline(never)]
    fn modify(&mut self, modifier: &ModifierDef) {
        let (attribute, inputs) = (modifier.attribute.value, self.inputs());
        if modifier.is_qualified() {
            match inputs.qualifies(modifier) {
                Ok(true) => {}
                Ok(false) => return,
                Err(error) => return self.report(error),
            }
        }
        match modifier.value.value(&inputs) {
            Ok(value) => self.change(attribute, modifier.op, value, self.stacks()),
            Err(_) if self.actor().attribute(attribute).is_none() => {}
            Err(error) => self.report(error),
        }
    }

    /// The stacks that modifiers are scaled by.
    #[inline]
    pub(super) fn stacks(&self) -> u32 {
        self.def.scale(self.spec.stacks)
    }

    #[inline(always)]
    pub(super) fn change(&mut self, attribute: AttributeId, op: Op, value: f64, stacks: u32) {
        let (mut value, spec) = (op.stacked(value, stacks), Some(&self.spec));
        if self.share != 1.0 {
            std::hint::cold_path();
            value = op.scaled(value, self.share);
        }
        if self.is_rehearsal {
            return self.estimate_change(attribute, op, value);
        }
        let moved =
            attributes::execute(&mut self.sim, self.target, &Change { attribute, op, value, spec });
        if let Some(moved) = moved.filter(|_| self.def.has_cue_of_change) {
            self.note_move(attribute, moved);
        }
    }

    #[inline(never)]
    fn note_move(&mut self, attribute: AttributeId, by: f64) {
        let bounded = |number: f64| number.clamp(f64::MIN, f64::MAX);
        match self.moved.iter_mut().find(|(own, _)| *own == attribute) {
            Some((_, sum)) => *sum = bounded(*sum + bounded(by)),
            None => self.moved.push((attribute, bounded(by))),
        }
    }
}
