//! A match: its mode, teams, phases and score, its players, and who spawns where.

mod enrolment;
mod loading;
mod phases;
mod respawn;
mod roster;
mod spawn;
mod spawn_points;

pub use enrolment::enrol;
pub(crate) use loading::load_match;
pub use phases::{current_phases, start_phase};
use prowess::{Phase, Registry, Visibility};
pub use respawn::reset_player;
pub use roster::{join, leave, start};
pub use spawn::{Readiness, readiness, remove_pawn, spawn_pawn};

pub use crate::match_state::{Limits, MatchOptions, MatchState, Mode, Outcome, add_score, finish};

pub(crate) fn register(registry: &mut Registry) {
    registry
        .table("shooter.modes", Mode::read)
        .state_visible_to::<MatchState>("shooter.match", Visibility::All);
    registry.state_visible_to::<spawn_points::Claims>("shooter.claims", Visibility::Server);
    registry.state_visible_to::<spawn_points::LastSpawn>("shooter.last_spawn", Visibility::Server);
    crate::kit::system::<crate::pawns::Player>(
        registry,
        "shooter.recall_spawn",
        Phase::Migration,
        spawn_points::recall_saved,
    );
    crate::kit::system::<crate::pawns::Player>(
        registry,
        "shooter.respawn",
        Phase::First,
        respawn::update,
    );
    crate::kit::system::<spawn_points::Claims>(
        registry,
        "shooter.claims",
        Phase::Last,
        spawn_points::release_claims,
    );
    phases::register(registry);
    respawn::register(registry);
}
