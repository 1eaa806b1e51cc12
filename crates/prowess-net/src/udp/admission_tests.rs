//! Handshakes in memory, with netcode alone and behind `Admission`. No socket is opened.

use std::collections::HashSet;
use std::net::SocketAddr;
use std::time::Duration;

use renetcode::{
    ClientAuthentication, ConnectToken, DisconnectReason, NetcodeClient, ServerResult,
};

use super::admission::Admission;
use super::{ConnectRefusal, Key, PROTOCOL_ID, Token};
use crate::ClientId;

const LIFETIME: Duration = Duration::from_secs(600);
/// When servers start and tokens are issued, unless a test says otherwise.
const START: Duration = Duration::from_millis(1_800_000_000_100);
const MOMENT: Duration = Duration::from_millis(1);
const KEY: Key = Key([7; 32]);

fn address(port: u16) -> SocketAddr {
    ([127, 0, 0, 1], port).into()
}

fn token(id: u64) -> Token {
    token_at(START, id)
}

fn token_at(time: Duration, id: u64) -> Token {
    Token::issue_at(time, &KEY, ClientId(id), address(1), LIFETIME).unwrap()
}

fn client(token: &Token) -> NetcodeClient {
    let pass = ClientAuthentication::Secure { connect_token: (*token.sealed).clone() };
    NetcodeClient::new(Duration::ZERO, pass).unwrap()
}

fn sequence(datagram: &[u8]) -> &[u8] {
    &datagram[1..][..usize::from(datagram[0] >> 4)]
}

struct Rig {
    admission: Admission,
    now: Duration,
    is_gated: bool,
    replies: Vec<Vec<u8>>,
}

impl Rig {
    fn with_admission(max_clients: usize) -> Self {
        Self::started_at(START, max_clients)
    }

    fn started_at(now: Duration, max_clients: usize) -> Self {
        let admission = Admission::new(Some(KEY), vec![address(1)], max_clients, now);
        Self { admission, now, is_gated: true, replies: Vec::new() }
    }

    fn bare(max_clients: usize) -> Self {
        Self { is_gated: false, ..Self::with_admission(max_clients) }
    }

    /// The client's next datagram, and the reply to it.
    fn exchange(&mut self, client: &mut NetcodeClient, port: u16) {
        let Some((datagram, _)) = client.update(Duration::from_millis(250)) else { return };
        let result = match self.is_gated {
            true => self.admission.process(address(port), datagram),
            false => self.admission.netcode.process_packet(address(port), datagram),
        };
        if let ServerResult::PacketToSend { payload, .. }
        | ServerResult::ClientConnected { payload, .. } = result
        {
            self.replies.push(payload.to_vec());
            client.process_packet(payload);
        }
    }

    fn admits(&mut self, token: &Token, port: u16) -> bool {
        let mut client = client(token);
        (0..2).for_each(|_| self.exchange(&mut client, port));
        client.is_connected()
    }

    fn wait(&mut self, elapsed: Duration) {
        self.now += elapsed;
        self.admission.update(elapsed, self.now);
    }

    fn last_refusal(&self) -> Option<ConnectRefusal> {
        self.admission.refusals.last().map(|&(_, refusal)| refusal)
    }
}

#[test]
fn netcode_alone_encrypts_a_challenge_and_a_connections_first_datagram_with_one_nonce() {
    let mut rig = Rig::bare(5);
    assert!(rig.admits(&token(1), 10));
    let [challenge, keep_alive] = &rig.replies[..] else { panic!("{:?}", rig.replies) };
    assert_eq!(sequence(challenge), sequence(keep_alive));
    // The first starts with its own number, 1. The second holds slot 0, and the limit of 5.
    let difference = Vec::from_iter((1..9).map(|at| challenge[at] ^ keep_alive[at]));
    assert_eq!(difference, [1, 0, 0, 0, 5, 0, 0, 0]);
}

#[test]
fn no_denial_challenge_or_payload_under_one_key_shares_a_nonce() {
    let (mut rig, token) = (Rig::with_admission(1), token(2));
    assert!(rig.admits(&self::token(1), 10));
    rig.replies.clear();

    let mut turned_away = client(&token);
    rig.exchange(&mut turned_away, 20);
    assert_eq!(turned_away.disconnect_reason(), Some(DisconnectReason::ConnectionDenied));
    assert_eq!(rig.last_refusal(), Some(ConnectRefusal::Full));
    rig.admission.netcode.disconnect(1);
    (0..300).for_each(|_| rig.exchange(&mut client(&token), 20));
    assert!(rig.admits(&token, 20));
    for _ in 0..1000 {
        rig.replies
            .push(rig.admission.netcode.generate_payload_packet(2, b"state").unwrap().1.to_vec());
    }
    let nonces: HashSet<_> = rig.replies.iter().map(|reply| sequence(reply)).collect();
    assert_eq!(nonces.len(), 1 + 300 + 2 + 1000);
}

#[test]
fn a_used_token_is_refused_from_the_same_address_which_netcode_alone_allows() {
    for (mut rig, is_admitted_again) in [(Rig::bare(1), true), (Rig::with_admission(1), false)] {
        let token = token(1);
        assert!(rig.admits(&token, 10));
        rig.admission.netcode.disconnect(1);
        assert_eq!(rig.admits(&token, 10), is_admitted_again);
    }
}

#[test]
fn a_used_token_is_remembered_past_any_number_of_others_and_until_it_expires() {
    let (mut rig, used) = (Rig::with_admission(1), token(1));
    assert!(rig.admits(&used, 10));
    // Netcode forgets the oldest first, and remembers a token even when the server is full.
    rig.wait(Duration::from_secs(1));
    for id in 2..2052 {
        rig.exchange(&mut client(&token(id)), 20);
    }
    rig.admission.netcode.disconnect(1);
    for (wait, refusal) in
        [(LIFETIME / 2, ConnectRefusal::Used), (LIFETIME, ConnectRefusal::Expired)]
    {
        rig.wait(wait);
        assert!(!rig.admits(&used, 30));
        assert_eq!(rig.last_refusal(), Some(refusal));
    }
}

#[test]
fn a_token_expires_by_a_clock_that_steps_forwards_and_clients_stay() {
    let mut rig = Rig::with_admission(2);
    assert!(rig.admits(&token(1), 10));
    rig.admission.update(Duration::ZERO, START + 2 * LIFETIME);
    assert!(!rig.admits(&token(2), 20));
    assert_eq!(rig.last_refusal(), Some(ConnectRefusal::Expired));
    assert!(rig.admission.netcode.is_client_connected(1));
}

#[test]
fn a_server_whose_clock_was_ahead_admits_tokens_once_that_is_corrected() {
    let mut rig = Rig::started_at(START + 2 * LIFETIME, 2);
    assert!(rig.admits(&token_at(rig.now, 2), 20));
    assert!(!rig.admits(&token(1), 10));
    rig.admission.update(Duration::ZERO, START);
    assert!(rig.admits(&token(1), 10));
}

#[test]
fn a_used_token_is_remembered_when_the_clock_leaps_and_comes_back() {
    let (mut rig, used) = (Rig::with_admission(1), token(1));
    assert!(rig.admits(&used, 10));
    rig.admission.netcode.disconnect(1);
    for leap in [2 * LIFETIME, Duration::ZERO] {
        rig.admission.update(Duration::from_secs(1), START + Duration::from_secs(2) + leap);
    }
    assert!(!rig.admits(&used, 10));
    assert_eq!(rig.last_refusal(), Some(ConnectRefusal::Used));
}

#[test]
fn a_token_belongs_to_the_first_address_that_shows_it() {
    let (mut rig, token) = (Rig::with_admission(2), token(1));
    rig.exchange(&mut client(&token), 10);
    assert!(!rig.admits(&token, 20));
    assert_eq!(rig.last_refusal(), Some(ConnectRefusal::Used));
    assert!(rig.admits(&token, 10));
}

#[test]
fn of_two_challenged_clients_with_one_id_the_second_gets_in_once_the_first_has_left() {
    let (mut rig, mut second) = (Rig::with_admission(2), client(&token(1)));
    rig.exchange(&mut second, 20);
    assert!(rig.admits(&token(1), 10));
    rig.exchange(&mut second, 20);
    assert_eq!((second.is_connected(), rig.last_refusal()), (false, Some(ConnectRefusal::IdInUse)));
    rig.admission.netcode.disconnect(1);
    rig.exchange(&mut second, 20);
    assert!(second.is_connected());
}

#[test]
fn a_request_that_is_cut_short_or_given_a_longer_life_is_refused() {
    let (mut rig, mut client) = (Rig::with_admission(1), client(&token(1)));
    let request = client.update(Duration::ZERO).unwrap().0.to_vec();
    let mut prolonged = request.clone();
    // The last byte of the time of expiry, after the prefix, the version and the protocol.
    prolonged[1 + 13 + 8 + 7] = 1;
    for mut bad in (1..request.len()).map(|length| request[..length].to_vec()).chain([prolonged]) {
        rig.wait(Duration::ZERO);
        assert_eq!(rig.admission.process(address(10), &mut bad), ServerResult::None);
        assert_eq!(rig.last_refusal(), Some(ConnectRefusal::OtherKey));
    }
}

#[test]
fn a_token_may_name_any_of_the_public_addresses_and_no_other() {
    let second: SocketAddr = "[::1]:2".parse().unwrap();
    let admission = Admission::new(Some(KEY), vec![address(1), second], 1, START);
    let mut rig = Rig { admission, ..Rig::with_admission(1) };
    let naming = |server| Token::issue_at(START, &KEY, ClientId(1), server, LIFETIME).unwrap();
    assert!(!rig.admits(&naming(address(2)), 10));
    assert_eq!(rig.last_refusal(), Some(ConnectRefusal::OtherAddress));
    assert!(rig.admits(&naming(second), 10));
}

#[test]
fn a_used_token_is_refused_when_the_clock_is_set_back_past_its_expiry() {
    let (mut rig, used) = (Rig::with_admission(1), token(1));
    assert!(rig.admits(&used, 10));
    rig.admission.netcode.disconnect(1);
    rig.wait(2 * LIFETIME);
    rig.admission.update(Duration::ZERO, START + LIFETIME / 2);
    assert!(!rig.admits(&used, 10));
    assert_eq!(rig.last_refusal(), Some(ConnectRefusal::Used));
}

#[test]
fn a_server_that_restarts_within_the_second_refuses_a_used_token_and_admits_a_new_one() {
    let used = token(1);
    assert!(Rig::with_admission(1).admits(&used, 10));
    let mut restarted = Rig::started_at(START + MOMENT, 1);
    assert!(!restarted.admits(&used, 10));
    assert_eq!(restarted.last_refusal(), Some(ConnectRefusal::BeforeStart));
    assert!(restarted.admits(&token_at(restarted.now, 1), 10));
}

#[test]
fn a_token_from_a_clock_that_is_ahead_waits_for_its_time_and_so_cannot_outlast_a_restart() {
    let lead = Duration::from_secs(3);
    let (mut rig, token) = (Rig::with_admission(1), token_at(START + lead, 1));
    assert!(!rig.admits(&token, 10));
    assert_eq!(rig.last_refusal(), Some(ConnectRefusal::Early));
    rig.wait(lead);
    assert!(rig.admits(&token, 10));
    assert!(!Rig::started_at(rig.now + MOMENT, 1).admits(&token, 10));
}

#[test]
fn a_plain_netcode_token_opens_one_connection() {
    let sealed =
        ConnectToken::generate(START, PROTOCOL_ID, 60, 1, 35, vec![address(1)], None, &KEY.0);
    let mut bytes = Vec::new();
    sealed.unwrap().write(&mut bytes).unwrap();
    let (mut rig, token) = (Rig::with_admission(1), Token::from_bytes(&bytes).unwrap());
    assert!(rig.admits(&token, 10));
    rig.admission.netcode.disconnect(1);
    assert!(!rig.admits(&token, 10));
}

#[test]
fn a_new_token_takes_over_the_port_of_a_half_finished_handshake() {
    for second_id in [1, 2] {
        let (mut rig, abandoned, mut second) =
            (Rig::with_admission(1), token(1), client(&token(second_id)));
        rig.exchange(&mut client(&abandoned), 10);
        rig.exchange(&mut second, 10);
        // A copy of the first request comes late.
        rig.exchange(&mut client(&abandoned), 10);
        rig.exchange(&mut second, 10);
        assert!(second.is_connected() && rig.admission.netcode.is_client_connected(second_id));
    }
}

#[test]
fn a_half_finished_handshake_is_dropped_long_before_its_token_expires() {
    for (seconds, is_kept) in [(30, true), (36, false)] {
        let (mut rig, mut client) = (Rig::with_admission(1), client(&token(1)));
        rig.exchange(&mut client, 10);
        rig.wait(Duration::from_secs(seconds));
        rig.exchange(&mut client, 10);
        assert_eq!(client.is_connected(), is_kept);
    }
}
