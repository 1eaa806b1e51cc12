//! How a game adds its own rules, state and systems.

mod game_state;
mod names;
mod rules;

pub use game_state::GameState;
pub(crate) use game_state::{GameStates, StateKind};
pub use names::Registry;
pub use rules::{Check, Phase, Subject};
pub(crate) use rules::{NamedSystem, Rules};
