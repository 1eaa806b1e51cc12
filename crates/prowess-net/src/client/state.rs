//! A client's state from the server's welcome on.

use std::collections::{BTreeSet, VecDeque};
use std::time::Duration;

use prowess::replication::{Codec, Ledger};
use prowess::{ActorId, EventId, World};

use super::clock::Clock;
use super::commands::CommandLog;
use super::reassembly::Reassembly;
use super::received_views::ReceivedViews;
use super::{ClientOptions, ClientStats};
use crate::changed::ChangedActors;
use crate::protocol::{Bytes, Checkpoint, Welcome};

/// The predicted actors' views, in the order of their ids.
pub(super) type PredictedViews = Vec<(ActorId, Bytes)>;

/// The predicted state and events for one checkpoint.
pub(super) struct Prediction {
    pub(super) checkpoint: Checkpoint,
    /// From the first run of its tick. The server may refer to these, so they never change.
    pub(super) claimed_views: PredictedViews,
    pub(super) claimed_events: Vec<EventId>,
    /// From the latest run of its tick.
    pub(super) views: PredictedViews,
}

/// An applied frame, which a later one may use as its baseline.
#[derive(Clone, Copy)]
pub(super) struct Received {
    pub(super) checkpoint: Checkpoint,
    pub(super) commands_run: u64,
}

/// What a game reads from a client. It outlives the connection.
pub(super) struct ClientOutput {
    pub(super) world: World,
    pub(super) ledger: Ledger,
    pub(super) stats: ClientStats,
    pub(super) changed_for_game: ChangedActors,
}

pub(super) struct ConnectedState {
    pub(super) interval: u64,
    pub(super) server_rewinds: bool,
    pub(super) clock: Clock,
    pub(super) commands: CommandLog,
    pub(super) received_views: ReceivedViews,
    pub(super) reassembly: Reassembly,
    pub(super) templates: Vec<Bytes>,
    pub(super) codec: Codec,
    /// The older frames that the server may still use as a baseline, oldest first.
    pub(super) earlier: VecDeque<Received>,
    pub(super) newest: Received,
    /// Whether the first frame has come.
    pub(super) has_world: bool,
    /// The newest frame has not been compared with the prediction yet.
    pub(super) needs_reconcile: bool,
    /// Oldest first.
    pub(super) predictions: VecDeque<Prediction>,
    /// The actors that are predicted in the world as it stands, summons included.
    pub(super) own: BTreeSet<ActorId>,
    /// The actors that changed since the last `publish`.
    pub(super) changed: Vec<ActorId>,
    /// There is a new tick, or a new frame to acknowledge.
    pub(super) needs_send: bool,
}

impl ConnectedState {
    pub(super) fn new(welcome: &Welcome, options: &ClientOptions, now: Duration) -> Self {
        Self {
            interval: welcome.interval.get().into(),
            server_rewinds: welcome.rewinds,
            clock: Clock::new(welcome, options, now),
            commands: CommandLog::default(),
            received_views: ReceivedViews::default(),
            reassembly: Reassembly::default(),
            templates: Vec::new(),
            codec: Codec::default(),
            earlier: VecDeque::new(),
            newest: Received { checkpoint: welcome.baseline, commands_run: 0 },
            has_world: false,
            needs_reconcile: false,
            predictions: VecDeque::new(),
            own: BTreeSet::new(),
            changed: Vec::new(),
            needs_send: true,
        }
    }

    pub(super) fn server_tick(&self) -> u64 {
        self.newest.checkpoint.tick(self.interval)
    }

    pub(super) fn prediction(&self, checkpoint: Checkpoint) -> Option<&Prediction> {
        self.predictions.iter().find(|prediction| prediction.checkpoint == checkpoint)
    }
}
