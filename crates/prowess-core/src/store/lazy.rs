use std::fmt;
use std::ops::Deref;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A type with a shared empty value, which others are reset to without losing their memory.
pub(crate) trait Blank: Clone + 'static {
    fn blank() -> &'static Self;

    fn reset(&mut self) {
        self.clone_from(Self::blank());
    }
}

/// Implements [`Blank`] with the default value, or with the one given.
macro_rules! blank {
    ($type:ty) => {
        $crate::store::blank!($type = <$type>::default());
    };
    ($type:ty = $value:expr) => {
        impl $crate::store::Blank for $type {
            fn blank() -> &'static Self {
                static BLANK: std::sync::LazyLock<$type> = std::sync::LazyLock::new(|| $value);
                &BLANK
            }
        }
    };
}
pub(crate) use blank;

/// A rarely used part of a struct, which costs one pointer until it is first written.
///
/// Whether the box exists is invisible: an unwritten value equals a blank one.
pub(crate) struct Lazy<T>(Option<Box<T>>);

impl<T: Blank> Lazy<T> {
    pub(crate) fn edit(&mut self) -> &mut T {
        self.0.get_or_insert_with(|| Box::new(T::blank().clone()))
    }

    #[inline(never)]
    fn copy_written(&mut self, source: &T) {
        self.edit().clone_from(source);
    }

    /// `None` proves that the value is blank. `Some` proves nothing.
    pub(crate) fn written(&self) -> Option<&T> {
        self.0.as_deref()
    }
}

impl<T: Blank> Deref for Lazy<T> {
    type Target = T;

    fn deref(&self) -> &T {
        match &self.0 {
            Some(value) => value,
            None => T::blank(),
        }
    }
}

impl<T> From<Option<T>> for Lazy<T> {
    fn from(value: Option<T>) -> Self {
        Self(value.map(Box::new))
    }
}

impl<T> Default for Lazy<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: Blank> Clone for Lazy<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }

    #[inline(always)]
    fn clone_from(&mut self, source: &Self) {
        if self.0.is_some() || source.0.is_some() {
            self.copy_written(source);
        }
    }
}

impl<T: Blank + PartialEq> PartialEq for Lazy<T> {
    fn eq(&self, other: &Self) -> bool {
        (self.0.is_none() && other.0.is_none()) || **self == **other
    }
}

impl<T: Blank + fmt::Debug> fmt::Debug for Lazy<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        T::fmt(self, f)
    }
}

impl<T: Blank + PartialEq + Serialize> Serialize for Lazy<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.written().filter(|value| *value != T::blank()).serialize(serializer)
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Lazy<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Option::deserialize(deserializer).map(Self)
    }
}
