//! Phases, which are tagged abilities on the match's actor.

use prowess::*;

use super::{MatchState, reset_player};
use crate::Kit;
use crate::pawns::Player;
use crate::rules::instant;

pub(super) fn register(registry: &mut Registry) {
    registry
        .step("shooter.begin_phase", |_| instant(end_other_phases))
        .step("shooter.run_phase", |keys| {
            keys.require("as");
            let global = keys.optional("everyone_gets");
            let parts =
                [("warm_up", Part::WarmUp), ("game", Part::Game), ("post_game", Part::PostGame)];
            Some(RunPhase { global, part: keys.choice("as", &parts)? })
        })
        .step("shooter.reset_players", |_| {
            instant(|context| {
                let players = Vec::from_iter(
                    context.owner().world().with::<Player>().map(|(player, _)| player.id()),
                );
                players
                    .into_iter()
                    .try_for_each(|player| reset_player(&mut context.world().actor_mut(player)?))
            })
        });
}

fn phase_of(ability: AbilityRef<'_>, kit: &Kit) -> Option<Tag> {
    ability.tags().iter().copied().find(|tag| tag.matches(kit.phase))
}

/// The tags of the phases that are running. A client cannot see a server's abilities, so the stock
/// phases also own their tags: observe those on the match's actor, exactly or by ancestry.
pub fn current_phases(world: View<'_>) -> impl Iterator<Item = Tag> {
    let (kit, holder) = (Kit::of(world.content()).ok(), MatchState::actor(world));
    let tags = holder.into_iter().flat_map(|holder| holder.tags().iter());
    tags.filter(move |tag| kit.is_some_and(|kit| tag.matches(kit.phase)))
}

/// Runs a phase's ability on the match once. Its `shooter.begin_phase` step ends the others.
pub fn start_phase(sim: &mut Sim<'_>, phase: AbilityId) -> Result<(), Error> {
    let holder = MatchState::actor(sim.view()).ok_or(Error::Rule("the world has no match"))?.id();
    sim.actor_mut(holder)?.grant_and_activate_once(phase)
}

/// Ends the running phases other than those with the same tag, or an ancestor of it.
fn end_other_phases(context: &mut StepContext<'_>) -> Result<(), Error> {
    let (owner, kit) = (context.owner(), Kit::of(context.content())?);
    let own = owner.ability(context.handle()).and_then(|ability| phase_of(ability, kit));
    let own = own.ok_or(Error::Rule("a phase's ability needs a phase among its `tags`"))?;
    let others = owner
        .abilities()
        .filter(|&other| phase_of(other, kit).is_some_and(|phase| !own.matches(phase)));
    Vec::from_iter(others.map(AbilityRef::handle))
        .into_iter()
        .try_for_each(|other| context.owner_mut().end(other).map(drop))
}

#[derive(Clone, Copy, PartialEq)]
enum Part {
    WarmUp,
    Game,
    PostGame,
}

/// Lasts as long as the mode gives one part of the match.
struct RunPhase {
    part: Part,
    global: Option<EffectId>,
}

#[derive(Default, serde::Serialize, serde::Deserialize)]
enum Stage {
    #[default]
    New,
    /// The phase began at this time, and has not had its first tick yet.
    Begun(Time),
    Settled,
}

#[derive(Default, serde::Serialize, serde::Deserialize)]
struct Running {
    stage: Stage,
    global: Option<GlobalHandle>,
}

fn edit<T>(
    context: &mut StepContext<'_>,
    change: impl FnOnce(&mut MatchState) -> T,
) -> Result<T, Error> {
    context
        .owner_mut()
        .get_mut()
        .map(change)
        .ok_or(Error::Rule("a phase must run on the match's actor"))
}

impl RunPhase {
    /// Sets when the part ends, by the number of players that there are now.
    fn set_limits(&self, context: &mut StepContext<'_>, began_at: Time) -> Result<(), Error> {
        let players = context.owner().world().with::<Player>().count();
        let content = context.content();
        edit(context, |state| {
            let mode = content.get(state.mode)?;
            let limits = state.limits(mode, players);
            let length = match self.part {
                Part::WarmUp => Some(state.warm_up(mode)),
                Part::Game => limits.seconds,
                // The next game clears the outcome, which must be there to read after some tick.
                Part::PostGame => Some(mode.post_game.max(Time::SHORTEST)),
            };
            state.phase_ends_at = length.map(|length| began_at + length);
            if self.part == Part::Game {
                state.kills_to_win = limits.kills;
            }
            Ok(())
        })?
    }
}

fn start_scoring(context: &mut StepContext<'_>) -> Result<(), Error> {
    edit(context, |state| {
        (state.is_scoring, state.outcome) = (true, None);
        state.scores.fill(0);
    })?;
    let players = context.owner().world().with::<Player>().map(|(player, _)| player.id());
    for id in Vec::from_iter(players) {
        if let Some(player) = context.world().actor_mut(id)?.get_mut::<Player>() {
            (player.kills, player.deaths) = (0, 0);
        }
    }
    Ok(())
}

impl Step for RunPhase {
    type State = Running;

    fn run(&self, context: &mut StepContext<'_>, running: &mut Running) -> Result<Flow, Error> {
        match running.stage {
            Stage::New => {
                let now = context.owner().world().now();
                running.stage = Stage::Begun(now);
                self.set_limits(context, now)?;
                if self.part == Part::Game {
                    start_scoring(context)?;
                }
                running.global =
                    self.global.map(|effect| context.world().add_global(effect)).transpose()?;
            }
            // With no warm-up the game begins before anyone could join, so they are counted again.
            Stage::Begun(at) => {
                running.stage = Stage::Settled;
                self.set_limits(context, at)?;
            }
            Stage::Settled => {}
        }
        let owner = context.owner();
        let is_over = owner.get::<MatchState>().is_none_or(|state| {
            state.phase_ends_at.is_some_and(|end| owner.world().now() >= end)
                || self.part == Part::Game && !state.is_scoring
        });
        if !is_over {
            return Ok(Flow::WaitTick);
        }
        Step::stop(self, context, std::mem::take(running)).and(Ok(Flow::Next))
    }

    fn stop(&self, context: &mut StepContext<'_>, running: Running) -> Result<(), Error> {
        edit(context, |state| {
            state.phase_ends_at = None;
            if self.part == Part::Game {
                state.outcome = state.declared.take().or(Some(state.outcome_by_score()));
                (state.is_scoring, state.kills_to_win) = (false, None);
            }
        })?;
        running.global.map_or(Ok(()), |global| context.world().remove_global(global))
    }
}
