//! Dashes, pushes, pulls and teleports. The [`Space`](crate::Space) carries them out.

mod drive;
mod spec;
mod state;

pub(crate) use drive::{footing, land, lift, slide, start, stop, teleport, tick};
pub use spec::{MotionCollision, MotionPath, MotionSpec};
pub use state::Motion;
pub(crate) use state::MotionState;
