//! A late afternoon: the sun, and the sky that fills in its shadows.

use bevy::light::{CascadeShadowConfigBuilder, NotShadowCaster};
use bevy::prelude::*;

use crate::args::Quality;
use crate::art::palette::{HORIZON, ZENITH, brightened};
use crate::art::{Materials, Shape};

const TOWARDS_SUN: Vec3 = vec3(-0.42, 0.72, 0.55);
const RADIUS: f32 = 600.0;

pub fn plugin(app: &mut App) {
    let color = Color::srgb(0.84, 0.89, 1.0);
    app.insert_resource(GlobalAmbientLight { color, brightness: 1150.0, ..default() })
        .insert_resource(ClearColor(HORIZON))
        .add_systems(Startup, spawn);
}

fn spawn(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    materials: Res<Materials>,
    quality: Res<Quality>,
) {
    let cascades = CascadeShadowConfigBuilder {
        num_cascades: 2,
        first_cascade_far_bound: 16.0,
        maximum_distance: 75.0,
        ..default()
    };
    commands.spawn((
        DirectionalLight {
            color: Color::srgb(1.0, 0.89, 0.72),
            illuminance: 4800.0,
            shadow_maps_enabled: *quality == Quality::High,
            ..default()
        },
        cascades.build(),
        Transform::default().looking_to(-TOWARDS_SUN, Vec3::Y),
    ));

    let dome = Shape::new().ball(Vec3::ZERO, RADIUS, 24, HORIZON).inside_out();
    let dome = dome
        .painted(|at, low| low.mix(&ZENITH.into(), (at.y / RADIUS * 2.2).clamp(0.0, 1.0).sqrt()));
    let sun = TOWARDS_SUN.normalize() * RADIUS * 0.9;
    let sky = meshes.add(dome.ball(sun, 16.0, 12, brightened(HORIZON, 12.0)));
    commands.spawn(materials.glowing(&sky));
    commands.spawn((materials.solid(&meshes.add(skyline())), NotShadowCaster));
}

/// Far towers, which give a sense of direction over the walls.
fn skyline() -> Shape {
    let mut rng = fastrand::Rng::with_seed(7);
    (0..44_u8).fold(Shape::new(), |shape, tower| {
        let place = Vec2::from_angle(f32::from(tower) / 7.0) * (130.0 + 70.0 * rng.f32());
        let (width, height) = (12.0 + 12.0 * rng.f32(), 24.0 + 46.0 * rng.f32().powi(2));
        let colour = Color::srgb(0.36, 0.42, 0.54);
        shape.block([place.x, 0.0, place.y], [width, 2.0 * height, width], colour).block(
            [place.x, height, place.y],
            [width * 0.5, width * 0.6, width * 0.5],
            colour,
        )
    })
}
