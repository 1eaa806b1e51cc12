//! A three-way merge of saves: it reverts what a migration did, and keeps what has happened since.
//!
//! It works on the JSON, so that it covers every field, and a game's own state too. Where both have
//! changed one value, the later change wins.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Map;

use crate::content::Vocabulary;
use crate::save::Tree;
use crate::save::format::Body;

/// Counters of handles, which never go back; own time; and input that is about to run.
const NOT_REVERTED: [&str; 11] = [
    "last",
    "last_grant",
    "last_set",
    "next_actor",
    "predicted_summons",
    "unpredicted_summons",
    "requests",
    "pace",
    "pending",
    "pressed",
    "released",
];

/// Objects whose keys are names. Those of other objects are fields, or a variant.
const MAPS: [&str; 9] =
    ["sets", "values", "inherited", "tags", "loose_tags", "cues", "turns", "state", "caller"];

/// The fields that identify an item, if the field `list` is a list whose items come and go. With
/// none, an item goes by its whole value. Other arrays, such as vectors, are single values.
fn identity(list: &str) -> Option<&'static [&'static str]> {
    Some(match list {
        "list" | "grants" => &["serial"],
        "runs" => &["grant", "number"],
        "receipts" => &["grantor", "item"],
        "modifiers" => &["owner", "index", "attribute"],
        "covers" => &["holder", "aura"],
        "rolls" => &["effect", "source_object"],
        "captures" => &["of"],
        "actors" | "pets" | "$list" => &["id"],
        "entries" | "carried" | "held" | "added" | "attribute_sets" | "abilities" | "effects"
        | "granted_tags" | "$map" => &[],
        _ => return None,
    })
}

/// The vocabularies just after the migration and now, whose redirects make two names one.
#[derive(Clone, Copy)]
pub(super) struct Merge<'c> {
    then: &'c Vocabulary,
    now: &'c Vocabulary,
    /// Inside a game's own value, where the names of fields mean nothing.
    is_games: bool,
}

impl<'c> Merge<'c> {
    pub(super) fn new(then: &'c Vocabulary, now: &'c Vocabulary) -> Self {
        Self { then, now, is_games: false }
    }

    pub(super) fn bodies(&self, before: &Body, after: &Body, now: &Body) -> Option<Body> {
        let mut merged: Body = self.typed([before, after, now])?;
        merged.actors.sort_by_key(|actor| actor.id);
        Some(merged)
    }

    fn typed<T: Serialize + DeserializeOwned>(&self, values: [&T; 3]) -> Option<T> {
        let [before, after, now] = values.map(|value| serde_json::to_value(value).ok());
        serde_json::from_value(self.value("", &before?, &after?, &now?)).ok()
    }

    fn value(&self, field: &str, before: &Tree, after: &Tree, now: &Tree) -> Tree {
        let field = if self.is_games && !field.starts_with('$') { "" } else { field };
        let inner = Self { is_games: self.is_games || field == "state", ..*self };
        let has_same_fields = |a: &Map<_, _>, b: &Map<_, _>| a.keys().eq(b.keys());
        match (before, after, now) {
            _ if before == after => now.clone(),
            (Tree::Object(before), Tree::Object(after), Tree::Object(now))
                if MAPS.contains(&field) =>
            {
                inner.map(before, after, now).into()
            }
            (Tree::Object(before), Tree::Object(after), Tree::Object(now))
                if has_same_fields(before, after) && has_same_fields(after, now) =>
            {
                let is_saves = |key: &str| !self.is_games && NOT_REVERTED.contains(&key);
                let merge = |(key, own): (&String, &Tree)| match is_saves(key) {
                    true => (key.clone(), own.clone()),
                    false => (key.clone(), self.value(key, &before[key], &after[key], own)),
                };
                now.iter().map(merge).collect()
            }
            (Tree::Array(before), Tree::Array(after), Tree::Array(now))
                if let Some(identity) = identity(field) =>
            {
                self.list(identity, before, after, now).into()
            }
            _ if is_alike(self.then, before, after) => now.clone(),
            _ if is_alike(self.now, after, now) => before.clone(),
            // Damage and costs since then still count, from the base as it was.
            _ => match [before, after, now].map(Tree::as_f64) {
                [Some(before), Some(after), Some(now)] if field == "base" => {
                    (before + (now - after)).clamp(f64::MIN, f64::MAX).into()
                }
                _ => now.clone(),
            },
        }
    }

    fn map(
        &self,
        before: &Map<String, Tree>,
        after: &Map<String, Tree>,
        now: &Map<String, Tree>,
    ) -> Map<String, Tree> {
        let (mut merged, mut added) = (now.clone(), after.clone());
        for (name, old) in before {
            let migrated = renamed(self.then, name, &added).and_then(|it| added.remove_entry(&it));
            let own = renamed(self.now, migrated.as_ref().map_or(name, |(name, _)| name), now);
            match (migrated, own) {
                (Some((_, new)), Some(own)) => merged[&own] = self.value("", old, &new, &now[&own]),
                (None, None) => _ = merged.insert(name.clone(), old.clone()),
                _ => {}
            }
        }
        merged.retain(|name, own| added.get(name) != Some(own));
        merged
    }

    fn list(&self, identity: &[&str], before: &[Tree], after: &[Tree], now: &[Tree]) -> Vec<Tree> {
        // A game's own items may have no id, so as many as went count as changed into those that came.
        let migrated = pair(self.then, identity, before, after, self.is_games);
        let present = pair(self.now, identity, after, now, self.is_games);
        // Each of the present items, with those that come back after it.
        let mut places = Vec::from_iter(now.iter().map(|own| (Some(own.clone()), Vec::new())));
        present.iter().flatten().for_each(|&at| places[at].0 = None);
        let (mut first, mut last_place) = (Vec::new(), None);
        for (old, migrated) in before.iter().zip(migrated) {
            match migrated.map(|new| (new, present[new])) {
                Some((new, Some(at))) => {
                    places[at].0 = Some(self.value("", old, &after[new], &now[at]));
                    last_place = Some(at);
                }
                Some((_, None)) => {}
                None => last_place.map_or(&mut first, |at| &mut places[at].1).push(old.clone()),
            }
        }
        first.extend(places.into_iter().flat_map(|(own, back)| own.into_iter().chain(back)));
        first
    }
}

fn is_alike(vocabulary: &Vocabulary, old: &Tree, new: &Tree) -> bool {
    old == new || vocabulary.reads_alike(&old.to_string(), &new.to_string())
}

/// The key of `map` that `name` is, or is redirected to.
fn renamed(vocabulary: &Vocabulary, name: &str, map: &Map<String, Tree>) -> Option<String> {
    let same = map.get_key_value(name).map(|(key, _)| key);
    same.or_else(|| map.keys().find(|key| vocabulary.reads_alike(name, key))).cloned()
}

/// For each old item, its position among the new.
fn pair(
    vocabulary: &Vocabulary,
    identity: &[&str],
    old: &[Tree],
    new: &[Tree],
    pairs_the_rest: bool,
) -> Vec<Option<usize>> {
    let key = |item: &Tree| {
        let fields: Option<Vec<_>> =
            identity.iter().map(|field| item.get(field).cloned()).collect();
        fields.filter(|it| !it.is_empty()).map_or_else(|| item.clone(), Tree::from).to_string()
    };
    let mut free = std::collections::BTreeSet::from_iter(new.iter().map(key).zip(0..));
    let mut take = |key: &String| {
        let found = free.range((key.clone(), 0)..).next().filter(|(own, _)| own == key)?.clone();
        free.take(&found).map(|(_, at)| at)
    };
    let keys = Vec::from_iter(old.iter().map(key));
    let mut paired = Vec::from_iter(keys.iter().map(&mut take));
    let mut free = Vec::from_iter(free);
    free.sort_by_key(|&(_, at)| at);
    for (key, paired) in keys.iter().zip(&mut paired).filter(|(_, paired)| paired.is_none()) {
        let alike = free.iter().position(|(own, _)| vocabulary.reads_alike(key, own));
        *paired = alike.map(|at| free.remove(at).1);
    }
    let rest = Vec::from_iter(paired.iter_mut().filter(|paired| paired.is_none()));
    if pairs_the_rest && rest.len() == free.len() {
        rest.into_iter().zip(free).for_each(|(paired, (_, at))| *paired = Some(at));
    }
    paired
}
