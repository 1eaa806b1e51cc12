use std::fmt::{Display, Write};

use super::{Keys, Leaf, Note, Survey, Vocabulary, words};
use crate::error::FormulaId;
use crate::formula::{self, Scope, ScopeKind, Term, Wanted};
use crate::source::{Entry, Node, Problem, Span, SyntaxError, Value, nearest};

/// A type that a value in content can be read as, through [`Keys`].
///
/// It is implemented for `bool`, `f64`, `u32`, `u64`, `String`, [`Time`](crate::Time) in seconds,
/// [`Vec3`](crate::Vec3), [`Tag`](crate::Tag), [`TagSet`](crate::TagSet),
/// [`Condition`](crate::Condition), [`Formula`](crate::Formula), the ids of definitions, the
/// keyword enums, a [`Def`](crate::Def), and a `Vec` of any of these.
///
/// Only this crate can implement it. Read a type of your own with [`Keys::table`] or
/// [`Keys::choice`].
pub trait FromContent: Sized {
    /// Returns `None` only after reporting why.
    #[doc(hidden)]
    fn read(node: &Node, reader: &mut Reader<'_>) -> Option<Self>;
}

/// Reads nodes as typed values, gathering every problem instead of stopping at the first.
#[doc(hidden)]
pub struct Reader<'a> {
    pub(crate) vocabulary: &'a Vocabulary,
    pub(crate) scope: Scope,
    pub problems: Vec<Problem>,
    /// For [`Vocabulary::formulas`].
    pub(crate) formulas: Vec<(FormulaId, String)>,
    /// The conditions on tags, which grant none. Values from Rust may share a span, so each has its text.
    pub(crate) conditions: Vec<(Span, String)>,
    /// The attributes that have a `formula`, once those have been read.
    pub(super) derived: Vec<crate::AttributeId>,
    /// As in [`Scope`], for all that it has read.
    pub(super) picks_by_tags: bool,
    /// Another definition extends the one being read.
    pub(crate) has_heirs: bool,
    pub(crate) survey: Option<Survey>,
    /// Where the formula being read starts in its text, which for a quote is a description.
    pub(crate) offset: usize,
    /// The key being read, such as `effects.Burn.modifiers[0]`.
    path: String,
}
brief_debug!(Reader<'_>, |it| path: it.path);

#[doc(hidden)]
impl<'a> Reader<'a> {
    pub(crate) fn new(vocabulary: &'a Vocabulary) -> Self {
        Self {
            vocabulary,
            scope: Scope::default(),
            problems: Vec::new(),
            formulas: Vec::new(),
            conditions: Vec::new(),
            derived: Vec::new(),
            picks_by_tags: false,
            has_heirs: false,
            survey: None,
            offset: 0,
            path: String::new(),
        }
    }

    pub(crate) fn read<T: FromContent>(&mut self, node: &Node) -> Option<T> {
        T::read(node, self)
    }

    /// Runs `read` with `key` added to the path that problems are reported under.
    pub fn under<T>(&mut self, key: &str, read: impl FnOnce(&mut Self) -> T) -> T {
        let dot = if self.path.is_empty() { "" } else { "." };
        self.extended(format_args!("{dot}{key}"), read)
    }

    fn extended<T>(&mut self, suffix: impl Display, read: impl FnOnce(&mut Self) -> T) -> T {
        let length = self.path.len();
        // Writing to a string cannot fail.
        let _ = write!(self.path, "{suffix}");
        let value = read(self);
        self.path.truncate(length);
        value
    }

    /// Runs `read` with formulas allowed the words of `kind`.
    pub(crate) fn in_scope<T>(&mut self, kind: ScopeKind, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.scope.kind, kind);
        let value = read(self);
        self.scope.kind = outer;
        value
    }

    /// Reads a table, then reports the keys that `read` did not ask for.
    pub fn table<T>(
        &mut self,
        node: &Node,
        read: impl FnOnce(&mut Keys<'_, 'a>) -> Option<T>,
    ) -> Option<T> {
        self.note(node, || Note::Table);
        if node.table().is_none() {
            return self.mismatch(node, "a table");
        }
        let mut keys = Keys::new(self, node);
        let value = read(&mut keys);
        keys.finish();
        value
    }

    /// Reads a table, or a lone value that stands for a table with only `key`.
    pub(crate) fn name_or_table<T>(
        &mut self,
        node: &Node,
        key: &str,
        read: impl FnOnce(&mut Keys<'_, 'a>) -> Option<T>,
    ) -> Option<T> {
        if node.table().is_some() {
            return self.table(node, read);
        }
        let entries = vec![Entry::new(key, node.span, node.clone())];
        let table = Node::new(Value::Table(entries), node.span);
        let (path_length, first_problem) = (self.path.len(), self.problems.len());
        let value = self.table(&table, read);
        // The author never wrote `key`, so messages must not name it.
        self.problems[first_problem..].iter_mut().for_each(|found| found.key.truncate(path_length));
        value
    }

    /// Reads each item of a list, leaving out the bad ones.
    pub fn list<T>(
        &mut self,
        node: &Node,
        mut read: impl FnMut(&Node, &mut Self) -> Option<T>,
    ) -> Option<Vec<T>> {
        self.note(node, || Note::List);
        let Some(items) = node.list() else { return self.mismatch(node, "a list in [brackets]") };
        let read_item =
            |(at, item)| self.extended(format_args!("[{at}]"), |reader| read(item, reader));
        Some(items.iter().enumerate().filter_map(read_item).collect())
    }

    pub fn text<'n>(&mut self, node: &'n Node, wanted: &str) -> Option<&'n str> {
        self.note(node, || Leaf::Text(wanted.into()));
        node.text().or_else(|| self.mismatch(node, wanted))
    }

    /// Reads one of `choices`, and gives its position.
    pub fn word(&mut self, node: &Node, choices: &[&str]) -> Option<usize> {
        self.note(node, || Leaf::Words(words(choices)));
        let found = choices.iter().position(|&word| node.text() == Some(word));
        if found.is_none() {
            let message =
                format!("expected one of {}; found {}", choices.join(", "), node.describe());
            let spelling = node.text().and_then(|word| nearest(word, choices.iter().copied()));
            self.report(Problem::error(node.span, message).suggest(spelling));
        }
        found
    }

    pub(crate) fn formula(&mut self, node: &Node, text: &str, wanted: Wanted) -> Option<Term> {
        let quote = format!("`{text}` at {}", self.path);
        let id = FormulaId(xxhash_rust::xxh3::xxh3_64(quote.as_bytes()) as u32);
        let first_read = self.scope.reads.len();
        let origin = crate::source::index::Origin { span: node.span, offset: self.offset };
        let parsed = formula::parse(text, origin, id, wanted, self.vocabulary, &mut self.scope);
        if self.scope.reads.len() > first_read {
            self.formulas.push((id, quote));
        }
        self.picks_by_tags |= self.scope.picks_by_tags;
        self.scope.inherited_at.resize(self.scope.inherited.len(), node.span);
        parsed.map_err(|errors| self.report_syntax(node, errors)).ok()
    }

    /// The key that is being read, such as `abilities.Fireball.steps[0]`.
    pub(crate) fn path(&self) -> &str {
        &self.path
    }

    /// The definition that is being read, such as `abilities.Fireball`.
    pub(crate) fn definition(&self) -> &str {
        let end =
            [".steps", ".on_end", ".handlers"].iter().filter_map(|key| self.path.find(key)).min();
        &self.path[..end.unwrap_or(self.path.len())]
    }

    /// Says what `node` may be, whatever it is. Only a reader that looks at a node's raw value,
    /// instead of reading it as another type, has to call this.
    pub fn note<N: Into<Note>>(&self, node: &Node, note: impl FnOnce() -> N) {
        if let Some(survey) = self.survey.as_ref().filter(|survey| survey.subject == node.span) {
            survey.notes.borrow_mut().push(note().into());
        }
    }

    pub fn mismatch<T>(&mut self, node: &Node, wanted: &str) -> Option<T> {
        self.error(node.span, format!("expected {wanted}, found {}", node.describe()));
        None
    }

    pub fn error(&mut self, span: Span, message: impl Into<String>) {
        self.report(Problem::error(span, message));
    }

    pub fn report(&mut self, problem: Problem) {
        self.problems.push(Problem { key: self.path.clone(), ..problem });
    }

    /// Reports mistakes inside the text of `node`.
    pub(crate) fn report_syntax(&mut self, node: &Node, errors: Vec<SyntaxError>) {
        for error in errors {
            let span = node.span.inside(node.text().unwrap_or_default(), error.bytes);
            let problem = Problem::error(span, error.message).suggest(error.suggestion.as_deref());
            self.report(match &error.unknown_name {
                Some(name) => problem.missing(name),
                None => problem,
            });
        }
    }
}
