//! Entities as actors.

mod component;
mod param;

pub use component::Actor;
pub(crate) use component::{Waiting, admit_waiting};
pub use param::Actors;
