//! Cues: cosmetic notifications, which the simulation sends and a router hands to handlers.

mod api;
mod cue;
pub(crate) mod migrate;
mod persist;
pub(crate) mod send;
mod source;

pub use cue::{Cue, CueKind, CueParams};
pub(crate) use send::LastingCue;
pub(crate) use source::{CueNumbers, CueSource};
