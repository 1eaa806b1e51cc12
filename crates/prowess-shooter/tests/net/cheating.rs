//! A client that sends whatever input it likes.

use prowess::replication::Codec;
use prowess::*;
use prowess_shooter::health;
use prowess_shooter::items::{self, QuickBar};
use prowess_shooter::movement::{Controls, Motion, Pose};

use crate::duel::Duel;

/// For one second, does everything that might make the gun fire, several times a tick.
fn spam(duel: &mut Duel, also: &[&str]) {
    let fire = duel.id("FireOnce");
    duel.aim_at(Vec3::new(0.0, 1.0, -10.0));
    for _ in 0..60 {
        for _ in 0..3 {
            duel.tap("Input.Fire");
            duel.submit(Input::CancelAbility(fire));
            duel.submit(Input::Activate(fire, Some(duel.victim.into())));
            also.iter().for_each(|input| duel.tap(input));
            duel.submit(Input::Barrier);
        }
        duel.session.step();
    }
    duel.run_for(0.5);
}

/// Presses come on ticks, so an interval of 0.12 s takes 8 of them: shots on ticks 0, 8, ..., 56.
const SHOTS_IN_A_SECOND: f64 = 8.0;

#[test]
fn pressing_cancelling_and_requesting_fires_no_faster_than_the_interval() {
    let mut duel = Duel::new("rtt=60").with_needle();
    spam(&mut duel, &[]);
    assert_eq!(duel.damage_taken(), SHOTS_IN_A_SECOND);
}

#[test]
fn switching_away_and_back_does_not_cut_the_interval_short() {
    let mut duel = Duel::new("rtt=60").with_needle();
    spam(&mut duel, &["Input.Slot.One", "Input.Slot.Two"]);
    assert_eq!(duel.damage_taken(), SHOTS_IN_A_SECOND);
}

#[test]
fn a_client_that_believes_it_has_ammunition_gets_no_shot_from_an_empty_gun() {
    let mut duel = Duel::new("rtt=200").with_needle();
    let (shooter, loaded) = (duel.shooter, duel.id("Ammo.Loaded"));
    let gun = QuickBar::active_item(duel.on_server(shooter)).unwrap().id();
    items::edit_item(&mut duel.edit(shooter), gun, |gun| gun.remove_stat(loaded, 50)).unwrap();
    spam(&mut duel, &[]);

    assert!(duel.cues_played("Cue.Fire") > 0, "it should have predicted a shot");
    assert_eq!(duel.damage_taken(), 0.0);
    assert_eq!(duel.rounds(duel.on_client(shooter)), 0);
}

#[test]
fn a_reload_cannot_be_cut_short() {
    let mut duel = Duel::new("rtt=60");
    duel.tap("Input.Fire");
    duel.run_for(0.5);
    duel.tap("Input.Reload");
    duel.run_for(0.3);
    duel.submit(Input::CancelAbility(duel.id("Reload")));
    duel.run_for(0.3);
    assert!(duel.on_server(duel.shooter).has_tag(duel.id("Status.Reloading")));
}

#[test]
fn the_dead_neither_fire_nor_move_nor_cancel_their_death() {
    let mut duel = Duel::new("rtt=200").with_needle();
    let shooter = duel.shooter;
    let place = Motion::of(duel.on_server(shooter)).unwrap().position;
    health::self_destruct(&mut duel.edit(shooter), None).unwrap();
    duel.submit(Input::CancelAbility(duel.id("Death")));
    spam(&mut duel, &["Input.Grenade"]);
    let grenade = duel.on_server(shooter).ability(duel.id::<AbilityId>("Grenade")).unwrap();
    assert_eq!(grenade.cooldown_remaining(), Time::ZERO);
    duel.control(Controls::new().with_stick(0.0, 1.0));
    duel.run_for(2.0);

    assert_eq!(duel.damage_taken(), 0.0);
    assert_eq!(Motion::of(duel.on_server(shooter)).unwrap().position, place);
    assert!(duel.on_server(shooter).has_tag(duel.id("Status.Death.Dying")));
}

#[test]
fn naming_a_target_does_not_replace_aiming_at_it() {
    let mut duel = Duel::new("rtt=60").with_needle();
    let pawn = duel.on_server(duel.victim).avatar();
    let hit = Target::Hit(Hit::new(pawn, Vec3::new(0.0, 1.65, -10.0), Vec3::Z));
    duel.aim_at(Vec3::new(0.0, 1.0, 10.0));
    for ability in ["FireOnce", "Melee", "Death"] {
        duel.submit(Input::Choose(Some(hit.clone())));
        duel.submit(Input::Activate(duel.id(ability), Some(hit.clone())));
        duel.run_for(1.0);
    }
    assert_eq!(duel.rounds(duel.on_server(duel.shooter)), 49);
    assert_eq!(duel.damage_taken(), 0.0);
    assert!(!duel.on_server(duel.shooter).has_tag(duel.id("Status.Death")));
}

/// The input that says which moment a client was looking at, built from outside its crate.
fn forged_view(real: &Content, time: Time) -> Input {
    const SUBTICKS_A_SECOND: f64 = 60.0 * 16.0;
    let mut registry = Registry::new();
    experience::register(&mut registry);
    registry.input::<u64>("prowess_net.view");
    let content = Content::builder().register(&registry).build().unwrap();
    let input = Input::typed(&content, &((time.seconds() * SUBTICKS_A_SECOND) as u64)).unwrap();
    let bytes = Codec::with_short_ids(&content, || postcard::to_allocvec(&input)).unwrap();
    Codec::with_short_ids(real, || postcard::from_bytes(&bytes)).unwrap()
}

/// Claims to see the runner as it was `seconds` before what is shown, and fires five times along a
/// line that passes `trail` metres behind where it was then. Gives the number of hits.
fn hits_with_a_false_view(seconds: f64, trail: f32) -> f64 {
    let mut duel = Duel::new("rtt=100").with_needle();
    duel.start_strafing();
    for _ in 0..5 {
        let pawn = duel.on_client(duel.victim).avatar().unwrap();
        let shown: Pose = duel.client().interpolated(pawn).unwrap();
        let claimed = duel.client().view_time() - Time::from_seconds(seconds);
        duel.submit(forged_view(duel.client().world().content(), claimed));
        let then = shown.position() - Vec3::X * 6.0 * seconds as f32;
        duel.aim_at(then + Vec3::Y + Vec3::Y.cross(then).normalize() * trail);
        duel.tap("Input.Fire");
        // Without it, the honest view that the client adds would replace the forged one.
        duel.submit(Input::Barrier);
        duel.run_for(0.2);
    }
    duel.run_for(1.0);
    duel.damage_taken()
}

#[test]
fn a_false_view_time_does_not_hit_a_runner_where_it_was_or_will_be() {
    for seconds in [-0.2, -0.12, 0.1, 0.14, 0.25, 0.45] {
        assert_eq!(hits_with_a_false_view(seconds, 0.0), 0.0, "{seconds} s earlier");
    }
}

#[test]
fn a_view_time_that_a_slow_frame_could_explain_is_believed() {
    // The runner is 0.35 m wide each way, and crosses over 0.1 m of the view in 0.03 s.
    assert_eq!(hits_with_a_false_view(0.0, 0.39), 0.0);
    assert_eq!(hits_with_a_false_view(0.03, 0.29), 5.0);
}
