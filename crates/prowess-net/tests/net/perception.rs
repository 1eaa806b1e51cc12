//! What a client learns of actors that it does not perceive.

use prowess::*;
use prowess_net::*;

use crate::interest::{join_placed, knows, place, spawn_at};
use crate::rig::*;

/// What is sent to a client that knows two players only by their outlines, with their bodies at `places`.
fn bytes_of_concealed(places: [f32; 2], act: fn(&mut Rig, ActorId)) -> impl PartialEq {
    let mut rig = Rig::with("", ServerOptions::new().with_perception(|_, _| false));
    let players = places.map(|x| {
        let (player, body) = (rig.spawn(), spawn_at(&mut rig, x, 0.0));
        rig.edit(player).set_avatar(body).unwrap();
        rig.edit(player).submit_typed(&Stick(1)).unwrap();
        rig.session.server_mut().set_always_relevant(player, true).unwrap();
        player
    });
    let viewer = join_placed(&mut rig, "rtt=50");
    rig.run(1.0);
    assert!(players.iter().all(|&player| rig.seen(viewer.id, player).get::<Place>().is_some()));
    act(&mut rig, players[0]);
    rig.run(1.0);
    rig.session.take_sent()
}

#[test]
fn the_order_of_concealed_players_records_does_not_tell_which_is_nearer() {
    assert!(
        bytes_of_concealed([5.0, 90.0], |_, _| ()) == bytes_of_concealed([90.0, 5.0], |_, _| ())
    );
}

#[test]
fn the_last_cues_of_a_concealed_player_are_not_sent() {
    let quietly = bytes_of_concealed([5.0, 90.0], |rig, player| _ = rig.edit(player).despawn());
    let with_a_cue = bytes_of_concealed([5.0, 90.0], |rig, player| {
        rig.apply(player, "Hit");
        _ = rig.edit(player).despawn();
    });
    assert!(quietly == with_a_cue);
}

/// Bodies are perceived while they are on the positive side of the X axis.
fn half_in_the_dark(more: &str) -> (Rig, Player) {
    let is_lit = |_: Peer<'_>, body: ActorRef<'_>| body.position().is_some_and(|at| at.x > 0.0);
    let options = ServerOptions::new().with_perception(is_lit).with_last_seen::<Diary>();
    let mut rig = Rig::with(more, options);
    let viewer = join_placed(&mut rig, "rtt=50,loss=5");
    (rig, viewer)
}

#[test]
fn a_cue_on_a_third_actor_does_not_tell_where_a_concealed_attacker_stood() {
    let (mut rig, viewer) =
        half_in_the_dark("effects.Shot = { tags = ['Cue.Wave'], cues = ['Cue.Wave'] }");
    rig.set_link(viewer.id, "rtt=50");
    let victim = spawn_at(&mut rig, 5.0, 0.0);
    for (x, is_told) in [(-20.0, false), (20.0, true)] {
        let attacker = spawn_at(&mut rig, x, 0.0);
        let (own_tag, effect_tag) = (rig.id("Loop.Aura"), rig.id("Cue.Wave"));
        rig.edit(attacker).add_tag(own_tag).unwrap();
        rig.run(1.0);
        let mut shot = rig.truth(attacker).spec(rig.id::<EffectId>("Shot")).unwrap();
        shot.context_mut().origin = Some(Vec3::X * x);
        rig.edit(victim).apply(&shot).unwrap();
        rig.run(0.5);
        let params = &rig.client(viewer.id).events().cues().last().unwrap().params;
        assert_eq!(params.context.instigator, Some(attacker));
        assert_eq!(params.context.origin, is_told.then_some(Vec3::X * x));
        assert_eq!(
            [own_tag, effect_tag].map(|it| params.source_tags.contains(&it)),
            [is_told, true]
        );
    }
}

#[test]
fn a_summon_with_no_place_comes_and_goes_with_its_summoner() {
    let (mut rig, viewer) = half_in_the_dark("");
    let summoner = spawn_at(&mut rig, -5.0, 0.0);
    let go_between = rig.edit(summoner).summon().unwrap();
    let summon = rig.edit(go_between).summon().unwrap();
    rig.edit(go_between).despawn().unwrap();
    for (x, is_known) in [(-5.0, false), (5.0, true), (500.0, false), (5.0, true), (-5.0, false)] {
        place(&mut rig, summoner, x, 0.0);
        rig.run(1.5);
        assert_eq!(knows(&rig, viewer, summon), is_known, "at {x}");
    }
    rig.edit(summoner).despawn().unwrap();
    rig.run(0.5);
    assert!(knows(&rig, viewer, summon));
}

#[test]
fn actors_with_no_place_that_are_each_others_summoners_are_sent() {
    let (mut rig, viewer) = half_in_the_dark("");
    for _ in 0..2 {
        let [first, second, _] = [(); 3].map(|()| rig.spawn());
        rig.edit(first).set_summoner(second).unwrap();
        rig.edit(second).set_summoner(first).unwrap();
        rig.run(0.5);
        assert!(knows(&rig, viewer, first) && knows(&rig, viewer, second));
    }
}

#[test]
fn a_cue_is_not_sent_if_its_hit_would_tell_where_a_concealed_victim_stands() {
    let (mut rig, viewer) = half_in_the_dark("");
    rig.set_link(viewer.id, "rtt=50");
    let (shooter, impact) = (spawn_at(&mut rig, 5.0, 0.0), rig.id("Cue.Wave"));
    for (x, heard) in [(-20.0, 0), (20.0, 1)] {
        let (victim, mut params) = (spawn_at(&mut rig, x, 0.0), CueParams::default());
        rig.run(1.0);
        params.context.hit = Some(Hit::new(Some(victim), Vec3::X * x, Vec3::Y));
        rig.edit(shooter).execute_cue(impact, &params).unwrap();
        rig.run(0.5);
        assert_eq!(rig.cues_seen(viewer.id, shooter, "Cue.Wave").len(), heard);
    }
}

#[test]
fn an_actor_that_is_kept_as_last_seen_changes_only_while_it_is_perceived() {
    let (mut rig, viewer) = half_in_the_dark("");
    let door = spawn_at(&mut rig, -5.0, 0.0);
    rig.edit(door).insert(Diary(0.0)).unwrap();
    for (x, taps) in [(-5.0, 0.0), (5.0, 2.0), (-5.0, 2.0), (5.0, 4.0)] {
        place(&mut rig, door, x, 0.0);
        rig.run(1.5);
        rig.apply(door, "Tap");
        rig.run(0.5);
        assert_eq!(rig.seen(viewer.id, door).attribute(rig.id("Taps")), Some(taps));
    }
}
