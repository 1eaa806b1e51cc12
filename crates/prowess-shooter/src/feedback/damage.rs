//! Numbers, sounds and directions, from the cue that each hit plays on its victim.

use prowess::*;

use super::{Frame, Signal};
use crate::Kit;
use crate::health::Elimination;
use crate::movement::{Angle, Controls, Pose};
use crate::pawns::pawn_of;

/// A damage number.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct NumberPop {
    /// Where the hit landed, or else where the victim stood.
    pub position: Vec3,
    /// The whole part of the damage, even if the victim had less health left.
    pub amount: u32,
    /// Whether it hit a weak spot.
    pub is_critical: bool,
    /// The tags of the attacker, its ability and the damage.
    pub source_tags: TagSet,
    /// The tags of the victim.
    pub target_tags: TagSet,
    /// When it appeared.
    pub shown_at: Time,
}

/// A sound for one player alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Sound {
    /// It hurt someone.
    Hit,
    /// It took the last of someone's health.
    Kill,
    /// It was hurt.
    Hurt,
}

pub(super) fn report(frame: Frame<'_>, kit: &Kit, player: ActorId, signals: &mut Vec<Signal>) {
    let is_hit = |cue: &&Cue| cue.kind == CueKind::Executed && cue.tag.matches(kit.damage_cue);
    let is_own = |cue: &Cue| cue.params.context.instigator == Some(player);
    let mut hits = frame.events.cues().iter().filter(is_hit);
    while let Some(cue) = hits.next() {
        if is_own(cue) {
            // The world shows the health after all of the frame's hits, of which only one killed.
            let is_last = !hits.clone().any(|later| later.actor == cue.actor && is_own(later));
            let is_kill = is_last && has_killed(frame, kit, player, cue.actor);
            signals.extend(pop(frame, kit, cue).map(Signal::Pop));
            signals.push(Signal::Sound(if is_kill { Sound::Kill } else { Sound::Hit }));
        }
        if cue.actor == player {
            signals.push(Signal::Sound(Sound::Hurt));
            signals.extend(bearing(frame.world, cue).map(Signal::DamageFrom));
        }
    }
}

fn has_killed(frame: Frame<'_>, kit: &Kit, player: ActorId, victim: ActorId) -> bool {
    let health = frame.world.actor(victim).ok().and_then(|victim| victim.attribute(kit.health));
    let mut eliminations = frame.events.messages().iter().filter_map(Message::body::<Elimination>);
    match eliminations.find(|elimination| elimination.victim == victim) {
        Some(elimination) => elimination.instigator == Some(player),
        None => health.is_some_and(|health| health <= 0.0),
    }
}

fn feet(world: View<'_>, player: ActorId) -> Option<Vec3> {
    Some(pawn_of(world.actor(player).ok()?)?.get::<Pose>()?.position())
}

fn pop(frame: Frame<'_>, kit: &Kit, Cue { actor, params, .. }: &Cue) -> Option<NumberPop> {
    let surface = params.context.hit.and_then(|hit| hit.surface);
    Some(NumberPop {
        position: params.location.or_else(|| feet(frame.world, *actor))?,
        amount: params.magnitude as u32,
        is_critical: surface.is_some_and(|surface| surface.matches(kit.weak_spot)),
        source_tags: params.source_tags.clone(),
        target_tags: params.target_tags.clone(),
        shown_at: frame.now,
    })
}

/// Towards where the shot or the blast came from, or else towards the attacker.
fn bearing(world: View<'_>, cue: &Cue) -> Option<Angle> {
    let context = &cue.params.context;
    let source = context.origin.or_else(|| feet(world, context.instigator?))?;
    let direction = (source - feet(world, cue.actor)?).with_y(0.0).try_normalize()?;
    let view = world.actor(cue.actor).ok()?.get::<Controls>()?.yaw();
    Some(view.to(Angle::yaw_of(direction)))
}
