//! When a server stops.

use prowess::{Time, View};
use prowess_net::Server;
use prowess_shooter::game::MatchState;

use crate::online::game_seconds;
use crate::online::signals::StopRequest;

#[derive(clap::Args)]
pub(super) struct StopArgs {
    /// Stop after this many seconds of play
    #[arg(long, value_name = "S", value_parser = game_seconds)]
    seconds: Option<Time>,
    /// Stop after this many games, or 0 for no limit [default: 1 with --agones, or else 0]
    #[arg(long, value_name = "N")]
    games: Option<u32>,
    /// Stop after this many seconds of play with no client, or 0 for no limit [default: 60 with --agones, or else 0]
    #[arg(long, value_name = "S", value_parser = game_seconds)]
    idle: Option<Time>,
}

impl StopArgs {
    /// A fleet gets its machine back only when a server stops by itself.
    pub(super) fn rules(&self, signal: StopRequest, is_in_fleet: bool) -> StopConditions {
        let idle = self.idle.or(is_in_fleet.then(|| Time::from_seconds(60.0)));
        StopConditions {
            signal,
            end: self.seconds,
            games_left: self.games.or(is_in_fleet.then_some(1)).filter(|&games| games > 0),
            longest_idle: idle.filter(|&limit| limit > Time::ZERO),
            last_had_client: Time::ZERO,
            had_outcome: false,
            last_game_ends: None,
        }
    }
}

#[derive(Clone, Copy)]
pub(super) enum StopReason {
    Signal,
    Seconds,
    Games,
    Idle,
    Error,
}

impl StopReason {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Signal => "signal",
            Self::Seconds => "seconds",
            Self::Games => "games",
            Self::Idle => "idle",
            Self::Error => "error",
        }
    }
}

pub(super) struct StopConditions {
    pub(super) signal: StopRequest,
    end: Option<Time>,
    games_left: Option<u32>,
    longest_idle: Option<Time>,
    /// When there was last a client.
    last_had_client: Time,
    had_outcome: bool,
    last_game_ends: Option<Time>,
}

impl StopConditions {
    /// Why the server should stop, if it should. Call it before each tick.
    pub(super) fn reason(&mut self, server: &Server) -> Option<StopReason> {
        let now = server.world().now();
        self.count_games(server.world().view());
        if server.clients().next().is_some() {
            self.last_had_client = now;
        }
        let is_past = |time: Option<Time>| time.is_some_and(|time| now >= time);
        if self.signal.is_requested() {
            Some(StopReason::Signal)
        } else if is_past(self.end) {
            Some(StopReason::Seconds)
        } else if is_past(self.last_game_ends) {
            Some(StopReason::Games)
        } else {
            let is_idle =
                self.longest_idle.is_some_and(|limit| now - self.last_had_client >= limit);
            is_idle.then_some(StopReason::Idle)
        }
    }

    fn count_games(&mut self, world: View<'_>) {
        let Some((left, state)) = self.games_left.as_mut().zip(MatchState::of(world)) else {
            return;
        };
        let had_outcome = std::mem::replace(&mut self.had_outcome, state.outcome.is_some());
        if self.had_outcome && !had_outcome {
            *left = left.saturating_sub(1);
            if *left == 0 {
                // The phase that follows a game shows its result.
                self.last_game_ends.get_or_insert(state.phase_ends_at.unwrap_or(world.now()));
            }
        }
    }
}
