//! Cues: cosmetic notifications, which the simulation sends and a router hands to handlers.

mod api;
mod cue;
pub(crate) mod migrate;
mod persist;
pub(crate) mod send;

pub use cue::{Cue, CueKind, CueParams};
pub(crate) use send::LastingCue;
