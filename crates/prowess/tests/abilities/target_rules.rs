//! What becomes of targets that only a program can name: several at once, hits, and repeats.

use prowess::explain::Attempt;
use prowess::*;

use crate::rig::*;

/// `Main` hits its targets, and stays running so that they can be looked at.
fn rig(keys: &str) -> Rig {
    let steps = r#"{ do = "apply", effect = "Hit", to = "target" }, { do = "wait", seconds = 9 }"#;
    let mut rig = Rig::new(&format!("[abilities.Main]\nsteps = [{steps}]\n{keys}"));
    let foe = rig.foe;
    rig.act().set_position(Vec3::ZERO).unwrap();
    rig.edit(foe).set_position(Vec3::X).unwrap();
    rig
}

/// The run's targets, if pressing with these chosen starts one.
fn press_with(rig: &mut Rig, chosen: &[Target]) -> Option<Vec<Target>> {
    chosen.iter().for_each(|target| rig.input(Input::ChooseAlso(target.clone())));
    rig.press("Input.A");
    rig.tick();
    rig.ability("Main").runs().next().map(|run| run.targets().to_vec())
}

#[test]
fn input_names_one_target_unless_the_rule_allows_more() {
    for (keys, is_allowed) in [("", false), ("targeting.most = 2", true)] {
        let mut rig = rig(keys);
        let both = [rig.foe.into(), rig.hero.into()];
        let verdict = rig.ability("Main").can_target(&both).map_err(|refusal| refusal.reason);
        assert_eq!(verdict, if is_allowed { Ok(()) } else { Err(Reason::TooManyTargets) });
        assert_eq!(press_with(&mut rig, &both), is_allowed.then(|| both.to_vec()));
    }
}

#[test]
fn a_target_that_is_named_again_is_hit_once() {
    let mut rig = rig("targeting.most = 3");
    let foe = rig.foe;
    let body = rig.world.spawn().id();
    rig.edit(foe).set_avatar(body).unwrap();
    press_with(&mut rig, &[foe.into(), foe.into(), body.into()]).unwrap();
    assert_eq!(rig.value(foe, "Health"), 90.0);
}

#[test]
fn a_hit_from_input_counts_as_what_it_struck_unless_the_rule_trusts_it() {
    let foe = rig("").foe;
    let mut headshot = Hit::new(Some(foe), Vec3::Y, Vec3::Z);
    headshot.surface = Some(rig("").id("Is.Wet"));
    for (keys, expected) in [
        ("", Target::Actor(foe)),
        ("targeting.kind = 'point'", Target::Point(Vec3::Y)),
        ("targeting.trust_hits = true", Target::Hit(headshot)),
    ] {
        assert_eq!(press_with(&mut rig(keys), &[Target::Hit(headshot)]), Some(vec![expected]));
    }
}

#[test]
fn a_near_hit_does_not_bring_a_far_actor_within_range() {
    let mut rig = rig("targeting = { range = 5, trust_hits = true }");
    let foe = rig.foe;
    rig.edit(foe).set_position(Vec3::X * 50.0).unwrap();
    let forged = [Target::Hit(Hit::new(Some(foe), Vec3::X, Vec3::Y))];
    let obstacles =
        rig.me().obstacles(rig.id::<AbilityId>("Main"), Attempt::new().on(&forged).by_input());
    assert_eq!(obstacles[0].refusal.reason, Reason::OutOfRange);
    assert_eq!(press_with(&mut rig, &forged), None);
}

#[test]
fn the_games_own_targets_are_not_limited() {
    let mut rig = rig("targeting = { range = 0.5, side = 'enemies' }");
    let (main, both) = (rig.id::<AbilityId>("Main"), [rig.foe.into(), rig.hero.into()]);
    rig.act().activate_on(main, &both).unwrap();
    assert_eq!((rig.value(rig.foe, "Health"), rig.own("Health")), (90.0, 90.0));
}

#[test]
fn neither_input_nor_a_search_finds_an_actor_that_the_game_made_untargetable() {
    let mut rig = rig(r#"
        [abilities.Sweep]
        steps = [{ do = "target", shape = "radius", range = 5 }, { do = "apply", effect = "Hit", to = "target" }]"#);
    let (foe, body) = (rig.foe, rig.world.spawn().id());
    rig.edit(body).set_position(Vec3::X).unwrap();
    rig.edit(foe).set_position(None).unwrap();
    rig.edit(foe).set_avatar(body).unwrap();
    for (is_targetable, health) in [(false, 100.0), (true, 90.0)] {
        rig.edit(foe).set_targetable(is_targetable).unwrap();
        assert_eq!(rig.ability("Main").can_target(&[body.into()]).is_ok(), is_targetable);
        rig.start("Sweep");
        assert_eq!(rig.value(foe, "Health"), health);
    }
}

#[test]
fn every_step_that_acts_on_the_target_makes_one_out_of_range_a_refusal() {
    for (step, is_refused) in [
        ("do = 'grant', ability = 'Main', to = 'target'", true),
        ("do = 'revoke', ability = 'Main', from = 'target'", true),
        ("do = 'transfer', effect = 'Might', to = 'target'", true),
        ("do = 'teleport', on = 'target', to = 'self'", true),
        ("do = 'turn', on = 'target', by = 90", true),
        ("do = 'set', variable = 'mark', on = 'target', value = 1", true),
        ("do = 'dash', distance = 3, speed = 9", false),
    ] {
        let mut rig = Rig::new(&format!(
            "[variables]\nmark = 'number'\n[abilities.Main]\nsteps = [{{ {step} }}, {{ do = 'target', shape = 'radius', range = 1 }}]"
        ));
        let foe = rig.foe;
        rig.act().set_position(Vec3::ZERO).unwrap();
        rig.edit(foe).set_position(Vec3::X * 300.0).unwrap();
        let verdict = rig.ability("Main").can_target(&[foe.into()]).map_err(|it| it.reason);
        assert_eq!(verdict, if is_refused { Err(Reason::OutOfRange) } else { Ok(()) }, "{step}");
    }
}
