//! How connections end.

use prowess::*;
use prowess_net::*;

use crate::rig::{Place, Rig, Stick, content};

#[test]
fn other_content_gives_one_error_on_each_side() {
    let (mut rig, other) = (Rig::new(), content("effects.Extra = {}"));
    let fingerprints = [rig.content.fingerprint(), other.fingerprint()];
    let id =
        rig.session.join_with(Client::new(other, ClientOptions::new()), "rtt=400".parse().unwrap());
    rig.run(1.0);
    let end = rig.client(id).connection();
    let Connection::Ended(reason @ Disconnect::OtherContent { server, client, .. }) = end else {
        panic!("{end:?}");
    };
    assert_eq!([server, client], fingerprints);
    assert_eq!(rig.departures(), [(id, reason)]);
}

#[test]
fn a_client_that_is_removed_learns_why() {
    let mut rig = Rig::new();
    let player = rig.join("rtt=100");
    rig.session.server_mut().disconnect(player.id, Disconnect::Kicked);
    rig.run(0.5);
    assert_eq!(rig.client(player.id).connection(), Connection::Ended(Disconnect::Kicked));
}

#[test]
fn a_dead_link_times_out_on_both_sides() {
    let mut rig = Rig::new();
    let player = rig.join("rtt=100");
    rig.set_link(player.id, "loss=100");
    rig.run(9.0);
    assert_eq!(rig.client(player.id).connection(), Connection::Playing);
    rig.run(2.0);
    assert_eq!(rig.client(player.id).connection(), Connection::Ended(Disconnect::TimedOut));
    assert_eq!(rig.departures(), [(player.id, Disconnect::TimedOut)]);
}

#[test]
fn a_game_that_submits_too_much_is_told_so_and_all_that_was_accepted_runs() {
    let mut rig = Rig::new();
    let (player, tap) = (rig.join("rtt=100,loss=10"), Input::Activate(rig.id("Count"), None));
    let client = rig.session.client_mut(player.id).unwrap();
    let accepted = (0..5000).filter(|_| client.submit(player.actor, tap.clone()).is_ok()).count();
    assert_eq!(client.submit(player.actor, tap), Err(SubmitError::Backlog));
    rig.run(3.0);
    assert_eq!(rig.departures(), []);
    assert_eq!(rig.truth(player.actor).attribute(rig.id("Taps")), Some(accepted as f64));
}

#[test]
fn a_new_connection_does_not_get_the_farewell_to_an_old_one_with_its_id() {
    let mut server = Server::new(prowess::World::new(content("")), ServerOptions::new());
    let [returning, other] = [ClientId(1), ClientId(2)];
    for id in [returning, other] {
        server.connect(id);
        server.disconnect(id, Disconnect::Kicked);
    }
    server.connect(returning);
    let mut addressees = Vec::from_iter(std::iter::from_fn(|| Some(server.poll_packet()?.0)));
    addressees.dedup();
    assert_eq!(addressees, [other]);
}

#[test]
fn after_a_reload_a_client_comes_back_to_its_actor_with_the_new_content() {
    let mut rig = Rig::new();
    let player = rig.join("rtt=100");
    rig.content = content("effects.Extra = {}");
    rig.session.server_mut().reload(rig.content.clone()).unwrap();
    rig.run(0.5);
    assert_eq!(rig.client(player.id).connection(), Connection::Ended(Disconnect::Reloaded));
    assert_eq!(rig.departures(), [(player.id, Disconnect::Reloaded)]);

    let id = rig.session.join(Conditions::default());
    rig.session.server_mut().set_controller(player.actor, id).unwrap();
    rig.run(1.0);
    rig.session.client_mut(id).unwrap().submit_typed(player.actor, &Stick(3)).unwrap();
    rig.run(1.0);
    assert_eq!(rig.truth(player.actor).get(), Some(&Stick(3)));
}

#[test]
fn clients_stay_and_keep_their_actors_through_a_load_and_a_reload_of_the_same_content() {
    for seed in 0..4 {
        let mut rig = Rig::new();
        let [player, other] = [(); 2]
            .map(|()| rig.join(&format!("rtt=150,jitter=80,loss=10,reorder=20,seed={seed}")));
        let save = rig.server().world().save().unwrap();
        let taps = |rig: &mut Rig| {
            rig.run(3.0);
            rig.activate(player, "Count");
            rig.run(2.0);
            [player, other].map(|by| rig.seen(by.id, player.actor).attribute(rig.id("Taps")))
        };
        assert_eq!(taps(&mut rig), [Some(1.0); 2]);
        rig.session.server_mut().reload(content("")).unwrap();
        assert_eq!(taps(&mut rig), [Some(2.0); 2]);
        rig.session.server_mut().load(&save).unwrap();
        assert_eq!(taps(&mut rig), [Some(1.0); 2]);
        assert_eq!(rig.departures(), []);
    }
}

#[test]
fn a_client_joins_whenever_in_its_handshake_the_server_loads() {
    for ticks in 0..40 {
        let mut rig = Rig::new();
        let id = rig.session.join("rtt=300".parse().unwrap());
        let save = rig.server().world().save().unwrap();
        (0..ticks).for_each(|_| rig.session.step());
        rig.session.server_mut().load(&save).unwrap();
        let hero = rig.spawn();
        rig.session.server_mut().set_controller(hero, id).unwrap();
        rig.run(2.0);
        assert!(rig.client(id).controls(hero), "after {ticks} ticks");
    }
}

#[test]
fn an_emptied_file_and_then_the_good_one_leave_a_servers_actors_as_they_were() {
    let mut rig = Rig::new();
    let hero = rig.spawn();
    let before = rig.truth(hero).checksum();
    rig.session.server_mut().reload(Content::from_toml("").unwrap()).unwrap();
    rig.run(0.5);
    assert_eq!(rig.truth(hero).abilities().count(), 0);
    rig.session.server_mut().reload(rig.content.clone()).unwrap();
    assert_eq!(rig.truth(hero).checksum(), before);
}

#[test]
fn input_ends_whenever_an_actors_controller_changes() {
    let mut rig = Rig::new();
    let [first, second] = [(); 2].map(|()| rig.join("rtt=0").id);
    let hero = rig.spawn();
    for controller in [Some(first), Some(second), None] {
        rig.edit(hero).submit(Input::Choose(Some(hero.into()))).unwrap();
        rig.edit(hero).submit_typed(&Stick(1)).unwrap();
        rig.run(0.1);
        rig.edit(hero).submit_typed(&Stick(2)).unwrap();
        let place = rig.truth(hero).get::<Place>().cloned();
        rig.session.server_mut().set_controller(hero, controller).unwrap();
        rig.run(0.5);
        assert_eq!(rig.truth(hero).get(), place.as_ref());
        // What the server chose is the game's set-up, and no client's input.
        assert_eq!(rig.truth(hero).chosen_targets().is_empty(), controller != Some(first));
    }
}

#[test]
fn departures_that_the_game_never_polls_are_dropped_with_a_fault() {
    let mut server = Server::new(World::new(content("")), ServerOptions::new());
    (0..70_000).for_each(|_| server.connect(ClientId(1)));
    server.step();
    let faults = Vec::from_iter(server.events().faults().iter().map(|report| report.fault));
    assert_eq!(faults, [Fault::EventsDropped]);
    assert!(std::iter::from_fn(|| server.poll_event()).count() <= 65_536);
}
