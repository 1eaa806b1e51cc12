//! Comparing what clients hold with what the server has lately had.

use std::collections::{BTreeMap, VecDeque};

use prowess::{ActorId, ActorRef, AttributeId, Role, World};
use prowess_net::Client;
use prowess_shooter::game::MatchState;
use prowess_shooter::movement::Pose;
use prowess_shooter::pawns::Player;

/// What every client is told of an actor.
#[derive(Debug, PartialEq)]
struct PublicState {
    pose: Option<Pose>,
    health: Option<f64>,
    kills_and_deaths: Option<(u32, u32)>,
    scores: Option<Vec<u32>>,
}

impl PublicState {
    fn of(actor: ActorRef<'_>, health: AttributeId) -> Self {
        Self {
            pose: actor.get().copied(),
            health: actor.attribute(health),
            kills_and_deaths: actor.get().map(|player: &Player| (player.kills, player.deaths)),
            scores: actor.get().map(|state: &MatchState| state.scores.clone()),
        }
    }
}

/// How far an actor on a client may lag its newest frame, and that the server, in seconds.
const MOST_LAG: u32 = 4;

/// The server's world after each of its last ticks, newest first.
pub struct ServerState {
    health: AttributeId,
    ticks: VecDeque<(u64, BTreeMap<ActorId, PublicState>)>,
}

impl ServerState {
    pub fn new(health: AttributeId) -> Self {
        Self { health, ticks: VecDeque::new() }
    }

    pub fn record(&mut self, world: &World) {
        let looks = world.view().actors().map(|it| (it.id(), PublicState::of(it, self.health)));
        self.ticks.push_front((world.tick(), looks.collect()));
        self.ticks.truncate((MOST_LAG * world.view().tick_rate().per_second()) as usize);
    }

    /// Returns whether the client's newest state is recent enough to be compared.
    pub fn audit(&self, client: &Client) -> Result<bool, String> {
        let newest = self.ticks.iter().position(|(tick, _)| *tick == client.server_tick());
        let Some(newest) = newest.filter(|newest| *newest < self.ticks.len() / 4) else {
            return Ok(false);
        };
        let past = || self.ticks.range(newest..).map(|(_, looks)| looks);
        for actor in client.world().view().actors().filter(|actor| actor.role() == Role::Replica) {
            let (id, seen) = (actor.id(), PublicState::of(actor, self.health));
            // A hidden player has no avatar, and shows only its score.
            let is_same = |real: &PublicState| match actor.avatar() {
                Some(_) => *real == seen,
                None => real.kills_and_deaths == seen.kills_and_deaths,
            };
            if !past().filter_map(|looks| looks.get(&id)).any(is_same) {
                return Err(format!(
                    "a client has {id} as {seen:?}, which the server has not lately had"
                ));
            }
        }
        Ok(true)
    }
}

/// Where a player's pawn stands and looks.
pub fn pose_of(world: &World, player: ActorId) -> Option<Pose> {
    world.actor(world.actor(player).ok()?.avatar()?).ok()?.get().copied()
}
