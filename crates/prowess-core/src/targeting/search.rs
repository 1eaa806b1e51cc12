use std::num::NonZeroU32;

use glam::Vec3;

use super::Target;
use super::filter::{Filter, Side, trace};
use crate::content::{Keys, keywords};
use crate::formula::{Expr, Inputs};
use crate::{ActorId, ActorRef, Error, View};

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

/// The bodies in the area of the last search, before its shape and filter had their say.
#[derive(Default)]
pub(crate) struct Nearby {
    pub(crate) bodies: Vec<ActorId>,
    /// With the squares of their distances.
    ranked: Vec<(f32, ActorId)>,
}

/// The sphere that holds a radius, cone or beam, with the numbers that shape it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Extent {
    pub(crate) center: Vec3,
    pub(crate) radius: f32,
    range: f32,
    spread: f32,
}

/// A way to find targets.
pub(crate) struct Search {
    shape: Shape,
    range: Option<Expr>,
    /// Widens the places that were found into all the actors around them.
    area: Option<Expr>,
    /// A cone's angle in degrees, or a beam's width.
    spread: Option<Expr>,
    /// It has an `area` and no `shape`, so it widens the run's targets and not the controller's choice.
    pub(crate) widens_targets: bool,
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
            widens_targets: keys.has("area") && !keys.has("shape"),
            filter: Filter::read(keys, Side::Others),
            most: keys.optional("most"),
        }
    }

    /// How many chosen targets it takes and from how far, where it says so.
    pub(crate) fn limits(&self, inputs: &Inputs<'_>) -> Result<(Option<u32>, Option<f32>), Error> {
        let most = self.most.filter(|_| self.area.is_none());
        Ok((most.map(NonZeroU32::get), metres(&self.range, inputs)?))
    }

    /// `None` if the owner has no position.
    pub(crate) fn extent(
        &self,
        owner: ActorRef<'_>,
        inputs: &Inputs<'_>,
    ) -> Result<Option<Extent>, Error> {
        let Some((range, center)) = metres(&self.range, inputs)?.zip(owner.position()) else {
            return Ok(None);
        };
        let spread = metres(&self.spread, inputs)?.unwrap_or_default();
        let is_beam = self.shape == Shape::Beam;
        let radius = if is_beam { libm::hypotf(range, spread / 2.0) } else { range };
        Ok(Some(Extent { center, radius, range, spread }))
    }

    pub(crate) fn takes_chosen(&self) -> bool {
        self.shape == Shape::Chosen
    }

    /// Replaces `found`. An owner with no position finds only what it has chosen, if that needs no range.
    pub(crate) fn run(
        &self,
        owner: ActorRef<'_>,
        inputs: &Inputs<'_>,
        chosen: &[Target],
        nearby: &mut Nearby,
        found: &mut Vec<Target>,
    ) -> Result<(), Error> {
        let (range, area) = (metres(&self.range, inputs)?, metres(&self.area, inputs)?);
        let (world, origin) = (owner.view, owner.position());
        let place_of = |target: &Target| target.place(world);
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
                widen(world, range, nearby, found);
            }
            (Shape::Cone | Shape::Beam, _) => {
                let Some(Extent { center, radius, range, spread }) = self.extent(owner, inputs)?
                else {
                    return Ok(());
                };
                found.push(Target::Point(center));
                widen(world, radius, nearby, found);
                let aim = owner.aim();
                found.retain(|target| {
                    let offset = place_of(target).filter(|_| target.actor() != owner.avatar());
                    offset.is_some_and(|place| self.spans(place - center, aim, range, spread))
                });
            }
            (Shape::Line | Shape::Ground, Some((origin, range))) => {
                found.extend(self.aim(owner, origin, range).filter(|end| end.validate().is_ok()));
            }
        }
        if let Some(radius) = area {
            widen(world, radius, nearby, found);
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
        let stops = |body: ActorRef<'_>| self.filter.accepts(owner, body);
        let hit = trace(world, [origin, far], &[body], stops);
        if self.shape == Shape::Line {
            return Some(hit.map_or(Target::Point(far), Target::Hit));
        }
        // Starting a little above keeps a point that is already on the ground from missing it.
        let above = hit.map_or(far, |hit| hit.point) + Vec3::Y * 0.01;
        let ignore = hit.and_then(|hit| hit.actor).unwrap_or(body);
        let ground = trace(world, [above, above - Vec3::Y * GROUND_DEPTH], &[ignore], stops)?;
        Some(Target::Point(ground.point))
    }
}

fn metres(length: &Option<Expr>, inputs: &Inputs<'_>) -> Result<Option<f32>, Error> {
    length.as_ref().map(|length| Ok(length.value(inputs)? as f32)).transpose()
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

/// Replaces `found` with the actors within `radius` of any of its places, nearest first.
fn widen(world: View<'_>, radius: f32, nearby: &mut Nearby, found: &mut Vec<Target>) {
    let Nearby { bodies, ranked } = nearby;
    let centers = || found.iter().filter_map(|target| target.place(world));
    bodies.clear();
    for center in centers() {
        world.content.rules.space.within(world, center, radius, bodies);
        if found.len() > 1 {
            bodies.sort_unstable();
            bodies.dedup();
        }
    }
    let with_distance = |&id: &ActorId| {
        let position = world.actor(id).ok().and_then(ActorRef::position);
        let to_each = centers().filter_map(|center| Some(position?.distance_squared(center)));
        (to_each.fold(f32::INFINITY, f32::min), id)
    };
    ranked.clear();
    ranked.extend(bodies.iter().map(with_distance));
    ranked.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
    ranked.dedup();
    found.clear();
    found.extend(ranked.iter().map(|&(_, id)| Target::Actor(id)));
}
