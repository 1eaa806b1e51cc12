//! The clients that are sent state on the same ticks, and what has happened since they last were.

use prowess::replication::Reach;
use prowess::{ActorId, CueKind, EventKind, Events, Tag, World};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::control::{Control, Ownership};
use super::index::{Group, Groups, Listing};
use crate::ClientId;
use crate::protocol::Cadence;
use crate::sent::{Slot, Slots};

/// The clients that own or predict an event's actor and its cause, as of its tick.
#[derive(Clone, Copy)]
pub(super) struct EventOwners {
    pub(super) ownership: Ownership,
    /// The client that predicts the event's actor.
    pub(super) actor_predictor: Option<ClientId>,
    /// The client that predicts what caused the event.
    pub(super) cause_predictor: Option<ClientId>,
}

/// An actor that has moved, or looks different.
#[derive(Clone, Copy)]
pub(super) struct Change {
    pub(super) slot: Slot,
    pub(super) looks_different: bool,
}

/// What each client must know of a cue to tell whether it is sent it.
pub(super) struct CueListing {
    /// Its position among the events.
    pub(super) at: usize,
    pub(super) tag: Tag,
    /// That of its actor, unless the actor never lasted until a checkpoint.
    pub(super) slot: Option<Slot>,
    /// Those of its instigator and of the actor that its hit is on, if they are other actors.
    pub(super) source: Option<Slot>,
    pub(super) victim: Option<Slot>,
    pub(super) is_lasting: bool,
}

pub(super) struct Cohort {
    pub(super) cadence: Cadence,
    /// How many clients are in it.
    pub(super) clients: usize,
    /// Each actor is in it once.
    changes: Vec<Change>,
    /// Their positions in `changes`, by actor.
    positions: FxHashMap<Slot, (usize, Groups)>,
    /// The same by the groups that they were and are in, as the numbered words of a bit set.
    changed_in: FxHashMap<Group, Vec<(usize, u64)>>,
    /// The last listings of the actors that have been despawned.
    pub(super) despawned: FxHashMap<Slot, Listing>,
    pub(super) events: Events,
    pub(super) owners: Vec<EventOwners>,
    /// The positions of the events that concern one client, and of those that all are told.
    pub(super) private: FxHashMap<ClientId, Vec<usize>>,
    pub(super) relayed: Vec<usize>,
    pub(super) cues: Vec<CueListing>,
}

impl Cohort {
    pub(super) fn new(cadence: Cadence) -> Self {
        let (clients, changes, positions, changed_in, despawned) = Default::default();
        let (events, owners, private, relayed, cues) = Default::default();
        Self {
            cadence,
            clients,
            changes,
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
    pub(super) fn add_change(&mut self, change: Change, [before, after]: [Groups; 2]) {
        let (at, listed) = self.positions.entry(change.slot).or_insert_with(|| {
            self.changes.push(change);
            (self.changes.len() - 1, [None; 2])
        });
        self.changes[*at].looks_different |= change.looks_different;
        for groups in [before, after] {
            for group in groups.into_iter().filter(|group| !listed.contains(group)).flatten() {
                let words = self.changed_in.entry(group).or_default();
                match words.last_mut().filter(|(number, _)| *number == *at / 64) {
                    Some((_, word)) => *word |= 1 << (*at % 64),
                    None => words.push((*at / 64, 1 << (*at % 64))),
                }
            }
            *listed = groups;
        }
    }

    /// The changes in some groups, or everywhere, each once.
    pub(super) fn changes_in(
        &self,
        groups: Option<&[Group]>,
    ) -> impl Iterator<Item = Change> + use<'_> {
        let all = if groups.is_none() { u64::MAX } else { 0 };
        let mut is_listed: SmallVec<[u64; 16]> = smallvec![all; self.changes.len().div_ceil(64)];
        let words = is_listed.as_mut_slice();
        let listed = groups.into_iter().flatten().filter_map(|it| self.changed_in.get(it));
        listed.flatten().for_each(|&(number, word)| words[number] |= word);
        is_listed.into_iter().zip(self.changes.chunks(64)).flat_map(|(mut word, changes)| {
            std::iter::from_fn(move || {
                let change = changes.get(word.trailing_zeros() as usize)?;
                word &= word - 1;
                Some(*change)
            })
        })
    }

    /// Lists the cues among its events, once their actors have slots.
    pub(super) fn list_cues(&mut self, slots: &Slots) {
        self.cues.extend(self.events.iter().enumerate().filter_map(|(at, event)| {
            let EventKind::Cue { tag, kind, detail, .. } = event.kind else { return None };
            (event.kind.reach() == Reach::Viewers).then_some(())?;
            let context = &self.events.cue(detail)?.params.context;
            let other = |id: Option<ActorId>| slots.get(id.filter(|&it| it != event.actor)?);
            Some(CueListing {
                at,
                tag,
                slot: slots.get(event.actor),
                source: other(context.instigator),
                victim: other(context.hit.and_then(|hit| hit.actor)),
                is_lasting: kind != CueKind::Executed,
            })
        }));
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
            self.relayed.extend((reach == Reach::Relayed).then_some(at));
        }
    }

    pub(super) fn clear(&mut self) {
        self.changes.clear();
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
