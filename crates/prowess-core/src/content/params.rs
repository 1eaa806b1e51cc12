//! Whether parameters reach the formulas that read them, and whether those that are given are read.

use std::collections::BTreeSet;

use super::compiled::{Content, UnknownName};
use crate::content::Spanned;
use crate::effects::EffectDef;
use crate::formula::Kind;
use crate::formula::{Given, Name};
use crate::ids::{AbilityId, EffectId};
use crate::source::{Problem, nearest};

pub(super) fn link(content: &mut Content, problems: &mut Vec<Problem>) {
    // A `cast` step marks its run with a parameter.
    let has_params = !content.vocabulary.shared.params.is_empty()
        || content.abilities.iter().any(|(_, ability)| ability.program.has_cast());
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
        let handed_over = ability.program.handed_params();
        handed_over.filter_map(|it| check_handed_over(content, it)).for_each(&mut report);
        for step in ability.program.applications() {
            let (name, effect) =
                (content.label(step.effect.value), &content.effects[step.effect.value]);
            step.params
                .iter()
                .filter_map(|given| check_given(content, name, effect, given))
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

fn check_given(
    content: &Content,
    name: &str,
    effect: &EffectDef,
    given: &Given,
) -> Option<Problem> {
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
    let own =
        effect.params.labels().chain(effect.variables.iter().map(|it| it.label.value.as_str()));
    let unknown = check_name(content, label, own, effect.leads_on()).err()?;
    Some(
        Problem::error(*span, format!("`{name}` has no parameter `{label}`"))
            .suggest(unknown.suggestion())
            .repeatable(),
    )
}

/// # Parameters
impl Content {
    /// Checks a name for [`Spec::with_param`](crate::Spec::with_param): it must be a number that
    /// `effect` reads or keeps, or a parameter that it may pass on to the effects that it leads to.
    pub fn check_param(&self, effect: EffectId, name: &str) -> Result<(), UnknownName> {
        let Some(def) = self.effects.get(effect) else { return Ok(()) };
        let variables = def.variables.iter().filter(|it| it.value.kind().is_none());
        let own = def.params.labels().chain(variables.map(|it| it.label.value.as_str()));
        check_name(self, name, own, def.leads_on())
    }
}

/// A name must be one of `own` or, if it `is_passed_on`, one that some definition reads without
/// declaring it. A registered execution may read any.
fn check_name<'c>(
    content: &'c Content,
    name: &str,
    own: impl Iterator<Item = &'c str>,
    is_passed_on: bool,
) -> Result<(), UnknownName> {
    let mut known = Vec::from_iter(own);
    if is_passed_on && !known.contains(&name) {
        let effects = || content.effects.iter().map(|(_, def)| def);
        if effects().any(EffectDef::has_registered_execution) {
            return Ok(());
        }
        let of_abilities = content.abilities.iter().map(|(_, def)| &def.params);
        let all = effects().map(|def| &def.params).chain(of_abilities);
        known.extend(all.flat_map(|params| &params.inherited).map(|read| read.value.as_str()));
    }
    if known.contains(&name) {
        return Ok(());
    }
    Err(UnknownName::new("parameter", name, known.into_iter()))
}

/// Which abilities and effects a `cast` or `spawn` step reaches may show only as it runs.
fn check_handed_over(content: &Content, given: &Given) -> Option<Problem> {
    let of_effects = content.effects.iter().flat_map(|(_, def)| {
        def.params.labels().chain(def.variables.iter().map(|it| it.label.value.as_str()))
    });
    let all = content.abilities.iter().flat_map(|(_, def)| def.params.labels()).chain(of_effects);
    let Spanned { value: label, span } = &given.label;
    let unknown = check_name(content, label, all, true).err()?;
    Some(
        Problem::error(*span, format!("nothing reads a parameter `{label}`"))
            .suggest(unknown.suggestion())
            .repeatable(),
    )
}
