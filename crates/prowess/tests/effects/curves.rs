use prowess::*;

use crate::rig::{assert_near, assert_rejected};
use crate::support::Game;

#[track_caller]
fn curve(keys: &str) -> Curve {
    let game = Game::new(&format!("[curves.C]\n{keys}"));
    game.world.content().curve(game.id("C")).unwrap().clone()
}

#[test]
fn each_interpolation_has_its_shape() {
    for (mode, expected) in [("constant", 0.0), ("linear", 2.5), ("cubic", 1.5625)] {
        let curve = curve(&format!("keys = [[2, 10], [0, 0]]\ninterpolation = '{mode}'"));
        assert_near(curve.sample(0.5), expected);
        assert_eq!((curve.sample(0.0), curve.sample(2.0)), (0.0, 10.0));
    }
}

#[test]
fn a_segment_uses_the_mode_of_its_left_key() {
    let curve = curve("keys = [{ x = 0, y = 0, interpolation = 'constant' }, [1, 4], [2, 8]]");
    assert_eq!([0.9, 1.0, 1.5].map(|x| curve.sample(x)), [0.0, 4.0, 6.0]);
}

#[test]
fn automatic_tangents_follow_the_neighbours_and_are_flat_at_the_ends() {
    // The middle slope is 5, so the control heights are 0, 0, 2 - 5/3 and 2.
    let curve = curve("keys = [[0, 0], [1, 2], [2, 10]]\ninterpolation = 'cubic'");
    assert_near(curve.sample(0.5), 3.0 / 8.0 * (2.0 - 5.0 / 3.0) + 2.0 / 8.0);
}

#[test]
fn written_tangents_lift_the_control_points_and_weights_slide_them() {
    let cubic = |first| curve(&format!("keys = [{first}, [2, 10]]\ninterpolation = 'cubic'"));
    assert_near(cubic("{ x = 0, y = 0, leave = 6 }").sample(1.0), 3.0 / 8.0 * 4.0 + 5.0);
    // The control points are at x = 0, 2, 4/3 and 2, so halfway along the Bézier x is 1.5.
    assert_near(cubic("{ x = 0, y = 0, leave_weight = 1 }").sample(1.5), 5.0);
}

#[test]
fn each_side_extrapolates_by_its_own_rule() {
    let keys = "keys = [[0, 0], [1, 2], [2, 10]]";
    for (mode, before, after) in [
        ("constant", 0.0, 10.0),
        ("linear", -1.0, 14.0),
        ("cycle", 6.0, 1.0),
        ("cycle_offset", -4.0, 11.0),
        ("oscillate", 1.0, 6.0),
    ] {
        let ends =
            |side| [-0.5, 2.5].map(|x| curve(&format!("{keys}\n{side} = '{mode}'")).sample(x));
        assert_eq!(ends("before"), [before, 10.0], "{mode}");
        assert_eq!(ends("after"), [0.0, after], "{mode}");
    }
    assert_eq!(curve(&format!("{keys}\nafter = 'oscillate'")).sample(4.5), 1.0);
    assert_eq!(curve(&format!("{keys}\nafter = 'cycle_offset'")).sample(4.5), 21.0);
}

#[test]
fn one_key_holds_everywhere_and_no_keys_give_a_default() {
    let single = curve("keys = [[3, 7]]\nbefore = 'linear'\nafter = 'cycle'");
    assert_eq!([-9.0, 3.0, 9.0].map(|x| single.sample(x)), [7.0; 3]);
    assert_eq!(curve("keys = []").sample(1.0), 0.0);
    assert_eq!(curve("keys = []").sample_or(1.0, 4.0), 4.0);
    assert_eq!(curve("keys = []\ndefault = 2").sample_or(1.0, 4.0), 2.0);
}

#[test]
fn two_keys_at_one_place_do_not_load() {
    assert_rejected("[curves.C]\nkeys = [[1, 0], [1, 2]]", &["x = 1"]);
}
