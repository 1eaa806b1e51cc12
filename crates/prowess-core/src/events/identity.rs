use serde::{Deserialize, Serialize};

use super::{Event, EventKind};
use crate::store::Key;

/// Tells that two events, on two machines or in two runs of a tick, are the same one.
///
/// It digests the actor, the cause and the kind, but neither the time nor any magnitude. Events of
/// one kind with one cause share an id, and are told apart by counting.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct EventId([u8; 4]);

impl Event {
    /// The event's identity.
    pub fn id(&self) -> EventId {
        use EventKind as E;
        let (kind, subject, variety) = match self.kind {
            E::Spawned => (0, 0, 0),
            E::Despawned => (1, 0, 0),
            E::AvatarChanged { avatar } => (2, 0, u8::from(avatar.is_some())),
            E::TagChanged { tag, old, new } => (3, tag.number(), u8::from(new > old)),
            E::AttributeChanged { attribute, .. } => (4, attribute.number(), 0),
            E::EffectApplied { effect, .. } => (5, effect.number(), 0),
            E::EffectRefused { effect, .. } => (6, effect.number(), 0),
            E::EffectTicked { effect, .. } => (7, effect.number(), 0),
            E::StacksChanged { effect, .. } => (8, effect.number(), 0),
            E::EffectInhibited { effect, inhibited, .. } => (9, effect.number(), inhibited.into()),
            E::EffectRemoved { effect, removal, .. } => (10, effect.number(), removal as u8),
            E::AbilityGranted { ability, .. } => (11, ability.number(), 0),
            E::AbilityRevoked { ability, .. } => (12, ability.number(), 0),
            E::AbilityActivated { ability, .. } => (13, ability.number(), 0),
            E::AbilityRefused { ability, .. } => (14, ability.number(), 0),
            E::AbilityCommitted { ability, .. } => (15, ability.number(), 0),
            E::CommitFailed { ability, .. } => (16, ability.number(), 0),
            E::AbilityEnded { ability, ending, .. } => (17, ability.number(), ending as u8),
            E::Montage { montage, stage, .. } => (18, montage.number(), stage as u8),
            E::ClockAdvanced { clock, .. } => (32, clock.number(), 0),
            E::Gameplay { tag, .. } => (19, tag.number(), 0),
            E::Cue { tag, kind, .. } => (20, tag.number(), kind as u8),
            E::Message { channel, .. } => (21, channel.number(), 0),
        };
        let what = u64::from(subject) << 16 | kind << 8 | u64::from(variety);
        let digest = self.cause.then(self.actor.to_bits()).then(what).to_bits();
        EventId((digest as u32).to_le_bytes())
    }
}
