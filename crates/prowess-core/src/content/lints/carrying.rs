//! `deliver` steps whose owner carries nothing.

use std::collections::BTreeSet;

use super::{Findings, Lint, Project, items, kind, place};
use crate::source::{Node, Problem};
use crate::{AbilityId, AbilitySetId};

pub(super) fn check(project: &Project<'_>, findings: &mut Findings<'_>) {
    let content = project.content;
    let deliveries = project.section("abilities").filter_map(|ability| {
        let step = project.steps(ability).find(|step| kind(step) == "deliver")?;
        Some((content.find::<AbilityId>(ability.name()).ok()?, ability, step))
    });
    let deliveries = Vec::from_iter(deliveries);
    let delivers = BTreeSet::from_iter(deliveries.iter().map(|&(id, ..)| id));

    // The compiled steps have the names that a routine's arguments stand for.
    let spawns = content.abilities.iter().flat_map(|(_, ability)| ability.program.spawns());
    let mut supplied =
        BTreeSet::from_iter(spawns.flat_map(|it| given(project, &it.abilities, &it.ability_sets)));
    for definition in &project.definitions {
        for step in project.steps(definition) {
            // A summon may start one ability from another.
            let started = step.get("ability").and_then(|name| definition.resolve(name));
            supplied.extend(started.and_then(|name| content.find::<AbilityId>(name).ok()));
            if kind(step) != "spawn" || !items(step, "carries").is_empty() {
                continue;
            }
            let names =
                |key| items(step, key).iter().filter_map(|name: &Node| definition.resolve(name));
            let abilities =
                Vec::from_iter(names("abilities").filter_map(|it| content.find(it).ok()));
            let sets = Vec::from_iter(names("ability_sets").filter_map(|it| content.find(it).ok()));
            if let Some(id) = given(project, &abilities, &sets).find(|id| delivers.contains(id)) {
                let name = content.label(id);
                let message = format!(
                    "this summon carries nothing, but its ability `{name}` has a `deliver` step"
                );
                let problem = Problem::warning(place(step), message).under(definition.key());
                findings.warn(
                    Lint::NothingCarried,
                    name,
                    problem,
                    "list its effects in `carries`; if it needs none",
                );
            }
        }
    }
    for (_, ability, step) in
        deliveries.iter().filter(|(id, it, _)| !supplied.contains(id) && !it.has_heirs)
    {
        let message =
            "there is nothing to deliver, since no `spawn` step gives this ability to a summon";
        let problem = Problem::warning(place(step), message).under(ability.key());
        let remedy = "use `apply`; if the game's code makes the owner carry effects";
        findings.warn(Lint::NothingCarried, ability.name(), problem, remedy);
    }
}

fn given<'a>(
    project: &'a Project<'_>,
    abilities: &'a [AbilityId],
    sets: &'a [AbilitySetId],
) -> impl Iterator<Item = AbilityId> {
    let grants = sets.iter().flat_map(|&set| &project.content.ability_sets[set].abilities);
    abilities.iter().copied().chain(grants.map(|grant| grant.ability))
}
