//! Entities as actors.

mod component;
mod param;

pub use component::Actor;
pub(crate) use component::{Waiting, spawn_waiting};
pub use param::Actors;
