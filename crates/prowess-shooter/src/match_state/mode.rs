use prowess::experience::Experience;
use prowess::*;
use serde::{Deserialize, Serialize};

use crate::maps::Map;

/// What ends the playing phase.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Limits {
    /// The score that wins. A kill is worth one.
    pub kills: Option<u32>,
    /// The longest that it lasts.
    pub seconds: Option<Time>,
}

impl Limits {
    fn read(keys: &mut Keys<'_, '_>) -> Option<Self> {
        Some(Self { kills: keys.optional("kills"), seconds: keys.optional("seconds") })
    }
}

/// A kind of match: `[shooter.modes.Name]`, whose keys are these fields.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Mode {
    /// What its players and the match itself are given.
    pub experience: Def<Experience>,
    /// Where it is played.
    pub map: Def<Map>,
    /// How many teams there are. They are numbered from 0.
    pub teams: u32,
    /// How many bots a server adds unless it is told otherwise.
    pub bots: u32,
    /// How long the phase before the game lasts.
    pub warm_up: Time,
    /// How long the phase after the game lasts.
    pub post_game: Time,
    /// What ends the game.
    pub limits: Limits,
    /// What ends a game with at least `large_from` players.
    pub large_limits: Limits,
    /// How many players make a game large.
    pub large_from: u32,
    /// Whether a player spawns where it did before.
    pub remember_spawns: bool,
}

impl Definition for Mode {
    const NOUN: &'static str = "mode";

    fn review(&self, review: &mut Review<'_>) {
        let content = review.content();
        if crate::Kit::of(content).is_err() {
            review.reject("a mode needs a `[shooter.kit.Name]` table, which may be empty");
        }
        if content.get(self.experience).is_ok_and(|experience| experience.pawn.is_none()) {
            review.reject("a mode's experience needs a `pawn`");
        }
    }
}

impl Mode {
    pub(crate) const MAX_BOTS: u32 = 1024;

    pub(crate) fn read(keys: &mut Keys<'_, '_>) -> Option<Self> {
        let (experience, map) = (keys.required("experience"), keys.required("map"));
        let limits = keys.table("limits", Limits::read).unwrap_or_default();
        Some(Self {
            teams: crate::rules::whole(keys, "teams", 1..=256).unwrap_or(2),
            bots: crate::rules::whole(keys, "bots", 0..=Self::MAX_BOTS).unwrap_or(3),
            warm_up: keys.or_default("warm_up"),
            post_game: keys.or_default("post_game"),
            limits,
            large_limits: keys.table("large_limits", Limits::read).unwrap_or(limits),
            large_from: keys.optional("large_from").unwrap_or(6),
            remember_spawns: keys.or_default("remember_spawns"),
            experience: experience?,
            map: map?,
        })
    }
}
