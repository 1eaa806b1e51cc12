use bevy_prowess::overlay::describe;

use crate::net::loopback;
use crate::rig::*;

#[test]
fn the_overlay_lists_all_that_is_on_an_actor() {
    let mut app = app();
    let knight = app.add(hero());
    app.act(|actors| {
        actors.activate(knight, "Strike", knight).unwrap();
        actors.activate(knight, "Shield", None).unwrap();
        (0..2).for_each(|_| _ = actors.apply(knight, "Blessing", None).unwrap());
    });
    app.run_ticks(32);
    let expected = "\
Tick 32, 1 actor

Actor #1

Attributes
  Ammo 95
  Health 90

Tags
  Cue.Glow.Gold x2
  State.Blessed.Twice x2
  State.Shielded

Effects
  Blessing, 0.5 s left
  Blessing, 0.5 s left

Abilities
  Fire [Input.Fire]: ready
  Shield [Input.Shield]: running
  Strike: cooldown, 0.5 s left
  Greet: ready
  Conjure: ready";
    assert_eq!(describe(app.simulation(), Some(knight)), expected);
    assert_eq!(describe(app.simulation(), None), "Tick 32, 1 actor\n\nNo actor is selected");
}

#[test]
fn the_overlay_shows_a_clients_round_trip_and_corrections() {
    let (mut app, player) = loopback();
    app.act(|actors| actors.apply(player, "Stab", None)).unwrap();
    app.run_ticks(64);
    let text = describe(app.simulation(), Some(player));
    let (round_trip, rest) = text.split_once("Round trip ").unwrap().1.split_once(" ms").unwrap();
    assert!((170..240).contains(&round_trip.parse::<u32>().unwrap()), "{text}");
    assert!(rest.starts_with(", 1 correction,") && rest.contains("predicted"), "{text}");
}
