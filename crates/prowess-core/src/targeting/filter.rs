use glam::Vec3;
use smallvec::SmallVec;

use super::{Attitude, Hit};
use crate::content::{Keys, keywords};
use crate::formula::{Inputs, Kind, Test};
use crate::{ActorId, ActorRef, Error, View};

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

impl Side {
    pub(crate) fn includes(self, owner: ActorRef<'_>, other: ActorRef<'_>) -> bool {
        match self {
            Self::Others => other.id() != owner.id(),
            Self::Any => true,
            Self::Enemies => owner.attitude_to(other) == Attitude::Enemy,
            Self::Allies => owner.attitude_to(other) == Attitude::Ally,
            Self::OtherAllies => {
                other.id() != owner.id() && owner.attitude_to(other) == Attitude::Ally
            }
        }
    }
}

/// Which actors count as targets.
pub(crate) struct Filter {
    side: Side,
    pub(super) test: Test,
}

impl Filter {
    pub(crate) fn read(keys: &mut Keys<'_, '_>, default: Side) -> Self {
        let side = keys.optional("side").unwrap_or(default);
        let test =
            keys.with("filter", |node, reader| reader.about_each(Kind::Actors, |it| it.read(node)));
        Self { side, test: test.unwrap_or_default() }
    }

    pub(crate) fn accepts(&self, inputs: &Inputs<'_>, body: ActorRef<'_>) -> Result<bool, Error> {
        Ok(body.is_targetable() && self.matches(inputs, body)?)
    }

    /// Whether it is on the right side of the holder of `inputs`, and passes the test.
    pub(crate) fn matches(&self, inputs: &Inputs<'_>, body: ActorRef<'_>) -> Result<bool, Error> {
        let other = body.owner_or_self();
        match &self.test.formula {
            _ if !self.side.includes(inputs.holder(), other) => Ok(false),
            _ if !super::may_find(inputs.holder(), other)? => Ok(false),
            None => Ok(self.test.tags.allows(other.tags())),
            Some(formula) => {
                inputs.with_element(&body.id().into(), |it| formula.holds(other.tags(), it))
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
        let hit = world.space().trace(world, from, to, &passed)?;
        match hit.actor.and_then(|body| world.actor(body).ok()) {
            Some(body) if !stops(body) => passed.push(body.id()),
            _ => return Some(hit),
        }
    }
    None
}

/// Whether no scenery lies between two places. Either may be on a surface, as where a shot lands is.
pub(crate) fn is_in_sight(world: View<'_>, from: Vec3, to: Vec3) -> bool {
    const CLEARANCE: f32 = 0.02;
    let inwards = (to - from).normalize_or_zero() * CLEARANCE;
    let is_between = |body: ActorRef<'_>| {
        body.is_obstacle() && body.position().is_none_or(|at| at != from && at != to)
    };
    from.distance(to) <= 2.0 * CLEARANCE
        || trace(world, [from + inwards, to - inwards], &[], is_between).is_none()
}
