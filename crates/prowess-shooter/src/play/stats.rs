use std::collections::BTreeMap;
use std::time::Duration;

use prowess::{ActorId, Events, View};

use crate::Kit;
use crate::health::Elimination;
use crate::pawns::{self, Life};

/// What a [`BotMatch`](super::BotMatch) has measured. Only the times differ between two runs.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PlayStats {
    /// Of the authority's world.
    pub checksum: u64,
    /// Ticks played, without those in which clients connected.
    pub ticks: u64,
    /// Shots that the authority fired, however many pellets each had.
    pub shots: u64,
    /// Eliminations, including those that score nothing.
    pub kills: u64,
    /// New pawns for players that had been eliminated.
    pub respawns: u64,
    /// Faults on the authority.
    pub faults: u64,
    /// Inputs from bots that their world or client did not accept.
    pub refused_inputs: u64,
    /// The authority's mean work in a tick, with reading and encoding packets, but without the
    /// bots' thinking or their clients.
    pub tick_mean: Duration,
    /// The work that 99 in 100 ticks stayed within.
    pub tick_p99: Duration,
    /// What was measured of the network, if there is one.
    pub network: Option<NetStats>,
}

/// What a [`BotMatch`](super::BotMatch) has measured of its network since play began.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct NetStats {
    /// Kilobits a second sent to the mean client, with the headers of real UDP over IPv4.
    pub down_kbit_per_client: f64,
    /// The same for the client that was sent most.
    pub down_kbit_busiest_client: f64,
    /// Kilobits a second that came from the mean client, with the same headers.
    pub up_kbit_per_client: f64,
    /// How often a client's prediction was wrong, over all clients.
    pub corrections: u64,
    /// Pellets that hit a pawn that their shooter may hurt, as its client first reported each
    /// shot. Those whose shooter or victim had already died on the server are left out.
    pub hits_predicted: u64,
    /// Those of them that hit the same pawn in the server's shot.
    pub hits_confirmed: u64,
    /// Clients that never connected, or have lost their connection.
    pub clients_absent: u64,
}

#[derive(Default)]
pub(super) struct StatsCollector {
    pub(super) refused_inputs: u64,
    shots: u64,
    kills: u64,
    respawns: u64,
    faults: u64,
    /// Players that await a new pawn, with their last.
    eliminated: BTreeMap<ActorId, Option<ActorId>>,
    work: Vec<Duration>,
}

impl StatsCollector {
    pub(super) fn has_begun(&self) -> bool {
        !self.work.is_empty()
    }

    pub(super) fn record_tick(
        &mut self,
        world: View<'_>,
        events: &Events,
        kit: &Kit,
        work: Duration,
    ) {
        self.work.push(work);
        self.faults += events.faults().len() as u64;
        self.eliminated.retain(|&player, last_pawn| {
            let is_back = world.actor(player).is_ok_and(|player| {
                player.avatar() != *last_pawn && pawns::life(player) == Some(Life::Alive)
            });
            self.respawns += u64::from(is_back);
            !is_back
        });
        for message in events.messages() {
            self.shots += u64::from(message.channel() == kit.shot_channel);
            if let Some(Elimination { victim, .. }) = message.body() {
                self.kills += 1;
                self.eliminated.insert(victim, world.actor(victim).ok().and_then(|it| it.avatar()));
            }
        }
    }

    pub(super) fn stats(&self, checksum: u64, network: Option<NetStats>) -> PlayStats {
        let mut work = self.work.clone();
        work.sort_unstable();
        let rank = (work.len() * 99).div_ceil(100).saturating_sub(1);
        PlayStats {
            checksum,
            ticks: work.len() as u64,
            shots: self.shots,
            kills: self.kills,
            respawns: self.respawns,
            faults: self.faults,
            refused_inputs: self.refused_inputs,
            tick_mean: work.iter().sum::<Duration>().div_f64(work.len().max(1) as f64),
            tick_p99: work.get(rank).copied().unwrap_or_default(),
            network,
        }
    }
}
