use glam::Vec3;
use smallvec::SmallVec;

use super::{Attitude, Hit};
use crate::content::{Keys, keywords};
use crate::tags::Condition;
use crate::{ActorId, ActorRef, View};

keywords! {
    /// Which actors a search, an aura or a projectile accepts.
    pub enum Side {
        /// Everyone but the owner.
        Others = "others",
        /// Everyone.
        Any = "any",
        /// Those on another team.
        Enemies = "enemies",
        /// Those on the owner's team, and the owner.
        Allies = "allies",
        /// Those on the owner's team, without the owner.
        OtherAllies = "other_allies",
    }
}

/// Bounds the traces for one line, whatever a game's `Space` answers.
const MOST_PASSED: usize = 256;

/// Which actors count as targets.
pub(crate) struct Filter {
    side: Side,
    tags: Condition,
}

impl Filter {
    pub(crate) fn read(keys: &mut Keys<'_, '_>, default: Side) -> Self {
        Self { side: keys.optional("side").unwrap_or(default), tags: keys.or_default("filter") }
    }

    pub(crate) fn accepts(&self, owner: ActorRef<'_>, body: ActorRef<'_>) -> bool {
        body.is_targetable() && self.matches(owner, body)
    }

    /// Whether it is of the right side and has the right tags.
    pub(crate) fn matches(&self, owner: ActorRef<'_>, body: ActorRef<'_>) -> bool {
        let other = body.owner_or_self();
        self.tags.allows(other.tags())
            && match self.side {
                Side::Others => other.id() != owner.id(),
                Side::Any => true,
                Side::Enemies => owner.attitude_to(other) == Attitude::Enemy,
                Side::Allies => owner.attitude_to(other) == Attitude::Ally,
                Side::OtherAllies => {
                    other.id() != owner.id() && owner.attitude_to(other) == Attitude::Ally
                }
            }
    }
}

/// The first scenery on the line, or the first body that `stops` it and is not in `ignore`.
pub(crate) fn trace(
    world: View<'_>,
    [from, to]: [Vec3; 2],
    ignore: &[ActorId],
    mut stops: impl FnMut(ActorRef<'_>) -> bool,
) -> Option<Hit> {
    let mut passed = SmallVec::<[ActorId; 16]>::from_slice(ignore);
    while passed.len() < MOST_PASSED {
        let hit = world.content.rules.space.trace(world, from, to, &passed)?;
        match hit.actor.and_then(|body| world.actor(body).ok()) {
            Some(body) if !stops(body) => passed.push(body.id()),
            _ => return Some(hit),
        }
    }
    None
}
