use prowess::explain::{HitRecord, Preview};
use prowess::{ActorRef, Error, Event, EventKind, Spec};
use serde_json::{Value, json};

use super::names::{Names, number};
use super::{Answer, CHANGES};

pub fn effect(actor: ActorRef<'_>, spec: &Spec, names: Names<'_>) -> Answer {
    let (preview, name) = (actor.preview(spec), names.of(spec.effect()));
    let source = names.actor(spec.source().unwrap_or(actor.id()));
    let Answer { lines, mut json } = outcome(&preview, preview.outcome.err(), names);
    let heading = format!("If {name} were applied by {source}:");
    (json["name"], json["source"]) = (name.into(), source.into());
    let lines = lines.into_iter().map(|line| format!("  {line}"));
    Answer { lines: std::iter::once(heading).chain(lines).collect(), json }
}

pub fn outcome<T>(preview: &Preview<T>, refusal: Option<Error>, names: Names<'_>) -> Answer {
    let mut lines = Vec::from_iter(refusal.map(|why| format!("it would be refused: {why}")));
    lines.extend(preview.hits.iter().flat_map(|own| hit(own, names)));
    let mut changes = Vec::new();
    for own in &preview.differences {
        let (actor, attribute) = (names.actor(own.actor), names.of(own.attribute));
        lines.push(format!("{actor}: {attribute} {} -> {}", number(own.old), number(own.new)));
        changes.push(
            json!({ "actor": actor, "attribute": attribute, "old": own.old, "new": own.new }),
        );
    }
    let [spawned, despawned] = [EventKind::Spawned, EventKind::Despawned].map(|kind| {
        let events = preview.events.iter().filter(|event| event.kind == kind);
        Vec::from_iter(events.map(|event| names.actor(event.actor)))
    });
    lines.extend(spawned.iter().map(|actor| format!("{actor} is spawned")));
    let mut effects = Vec::new();
    for (event, (effect, effect_change)) in
        preview.events.iter().filter_map(|it| Some((it, effect_change(it, names)?)))
    {
        let actor = names.actor(event.actor);
        lines.push(format!("{actor}: {effect} is {effect_change}"));
        effects.push(json!({ "actor": actor, "effect": effect, "is": effect_change }));
    }
    lines.extend(despawned.iter().map(|actor| format!("{actor} is despawned")));
    let faults = preview.events.faults().iter().map(|report| report.describe(names.content));
    let faults = Vec::from_iter(faults);
    lines.extend(faults.iter().cloned());
    if lines.is_empty() {
        lines.push("no attribute or lasting effect would change".into());
    }
    if preview.is_random {
        lines.push("(this depends on the next random draws)".into());
    }
    let json = json!({
        "refused": refusal.map(|why| why.to_string()),
        "hits": Vec::from_iter(preview.hits.iter().map(|own| hit_json(own, names))),
        "changes": changes,
        "effects": effects,
        "spawned": spawned,
        "despawned": despawned,
        "faults": faults,
        "random": preview.is_random,
    });
    Answer { lines, json }
}

/// What happens to a named effect. Instant ones show in what they change.
fn effect_change<'a>(event: Event, names: Names<'a>) -> Option<(&'a str, &'static str)> {
    let (effect, effect_change) = match event.kind {
        EventKind::EffectApplied { effect, handle: Some(_), .. } => (effect, "applied"),
        EventKind::EffectRefused { effect, .. } => (effect, "refused"),
        EventKind::EffectRemoved { effect, .. } => (effect, "removed"),
        _ => return None,
    };
    Some((names.content.name(effect)?, effect_change))
}

fn hit(hit: &HitRecord, names: Names<'_>) -> Vec<String> {
    let [requested, absorbed, applied] =
        [hit.amounts.requested, hit.amounts.absorbed, hit.amounts.applied].map(number);
    let by = hit.effect.map(|effect| format!(" by {}", names.effect(effect))).unwrap_or_default();
    let end = if hit.is_vetoed { "vetoed".into() } else { format!("{applied} applied") };
    let (target, attribute) = (names.actor(hit.target), names.of(hit.attribute));
    let at = hit.effect.map(|effect| names.at(effect, CHANGES)).unwrap_or_default();
    let heading =
        format!("{target}: {attribute}{by}{at}: {requested} requested, {absorbed} absorbed, {end}");
    let steps = hit.interceptions.iter().map(|own| {
        let (effect, holder) = (names.effect(own.effect), names.actor(own.holder));
        let at = names.at(own.effect, &["reactions", "handlers"]);
        format!("  {effect} on {holder}{at}: {} -> {}", number(own.before), number(own.after))
    });
    std::iter::once(heading).chain(steps).collect()
}

fn hit_json(hit: &HitRecord, names: Names<'_>) -> Value {
    let reactions = hit.interceptions.iter().map(|own| {
        let (effect, holder) = (names.effect(own.effect), names.actor(own.holder));
        json!({ "effect": effect, "holder": holder, "before": own.before, "after": own.after })
    });
    json!({
        "target": names.actor(hit.target),
        "source": hit.source.map(|source| names.actor(source)),
        "effect": hit.effect.map(|effect| names.effect(effect)),
        "written_at": hit.effect.and_then(|effect| names.place(effect, CHANGES)),
        "attribute": names.of(hit.attribute),
        "reactions": Vec::from_iter(reactions),
        "vetoed": hit.is_vetoed,
        "requested": hit.amounts.requested,
        "absorbed": hit.amounts.absorbed,
        "applied": hit.amounts.applied,
    })
}
