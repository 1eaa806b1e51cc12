//! Angles, and the searches that formulas and projectiles make.

use std::cell::Cell;

use glam::Vec3;

use super::search::widen;
use super::target::{Hit, Target};
use super::{Nearby, trace};
use crate::formula::{Item, Items};
use crate::{ActorId, ActorRef, View};

/// `direction`, turned to the left around Y.
pub(crate) fn turned(direction: Vec3, degrees: f32) -> Vec3 {
    let (sin, cos) = libm::sincosf(degrees.to_radians());
    Vec3::new(
        direction.x * cos + direction.z * sin,
        direction.y,
        direction.z * cos - direction.x * sin,
    )
}

/// From 0 to 180. It is 0 if either has no length.
pub(crate) fn degrees_between(a: Vec3, b: Vec3) -> f32 {
    libm::atan2f(a.cross(b).length(), a.dot(b)).to_degrees()
}

/// `velocity`, turned by at most `degrees` towards `way`.
pub(crate) fn turned_towards(velocity: Vec3, way: Vec3, degrees: f32) -> Vec3 {
    let Some(ahead) = velocity.try_normalize() else { return velocity };
    // Straight behind has no side of its own.
    let aside = way.reject_from_normalized(ahead).normalize_or(turned(ahead, 90.0));
    let (sin, cos) = libm::sincosf(degrees_between(ahead, way).min(degrees.max(0.0)).to_radians());
    (ahead * cos + aside * sin).normalize_or(ahead) * velocity.length()
}

thread_local! {
    /// Formulas only read the world, so they cannot borrow its scratch buffers.
    static SPARE: Cell<(Nearby, Vec<Target>)> = Cell::default();
}

/// The targetable actors within `radius` of any of `places`, nearest first.
pub(crate) fn within(world: View<'_>, places: &[Item], radius: f32) -> Items {
    let (mut nearby, mut found) = SPARE.take();
    found.clear();
    found.extend(places.iter().filter_map(Item::target).cloned());
    widen(world, radius, &mut nearby, &mut found);
    let items = found.drain(..).map(Item::Target);
    let items =
        items.filter(|item| item.actor(world).is_some_and(ActorRef::is_targetable)).collect();
    SPARE.set((nearby, found));
    items
}

/// Like [`trace`], but a body whose centre is within `radius` of the line counts too.
pub(crate) fn sweep(
    world: View<'_>,
    [from, to]: [Vec3; 2],
    radius: f32,
    ignore: &[ActorId],
    mut stops: impl FnMut(ActorRef<'_>) -> bool,
) -> Option<Hit> {
    let mut first = trace(world, [from, to], ignore, &mut stops);
    let Some(direction) = (to - from).try_normalize().filter(|_| radius > 0.0) else {
        return first;
    };
    let (length, middle) = (from.distance(to), [Item::Target(Target::Point(from.midpoint(to)))]);
    for id in within(world, &middle, length / 2.0 + radius).targets().filter_map(|it| it.actor()) {
        let Some((body, center)) = world.actor(id).ok().and_then(|it| Some((it, it.position()?)))
        else {
            continue;
        };
        let along = (center - from).dot(direction);
        let half_chord =
            (radius * radius - (center - from).length_squared() + along * along).sqrt();
        let distance = (along - half_chord).max(0.0);
        let is_nearer = first.map_or(distance <= length, |hit| distance < from.distance(hit.point));
        if along + half_chord >= 0.0 && is_nearer && !ignore.contains(&id) && stops(body) {
            let point = from + direction * distance;
            first = Some(Hit::new(Some(id), point, (point - center).normalize_or(-direction)));
        }
    }
    first
}
