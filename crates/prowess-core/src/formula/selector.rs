//! Picking abilities or effects by their names or their tags.

use super::Scope;
use crate::content::{FromContent, Reader, Vocabulary};
use crate::effects::Spec;
use crate::ids::{AbilityId, EffectId};
use crate::source::{Cursor, Node, SyntaxError};
use crate::tags::{Condition, HasTags};
use crate::{Content, Named, Tag};

/// Picks what any of its parts does. With none, it picks everything.
#[derive(Clone, educe::Educe)]
#[educe(Default(bound(false)))]
pub(crate) struct Selector<K> {
    pub(crate) ids: Vec<K>,
    conditions: Vec<Condition>,
}

impl<K: Named + PartialEq> Selector<K> {
    pub(crate) fn is_empty(&self) -> bool {
        self.ids.is_empty() && self.conditions.is_empty()
    }

    fn picks(&self, id: K, tags: &impl HasTags) -> bool {
        self.is_empty()
            || self.ids.contains(&id)
            || self.conditions.iter().any(|condition| condition.matches(tags))
    }

    /// Reads a name or a condition. A word that is both picks by both.
    pub(super) fn parse_at(
        cursor: &mut Cursor<'_>,
        vocabulary: &Vocabulary,
        scope: &Scope,
    ) -> Result<Self, SyntaxError> {
        let mut after = cursor.clone();
        let word = after.word("a name or a tag", |c| !"&|!(),".contains(c));
        let is_alone = after.rest().is_empty() || after.rest().starts_with([',', ')']);
        let Some(word) = word.ok().filter(|_| is_alone) else {
            let mut unknown = Vec::new();
            let conditions = vec![Condition::parse_at(cursor, &vocabulary.tags, &mut unknown)?];
            return unknown
                .into_iter()
                .next()
                .map_or(Ok(Self { conditions, ids: Vec::new() }), Err);
        };
        *cursor = after;
        let (name, origin) = scope.follow(word.text, cursor.origin_of(&word), vocabulary);
        let ids = Vec::from_iter(vocabulary.resolve::<K>(name, origin));
        let conditions =
            Vec::from_iter(vocabulary.resolve::<Tag>(name, origin).map(Condition::from));
        Some(Self { ids, conditions }).filter(|found| !found.is_empty()).ok_or_else(|| {
            let known = K::spellings(vocabulary).chain(vocabulary.tags.all_names());
            SyntaxError::unknown(word.bytes, &format!("{} or tag", K::NOUN), name, known)
        })
    }
}

impl Selector<AbilityId> {
    pub(crate) fn picks_ability(&self, content: &Content, id: AbilityId) -> bool {
        self.picks(id, &content.abilities[id].tags)
    }
}

impl Selector<EffectId> {
    /// A cooldown counts only when one of its tags is asked for.
    pub(crate) fn picks_effect(&self, content: &Content, spec: &Spec) -> bool {
        let def = &content.effects[spec.effect];
        (def.cooldown_of.is_none() || !(self.is_empty() || def.grant_tags.is_empty()))
            && self.picks(spec.effect, &(spec.tags(content), spec.granted_tags(content)))
    }
}

impl<K: Named + PartialEq> FromContent for Selector<K> {
    fn read(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
        if node.list().is_some() {
            let parts = reader.list(node, read_one::<K>)?.into_iter();
            return Some(parts.fold(Self::default(), |mut all, part| {
                all.ids.extend(part.ids);
                all.conditions.extend(part.conditions);
                all
            }));
        }
        read_one(node, reader)
    }
}

fn read_one<K: Named + PartialEq>(node: &Node, reader: &mut Reader<'_>) -> Option<Selector<K>> {
    let text = reader.text(node, "a name, or a condition on tags, in quotes")?;
    if text.trim() == "*" {
        return Some(Selector::default());
    }
    reader.conditions.push((node.span, text.into()));
    let mut cursor = Cursor::new(text, node.span.into());
    let parsed = Selector::parse_at(&mut cursor, reader.vocabulary, &reader.scope);
    let parsed = parsed.and_then(|selector| cursor.expect_end().and(Ok(selector)));
    parsed.map_err(|error| reader.report_syntax(node, vec![error])).ok()
}
