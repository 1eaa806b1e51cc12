//! Recognising what a save holds under the old names of definitions.

use std::collections::BTreeMap;

use super::{Content, Vocabulary};
use crate::formula::Name;

impl Content {
    /// The digests that are made from a definition's name, as they are now by what they once were:
    /// those of what a `grant` step gave, and of a handler's cooldown and casts.
    pub(crate) fn renamed_digests(&self) -> BTreeMap<Name, Name> {
        let mut digests = BTreeMap::new();
        for (old, _) in &self.vocabulary.renames {
            let mut add = |section: &str, new: &str, rest: &str| {
                let [old, new] =
                    [old, new].map(|name| Name::of(&format!("{section}.{name}{rest}")));
                digests.insert(old, new);
            };
            if let Some(id) = self.vocabulary.abilities.find(old) {
                add("abilities", self.label(id), "");
            }
            let Some(id) = self.vocabulary.effects.find(old) else { continue };
            add("effects", self.label(id), "");
            for at in 0..self.effects[id].handlers.len() {
                add("effects", self.label(id), &format!(".handlers[{at}].steps"));
            }
        }
        digests
    }
}

impl Vocabulary {
    /// Whether two texts differ in nothing but names that have been redirected.
    pub(crate) fn reads_alike(&self, old: &str, new: &str) -> bool {
        old == new || self.are_alike(&words(old), &words(new), 0)
    }

    fn are_alike(&self, mut old: &[&str], mut new: &[&str], depth: usize) -> bool {
        while let ([old_word, old_rest @ ..], [new_word, new_rest @ ..]) = (old, new) {
            if !self.is_same_word(old_word, new_word) {
                return false;
            }
            (old, new) = (old_rest, new_rest);
            if *old_word == "{" && depth < MAX_DEPTH {
                // A table's entries are sorted, so renaming a key may move one.
                let (olds, mut news) = (take_entries(&mut old), take_entries(&mut new));
                let take_alike = |old: &&[&str]| {
                    let at = news.iter().position(|new| self.are_alike(old, new, depth + 1));
                    at.map(|at| news.remove(at)).is_some()
                };
                if !olds.iter().all(take_alike) || !news.is_empty() {
                    return false;
                }
            }
        }
        old.is_empty() && new.is_empty()
    }

    /// A name may be the member of another word, as in `target.Armor`.
    fn is_same_word(&self, old: &str, new: &str) -> bool {
        let is_redirected = |old: &str, new: &str| {
            self.renames.contains(&(old.into(), new.into()))
                || self.tags.find(old).is_some_and(|tag| self.tags.find(new) == Some(tag))
        };
        let is_member = |(dot, _)| {
            let (owner, old) = old.split_at(dot + 1);
            let is_party = ["source.", "target."].contains(&owner);
            (is_party || self.tags.find(new).is_none())
                && new.strip_prefix(owner).is_some_and(|new| is_redirected(old, new))
        };
        old == new || is_redirected(old, new) || old.match_indices('.').any(is_member)
    }
}

/// Tables that are nested more deeply are compared in order.
const MAX_DEPTH: usize = 4 * crate::limits::NESTING;

/// Takes the words up to the bracket that closes a table, and splits them at its commas.
fn take_entries<'a, 'w>(words: &mut &'a [&'w str]) -> Vec<&'a [&'w str]> {
    let (all, mut entries, mut depth, mut start) = (*words, Vec::new(), 0, 0);
    let end = all.iter().enumerate().position(|(at, &word)| {
        match word {
            "{" | "[" | "(" => depth += 1,
            "}" | "]" | ")" => depth -= 1,
            "," if depth == 0 => entries.push(&all[std::mem::replace(&mut start, at + 1)..at]),
            _ => {}
        }
        depth < 0
    });
    let (inside, after) = all.split_at(end.unwrap_or(all.len()));
    entries.push(&inside[start..]);
    *words = after;
    entries
}

/// Splits a text into names and numbers, and the single characters between them.
fn words(mut text: &str) -> Vec<&str> {
    Vec::from_iter(std::iter::from_fn(move || {
        let first = text.chars().next()?;
        let end = text.find(|c: char| !(c.is_alphanumeric() || "._".contains(c)));
        let word;
        (word, text) = text.split_at(end.unwrap_or(text.len()).max(first.len_utf8()));
        Some(word)
    }))
}
