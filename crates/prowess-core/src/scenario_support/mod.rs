//! The core's side of `prowess-scenario`: the methods that return its types, and what it must know
//! of definitions and state.

mod fight;
mod formula;
mod overrides;
mod test_files;

use std::any::Any;
use std::collections::BTreeMap;
use std::sync::Arc;

pub use fight::{
    floor, idle_regeneration, may_start, regenerated, regenerating, shields_of, try_start,
};
pub use formula::{Parties, ResultType, ScenarioFormula};
pub use overrides::set_number;
pub use test_files::scenario_files;

use crate::content::{Reader, compile, keywords};
use crate::source::{Node, Problem, SourceFiles, Span};
use crate::*;

/// Lets the core's methods take and return the types of the crate above it.
///
/// The only implementation is `ScenarioFormat<Scenario> for Registry`, so a caller's `S` is inferred
/// with no import or annotation. A second one would break every such call.
#[doc(hidden)]
pub trait ScenarioFormat<S> {
    type Action;
    type Script: Default;
    const GLOSSARY: &'static str;

    /// Reads a `[scenario]` table. The schema's survey has no `files`.
    fn read(
        node: &Node,
        content: &Content,
        files: Option<&SourceFiles>,
        reader: &mut Reader<'_>,
    ) -> Option<Self::Script>;

    fn scenario(name: String, content: Arc<Content>, script: Self::Script) -> S;
}

/// # Scenarios
///
/// `S` is always `scenario::Scenario`, and is inferred.
impl ContentBuilder {
    /// Like [`build`](Self::build), but gives the scenario of the one loaded file that has one.
    /// Those of included files are ignored.
    pub fn build_scenario<S>(&mut self) -> Result<S, ContentError>
    where
        Registry: ScenarioFormat<S>,
    {
        self.build_one_scenario("the content")
    }

    /// Like [`build`](Self::build), but also reads every scenario, those of included files too.
    ///
    /// Where files with scenarios define the same name, each has content of its own: the file's
    /// definitions on top of the content that is returned.
    pub fn build_with_scenarios<S>(&mut self) -> Result<(Arc<Content>, Vec<S>), ContentError>
    where
        Registry: ScenarioFormat<S>,
    {
        let apart = self.finish_loading_with(Self::set_tests_aside);
        self.build_scenarios(apart)
    }

    fn build_scenarios<S>(
        &mut self,
        mut apart: BTreeMap<usize, Vec<Node>>,
    ) -> Result<(Arc<Content>, Vec<S>), ContentError>
    where
        Registry: ScenarioFormat<S>,
    {
        // The lints cannot see what those that are set apart define.
        if let Some(linted) = &mut self.linted {
            let mut positions = 0..;
            linted.retain(|_| positions.next().is_some_and(|at| !apart.contains_key(&at)));
        }
        let tables = std::mem::take(&mut self.loaded.scenarios);
        let shared = if apart.is_empty() { Vec::new() } else { self.documents.clone() };
        let registry = self.registry.clone();
        let (content, scripts) = self.build_with(|content, files, problems| {
            let read = |(at, node): (usize, &Node)| {
                let own = apart.remove(&at).map(|own| {
                    let documents = shared.iter().cloned().chain(own).collect();
                    Arc::new(compile(documents, registry.clone(), problems))
                });
                let content = own.as_deref().unwrap_or(content);
                let mut reader = Reader::new(&content.vocabulary);
                let script =
                    reader.under("scenario", |it| Registry::read(node, content, Some(files), it));
                problems.append(&mut reader.problems);
                let name = files.locate(node.span).map(|place| place.file).unwrap_or_default();
                (name, own, script.unwrap_or_default())
            };
            Vec::from_iter(tables.iter().map(|table| &table.node).enumerate().map(read))
        })?;
        let scenario = |(name, own, script): (_, Option<_>, _)| {
            Registry::scenario(name, own.unwrap_or_else(|| content.clone()), script)
        };
        let scenarios = scripts.into_iter().map(scenario).collect();
        Ok((content, scenarios))
    }

    #[doc(hidden)]
    pub fn build_one_scenario<S>(&mut self, what: &str) -> Result<S, ContentError>
    where
        Registry: ScenarioFormat<S>,
    {
        self.finish_loading();
        self.loaded.scenarios.retain(|table| !table.is_included);
        if let Some(second) = self.loaded.scenarios.get(1) {
            let message = "only one of the files that are loaded together may hold a scenario";
            self.problems.push(Problem::error(second.node.span, message));
        }
        // A file that could not be read may well have a scenario.
        let is_readable = self.problems.iter().all(|found| found.severity != Severity::Error);
        if self.loaded.scenarios.is_empty() && is_readable {
            let message = format!("{what} has no `[scenario]` table");
            self.problems.push(Problem::error(Span::Nowhere, message));
        }
        let (_, mut scenarios) = self.build_scenarios(BTreeMap::new())?;
        // With no scenario, the build has failed above.
        Ok(scenarios.swap_remove(0))
    }
}

/// The names of the registered scenario actions.
pub fn action_names(content: &Content) -> impl Iterator<Item = &str> {
    content.vocabulary.registry.scenario_actions.keys().map(String::as_str)
}

/// Runs the setup function of a registered scenario action.
pub fn make_action(
    content: &Content,
    name: &str,
    keys: &mut Keys<'_, '_>,
) -> Option<Arc<dyn Any + Send + Sync>> {
    content.vocabulary.registry.scenario_actions.get(name)?.make(keys)
}

/// The attribute sets that an ability set grants, unless a mistake in the content may hide some.
pub fn attribute_sets_of(content: &Content, set: AbilitySetId) -> Option<&[AttributeSetId]> {
    (!content.has_gaps).then(|| &*content.ability_sets[set].attribute_sets)
}

/// The attributes in a set.
pub fn attributes_of(content: &Content, set: AttributeSetId) -> &[AttributeId] {
    &content.attribute_sets[set].attributes
}

/// Whether a formula gives the attribute's base.
pub fn is_derived(content: &Content, attribute: AttributeId) -> bool {
    content.attributes[attribute].is_derived
}

/// Reads the name of a variable of actors that is a number.
pub fn number_variable(node: &Node, reader: &mut Reader<'_>) -> Option<String> {
    let (name, all): (String, _) = (reader.read(node)?, &reader.vocabulary.shared.variables);
    let numbers = all.iter().filter(|(_, declared)| declared.kind().is_none());
    let known = numbers.map(|(name, _)| name.as_str());
    if known.clone().all(|own| own != name) {
        reader.report(Problem::unknown(node.span, "number variable", &name, known));
        return None;
    }
    crate::source::index::used("variables", &name, node.span);
    Some(name)
}

/// Whether the effect has a pool.
pub fn has_pool(content: &Content, effect: EffectId) -> bool {
    content.effects[effect].pool.is_some()
}

/// Whether the effect's duration is in turns.
pub fn duration_counts_turns(content: &Content, effect: EffectId) -> bool {
    content.effects[effect].clock.named().is_some()
}

/// Whether the ability's cooldown is in turns.
pub fn cooldown_counts_turns(content: &Content, ability: AbilityId) -> bool {
    content.abilities[ability].cooldown_counts_turns()
}

/// Whether the ability's network policy lets it start on an actor with `role`.
pub fn starts_on(content: &Content, ability: AbilityId, role: Role) -> bool {
    content.abilities[ability].net.starts_on(role)
}

/// The ticks in which time has passed.
pub fn moving_ticks(sim: &Sim<'_>) -> u64 {
    sim.rt.shared.clock.moving_ticks()
}

/// Moves the end of a cooldown, in its own unit.
pub fn change_cooldown(
    actor: &mut ActorMut<'_>,
    ability: AbilityId,
    by: Time,
) -> Result<(), Error> {
    actor.move_cooldown(ability, by, cooldown_counts_turns(actor.content(), ability))
}

/// Moves the end of each instance of an effect, in its own unit.
pub fn change_duration(actor: &mut ActorMut<'_>, effect: EffectId, by: Time) -> Result<(), Error> {
    actor.command(|sim, slot| {
        let mut cursor = Default::default();
        while let Some(at) =
            sim.state(slot).effects.next_where(&mut cursor, |it| it.spec.effect == effect)
        {
            effects::change_remaining(sim, slot, at, by);
        }
    })
}

keywords! {
    /// The word for a reason for refusing an effect. It is here so that the match below is exhaustive.
    #[doc(hidden)]
    pub enum ApplyFails {
        Immune = "immune",
        Overflow = "overflow",
        Weaker = "weaker",
        Chance = "chance",
        Tags = "tags",
        Check = "check",
        NoDuration = "no_duration",
        MissingCaller = "missing_caller",
        MissingEvent = "missing_event",
        MissingInput = "missing_input",
        NotFinite = "not_finite",
        PeriodTooShort = "period_too_short",
        TooManyEffects = "too_many_effects",
        Leaving = "leaving",
    }
}

impl From<ApplyError> for ApplyFails {
    fn from(error: ApplyError) -> Self {
        match error {
            ApplyError::Immune(_) => Self::Immune,
            ApplyError::Overflow => Self::Overflow,
            ApplyError::Weaker => Self::Weaker,
            ApplyError::Chance => Self::Chance,
            ApplyError::Tags => Self::Tags,
            ApplyError::Check => Self::Check,
            ApplyError::NoDuration => Self::NoDuration,
            ApplyError::MissingCaller(_) => Self::MissingCaller,
            ApplyError::MissingEvent => Self::MissingEvent,
            ApplyError::MissingInput => Self::MissingInput,
            ApplyError::NotFinite => Self::NotFinite,
            ApplyError::PeriodTooShort => Self::PeriodTooShort,
            ApplyError::TooManyEffects => Self::TooManyEffects,
            ApplyError::Leaving => Self::Leaving,
        }
    }
}
