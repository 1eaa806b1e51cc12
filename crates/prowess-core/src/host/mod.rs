//! State that lives in a game's engine, such as a character's velocity, and rides along with an actor.
//!
//! The *host* runs its own movement after each tick, and saves the results here as bytes. They are
//! then snapshotted, saved, sent and rolled back with the actor. Unlike
//! [registered state](crate::Registry::state), nothing is declared before the content is compiled.
//! An engine's adapter uses this module, so that a game need not.

mod displacement;
mod state;
mod tolerance;

pub(crate) use displacement::{displace, has_body_that_moves_itself};
pub use state::HostKey;
pub(crate) use state::{STATE_KINDS, state_kinds};
pub use tolerance::Tolerance;
