//! The server's side of one client.

use std::collections::VecDeque;

use prowess::{ActorId, Content, Team};

use super::checkpoint::FrameContext;
use super::event_queue::ClientEventQueue;
use super::fragments::{self, LargeFrame};
use super::inbox::Inbox;
use super::patch_cache::PatchCache;
use super::sent_views::SentViews;
use super::view_lag::{ViewLag, ViewReport};
use super::{Outbox, PeerStats, Rates};
use crate::protocol::frame::{Header, Timing};
use crate::protocol::{self, Checkpoint, FRAGMENT, MAX_FRAGMENTS, MAX_PACKET, Reader, Update};
use crate::rewind::ViewTime;
use crate::{ClientId, Disconnect};

/// Bytes that most frames stay within.
const USUAL_FRAME: usize = 512;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stage {
    AwaitingHello,
    Welcomed,
    Joined,
}

#[derive(Clone, Copy)]
struct Sent {
    checkpoint: Checkpoint,
    commands_run: u64,
}

pub(super) struct Connection {
    pub(super) stage: Stage,
    pub(super) inbox: Inbox,
    pub(super) sent_views: SentViews,
    pub(super) stats: PeerStats,
    pub(super) view_lag: ViewLag,
    /// The tick at which it last acknowledged something new.
    pub(super) last_progress: u64,
    /// How many more packets it may send before it counts as flooding.
    pub(super) packet_budget: u64,
    event_queue: ClientEventQueue,
    baseline: Sent,
    /// The unacknowledged frames, which follow the baseline.
    sent: VecDeque<Sent>,
    large_frame: Option<LargeFrame>,
    /// Actors whose views have yet to be compared. `None` stands for all of them.
    stale: Option<Vec<ActorId>>,
    team: Option<Team>,
    last_timing: u64,
    round_trip_ticks: Option<f64>,
    /// How long its input waits for its tick, smoothed.
    buffer_ticks: Option<f64>,
}

impl Connection {
    pub(super) fn new(tick: u64, rates: Rates) -> Self {
        Self {
            stage: Stage::AwaitingHello,
            inbox: Inbox::default(),
            sent_views: SentViews::default(),
            stats: PeerStats::default(),
            view_lag: ViewLag::default(),
            last_progress: tick,
            packet_budget: rates.packet_burst(),
            event_queue: ClientEventQueue::default(),
            baseline: Sent { checkpoint: Checkpoint(tick / rates.interval), commands_run: 0 },
            sent: VecDeque::new(),
            large_frame: None,
            stale: None,
            team: None,
            last_timing: 0,
            round_trip_ticks: None,
            buffer_ticks: None,
        }
    }

    pub(super) fn baseline(&self) -> Checkpoint {
        self.baseline.checkpoint
    }

    /// A client also times out if its oldest unacknowledged frame is too old, since the server must
    /// keep all frames after it.
    pub(super) fn is_timed_out(&self, tick: u64, timeout: u64, rates: Rates) -> bool {
        let transfer = self
            .large_frame
            .as_ref()
            .map_or(0, |large_frame| rates.longest_transfer(large_frame.fragments()));
        let oldest = self.sent.front().map(|sent| sent.checkpoint.tick(rates.interval) + transfer);
        tick > self.last_progress.min(oldest.unwrap_or(tick)) + timeout
    }

    pub(super) fn update(
        &mut self,
        update: Update,
        commands: Reader<'_>,
        tick: u64,
        rates: Rates,
        content: &Content,
    ) -> Result<(), Disconnect> {
        if update.acknowledged > self.baseline.checkpoint {
            self.acknowledge(update.acknowledged, tick, rates)?;
        }
        if let Some((large_frame, (checkpoint, bitmap))) =
            self.large_frame.as_mut().zip(update.fragments)
            && large_frame.checkpoint == checkpoint
            && large_frame.acknowledge(&bitmap)
        {
            self.last_progress = tick;
        }
        if let Some(reading) = update.clock {
            self.inbox.record_timing(reading, tick);
            let early = reading.tick.saturating_sub(tick).min(rates.heartbeat());
            let smoothed = self.buffer_ticks.get_or_insert(early as f64);
            *smoothed += (early as f64 - *smoothed) / 16.0;
        }
        let passed = Checkpoint(tick / rates.interval);
        update.claims.into_iter().for_each(|claim| self.inbox.add_claim(claim, passed));
        self.inbox.add_commands(update.first_command, update.commands, commands, content)
    }

    /// The view time `claimed`, which the client sent for the tick `sent_for`, with the measured
    /// latency.
    pub(super) fn view_report(&self, claimed: ViewTime, sent_for: u64, now: u64) -> ViewReport {
        let latency =
            self.round_trip_ticks.unwrap_or_default() + self.buffer_ticks.unwrap_or_default();
        ViewReport { claimed, sent_for: sent_for.min(now), now, latency }
    }

    fn acknowledge(
        &mut self,
        checkpoint: Checkpoint,
        tick: u64,
        rates: Rates,
    ) -> Result<(), Disconnect> {
        let at = self
            .sent
            .iter()
            .position(|sent| sent.checkpoint == checkpoint)
            .ok_or(Disconnect::Malformed)?;
        self.baseline = self.sent[at];
        self.sent.drain(..=at);
        self.sent_views.acknowledge(checkpoint);
        self.event_queue.acknowledge(checkpoint);
        self.last_progress = tick;
        if self.large_frame.take_if(|large_frame| large_frame.checkpoint <= checkpoint).is_none() {
            // On average the acknowledgement came halfway through the tick after this one.
            let sample = tick.saturating_sub(checkpoint.tick(rates.interval)) as f64 + 0.5;
            let smoothed = self.round_trip_ticks.map_or(sample, |old| old + (sample - old) / 8.0);
            self.round_trip_ticks = Some(smoothed);
            self.stats.round_trip = rates.duration_of(smoothed);
        }
        Ok(())
    }

    /// Brings the client up to date with a checkpoint, if it needs a frame for that.
    pub(super) fn send_frame(
        &mut self,
        context: &mut FrameContext<'_>,
        rates: Rates,
        outbox: &mut Outbox,
    ) -> Result<(), Disconnect> {
        let (checkpoint, tick) = (context.checkpoint, context.world.tick());
        let claim = self.inbox.take_claim(checkpoint);
        if std::mem::replace(&mut self.team, context.team) != context.team
            || context.options.relevance.is_some()
        {
            self.stale = None;
        }
        if let Some(stale) = &mut self.stale {
            stale.extend_from_slice(context.changed);
            stale.sort_unstable();
            stale.dedup();
        }
        if self.large_frame.is_some() {
            self.event_queue
                .collect(context, claim.as_ref(), |actor| self.sent_views.view(actor).is_some());
            return Ok(());
        }
        let (has_changes, gone) = self.compare_views(context);
        // Without a relevance filter, events are sent even for an actor that spawned and despawned
        // between two checkpoints.
        let is_filtered = context.options.relevance.is_some();
        let is_shown =
            |actor| !is_filtered || self.sent_views.view(actor).is_some() || gone.contains(&actor);
        let has_events = self.event_queue.collect(context, claim.as_ref(), is_shown);
        let own = context
            .control
            .actors_of(context.client)
            .iter()
            .filter(|&&actor| context.view_flags(actor).predicts);
        let state = protocol::digest(own.filter_map(|&actor| self.sent_views.view(actor)));
        let is_claim_correct = claim.as_ref().is_some_and(|claim| claim.state == state);

        let last = self.sent.back().copied().unwrap_or(self.baseline);
        let is_acknowledged =
            self.sent_views.is_acknowledged() && self.event_queue.is_acknowledged();
        let max_gap = if is_acknowledged { rates.heartbeat() } else { rates.resend() };
        let is_needed = has_changes
            || has_events
            || (claim.is_some() && !is_claim_correct)
            || last.commands_run != self.inbox.run
            || self.stats.frames == 0
            || tick >= last.checkpoint.tick(rates.interval) + max_gap;
        if !is_needed {
            return Ok(());
        }
        let frame =
            self.write_frame(checkpoint, is_claim_correct, tick, rates, &mut context.views.patches);
        let mut send = |packet| outbox.push(context.client, &mut self.stats, packet);
        match frame.len().div_ceil(FRAGMENT) {
            _ if frame.len() <= MAX_PACKET => send(frame),
            count @ ..=fragments::FRAGMENTS_SENT_ONCE => {
                (0..count).for_each(|index| send(fragments::fragment(checkpoint, &frame, index)));
            }
            count if count <= MAX_FRAGMENTS => {
                self.large_frame = Some(LargeFrame::new(checkpoint, frame))
            }
            _ => return Err(Disconnect::StateTooLarge),
        }
        Ok(())
    }

    /// Returns whether any view changed, and the shown actors that have just been despawned.
    fn compare_views(&mut self, context: &mut FrameContext<'_>) -> (bool, Vec<ActorId>) {
        let mut stale = self.stale.take().unwrap_or_else(|| {
            let alive = context.world.view().actors_and_world().map(|actor| actor.id());
            let mut all: Vec<_> = alive.chain(self.sent_views.shown()).collect();
            all.sort_unstable();
            all.dedup();
            all
        });
        let (mut has_changes, mut gone) = (false, Vec::new());
        for actor in stale.drain(..) {
            let is_changed = self.sent_views.set(context.checkpoint, actor, context.view(actor));
            has_changes |= is_changed;
            if is_changed && context.world.actor(actor).is_err() {
                gone.push(actor);
            }
        }
        self.stale = Some(stale);
        (has_changes, gone)
    }

    fn write_frame(
        &mut self,
        checkpoint: Checkpoint,
        is_claim_correct: bool,
        tick: u64,
        rates: Rates,
        patches: &mut PatchCache,
    ) -> Vec<u8> {
        let is_timing_due = tick >= self.last_timing + rates.heartbeat();
        let timing = self.inbox.needed_offset.take_if(|_| is_timing_due).map(|needed_offset| {
            self.last_timing = tick;
            Timing { needed_offset, round_trip_ms: self.stats.round_trip.as_millis() as u32 }
        });
        let header = Header {
            baseline: self.baseline.checkpoint.into(),
            advance: checkpoint.0 - self.baseline.checkpoint.0,
            is_claim_correct,
            commands: self.inbox.run - self.baseline.commands_run,
            timing,
        };
        let mut frame = Vec::with_capacity(USUAL_FRAME);
        header.write(&mut frame);
        self.event_queue.write(&mut frame, self.baseline.checkpoint, checkpoint, patches);
        self.sent_views.write(&mut frame, is_claim_correct, patches);
        self.sent.push_back(Sent { checkpoint, commands_run: self.inbox.run });
        self.stats.frames += 1;
        frame
    }

    pub(super) fn send_fragments(
        &mut self,
        id: ClientId,
        tick: u64,
        rates: Rates,
        outbox: &mut Outbox,
    ) {
        let retry =
            self.round_trip_ticks.map_or(rates.heartbeat(), |ticks| ticks as u64) + rates.resend();
        let Some(large_frame) = &mut self.large_frame else { return };
        for packet in large_frame.packets(tick, retry, rates.fragments_per_tick()) {
            outbox.push(id, &mut self.stats, packet);
        }
    }
}
