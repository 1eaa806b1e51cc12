use std::fmt;
use std::ops::{Deref, DerefMut, Index, IndexMut};

use serde::{Deserialize, Serialize, Serializer};

use super::{Blank, make_room};

/// Up to this many items are moved to close a gap. A longer list moves its shorter side.
const SHORT: usize = 32;

/// A list that keeps removed items as spares, so that the memory inside them is used again.
#[derive(Deserialize, educe::Educe)]
#[educe(Default(bound(false)))]
#[serde(from = "Vec<T>")]
pub(crate) struct Recycled<T> {
    /// Those outside `start..end` are the spares.
    items: Vec<T>,
    start: u32,
    end: u32,
}

impl<T: Clone> Recycled<T> {
    #[inline]
    pub(crate) fn push_copy(&mut self, item: &T) -> &mut T {
        let at = self.end as usize;
        if at == self.items.len() {
            return self.push_without_spare(item);
        }
        self.end += 1;
        self.items[at].clone_from(item);
        &mut self.items[at]
    }

    #[cold]
    fn push_without_spare(&mut self, item: &T) -> &mut T {
        // Moving every item is paid for by the removals that left as many spares in front.
        if self.start as usize >= self.len().max(1) {
            self.items.rotate_left(self.start as usize);
            (self.start, self.end) = (0, self.end - self.start);
        } else {
            make_room(&mut self.items);
            self.items.push(item.clone());
        }
        self.push_copy(item)
    }

    pub(crate) fn push_blank(&mut self) -> &mut T
    where
        T: Blank,
    {
        self.push_copy(T::blank())
    }

    /// Adds an item that may hold anything, for the caller to overwrite.
    #[inline]
    pub(crate) fn push_spare(&mut self) -> &mut T
    where
        T: Blank,
    {
        let at = self.end as usize;
        if at == self.items.len() {
            return self.push_without_spare(T::blank());
        }
        self.end += 1;
        &mut self.items[at]
    }

    #[inline(always)]
    pub(crate) fn insert(&mut self, index: usize, item: T) {
        let is_last = index == self.len();
        match self.items.get_mut(self.end as usize) {
            Some(spare) if is_last => {
                *spare = item;
                self.end += 1;
            }
            _ => self.insert_by_moving(index, item),
        }
    }

    #[inline(never)]
    fn insert_by_moving(&mut self, index: usize, item: T) {
        self.push_copy(&item);
        (**self)[index..].rotate_right(1);
    }

    /// Keeps the order of the rest.
    #[inline(always)]
    pub(crate) fn remove(&mut self, index: usize) {
        if index + 1 == self.len() {
            self.end -= 1;
        } else {
            self.remove_by_moving(index);
        }
    }

    #[inline(never)]
    fn remove_by_moving(&mut self, index: usize) {
        if index < self.len() / 2 && self.len() > SHORT {
            (**self)[..=index].rotate_right(1);
            self.start += 1;
        } else {
            (**self)[index..].rotate_left(1);
            self.end -= 1;
        }
    }

    /// Keeps the order of the rest.
    pub(crate) fn retain(&mut self, mut is_kept: impl FnMut(&T) -> bool) {
        self.retain_mut(|item| is_kept(item));
    }

    /// Keeps the order of the rest.
    pub(crate) fn retain_mut(&mut self, mut is_kept: impl FnMut(&mut T) -> bool) {
        let mut kept = self.start;
        for at in self.start as usize..self.end as usize {
            if is_kept(&mut self.items[at]) {
                self.items.swap(kept as usize, at);
                kept += 1;
            }
        }
        self.end = kept;
    }

    pub(crate) fn truncate(&mut self, len: usize) {
        self.end = self.start + self.len().min(len) as u32;
    }

    pub(crate) fn clear(&mut self) {
        (self.start, self.end) = (0, 0);
    }
}

impl<T> Recycled<T> {
    /// As the slice's own, but with no check that can panic.
    #[inline(always)]
    pub(crate) fn get(&self, index: usize) -> Option<&T> {
        self.items.get(self.place_of(index)?)
    }

    #[inline(always)]
    pub(crate) fn get_mut(&mut self, index: usize) -> Option<&mut T> {
        self.place_of(index).and_then(|at| self.items.get_mut(at))
    }

    #[inline(always)]
    fn place_of(&self, index: usize) -> Option<usize> {
        (index < self.len()).then(|| self.start as usize + index)
    }

    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        (self.end - self.start) as usize
    }

    #[inline(always)]
    pub(crate) fn is_empty(&self) -> bool {
        self.end == self.start
    }
}

/// With one bounds check, where going through the slice takes three.
impl<T> Index<usize> for Recycled<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, index: usize) -> &T {
        debug_assert!(index < self.len());
        &self.items[self.start as usize + index]
    }
}

impl<T> IndexMut<usize> for Recycled<T> {
    #[inline(always)]
    fn index_mut(&mut self, index: usize) -> &mut T {
        debug_assert!(index < self.len());
        &mut self.items[self.start as usize + index]
    }
}

impl<T> Deref for Recycled<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.items[self.start as usize..self.end as usize]
    }
}

impl<T> DerefMut for Recycled<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items[self.start as usize..self.end as usize]
    }
}

impl<T> From<Vec<T>> for Recycled<T> {
    fn from(items: Vec<T>) -> Self {
        Self { start: 0, end: items.len() as u32, items }
    }
}

impl<T: Clone> Clone for Recycled<T> {
    fn clone(&self) -> Self {
        self.to_vec().into()
    }

    fn clone_from(&mut self, source: &Self) {
        self.clear();
        for item in source.iter() {
            self.push_copy(item);
        }
    }
}

impl<T: PartialEq> PartialEq for Recycled<T> {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl<T: fmt::Debug> fmt::Debug for Recycled<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        <[T]>::fmt(self, f)
    }
}

impl<T: Serialize> Serialize for Recycled<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        <[T]>::serialize(self, serializer)
    }
}
