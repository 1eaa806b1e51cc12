//! A second look at a game's own definitions, once all the content has been read.

use super::Content;
use crate::source::{Problem, Span};

/// Takes what a [`Definition`](crate::Definition) finds wrong with itself, given the rest of the content.
pub struct Review<'a> {
    pub(super) content: &'a Content,
    pub(super) key: String,
    pub(super) span: Span,
    pub(super) problems: &'a mut Vec<Problem>,
}
brief_debug!(Review<'_>, |it| key: it.key);

impl<'a> Review<'a> {
    /// All the content.
    pub fn content(&self) -> &'a Content {
        self.content
    }

    /// Makes the load fail with `message`, at the definition.
    pub fn reject(&mut self, message: impl Into<String>) {
        self.report(Problem::error(self.span, message));
    }

    /// Adds `message` to the content's warnings, at the definition.
    pub fn warn(&mut self, message: impl Into<String>) {
        self.report(Problem::warning(self.span, message));
    }

    fn report(&mut self, problem: Problem) {
        self.problems.push(Problem { key: self.key.clone(), ..problem });
    }
}
