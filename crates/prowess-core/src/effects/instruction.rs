//! The instructions that an effect's keys are lowered to.
//!
//! An effect has a list of them for each [`Moment`] in its life. A key that is absent adds none, and
//! so costs nothing. [`Application`](super::application::Application) runs them.

use std::sync::Arc;

use super::def::{CueDef, ExecutionDef, FollowUp};
use super::{EffectDef, Lifetime, ModifierDef, Query};
use crate::abilities::handlers::On;
use crate::formula::{Expr, Test};
use crate::registry::Check;
use crate::{AttributeId, Content, Op, Tag};

/// When a list of instructions runs.
#[derive(Clone, Copy)]
pub(super) enum Moment {
    /// It is applied. Only here, and in the two that rehearse this, can an instruction refuse it.
    Apply,
    /// An aura asks whether its conditions hold. This changes nothing.
    Check,
    /// A client works out what it would do to a replica, for the handlers of whoever deals it.
    Estimate,
    /// It has been added as a new lasting effect.
    Added,
    /// A period has passed.
    Tick,
    /// It has been added or resumed, and holds its tags and modifiers.
    Start,
    /// It is being removed or inhibited, and has let go of those.
    Stop,
    /// It has started, stopped, or got other stacks or another spec.
    Change,
    /// It has been applied again while it is active.
    Restack,
    /// It has been applied again at its limit of stacks.
    Overflow,
    /// Its pool has run out.
    Empty,
    /// Its time has run out.
    Expire,
    /// It has been removed early.
    Remove,
}

impl Moment {
    const ALL: [Self; 13] = [
        Self::Apply,
        Self::Check,
        Self::Estimate,
        Self::Added,
        Self::Tick,
        Self::Start,
        Self::Stop,
        Self::Change,
        Self::Restack,
        Self::Overflow,
        Self::Empty,
        Self::Expire,
        Self::Remove,
    ];
}

#[derive(Clone)]
#[repr(u8)]
pub(super) enum Instruction {
    RequireCaller(Tag),
    RequireEvent,
    /// Asks the registered effect rules.
    RequireRules,
    Require(Test),
    Forbid(Test),
    RequireChance(Expr),
    RequireCheck(Arc<dyn Check>),
    /// Works out what other effects change about it.
    Adjust,
    /// Has what follows scaled by the adjustment of its `magnitude`.
    Scale,
    FillVariables,
    /// Notes where its holder is, for its `moved` handlers.
    NotePlace,
    /// Lets its parties' handlers refuse or change it.
    AskHandlers(On),
    TellHandlers(On),
    /// Queues one of its own handlers.
    Handle(usize),
    RollAffixes,
    /// Lets the registered effect rules edit the spec.
    EditSpec,
    /// Adds a lasting effect to the target, or restacks it.
    Add,
    /// Changes a base by a number.
    Change(AttributeId, Op, f64),
    /// Changes a base by a formula, if the conditions hold.
    Modify(ModifierDef),
    /// Changes bases by the modifiers that the spec brings.
    ModifyAdded,
    /// Works out several modifiers, and then changes their bases.
    Execute(ExecutionDef),
    /// Keeps the cues that follow from being sent, unless something was modified.
    MuteUnlessModified,
    SendCue(CueDef),
    StartCue(CueDef),
    RepeatCue(CueDef),
    StopCue(CueDef),
    RemoveEffects(Vec<Query>),
    Apply(FollowUp),
    CancelAbilities,
    SyncGrantedAbilities,
    RetryHeldAbilities,
    RefreshAura,
    UpdateResponses,
    /// Updates the formulas that read its holder's effects.
    UpdateReaders,
    Readjust,
}

impl Instruction {
    pub(super) fn tests_only_tags(&self) -> bool {
        matches!(self, Self::Require(test) | Self::Forbid(test) if test.formula.is_none())
    }
}

/// An effect's instructions, by [`Moment`].
pub(super) type Lowered = [Box<[Instruction]>; Moment::ALL.len()];

/// All else must be linked.
pub(crate) fn lower_effects(content: &mut Content) {
    for id in content.effects.ids() {
        let lower = |moment| {
            let mut code = Code(Vec::new());
            code.lower(content, &content.effects[id], moment);
            code.0.into()
        };
        let (code, def) = (Moment::ALL.map(lower), &mut content.effects[id]);
        def.code = code;

        def.needs_capture = def.keeps_tags
            || def.has_snapshots
            || !def.affixes.is_empty()
            || !def.variables.is_empty()
            || def.is_lasting() && def.cooldown_of.is_none();
    }
}

impl EffectDef {
    /// Whether it surely ticks as it is added, with numbers that its own presence cannot change.
    fn has_foreseeable_first_tick(&self) -> bool {
        let may_last_no_time =
            matches!(&self.duration, Lifetime::Timed(it) if it.constant().is_none());
        self.period.is_some()
            && self.execute_on_apply
            && !(self.is_stacking() || may_last_no_time)
            && self.active_while.is_empty()
            && self.strongest.is_none()
            && self.reads.iter().all(|read| read.attribute().is_some())
    }

    /// Whether anything in the definition itself can refuse an application.
    pub(crate) fn can_refuse(&self) -> bool {
        let mut code = Code(Vec::new());
        code.conditions(self);
        !(code.0.is_empty() && self.checks.is_empty() && self.immune_to.is_empty())
            || self.chance.is_some()
            || self.stacking.as_ref().is_some_and(|stacking| stacking.can_refuse())
    }
}

struct Code(Vec<Instruction>);

impl Code {
    fn lower(&mut self, content: &Content, def: &EffectDef, moment: Moment) {
        use Instruction::*;
        // Handlers and adjustments pass cooldowns by.
        let is_named = def.cooldown_of.is_none();
        let handled = |all: &[On]| {
            Vec::from_iter(all.iter().copied().filter(|&on| is_named && content.uses.handler(on)))
        };
        match moment {
            Moment::Apply => {
                self.each(&def.required_callers, RequireCaller);
                self.push_if(def.needs_event, RequireEvent);
                self.push_if(!content.rules.effects.is_empty(), RequireRules);
                self.complete_spec(content, def);
                self.conditions(def);
                self.each(&def.chance, RequireChance);
                self.each(&def.checks, RequireCheck);
                self.each(&handled(&[On::BeforeEffectDealt, On::BeforeEffectTaken]), AskHandlers);
                self.push_if(!def.affixes.is_empty(), RollAffixes);
                if def.is_lasting() {
                    self.0.push(Add);
                } else {
                    self.push_if(!content.rules.effects.is_empty(), EditSpec);
                    self.execution(content, def);
                    self.handle(def, &[On::Apply]);
                    self.push_if(!def.cancels.is_empty(), CancelAbilities);
                }
                self.push_if(!def.removes.is_empty(), RemoveEffects(def.removes.clone()));
                self.each(&def.on_apply, Apply);
                self.each(&handled(&[On::EffectDealt, On::EffectTaken]), TellHandlers);
            }
            Moment::Check => {
                self.conditions(def);
                if !self.0.iter().all(Instruction::tests_only_tags) {
                    self.0.clear();
                    self.complete_spec(content, def);
                    self.conditions(def);
                }
            }
            // A chance is rolled on the target's stream.
            Moment::Estimate if content.uses.strikes && def.chance.is_none() => {
                self.each(&def.required_callers, RequireCaller);
                self.push_if(def.needs_event, RequireEvent);
                self.complete_spec(content, def);
                self.conditions(def);
                self.each(&handled(&[On::BeforeEffectDealt]), AskHandlers);
                if !def.is_lasting() || def.has_foreseeable_first_tick() {
                    self.changes(content, def);
                    self.0.retain(|it| !matches!(it, Execute(ExecutionDef::Registered(_))));
                }
                self.each(&handled(&[On::EffectDealt]), TellHandlers);
            }
            Moment::Added => self.handle(def, &[On::Apply]),
            Moment::Tick if def.period.is_some() => {
                self.execution(content, def);
                self.handle(def, &[On::Tick]);
            }
            Moment::Start if def.is_lasting() => {
                self.push_if(def.hears_moves(), NotePlace);
                self.each(&def.cues, StartCue);
                self.push_if(!def.cancels.is_empty(), CancelAbilities);
            }
            Moment::Stop if def.is_lasting() => {
                self.each(&def.cues, StopCue);
                self.push_if(!def.blocks.is_empty(), RetryHeldAbilities);
            }
            Moment::Change if def.is_lasting() => {
                self.push_if(!def.grant_abilities.is_empty(), SyncGrantedAbilities);
                self.push_if(def.aura.is_some(), RefreshAura);
                self.push_if(!content.responses.is_empty(), UpdateResponses);
                self.push_if(def.cooldown_of.is_some(), RetryHeldAbilities);
                self.push_if(content.uses.holdings, UpdateReaders);
                self.push_if(!def.adjusts.is_empty(), Readjust);
            }
            Moment::Restack if def.is_stacking() => {
                self.each(def.cues.iter().filter(|_| def.cues_on_restack), RepeatCue);
                self.handle(def, &[On::Restack]);
            }
            Moment::Overflow => {
                self.each(def.stacking.iter().flat_map(|own| &own.on_overflow), Apply);
            }
            Moment::Empty => self.each(&def.on_empty, Apply),
            Moment::Expire | Moment::Remove => {
                let (own, on) = match moment {
                    Moment::Expire => (&def.on_expire, On::Expire),
                    _ => (&def.on_remove, On::Remove),
                };
                self.each(own.iter().chain(&def.on_end), Apply);
                self.handle(def, &[on, On::End]);
                self.each(&handled(&[On::EffectLost]), TellHandlers);
            }
            _ => {}
        }
    }

    fn complete_spec(&mut self, content: &Content, def: &EffectDef) {
        self.push_if(def.cooldown_of.is_none() && content.uses.adjustments, Instruction::Adjust);
        self.push_if(!def.variables.is_empty(), Instruction::FillVariables);
    }

    /// The keys that refuse an application without changing anything, in the order in which they are checked.
    fn conditions(&mut self, def: &EffectDef) {
        use Instruction::*;
        self.push_if(!def.apply_if.is_empty(), Require(def.apply_if.clone()));
        self.push_if(!def.remove_if.is_empty(), Forbid(def.remove_if.clone()));
    }

    /// What an instant effect does, or one tick of a periodic one.
    fn execution(&mut self, content: &Content, def: &EffectDef) {
        self.changes(content, def);
        self.push_if(def.cues_need_change, Instruction::MuteUnlessModified);
        self.each(&def.cues, Instruction::SendCue);
    }

    fn changes(&mut self, content: &Content, def: &EffectDef) {
        self.push_if(content.uses.adjustments, Instruction::Scale);
        self.each(&def.modifiers, |own| match own.value.constant() {
            Some(value) if !own.is_qualified() => {
                Instruction::Change(own.attribute.value, own.op, value)
            }
            _ => Instruction::Modify(own),
        });
        self.0.push(Instruction::ModifyAdded);
        self.each(&def.execution, Instruction::Execute);
    }

    fn handle(&mut self, def: &EffectDef, moments: &[On]) {
        let mut own = Vec::from_iter(
            (0..def.handlers.len()).filter(|&at| moments.contains(&def.handlers[at].on)),
        );
        own.sort_by(|&a, &b| def.handlers[a].order.total_cmp(&def.handlers[b].order));
        self.each(&own, Instruction::Handle);
    }

    fn push_if(&mut self, is_needed: bool, instruction: Instruction) {
        self.0.extend(is_needed.then_some(instruction));
    }

    fn each<'a, T: Clone + 'a>(
        &mut self,
        operands: impl IntoIterator<Item = &'a T>,
        instruction: fn(T) -> Instruction,
    ) {
        self.0.extend(operands.into_iter().cloned().map(instruction));
    }
}
