//! Players, and the pawns that are their bodies.
//!
//! A player is an actor that holds attributes, abilities and items, and outlives its pawns. A pawn
//! is its avatar: an actor that holds a pose, a life and equipment. The [`game`](crate::game)
//! module makes and removes both.

mod body;
mod player;

pub use body::Body;
pub use player::{Controller, Life, Pawn, Player, life, pawn_of};
use prowess::{Registry, Visibility};

pub(crate) fn register(registry: &mut Registry) {
    registry
        .table("shooter.bodies", Body::read)
        .state_visible_to::<Player>("shooter.player", Visibility::All)
        .state_visible_to::<Pawn>("shooter.pawn", Visibility::All);
}
