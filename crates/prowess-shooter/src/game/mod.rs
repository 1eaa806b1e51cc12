//! A match: its mode, teams, phases and score, and who spawns where.

mod mode;
mod opening;
mod phases;
mod respawn;
mod spawn_points;
mod state;

pub use mode::{Limits, Mode};
pub(crate) use opening::open;
pub use phases::{current_phases, start_phase};
use prowess::{Phase, Registry, Visibility};
pub use respawn::reset_player;
pub(crate) use state::score_kill;
pub use state::{MatchOptions, MatchState, Outcome, join, leave, start};

pub(crate) fn register(registry: &mut Registry) {
    registry
        .table("shooter.modes", Mode::read)
        .state_visible_to::<MatchState>("shooter.match", Visibility::All);
    registry.state_visible_to::<spawn_points::Claims>("shooter.claims", Visibility::Server);
    crate::rules::system::<crate::pawns::Player>(
        registry,
        "shooter.respawn",
        Phase::First,
        respawn::update,
    );
    crate::rules::system::<spawn_points::Claims>(
        registry,
        "shooter.claims",
        Phase::Last,
        spawn_points::lapse_claims,
    );
    phases::register(registry);
    respawn::register(registry);
}
