//! A client's state from the server's welcome on.

use std::collections::{BTreeSet, VecDeque};
use std::time::Duration;

use prowess::replication::{Codec, Ledger};
use prowess::{ActorId, EventId, World};

use super::clock::Clock;
use super::commands::CommandLog;
use super::reassembly::Reassembly;
use super::versions::Versions;
use super::{ClientOptions, ClientStats};
use crate::protocol::{Bytes, Checkpoint, Welcome};
use crate::watch::Watch;

/// The predicted actors' views, in the order of their ids.
pub(super) type OwnViews = Vec<(ActorId, Bytes)>;

/// What was predicted for one checkpoint.
pub(super) struct Forecast {
    pub(super) checkpoint: Checkpoint,
    /// From the first run of its tick. The server may refer to these, so they never change.
    pub(super) claimed_views: OwnViews,
    pub(super) claimed_events: Vec<EventId>,
    /// From the latest run of its tick.
    pub(super) views: OwnViews,
}

/// A frame that has been applied, which a later one may differ from.
#[derive(Clone, Copy)]
pub(super) struct Received {
    pub(super) checkpoint: Checkpoint,
    pub(super) commands_run: u64,
}

/// What a game reads from a client. It outlives the connection.
pub(super) struct Shown {
    pub(super) world: World,
    pub(super) ledger: Ledger,
    pub(super) stats: ClientStats,
    pub(super) watch: Watch,
}

pub(super) struct Game {
    pub(super) interval: u64,
    pub(super) server_rewinds: bool,
    pub(super) clock: Clock,
    pub(super) commands: CommandLog,
    pub(super) versions: Versions,
    pub(super) reassembly: Reassembly,
    pub(super) templates: Vec<Bytes>,
    pub(super) codec: Codec,
    /// The older frames that the server may still use as a baseline, oldest first.
    pub(super) earlier: VecDeque<Received>,
    pub(super) newest: Received,
    /// Whether the first frame has come.
    pub(super) has_world: bool,
    /// The newest frame has not been compared with the prediction yet.
    pub(super) is_unchecked: bool,
    /// Oldest first.
    pub(super) forecasts: VecDeque<Forecast>,
    /// The actors that are predicted in the world as it stands, summons included.
    pub(super) own: BTreeSet<ActorId>,
    /// The actors that changed since the game was last told of lasting things.
    pub(super) changed: Vec<ActorId>,
    /// There is a new tick, or a new frame to acknowledge.
    pub(super) has_news: bool,
}

impl Game {
    pub(super) fn new(welcome: &Welcome, options: &ClientOptions, now: Duration) -> Self {
        Self {
            interval: welcome.interval.get().into(),
            server_rewinds: welcome.rewinds,
            clock: Clock::new(welcome, options, now),
            commands: CommandLog::default(),
            versions: Versions::default(),
            reassembly: Reassembly::default(),
            templates: Vec::new(),
            codec: Codec::default(),
            earlier: VecDeque::new(),
            newest: Received { checkpoint: welcome.baseline, commands_run: 0 },
            has_world: false,
            is_unchecked: false,
            forecasts: VecDeque::new(),
            own: BTreeSet::new(),
            changed: Vec::new(),
            has_news: true,
        }
    }

    pub(super) fn server_tick(&self) -> u64 {
        self.newest.checkpoint.tick(self.interval)
    }

    pub(super) fn forecast(&self, checkpoint: Checkpoint) -> Option<&Forecast> {
        self.forecasts.iter().find(|forecast| forecast.checkpoint == checkpoint)
    }
}
