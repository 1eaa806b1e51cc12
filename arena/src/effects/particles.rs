//! Small meshes that fly, shrink and go. They fade by size, so they all share two materials.

use std::f32::consts::PI;

use bevy::prelude::*;

use crate::Stage;

pub fn plugin(app: &mut App) {
    // After all that emits them, so that none is drawn before it has its size.
    app.add_systems(Update, advance.after(Stage::Camera));
}

#[derive(Clone, Copy)]
pub enum Fade {
    Shrink,
    /// Keeps its length along Z.
    Thin,
    /// Swells quickly, and then shrinks.
    Puff,
    /// Grows wider as it grows flatter.
    Spread,
    /// Keeps its size until the last moment.
    Linger,
}

impl Fade {
    fn scale(self, progress: f32) -> Vec3 {
        let left = 1.0 - progress;
        match self {
            Self::Shrink => Vec3::splat(left),
            Self::Thin => vec3(left, left, 1.0),
            Self::Puff => Vec3::splat(((0.15 + 0.85 * progress.sqrt()) * PI).sin()),
            Self::Spread => Vec3::splat(1.0 - 0.8 * left.powi(3)).with_y(left),
            Self::Linger => Vec3::splat((left * 20.0).min(1.0)),
        }
    }
}

#[derive(Component, Clone, Copy)]
pub struct Particle {
    fade: Fade,
    size: Vec3,
    seconds: f32,
    age: f32,
    velocity: Vec3,
    gravity: f32,
}

impl Particle {
    pub fn new(fade: Fade, size: Vec3, seconds: f32) -> Self {
        Self { fade, size, seconds, age: 0.0, velocity: Vec3::ZERO, gravity: 0.0 }
    }

    pub fn flying(self, velocity: Vec3, gravity: f32) -> Self {
        Self { velocity, gravity, ..self }
    }
}

fn advance(
    mut commands: Commands,
    mut particles: Query<(Entity, &mut Particle, &mut Transform, Option<&mut PointLight>)>,
    time: Res<Time>,
) {
    for (entity, mut particle, mut transform, light) in &mut particles {
        // However slow the frame, each is seen once.
        let seconds = if particle.is_added() { 0.0 } else { time.delta_secs() };
        let (age, left) = (particle.age + seconds, particle.seconds - particle.age);
        if age >= particle.seconds {
            commands.entity(entity).try_despawn();
            continue;
        }
        particle.age = age;
        particle.velocity.y -= particle.gravity * seconds;
        transform.translation += particle.velocity * seconds;
        transform.scale = particle.size * particle.fade.scale(age / particle.seconds);
        if let Some(mut light) = light {
            light.intensity *= 1.0 - seconds / left;
        }
    }
}
