//! Starting a match, and adding and removing its players.

use prowess::*;

use super::spawn_points::Claims;
use super::{MatchOptions, MatchState, Mode};
use crate::pawns::{Controller, Player};
use crate::{Kit, items};

/// Starts a match in a world that has none: its teams and pads, and its experience, whose first
/// phase starts on [`Kit::match_start_event`]. Returns the actor that holds it.
pub fn start(sim: &mut Sim<'_>, mode: Def<Mode>, options: MatchOptions) -> Result<ActorId, Error> {
    let (kit, def) = (Kit::of(sim.content())?, sim.content().get(mode)?);
    if MatchState::of(sim.view()).is_some() {
        return Err(Error::Rule("the world has a match already"));
    }
    let mut actor = sim.spawn();
    actor.insert(MatchState::new(mode, def, options))?;
    actor.insert(Claims::default())?;
    items::spawn_pads(actor.world(), def.map)?;
    experience::apply(&mut actor, def.experience, kit.match_kind)?;
    actor.send_event(kit.match_start_event, &GameplayEvent::default())?;
    Ok(actor.id())
}

/// Adds a player to the match's smallest team, or the lowest numbered of those. It gets a pawn on
/// the next tick. To choose its team, call `set_team` on it before then.
pub fn join(sim: &mut Sim<'_>, controller: Controller) -> Result<ActorId, Error> {
    let world = sim.view();
    let mode = sim
        .content()
        .get(MatchState::of(world).ok_or(Error::Rule("the world has no match"))?.mode)?;
    let size = |&team: &Team| {
        world.with::<Player>().filter(|(player, _)| player.team() == Some(team)).count()
    };
    let team = (0..mode.teams).map(Team).min_by_key(size);
    let mut player = sim.spawn();
    player.set_team(team)?;
    if let Err(error) = super::enrol(&mut player, mode.experience, controller) {
        return player.despawn().and(Err(error));
    }
    player.get_mut::<Player>().into_iter().for_each(|player| player.wants_pawn = true);
    Ok(player.id())
}

/// Removes a player, with its pawn and equipment. Its grenades in flight still explode.
pub fn leave(sim: &mut Sim<'_>, player: ActorId) -> Result<(), Error> {
    let mut player = sim.actor_mut(player)?;
    super::remove_pawn(&mut player)?;
    player.despawn()
}
