//! Whether parameters reach the formulas that read them, and whether those that are given are read.

use std::collections::BTreeSet;

use super::compiled::Content;
use crate::content::Spanned;
use crate::effects::EffectDef;
use crate::formula::Kind;
use crate::formula::{Given, Name};
use crate::ids::AbilityId;
use crate::source::{Problem, nearest};

pub(super) fn link(content: &mut Content, problems: &mut Vec<Problem>) {
    let has_params = !content.vocabulary.shared.params.is_empty();
    for id in content.effects.ids() {
        let effect = &mut content.effects[id];
        effect.takes_params = content.uses.once_per_cast
            || has_params && (effect.leads_on() || !effect.params.inherited.is_empty());
    }
    let supplied = supplied_abilities(content);
    for (id, ability) in content.abilities.iter() {
        let mut report = |problem: Problem| problems.push(problem.under(content.steps_key(id)));
        // What a summoner or an effect passes on depends on how that was made.
        let is_on_its_own =
            ability.handler.is_none() && !ability.has_heirs && !supplied.contains(&id);
        for read in ability.params.inherited.iter().filter(|_| is_on_its_own) {
            let message = format!("`{}` has no parameter `{}`", content.label(id), read.value);
            report(
                Problem::error(read.span, message)
                    .help("declare it in `params`")
                    .missing(&read.value),
            );
        }
        ability
            .program
            .changed_variables()
            .filter_map(|it| check_changed(content, it))
            .for_each(&mut report);
        for step in ability.program.applications() {
            let (name, effect) =
                (content.label(step.effect.value), &content.effects[step.effect.value]);
            step.params
                .iter()
                .filter_map(|given| check_given(name, effect, given))
                .for_each(&mut report);
            let is_missing = |read: &&Spanned<String>| {
                let name = Name::of(&read.value);
                is_on_its_own
                    && !ability.params.has(name)
                    && step.params.iter().all(|it| it.name != name)
            };
            for read in effect.params.inherited.iter().filter(is_missing) {
                let message =
                    format!("`{name}` reads `{}`, which nothing here gives it", read.value);
                let help = "put it in the `params` of this step, the ability or the effect";
                report(Problem::error(step.effect.span, message).help(help).missing(&read.value));
            }
        }
    }
}

/// The abilities that summons have, or that a `cast` step gives parameters.
fn supplied_abilities(content: &Content) -> BTreeSet<AbilityId> {
    let mut supplied = BTreeSet::new();
    for (_, ability) in content.abilities.iter() {
        for spawn in ability.program.spawns() {
            let sets = spawn.ability_sets.iter().map(|&set| &content.ability_sets[set]);
            supplied.extend(sets.flat_map(|set| &set.abilities).map(|grant| grant.ability));
            supplied.extend(&spawn.abilities);
        }
        supplied.extend(ability.program.casts_with_params());
    }
    supplied
}

/// Which effects a `change_effect` step picks shows only as it runs, so any may have the variable.
fn check_changed(content: &Content, given: &Given) -> Option<Problem> {
    let Spanned { value: label, span } = &given.label;
    let all = || content.effects.iter().flat_map(|(_, effect)| &effect.variables);
    let Some(named) = all().find(|own| own.name == given.name) else {
        let problem = Problem::error(*span, format!("no effect has a variable `{label}`"));
        return Some(
            problem.suggest(nearest(label, all().map(|own| own.label.value.as_str()))).repeatable(),
        );
    };
    (!all().any(|own| given.suits(own))).then(|| {
        let message = format!("`{label}` is {}, not {}", named.value.noun(), given.value.noun());
        Problem::error(*span, message)
    })
}

fn check_given(name: &str, effect: &EffectDef, given: &Given) -> Option<Problem> {
    let Spanned { value: label, span } = &given.label;
    let variable = effect.variables.iter().find(|variable| variable.name == given.name);
    let wanted = variable.and_then(|variable| variable.value.kind());
    if !given.fits(wanted) {
        let wanted = wanted.map_or("a number", Kind::noun);
        let message = format!("`{label}` of `{name}` is {wanted}, not {}", given.value.noun());
        let help = "only an effect's `variables` can hold what is not a number: start one as \
                    \"actors\", \"points\", \"abilities\" or \"effects\"";
        return Some(Problem::error(*span, message).help(help).repeatable());
    }
    let is_read = variable.is_some() || effect.params.reads(given.name) || effect.leads_on();
    let known =
        effect.params.labels().chain(effect.variables.iter().map(|it| it.label.value.as_str()));
    (!is_read).then(|| {
        Problem::error(*span, format!("`{name}` has no parameter `{label}`"))
            .suggest(nearest(label, known))
            .repeatable()
    })
}
