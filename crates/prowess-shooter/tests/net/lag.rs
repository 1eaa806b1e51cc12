use prowess::*;
use prowess_net::{ClientOptions, ServerOptions, rewind};
use prowess_shooter::movement::{self, Pose};
use prowess_shooter::{health, server_options};

use crate::duel::Duel;

fn hits_of_five_on_a_runner(mut duel: Duel) -> f64 {
    duel.start_strafing();
    for _ in 0..5 {
        duel.fire_at_what_is_shown();
        duel.run_for(0.2);
    }
    duel.run_for(1.5);
    duel.damage_taken()
}

#[test]
fn a_shot_at_where_a_runner_is_shown_hits_it() {
    for net in ["rtt=0", "rtt=100,jitter=10", "rtt=250,jitter=20"] {
        assert_eq!(hits_of_five_on_a_runner(Duel::new(net).with_needle()), 5.0, "{net}");
    }
}

#[test]
fn without_the_history_the_same_shots_miss() {
    let duel = Duel::with("rtt=100", ServerOptions::new(), ClientOptions::new());
    assert_eq!(hits_of_five_on_a_runner(duel.with_needle()), 0.0);
}

#[test]
fn the_server_rewinds_no_more_than_half_a_second() {
    assert_eq!(hits_of_five_on_a_runner(Duel::new("rtt=700").with_needle()), 0.0);
}

#[test]
fn a_view_time_that_latency_cannot_explain_is_not_believed() {
    let far_behind =
        ClientOptions::new().with_interpolation_delay(std::time::Duration::from_millis(400));
    let duel = Duel::with("rtt=20", server_options(), far_behind);
    assert_eq!(hits_of_five_on_a_runner(duel.with_needle()), 0.0);
}

#[test]
fn a_client_that_stops_saying_what_it_sees_does_not_get_the_whole_history() {
    let mut duel = Duel::new("rtt=20");
    duel.start_strafing();
    for _ in 0..60 {
        duel.session.step_with(|_, _| {}, |_| ());
    }
    let pawn = duel.on_server(duel.victim).avatar().unwrap();
    let seen = rewind::seen_by(duel.on_server(duel.shooter), pawn, rewind::DEFAULT_LIMIT).unwrap();
    let seen: Pose = seen.blend(|state| state.get().copied()).unwrap();
    let behind = duel.on_server(pawn).get::<Pose>().unwrap().position().distance(seen.position());
    assert!(behind / 6.0 < 0.4, "it was rewound by {behind} m");
}

#[test]
fn a_shot_does_not_reach_back_across_a_teleport() {
    let mut duel = Duel::new("rtt=200").with_needle();
    duel.fire_at_what_is_shown();
    duel.run_for(1.0);
    assert_eq!(duel.damage_taken(), 1.0);

    let victim = duel.victim;
    duel.fire_at_what_is_shown();
    movement::teleport(&mut duel.edit(victim), Vec3::new(0.1, 0.0, -10.0)).unwrap();
    duel.run_for(1.0);
    assert_eq!(duel.damage_taken(), 1.0);
}

#[test]
fn a_shot_does_not_reach_back_across_a_death() {
    let mut duel = Duel::new("rtt=200").with_needle();
    let victim = duel.victim;
    duel.fire_at_what_is_shown();
    health::self_destruct(&mut duel.edit(victim), None).unwrap();
    duel.run_for(1.0);

    let hits_in = |events: &Events| {
        let fired =
            events.messages().iter().filter(|m| m.channel() == duel.id("Message.Shot.Fired"));
        Vec::from_iter(
            fired.map(|m| m.body::<prowess_shooter::weapons::Shot>().unwrap().hits().len()),
        )
    };
    assert_eq!(hits_in(duel.client().events()), [1]);
    assert_eq!(hits_in(duel.session.server().events()), [0]);
}
