//! The recipes for flashes, tracers, sparks, marks and explosions.

use std::collections::HashMap;
use std::f32::consts::TAU;

use bevy::ecs::system::SystemParam;
use bevy::light::NotShadowCaster;
use bevy::prelude::*;

use super::particles::{Fade, Particle};
use crate::art::palette::{AMBER, CHARCOAL, FLAME, SAND, brightened};
use crate::art::{Materials, Shape};

/// How long a mark stays. It bounds how many there are.
const DECAL_SECONDS: f32 = 12.0;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Form {
    Shard,
    Ball,
    Ring,
    /// Lies in the XY plane, facing negative Z.
    Star,
}

impl Form {
    /// About 1 across.
    fn shape(self, colour: Color) -> Shape {
        let shape = Shape::new();
        match self {
            Self::Shard => shape.block(Vec3::ZERO, Vec3::ONE, colour),
            Self::Ball => shape.ball(Vec3::ZERO, 0.5, 6, colour),
            Self::Ring => shape.ring(Vec3::ZERO, [0.485, 0.5], 0.02, colour),
            Self::Star => (0..14_u8).fold(shape, |shape, point| {
                let tip = |point: u8| {
                    let radius = [0.5, 0.24, 0.4, 0.28][usize::from(point % 14 % 4)];
                    (Vec2::from_angle(f32::from(point) * TAU / 14.0) * radius).extend(0.0)
                };
                let corners = [Vec3::ZERO, tip(point), tip(point + 1)];
                shape.face(&corners, Vec3::Z, colour).face(&corners, Vec3::NEG_Z, colour)
            }),
        }
    }
}

/// A mesh for each form and colour that has been needed.
#[derive(Resource, Default)]
pub struct Stock(HashMap<(Form, [u32; 4]), Handle<Mesh>>);

#[derive(SystemParam)]
pub struct Emitter<'w, 's> {
    commands: Commands<'w, 's>,
    materials: Res<'w, Materials>,
    meshes: ResMut<'w, Assets<Mesh>>,
    stock: ResMut<'w, Stock>,
}

fn between(low: f32, high: f32) -> f32 {
    low.lerp(high, fastrand::f32())
}

fn any_direction() -> Vec3 {
    Vec3::from_array(std::array::from_fn(|_| between(-1.0, 1.0))).normalize_or(Vec3::Y)
}

fn facing(at: Vec3, direction: Vec3) -> Transform {
    Transform::from_translation(at).looking_to(direction, any_direction())
}

impl Emitter<'_, '_> {
    fn mesh(&mut self, form: Form, colour: Color) -> Handle<Mesh> {
        let key = (form, colour.to_linear().to_f32_array().map(f32::to_bits));
        self.stock.0.entry(key).or_insert_with(|| self.meshes.add(form.shape(colour))).clone()
    }

    fn glow(&mut self, form: Form, colour: Color, place: Transform, particle: Particle) {
        let mesh = self.mesh(form, brightened(colour, 6.0));
        self.commands.spawn((self.materials.glowing(&mesh), place, particle));
    }

    fn matter(&mut self, form: Form, colour: Color, place: Transform, particle: Particle) {
        let mesh = self.mesh(form, colour);
        self.commands.spawn((self.materials.solid(&mesh), NotShadowCaster, place, particle));
    }

    fn light(&mut self, at: Vec3, intensity: f32, range: f32, seconds: f32) {
        let light = PointLight { color: FLAME.mix(&AMBER, 0.6), intensity, range, ..default() };
        let life = Particle::new(Fade::Linger, Vec3::ONE, seconds);
        self.commands.spawn((light, Transform::from_translation(at), life));
    }

    pub fn muzzle_flash(&mut self, at: Vec3, direction: Vec3, size: f32, carried: Vec3) {
        let brief = |size| Particle::new(Fade::Shrink, size, 0.07).flying(carried, 0.0);
        let flame = brightened(FLAME.mix(&AMBER, 0.5), 0.35);
        self.glow(Form::Star, flame, facing(at, direction), brief(Vec3::splat(size)));
        let tongue = facing(at + direction * size * 0.5, direction);
        self.glow(Form::Ball, AMBER, tongue, brief(vec3(0.3, 0.3, 1.3) * size));
        self.light(at + direction * 0.4, 60_000.0, 4.0, 0.07);
    }

    pub fn tracer(&mut self, from: Vec3, to: Vec3, colour: Color) {
        let beam = Particle::new(Fade::Thin, vec3(0.016, 0.016, from.distance(to)), 0.1);
        self.glow(Form::Shard, colour, facing(from.midpoint(to), to - from), beam);
    }

    pub fn sparks(&mut self, at: Vec3, push: Vec3, colour: Color, count: u32, speed: f32) {
        for _ in 0..count {
            let velocity = (push + any_direction()) * speed * between(0.4, 1.0);
            let size = vec3(0.02, 0.02, 0.13) * (speed / 4.0).max(1.0);
            let spark = Particle::new(Fade::Shrink, size, between(0.2, 0.45));
            let place = facing(at + velocity * 0.04, velocity);
            self.glow(Form::Shard, colour, place, spark.flying(velocity, 9.0));
        }
    }

    pub fn dust(&mut self, at: Vec3, push: Vec3, count: u32, size: f32) {
        for _ in 0..count {
            let drift = push + any_direction() * 0.6;
            let puff =
                Particle::new(Fade::Puff, Vec3::splat(size * between(0.6, 1.0)), between(0.3, 0.5));
            self.matter(
                Form::Ball,
                SAND,
                facing(at + drift * size * 0.5, drift),
                puff.flying(drift, 0.0),
            );
        }
    }

    pub fn decal(&mut self, at: Vec3, normal: Vec3, size: f32) {
        // Clear of the map's paint, and of other marks.
        let place = facing(at + normal * between(0.026, 0.034), normal);
        let mark = Particle::new(Fade::Linger, Vec3::splat(size), DECAL_SECONDS);
        self.matter(Form::Star, CHARCOAL, place, mark);
    }

    pub fn ripple(&mut self, at: Vec3, colour: Color, width: f32) {
        let ring = Particle::new(Fade::Spread, Vec3::splat(width), 0.4);
        self.glow(Form::Ring, colour, Transform::from_translation(at), ring);
    }

    /// Specks that drift up around a body.
    pub fn motes(&mut self, feet: Vec3, colour: Color) {
        for _ in 0..16 {
            let at = feet
                + any_direction().with_y(0.0).normalize_or_zero() * 0.5
                + Vec3::Y * between(0.1, 1.3);
            let mote = Particle::new(Fade::Puff, Vec3::splat(0.06), between(0.5, 0.9));
            self.glow(Form::Shard, colour, facing(at, any_direction()), mote.flying(Vec3::Y, -1.0));
        }
    }

    pub fn explosion(&mut self, at: Vec3) {
        for colour in [FLAME, FLAME, AMBER].repeat(4) {
            let (way, size) = (any_direction(), Vec3::splat(between(1.2, 2.4)));
            let fire = Particle::new(Fade::Puff, size, between(0.25, 0.45)).flying(way * 3.0, -4.0);
            self.glow(Form::Ball, brightened(colour, 0.35), facing(at + way * 0.6, way), fire);
            let (way, seconds) = (any_direction(), between(0.7, 1.2));
            let smoke = Particle::new(Fade::Puff, size * 0.6, seconds).flying(way * 1.6, -3.0);
            self.matter(Form::Ball, CHARCOAL, facing(at + way * 0.8, way), smoke);
        }
        self.sparks(at, Vec3::Y * 0.5, AMBER, 24, 13.0);
        self.ripple(at + Vec3::Y * 0.2, AMBER, 9.0);
        self.light(at + Vec3::Y, 4e6, 14.0, 0.35);
    }
}
