use glam::Vec3;

use super::Hit;
use crate::{ActorId, ActorRef, View};

/// How one actor stands towards another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Attitude {
    /// The same actor, or the same team.
    Ally,
    /// Different teams.
    Enemy,
    /// At least one has no team.
    Neutral,
}

/// The game's answers about where things are and who is on whose side. Metres, with Y up.
///
/// Answers must depend only on the world's state and on data that never changes, such as a map.
pub trait Space: Send + Sync + 'static {
    /// The first thing on the line from `from` to `to`, other than the bodies in `ignore`.
    fn trace(&self, world: View<'_>, from: Vec3, to: Vec3, ignore: &[ActorId]) -> Option<Hit>;

    /// Adds the bodies within `radius` of `center` to `found`, in any order.
    fn within(&self, world: View<'_>, center: Vec3, radius: f32, found: &mut Vec<ActorId>);

    /// Where a body is. The default is what [`set_position`](crate::ActorMut::set_position) stored.
    fn position(&self, body: ActorRef<'_>) -> Option<Vec3> {
        body.stored_position()
    }

    /// The direction that an actor aims in, of length 1, if the game keeps that itself. The default
    /// leaves it to [`Input::Aim`](crate::Input::Aim).
    #[expect(unused_variables, reason = "the name documents the default's argument")]
    fn aim(&self, actor: ActorRef<'_>) -> Option<Vec3> {
        None
    }

    /// How `actor` stands towards `other`. The default compares their teams.
    fn attitude(&self, actor: ActorRef<'_>, other: ActorRef<'_>) -> Attitude {
        match (actor.team(), other.team()) {
            _ if actor.id() == other.id() => Attitude::Ally,
            (Some(own), Some(theirs)) if own == theirs => Attitude::Ally,
            (Some(_), Some(_)) => Attitude::Enemy,
            _ => Attitude::Neutral,
        }
    }
}

/// The default [`Space`]: flat ground at height 0, on which each placed actor is a ball of radius
/// 0.5 m. Every query looks at every actor, so a large game should register its own.
#[derive(Clone, Copy, Debug, Default)]
#[expect(clippy::exhaustive_structs, reason = "it has no settings")]
pub struct OpenSpace;

const BODY_RADIUS: f32 = 0.5;

fn placed(world: View<'_>) -> impl Iterator<Item = (ActorId, Vec3)> {
    let actors = &world.rt.actors;
    actors.unordered().filter_map(|(id, slot)| Some((id, actors[slot].state.extras.position?)))
}

impl Space for OpenSpace {
    fn trace(&self, world: View<'_>, from: Vec3, to: Vec3, ignore: &[ActorId]) -> Option<Hit> {
        let (direction, length) = ((to - from).try_normalize()?, from.distance(to));
        let ground = (from.y >= 0.0 && direction.y < 0.0).then(|| (-from.y / direction.y, None));
        let bodies =
            placed(world).filter(|(id, _)| !ignore.contains(id)).filter_map(|(id, center)| {
                let along = (center - from).dot(direction);
                let miss_squared = (center - from).length_squared() - along * along;
                let half_chord = (BODY_RADIUS * BODY_RADIUS - miss_squared).sqrt();
                (along + half_chord >= 0.0)
                    .then(|| ((along - half_chord).max(0.0), Some((id, center))))
            });
        let id_of = |body: &Option<(ActorId, Vec3)>| body.map(|(id, _)| id);
        let (distance, body) = bodies
            .chain(ground)
            .filter(|(distance, _)| *distance <= length)
            .min_by(|a, b| a.0.total_cmp(&b.0).then(id_of(&a.1).cmp(&id_of(&b.1))))?;
        let point = from + direction * distance;
        let normal = body.map_or(Vec3::Y, |(_, center)| (point - center).normalize_or(-direction));
        Some(Hit::new(id_of(&body), point, normal))
    }

    fn within(&self, world: View<'_>, center: Vec3, radius: f32, found: &mut Vec<ActorId>) {
        let inside = placed(world).filter(|(_, position)| position.distance(center) <= radius);
        found.extend(inside.map(|(id, _)| id));
    }
}
