//! Telling whether what a save was in the middle of is still written the same way.

use super::Vocabulary;
use crate::ids::{AbilityId, MontageId};
use crate::source::Entry;
use crate::store::Table;

/// The keys that a running ability's position, locals and holdings depend on.
const PROGRAM: [&str; 4] = ["steps", "on_end", "owned_tags", "cues"];

/// The text of each definition that can be under way, without its layout.
pub(crate) struct Scripts {
    pub(crate) abilities: Table<AbilityId, String>,
    pub(crate) montages: Table<MontageId, String>,
}

impl Scripts {
    pub(super) fn new(vocabulary: &Vocabulary, abilities: &[Entry], montages: &[Entry]) -> Self {
        let program = |ability: &Entry| {
            let called = vocabulary.shared.spell_routines(&ability.node, &mut Default::default());
            ability.node.spell_keys(|key| PROGRAM.contains(&key)) + &called
        };
        Self {
            abilities: vocabulary.abilities.table(abilities.iter().map(program)),
            montages: vocabulary.montages.table(montages.iter().map(|it| it.node.spell())),
        }
    }
}
