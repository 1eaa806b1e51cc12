//! Clocks, time scales, auras and pets, under prediction.

use prowess::*;
use prowess_net::*;

use crate::rig::{Player, Rig, count};

const MECHANICS: &str = r#"
tags = ["Pet.Wolf"]
settings.time_scale = "Tempo"
attribute_sets.Clockwork = { Tempo = 1, Might = 0, Doses = 0 }
clocks = { Turn = {}, Round = { of = "world" } }

[effects]
Venom = { clock = "Turn", duration = 3, period = 1, execute_on_apply = false, modifiers = [{ attribute = "Doses", value = 1 }] }
Fog = { clock = "Round", duration = 2 }
Quick = { duration = 0.41, modifiers = [{ attribute = "Tempo", value = 1.7 }] }
Stasis = { duration = 3, modifiers = [{ attribute = "Tempo", op = "override", value = 0 }] }
Rallied = { duration = "infinite", modifiers = [{ attribute = "Might", value = "level" }] }
Banner = { duration = 3, aura = { effect = "Rallied", range = 5, side = "allies" } }
Watched = { duration = "infinite", visible = "server" }
Eye = { duration = 3, aura = { effect = "Watched", range = 5, side = "any" } }

[abilities]
Sip.steps = [{ do = "apply", effect = "Venom" }, { do = "apply", effect = "Fog" }]
Pass.steps = [{ do = "advance_clock", clock = "Turn" }, { do = "advance_clock", clock = "Round" }]
Rush = { cooldown = 2, steps = [{ do = "commit" }, { do = "apply", effect = "Quick" }, { do = "play_montage", montage = "Swing" }] }
Rally.steps = [{ do = "apply", effect = "Banner", level = 2 }, { do = "apply", effect = "Eye" }]
Call.steps = [{ do = "spawn", attribute_sets = ["Clockwork"], tags = ["Pet.Wolf"], limit = 1, lifetime = 9 }]
"#;

/// Two players of one team, 3 m apart, on a server that sends every effect.
fn pair(options: ServerOptions) -> (Rig, [Player; 2]) {
    let mut rig = Rig::with(MECHANICS, options.with_mode(ReplicationMode::Full));
    let players = [0.0, 3.0].map(|x| {
        let (player, set) = (rig.join("rtt=150,jitter=20"), rig.id("Clockwork"));
        let mut hero = rig.edit(player.actor);
        hero.grant_attributes(set).unwrap();
        hero.set_team(Team(0)).unwrap();
        hero.set_position(Vec3::X * x).unwrap();
        for ability in ["Sip", "Pass", "Rush", "Rally", "Call"] {
            rig.grant(player.actor, ability);
        }
        player
    });
    rig.run(1.0);
    (rig, players)
}

fn corrections(rig: &Rig, player: Player) -> u64 {
    rig.client(player.id).stats().corrections
}

/// Starts an ability, and lets less time pass than news of it would take to come back.
fn predict(rig: &mut Rig, player: Player, ability: &str) {
    rig.activate(player, ability);
    rig.run(0.05);
}

fn turns_left(actor: ActorRef<'_>) -> Vec<u32> {
    actor.effects().filter_map(EffectRef::turns_left).collect()
}

#[test]
fn a_client_predicts_the_turns_that_it_passes_and_observers_follow() {
    let (mut rig, [ann, bob]) = pair(ServerOptions::new());
    let before = corrections(&rig, ann);
    predict(&mut rig, ann, "Sip");
    predict(&mut rig, ann, "Pass");
    assert_eq!(turns_left(rig.seen(ann.id, ann.actor)), [2, 1]);
    assert_eq!(rig.seen(ann.id, ann.actor).attribute(rig.id("Doses")), Some(1.0));
    rig.run(1.0);
    for client in [ann.id, bob.id] {
        let seen = rig.seen(client, ann.actor);
        assert_eq!(turns_left(seen), [2, 1]);
        assert_eq!([seen.turn(rig.id("Turn")), seen.turn(rig.id("Round"))], [1, 1]);
        for keeper in [ann.actor, ActorId::WORLD] {
            let is_turn = |kind| matches!(kind, EventKind::ClockAdvanced { turn: 1, .. });
            assert_eq!(count(rig.client(client).events(), keeper, is_turn), 1);
        }
    }
    assert_eq!(corrections(&rig, ann), before);
}

#[test]
fn the_worlds_turns_reach_a_client_to_which_nothing_is_relevant_and_one_that_joins_late() {
    let (mut rig, [ann, _]) = pair(ServerOptions::new().with_relevance(|_, _| false));
    let round = rig.id("Round");
    rig.apply(ann.actor, "Fog");
    for _ in 0..2 {
        rig.run(0.5);
        rig.session.server_mut().world_mut().sim().advance_clock(round).unwrap();
    }
    let late = rig.join("rtt=150");
    assert_eq!([ann, late].map(|player| rig.client(player.id).world().view().turn(round)), [2, 2]);
    assert_eq!(rig.seen(ann.id, ann.actor).effects().count(), 0);
}

#[test]
fn a_client_predicts_its_own_haste() {
    let (mut rig, [ann, _]) = pair(ServerOptions::new());
    let before = corrections(&rig, ann);
    predict(&mut rig, ann, "Rush");
    assert_eq!(rig.seen(ann.id, ann.actor).time_scale(), 2.7);
    rig.run(3.0);
    let gained = rig.truth(ann.actor).own_time() - rig.server().world().now();
    assert_eq!((gained, corrections(&rig, ann)), (Time::from_seconds(0.41 * 1.7), before));
}

#[test]
fn a_pause_holds_a_montage_and_a_cooldown_at_the_same_place_on_every_machine() {
    let (mut rig, [ann, bob]) = pair(ServerOptions::new());
    rig.activate(ann, "Rush");
    while rig.truth(ann.actor).montage().is_none() {
        rig.session.step();
    }
    rig.run(0.1);
    rig.apply(ann.actor, "Stasis");
    rig.run(1.5);
    for actor in [rig.truth(ann.actor), rig.seen(ann.id, ann.actor), rig.seen(bob.id, ann.actor)] {
        assert_eq!(actor.montage().unwrap().position(), Time::from_seconds(0.27));
    }
    let rush = rig.seen(ann.id, ann.actor).ability(rig.id::<AbilityId>("Rush")).unwrap();
    assert_eq!(rush.cooldown_remaining(), Time::from_seconds(1.73));
}

#[test]
fn a_client_predicts_its_aura_on_itself_and_its_pet_and_learns_of_anothers() {
    let (mut rig, [ann, bob]) = pair(ServerOptions::new());
    let (might, before) = (rig.id("Might"), [ann, bob].map(|player| corrections(&rig, player)));
    ["Call", "Call", "Rally"].into_iter().for_each(|ability| predict(&mut rig, ann, ability));
    let own = rig.seen(ann.id, ann.actor);
    let pets = Vec::from_iter(own.summons().map(|pet| pet.attribute(might)));
    assert_eq!((own.attribute(might), pets), (Some(2.0), vec![Some(2.0)]));
    rig.run(2.0);
    assert_eq!(rig.seen(bob.id, bob.actor).attribute(might), Some(2.0));
    assert_eq!(corrections(&rig, bob), before[1] + 1);
    let watched = rig.id("Watched");
    assert_eq!(
        [rig.truth(ann.actor), rig.seen(ann.id, ann.actor)].map(|it| it.stacks(watched)),
        [1, 0]
    );
    rig.run(2.0);
    assert_eq!(rig.seen(bob.id, bob.actor).attribute(might), Some(0.0));
    assert_eq!(rig.seen(ann.id, ann.actor).attribute(might), Some(0.0));
}

#[test]
fn overlapping_auras_of_two_players_settle_on_both_clients() {
    let (mut rig, [ann, bob]) = pair(ServerOptions::new());
    rig.apply(ann.actor, "Banner");
    rig.run(1.0);
    rig.activate(bob, "Rally");
    rig.run(1.0);
    let settled = [ann, bob].map(|player| corrections(&rig, player));
    rig.run(0.5);
    for player in [ann, bob] {
        let own = rig.seen(player.id, player.actor);
        assert_eq!((own.attribute(rig.id("Might")), own.stacks(rig.id("Rallied"))), (Some(2.0), 1));
    }
    assert_eq!([ann, bob].map(|player| corrections(&rig, player)), settled);
}
