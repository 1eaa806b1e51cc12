//! The `[allow]` table, in which content says that what a lint would warn of is meant.

use super::Spanned;
use crate::source::index::TAGS;

/// A legal mistake.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Lint {
    ApplyToSelf,
    MissingPeriod,
    UnreachableStep,
    NothingCarried,
    UnboundPress,
    UngrantedTag,
}

/// Each lint's key and its help, in the order of [`Lint`].
const KEYS: [(Lint, &str, &str); 6] = [
    (
        Lint::ApplyToSelf,
        "apply_to_self",
        "Abilities and effects that apply an effect to their owner straight after a search.",
    ),
    (
        Lint::MissingPeriod,
        "missing_period",
        "Effects that look like damage over time, but are meant to hold their change.",
    ),
    (
        Lint::UnreachableStep,
        "unreachable_step",
        "Abilities and effects that have steps which never run.",
    ),
    (
        Lint::NothingCarried,
        "nothing_carried",
        "Abilities that `deliver` what the game's code makes their owner carry.",
    ),
    (Lint::UnboundPress, "unbound_press", "Abilities and input tags that the game's code binds."),
    (
        Lint::UngrantedTag,
        "ungranted_tag",
        "Tags that the game's code grants, with their descendants.",
    ),
];

impl Lint {
    #[cfg(feature = "load")]
    pub(super) fn key(self) -> &'static str {
        KEYS[self as usize].1
    }

    /// The kinds of name that `[allow]` lists for it.
    pub(super) fn kinds(self) -> &'static [&'static str] {
        match self {
            Self::ApplyToSelf | Self::UnreachableStep => &["abilities", "effects"],
            Self::MissingPeriod => &["effects"],
            Self::NothingCarried => &["abilities"],
            Self::UnboundPress => &["abilities", TAGS],
            Self::UngrantedTag => &[TAGS],
        }
    }
}

/// The names that each lint passes over.
#[derive(Default)]
pub(crate) struct Allowed(pub(super) Vec<(Lint, Spanned<String>)>);

from_table!(Allowed, |keys| {
    let mut allowed = Vec::new();
    for (lint, key, help) in KEYS {
        keys.help(key, help);
        allowed.extend(keys.or_default::<Vec<_>>(key).into_iter().map(|name| (lint, name)));
    }
    Some(Self(allowed))
});
