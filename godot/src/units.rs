//! Between a game's vectors and the rules', which are metres with Y up.

use godot::prelude::*;
use prowess::Vec3;

use crate::error::{Error, Result};

#[derive(Clone, Copy)]
pub(crate) enum Units {
    Metres,
    /// So many to the metre. Rules see the screen as the ground, with its up as their -Z.
    Pixels(f32),
}

impl Units {
    pub(crate) fn to_metres(self, vector: &Variant) -> Result<Vec3> {
        let (metres, wanted) = match self {
            Self::Metres => (vector.try_to().map(from_vector), "a Vector3"),
            Self::Pixels(scale) => (vector.try_to().map(|it| on_ground(it) / scale), "a Vector2"),
        };
        metres.map_err(|_| Error::wrong_type(wanted, vector))
    }

    pub(crate) fn to_game(self, metres: Vec3) -> Variant {
        match self {
            Self::Metres => to_vector(metres).to_variant(),
            Self::Pixels(scale) => (Vector2::new(metres.x, metres.z) * scale).to_variant(),
        }
    }

    /// For a direction, whose length is not scaled.
    pub(crate) fn unscaled(self) -> Self {
        match self {
            Self::Metres => self,
            Self::Pixels(_) => Self::Pixels(1.0),
        }
    }

    pub(crate) fn length_in_game(self, metres: f32) -> f32 {
        match self {
            Self::Metres => metres,
            Self::Pixels(scale) => metres * scale,
        }
    }
}

pub(crate) fn from_vector(vector: Vector3) -> Vec3 {
    vector.to_array().into()
}

pub(crate) fn to_vector(metres: Vec3) -> Vector3 {
    Vector3::from_array(metres.into())
}

fn on_ground(vector: Vector2) -> Vec3 {
    Vec3::new(vector.x, 0.0, vector.y)
}
