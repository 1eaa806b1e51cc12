//! What a world reports: events, their details, and faults.

mod amounts;
mod backlog;
mod context;
mod contexts;
mod details;
mod fault;
mod fault_limiter;
mod identity;
mod kind;

mod list;
mod log;
mod payload;
mod persist;

pub(crate) mod send;

pub use amounts::Amounts;
pub(crate) use amounts::EventNumbers;
pub use context::EffectContext;
pub(crate) use contexts::{ContextRef, Contexts};
pub(crate) use details::{CueRecord, Payload};
pub(crate) use fault::Culprit;
pub use fault::{Fault, FaultReport};
pub use fault_limiter::FaultLimiter;
pub use identity::EventId;
pub(crate) use kind::Subject;
pub use kind::{Detail, Event, EventKind, Reach};
pub use list::EventIter;
pub(crate) use list::Header;
pub use log::Events;
pub use payload::{GameplayEvent, Message, MessageBody, Verb};
