//! The mesh on each bone.

use bevy::prelude::*;

use super::skeleton::{ARM_BONE, Bone, LEG_BONE};
use crate::art::Shape;
use crate::art::palette::{CHARCOAL, IVORY, STEEL, brightened};

pub fn plates(bone: Bone, team: Color, is_feminine: bool) -> Shape {
    let (shape, bulk) = (Shape::new(), if is_feminine { 0.86 } else { 1.0 });
    match bone {
        Bone::Pelvis => shape.block([0.0, 0.0, 0.0], [0.33, 0.18, 0.22], CHARCOAL).block(
            [0.0, 0.07, 0.0],
            [0.35, 0.06, 0.25],
            STEEL,
        ),
        Bone::Torso => shape
            .block([0.0, 0.17, 0.0], [0.27 * bulk, 0.24, 0.19], CHARCOAL)
            .block([0.0, 0.4, 0.0], [0.44 * bulk, 0.32, 0.28], team)
            .block([0.0, 0.42, -0.13], [0.26 * bulk, 0.18, 0.06], IVORY)
            .block([0.0, 0.38, 0.17], [0.26 * bulk, 0.3, 0.11], IVORY)
            .block([0.0, 0.2, 0.16], [0.2 * bulk, 0.08, 0.09], STEEL)
            .block([0.0, 0.58, 0.0], [0.12, 0.08, 0.12], CHARCOAL),
        Bone::Head => {
            let helmet = shape
                .block([0.0, 0.01, 0.0], [0.24, 0.26, 0.27], IVORY)
                .block([0.0, 0.0, -0.09], [0.21, 0.12, 0.11], CHARCOAL)
                .block([0.0, -0.01, 0.02], [0.28, 0.09, 0.09], STEEL)
                .block([0.0, 0.09, 0.025], [0.07, 0.13, 0.25], team);
            if is_feminine {
                helmet.block([0.0, -0.01, 0.17], [0.055, 0.24, 0.06], team)
            } else {
                helmet
            }
        }
        Bone::UpperArm(_) => shape
            .block([0.0, -ARM_BONE / 2.0, 0.0], [0.09, ARM_BONE, 0.09], CHARCOAL)
            .block([0.0, -0.03, 0.0], Vec3::new(0.17, 0.2, 0.17) * bulk, team),
        Bone::Forearm(_) => shape
            .block([0.0, -0.11, 0.0], [0.11 * bulk, 0.23, 0.11 * bulk], IVORY)
            .block([0.0, 0.02 - ARM_BONE, 0.0], [0.085, 0.12, 0.085], CHARCOAL),
        Bone::Thigh(_) => shape
            .block([0.0, -LEG_BONE / 2.0, 0.0], [0.12, LEG_BONE, 0.13], CHARCOAL)
            .block([0.0, -0.19, -0.01], [0.17 * bulk, 0.28, 0.19 * bulk], team),
        Bone::Shin(_) => shape
            .block([0.0, -LEG_BONE / 2.0, 0.0], [0.13 * bulk, LEG_BONE - 0.08, 0.15 * bulk], IVORY)
            .block([0.0, 0.0, -0.04], [0.13, 0.13, 0.12], STEEL),
        Bone::Foot(_) => shape.block([0.0, -0.01, -0.05], [0.13, 0.12, 0.27], CHARCOAL),
    }
}

/// The visor and the pack show the team from the front and from behind, even in shadow.
pub fn lights(bone: Bone, team: Color) -> Option<Shape> {
    let (shape, glow) = (Shape::new(), brightened(team, 5.0));
    match bone {
        Bone::Head => Some(shape.block([0.0, 0.01, -0.135], [0.17, 0.045, 0.04], glow)),
        Bone::Torso => Some(
            [-0.05, 0.05]
                .into_iter()
                .fold(shape, |shape, x| shape.block([x, 0.39, 0.22], [0.03, 0.18, 0.025], glow)),
        ),
        _ => None,
    }
}
