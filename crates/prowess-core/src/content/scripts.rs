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

impl Vocabulary {
    /// Whether two texts differ in nothing but names that have been redirected.
    pub(crate) fn reads_alike(&self, old: &str, new: &str) -> bool {
        if old == new {
            return true;
        }
        let (mut olds, mut news) = (words(old), words(new));
        olds.all(|old| news.next().is_some_and(|new| self.is_same_word(old, new)))
            && news.next().is_none()
    }

    fn is_same_word(&self, old: &str, new: &str) -> bool {
        let without = |party| old.strip_prefix(party).zip(new.strip_prefix(party));
        let (old, new) = without("source.").or(without("target.")).unwrap_or((old, new));
        old == new
            || self.renames.contains(&(old.into(), new.into()))
            || self.tags.find(old).is_some_and(|tag| self.tags.find(new) == Some(tag))
    }
}

/// Splits a text into names and numbers, and the single characters between them.
fn words(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let first = text.chars().next()?;
        let end = text.find(|c: char| !(c.is_alphanumeric() || "._".contains(c)));
        let word;
        (word, text) = text.split_at(end.unwrap_or(text.len()).max(first.len_utf8()));
        Some(word)
    })
}
