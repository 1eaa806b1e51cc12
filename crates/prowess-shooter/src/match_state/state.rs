use prowess::*;
use serde::{Deserialize, Serialize};

use super::{Limits, Mode};
use crate::maps::Map;

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Outcome {
    /// One team had the highest score, or was declared the winner.
    Victory(Team),
    /// No team won, as when time ran out with none ahead.
    Draw,
}

/// Changes to a mode, for one match.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[must_use]
pub struct MatchOptions {
    warm_up: Option<Time>,
    limits: Option<Limits>,
}

impl MatchOptions {
    /// As the mode says.
    pub fn new() -> Self {
        Self::default()
    }

    /// Replaces the mode's warm-up.
    pub fn with_warm_up(self, length: Time) -> Self {
        Self { warm_up: Some(length), ..self }
    }

    /// Replaces the score that wins and the time allowed, however many play. `None` is no limit.
    pub fn with_limits(self, kills: Option<u32>, seconds: Option<Time>) -> Self {
        Self { limits: Some(Limits { kills, seconds }), ..self }
    }
}

/// Makes an actor the match. Everyone is sent it.
///
/// Its fields are for reading. A game's own objectives call
/// [`add_score`](crate::game::add_score) and [`finish`](crate::game::finish).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MatchState {
    /// What kind of match it is.
    pub mode: Def<Mode>,
    /// Where it is played.
    pub map: Def<Map>,
    /// Each team's score, by its number. A kill is worth one.
    pub scores: Vec<u32>,
    /// When the current phase ends at the latest.
    #[serde(serialize_with = "prowess::save::moment")]
    pub phase_ends_at: Option<Time>,
    /// The score that wins, while the game is being played.
    pub kills_to_win: Option<u32>,
    /// How the game ended, once it has.
    pub outcome: Option<Outcome>,
    /// Kills count only while the game is being played.
    pub(crate) is_scoring: bool,
    /// What `finish` asked for. It becomes the outcome only as the phase ends, as any other does.
    pub(crate) declared: Option<Outcome>,
    options: MatchOptions,
}

impl MatchState {
    pub(crate) fn new(mode: Def<Mode>, def: &Mode, options: MatchOptions) -> Self {
        let (map, scores) = (def.map, vec![0; def.teams as usize]);
        let (phase_ends_at, kills_to_win, outcome, is_scoring, declared) = Default::default();
        Self {
            mode,
            map,
            scores,
            phase_ends_at,
            kills_to_win,
            outcome,
            is_scoring,
            declared,
            options,
        }
    }

    /// The world's match.
    pub fn of(world: View<'_>) -> Option<&Self> {
        world.with().next().map(|(_, state)| state)
    }

    /// The actor that holds the world's match, and its phases.
    pub fn actor(world: View<'_>) -> Option<ActorRef<'_>> {
        world.with::<Self>().next().map(|(actor, _)| actor)
    }

    pub(crate) fn has_team(&self, team: Team) -> bool {
        (team.0 as usize) < self.scores.len()
    }

    pub(crate) fn warm_up(&self, mode: &Mode) -> Time {
        self.options.warm_up.unwrap_or(mode.warm_up)
    }

    pub(crate) fn limits(&self, mode: &Mode, players: usize) -> Limits {
        self.options.limits.unwrap_or(if players >= mode.large_from as usize {
            mode.large_limits
        } else {
            mode.limits
        })
    }

    pub(crate) fn outcome_by_score(&self) -> Outcome {
        let best = self.scores.iter().max();
        let mut leaders = (0..).zip(&self.scores).filter(|(_, score)| Some(*score) == best);
        leaders
            .next()
            .filter(|_| leaders.next().is_none())
            .map_or(Outcome::Draw, |(team, _)| Outcome::Victory(Team(team)))
    }
}
