use bevy::prelude::Entity;
use prowess::{AbilityRef, ActorRef, Content, EffectRef, Named, Reason, Role, Time};

use crate::Simulation;

/// The overlay's text, in ASCII if the content's names are. A body shows its owner, which holds
/// the abilities.
pub fn describe(simulation: &Simulation, selected: Option<Entity>) -> String {
    let world = simulation.world().view();
    let mut status =
        vec![format!("Tick {}, {}", world.tick(), count(world.actor_count() as u64, "actor"))];
    status.extend(network(simulation));
    let mut paragraphs = vec![status.join("\n")];
    match selected.and_then(|entity| simulation.actor(entity).ok()) {
        Some(actor) => paragraphs.extend(sections(actor.owner_or_self())),
        None => paragraphs.push("No actor is selected".into()),
    }
    paragraphs.join("\n\n")
}

#[cfg(not(feature = "net"))]
fn network(_: &Simulation) -> Vec<String> {
    Vec::new()
}

#[cfg(feature = "net")]
fn network(simulation: &Simulation) -> Vec<String> {
    use prowess_net::Connection;

    if let Some(client) = simulation.as_client() {
        let stats = client.stats();
        return vec![match client.connection() {
            Connection::Playing => format!(
                "Round trip {} ms, {}, {} replayed",
                stats.round_trip.as_millis(),
                count(stats.corrections, "correction"),
                count(stats.replayed_ticks, "tick"),
            ),
            Connection::Ended(reason) => format!("Disconnected: {reason}"),
            _ => "Connecting".into(),
        }];
    }
    let Some(server) = simulation.as_server() else { return Vec::new() };
    let peers = server.clients().filter_map(|client| Some((client, server.stats(client)?)));
    let lines = peers.map(|(client, stats)| {
        let (round_trip, late) =
            (stats.round_trip.as_millis(), count(stats.late_inputs, "late input"));
        format!("{client}: round trip {round_trip} ms, {late}")
    });
    lines.collect()
}

fn sections(actor: ActorRef<'_>) -> impl Iterator<Item = String> {
    let content = actor.world().content();
    let attributes = actor.attributes().map(|(id, value)| {
        let base = actor.base(id).filter(|&base| base != value);
        let base = base.map(|base| format!(" (base {})", number(base))).unwrap_or_default();
        format!("{} {}{base}", name(content, id), number(value))
    });
    let tags = actor.tags().iter();
    let tags =
        tags.map(|tag| name(content, tag).to_owned() + &times(actor.tags().exact_count(tag)));
    // Cooldowns are shown with their abilities.
    let effects = actor.effects().filter(|held| content.cooldown_of(held.id()).is_none());
    [
        Some(heading(actor)),
        section("Attributes", attributes),
        section("Tags", tags),
        section("Effects", effects.map(|held| effect(content, held))),
        section("Abilities", actor.abilities().map(|held| ability(content, held))),
    ]
    .into_iter()
    .flatten()
}

fn heading(actor: ActorRef<'_>) -> String {
    let team = actor.team().map(|team| format!(", team {}", team.0)).unwrap_or_default();
    let role = match actor.role() {
        Role::Predicted => ", predicted",
        Role::Replica => ", replicated",
        Role::Remote => ", a client's",
        _ => "",
    };
    format!("Actor {}{team}{role}", actor.id())
}

fn section(title: &str, lines: impl Iterator<Item = String>) -> Option<String> {
    let body: String = lines.map(|line| format!("\n  {line}")).collect();
    (!body.is_empty()).then(|| format!("{title}{body}"))
}

fn effect(content: &Content, held: EffectRef<'_>) -> String {
    let left = held.remaining().map(time_left).unwrap_or_default();
    let inhibited = if held.is_inhibited() { ", inhibited" } else { "" };
    format!("{}{}{left}{inhibited}", name(content, held.id()), times(held.stacks()))
}

fn ability(content: &Content, held: AbilityRef<'_>) -> String {
    let input = held.input().map(|tag| format!(" [{}]", name(content, tag))).unwrap_or_default();
    let state = match held.can_activate().map_err(|refusal| refusal.reason) {
        _ if held.is_active() => "running".into(),
        Ok(()) => "ready".into(),
        Err(Reason::Cooldown) => format!("cooldown{}", time_left(held.cooldown_remaining())),
        Err(Reason::Networking) => "starts on another machine".into(),
        Err(reason) => reason.to_string(),
    };
    format!("{}{input}: {state}", name(content, held.id()))
}

fn name(content: &Content, id: impl Named) -> &str {
    content.name(id).unwrap_or("?")
}

fn number(value: f64) -> String {
    format!("{value:.2}").trim_end_matches('0').trim_end_matches('.').into()
}

fn time_left(time: Time) -> String {
    format!(", {:.1} s left", time.seconds())
}

fn times(count: u32) -> String {
    if count > 1 { format!(" x{count}") } else { String::new() }
}

fn count(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
