//! The guns, as boxes in a row. The grip is at the origin, and the barrel points along negative Z.

use bevy::prelude::*;

use super::palette::{AMBER, CHARCOAL, FLAME, IVORY, SHIELD, STEEL, brightened};
use super::{Model, Shape};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Gun {
    Pistol,
    Rifle,
    Shotgun,
}

/// How far forward and up its centre is, its length, height and width, and its colour.
type Part = ([f32; 2], [f32; 3], Color);

const PISTOL: &[Part] = &[
    ([0.0, -0.01], [0.06, 0.14, 0.045], CHARCOAL),
    ([0.09, 0.085], [0.28, 0.075, 0.06], IVORY),
    ([0.11, 0.035], [0.18, 0.035, 0.05], CHARCOAL),
    ([0.245, 0.085], [0.05, 0.04, 0.035], STEEL),
    ([-0.02, 0.13], [0.03, 0.02, 0.03], CHARCOAL),
];
const RIFLE: &[Part] = &[
    ([0.0, -0.02], [0.05, 0.13, 0.045], CHARCOAL),
    ([0.13, 0.085], [0.42, 0.1, 0.07], IVORY),
    ([0.41, 0.08], [0.18, 0.07, 0.06], CHARCOAL),
    ([0.57, 0.085], [0.18, 0.032, 0.032], STEEL),
    ([0.15, -0.04], [0.07, 0.18, 0.045], CHARCOAL),
    ([-0.17, 0.06], [0.2, 0.11, 0.05], CHARCOAL),
    ([0.1, 0.16], [0.14, 0.045, 0.04], CHARCOAL),
];
const SHOTGUN: &[Part] = &[
    ([0.0, -0.02], [0.055, 0.13, 0.05], CHARCOAL),
    ([0.07, 0.08], [0.28, 0.12, 0.09], CHARCOAL),
    ([0.39, 0.11], [0.42, 0.055, 0.1], STEEL),
    ([0.34, 0.04], [0.22, 0.07, 0.09], FLAME),
    ([0.6, 0.1], [0.05, 0.085, 0.12], CHARCOAL),
    ([-0.16, 0.04], [0.2, 0.11, 0.06], FLAME),
];

impl Gun {
    /// By a name from content. One that is unknown, as a designer's new gun's is, gets the rifle.
    pub fn named(name: &str) -> Self {
        match name {
            "Pistol" => Self::Pistol,
            "Shotgun" => Self::Shotgun,
            _ => Self::Rifle,
        }
    }

    pub fn accent(self) -> Color {
        match self {
            Self::Pistol => SHIELD,
            Self::Rifle => AMBER,
            Self::Shotgun => FLAME,
        }
    }

    pub fn muzzle(self) -> Vec3 {
        vec3(0.0, 0.09, -self.outline().map(|part| part.max.x).fold(0.0, f32::max))
    }

    /// As seen from its right side, in metres.
    pub fn outline(self) -> impl Iterator<Item = Rect> {
        let side = |&(centre, [length, height, _], _): &Part| {
            Rect::from_center_size(centre.into(), vec2(length, height))
        };
        self.parts().iter().map(side)
    }

    fn parts(self) -> &'static [Part] {
        match self {
            Self::Pistol => PISTOL,
            Self::Rifle => RIFLE,
            Self::Shotgun => SHOTGUN,
        }
    }

    fn model(self, meshes: &mut Assets<Mesh>) -> Model {
        let add = |shape: Shape, &([forward, up], [length, height, width], colour): &Part| {
            shape.block([0.0, up, -forward], [width, height, length], colour)
        };
        // A light runs along the second part, which is the body.
        let (centre, [length, _, width], _) = self.parts()[1];
        let light = (centre, [length * 0.6, 0.018, width + 0.008], brightened(self.accent(), 4.0));
        Model::new(meshes, self.parts().iter().fold(Shape::new(), add), add(Shape::new(), &light))
    }
}

#[derive(Resource)]
pub struct Models([Model; 3]);

impl FromWorld for Models {
    fn from_world(world: &mut World) -> Self {
        let mut meshes = world.resource_mut();
        Self([Gun::Pistol, Gun::Rifle, Gun::Shotgun].map(|gun| gun.model(&mut meshes)))
    }
}

impl Models {
    pub fn of(&self, gun: Gun) -> &Model {
        &self.0[gun as usize]
    }
}
