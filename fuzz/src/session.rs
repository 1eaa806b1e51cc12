//! A live session, in which the packets of one client are tampered with in one direction.

use std::time::Duration;

use prowess::ActorId;
use prowess_net::{Client, ClientId, ClientOptions, Connection, Server, ServerOptions};
use prowess_shooter::host::Host;

use crate::dice::Dice;
use crate::{checks, play, stages};

const TAMPERED: ClientId = ClientId(1);
const BYSTANDER: ClientId = ClientId(2);
const MOST_TICKS: u64 = 60;
/// Enough to connect, and for damage to show.
const CALM_TICKS: u64 = 5;

#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    ToServer,
    ToClient,
}

struct Session {
    server: Server,
    host: Option<Host>,
    clients: Vec<(ClientId, Client)>,
    tampered: Direction,
    /// All the honest packets in that direction so far.
    heard: Vec<Vec<u8>>,
}

pub fn run(bytes: &[u8], tampered: Direction) {
    let dice = &mut Dice::new(bytes);
    let content = &stages::CONTENTS[dice.below(stages::CONTENTS.len())];
    let (server, host) = match stages::host(content) {
        Some((server, host)) => (server, Some(host)),
        None => (Server::new(play::new_world(content), ServerOptions::new()), None),
    };
    let mut session = Session { server, host, clients: Vec::new(), tampered, heard: Vec::new() };
    session.join(TAMPERED);
    if tampered == Direction::ToServer {
        session.join(BYSTANDER);
    } else if session.host.is_none() {
        play::spawn(session.server.world_mut(), None);
    }
    let calm = &mut Dice::new(&[]);
    if dice.below(8) != 7 {
        (0..CALM_TICKS).for_each(|_| session.step(calm));
    }
    while !dice.is_spent() && session.server.world().tick() < MOST_TICKS {
        session.step(dice);
    }
    (0..CALM_TICKS).for_each(|_| session.step(calm));

    if tampered == Direction::ToServer {
        assert_eq!(session.clients[1].1.connection(), Connection::Playing);
        checks::assert_usable(session.server.world_mut());
    } else {
        checks::assert_finite(session.clients[0].1.world());
    }
}

impl Session {
    fn join(&mut self, id: ClientId) {
        let content = self.server.world().content().clone();
        self.server.connect(id);
        if self.host.is_none() {
            let set = content.find("Hero").or(content.find("Fighter")).ok();
            let actor = play::spawn(self.server.world_mut(), set);
            self.server.set_controller(actor, id).unwrap();
        }
        self.clients.push((id, Client::new(content, ClientOptions::new())));
    }

    fn step(&mut self, dice: &mut Dice<'_>) {
        let now = Duration::from_secs_f64(self.server.world().now().seconds());
        for at in 0..self.clients.len() {
            let (id, client) = &mut self.clients[at];
            play_client(client, now, dice);
            let (id, packets) = (*id, Vec::from_iter(std::iter::from_fn(|| client.poll_packet())));
            for packet in packets {
                for packet in self.carry(id, Direction::ToServer, packet, dice) {
                    self.server.handle_packet(id, &packet);
                }
            }
        }
        // A command may despawn the match, after which a host rightly turns newcomers away.
        if dice.below(4) == 3 && !self.awaits_bystander() {
            play::command(self.server.world_mut(), dice);
        }
        self.host.iter_mut().for_each(|host| host.prepare(&mut self.server));
        self.server.step();
        self.server.clear_events();
        while let Some((id, packet)) = self.server.poll_packet() {
            for packet in self.carry(id, Direction::ToClient, packet, dice) {
                self.clients[usize::from(id == BYSTANDER)].1.handle_packet(&packet, now);
            }
        }
    }

    fn awaits_bystander(&self) -> bool {
        self.tampered == Direction::ToServer
            && self.host.as_ref().is_some_and(|host| host.player(BYSTANDER).is_none())
    }

    /// What arrives in place of `packet`.
    fn carry(
        &mut self,
        id: ClientId,
        direction: Direction,
        mut packet: Vec<u8>,
        dice: &mut Dice<'_>,
    ) -> Vec<Vec<u8>> {
        if id != TAMPERED {
            return vec![packet];
        }
        if direction != self.tampered {
            return Vec::from_iter((dice.below(16) != 15).then_some(packet));
        }
        self.heard.push(packet.clone());
        match dice.below(16) {
            0..10 => return vec![packet],
            10 => return Vec::new(),
            11 => return vec![self.heard[dice.below(self.heard.len())].clone(), packet],
            12 => return vec![dice.bytes(100).into(), packet],
            edits => (12..edits).for_each(|_| dice.damage(&mut packet)),
        }
        vec![packet]
    }
}

/// Gives input, and reads what a game would draw.
fn play_client(client: &mut Client, now: Duration, dice: &mut Dice<'_>) {
    let own: Option<ActorId> = client.controlled().next();
    for _ in 0..dice.below(3) {
        let input = own.and_then(|own| Some((own, play::input(client.world(), own, dice)?)));
        _ = input.map(|(own, input)| client.submit(own, input));
    }
    client.advance(now);
    for actor in client.world().view().actors() {
        _ = client.interpolated::<prowess_shooter::movement::Pose>(actor.id());
        _ = (actor.position(), actor.own_time(), actor.montage().map(|it| it.position()));
        actor.effects().for_each(|effect| _ = effect.remaining());
    }
    client.clear_events();
}
