//! Actors that change hands, and bodies.

use prowess::CueKind::{Present, Removed};
use prowess::*;
use prowess_net::*;

use crate::rig::{Player, Rig, count};

#[test]
fn a_player_who_comes_back_under_its_old_id_controls_its_old_actor_again() {
    let mut rig = Rig::new();
    let player = rig.join("rtt=100");
    rig.session.unplug(player.id);
    let client = Client::new(rig.content.clone(), ClientOptions::new());
    rig.session.join_as(player.id, client, Conditions::default());
    rig.run(0.5);
    assert_eq!(rig.client(player.id).controlled().count(), 0);
    rig.session.server_mut().set_controller(player.actor, player.id).unwrap();
    rig.run(0.5);
    assert!(rig.client(player.id).controlled().eq([player.actor]));
}

#[test]
fn control_passes_from_one_client_to_another_with_the_buttons_released() {
    let mut rig = Rig::new();
    let (first, second) = (rig.join("rtt=200"), rig.join("rtt=100"));
    let actor = first.actor;
    rig.press(first, "Input.Fire");
    rig.run(1.0);
    rig.session.server_mut().set_controller(actor, second.id).unwrap();
    let commits = rig.commits(actor);
    rig.activate(first, "Count");
    rig.run(1.0);
    assert_eq!(rig.commits(actor), commits);
    assert_eq!(
        [first, second].map(|by| rig.seen(by.id, actor).role()),
        [Role::Replica, Role::Predicted]
    );
    assert_eq!(
        [first, second].map(|by| rig.seen(by.id, actor).attribute(rig.id("Gold"))),
        [None, Some(5.0)]
    );
    let refused = rig.session.client_mut(first.id).unwrap().submit(actor, Input::Confirm);
    assert_eq!(refused, Err(SubmitError::NotControlled(actor)));
    rig.activate(Player { id: second.id, actor }, "Count");
    rig.run(1.0);
    assert_eq!(rig.truth(actor).attribute(rig.id("Taps")), Some(1.0));
    assert_eq!(rig.client(second.id).stats().corrections, 0);
}

#[test]
fn a_client_that_comes_back_takes_its_actor_up_where_it_left_off() {
    let mut rig = Rig::new();
    let Player { id, actor } = rig.join("rtt=100");
    rig.apply(actor, "Aura");
    rig.activate(Player { id, actor }, "Count");
    rig.run(0.5);
    rig.session.client_mut(id).unwrap().disconnect();
    rig.run(0.5);
    assert_eq!(rig.cues_seen(id, actor, "Loop.Aura").last(), Some(&Removed));
    let events = Vec::from_iter(std::iter::from_fn(|| rig.session.server_mut().poll_event()));
    let [
        ServerEvent::Joined { client: came, .. },
        ServerEvent::Left { client, reason, actors, .. },
    ] = &events[..]
    else {
        panic!("{events:?}")
    };
    assert_eq!((*came, *client, *reason, &actors[..]), (id, id, Disconnect::Left, &[actor][..]));
    assert_eq!(rig.truth(actor).role(), Role::Local);

    let id = rig.session.join("rtt=100".parse().unwrap());
    rig.session.server_mut().set_controller(actor, id).unwrap();
    rig.run(1.0);
    rig.activate(Player { id, actor }, "Count");
    rig.run(1.0);
    assert_eq!(rig.seen(id, actor).attribute(rig.id("Taps")), Some(2.0));
    assert_eq!(rig.cues_seen(id, actor, "Loop.Aura"), [Present]);
    assert_eq!(rig.client(id).stats().corrections, 0);
}

#[test]
fn every_client_follows_a_player_from_body_to_body_and_its_loops_move_along() {
    let mut rig = Rig::new();
    let players @ [Player { actor, .. }, _] = [(); 2].map(|()| rig.join("rtt=100"));
    let [first, second] = [(); 2].map(|()| rig.session.server_mut().world_mut().spawn().id());
    let assert_body = |rig: &mut Rig, body: Option<ActorId>| {
        rig.run(0.5);
        for by in players {
            assert_eq!(rig.seen(by.id, actor).avatar(), body);
            assert!(body.is_none_or(|body| rig.seen(by.id, body).owner() == Some(actor)));
        }
    };
    rig.edit(actor).set_avatar(first).unwrap();
    rig.apply(actor, "Aura");
    assert_body(&mut rig, Some(first));
    rig.edit(first).despawn().unwrap();
    assert_body(&mut rig, None);
    rig.edit(actor).set_avatar(second).unwrap();
    assert_body(&mut rig, Some(second));
    for by in players {
        let events = rig.client(by.id).events();
        let loops = events.cues().iter().filter(|cue| cue.kind != CueKind::Added);
        let expected = [(Present, first), (Removed, first), (Present, second)];
        assert_eq!(Vec::from_iter(loops.map(|cue| (cue.kind, cue.avatar))), expected);
        assert_eq!(count(events, actor, |kind| matches!(kind, EventKind::AvatarChanged { .. })), 3);
    }
}

#[test]
fn an_actor_that_is_despawned_under_its_client_goes_once() {
    let mut rig = Rig::new();
    let player = rig.join("rtt=200");
    rig.press(player, "Input.Draw");
    rig.run(0.5);
    rig.edit(player.actor).despawn().unwrap();
    rig.activate(player, "Throw");
    rig.run(1.0);
    let client = rig.client(player.id);
    assert_eq!(
        (client.connection(), client.world().view().actor_count()),
        (Connection::Playing, 0)
    );
    assert_eq!(count(client.events(), player.actor, |kind| kind == EventKind::Despawned), 1);
    assert_eq!(
        rig.cues_seen(player.id, player.actor, "Loop.Draw"),
        [CueKind::Added, Present, Removed]
    );
}

#[test]
fn a_client_that_loses_an_actor_loses_its_summons_too() {
    let call = r#"abilities.Call.steps = [{ do = "spawn", ability_sets = ["Hero"] }]"#;
    let mut rig = Rig::with(call, ServerOptions::new());
    let (first, second) = (rig.join("rtt=100"), rig.join("rtt=100"));
    rig.grant(first.actor, "Call");
    rig.run(0.5);
    rig.activate(first, "Call");
    rig.run(0.5);
    let mut actors = rig.server().world().view().actors();
    let pet = actors.find(|actor| actor.summoner() == Some(first.actor)).unwrap().id();
    drop(actors);
    assert_eq!(rig.server().controller(pet), Some(first.id));
    rig.session.server_mut().set_controller(first.actor, second.id).unwrap();
    rig.run(0.5);
    assert_eq!((rig.server().controller(pet), rig.truth(pet).role()), (None, Role::Local));
    let seen = rig.seen(first.id, pet);
    assert_eq!((seen.role(), seen.attribute(rig.id("Gold"))), (Role::Replica, None));
}
