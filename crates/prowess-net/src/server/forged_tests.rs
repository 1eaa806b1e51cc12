//! Packets that no [`Client`](crate::Client) would send.

use std::time::Duration;

use prowess::define::{Ability, Step};
use prowess::{AbilityId, ActorId, Content, EventKind, Input, Vec3, World};

use crate::protocol::bits::BitReader;
use crate::protocol::frame::Header;
use crate::protocol::update::Update;
use crate::protocol::{
    Checkpoint, ClientMessage, Control, MAX_INPUT_IN_FLIGHT, Reader, VERSION, put,
};
use crate::*;

const FORGER: ClientId = ClientId(99);

/// An honest client, and a connection whose packets the test writes.
struct Rig {
    session: Session,
    honest: ClientId,
    own: ActorId,
    other: ActorId,
    ability: AbilityId,
}

impl Rig {
    fn before_hello() -> Self {
        let ability = Ability::new("Act").steps([Step::commit()]);
        let mut registry = prowess::Registry::new();
        registry.input::<f32>("test.throttle");
        let content = Content::builder().register(&registry).add(ability).build().unwrap();
        let ability = content.find("Act").unwrap();
        let mut world = World::new(content);
        let [own, other] = [(); 2].map(|()| {
            let mut actor = world.spawn();
            actor.grant(ability).unwrap();
            actor.id()
        });
        let mut session = Session::new(Server::new(world, ServerOptions::new()));
        let honest = session.join(Conditions::default());
        session.server_mut().connect(FORGER);
        session.server_mut().set_controller(own, FORGER).unwrap();
        session.server_mut().set_controller(other, honest).unwrap();
        session.take_sent();
        Self { session, honest, own, other, ability }
    }

    fn new() -> Self {
        let mut rig = Self::before_hello();
        let fingerprint = rig.session.server().world().content().fingerprint();
        let host_fingerprint = rig.session.server().world().view().host_fingerprint();
        rig.send(&ClientMessage::Hello {
            version: VERSION,
            fingerprint,
            host_fingerprint,
            sent_at_micros: 0,
        });
        rig.update(Update::default(), &[]);
        rig
    }

    fn send(&mut self, message: &impl serde::Serialize) {
        let packet = self.encode(message);
        self.session.server_mut().handle_packet(FORGER, &packet);
    }

    fn encode(&self, value: &impl serde::Serialize) -> Vec<u8> {
        let (mut bytes, content) = (Vec::new(), self.session.server().world().content());
        prowess::replication::Codec::with_short_ids(content, || put(&mut bytes, value));
        bytes
    }

    fn update(&mut self, update: Update, commands: &[(u64, &[u8])]) {
        self.session.server_mut().handle_packet(FORGER, &update.write(commands).0);
    }

    fn acknowledge(&mut self, checkpoint: u64) {
        self.update(
            Update { received: vec![Checkpoint(checkpoint)].into(), ..Update::default() },
            &[],
        );
    }

    fn command(&mut self, first_command: u64, tick: u64, actor: ActorId, input: Input) {
        let bytes = self.encode(&(actor, input));
        self.update(Update { first_command, ..Update::default() }, &[(tick, &bytes)]);
    }

    fn act(&mut self, number: u64, tick: u64, actor: ActorId) {
        self.command(number, tick, actor, Input::Activate(self.ability, None));
    }

    fn run(&mut self, ticks: u32) {
        (0..ticks).for_each(|_| self.session.step());
    }

    fn commits(&self) -> Vec<ActorId> {
        let events = self.session.server().events().iter();
        let commits = events.filter(|e| matches!(e.kind, EventKind::AbilityCommitted { .. }));
        commits.map(|event| event.actor).collect()
    }

    /// Why the forger was dropped, if it was. The honest client must be able to play on.
    fn drop_reason(mut self) -> Option<Disconnect> {
        self.run(30);
        let client = self.session.client_mut(self.honest).unwrap();
        client.submit(self.other, Input::Activate(self.ability, None)).unwrap();
        self.run(30);
        assert_eq!(self.commits().last(), Some(&self.other));
        let reason =
            std::iter::from_fn(|| self.session.server_mut().poll_event()).find_map(|event| {
                match event {
                    ServerEvent::Left { client: FORGER, reason, .. } => Some(reason),
                    _ => None,
                }
            })?;
        assert!(self.session.take_sent().contains(&(FORGER, Control::Disconnect(reason).encode())));
        Some(reason)
    }
}

#[test]
fn input_for_another_clients_actor_does_nothing() {
    let mut rig = Rig::new();
    rig.act(0, 1, rig.other);
    rig.act(1, 1, rig.own);
    rig.run(5);
    assert_eq!(rig.commits(), [rig.own]);
    assert_eq!(rig.drop_reason(), None);
}

#[test]
fn input_stamped_in_the_future_waits_for_the_servers_clock() {
    let mut rig = Rig::new();
    rig.act(0, 50, rig.own);
    rig.act(1, u64::MAX, rig.own);
    rig.run(49);
    assert_eq!(rig.commits(), []);
    rig.run(1);
    assert_eq!(rig.commits(), [rig.own]);
}

#[test]
fn repeated_input_runs_once_and_input_after_a_gap_waits_for_it() {
    let mut rig = Rig::new();
    for number in [0, 0, 2, u64::MAX] {
        rig.act(number, 0, rig.own);
        rig.run(2);
    }
    assert_eq!(rig.commits(), [rig.own]);
}

#[test]
fn input_cannot_pile_up_without_limit() {
    let mut rig = Rig::new();
    for number in 0..=MAX_INPUT_IN_FLIGHT as u64 {
        rig.act(number, u64::MAX, rig.own);
        rig.run(u32::from(number % 8 == 0));
    }
    assert_eq!(rig.drop_reason(), Some(Disconnect::Flooding));
}

#[test]
fn a_flood_of_packets_is_cut_off() {
    let mut rig = Rig::new();
    (0..5000).for_each(|_| rig.update(Update::default(), &[]));
    assert_eq!(rig.drop_reason(), Some(Disconnect::Flooding));
}

#[test]
fn an_oversized_packet_is_refused() {
    let mut rig = Rig::new();
    rig.session.server_mut().handle_packet(FORGER, &[1; MAX_PACKET + 1]);
    assert_eq!(rig.drop_reason(), Some(Disconnect::Oversized));
}

#[test]
fn malformed_packets_are_refused() {
    let forgeries: [fn(&mut Rig); 7] = [
        |rig| rig.send(&(ClientMessage::Disconnect, 0u8)),
        |rig| rig.update(Update::default(), &[(1, &[])]),
        |rig| rig.send(&()),
        |rig| {
            rig.session
                .server_mut()
                .handle_packet(FORGER, &[Update::default().write(&[]).0, vec![0]].concat())
        },
        |rig| rig.command(0, 1, rig.own, Input::Aim(Vec3::NAN)),
        |rig| rig.command(0, 1, rig.own, Input::CancelAbility(Reader(&[9]).take().unwrap())),
        |rig| rig.acknowledge(1000),
    ];
    for forge in forgeries {
        let mut rig = Rig::new();
        forge(&mut rig);
        assert_eq!(rig.drop_reason(), Some(Disconnect::Malformed));
    }
}

#[test]
fn a_games_own_input_must_be_finite() {
    let malformed = Some(Disconnect::Malformed);
    for (throttle, drop_reason) in
        [(f32::MAX, None), (f32::NAN, malformed), (f32::INFINITY, malformed)]
    {
        let mut rig = Rig::new();
        let honest = Input::typed(rig.session.server().world().content(), &0f32).unwrap();
        let mut bytes = Vec::new();
        put(&mut bytes, &honest);
        *bytes.last_chunk_mut().unwrap() = throttle.to_le_bytes();
        rig.command(0, 1, rig.own, Reader(&bytes).take().unwrap());
        assert_eq!(rig.drop_reason(), drop_reason);
    }
}

#[test]
fn input_before_hello_is_refused() {
    let mut rig = Rig::before_hello();
    rig.act(0, 1, rig.own);
    assert_eq!(rig.drop_reason(), Some(Disconnect::Malformed));
}

#[test]
fn another_protocol_is_named_on_both_sides_whatever_follows_its_version() {
    let mut rig = Rig::before_hello();
    rig.send(&(0u8, VERSION + 1, "a field from the future"));
    let reason = Disconnect::OtherProtocol { server: VERSION, client: VERSION + 1 };
    let mut client =
        Client::new(rig.session.server().world().content().clone(), ClientOptions::new());
    client.handle_packet(&Control::Disconnect(reason).encode(), Duration::ZERO);
    assert_eq!(client.connection(), Connection::Ended(reason));
    assert_eq!(rig.drop_reason(), Some(reason));
}

#[test]
fn a_client_that_acknowledges_ever_older_frames_cannot_make_the_server_keep_them_all() {
    let mut rig = Rig::new();
    rig.run(120);
    let frames = rig
        .session
        .take_sent()
        .into_iter()
        .filter(|(to, packet)| *to == FORGER && packet[0] != Control::MARK);
    for (_, frame) in frames.take(5) {
        rig.acknowledge(Header::read(&mut BitReader::new(&frame)).unwrap().advance);
        rig.run(300);
    }
    assert_eq!(rig.drop_reason(), Some(Disconnect::TimedOut));
}
