//! Real sockets, on loopback. The tests wait for results, and assert nothing about how long they took.

use std::net::{SocketAddr, UdpSocket};
use std::path::PathBuf;
use std::process::Command;
use std::time::{Duration, Instant};

use prowess::{Content, World};
use prowess_net::udp::{ConnectRefusal, Key, Token, UdpClient, UdpError, UdpOptions, UdpServer};
use prowess_net::{
    Client, ClientId, ClientOptions, Connection, Disconnect, Server, ServerEvent, ServerOptions,
};
use renetcode::{ClientAuthentication, ConnectToken, NetcodeClient};

const CONTENT: &str = "attribute_sets.Vitals.Health = 100";
const MINUTE: Duration = Duration::from_secs(60);

fn loopback() -> SocketAddr {
    ([127, 0, 0, 1], 0).into()
}

struct Player {
    client: Client,
    udp: UdpClient,
}

impl Player {
    fn new(udp: UdpClient) -> Self {
        Self::with_content(udp, CONTENT)
    }

    fn with_content(udp: UdpClient, content: &str) -> Self {
        let content = Content::from_toml(content).unwrap();
        Self { client: Client::new(content, ClientOptions::new()), udp }
    }

    /// For one that is not expected to get an answer.
    fn impatient(udp: UdpClient) -> Self {
        Self::new(udp.with_connect_timeout(Duration::from_millis(400)))
    }

    fn frame(&mut self, now: Duration) -> Connection {
        self.udp.receive(&mut self.client, now);
        self.client.advance(now);
        self.udp.send(&mut self.client);
        self.client.connection()
    }
}

struct Host {
    server: Server,
    udp: UdpServer,
    key: Key,
    start: Instant,
    refusals: Vec<ConnectRefusal>,
}

impl Host {
    fn new(options: impl FnOnce(Key) -> UdpOptions) -> Self {
        Self::at(loopback(), options)
    }

    fn at(address: SocketAddr, options: impl FnOnce(Key) -> UdpOptions) -> Self {
        let (world, key) = (World::new(Content::from_toml(CONTENT).unwrap()), Key::generate());
        let udp = UdpServer::bind(address, options(key.clone())).unwrap();
        Self {
            server: Server::new(world, ServerOptions::new()),
            udp,
            key,
            start: Instant::now(),
            refusals: Vec::new(),
        }
    }

    fn token(&self, id: u64) -> Token {
        Token::issue(&self.key, ClientId(id), self.udp.address(), MINUTE).unwrap()
    }

    fn dial(&self, id: u64) -> UdpClient {
        UdpClient::connect(self.token(id)).unwrap()
    }

    fn tick(&mut self) {
        assert!(self.start.elapsed() < MINUTE, "the awaited thing never happened");
        self.udp.receive(&mut self.server).unwrap();
        self.refusals.extend(self.udp.refusals().map(|(_, refusal)| refusal));
        self.server.step();
        self.udp.send(&mut self.server);
        std::thread::sleep(Duration::from_millis(16));
    }

    /// Runs both sides until the player's connection changes.
    fn outcome(&mut self, player: &mut Player) -> Connection {
        let before = player.client.connection();
        while player.frame(self.start.elapsed()) == before {
            self.tick();
        }
        player.client.connection()
    }

    fn admit(&mut self, udp: UdpClient) -> Player {
        let mut player = Player::new(udp);
        assert_eq!(self.outcome(&mut player), Connection::Playing);
        let (event, id) = (self.server.poll_event(), player.udp.id());
        assert!(matches!(event, Some(ServerEvent::Joined { client, .. }) if client == id));
        player
    }

    fn raw_socket(&self) -> UdpSocket {
        let socket = UdpSocket::bind(loopback()).unwrap();
        socket.connect(self.udp.address()).unwrap();
        socket.set_nonblocking(true).unwrap();
        socket
    }

    /// Runs netcode alone over `socket`, until it is admitted or refused.
    fn shake_hands(&mut self, token: &Token, socket: &UdpSocket) -> NetcodeClient {
        let connect_token = ConnectToken::read(&mut &token.to_bytes()[..]).unwrap();
        let pass = ClientAuthentication::Secure { connect_token };
        let (mut client, mut buffer) =
            (NetcodeClient::new(Duration::ZERO, pass).unwrap(), [0; 1400]);
        self.refusals.clear();
        while !client.is_connected() && self.refusals.is_empty() {
            if let Some((datagram, _)) = client.update(Duration::from_millis(16)) {
                socket.send(datagram).unwrap();
            }
            self.tick();
            while let Ok(length) = socket.recv(&mut buffer) {
                client.process_packet(&mut buffer[..length]);
            }
        }
        client
    }

    fn next_departure(&mut self) -> (ClientId, Disconnect) {
        loop {
            match self.server.poll_event() {
                Some(ServerEvent::Left { client, reason, .. }) => return (client, reason),
                _ => self.tick(),
            }
        }
    }

    fn assert_ignores(&mut self, udp: UdpClient, reason: Disconnect, refusal: ConnectRefusal) {
        self.refusals.clear();
        assert_eq!(self.outcome(&mut Player::impatient(udp)), Connection::Ended(reason));
        assert_eq!(self.server.poll_event(), None);
        assert_eq!(self.refusals.last(), Some(&refusal));
    }
}

/// A plain `cargo test` has built the example already. `cargo test --test udp` has not.
fn example() -> PathBuf {
    let test = std::env::current_exe().unwrap();
    let built = test.ancestors().nth(2).unwrap().join("examples/loopback");
    let built = built.with_extension(std::env::consts::EXE_EXTENSION);
    if built.exists() {
        return built;
    }
    let cargo = Command::new(env!("CARGO"))
        .args(["build", "--offline", "--example=loopback", "--message-format=json"])
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .output()
        .unwrap();
    assert!(cargo.status.success(), "{}", String::from_utf8_lossy(&cargo.stderr));
    let messages = serde_json::Deserializer::from_slice(&cargo.stdout).into_iter();
    let mut messages = messages.map(Result::<serde_json::Value, _>::unwrap);
    messages.find_map(|message| message["executable"].as_str().map(PathBuf::from)).unwrap()
}

#[test]
fn a_server_and_two_clients_in_separate_processes_agree_on_the_result() {
    // Each of its processes has a time limit, and it ends those that it started.
    let output = Command::new(example()).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let mut lines = Vec::from_iter(std::str::from_utf8(&output.stdout).unwrap().lines());
    lines.sort_unstable();
    // Each mage can pay for three bolts, and six bolts of 12 take 70 health to -2.
    let expected = [
        "client 1: the ogre has -2 health, and I have 0 mana",
        "client 2: the ogre has -2 health, and I have 0 mana",
        "server: client 1 is gone: the client left",
        "server: client 2 is gone: the client left",
        "server: the ogre has -2 health",
    ];
    assert_eq!(lines, expected);
}

#[test]
fn a_world_of_many_packets_arrives_whole() {
    let mut host = Host::new(UdpOptions::secure);
    let vitals = host.server.world().content().find("Vitals").unwrap();
    (0..2000).for_each(|_| host.server.world_mut().spawn().grant_attributes(vitals).unwrap());
    let mut player = host.admit(host.dial(7));
    while player.client.world().view().actors().count() < 2000 {
        host.tick();
        player.frame(host.start.elapsed());
    }
    assert!(host.udp.client_address(ClientId(7)).unwrap().ip().is_loopback());
    let (payload, on_the_wire) = (host.server.stats(ClientId(7)).unwrap(), host.udp.traffic());
    assert!(payload.packets_sent > 3 && on_the_wire.bytes_sent > payload.bytes_sent);
    let heard = player.udp.traffic();
    assert!(heard.bytes_received <= on_the_wire.bytes_sent && heard.datagrams_received > 3);
}

#[test]
fn a_client_that_garbles_the_transport_is_dropped_while_another_plays_on() {
    let mut host = Host::new(UdpOptions::secure);
    let mut honest = host.admit(host.dial(1));
    let socket = host.raw_socket();
    let mut broken = host.shake_hands(&host.token(2), &socket);
    assert!(broken.is_connected());
    // Sequence numbers that are too long, for any datagram and for this one.
    for datagram in [&[0xf5; 40][..], &[0x85; 40], &[0x75; 18], &[]] {
        socket.send(datagram).unwrap();
    }
    // Slice 9 of a message that has 2.
    let slice = [&[3, 0, 0, 0, 9, 2, 0x44, 0xb0][..], &[0; 1200]].concat();
    socket.send(broken.generate_payload_packet(&slice).unwrap().1).unwrap();
    assert_eq!(host.next_departure(), (ClientId(2), Disconnect::Malformed));

    let tick = host.server.world().tick();
    while honest.client.server_tick() <= tick {
        assert_eq!(honest.frame(host.start.elapsed()), Connection::Playing);
        host.tick();
    }
}

#[test]
fn a_token_for_another_key_gets_no_answer() {
    let mut host = Host::new(UdpOptions::secure);
    let token = Token::issue(&Key::generate(), ClientId(1), host.udp.address(), MINUTE).unwrap();
    host.assert_ignores(
        UdpClient::connect(token).unwrap(),
        Disconnect::NoAnswer,
        ConnectRefusal::OtherKey,
    );
    host.admit(host.dial(1));
}

#[test]
fn a_token_opens_one_connection_even_from_one_socket_and_after_its_client_has_left() {
    let mut host = Host::new(UdpOptions::secure);
    let (token, socket) = (host.token(1), host.raw_socket());
    let mut first = host.shake_hands(&token, &socket);
    assert!(first.is_connected());
    socket.send(first.disconnect().unwrap().1).unwrap();
    assert_eq!(host.next_departure(), (ClientId(1), Disconnect::Left));

    assert!(!host.shake_hands(&token, &socket).is_connected());
    assert_eq!(host.refusals, [ConnectRefusal::Used]);
    host.assert_ignores(
        UdpClient::connect(token).unwrap(),
        Disconnect::NoAnswer,
        ConnectRefusal::Used,
    );
    assert!(host.shake_hands(&host.token(1), &socket).is_connected());
}

#[test]
fn a_used_token_is_refused_after_a_restart() {
    let mut host = Host::new(UdpOptions::secure);
    let (token, address, key) = (host.token(1), host.udp.address(), host.key.clone());
    host.admit(UdpClient::connect(token.clone()).unwrap());
    drop(host);

    let mut host = Host { key: key.clone(), ..Host::at(address, |_| UdpOptions::secure(key)) };
    let again = UdpClient::connect(token).unwrap();
    host.assert_ignores(again, Disconnect::NoAnswer, ConnectRefusal::BeforeStart);
    host.admit(host.dial(1));
}

/// Elsewhere, loopback has only one address.
#[cfg(target_os = "linux")]
#[test]
fn a_server_on_a_wildcard_answers_each_client_from_the_address_that_it_dialled() {
    let port = UdpSocket::bind(loopback()).unwrap().local_addr().unwrap().port();
    let public = [1, 2].map(|last| SocketAddr::from(([127, 0, 0, last], port)));
    let mut host = Host::at(([0, 0, 0, 0], port).into(), |key| {
        public.into_iter().fold(UdpOptions::secure(key), UdpOptions::with_public_address)
    });
    let players = [0, 1].map(|at| {
        let token = Token::issue(&host.key, ClientId(at as u64), public[at], MINUTE).unwrap();
        host.admit(UdpClient::connect(token).unwrap())
    });
    for mut player in players {
        host.server.disconnect(player.udp.id(), Disconnect::Kicked);
        assert_eq!(host.outcome(&mut player), Connection::Ended(Disconnect::Kicked));
    }
}

#[test]
fn a_server_has_room_for_two_datagrams_from_each_client_that_it_allows() {
    let most = UdpOptions::MAX_CLIENTS;
    let mut host = Host::new(|key| UdpOptions::secure(key).with_max_clients(most));
    for _ in 0..2 * most {
        host.raw_socket().send(&[0; 100]).unwrap();
    }
    while host.udp.traffic().datagrams_received < 2 * most as u64 {
        host.tick();
    }
}

#[test]
fn an_expired_token_is_refused_as_expired() {
    let mut host = Host::new(UdpOptions::secure);
    let lifetime = Duration::from_secs(2);
    let token = Token::issue(&host.key, ClientId(1), host.udp.address(), lifetime).unwrap();
    while !token.has_expired() {
        host.tick();
    }
    host.tick();
    host.assert_ignores(
        UdpClient::connect(token).unwrap(),
        Disconnect::TokenExpired,
        ConnectRefusal::Expired,
    );
}

#[test]
fn only_an_insecure_server_admits_a_client_without_a_token() {
    let mut host = Host::new(UdpOptions::secure);
    let udp = UdpClient::connect_insecure(host.udp.address()).unwrap();
    host.assert_ignores(udp, Disconnect::NoAnswer, ConnectRefusal::OtherKey);

    let mut host = Host::new(|_| UdpOptions::insecure());
    host.admit(UdpClient::connect_insecure(host.udp.address()).unwrap());
}

#[test]
fn both_sides_are_told_of_other_content() {
    let mut host = Host::new(UdpOptions::secure);
    let mut player = Player::with_content(host.dial(1), "attribute_sets.Vitals.Health = 999");
    let fingerprints =
        [host.server.world(), player.client.world()].map(|world| world.content().fingerprint());
    let Connection::Ended(reason @ Disconnect::OtherContent { server, client, .. }) =
        host.outcome(&mut player)
    else {
        panic!("{:?}", player.client.connection());
    };
    assert_eq!([server, client], fingerprints);
    assert_eq!(host.next_departure(), (ClientId(1), reason));
}

#[test]
fn a_full_server_says_so_and_has_room_again_once_a_client_leaves() {
    let mut host = Host::new(|key| UdpOptions::secure(key).with_max_clients(1));
    let mut first = host.admit(host.dial(1));
    assert_eq!(host.outcome(&mut Player::new(host.dial(2))), Connection::Ended(Disconnect::Full));
    first.udp.close(&mut first.client);
    assert_eq!(host.next_departure(), (ClientId(1), Disconnect::Left));
    host.admit(host.dial(2));
}

#[test]
fn a_kicked_client_that_never_hangs_up_loses_its_place_and_still_learns_why() {
    let mut host = Host::new(UdpOptions::secure);
    let mut player = host.admit(host.dial(1));
    host.server.disconnect(ClientId(1), Disconnect::Kicked);
    assert_eq!(host.next_departure(), (ClientId(1), Disconnect::Kicked));
    while host.udp.client_address(ClientId(1)).is_some() {
        host.tick();
    }
    assert_eq!(host.outcome(&mut player), Connection::Ended(Disconnect::Kicked));
    host.admit(host.dial(1));
}

#[test]
fn closing_the_server_tells_its_clients() {
    let mut host = Host::new(UdpOptions::secure);
    let mut player = host.admit(host.dial(1));
    host.udp.close(&mut host.server);
    while player.frame(host.start.elapsed()) == Connection::Playing {
        std::thread::sleep(Duration::from_millis(5));
    }
    assert_eq!(player.client.connection(), Connection::Ended(Disconnect::Shutdown));
}

#[test]
fn a_server_that_cannot_work_does_not_start() {
    let secure = || UdpOptions::secure(Key::generate());
    for limit in [0, UdpOptions::MAX_CLIENTS + 1] {
        let result = UdpServer::bind(loopback(), secure().with_max_clients(limit));
        assert!(matches!(result, Err(UdpError::BadClientLimit(n)) if n == limit));
    }
    let nowhere = secure().with_public_address(([0, 0, 0, 0], 1).into());
    assert!(matches!(UdpServer::bind(loopback(), nowhere), Err(UdpError::BadPublicAddress(_))));
    let first = UdpServer::bind(loopback(), secure()).unwrap();
    assert!(matches!(UdpServer::bind(first.address(), secure()), Err(UdpError::Bind { .. })));
}

#[test]
fn a_key_is_hex_and_never_shows_in_debug_output() {
    let key = Key::from([0xa7; 32]);
    assert_eq!(key.to_hex(), "a7".repeat(32));
    assert_eq!(("A7".repeat(32) + "\n").parse::<Key>().unwrap().to_hex(), key.to_hex());
    assert_eq!(format!("{key:?}"), "Key(..)");
    assert_ne!(Key::generate().to_hex(), Key::generate().to_hex());
    for text in [String::new(), "a7".repeat(31), "a7".repeat(33), "é".repeat(32)] {
        assert!(matches!(text.parse::<Key>(), Err(UdpError::BadKey)), "{text}");
    }
}

#[test]
fn a_token_survives_being_text_and_a_damaged_one_is_an_error() {
    let token = Token::issue(&Key::generate(), ClientId(9), loopback(), MINUTE).unwrap();
    let read: Token = token.to_hex().parse().unwrap();
    assert_eq!((&read, read.client(), read.server()), (&token, ClientId(9), loopback()));
    assert!(!read.has_expired());

    let bytes = token.to_bytes();
    // The id, the version and the protocol take 29 bytes, and the time of issue comes next.
    let issued_after_expiry = [&bytes[..29], &[0xff; 8], &bytes[37..]].concat();
    // Two keys end it, after the count of addresses and one of 7 bytes.
    let (head, keys) = (&bytes[..bytes.len() - 75], &bytes[bytes.len() - 64..]);
    let without_address = [head, &[0; 4], keys].concat();
    let too_long = [&bytes[..], &[0]].concat();
    for damaged in [&[], &bytes[..900], &too_long, &issued_after_expiry, &without_address] {
        assert!(matches!(Token::from_bytes(damaged), Err(UdpError::BadToken)));
    }
}
