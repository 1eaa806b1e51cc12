//! Which events an actor's abilities can react to, so that the others are not queued for them.

use std::ops::BitOr;

use super::AbilityDef;
use super::def::Trigger;
use crate::abilities::handlers::HandlerDef;
use crate::events::EventKind;
use crate::sim::{Sim, Slot};
use crate::{Content, Tag};

/// A conservative set of events. Tags share bits, so it may hold more than was put in.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Interests(u64);

const TAG_BITS: u32 = 28;

impl Interests {
    pub(super) const ALL: Self = Self(u64::MAX);
    pub(super) const NONE: Self = Self(0);
    pub(super) const AVATAR: Self = Self(1);
    pub(super) const TAG_COUNTS: Self = Self(1 << 1);
    pub(super) const ATTRIBUTES: Self = Self(1 << 2);
    pub(super) const EFFECTS: Self = Self(1 << 3);
    pub(super) const ABILITIES: Self = Self(1 << 4);
    pub(super) const MONTAGES: Self = Self(1 << 5);
    const OTHERS: Self = Self(1 << 6);
    pub(super) const GAMEPLAY_EVENTS: Self = Self(((1 << TAG_BITS) - 1) << 8);

    /// Gameplay events with `tag` or a descendant of it.
    pub(super) fn gameplay_events(tag: Tag) -> Self {
        let numbers = tag.family().take(TAG_BITS as usize);
        numbers.map(Self::gameplay_event).fold(Self::NONE, BitOr::bitor)
    }

    #[inline(always)]
    fn gameplay_event(tag_number: u32) -> Self {
        Self(1 << (8 + tag_number % TAG_BITS))
    }

    #[inline(always)]
    fn toggle(tag: Tag) -> Self {
        Self(Self::gameplay_event(tag.number()).0 << TAG_BITS)
    }

    #[inline(always)]
    pub(crate) fn may_include(self, event: &EventKind) -> bool {
        use EventKind as E;
        let wanted = || match *event {
            E::Cue { .. } | E::Message { .. } | E::AbilityRefused { .. } => Self::NONE,
            E::AvatarChanged { .. } => Self::AVATAR,
            E::TagChanged { tag, .. } => Self::TAG_COUNTS | Self::toggle(tag),
            E::AttributeChanged { .. } => Self::ATTRIBUTES,
            E::EffectApplied { .. }
            | E::EffectRefused { .. }
            | E::EffectRemoved { .. }
            | E::StacksChanged { .. } => Self::EFFECTS,
            E::AbilityActivated { .. } | E::AbilityCommitted { .. } | E::AbilityEnded { .. } => {
                Self::ABILITIES
            }
            E::Montage { .. } => Self::MONTAGES,
            E::Gameplay { tag, .. } => Self::gameplay_event(tag.number()),
            _ => Self::OTHERS,
        };
        self != Self::NONE && self.0 & wanted().0 != 0
    }

    fn of(def: &AbilityDef) -> Self {
        let of_trigger = |trigger: &Trigger| match *trigger {
            Trigger::Event(tag) => Self::gameplay_events(tag),
            Trigger::TagAdded(tag) | Trigger::TagPresent(tag) => Self::toggle(tag),
        };
        let of_cancel_if = match def.cancel_if.formula {
            Some(_) => Self::TAG_COUNTS | Self::ATTRIBUTES,
            None if def.cancel_if.is_empty() => Self::NONE,
            None => Self::TAG_COUNTS,
        };
        def.triggers
            .iter()
            .map(of_trigger)
            .fold(of_cancel_if | def.program.interests(), BitOr::bitor)
    }
}

impl BitOr for Interests {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

pub(crate) fn link_interests(content: &mut Content) {
    for id in content.abilities.ids() {
        content.abilities[id].interests = Interests::of(&content.abilities[id]);
    }
    for id in content.effects.ids() {
        let effect = &content.effects[id];
        // Its abilities are granted after its tags, and must still hear of those.
        let granted =
            effect.grant_abilities.iter().map(|it| content.abilities[it.ability].interests);
        let all = granted.chain(effect.handlers.iter().map(HandlerDef::interests));
        content.effects[id].interests = all.fold(Interests::NONE, BitOr::bitor);
    }
}

pub(crate) fn note_interests(sim: &mut Sim<'_>, slot: Slot) {
    let (content, actor) = (sim.content, &mut sim.rt.actors[slot]);
    let (grants, runs) = (&actor.state.abilities.grants, &actor.state.abilities.runs);
    let abilities = grants.iter().map(|it| it.ability).chain(runs.iter().map(|it| it.ability));
    let own = abilities.map(|id| content.abilities[id].interests);
    // Any event may be what lets a `spawn` ability start.
    let is_waiting = grants.iter().any(|grant| grant.owes_start);
    let held = actor.state.effects.list.iter().map(|it| content.effects[it.spec.effect].interests);
    actor.hints.interests = own
        .chain(held)
        .fold(if is_waiting { Interests::ALL } else { Interests::NONE }, BitOr::bitor);
    if content.uses.watching {
        sim.wake_each_tick(slot);
    }
}
