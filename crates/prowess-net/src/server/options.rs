use std::sync::Arc;
use std::time::Duration;

use prowess::{ActorId, ActorRef, Target};

use crate::ClientId;

/// Who is sent an actor's lasting effects. Its tags, cues and attributes reach everyone regardless.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ReplicationMode {
    /// Every client.
    #[default]
    Full,
    /// Its own client.
    Mixed,
    /// No client. Its own client then cannot predict it, and only sends its input.
    Minimal,
}

/// A client, as the game's hooks see it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Peer<'a> {
    /// The client.
    pub id: ClientId,
    /// The actors that it controls or predicts, sorted.
    pub actors: &'a [ActorId],
    /// Its smoothed round trip.
    pub round_trip: Duration,
    /// How long its input waits for its tick, up to 0.25 s. It predicts this much further ahead.
    pub input_buffer: Duration,
}

type Relevance = dyn Fn(Peer<'_>, ActorRef<'_>) -> bool + Send + Sync;
type TargetCheck = dyn Fn(ActorRef<'_>, &Target) -> bool + Send + Sync;

/// How a [`Server`](super::Server) treats its clients.
#[derive(Clone)]
#[must_use]
pub struct ServerOptions {
    pub(super) frames_per_second: u32,
    pub(super) mode: ReplicationMode,
    pub(super) timeout: Duration,
    pub(super) wait_limit: Duration,
    pub(super) relevance: Option<Arc<Relevance>>,
    pub(super) perception: Option<Arc<Relevance>>,
    interest_range: Option<f32>,
    pub(super) always_relevant: Vec<fn(ActorRef<'_>) -> bool>,
    pub(super) last_seen: Vec<fn(ActorRef<'_>) -> bool>,
    pub(super) kbit: u32,
    pub(super) full_rate_range: f32,
    pub(super) rewinds_places: bool,
    pub(super) target_check: Option<Arc<TargetCheck>>,
    /// History is kept for the actors that any of these picks.
    pub(super) rewind: Vec<fn(ActorRef<'_>) -> bool>,
}

impl Default for ServerOptions {
    fn default() -> Self {
        Self {
            frames_per_second: 30,
            mode: ReplicationMode::Full,
            timeout: Duration::from_secs(10),
            wait_limit: Duration::from_secs(120),
            relevance: None,
            perception: None,
            interest_range: None,
            always_relevant: Vec::new(),
            last_seen: Vec::new(),
            kbit: 256,
            full_rate_range: f32::INFINITY,
            rewinds_places: true,
            target_check: None,
            rewind: Vec::new(),
        }
    }
}

impl ServerOptions {
    /// The default options. Each method gives its default.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets about how often state is sent while it changes: 30 times a second by default, and at
    /// most 128. It is rounded to a whole number of ticks.
    pub fn with_send_rate(self, frames_per_second: u32) -> Self {
        Self { frames_per_second: frames_per_second.clamp(1, 128), ..self }
    }

    /// Sets the mode of actors that [`set_mode`](super::Server::set_mode) has not named. It is
    /// [`ReplicationMode::Full`] by default.
    pub fn with_mode(self, mode: ReplicationMode) -> Self {
        Self { mode, ..self }
    }

    /// Sets how long a client may take to acknowledge state: 10 s by default, and at most 30 s.
    /// State of many packets is allowed longer, for as long as it keeps arriving.
    pub fn with_timeout(self, timeout: Duration) -> Self {
        Self { timeout: timeout.min(Duration::from_secs(30)), ..self }
    }

    /// Sets how long an ability may wait for a connected client's input before it is cancelled:
    /// 120 s by default. See [`cancel_input_waits`](prowess::ActorMut::cancel_input_waits).
    pub fn with_wait_limit(self, wait_limit: Duration) -> Self {
        Self { wait_limit, ..self }
    }

    /// Sets the kilobits a second that a client is sent, with UDP's headers: 256 by default, and at
    /// least 24. What does not fit waits, the farthest longest. The client's own actors and its
    /// reliable events never wait. Other actors fill at most one packet each time state is sent.
    pub fn with_budget(self, kbit: u32) -> Self {
        Self { kbit: kbit.max(24), ..self }
    }

    /// Sends an actor that is farther away than this in at most every other frame, even if the budget
    /// has room. By default there is no such distance. What has no place counts as 10 m away.
    pub fn with_full_rate_range(self, full_rate_range: f32) -> Self {
        Self { full_rate_range, ..self }
    }

    /// Sets how far from its own actors a client is sent placed ones that are not of its team: 150 m
    /// by default, and at least 1 m. It may be infinite.
    pub fn with_interest_range(self, metres: f32) -> Self {
        Self { interest_range: Some(metres.max(1.0)), ..self }
    }

    pub(super) fn interest_range(&self) -> f32 {
        self.interest_range.unwrap_or(if self.relevance.is_some() { f32::INFINITY } else { 150.0 })
    }

    /// Sends every actor that holds a `T` however far away it is, as
    /// [`set_always_relevant`](super::Server::set_always_relevant) does one. Each call adds a type.
    pub fn with_always_relevant<T: prowess::GameState>(mut self) -> Self {
        self.always_relevant.push(|actor| actor.get::<T>().is_some());
        self
    }

    /// Withholds the bodies in range, other than its team's, for which `is_perceived` fails, with
    /// their owners, their summons that have no place, and all their cues. Of an owner that is always relevant, the client is then sent
    /// only its team and its registered state.
    ///
    /// A no stands for about 0.15 s, so it should look that far ahead. A yes stands for 0.5 to 1 s.
    pub fn with_perception(
        self,
        is_perceived: impl Fn(Peer<'_>, ActorRef<'_>) -> bool + Send + Sync + 'static,
    ) -> Self {
        Self { perception: Some(Arc::new(is_perceived)), ..self }
    }

    /// Lets a client keep an actor that holds a `T`, such as a pickup or a door, as it last
    /// [perceived](Self::with_perception) it. Its changes wait until it is perceived again, and so do
    /// not tell that someone is there. Each call adds a type.
    pub fn with_last_seen<T: prowess::GameState>(mut self) -> Self {
        self.last_seen.push(|actor| actor.get::<T>().is_some());
        self
    }

    /// Whether the game has rules that keep actors in range from a client.
    pub(super) fn withholds(&self) -> bool {
        self.relevance.is_some() || self.perception.is_some()
    }

    /// With `false`, the built-in searches and projectiles of a client's actors find others where
    /// they are on the server, and not where that client saw them.
    pub fn with_lag_compensation(self, rewinds_places: bool) -> Self {
        Self { rewinds_places, ..self }
    }

    /// Sends a client only the actors for which `is_relevant` holds, besides its own. It takes the
    /// place of the default [range](Self::with_interest_range), and is asked about every actor, for
    /// every client, each time state is sent. With a range as well, it is asked only about those near.
    pub fn with_relevance(
        self,
        is_relevant: impl Fn(Peer<'_>, ActorRef<'_>) -> bool + Send + Sync + 'static,
    ) -> Self {
        Self { relevance: Some(Arc::new(is_relevant)), ..self }
    }

    /// Keeps the last second of every actor that holds a `T`, for [`rewind`](crate::rewind).
    /// Each call adds a kind of state.
    pub fn with_rewind<T: prowess::GameState>(mut self) -> Self {
        self.rewind.push(|actor| actor.get::<T>().is_some());
        self
    }

    /// Validates each target that a client chooses for one of its actors, just before the tick that
    /// uses it. A request aimed at a refused target is dropped, and a refused choice leaves none.
    ///
    /// A target that is not relevant to the client is refused in any case.
    pub fn with_target_check(
        self,
        is_allowed: impl Fn(ActorRef<'_>, &Target) -> bool + Send + Sync + 'static,
    ) -> Self {
        Self { target_check: Some(Arc::new(is_allowed)), ..self }
    }
}

impl std::fmt::Debug for ServerOptions {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("ServerOptions")
            .field("frames_per_second", &self.frames_per_second)
            .field("mode", &self.mode)
            .field("timeout", &self.timeout)
            .field("wait_limit", &self.wait_limit)
            .finish_non_exhaustive()
    }
}
