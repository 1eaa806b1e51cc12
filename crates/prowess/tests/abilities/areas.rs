//! Cones and beams.

use prowess::*;

use crate::auras::field;
use crate::rig::load_error;

/// Which of the enemies at `places`, given as x and z, a search along positive Z finds, in order.
fn found(search: &str, places: &[[f32; 2]]) -> Vec<usize> {
    let steps = format!("{{ do = 'target', {search} }}, {{ do = 'wait', seconds = 1 }}");
    let mut rig = field(&format!("[abilities.Main]\nsteps = [{steps}]"));
    rig.walk(rig.foe, 100.0);
    let actors = Vec::from_iter(places.iter().map(|&[x, z]| rig.recruit(1, [x, 0.0, z])));
    rig.input(Input::Aim(Vec3::Z));
    rig.start("Main");
    let targets = rig.ability("Main").runs().next().unwrap().targets().iter();
    targets
        .map(|target| actors.iter().position(|&actor| target.actor() == Some(actor)).unwrap())
        .collect()
}

#[test]
fn a_cone_holds_what_is_within_its_angle_and_range_nearest_first() {
    let places = [[3.0, 3.0], [3.1, 3.0], [0.0, 1.0], [0.0, -1.5], [0.0, 5.1], [-1.0, 4.8]];
    assert_eq!(found("shape = 'cone', range = 5, angle = 90, side = 'any'", &places), [2, 0, 5]);
    assert_eq!(found("shape = 'cone', range = 5, angle = 360, most = 2", &places), [2, 3]);
}

#[test]
fn a_beam_pierces_all_in_its_band() {
    let places = [[1.0, 10.0], [0.0, 4.0], [1.1, 2.0], [0.0, -0.5], [-1.0, 1.0], [0.0, 10.01]];
    assert_eq!(found("shape = 'beam', range = 10, width = 'Power / 5'", &places), [4, 1, 0]);
    assert_eq!(found("shape = 'beam', range = 10, width = 2, side = 'allies'", &places), [0; 0]);
}

#[test]
fn a_shape_needs_its_own_keys_and_no_others() {
    let cases = [
        ("shape = 'cone', range = 1", "`angle` is missing"),
        ("shape = 'cone', range = 1, angle = 400", "from 0 to 360"),
        ("shape = 'radius', range = 1, width = 1", "`width` needs `shape = \"beam\"`"),
        ("shape = 'beam', range = 1, width = 1, area = 1", "a beam is already an area"),
    ];
    for (keys, expected) in cases {
        let toml = format!("[abilities.Main]\nsteps = [{{ do = 'target', {keys} }}]");
        let error = load_error(&toml, &Registry::new());
        assert!(error.contains(expected), "{keys}: {error}");
    }
}
