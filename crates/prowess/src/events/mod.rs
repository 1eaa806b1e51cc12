//! What a world reports: events, their details, and faults.

mod fault;
mod identity;
mod kind;
mod log;
mod payload;
pub(crate) mod send;

pub use fault::{Fault, FaultReport};
pub use identity::EventId;
pub use kind::{Detail, Event, EventKind};
pub use log::Events;
pub use payload::{GameplayEvent, Message, MessageBody, Verb};
