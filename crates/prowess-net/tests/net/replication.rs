//! State, on its way to the clients that only show it.

use prowess::*;
use prowess_net::*;

use crate::rig::{Diary, Place, Rig, Stick, content, count, spawn_hero};

#[test]
fn the_mode_decides_who_gets_effects_while_tags_cues_and_attributes_reach_everyone() {
    let mut rig = Rig::new();
    let (owner, observer) = (rig.join("rtt=50"), rig.join("rtt=50"));
    for (mode, stacks) in [
        (ReplicationMode::Mixed, [1, 0]),
        (ReplicationMode::Minimal, [0, 0]),
        (ReplicationMode::Full, [1, 1]),
    ] {
        rig.session.server_mut().set_mode(owner.actor, mode).unwrap();
        rig.activate(owner, "Combo");
        rig.run(0.4);
        let seen = [owner, observer].map(|by| rig.seen(by.id, owner.actor));
        assert_eq!(seen.map(|seen| seen.stacks(rig.id("Rage"))), stacks, "{mode:?}");
        assert_eq!(seen.map(|seen| seen.abilities().count() > 0), [true, false], "{mode:?}");
        for seen in seen {
            assert_eq!(seen.attribute(rig.id("Power")), Some(15.0), "{mode:?}");
            assert!(seen.has_tag(rig.id("Loop.Rage")), "{mode:?}");
            assert!(seen.lasting_cues().eq([rig.id("Loop.Rage")]), "{mode:?}");
        }
        rig.run(1.0);
    }
}

#[test]
fn a_latecomer_sees_the_world_as_it_is_with_no_events_from_before() {
    for seed in 0..5 {
        let mut rig = Rig::new();
        let cast = Vec::from_iter((0..100).map(|_| rig.spawn()));
        cast.iter().for_each(|&actor| rig.apply(actor, "Hit"));
        rig.run(1.0);
        let id =
            rig.session.join(format!("rtt=300,jitter=200,reorder=50,seed={seed}").parse().unwrap());
        for _ in 0..180 {
            rig.session.step();
            let client = rig.client(id);
            let mut healths =
                client.world().view().actors().map(|it| it.attribute(rig.id("Health")));
            assert!(healths.all(|health| health == Some(999.0)));
        }
        let kinds = Vec::from_iter(rig.client(id).events().iter().map(|event| event.kind));
        assert_eq!(kinds, [EventKind::Spawned; 100]);
    }
}

#[test]
fn another_actor_moves_smoothly_a_little_in_the_past() {
    let mut rig = Rig::new();
    let (observer, walker) = (rig.join("rtt=100,jitter=20,loss=5"), rig.spawn());
    let start = rig.server().world().now();
    rig.edit(walker).submit_typed(&Stick(1)).unwrap();
    rig.run(1.0);
    let mut last = rig.client(observer.id).interpolated::<Place>(walker).unwrap().0;
    for _ in 0..120 {
        rig.session.step();
        let client = rig.client(observer.id);
        let place = client.interpolated::<Place>(walker).unwrap().0;
        assert!((place - (client.view_time() - start).seconds() * 60.0).abs() < 0.01);
        assert!((0.8..1.2).contains(&(place - last)), "from {last} to {place}");
        let behind = (rig.server().world().now() - client.view_time()).seconds();
        assert!((0.12..0.2).contains(&behind), "{behind}");
        last = place;
    }
}

fn bytes_in(rig: &mut Rig, seconds: f64, to: ClientId) -> u64 {
    let before = rig.server().stats(to).unwrap().bytes_sent;
    rig.run(seconds);
    rig.server().stats(to).unwrap().bytes_sent - before
}

#[test]
fn an_unchanged_actor_costs_no_bytes() {
    let cost_with = |actors| {
        let mut rig = Rig::new();
        for _ in 0..actors {
            let actor = rig.spawn();
            rig.apply(actor, "Aura");
        }
        let player = rig.join("rtt=100");
        bytes_in(&mut rig, 8.0, player.id)
    };
    // A longer join leaves the clock a little different, and with it the size of its reports.
    let (many, none) = (cost_with(200), cost_with(0));
    assert!(many.abs_diff(none) < 20, "{many} and {none}");
}

#[test]
fn thousands_of_actors_arrive_despite_loss() {
    let mut rig = Rig::new();
    let cast = Vec::from_iter((0..3000).map(|_| rig.spawn()));
    let id = rig.session.join("rtt=200,jitter=40,loss=20".parse().unwrap());
    rig.session.take_sent();
    for &actor in &cast[..360] {
        rig.apply(actor, "Tap");
        rig.session.step();
    }
    rig.run(2.0);
    for (at, &actor) in cast.iter().enumerate() {
        assert_eq!(rig.seen(id, actor).attribute(rig.id("Taps")), Some(f64::from(at < 360)));
    }
    assert!(rig.session.take_sent().iter().all(|(_, packet)| packet.len() <= MAX_PACKET));
}

#[test]
fn an_actor_with_a_thousand_effects_arrives_whole_despite_loss() {
    let mark = r#"effects.Mark = { duration = "infinite", modifiers = [{ attribute = "Power", value = 1 }] }"#;
    let mut rig = Rig::with(mark, ServerOptions::new());
    let players @ [owner, _] = [(); 2].map(|()| rig.join("rtt=200,loss=20"));
    (0..1000).for_each(|_| rig.apply(owner.actor, "Mark"));
    rig.activate(owner, "Fire");
    for _ in 0..240 {
        rig.session.step();
        assert!(
            players
                .iter()
                .all(|by| [0, 1000].contains(&rig.seen(by.id, owner.actor).stacks(rig.id("Mark"))))
        );
    }
    for by in players {
        assert_eq!(rig.seen(by.id, owner.actor).attribute(rig.id("Power")), Some(1010.0));
        let is_mark = |kind| matches!(kind, EventKind::EffectApplied { effect, .. } if effect == rig.id("Mark"));
        assert_eq!(count(rig.client(by.id).events(), owner.actor, is_mark), 1000);
    }
    assert_eq!(rig.cues_seen(owner.id, owner.actor, "Cue.Shot").len(), 1);
}

#[test]
fn a_change_that_only_its_owner_may_see_is_not_listed_as_shown() {
    let mut world = World::new(content(""));
    let hero = spawn_hero(&mut world);
    let mut changes_of = |change: fn(&mut ActorMut<'_>) -> Result<(), Error>| {
        let (mut changed, mut shown) = (Vec::new(), Vec::new());
        world.take_changed(&mut changed);
        change(&mut world.actor_mut(hero).unwrap()).unwrap();
        world.take_changed_and_shown(&mut changed, &mut shown);
        [changed, shown].map(|list| list == [hero])
    };
    assert_eq!(changes_of(|hero| hero.insert(Diary(1.0))), [true, false]);
    assert_eq!(changes_of(|hero| hero.submit_typed(&Stick(1))), [true, false]);
    assert_eq!(changes_of(|hero| hero.insert(Place(1.0))), [true, true]);
    assert_eq!(
        changes_of(|hero| hero.insert(Diary(2.0)).and(hero.insert(Place(2.0)))),
        [true, true]
    );
}
