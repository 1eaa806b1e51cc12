//! Lines through Godot's physics, which `physics_space.gd` casts.

use godot::prelude::*;
use prowess::{ActorId, ActorRef, Hit, OpenSpace, Space, Vec3, View};

use super::{Keys, bits_of};
use crate::units::Units;
use crate::value::{Value, Values};

/// In metres: how near a line an actor must be for its collider to be tried where rules see it.
const NEAR: f32 = 2.0;
/// In metres. An actor with no collider is a ball, as in the default space.
const BALL_RADIUS: f32 = 0.5;
/// The input that a `steered` dash follows.
const STEERING: &str = "move";

#[derive(Clone, Copy)]
pub(crate) struct PhysicsSpace {
    pub(crate) caster: InstanceId,
    pub(crate) units: Units,
}

impl PhysicsSpace {
    /// The caster answers with a share of the line and a normal, or with `false` for a miss.
    fn hit(&self, answer: &Variant, actor: Option<ActorId>, [from, to]: [Vec3; 2]) -> Option<Hit> {
        let answer = answer.try_to::<VarArray>().ok()?;
        let normal = self.units.to_metres(&answer.get(1)?).ok()?;
        let point = from.lerp(to, answer.get(0)?.try_to().ok()?);
        Some(Hit::new(actor, point, normal.normalize_or((from - to).normalize_or_zero())))
    }
}

fn hit_ball(id: ActorId, centre: Vec3, [from, to]: [Vec3; 2]) -> Option<Hit> {
    let way = (to - from).try_normalize()?;
    let along = (centre - from).dot(way);
    let half_chord =
        (BALL_RADIUS.powi(2) - (centre - from).reject_from_normalized(way).length_squared()).sqrt();
    let point = from + way * (along - half_chord).max(0.0);
    let is_hit = along + half_chord >= 0.0 && along - half_chord <= from.distance(to);
    is_hit.then(|| Hit::new(Some(id), point, (point - centre).normalize_or(-way)))
}

impl Space for PhysicsSpace {
    fn trace(&self, world: View<'_>, from: Vec3, to: Vec3, ignore: &[ActorId]) -> Option<Hit> {
        let way = (to - from).try_normalize()?;
        let mut caster = Gd::<Object>::try_from_instance_id(self.caster).ok()?;
        let mut cast =
            |method: &str, arguments: &[Variant]| caster.try_call(method, arguments).ok();
        let (line, [start, end]) = ([from, to], [from, to].map(|it| self.units.to_game(it)));
        let place_of = |id| world.actor(id).ok()?.position();

        // The line itself finds the colliders that reach further than `NEAR`.
        let crossed = VarArray::new();
        let wall = cast("cast_at_scenery", &[start.clone(), end.clone(), crossed.to_variant()])?;
        let mut near = Vec::new();
        OpenSpace.within(world, from.midpoint(to), from.distance(to) / 2.0 + NEAR, &mut near);
        near.retain(|&id| place_of(id).is_some_and(|it| (it - from).cross(way).length() <= NEAR));
        near.extend(crossed.iter_shared().filter_map(|it| super::id_of(it.try_to().ok()?).ok()));
        near.sort_unstable();
        near.dedup();

        // An actor's collider is where rules see it, which is in the past for a client's shot.
        let bodies = near.into_iter().filter(|id| !ignore.contains(id)).filter_map(|id| {
            let place = place_of(id)?;
            let arguments =
                [start.clone(), end.clone(), bits_of(id).to_variant(), self.units.to_game(place)];
            let answer = cast("cast_at_actor", &arguments)?;
            if answer.is_nil() {
                hit_ball(id, place, line)
            } else {
                self.hit(&answer, Some(id), line)
            }
        });
        let hits = self.hit(&wall, None, line).into_iter().chain(bodies);
        hits.min_by(|a, b| from.distance(a.point).total_cmp(&from.distance(b.point)))
    }

    fn within(&self, world: View<'_>, center: Vec3, radius: f32, found: &mut Vec<ActorId>) {
        let mut near = Vec::new();
        OpenSpace.within(world, center, radius, &mut near);
        if near.is_empty() {
            return;
        }
        let ids = PackedInt64Array::from_iter(near.into_iter().map(bits_of));
        let kept = Gd::<Object>::try_from_instance_id(self.caster).ok().and_then(|mut caster| {
            caster.try_call("keep_in_mask", &[ids.to_variant()]).ok()?.try_to().ok()
        });
        let kept: PackedInt64Array = kept.unwrap_or_default();
        found.extend(kept.as_slice().iter().filter_map(|&id| super::id_of(id).ok()));
    }

    fn has_gravity(&self, actor: ActorRef<'_>) -> bool {
        let origin = actor.host_state::<Values>(Keys::get().origin);
        origin.is_some_and(|origin| origin.contains_key("has_gravity"))
    }

    fn steering(&self, actor: ActorRef<'_>) -> Option<Vec3> {
        match *actor.host_input::<Values>(Keys::get().input)?.get(STEERING)? {
            Value::Vector2([x, z]) => Vec3::new(x, 0.0, z).try_normalize(),
            Value::Vector3(way) => Vec3::from(way).try_normalize(),
            _ => None,
        }
    }
}
