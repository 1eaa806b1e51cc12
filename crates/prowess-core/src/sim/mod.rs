//! The hub that every concept works through: the running world's state, clock and queues.
//!
//! A concept calls those below it directly. It reaches those above only by queueing work here.

mod access;
mod attachments;
mod budget;
mod clock;

mod actor_set;
mod edit;
mod prefetch;
mod runtime;
mod settle;
mod spares;
pub(crate) mod step;
mod timers;
mod watch;
mod work;

pub use access::{Sim, View};
pub(crate) use clock::Clock;
pub(crate) use edit::ActorEdit;
pub(crate) use runtime::{Runtime, Shared};
pub(crate) use timers::{Due, Order};
pub(crate) use work::{Link, Origin, Task, Upkeep};

pub(crate) use crate::actors::Slot;
