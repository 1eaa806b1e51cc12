//! Turns a stance into the place of every bone.

use bevy::prelude::*;

use super::stance::Stance;

/// The height of a body that the bones add up to.
pub const HEIGHT: f32 = 1.8;
pub const ARM_BONE: f32 = 0.3;
pub const LEG_BONE: f32 = 0.44;
const ANKLE: f32 = 0.07;

/// A limb's bone starts at its upper joint and runs along negative Y. The number is the side.
#[derive(Component, Clone, Copy, PartialEq, Eq)]
pub enum Bone {
    Pelvis,
    Torso,
    Head,
    UpperArm(usize),
    Forearm(usize),
    Thigh(usize),
    Shin(usize),
    Foot(usize),
}

impl Bone {
    pub fn all() -> impl Iterator<Item = Self> {
        let limbs = [Self::UpperArm, Self::Forearm, Self::Thigh, Self::Shin, Self::Foot];
        [Self::Pelvis, Self::Torso, Self::Head]
            .into_iter()
            .chain(limbs.into_iter().flat_map(|limb| [0, 1].map(limb)))
    }

    pub fn place(self, stance: &Stance) -> Transform {
        let at = |place, rotation| Transform::from_translation(place).with_rotation(rotation);
        match self {
            Self::Pelvis => at(stance.hips, Quat::IDENTITY.slerp(stance.torso, 0.6)),
            Self::Torso => at(stance.hips, stance.torso),
            Self::Head => at(on_torso(stance, Vec3::Y * 0.73), stance.aim.slerp(stance.torso, 0.3)),
            Self::UpperArm(side) => arm(stance, side).upper(),
            Self::Forearm(side) => arm(stance, side).lower(),
            Self::Thigh(side) => leg(stance, side).upper(),
            Self::Shin(side) => leg(stance, side).lower(),
            Self::Foot(side) => {
                at(leg(stance, side).end, Quat::from_rotation_x(-2.0 * stance.feet[side].y))
            }
        }
    }
}

/// By the name in content. An unknown socket is the back.
pub fn socket(stance: &Stance, name: &str) -> Transform {
    let hand = |side| {
        Transform::from_translation(arm(stance, side).end).with_rotation(stance.aim * stance.grip)
    };
    match name {
        "LeftHand" => hand(0),
        "RightHand" => hand(1),
        "Head" => Bone::Head.place(stance),
        _ => Bone::Torso.place(stance) * Transform::from_xyz(0.0, 0.35, 0.3),
    }
}

fn on_torso(stance: &Stance, offset: Vec3) -> Vec3 {
    stance.hips + stance.torso * offset
}

fn outwards(side: usize) -> Vec3 {
    [Vec3::NEG_X, Vec3::X][side]
}

fn arm(stance: &Stance, side: usize) -> Limb {
    let chest = Vec3::Y * 0.48;
    let hand = on_torso(stance, chest) + stance.aim * stance.hands[side];
    let elbow = stance.torso * (outwards(side) * 0.7 + vec3(0.0, -1.0, 0.3));
    Limb::reaching(on_torso(stance, chest + outwards(side) * 0.25), hand, ARM_BONE, elbow)
}

fn leg(stance: &Stance, side: usize) -> Limb {
    let knee = outwards(side) * 0.15 + vec3(0.0, 0.2, -1.0);
    Limb::reaching(
        stance.hips + outwards(side) * 0.11,
        stance.feet[side] + Vec3::Y * ANKLE,
        LEG_BONE,
        knee,
    )
}

/// Two bones of one length.
struct Limb {
    root: Vec3,
    joint: Vec3,
    end: Vec3,
    bend: Vec3,
}

impl Limb {
    /// It gets as near to `target` as it can, with its joint towards `bend`.
    fn reaching(root: Vec3, target: Vec3, bone: f32, bend: Vec3) -> Self {
        let reach = (target - root).clamp_length_max(2.0 * bone);
        let bend = bend.reject_from(reach).normalize_or(Vec3::NEG_Z);
        let bulge = (bone * bone - reach.length_squared() / 4.0).max(0.0).sqrt();
        Self { root, joint: root + reach / 2.0 + bend * bulge, end: root + reach, bend }
    }

    fn upper(&self) -> Transform {
        self.bone(self.root, self.joint)
    }

    fn lower(&self) -> Transform {
        self.bone(self.joint, self.end)
    }

    fn bone(&self, from: Vec3, to: Vec3) -> Transform {
        Transform::from_translation(from).aligned_by(Dir3::NEG_Y, to - from, Dir3::NEG_Z, self.bend)
    }
}

#[cfg(test)]
mod tests {
    use super::super::stance::Gait;
    use super::*;

    #[test]
    fn a_limb_keeps_its_length_whether_or_not_it_can_reach() {
        for (target, end) in [(0.3, 0.3), (5.0, 1.0), (0.0, 0.0)] {
            let limb = Limb::reaching(Vec3::ZERO, Vec3::X * target, 0.5, Vec3::Y);
            assert!(limb.end.abs_diff_eq(Vec3::X * end, 1e-5));
            assert!((limb.joint.length() - 0.5).abs() < 1e-4);
            assert!((limb.joint.distance(limb.end) - 0.5).abs() < 1e-4);
        }
    }

    #[test]
    fn the_head_is_drawn_where_shots_strike_it() {
        // The stock head is a ball of 0.15 m, at the top of 1.8 m or, crouched, of 1.2 m.
        for (is_crouched, height) in [(false, 1.65), (true, 1.05)] {
            let stance = Stance::of_layer("Rifle", 0.0).walking(Gait { is_crouched, ..default() });
            assert!(Bone::Head.place(&stance).translation.distance(Vec3::Y * height) < 0.075);
        }
    }
}
