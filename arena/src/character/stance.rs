//! Where the hips, hands and feet go. The animation layer gives the stance, walking moves the legs,
//! and a montage plays over both.

use std::f32::consts::{PI, TAU};

use bevy::prelude::*;

/// A body that faces negative Z. Hands are measured from between the shoulders, along the aim.
#[derive(Clone, Copy)]
pub struct Stance {
    pub hips: Vec3,
    pub torso: Quat,
    pub aim: Quat,
    /// Left, then right. The right hand holds the gun.
    pub hands: [Vec3; 2],
    pub grip: Quat,
    pub feet: [Vec3; 2],
}

/// What the legs are doing.
#[derive(Clone, Copy, Default)]
pub struct Gait {
    /// In the body's own frame.
    pub velocity: Vec3,
    /// Two steps make 1.
    pub cycle: f32,
    pub is_crouched: bool,
    pub is_airborne: bool,
}

const HANGING: [Vec3; 2] = [vec3(-0.3, -0.52, -0.04), vec3(0.3, -0.52, -0.04)];

impl Stance {
    /// Layers are named for what is held, with `Feminine` after it for that look.
    pub fn of_layer(layer: &str, pitch: f32) -> Self {
        let held = layer.strip_suffix("Feminine");
        let width = if held.is_some() { 0.1 } else { 0.16 };
        let (twist, hands) = match held.unwrap_or(layer) {
            "Unarmed" => (0.0, HANGING),
            "Pistol" => (-0.1, [vec3(0.14, -0.03, -0.43), vec3(0.22, 0.0, -0.47)]),
            "Shotgun" => (-0.6, [vec3(0.2, -0.2, -0.5), vec3(0.27, -0.2, -0.2)]),
            _ => (-0.55, [vec3(0.2, -0.06, -0.52), vec3(0.26, -0.07, -0.27)]),
        };
        Self {
            hips: Vec3::Y * 0.92,
            torso: Quat::from_rotation_x(pitch * 0.25) * Quat::from_rotation_y(twist),
            aim: Quat::from_rotation_x(pitch),
            hands,
            grip: Quat::IDENTITY,
            feet: [vec3(-width, 0.0, -0.1), vec3(width, 0.0, 0.12)],
        }
    }

    pub fn walking(mut self, gait: Gait) -> Self {
        let pace = (gait.velocity.with_y(0.0) / 6.0).clamp_length_max(1.0);
        self.lean(pace * 0.16);
        if gait.is_crouched {
            self.hips = vec3(0.0, 0.42, 0.24);
            self.lean(Vec3::NEG_Z * 0.4);
        }
        if gait.is_airborne {
            self.feet = [vec3(-0.14, 0.34, -0.18), vec3(0.14, 0.16, 0.26)];
            return self;
        }
        let effort = pace.length().sqrt();
        for (foot, offset) in self.feet.iter_mut().zip([0.0, PI]) {
            let (sin, cos) = (gait.cycle * TAU + offset).sin_cos();
            foot.z *= 1.0 - effort;
            *foot += (pace.normalize_or_zero() * vec3(0.3, 0.0, 0.48) * sin
                + Vec3::Y * 0.26 * cos.max(0.0))
                * effort;
        }
        self.hips.y -= effort * (0.05 + 0.025 * (2.0 * gait.cycle * TAU).cos());
        self
    }

    /// `progress` runs from 0 to 1. A montage that is not known here leaves the stance alone.
    pub fn playing(mut self, montage: &str, progress: f32) -> Self {
        let swell =
            |from: f32, to: f32| (((progress - from) / (to - from)).clamp(0.0, 1.0) * PI).sin();
        match montage {
            "DashForward" => self.dash(Vec3::NEG_Z, swell(-0.2, 0.9)),
            "DashBackward" => self.dash(Vec3::Z, swell(-0.2, 0.9)),
            "DashLeft" => self.dash(Vec3::NEG_X, swell(-0.2, 0.9)),
            "DashRight" => self.dash(Vec3::X, swell(-0.2, 0.9)),
            "Melee" => {
                let blow = swell(-0.1, 0.6);
                self.torso *= Quat::from_rotation_y(1.1 * blow);
                self.lean(Vec3::NEG_Z * 0.35 * blow);
                self.hands = [
                    self.hands[0].lerp(HANGING[0], blow),
                    self.hands[1].lerp(vec3(0.0, 0.05, -0.75), blow),
                ];
                self.grip = Quat::from_rotation_y(1.3 * blow);
            }
            "Throw" => {
                self.hands[0] = vec3(-0.32, 0.3, 0.2).lerp(vec3(-0.1, 0.0, -0.6), progress)
                    + Vec3::Y * 0.25 * swell(0.0, 1.0);
                self.torso = Quat::from_rotation_y(0.5 - progress);
            }
            "Emote" => {
                let beat = (progress * 6.0 * TAU).sin();
                self.aim = Quat::IDENTITY;
                self.hips += vec3(0.1 * beat, -0.1 * (1.0 - beat.abs()), 0.0);
                self.torso = Quat::from_rotation_z(0.2 * beat);
                self.hands =
                    [-1.0, 1.0].map(|side| vec3(0.36 * side, 0.38 + 0.16 * beat * side, -0.1));
                self.grip = Quat::from_rotation_x(1.3);
            }
            "Death" => {
                self.hips.y -= 0.25 * progress;
                self.torso = Quat::from_rotation_x(0.5);
                self.hands = [vec3(-0.55, 0.15, -0.2), vec3(0.55, 0.05, -0.25)];
            }
            _ if montage.ends_with("Reload") => {
                self.grip = Quat::from_euler(EulerRot::YXZ, 0.35, 0.75, -0.3);
                self.hands[1] = vec3(0.27, -0.12, -0.3);
                self.hands[0] =
                    vec3(0.14, -0.16, -0.36).lerp(vec3(-0.2, -0.5, 0.0), swell(0.15, 0.72));
            }
            _ => {}
        }
        self
    }

    /// Flat on its back.
    pub fn fallen() -> Self {
        Self {
            hips: vec3(0.0, 0.15, 0.45),
            torso: Quat::from_rotation_x(PI / 2.0),
            aim: Quat::IDENTITY,
            hands: [vec3(-0.66, -0.08, 0.25), vec3(0.62, -0.08, -0.3)],
            grip: Quat::IDENTITY,
            feet: [vec3(-0.3, 0.0, -0.36), vec3(0.2, 0.0, -0.2)],
        }
    }

    pub fn mix(self, to: Self, weight: f32) -> Self {
        Self {
            hips: self.hips.lerp(to.hips, weight),
            torso: self.torso.slerp(to.torso, weight),
            aim: self.aim.slerp(to.aim, weight),
            hands: [0, 1].map(|side| self.hands[side].lerp(to.hands[side], weight)),
            grip: self.grip.slerp(to.grip, weight),
            feet: [0, 1].map(|side| self.feet[side].lerp(to.feet[side], weight)),
        }
    }

    pub fn recoil(&mut self, strength: f32) {
        self.hands = self.hands.map(|hand| hand + Vec3::Z * 0.1 * strength);
        self.grip *= Quat::from_rotation_x(0.25 * strength);
    }

    /// Tilts the torso towards a level direction, whose length is the angle.
    pub fn lean(&mut self, towards: Vec3) {
        self.torso = Quat::from_scaled_axis(Vec3::Y.cross(towards)) * self.torso;
    }

    fn dash(&mut self, direction: Vec3, weight: f32) {
        self.lean(direction * 0.6 * weight);
        self.hips.y -= 0.2 * weight;
        self.feet = [(-0.14, 0.25), (0.14, 0.6)]
            .map(|(x, trail)| Vec3::X * x + (Vec3::Y * 0.1 - direction * trail) * weight);
    }
}
