//! A copy of avian's colliders, for rules to trace against.

use std::collections::BTreeMap;
use std::sync::Arc;

use avian3d::parry::partitioning::{Bvh, BvhBuildStrategy};
use avian3d::parry::{bounding_volume::Aabb, query::Ray};
use avian3d::prelude::*;
use bevy::ecs::query::QueryData;
use bevy::prelude::*;
use bevy_prowess::Simulation;
use bevy_prowess::prowess::{
    ActorId, ActorMut, ActorRef, Attitude, Error, Hit, MotionSpec, Space, View,
};

use crate::ProwessAvianPlugin;

struct Shape {
    collider: Collider,
    /// For an actor's, from that actor's place.
    position: Vec3,
    rotation: Quat,
}

impl Shape {
    /// The distance and the normal.
    fn cast(&self, origin: Vec3, ray: Ray3d, most: f32) -> Option<(f32, Vec3)> {
        let (position, from) = (origin + self.position, ray.origin);
        self.collider.cast_ray(position, self.rotation, from, *ray.direction, most, true)
    }

    fn bounds(&self) -> Aabb {
        let ColliderAabb { min, max } = self.collider.aabb(self.position, self.rotation);
        Aabb::new(min, max)
    }
}

/// Colliders of no actor's.
#[derive(Default)]
pub(crate) struct Scenery {
    shapes: Vec<Shape>,
    index: Bvh,
}

impl Scenery {
    fn new(shapes: Vec<Shape>) -> Self {
        let bounds = Vec::from_iter(shapes.iter().map(Shape::bounds));
        Self { shapes, index: Bvh::from_leaves(BvhBuildStrategy::default(), &bounds) }
    }

    fn cast(&self, ray: Ray3d, most: f32) -> Option<(f32, Vec3)> {
        let cast = |at: u32, most| self.shapes[at as usize].cast(Vec3::ZERO, ray, most);
        let line = Ray::new(ray.origin, *ray.direction);
        let (first, _) = self.index.cast_ray(&line, most, |at, most| Some(cast(at, most)?.0))?;
        cast(first, most)
    }
}

pub(crate) struct Colliders {
    /// It is indexed anew only when it changes.
    fixed: Arc<Scenery>,
    moving: Scenery,
    bodies: BTreeMap<ActorId, Vec<Shape>>,
    /// How far any actor's collider reaches from its place.
    reach: f32,
    has_gravity: bool,
    /// The content's, which answers all but `trace`.
    registered: Arc<dyn Space>,
}

#[derive(QueryData)]
pub(crate) struct Source {
    entity: Entity,
    collider: Ref<'static, Collider>,
    position: Ref<'static, Position>,
    rotation: Ref<'static, Rotation>,
    layers: Option<Ref<'static, CollisionLayers>>,
    of: Option<&'static ColliderOf>,
    is_sensor: Has<Sensor>,
}

impl SourceItem<'_, '_> {
    fn shape(&self, origin: Vec3) -> Shape {
        Shape {
            collider: Collider::clone(&self.collider),
            position: self.position.0 - origin,
            rotation: self.rotation.0,
        }
    }

    fn is_changed(&self) -> bool {
        self.collider.is_changed() || self.position.is_changed() || self.rotation.is_changed()
    }
}

pub(crate) fn copy_colliders(
    (simulation, settings): (Res<Simulation>, Res<ProwessAvianPlugin>),
    sources: Query<Source, Without<ColliderDisabled>>,
    rigid_bodies: Query<(&RigidBody, &Position)>,
    mut fixed: Local<(Vec<Entity>, Arc<Scenery>)>,
) -> Option<Colliders> {
    let (mut bodies, mut moving, mut still) =
        (BTreeMap::<_, Vec<_>>::new(), Vec::new(), Vec::new());
    for source in &sources {
        let layers = source.layers.as_deref().copied().unwrap_or_default();
        // Avian has yet to place a new collider.
        if layers.memberships & settings.layers == LayerMask::NONE
            || *source.position == Position::PLACEHOLDER
        {
            continue;
        }
        let owner = source.of.map_or(source.entity, |of| of.body);
        let rigid_body = rigid_bodies.get(owner).ok();
        if let Some(actor) = simulation.id(owner) {
            let origin = rigid_body.map_or(source.position.0, |(_, position)| position.0);
            bodies.entry(actor).or_default().push(source.shape(origin));
        } else if source.is_sensor {
            continue;
        } else if rigid_body.is_some_and(|(kind, _)| !kind.is_static()) {
            moving.push(source.shape(Vec3::ZERO));
        } else {
            still.push(source);
        }
    }
    let entities = || still.iter().map(|source| source.entity);
    if entities().ne(fixed.0.iter().copied()) || still.iter().any(SourceItem::is_changed) {
        let shapes = still.iter().map(|source| source.shape(Vec3::ZERO)).collect();
        *fixed = (entities().collect(), Arc::new(Scenery::new(shapes)));
    }
    let corners =
        bodies.values().flatten().map(Shape::bounds).map(|it| it.mins.abs().max(it.maxs.abs()));
    let reach = corners.map(Vec3::length).fold(0.0, f32::max);
    let (moving, registered) = (Scenery::new(moving), simulation.content().space().clone());
    let has_gravity = settings.has_gravity;
    Some(Colliders { fixed: fixed.1.clone(), moving, bodies, reach, has_gravity, registered })
}

impl Space for Colliders {
    fn trace(&self, world: View<'_>, from: Vec3, to: Vec3, ignore: &[ActorId]) -> Option<Hit> {
        let (direction, length) = Dir3::new_and_length(to - from).ok()?;
        let (ray, mut near) = (Ray3d::new(from, direction), Vec::new());
        self.within(world, from.midpoint(to), length / 2.0 + self.reach, &mut near);
        // An actor's colliders are where rules see it, which is in the past for a client's shot.
        let bodies = near.into_iter().filter(|id| !ignore.contains(id)).filter_map(|id| {
            let (shapes, place) = (self.bodies.get(&id)?, world.actor(id).ok()?.position()?);
            Some(
                shapes
                    .iter()
                    .filter_map(move |shape| Some((shape.cast(place, ray, length)?, Some(id)))),
            )
        });
        let scenery =
            [&*self.fixed, &self.moving].map(|part| Some((part.cast(ray, length)?, None)));
        let hits = scenery.into_iter().flatten().chain(bodies.flatten());
        let ((distance, normal), actor) =
            hits.min_by(|a, b| a.0.0.total_cmp(&b.0.0).then(a.1.cmp(&b.1)))?;
        Some(Hit::new(actor, ray.get_point(distance), normal.normalize_or(-*direction)))
    }

    fn within(&self, world: View<'_>, center: Vec3, radius: f32, found: &mut Vec<ActorId>) {
        self.registered.within(world, center, radius, found);
    }

    fn position(&self, body: ActorRef<'_>) -> Option<Vec3> {
        self.registered.position(body)
    }

    fn aim(&self, actor: ActorRef<'_>) -> Option<Vec3> {
        self.registered.aim(actor)
    }

    fn steering(&self, actor: ActorRef<'_>) -> Option<Vec3> {
        self.registered.steering(actor)
    }

    fn displace(&self, actor: &mut ActorMut<'_>, by: Vec3) -> Result<Option<Hit>, Error> {
        self.registered.displace(actor, by)
    }

    fn end_motion(&self, actor: &mut ActorMut<'_>, ended: MotionSpec) -> Result<(), Error> {
        self.registered.end_motion(actor, ended)
    }

    fn has_gravity(&self, actor: ActorRef<'_>) -> bool {
        self.has_gravity || self.registered.has_gravity(actor)
    }

    fn teleport(&self, actor: &mut ActorMut<'_>, to: Vec3) -> Result<(), Error> {
        self.registered.teleport(actor, to)
    }

    fn turn(&self, actor: &mut ActorMut<'_>, direction: Vec3) -> Result<(), Error> {
        self.registered.turn(actor, direction)
    }

    fn attitude(&self, actor: ActorRef<'_>, other: ActorRef<'_>) -> Attitude {
        self.registered.attitude(actor, other)
    }
}
