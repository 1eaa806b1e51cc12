use std::num::NonZeroU32;
use std::sync::Arc;

use super::read::{channel, scoped_subject};
use super::stacking::Stacking;
use super::{EffectDef, Execution};
use crate::attributes::Op;
use crate::content::{Spanned, keywords, one_or_many};
use crate::formula::{Expr, Name, Party, Read, Test};
use crate::ids::{AbilityId, AttributeId, EffectId};
use crate::tags::{Tag, TagSet};

keywords! {
    /// What a periodic effect does when it stops being inhibited.
    pub enum OnResume {
        /// Keeps its schedule.
        Keep = "keep",
        /// Starts a new period.
        Reset = "reset",
        /// Ticks at once, and starts a new period.
        Execute = "execute",
    }

    /// What becomes of an ability when the effect that granted it ends or is inhibited.
    pub enum OnRevoke {
        /// It is cancelled and revoked.
        Cancel = "cancel",
        /// It is revoked once it has finished.
        Finish = "finish",
        /// It stays granted.
        Keep = "keep",
    }
}

#[derive(Default)]
pub(crate) enum Lifetime {
    #[default]
    Instant,
    Timed(Expr),
    Infinite,
}

/// A formula, with what it follows.
pub(crate) struct LiveExpr {
    pub(super) value: Expr,
    pub(super) live_reads: Vec<Read>,
}

table! {
    #[derive(Clone)]
    pub(crate) struct ModifierDef for Modifier.0 {
        /// What it changes.
        pub(crate) attribute: Spanned<AttributeId> [required];
        /// A number or formula.
        pub(crate) value: Expr [required];
        /// How the value is combined with the attribute. The default is `add`.
        pub(crate) op: Op;
        /// From 0 to 9. Each channel's result is the next one's base.
        pub(crate) channel: u8 [from = channel] => set(u32);
        /// It counts only if the source meets this condition or formula.
        pub(crate) source_if: Test [read = Test::about_pair(Party::Source)] => set(into String);
        /// It counts only if the target meets this condition or formula.
        pub(crate) target_if: Test [read = Test::about_pair(Party::Target)] => set(into String);
    }
    derived {
        pub(crate) live_reads: Vec<Read>,
    }
}

impl ModifierDef {
    /// A modifier that was added at run time, or whose effect is a secret, has no definition.
    #[inline]
    pub(crate) fn of<'c>(
        content: &'c crate::Content,
        held: &crate::attributes::Modifier,
    ) -> Option<&'c Self> {
        content.effects.get(held.effect)?.held_modifiers().get(held.index as usize)
    }

    pub(crate) fn is_qualified(&self) -> bool {
        !self.source_if.is_empty() || !self.target_if.is_empty()
    }

    fn has_formula_condition(&self) -> bool {
        self.source_if.formula.is_some() || self.target_if.formula.is_some()
    }

    /// Whether it fails for a reader that supplies no tags. One that only forbids tags does not.
    pub(super) fn needs_tags(&self) -> bool {
        let fails = |test: &Test| test.formula.is_some() || !test.tags.allows(&TagSet::new());
        self.is_qualified() && (fails(&self.source_if) || fails(&self.target_if))
    }
}

#[derive(Clone)]
pub(super) enum ExecutionDef {
    Modifiers(Vec<ModifierDef>),
    Registered(Arc<dyn Execution>),
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum ScopedSubject {
    Capture(Party, AttributeId),
    Temporary(Tag),
}

table! {
    /// A modifier that exists only while the execution works out its values.
    pub(crate) struct Scoped for Scoped.0 {
        pub(crate) subject: ScopedSubject [inline = scoped_subject];
        /// How the value is combined with the attribute. The default is `add`.
        pub(crate) op: Op;
        /// A number or formula.
        pub(crate) value: Expr [required];
        /// From 0 to 9. Each channel's result is the next one's base.
        pub(crate) channel: u8 [from = channel] => set(u32);
    }
    indirect {
        /// The attribute to read differently, as in "target.Armor".
        capture;
        /// A tag that names a value, which starts at 0 and is read with temp(Tag).
        temp;
    }
}
from_table!(Scoped);

table! {
    /// An effect that another one applies.
    #[derive(Clone)]
    pub(crate) struct FollowUp for FollowUp.0 {
        /// The effect to apply.
        pub(crate) effect: Spanned<EffectId> [required];
        /// Who gets it. The default is the holder of the parent.
        pub(super) to: Party
            [from = |keys| keys.optional("to").unwrap_or(keys.reader().scope.holder())]
            => set(Party);
        /// A condition on the tags of the parent's source, its ability and the parent itself, or a
        /// formula.
        pub(crate) source_if: Test [read = Test::about(Party::Source)] => set(into String);
        /// Whether it inherits the `caller` values.
        pub(crate) copy_caller: bool => set(bool);
    }
}
from_table!(FollowUp short for "effect");

table! {
    pub(crate) struct GrantDef for AbilityGrant.0 {
        /// The ability to grant.
        pub(crate) ability: AbilityId [required];
        /// The grant's level. The default is 1. Only an effect may give a formula.
        pub(crate) level: Expr [default = Expr::Number(1.0)] => set(into Magnitude);
        /// The input tag that starts it.
        pub(crate) input: Option<Tag> => set(into String);
        /// What becomes of a running ability when the effect ends.
        pub(crate) on_revoke: OnRevoke => set(OnRevoke);
    }
}
from_table!(GrantDef short for "ability");

table! {
    #[derive(Clone)]
    pub(super) struct CueDef for EffectCue.0 {
        /// The cue.
        pub(super) tag: Tag [required];
        /// The attributes whose change is the cue's magnitude: the first that changed is used.
        /// Without them it is the level.
        pub(super) magnitude: Vec<AttributeId> [read = one_or_many] => also(into String);
        /// The level at which the cue's normalized level is 0.
        pub(super) min_level: f64 => set(into f64);
        /// The level at which the cue's normalized level is 1.
        pub(super) max_level: f64 => set(into f64);
    }
}
from_table!(CueDef short for "tag");

impl EffectDef {
    /// The attributes that its periodic ticks may lower.
    pub(crate) fn drained_by_ticks(&self) -> impl Iterator<Item = &Spanned<AttributeId>> {
        let may_lower = |own: &&ModifierDef| {
            self.period.is_some()
                && own.op == Op::Add
                && own.value.constant().is_none_or(|it| it < 0.0)
        };
        self.all_modifiers().filter(may_lower).map(|own| &own.attribute)
    }

    pub(crate) fn infinite() -> Self {
        Self { duration: Lifetime::Infinite, ..Self::default() }
    }

    /// Each stack is a spent charge, and they come back one at a time. Each commit gives the duration.
    pub(crate) fn cooldown(ability: AbilityId, tags: &TagSet, charges: NonZeroU32) -> Self {
        Self {
            duration: Lifetime::Timed(Expr::Number(0.0)),
            stacking: Some(Stacking::charges(charges)),
            grant_tags: tags.clone(),
            stacks_to_grant: charges.get(),
            cooldown_of: Some(ability),
            visible: crate::Visibility::Owner,
            ..Self::default()
        }
    }

    #[inline]
    pub(crate) fn is_lasting(&self) -> bool {
        !matches!(self.duration, Lifetime::Instant)
    }

    /// Whether it may be inhibited or removed by what it tests.
    #[inline]
    pub(super) fn has_conditions(&self) -> bool {
        !self.active_while.is_empty() || !self.remove_if.is_empty() || self.strongest.is_some()
    }

    /// The names of its variables whose bits are set in `bits`.
    pub(super) fn variables_in(&self, bits: u64) -> impl Iterator<Item = Name> {
        let all = self.variables.iter().zip(0..);
        all.filter(move |&(_, at)| bits.unbounded_shr(at) & 1 != 0).map(|(own, _)| own.name)
    }

    pub(super) fn hears_moves(&self) -> bool {
        self.handlers.iter().any(|handler| handler.on == crate::abilities::handlers::On::Moved)
    }

    /// Whether it can apply other effects, or make summons.
    pub(crate) fn leads_on(&self) -> bool {
        self.follow_ups().next().is_some()
            || self.reactions.iter().any(|reaction| !reaction.then.is_empty())
            || self.aura.is_some()
            || !self.handlers.is_empty()
            || self.has_registered_execution()
    }

    pub(crate) fn has_registered_execution(&self) -> bool {
        matches!(self.execution, Some(ExecutionDef::Registered(_)))
    }

    /// Whether each application is an effect with timers of its own, though they count as stacks.
    pub(crate) fn has_own_timers(&self) -> bool {
        self.stacking.as_ref().is_some_and(Stacking::has_own_timers)
    }

    pub(crate) fn is_stacking(&self) -> bool {
        self.stacking.is_some() && !self.has_own_timers()
    }

    /// Whether its modifiers change bases, rather than being held.
    pub(crate) fn executes(&self) -> bool {
        !self.is_lasting() || self.period.is_some()
    }

    pub(crate) fn held_modifiers(&self) -> &[ModifierDef] {
        if self.executes() { &[] } else { &self.modifiers }
    }

    /// The attributes that it can change for a reader with no notice, since a modifier's condition
    /// is a formula of that reader's parties.
    pub(crate) fn polled_attributes(&self) -> impl Iterator<Item = AttributeId> {
        let polled = self.held_modifiers().iter().filter(|it| it.has_formula_condition());
        polled.map(|modifier| modifier.attribute.value)
    }

    /// What its held modifiers, period, conditions and adjustments follow.
    pub(crate) fn live_reads(&self) -> impl Iterator<Item = &Read> {
        let of_modifiers = self.held_modifiers().iter().flat_map(|modifier| &modifier.live_reads);
        let followed = self.period.iter().chain(&self.strength).flat_map(|it| &it.live_reads);
        let of_adjusts = self.adjusts.iter().flat_map(|adjust| &adjust.live_reads);
        let of_tests = self.active_while.reads().chain(self.remove_if.reads());
        of_modifiers.chain(followed).chain(of_adjusts).chain(of_tests)
    }

    pub(crate) fn all_modifiers(&self) -> impl Iterator<Item = &ModifierDef> {
        let computed = match &self.execution {
            Some(ExecutionDef::Modifiers(modifiers)) => &modifiers[..],
            _ => &[],
        };
        self.modifiers.iter().chain(computed)
    }

    pub(crate) fn follow_ups(&self) -> impl Iterator<Item = &FollowUp> {
        let lists =
            [&self.on_apply, &self.on_expire, &self.on_remove, &self.on_end, &self.on_empty];
        lists.into_iter().chain(self.stacking.iter().map(|own| &own.on_overflow)).flatten()
    }

    /// Modifiers made at run time may reach hooks and reactions, which the definition cannot show.
    #[inline]
    pub(super) fn needs_tags_for(&self, spec: &super::Spec) -> bool {
        self.keeps_tags || !self.affixes.is_empty() || !spec.modifiers().is_empty()
    }

    /// What a modifier of `value` comes to with the spec's stacks and adjustments.
    #[inline]
    pub(super) fn held_value(&self, spec: &super::Spec, op: Op, value: f64) -> f64 {
        op.scaled(
            op.stacked(value, self.scale(spec.stacks)),
            spec.adjusted_key(self, Name::MAGNITUDE, 1.0),
        )
    }

    /// The stacks that its modifiers are scaled by.
    #[inline]
    pub(super) fn scale(&self, stacks: u32) -> u32 {
        if self.scale_with_stacks { stacks } else { 1 }
    }
}
