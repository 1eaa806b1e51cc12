//! Keeping `Transform`s and actors' places in step.

mod displacement;
mod drawing;
mod units;

use std::sync::Arc;

use bevy::ecs::world::DeferredWorld;
use bevy::prelude::*;
pub use displacement::Displacement;
use drawing::Track;
use prowess::host::HostKey;
use prowess::{ActorMut, ActorRef, ActorSnapshot, GameState, Role};
use units::{Pose, Transforms};

use crate::simulation::Turn;
use crate::tick::{Hook, Registered, Stale, declare, watch, watch_removal};
use crate::{Actor, Simulation};

/// Makes an actor's `Transform` its place, both ways, and draws it smoothly.
///
/// In a tick and in `FixedUpdate` the `Transform` is the true one. From `Update` on it lies between
/// the last two ticks, or for another's actor between two of the server's states. An actor that has a
/// place but no `Transform` gets one before [`ActorSpawned`](crate::events::ActorSpawned).
#[derive(Resource, Clone)]
#[must_use]
pub struct TransformBridge {
    /// `None` in three dimensions.
    pixels_per_metre: Option<f32>,
    tolerance: f32,
    snap_distance: f32,
    sources: Vec<Arc<dyn Source>>,
}

/// Registered state that says where an actor is.
trait Source: Send + Sync {
    fn of_actor(&self, actor: ActorRef<'_>) -> Option<Vec3>;
    #[cfg_attr(not(feature = "net"), expect(dead_code, reason = "only clients have samples"))]
    fn of_snapshot(&self, state: &ActorSnapshot) -> Option<Vec3>;
}

impl<T: GameState> Source for fn(&T) -> Vec3 {
    fn of_actor(&self, actor: ActorRef<'_>) -> Option<Vec3> {
        actor.get().map(self)
    }

    fn of_snapshot(&self, state: &ActorSnapshot) -> Option<Vec3> {
        state.get().map(self)
    }
}

/// In radians.
const ROTATION_TOLERANCE: f32 = 0.01;

const ROTATION: &str = "bevy.rotation";
/// Holds the rotation of a carried actor instead, since no difference in that calls for a replay.
const CARRIED: &str = "bevy.carried";
/// The Z that a flat game's actor starts with.
const LAYER: &str = "bevy.layer";

fn rotation_key() -> HostKey {
    HostKey::shown(ROTATION)
}

fn carried_key() -> HostKey {
    HostKey::shown(CARRIED)
}

fn rotation_in(state: impl Fn(HostKey) -> Option<Quat>) -> Quat {
    state(rotation_key()).or_else(|| state(carried_key())).unwrap_or_default()
}

fn layer_key() -> HostKey {
    HostKey::shown(LAYER)
}

impl TransformBridge {
    /// For a game whose units are metres, with Y up.
    pub fn new_3d() -> Self {
        Self { pixels_per_metre: None, tolerance: 0.01, snap_distance: 4.0, sources: Vec::new() }
    }

    /// For a game in the XY plane. Rules see that as the ground, with the screen's up as their -Z. A
    /// `Transform` has the Z that it was spawned with on every machine, and may change that as it likes.
    pub fn new_2d(pixels_per_metre: f32) -> Self {
        Self { pixels_per_metre: Some(pixels_per_metre), ..Self::new_3d() }
    }

    /// Sets how many metres a client may be from the server without a correction: 0.01 by default.
    pub fn with_tolerance(self, tolerance: f32) -> Self {
        Self { tolerance, ..self }
    }

    /// Sets the metres beyond which a step or a correction is drawn as a jump: 4 by default.
    pub fn with_snap_distance(self, snap_distance: f32) -> Self {
        Self { snap_distance, ..self }
    }

    /// Draws each actor that holds a `T` at the place in that, for a game that moves them in
    /// [registered systems](prowess::Registry::system). Their rotation is left alone, and nothing goes
    /// back to them. Of several types, the first that an actor holds counts.
    pub fn following<T: GameState>(mut self, place: fn(&T) -> Vec3) -> Self {
        self.sources.push(Arc::new(place));
        self
    }

    fn followed(&self, actor: ActorRef<'_>) -> Option<Vec3> {
        self.sources.iter().find_map(|source| source.of_actor(actor))
    }

    fn pose_of(&self, actor: ActorRef<'_>) -> Option<Pose> {
        let followed = self.followed(actor).map(|place| Pose { place, rotation: None });
        followed.or_else(|| {
            let place = actor.stored_position()?;
            Some(Pose { place, rotation: Some(rotation_in(|key| actor.host_state(key))) })
        })
    }

    /// Starts to follow the entity of a new actor, and gives what places that.
    pub(crate) fn start(
        ecs: &mut DeferredWorld,
        entity: Entity,
    ) -> Option<impl FnOnce(&mut ActorMut<'_>) -> Result<(), prowess::Error> + use<>> {
        let read =
            |entity| Some((*ecs.get::<Transform>(entity)?, ecs.get(entity).map(ChildOf::parent)));
        let place = ecs.get_resource::<Self>()?.read(entity, read)?.place;
        let is_flat = ecs.resource::<Self>().pixels_per_metre.is_some();
        let layer = Some(read(entity)?.0.translation.z).filter(|&z| is_flat && z != 0.0);
        // Any other rotation then counts as a change.
        let pose = Pose { place, rotation: Some(Quat::IDENTITY) };
        ecs.commands().entity(entity).try_insert(Track::new(pose, pose));
        Some(move |actor: &mut ActorMut<'_>| {
            actor.set_position(place).and(actor.set_host_state(layer_key(), layer.as_ref()))
        })
    }
}

impl Plugin for TransformBridge {
    fn build(&self, app: &mut App) {
        let mut registered = app.world_mut().get_resource_or_init::<Registered>();
        let is_close = |a: &Quat, b: &Quat| a.abs_diff_eq(*b, ROTATION_TOLERANCE / 2.0);
        registered.tolerate(|it| it.with_position(self.tolerance).with(rotation_key(), is_close));
        let any = |_: &Quat, _: &Quat| true;
        registered
            .tolerate(|it| it.with_any_position_under(carried_key()).with(carried_key(), any));
        app.insert_resource(self.clone())
            .add_observer(displacement::give_back)
            .add_observer(displacement::come_to_rest);
        crate::tick::remove_with_actor::<Track>(app);
        declare(app, |types| types.optional::<Quat>(ROTATION));
        declare(app, |types| types.optional::<Quat>(CARRIED));
        declare(app, |types| types.optional::<f32>(LAYER));
        // A child moves with its parent, and may move by losing it.
        watch::<Or<(Changed<Transform>, With<ChildOf>, Changed<Displacement>)>>(app);
        watch_removal::<ChildOf>(app);
        watch::<(With<Transform>, Without<Track>)>(app);
        watch_removal::<Transform>(app);
        watch_removal::<Displacement>(app);
        Hook::Save.add(app, (save, displacement::save).chain());
        Hook::Load.add(app, (displacement::load, load).chain());
        drawing::set_up(app);
    }
}

fn save(
    mut simulation: ResMut<Simulation>,
    stale: Res<Stale>,
    transforms: Transforms,
    mut bodies: Query<(Entity, Option<&mut Track>), With<Actor>>,
    mut has_complained: Local<bool>,
) {
    let (is_between_ticks, is_client) =
        (simulation.turn == Turn::Between, !simulation.is_authority());
    let mut bodies = bodies.iter_many_mut(stale.iter());
    while let Some((entity, track)) = bodies.fetch_next() {
        let Some(now) = transforms.read(entity) else { continue };
        if track.as_ref().is_some_and(|track| track.is_followed()) {
            continue;
        }
        let is_carried = transforms.is_carried(entity);
        let Ok(mut actor) = simulation.predicted_mut(entity) else {
            let is_placed_own =
                |it: ActorRef<'_>| it.role() == Role::Predicted && it.stored_position().is_some();
            let is_undone = !is_carried && simulation.actor(entity).is_ok_and(is_placed_own);
            let is_moved = track.is_some_and(|track| track.seen.place.distance(now.place) > 1e-3);
            if is_undone && is_moved && !std::mem::replace(&mut *has_complained, true) {
                warn!("a client moved entity {entity} outside `ProwessTick`, so that is undone");
            }
            continue;
        };
        let Ok((known, was_carried)) = actor
            .read()
            .map(|it| (transforms.bridge.pose_of(it), it.has_host_state(carried_key())))
        else {
            continue;
        };
        // Only the server places an actor or attaches it. A client may do either just for show.
        let is_unchanged = track.as_ref().is_some_and(|track| track.seen == now);
        if is_client && (known.is_none() || is_carried && !was_carried)
            || is_unchanged && is_carried == was_carried
        {
            continue;
        }
        // An entity that has just been bound to an actor goes to where that is.
        let (is_moved, is_turned) = match (&track, known) {
            (Some(track), _) => {
                (track.seen.place != now.place, track.seen.rotation != now.rotation)
            }
            (None, None) => (true, true),
            (None, Some(_)) => continue,
        };
        let place = is_moved.then(|| match track.as_ref().zip(known) {
            Some((track, known)) if is_between_ticks && !is_carried => {
                track.meant_place(now.place, known.place, transforms.bridge.snap_distance)
            }
            _ => now.place,
        });
        let moved = place.map_or(Ok(()), |place| actor.set_position(place));
        let turned = if is_turned || is_carried != was_carried {
            let own = now.rotation.filter(|&it| !is_carried && it != Quat::IDENTITY);
            let carried = now.rotation.filter(|_| is_carried);
            (actor.set_host_state(rotation_key(), own.as_ref()))
                .and(actor.set_host_state(carried_key(), carried.as_ref()))
        } else {
            Ok(())
        };
        if let Err(error) = moved.and(turned) {
            if !std::mem::replace(&mut *has_complained, true) {
                error!("the actor of entity {entity} cannot follow its `Transform`: {error}");
            }
        } else if let Some(mut track) = track {
            track.take_edit(now, place, is_turned, stale.is_drawn);
        }
    }
}

fn load(
    simulation: Res<Simulation>,
    stale: Res<Stale>,
    mut transforms: Transforms,
    mut actors: Query<(Entity, Option<&mut Track>), With<Actor>>,
    mut commands: Commands,
) {
    let mut actors = actors.iter_many_mut(stale.iter());
    while let Some((entity, track)) = actors.fetch_next() {
        let pose = simulation.actor(entity).ok().and_then(|actor| transforms.bridge.pose_of(actor));
        let Some(pose) = pose.filter(|_| track.is_none() || !transforms.is_carried(entity)) else {
            continue;
        };
        match (transforms.write(entity, pose), track) {
            (Some(seen), Some(mut track)) => track.load(pose, seen),
            (Some(seen), None) => _ = commands.entity(entity).insert(Track::new(pose, seen)),
            (None, _) => {
                let layer = simulation.actor(entity).ok().and_then(|it| it.host_state(layer_key()));
                let start = Transform::from_xyz(0.0, 0.0, layer.unwrap_or_default());
                let transform = transforms.bridge.placed(start, pose, None);
                let seen = transforms.bridge.pose_from(transform);
                commands.entity(entity).insert((transform, Track::new(pose, seen)));
            }
        }
    }
}

impl std::fmt::Debug for TransformBridge {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("TransformBridge").finish_non_exhaustive()
    }
}
