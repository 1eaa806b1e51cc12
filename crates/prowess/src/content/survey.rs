//! What readers say about the values that they accept, from which the editor schema is made.

#![cfg_attr(not(feature = "load"), allow(dead_code, reason = "only the schema reads notes"))]

use std::cell::RefCell;

use super::Reader;
use crate::source::{Node, Span};

/// A survey's vocabulary has a tag and a definition of every kind with this name.
pub(crate) const SAMPLE_NAME: &str = "A";

/// A form of value that has no other shapes inside it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Leaf {
    Flag,
    Number,
    /// A whole number that is not negative.
    Whole,
    /// A list of exactly this many numbers.
    Numbers(usize),
    /// Any text, with what it should hold.
    Text(String),
    /// The name of a definition of this kind.
    Name(&'static str),
    /// No text but these words.
    Words(Vec<String>),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Note {
    Leaf(Leaf),
    List,
    /// A table whose keys are the author's. With `dotted`, tables inside it only lengthen them.
    Map {
        dotted: bool,
    },
    /// A table with fixed keys. The notes that follow are about those.
    Table,
    Asked(String),
    Tested(String),
    Required(String),
    /// The only words that a key may hold.
    Choices(&'static str, Vec<String>),
    /// Reading stopped early, so there may be more keys.
    GaveUp,
}

impl From<Leaf> for Note {
    fn from(leaf: Leaf) -> Self {
        Self::Leaf(leaf)
    }
}

/// Gathers the notes about the nodes that have one span.
pub(crate) struct Survey {
    pub(crate) subject: Span,
    pub(crate) notes: RefCell<Vec<Note>>,
}

pub(crate) fn words(words: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<String> {
    words.into_iter().map(|word| word.as_ref().into()).collect()
}

impl Reader<'_> {
    /// Says what `node` may be, whatever it is. Only a reader that looks at a node's raw value,
    /// instead of reading it as another type, has to call this.
    pub(crate) fn note<N: Into<Note>>(&self, node: &Node, note: impl FnOnce() -> N) {
        if let Some(survey) = self.survey.as_ref().filter(|survey| survey.subject == node.span) {
            survey.notes.borrow_mut().push(note().into());
        }
    }
}
