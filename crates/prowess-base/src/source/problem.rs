use std::collections::{BTreeMap, BTreeSet};

use super::{Severity, Span, nearest};

/// A [`Diagnostic`](super::Diagnostic) whose span has not been turned into a line and column yet.
#[derive(Clone, Debug)]
pub struct Problem {
    pub severity: Severity,
    pub span: Span,
    pub key: String,
    pub message: String,
    pub help: Option<String>,
    pub relation: Option<Box<Relation>>,
}

/// How a problem bears on others, so that one mistake gives one message.
#[derive(Clone, Debug)]
pub enum Relation {
    /// Nothing has this name.
    Missing(String),
    /// The problems with this cause are one mistake, seen from several places.
    Shared(String),
    /// Something with these words in it was left out.
    Hides(BTreeSet<String>),
    /// Something was left out, and there is no telling what it held.
    HidesAnything,
}

impl Problem {
    pub fn error(span: Span, message: impl Into<String>) -> Self {
        let (key, message) = (String::new(), message.into());
        Self { severity: Severity::Error, span, key, message, help: None, relation: None }
    }

    pub fn warning(span: Span, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(span, message) }
    }

    /// No `noun` is called `name`. It suggests the nearest of those that are `known`.
    pub fn unknown<'a>(
        span: Span,
        noun: &str,
        name: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        let problem = Self::error(span, format!("unknown {noun} `{name}`"));
        problem.suggest(nearest(name, known)).repeatable()
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    pub fn suggest(self, spelling: Option<&str>) -> Self {
        match spelling {
            Some(spelling) => self.help(format!("did you mean `{spelling}`?")),
            None => self,
        }
    }

    pub fn under(self, key: impl Into<String>) -> Self {
        Self { key: key.into(), ..self }
    }

    /// Marks this as no more than the absence of `name`, which another problem may explain.
    pub fn missing(self, name: &str) -> Self {
        self.with(Relation::Missing(name.into()))
    }

    /// Reports this together with the other problems that have `cause`.
    pub fn caused_by(self, cause: impl Into<String>) -> Self {
        self.with(Relation::Shared(cause.into()))
    }

    /// Reports this together with the other problems that have its message.
    pub fn repeatable(self) -> Self {
        let cause = self.message.clone();
        self.caused_by(cause)
    }

    /// Marks this as the reason why any definitions in `text` are absent.
    pub fn hiding(self, text: &str) -> Self {
        self.with(Relation::Hides(words(text).collect()))
    }

    /// Marks this as the reason why a file of unknown content is absent.
    pub fn hiding_anything(self) -> Self {
        self.with(Relation::HidesAnything)
    }

    pub fn is_unknown_name(&self) -> bool {
        matches!(self.relation.as_deref(), Some(Relation::Missing(_)))
    }

    fn with(self, relation: Relation) -> Self {
        Self { relation: Some(Box::new(relation)), ..self }
    }
}

fn words(text: &str) -> impl Iterator<Item = String> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|w| !w.is_empty()).map(str::to_lowercase)
}

/// Drops the unknown names that are probably defined in something that could not be read.
pub(super) fn drop_follow_ons(problems: &mut Vec<Problem>) {
    let mut hidden = BTreeSet::new();
    let mut hides_anything = false;
    for problem in problems.iter_mut().filter(|problem| problem.severity == Severity::Error) {
        match problem.relation.as_deref_mut() {
            Some(Relation::Hides(words)) => hidden.extend(std::mem::take(words)),
            Some(Relation::HidesAnything) => hides_anything = true,
            _ => {}
        }
    }
    problems.retain(|problem| match problem.relation.as_deref() {
        // A name that is close to a known one is more likely a slip than part of a lost file.
        Some(Relation::Missing(_)) if hides_anything && problem.help.is_none() => false,
        Some(Relation::Missing(name)) if words(name).next().is_some() => {
            !words(name).all(|word| hidden.contains(&word))
        }
        _ => true,
    });
}

/// Keeps the first problem of each cause, with the places of the rest.
pub(super) fn group_by_cause(problems: Vec<Problem>) -> Vec<(Problem, Vec<Span>)> {
    let mut groups: Vec<(Problem, Vec<Span>)> = Vec::new();
    let mut positions = BTreeMap::new();
    for mut problem in problems {
        let at = match problem.relation.take().map(|relation| *relation) {
            Some(Relation::Missing(cause) | Relation::Shared(cause)) => {
                *positions.entry((problem.severity, cause)).or_insert(groups.len())
            }
            _ => groups.len(),
        };
        match groups.get_mut(at) {
            Some((first, others)) => {
                first.help = first.help.take().or(problem.help);
                others.push(problem.span);
            }
            None => groups.push((problem, Vec::new())),
        }
    }
    groups
}
