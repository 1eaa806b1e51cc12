//! The interpreter of an effect's [instructions](super::instruction).

use smallvec::SmallVec;

use super::apply::{queue_follow_up, refusal_for};
use super::capture::capture;
use super::cue::EffectCue;
use super::instruction::{Instruction, Moment};
use super::{
    ActiveEffect, ApplyError, EffectDef, ModifierDef, Spec, SpecData, execution, lasting, rolls,
};
use crate::attributes::{self, Change, Op};
use crate::cues::send;
use crate::events::Fault;
use crate::formula::{Expr, Inputs};
use crate::ids::{AttributeId, Serial};
use crate::registry::{Check, Subject};
use crate::sim::{Sim, Slot, Upkeep};
use crate::store::{Lazy, Pool};
use crate::{ActorRef, Time};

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
        Self { sim, target, source, def, spec, is_pooled, duration, held, moved, is_muted }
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

    /// For the moments at which nothing can refuse.
    #[inline]
    pub(super) fn handle(&mut self, moment: Moment) {
        let code = &self.def.handlers[moment as usize];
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
            Instruction::RequireTags(condition) => {
                require(condition.allows(self.actor().tags()), ApplyError::Tags)?;
            }
            Instruction::ForbidTags(condition) => {
                require(!condition.matches(self.actor().tags()), ApplyError::Tags)?;
            }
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
            Instruction::RemoveEffects(queries) => {
                let content = sim.content;
                lasting::remove_where(sim, target, None, |other| {
                    Some(other.serial) != held
                        && queries.iter().any(|query| query.reaches(content, &other.spec))
                });
            }
            Instruction::Apply(next) => {
                if next.source_if.allows(&spec.source_tags(sim.content)) {
                    queue_follow_up(
                        sim,
                        target,
                        next.effect.value,
                        next.to,
                        next.copy_caller,
                        spec,
                    );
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

    #[inline(never)]
    fn require_chance(&mut self, chance: &Expr) -> Result<(), ApplyError> {
        let chance = chance.value(&self.inputs());
        let chance =
            chance.map_err(|error| refusal_for(&mut self.sim, self.target, &self.spec, error))?;
        let is_lucky = chance >= 1.0 || chance > 0.0 && self.sim.draw(self.target) < chance;
        require(is_lucky, ApplyError::Chance)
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
        if modifier.is_qualified() && !inputs.qualifies(modifier) {
            return;
        }
        match modifier.value.value(&inputs) {
            Ok(value) => self.change(attribute, modifier.op, value, self.stacks()),
            Err(_) if self.actor().attribute(attribute).is_none() => {}
            Err(error) => {
                let fault = Fault::EffectNotFinite(self.spec.effect);
                self.sim.formula_failed(self.target, fault, error);
            }
        }
    }

    /// The stacks that modifiers are scaled by.
    #[inline]
    pub(super) fn stacks(&self) -> u32 {
        self.def.scale(self.spec.stacks)
    }

    #[inline(always)]
    pub(super) fn change(&mut self, attribute: AttributeId, op: Op, value: f64, stacks: u32) {
        let (value, spec) = (op.stacked(value, stacks), Some(&self.spec));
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
