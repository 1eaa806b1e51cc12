//! State that lives in a game's engine, such as a character's velocity, and rides along with an actor.
//!
//! The *host* runs its own movement after each tick, and saves the results here as bytes. They are
//! then snapshotted, saved, sent and rolled back with the actor. Unlike
//! [registered state](crate::Registry::state), they are declared to a world, in [`HostTypes`], so the
//! content may be compiled first.
//! An engine's adapter uses this module, so that a game need not.

mod displacement;
pub(crate) mod persist;
mod state;
mod tolerance;
mod types;

pub(crate) use displacement::{displace, has_body_that_moves_itself};
pub use state::HostKey;
pub(crate) use state::{STATE_KINDS, drop_undeclared_input, state_kinds};
pub use tolerance::Tolerance;
pub use types::{HostTypes, NameClash};
