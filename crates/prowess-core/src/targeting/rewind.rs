//! Lag compensation: while a client's actor searches, others are where that client saw them.

use glam::Vec3;

use crate::sim::{Sim, Slot};
use crate::{ActorId, ActorRef, Role, View};

/// A body that has come farther than this many metres since it was seen is not found where it was.
const REACH: f32 = 16.0;

type PlaceSeenBy = fn(ActorRef<'_>, ActorId) -> Option<Vec3>;

/// A networking layer [attaches](crate::World::attach) it to say where a viewer's client saw a body.
#[derive(Clone, Copy, Debug)]
pub struct Rewind(Option<PlaceSeenBy>);

impl Rewind {
    /// With `None`, nothing is rewound.
    pub fn new(place_seen_by: Option<PlaceSeenBy>) -> Self {
        Self(place_seen_by)
    }
}

impl Sim<'_> {
    /// Puts others where the client of the actor in `slot` saw them, if it has one. The caller must
    /// put the viewer that it returns back.
    #[inline]
    pub(crate) fn seen_by(&mut self, slot: Slot) -> Option<ActorId> {
        let has_client = matches!(self.role(slot), Role::Remote | Role::Predicted);
        let rewinds =
            has_client && self.view().attached::<Rewind>().is_some_and(|it| it.0.is_some());
        std::mem::replace(&mut self.rt.viewer, rewinds.then_some(self.rt.actors[slot].state.id))
    }
}

impl<'w> View<'w> {
    /// During a built-in search or flight that compensates for lag, the actor that it is for.
    /// [`ActorRef::position`] then gives what that actor's client saw, and a [`Space`](crate::Space)
    /// with geometry of its own should answer from the same.
    pub fn viewer(self) -> Option<ActorRef<'w>> {
        self.actor(self.rt.viewer?).ok()
    }

    #[inline]
    pub(super) fn seen_place(self, body: ActorId) -> Option<Vec3> {
        self.rt.viewer?;
        self.attached::<Rewind>()?.0?(self.viewer()?, body)
    }

    /// Visits at least the placed actors in the box.
    #[inline]
    pub(super) fn for_each_seen_in(
        self,
        [low, high]: [Vec3; 2],
        mut visit: impl FnMut(ActorId, Vec3),
    ) {
        let reach = if self.rt.viewer.is_some() { REACH } else { 0.0 };
        self.rt.actors.for_each_in([low - reach, high + reach], |id, place| {
            visit(id, self.seen_place(id).unwrap_or(place));
        });
    }
}
