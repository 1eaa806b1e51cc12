//! Entities as actors.

mod binding;
mod component;
mod param;

pub use binding::BoundActor;
pub(crate) use binding::{Bindings, awaits_binding, declare_binding};
pub use component::Actor;
pub(crate) use component::{Waiting, spawn_waiting};
pub use param::Actors;
