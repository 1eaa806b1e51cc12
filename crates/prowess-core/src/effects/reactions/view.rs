//! An actor's reactions, to read.

use super::OnHit;
use super::def::ReactionAction;
use crate::abilities::handlers::On;
use crate::{ActorRef, AttributeId, EffectRef};

/// One reaction of a lasting effect. Whether it acts on a hit still depends on its conditions.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct HeldReaction<'w> {
    /// The effect that has it, with its pool. It does nothing while that is inhibited.
    pub effect: EffectRef<'w>,
    /// Which of that effect's lists it is in, `reactions` or `handlers`, and where.
    pub entry: (&'static str, usize),
    /// Which hits it sees.
    pub on: OnHit,
    /// What it does to them.
    pub kind: ReactionKind,
    /// Its `order`.
    pub order: f64,
}

/// What a reaction does to a hit. Those with the same `order` take their turns in this order, so
/// that no pool pays for damage that would not have come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum ReactionKind {
    /// Stops it.
    Veto,
    /// Multiplies it.
    Scale,
    /// Runs the steps of a handler.
    Handler,
    /// Takes some of it off.
    Absorb,
    /// Nothing. It only answers once the hit has landed.
    Watch,
}

impl ReactionAction {
    pub(super) fn kind(&self) -> ReactionKind {
        match self {
            Self::Veto(_) => ReactionKind::Veto,
            Self::Scale(_) => ReactionKind::Scale,
            Self::Absorb(_) => ReactionKind::Absorb,
            Self::Watch => ReactionKind::Watch,
        }
    }
}

impl<'w> ActorRef<'w> {
    /// Its reactions to `attribute`, in the order in which they take their turns.
    pub(crate) fn reactions_to(self, attribute: AttributeId) -> Vec<HeldReaction<'w>> {
        let mut found = Vec::new();
        for effect in self.effects() {
            let all = self.view.content.effects[effect.id()].reactions.iter().enumerate();
            found.extend(all.filter(|(_, def)| def.attribute.value == attribute).map(
                |(at, def)| HeldReaction {
                    effect,
                    entry: ("reactions", at),
                    on: def.on,
                    kind: def.action.kind(),
                    order: def.order,
                },
            ));
            for (at, def) in self.view.content.effects[effect.id()].handlers.iter().enumerate() {
                let on = if matches!(def.on, On::BeforeHitTaken | On::HitTaken) {
                    OnHit::Taken
                } else {
                    OnHit::Dealt
                };
                let kind =
                    if def.on.is_before() { ReactionKind::Handler } else { ReactionKind::Watch };
                if def.on.is_of_hit() && def.attribute.is_some_and(|own| own.value == attribute) {
                    found.push(HeldReaction {
                        effect,
                        entry: ("handlers", at),
                        on,
                        kind,
                        order: def.order,
                    });
                }
            }
        }
        let tie = |own: &HeldReaction<'_>| (own.kind, own.on == OnHit::Taken);
        found.sort_by(|a, b| a.order.total_cmp(&b.order).then(tie(a).cmp(&tie(b))));
        found
    }
}
