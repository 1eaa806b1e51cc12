use prowess::{ActorRef, Vec3};
use serde::{Deserialize, Serialize};

use super::{Angle, Pose};

/// A player's stick and aim. Submit it as typed input whenever it changes: it stays until the next,
/// or until the player's input is cleared, which stops the pawn facing the way that it did.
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

    /// A player's own, or without any, standing still and facing as its pawn does.
    pub(crate) fn of(player: ActorRef<'_>) -> Option<Self> {
        player.get().copied().or_else(|| {
            let pose: &Pose = player.world().actor(player.avatar()?).ok()?.get()?;
            Some(Self::new().with_aim(pose.yaw(), pose.pitch()))
        })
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

    /// The level direction of the stick, or else the way that the pawn faces, of length 1.
    pub(crate) fn heading(self) -> Vec3 {
        self.movement().normalize_or(self.yaw.forward())
    }

    /// The level direction that the stick asks for, of length up to 1.
    pub fn movement(self) -> Vec3 {
        let [right, forward] = self.stick.map(|part| f32::from(part) / 127.0);
        (self.yaw.right() * right + self.yaw.forward() * forward).clamp_length_max(1.0)
    }
}
