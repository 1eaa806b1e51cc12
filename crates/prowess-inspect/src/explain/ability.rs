use prowess::explain::{Adjuster, Attempt, Granter, Hindrance, Obstacle, Price};
use prowess::{AbilityId, AbilityRef, ActorRef, EffectRef, Reason, Time};
use serde_json::{Map, Value, json};

use super::names::{Names, number};
use super::{Answer, preview, tag};

/// With `follow`, an ability that can start is also previewed.
pub fn explain(
    actor: ActorRef<'_>,
    id: AbilityId,
    attempt: Attempt<'_>,
    follow: Option<Time>,
    names: Names<'_>,
) -> Answer {
    let found = Vec::from_iter(actor.obstacles(id, attempt).iter().map(|it| obstacle(it, names)));
    let verdict = if found.is_empty() { "can" } else { "cannot" };
    let mut lines = vec![format!("{} {verdict} start", names.of(id))];
    lines.extend(found.iter().flat_map(|own| &own.lines).map(|line| format!("  {line}")));

    let price = actor.ability(id).and_then(|own| own.price(attempt).ok());
    let price = price.map(|own| self::price(id, &own, names));
    let previewed = follow
        .filter(|_| found.is_empty())
        .map(|follow| preview::outcome(&actor.preview_ability(id, attempt, follow), None, names));
    let (params, adjustments) =
        (params(id, actor.ability(id), names), adjustments(actor.ability(id), names));
    let numbers = price.iter().chain([&params, &adjustments]);
    lines.extend(numbers.flat_map(|own| &own.lines).map(|line| format!("  {line}")));
    if let Some(previewed) = &previewed {
        lines.push("  if it started now:".into());
        lines.extend(previewed.lines.iter().map(|line| format!("    {line}")));
    }
    let json = json!({
        "name": names.of(id),
        "written_at": names.place(id, &[]),
        "can_start": found.is_empty(),
        "obstacles": Vec::from_iter(found.into_iter().map(|own| own.json)),
        "price": price.map(|own| own.json),
        "params": params.json,
        "adjustments": adjustments.json,
        "preview": previewed.map(|own| own.json),
    });
    Answer { lines, json }
}

fn params(id: AbilityId, ability: Option<AbilityRef<'_>>, names: Names<'_>) -> Answer {
    let all = ability.and_then(|own| own.params().ok()).unwrap_or_default();
    let line = |&(name, value): &(&str, f64)| {
        format!("{name} = {}{}", number(value), names.at(id, &[&format!("params.{name}")]))
    };
    let json = Map::from_iter(all.iter().map(|&(name, value)| (name.into(), value.into())));
    Answer { lines: all.iter().map(line).collect(), json: json.into() }
}

fn adjustments(ability: Option<AbilityRef<'_>>, names: Names<'_>) -> Answer {
    let all = ability.and_then(|own| own.adjusters().ok()).unwrap_or_default();
    let line = |&Adjuster { effect, name, op, value, .. }: &Adjuster<'_>| {
        let at = names.at(effect.id(), &["adjusts"]);
        format!("{name}: {op} {}: {}{at}", number(value), names.held(effect))
    };
    let json = |&Adjuster { effect, name, op, value, .. }: &Adjuster<'_>| {
        let (at, effect) = (names.place(effect.id(), &["adjusts"]), names.held_json(effect));
        json!({ "name": name, "op": op.to_string(), "value": value, "effect": effect, "written_at": at })
    };
    Answer { lines: all.iter().map(line).collect(), json: all.iter().map(json).collect() }
}

fn price(ability: AbilityId, price: &Price, names: Names<'_>) -> Answer {
    let costs = price.costs.iter().map(|&(id, amount)| {
        let at = names.at(ability, &[&format!("cost.{}", names.of(id)), "cost"]);
        format!("{} {}{at}", number(amount), names.of(id))
    });
    let at = names.at(ability, &["cooldown"]);
    let cooldown = (price.cooldown > 0.0).then(|| match price.clock {
        Some(clock) => format!("a cooldown of {}{at}", names.turns(clock, price.cooldown)),
        None => format!("a cooldown of {} s{at}", number(price.cooldown)),
    });
    let clock = price.clock.map(|clock| names.of(clock));
    let parts = Vec::from_iter(costs.chain(cooldown)).join(", ");
    let costs = price.costs.iter().map(|&(id, amount)| (names.of(id).into(), amount.into()));
    Answer {
        lines: Vec::from_iter((!parts.is_empty()).then(|| format!("price: {parts}"))),
        json: json!({ "costs": Map::from_iter(costs), "cooldown": price.cooldown, "clock": clock }),
    }
}

pub(crate) fn obstacle(obstacle: &Obstacle<'_>, names: Names<'_>) -> Answer {
    let reason = obstacle.refusal.reason;
    let (summary, details, mut json) = match &obstacle.hindrance {
        Some(hindrance) => self::hindrance(hindrance, reason, names),
        None => (plain(reason).into(), Vec::new(), json!({})),
    };
    json["reason"] = reason.to_string().into();
    json["failure_tag"] = obstacle.refusal.tag.map(|tag| names.of(tag)).into();
    let details = details.into_iter().map(|line| format!("  {line}"));
    Answer { lines: std::iter::once(format!("{reason}: {summary}")).chain(details).collect(), json }
}

fn plain(reason: Reason) -> &'static str {
    match reason {
        Reason::NotGranted => "the actor does not have it",
        Reason::NoAvatar => "the actor has no body",
        Reason::Networking => "its `net` or `security` does not let input or this machine start it",
        Reason::Inhibited => "all the actor's abilities are inhibited",
        Reason::TargetKind => "it takes another kind of target",
        Reason::InvalidTarget => "its `targeting` does not allow that target",
        Reason::OutOfRange => "the target is out of its range",
        Reason::TooManyTargets => "it takes fewer targets",
        Reason::NoTarget => "it needs more targets",
        Reason::Active => "it is already running",
        Reason::Limit => "too many abilities are running",
        _ => "a check fails",
    }
}

/// A summary, further lines, and the fields for JSON.
fn hindrance(it: &Hindrance<'_>, reason: Reason, names: Names<'_>) -> (String, Vec<String>, Value) {
    let effects_json =
        |effects: &[EffectRef<'_>]| Vec::from_iter(effects.iter().map(|&own| names.held_json(own)));
    match it {
        Hindrance::Cooldown { remaining, turns, effects, tags, .. } => {
            let turns = turns.filter(|turns| (1..u32::MAX).contains(turns));
            let left = Some(*remaining).filter(|&left| left > Time::ZERO && left != Time::NEVER);
            let left = left.map(Time::seconds);
            // An effect that grants a cooldown tag is among `effects` already.
            let others = tags.iter().filter(|grant| !matches!(grant.by, Granter::Effect(_)));
            let lines = effects.iter().map(|&held| names.held(held));
            (
                match (left, turns) {
                    (_, Some(1)) => "1 turn left".into(),
                    (_, Some(turns)) => format!("{turns} turns left"),
                    (Some(left), _) => format!("{} s left", number(left)),
                    _ => "it is held back".into(),
                },
                lines.chain(others.map(|own| tag::grant(own, names))).collect(),
                json!({
                    "seconds_left": left,
                    "turns_left": turns,
                    "effects": effects_json(effects),
                    "tags": tag::grants_json(tags, names),
                }),
            )
        }
        &Hindrance::Shortfall { attribute, needed, available, .. } => {
            let (name, short) = (names.of(attribute), needed - available);
            let [need, have, lack] = [needed, available, short].map(number);
            let json = json!({ "attribute": name, "needed": needed, "available": available, "shortfall": short });
            (format!("needs {need} {name} and has {have}, so it is {lack} short"), Vec::new(), json)
        }
        Hindrance::Tags { condition, missing, forbidden, .. } => {
            let condition = condition.describe(names.content.tags());
            let missing = Vec::from_iter(missing.iter().map(|&tag| names.of(tag)));
            let lines = missing.iter().map(|name| format!("{name} is missing"));
            (
                format!("requires `{condition}`"),
                lines.chain(forbidden.iter().map(|own| tag::grant(own, names))).collect(),
                json!({ "requires": condition, "missing": missing, "forbidden": tag::grants_json(forbidden, names) }),
            )
        }
        Hindrance::Blocked { abilities, effects, .. } => {
            let abilities = Vec::from_iter(abilities.iter().map(|&id| names.of(id)));
            let running = abilities.iter().map(|name| format!("the running ability {name}"));
            let all = Vec::from_iter(running.chain(effects.iter().map(|&held| names.held(held))));
            let json = json!({ "abilities": abilities, "effects": effects_json(effects) });
            (format!("kept out by {}", all.join(" and ")), Vec::new(), json)
        }
        Hindrance::Registered(place) => {
            let key = format!(
                "{}[{place}]",
                if reason == Reason::Cost { "custom_costs" } else { "checks" }
            );
            (format!("`{key}` says no"), Vec::new(), json!({ "key": key }))
        }
        Hindrance::Requires => {
            ("a formula that it requires gives 0".into(), Vec::new(), json!({ "key": "requires" }))
        }
        Hindrance::OnlyIf => ("`only_if` gives 0".into(), Vec::new(), json!({ "key": "only_if" })),
        Hindrance::NotFinite => {
            ("a formula is not finite".into(), Vec::new(), json!({ "not_finite": true }))
        }
        _ => (plain(reason).into(), Vec::new(), json!({})),
    }
}
