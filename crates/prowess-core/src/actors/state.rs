use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::Memory;
use super::line::Inherited;
use super::random::Randomness;
use super::summons::SummonRecord;
use crate::abilities::AbilityState;
use crate::attributes::Attributes;
use crate::auras::Cover;
use crate::clocks::{Clocks, Timebase};
use crate::cues::LastingCue;
use crate::effects::{ActiveEffects, KeptRoll, Spec};
use crate::grants::Receipt;
use crate::ids::{ActorId, Serial, Team};
use crate::motion::MotionState;
use crate::registry::GameStates;
use crate::store::{Lazy, Recycled, blank};
use crate::tags::TagCounts;
use crate::time::Time;

/// What this machine does with an actor. It is not part of snapshots, as it differs by machine.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Role {
    /// Decides for it and controls it: any actor offline, a host's own, a server's bots.
    #[default]
    Local,
    /// Decides for it, while a client controls it.
    Remote,
    /// Controls it and predicts it, while a server decides.
    Predicted,
    /// Only shows it. Its timers do not run, and effects on it are left to the server.
    Replica,
}

impl Role {
    /// Whether this machine has the last word on the actor.
    pub fn is_authority(self) -> bool {
        matches!(self, Self::Local | Self::Remote)
    }

    /// Whether the actor's input comes from this machine.
    pub(crate) fn is_controller(self) -> bool {
        matches!(self, Self::Local | Self::Predicted)
    }
}

/// Everything about one actor that changes. It is plain data, and refers to others only by id.
#[derive(Debug, PartialEq, Serialize, Deserialize, educe::Educe)]
#[educe(Clone)]
pub(crate) struct ActorState {
    pub(crate) id: ActorId,
    pub(crate) attributes: Attributes,
    pub(crate) tags: TagCounts,
    pub(crate) effects: ActiveEffects,
    pub(crate) abilities: Lazy<AbilityState>,
    pub(crate) extras: Lazy<Extras>,
    pub(crate) random: Randomness,
}

blank!(
    ActorState = ActorState {
        id: ActorId::FIRST,
        attributes: Attributes::default(),
        tags: TagCounts::default(),
        effects: ActiveEffects::default(),
        abilities: Lazy::default(),
        extras: Lazy::default(),
        random: Randomness::default(),
    }
);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Avatar {
    #[default]
    Itself,
    Nobody,
    Other(ActorId),
}

/// What many actors never use. The fields that hits and ticks read come first, to share cache lines.
#[repr(C)]
#[derive(Debug, Default, PartialEq, Serialize, Deserialize, educe::Educe)]
#[educe(Clone)]
pub(crate) struct Extras {
    pub(crate) cues: Vec<LastingCue>,
    pub(crate) clocks: Lazy<Clocks>,
    pub(crate) cues_muted: bool,
    pub(crate) is_untargetable: bool,
    pub(crate) position: Option<Vec3>,
    pub(crate) team: Option<Team>,
    pub(crate) avatar: Avatar,
    /// The actor whose avatar this one is.
    pub(crate) owner: Option<ActorId>,
    pub(crate) summoner: Option<ActorId>,
    /// Takes the place of `summoner` in its line, once that has gone.
    pub(crate) next_in_line: Option<ActorId>,
    /// Sorted by id.
    pub(crate) inherited: Vec<Inherited>,
    /// How many actors this one has summoned: where its client could predict it, and where not.
    pub(crate) summons: [Serial; 2],
    pub(crate) carried: Recycled<Spec>,
    /// In its own time.
    pub(crate) despawn_at: Option<Time>,
    pub(crate) loose_tags: TagCounts,

    pub(crate) receipts: Vec<Receipt>,
    pub(crate) rolls: Recycled<KeptRoll>,
    pub(crate) last_set: Serial,
    pub(crate) is_global: bool,

    /// The auras that it stands in, in the order in which it entered them.
    pub(crate) covers: Vec<Cover>,
    /// Oldest first.
    pub(crate) pets: Vec<SummonRecord>,
    pub(crate) game: GameStates,
    pub(crate) memory: Lazy<Memory>,
    pub(crate) motion: Lazy<MotionState>,
}
blank!(Extras);

impl ActorState {
    /// The world's moment at which its lifetime ends.
    pub(crate) fn despawn_moment(&self) -> Option<Time> {
        Some(self.moment(Timebase::Own, self.extras.written()?.despawn_at?))
    }

    #[inline]
    pub(crate) fn avatar(&self) -> Option<ActorId> {
        match self.extras.written().map_or(Avatar::Itself, |extras| extras.avatar) {
            Avatar::Itself => Some(self.id),
            Avatar::Nobody => None,
            Avatar::Other(avatar) => Some(avatar),
        }
    }
}
