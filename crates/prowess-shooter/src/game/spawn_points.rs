//! Choosing where a pawn appears.

use prowess::*;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::MatchState;
use crate::Kit;
use crate::geometry::{Hitboxes, SpawnPoint};
use crate::movement::Angle;
use crate::pawns::{Pawn, Player};

/// A pawn this near to a point blocks it, and one this near is merely in the way.
const BLOCKED_WITHIN: f32 = 0.5;
const OBSTRUCTED_WITHIN: f32 = 1.5;

/// The spawn points that have been handed out and not yet vacated.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Claims(SmallVec<[usize; 32]>);

/// The position among the map's spawn points of the last one that a player used. Enemies must not know.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct LastSpawn(usize);

/// From best to worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Occupancy {
    Empty,
    Obstructed,
    Blocked,
}

/// The feet of the living pawns whose players `is_wanted` picks.
fn living(world: View<'_>, is_wanted: impl Fn(ActorRef<'_>) -> bool) -> SmallVec<[Vec3; 64]> {
    let pawns = world.with::<Pawn>().filter(|(pawn, _)| is_wanted(pawn.owner_or_self()));
    pawns.filter_map(|(pawn, _)| Some(Hitboxes::of(pawn)?.feet)).collect()
}

fn distance_to_nearest(pawns: &[Vec3], point: &SpawnPoint) -> f32 {
    pawns.iter().map(|feet| feet.distance(point.at)).fold(f32::INFINITY, f32::min)
}

fn occupancy(pawns: &[Vec3], point: &SpawnPoint) -> Occupancy {
    match distance_to_nearest(pawns, point) {
        ..BLOCKED_WITHIN => Occupancy::Blocked,
        ..OBSTRUCTED_WITHIN => Occupancy::Obstructed,
        _ => Occupancy::Empty,
    }
}

/// The point with the player's tag, else the one it remembers, else the rules' choice, else the origin.
pub(super) fn choose(player: &mut ActorMut<'_>, kit: &Kit) -> Result<(Vec3, Angle), Error> {
    let (content, origin) = (player.content(), (Vec3::ZERO, Angle::default()));
    let Some(holder) = MatchState::actor(player.read()?.world()).map(ActorRef::id) else {
        return Ok(origin);
    };
    // Use the match's random stream, which no client can predict.
    let roll = player.world().actor_mut(holder)?.random()?;
    let actor = player.read()?;
    let rules = actor.world().actor(holder)?;
    let Some((state, player_state)) = rules.get::<MatchState>().zip(actor.get::<Player>()) else {
        return Ok(origin);
    };
    let (points, mode) = (&content.get(state.map)?.spawns, content.get(state.mode)?);
    let chosen = player_state
        .spawn_tag
        .and_then(|tag| points.iter().position(|point| point.tag == Some(tag)))
        .or(actor.get().map(|&LastSpawn(number)| number).filter(|_| mode.remember_spawns))
        .or_else(|| {
            best_point(
                actor,
                points,
                rules.get().filter(|_| rules.has_tag(kit.spawning_rules))?,
                roll,
            )
        });
    let Some((number, point)) = chosen.and_then(|number| Some((number, points.get(number)?)))
    else {
        return Ok(origin);
    };
    player.insert(LastSpawn(number))?;
    if let Some(Claims(claims)) =
        player.world().actor_mut(holder)?.get_mut().filter(|c: &&mut Claims| !c.0.contains(&number))
    {
        claims.push(number);
    }
    Ok((point.at, point.yaw))
}

pub(super) fn recall_saved(player: &mut ActorMut<'_>, _: &Kit) -> Result<(), Error> {
    let saved = player.get_mut::<Player>().and_then(|player| player.saved_spawn.take());
    saved.map_or(Ok(()), |number| player.insert(LastSpawn(number)))
}

fn best_point(
    player: ActorRef<'_>,
    points: &[SpawnPoint],
    Claims(claims): &Claims,
    roll: f64,
) -> Option<usize> {
    let pawns = living(player.world(), |_| true);
    let enemies = living(player.world(), |other| player.attitude_to(other) == Attitude::Enemy);
    let is_alone = enemies.is_empty();
    // With enemies about, any point that is neither claimed nor blocked will do, and distance decides.
    let rank = |number: usize| match (occupancy(&pawns, &points[number]), claims.contains(&number))
    {
        (occupancy, _) if is_alone => occupancy as u8,
        (Occupancy::Empty | Occupancy::Obstructed, false) => 0,
        (_, true) => 1,
        (Occupancy::Blocked, false) => 2,
    };
    let best = (0..points.len()).map(rank).min()?;
    let candidates = || (0..points.len()).filter(|&number| rank(number) == best);
    if is_alone {
        return candidates().nth((roll * candidates().count() as f64) as usize);
    }
    let nearest_enemy = |number: usize| distance_to_nearest(&enemies, &points[number]);
    candidates().max_by(|&a, &b| nearest_enemy(a).total_cmp(&nearest_enemy(b)))
}

/// Once a second, forgets the claims on points that have been vacated.
pub(super) fn release_claims(holder: &mut ActorMut<'_>, _: &Kit) -> Result<(), Error> {
    let actor = holder.read()?;
    let world = actor.world();
    let is_due = world.tick().is_multiple_of(world.tick_rate().per_second().into());
    let Some((state, Claims(claims))) =
        actor.get::<MatchState>().zip(actor.get()).filter(|_| is_due)
    else {
        return Ok(());
    };
    let (points, pawns) = (&world.content().get(state.map)?.spawns, living(world, |_| true));
    let is_occupied = |&number: &usize| {
        points.get(number).is_some_and(|p| occupancy(&pawns, p) != Occupancy::Empty)
    };
    let kept = Claims(claims.iter().copied().filter(is_occupied).collect());
    crate::rules::store(holder, kept)
}
