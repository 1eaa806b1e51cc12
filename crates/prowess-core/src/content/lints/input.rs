//! Presses that reach no ability, and abilities that wait for a press which cannot come.

use std::collections::BTreeSet;

use super::{Findings, Lint, Project, items, kind, place, text, visit};
use crate::source::Problem;
use crate::{AbilityId, Named, Tag};

pub(super) fn check(project: &Project<'_>, findings: &mut Findings<'_>) {
    let content = project.content;
    let (mut inputs, mut bound) = (BTreeSet::<Tag>::new(), BTreeSet::<AbilityId>::new());
    let mut bind = |ability: Option<&str>, input: Option<&str>| {
        let Some((ability, input)) = ability.zip(input) else { return };
        inputs.extend(content.tags().find(input));
        bound.extend(AbilityId::find(&content.vocabulary, ability));
    };
    for root in project.documents.iter().chain(project.scenarios) {
        visit(root, &mut |grant| bind(text(grant, "ability"), text(grant, "input")));
    }
    // A parameter may stand for either name.
    for definition in &project.definitions {
        visit(&definition.entry.node, &mut |grant| {
            let name = |key| definition.resolve(grant.get(key)?);
            bind(name("ability"), name("input"));
        });
    }

    for ability in project.section("abilities").filter(|it| !it.has_heirs) {
        if content.find(ability.name()).is_ok_and(|id| bound.contains(&id)) {
            continue;
        }
        let held = ability.entry.node.get("activation").filter(|it| it.text() == Some("held"));
        let wait = || project.steps(ability).find(|step| kind(step) == "wait_press").map(place);
        let Some(span) = held.map(|node| node.span).or_else(wait) else { continue };
        let problem = Problem::warning(
            span,
            "this needs a press, but no grant binds the ability to an `input`",
        );
        let remedy = "grant it with an `input`; if the game's code does";
        findings.warn(Lint::UnboundPress, ability.name(), problem.under(ability.key()), remedy);
    }
    let entries = project.scenarios.iter().flat_map(|scenario| items(scenario, "timeline"));
    for input in entries.filter(|entry| kind(entry) == "press").filter_map(|it| it.get("input")) {
        let tag = input.text().and_then(|name| content.tags().find(name));
        let Some(name) = tag.filter(|tag| !inputs.contains(tag)).map(|tag| content.label(tag))
        else {
            continue;
        };
        let problem = Problem::warning(
            input.span,
            format!("no ability is bound to `{name}`, so this press does nothing"),
        );
        let remedy = "grant an ability with this `input`; if the game's code does";
        findings.warn(
            Lint::UnboundPress,
            name,
            problem.under("scenario.timeline").repeatable(),
            remedy,
        );
    }
}
