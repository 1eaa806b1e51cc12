use std::num::NonZeroU32;
use std::sync::Arc;

use super::stacking::Stacking;
use super::{EffectDef, Execution};
use crate::attributes::Op;

use crate::content::{Spanned, keywords};
use crate::formula::{Expr, Party, Read};
use crate::ids::{AbilityId, AttributeId, EffectId};

use crate::tags::{Condition, Tag, TagSet};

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

pub(super) struct Periodic {
    pub(super) length: Expr,
    pub(super) live_reads: Vec<Read>,
}

#[derive(Clone)]
pub(crate) struct ModifierDef {
    pub(crate) attribute: Spanned<AttributeId>,
    pub(super) op: Op,
    pub(super) value: Expr,
    pub(crate) channel: u8,
    pub(crate) source_if: Condition,
    pub(crate) target_if: Condition,
    pub(crate) live_reads: Vec<Read>,
}

impl ModifierDef {
    pub(crate) fn is_qualified(&self) -> bool {
        !self.source_if.is_empty() || !self.target_if.is_empty()
    }

    /// Whether it fails for a reader that supplies no tags. One that only forbids tags does not.
    pub(super) fn needs_tags(&self) -> bool {
        self.is_qualified()
            && !(self.source_if.allows(&TagSet::new()) && self.target_if.allows(&TagSet::new()))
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

/// A modifier that exists only while the execution works out its values.
pub(crate) struct Scoped {
    pub(crate) subject: ScopedSubject,
    pub(crate) op: Op,
    pub(crate) value: Expr,
    pub(crate) channel: u8,
}

/// An effect that another one applies.
#[derive(Clone)]
pub(crate) struct FollowUp {
    pub(crate) effect: Spanned<EffectId>,
    pub(super) to: Party,
    pub(crate) source_if: Condition,
    pub(crate) copy_caller: bool,
}

pub(crate) struct GrantDef {
    pub(crate) ability: AbilityId,
    pub(crate) level: Expr,
    pub(crate) input: Option<Tag>,
    pub(crate) on_revoke: OnRevoke,
}

#[derive(Clone)]
pub(super) struct CueDef {
    pub(super) tag: Tag,
    /// The first of these that an execution changes gives the magnitude.
    pub(super) magnitude: Vec<AttributeId>,
    pub(super) levels: [f64; 2],
}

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

    /// Whether an actor with these tags may be given it.
    #[inline]
    pub(crate) fn suits(&self, tags: &crate::TagCounts) -> bool {
        self.apply_if.allows(tags) && !self.remove_if.matches(tags)
    }

    pub(crate) fn is_stacking(&self) -> bool {
        self.stacking.is_some()
    }

    /// Whether its modifiers change bases, rather than being held.
    pub(crate) fn executes(&self) -> bool {
        !self.is_lasting() || self.period.is_some()
    }

    pub(crate) fn held_modifiers(&self) -> &[ModifierDef] {
        if self.executes() { &[] } else { &self.modifiers }
    }

    /// What its held modifiers, or else its period, follow.
    pub(crate) fn live_reads(&self) -> impl Iterator<Item = &Read> {
        let of_modifiers = self.held_modifiers().iter().flat_map(|modifier| &modifier.live_reads);
        of_modifiers.chain(self.period.iter().flat_map(|periodic| &periodic.live_reads))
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

    /// Whether anything in the definition itself can refuse an application.
    pub(crate) fn can_refuse(&self) -> bool {
        self.chance.is_some()
            || !(self.apply_if.is_empty() && self.remove_if.is_empty())
            || !(self.checks.is_empty() && self.immune_to.is_empty())
            || self.stacking.as_ref().is_some_and(Stacking::can_refuse)
    }

    /// Modifiers made at run time may reach hooks and reactions, which the definition cannot show.
    #[inline]
    pub(super) fn needs_tags_for(&self, spec: &super::Spec) -> bool {
        self.keeps_tags || !self.affixes.is_empty() || !spec.modifiers().is_empty()
    }

    /// The stacks that its modifiers are scaled by.
    #[inline]
    pub(super) fn scale(&self, stacks: u32) -> u32 {
        if self.scale_with_stacks { stacks } else { 1 }
    }
}
