//! What must never be in the bytes that a client is sent.

use std::collections::BTreeMap;

use prowess::*;
use prowess_net::*;

use crate::rig::{Diary, Player, Rig};

const PRYING: &str = r#"
effects.Bribe = { modifiers = [{ attribute = "Gold", value = "level" }], cues = [{ tag = "Cue.Lucky", magnitude = ["Gold"] }] }

[effects.Curse]
duration = 5
period = 1
cues = ["Loop.Burn"]
modifiers = [{ attribute = "Health", value = "-min(1, snapshot(source.Gold), source.Morale, snapshot(target.Suspicion))" }]

[abilities.Pry]
steps = [
  { do = "apply", effect = "Curse", to = "target" },
  { do = "cue", tag = "Cue.Hit", on = "target" },
  { do = "send_event", tag = "Event.Strike", to = "target" },
  { do = "message", channel = "News.All" },
]

[abilities.Appraise]
steps = [{ do = "wait", seconds = "min(3, snapshot(target.Gold), snapshot(source.Suspicion))" }]
"#;

/// Each differs from every other, and from any round number, in all but its top bytes.
fn marked(number: u8) -> f64 {
    f64::from_le_bytes([0xa1, 0xb2, 0xc3, 0xd4, 0xe5, 0x76, 0x59, 0x40].map(|byte| match byte {
        0x59 | 0x40 => byte,
        _ => byte + number,
    }))
}

/// A subject, its teammate and a stranger, with all that they are sent being kept.
fn cast() -> (Rig, [Player; 3]) {
    let mut rig = Rig::with(PRYING, ServerOptions::new());
    let players = [(); 3].map(|()| rig.join("rtt=50"));
    for (player, team) in players.iter().zip([1, 1, 2]) {
        rig.edit(player.actor).set_team(Team(team)).unwrap();
        rig.grant(player.actor, "Pry");
        rig.grant(player.actor, "Appraise");
    }
    rig.run(0.5);
    rig.session.take_sent();
    (rig, players)
}

fn streams(rig: &mut Rig, players: [Player; 3]) -> [Vec<u8>; 3] {
    let mut streams = BTreeMap::<_, Vec<u8>>::new();
    for (to, packet) in rig.session.take_sent() {
        streams.entry(to).or_default().extend(packet);
    }
    players.map(|player| streams[&player.id].clone())
}

/// The subject and the stranger use everything that captures on each other.
fn pry(rig: &mut Rig, [subject, _, stranger]: [Player; 3]) {
    for (player, target) in [(subject, stranger), (stranger, subject)] {
        for ability in ["Pry", "Appraise"] {
            rig.submit(player, Input::Activate(rig.id(ability), Some(target.actor.into())));
        }
    }
    rig.run(2.0);
    assert_eq!(rig.seen(stranger.id, stranger.actor).stacks(rig.id("Curse")), 1);
}

/// All that each is sent, where the value with the number `altered` is not as usual.
fn streams_with(altered: Option<u8>) -> [Vec<u8>; 3] {
    let marked = |number| marked(number + if altered == Some(number) { 9 } else { 0 });
    let (mut rig, players) = cast();
    let subject = players[0].actor;
    for (name, number) in ["Power", "Morale", "Gold", "Suspicion"].into_iter().zip(0..) {
        let attribute = rig.id(name);
        rig.edit(subject).set_base(attribute, marked(number)).unwrap();
    }
    rig.edit(subject).insert(Diary(marked(4))).unwrap();
    pry(&mut rig, players);
    for (effect, number) in [("Plot", 5), ("Watch", 6)] {
        let spec = Spec::new(rig.id(effect)).with_level(marked(number));
        rig.edit(subject).apply(&spec).unwrap();
    }
    rig.run(0.5);
    streams(&mut rig, players)
}

#[test]
fn hidden_values_change_no_stream_but_those_of_the_clients_that_may_see_them() {
    let usual = streams_with(None);
    let found = |number| {
        let altered = streams_with(Some(number));
        [0, 1, 2].map(|at| altered[at] != usual[at])
    };
    assert_eq!(found(0), [true, true, true], "an open attribute");
    assert_eq!(found(1), [true, true, false], "a team attribute");
    assert_eq!(found(2), [true, false, false], "an owner's attribute");
    assert_eq!(found(3), [false, false, false], "a server's attribute");
    assert_eq!(found(4), [true, false, false], "an owner's registered state");
    assert_eq!(found(5), [true, true, false], "a team effect");
    assert_eq!(found(6), [false, false, false], "a server's effect");
}

/// Tags are too short to search for, so this asks that the bytes do not depend on them at all.
#[test]
fn a_hidden_tag_changes_no_byte_of_the_streams_of_those_that_may_not_see_it() {
    let streams_with = |name: Option<&str>| {
        let (mut rig, players) = cast();
        for tag in Vec::from_iter(name.map(|name| rig.id(name))) {
            rig.edit(players[0].actor).add_tag(tag).unwrap();
            let spec = Spec::new(rig.id("Aura")).with_granted_tag(tag);
            rig.edit(players[0].actor).apply(&spec).unwrap();
        }
        if name.is_none() {
            rig.apply(players[0].actor, "Aura");
        }
        pry(&mut rig, players);
        streams(&mut rig, players)
    };
    let plain = streams_with(None);
    for (tag, told) in
        [("State.Burning", 3), ("Secret.Team", 2), ("Secret.Owner", 1), ("Secret.Server", 0)]
    {
        let streams = streams_with(Some(tag));
        assert_eq!(
            [0, 1, 2].map(|at| streams[at] != plain[at]),
            [0, 1, 2].map(|at| at < told),
            "{tag}"
        );
    }
}

#[test]
fn a_cue_tells_how_much_a_hidden_attribute_changed_only_to_those_that_may_see_it() {
    let (mut rig, players) = cast();
    let spec = Spec::new(rig.id("Bribe")).with_level(30.0);
    rig.edit(players[0].actor).apply(&spec).unwrap();
    rig.run(0.5);
    let magnitudes =
        players.map(|player| rig.client(player.id).events().cues()[0].params.magnitude);
    assert_eq!(magnitudes, [30.0, 0.0, 0.0]);
}

#[test]
fn changing_teams_changes_what_is_seen_in_both_directions() {
    let (mut rig, players @ [subject, mate, stranger]) = cast();
    let sees = |rig: &Rig, by: Player, of: Player| {
        rig.seen(by.id, of.actor).attribute(rig.id("Morale")).is_some()
    };
    assert_eq!(players.map(|by| sees(&rig, by, subject)), [true, true, false]);
    rig.edit(subject.actor).set_team(Team(2)).unwrap();
    rig.run(0.5);
    assert_eq!(players.map(|by| sees(&rig, by, subject)), [true, false, true]);
    assert_eq!([mate, stranger].map(|of| sees(&rig, subject, of)), [false, true]);
}

#[test]
fn teammates_and_strangers_share_an_encoding_only_of_an_actor_with_no_secret_of_the_team() {
    use prowess::replication::{Audience, Circle, Codec};

    let mut registry = Registry::new();
    registry.state_visible_to::<u8>("test.plan", Visibility::Team);
    let text = r#"
        tags = ["Open", "Secret"]
        visibility = { Secret = "team" }
        attribute_sets.Spirit.Morale = { base = 6, visible = "team" }
        effects.Plot = { duration = 1, visible = "team" }"#;
    let content =
        Content::builder().register(&registry).load_str("secrets.toml", text).build().unwrap();
    type Gift = fn(&mut ActorMut<'_>) -> Result<(), Error>;
    let gifts: [(bool, Gift); 5] = [
        (false, |actor| actor.add_tag(actor.content().find("Open").unwrap())),
        (true, |actor| actor.add_tag(actor.content().find("Secret").unwrap())),
        (true, |actor| actor.grant_attributes(actor.content().find("Spirit").unwrap())),
        (true, |actor| actor.apply(&Spec::new(actor.content().find("Plot").unwrap())).map(drop)),
        (true, |actor| actor.insert(7_u8)),
    ];
    let mut world = World::new(content);
    for (is_secret, give) in gifts {
        let mut actor = world.spawn();
        give(&mut actor).unwrap();
        let actor = actor.read().unwrap();
        let [teammate, stranger] = [Circle::Teammate, Circle::Stranger].map(|circle| {
            Codec::default().encode_actor(actor, Audience::ViewerOfEffects(circle)).to_vec()
        });
        assert_eq!([Codec::has_team_secrets(actor), teammate != stranger], [is_secret; 2]);
    }
}
