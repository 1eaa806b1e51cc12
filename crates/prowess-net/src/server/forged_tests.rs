//! Packets that no [`Client`](crate::Client) would send.

use std::time::Duration;

use prowess::define::{Ability, Step};
use prowess::{AbilityId, ActorId, Content, EventKind, Input, Vec3, World};

use crate::protocol::frame::Header;
use crate::protocol::{
    Checkpoint, Command, Control, MAX_INPUT_IN_FLIGHT, Reader, Update, Upstream, VERSION, put,
};
use crate::*;

const FORGER: ClientId = ClientId(99);

/// An honest client, and a connection whose packets the test writes.
struct Table {
    session: Session,
    honest: ClientId,
    own: ActorId,
    other: ActorId,
    ability: AbilityId,
}

impl Table {
    fn before_greeting() -> Self {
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
        let mut table = Self::before_greeting();
        let fingerprint = table.session.server().world().content().fingerprint();
        table.send(&Upstream::Hello { version: VERSION, fingerprint, sent_at_micros: 0 });
        table.send(&Upstream::Update(Update::default()));
        table
    }

    fn send(&mut self, message: &impl serde::Serialize) {
        let mut packet = Vec::new();
        let content = self.session.server().world().content();
        prowess::replication::Codec::with_short_ids(content, || put(&mut packet, message));
        self.session.server_mut().handle_packet(FORGER, &packet);
    }

    fn command(&mut self, number: u64, tick: u64, actor: ActorId, input: Input) {
        let update = Update { first_command: number, commands: 1, ..Update::default() };
        self.send(&(Upstream::Update(update), Command { tick, actor, input }));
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
    fn verdict(mut self) -> Option<Disconnect> {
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
        assert!(self.session.take_sent().contains(&(FORGER, Control::Bye(reason).encode())));
        Some(reason)
    }
}

#[test]
fn input_for_another_clients_actor_does_nothing() {
    let mut table = Table::new();
    table.act(0, 1, table.other);
    table.act(1, 1, table.own);
    table.run(5);
    assert_eq!(table.commits(), [table.own]);
    assert_eq!(table.verdict(), None);
}

#[test]
fn input_stamped_in_the_future_waits_for_the_servers_clock() {
    let mut table = Table::new();
    table.act(0, 50, table.own);
    table.act(1, u64::MAX, table.own);
    table.run(49);
    assert_eq!(table.commits(), []);
    table.run(1);
    assert_eq!(table.commits(), [table.own]);
}

#[test]
fn repeated_input_runs_once_and_input_after_a_gap_waits_for_it() {
    let mut table = Table::new();
    for number in [0, 0, 2, u64::MAX] {
        table.act(number, 0, table.own);
        table.run(2);
    }
    assert_eq!(table.commits(), [table.own]);
}

#[test]
fn input_cannot_pile_up_without_limit() {
    let mut table = Table::new();
    for number in 0..=MAX_INPUT_IN_FLIGHT as u64 {
        table.act(number, u64::MAX, table.own);
        table.run(u32::from(number % 8 == 0));
    }
    assert_eq!(table.verdict(), Some(Disconnect::Flooding));
}

#[test]
fn a_flood_of_packets_is_cut_off() {
    let mut table = Table::new();
    (0..5000).for_each(|_| table.send(&Upstream::Update(Update::default())));
    assert_eq!(table.verdict(), Some(Disconnect::Flooding));
}

#[test]
fn an_oversized_packet_is_refused() {
    let mut table = Table::new();
    table.session.server_mut().handle_packet(FORGER, &[1; MAX_PACKET + 1]);
    assert_eq!(table.verdict(), Some(Disconnect::Oversized));
}

#[test]
fn packets_that_make_no_sense_are_refused() {
    let forgeries: [fn(&mut Table); 7] = [
        |table| table.send(&(Upstream::Bye, 0u8)),
        |table| table.send(&Upstream::Update(Update { commands: 1, ..Update::default() })),
        |table| table.send(&()),
        |table| table.send(&(Upstream::Update(Update::default()), 0u8)),
        |table| table.command(0, 1, table.own, Input::Aim(Vec3::NAN)),
        |table| table.command(0, 1, table.own, Input::CancelAbility(Reader(&[9]).take().unwrap())),
        |table| {
            let acknowledged = Checkpoint(1000);
            table.send(&Upstream::Update(Update { acknowledged, ..Update::default() }));
        },
    ];
    for forge in forgeries {
        let mut table = Table::new();
        forge(&mut table);
        assert_eq!(table.verdict(), Some(Disconnect::Malformed));
    }
}

#[test]
fn a_games_own_input_must_be_finite() {
    let malformed = Some(Disconnect::Malformed);
    for (throttle, verdict) in [(f32::MAX, None), (f32::NAN, malformed), (f32::INFINITY, malformed)]
    {
        let mut table = Table::new();
        let honest = Input::typed(table.session.server().world().content(), &0f32).unwrap();
        let mut bytes = Vec::new();
        put(&mut bytes, &honest);
        *bytes.last_chunk_mut().unwrap() = throttle.to_le_bytes();
        table.command(0, 1, table.own, Reader(&bytes).take().unwrap());
        assert_eq!(table.verdict(), verdict);
    }
}

#[test]
fn input_before_a_greeting_is_refused() {
    let mut table = Table::before_greeting();
    table.act(0, 1, table.own);
    assert_eq!(table.verdict(), Some(Disconnect::Malformed));
}

#[test]
fn another_protocol_is_named_on_both_sides_however_its_greeting_goes_on() {
    let mut table = Table::before_greeting();
    table.send(&(0u8, VERSION + 1, "a field from the future"));
    let reason = Disconnect::OtherProtocol { server: VERSION, client: VERSION + 1 };
    let mut client =
        Client::new(table.session.server().world().content().clone(), ClientOptions::new());
    client.handle_packet(&Control::Bye(reason).encode(), Duration::ZERO);
    assert_eq!(client.connection(), Connection::Ended(reason));
    assert_eq!(table.verdict(), Some(reason));
}

#[test]
fn a_client_that_acknowledges_ever_older_frames_cannot_make_the_server_keep_them_all() {
    let mut table = Table::new();
    table.run(120);
    let frames = table
        .session
        .take_sent()
        .into_iter()
        .filter(|(to, packet)| *to == FORGER && packet[0] != Control::MARK);
    for (_, frame) in frames.take(5) {
        let acknowledged = Checkpoint(Header::read(&mut Reader(&frame)).unwrap().advance);
        table.send(&Upstream::Update(Update { acknowledged, ..Update::default() }));
        table.run(300);
    }
    assert_eq!(table.verdict(), Some(Disconnect::TimedOut));
}
