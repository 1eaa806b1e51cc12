//! The clients that are sent state on the same ticks, and what has happened since they last were.

use prowess::replication::Reach;
use prowess::{ActorId, EventKind, Events, World};
use rustc_hash::FxHashMap;

use super::control::{Control, Ownership};
use super::index::{Group, Listing};
use crate::ClientId;
use crate::protocol::Cadence;

/// The clients that own or predict an event's actor and its cause, as of its tick.
#[derive(Clone, Copy)]
pub(super) struct EventOwners {
    pub(super) ownership: Ownership,
    /// The client that predicts the event's actor.
    pub(super) actor_predictor: Option<ClientId>,
    /// The client that predicts what caused the event.
    pub(super) cause_predictor: Option<ClientId>,
}

pub(super) struct Cohort {
    pub(super) cadence: Cadence,
    /// The actors that look different or have moved, each once.
    pub(super) changed: Vec<ActorId>,
    /// Their positions in `changed`, by actor and by the groups that they were and are in.
    positions: FxHashMap<ActorId, (usize, [Option<Group>; 2])>,
    pub(super) changed_in: FxHashMap<Group, Vec<usize>>,
    /// The last listings of the actors that have been despawned.
    pub(super) despawned: FxHashMap<ActorId, Listing>,
    pub(super) events: Events,
    pub(super) owners: Vec<EventOwners>,
    /// The positions of the events that concern one client, that all are told, and of the cues.
    pub(super) private: FxHashMap<ClientId, Vec<usize>>,
    pub(super) relayed: Vec<usize>,
    pub(super) cues: Vec<usize>,
}

impl Cohort {
    pub(super) fn new(cadence: Cadence) -> Self {
        let (changed, positions, changed_in, despawned) = Default::default();
        let (events, owners, private, relayed, cues) = Default::default();
        Self {
            cadence,
            changed,
            positions,
            changed_in,
            despawned,
            events,
            owners,
            private,
            relayed,
            cues,
        }
    }

    /// Takes note of an actor that was in the groups `before`, and is in those `after`.
    pub(super) fn add_change(&mut self, actor: ActorId, [before, after]: [[Option<Group>; 2]; 2]) {
        let (at, listed) = self.positions.entry(actor).or_insert_with(|| {
            self.changed.push(actor);
            (self.changed.len() - 1, [None; 2])
        });
        for groups in [before, after] {
            for group in groups.into_iter().filter(|group| !listed.contains(group)).flatten() {
                self.changed_in.entry(group).or_default().push(*at);
            }
            *listed = groups;
        }
    }

    /// Takes the events of the tick that has just run.
    pub(super) fn add_events(&mut self, world: &World, control: &Control) {
        self.events.extend_from(world.events());
        let mut last = None::<(ActorId, Option<ActorId>, EventOwners)>;
        for (at, event) in self.events.iter().enumerate().skip(self.owners.len()) {
            last.take_if(|last| (last.0, last.1) != (event.actor, event.predictor));
            let (.., owners) = *last.get_or_insert_with(|| {
                let owners = EventOwners {
                    ownership: control.ownership(event.actor, world),
                    actor_predictor: control.predictor_of(event.actor),
                    cause_predictor: event.predictor.and_then(|actor| control.predictor_of(actor)),
                };
                (event.actor, event.predictor, owners)
            });
            self.owners.push(owners);
            let (owner, reach) = (owners.ownership.client, event.kind.reach());
            let told = match reach {
                Reach::Predictor => [owners.actor_predictor, None],
                Reach::Owner => [owner, None],
                Reach::Viewers => [owner, owners.cause_predictor.filter(|&it| Some(it) != owner)],
                _ => [None; 2],
            };
            told.into_iter().flatten().for_each(|to| self.private.entry(to).or_default().push(at));
            match (reach, event.kind) {
                (Reach::Relayed, _) => self.relayed.push(at),
                (Reach::Viewers, EventKind::Cue { .. }) => self.cues.push(at),
                _ => {}
            }
        }
    }

    pub(super) fn clear(&mut self) {
        self.changed.clear();
        self.positions.clear();
        self.changed_in.retain(|_, actors| actors.drain(..).len() > 0);
        self.private.retain(|_, events| events.drain(..).len() > 0);
        self.despawned.clear();
        self.events.clear();
        self.owners.clear();
        self.relayed.clear();
        self.cues.clear();
    }
}
