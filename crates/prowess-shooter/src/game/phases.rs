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
    let own = owner.ability(context.ability()).and_then(|ability| phase_of(ability, kit));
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
struct Running {
    has_begun: bool,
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
    fn begin(&self, context: &mut StepContext<'_>) -> Result<(), Error> {
        let (world, content) = (context.owner().world(), context.content());
        let (now, players) =
            (world.now(), Vec::from_iter(world.with::<Player>().map(|(player, _)| player.id())));
        edit(context, |state| {
            let mode = content.get(state.mode)?;
            let limits = state.limits(mode, players.len());
            let length = match self.part {
                Part::WarmUp => Some(state.warm_up(mode)),
                Part::Game => limits.seconds,
                // The next game clears the outcome, which must be there to read after some tick.
                Part::PostGame => Some(mode.post_game.max(Time::SHORTEST)),
            };
            state.phase_ends_at = length.map(|length| now + length);
            if self.part == Part::Game {
                (state.is_scoring, state.kills_to_win, state.outcome) = (true, limits.kills, None);
                state.scores.fill(0);
            }
            Ok::<_, Error>(())
        })??;
        for id in players.into_iter().filter(|_| self.part == Part::Game) {
            context
                .world()
                .actor_mut(id)?
                .get_mut::<Player>()
                .into_iter()
                .for_each(|p| (p.kills, p.deaths) = (0, 0));
        }
        Ok(())
    }
}

impl Step for RunPhase {
    type State = Running;

    fn run(&self, context: &mut StepContext<'_>, running: &mut Running) -> Result<Flow, Error> {
        if !std::mem::replace(&mut running.has_begun, true) {
            self.begin(context)?;
            running.global =
                self.global.map(|effect| context.world().add_global(effect)).transpose()?;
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
                (state.is_scoring, state.kills_to_win, state.outcome) =
                    (false, None, Some(state.standing()));
            }
        })?;
        running.global.map_or(Ok(()), |global| context.world().remove_global(global))
    }
}
