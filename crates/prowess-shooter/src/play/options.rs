use std::time::Duration;

use prowess::{TickRate, Time, WorldOptions};
use prowess_net::{Conditions, ControlError};

use crate::game::MatchOptions;

/// How a [`BotMatch`](super::BotMatch) is played.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct PlayOptions {
    pub(super) bots: u32,
    pub(super) length: Option<Time>,
    pub(super) seed: u64,
    pub(super) network: Option<Conditions>,
    tick_rate: TickRate,
}

/// Why a [`BotMatch`](super::BotMatch) could not start.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum PlayError {
    /// There are no bots, or more than [`PlayOptions::MAX_BOTS`].
    #[error("a match takes from 1 to {most} bots, not {0}", most = PlayOptions::MAX_BOTS)]
    BadBotCount(u32),
    /// The length is not above zero, or is above [`PlayOptions::MAX_LENGTH`].
    #[error("a match lasts for more than 0 and at most {} seconds", PlayOptions::MAX_LENGTH.seconds())]
    BadLength,
    /// The content cannot be played.
    #[error(transparent)]
    Content(#[from] prowess::Error),
    /// A player could not be given to its client.
    #[error(transparent)]
    Control(#[from] ControlError),
}

impl Default for PlayOptions {
    fn default() -> Self {
        let tick_rate = WorldOptions::new().tick_rate();
        Self { bots: Self::DEFAULT_BOTS, length: None, seed: 0, network: None, tick_rate }
    }
}

impl PlayOptions {
    /// How many bots play unless more or fewer are asked for.
    pub const DEFAULT_BOTS: u32 = 8;
    /// The most bots in one match.
    pub const MAX_BOTS: u32 = 256;
    /// The longest match: four hours.
    pub const MAX_LENGTH: Time = Time::from_units(4 * 3600 * Time::UNITS_PER_SECOND);

    /// Offline, with seed 0, through the mode's warm-up to an outcome.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets how many bots play.
    pub fn with_bots(self, bots: u32) -> Self {
        Self { bots, ..self }
    }

    /// Plays for exactly this long, with no warm-up and none of the mode's limits.
    pub fn with_length(self, length: impl Into<Option<Time>>) -> Self {
        Self { length: length.into(), ..self }
    }

    /// Seeds the world and the bots. A network's conditions have a seed of their own.
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Sets how many ticks make a second.
    pub fn with_tick_rate(self, tick_rate: TickRate) -> Self {
        Self { tick_rate, ..self }
    }

    /// Makes every bot a predicting client on a simulated network.
    pub fn with_network(self, conditions: impl Into<Option<Conditions>>) -> Self {
        Self { network: conditions.into(), ..self }
    }

    pub(super) fn check(&self) -> Result<(), PlayError> {
        if !(1..=Self::MAX_BOTS).contains(&self.bots) {
            return Err(PlayError::BadBotCount(self.bots));
        }
        match self.length {
            Some(length) if length <= Time::ZERO || length > Self::MAX_LENGTH => {
                Err(PlayError::BadLength)
            }
            _ => Ok(()),
        }
    }

    pub(super) fn for_world(&self) -> WorldOptions {
        // Enough for the handshake and the first state, even if some of it must be sent again.
        let connecting =
            self.network.map_or(Duration::ZERO, |Conditions { round_trip, jitter, .. }| {
                Duration::from_secs(1)
                    + 6 * round_trip.saturating_add(jitter).min(Duration::from_secs(10))
            });
        let still_ticks =
            self.tick_rate.ticks_to_reach(Time::from_seconds(connecting.as_secs_f64()));
        (WorldOptions::new().with_tick_rate(self.tick_rate))
            .with_seed(self.seed)
            .with_still_ticks(still_ticks)
    }

    pub(super) fn for_match(&self) -> MatchOptions {
        match self.length {
            Some(_) => MatchOptions::new().with_warm_up(Time::ZERO).with_limits(None, None),
            None => MatchOptions::new(),
        }
    }
}
