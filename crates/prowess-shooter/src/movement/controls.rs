use std::f32::consts::TAU;

use prowess::Vec3;
use serde::{Deserialize, Serialize};

const STEPS_PER_TURN: f32 = 65536.0;

/// An angle in 65,536ths of a turn, so that it is exact on every machine and small on the wire.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Angle(pub(super) i16);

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

/// A player's stick and aim. Submit it as typed input whenever it changes: it stays until the next.
///
/// Every value is a legal one, so a client cannot move faster by lying.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[must_use]
pub struct Controls {
    stick: [i8; 2],
    yaw: Angle,
    pitch: Angle,
}

impl Controls {
    /// Standing still, and looking along negative Z.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the stick, each part from -1 to 1.
    pub fn with_stick(self, right: f32, forward: f32) -> Self {
        Self {
            stick: [right, forward].map(|part| libm::roundf(part.clamp(-1.0, 1.0) * 127.0) as i8),
            ..self
        }
    }

    /// Sets the stick so as to move along a level direction in the world, at the current yaw.
    pub fn moving(self, direction: Vec3) -> Self {
        self.with_stick(direction.dot(self.yaw.right()), direction.dot(self.yaw.forward()))
    }

    /// Sets the aim. A positive pitch looks up.
    pub fn with_aim(self, yaw: Angle, pitch: Angle) -> Self {
        Self { yaw, pitch, ..self }
    }

    /// Aims along `direction`.
    pub fn looking(self, direction: Vec3) -> Self {
        let pitch = libm::atan2f(direction.y, direction.with_y(0.0).length());
        self.with_aim(Angle::yaw_of(direction), Angle::from_radians(pitch))
    }

    /// The way that the pawn faces.
    pub fn yaw(self) -> Angle {
        self.yaw
    }

    /// How far up it looks, at most a quarter turn either way.
    pub fn pitch(self) -> Angle {
        Angle(self.pitch.0.clamp(-(1 << 14), 1 << 14))
    }

    /// The direction of the aim, of length 1.
    pub fn aim(self) -> Vec3 {
        let (sin, cos) = libm::sincosf(self.pitch().radians());
        self.yaw.forward() * cos + Vec3::Y * sin
    }

    /// The level direction that the stick asks for, of length up to 1.
    pub fn movement(self) -> Vec3 {
        let [right, forward] = self.stick.map(|part| f32::from(part) / 127.0);
        (self.yaw.right() * right + self.yaw.forward() * forward).clamp_length_max(1.0)
    }
}
