//! What timers count: an actor's own seconds, the world's, or the turns of a named clock.

mod api;
mod def;
mod pace;
mod persist;
mod state;
mod turn;

pub use def::Keeper;
pub(crate) use def::{ClockChoice, ClockDef, exempt_scaling_effects};
pub(crate) use pace::{Pace, rescale};
pub(crate) use state::{Clocks, TURN, Timebase, turns, whole_turns};
pub(crate) use turn::{TurnStage, advance, resolve_turn, world_keeper};
