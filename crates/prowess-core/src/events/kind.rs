use serde::{Deserialize, Serialize};

use crate::abilities::{Ending, Refusal};
use crate::cues::CueKind;
use crate::effects::{ApplyError, Removal};
use crate::ids::*;
use crate::montages::MontageStage;
use crate::store::Key;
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

/// How an event gets to clients.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reach {
    /// It tells of a change of state. The client that predicts the actor needs the event, and
    /// those that only show the actor can work it out.
    Predictor,
    /// It is for the actor's own client alone.
    Owner,
    /// It is a cue, which clients that show the actor may miss without harm.
    Viewers,
    /// It is a message, for the clients that content relays its channel to.
    Relayed,
    /// It is a stage of a lasting cue that clients work out from state.
    Nobody,
}

/// What an event is about. Its id is checked on receipt, and its visibility is the event's.
#[derive(Clone, Copy)]
pub(crate) enum Subject {
    /// Only the actor that it happened to.
    Actor,
    Tag(Tag),
    Attribute(AttributeId),
    Effect(EffectId),
    Ability(AbilityId),
    Montage(MontageId),
    Clock(ClockId),
    Channel(Tag),
}

impl Subject {
    pub(super) fn number(self) -> u32 {
        match self {
            Self::Actor => 0,
            Self::Tag(id) | Self::Channel(id) => id.number(),
            Self::Attribute(id) => id.number(),
            Self::Effect(id) => id.number(),
            Self::Ability(id) => id.number(),
            Self::Montage(id) => id.number(),
            Self::Clock(id) => id.number(),
        }
    }
}

/// What identity and replication need to know of an [`EventKind`].
pub(crate) struct Facts {
    /// Unique to the kind, for [`Event::id`].
    pub(super) code: u8,
    pub(crate) subject: Subject,
    /// Tells apart events of one kind, subject and cause.
    pub(super) variety: u8,
    reach: Reach,
}

impl EventKind {
    /// It has no wildcard arm, so that no kind gets to clients unless its own line says so.
    #[inline]
    pub(crate) fn facts(self) -> Facts {
        use Reach::{Nobody, Owner, Predictor, Relayed, Viewers};
        use Subject::{Ability, Actor, Attribute, Channel, Clock, Effect, Montage, Tag};
        let (code, subject, variety, reach) = match self {
            Self::Spawned => (0, Actor, 0, Predictor),
            Self::Despawned => (1, Actor, 0, Predictor),
            Self::AvatarChanged { avatar } => (2, Actor, avatar.is_some().into(), Predictor),
            Self::TagChanged { tag, old, new } => (3, Tag(tag), (new > old).into(), Predictor),
            Self::AttributeChanged { attribute, .. } => (4, Attribute(attribute), 0, Predictor),
            Self::EffectApplied { effect, .. } => (5, Effect(effect), 0, Predictor),
            Self::EffectRefused { effect, .. } => (6, Effect(effect), 0, Predictor),
            Self::EffectTicked { effect, .. } => (7, Effect(effect), 0, Predictor),
            Self::StacksChanged { effect, .. } => (8, Effect(effect), 0, Predictor),
            Self::EffectInhibited { effect, inhibited, .. } => {
                (9, Effect(effect), inhibited.into(), Predictor)
            }
            Self::EffectRemoved { effect, removal, .. } => {
                (10, Effect(effect), removal as u8, Predictor)
            }
            Self::AbilityGranted { ability, .. } => (11, Ability(ability), 0, Owner),
            Self::AbilityRevoked { ability, .. } => (12, Ability(ability), 0, Owner),
            Self::AbilityActivated { ability, .. } => (13, Ability(ability), 0, Owner),
            Self::AbilityRefused { ability, .. } => (14, Ability(ability), 0, Owner),
            Self::AbilityCommitted { ability, .. } => (15, Ability(ability), 0, Owner),
            Self::CommitFailed { ability, .. } => (16, Ability(ability), 0, Owner),
            Self::AbilityEnded { ability, ending, .. } => {
                (17, Ability(ability), ending as u8, Owner)
            }
            Self::Montage { montage, stage, .. } => (18, Montage(montage), stage as u8, Predictor),
            Self::Gameplay { tag, .. } => (19, Tag(tag), 0, Owner),
            Self::Cue { tag, kind, .. } => {
                let is_sent = matches!(kind, CueKind::Executed | CueKind::Added);
                (20, Tag(tag), kind as u8, if is_sent { Viewers } else { Nobody })
            }
            Self::Message { channel, .. } => (21, Channel(channel), 0, Relayed),
            Self::ClockAdvanced { clock, .. } => (32, Clock(clock), 0, Predictor),
        };
        Facts { code, subject, variety, reach }
    }

    /// What it names besides its subject, which a client must also be allowed to see.
    pub(crate) fn also_reveals(self) -> Option<Subject> {
        match self {
            Self::EffectRefused { reason: ApplyError::Immune(by), .. } => Some(Subject::Effect(by)),
            _ => None,
        }
    }

    /// How the event gets to clients.
    pub fn reach(self) -> Reach {
        self.facts().reach
    }

    fn detail_mut(&mut self) -> Option<&mut Detail> {
        match self {
            Self::Cue { detail, .. }
            | Self::Gameplay { detail, .. }
            | Self::Message { detail, .. } => Some(detail),
            _ => None,
        }
    }

    pub(crate) fn has_detail(mut self) -> bool {
        self.detail_mut().is_some()
    }

    /// Makes a kind that has details refer to `detail`, or to nothing.
    pub(crate) fn point_at(&mut self, to: Option<Detail>) {
        if let Some(detail) = self.detail_mut() {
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
