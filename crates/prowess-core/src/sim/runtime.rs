use std::cmp::Reverse;
use std::collections::BinaryHeap;

use serde::{Deserialize, Serialize};

use super::actor_set::ActorSet;
use super::timers::Timers;
use super::work::Work;
use super::{Clock, Due, Origin, Slot};
use crate::actors::Actors;
use crate::cues::CueParams;
use crate::effects::{Outputs, Spec, SpecData};
use crate::events::Events;
use crate::grants::Globals;
use crate::ids::{ActorId, AttributeId, Cause, Serial};
use crate::store::{Lazy, Packed, Pool};
use crate::targeting::Target;
use crate::time::Time;

/// The state that belongs to no actor.
#[derive(Debug, PartialEq, Serialize, Deserialize, educe::Educe)]
#[educe(Clone, Default)]
pub(crate) struct Shared {
    pub(crate) clock: Clock,
    pub(crate) seed: u64,
    #[educe(Default = ActorId::FIRST)]
    pub(crate) next_actor: ActorId,
    pub(crate) globals: Globals,
}

impl Shared {
    /// Whether state from outside can be stepped and spawned in.
    pub(crate) fn is_valid(&self, content: &crate::Content) -> bool {
        self.clock.is_valid() && !self.next_actor.is_summoned() && self.globals.is_valid(content)
    }
}

/// Buffers that are kept only for their memory.
#[derive(Default)]
pub(crate) struct Scratch {
    pub(crate) specs: Pool<Spec>,
    pub(crate) cues: Pool<Box<CueParams>>,
    pub(crate) spec_data: Pool<Lazy<SpecData>>,
    pub(crate) outputs: Pool<Outputs>,
    pub(crate) reactions: Pool<Vec<crate::effects::QueuedReaction>>,
    pub(crate) runs: Pool<Box<crate::abilities::Run>>,
    pub(crate) bindings: Pool<crate::formula::Bindings>,
    pub(crate) serials: Pool<Vec<Serial>>,
    pub(crate) targets: Pool<Vec<Target>>,
    pub(crate) recipients: Pool<Box<crate::abilities::Recipients>>,
    pub(crate) spares: super::spares::Spares,
    pub(crate) bytes: Packed,
    pub(crate) nearby: crate::targeting::Nearby,
    pub(crate) order: Vec<(ActorId, Slot)>,
    pub(crate) attributes: Vec<AttributeId>,
    pub(crate) search: crate::effects::CycleSearch,
}

/// All of a world but its content. Only `shared` and the actors' states are snapshotted: the rest
/// is worked out from them, or is empty between calls.
#[derive(Default)]
pub(crate) struct Runtime {
    pub(crate) shared: Shared,
    pub(crate) actors: Actors,
    pub(crate) now: Time,
    pub(crate) origin: Origin,
    pub(crate) events: Events,
    pub(crate) timers: Timers,
    /// Actors with steps or attributes that may want every tick.
    pub(crate) ticking: ActorSet,
    /// Actors with input waiting, or buttons held.
    pub(crate) actors_with_input: ActorSet,
    pub(crate) auras: crate::auras::AuraIndex,
    pub(crate) work: Work,
    /// A client is running ticks again, from a server's state.
    pub(crate) is_replaying: bool,
    pub(crate) taken_from_replicas: crate::replication::TakenStacks,
    /// The actor whose client's view of places holds for the search in hand.
    pub(crate) viewer: Option<ActorId>,
    /// The content has just changed, and may be only half written.
    pub(crate) is_reloading: bool,
    /// Attributes to recompute, by rank.
    pub(crate) stale: BinaryHeap<Reverse<(usize, ActorId, Slot, AttributeId)>>,
    /// Kept only in the copy that a preview runs on.
    pub(crate) hit_log: Option<Vec<crate::attributes::HitRecord>>,
    pub(crate) tracing: crate::trace::Tracing,
    pub(crate) scratch: Scratch,
    pub(crate) attachments: super::attachments::Attachments,
}

impl Runtime {
    #[inline]
    pub(crate) fn schedule(&mut self, slot: Slot, due: Due) {
        let actor = &mut self.actors[slot];
        actor.hints.only_ticks_before = actor.hints.only_ticks_before.min(due.0);
        self.timers.bring_forward(actor.state.id, slot, due);
    }

    /// Puts the world between two ticks, ready for a game's commands.
    pub(crate) fn rest(&mut self) {
        self.now = self.shared.clock.boundary();
        self.origin = Origin::root(Cause::COMMAND.then(self.shared.clock.moving_ticks()), None);
    }
}
