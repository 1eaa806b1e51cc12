use glam::Vec3;

use super::Hit;
use crate::{ActorId, ActorMut, ActorRef, Error, View};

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

    /// The direction that an actor's controller is walking it in, of length 1, for a `steered` dash.
    /// With none, as by default, that goes along the aim.
    #[expect(unused_variables, reason = "the name documents the default's argument")]
    fn steering(&self, actor: ActorRef<'_>) -> Option<Vec3> {
        None
    }

    /// Carries out one tick of a dash, push or pull: moves the actor's body `by` this much, and gives
    /// the scenery that stopped it, which ends the motion. A game with its own movement does it there.
    /// The default follows [`trace`](Self::trace), and sets the stored position.
    fn displace(&self, actor: &mut ActorMut<'_>, by: Vec3) -> Result<Option<Hit>, Error> {
        let Some(from) = actor.read()?.position() else { return Ok(None) };
        let (to, wall) = crate::motion::slide(actor.read()?, from, by);
        self.teleport(actor, to).and(Ok(wall))
    }

    /// Hears that a dash, push or pull has ended, and no other has replaced it, so that a body with momentum can be slowed to its
    /// [`end_speed`](crate::MotionSpec::end_speed).
    #[expect(unused_variables, reason = "the names document the default's arguments")]
    fn end_motion(&self, actor: &mut ActorMut<'_>, ended: crate::MotionSpec) -> Result<(), Error> {
        Ok(())
    }

    /// Whether it answers as [`OpenSpace`] does for this content. Then an aura searches only when
    /// something near it has changed, and a preview copies only the actors that it touches.
    fn is_open(&self, _content: &crate::Content) -> bool {
        false
    }

    /// Whether the game makes the actor's body fall. If not, as by default, a leap or a knock-up that
    /// ends early is put back down at once.
    #[expect(unused_variables, reason = "the name documents the default's argument")]
    fn has_gravity(&self, actor: ActorRef<'_>) -> bool {
        false
    }

    /// Puts the actor's body at `to`. The default sets the stored position.
    fn teleport(&self, actor: &mut ActorMut<'_>, to: Vec3) -> Result<(), Error> {
        let Some(body) = actor.read()?.avatar() else { return Ok(()) };
        actor.world().actor_mut(body)?.set_position(to)
    }

    /// Makes the actor face `direction`. The default is [`set_aim`](ActorMut::set_aim).
    fn turn(&self, actor: &mut ActorMut<'_>, direction: Vec3) -> Result<(), Error> {
        actor.set_aim(direction)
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
/// 0.5 m. A spatial index keeps each query to the actors nearby.
#[derive(Clone, Copy, Debug, Default)]
#[expect(clippy::exhaustive_structs, reason = "it has no settings")]
pub struct OpenSpace;

const BODY_RADIUS: f32 = 0.5;

/// The corners of a box that holds all within `radius` of the line, whatever the rounding.
pub(crate) fn box_around([from, to]: [Vec3; 2], radius: f32) -> [Vec3; 2] {
    let margin = radius * 1.001;
    [from.min(to) - margin, from.max(to) + margin]
}

impl Space for OpenSpace {
    fn is_open(&self, _: &crate::Content) -> bool {
        true
    }

    fn trace(&self, world: View<'_>, from: Vec3, to: Vec3, ignore: &[ActorId]) -> Option<Hit> {
        let (direction, length) = ((to - from).try_normalize()?, from.distance(to));
        let ground = (from.y >= 0.0 && direction.y < 0.0).then(|| (-from.y / direction.y, None));
        let id_of = |body: Option<(ActorId, Vec3)>| body.map(|(id, _)| id);
        let mut first = ground.filter(|&(distance, _)| distance <= length);
        world.for_each_seen_in(box_around([from, to], BODY_RADIUS), |id, center| {
            let along = (center - from).dot(direction);
            let miss_squared = (center - from).length_squared() - along * along;
            let half_chord = (BODY_RADIUS * BODY_RADIUS - miss_squared).sqrt();
            let distance = (along - half_chord).max(0.0);
            if along + half_chord >= 0.0
                && distance <= length
                && first.is_none_or(|(other, body)| (distance, Some(id)) < (other, id_of(body)))
                && !ignore.contains(&id)
            {
                first = Some((distance, Some((id, center))));
            }
        });
        let (distance, body) = first?;
        let point = from + direction * distance;
        let normal = body.map_or(Vec3::Y, |(_, center)| (point - center).normalize_or(-direction));
        Some(Hit::new(id_of(body), point, normal))
    }

    fn within(&self, world: View<'_>, center: Vec3, radius: f32, found: &mut Vec<ActorId>) {
        world.for_each_seen_in(box_around([center; 2], radius), |id, position| {
            found.extend((position.distance(center) <= radius).then_some(id));
        });
    }
}
