//! Dashes, pushes, pulls and teleports. The [`Space`](crate::Space) carries them out.

mod drive;
mod state;

pub(crate) use drive::{slide, start, teleport, tick};
pub use state::Motion;
pub(crate) use state::MotionState;
