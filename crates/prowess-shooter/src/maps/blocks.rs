use glam::Vec3A;
use parry3d::bounding_volume::Aabb;
use parry3d::math::{Pose, Vector};
use parry3d::query::{Ray, RayCast, ShapeCastOptions, cast_shapes};
use parry3d::shape::{Ball, ConvexPolyhedron};
use prowess::{Tag, Vec3};

use super::broad_phase::BroadPhase;
use super::{Block, Impact, Scenery, from_parry, to_parry};

/// The gap that a sliding box keeps, so that rounding never puts it inside what it rests on.
const SKIN: f32 = 0.002;

struct Solid {
    min: Vec3A,
    max: Vec3A,
    /// Outward normals, with their distances from the origin.
    planes: Vec<(Vec3, f32)>,
    hull: Option<ConvexPolyhedron>,
    is_ramp: bool,
    surface: Option<Tag>,
}

impl Solid {
    fn new(&Block { min, max, rises, surface }: &Block) -> Self {
        let sides = Vec3::AXES
            .into_iter()
            .flat_map(|axis| [(axis, axis.dot(max)), (-axis, -axis.dot(min))]);
        let mut planes = Vec::from_iter(sides);
        let size = max - min;
        planes.extend(rises.map(|slope| {
            let uphill = slope.uphill();
            let normal = (Vec3::Y * uphill.abs().dot(size) - uphill * size.y).normalize_or(Vec3::Y);
            (normal, normal.dot(min + size / 2.0))
        }));
        let corner =
            |bits: u8| min + size * Vec3::from([1, 2, 4].map(|bit| f32::from(bits & bit != 0)));
        let is_inside = |point: &Vec3| {
            planes.iter().all(|(normal, distance)| normal.dot(*point) <= distance + SKIN)
        };
        let corners = Vec::from_iter((0..8).map(corner).filter(is_inside).map(to_parry));
        Self {
            min: min.into(),
            max: max.into(),
            hull: ConvexPolyhedron::from_convex_hull(&corners),
            planes,
            is_ramp: rises.is_some(),
            surface,
        }
    }

    /// Whether the line from `from` along `way` passes through it. `inverse` is the reciprocal of `way`.
    #[inline]
    fn crosses(&self, from: Vec3A, way: Vec3A, inverse: Vec3A) -> bool {
        let (a, b) = ((self.min - from) * inverse, (self.max - from) * inverse);
        let (entry, exit) = (a.min(b).max_element().max(0.0), a.max(b).min_element().min(1.0));
        // A ramp's slope is its last plane.
        let is_under = |&(normal, distance): &(Vec3, f32)| {
            [entry, exit].iter().any(|&at| normal.dot((from + way * at).into()) < distance)
        };
        entry < exit && (!self.is_ramp || self.planes.last().is_some_and(is_under))
    }

    /// The planes, pushed out so that a box touches the solid when its centre touches them.
    fn grown(&self, half_size: Vec3) -> impl Iterator<Item = (Vec3, f32)> {
        self.planes
            .iter()
            .map(move |&(normal, distance)| (normal, distance + normal.abs().dot(half_size)))
    }

    /// A box that starts inside is not stopped, so that it can get out.
    fn slide(&self, half_size: Vec3, from: Vec3, to: Vec3) -> Option<(f32, Vec3)> {
        let (mut entry, mut exit) = (None::<(f32, Vec3)>, 1.0f32);
        for (normal, distance) in self.grown(half_size) {
            let (before, after) = (normal.dot(from) - distance, normal.dot(to) - distance);
            if before > 0.0 && after >= before.min(SKIN) - SKIN / 100.0 && after > 0.0 {
                return None;
            } else if before > 0.0 {
                let fraction = (before - SKIN) / (before - after);
                entry =
                    entry.filter(|(latest, _)| *latest >= fraction).or(Some((fraction, normal)));
            } else if after > 0.0 {
                exit = exit.min(before / (before - after));
            }
        }
        entry
            .filter(|(fraction, _)| *fraction < exit)
            .map(|(fraction, normal)| (fraction.max(0.0), normal))
    }

    fn trace(&self, ray: &Ray, most: f32) -> Option<(f32, Vec3)> {
        let bounds = Aabb::new(to_parry(self.min.into()), to_parry(self.max.into()));
        let mut hit = bounds.cast_local_ray_and_get_normal(ray, most, true)?;
        if self.is_ramp {
            hit = self.hull.as_ref()?.cast_local_ray_and_get_normal(ray, most, true)?;
        }
        Some((hit.time_of_impact, from_parry(hit.normal)))
    }
}

/// The stock [`Scenery`]: a map's blocks, traced with `parry3d`.
///
/// Boxes are slid against the blocks' own planes instead, since exact normals keep a pawn from
/// creeping on a ramp or catching on a seam.
pub struct BlockScenery {
    solids: Vec<Solid>,
    broad_phase: BroadPhase,
}

impl BlockScenery {
    /// Scenery made of `blocks`, whose positions are its parts.
    pub fn new(blocks: &[Block]) -> Self {
        Self {
            solids: blocks.iter().map(Solid::new).collect(),
            broad_phase: BroadPhase::new(blocks),
        }
    }

    fn first(
        &self,
        reach: Vec3,
        from: Vec3,
        to: Vec3,
        cast: impl Fn(&Solid, f32) -> Option<(f32, Vec3)>,
    ) -> Option<Impact> {
        let (min, max) = (from.min(to) - reach, from.max(to) + reach);
        let mut first = None::<Impact>;
        self.broad_phase.find([min, max], |part| {
            let solid = &self.solids[part as usize];
            let overlaps = solid.min.cmple(max.into()).all() && solid.max.cmpge(min.into()).all();
            let found = overlaps.then(|| cast(solid, first.map_or(1.0, |it| it.fraction)))?;
            if let Some((fraction, normal)) =
                found.filter(|(at, _)| first.is_none_or(|first| *at < first.fraction))
            {
                first =
                    Some(Impact { surface: solid.surface, ..Impact::new(fraction, normal, part) });
            }
            None::<()>
        });
        first
    }
}

impl Scenery for BlockScenery {
    fn trace(&self, from: Vec3, to: Vec3) -> Option<Impact> {
        let ray = Ray::new(to_parry(from), to_parry(to - from));
        self.first(Vec3::ZERO, from, to, |solid, most| solid.trace(&ray, most))
    }

    fn blocker(&self, from: Vec3, to: Vec3, likely: Option<u32>) -> Option<u32> {
        let (start, way) = (Vec3A::from(from), Vec3A::from(to - from));
        let inverse = way.recip().max(Vec3A::splat(-f32::MAX)).min(Vec3A::splat(f32::MAX));
        let crossed = |part: u32| {
            self.solids.get(part as usize)?.crosses(start, way, inverse).then_some(part)
        };
        likely
            .and_then(crossed)
            .or_else(|| self.broad_phase.find([from.min(to), from.max(to)], crossed))
    }

    fn ball_touches(&self, part: u32, radius: f32, from: Vec3, to: Vec3) -> bool {
        let Some(hull) = self.solids.get(part as usize).and_then(|solid| solid.hull.as_ref())
        else {
            return false;
        };
        let (start, options) = (
            Pose::from_translation(to_parry(from)),
            ShapeCastOptions::with_max_time_of_impact(1.0),
        );
        let cast = cast_shapes(
            &start,
            to_parry(to - from),
            &Ball::new(radius),
            &Pose::IDENTITY,
            Vector::ZERO,
            hull,
            options,
        );
        matches!(cast, Ok(Some(_)))
    }

    fn slide(&self, half_size: Vec3, from: Vec3, to: Vec3) -> Option<Impact> {
        self.first(half_size + SKIN, from, to, |solid, _| solid.slide(half_size, from, to))
    }

    fn fits(&self, half_size: Vec3, center: Vec3) -> bool {
        let overlaps = |solid: &Solid| {
            solid.grown(half_size).all(|(normal, distance)| normal.dot(center) < distance)
        };
        !self.solids.iter().any(overlaps)
    }
}

impl std::fmt::Debug for BlockScenery {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("BlockScenery").finish_non_exhaustive()
    }
}
