//! Whether the places that apply an effect give it what it needs, and ask only what it can do.

use std::collections::BTreeSet;

use super::{Content, Spanned};
use crate::ids::EffectId;
use crate::source::Problem;
use crate::tags::Tag;

pub(super) fn check(content: &Content, problems: &mut Vec<Problem>) {
    check_steps(content, problems);
    check_spawns(content, problems);
    check_follow_ups(content, problems);
}

fn check_steps(content: &Content, problems: &mut Vec<Problem>) {
    for (id, ability) in content.abilities.iter() {
        let key = content.steps_key(id);
        for step in ability.program.applications() {
            let is_given = |tag| step.caller.iter().any(|(given, _)| *given == tag);
            let missing = missing_callers(content, &step.effect, is_given);
            problems
                .extend(missing.map(|it| it.under(&key).help("set it in this step's `caller`")));
            let asked = [("duration", step.duration.is_some()), ("until_end", step.until_end)];
            let is_instant = !content.effects[step.effect.value].is_lasting();
            for (word, _) in asked.into_iter().filter(|&(_, is_set)| is_set && is_instant) {
                let name = content.label(step.effect.value);
                let message = format!("`{word}` needs a lasting effect, and `{name}` is instant");
                problems.push(Problem::error(step.effect.span, message).under(&key).repeatable());
            }
        }
    }
}

fn check_spawns(content: &Content, problems: &mut Vec<Problem>) {
    for (id, ability) in content.abilities.iter() {
        let key = content.steps_key(id);
        for step in ability.program.spawns() {
            let is_given = |tag| step.caller.iter().any(|(given, _)| *given == tag);
            let missing = step.carries.iter().flat_map(|it| missing_callers(content, it, is_given));
            problems
                .extend(missing.map(|it| it.under(&key).help("set it in this step's `caller`")));
            let bundled =
                step.ability_sets.iter().flat_map(|&set| &content.ability_sets[set].attribute_sets);
            let sets = step.attribute_sets.iter().chain(bundled);
            for &(Spanned { value: attribute, span }, _) in &step.attributes {
                let name = content.label(attribute);
                let message = if content.attributes[attribute].is_derived {
                    format!("`{name}` is derived from a formula, so it cannot be set")
                } else if sets
                    .clone()
                    .any(|&set| content.attribute_sets[set].attributes.contains(&attribute))
                {
                    continue;
                } else {
                    format!("none of the summon's sets has `{name}`")
                };
                problems.push(Problem::error(span, message).under(&key).repeatable());
            }
        }
    }
}

fn check_follow_ups(content: &Content, problems: &mut Vec<Problem>) {
    for (id, effect) in content.effects.iter() {
        let key = format!("effects.{}", content.label(id));
        let answers = effect.reactions.iter().flat_map(|reaction| &reaction.then);
        for next in effect.follow_ups().chain(answers).filter(|next| !next.copy_caller) {
            let missing = missing_callers(content, &next.effect, |_| false);
            problems.extend(missing.map(|it| it.under(&key).help("add `copy_caller = true`")));
        }
    }
}

/// Only warnings, because such an application has a defined outcome: it is refused.
fn missing_callers(
    content: &Content,
    effect: &Spanned<EffectId>,
    is_given: impl Fn(Tag) -> bool,
) -> impl Iterator<Item = Problem> {
    let required = BTreeSet::from_iter(&content.effects[effect.value].required_callers);
    required.into_iter().filter(move |&&tag| !is_given(tag)).map(move |&tag| {
        let name = content.label(effect.value);
        let tag = content.label(tag);
        let message = format!("`{name}` is always refused here: nothing sets `caller({tag})`");
        Problem::warning(effect.span, message).repeatable()
    })
}
