//! The authority: it runs the world, takes its clients' input, and tells them what they may see.

mod budget;
mod changes;
mod checkpoint;
mod cohort;
mod connection;
mod control;
mod event_queue;
#[cfg(test)]
mod forged_tests;
mod fragments;
mod inbox;
mod index;
mod input_loss;
mod interest;
mod options;
mod patch_cache;
mod priority;
mod rates;
mod receive;
mod reload;
mod sent_views;
mod sightings;
mod tick;
mod view_lag;
mod views;

use std::collections::{BTreeMap, VecDeque};
use std::hash::{BuildHasher, RandomState};
use std::time::Duration;

use cohort::Cohort;
use connection::{Connection, Scratch};
use control::Control;
use index::Index;
pub use options::{Peer, ReplicationMode, ServerOptions};
use prowess::{ActorId, Events, Role, Time, World};
use rates::Rates;
use views::Views;

use crate::changed::ChangedActors;
use crate::protocol::{self, CommandFeeder};
use crate::rewind::Screens;
use crate::{BytesByKind, ClientId, Disconnect};

/// A client joined or left.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ServerEvent {
    /// The client has the same content, and is now being sent the world.
    #[non_exhaustive]
    Joined {
        /// The client.
        client: ClientId,
    },
    /// The client is gone, whether or not it had joined.
    #[non_exhaustive]
    Left {
        /// The client.
        client: ClientId,
        /// Why.
        reason: Disconnect,
        /// The actors that it controlled. They are now the server's, with their
        /// [input ended](prowess::ActorMut::clear_input), to despawn or to keep for its return.
        actors: Vec<ActorId>,
    },
}

/// Why an actor could not be handed over.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ControlError {
    /// The actor was despawned, or belongs to another world.
    #[error("there is no actor {0}")]
    NoSuchActor(ActorId),
    /// The client is not connected.
    #[error("{0} is not connected")]
    NoSuchClient(ClientId),
}

/// What a server has measured of one client.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct PeerStats {
    /// The smoothed time from sending state to its acknowledgement.
    pub round_trip: Duration,
    /// Frames of state that were sent.
    pub frames: u64,
    /// Packets that were sent.
    pub packets_sent: u64,
    /// The bytes of those packets, without the transport's headers.
    pub bytes_sent: u64,
    /// The bytes of the packets that were received, without the transport's headers.
    pub bytes_received: u64,
    /// Inputs that missed their tick, and ran on a later one.
    pub late_inputs: u64,
    /// What `bytes_sent` were for.
    pub sent: BytesByKind,
    /// What `bytes_received` were for.
    pub received: BytesByKind,
    /// Packets that were received.
    pub packets_received: u64,
    /// The kilobits a second that it may be sent now. That is less than the
    /// [budget](ServerOptions::with_budget) while its link is congested.
    pub budget_kbit: f64,
}

/// Runs a [`World`] for any number of clients. It does no I/O, and its ticks are its only clock.
///
/// Once a tick:
///
/// 1. Tell it what the transport saw: [`connect`](Self::connect), [`handle_packet`](Self::handle_packet)
///    and [`disconnect`](Self::disconnect).
/// 2. Handle [`poll_event`](Self::poll_event), giving new clients their actors.
/// 3. [`step`](Self::step).
/// 4. Handle [`events`](Self::events), then [clear](Self::clear_events) them.
/// 5. Send what [`poll_packet`](Self::poll_packet) gives, unreliably and in any order.
///
/// On a listen server, the host plays by commanding its actors through [`world_mut`](Self::world_mut).
pub struct Server {
    world: World,
    /// The seed that it gave a world that had none.
    drawn_seed: Option<u64>,
    options: ServerOptions,
    rates: Rates,
    clients: BTreeMap<ClientId, Connection>,
    control: Control,
    views: Views,
    feeder: CommandFeeder,
    is_in_step: bool,
    /// The events for the game.
    events: Events,
    cohorts: Vec<Cohort>,
    index: Index,
    /// The despawned actors that still have slots.
    retired: Vec<ActorId>,
    scratch: Scratch,
    changed: Vec<ActorId>,
    /// The changed actors that the game took from the world, which the index has yet to follow.
    unsent_changes: Vec<ActorId>,
    /// The actors that may look different to a client other than their own.
    shown_changes: Vec<ActorId>,
    changed_for_game: ChangedActors,
    connection_events: VecDeque<ServerEvent>,
    outbox: Outbox,
}

/// Packets that the game has yet to send.
#[derive(Default)]
struct Outbox(VecDeque<(ClientId, Vec<u8>)>);

impl Outbox {
    /// A game that stops polling loses the oldest packets, as a full network would.
    const CAPACITY: usize = 1 << 16;

    fn push(&mut self, client: ClientId, stats: &mut PeerStats, packet: Vec<u8>) {
        stats.packets_sent += 1;
        stats.bytes_sent += packet.len() as u64;
        if self.0.len() >= Self::CAPACITY {
            self.0.pop_front();
        }
        self.0.push_back((client, packet));
    }
}

impl Server {
    /// A server with no clients yet.
    ///
    /// A world that was given no seed, and loaded none but the default, gets a secret one, so that
    /// clients cannot predict its rolls. On `wasm32-unknown-unknown`, which has no source of
    /// randomness, that seed can be guessed: give the world one from the host.
    pub fn new(mut world: World, options: ServerOptions) -> Self {
        // The standard library keys this hasher from the system's randomness.
        let drawn_seed = world.options().seed().is_none().then(|| RandomState::new().hash_one(()));
        drawn_seed.into_iter().for_each(|seed| world.set_seed(seed));
        Screens::attach(&mut world, options.rewinds_places);
        let rates = Rates::new(world.options().tick_rate(), options.frames_per_second);
        Self {
            rates,
            cohorts: rates.cadences().map(Cohort::new).collect(),
            index: Index::new(options.interest_range()),
            unsent_changes: Vec::new(),
            shown_changes: world.view().actors_and_world().map(|actor| actor.id()).collect(),
            control: Control::new(options.mode),
            world,
            drawn_seed,
            options,
            clients: BTreeMap::new(),
            views: Views::default(),
            feeder: CommandFeeder::default(),
            is_in_step: false,
            events: Events::default(),
            retired: Vec::new(),
            scratch: Scratch::default(),
            changed: Vec::new(),
            changed_for_game: ChangedActors::default(),
            connection_events: VecDeque::new(),
            outbox: Outbox::default(),
        }
    }

    /// Puts the default seed back in place of the secret one, unless the game has replaced that.
    pub(crate) fn make_reproducible(&mut self) {
        if self.drawn_seed.take() == self.world.options().seed() {
            self.world.set_seed(0);
        }
    }

    /// The world.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The world, to command. Leave stepping, restoring, its events and its list of changed actors
    /// to the server.
    pub fn world_mut(&mut self) -> &mut World {
        &mut self.world
    }

    /// All that happened up to the last step, since [`clear_events`](Self::clear_events).
    pub fn events(&self) -> &Events {
        &self.events
    }

    /// Clears the events. Nothing else does, so call it once they are handled.
    pub fn clear_events(&mut self) {
        self.events.clear();
    }

    /// Like [`World::take_changed`], which must not be called on a server's world.
    pub fn take_changed(&mut self, changed: &mut Vec<ActorId>) {
        self.world.take_changed_and_shown(changed, &mut self.shown_changes);
        self.unsent_changes.extend_from_slice(changed);
        self.changed_for_game.record(changed);
        self.changed_for_game.take(&self.world, changed);
    }

    /// The next join or departure of a client.
    pub fn poll_event(&mut self) -> Option<ServerEvent> {
        self.connection_events.pop_front()
    }

    /// The next packet to send, and to whom. It may be the disconnect packet for a client that has
    /// just left.
    pub fn poll_packet(&mut self) -> Option<(ClientId, Vec<u8>)> {
        self.outbox.0.pop_front()
    }

    /// The clients that have joined.
    pub fn clients(&self) -> impl Iterator<Item = ClientId> {
        self.clients.iter().filter(|(_, client)| client.has_joined).map(|(&id, _)| id)
    }

    /// The actors that a client is shown, in no particular order. Another library that replicates the
    /// same things can follow it.
    pub fn shown_to(&self, client: ClientId) -> impl Iterator<Item = ActorId> {
        let shown = self.clients.get(&client).into_iter().flat_map(|it| it.sent_views.shown());
        shown.filter_map(|slot| Screens::sent(&self.world)?.slots.actor(slot))
    }

    /// Whether a place is within a client's [range](ServerOptions::with_interest_range), for what a game
    /// sends itself. It is false until the client has been sent state.
    pub fn is_in_range(&self, client: ClientId, place: prowess::Vec3) -> bool {
        let range = self.options.interest_range();
        self.clients.get(&client).is_some_and(|it| it.interest.reaches(place, range))
    }

    /// Whether a client is due to be [shown](Self::shown_to) an actor, with no need to ask
    /// [relevance](ServerOptions::with_relevance) or [perception](ServerOptions::with_perception).
    pub fn is_due_to(&self, client: ClientId, actor: ActorId) -> bool {
        let Ok(actor) = self.world.actor(actor) else { return false };
        let is_friend =
            actor.team().is_some() && actor.team() == self.control.team_of(client, &self.world);
        let is_near = actor.position().is_none_or(|place| self.is_in_range(client, place));
        let is_always_relevant = self.control.is_always_relevant(actor, &self.options);
        let is_beacon = is_always_relevant && actor.avatar().is_none_or(|it| it == actor.id());
        let is_seen = is_near || is_always_relevant;
        self.controller(actor.id()) == Some(client)
            || self.options.relevance.is_none()
                && (is_friend || is_beacon || is_seen && self.options.perception.is_none())
    }

    /// What has been measured of a client.
    pub fn stats(&self, client: ClientId) -> Option<PeerStats> {
        let client = self.clients.get(&client)?;
        let (late_inputs, budget_kbit) = (client.inbox.late, client.budget.kbit(self.rates));
        let mut stats = PeerStats { late_inputs, budget_kbit, ..client.stats };
        stats.sent.overhead += stats.bytes_sent.saturating_sub(stats.sent.total());
        stats.received.overhead += stats.bytes_received.saturating_sub(stats.received.total());
        Some(stats)
    }

    /// Says that the transport has a new connection. One that had the same id counts as having left.
    pub fn connect(&mut self, client: ClientId) {
        self.remove(client, Disconnect::Left);
        // A disconnect packet for the old connection would end the new one.
        self.outbox.0.retain(|(to, _)| *to != client);
        if let Some(cohort) = self.cohorts.iter_mut().min_by_key(|cohort| cohort.clients) {
            cohort.clients += 1;
            let connection =
                Connection::new(self.world.tick(), cohort.cadence, self.options.kbit, self.rates);
            self.clients.insert(client, connection);
        }
    }

    /// Ends a connection, and tells the client why.
    pub fn disconnect(&mut self, client: ClientId, reason: Disconnect) {
        if self.remove(client, reason) {
            // A disconnect packet is not acknowledged, so it is sent a few times.
            for _ in 0..3 {
                self.outbox.push(
                    client,
                    &mut PeerStats::default(),
                    protocol::Control::Disconnect(reason).encode(),
                );
            }
        }
    }

    /// Gives an actor to a client, which then sends its input and predicts it, or takes it back.
    ///
    /// A client may control several actors, and also predicts their avatars. A change of controller
    /// [clears the input](prowess::ActorMut::clear_input). An actor that is taken from a client also
    /// loses the targets that it chose, and what it has summoned so far becomes the server's.
    pub fn set_controller(
        &mut self,
        actor: ActorId,
        client: impl Into<Option<ClientId>>,
    ) -> Result<(), ControlError> {
        let client = client.into();
        self.world.actor(actor).or(Err(ControlError::NoSuchActor(actor)))?;
        if let Some(client) = client.filter(|client| !self.clients.contains_key(client)) {
            return Err(ControlError::NoSuchClient(client));
        }
        if self.control.client_of(actor).is_some_and(|old| Some(old) != client) {
            self.release_control(actor);
            let _may_be_gone = self.world.actor_mut(actor).and_then(|mut actor| {
                actor.submit(prowess::Input::Choose(None))?;
                actor.flush_input()
            });
        } else if client.is_some_and(|client| !self.control.view_flags(client, actor).controls) {
            let _is_there = self.world.actor_mut(actor).and_then(|mut actor| actor.clear_input());
        }
        // Releasing its buttons may have despawned it.
        if let Some(client) = client.filter(|_| self.world.set_role(actor, Role::Remote).is_ok()) {
            self.control.assign(actor, client, true);
            self.control.assign_avatar(actor, &mut self.world);
        }
        Ok(())
    }

    /// The client that controls an actor, or that predicts it as a summon.
    pub fn controller(&self, actor: ActorId) -> Option<ClientId> {
        self.control.client_of(actor)
    }

    /// Chooses who is sent an actor's effects.
    pub fn set_mode(&mut self, actor: ActorId, mode: ReplicationMode) -> Result<(), ControlError> {
        self.world.actor(actor).or(Err(ControlError::NoSuchActor(actor)))?;
        self.control.set_mode(actor, mode);
        Ok(())
    }

    /// With `true`, every client is sent the actor however far away it is, as for a boss or a flag.
    pub fn set_always_relevant(
        &mut self,
        actor: ActorId,
        is_always: bool,
    ) -> Result<(), ControlError> {
        self.world.actor(actor).or(Err(ControlError::NoSuchActor(actor)))?;
        match is_always {
            true => self.control.always_relevant.insert(actor),
            false => self.control.always_relevant.remove(&actor),
        };
        self.control.reassigned.push(actor);
        Ok(())
    }

    fn remove(&mut self, client: ClientId, reason: Disconnect) -> bool {
        let Some(connection) = self.clients.remove(&client) else { return false };
        for cohort in &mut self.cohorts {
            cohort.clients -= usize::from(cohort.cadence.phase == connection.cadence.phase);
            if cohort.clients == 0 {
                cohort.clear();
            }
        }
        Screens::edit(&mut self.world, |screens| {
            screens.view_ticks.remove(&client);
            screens.sent.forget(client);
        });
        let assigned = self.control.actors_of(client).to_vec();
        let mut actors = assigned.clone();
        actors.retain(|&actor| self.control.view_flags(client, actor).controls);
        assigned.into_iter().for_each(|actor| self.release_control(actor));
        actors.retain(|&actor| self.world.actor(actor).is_ok());
        self.connection_events.push_back(ServerEvent::Left { client, reason, actors });
        true
    }

    fn release_control(&mut self, actor: ActorId) {
        self.control.release_dependents(actor, &mut self.world);
        self.control.unassign(actor);
        let _may_be_gone = self.world.actor_mut(actor).and_then(|mut actor| {
            actor.clear_input()?;
            actor.cancel_input_waits(Time::ZERO)
        });
        _ = self.world.set_role(actor, Role::Local);
    }
}

impl std::fmt::Debug for Server {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut fields = f.debug_struct("Server");
        fields
            .field("world", &self.world)
            .field("clients", &self.clients.keys())
            .finish_non_exhaustive()
    }
}
