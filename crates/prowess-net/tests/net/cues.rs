//! Cues, montages and messages, on their way to each client.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use prowess::CueKind::{Added, Executed, Present, Removed};
use prowess::router::{Handler, Load, Router};
use prowess::*;
use prowess_net::*;

use crate::rig::{Rig, count};

#[test]
fn a_lasting_effect_is_added_and_removed_once_on_host_owner_and_observer() {
    for is_predicted in [true, false] {
        let mut rig = Rig::new();
        let (owner, observer) = (rig.join("rtt=200"), rig.join("rtt=100"));
        if is_predicted {
            rig.activate(owner, "Kindle");
        } else {
            rig.apply(owner.actor, "Burn");
        }
        rig.run(3.0);
        for events in
            [rig.server().events(), rig.client(owner.id).events(), rig.client(observer.id).events()]
        {
            let mut stages = rig.cues(events, owner.actor, "Loop.Burn");
            stages.retain(|&kind| kind != Executed);
            assert_eq!(stages, [Added, Present, Removed]);
        }
    }
}

#[test]
fn an_observer_that_arrives_mid_effect_gets_the_loop_alone_and_a_removal_when_it_leaves() {
    let is_near = Arc::new(AtomicBool::new(false));
    let read = is_near.clone();
    let mut rig = Rig::with(
        "",
        ServerOptions::new().with_relevance(move |_, _| read.load(Ordering::Relaxed)),
    );
    let (observer, burning) = (rig.join("rtt=100"), rig.spawn());
    rig.apply(burning, "Aura");
    rig.run(1.0);
    assert!(rig.client(observer.id).world().actor(burning).is_err());
    is_near.store(true, Ordering::Relaxed);
    rig.run(1.0);
    assert_eq!(rig.cues_seen(observer.id, burning, "Loop.Aura"), [Present]);
    is_near.store(false, Ordering::Relaxed);
    rig.run(1.0);
    assert_eq!(rig.cues_seen(observer.id, burning, "Loop.Aura"), [Present, Removed]);
    assert!(rig.client(observer.id).world().actor(burning).is_err());
    assert!(rig.client(observer.id).world().actor(observer.actor).is_ok());
}

#[test]
fn a_cue_that_ends_before_its_handler_has_loaded_leaves_nothing_playing() {
    let mut rig = Rig::new();
    let player = rig.join("rtt=100");
    rig.apply(player.actor, "Rage");
    rig.apply(player.actor, "Aura");
    rig.run(2.0);
    let mut router = Router::<(bool, Vec<Tag>)>::new(rig.content.clone());
    let load = |(is_loaded, _): &mut (bool, Vec<Tag>)| {
        let handler =
            Handler::from_fn(|(_, loops): &mut (bool, Vec<Tag>), call| match call.kind() {
                Present => loops.push(call.tag()),
                Removed => loops.retain(|&tag| tag != call.tag()),
                _ => {}
            });
        if *is_loaded { Load::Ready(handler) } else { Load::Pending }
    };
    router.register_lazy(rig.id("Loop"), load).unwrap();
    let mut host = (false, Vec::new());
    router.dispatch(&mut host, rig.client(player.id).events());
    host.0 = true;
    router.advance(&mut host, Time::from_seconds(0.1));
    assert_eq!(host.1, [rig.id("Loop.Aura")]);
}

#[test]
fn while_another_players_release_is_late_an_observer_sees_only_shots_that_were_fired() {
    let mut rig = Rig::new();
    let (shooter, observer) = (rig.join("rtt=100"), rig.join("rtt=100"));
    rig.press(shooter, "Input.Fire");
    rig.run(1.0);
    rig.set_link(shooter.id, "rtt=600");
    rig.release(shooter, "Input.Fire");
    let shown = |rig: &Rig, by| rig.cues_seen(by, shooter.actor, "Cue.Shot").len();
    for _ in 0..180 {
        rig.session.step();
        assert!(shown(&rig, observer.id) <= rig.commits(shooter.actor));
    }
    assert_eq!(rig.server().stats(shooter.id).unwrap().late_inputs, 1);
    assert_eq!(
        [observer.id, shooter.id].map(|by| shown(&rig, by)),
        [rig.commits(shooter.actor); 2]
    );
}

#[test]
fn an_observer_follows_a_montage_and_tells_its_repeats_apart() {
    let mut rig = Rig::new();
    let (player, observer) = (rig.join("rtt=100"), rig.join("rtt=100"));
    rig.activate(player, "Swing");
    rig.run(0.4);
    let truth = rig.truth(player.actor).montage().unwrap();
    let seen = rig.seen(observer.id, player.actor).montage().unwrap();
    assert_eq!(
        (seen.id(), seen.rate(), seen.blend_times()),
        (truth.id(), 1.0, truth.blend_times())
    );
    assert_eq!(seen.position_at(rig.server().world().now()), truth.position());
    rig.run(1.0);
    rig.activate(player, "Swing");
    rig.run(0.3);
    rig.apply(player.actor, "Stun");
    rig.run(1.0);
    let stages = rig.client(observer.id).events().iter().filter_map(|event| match event.kind {
        EventKind::Montage { play, stage, .. } => Some((play, stage)),
        _ => None,
    });
    use MontageStage::{BlendOut, Completed, Interrupted, Started};
    let expected = [(1, Started), (1, BlendOut), (1, Completed), (2, Started), (2, Interrupted)];
    assert_eq!(Vec::from_iter(stages), expected);
    assert!(rig.seen(player.id, player.actor).montage().is_none());
}

#[test]
fn a_message_reaches_once_and_in_order_those_that_its_channel_is_relayed_to() {
    let mut rig = Rig::new();
    let players = [(); 3].map(|()| rig.join("rtt=150,jitter=50,loss=20,duplicate=20,reorder=20"));
    for (player, team) in players.iter().zip([1, 1, 2]) {
        rig.edit(player.actor).set_team(Team(team)).unwrap();
    }
    let channels: [Tag; 4] =
        ["News.All", "News.Team", "News.Owner", "News.Server"].map(|name| rig.id(name));
    for channel in channels.repeat(10) {
        rig.edit(players[0].actor).send_message(channel, &Verb::new(channel)).unwrap();
        rig.session.step();
    }
    rig.run(2.0);
    for (player, heard) in players.iter().zip([3, 2, 1]) {
        let messages = rig.client(player.id).events().messages().iter();
        let verbs = messages.map(|message| message.body::<Verb>().unwrap().verb);
        assert_eq!(Vec::from_iter(verbs), channels[..heard].repeat(10));
    }
}

#[test]
fn a_failure_reaches_the_controlling_client_alone() {
    let mut rig = Rig::new();
    let (player, observer) = (rig.join("rtt=100"), rig.join("rtt=100"));
    rig.activate(player, "Judge");
    rig.activate(player, "Judge");
    rig.run(1.0);
    let is_busy = |kind| matches!(kind, EventKind::AbilityRefused { refusal, .. } if refusal.reason == Reason::Active);
    let heard =
        [player, observer].map(|by| count(rig.client(by.id).events(), player.actor, is_busy));
    assert_eq!(heard, [1, 0]);
}

#[test]
fn a_lasting_cue_that_stops_and_starts_within_a_tick_does_so_for_everyone() {
    let renew = r#"abilities.Renew.steps = [
        { do = "remove", effect = "Aura" }, { do = "apply", effect = "Aura" }]"#;
    for is_predicted in [true, false] {
        let mut rig = Rig::with(renew, ServerOptions::new());
        let (owner, observer) = (rig.join("rtt=200"), rig.join("rtt=100"));
        rig.grant(owner.actor, "Renew");
        rig.apply(owner.actor, "Aura");
        rig.run(1.0);
        if is_predicted {
            rig.activate(owner, "Renew");
        } else {
            let renew: AbilityId = rig.id("Renew");
            rig.edit(owner.actor).activate(renew).unwrap();
        }
        rig.run(1.0);
        for by in [owner, observer] {
            let stages = rig.cues_seen(by.id, owner.actor, "Loop.Aura");
            assert_eq!(stages, [Added, Present, Removed, Added, Present]);
        }
    }
}

#[test]
fn a_cue_that_a_system_sends_on_no_actors_behalf_plays_once() {
    fn chime(sim: &mut Sim<'_>) -> Result<(), Error> {
        let tag: Tag = sim.view().content().find("Cue.Chime").unwrap();
        if sim.view().now() == Time::from_seconds(5.0) {
            for actor in Vec::from_iter(sim.view().actors().map(ActorRef::id)) {
                sim.actor_mut(actor)?.execute_cue(tag, &CueParams::default())?;
            }
        }
        Ok(())
    }
    let mut registry = Registry::new();
    registry.system("test.chime", Phase::Update, |_| Some(chime));
    let mut builder = Content::builder();
    builder.register(&registry).load_str("chime.toml", r#"tags = ["Cue.Chime"]"#);
    let content = builder.build().unwrap();
    let session = Session::new(Server::new(World::new(content.clone()), ServerOptions::new()));
    let mut rig = Rig { session, content };
    let id = rig.session.join("rtt=200".parse().unwrap());
    let actor = rig.session.server_mut().world_mut().spawn().id();
    rig.session.server_mut().set_controller(actor, id).unwrap();
    rig.run(6.0);
    assert_eq!(rig.cues_seen(id, actor, "Cue.Chime"), [Executed]);
    assert_eq!(rig.notified(id, replication::Status::Predicted), 1);
}
