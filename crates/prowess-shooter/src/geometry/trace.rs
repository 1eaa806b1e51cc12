use prowess::{ActorRef, Hit, Vec3, View};
use smallvec::SmallVec;

use super::{Hitboxes, Impact, Probe, Scenery, scenery};
use crate::pawns::Pawn;

/// The scenery and the pawns at one moment, to shoot at.
pub struct Tracer<'w> {
    scenery: &'w dyn Scenery,
    pawns: SmallVec<[Hitboxes; 32]>,
}

impl<'w> Tracer<'w> {
    /// The world as `shooter`'s client saw it, without the shooter's own pawn.
    pub fn for_shooter(shooter: ActorRef<'w>) -> Self {
        let others = shooter
            .world()
            .with::<Pawn>()
            .filter(|(pawn, _)| Some(pawn.id()) != shooter.avatar() && pawn.is_targetable());
        let pawns = others.filter_map(|(pawn, _)| Hitboxes::seen_by(shooter, pawn)).collect();
        Self { scenery: scenery(shooter.world()), pawns }
    }

    /// The world as it is now, with the living pawns that `is_wanted` picks.
    pub fn now(world: View<'w>, is_wanted: impl Fn(ActorRef<'_>) -> bool) -> Self {
        let pawns = world.with::<Pawn>().filter(|(pawn, _)| is_wanted(*pawn));
        Self {
            scenery: scenery(world),
            pawns: pawns.filter_map(|(pawn, _)| Hitboxes::in_view(pawn)).collect(),
        }
    }

    /// The pawns that can be hit, in the order of their ids.
    pub fn pawns(&self) -> &[Hitboxes] {
        &self.pawns
    }

    /// Whether no scenery lies between two places.
    pub(crate) fn is_clear(&self, from: Vec3, to: Vec3) -> bool {
        self.scenery.trace(from, to).is_none()
    }

    /// The first pawn that `probe` touches, whatever scenery is in the way, and how far the probe
    /// has flown by then.
    pub fn first_pawn(
        &self,
        from: Vec3,
        direction: Vec3,
        range: f32,
        probe: Probe,
    ) -> Option<(f32, Hit)> {
        let hits = self.pawns.iter().filter_map(|pawn| pawn.cast(from, direction, range, probe));
        hits.min_by(|a, b| a.0.total_cmp(&b.0))
    }

    /// What a bullet hits: the first thing on its line or, if that is no pawn, a pawn that it
    /// passes within `radius` of with nothing in between.
    pub fn shoot(&self, from: Vec3, direction: Vec3, range: f32, radius: f32) -> Option<Hit> {
        let wall = self.scenery.trace(from, from + direction * range);
        let free_range = range * wall.map_or(1.0, |impact| impact.fraction);
        let along = |distance: f32| from + direction * distance;
        let near_miss = || {
            let (distance, hit) =
                self.first_pawn(from, direction, free_range, Probe::ball(radius))?;
            let wall_is_first =
                |wall: Impact| self.scenery.ball_touches(wall.part, radius, from, along(distance));
            (!wall.is_some_and(wall_is_first) && self.is_clear(along(distance), hit.point))
                .then_some(hit)
        };
        let on_wall = |wall: Impact| {
            let mut hit = Hit::new(None, along(free_range), wall.normal);
            hit.surface = wall.surface;
            hit
        };
        let direct = self.first_pawn(from, direction, free_range, Probe::LINE).map(|(_, hit)| hit);
        direct.or_else(|| (radius > 0.0).then(near_miss)?).or(wall.map(on_wall))
    }
}

impl std::fmt::Debug for Tracer<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Tracer").field("pawns", &self.pawns).finish_non_exhaustive()
    }
}
