//! What readers say about the values that they accept, from which the editor schema is made.

use std::cell::RefCell;

use crate::source::Span;

/// A survey's vocabulary has a tag and a definition of every kind with this name.
pub const SAMPLE_NAME: &str = "A";

/// A form of value that has no other shapes inside it.
#[derive(Clone, Debug, PartialEq)]
pub enum Leaf {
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
    /// Words that are worth offering, where other text is right too.
    Suggestions(Vec<String>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Note {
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
    /// What a key is for.
    Help(String, &'static str),
    /// Reading stopped early, so there may be more keys.
    GaveUp,
}

impl From<Leaf> for Note {
    fn from(leaf: Leaf) -> Self {
        Self::Leaf(leaf)
    }
}

/// Gathers the notes about the nodes that have one span.
pub struct Survey {
    pub subject: Span,
    pub notes: RefCell<Vec<Note>>,
}

pub fn words(words: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<String> {
    words.into_iter().map(|word| word.as_ref().into()).collect()
}
