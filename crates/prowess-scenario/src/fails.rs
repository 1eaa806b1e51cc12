//! The words that `fails` accepts, and the refusals that each stands for.

use std::fmt;

use prowess_base::source::Node;
use prowess_core::internal::{Keyword, Reader};
use prowess_core::{FromContent, Reason};

/// A reason for refusing an ability. `tags` and `blocked` each cover several.
#[derive(Clone, Copy)]
pub(crate) struct ActivateFails(&'static str);

impl ActivateFails {
    pub(crate) fn covers(self, reason: Reason) -> bool {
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
        let words = Vec::from_iter(Reason::ALL.iter().map(|&(word, _)| word).chain(["tags"]));
        reader.word(node, &words).map(|at| Self(words[at]))
    }
}
