//! The server's side of one client.

use std::collections::VecDeque;
use std::time::Duration;

use smallvec::SmallVec;

use super::budget::Budget;
use super::checkpoint::FrameContext;
use super::event_queue::ClientEventQueue;
use super::fragments::{self, LargeFrame};
use super::inbox::Inbox;
use super::interest::InterestSet;
use super::priority::Ranking;
use super::rates::Rates;
use super::sent_views::{Records, SentViews};
use super::view_lag::{ViewLag, ViewReport};
use super::{Outbox, PeerStats};
use crate::history::Arrival;
use crate::protocol::bits::BitWriter;
use crate::protocol::frame::{BaselineBits, Header, Timing};
use crate::protocol::repeats::Repeats;
use crate::protocol::update::Update;
use crate::protocol::{Cadence, Checkpoint, Control, Epoch, FRAGMENT, MAX_PACKET, SUBTICKS};
use crate::sent::Slot;
use crate::{ClientId, Disconnect};

/// Memory that each client's frame uses in turn.
#[derive(Default)]
pub(super) struct Scratch {
    frame: BitWriter,
    ranking: Ranking,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stage {
    AwaitingHello,
    /// The world has been replaced, and the client has yet to say `Hello` again.
    Restarting,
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
    /// The game has been told that it joined, in this epoch or an earlier one.
    pub(super) has_joined: bool,
    has_restarted: bool,
    pub(super) cadence: Cadence,
    pub(super) epoch: Epoch,
    pub(super) baseline_origin: BaselineBits,
    pub(super) inbox: Inbox,
    pub(super) sent_views: SentViews,
    pub(super) stats: PeerStats,
    view_lag: ViewLag,
    pub(super) interest: InterestSet,
    pub(super) budget: Budget,
    /// The tick at which it last acknowledged something new.
    pub(super) last_progress: u64,
    /// How many more packets it may send before it counts as flooding.
    pub(super) packet_budget: u64,
    event_queue: ClientEventQueue,
    baseline: Sent,
    /// The unacknowledged frames, which follow the baseline.
    sent: VecDeque<Sent>,
    /// The frames that it has acknowledged since its last checkpoint, oldest first. Their records are
    /// settled at the next, so that they are brought into the cache only once.
    received: SmallVec<[Checkpoint; 4]>,
    repeats: Repeats,
    large_frame: Option<LargeFrame>,
    last_timing: u64,
    round_trip_ticks: Option<f64>,
    /// How long its input waits for its tick, smoothed.
    pub(super) buffer_ticks: Option<f64>,
}

impl Connection {
    pub(super) fn new(tick: u64, cadence: Cadence, kbit: u32, rates: Rates) -> Self {
        Self {
            stage: Stage::AwaitingHello,
            has_joined: false,
            has_restarted: false,
            cadence,
            epoch: Epoch::default(),
            baseline_origin: BaselineBits::default(),
            interest: InterestSet::default(),
            budget: Budget::new(kbit, tick, rates),
            inbox: Inbox::default(),
            sent_views: SentViews::default(),
            stats: PeerStats::default(),
            view_lag: ViewLag::default(),
            last_progress: tick,
            packet_budget: rates.packet_burst(),
            event_queue: ClientEventQueue::default(),
            baseline: Sent { checkpoint: cadence.reached(tick), commands_run: 0 },
            sent: VecDeque::new(),
            received: SmallVec::new(),
            repeats: Repeats::default(),
            large_frame: None,
            last_timing: 0,
            round_trip_ticks: None,
            buffer_ticks: None,
        }
    }

    /// Starts over, in a world that is now at `tick`.
    pub(super) fn restart(&mut self, tick: u64, kbit: u32, rates: Rates) {
        let mut fresh = Self::new(tick, self.cadence, kbit, rates);
        let unused = Checkpoint(self.sent.back().unwrap_or(&self.baseline).checkpoint.0 + 1);
        fresh.baseline_origin = self.baseline_origin.of(unused).origin_for(fresh.baseline());
        (fresh.has_joined, fresh.stats, fresh.inbox.late) =
            (self.has_joined, self.stats, self.inbox.late);
        // A client that has not answered the last restart need not count this one.
        (fresh.stage, fresh.epoch) = match self.stage {
            Stage::AwaitingHello | Stage::Restarting => (self.stage, self.epoch),
            _ => (Stage::Restarting, self.epoch.next()),
        };
        fresh.has_restarted = fresh.stage == Stage::Restarting;
        *self = fresh;
    }

    /// It is repeated until the client has sent an update in this epoch. A `Hello` is no proof, since it
    /// may be from before the restart.
    pub(super) fn restart_notice(&self) -> Option<Control<'static>> {
        let is_due =
            self.has_restarted && matches!(self.stage, Stage::Restarting | Stage::Welcomed);
        is_due.then_some(Control::Restart(self.epoch))
    }

    pub(super) fn baseline(&self) -> Checkpoint {
        self.baseline.checkpoint
    }

    /// Whether the slot still stands for an actor here.
    pub(super) fn tracks(&self, slot: Slot) -> bool {
        self.sent_views.tracks(slot) || self.interest.sightings.tracks(slot)
    }

    /// A client also times out if its oldest unacknowledged frame is too old, since the server must
    /// keep all frames after it.
    pub(super) fn is_timed_out(&self, tick: u64, timeout: u64, rates: Rates) -> bool {
        let transfer = self
            .large_frame
            .as_ref()
            .map_or(0, |large_frame| rates.longest_transfer(large_frame.fragments()));
        let oldest = self.sent.front().map(|sent| self.cadence.tick(sent.checkpoint) + transfer);
        tick > self.last_progress.min(oldest.unwrap_or(tick)) + timeout
    }

    /// Takes an update that acknowledges nothing up to the baseline.
    pub(super) fn update(
        &mut self,
        update: &Update,
        tick: u64,
        rates: Rates,
    ) -> Result<(), Disconnect> {
        if let Some(&newest) = update.received.first() {
            self.acknowledge(newest, update, tick, rates)?;
            self.event_queue.acknowledge(newest);
        }
        if let Some((large_frame, progress)) =
            self.large_frame.as_mut().zip(update.fragments.as_ref())
            && large_frame.checkpoint == progress.checkpoint
            && large_frame.acknowledge(progress)
        {
            self.last_progress = tick;
        }
        if let Some(reading) = update.clock {
            let early = reading.tick.saturating_sub(tick).min(rates.heartbeat());
            let smoothed = self.buffer_ticks.get_or_insert(early as f64);
            *smoothed += (early as f64 - *smoothed) / 16.0;
        }
        self.inbox.add_reports(update, self.cadence, tick);
        Ok(())
    }

    /// The tick that the client was rendering when it gave the input for `sent_for`, which runs `now`.
    pub(super) fn view_tick(&mut self, sent_for: u64, now: u64, rates: Rates) -> f64 {
        let latency =
            self.round_trip_ticks.unwrap_or_default() + self.buffer_ticks.unwrap_or_default();
        let lag = self.inbox.view_lag(sent_for).unwrap_or(f64::INFINITY);
        self.view_lag.validate(ViewReport { lag, sent_for, now, latency }, rates)
    }

    fn acknowledge(
        &mut self,
        newest: Checkpoint,
        update: &Update,
        tick: u64,
        rates: Rates,
    ) -> Result<(), Disconnect> {
        let at = self
            .sent
            .iter()
            .position(|sent| sent.checkpoint == newest)
            .ok_or(Disconnect::Malformed)?;
        let lost = (at + 1).saturating_sub(update.received.len());
        (self.baseline, self.last_progress) = (self.sent[at], tick);
        for Sent { checkpoint, .. } in self.sent.drain(..=at) {
            match update.received.binary_search_by(|own| checkpoint.cmp(own)) {
                Ok(_) => self.received.push(checkpoint),
                Err(_) => self.repeats.lose(checkpoint),
            }
        }
        if self.large_frame.take_if(|large_frame| large_frame.checkpoint <= newest).is_none() {
            // On average the acknowledgement came halfway through the tick after this one.
            let elapsed = tick.saturating_sub(self.cadence.tick(newest)) as f64 + 0.5;
            let sample = (elapsed - update.held as f64 / SUBTICKS as f64).max(0.0);
            let smoothed = self.round_trip_ticks.map_or(sample, |old| old + (sample - old) / 8.0);
            self.round_trip_ticks = Some(smoothed);
            self.stats.round_trip = rates.duration_of(smoothed);
            self.budget.observe(sample, [at + 1, lost], tick, rates);
        }
        Ok(())
    }

    /// Brings the client up to date with a checkpoint, if it needs a frame for that.
    pub(super) fn send_frame(
        &mut self,
        context: &mut FrameContext<'_>,
        scratch: &mut Scratch,
        outbox: &mut Outbox,
    ) {
        let (checkpoint, rates) = (context.checkpoint, context.rates);
        let (claim, room) = (self.inbox.take_claim(checkpoint), self.budget.refill(rates));
        self.sent_views.acknowledge(&std::mem::take(&mut self.received), context);
        self.interest.update(context, &mut self.sent_views);
        let has_events =
            self.event_queue.collect(context, claim, &self.interest, &mut self.sent_views);
        if self.large_frame.is_some() {
            return;
        }
        let (has_changes, is_claim_correct) = self.sent_views.compare_own(context, claim);
        if room > 0 {
            self.sent_views.take_due(context, &mut scratch.ranking);
        }
        let last = self.sent.back().copied().unwrap_or(self.baseline);
        let is_acknowledged = context.log.is_acknowledged() && self.event_queue.is_acknowledged();
        let max_gap = if is_acknowledged { rates.heartbeat() } else { rates.resend() };
        let is_needed = has_changes
            || has_events
            || !scratch.ranking.due.is_empty()
            || (claim.is_some() && !is_claim_correct)
            || last.commands_run != self.inbox.run
            || self.round_trip_ticks.is_none() && self.sent.is_empty()
            || context.world.tick() >= self.cadence.tick(last.checkpoint) + max_gap;
        if !is_needed {
            return;
        }
        let (counts, baseline) = (self.stats.sent, self.baseline());
        let mut frame =
            self.write_frame(context, scratch, is_claim_correct, 8 * room, last.checkpoint);
        self.repeats.add(checkpoint, &frame, baseline);
        let named = (baseline, self.baseline_origin.of(baseline));
        if let Some(reference) = self.repeats.shorten((checkpoint, &frame), named) {
            (frame, self.stats.sent) = (reference, counts);
        }
        self.sent.push_back(Sent { checkpoint, commands_run: self.inbox.run });
        self.stats.frames += 1;
        self.budget.spend(frame.len());
        let mut send = |packet| outbox.push(context.peer.id, &mut self.stats, packet);
        match frame.len().div_ceil(FRAGMENT) {
            _ if frame.len() <= MAX_PACKET => send(frame),
            count @ ..=fragments::FRAGMENTS_SENT_ONCE => (0..count).for_each(|index| {
                send(fragments::fragment((self.epoch, checkpoint), &frame, index))
            }),
            _ => self.large_frame = Some(LargeFrame::new(checkpoint, frame)),
        }
    }

    /// Other actors and their cues fill what the rest leaves of `room` bits.
    fn write_frame(
        &mut self,
        context: &mut FrameContext<'_>,
        Scratch { frame, ranking }: &mut Scratch,
        is_claim_correct: bool,
        room: usize,
        previous: Checkpoint,
    ) -> Vec<u8> {
        let (checkpoint, tick, rates) = (context.checkpoint, context.world.tick(), context.rates);
        let is_timing_due = tick >= self.last_timing + rates.heartbeat();
        let timing = self.inbox.needed_offset.take_if(|_| is_timing_due).map(|needed_offset| {
            self.last_timing = tick;
            Timing { needed_offset, round_trip_ms: self.stats.round_trip.as_millis() as u64 }
        });
        let header = Header {
            baseline: self.baseline_origin.of(self.baseline()),
            advance: checkpoint.0 - self.baseline().0,
            is_claim_correct,
            commands: self.inbox.run - self.baseline.commands_run,
            timing,
            has_events: self.event_queue.has_reliable(self.baseline()),
        };
        frame.truncate(0);
        header.write(frame);
        let (counts, mut counted) = (&mut self.stats.sent, frame.len().div_ceil(8));
        let mut added = |bits: usize| {
            (bits.div_ceil(8) - std::mem::replace(&mut counted, bits.div_ceil(8))) as u64
        };
        if header.has_events {
            self.event_queue.write_reliable(frame, self.baseline.checkpoint, checkpoint);
        }
        counts.events += added(frame.len());
        let previous = self.cadence.tick(previous);
        let arrival = Arrival { tick, interval: rates.interval, waited: 0, previous };
        let records = &mut Records::new(frame, arrival);
        self.sent_views.write_own(records, context, is_claim_correct);
        let used = records.len();
        counts.own_actors += added(used);

        // Two bits end the lists. Others get a little room however much the rest has taken.
        let room = (room.max(used + room / 4).min(8 * MAX_PACKET.max(used / 7))).saturating_sub(2);
        let for_actors = room - self.event_queue.reserve(room.saturating_sub(used));
        self.sent_views.write_others(records, context, ranking, for_actors);
        frame.flag(false);
        counts.other_actors += added(frame.len());
        let oldest = tick as f64 - rates.ticks_in(Duration::from_secs(1)) as f64;
        context.log.end_frame(checkpoint, oldest, context.versions);
        self.event_queue.write_cues(frame, room + 1, &self.sent_views, context);
        counts.cues += added(frame.len());
        frame.to_bytes()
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
        for packet in large_frame.packets(self.epoch, tick, retry, rates.fragments_per_tick()) {
            outbox.push(id, &mut self.stats, packet);
        }
    }
}
