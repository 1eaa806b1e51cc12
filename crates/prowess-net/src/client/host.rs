//! Predicting state that lives outside the world, such as an engine's character body.

use std::any::Any;
use std::sync::Arc;
use std::time::Duration;

use prowess::host::{HostTypes, Tolerance};
use prowess::{ActorId, ActorMut, Error, Space};

use super::Client;
use super::clock::Clock;
use crate::Disconnect;

/// What a [`Client`] needs its host to do before the next [`poll_request`](Client::poll_request).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(clippy::exhaustive_enums, reason = "a host that skipped a new one would mispredict")]
pub enum Request {
    /// Its own actors have gone back to the server's state. Restore the host's from theirs.
    Restore,
    /// Like [`Step`](Self::Step), for a tick that has run before. Play no sounds, and submit no input.
    Replay,
    /// A new tick is about to run. Submit its input.
    Input,
    /// The rules have run a new tick. Step the host's state once, and save it in the client's own
    /// actors with [`Client::actor_mut`].
    Step,
}

/// # A host's state
impl Client {
    /// Like [`advance`](Self::advance), for a game with [state of its own](prowess::host) to predict.
    /// Call it with the same `now` until it gives `None`.
    pub fn poll_request(&mut self, now: Duration) -> Option<Request> {
        self.advance_clock(now);
        let was_asked = self.request() == Some(Request::Input);
        if let Some(request) = self.poll_correction() {
            return Some(request);
        }
        let is_due = self.is_tick_due();
        let connected = self.connected.as_mut().filter(|_| is_due)?;
        if was_asked {
            connected.record_view_tick(self.output.world.tick() + 1);
            connected.begin_tick(&mut self.output, |_| ());
        }
        connected.request = Some(if was_asked { Request::Step } else { Request::Input });
        connected.request
    }

    /// One of its own actors, during a [`Request::Step`] or [`Request::Replay`]. The server must do the
    /// same to it between [`Server::begin_step`](crate::Server::begin_step) and `end_step`.
    pub fn actor_mut(&mut self, actor: ActorId) -> Result<ActorMut<'_>, Error> {
        let is_own = self.output.world.actor(actor)?.role() == prowess::Role::Predicted;
        if !is_own || !matches!(self.request(), Some(Request::Step | Request::Replay)) {
            return Err(Error::Replica(actor));
        }
        self.output.world.set_predictor(Some(actor));
        self.output.world.actor_mut(actor)
    }

    /// Like [`World::set_host_types`](prowess::World::set_host_types). Call it before the first packet
    /// is sent, since a server refuses a client that has other types.
    pub fn set_host_types(&mut self, types: HostTypes) {
        self.output.world.set_host_types(types);
    }

    /// Sets how far the host's state may be from the server's without a correction.
    pub fn set_tolerance(&mut self, tolerance: Tolerance) {
        self.tolerance = Some(tolerance);
    }

    /// Like [`World::set_space`](prowess::World::set_space), so that its rules reach the host's physics.
    pub fn set_space(&mut self, space: Arc<dyn Space>) {
        self.output.world.set_space(space);
    }

    /// Like [`World::attach`](prowess::World::attach).
    pub fn attach<T: Any + Clone + Send + Sync>(&mut self, value: T) {
        self.output.world.attach(value);
    }

    fn request(&self) -> Option<Request> {
        self.connected.as_ref()?.request
    }

    pub(super) fn advance_clock(&mut self, now: Duration) {
        self.set_time(now);
        if self.now > self.last_received.saturating_add(self.options.timeout) {
            self.end(Disconnect::TimedOut);
        }
        let pass = if self.is_held { Clock::stand_still } else { Clock::advance };
        self.connected.iter_mut().for_each(|connected| pass(&mut connected.clock, self.now));
    }

    /// Ends the tick and the replay that a host has left unfinished.
    pub(super) fn finish_request(&mut self) {
        while self.request().is_some() {
            self.poll_correction();
        }
    }

    /// Ends the request in hand, and gives the next that is part of a correction.
    pub(super) fn poll_correction(&mut self) -> Option<Request> {
        self.go_on_correcting().map_err(|reason| self.end(reason)).ok()?
    }

    fn go_on_correcting(&mut self) -> Result<Option<Request>, Disconnect> {
        let Self { connected: Some(connected), output, tolerance, .. } = self else {
            return Ok(None);
        };
        if let Some(Request::Step | Request::Replay) = connected.request.take() {
            connected.end_tick(output);
        }
        if let Some(done) = connected.replay.take_if(|replay| output.world.tick() >= replay.ticks.1)
        {
            connected.end_replay(output, &done)?;
        }
        if connected.replay.is_some() {
            connected.begin_tick(output, |_| ());
            output.stats.replayed_ticks += 1;
            connected.request = Some(Request::Replay);
        } else if connected.needs_reconcile {
            connected.reconcile(output, tolerance.as_ref())?;
            connected.request = connected.replay.is_some().then_some(Request::Restore);
        }
        if connected.request.is_none() {
            connected.publish(output);
        }
        Ok(connected.request)
    }
}
