//! Handlers that load on demand.

use prowess::CueKind::Executed;
use prowess::router::Load;

use crate::rig::{Log, NOTHING, Rig, named, numbered};

fn slow_rig() -> Rig {
    let mut rig = Rig::new();
    let loader =
        |log: &mut Log| if log.is_loaded { Load::Ready(numbered()) } else { Load::Pending };
    rig.router.register_lazy(rig.tag("Cue.Fire"), loader).unwrap();
    rig
}

fn finish_loading(rig: &mut Rig) -> Vec<String> {
    rig.log.is_loaded = true;
    rig.advance(0.1)
}

#[test]
fn a_handler_is_loaded_once_when_a_cue_first_reaches_it() {
    let mut rig = Rig::new();
    let loader = |log: &mut Log| {
        log.lines.push("load".into());
        Load::Ready(named("fire"))
    };
    rig.router.register_lazy(rig.tag("Cue.Fire"), loader).unwrap();
    assert_eq!(rig.advance(1.0), NOTHING);
    assert_eq!(rig.local("Cue.Ice", Executed), NOTHING);
    assert_eq!(rig.local("Cue.Fire", Executed), ["load", "fire"]);
    assert_eq!(rig.local("Cue.Fire", Executed), ["fire"]);
}

#[test]
fn a_missing_handler_is_reported_once_and_ends_the_climb() {
    let mut rig = Rig::new();
    rig.register("Cue", named("root"));
    rig.register("Cue.Fire.Big", named("big"));
    rig.router.register_lazy(rig.tag("Cue.Fire"), |_| Load::Missing).unwrap();
    assert_eq!(rig.local("Cue.Fire.Big", Executed), ["big"]);
    assert_eq!(rig.router.take_missing(), [rig.tag("Cue.Fire")]);
    assert_eq!(rig.local("Cue.Fire", Executed), NOTHING);
    assert_eq!(rig.router.take_missing(), []);
}

#[test]
fn a_cue_added_and_removed_before_its_handler_has_loaded_leaves_nothing_playing() {
    let mut rig = slow_rig();
    assert_eq!(rig.add(rig.hero, "Cue.Fire"), NOTHING);
    assert_eq!(rig.remove(rig.hero, "Cue.Fire"), NOTHING);
    assert_eq!(finish_loading(&mut rig), NOTHING);
    assert_eq!(rig.log.spawned, 0);
}

#[test]
fn a_cue_that_is_still_held_starts_once_its_handler_has_loaded() {
    let mut rig = slow_rig();
    rig.add(rig.hero, "Cue.Fire");
    rig.add(rig.hero, "Cue.Fire");
    rig.remove(rig.hero, "Cue.Fire");
    assert_eq!(rig.advance(0.1), NOTHING);
    assert_eq!(finish_loading(&mut rig), ["1 Added", "1 Present"]);
    assert_eq!(rig.remove(rig.hero, "Cue.Fire"), ["1 Removed", "1 recycled"]);
}

#[test]
fn after_a_long_load_only_what_lasts_is_played() {
    let mut rig = slow_rig();
    rig.add(rig.hero, "Cue.Fire");
    rig.local("Cue.Fire", Executed);
    rig.advance(2.0);
    assert_eq!(finish_loading(&mut rig), ["1 Present"]);
}

#[test]
fn a_waiting_cue_resumes_its_climb_where_it_stopped() {
    let mut rig = slow_rig();
    rig.register("Cue", named("root"));
    rig.register("Cue.Fire.Big", named("big"));
    assert_eq!(rig.local("Cue.Fire.Big", Executed), ["big"]);
    assert_eq!(finish_loading(&mut rig), ["1 Executed", "1 Removed", "1 recycled", "root"]);
}

#[test]
fn cues_do_not_wait_for_an_avatar_that_is_gone() {
    let mut rig = slow_rig();
    rig.local("Cue.Fire", Executed);
    rig.despawn(rig.hero);
    assert_eq!(finish_loading(&mut rig), NOTHING);
}
