//! Scoring, and ending a game.

use prowess::*;

use super::{MatchState, Outcome};
use crate::pawns::Player;

/// Changes the match if its game is being played and this is no client, and returns whether it did.
fn edit_game(
    sim: &mut Sim<'_>,
    team: Option<Team>,
    change: impl FnOnce(&mut MatchState),
) -> Result<bool, Error> {
    let (holder, state) =
        sim.view().with::<MatchState>().next().ok_or(Error::Rule("the world has no match"))?;
    if team.is_some_and(|team| !state.has_team(team)) {
        return Err(Error::Rule("the match has no such team"));
    }
    let (holder, is_scoring) = (holder.id(), state.is_scoring && holder.role().is_authority());
    Ok(is_scoring && sim.actor_mut(holder)?.get_mut().map(change).is_some())
}

/// Adds to a team's score, as for holding a hill or taking a flag. Reaching the mode's limit of
/// `kills` wins the game. Returns whether it counted, which it does only while the game is played,
/// and never on a client.
pub fn add_score(sim: &mut Sim<'_>, team: Team, points: u32) -> Result<bool, Error> {
    edit_game(sim, Some(team), |state| {
        let score = &mut state.scores[team.0 as usize];
        *score = score.saturating_add(points);
        // The winning point is the last to count, even if another falls in the same tick.
        state.is_scoring = state.kills_to_win.is_none_or(|needed| *score < needed);
    })
}

/// Ends the game with this outcome, whatever the scores. The outcome shows, and the next phase
/// begins, within a tick. Returns whether it ended a game, which it never does on a client.
pub fn finish(sim: &mut Sim<'_>, outcome: Outcome) -> Result<bool, Error> {
    let winner = match outcome {
        Outcome::Victory(team) => Some(team),
        Outcome::Draw => None,
    };
    edit_game(sim, winner, |state| (state.is_scoring, state.declared) = (false, Some(outcome)))
}

pub(crate) fn score_kill(sim: &mut Sim<'_>, killer: ActorId) -> Result<(), Error> {
    let state = MatchState::of(sim.view());
    if state.is_some_and(|state| !state.is_scoring) {
        return Ok(());
    }
    let team = sim.view().actor(killer).ok().and_then(ActorRef::team);
    let team = team.filter(|&team| state.is_some_and(|state| state.has_team(team)));
    let Ok(mut killer) = sim.actor_mut(killer) else { return Ok(()) };
    if let Some(player) = killer.get_mut::<Player>() {
        player.kills = player.kills.saturating_add(1);
    }
    team.map_or(Ok(()), |team| add_score(sim, team, 1).map(drop))
}
