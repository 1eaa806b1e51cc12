use std::f64::consts::TAU;

use prowess::Vec3;

/// The direction of a pellet, given two random numbers from 0 to 1.
///
/// It leaves `aim` by `u^exponent` of half the `cone`, in degrees, and `v` is its turn around it.
pub(super) fn pellet_direction(aim: Vec3, cone: f64, exponent: f64, u: f64, v: f64) -> Vec3 {
    let aim = aim.normalize_or(Vec3::NEG_Z);
    if cone <= 0.0 {
        return aim;
    }
    let (sin, cos) = libm::sincos((libm::pow(u, exponent) * cone / 2.0).to_radians());
    let ((across, up), (right_part, up_part)) = (aim.any_orthonormal_pair(), libm::sincos(TAU * v));
    aim * cos as f32 + (across * right_part as f32 + up * up_part as f32) * sin as f32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pellet_leaves_the_aim_by_a_power_of_its_draw() {
        let degrees_between = |a: Vec3, b: Vec3| a.cross(b).length().atan2(a.dot(b)).to_degrees();
        let aim = Vec3::new(3.0, 0.0, -4.0);
        let straight = pellet_direction(aim, 0.0, 1.0, 0.7, 0.2);
        assert!(straight.abs_diff_eq(Vec3::new(0.6, 0.0, -0.8), 1e-7));
        for (exponent, u, degrees) in [(1.0, 1.0, 5.0), (1.0, 0.5, 2.5), (2.0, 0.5, 1.25)] {
            let [first, opposite] = [0.1, 0.6].map(|v| pellet_direction(aim, 10.0, exponent, u, v));
            assert!((degrees_between(aim, first) - degrees).abs() <= 1e-4);
            assert!((degrees_between(opposite, first) - 2.0 * degrees).abs() <= 1e-4);
        }
    }
}
