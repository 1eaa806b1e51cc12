use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::store::{Number, Series, first_number};

/// A declared, dotted name such as `State.Stunned`. Get one from `Content::tag`.
///
/// Tags are numbered depth first, so the descendants of a tag are the range that follows it and
/// matching needs no table. In other content it keeps its meaning, or gives `Error::ForeignId` and
/// matches nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename = "prowess.tags")]
pub struct Tag {
    index: Number<{ Series::Tags as usize }>,
    descendants: u32,
}

impl Tag {
    /// A placeholder that is in no table.
    #[doc(hidden)]
    pub const UNSET: Self = Self { index: Number(0), descendants: 0 };

    /// The numbers of itself and its descendants.
    #[doc(hidden)]
    pub fn family(self) -> std::ops::RangeInclusive<u32> {
        self.number()..=self.number() + self.descendants
    }

    #[doc(hidden)]
    #[inline]
    pub fn number(self) -> u32 {
        self.index.0
    }

    /// Whether this tag is `request` or one of its descendants.
    #[inline]
    pub fn matches(self, request: Tag) -> bool {
        self.number().wrapping_sub(request.number()) <= request.descendants
    }
}

struct Declaration {
    tag: Tag,
    name: String,
    parent: Option<Tag>,
    implied: bool,
}

/// All the tags of some content, with their names and ancestry.
#[derive(Default)]
pub struct TagTable {
    /// The number of the first tag.
    #[doc(hidden)]
    pub first: u32,
    tags: Vec<Declaration>,
    by_folded_name: FxHashMap<String, Tag>,
}
brief_debug!(TagTable, |it| len: it.tags.len());

/// The form in which names are compared.
pub(super) fn fold(name: &str) -> String {
    name.trim().to_lowercase()
}

impl TagTable {
    /// Of several spellings of one tag, a declared one beats an implied one and then the first in
    /// sorted order wins, so the order of files does not matter.
    pub(super) fn new<'a>(declared: impl IntoIterator<Item = &'a str>) -> Self {
        let mut spellings = BTreeMap::<Vec<String>, (bool, &str)>::new();
        for name in declared {
            let ancestors = name.match_indices('.').map(|(at, _)| (true, &name[..at]));
            for spelling in ancestors.chain([(false, name)]) {
                let path = fold(spelling.1).split('.').map(String::from).collect();
                let best = spellings.entry(path).or_insert(spelling);
                *best = spelling.min(*best);
            }
        }
        let paths: Vec<_> = spellings.keys().collect();
        let first = first_number(spellings.values().map(|&(_, name)| name));
        let mut table = Self { first, ..Self::default() };
        for (index, (path, &(implied, name))) in spellings.iter().enumerate() {
            let descendants = paths[index + 1..].partition_point(|other| other.starts_with(path));
            let tag = Tag { index: Number(first + index as u32), descendants: descendants as u32 };
            let parent = name.rsplit_once('.').and_then(|(parent, _)| table.find(parent));
            table.by_folded_name.insert(fold(name), tag);
            table.tags.push(Declaration { tag, name: name.into(), parent, implied });
        }
        table
    }

    pub(super) fn redirect(&mut self, old_name: &str, tag: Tag) {
        self.by_folded_name.insert(fold(old_name), tag);
    }

    /// The tag called `name`, in any case, following redirects.
    pub fn find(&self, name: &str) -> Option<Tag> {
        self.by_folded_name.get(&fold(name)).copied()
    }

    /// The name as it was declared.
    pub fn name(&self, tag: Tag) -> Option<&str> {
        self.declaration(tag).map(|found| found.name.as_str())
    }

    /// Whether `tag` is one of this table's.
    #[inline]
    pub fn contains(&self, tag: Tag) -> bool {
        self.declaration(tag).is_some()
    }

    /// `A.B` for `A.B.C`.
    #[inline]
    pub fn parent(&self, tag: Tag) -> Option<Tag> {
        self.declaration(tag)?.parent
    }

    /// `tag`, then its parent, and so on up to the root.
    pub fn lineage(&self, tag: Tag) -> impl Iterator<Item = Tag> {
        std::iter::successors(Some(tag), |&tag| self.parent(tag))
    }

    /// The tags that were declared, without the ancestors that they only imply.
    pub fn declared(&self) -> impl Iterator<Item = (Tag, &str)> {
        self.tags.iter().filter(|found| !found.implied).map(|found| (found.tag, &*found.name))
    }

    #[doc(hidden)]
    pub fn all_names(&self) -> impl Iterator<Item = &str> {
        self.tags.iter().map(|found| found.name.as_str())
    }

    #[inline]
    fn declaration(&self, tag: Tag) -> Option<&Declaration> {
        self.tags
            .get(tag.number().wrapping_sub(self.first) as usize)
            .filter(|found| found.tag == tag)
    }
}
