//! Experiences: what a mode of play is made of, as content.
//!
//! An experience lists features, the default pawn, and actions. Each action adds something to the
//! actors of one *kind*, which is a tag such as `Actor.Player`. Call [`register`] to let content
//! hold `[prowess.experiences.*]`, `[prowess.action_sets.*]` and `[prowess.pawns.*]`.

mod apply;
mod def;
mod loader;

pub use apply::{apply, withdraw};
pub use def::{Action, ActionSet, Addition, Experience, Machine, PawnData};
pub use loader::{LoadStep, Loader, Priority};

use crate::Registry;

/// Registers the tables of experiences, and the state that makes their actions reversible.
pub fn register(registry: &mut Registry) {
    registry
        .table("prowess.experiences", Experience::read)
        .table("prowess.action_sets", ActionSet::read)
        .table("prowess.pawns", PawnData::read)
        .state_visible_to::<apply::Applied>("prowess.experience", crate::Visibility::Server);
}
