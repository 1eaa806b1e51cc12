//! Ids of definitions, and handles to things in a world.

use std::fmt;
use std::num::NonZeroU64;

use serde::{Deserialize, Serialize};

use crate::store::{Key, Number, Series};

macro_rules! definition_ids {
    ($($(#[$doc:meta])* $name:ident $noun:literal $marker:literal $series:ident;)*) => {$(
        $(#[$doc])*
        ///
        /// In other content it keeps its meaning, or gives `Error::ForeignId`.
        #[derive(
            Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
        )]
        #[serde(rename = $marker)]
        pub struct $name(Number<{ Series::$series as usize }>);

        impl Key for $name {
            const NOUN: &'static str = $noun;

            #[inline]
            fn from_number(number: u32) -> Self {
                Self(Number(number))
            }

            #[inline]
            fn number(self) -> u32 {
                self.0.0
            }
        }
    )*};
}

definition_ids! {
    /// Names a curve.
    CurveId "curve" "prowess.curves" Curves;
    /// Names an attribute.
    AttributeId "attribute" "prowess.attributes" Attributes;
    /// Names a set of attributes.
    AttributeSetId "attribute set" "prowess.attribute_sets" AttributeSets;
    /// Names an effect.
    EffectId "effect" "prowess.effects" Effects;
    /// Names an ability.
    AbilityId "ability" "prowess.abilities" Abilities;
    /// Names a set of attributes, abilities and effects that are granted together.
    AbilitySetId "ability set" "prowess.ability_sets" AbilitySets;
    /// Names a table of affixes.
    AffixTableId "affix table" "prowess.affix_tables" AffixTables;
    /// Names one entry of a table of affixes, as `Table.Entry`.
    AffixId "affix" "prowess.affixes" Affixes;
    /// Names a montage.
    MontageId "montage" "prowess.montages" Montages;
    /// Names a table of relationships between ability tags.
    RelationshipsId "relationship table" "prowess.relationships" Relationships;
    /// Names a clock that counts turns.
    ClockId "clock" "prowess.clocks" Clocks;
}

/// Names an actor. It is the same on every machine and is never reused, so a stale one is noticed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename = "prowess.actor")]
pub struct ActorId(NonZeroU64);

impl ActorId {
    /// The actor that counts the turns of the world's clocks. It exists only if content has such a
    /// clock, and holds nothing else. `View::actors` leaves it out, so code that copies all state
    /// uses `View::actors_and_world`.
    pub const WORLD: Self = Self(NonZeroU64::new(Self::SUMMONED).unwrap());
    #[doc(hidden)]
    pub const FIRST: Self = Self(NonZeroU64::MIN);
    const SUMMONED: u64 = 1 << 63;

    #[doc(hidden)]
    #[inline]
    pub fn next(self) -> Self {
        Self(self.0.saturating_add(1))
    }

    /// An id that depends on the summoner alone, so that a predicting client picks the same one.
    #[doc(hidden)]
    #[inline]
    pub fn summon(self, number: u64) -> Self {
        Self(NonZeroU64::MIN | Self::SUMMONED | mix(self.to_bits(), number))
    }

    #[doc(hidden)]
    #[inline]
    pub fn is_summoned(self) -> bool {
        self.to_bits() & Self::SUMMONED != 0
    }

    /// The id as a number, which is never zero.
    #[inline]
    pub fn to_bits(self) -> u64 {
        self.0.get()
    }

    /// The id that [`to_bits`](Self::to_bits) turned into `bits`.
    #[inline]
    pub const fn from_bits(bits: u64) -> Option<Self> {
        match NonZeroU64::new(bits) {
            Some(bits) => Some(Self(bits)),
            None => None,
        }
    }
}

impl From<NonZeroU64> for ActorId {
    fn from(bits: NonZeroU64) -> Self {
        Self(bits)
    }
}

impl From<ActorId> for NonZeroU64 {
    fn from(id: ActorId) -> Self {
        id.0
    }
}

impl fmt::Display for ActorId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_summoned() { write!(f, "#{:x}", self.0) } else { write!(f, "#{}", self.0) }
    }
}

/// Counts things of one kind on one actor, in the order in which they came.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Serial(pub u64);

impl Serial {
    #[inline]
    pub fn advance(&mut self) -> Self {
        self.0 = self.0.wrapping_add(1);
        *self
    }

    /// Whether no game could count on from here until it wraps, which would unsort what it numbers.
    pub fn is_valid(self) -> bool {
        self.0 < u64::MAX - u64::MAX / 4
    }
}

/// Names one run of one grant, in the same way on every machine.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct RunKey {
    pub grant: Serial,
    pub number: Serial,
}

macro_rules! handles {
    ($($(#[$doc:meta])* $name:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        pub struct $name {
            #[doc(hidden)]
            pub actor: ActorId,
            #[doc(hidden)]
            pub serial: Serial,
        }

        impl $name {
            /// The actor that holds it.
            #[inline]
            pub fn actor(self) -> ActorId {
                self.actor
            }
        }
    )*};
}

handles! {
    /// Names one lasting effect on one actor.
    EffectHandle;
    /// Names one grant of an ability to one actor.
    AbilityHandle;
    /// Names one grant of an ability set to one actor.
    SetHandle;
}

/// Names an entry in the world's global registry.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct GlobalHandle(#[doc(hidden)] pub Serial);

/// A game's own name for something that is not an actor, such as an item.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[expect(clippy::exhaustive_structs, reason = "it is only a number")]
pub struct ObjectId(pub u64);

/// A side in a fight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[expect(clippy::exhaustive_structs, reason = "it is only a number")]
pub struct Team(pub u32);

/// Why something happened: a digest of the chain that led to it, such as "the third use of this
/// ability, at its second step". A replay that moves or rescales an event leaves its cause alone.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Cause(u64);

#[doc(hidden)]
impl Cause {
    pub const COMMAND: Self = Self(1);
    pub const SYSTEM: Self = Self(2);
    pub const ABILITY: Self = Self(3);
    pub const INPUT: Self = Self(4);
    pub const REGENERATION: Self = Self(5);
    pub const AURA: Self = Self(6);
    pub const EFFECT: Self = Self(7);

    #[inline]
    pub fn to_bits(self) -> u64 {
        self.0
    }

    #[inline]
    pub fn from_bits(bits: u64) -> Self {
        Self(bits)
    }

    /// The cause of the consequence that `key` tells apart from its siblings.
    #[inline]
    pub fn then(self, key: u64) -> Self {
        Self(mix(self.0, key))
    }
}

/// Spreads two numbers over 64 bits by folding their wide product.
#[inline]
fn mix(a: u64, b: u64) -> u64 {
    let wide = u128::from(a ^ 0x243f_6a88_85a3_08d3) * u128::from(b ^ 0x1319_8a2e_0370_7345);
    (wide >> 64) as u64 ^ wide as u64
}
