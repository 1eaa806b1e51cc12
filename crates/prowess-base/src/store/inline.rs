use std::fmt;
use std::ops::{Deref, DerefMut};

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

/// A short list that is mostly empty. Contexts and events hold several, and are copied for each hit,
/// so copying an empty one must cost next to nothing.
#[derive(PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Inline<T, const N: usize>(pub SmallVec<[T; N]>);

impl<T, const N: usize> Default for Inline<T, N> {
    fn default() -> Self {
        Self(SmallVec::new_const())
    }
}

impl<T: Copy, const N: usize> Clone for Inline<T, N> {
    fn clone(&self) -> Self {
        Self(SmallVec::from_slice(self))
    }

    #[inline(always)]
    fn clone_from(&mut self, source: &Self) {
        if !(self.is_empty() && source.is_empty()) {
            self.overwrite(source);
        }
    }
}

impl<T: Copy, const N: usize> Inline<T, N> {
    #[inline(never)]
    fn overwrite(&mut self, source: &[T]) {
        match (&mut self[..], source) {
            // The usual case, which is not worth a call to `memcpy`.
            ([own], [only]) => *own = *only,
            ([first, second], [a, b]) => (*first, *second) = (*a, *b),
            _ => {
                self.clear();
                self.extend_from_slice(source);
            }
        }
    }
}

impl<T, const N: usize> Deref for Inline<T, N> {
    type Target = SmallVec<[T; N]>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<T, const N: usize> DerefMut for Inline<T, N> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

impl<T: fmt::Debug, const N: usize> fmt::Debug for Inline<T, N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
