//! Warnings of what is legal but is seldom meant.
//!
//! They read the source tree, which keeps the place of each step and tells a default from a key that
//! was written. They run only on content with no error, so they may rely on its shape.

mod carrying;
mod flow;
mod input;
mod periods;
mod tags;

use std::collections::BTreeSet;

use super::allow::{Allowed, Lint};
use super::sections::{Definitions, Sections};
use super::{Content, Spanned, inherit};
use crate::source::{Entry, Node, Problem, Severity, Span};

pub(super) fn run(
    content: &Content,
    documents: Vec<Node>,
    scenarios: &[Node],
    problems: &mut Vec<Problem>,
) {
    if problems.iter().any(|problem| problem.severity == Severity::Error) {
        return;
    }
    // Only a game's own tables are unknown here, and they have been read already.
    let ignored = &mut Vec::new();
    let mut sections = Sections::merge(documents.clone(), ignored);
    let mut definitions = Vec::new();
    for section in ["abilities", "effects"] {
        let resolved = inherit::resolve(section, sections.take(section), ignored);
        definitions.extend(resolved.parents_first.iter().map(|at| Definition {
            section,
            entry: resolved.entries[*at].clone(),
            has_heirs: resolved.extended.contains(at),
        }));
    }
    let [routines, relationships] = ["routines", "relationships"].map(|it| sections.take(it));
    let project = Project {
        content,
        documents: &documents,
        scenarios,
        definitions,
        routines,
        relationships,
        allowed: sections.allowed,
    };
    let mut findings =
        Findings { allowed: allowed(&project), found: Vec::new(), excused: BTreeSet::new() };
    for lint in [flow::check, periods::check, carrying::check, input::check, tags::check] {
        lint(&project, &mut findings);
    }
    let Findings { found, excused, .. } = findings;
    let stands = |(lint, problem): &(Lint, Problem)| !excused.contains(&(*lint, problem.span));
    problems.extend(found.into_iter().filter(stands).map(|(_, problem)| problem));
}

/// What `[allow]` lists, by its present names.
fn allowed<'a>(project: &'a Project<'_>) -> BTreeSet<(Lint, &'a str)> {
    let mut all = BTreeSet::new();
    for (lint, Spanned { value: written, .. }) in &project.allowed.0 {
        let meanings = project.content.vocabulary.meanings(written);
        let names = meanings.filter(|(kind, _)| lint.kinds().contains(kind)).map(|(_, name)| name);
        all.extend(names.chain([&**written]).map(|name| (*lint, name)));
    }
    all
}

/// All the content, as it was written.
struct Project<'a> {
    content: &'a Content,
    documents: &'a [Node],
    scenarios: &'a [Node],
    /// Parents come first, so that an inherited mistake is reported under the one that holds it.
    definitions: Vec<Definition>,
    routines: Definitions,
    relationships: Definitions,
    allowed: Allowed,
}

/// An ability or an effect, with all that it inherits.
struct Definition {
    section: &'static str,
    entry: Entry,
    has_heirs: bool,
}

impl Definition {
    fn name(&self) -> &str {
        &self.entry.key
    }

    fn key(&self) -> String {
        format!("{}.{}", self.section, self.name())
    }

    /// The name in `node`, which one of its parameters may stand for.
    fn resolve<'n>(&'n self, node: &'n Node) -> Option<&'n str> {
        let text = node.text()?;
        Some(
            self.entry
                .node
                .get("params")
                .and_then(|params| params.get(text)?.text())
                .unwrap_or(text),
        )
    }
}

impl Project<'_> {
    fn section(&self, section: &str) -> impl Iterator<Item = &Definition> {
        self.definitions.iter().filter(move |definition| definition.section == section)
    }

    /// The steps of the routine that `step` calls.
    fn called(&self, step: &Node) -> Option<&Node> {
        let routine =
            &self.routines.get(text(step, "routine").filter(|_| kind(step) == "call")?)?.node;
        Some(routine.get("steps").unwrap_or(routine))
    }

    /// Every list of steps in a definition, and in the routines that it calls.
    fn step_lists<'n>(&'n self, definition: &'n Definition) -> Vec<&'n [Node]> {
        let (mut lists, mut called) = (Vec::new(), BTreeSet::new());
        let mut pending = vec![&definition.entry.node];
        while let Some(root) = pending.pop() {
            visit(root, &mut |node| {
                lists.extend(
                    node.list().filter(|items| items.iter().any(|it| it.get("do").is_some())),
                );
                pending.extend(self.called(node).filter(|_| called.insert(text(node, "routine"))));
            });
        }
        lists
    }

    fn steps<'n>(&'n self, definition: &'n Definition) -> impl Iterator<Item = &'n Node> {
        self.step_lists(definition).into_iter().flatten()
    }
}

struct Findings<'a> {
    allowed: BTreeSet<(Lint, &'a str)>,
    found: Vec<(Lint, Problem)>,
    /// What is allowed in a definition is allowed in those that inherit it.
    excused: BTreeSet<(Lint, Span)>,
}

impl Findings<'_> {
    /// `subject` is the name that `[allow]` lists to silence it.
    fn warn(&mut self, lint: Lint, subject: &str, problem: Problem, remedy: &str) {
        if [subject, "*"].iter().any(|&name| self.allowed.contains(&(lint, name))) {
            self.excused.insert((lint, problem.span));
        }
        let help = format!("{remedy}, add `{} = [{subject:?}]` to `[allow]`", lint.key());
        self.found.push((lint, problem.help(help)));
    }
}

/// Visits `node` and all that it holds, except a game's `data`.
fn visit<'n>(node: &'n Node, visitor: &mut impl FnMut(&'n Node)) {
    visitor(node);
    let values =
        node.table().unwrap_or_default().iter().filter(|it| it.key != "data").map(|it| &it.node);
    node.list().unwrap_or_default().iter().chain(values).for_each(|inner| visit(inner, visitor));
}

fn text<'n>(table: &'n Node, key: &str) -> Option<&'n str> {
    table.get(key)?.text()
}

fn items<'n>(table: &'n Node, key: &str) -> &'n [Node] {
    table.get(key).and_then(Node::list).unwrap_or_default()
}

/// The `do` of a step, or of an entry in a timeline.
fn kind(step: &Node) -> &str {
    text(step, "do").unwrap_or_default()
}

/// Where a step names its kind.
fn place(step: &Node) -> Span {
    step.get("do").unwrap_or(step).span
}
