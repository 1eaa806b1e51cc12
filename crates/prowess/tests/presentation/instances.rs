//! The life of instanced handlers.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use prowess::CueKind::{Added, Executed, Present};
use prowess::Time;
use prowess::router::Handler;

use crate::rig::{Log, NOTHING, Rig, named, numbered};

const STARTS: [&str; 2] = ["1 Added", "1 Present"];
const STOPS: [&str; 2] = ["1 Removed", "1 recycled"];

fn rig_with(handler: Handler<Log>) -> Rig {
    let mut rig = Rig::new();
    rig.register("Cue.Fire", handler);
    rig
}

#[test]
fn each_target_has_its_own_instance_and_a_pooled_one_is_used_before_a_new_one() {
    let mut rig = rig_with(numbered());
    assert_eq!(rig.add(rig.hero, "Cue.Fire"), STARTS);
    assert_eq!(rig.add(rig.ogre, "Cue.Fire"), ["2 Added", "2 Present"]);
    assert_eq!(rig.local("Cue.Fire", Executed), ["1 Executed"]);
    assert_eq!(rig.remove(rig.hero, "Cue.Fire"), STOPS);
    let third = rig.game.spawn();
    assert_eq!(rig.add(third, "Cue.Fire"), STARTS);
    assert_eq!(rig.log.spawned, 2);
}

#[test]
fn preallocated_instances_are_made_once_and_used_first() {
    let mut rig = rig_with(numbered().preallocate(2));
    rig.advance(0.0);
    assert_eq!(rig.log.spawned, 2);
    rig.add(rig.hero, "Cue.Fire");
    rig.add(rig.ogre, "Cue.Fire");
    rig.advance(1.0);
    assert_eq!(rig.log.spawned, 2);
}

#[test]
fn repeats_are_dropped_unless_allowed() {
    for (allowed, expected) in
        [(None, &[][..]), (Some(Added), &["1 Added"]), (Some(Present), &["1 Present"])]
    {
        let mut rig = rig_with(numbered().allow_repeats(allowed));
        assert_eq!(rig.add(rig.hero, "Cue.Fire"), STARTS);
        assert_eq!(rig.add(rig.hero, "Cue.Fire"), expected);
    }
}

#[test]
fn removal_is_dropped_while_the_cue_or_a_sibling_is_held() {
    let mut rig = rig_with(numbered());
    for tag in ["Cue.Fire.Big", "Cue.Fire.Big", "Cue.Fire.Small"] {
        rig.add(rig.hero, tag);
    }
    assert_eq!(rig.remove(rig.hero, "Cue.Fire.Small"), NOTHING);
    assert_eq!(rig.remove(rig.hero, "Cue.Fire.Big"), NOTHING);
    assert_eq!(rig.remove(rig.hero, "Cue.Fire.Big"), STOPS);
}

#[test]
fn a_handler_may_ask_for_every_removal() {
    let mut rig = rig_with(numbered().hear_every_removal());
    rig.add(rig.hero, "Cue.Fire");
    rig.add(rig.hero, "Cue.Fire");
    assert_eq!(rig.remove(rig.hero, "Cue.Fire"), STOPS);
}

#[test]
fn a_cue_that_an_override_keeps_from_an_instance_does_not_hold_it() {
    let mut rig = rig_with(numbered());
    rig.register("Cue.Fire.Big", named("big").overriding());
    rig.add(rig.hero, "Cue.Fire.Big");
    rig.add(rig.hero, "Cue.Fire.Small");
    assert_eq!(rig.remove(rig.hero, "Cue.Fire.Small"), STOPS);
}

#[test]
fn an_instance_is_recycled_after_its_delay() {
    let mut rig = rig_with(numbered().recycle_after(Time::from_seconds(2.0)));
    rig.add(rig.hero, "Cue.Fire");
    assert_eq!(rig.advance(10.0), NOTHING);
    assert_eq!(rig.remove(rig.hero, "Cue.Fire"), ["1 Removed"]);
    assert_eq!(rig.advance(1.5), NOTHING);
    assert_eq!(rig.advance(0.5), ["1 recycled"]);
}

#[test]
fn a_cue_that_returns_in_time_cancels_the_expiry() {
    let mut rig = rig_with(numbered().recycle_after(Time::from_seconds(2.0)));
    rig.add(rig.hero, "Cue.Fire");
    rig.remove(rig.hero, "Cue.Fire");
    rig.advance(1.0);
    assert_eq!(rig.add(rig.hero, "Cue.Fire"), STARTS);
    assert_eq!(rig.advance(10.0), NOTHING);
}

#[test]
fn an_execution_with_nothing_lasting_behind_it_is_removed_at_once() {
    let mut rig = rig_with(numbered());
    assert_eq!(rig.local("Cue.Fire", Executed), ["1 Executed", "1 Removed", "1 recycled"]);
}

#[test]
fn a_kept_instance_stays_until_its_target_is_despawned() {
    let mut rig = rig_with(numbered().keep_instances());
    assert_eq!(rig.local("Cue.Fire", Executed), ["1 Executed"]);
    rig.add(rig.hero, "Cue.Fire");
    assert_eq!(rig.remove(rig.hero, "Cue.Fire"), ["1 Removed"]);
    assert_eq!(rig.advance(100.0), NOTHING);
    assert_eq!(rig.despawn(rig.hero), ["1 recycled"]);
}

#[test]
fn despawning_stops_a_local_loop_too() {
    let mut rig = rig_with(numbered());
    rig.local("Cue.Fire", Present);
    assert_eq!(rig.despawn(rig.ogre), NOTHING);
    assert_eq!(rig.despawn(rig.hero), STOPS);
}

#[test]
fn a_loop_moves_with_its_owner_to_a_new_body() {
    let mut rig = rig_with(numbered().recycle_after(Time::from_seconds(9.0)));
    let (player, body, next) = (rig.hero, rig.ogre, rig.game.spawn());
    rig.game.edit(player).set_avatar(body).unwrap();
    rig.add(player, "Cue.Fire");
    rig.game.edit(player).set_avatar(next).unwrap();
    assert_eq!(rig.dispatch(), ["1 Removed", "2 Added", "2 Present"]);
    assert_eq!(rig.despawn(body), ["1 recycled"]);
}

#[test]
fn a_loop_stops_even_if_suppression_refusal_or_translation_has_changed() {
    let changes: [fn(&mut Rig); 3] = [
        |rig| rig.router.set_suppressed(true),
        |rig| rig.router.set_filter(|_, _| false),
        |rig| {
            let ice = rig.tag("Cue.Ice");
            rig.router.set_translator(move |_, _| ice);
        },
    ];
    for change in changes {
        let mut rig = rig_with(numbered());
        rig.register("Cue.Ice", named("ice"));
        rig.add(rig.hero, "Cue.Fire");
        change(&mut rig);
        assert_eq!(rig.remove(rig.hero, "Cue.Fire"), STOPS);
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_loop_plays_exactly_while_a_cue_under_its_tag_is_held(
        moves in prop::collection::vec((0..3usize, any::<bool>()), 0..40),
    ) {
        const TAGS: [&str; 3] = ["Cue.Fire", "Cue.Fire.Big", "Cue.Fire.Small"];
        let mut rig = rig_with(numbered());
        let (mut held, mut playing) = ([0; 3], 0);
        for (which, is_removal) in moves {
            let lines = if is_removal && held[which] > 0 {
                held[which] -= 1;
                rig.remove(rig.hero, TAGS[which])
            } else {
                held[which] += 1;
                rig.add(rig.hero, TAGS[which])
            };
            let count = |kind| lines.iter().filter(|line| line.ends_with(kind)).count() as i32;
            playing += count("Present") - count("Removed");
            prop_assert_eq!(playing, i32::from(held != [0; 3]));
        }
    }
}
