//! Damage over time that has no `period`, and so is held instead of dealt.

use std::collections::BTreeSet;

use super::{Definition, Findings, Lint, Project, items, text};
use crate::AttributeId;
use crate::source::{Node, Problem};

/// Attributes that are taken for health, though nothing in the content marks them as a resource.
const HEALTH: [&str; 5] = ["health", "hp", "life", "hitpoints", "hit_points"];

/// A modifier that adds.
struct Addition<'a> {
    attribute: AttributeId,
    is_negative: bool,
    modifier: &'a Node,
}

pub(super) fn check(project: &Project<'_>, findings: &mut Findings<'_>) {
    let content = project.content;
    let is_held = |effect: &&Definition| {
        effect.entry.node.get("duration").is_some() && effect.entry.node.get("period").is_none()
    };
    let dealt = project.section("effects").filter(|effect| !is_held(effect));
    let dealt = dealt.flat_map(|effect| additions(project, effect)).filter(|it| it.is_negative);
    let lowered = BTreeSet::from_iter(dealt.map(|it| it.attribute));
    for effect in project.section("effects").filter(is_held).filter(|it| !it.has_heirs) {
        for Addition { attribute, is_negative, modifier } in additions(project, effect) {
            let (def, name) = (&content.attributes[attribute], content.label(attribute));
            let is_pool = def.is_resource()
                || lowered.contains(&attribute)
                || HEALTH.contains(&&*name.to_lowercase());
            // A lasting bonus to a meta attribute is how an item changes every hit.
            let is_timed = text(&effect.entry.node, "duration") != Some("infinite");
            let outcome = match def.meta {
                Some(_) if is_timed && !is_negative => {
                    format!("deals no `{name}`, and only adds to other hits")
                }
                None if is_pool && is_negative && !def.is_derived => {
                    format!("lowers `{name}` once, and gives it back when it ends")
                }
                _ => continue,
            };
            let problem =
                Problem::warning(modifier.span, format!("with no `period`, this {outcome}"));
            let remedy = "give the effect a `period` to make it tick; if it is meant to hold";
            findings.warn(Lint::MissingPeriod, effect.name(), problem.under(effect.key()), remedy);
        }
    }
}

fn additions<'a>(
    project: &'a Project<'_>,
    effect: &'a Definition,
) -> impl Iterator<Item = Addition<'a>> {
    items(&effect.entry.node, "modifiers").iter().filter_map(move |modifier| {
        let attribute = project.content.find(effect.resolve(modifier.get("attribute")?)?).ok()?;
        let value = modifier.get("value")?;
        let value = value
            .text()
            .and_then(|name| effect.entry.node.get("params")?.get(name))
            .unwrap_or(value);
        let first = value.list().and_then(<[_]>::first).unwrap_or(value);
        let is_negative = first.number().is_some_and(|it| it < 0.0)
            || first.text().is_some_and(|it| it.trim_start().starts_with('-'));
        (text(modifier, "op").unwrap_or("add") == "add").then_some(Addition {
            attribute,
            is_negative,
            modifier,
        })
    })
}
