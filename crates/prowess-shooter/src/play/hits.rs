//! Comparing the hits that clients predicted with those that the server found.

use std::collections::BTreeMap;

use prowess::{ActorId, ActorRef, EventKind, Events, Message, Time, View};

use crate::Kit;
use crate::health::Elimination;
use crate::pawns::{Life, Pawn};
use crate::weapons::{Pellet, PerPellet, Shot};

/// A shooter's pawn and its shot's id. A shot that was predicted after the pawn's death gives up its
/// id to one of the next pawn's.
type ShotKey = (ActorId, u16);

/// A time, and a count that orders the server's messages within it.
type Timestamp = (Time, u64);

struct Fired {
    at: Timestamp,
    hits: PerPellet<Pellet>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct HitCount {
    pub(super) predicted: u64,
    pub(super) confirmed: u64,
}

pub(super) struct HitCheck {
    /// After this long, no more messages about a shot can arrive from either side.
    timeout: Time,
    predicted: BTreeMap<ShotKey, Fired>,
    server_shots: BTreeMap<ShotKey, Fired>,
    /// When each pawn stopped living on the server.
    deaths: BTreeMap<ActorId, Timestamp>,
    living: Vec<ActorId>,
    messages_seen: u64,
    finalised: HitCount,
}

fn messages(events: &Events) -> impl Iterator<Item = (Time, &Message)> {
    events.iter().filter_map(|event| match event.kind {
        EventKind::Message { detail, .. } => Some((event.time, events.message(detail)?)),
        _ => None,
    })
}

fn shot_in(message: &Message, kit: &Kit) -> Option<Shot> {
    (message.channel() == kit.shot_channel).then(|| message.body())?
}

impl HitCheck {
    pub(super) fn new(round_trip: Time) -> Self {
        let (predicted, server_shots, deaths, living, messages_seen, finalised) =
            Default::default();
        let timeout = round_trip + Time::from_seconds(2.0);
        Self { timeout, predicted, server_shots, deaths, living, messages_seen, finalised }
    }

    /// A replay may report a shot again with other hits, but the player has seen the first.
    pub(super) fn record_client(&mut self, shooter: ActorRef<'_>, events: &Events, kit: &Kit) {
        for (time, message) in messages(events).filter(|(_, it)| it.sender() == shooter.id()) {
            if let Some((Shot { id, hits, .. }, pawn)) = shot_in(message, kit).zip(shooter.avatar())
            {
                self.predicted.entry((pawn, id)).or_insert(Fired { at: (time, u64::MAX), hits });
            }
        }
    }

    pub(super) fn record_server(&mut self, world: View<'_>, events: &Events, kit: &Kit) {
        let pawn_of = |player| world.actor(player).ok()?.avatar();
        for (time, message) in messages(events) {
            self.messages_seen += 1;
            let at = (time, self.messages_seen);
            let Some(pawn) = pawn_of(message.sender()) else { continue };
            if let Some(Shot { id, hits, .. }) = shot_in(message, kit) {
                self.server_shots.insert((pawn, id), Fired { at, hits });
            } else if message.body::<Elimination>().is_some() {
                self.deaths.entry(pawn).or_insert(at);
            }
        }
        // A reset ends a life with no elimination.
        let is_alive = |pawn: &Pawn| pawn.life == Life::Alive;
        for pawn in self.living.drain(..) {
            if !world.actor(pawn).is_ok_and(|pawn| pawn.get().is_some_and(is_alive)) {
                self.deaths.entry(pawn).or_insert((world.now(), self.messages_seen));
            }
        }
        self.living.extend(world.with().filter(|(_, it)| is_alive(it)).map(|(pawn, _)| pawn.id()));
        self.finalise(world.now() - self.timeout);
    }

    /// Shots that clients have fired after `now` have yet to reach the server, and do not count.
    pub(super) fn count(&self, now: Time) -> HitCount {
        let mut count = self.finalised;
        for (key, shot) in self.predicted.iter().filter(|(_, shot)| shot.at.0 <= now) {
            self.compare(*key, shot, &mut count);
        }
        count
    }

    fn finalise(&mut self, until: Time) {
        self.finalised = self.count(until);
        self.predicted.retain(|_, shot| shot.at.0 > until);
        self.server_shots.retain(|key, shot| shot.at.0 > until || self.predicted.contains_key(key));
    }

    fn compare(&self, key: ShotKey, predicted: &Fired, count: &mut HitCount) {
        let server_shots = self.server_shots.get(&key);
        let fired_at = server_shots.unwrap_or(predicted).at;
        let had_died = |pawn| self.deaths.get(&pawn).is_some_and(|&death| death < fired_at);
        let counts = |hit: &&Pellet| hit.is_success && !had_died(key.0) && !had_died(hit.pawn);
        for hit in predicted.hits.iter().filter(counts) {
            let is_same = |other: &Pellet| (other.index, other.pawn) == (hit.index, hit.pawn);
            count.predicted += 1;
            count.confirmed +=
                u64::from(server_shots.is_some_and(|shot| shot.hits.iter().any(is_same)));
        }
    }
}
