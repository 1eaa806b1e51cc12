use serde::{Deserialize, Serialize};

use super::{HasTags, Tag};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Held {
    tag: Tag,
    count: u32,
}

/// How many times an actor has been granted each tag.
#[derive(Debug, Default, PartialEq, Eq, Serialize, Deserialize, educe::Educe)]
#[educe(Clone)]
pub struct TagCounts(Vec<Held>);

impl TagCounts {
    /// The grants of `tag` and of all its descendants.
    #[inline]
    pub fn count(&self, tag: Tag) -> u32 {
        self.matching(tag).fold(0, |sum, held| sum.saturating_add(held.count))
    }

    /// The grants of `tag` itself.
    #[inline]
    pub fn exact_count(&self, tag: Tag) -> u32 {
        self.position(tag).map_or(0, |at| self.0[at].count)
    }

    /// The tags that were granted, without the ancestors that they imply.
    pub fn iter(&self) -> impl Iterator<Item = Tag> {
        self.0.iter().map(|held| held.tag)
    }

    /// Whether no tag is held.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

#[doc(hidden)]
impl TagCounts {
    #[inline(always)]
    pub fn add(&mut self, tag: Tag) {
        match self.position(tag) {
            Ok(at) => self.0[at].count = self.0[at].count.saturating_add(1),
            Err(at) => self.0.insert(at, Held { tag, count: 1 }),
        }
    }

    /// Starts counting `tag` and then each of its ancestors.
    #[inline(always)]
    pub fn tally(&self, tag: Tag) -> Tally {
        let at = self.first_from(tag);
        Tally { start: at, end: at, sum: 0 }
    }

    /// Each tag that was granted, with how often.
    pub fn counts(&self) -> impl Iterator<Item = (Tag, u32)> {
        self.0.iter().map(|held| (held.tag, held.count))
    }

    pub fn set(&mut self, tag: Tag, count: u32) {
        match (self.position(tag), count) {
            (Ok(at), 0) => _ = self.0.remove(at),
            (Ok(at), _) => self.0[at].count = count,
            (Err(_), 0) => {}
            (Err(at), _) => self.0.insert(at, Held { tag, count }),
        }
    }

    /// Returns whether there was a grant to remove.
    #[inline(always)]
    pub fn remove(&mut self, tag: Tag) -> bool {
        let Ok(at) = self.position(tag) else { return false };
        if self.0[at].count > 1 {
            self.0[at].count -= 1;
        } else {
            self.0.remove(at);
        }
        true
    }

    pub fn retain(&mut self, is_kept: impl Fn(Tag) -> bool) {
        self.0.retain(|held| is_kept(held.tag));
    }

    pub fn is_valid(&self, table: &super::TagTable) -> bool {
        self.0.is_sorted_by(|a, b| a.tag < b.tag)
            && self.0.iter().all(|held| held.count > 0 && table.contains(held.tag))
    }

    #[inline(always)]
    fn position(&self, tag: Tag) -> Result<usize, usize> {
        let at = self.first_from(tag);
        if self.0.get(at).is_some_and(|held| held.tag == tag) { Ok(at) } else { Err(at) }
    }

    #[inline(always)]
    fn first_from(&self, tag: Tag) -> usize {
        let is_before = |held: &Held| held.tag.number() < tag.number();
        // Most actors hold a handful, which a scan gets through sooner.
        if self.0.len() <= 8 {
            self.0.iter().take_while(|it| is_before(it)).count()
        } else {
            self.0.partition_point(is_before)
        }
    }

    #[inline]
    fn matching(&self, tag: Tag) -> impl Iterator<Item = &Held> {
        self.0[self.first_from(tag)..].iter().take_while(move |held| held.tag.matches(tag))
    }
}

/// The grants counted so far on the way up from a tag. An ancestor's lie on both sides of them.
pub struct Tally {
    start: usize,
    end: usize,
    sum: u32,
}

impl Tally {
    /// The [count](TagCounts::count) of the tag that it was started for, or of its next ancestor.
    #[inline(always)]
    pub fn count(&mut self, counts: &TagCounts, tag: Tag) -> u32 {
        let matching = |at| counts.0.get(at).filter(|held: &&Held| held.tag.matches(tag));
        while let Some(held) = matching(self.start.wrapping_sub(1)) {
            (self.start, self.sum) = (self.start - 1, self.sum.saturating_add(held.count));
        }
        while let Some(held) = matching(self.end) {
            (self.end, self.sum) = (self.end + 1, self.sum.saturating_add(held.count));
        }
        self.sum
    }
}

impl HasTags for TagCounts {
    #[inline]
    fn has(&self, tag: Tag) -> bool {
        self.matching(tag).next().is_some()
    }

    #[inline]
    fn has_exact(&self, tag: Tag) -> bool {
        self.position(tag).is_ok()
    }
}
