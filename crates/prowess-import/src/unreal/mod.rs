//! Unreal's tag, curve and attribute files.

pub(super) mod csv;
mod header;
pub(super) mod ini;
pub(super) mod json;
mod sheet;
mod table;

use std::fmt::Display;
use std::ops::Range;

pub(super) use sheet::Sheet;

use super::document::{Document, Kind};
use prowess_base::source::{Entry, FileId, Node, Problem, Span, Value};

/// A file that is being read.
pub(super) struct Source<'a> {
    pub(super) file: FileId,
    pub(super) text: &'a str,
    pub(super) problems: &'a mut Vec<Problem>,
    pub(super) comments: Vec<Comment>,
}

/// A comment, which means nothing to the content but is kept by an import.
pub(super) struct Comment {
    /// The name that it is about, or the start of the file.
    pub(super) subject: Span,
    pub(super) text: String,
    /// It had a line of its own.
    pub(super) is_above: bool,
}

impl Source<'_> {
    fn span(&self, bytes: Range<usize>) -> Span {
        Span::of(self.file, bytes)
    }

    /// Where `part` is, which must be a slice of the file's text.
    fn bytes_of(&self, part: &str) -> Range<usize> {
        let start = part.as_ptr().addr() - self.text.as_ptr().addr();
        start..start + part.len()
    }

    fn span_of(&self, part: &str) -> Span {
        self.span(self.bytes_of(part))
    }

    fn report(&mut self, problem: Problem) {
        self.problems.push(problem);
    }

    fn comment(&mut self, subject: Span, text: String) {
        if !text.is_empty() {
            self.comments.push(Comment { subject, text, is_above: false });
        }
    }

    fn document(&mut self, kind: Kind, sections: Vec<(&str, Value)>) -> Document {
        let span = self.span(0..0);
        let section = |(key, value)| Entry::new(key, span, Node::new(value, span));
        let root = Node::new(Value::Table(sections.into_iter().map(section).collect()), span);
        Document { kind, root, comments: std::mem::take(&mut self.comments) }
    }
}

/// The one error for a table that holds something else. `why` says what gives that away.
fn no_known_kind(span: Span, why: impl Display) -> Problem {
    let help = "the columns must be like `Name,Tag,DevComment`, `---,1,2,3` or \
                `---,BaseValue,MinValue,MaxValue`; in a sheet of abilities or effects, head the \
                column of names `ability` or `effect`; keep other files out of the content";
    Problem::error(span, format!("this is not a tag, curve or attribute table: {why}")).help(help)
}

/// One row of a curve table.
fn curve(name: &str, span: Span, points: impl IntoIterator<Item = (Node, Node)>) -> Entry {
    let key = |(x, y): (Node, Node)| Node { span: x.span, value: Value::List(vec![x, y]) };
    let keys = Node::new(Value::List(points.into_iter().map(key).collect()), span);
    Entry::new(name, span, Node::new(Value::Table(vec![Entry::new("keys", span, keys)]), span))
}
