//! The client: it sends input, predicts its own actors and shows the rest.

mod clock;
mod commands;
mod frames;
mod host;
mod options;
mod predict;
mod reassembly;
mod received_views;
mod state;
mod transport;
mod updates;

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

pub use host::Request;
pub use options::ClientOptions;
use prowess::host::Tolerance;
use prowess::replication::{Ledger, Notification};
use prowess::{ActorId, Content, Events, GameState, Input, Sim, Time, World};
use state::{ClientOutput, ConnectedState};

use crate::Disconnect;
use crate::changed::ChangedActors;
use crate::history::{Interpolate, Sample};
use crate::protocol::{Command, Epoch, MAX_PACKET, size_of};
use crate::rewind::Screens;

/// The state of a [`Client`]'s connection.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Connection {
    /// It has no world yet.
    Connecting,
    /// It has its own actors and the nearest others, and runs ticks. The rest follow.
    Playing,
    /// The connection has ended. To reconnect, make a new client.
    Ended(Disconnect),
}

/// A client's round trip and prediction statistics.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ClientStats {
    /// The round trip, as the server has measured it.
    pub round_trip: Duration,
    /// How often the server's state for its own actors differed from what it had predicted.
    pub corrections: u64,
    /// Those, by what led to them.
    pub correction_causes: CorrectionCauses,
    /// Ticks that it resimulated.
    pub replayed_ticks: u64,
}

/// How many corrections had each cause.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct CorrectionCauses {
    /// Something happened to its actors that it could not foresee, such as another's hit.
    pub others: u64,
    /// Its input reached the server after its tick.
    pub late_input: u64,
    /// The server changed its actors with no event that it may see, or a rule read something that it
    /// is not sent.
    pub unexplained: u64,
}

/// Why input was not accepted.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum SubmitError {
    /// The client is not playing, or the server has not given it this actor.
    #[error("this client does not control actor {0}")]
    NotControlled(ActorId),
    /// The server has not run the earlier input yet. Trying again later may succeed.
    #[error("too much input is waiting for the server")]
    Backlog,
    /// It would not fit in a packet.
    #[error("the input is too large")]
    TooLarge,
    /// It names something from other content, or holds a number that is not finite.
    #[error(transparent)]
    Invalid(#[from] prowess::Error),
}

/// One player's side of a game. It does no I/O, and reads no clock: `now` is the time since any
/// fixed moment that the game likes.
///
/// Once a frame:
///
/// 1. Give it each packet that came, with [`handle_packet`](Self::handle_packet).
/// 2. [`submit`](Self::submit) the player's input.
/// 3. [`advance`](Self::advance) it.
/// 4. Send what [`poll_packet`](Self::poll_packet) gives, unreliably and in any order.
/// 5. Handle [`events`](Self::events) and [clear](Self::clear_events) them, then draw the [`world`](Self::world).
pub struct Client {
    options: ClientOptions,
    tolerance: Option<Tolerance>,
    output: ClientOutput,
    connected: Option<ConnectedState>,
    /// The epoch that it is in, or is connecting to.
    server_epoch: Epoch,
    ended: Option<Disconnect>,
    /// The first `now` that it was given. Its other times count from that.
    epoch: Option<Duration>,
    now: Duration,
    last_received: Duration,
    /// The last packet said that the server is paused.
    is_held: bool,
    last_sent: Option<Duration>,
    outbox: VecDeque<Vec<u8>>,
}

impl Client {
    /// A client that starts to connect with its first packet.
    pub fn new(content: Arc<Content>, options: ClientOptions) -> Self {
        let (ledger, stats) = (Ledger::new(), ClientStats::default());
        Self {
            options,
            output: ClientOutput {
                world: World::new(content),
                ledger,
                stats,
                changed_for_game: ChangedActors::default(),
            },
            tolerance: None,
            connected: None,
            server_epoch: Epoch::default(),
            ended: None,
            epoch: None,
            now: Duration::ZERO,
            last_received: Duration::ZERO,
            is_held: false,
            last_sent: None,
            outbox: VecDeque::new(),
        }
    }

    /// The state of its connection.
    pub fn connection(&self) -> Connection {
        match (self.ended, self.playing()) {
            (Some(reason), _) => Connection::Ended(reason),
            (None, Some(_)) => Connection::Playing,
            (None, None) => Connection::Connecting,
        }
    }

    /// The world: its own actors as predicted for [`World::tick`], and the others as of
    /// [`server_tick`](Self::server_tick).
    pub fn world(&self) -> &World {
        &self.output.world
    }

    /// The tick of the newest state from the server.
    pub fn server_tick(&self) -> u64 {
        self.playing().map_or(0, ConnectedState::server_tick)
    }

    /// The actors that the server has given this client, sorted. It looks at every actor.
    pub fn controlled(&self) -> impl Iterator<Item = ActorId> {
        let received_views = self.playing().map(|connected| &connected.received_views).into_iter();
        received_views.flat_map(|received_views| {
            received_views.actors().filter(|&actor| received_views.view_flags(actor).controls)
        })
    }

    /// Whether the server has given this client the actor.
    pub fn controls(&self, actor: ActorId) -> bool {
        self.playing().is_some_and(|connected| connected.received_views.view_flags(actor).controls)
    }

    /// Its round trip and prediction statistics.
    pub fn stats(&self) -> ClientStats {
        self.output.stats
    }

    /// Each event once, whether it was predicted or came from the server, since
    /// [`clear_events`](Self::clear_events). Handle them as those of an offline world.
    pub fn events(&self) -> &Events {
        self.output.ledger.events()
    }

    /// Which events were predicted, confirmed or cancelled, since [`clear_events`](Self::clear_events).
    pub fn notifications(&self) -> &[Notification] {
        self.output.ledger.notifications()
    }

    /// Clears the events and notifications. Nothing else does, so call it once they are handled.
    pub fn clear_events(&mut self) {
        self.output.ledger.clear();
    }

    /// Like [`World::take_changed`]. It includes corrections, which report no events, and
    /// during a [`Request`] all that has led up to that.
    pub fn take_changed(&mut self, changed: &mut Vec<ActorId>) {
        if let Some(connected) = self.connected.as_mut().filter(|it| it.request.is_some()) {
            connected.collect_changed_actors(&mut self.output.world);
            self.output.changed_for_game.record(&connected.changed);
        }
        self.output.changed_for_game.take(&self.output.world, changed);
    }

    /// Queues input for the next tick, here and on the server. It runs there exactly once.
    pub fn submit(&mut self, actor: ActorId, input: Input) -> Result<(), SubmitError> {
        let connected = self.connected.as_mut().filter(|connected| {
            connected.has_world && connected.received_views.view_flags(actor).controls
        });
        let connected = connected.ok_or(SubmitError::NotControlled(actor))?;
        input.validate(self.output.world.content())?;
        if size_of(&input) > MAX_PACKET / 2 {
            return Err(SubmitError::TooLarge);
        }
        if connected.commands.is_full() {
            return Err(SubmitError::Backlog);
        }
        let world = &self.output.world;
        let reached =
            connected.replay.as_ref().map_or(0, |replay| replay.ticks.1).max(world.tick());
        connected.commands.push(world.content(), Command { tick: reached + 1, actor, input });
        Ok(())
    }

    /// Like [`submit`](Self::submit), for [registered input](prowess::Registry::input).
    pub fn submit_typed<T: GameState>(
        &mut self,
        actor: ActorId,
        value: &T,
    ) -> Result<(), SubmitError> {
        self.submit(actor, Input::typed(self.output.world.content(), value)?)
    }

    /// Catches up with `now`: [`update`](Self::update), then every tick that is due.
    pub fn advance(&mut self, now: Duration) {
        self.update(now);
        while self.step_with(|_| ()).is_some() {}
    }

    /// Advances the clock, and reconciles the prediction with the packets that have arrived. It
    /// runs no new tick, so that a game can give each its own input with
    /// [`step_with`](Self::step_with).
    pub fn update(&mut self, now: Duration) {
        self.advance_clock(now);
        while self.poll_correction().is_some() {}
    }

    /// Whether the clock has reached the next tick.
    pub fn is_tick_due(&self) -> bool {
        self.playing().is_some_and(|connected| {
            let limit = connected.server_tick() as f64
                + connected.clock.ticks_in(self.options.prediction_limit).ceil();
            !connected.needs_reconcile
                && connected.replay.is_none()
                && (self.output.world.tick() + 1) as f64 <= connected.clock.tick().min(limit)
        })
    }

    /// Runs one tick if one is due, calling `inspect` as [`World::step_with`] does.
    ///
    /// A replay does not call it again, and the server never does, so it should change nothing.
    pub fn step_with<T>(&mut self, inspect: impl FnOnce(&mut Sim<'_>) -> T) -> Option<T> {
        self.finish_request();
        let is_due = self.is_tick_due();
        let connected = self.connected.as_mut().filter(|_| is_due)?;
        connected.record_view_tick(self.output.world.tick() + 1);
        let result = connected.begin_tick(&mut self.output, inspect);
        connected.end_tick(&mut self.output);
        connected.publish(&mut self.output);
        Some(result)
    }

    /// How far the clock is past the last tick, from 0 to 1, for drawing its own actors smoothly.
    pub fn tick_fraction(&self) -> f32 {
        let ahead = self
            .playing()
            .map(|connected| connected.clock.tick() - self.output.world.tick() as f64);
        ahead.unwrap_or_default().clamp(0.0, 1.0) as f32
    }

    /// The server's time that other actors are being shown at. It never goes back.
    pub fn view_time(&self) -> Time {
        let (tick, options) = (self.view_tick(), self.output.world.options());
        let [before, after] = [tick as u64, tick.ceil() as u64].map(|tick| options.time_of(tick));
        before + Time::from_seconds((after - before).seconds() * tick.fract())
    }

    /// The states of another client's actor on either side of [`view_time`](Self::view_time).
    pub fn sample(&self, actor: ActorId) -> Option<Sample<'_>> {
        let history = &self.output.world.view().attached::<Screens>()?.own.history;
        history.span(actor, self.view_tick())?.sample()
    }

    /// An actor's registered state, for drawing: as predicted for the client's own, and blended at
    /// [`view_time`](Self::view_time) for the others.
    pub fn interpolated<T: GameState + Interpolate>(&self, actor: ActorId) -> Option<T> {
        match self.sample(actor) {
            Some(sample) => sample.blend(|state| state.get().cloned()),
            None => self.output.world.actor(actor).ok()?.get().cloned(),
        }
    }

    fn view_tick(&self) -> f64 {
        self.playing().map_or(0.0, |connected| connected.clock.view_tick())
    }

    fn playing(&self) -> Option<&ConnectedState> {
        self.connected.as_ref().filter(|connected| connected.has_world)
    }
}

impl std::fmt::Debug for Client {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut fields = f.debug_struct("Client");
        fields
            .field("connection", &self.connection())
            .field("world", self.world())
            .finish_non_exhaustive()
    }
}
