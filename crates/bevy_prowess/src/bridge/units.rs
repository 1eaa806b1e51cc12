//! Between a `Transform`, which may be flat or have a parent, and a place in the rules' world.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::TransformBridge;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Pose {
    /// In metres.
    pub(super) place: Vec3,
    /// `None` for an actor that is only followed.
    pub(super) rotation: Option<Quat>,
}

impl Pose {
    /// Across more than `snap_distance`, it jumps to `to`.
    pub(super) fn blend(self, to: Self, fraction: f32, snap_distance: f32) -> Self {
        if self == to || self.place.distance(to.place) > snap_distance {
            return to;
        }
        let rotation = self.rotation.zip(to.rotation).map(|(from, to)| from.slerp(to, fraction));
        Self { place: self.place.lerp(to.place, fraction), rotation }
    }
}

/// An entity's own `Transform`, and its parent.
type Link = Option<(Transform, Option<Entity>)>;

/// `GlobalTransform` would be a frame old, and a server may not propagate it at all.
fn in_world(entity: Entity, link: impl Fn(Entity) -> Link) -> Option<Transform> {
    let (mut transform, mut parent) = link(entity)?;
    while let Some((outer, next)) = parent.and_then(&link) {
        (transform, parent) = (outer * transform, next);
    }
    Some(transform)
}

impl TransformBridge {
    /// A point or a direction of the game's, as rules see it.
    pub fn to_metres(&self, own: Vec3) -> Vec3 {
        self.pixels_per_metre.map_or(own, |scale| Vec3::new(own.x, 0.0, -own.y) / scale)
    }

    /// A point or a direction of the rules', in the game's units.
    pub fn to_game(&self, metres: Vec3) -> Vec3 {
        self.pixels_per_metre.map_or(metres, |scale| Vec3::new(metres.x, -metres.z, 0.0) * scale)
    }

    pub(super) fn pose_from(&self, in_world: Transform) -> Pose {
        Pose { place: self.to_metres(in_world.translation), rotation: Some(in_world.rotation) }
    }

    pub(super) fn read(&self, entity: Entity, link: impl Fn(Entity) -> Link) -> Option<Pose> {
        in_world(entity, link).map(|transform| self.pose_from(transform))
    }

    pub(super) fn placed(
        &self,
        own: Transform,
        pose: Pose,
        parent: Option<Transform>,
    ) -> Transform {
        let (mut translation, mut rotation) = (self.to_game(pose.place), pose.rotation);
        if let Some(parent) = parent {
            translation = parent.compute_affine().inverse().transform_point3(translation);
            rotation = rotation.map(|rotation| parent.rotation.inverse() * rotation);
        }
        if self.pixels_per_metre.is_some() {
            translation.z = own.translation.z;
        }
        Transform { translation, rotation: rotation.unwrap_or(own.rotation), ..own }
    }
}

#[derive(SystemParam)]
pub(super) struct Transforms<'w, 's> {
    pub(super) bridge: Res<'w, TransformBridge>,
    all: Query<'w, 's, (&'static mut Transform, Option<&'static ChildOf>)>,
    family: Query<'w, 's, &'static ChildOf>,
    actors: Query<'w, 's, (), With<crate::Actor>>,
}

impl Transforms<'_, '_> {
    fn link(&self, entity: Entity) -> Link {
        self.all.get(entity).ok().map(|(own, parent)| (*own, parent.map(ChildOf::parent)))
    }

    pub(super) fn read(&self, entity: Entity) -> Option<Pose> {
        self.bridge.read(entity, |entity| self.link(entity))
    }

    /// Whether it hangs below another actor. Its place then only follows its `Transform`.
    pub(super) fn is_carried(&self, entity: Entity) -> bool {
        self.family.iter_ancestors(entity).any(|above| self.actors.contains(above))
    }

    /// Returns what [`read`](Self::read) now gives, which rounding may make a little different.
    pub(super) fn write(&mut self, entity: Entity, pose: Pose) -> Option<Pose> {
        let (own, parent) = self.link(entity)?;
        let parent = parent.and_then(|parent| in_world(parent, |entity| self.link(entity)));
        self.all.get_mut(entity).ok()?.0.set_if_neq(self.bridge.placed(own, pose, parent));
        self.read(entity)
    }
}
