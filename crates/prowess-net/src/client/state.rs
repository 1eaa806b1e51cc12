//! A client's state from the server's welcome on.

use std::collections::{BTreeSet, VecDeque};
use std::time::Duration;

use prowess::replication::{Codec, Ledger};
use prowess::{ActorId, ActorSnapshot, EventId, World};

use super::clock::Clock;
use super::commands::CommandLog;
use super::reassembly::Reassembly;
use super::received_views::ReceivedViews;
use super::updates::Pacing;
use super::{ClientOptions, ClientStats, Request};
use crate::changed::ChangedActors;
use crate::protocol::frame::BaselineBits;
use crate::protocol::repeats::Repeats;
use crate::protocol::{Bytes, Cadence, Checkpoint, Claim, Epoch, Welcome};

/// The predicted actors' views, in the order of their ids.
pub(super) type PredictedViews = Vec<(ActorId, Bytes)>;

/// The predicted state and events for one checkpoint.
pub(super) struct Prediction {
    pub(super) checkpoint: Checkpoint,
    /// From the first run of its tick. The server may refer to these, so they never change.
    pub(super) claimed_views: PredictedViews,
    pub(super) claimed_events: Vec<EventId>,
    pub(super) claim: Claim,
    /// From the latest run of its tick.
    pub(super) views: PredictedViews,
}

/// An applied frame, which a later one may use as its baseline.
#[derive(Clone, Copy)]
pub(super) struct Received {
    pub(super) checkpoint: Checkpoint,
    pub(super) commands_run: u64,
}

/// A correction that is under way.
pub(super) struct Replay {
    /// The server's tick that it began from, and the last that it runs.
    pub(super) ticks: (u64, u64),
    /// Its own actors as they were then.
    pub(super) before: Vec<ActorSnapshot>,
}

/// What a game reads from a client. It outlives the connection.
pub(super) struct ClientOutput {
    pub(super) world: World,
    pub(super) ledger: Ledger,
    pub(super) stats: ClientStats,
    pub(super) changed_for_game: ChangedActors,
}

pub(super) struct ConnectedState {
    pub(super) cadence: Cadence,
    pub(super) epoch: Epoch,
    pub(super) baseline_origin: BaselineBits,
    pub(super) clock: Clock,
    pub(super) commands: CommandLog,
    pub(super) received_views: ReceivedViews,
    pub(super) reassembly: Reassembly,
    pub(super) repeats: Repeats,
    pub(super) templates: Vec<Bytes>,
    pub(super) codec: Codec,
    /// The older frames that the server may still use as a baseline, oldest first.
    pub(super) earlier: VecDeque<Received>,
    pub(super) newest: Received,
    /// When that came.
    pub(super) newest_at: Duration,
    /// Since the last comparison, others have done something to its actors, or its input was late.
    pub(super) was_surprised: bool,
    pub(super) was_late: bool,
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
    /// The tick that it was rendering for each of its own that may be replayed, oldest first.
    pub(super) view_ticks: VecDeque<(u64, f64)>,
    pub(super) pacing: Pacing,
    pub(super) replay: Option<Replay>,
    /// The request that the host is carrying out.
    pub(super) request: Option<Request>,
}

impl ConnectedState {
    pub(super) fn new(welcome: &Welcome, options: &ClientOptions, now: Duration) -> Self {
        Self {
            cadence: welcome.cadence,
            epoch: welcome.epoch,
            baseline_origin: welcome.baseline_origin,
            clock: Clock::new(welcome, options, now),
            commands: CommandLog::default(),
            received_views: ReceivedViews::default(),
            reassembly: Reassembly::default(),
            repeats: Repeats::default(),
            templates: Vec::new(),
            codec: Codec::default(),
            earlier: VecDeque::new(),
            newest: Received { checkpoint: welcome.baseline, commands_run: 0 },
            newest_at: now,
            was_surprised: false,
            was_late: false,
            has_world: false,
            needs_reconcile: false,
            predictions: VecDeque::new(),
            own: BTreeSet::new(),
            changed: Vec::new(),
            view_ticks: VecDeque::new(),
            pacing: Pacing::new(welcome, options.input_margin),
            replay: None,
            request: None,
        }
    }

    pub(super) fn server_tick(&self) -> u64 {
        self.cadence.tick(self.newest.checkpoint)
    }

    pub(super) fn prediction(&self, checkpoint: Checkpoint) -> Option<&Prediction> {
        self.predictions.iter().find(|prediction| prediction.checkpoint == checkpoint)
    }
}
