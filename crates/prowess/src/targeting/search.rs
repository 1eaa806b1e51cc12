use std::num::NonZeroU32;

use glam::Vec3;

use super::{Attitude, Target};
use crate::content::{Keys, keywords};
use crate::formula::{Expr, Inputs};
use crate::tags::Condition;
use crate::{ActorId, ActorRef, Error};

keywords! {
    /// How a `target` step finds its targets.
    pub enum Shape {
        /// What the controller has chosen, within `range`. If it has chosen nothing, a step that
        /// does not wait for confirmation takes what the ability is aimed at.
        Chosen = "chosen",
        /// The first thing along the aim, or else the point at `range`.
        Line = "line",
        /// The point on the ground below where `Line` ends, for an area or a placed actor.
        Ground = "ground",
        /// The actors within `range` of the owner, nearest first.
        Radius = "radius",
    }

    /// Which actors a `target` step accepts.
    pub enum Side {
        /// Everyone but the owner.
        Others = "others",
        /// Everyone.
        Any = "any",
        /// Those on another team.
        Enemies = "enemies",
        /// Those on the owner's team, and the owner.
        Allies = "allies",
    }
}

/// How far below the end of the aim the ground is looked for.
const GROUND_DEPTH: f32 = 1000.0;

/// A way to find targets.
pub(crate) struct Search {
    shape: Shape,
    range: Option<Expr>,
    /// Widens the place that was found into all the actors around it.
    area: Option<Expr>,
    side: Side,
    filter: Condition,
    most: Option<NonZeroU32>,
}

impl Search {
    pub(crate) fn read(keys: &mut Keys<'_, '_>, shape: Shape) -> Self {
        if shape != Shape::Chosen {
            keys.require("range");
        }
        if shape == Shape::Radius {
            keys.forbid(&["area"], "another `shape`: a radius is already an area");
        }
        Self {
            shape,
            range: keys.optional("range"),
            area: keys.optional("area"),
            side: keys.or_default("side"),
            filter: keys.or_default("filter"),
            most: keys.optional("most"),
        }
    }

    /// Replaces `found`. An owner with no position finds only what it has chosen, if that needs no range.
    pub(crate) fn run(
        &self,
        owner: ActorRef<'_>,
        inputs: &impl Inputs,
        chosen: &[Target],
        nearby: &mut Vec<ActorId>,
        found: &mut Vec<Target>,
    ) -> Result<(), Error> {
        let metres = |length: &Option<Expr>| {
            let length = length.as_ref().map(|length| length.value(inputs).ok_or(Error::NotFinite));
            length.transpose().map(|length| length.map(|metres| metres as f32))
        };
        let (range, mut area) = (metres(&self.range)?, metres(&self.area)?);
        let (world, origin) = (owner.view, owner.position());
        let place_of = |target: &Target| {
            target.point().or_else(|| world.actor(target.actor()?).ok()?.position())
        };
        found.clear();
        match (self.shape, origin.zip(range)) {
            (Shape::Chosen, _) => {
                let is_in_range = |target: &&Target| {
                    let distance = origin.zip(place_of(target)).map(|(from, to)| from.distance(to));
                    range.is_none_or(|range| distance.is_some_and(|distance| distance <= range))
                };
                found.extend(chosen.iter().filter(is_in_range).cloned());
            }
            (_, None) => {}
            (Shape::Radius, Some((origin, range))) => {
                found.push(Target::Point(origin));
                area = Some(range);
            }
            (Shape::Line | Shape::Ground, Some((origin, range))) => {
                found.extend(self.aim(owner, origin, range).filter(|end| end.validate().is_ok()));
            }
        }
        if let Some(radius) = area {
            let center = found.first().and_then(place_of);
            found.clear();
            center.into_iter().for_each(|center| gather(owner, center, radius, nearby, found));
        }
        found.retain(|target| target.actor().is_none_or(|actor| self.accepts(owner, actor)));
        found.truncate(self.most.map_or(usize::MAX, |most| most.get() as usize));
        Ok(())
    }

    fn aim(&self, owner: ActorRef<'_>, origin: Vec3, range: f32) -> Option<Target> {
        let (world, body) = (owner.view, owner.avatar()?);
        let space = &world.content.rules.space;
        let far = origin + owner.aim() * range;
        let hit = space.trace(world, origin, far, &[body]);
        if self.shape == Shape::Line {
            return Some(hit.map_or(Target::Point(far), Target::Hit));
        }
        // Starting a little above keeps a point that is already on the ground from missing it.
        let above = hit.map_or(far, |hit| hit.point) + Vec3::Y * 0.01;
        let ignore = hit.and_then(|hit| hit.actor).unwrap_or(body);
        let ground = space.trace(world, above, above - Vec3::Y * GROUND_DEPTH, &[ignore])?;
        Some(Target::Point(ground.point))
    }

    fn accepts(&self, owner: ActorRef<'_>, body: ActorId) -> bool {
        let Ok(other) = owner.view.actor(body).map(ActorRef::system) else { return false };
        let attitude = || owner.view.content.rules.space.attitude(owner, other);
        self.filter.allows(other.tags())
            && match self.side {
                Side::Others => other.id() != owner.id(),
                Side::Any => true,
                Side::Enemies => attitude() == Attitude::Enemy,
                Side::Allies => attitude() == Attitude::Ally,
            }
    }
}

fn gather(
    owner: ActorRef<'_>,
    center: Vec3,
    radius: f32,
    nearby: &mut Vec<ActorId>,
    found: &mut Vec<Target>,
) {
    let world = owner.view;
    nearby.clear();
    world.content.rules.space.within(world, center, radius, nearby);
    let distance = |&id: &ActorId| {
        let position = world.actor(id).ok().and_then(ActorRef::position);
        position.map_or(f32::INFINITY, |position| position.distance_squared(center))
    };
    nearby.sort_unstable_by(|a, b| distance(a).total_cmp(&distance(b)).then(a.cmp(b)));
    nearby.dedup();
    found.extend(nearby.iter().copied().map(Target::Actor));
}
