use serde::{Deserialize, Serialize};

use crate::abilities::{Ending, Refusal};
use crate::cues::CueKind;
use crate::effects::{ApplyError, Removal};
use crate::ids::*;
use crate::montages::MontageStage;
use crate::tags::Tag;
use crate::time::Time;

/// Something that happened to an actor.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event {
    /// The exact moment, which may lie between two ticks.
    pub time: Time,
    /// Who it happened to. The actor may have been despawned since.
    pub actor: ActorId,
    /// What led to it.
    pub cause: Cause,
    /// The actor whose own abilities, timers or input led to it, so that its client can foresee it.
    pub predictor: Option<ActorId>,
    /// What happened.
    pub kind: EventKind,
    /// It comes from a `local` ability.
    pub(crate) is_local: bool,
}

/// Finds the bulky part of an event in the [`Events`](super::Events) that hold it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Detail(pub(super) u32);

/// The kinds of [`Event`].
///
/// More variants and more fields may come, so end each pattern with `..`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum EventKind {
    /// The actor entered the world.
    Spawned,
    /// The actor left the world.
    Despawned,
    /// The actor's body changed.
    #[non_exhaustive]
    AvatarChanged {
        /// The new body.
        avatar: Option<ActorId>,
    },
    /// A tag's count changed, or an effect that grants it changed its stacks. Each ancestor of the
    /// tag gets an event too. See [`EventKind::tag_toggled`].
    #[non_exhaustive]
    TagChanged {
        /// The tag, counted with its descendants.
        tag: Tag,
        /// The count before.
        old: u32,
        /// The count after.
        new: u32,
    },
    /// An attribute's current value changed.
    #[non_exhaustive]
    AttributeChanged {
        /// The attribute.
        attribute: AttributeId,
        /// The value before.
        old: f64,
        /// The value after.
        new: f64,
    },
    /// An effect was executed, added or restacked.
    #[non_exhaustive]
    EffectApplied {
        /// The effect.
        effect: EffectId,
        /// Who made it.
        source: ActorId,
        /// The lasting effect, unless it was instant.
        handle: Option<EffectHandle>,
    },
    /// An effect was refused, by an immunity or for another reason.
    #[non_exhaustive]
    EffectRefused {
        /// The effect.
        effect: EffectId,
        /// Who made it.
        source: ActorId,
        /// Why.
        reason: ApplyError,
    },
    /// A periodic effect executed.
    #[non_exhaustive]
    EffectTicked {
        /// The effect.
        effect: EffectId,
        /// The lasting effect.
        handle: EffectHandle,
    },
    /// A lasting effect gained or lost stacks, and still has some.
    #[non_exhaustive]
    StacksChanged {
        /// The effect.
        effect: EffectId,
        /// The lasting effect.
        handle: EffectHandle,
        /// The stacks before.
        old: u32,
        /// The stacks after.
        new: u32,
    },
    /// A lasting effect's `active_while` began to fail, or to pass again.
    #[non_exhaustive]
    EffectInhibited {
        /// The effect.
        effect: EffectId,
        /// The lasting effect.
        handle: EffectHandle,
        /// Whether it is now inhibited.
        inhibited: bool,
    },
    /// A lasting effect ended.
    #[non_exhaustive]
    EffectRemoved {
        /// The effect.
        effect: EffectId,
        /// The handle, which is now stale.
        handle: EffectHandle,
        /// How it ended.
        removal: Removal,
    },
    /// The actor gained an ability.
    #[non_exhaustive]
    AbilityGranted {
        /// The ability.
        ability: AbilityId,
        /// The grant.
        handle: AbilityHandle,
    },
    /// The actor lost an ability.
    #[non_exhaustive]
    AbilityRevoked {
        /// The ability.
        ability: AbilityId,
        /// The handle, which is now stale.
        handle: AbilityHandle,
    },
    /// An ability passed its checks and started.
    #[non_exhaustive]
    AbilityActivated {
        /// The ability.
        ability: AbilityId,
        /// The grant.
        handle: AbilityHandle,
    },
    /// An ability could not start. The retries of held and on-spawn abilities are not reported.
    #[non_exhaustive]
    AbilityRefused {
        /// The ability.
        ability: AbilityId,
        /// Why.
        refusal: Refusal,
    },
    /// A `commit` step succeeded.
    #[non_exhaustive]
    AbilityCommitted {
        /// The ability.
        ability: AbilityId,
        /// The grant.
        handle: AbilityHandle,
    },
    /// A `commit` step failed, which cancels the ability.
    #[non_exhaustive]
    CommitFailed {
        /// The ability.
        ability: AbilityId,
        /// Why.
        refusal: Refusal,
    },
    /// An ability stopped running.
    #[non_exhaustive]
    AbilityEnded {
        /// The ability.
        ability: AbilityId,
        /// The grant.
        handle: AbilityHandle,
        /// How it ended.
        ending: Ending,
    },
    /// The actor's montage reached a new stage.
    #[non_exhaustive]
    Montage {
        /// The montage.
        montage: MontageId,
        /// Tells repeats of one montage apart.
        play: u32,
        /// The stage.
        stage: MontageStage,
    },
    /// A turn passed on a named clock. For one of the world's, the actor is [`ActorId::WORLD`].
    #[non_exhaustive]
    ClockAdvanced {
        /// The clock.
        clock: ClockId,
        /// How often it has advanced now.
        turn: u64,
    },
    /// The actor was sent a gameplay event. See [`Events::gameplay_event`](super::Events::gameplay_event).
    #[non_exhaustive]
    Gameplay {
        /// The event's tag.
        tag: Tag,
        /// Finds its payload.
        detail: Detail,
    },
    /// Something cosmetic should happen. See [`Events::cue`](super::Events::cue).
    #[non_exhaustive]
    Cue {
        /// The cue's tag.
        tag: Tag,
        /// What should happen.
        kind: CueKind,
        /// Finds its parameters.
        detail: Detail,
    },
    /// The actor sent a message. See [`Events::message`](super::Events::message).
    #[non_exhaustive]
    Message {
        /// Where it was sent.
        channel: Tag,
        /// Finds its body.
        detail: Detail,
    },
}

impl EventKind {
    /// Makes a kind that has details refer to `detail`, or to nothing.
    pub(crate) fn point_at(&mut self, to: Option<Detail>) {
        if let Self::Cue { detail, .. }
        | Self::Gameplay { detail, .. }
        | Self::Message { detail, .. } = self
        {
            *detail = to.unwrap_or(Detail(u32::MAX));
        }
    }

    /// For a tag that has just appeared or disappeared: the tag, and whether it is now present.
    pub fn tag_toggled(self) -> Option<(Tag, bool)> {
        match self {
            Self::TagChanged { tag, old, new } if (old == 0) != (new == 0) => Some((tag, new > 0)),
            _ => None,
        }
    }
}
