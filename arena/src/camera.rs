//! The camera: over the shoulder, closer while aiming, and drawn back from the body after a death.

use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::ecs::system::SystemParam;
use bevy::post_process::bloom::Bloom;
use bevy::prelude::*;
use bevy_prowess::prelude::*;
use prowess::ActorId;
use prowess_shooter::geometry::{Scenery, scenery};
use prowess_shooter::health::Elimination;
use prowess_shooter::movement::{Angle, Pose};
use prowess_shooter::pawns::{Body, pawn_of};
use prowess_shooter::weapons::shoulder;

use crate::Stage;
use crate::approach;
use crate::args::Quality;
use crate::art::palette::HORIZON;
use crate::character::{Figure, HEIGHT};
use crate::controls::Look;
use crate::session::Game;

/// From top to bottom, in degrees: at ease, and aiming.
const FIELD_OF_VIEW: [f32; 2] = [62.0, 44.0];
/// The share of its distance that the camera keeps while aiming.
const AIMED_DISTANCE: f32 = 0.62;
/// From the camera to a pawn's spine. Any closer, and the pawn would fill the screen.
const TOO_CLOSE: f32 = 0.85;

pub fn plugin(app: &mut App) {
    app.init_resource::<Shake>()
        .init_resource::<Killer>()
        .add_observer(note_killer)
        .add_systems(Startup, spawn)
        .add_systems(Update, (follow, shake, clear_view).chain().in_set(Stage::Camera));
}

/// From 0 to 1. It dies down by itself.
#[derive(Resource, Default)]
pub struct Shake(pub f32);

/// Who last eliminated the local player, unless it did so itself.
#[derive(Resource, Default)]
pub struct Killer(pub Option<ActorId>);

#[derive(Component)]
struct Rig {
    steady: Transform,
    pawn: Option<ActorId>,
    eye_height: f32,
    distance: f32,
    aim: f32,
}

fn spawn(mut commands: Commands, quality: Res<Quality>) {
    let steady = Transform::from_xyz(-24.0, 16.0, 18.0).looking_at(Vec3::ZERO, Vec3::Y);
    let mut camera = commands.spawn((
        Camera3d::default(),
        Projection::Perspective(PerspectiveProjection { near: 0.05, ..default() }),
        Tonemapping::KhronosPbrNeutral,
        DistanceFog {
            color: HORIZON,
            falloff: FogFalloff::Linear { start: 30.0, end: 480.0 },
            ..default()
        },
        Rig { steady, pawn: None, eye_height: 0.0, distance: 0.0, aim: 0.0 },
    ));
    match *quality {
        Quality::High => camera.insert(Bloom { intensity: 0.1, ..Bloom::NATURAL }),
        Quality::Low => camera.insert(Msaa::Off),
    };
}

fn note_killer(sent: On<MessageSent>, game: Game, mut killer: ResMut<Killer>) {
    if let Some(news) = sent.message.body::<Elimination>().filter(|news| game.is_me(news.victim)) {
        killer.0 = news.instigator.filter(|&id| id != news.victim);
    }
}

/// How far the camera can go from `pivot` along `way` and stay clear of the map.
fn room(scenery: &dyn Scenery, pivot: Vec3, way: Vec3, wanted: f32) -> f32 {
    const MARGIN: f32 = 0.25;
    let wall = scenery.trace(pivot, pivot + way * (wanted + MARGIN));
    wall.map_or(wanted, |wall| (wall.fraction * (wanted + MARGIN) - MARGIN).max(0.0))
}

fn follow(
    game: Game,
    look: Res<Look>,
    killer: Res<Killer>,
    time: Res<Time<Real>>,
    mut rig: Single<&mut Rig>,
    bodies: Query<&Transform>,
) {
    let Some((me, pawn)) = game.me().and_then(|me| Some((me, pawn_of(me.player)?))) else { return };
    let killer = killer.0.and_then(|id| game.entity(game.world().actor(id).ok()?.avatar()?));
    let killer = killer.and_then(|entity| Some(bodies.get(entity).ok()?.translation));
    let drawn = game.entity(pawn.id()).and_then(|entity| bodies.get(entity).ok());
    let (Some(place), Some(body), Some(pose)) = (drawn, Body::of(pawn), pawn.get::<Pose>()) else {
        return;
    };
    let (scenery, feet) = (scenery(game.world()), place.translation);
    let is_new = rig.pawn.replace(pawn.id()) != Some(pawn.id());
    let ease = |rate| if is_new { 1.0 } else { approach(rate, time.delta_secs()) };
    rig.aim =
        rig.aim.lerp(f32::from(me.is_alive() && me.player.has_tag(me.kit.aiming)), ease(14.0));

    if me.has_tag("Camera.Death") || !me.is_alive() {
        // It looks over the body at the killer.
        let pivot = feet + Vec3::Y;
        let yaw = Angle::yaw_of(killer.map_or(*rig.steady.forward(), |killer| killer - feet));
        let way = (Vec3::Y * 0.45 - yaw.forward()).normalize();
        let goal = Transform::from_translation(pivot + way * room(scenery, pivot, way, 4.5));
        let goal = goal.looking_at(pivot + yaw.forward() * 1.5, Vec3::Y);
        let offset = rig.steady.translation.lerp(goal.translation, ease(3.0)) - pivot;
        let way = offset.normalize_or(way);
        rig.steady.translation = pivot + way * room(scenery, pivot, way, offset.length());
        let forward = rig.steady.rotation.slerp(goal.rotation, ease(3.0)) * Vec3::NEG_Z;
        rig.steady.look_to(forward, Vec3::Y);
        return;
    }
    let controls = look.controls();
    rig.eye_height =
        rig.eye_height.lerp(body.height(pose.is_crouched()) - body.head_radius, ease(16.0));
    let pivot = shoulder(scenery, body, feet + Vec3::Y * rig.eye_height, controls);
    let wanted = body.camera_offset.z * 1.0.lerp(AIMED_DISTANCE, rig.aim);
    // A wall pushes it in at once, and it eases back out.
    let free = room(scenery, pivot, -controls.aim(), wanted);
    rig.distance = rig.distance.lerp(free, ease(12.0)).min(free);
    rig.steady = Transform::from_translation(pivot - controls.aim() * rig.distance)
        .looking_to(controls.aim(), Vec3::Y);
}

/// Pawns walk through the camera, and a wall can push it into the player's own.
fn clear_view(rig: Single<&Rig>, mut pawns: Query<(&Transform, &mut Visibility), With<Figure>>) {
    for (place, mut visibility) in &mut pawns {
        let offset = rig.steady.translation - place.translation;
        let spine = Vec3::Y * offset.y.clamp(0.0, HEIGHT * place.scale.y);
        let is_in_the_way = offset.distance(spine) < TOO_CLOSE;
        visibility.set_if_neq(if is_in_the_way {
            Visibility::Hidden
        } else {
            Visibility::Inherited
        });
    }
}

/// It rolls and slides but does not turn, so that the reticle stays true.
fn shake(
    camera: Single<(&Rig, &mut Transform, &mut Projection)>,
    mut shake: ResMut<Shake>,
    time: Res<Time<Real>>,
) {
    let (rig, mut transform, mut projection) = camera.into_inner();
    let wobble = |rate: f32| (time.elapsed_secs_wrapped() * rate).sin() * shake.0;
    let jolt = Transform::from_xyz(wobble(61.0) * 0.05, wobble(47.0) * 0.05, shake.0 * 0.12);
    *transform = rig.steady * jolt.with_rotation(Quat::from_rotation_z(wobble(37.0) * 0.03));
    shake.0 *= 1.0 - approach(9.0, time.delta_secs());
    if let Projection::Perspective(lens) = &mut *projection {
        lens.fov = FIELD_OF_VIEW[0].lerp(FIELD_OF_VIEW[1], rig.aim).to_radians();
    }
}

/// From the world to the HUD.
#[derive(SystemParam)]
pub struct Screen<'w, 's> {
    camera: Query<'w, 's, (&'static Camera, &'static Transform, &'static Projection)>,
    scale: Res<'w, UiScale>,
}

impl Screen<'_, '_> {
    pub fn place(&self, point: Vec3) -> Option<Vec2> {
        let (camera, &transform, _) = self.camera.single().ok()?;
        Some(camera.world_to_viewport(&transform.into(), point).ok()? / self.scale.0)
    }

    pub fn eye(&self) -> Option<Vec3> {
        Some(self.camera.single().ok()?.1.translation)
    }

    /// From top to bottom, in radians.
    pub fn field_of_view(&self) -> Option<f32> {
        match self.camera.single().ok()?.2 {
            Projection::Perspective(lens) => Some(lens.fov),
            _ => None,
        }
    }
}
