//! Serving and joining. Packets are bytes, which `link.gd` carries.

use std::sync::Arc;

use godot::prelude::*;
use prowess::World;
use prowess_net::{Client, ClientId, ClientOptions, Conditions, Connection, Disconnect, Link};
use prowess_net::{Request, Server, ServerEvent, ServerOptions};

use super::ProwessSimulation;
use crate::content::ProwessContent;
use crate::error::Error;
use crate::game::{BadLink, Keys, Mode, bits_of, duration};
use crate::value::{list, record};

const SERVER_PEER: u64 = 1;

#[godot_api(secondary)]
impl ProwessSimulation {
    /// Makes an offline world a server's, which sends each client the actors within so many metres.
    #[func]
    fn host(&self, interest_range: f32) -> bool {
        self.with(|game| {
            let empty = World::new(game.compiled.content.clone());
            if let Mode::Offline(world) = &mut game.mode {
                let options = ServerOptions::new().with_interest_range(interest_range);
                game.mode = Mode::Server(Server::new(std::mem::replace(world, empty), options));
            }
            game.mode.authority().map(|_| true)
        })
    }

    /// Asks a server's clients to wait, in place of a tick.
    #[func]
    fn hold(&self) {
        self.with(|game| game.mode.server().map(Server::hold));
    }

    /// Drops the world, and starts to connect as a client, with delay and loss if `conditions` has any.
    #[func]
    fn join(&self, content: Gd<ProwessContent>, conditions: GString) -> bool {
        self.with(|game| {
            let conditions = match conditions.is_empty() {
                true => Conditions::default(),
                false => conditions.to_string().parse()?,
            };
            let (compiled, types) = (content.bind().compiled()?, Keys::types()?);
            let mut client = Client::new(compiled.content.clone(), ClientOptions::new());
            client.set_host_types(types);
            client.set_tolerance(Keys::tolerance());
            client.set_space(Arc::new(game.space));
            let link = BadLink { up: Link::new(conditions, 0), down: Link::new(conditions, 1) };
            (game.mode, game.compiled) = (Mode::Client(client, link), compiled);
            game.links.clear();
            game.start_over(None);
            Ok(true)
        })
    }

    /// Says that a peer wants to join this server.
    #[func]
    fn connect_peer(&self, peer: u32) {
        self.with(|game| game.mode.server().map(|server| server.connect(ClientId(peer.into()))))
    }

    /// Ends the connection with a peer, which on a client is the server. The reason is `kicked`,
    /// `shutdown`, `left` or `lost`.
    #[func]
    fn disconnect_peer(&self, peer: u32, reason: StringName) {
        self.with(|game| {
            let reason = match reason.to_string().as_str() {
                "kicked" => Disconnect::Kicked,
                "shutdown" => Disconnect::Shutdown,
                "left" => Disconnect::Left,
                _ => Disconnect::Lost,
            };
            match &mut game.mode {
                Mode::Client(client, _) => client.end(reason),
                mode => mode.server()?.disconnect(ClientId(peer.into()), reason),
            }
            Ok(())
        })
    }

    /// Takes in a packet. `now` is a client's clock, in seconds.
    #[func]
    fn receive(&self, peer: u32, packet: PackedByteArray, now: f64) {
        self.with(|game| {
            match &mut game.mode {
                Mode::Client(_, link) => link.down.send(packet.as_slice(), duration(now)),
                mode => mode.server()?.handle_packet(ClientId(peer.into()), packet.as_slice()),
            }
            Ok(())
        })
    }

    /// The packets to send, each after its peer.
    #[func]
    fn take_packets(&self, now: f64) -> VarArray {
        self.with(|game| {
            let mut packets = Vec::new();
            match &mut game.mode {
                Mode::Client(client, link) => {
                    let has_ended = matches!(client.connection(), Connection::Ended(_));
                    while let Some(packet) = client.poll_packet() {
                        link.up.send(&packet, duration(now));
                    }
                    // Nothing is sent after the end, so its last packets cannot wait.
                    let until = duration(now + if has_ended { 60.0 } else { 0.0 });
                    let due = std::iter::from_fn(|| link.up.receive(until));
                    packets.extend(due.map(|packet| (ClientId(SERVER_PEER), packet)));
                }
                Mode::Server(server) => packets.extend(std::iter::from_fn(|| server.poll_packet())),
                Mode::Offline(_) => {}
            }
            Ok(VarArray::from_iter(packets.into_iter().map(|(to, packet)| {
                list([(to.0 as i64).to_variant(), PackedByteArray::from(packet).to_variant()])
            })))
        })
    }

    /// What a client needs next: `restore`, `replay`, `input` or `step`. It is empty once it has caught up.
    #[func]
    fn poll_request(&self, now: f64) -> StringName {
        self.with(|game| {
            if game.request == Some(Request::Input) {
                game.submit_pending();
            }
            let (Mode::Client(client, link), now) = (&mut game.mode, duration(now)) else {
                return Ok(StringName::default());
            };
            while let Some(packet) = link.down.receive(now) {
                client.handle_packet(&packet, now);
            }
            game.request = client.poll_request(now);
            Ok(StringName::from(match game.request {
                Some(Request::Restore) => "restore",
                Some(Request::Replay) => "replay",
                Some(Request::Input) => "input",
                Some(Request::Step) => "step",
                None => "",
            }))
        })
    }

    /// A client's `state`, which is `connecting`, `playing` or `ended`, with the `reason` for that.
    #[func]
    fn get_connection(&self) -> VarDictionary {
        self.with(|game| {
            let (state, reason) = match game.mode.client().map(Client::connection) {
                Some(Connection::Ended(reason)) => ("ended", reason.to_string()),
                Some(Connection::Playing) => ("playing", String::new()),
                _ => ("connecting", String::new()),
            };
            Ok(record([("state", state.to_variant()), ("reason", reason.as_str().to_variant())]))
        })
    }

    /// A server's next join or departure, or nothing. A departure has a `reason`.
    #[func]
    fn poll_peer(&self) -> VarDictionary {
        self.with(|game| {
            Ok(match game.mode.server()?.poll_event() {
                Some(ServerEvent::Joined { client, .. }) => {
                    record([("peer", (client.0 as i64).to_variant())])
                }
                Some(ServerEvent::Left { client, reason, actors, .. }) => {
                    use Disconnect::{Flooding, Kicked, Malformed, Oversized};
                    record([
                        ("peer", (client.0 as i64).to_variant()),
                        ("reason", reason.to_string().as_str().to_variant()),
                        (
                            "is_expelled",
                            matches!(reason, Kicked | Flooding | Malformed | Oversized)
                                .to_variant(),
                        ),
                        (
                            "actors",
                            PackedInt64Array::from_iter(actors.into_iter().map(bits_of))
                                .to_variant(),
                        ),
                    ])
                }
                _ => VarDictionary::new(),
            })
        })
    }

    /// Gives an actor to a client, or with a peer below 2 takes it back.
    #[func]
    fn set_controller(&self, id: i64, peer: i64) -> bool {
        self.with(|game| {
            let (id, client) = (game.actor(id)?.id(), (peer > 1).then_some(ClientId(peer as u64)));
            match &mut game.mode {
                Mode::Client(..) => return Err(Error::NotAuthority),
                Mode::Offline(_) if client.is_none() => {}
                mode => mode.server()?.set_controller(id, client)?,
            }
            Ok(true)
        })
    }

    /// On a server, the peer that controls an actor, or 0.
    #[func]
    fn get_controller(&self, id: i64) -> i64 {
        self.with(|game| {
            let id = game.actor(id)?.id();
            Ok(game.mode.controller(id).map_or(0, |it| it.0 as i64))
        })
    }

    /// Whether this is a client that controls the actor.
    #[func]
    fn controls(&self, id: i64) -> bool {
        self.read(id, |actor, game| {
            Ok(game.mode.client().is_some_and(|it| it.controls(actor.id())))
        })
    }

    /// See `ProwessActor.always_relevant`.
    #[func]
    fn set_always_relevant(&self, id: i64, is_always: bool) {
        self.with(|game| {
            let id = game.actor(id)?.id();
            Ok(game.mode.server()?.set_always_relevant(id, is_always)?)
        })
    }

    /// See `ProwessWorld.get_stats`.
    #[func]
    fn get_stats(&self) -> VarDictionary {
        self.with(|game| {
            let stats = game.mode.client().map(Client::stats).unwrap_or_default();
            Ok(record([
                ("round_trip", stats.round_trip.as_secs_f64().to_variant()),
                ("corrections", (stats.corrections as i64).to_variant()),
                ("replayed_ticks", (stats.replayed_ticks as i64).to_variant()),
            ]))
        })
    }
}
