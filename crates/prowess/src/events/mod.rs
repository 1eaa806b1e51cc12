//! What a world reports: events, their details, and faults.

mod amounts;
mod fault;
mod identity;
mod kind;
mod log;
mod payload;
mod persist;
pub(crate) mod send;

pub use amounts::Amounts;
pub(crate) use amounts::EventNumbers;
pub use fault::{Fault, FaultReport};
pub use identity::EventId;
pub use kind::{Detail, Event, EventKind};
pub use log::Events;
pub use payload::{GameplayEvent, Message, MessageBody, Verb};
