//! How ids are numbered, so that those of one content name nothing else in another.
//!
//! The ids of one kind are consecutive, and the first is a digest of all their names. Two contents
//! with the same names thus have the same ids, on any machine. Otherwise their ranges miss each
//! other, but for a chance of the two lengths in four billion.

use std::cell::Cell;
use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// The kinds of id that are numbered apart.
#[derive(Clone, Copy)]
pub enum Series {
    Tags,
    Curves,
    Attributes,
    AttributeSets,
    Effects,
    Abilities,
    AbilitySets,
    AffixTables,
    Affixes,
    Montages,
    Relationships,
    Clocks,
    /// Of all registered tables.
    Rows,
    /// Registered types of state and input.
    States,
}

impl Series {
    const COUNT: usize = Self::States as usize + 1;
}

/// The number of the first id of a series with these names.
pub fn first_number<'a>(names: impl IntoIterator<Item = &'a str>) -> u32 {
    // Keeps small numbers foreign, and leaves any table room to count up without wrapping.
    const MARGIN: u32 = 1 << 26;
    let digest = names.into_iter().fold(0, |seed, name| xxh3_64_with_seed(name.as_bytes(), seed));
    MARGIN + (digest % u64::from(u32::MAX - 2 * MARGIN)) as u32
}

/// The first number of each series.
#[derive(Clone, Copy)]
pub struct Numbering([u32; Series::COUNT]);

thread_local! {
    /// What ids are serialised relative to. Serde has no other way to give a value its context.
    static ORIGINS: Cell<Numbering> = const { Cell::new(Numbering::ABSOLUTE) };
}

impl Numbering {
    const ABSOLUTE: Self = Self([0; _]);

    pub fn of(firsts: [(Series, u32); Series::COUNT]) -> Self {
        let mut numbering = Self::ABSOLUTE;
        firsts.into_iter().for_each(|(series, first)| numbering.0[series as usize] = first);
        numbering
    }

    /// Runs `work`, in which ids are serialised as their distance from the first of their series.
    pub fn relative<T>(self, work: impl FnOnce() -> T) -> T {
        struct Restore(Numbering);

        impl Drop for Restore {
            fn drop(&mut self) {
                ORIGINS.set(self.0);
            }
        }

        let _outer = Restore(ORIGINS.replace(self));
        work()
    }
}

/// What an id holds. `SERIES` is a [`Series`].
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Number<const SERIES: usize>(pub u32);

impl<const SERIES: usize> Serialize for Number<SERIES> {
    #[inline]
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u32(self.0.wrapping_sub(ORIGINS.get().0[SERIES]))
    }
}

impl<'de, const SERIES: usize> Deserialize<'de> for Number<SERIES> {
    #[inline]
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self(u32::deserialize(deserializer)?.wrapping_add(ORIGINS.get().0[SERIES])))
    }
}

impl<const SERIES: usize> fmt::Debug for Number<SERIES> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
