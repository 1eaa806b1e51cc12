//! Lag compensation: judging a client's action against the world as that client saw it.
//!
//! A client shows other actors a little in the past. Once [`register`] has been called, it sends
//! its *view time*, the moment that it was rendering, with each tick's input, and the server keeps
//! the recent states that [`ServerOptions::with_rewind`](crate::ServerOptions::with_rewind) picks.
//! A rule then calls [`seen_by`] on both machines, and gets the same states.
//!
//! The server replaces a view time that does not fit the client's measured latency.

use prowess::{ActorId, ActorRef, Registry, Time};
use serde::{Deserialize, Serialize};

use crate::Sample;
use crate::history::StateHistory;
use crate::protocol::SUBTICKS;

/// How far back an actor may be rewound, unless a game chooses otherwise.
pub const DEFAULT_LIMIT: Time = Time::from_units(Time::UNITS_PER_SECOND / 2);

/// The server tick that a client was rendering, in subticks.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ViewTime(u64);

impl ViewTime {
    pub(crate) fn at(tick: f64) -> Self {
        Self((tick * SUBTICKS as f64) as u64)
    }

    pub(crate) fn tick(self) -> f64 {
        self.0 as f64 / SUBTICKS as f64
    }
}

/// Makes clients send their view time. The server and its clients must all call it.
/// A second call does no harm.
pub fn register(registry: &mut Registry) {
    registry.input::<ViewTime>("prowess_net.view");
}

/// The states of `other` around the view time of `viewer`'s client, but no more than
/// `limit` ago.
///
/// It is `None` if the current state applies: offline, for an actor with no client, and for one
/// with no history.
pub fn seen_by(viewer: ActorRef<'_>, other: ActorId, limit: Time) -> Option<Sample<'_>> {
    let world = viewer.world();
    let view_time = viewer.get::<ViewTime>().filter(|_| viewer.role() != prowess::Role::Local)?;
    let earliest =
        world.tick() as f64 - limit.seconds() * f64::from(world.tick_rate().per_second());
    world.attached::<StateHistory>()?.sample(other, view_time.tick().max(earliest))
}
