//! Actors: their state, where it is stored, and the handles through which games reach it.

mod access;
mod game_state;
mod grid;
mod hints;
mod holders;
pub(crate) mod lifecycle;
pub(crate) mod line;
mod lookups;
mod memory;
pub(crate) mod migrate;
mod persist;
pub(crate) mod probe;
mod random;
mod state;
mod storage;
pub(crate) mod summons;
pub(crate) mod tags;
mod validate;

pub use access::{ActorMut, ActorRef};
pub(crate) use grid::Revision;
pub(crate) use hints::Hints;
pub(crate) use lookups::Lookups;
pub(crate) use memory::{History, Memory};
pub(crate) use random::{Stream, spread_draw};
pub use state::Role;
pub(crate) use state::{ActorState, Avatar};
pub(crate) use storage::{Actor, Actors, Link, Slot};
