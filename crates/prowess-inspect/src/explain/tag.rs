use prowess::explain::{Granter, TagGrant};
use prowess::{ActorRef, Tag};
use serde_json::{Value, json};

use super::Answer;
use super::names::Names;

pub fn explain(actor: ActorRef<'_>, tag: Tag, names: Names<'_>) -> Answer {
    let (name, count, grants) = (names.of(tag), actor.tags().count(tag), actor.explain_tag(tag));
    let heading = match count {
        0 => format!("{name} is not held"),
        1 => format!("{name} is held"),
        _ => format!("{name} is held {count} times"),
    };
    let lines = grants.iter().map(|own| format!("  {}", grant(own, names)));
    Answer {
        lines: std::iter::once(heading).chain(lines).collect(),
        json: json!({ "name": name, "count": count, "grants": grants_json(&grants, names) }),
    }
}

pub fn grant(grant: &TagGrant<'_>, names: Names<'_>) -> String {
    let by = match grant.by {
        Granter::Effect(held) => names.held(held),
        Granter::Ability(ability) => format!("the running ability {}", names.of(ability)),
        Granter::Cue { effect: Some(effect), .. } => format!("a cue of {}", names.effect(effect)),
        Granter::Cue { .. } => "a lasting cue".into(),
        Granter::Game => "the scenario or the game".into(),
        _ => "the server".into(),
    };
    let times = if grant.count == 1 { String::new() } else { format!(" {} times", grant.count) };
    format!("{} is granted{times} by {by}", names.of(grant.tag))
}

pub(super) fn grants_json(grants: &[TagGrant<'_>], names: Names<'_>) -> Vec<Value> {
    let to_json = |grant: &TagGrant<'_>| {
        let mut json = match grant.by {
            Granter::Effect(held) => json!({ "by": "effect", "effect": names.held_json(held) }),
            Granter::Ability(ability) => json!({ "by": "ability", "ability": names.of(ability) }),
            Granter::Cue { effect, instigator, .. } => json!({
                "by": "cue",
                "cue_of": effect.map(|effect| names.effect(effect)),
                "instigator": instigator.map(|actor| names.actor(actor)),
            }),
            Granter::Game => json!({ "by": "game" }),
            _ => json!({ "by": "unknown" }),
        };
        (json["tag"], json["count"]) = (names.of(grant.tag).into(), grant.count.into());
        json
    };
    grants.iter().map(to_json).collect()
}
