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

use crate::{Def, Definition, Keys, Named, Registry};

/// Registers the tables of experiences, and the state that makes their actions reversible. A
/// second call does no harm, even on a registry that is merged with this one.
pub fn register(registry: &mut Registry) {
    let mut plain = Registry::new();
    register_tables(&mut plain, PawnData::read_keys);
    // These must not replace tables that check bodies.
    plain.tables.values_mut().for_each(|(_, table)| table.is_fallback = true);
    registry.merge(&plain);
}

/// Like [`register`], for a game whose bodies are a table of its own. In content that has any `B`,
/// a pawn's `body` must name one. Of two such calls, the later decides.
pub fn register_with_bodies<B: Definition>(registry: &mut Registry) {
    register_tables(registry, |keys| {
        let pawn = PawnData::read_keys(keys)?;
        if Def::<B>::all(keys.reader().vocabulary).next().is_some() {
            keys.optional::<Def<B>>("body")?;
        }
        Some(pawn)
    });
}

fn register_tables(registry: &mut Registry, read_pawn: fn(&mut Keys<'_, '_>) -> Option<PawnData>) {
    #[cfg(feature = "load")]
    registry.describe(
        "file.prowess: Experiences, and the tables that they are made of.
           experiences: What a mode's actors are given, by name.
           action_sets: Parts that experiences share, by name.
           pawns: Kinds of body for players, by name.",
    );
    registry
        .table("prowess.experiences", Experience::read_keys)
        .table("prowess.action_sets", ActionSet::read_keys)
        .table("prowess.pawns", read_pawn)
        .state_visible_to::<apply::Applied>("prowess.experience", crate::Visibility::Server);
}
