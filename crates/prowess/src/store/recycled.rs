use std::fmt;
use std::ops::{Deref, DerefMut};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Blank, make_room};

/// A list that keeps removed items as spares, so that the memory inside them is used again.
pub(crate) struct Recycled<T> {
    items: Vec<T>,
    len: usize,
}

impl<T: Clone> Recycled<T> {
    pub(crate) fn push_copy(&mut self, item: &T) -> &mut T {
        match self.items.get_mut(self.len) {
            Some(spare) => spare.clone_from(item),
            None => {
                make_room(&mut self.items);
                self.items.push(item.clone());
            }
        }
        self.len += 1;
        &mut self.items[self.len - 1]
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
        if self.len == self.items.len() {
            return self.push_blank();
        }
        self.len += 1;
        &mut self.items[self.len - 1]
    }

    /// Keeps the order of the rest.
    #[inline]
    pub(crate) fn remove(&mut self, index: usize) {
        if index + 1 != self.len {
            self[index..].rotate_left(1);
        }
        self.len -= 1;
    }

    /// Keeps the order of the rest.
    pub(crate) fn retain(&mut self, mut is_kept: impl FnMut(&T) -> bool) {
        let mut kept = 0;
        for at in 0..self.len {
            if is_kept(&self.items[at]) {
                self.items.swap(kept, at);
                kept += 1;
            }
        }
        self.len = kept;
    }

    pub(crate) fn clear(&mut self) {
        self.len = 0;
    }
}

impl<T> Deref for Recycled<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.items[..self.len]
    }
}

impl<T> DerefMut for Recycled<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items[..self.len]
    }
}

impl<T> Default for Recycled<T> {
    fn default() -> Self {
        Vec::new().into()
    }
}

impl<T> From<Vec<T>> for Recycled<T> {
    fn from(items: Vec<T>) -> Self {
        Self { len: items.len(), items }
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

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Recycled<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Vec::deserialize(deserializer).map(Self::from)
    }
}
