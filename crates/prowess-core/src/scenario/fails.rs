//! The words that `fails` accepts, and the refusals that each stands for.

use std::fmt;

use crate::content::{FromContent, Keyword, Leaf, Reader, keywords};
use crate::source::{Node, Problem, nearest};
use crate::{ApplyError, Reason};

/// A reason for refusing an ability. `tags` and `blocked` each cover several.
#[derive(Clone, Copy)]
pub(super) struct ActivateFails(&'static str);

impl ActivateFails {
    pub(super) fn covers(self, reason: Reason) -> bool {
        match self.0 {
            "tags" => matches!(reason, Reason::TagsMissing | Reason::TagsBlocked),
            "blocked" => matches!(reason, Reason::Blocked | Reason::Group | Reason::InputBlocked),
            word => Reason::from_keyword(word) == Some(reason),
        }
    }
}

impl fmt::Display for ActivateFails {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }
}

impl FromContent for ActivateFails {
    fn read(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
        let words = || Reason::ALL.iter().map(|&(word, _)| word).chain(["tags"]);
        reader.note(node, || Leaf::Words(crate::content::words(words())));
        let found = words().find(|&word| node.text() == Some(word));
        if found.is_none() {
            let choices = Vec::from_iter(words()).join(", ");
            let message = format!("expected one of {choices}; found {}", node.describe());
            let spelling = node.text().and_then(|word| nearest(word, words()));
            reader.report(Problem::error(node.span, message).suggest(spelling));
        }
        found.map(Self)
    }
}

keywords! {
    /// A reason for refusing an effect.
    pub(super) enum ApplyFails {
        Immune = "immune",
        Overflow = "overflow",
        Chance = "chance",
        Tags = "tags",
        Check = "check",
        NoDuration = "no_duration",
        MissingCaller = "missing_caller",
        MissingEvent = "missing_event",
        MissingInput = "missing_input",
        NotFinite = "not_finite",
        PeriodTooShort = "period_too_short",
        TooManyEffects = "too_many_effects",
        Leaving = "leaving",
    }
}

impl From<ApplyError> for ApplyFails {
    fn from(error: ApplyError) -> Self {
        match error {
            ApplyError::Immune(_) => Self::Immune,
            ApplyError::Overflow => Self::Overflow,
            ApplyError::Chance => Self::Chance,
            ApplyError::Tags => Self::Tags,
            ApplyError::Check => Self::Check,
            ApplyError::NoDuration => Self::NoDuration,
            ApplyError::MissingCaller(_) => Self::MissingCaller,
            ApplyError::MissingEvent => Self::MissingEvent,
            ApplyError::MissingInput => Self::MissingInput,
            ApplyError::NotFinite => Self::NotFinite,
            ApplyError::PeriodTooShort => Self::PeriodTooShort,
            ApplyError::TooManyEffects => Self::TooManyEffects,
            ApplyError::Leaving => Self::Leaving,
        }
    }
}
