//! Removing dead pawns, and giving players new ones.

use prowess::*;

use super::{MatchState, spawn_points};
use crate::movement::Motion;
use crate::pawns::{self, Life, Player};
use crate::rules::instant;
use crate::{Kit, health};

pub(super) fn register(registry: &mut Registry) {
    registry
        .step("shooter.end_life", |_| {
            instant(|context| {
                let death = Kit::of(context.content())?.death_ability;
                // The death ability cannot be cancelled, so it is ended.
                context.owner_mut().end(death)?;
                health::finish_death(&mut context.owner_mut())
            })
        })
        .step("shooter.respawn", |_| Some(Respawn));
}

/// Makes a player with the stock respawn ability start again at once, dead or alive.
pub fn reset_player(player: &mut ActorMut<'_>) -> Result<(), Error> {
    player.send_event(Kit::of(player.content())?.reset_event, &GameplayEvent::default())
}

/// Asks for a new pawn, once, and waits until there is one.
struct Respawn;

impl Step for Respawn {
    type State = bool;

    fn run(&self, context: &mut StepContext<'_>, has_asked: &mut bool) -> Result<Flow, Error> {
        if pawns::life(context.owner()) == Some(Life::Alive) {
            return Ok(Flow::Next);
        }
        if !std::mem::replace(has_asked, true) {
            context
                .owner_mut()
                .get_mut::<Player>()
                .into_iter()
                .for_each(|player| player.wants_pawn = true);
        }
        Ok(Flow::WaitEvent(Kit::of(context.content())?.pawn_ready_event))
    }
}

pub(super) fn update(player: &mut ActorMut<'_>, kit: &Kit) -> Result<(), Error> {
    let actor = player.read()?;
    if !actor.role().is_authority() {
        return Ok(());
    }
    let map = MatchState::of(actor.world()).and_then(|state| player.content().get(state.map).ok());
    let has_fallen =
        map.zip(Motion::of(actor)).is_some_and(|(map, motion)| motion.position.y < map.kill_height);
    let wants_pawn = actor.get::<Player>().is_some_and(|player| player.wants_pawn);
    match pawns::life(actor) {
        Some(Life::Dead) => super::remove_pawn(player)?,
        Some(Life::Alive) if has_fallen => health::self_destruct(player, kit.fell_out_of_world)?,
        _ => {}
    }
    if wants_pawn {
        player.get_mut::<Player>().into_iter().for_each(|player| player.wants_pawn = false);
        let (at, yaw) = spawn_points::choose(player, kit)?;
        super::spawn_pawn(player, at, yaw)?;
    }
    Ok(())
}
