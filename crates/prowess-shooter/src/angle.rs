use std::f32::consts::TAU;

use prowess::Vec3;
use serde::{Deserialize, Serialize};

const STEPS_PER_TURN: f32 = 65536.0;

/// An angle in 65,536ths of a turn, so that it is exact on every machine and small on the wire.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Angle(pub(crate) i16);

impl Angle {
    /// The nearest angle. It wraps around, and NaN gives zero.
    pub fn from_radians(radians: f32) -> Self {
        Self(libm::roundf(radians / TAU * STEPS_PER_TURN) as i64 as i16)
    }

    /// Like [`from_radians`](Self::from_radians).
    pub fn from_degrees(degrees: f32) -> Self {
        Self::from_radians(degrees.to_radians())
    }

    /// From minus half a turn to just under half a turn.
    pub fn radians(self) -> f32 {
        f32::from(self.0) * (TAU / STEPS_PER_TURN)
    }

    /// From -180 to just under 180.
    pub fn degrees(self) -> f32 {
        self.radians().to_degrees()
    }

    /// The shortest turn that leads from this angle to `other`.
    #[must_use]
    pub fn to(self, other: Self) -> Self {
        Self(other.0.wrapping_sub(self.0))
    }

    /// The yaw that faces along `direction`.
    pub fn yaw_of(direction: Vec3) -> Self {
        Self::from_radians(libm::atan2f(-direction.x, -direction.z))
    }

    /// The level direction that this yaw faces. Zero is negative Z, and more is further left.
    pub fn forward(self) -> Vec3 {
        let (sin, cos) = libm::sincosf(self.radians());
        Vec3::new(-sin, 0.0, -cos)
    }

    /// The level direction to the right of this yaw.
    pub fn right(self) -> Vec3 {
        self.forward().cross(Vec3::Y)
    }
}
