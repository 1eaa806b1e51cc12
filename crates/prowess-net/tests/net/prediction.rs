//! What a client works out for itself, and how it is put right.

use prowess::CueKind::Executed;
use prowess::replication::Status;
use prowess::*;
use prowess_net::*;

use crate::play::{Dice, PREDICTED, hands_off, random_input};
use crate::rig::{Place, Player, Rig, Stick, count, seconds};

#[test]
fn a_held_ability_commits_equally_often_at_any_latency() {
    for link in ["rtt=0", "rtt=100", "rtt=250"] {
        let mut rig = Rig::new();
        let player = rig.join(link);
        rig.press(player, "Input.Fire");
        rig.run(5.0);
        rig.release(player, "Input.Fire");
        rig.run(1.0);
        // At once, and then every 0.12 s up to 4.92 s.
        assert_eq!(rig.commits(player.actor), 42, "{link}");
        assert_eq!(rig.cues_seen(player.id, player.actor, "Cue.Shot").len(), 42, "{link}");
        assert_eq!(rig.client(player.id).stats().corrections, 0, "{link}");
    }
}

#[test]
fn a_client_that_nobody_interferes_with_is_never_corrected() {
    let links =
        [("rtt=0", 20), ("rtt=250", 20), ("rtt=200,jitter=40", 20), ("rtt=150,loss=15", 150)];
    for (seed, (link, margin)) in (0..).zip(links) {
        let (mut rig, mut dice) = (Rig::new(), Dice::new(seed));
        let options = ClientOptions::new().with_input_margin(seconds(f64::from(margin) / 1000.0));
        let id =
            rig.session.join_with(Client::new(rig.content.clone(), options), link.parse().unwrap());
        let [first, second, dummy] = [(); 3].map(|()| rig.spawn());
        for actor in [first, second] {
            rig.session.server_mut().set_controller(actor, id).unwrap();
        }
        rig.run(4.0);
        for _ in 0..600 {
            let input = random_input(&mut dice, &rig.content, PREDICTED, &[first, second, dummy]);
            rig.submit(Player { id, actor: dice.pick(&[first, second]) }, input);
            rig.session.step();
        }
        for actor in [first, second] {
            hands_off(&rig.content)
                .into_iter()
                .for_each(|input| rig.submit(Player { id, actor }, input));
        }
        rig.run(3.0);
        assert_eq!(rig.server().stats(id).unwrap().late_inputs, 0, "{link}");
        assert_eq!(rig.client(id).stats().corrections, 0, "{link}");
        assert_eq!(rig.client(id).stats().replayed_ticks, 0, "{link}");
        assert_eq!(rig.notified(id, Status::Cancelled), 0, "{link}");
        assert!(rig.notified(id, Status::Confirmed) > 1000, "{link}");
    }
}

#[test]
fn a_late_press_runs_late_and_once() {
    let mut rig = Rig::new();
    let player = rig.join("rtt=100");
    rig.set_link(player.id, "loss=100");
    rig.press(player, "Input.Fire");
    rig.release(player, "Input.Fire");
    rig.run(0.5);
    assert_eq!(rig.commits(player.actor), 0);
    rig.set_link(player.id, "rtt=100");
    rig.run(2.0);
    assert_eq!(rig.server().stats(player.id).unwrap().late_inputs, 2);
    assert_eq!(rig.commits(player.actor), 1);
    assert_eq!(rig.cues_seen(player.id, player.actor, "Cue.Shot"), [Executed]);
    assert_eq!(rig.notified(player.id, Status::Cancelled), 0);
}

#[test]
fn a_late_press_starts_a_local_ability_once() {
    let mut rig = Rig::new();
    let player = rig.join("rtt=100");
    rig.set_link(player.id, "rtt=500");
    rig.press(player, "Input.Wave");
    rig.run(3.0);
    assert_eq!(rig.server().stats(player.id).unwrap().late_inputs, 1);
    assert_eq!(rig.cues_seen(player.id, player.actor, "Cue.Wave"), [Executed]);
    assert_eq!(rig.notified(player.id, Status::Cancelled), 0);
}

#[test]
fn missing_input_keeps_buttons_held_and_invents_no_presses() {
    let mut rig = Rig::new();
    let player = rig.join("rtt=100");
    rig.press(player, "Input.Fire");
    rig.activate(player, "Count");
    rig.run(0.5);
    rig.set_link(player.id, "loss=100");
    let before = rig.commits(player.actor);
    rig.run(3.0);
    assert_eq!(rig.commits(player.actor) - before, 25);
    assert_eq!(rig.truth(player.actor).attribute(rig.id("Taps")), Some(1.0));
}

#[test]
fn a_refused_prediction_is_cancelled_and_refunded() {
    let mut rig = Rig::new();
    let player = rig.join("rtt=200");
    rig.apply(player.actor, "Stun");
    rig.activate(player, "Fire");
    rig.run(0.05);
    assert_eq!(rig.seen(player.id, player.actor).attribute(rig.id("Mana")), Some(999.0));
    rig.run(1.0);
    assert_eq!(rig.seen(player.id, player.actor).attribute(rig.id("Mana")), Some(1000.0));
    let client = rig.client(player.id);
    let cues =
        client.notifications().iter().filter(|n| matches!(n.event.kind, EventKind::Cue { .. }));
    assert_eq!(Vec::from_iter(cues.map(|n| n.status)), [Status::Predicted, Status::Cancelled]);
    let is_refusal = |kind| matches!(kind, EventKind::AbilityRefused { .. });
    assert_eq!(count(client.events(), player.actor, is_refusal), 1);
}

const SLOW: &str = r#"abilities.Slow = { cooldown = 5, steps = [{ do = "commit" }] }
abilities.Slower = { cooldown = 8, steps = [{ do = "commit" }] }"#;

fn cooldown(actor: ActorRef<'_>, ability: AbilityId) -> Time {
    actor.ability(ability).unwrap().cooldown_remaining()
}

#[test]
fn a_cooldown_ends_on_the_same_tick_on_both_sides_however_often_the_client_replays() {
    let mut rig = Rig::with(SLOW, ServerOptions::new());
    let (player, slow) = (rig.join("rtt=200"), rig.id("Slow"));
    rig.grant(player.actor, "Slow");
    rig.run(1.0);
    let end = rig.client(player.id).world().tick() + 1 + 300;
    rig.activate(player, "Slow");
    rig.run(0.5);
    for _ in 0..330 {
        rig.apply(player.actor, "Tap");
        rig.session.step();
        for world in [rig.server().world(), rig.client(player.id).world()] {
            let left = world.options().tick_rate().time_of(end.saturating_sub(world.tick()));
            assert_eq!(cooldown(world.actor(player.actor).unwrap(), slow), left);
        }
    }
    assert!(rig.client(player.id).stats().corrections > 100);
}

#[test]
fn a_cooldown_that_the_server_cuts_is_cut_on_the_client_too() {
    let mut rig = Rig::with(SLOW, ServerOptions::new());
    let (player, slower): (_, AbilityId) = (rig.join("rtt=200"), rig.id("Slower"));
    rig.grant(player.actor, "Slower");
    rig.edit(player.actor).activate(slower).unwrap();
    rig.run(2.0);
    rig.edit(player.actor).change_cooldown(slower, Time::from_seconds(-2.0)).unwrap();
    assert_eq!(cooldown(rig.truth(player.actor), slower), Time::from_seconds(4.0));
    let end = rig.server().world().now() + Time::from_seconds(4.0);
    rig.run(0.5);
    let seen = rig.seen(player.id, player.actor);
    assert_eq!(seen.world().now() + cooldown(seen, slower), end);
}

#[test]
fn a_shot_whose_tick_is_replayed_many_times_gives_one_cue_and_one_message() {
    let mut rig = Rig::new();
    let player = rig.join("rtt=400");
    for tick in 0..60 {
        if tick == 15 {
            rig.activate(player, "Fire");
        }
        rig.apply(player.actor, "Tap");
        rig.session.step();
    }
    rig.run(1.0);
    assert!(rig.client(player.id).stats().corrections >= 25);
    assert_eq!(rig.cues_seen(player.id, player.actor, "Cue.Shot"), [Executed]);
    assert_eq!(rig.client(player.id).events().messages().len(), 1);
}

#[test]
fn a_projectile_that_dies_before_it_is_confirmed_has_one_impact_and_no_correction() {
    let mut rig = Rig::new();
    let (player, victim) = (rig.join("rtt=400"), rig.spawn());
    rig.run(1.0);
    let impacts = |rig: &Rig, events: &Events| {
        Vec::from_iter(
            events.cues().iter().filter(|c| c.tag == rig.id("Cue.Impact")).map(|c| c.actor),
        )
    };
    rig.submit(player, Input::Activate(rig.id("Throw"), Some(victim.into())));
    rig.run(0.15);
    let predicted = impacts(&rig, rig.client(player.id).events());
    assert_eq!((predicted.len(), rig.commits(player.actor)), (1, 0));
    rig.run(2.0);
    let client = rig.client(player.id);
    assert_eq!(impacts(&rig, client.events()), predicted);
    assert_eq!(impacts(&rig, rig.server().events()), predicted);
    assert_eq!(count(client.events(), predicted[0], |kind| kind == EventKind::Spawned), 1);
    assert_eq!(count(client.events(), predicted[0], |kind| kind == EventKind::Despawned), 1);
    assert_eq!((client.stats().corrections, client.events().faults().len()), (0, 0));
    assert_eq!(rig.cues_seen(player.id, victim, "Cue.Hit"), [Executed]);
    assert_eq!(rig.seen(player.id, victim).attribute(rig.id("Health")), Some(999.0));
}

#[test]
fn a_summon_is_predicted_like_its_summoner_whatever_the_default_mode() {
    let mut rig = Rig::with("", ServerOptions::new().with_mode(ReplicationMode::Minimal));
    let player = rig.join("rtt=200");
    rig.session.server_mut().set_mode(player.actor, ReplicationMode::Mixed).unwrap();
    rig.run(1.0);
    rig.activate(player, "Throw");
    rig.run(1.0);
    assert_eq!(rig.client(player.id).stats().corrections, 0);
    assert_eq!(rig.client(player.id).events().cues().len(), 1);
}

#[test]
fn the_steps_after_a_wait_for_the_server_are_not_predicted_and_are_heard_once() {
    let loot =
        r#"abilities.Loot.steps = [{ do = "wait_server" }, { do = "cue", tag = "Cue.Lucky" }]"#;
    let mut rig = Rig::with(loot, ServerOptions::new());
    let player = rig.join("rtt=200");
    rig.grant(player.actor, "Loot");
    rig.run(0.5);
    rig.activate(player, "Loot");
    for (seconds, cues) in [(0.15, 0), (1.0, 1)] {
        rig.run(seconds);
        assert_eq!(rig.cues_seen(player.id, player.actor, "Cue.Lucky").len(), cues);
    }
    assert_eq!(rig.notified(player.id, Status::Cancelled), 0);
}

#[test]
fn a_local_ability_runs_through_corrections_undisturbed() {
    let mut rig = Rig::new();
    let player = rig.join("rtt=200");
    rig.press(player, "Input.Wave");
    for _ in 0..60 {
        rig.apply(player.actor, "Tap");
        rig.session.step();
    }
    let stages = rig.cues_seen(player.id, player.actor, "Loop.Wave");
    assert_eq!(stages, [CueKind::Added, CueKind::Present, CueKind::Removed]);
    let events = rig.client(player.id).events();
    let time_of =
        |is_wanted: fn(EventKind) -> bool| events.iter().find(|e| is_wanted(e.kind)).unwrap().time;
    let start = time_of(|kind| matches!(kind, EventKind::AbilityActivated { .. }));
    let end = time_of(|kind| matches!(kind, EventKind::AbilityEnded { .. }));
    assert_eq!(end - start, Time::from_seconds(0.3));
}

#[test]
fn each_correction_is_put_down_to_its_cause() {
    let causes = |disturb: fn(&mut Rig, Player)| {
        let mut rig = Rig::new();
        let player = rig.join("rtt=100");
        disturb(&mut rig, player);
        rig.run(2.0);
        let stats = rig.client(player.id).stats();
        let CorrectionCauses { others, late_input, unexplained, .. } = stats.correction_causes;
        assert_eq!(others + late_input + unexplained, stats.corrections);
        [others, late_input, unexplained].map(|count| count > 0)
    };
    assert_eq!(causes(|rig, player| rig.apply(player.actor, "Tap")), [true, false, false]);
    let walk_on_a_slower_link = |rig: &mut Rig, player: Player| {
        rig.set_link(player.id, "rtt=500");
        rig.session.client_mut(player.id).unwrap().submit_typed(player.actor, &Stick(1)).unwrap();
    };
    assert_eq!(causes(walk_on_a_slower_link), [false, true, false]);
    let move_it = |rig: &mut Rig, it: Player| rig.edit(it.actor).insert(Place(9.0)).unwrap();
    assert_eq!(causes(move_it), [false, false, true]);
}
