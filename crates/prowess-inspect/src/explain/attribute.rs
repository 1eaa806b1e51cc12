use prowess::explain::{Breakdown, Contribution, HeldReaction, ReactionKind, Standing};
use prowess::{ActorRef, AttributeId};
use serde_json::{Map, Value, json};

use super::names::{Names, number};
use super::{Answer, AnswerResult, CHANGES};

const BASE: &[&str] = &["formula", "base"];

pub fn explain(actor: ActorRef<'_>, id: AttributeId, names: Names<'_>) -> AnswerResult<Answer> {
    let lacking = |_| format!("`{}` has no `{}`", names.actor(actor.id()), names.of(id));
    let breakdown = actor.explain_attribute(id).map_err(lacking)?;
    Ok(Answer { lines: lines(&breakdown, names), json: to_json(&breakdown, names) })
}

/// Its word in JSON, and why it does not count.
fn standing(standing: Standing) -> (&'static str, Option<&'static str>) {
    match standing {
        Standing::Counted => ("counted", None),
        Standing::Overridden => ("overridden", Some("overridden")),
        Standing::Outweighed => ("outweighed", Some("a stronger penalty counts instead")),
        Standing::NeedsTags => ("needs_tags", Some("only for effects that meet its conditions")),
        Standing::Inhibited => ("inhibited", Some("its `active_while` fails")),
        Standing::NotFinite => ("not_finite", Some("its formula is not finite")),
        _ => ("inactive", Some("inactive")),
    }
}

fn lines(it: &Breakdown<'_>, names: Names<'_>) -> Vec<String> {
    let kind = if it.is_derived { ", from its formula" } else { "" };
    let mut lines = vec![
        format!("{} = {}", names.of(it.attribute), number(it.current)),
        format!("  base {}{kind}{}", number(it.base), names.at(it.attribute, BASE)),
    ];
    for &held in &it.periodic {
        lines.push(format!("    changed by {}{}", names.held(held), names.at(held.id(), CHANGES)));
    }
    for members in it.modifiers.chunk_by(|a, b| a.channel == b.channel) {
        let channel = members[0].channel;
        lines.push(match it.channels.iter().find(|result| result.channel == channel) {
            Some(own) => {
                format!("  channel {channel}: {} -> {}", number(own.before), number(own.after))
            }
            None => format!("  channel {channel}: no change"),
        });
        lines.extend(members.iter().map(|own| format!("    {}", modifier(own, names))));
    }
    for (word, bound) in [("min", it.min), ("max", it.max)] {
        let note = match bound {
            Some(bound) if it.clamped == bound && it.unclamped != bound => {
                format!("{}, which clamps {}", number(bound), number(it.unclamped))
            }
            Some(bound) => number(bound),
            None => continue,
        };
        lines.push(format!("  {word} {note}{}", names.at(it.attribute, &[word])));
    }
    // The last bits of a sum of many modifiers depend on how it is kept.
    if (it.current - it.clamped).abs() > 1e-12 * it.current.abs() {
        lines.push(format!("  a registered hook or a fault changes {}", number(it.clamped)));
    }
    let inputs =
        it.inputs.iter().map(|&(id, value)| format!("{} = {}", names.of(id), number(value)));
    if !it.inputs.is_empty() {
        lines.push(format!("  reads {}", Vec::from_iter(inputs).join(", ")));
    }
    lines.extend(it.reactions.iter().map(|own| format!("  {}", reaction(own, names))));
    lines
}

/// Its word in JSON, and in a sentence.
fn kind(kind: ReactionKind) -> (&'static str, &'static str) {
    match kind {
        ReactionKind::Veto => ("veto", "vetoes"),
        ReactionKind::Scale => ("scale", "scales"),
        ReactionKind::Absorb => ("absorb", "absorbs"),
        _ => ("watch", "answers"),
    }
}

fn reaction(own: &HeldReaction<'_>, names: Names<'_>) -> String {
    let why = if own.effect.is_inhibited() { " [its `active_while` fails]" } else { "" };
    let at = names.at(own.effect.id(), &[&key(own.entry)]);
    format!("{} hits {}: {}{at}{why}", kind(own.kind).1, own.on, names.held(own.effect))
}

fn key((list, position): (&str, usize)) -> String {
    format!("{list}.{position}")
}

fn modifier(own: &Contribution<'_>, names: Names<'_>) -> String {
    let value = own.value.map_or("?".into(), number);
    let affix = own.affix.map(|affix| format!("{} on ", names.of(affix))).unwrap_or_default();
    let effect = own.effect.map_or("a hidden effect".into(), |held| names.held(held));
    let why = standing(own.standing).1.map(|why| format!(" [not counted: {why}]"));
    let keys = [&key(("modifiers", own.position)), "affixes"];
    let at = own.effect.map(|held| names.at(held.id(), &keys)).unwrap_or_default();
    format!("{} {value}: {affix}{effect}{at}{}", own.op, why.unwrap_or_default())
}

fn to_json(it: &Breakdown<'_>, names: Names<'_>) -> Value {
    let modifiers = it.modifiers.iter().map(|own| {
        let keys = [&key(("modifiers", own.position)), "affixes"];
        json!({
            "written_at": own.effect.and_then(|held| names.place(held.id(), &keys)),
            "op": own.op.to_string(),
            "value": own.value,
            "channel": own.channel,
            "standing": standing(own.standing).0,
            "affix": own.affix.map(|affix| names.of(affix)),
            "effect": own.effect.map(|held| names.held_json(held)),
        })
    });
    let channels = it.channels.iter();
    let channels =
        channels.map(|c| json!({ "channel": c.channel, "before": c.before, "after": c.after }));
    let inputs = it.inputs.iter().map(|&(id, value)| (names.of(id).into(), value.into()));
    let reactions = it.reactions.iter().map(|own| {
        json!({
            "kind": kind(own.kind).0,
            "on": own.on.to_string(),
            "order": own.order,
            "written_at": names.place(own.effect.id(), &[&key(own.entry)]),
            "inhibited": own.effect.is_inhibited(),
            "effect": names.held_json(own.effect),
        })
    });
    json!({
        "name": names.of(it.attribute),
        "value": it.current,
        "base": it.base,
        "written_at": names.place(it.attribute, BASE),
        "derived": it.is_derived,
        "inputs": Map::from_iter(inputs),
        "periodic": Vec::from_iter(it.periodic.iter().map(|&held| names.held_json(held))),
        "modifiers": Vec::from_iter(modifiers),
        "channels": Vec::from_iter(channels),
        "unclamped": it.unclamped,
        "min": it.min,
        "max": it.max,
        "reactions": Vec::from_iter(reactions),
    })
}
