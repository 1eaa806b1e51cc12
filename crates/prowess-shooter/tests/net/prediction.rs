use prowess::replication::Status;
use prowess::*;
use prowess_shooter::health::{self, Elimination};
use prowess_shooter::movement::{Angle, Controls, Motion};
use prowess_shooter::pawns::{self, Life};

use crate::duel::Duel;

fn cancellations(duel: &Duel) -> usize {
    duel.client().notifications().iter().filter(|note| note.status == Status::Cancelled).count()
}

#[test]
fn a_shot_is_seen_at_once_and_the_server_deals_its_damage() {
    let mut duel = Duel::new("rtt=200,jitter=20");
    duel.submit(Input::Press(duel.id("Input.Aim")));
    duel.run_for(1.0);
    duel.fire_at_what_is_shown();
    duel.run_for(0.03);
    assert_eq!((duel.rounds(duel.on_client(duel.shooter)), duel.cues_played("Cue.Fire")), (11, 1));
    assert_eq!((duel.rounds(duel.on_server(duel.shooter)), duel.damage_taken()), (12, 0.0));

    duel.run_for(1.0);
    assert_eq!(duel.damage_taken(), 18.0);
    assert_eq!(duel.on_client(duel.victim).attribute(duel.id("Health")), Some(82.0));
    assert_eq!(["Cue.Fire", "Cue.Impact", "Cue.Damage"].map(|cue| duel.cues_played(cue)), [1; 3]);
    assert_eq!((duel.client().stats().corrections, cancellations(&duel)), (0, 0));
}

#[test]
fn moving_and_handling_guns_needs_no_correction() {
    let mut duel = Duel::new("rtt=200,jitter=20").with_needle();
    let before = duel.client().stats().corrections;
    let inputs = [
        "Jump",
        "Fire",
        "Dash",
        "Slot.One",
        "Fire",
        "Reload",
        "Crouch",
        "Melee",
        "Slot.Next",
        "Emote",
    ];
    for (turn, input) in (0u8..).zip(inputs) {
        let yaw = Angle::from_degrees(120.0 + 12.0 * f32::from(turn));
        duel.control(Controls::new().with_aim(yaw, Angle::default()).with_stick(0.3, 1.0));
        duel.tap(&format!("Input.{input}"));
        duel.run_for(0.8);
    }
    duel.control(Controls::new());
    duel.run_for(2.0);

    let [server, client] =
        [duel.on_server(duel.shooter), duel.on_client(duel.shooter)].map(Motion::of);
    assert!(server.unwrap().position.length() > 20.0);
    assert_eq!(client, server);
    assert_eq!((duel.client().stats().corrections, cancellations(&duel)), (before, 0));
}

#[test]
fn a_grenade_that_bursts_before_the_server_has_heard_of_it_bursts_once() {
    let mut duel = Duel::new("rtt=350");
    // A kill would be news to the thrower's client, since it counts towards its score.
    let (victim, unlimited) = (duel.victim, duel.id("Status.UnlimitedHealth"));
    duel.edit(victim).add_tag(unlimited).unwrap();
    prowess_shooter::movement::teleport(&mut duel.edit(victim), Vec3::NEG_Z * 5.5).unwrap();
    duel.run_for(1.0);
    let actors = duel.client().world().view().actor_count();
    duel.aim_at(Vec3::new(0.0, 1.5, -5.5));
    duel.tap("Input.Grenade");
    duel.run_for(0.1);
    assert_eq!(duel.client().world().view().actor_count(), actors + 1);
    duel.run_for(0.17);
    assert_eq!((duel.cues_played("Cue.Explosion"), duel.damage_taken()), (1, 0.0));

    duel.run_for(2.0);
    assert_eq!(duel.cues_played("Cue.Explosion"), 1);
    assert_eq!(duel.damage_taken(), 99.0);
    assert_eq!(duel.client().world().view().actor_count(), actors);
    assert_eq!((duel.client().stats().corrections, cancellations(&duel)), (0, 0));
}

#[test]
fn a_client_dies_hears_of_it_once_and_predicts_its_next_pawn() {
    let mut duel = Duel::new("rtt=150,jitter=20,loss=5");
    let (shooter, actors) = (duel.shooter, duel.client().world().view().actor_count());
    health::self_destruct(&mut duel.edit(shooter), None).unwrap();
    duel.run_for(1.0);
    assert_eq!(pawns::life(duel.on_client(shooter)), Some(Life::Dying));

    duel.run_for(8.0);
    let news = duel.client().events().messages().iter().filter_map(Message::body::<Elimination>);
    assert_eq!(Vec::from_iter(news.map(|news| news.victim)), [shooter]);
    assert_eq!(pawns::pawn_of(duel.on_client(shooter)).map(ActorRef::role), Some(Role::Predicted));
    assert_eq!(duel.client().world().view().actor_count(), actors);
    duel.tap("Input.Fire");
    duel.run_for(0.05);
    assert_eq!(duel.rounds(duel.on_client(shooter)), 11);
}
