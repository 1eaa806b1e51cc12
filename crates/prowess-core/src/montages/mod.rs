//! Montages: the timelines of animations, with markers and sections. The game plays the animation.

mod api;
mod def;
mod persist;
mod playback;

pub use api::MontageRef;
pub(crate) use def::{MontageDef, reject_unknown_sections};
pub use playback::MontageStage;
pub(crate) use playback::{MontageState, Play, fire_due, jump, next_due, play, release, stop};
