use std::f64::consts::TAU;

use prowess::Vec3;

/// The direction of a pellet, given two random numbers from 0 to 1.
///
/// It leaves `aim` by `u^exponent` of half the `cone`, in degrees, and `v` is its turn around it.
pub fn pellet_direction(aim: Vec3, cone: f64, exponent: f64, u: f64, v: f64) -> Vec3 {
    let aim = aim.normalize_or(Vec3::NEG_Z);
    if cone <= 0.0 {
        return aim;
    }
    let (sin, cos) = libm::sincos((libm::pow(u, exponent) * cone / 2.0).to_radians());
    let ((across, up), (right_part, up_part)) = (aim.any_orthonormal_pair(), libm::sincos(TAU * v));
    aim * cos as f32 + (across * right_part as f32 + up * up_part as f32) * sin as f32
}
