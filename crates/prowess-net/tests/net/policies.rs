//! Where abilities run.

use prowess::*;
use prowess_net::*;

use crate::rig::{Rig, count};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Finish {
    RunsOut,
    PlayerCancels,
    ServerEnds,
}

const FINISHES: [Finish; 3] = [Finish::RunsOut, Finish::PlayerCancels, Finish::ServerEnds];
const POLICIES: [&str; 4] = ["predicted", "local", "server_initiated", "server"];

fn rig(net: &str, more_keys: &str) -> Rig {
    let ability = format!(
        r#"[abilities.Act]
        net = "{net}"
        {more_keys}
        owned_tags = ["State.Drawing"]
        steps = [{{ do = "wait", seconds = 2 }}, {{ do = "cue", tag = "Cue.Shot" }}]"#
    );
    Rig::with(&ability, ServerOptions::new())
}

#[test]
fn each_policy_runs_where_it_should_and_both_sides_converge() {
    for (net, finish) in POLICIES.into_iter().flat_map(|net| FINISHES.map(|finish| (net, finish))) {
        let case = format!("{net}, {finish:?}");
        let mut rig = rig(net, r#"security = "open""#);
        let (player, observer) = (rig.join("rtt=200"), rig.join("rtt=50"));
        let (actor, act, tag): (_, AbilityId, _) =
            (player.actor, rig.id("Act"), rig.id("State.Drawing"));
        rig.grant(actor, "Act");
        rig.run(0.5);
        rig.activate(player, "Act");
        rig.run(0.05);
        assert_eq!(
            rig.seen(player.id, actor).is_active(act),
            matches!(net, "predicted" | "local"),
            "{case}"
        );
        assert!(!rig.truth(actor).is_active(act), "{case}");
        rig.run(0.6);
        assert_eq!(rig.truth(actor).is_active(act), net != "local", "{case}");
        assert_eq!(rig.seen(player.id, actor).is_active(act), net != "server", "{case}");
        assert!(rig.seen(player.id, actor).has_tag(tag), "{case}");
        assert!(!rig.seen(observer.id, actor).is_active(act), "{case}");
        match finish {
            Finish::RunsOut => {}
            Finish::PlayerCancels => rig.submit(player, Input::CancelAbility(act)),
            Finish::ServerEnds => _ = rig.edit(actor).end(act).unwrap(),
        }
        rig.run(2.5);
        for side in [rig.truth(actor), rig.seen(player.id, actor), rig.seen(observer.id, actor)] {
            assert!(!side.is_active(act) && !side.has_tag(tag), "{case}");
        }
        let runs_out = finish == Finish::RunsOut || net == "local" && finish == Finish::ServerEnds;
        let cues = [player, observer].map(|by| rig.cues_seen(by.id, actor, "Cue.Shot").len());
        assert_eq!(cues, [runs_out, runs_out && net != "local"].map(usize::from), "{case}");
        let events = rig.client(player.id).events();
        let starts =
            count(events, actor, |kind| matches!(kind, EventKind::AbilityActivated { .. }));
        let ends = count(events, actor, |kind| matches!(kind, EventKind::AbilityEnded { .. }));
        assert_eq!((starts, ends), (1, 1), "{case}");
    }
}

#[test]
fn a_host_runs_every_policy_and_its_guests_see_all_but_the_local_one() {
    for (net, finish) in POLICIES.into_iter().flat_map(|net| FINISHES.map(|finish| (net, finish))) {
        let case = format!("{net}, {finish:?}");
        let mut rig = rig(net, r#"security = "open""#);
        let (host, guest) = (rig.spawn(), rig.join("rtt=100"));
        let (act, tag): (AbilityId, _) = (rig.id("Act"), rig.id("State.Drawing"));
        rig.grant(host, "Act");
        rig.edit(host).submit(Input::Activate(act, None)).unwrap();
        rig.run(0.5);
        assert!(rig.truth(host).is_active(act), "{case}");
        assert_eq!(rig.seen(guest.id, host).has_tag(tag), net != "local", "{case}");
        match finish {
            Finish::RunsOut => {}
            Finish::PlayerCancels => rig.edit(host).submit(Input::CancelAbility(act)).unwrap(),
            Finish::ServerEnds => _ = rig.edit(host).end(act).unwrap(),
        }
        rig.run(2.5);
        assert!(!rig.truth(host).has_tag(tag) && !rig.seen(guest.id, host).has_tag(tag), "{case}");
        let runs_out = finish == Finish::RunsOut;
        let cues = [rig.server().events(), rig.client(guest.id).events()]
            .map(|events| rig.cues(events, host, "Cue.Shot").len());
        assert_eq!(cues, [runs_out, runs_out && net != "local"].map(usize::from), "{case}");
    }
}

#[test]
fn an_on_spawn_ability_starts_once_on_the_side_that_its_policy_names() {
    for net in POLICIES {
        let mut rig = rig(net, r#"activation = "spawn""#);
        let player = rig.join("rtt=200");
        rig.grant(player.actor, "Act");
        for _ in 0..20 {
            rig.apply(player.actor, "Tap");
            rig.run(0.25);
        }
        assert_eq!(rig.cues_seen(player.id, player.actor, "Cue.Shot").len(), 1, "{net}");
        let served = rig.cues(rig.server().events(), player.actor, "Cue.Shot");
        assert_eq!(served.len(), usize::from(net != "local"), "{net}");
    }
}

#[test]
fn security_decides_which_requests_the_server_honours() {
    let table = [
        ("open", true, true),
        ("server_starts", false, true),
        ("server_ends", true, false),
        ("server_only", false, false),
    ];
    for (security, may_start, may_cancel) in table {
        let mut rig = rig("predicted", &format!("security = '{security}'"));
        let (player, act): (_, AbilityId) = (rig.join("rtt=100"), rig.id("Act"));
        let is_active = |rig: &Rig| {
            [rig.truth(player.actor), rig.seen(player.id, player.actor)]
                .map(|side| side.is_active(act))
        };
        rig.grant(player.actor, "Act");
        rig.activate(player, "Act");
        rig.run(0.5);
        assert_eq!(is_active(&rig), [may_start; 2], "{security}");
        if !may_start {
            rig.edit(player.actor).activate(act).unwrap();
        }
        rig.submit(player, Input::CancelAbility(act));
        rig.run(0.5);
        assert_eq!(is_active(&rig), [!may_cancel; 2], "{security}");
    }
}

#[test]
fn a_local_ability_that_pays_is_warned_of_and_the_server_undoes_its_cost() {
    let cheat =
        r#"abilities.Cheat = { net = "local", cost = { Mana = 1 }, steps = [{ do = "commit" }] }"#;
    let mut rig = Rig::with(cheat, ServerOptions::new());
    assert_eq!(rig.content.warnings().len(), 1);
    let player = rig.join("rtt=200");
    rig.grant(player.actor, "Cheat");
    rig.run(0.5);
    rig.activate(player, "Cheat");
    for (seconds, mana) in [(0.05, 999.0), (1.0, 1000.0)] {
        rig.run(seconds);
        assert_eq!(rig.seen(player.id, player.actor).attribute(rig.id("Mana")), Some(mana));
    }
}

#[test]
fn a_local_ability_starts_once_though_the_server_overtakes_its_client_in_an_outage() {
    let mut rig = Rig::new();
    let player = rig.join("rtt=200");
    rig.run(1.0);
    rig.set_link(player.id, "rtt=200,loss=100");
    rig.activate(player, "Wave");
    rig.run(4.0);
    assert!(rig.client(player.id).world().tick() < rig.server().world().tick());
    rig.set_link(player.id, "rtt=200");
    rig.run(2.0);
    let (wave, cues) = (rig.id("Cue.Wave"), rig.client(player.id).events().cues());
    assert_eq!(cues.iter().filter(|cue| cue.tag == wave).count(), 1);
}
