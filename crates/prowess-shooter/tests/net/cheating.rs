//! A client that sends whatever input it likes.

use prowess::*;
use prowess_shooter::health;
use prowess_shooter::items::{self, QuickBar};
use prowess_shooter::movement::{Controls, Motion};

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
