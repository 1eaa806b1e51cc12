//! Comparing what clients hold with what the server had on the same tick.

use std::collections::BTreeMap;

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

/// The server's world after one tick.
pub struct ServerState {
    tick: u64,
    health: AttributeId,
    looks: BTreeMap<ActorId, PublicState>,
}

impl ServerState {
    pub fn of(world: &World, health: AttributeId) -> Self {
        let looks = world.view().actors().map(|actor| (actor.id(), PublicState::of(actor, health)));
        Self { tick: world.tick(), health, looks: looks.collect() }
    }

    /// Returns whether the client's newest state is of this tick, so that it could be compared.
    pub fn audit(&self, client: &Client) -> Result<bool, String> {
        if client.server_tick() != self.tick {
            return Ok(false);
        }
        let world = client.world().view();
        for actor in world.actors().filter(|actor| actor.role() == Role::Replica) {
            let (id, seen) = (actor.id(), PublicState::of(actor, self.health));
            let real = self.looks.get(&id);
            if real != Some(&seen) {
                return Err(format!("a client has {id} as {seen:?}, and the server had {real:?}"));
            }
        }
        let mut players = self.looks.iter().filter(|(_, look)| look.kills_and_deaths.is_some());
        match players.find(|&(&id, _)| world.actor(id).is_err()) {
            Some((id, _)) => Err(format!("a client lacks the player {id}")),
            None => Ok(true),
        }
    }
}

/// Where a player's pawn stands and looks.
pub fn pose_of(world: &World, player: ActorId) -> Option<Pose> {
    world.actor(world.actor(player).ok()?.avatar()?).ok()?.get().copied()
}
