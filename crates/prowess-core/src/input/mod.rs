//! Input: what a controller asks of an actor, queued until the next tick.

mod api;
mod buffer;
mod buttons;
mod command;
mod persist;
mod queue;
mod state;

pub(crate) use buffer::note_press;
pub(crate) use buttons::{clear, retry_held};
pub use command::{Input, TypedInput};
pub(crate) use queue::run_batch;
pub(crate) use state::InputState;
