//! All that one actor holds, with each item's explanation and source.

use std::collections::BTreeSet;

use prowess::explain::Attempt;
use prowess::trace::{self, TracedStep};
use prowess::{AbilityId, AbilityRef, ActorRef, EffectRef, Location, Role, RunRef, Target};
use serde_json::{Value, json};

use super::source::excerpt;
use crate::explain::{Names, ability, attribute, number, tag};

fn item(name: &str, value: &str, lines: &[String], source: Option<Location>) -> Value {
    json!({ "name": name, "value": value, "lines": lines, "source": source.as_ref().map(excerpt) })
}

pub(super) fn describe(actor: ActorRef<'_>, names: Names<'_>) -> Value {
    let content = names.content;
    let attributes = actor.attributes().map(|(id, value)| {
        let lines = attribute::explain(actor, id, names).map(|it| it.lines).unwrap_or_default();
        item(names.of(id), &number(value), &lines, content.source_of(id, &[]))
    });
    let tags = actor.tags().iter().map(|own| {
        let count = actor.tags().exact_count(own);
        let value = if count == 1 { "held".into() } else { format!("held {count} times") };
        item(names.of(own), &value, &tag::explain(actor, own, names).lines, None)
    });
    let granted = BTreeSet::from_iter(actor.abilities().map(AbilityRef::id));
    let runs = actor.abilities().flat_map(|own| own.runs().map(move |run| (own.id(), run)));
    // The newest come first, and the passive ones last.
    let mut runs = Vec::from_iter(runs);
    runs.sort_by_key(|(_, run)| run.elapsed());
    json!({
        "runs": Vec::from_iter(runs.into_iter().flat_map(|(id, run)| steps(id, run, names))),
        "attributes": Vec::from_iter(attributes),
        "effects": Vec::from_iter(actor.effects().map(|held| effect(held, names))),
        "tags": Vec::from_iter(tags),
        "abilities": Vec::from_iter(granted.into_iter().map(|id| ability(actor, id, names))),
        "isReplica": actor.role() == Role::Replica,
    })
}

fn effect(held: EffectRef<'_>, names: Names<'_>) -> Value {
    let parts = [
        (held.stacks() != 1).then(|| format!("×{}", held.stacks())),
        held.remaining().map(|left| format!("{:.2} s", left.seconds())),
        held.turns_left().zip(held.clock()).map(|(left, clock)| names.turns(clock, left.into())),
        held.is_inhibited().then(|| "inhibited".into()),
    ];
    let value = Vec::from_iter(parts.into_iter().flatten()).join(", ");
    let source = match names.content.cooldown_of(held.id()) {
        Some(ability) => names.content.source_of(ability, &["cooldown"]),
        None => names.content.source_of(held.id(), &[]),
    };
    let value = if value.is_empty() { "lasting" } else { &value };
    item(&names.effect(held.id()), value, &[names.held(held)], source)
}

fn ability(actor: ActorRef<'_>, id: AbilityId, names: Names<'_>) -> Value {
    let answer = ability::explain(actor, id, Attempt::new(), None, names);
    let value = match answer.json["obstacles"][0]["reason"].as_str() {
        _ if actor.abilities().any(|own| own.id() == id && own.is_active()) => "running",
        Some(reason) => &format!("refused: {reason}"),
        None => "ready",
    };
    item(names.of(id), value, &answer.lines, names.content.source_of(id, &[]))
}

/// One item for each branch that waits.
fn steps(id: AbilityId, run: RunRef<'_>, names: Names<'_>) -> Vec<Value> {
    let describe = |(step, source): (TracedStep, _)| {
        let list = |name: &str, items: Vec<String>| format!("{name} = {}", items.join(", "));
        let targets = Vec::from_iter(step.targets.iter().map(|own| target(own, names)));
        let key =
            step.key.strip_prefix(&format!("abilities.{}.", names.of(id))).unwrap_or(&step.key);
        let mut lines =
            vec![format!("running for {} s", number(run.elapsed().seconds())), format!("at {key}")];
        lines.extend((!targets.is_empty()).then(|| list("targets", targets)));
        for (name, items) in &step.variables {
            lines.push(list(name, items.iter().map(|own| variable(own, names)).collect()));
        }
        item(names.of(id), &step.name, &lines, source)
    };
    run.current_steps().into_iter().map(describe).collect()
}

fn variable(value: &trace::Value, names: Names<'_>) -> String {
    match value {
        trace::Value::Number(value) => number(*value),
        trace::Value::Target(own) => target(own, names),
        trace::Value::Ability(id) => names.of(*id).into(),
        trace::Value::Effect(id) => names.effect(*id),
        _ => "(the game's own)".into(),
    }
}

fn target(target: &Target, names: Names<'_>) -> String {
    match (target, target.actor(), target.point()) {
        (_, Some(actor), _) => names.actor(actor),
        (_, _, Some(point)) => format!("{point:.2}"),
        (Target::Direction(direction), ..) => format!("along {direction:.2}"),
        _ => "(the game's own)".into(),
    }
}
