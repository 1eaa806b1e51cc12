use parry3d::query::{PointQuery, Ray, RayCast};
use parry3d::shape::{Ball, Capsule};
use prowess::{ActorId, ActorRef, Hit, Tag, Vec3};
use prowess_net::Interpolate;

use crate::Kit;
use crate::maps::{from_parry, to_parry};
use crate::movement::Pose;
use crate::pawns::{Body, Life, Pawn};

/// What is swept at pawns: a line, a ball or an upright capsule.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Probe {
    radius: f32,
    half_height: f32,
}

impl Probe {
    /// With no size.
    pub const LINE: Self = Self::ball(0.0);

    /// A ball.
    pub const fn ball(radius: f32) -> Self {
        Self::capsule(radius, 0.0)
    }

    /// All that is within `radius` of an upright line, which reaches `half_height` up and down.
    pub const fn capsule(radius: f32, half_height: f32) -> Self {
        Self { radius, half_height }
    }
}

/// Where a living pawn can be hit: a ball for the head, on a capsule for the rest.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hitboxes {
    /// The pawn.
    pub pawn: ActorId,
    /// The bottom of the capsule.
    pub feet: Vec3,
    /// The centre of the head.
    pub head: Vec3,
    /// The centre of the capsule.
    pub chest: Vec3,
    head_radius: f32,
    radius: f32,
    surfaces: [Option<Tag>; 2],
}

fn seen_pose(viewer: ActorRef<'_>, pawn: ActorRef<'_>) -> Option<Pose> {
    let now = *pawn
        .get::<Pose>()
        .filter(|_| pawn.get::<Pawn>().is_some_and(|p| p.life == Life::Alive))?;
    let limit = Kit::of(viewer.world().content()).ok()?.rewind_limit;
    let Some(sample) = prowess_net::rewind::seen_by(viewer, pawn.id(), limit) else {
        return Some(now);
    };
    let seen = sample.from.get::<Pose>()?.interpolate(sample.to.get()?, sample.fraction);
    (seen.is_continuous_with(now) && !sample.is_early).then_some(seen)
}

impl Hitboxes {
    /// A pawn's hitboxes as `viewer`'s client saw them, or as they are now if `viewer` has no client.
    ///
    /// It is `None` for a pawn that is not alive now, or that has appeared or teleported since the view time:
    /// rewinding never crosses a death or a teleport.
    pub fn seen_by(viewer: ActorRef<'_>, pawn: ActorRef<'_>) -> Option<Self> {
        Self::in_pose(pawn, seen_pose(viewer, pawn)?)
    }

    /// A living pawn's hitboxes as they are now.
    pub fn of(pawn: ActorRef<'_>) -> Option<Self> {
        Self::in_pose(
            pawn,
            *pawn.get().filter(|_| pawn.get::<Pawn>().is_some_and(|p| p.life == Life::Alive))?,
        )
    }

    /// As the client saw them whose search or projectile is asking, or else as they are now.
    pub(super) fn in_view(pawn: ActorRef<'_>) -> Option<Self> {
        pawn.world().viewer().map_or_else(|| Self::of(pawn), |viewer| Self::seen_by(viewer, pawn))
    }

    fn in_pose(pawn: ActorRef<'_>, pose: Pose) -> Option<Self> {
        let body = Body::of(pawn)?;
        let (feet, neck) =
            (pose.position(), body.height(pose.is_crouched()) - 2.0 * body.head_radius);
        Some(Self {
            pawn: pawn.id(),
            feet,
            head: feet + Vec3::Y * (neck + body.head_radius),
            chest: feet + Vec3::Y * neck / 2.0,
            head_radius: body.head_radius,
            radius: body.radius.min(neck / 2.0),
            surfaces: [body.head_surface, body.surface],
        })
    }

    /// Where a `probe` that flies from `from` along `direction` first touches them, and how far it
    /// has flown by then. `direction` has a length of 1.
    pub fn cast(
        &self,
        from: Vec3,
        direction: Vec3,
        range: f32,
        probe: Probe,
    ) -> Option<(f32, Hit)> {
        let Probe { radius, half_height } = probe;
        let reach = self.head.y + self.head_radius - self.chest.y + radius + half_height;
        let closest = (self.chest - from).dot(direction);
        if (from + direction * closest.min(range).max(0.0)).distance(self.chest) > reach
            || range < 0.0
            || range.is_nan()
        {
            return None;
        }
        // Starting near the pawn, in its own frame, keeps a long shot as precise as a short one.
        let skipped = (closest - reach).max(0.0);
        let start = from + direction * skipped;
        let ray = |center: Vec3| Ray::new(to_parry(start - center), to_parry(direction));
        // A line meets a shape that is grown by the probe where the probe would meet the shape.
        let (ball, capsule) = (
            Ball::new(self.head_radius + radius),
            Capsule::new_y(half_height, self.head_radius + radius),
        );
        let head: &dyn RayCast = if half_height > 0.0 { &capsule } else { &ball };
        let torso = self.torso(probe);
        let hits = [
            head.cast_local_ray_and_get_normal(&ray(self.head), range - skipped, true),
            torso.cast_local_ray_and_get_normal(&ray(self.chest), range - skipped, true),
        ];
        let hits =
            hits.into_iter().zip(self.surfaces).filter_map(|(hit, surface)| Some((hit?, surface)));
        let (first, surface) =
            hits.min_by(|a, b| a.0.time_of_impact.total_cmp(&b.0.time_of_impact))?;
        let (distance, normal) =
            (skipped + first.time_of_impact, from_parry(first.normal).normalize_or_zero());
        let center = from + direction * distance;
        // A ball that starts in contact has no normal, and its centre may be on the far side of a
        // wall.
        let is_flying_ball = distance > 0.0 && half_height == 0.0;
        let point = if is_flying_ball { center - normal * radius } else { self.nearest_to(center) };
        let mut hit = Hit::new(Some(self.pawn), point, normal);
        hit.surface = surface;
        Some((distance, hit))
    }

    fn torso(&self, margin: Probe) -> Capsule {
        let half_height = self.chest.y - self.feet.y - self.radius;
        Capsule::new_y(half_height + margin.half_height, self.radius + margin.radius)
    }

    fn nearest_to(&self, place: Vec3) -> Vec3 {
        let on_head = self.head + (place - self.head).clamp_length_max(self.head_radius);
        let projected =
            self.torso(Probe::LINE).project_local_point(to_parry(place - self.chest), true);
        let on_torso = self.chest + from_parry(projected.point);
        if on_head.distance(place) < on_torso.distance(place) { on_head } else { on_torso }
    }
}
