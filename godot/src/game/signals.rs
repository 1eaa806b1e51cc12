//! Turning events into the signals that have listeners, and into nodes to make and to free.

use godot::prelude::*;
use prowess::{ActorId, ActorRef, Ending, Event, EventKind, Role, Verb};

use super::{Game, bits_of};
use crate::error::report;
use crate::value::{list, name, record, word};

/// The signals of `actor.gd`.
const SIGNALS: [&str; 13] = [
    "attribute_changed",
    "tag_changed",
    "effect_applied",
    "effect_removed",
    "stacks_changed",
    "ability_activated",
    "ability_refused",
    "ability_ended",
    "event_received",
    "cue_sent",
    "message_sent",
    "ability_granted",
    "ability_revoked",
];

pub(super) fn names() -> Vec<StringName> {
    SIGNALS.map(StringName::from).into()
}

fn signal_of(kind: EventKind) -> Option<usize> {
    Some(match kind {
        EventKind::AttributeChanged { .. } => 0,
        EventKind::TagChanged { .. } => kind.tag_toggled().map(|_| 1)?,
        EventKind::EffectApplied { .. } => 2,
        EventKind::EffectRemoved { .. } => 3,
        EventKind::StacksChanged { .. } => 4,
        EventKind::AbilityActivated { .. } => 5,
        EventKind::AbilityRefused { .. } | EventKind::CommitFailed { .. } => 6,
        EventKind::AbilityEnded { .. } => 7,
        EventKind::Gameplay { .. } => 8,
        EventKind::Cue { .. } => 9,
        EventKind::Message { .. } => 10,
        EventKind::AbilityGranted { .. } => 11,
        EventKind::AbilityRevoked { .. } => 12,
        _ => return None,
    })
}

impl Game {
    /// Takes the events to report, and gives the actors that need a node and those that have gone.
    /// With nothing to report it gives `None`.
    pub(crate) fn collect(&mut self) -> Option<[Vec<ActorId>; 2]> {
        // Any other world is attached, and shows itself.
        if let Some((inspector, client)) = self.inspector.as_ref().zip(self.mode.client()) {
            inspector.watch_client(prowess_net::ClientId(0), client);
        }
        self.mode.take_events(&mut self.batch);
        for fault in self.batch.faults().iter().filter(|it| self.faults.admit(it).is_some()) {
            report(fault.describe(&self.compiled.content));
        }
        let (world, mut ids) = (self.mode.world(), Vec::new());
        if std::mem::take(&mut self.needs_census) {
            ids.extend(world.actors().map(ActorRef::id).chain(self.links.keys().copied()));
        } else if self.batch.is_empty() && self.animated.is_empty() {
            return None;
        }
        let is_change =
            |event: &Event| matches!(event.kind, EventKind::Spawned | EventKind::Despawned);
        ids.extend(self.batch.iter().filter(is_change).map(|event| event.actor));
        ids.sort_unstable();
        ids.dedup();
        // An actor that has gone and come back, as in a replay, keeps its node.
        ids.retain(|&id| {
            id != ActorId::WORLD && world.actor(id).is_ok() != self.links.contains_key(&id)
        });
        let (gone, new) = ids.into_iter().partition(|id| self.links.contains_key(id));
        Some([new, gone])
    }

    /// The collected events that are signals.
    pub(crate) fn signalled_events(&self) -> Vec<Event> {
        self.batch.iter().filter(|event| signal_of(event.kind).is_some()).collect()
    }

    /// An event's node, signal and arguments, if that has a listener.
    pub(crate) fn signal(&self, event: Event) -> Option<(Gd<Object>, StringName, Vec<Variant>)> {
        let signal = self.signal_names.get(signal_of(event.kind)?)?;
        let node = self.links.get(&event.actor)?.node().filter(|it| it.has_connections(signal))?;
        Some((node, signal.clone(), self.arguments(event)?))
    }

    fn arguments(&self, event: Event) -> Option<Vec<Variant>> {
        let content = self.content();
        let label = |effect| name(Some(&content.effect_label(effect)));
        Some(match event.kind {
            EventKind::AttributeChanged { attribute, old, new, .. } => {
                vec![name(content.name(attribute)), new.to_variant(), old.to_variant()]
            }
            EventKind::TagChanged { tag, new, .. } => {
                vec![name(content.name(tag)), (new > 0).to_variant()]
            }
            EventKind::EffectApplied { effect, source, .. } => {
                vec![label(effect), self.node_of(Some(source))]
            }
            EventKind::EffectRemoved { effect, .. } => vec![label(effect)],
            EventKind::StacksChanged { effect, new, .. } => vec![label(effect), new.to_variant()],
            EventKind::AbilityActivated { ability, .. }
            | EventKind::AbilityGranted { ability, .. }
            | EventKind::AbilityRevoked { ability, .. } => vec![name(content.name(ability))],
            EventKind::AbilityRefused { ability, refusal, .. }
            | EventKind::CommitFailed { ability, refusal, .. } => {
                vec![name(content.name(ability)), word(refusal.reason)]
            }
            EventKind::AbilityEnded { ability, ending, .. } => {
                vec![name(content.name(ability)), (ending == Ending::Cancelled).to_variant()]
            }
            EventKind::Gameplay { tag, detail, .. } => {
                let sent = self.batch.gameplay_event(detail)?;
                vec![
                    name(content.name(tag)),
                    sent.magnitude.to_variant(),
                    self.node_of(sent.instigator),
                ]
            }
            EventKind::Cue { tag, kind, detail, .. } => {
                let cue = self.batch.cue(detail)?;
                vec![word(kind), self.describe_cue(tag, cue.avatar, &cue.params)]
            }
            EventKind::Message { channel, detail, .. } => {
                let verb: Verb = self.batch.message(detail)?.body()?;
                vec![
                    name(content.name(channel)),
                    verb.magnitude.to_variant(),
                    self.node_of(verb.target),
                ]
            }
            _ => return None,
        })
    }

    /// For each actor whose montage may have changed: its id, and the montage, which may be empty.
    pub(crate) fn take_montages(&mut self) -> VarArray {
        let world = self.mode.world();
        let montages = std::mem::take(&mut self.animated).into_iter().filter_map(|id| {
            let actor = world.actor(id).ok()?;
            self.links.get_mut(&id)?.has_montage = actor.montage().is_some();
            // A client's clock is ahead of what it knows of others.
            let shown = self.mode.client().filter(|_| actor.role() == Role::Replica);
            let now = shown.map_or(world.now(), |it| world.options().time_of(it.server_tick()));
            let montage = actor.montage().map(|montage| {
                record([
                    ("name", name(world.content().name(montage.id()))),
                    ("position", montage.position_at(now).seconds().to_variant()),
                    ("speed", (montage.rate() * actor.time_scale()).to_variant()),
                    ("blend", montage.blend_times().0.seconds().to_variant()),
                ])
            });
            Some(list([bits_of(id).to_variant(), montage.unwrap_or_default().to_variant()]))
        });
        VarArray::from_iter(montages)
    }
}
