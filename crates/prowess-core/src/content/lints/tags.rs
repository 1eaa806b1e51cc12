//! Conditions that need a tag which nothing grants.

use std::collections::HashSet;

use super::{Findings, Lint, Project, items, kind};
use crate::source::{Entry, Node, Problem};
use crate::tags::{Condition, Tag, TagSet};

/// The conditions without which a definition never starts or acts.
const REQUIREMENTS: [&str; 5] =
    ["requires", "source_requires", "target_requires", "apply_if", "active_while"];

/// The keys that name a tag without granting it, besides conditions. Any other key may grant its
/// tags, as that of a game's own step or table can.
const MENTIONS: [&str; 16] = [
    "allow",
    "redirects",
    "visibility",
    "data",
    "name",
    "description",
    "blocks",
    "cancels",
    "only_if",
    "test",
    "strongest",
    "immune_to",
    "removes",
    "matching",
    "triggers",
    "settings",
];

/// The steps and timeline entries whose tags are only tested or taken away.
const TESTS: [&str; 6] =
    ["wait_tags", "wait_tag_count", "wait_ability", "cancel", "expect", "remove_tag"];

pub(super) fn check(project: &Project<'_>, findings: &mut Findings<'_>) {
    let (content, granted) = (project.content, granted(project));
    let mut check = |node: &Node, text: &str, key: &dyn Fn() -> String| {
        let conditions = conjuncts(text)
            .filter_map(|part| Condition::parse(part, Default::default(), content.tags()).ok());
        for condition in conditions.filter(|it| it.lacks_required(&granted)) {
            let [missing, _] = condition.culprits(&granted);
            let Some(name) = missing.first().map(|&tag| content.label(tag)) else { continue };
            let problem = Problem::warning(
                node.span,
                format!("this needs the tag `{name}`, which nothing grants"),
            );
            let remedy = "put it in an effect's `grant_tags` or an ability's `owned_tags`; if the game's code grants it";
            findings.warn(Lint::UngrantedTag, name, problem.under(key()).repeatable(), remedy);
        }
    };
    for definition in &project.definitions {
        let own = REQUIREMENTS.iter().filter_map(|key| definition.entry.node.get(key));
        let triggers = items(&definition.entry.node, "triggers").iter();
        let triggers = triggers.filter_map(|it| it.get("tag_added").or(it.get("tag_present")));
        let waits = project.steps(definition).filter(|it| kind(it) == "wait_tags");
        for node in own.chain(triggers).chain(waits.filter_map(|it| it.get("tags"))) {
            check(node, definition.resolve(node).unwrap_or_default(), &|| definition.key());
        }
    }
    for (name, table) in &project.relationships {
        for node in items(&table.node, "rows").iter().filter_map(|row| row.get("requires")) {
            check(node, node.text().unwrap_or_default(), &|| format!("relationships.{name}"));
        }
    }
}

/// The parts of a condition or formula that must each hold, as far as they are plain to see.
fn conjuncts(text: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0_usize;
    let is_one_of_several = text.contains('|');
    text.split(move |c| {
        depth = (depth + usize::from(c == '(')).saturating_sub(usize::from(c == ')'));
        c == '&' && depth == 0 && !is_one_of_several
    })
}

fn granted(project: &Project<'_>) -> TagSet {
    let (table, mut names) = (project.content.tags(), Vec::new());
    for Entry { key, node, .. } in project.documents.iter().filter_map(Node::table).flatten() {
        match &**key {
            "tags" => {}
            key if MENTIONS.contains(&key) => {}
            // Their own `tags` describe them, and no actor holds those.
            "abilities" | "effects" => {
                let keys = node
                    .table()
                    .unwrap_or_default()
                    .iter()
                    .filter_map(|it| it.node.table())
                    .flatten();
                keys.filter(|it| it.key != "tags")
                    .for_each(|entry| gather_entry(entry, &mut names));
            }
            _ => gather(node, &mut names),
        }
    }
    project.scenarios.iter().for_each(|scenario| gather(scenario, &mut names));
    let allowed = project.allowed.0.iter().filter(|(lint, _)| *lint == Lint::UngrantedTag);
    let allowed = Vec::from_iter(allowed.filter_map(|(_, name)| table.find(&name.value)));
    let is_allowed = |tag: &Tag| allowed.iter().any(|&family| tag.matches(family));
    let of_game = table.all_names().filter_map(|name| table.find(name)).filter(is_allowed);
    let conditions = project.content.conditions.iter().map(|(span, text)| (*span, &**text));
    let conditions = HashSet::<_>::from_iter(conditions);
    let names = names.into_iter().filter_map(|node| Some((node.span, node.text()?)));
    names
        .filter(|it| !conditions.contains(it))
        .filter_map(|(_, name)| table.find(name))
        .chain(of_game)
        .collect()
}

fn gather<'n>(node: &'n Node, names: &mut Vec<&'n Node>) {
    if !TESTS.contains(&kind(node)) {
        names.push(node);
        node.list().unwrap_or_default().iter().for_each(|item| gather(item, names));
        node.table().unwrap_or_default().iter().for_each(|entry| gather_entry(entry, names));
    } else {
        items(node, "on_timeout").iter().for_each(|step| gather(step, names));
    }
}

fn gather_entry<'n>(Entry { key, node, .. }: &'n Entry, names: &mut Vec<&'n Node>) {
    if !MENTIONS.contains(&&**key) {
        gather(node, names);
    }
}
