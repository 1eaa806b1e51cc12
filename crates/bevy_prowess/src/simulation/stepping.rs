//! Running a tick in two halves, with the game's systems between them.

use std::sync::Arc;
use std::time::Duration;

use bevy::prelude::Entity;
use prowess::{ActorMut, Space};

use super::Simulation;
use crate::ProwessError;

/// Whose tick the game's systems are running in.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(not(feature = "net"), expect(dead_code, reason = "only clients predict"))]
pub(crate) enum Turn {
    #[default]
    Between,
    Authority,
    Prediction,
    Replay,
}

impl Simulation {
    /// Whether actors can be commanded. That is so offline and on a server, and in a loopback except
    /// during its client's ticks.
    pub fn is_authority(&self) -> bool {
        #[cfg(feature = "net")]
        if let super::NetMode::Client(_) = self.mode {
            return false;
        }
        !self.is_hosted_client && matches!(self.turn, Turn::Between | Turn::Authority)
    }

    /// Whether the plugin's schedule steps a world.
    pub(crate) fn has_own_ticks(&mut self) -> bool {
        self.mode.authority().is_some()
    }

    pub(crate) fn may_have_replicas(&self) -> bool {
        !self.reports_each_tick()
    }

    /// Whether the ticks that are shown are those of the plugin's schedule.
    pub(crate) fn follows_fixed_time(&self) -> bool {
        self.tick_fraction().is_none()
    }

    /// How far a client's clock is past its last tick.
    pub(crate) fn tick_fraction(&self) -> Option<f32> {
        #[cfg(feature = "net")]
        return self.as_client().map(prowess_net::Client::tick_fraction);
        #[cfg(not(feature = "net"))]
        None
    }

    pub(crate) fn set_space(&mut self, space: Arc<dyn Space>) {
        #[cfg(feature = "net")]
        self.as_client_mut().into_iter().for_each(|client| client.set_space(space.clone()));
        self.mode.authority().into_iter().for_each(|world| world.set_space(space.clone()));
    }

    pub(crate) fn begin_step(&mut self, now: Duration) {
        self.submit_latest(..);
        self.turn = Turn::Authority;
        self.mode.begin_step(now);
    }

    pub(crate) fn end_step(&mut self, now: Duration) {
        self.turn = Turn::Between;
        self.mode.end_step(now);
    }

    /// An entity's actor, for a command that its client predicts. Use it in a system in
    /// [`ProwessTick`](crate::ProwessTick) that runs on both sides. Elsewhere it is
    /// [`actor_mut`](Self::actor_mut).
    ///
    /// That client knows such a command's rolls in advance, so use `actor_mut` for loot.
    pub fn predicted_mut(&mut self, entity: Entity) -> Result<ActorMut<'_>, ProwessError> {
        if self.turn == Turn::Between {
            return self.actor_mut(entity);
        }
        let id = self.require(entity)?;
        #[cfg(feature = "net")]
        if self.turn != Turn::Authority {
            let client = self.as_client_mut().ok_or(ProwessError::NotAuthority)?;
            return client.actor_mut(id).or(Err(ProwessError::NotAuthority));
        }
        let world = self.mode.authority().ok_or(ProwessError::NotAuthority)?;
        world.set_predictor(Some(id));
        Ok(world.actor_mut(id)?)
    }
}
