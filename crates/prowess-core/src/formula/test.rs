//! Keys that take a condition on tags or, in its place, a formula.

use super::{Expr, Inputs, Kind, List, Party, Read, ScopeKind, Term, VariableType, Wanted};
use crate::content::{FromContent, Keyword, Reader};
use crate::source::Node;
use crate::tags::{Condition, HasTags};
use crate::{Error, Named};

/// A condition or a formula. The default tests nothing.
#[derive(Clone, Default)]
pub(crate) struct Test {
    pub(crate) tags: Condition,
    pub(crate) formula: Option<Box<TestFormula>>,
}

#[derive(Clone)]
pub(crate) struct TestFormula {
    pub(crate) value: Expr,
    /// What it follows while it must hold.
    pub(crate) reads: Vec<Read>,
}

impl Test {
    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.tags.is_empty() && self.formula.is_none()
    }

    /// As a requirement, which allows everything if it is empty. A tag in a formula is one of `tags`.
    #[inline]
    pub(crate) fn allows(&self, tags: &impl HasTags, inputs: &Inputs<'_>) -> Result<bool, Error> {
        match &self.formula {
            None => Ok(self.tags.allows(tags)),
            Some(formula) => formula.holds(tags, inputs),
        }
    }

    /// As a query, which matches nothing if it is empty.
    #[inline]
    pub(crate) fn matches(&self, tags: &impl HasTags, inputs: &Inputs<'_>) -> Result<bool, Error> {
        if self.is_empty() { Ok(false) } else { self.allows(tags, inputs) }
    }

    pub(crate) fn reads(&self) -> impl Iterator<Item = &Read> {
        self.formula.iter().flat_map(|formula| &formula.reads)
    }

    /// Reads one whose bare attribute names are those of `party`.
    pub(crate) fn about(party: Party) -> impl Fn(&Node, &mut Reader<'_>) -> Option<Self> {
        move |node, reader| reader.about(List::party(party), |reader| reader.read(node))
    }

    /// The same, for one of a modifier, which is tried with the parties of whoever reads it.
    pub(crate) fn about_pair(party: Party) -> impl Fn(&Node, &mut Reader<'_>) -> Option<Self> {
        move |node, reader| {
            let reads = reader.scope.reads.len();
            let test = reader.in_scope(ScopeKind::Pair(party), |reader| reader.read(node));
            reader.scope.reads.truncate(reads);
            test
        }
    }
}

impl TestFormula {
    #[inline(never)]
    pub(crate) fn holds(&self, tags: &dyn HasTags, inputs: &Inputs<'_>) -> Result<bool, Error> {
        Ok(inputs.with_tags(tags, |inputs| self.value.value(inputs))? != 0.0)
    }
}

impl FromContent for Test {
    fn read(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
        let text = reader.text(node, "a condition in quotes, such as \"A & !B\"")?;
        reader.conditions.push((node.span, text.into()));
        let (name, origin) = reader.scope.follow(text, node.span, reader.vocabulary);
        let as_condition = match Condition::parse(name, origin, &reader.vocabulary.tags) {
            Ok(tags) => return Some(Self { tags, formula: None }),
            Err(errors) => errors,
        };
        let (first_read, first_problem) = (reader.scope.reads.len(), reader.problems.len());
        let outer = std::mem::replace(&mut reader.scope.tests_tags, true);
        let value = reader.formula(node, text, Wanted::Test);
        reader.scope.tests_tags = outer;
        // A bare attribute is more likely a slip for a tag than a test of whether it is zero.
        let is_attribute = reader.vocabulary.attributes.find(text.trim()).is_some();
        match value {
            Some(value) if !is_attribute => {
                let reads = reader.scope.live_reads_since(first_read);
                let formula = Some(Box::new(TestFormula { value: value.counted(), reads }));
                return Some(Self { formula, ..Self::default() });
            }
            _ if looks_like_formula(text) => {}
            _ => {
                reader.problems.truncate(first_problem);
                reader.report_syntax(node, as_condition);
            }
        }
        None
    }
}

/// Decides whose errors to report, for a text that is neither.
fn looks_like_formula(text: &str) -> bool {
    let mut words = text.split(|c: char| !c.is_alphanumeric());
    text.contains(['<', '>', '=', '+', '*', '/', '['])
        || words.any(|word| ["self", "source", "target", "it", "this", "event"].contains(&word))
}

/// A formula that passes unless it gives zero or an empty list.
pub(crate) fn read_test(node: &Node, reader: &mut Reader<'_>) -> Option<Expr> {
    match node.text() {
        Some(text) => Some(reader.formula(node, text, Wanted::Test)?.counted()),
        None => reader.read(node),
    }
}

/// Reads a formula that gives a list of `kind`.
pub(crate) fn list_of(kind: Kind) -> impl Fn(&Node, &mut Reader<'_>) -> Option<List> {
    move |node, reader| {
        let text =
            reader.text(node, &format!("a formula that gives {}, in quotes", kind.noun()))?;
        match reader.formula(node, text, Wanted::List(kind))? {
            Term::List(list) => Some(list),
            Term::Number(_) => None,
        }
    }
}

impl FromContent for Term {
    fn read(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
        match node.text() {
            Some(text) if let Some(kind) = reader.type_word(text) => {
                let Self::List(empty) = reader.formula(node, "[]", Wanted::Any)? else {
                    return None;
                };
                Some(Self::List(List { kind, ..empty }))
            }
            Some(text) if reader.survey.is_none() => reader.formula(node, text, Wanted::Any),
            _ => reader.read(node).map(Self::Number),
        }
    }
}

impl Reader<'_> {
    /// The kind of list that a word such as `abilities` starts, unless content gave it a meaning.
    fn type_word(&self, text: &str) -> Option<Kind> {
        let declared = VariableType::from_keyword(text).filter(|&it| it != VariableType::Table)?;
        let locals = self.scope.locals.iter().map(String::as_str);
        let mut names = locals.chain(self.scope.names()).chain(self.vocabulary.shared.names());
        let is_free = self.is_free_name(text)
            && !self.vocabulary.is_definition(text)
            && names.all(|name| name != text);
        declared.kind().filter(|_| is_free)
    }

    /// Reads the name of a definition, or else a formula that gives a list of those.
    pub(crate) fn name_or_list<K: Named>(
        &mut self,
        node: &Node,
        kind: Kind,
    ) -> Option<Result<K, List>> {
        let (text, first_problem) = (node.text().unwrap_or_default(), self.problems.len());
        let name = self.scope.alias(text, self.vocabulary).unwrap_or(text);
        if K::find(self.vocabulary, name).is_none() && node.text().is_some() {
            match list_of(kind)(node, self) {
                None if text.contains(['(', '.', '[']) => return None,
                None => self.problems.truncate(first_problem),
                Some(list) => return Some(Err(list)),
            }
        }
        self.read(node).map(Ok)
    }

    /// Runs `read` with bare attribute names being those of `subject`.
    pub(crate) fn about<T>(&mut self, subject: List, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.scope.subject.replace(subject);
        let value = read(self);
        self.scope.subject = outer;
        value
    }

    /// Runs `read` with `it` being one of `kind`. An actor is also `target`, and has the bare names.
    pub(crate) fn about_each<T>(&mut self, kind: Kind, read: impl FnOnce(&mut Self) -> T) -> T {
        let (depth, outer) = (self.scope.elements.len(), self.scope.candidate);
        self.scope.elements.push(kind);
        let value = if kind == Kind::Actors {
            self.scope.candidate = Some(depth);
            self.about(self.scope.element(depth), read)
        } else {
            read(self)
        };
        self.scope.elements.pop();
        self.scope.candidate = outer;
        value
    }
}
