//! Steps that never run, and steps that forget what a search has found.

use super::{Findings, Lint, Project, items, kind, place, text};
use crate::source::{Node, Problem};

const SEARCHES: [&str; 3] = ["target", "wait_overlap", "fly"];

pub(super) fn check(project: &Project<'_>, findings: &mut Findings<'_>) {
    for definition in &project.definitions {
        let mut warn = |lint, step, message: &str, remedy| {
            let problem = Problem::warning(place(step), message).under(definition.key());
            findings.warn(lint, definition.name(), problem, remedy);
        };
        for steps in project.step_lists(definition) {
            for step in
                after_searches(steps).filter(|it| kind(it) == "apply" && it.get("to").is_none())
            {
                let message =
                    "this applies the effect to the owner, not to the targets that were just found";
                let remedy =
                    "write `to = \"target\"`; if the owner is meant, write `to = \"self\"` or else";
                warn(Lint::ApplyToSelf, step, message, remedy);
            }
            if let Some([last, next]) = steps.windows(2).find(|pair| !goes_on(project, &pair[0])) {
                let message = format!(
                    "this step never runs, since no run gets past the `{}` before it",
                    kind(last)
                );
                warn(Lint::UnreachableStep, next, &message, "move or remove it; to keep it");
            }
        }
    }
}

/// The first step that acts after each of `steps` that changes the targets.
fn after_searches(steps: &[Node]) -> impl Iterator<Item = &Node> {
    steps.iter().enumerate().flat_map(|(at, step)| {
        let runs = match kind(step) {
            "for_each" if step.get("as").is_none() && step.get("in").is_none() => {
                [items(step, "steps"), &[]]
            }
            search if SEARCHES.contains(&search) => [items(step, "each"), &steps[at + 1..]],
            _ => [&[][..]; 2],
        };
        runs.into_iter()
            .filter_map(|run| run.iter().find(|it| !["commit", "cue"].contains(&kind(it))))
    })
}

/// Whether the step after `step` may run.
fn goes_on(project: &Project<'_>, step: &Node) -> bool {
    let passes = |steps: &[Node]| steps.iter().all(|step| goes_on(project, step));
    let mut branches = items(step, "branches").iter().filter_map(Node::list);
    match kind(step) {
        "end" | "break" => false,
        "wait" => text(step, "seconds").or(text(step, "turns")) != Some("infinite"),
        "loop" => step.get("steps").is_some_and(|steps| breaks(project, steps)),
        "if" => passes(items(step, "then")) || passes(items(step, "else")),
        "scope" => passes(items(step, "steps")),
        "parallel" => branches.all(passes),
        "race" => branches.any(passes),
        _ => project.called(step).and_then(Node::list).is_none_or(passes),
    }
}

/// Whether `node` holds a `break` of the loop around it.
fn breaks(project: &Project<'_>, node: &Node) -> bool {
    match kind(node) {
        "break" => true,
        "loop" | "while" | "repeat" | "for_each" => false,
        _ => {
            let values = node.table().unwrap_or_default().iter().map(|entry| &entry.node);
            let mut inner =
                node.list().unwrap_or_default().iter().chain(values).chain(project.called(node));
            inner.any(|inner| breaks(project, inner))
        }
    }
}
