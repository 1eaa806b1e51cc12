use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::Tag;
use crate::store::Inline;

/// Anything that holds tags.
pub trait HasTags {
    /// Whether `tag` or one of its descendants is held.
    fn has(&self, tag: Tag) -> bool;

    /// Whether `tag` itself is held.
    fn has_exact(&self, tag: Tag) -> bool;

    /// Whether one of `tags` is held. It is false for no tags.
    #[inline]
    fn has_any(&self, tags: &[Tag]) -> bool {
        tags.iter().any(|&tag| self.has(tag))
    }

    /// Whether each of `tags` is held. It is true for no tags.
    fn has_all(&self, tags: &[Tag]) -> bool {
        tags.iter().all(|&tag| self.has(tag))
    }
}

/// Distinct tags, in sorted order.
#[derive(Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "Unsorted")]
pub struct TagSet(Inline<Tag, 2>);

impl Clone for TagSet {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }

    #[inline(always)]
    fn clone_from(&mut self, source: &Self) {
        self.0.clone_from(&source.0);
    }
}

/// Tags from a save, which renaming may have put out of order.
#[derive(Deserialize)]
#[serde(rename = "TagSet")]
struct Unsorted(SmallVec<[Tag; 2]>);

impl From<Unsorted> for TagSet {
    fn from(Unsorted(mut tags): Unsorted) -> Self {
        tags.sort_unstable();
        tags.dedup();
        Self(Inline(tags))
    }
}

impl TagSet {
    /// No tags.
    #[inline]
    pub const fn new() -> Self {
        Self(Inline(SmallVec::new_const()))
    }

    /// Adds `tag` unless it is there.
    #[inline(always)]
    pub fn insert(&mut self, tag: Tag) {
        // Tags are mostly copied in order.
        if self.0.last().is_none_or(|&last| last < tag) {
            self.0.push(tag);
        } else {
            self.insert_before_last(tag);
        }
    }

    #[inline(never)]
    fn insert_before_last(&mut self, tag: Tag) {
        if let Err(at) = self.0.binary_search(&tag) {
            self.0.insert(at, tag);
        }
    }

    /// Takes out exactly `tag`.
    pub fn remove(&mut self, tag: Tag) {
        self.0.retain(|held| *held != tag);
    }

    /// Takes out the tags for which `is_kept` is false.
    pub fn retain(&mut self, is_kept: impl Fn(Tag) -> bool) {
        self.0.retain(|tag| is_kept(*tag));
    }

    /// Takes out every tag.
    #[inline]
    pub fn clear(&mut self) {
        self.0.clear();
    }
}

impl HasTags for TagSet {
    #[inline]
    fn has(&self, tag: Tag) -> bool {
        self.0.get(self.0.partition_point(|&held| held < tag)).is_some_and(|held| held.matches(tag))
    }

    #[inline]
    fn has_exact(&self, tag: Tag) -> bool {
        self.0.binary_search(&tag).is_ok()
    }
}

/// The tags of both.
impl<A: HasTags, B: HasTags> HasTags for (A, B) {
    fn has(&self, tag: Tag) -> bool {
        self.0.has(tag) || self.1.has(tag)
    }

    fn has_exact(&self, tag: Tag) -> bool {
        self.0.has_exact(tag) || self.1.has_exact(tag)
    }
}

impl<T: HasTags + ?Sized> HasTags for &T {
    fn has(&self, tag: Tag) -> bool {
        T::has(self, tag)
    }

    fn has_exact(&self, tag: Tag) -> bool {
        T::has_exact(self, tag)
    }
}

impl std::ops::Deref for TagSet {
    type Target = [Tag];

    #[inline]
    fn deref(&self) -> &[Tag] {
        &self.0
    }
}

impl Extend<Tag> for TagSet {
    fn extend<I: IntoIterator<Item = Tag>>(&mut self, tags: I) {
        tags.into_iter().for_each(|tag| self.insert(tag));
    }
}

impl FromIterator<Tag> for TagSet {
    fn from_iter<I: IntoIterator<Item = Tag>>(tags: I) -> Self {
        let mut set = Self::new();
        set.extend(tags);
        set
    }
}
