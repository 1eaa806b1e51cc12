//! A server and its one client in the same app, joined by a simulated link.

use std::time::Duration;

use prowess::{ActorId, EventKind, Events, FaultLimiter, Role};
use prowess_net::{Client, ClientOptions, Conditions, Link, Server};

use super::Simulation;
use crate::batch::log_faults;

pub(super) struct Loopback {
    pub(super) server: Server,
    pub(super) client: Client,
    /// The despawn events of actors that never reached the client. The game may have given them
    /// entities.
    pub(super) unseen: Events,
    /// The game's systems see the server's world meanwhile.
    pub(super) is_in_server_tick: bool,
    faults: FaultLimiter,
    up: Link,
    down: Link,
}

impl Loopback {
    pub(super) fn new(mut server: Server, options: ClientOptions, conditions: Conditions) -> Self {
        server.connect(Simulation::LOCAL_CLIENT);
        let client = Client::new(server.world().content().clone(), options);
        let (up, down) = (Link::new(conditions, 0), Link::new(conditions, 1));
        Self {
            server,
            client,
            unseen: Events::default(),
            is_in_server_tick: false,
            faults: FaultLimiter::default(),
            up,
            down,
        }
    }

    /// Whether the client controls the actor, or is about to be told that it does.
    pub(super) fn is_client_controlled(&self, actor: ActorId) -> bool {
        // The server also names it for the summons and avatars that it predicts.
        let is_predicted =
            self.client.world().actor(actor).is_ok_and(|it| it.role() == Role::Predicted);
        self.server.controller(actor) == Some(Simulation::LOCAL_CLIENT)
            && (self.client.controls(actor) || !is_predicted)
    }

    pub(super) fn begin_server_step(&mut self, now: Duration) {
        while let Some(packet) = self.up.receive(now) {
            self.server.handle_packet(Simulation::LOCAL_CLIENT, &packet);
        }
        self.server.begin_step();
        self.is_in_server_tick = true;
    }

    pub(super) fn end_server_step(&mut self, now: Duration) {
        let Self { server, client, unseen, is_in_server_tick, faults, down, .. } = self;
        server.end_step();
        *is_in_server_tick = false;
        let events = server.events();
        log_faults(events, server.world().content(), faults);
        let despawned = events.iter().filter(|event| event.kind == EventKind::Despawned);
        for event in despawned.filter(|event| client.world().actor(event.actor).is_err()) {
            unseen.push_from(events, event);
        }
        server.clear_events();
        while let Some((to, packet)) = server.poll_packet() {
            if to == Simulation::LOCAL_CLIENT {
                down.send(&packet, now);
            }
        }
    }

    pub(super) fn receive(&mut self, now: Duration) {
        while let Some(packet) = self.down.receive(now) {
            self.client.handle_packet(&packet, now);
        }
    }

    pub(super) fn send(&mut self, now: Duration) {
        while let Some(packet) = self.client.poll_packet() {
            self.up.send(&packet, now);
        }
    }
}
