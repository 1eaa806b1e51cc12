//! Telling the steps that abilities take.

use std::sync::Arc;

use prowess_core::trace::{StepOwner, TracedStep, Value};
use prowess_core::{EventKind, Events, Target};

use crate::Stage;
use crate::names::{Names, number, place};

impl Stage {
    /// Calls each summon after the ability or effect that made it, as in `Wolf#2`.
    pub(crate) fn label_summons(&mut self, events: &Events) {
        let steps = events.trace().steps();
        for (at, event) in events.iter().enumerate().filter(|(_, it)| it.kind == EventKind::Spawned)
        {
            let latest = steps[..steps.partition_point(|step| step.earlier_events <= at)].last();
            if let Some(step) = latest.filter(|step| &*step.name == "spawn") {
                let maker = owner(step, self.names());
                let label = format!("{maker}#{}", self.labels.len() + 1);
                Arc::make_mut(&mut self.labels).insert(event.actor, label);
            }
        }
    }
}

fn owner<'a>(step: &TracedStep, names: Names<'a>) -> &'a str {
    match step.owner {
        StepOwner::Ability(ability) => names.of(ability),
        StepOwner::Handler(effect) => names.of(effect),
        _ => "summon",
    }
}

/// As in `| Fork.steps[1] target: targets = [a, c], count = 2`.
pub(crate) fn step_line(step: &TracedStep, names: Names<'_>) -> String {
    let key = step.key.split_once('.').map_or(&*step.key, |(_section, key)| key);
    let targets = Vec::from_iter(step.targets.iter().cloned().map(Value::Target));
    let targets = (!targets.is_empty() || &*step.name == "target").then_some(("targets", &targets));
    let variables = step.variables.iter().map(|(name, items)| (name.as_str(), items));
    let shown = targets.into_iter().chain(variables).map(|(name, items)| {
        let texts = Vec::from_iter(items.iter().map(|item| value(item, names))).join(", ");
        match items[..] {
            [Value::Number(_)] => format!("{name} = {texts}"),
            _ => format!("{name} = [{texts}]"),
        }
    });
    let shown = Vec::from_iter(shown).join(", ");
    format!("| {key} {}{}{shown}", step.name, if shown.is_empty() { "" } else { ": " })
}

fn value(item: &Value, names: Names<'_>) -> String {
    match *item {
        Value::Number(value) => number(value),
        Value::Target(ref target) if let Some(actor) = target.actor() => names.actor(actor),
        Value::Target(ref target) if let Some(point) = target.point() => place(point),
        Value::Target(Target::Direction(direction)) => format!("along {}", place(direction)),
        Value::Ability(ability) => names.of(ability).into(),
        Value::Effect(effect) => names.of(effect).into(),
        _ => "(the game's own)".into(),
    }
}
