//! Predicted movement: walking, crouching, jumping, ramps, collision and forces.
//!
//! Pawns collide with the scenery but not with each other, so another player never spoils a
//! client's prediction of its own movement.

mod controls;
mod force;
mod own_tick;
mod physics;
mod requests;
mod state;
mod steps;
mod system;

pub use controls::Controls;
pub use physics::walk;
use prowess::{Phase, Registry, Visibility};
pub(crate) use requests::{displace, end_motion, place, turn};
pub use state::{Motion, Pose, Turn, eye};
pub(crate) use system::edit_motion;
pub use system::teleport;

pub use crate::angle::Angle;

pub(crate) fn register(registry: &mut Registry) {
    registry
        .input::<Controls>("shooter.controls")
        .state::<Motion>("shooter.motion")
        .state_visible_to::<Pose>("shooter.pose", Visibility::All);
    crate::kit::system::<crate::pawns::Player>(
        registry,
        "shooter.movement",
        Phase::Movement,
        system::update,
    );
    crate::kit::system::<crate::pawns::Player>(
        registry,
        "shooter.resume_force",
        Phase::Migration,
        force::resume_saved,
    );
    steps::register(registry);
    force::register(registry);
}
