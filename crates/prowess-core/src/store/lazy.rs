use std::fmt;
use std::ops::Deref;

use serde::{Deserialize, Serialize, Serializer};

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
#[derive(Deserialize, educe::Educe)]
#[educe(Default(bound(false)))]
#[serde(from = "Option<T>")]
pub(crate) struct Lazy<T>(Option<Box<Kept<T>>>);

/// Blanking it only clears the flag, which keeps its memory and copies nothing.
#[repr(C)]
struct Kept<T> {
    is_written: bool,
    value: T,
}

impl<T: Blank> Lazy<T> {
    #[inline(always)]
    pub(crate) fn edit(&mut self) -> &mut T {
        match &mut self.0 {
            Some(kept) if kept.is_written => {}
            _ => self.write(T::blank()),
        }
        self.0.as_deref_mut().map(|kept| &mut kept.value).expect("it has just been written")
    }

    #[inline(never)]
    fn write(&mut self, value: &T) {
        match &mut self.0 {
            Some(kept) => {
                kept.is_written = true;
                kept.value.clone_from(value);
            }
            None => self.0 = Some(Kept::boxed(value.clone())),
        }
    }

    /// `None` proves that the value is blank. `Some` proves nothing.
    #[inline]
    pub(crate) fn written(&self) -> Option<&T> {
        self.0.as_deref().filter(|kept| kept.is_written).map(|kept| &kept.value)
    }

    /// The same, for a change that would find nothing to change in a blank value.
    #[inline]
    pub(crate) fn written_mut(&mut self) -> Option<&mut T> {
        self.0.as_deref_mut().filter(|kept| kept.is_written).map(|kept| &mut kept.value)
    }

    #[inline]
    pub(crate) fn clear(&mut self) {
        self.0.iter_mut().for_each(|kept| kept.is_written = false);
    }
}

impl<T> Kept<T> {
    fn boxed(value: T) -> Box<Self> {
        Box::new(Self { is_written: true, value })
    }
}

impl<T: Blank> Deref for Lazy<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        self.written().unwrap_or_else(|| T::blank())
    }
}

impl<T> From<Option<T>> for Lazy<T> {
    fn from(value: Option<T>) -> Self {
        Self(value.map(Kept::boxed))
    }
}

impl<T: Blank> Clone for Lazy<T> {
    fn clone(&self) -> Self {
        self.written().cloned().into()
    }

    #[inline(always)]
    fn clone_from(&mut self, source: &Self) {
        match source.written() {
            Some(value) => self.write(value),
            None => self.clear(),
        }
    }
}

impl<T: Blank + PartialEq> PartialEq for Lazy<T> {
    fn eq(&self, other: &Self) -> bool {
        (self.written().is_none() && other.written().is_none()) || **self == **other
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
