//! Which actors a client is sent, and how they share its budget.

use prowess::*;
use prowess_net::*;

use crate::rig::*;

pub fn place(rig: &mut Rig, actor: ActorId, x: f32, z: f32) {
    rig.edit(actor).set_position(Vec3::new(x, 0.0, z)).unwrap();
}

pub fn spawn_at(rig: &mut Rig, x: f32, z: f32) -> ActorId {
    let (vitals, mut actor) = (rig.id("Vitals"), rig.session.server_mut().world_mut().spawn());
    actor.grant_attributes(vitals).unwrap();
    let actor = actor.id();
    place(rig, actor, x, z);
    actor
}

/// A client whose hero is at the origin from its first frame on.
pub fn join_placed(rig: &mut Rig, conditions: &str) -> Player {
    let (id, actor) = (rig.session.join(conditions.parse().unwrap()), spawn_at(rig, 0.0, 0.0));
    rig.session.server_mut().set_controller(actor, id).unwrap();
    Player { id, actor }
}

pub fn knows(rig: &Rig, player: Player, actor: ActorId) -> bool {
    rig.client(player.id).world().actor(actor).is_ok()
}

/// Spread evenly over a disc of 140 m, nearest first.
fn crowd(rig: &mut Rig, count: usize) -> Vec<ActorId> {
    let at = |number: usize| {
        let (sin, cos) = (number as f32 * 2.399).sin_cos();
        [sin, cos].map(|part| part * 140.0 * ((number + 1) as f32 / count as f32).sqrt())
    };
    (0..count).map(at).map(|[x, z]| spawn_at(rig, x, z)).collect()
}

fn stir(rig: &mut Rig, actors: &[ActorId]) {
    let way = if rig.server().world().tick() % 240 < 120 { 0.013 } else { -0.013 };
    for &actor in actors {
        let next = rig.truth(actor).position().unwrap() + Vec3::new(way, 0.0, way);
        rig.edit(actor).set_position(next).unwrap();
    }
    rig.session.step();
}

#[test]
fn a_client_is_sent_what_is_within_150_m_its_team_the_unplaced_and_the_always_relevant() {
    let mut rig = Rig::new();
    let [near, far, mate, boss] = [149.0, 151.0, 900.0, -900.0].map(|x| spawn_at(&mut rig, x, 0.0));
    let (unplaced, player) = (rig.spawn(), join_placed(&mut rig, "rtt=100,loss=10"));
    for actor in [mate, player.actor] {
        rig.edit(actor).set_team(Team(1)).unwrap();
    }
    rig.session.server_mut().set_always_relevant(boss, true).unwrap();
    let known = |rig: &mut Rig| {
        rig.run(2.0);
        [near, far, mate, boss, unplaced].map(|actor| knows(rig, player, actor))
    };
    assert_eq!(known(&mut rig), [true, false, true, true, true]);

    place(&mut rig, player.actor, 2.0, 0.0);
    place(&mut rig, near, 5000.0, 0.0);
    rig.edit(mate).set_team(Team(2)).unwrap();
    rig.session.server_mut().set_always_relevant(boss, false).unwrap();
    assert_eq!(known(&mut rig), [false, true, false, false, true]);
}

#[test]
fn a_relevance_function_takes_the_place_of_the_range_unless_that_is_stated() {
    let all = || ServerOptions::new().with_relevance(|_, _| true);
    for (options, is_known) in [(all(), true), (all().with_interest_range(200.0), false)] {
        let mut rig = Rig::with("", options);
        let (far, player) = (spawn_at(&mut rig, 300.0, 0.0), join_placed(&mut rig, "rtt=0"));
        rig.run(1.0);
        assert_eq!(knows(&rig, player, far), is_known);
    }
}

#[test]
fn a_joiner_plays_at_once_and_gets_a_large_buffed_world_nearest_first() {
    let mut rig = Rig::new();
    let cast = crowd(&mut rig, 1500);
    cast.iter().for_each(|&actor| rig.apply(actor, "Aura"));
    let player = join_placed(&mut rig, "rtt=100");
    rig.run(0.5);
    assert!(rig.client(player.id).controls(player.actor));
    let known = cast.iter().filter(|&&actor| knows(&rig, player, actor)).count();
    assert!((50..1500).contains(&known), "{known}");
    assert!(cast[..known].iter().all(|&actor| knows(&rig, player, actor)));

    cast.iter().for_each(|&actor| rig.apply(actor, "Tap"));
    rig.run(3.0);
    assert!(cast.iter().all(|&it| rig.seen(player.id, it).attribute(rig.id("Taps")) == Some(1.0)));
    assert_eq!(rig.departures(), []);
}

#[test]
fn an_actor_that_updates_rarely_is_still_drawn_moving_steadily() {
    let mut rig = Rig::with("", ServerOptions::new().with_budget(40));
    let (cast, player) = (crowd(&mut rig, 100), join_placed(&mut rig, "rtt=100"));
    let mut drawn = Vec::new();
    for tick in 0..8 * 60 {
        for &actor in &cast {
            let next = rig.truth(actor).position().unwrap() + Vec3::X * 0.01;
            rig.edit(actor).set_position(next).unwrap();
        }
        rig.session.step();
        let sample = rig.client(player.id).sample(cast[90]).filter(|_| tick > 4 * 60);
        drawn.extend(sample.and_then(|sample| sample.blend(|state| state.position())));
    }
    let steps = Vec::from_iter(drawn.array_windows().map(|[from, to]| to.x - from.x));
    assert!(steps.len() > 200 && steps.iter().all(|step| (0.0..0.03).contains(step)), "{steps:?}");
    assert!(steps.iter().filter(|&&step| step == 0.0).count() < steps.len() / 5, "{steps:?}");
}

#[test]
fn the_budget_backs_off_on_a_congested_link_and_comes_back() {
    let mut rig = Rig::new();
    let (cast, player) = (crowd(&mut rig, 60), join_placed(&mut rig, "rtt=100,kbit=80"));
    (0..15 * 60).for_each(|_| stir(&mut rig, &cast));
    let stats = rig.server().stats(player.id).unwrap();
    assert!(stats.budget_kbit < 130.0 && stats.round_trip < seconds(0.4), "{stats:?}");

    rig.set_link(player.id, "rtt=100");
    (0..9 * 60).for_each(|_| stir(&mut rig, &cast));
    assert_eq!(rig.server().stats(player.id).unwrap().budget_kbit.round(), 256.0);
}

#[test]
fn others_still_update_while_a_clients_own_state_takes_its_whole_budget() {
    let mut rig = Rig::with("", ServerOptions::new().with_budget(24));
    let (other, player) = (spawn_at(&mut rig, 5.0, 0.0), rig.join("rtt=250"));
    for _ in 0..6 * 60 {
        rig.apply(player.actor, "Burn");
        rig.apply(player.actor, "Hit");
        stir(&mut rig, &[other]);
        let [seen, real] = [rig.seen(player.id, other), rig.truth(other)].map(|it| it.position());
        // It moves 1.1 m in a second.
        assert!(seen.unwrap().distance(real.unwrap()) < 1.1, "{seen:?} and {real:?}");
    }
    let sent = rig.server().stats(player.id).unwrap().sent;
    assert!(sent.events + sent.own_actors > 6 * 3000, "the budget had room: {sent:?}");
}

#[test]
fn clients_are_sent_state_on_different_ticks() {
    let mut rig = Rig::new();
    let walker = rig.spawn();
    rig.edit(walker).submit_typed(&Stick(1)).unwrap();
    (0..4).for_each(|_| _ = rig.join("rtt=0"));
    rig.session.take_sent();
    for _ in 0..10 {
        rig.session.step();
        assert_eq!(rig.session.take_sent().len(), 2);
    }
}

#[test]
fn bytes_are_counted_by_kind_in_both_directions() {
    let mut rig = Rig::new();
    let [player, other] = [(); 2].map(|()| rig.join("rtt=50"));
    let before = rig.server().stats(player.id).unwrap();
    for _ in 0..5 {
        rig.apply(other.actor, "Hit");
        rig.apply(other.actor, "Burn");
        rig.run(0.2);
    }
    let PeerStats { sent, received, bytes_sent, bytes_received, .. } =
        rig.server().stats(player.id).unwrap();
    assert!(sent.cues > before.sent.cues && sent.other_actors > before.sent.other_actors);
    assert!(received.claims > before.received.claims);
    assert_eq!((sent.own_actors, sent.input), (before.sent.own_actors, 0));
    assert_eq!([sent.total(), received.total()], [bytes_sent, bytes_received]);
}

#[test]
fn a_distant_actor_whose_update_is_lost_does_not_wait_its_turn_again() {
    let longest_wait = |conditions| {
        let mut rig = Rig::with("", ServerOptions::new().with_budget(64));
        let (cast, player) = (crowd(&mut rig, 120), join_placed(&mut rig, conditions));
        let (mut updated, mut longest, mut changed) = (vec![0; cast.len()], 0, Vec::new());
        for tick in 0..12 * 60 {
            stir(&mut rig, &cast);
            rig.session.client_mut(player.id).unwrap().take_changed(&mut changed);
            for at in changed.iter().filter_map(|actor| cast.binary_search(actor).ok()) {
                longest = longest.max(tick - std::mem::replace(&mut updated[at], tick));
            }
        }
        longest
    };
    let [clean, lossy] = ["rtt=50", "rtt=50,loss=15"].map(longest_wait);
    assert!(clean > 30 && 2 * lossy < 3 * clean + 30, "{clean} and {lossy} ticks");
}

#[test]
fn a_client_that_walks_a_little_still_follows_an_actor_at_the_edge_of_its_range() {
    let mut rig = Rig::new();
    let (player, other) = (join_placed(&mut rig, "rtt=20"), spawn_at(&mut rig, 223.5, 0.0));
    place(&mut rig, player.actor, 74.0, 0.0);
    rig.run(2.0);
    // The first rescan makes the next a second away. The index's cells are 75 m wide.
    for (actor, x) in [(player.actor, 74.5), (player.actor, 80.0), (other, 226.0)] {
        place(&mut rig, actor, x, 0.0);
        rig.run(0.15);
    }
    rig.apply(other, "Tap");
    rig.run(3.0);
    assert_eq!(rig.seen(player.id, other).attribute(rig.id("Taps")), Some(1.0));
}

#[test]
fn a_mass_buff_reaches_the_nearest_first() {
    let mut rig = Rig::new();
    let mut cast = crowd(&mut rig, 1500);
    cast.push(spawn_at(&mut rig, 1.0, 0.0));
    let player = join_placed(&mut rig, "rtt=20");
    rig.run(3.0);
    cast.iter().for_each(|&actor| rig.apply(actor, "Aura"));
    rig.run(0.15);
    let is_buffed = |actor| rig.seen(player.id, actor).has_tag(rig.id("Loop.Aura"));
    assert_eq!([cast[1499], cast[1500]].map(is_buffed), [false, true]);
}

#[test]
fn a_distant_crowd_with_lasting_cues_does_not_hold_up_the_nearest() {
    let flicker = "effects.Flicker = { duration = 0.25, cues = ['Loop.Aura'] }";
    let mut rig = Rig::with(flicker, ServerOptions::new().with_budget(48));
    let (cast, boss) = (crowd(&mut rig, 400), spawn_at(&mut rig, 1.0, 0.0));
    let player = join_placed(&mut rig, "rtt=20");
    rig.run(5.0);
    for tick in 0..150 {
        for &actor in cast[200..].iter().skip(tick % 30).step_by(30) {
            ["Flicker", "Tap"].into_iter().for_each(|effect| rig.apply(actor, effect));
        }
        if tick == 135 {
            rig.apply(boss, "Tap");
        }
        rig.session.step();
    }
    assert_eq!(rig.seen(player.id, boss).attribute(rig.id("Taps")), Some(1.0));
}

#[test]
fn an_actor_close_by_does_not_queue_with_a_small_crowd_far_off() {
    let mut rig = Rig::with("", ServerOptions::new().with_budget(24));
    let mut cast = Vec::from_iter((0..50).map(|at| spawn_at(&mut rig, 100.0, at as f32)));
    cast.push(spawn_at(&mut rig, 1.0, 0.0));
    let player = join_placed(&mut rig, "rtt=0");
    rig.run(4.0);
    for _ in 0..120 {
        stir(&mut rig, &cast);
        let [seen, real] = [rig.seen(player.id, cast[50]), rig.truth(cast[50])];
        // It moves 0.11 m in six ticks.
        assert!(seen.position().unwrap().distance(real.position().unwrap()) < 0.11);
    }
}

#[test]
fn a_one_off_cue_does_not_wait_for_the_state_of_a_lasting_one() {
    let mut rig = Rig::with("", ServerOptions::new().with_budget(48));
    let (cast, player) = (crowd(&mut rig, 200), join_placed(&mut rig, "rtt=0"));
    rig.run(4.0);
    (0..60).for_each(|_| stir(&mut rig, &cast[..199]));
    rig.apply(cast[199], "Aura");
    (0..2).for_each(|_| stir(&mut rig, &cast[..199]));
    let wave = rig.id("Cue.Wave");
    rig.edit(cast[199]).execute_cue(wave, &CueParams::default()).unwrap();
    (0..4).for_each(|_| stir(&mut rig, &cast[..199]));
    assert!(!rig.seen(player.id, cast[199]).has_tag(rig.id("Loop.Aura")));
    assert_eq!(rig.cues_seen(player.id, cast[199], "Cue.Wave"), [CueKind::Executed]);
}
