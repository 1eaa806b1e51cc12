use std::num::NonZeroU32;

use glam::Vec3;

use super::Target;
use super::filter::{Filter, trace};
use crate::content::{Keys, keywords};
use crate::formula::{Expr, Inputs};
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
        /// Those of `Radius` that lie within `angle` around the aim.
        Cone = "cone",
        /// All the actors along the aim, up to `range` and in a band of `width`, nearest first.
        Beam = "beam",
    }
}

/// How far below the end of the aim the ground is looked for.
const GROUND_DEPTH: f32 = 1000.0;
/// Keeps rounding from losing what stands exactly on the edge of a cone or a beam.
const SLACK: f32 = 0.001;

/// A way to find targets.
pub(crate) struct Search {
    shape: Shape,
    range: Option<Expr>,
    /// Widens the place that was found into all the actors around it.
    area: Option<Expr>,
    /// A cone's angle in degrees, or a beam's width.
    spread: Option<Expr>,
    filter: Filter,
    most: Option<NonZeroU32>,
}

impl Search {
    pub(crate) fn read(keys: &mut Keys<'_, '_>, shape: Shape) -> Self {
        if shape != Shape::Chosen {
            keys.require("range");
        }
        if matches!(shape, Shape::Radius | Shape::Cone | Shape::Beam) {
            keys.forbid(&["area"], &format!("another `shape`: a {shape} is already an area"));
        }
        let angle = read_spread(keys, "angle", 360.0, Shape::Cone, shape);
        let width = read_spread(keys, "width", f64::INFINITY, Shape::Beam, shape);
        Self {
            shape,
            range: keys.optional("range"),
            area: keys.optional("area"),
            spread: angle.or(width),
            filter: Filter::read(keys),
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
            (Shape::Cone | Shape::Beam, Some((origin, range))) => {
                let spread = metres(&self.spread)?.unwrap_or_default();
                let reach = if self.shape == Shape::Cone {
                    range
                } else {
                    libm::hypotf(range, spread / 2.0)
                };
                gather(owner, origin, reach, nearby, found);
                let aim = owner.aim();
                found.retain(|target| {
                    let offset = place_of(target).filter(|_| target.actor() != owner.avatar());
                    offset.is_some_and(|place| self.spans(place - origin, aim, range, spread))
                });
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
        let accepts = |body| world.actor(body).is_ok_and(|body| self.filter.accepts(owner, body));
        found.retain(|target| target.actor().is_none_or(accepts));
        found.truncate(self.most.map_or(usize::MAX, |most| most.get() as usize));
        Ok(())
    }

    /// Whether a cone or a beam along `aim` holds the place at `offset` from its start.
    fn spans(&self, offset: Vec3, aim: Vec3, range: f32, spread: f32) -> bool {
        let along = offset.dot(aim);
        let aside = (offset - aim * along).length();
        if self.shape == Shape::Cone {
            libm::atan2f(aside, along).to_degrees() <= spread / 2.0 + SLACK
        } else {
            (-SLACK..=range + SLACK).contains(&along) && aside <= spread / 2.0 + SLACK
        }
    }

    fn aim(&self, owner: ActorRef<'_>, origin: Vec3, range: f32) -> Option<Target> {
        let (world, body) = (owner.view, owner.avatar()?);
        let far = origin + owner.aim() * range;
        let hit = trace(world, [origin, far], &[body], |body| body.is_targetable());
        if self.shape == Shape::Line {
            return Some(hit.map_or(Target::Point(far), Target::Hit));
        }
        // Starting a little above keeps a point that is already on the ground from missing it.
        let above = hit.map_or(far, |hit| hit.point) + Vec3::Y * 0.01;
        let ignore = hit.and_then(|hit| hit.actor).unwrap_or(body);
        let ground = trace(world, [above, above - Vec3::Y * GROUND_DEPTH], &[ignore], |body| {
            body.is_targetable()
        })?;
        Some(Target::Point(ground.point))
    }
}

/// Reads the key that only the shape `owner` has, and must have.
fn read_spread(
    keys: &mut Keys<'_, '_>,
    key: &'static str,
    most: f64,
    owner: Shape,
    shape: Shape,
) -> Option<Expr> {
    if shape == owner {
        keys.require(key);
    } else {
        keys.forbid(&[key], &format!("`shape = \"{owner}\"`"));
    }
    let spread: Expr = keys.optional(key)?;
    spread
        .constant()
        .is_none_or(|number| keys.check_range(key, number, 0.0..=most))
        .then_some(spread)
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
