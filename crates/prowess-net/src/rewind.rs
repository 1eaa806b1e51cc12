//! Lag compensation: judging a client's action against the world as that client saw it.
//!
//! A client shows other actors a little in the past. Once [`register`] has been called, it sends the
//! moment that it was looking at with each tick's input, and the server keeps the recent states that
//! [`ServerOptions::with_rewind`](crate::ServerOptions::with_rewind) picks. A rule then calls
//! [`seen_by`] on both machines, and gets the same states.
//!
//! The server replaces a moment that is far from what it has measured of the client's latency.

use prowess::{ActorId, ActorRef, Registry, Time};
use serde::{Deserialize, Serialize};

use crate::Sample;
use crate::protocol::SUBTICKS;
use crate::timelines::Timelines;

/// How far back an actor may be rewound, unless a game chooses otherwise.
pub const DEFAULT_LIMIT: Time = Time::from_units(Time::UNITS_PER_SECOND / 2);

/// The server's tick that a client was looking at, in subticks.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ViewMoment(u64);

impl ViewMoment {
    pub(crate) fn at(tick: f64) -> Self {
        Self((tick * SUBTICKS as f64) as u64)
    }

    pub(crate) fn tick(self) -> f64 {
        self.0 as f64 / SUBTICKS as f64
    }
}

/// Makes clients say what they were looking at. The server and its clients must all call it.
/// A second call does no harm.
pub fn register(registry: &mut Registry) {
    registry.input::<ViewMoment>("prowess_net.view");
}

/// The states of `other` around the moment that `viewer`'s client was looking at, but no more than
/// `limit` ago.
///
/// It is `None` if the present applies: offline, for an actor with no client, and for one with no history.
pub fn seen_by(viewer: ActorRef<'_>, other: ActorId, limit: Time) -> Option<Sample<'_>> {
    let world = viewer.world();
    let moment = viewer.get::<ViewMoment>().filter(|_| viewer.role() != prowess::Role::Local)?;
    let earliest =
        world.tick() as f64 - limit.seconds() * f64::from(world.tick_rate().per_second());
    world.attached::<Timelines>()?.sample(other, moment.tick().max(earliest))
}
