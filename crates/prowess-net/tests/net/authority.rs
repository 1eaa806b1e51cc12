//! What the server does not leave to its clients.

use prowess::*;
use prowess_net::*;

use crate::rig::{Rig, seconds};

const WAITING: &str = r#"abilities.Aim.steps = [{ do = "wait_confirm" }]"#;

#[test]
fn an_ability_that_was_not_granted_does_not_start() {
    let mut rig = Rig::with(WAITING, ServerOptions::new());
    let (player, aim): (_, AbilityId) = (rig.join("rtt=100"), rig.id("Aim"));
    rig.activate(player, "Aim");
    rig.run(0.5);
    assert!(!rig.truth(player.actor).is_active(aim));
    rig.grant(player.actor, "Aim");
    rig.activate(player, "Aim");
    rig.run(0.5);
    assert!(rig.truth(player.actor).is_active(aim));
}

#[test]
fn a_target_must_pass_the_check_and_be_relevant_however_it_is_chosen() {
    let is_on = |actor: ActorRef<'_>, team| actor.team() == Some(Team(team));
    let options = ServerOptions::new()
        .with_relevance(move |_, actor| !is_on(actor, 2))
        .with_target_check(move |actor, target| {
            target
                .actor()
                .and_then(|id| actor.world().actor(id).ok())
                .is_some_and(|target| !is_on(target, 1))
        });
    let mut rig = Rig::with("", options);
    let (player, ignite) = (rig.join("rtt=100"), rig.id("Ignite"));
    for team in 0..3 {
        let [aimed, chosen, added] = [(); 3].map(|()| rig.spawn());
        for target in [aimed, chosen, added] {
            rig.edit(target).set_team(Team(team)).unwrap();
        }
        rig.submit(player, Input::Activate(ignite, Some(aimed.into())));
        rig.run(0.6);
        rig.submit(player, Input::Choose(Some(chosen.into())));
        rig.submit(player, Input::ChooseAlso(added.into()));
        rig.activate(player, "Ignite");
        rig.run(0.6);
        let burns = [aimed, chosen, added].map(|target| rig.truth(target).stacks(rig.id("Burn")));
        assert_eq!(burns, [u32::from(team == 0); 3], "team {team}");
        let chosen = rig.seen(player.id, player.actor).chosen_targets().len();
        assert_eq!(chosen, if team == 0 { 2 } else { 0 });
    }
}

#[test]
fn a_wait_for_a_client_that_never_answers_ends_at_the_limit() {
    let mut rig = Rig::with(WAITING, ServerOptions::new().with_wait_limit(seconds(3.0)));
    let (player, aim): (_, AbilityId) = (rig.join("rtt=100"), rig.id("Aim"));
    rig.grant(player.actor, "Aim");
    rig.activate(player, "Aim");
    for (seconds, is_waiting) in [(2.9, true), (1.6, false)] {
        rig.run(seconds);
        assert_eq!(rig.truth(player.actor).is_active(aim), is_waiting);
        assert_eq!(rig.seen(player.id, player.actor).is_active(aim), is_waiting);
    }
}

#[test]
fn a_client_that_vanishes_times_out_and_leaves_nothing_held_or_waiting() {
    let mut rig = Rig::with(WAITING, ServerOptions::new().with_timeout(seconds(2.0)));
    let (player, aim): (_, AbilityId) = (rig.join("rtt=100"), rig.id("Aim"));
    rig.grant(player.actor, "Aim");
    rig.activate(player, "Aim");
    rig.press(player, "Input.Fire");
    rig.run(0.5);
    rig.session.unplug(player.id);
    rig.run(1.5);
    assert!(rig.departures().is_empty() && rig.truth(player.actor).is_active(aim));
    rig.run(1.0);
    assert_eq!(rig.departures(), [(player.id, Disconnect::TimedOut)]);
    assert!(!rig.truth(player.actor).is_active(aim));
    let commits = rig.commits(player.actor);
    rig.run(1.0);
    assert_eq!(rig.commits(player.actor), commits);
}
