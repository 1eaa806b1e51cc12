//! The server's side of one client.

use std::collections::VecDeque;

use prowess::{ActorId, Content, Team};

use super::bulk::{self, Bulk};
use super::checkpoint::Scene;
use super::inbox::Inbox;
use super::mirror::Mirror;
use super::patches::Patches;
use super::tidings::Tidings;
use super::viewpoint::{Sighting, Viewpoint};
use super::{Outbox, Pace, PeerStats};
use crate::protocol::frame::{Header, Timing};
use crate::protocol::{self, Checkpoint, FRAGMENT, MAX_FRAGMENTS, MAX_PACKET, Reader, Update};
use crate::rewind::ViewMoment;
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
    pub(super) mirror: Mirror,
    pub(super) stats: PeerStats,
    pub(super) viewpoint: Viewpoint,
    /// The tick at which it last acknowledged something new.
    pub(super) last_progress: u64,
    /// How many more packets it may send before it counts as flooding.
    pub(super) allowance: u64,
    tidings: Tidings,
    baseline: Sent,
    /// The frames after the baseline.
    sent: VecDeque<Sent>,
    bulk: Option<Bulk>,
    /// Actors whose views have yet to be compared. `None` stands for all of them.
    stale: Option<Vec<ActorId>>,
    team: Option<Team>,
    last_timing: u64,
    round_trip_ticks: Option<f64>,
    /// How long its input waits for its tick, smoothed.
    buffer_ticks: Option<f64>,
}

impl Connection {
    pub(super) fn new(tick: u64, pace: Pace) -> Self {
        Self {
            stage: Stage::AwaitingHello,
            inbox: Inbox::default(),
            mirror: Mirror::default(),
            stats: PeerStats::default(),
            viewpoint: Viewpoint::default(),
            last_progress: tick,
            allowance: pace.packet_burst(),
            tidings: Tidings::default(),
            baseline: Sent { checkpoint: Checkpoint(tick / pace.interval), commands_run: 0 },
            sent: VecDeque::new(),
            bulk: None,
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

    /// Acknowledging ever older frames is not enough, since all that came after them must be kept.
    pub(super) fn is_timed_out(&self, tick: u64, timeout: u64, pace: Pace) -> bool {
        let transfer = self.bulk.as_ref().map_or(0, |bulk| pace.longest_transfer(bulk.fragments()));
        let oldest = self.sent.front().map(|sent| sent.checkpoint.tick(pace.interval) + transfer);
        tick > self.last_progress.min(oldest.unwrap_or(tick)) + timeout
    }

    pub(super) fn update(
        &mut self,
        update: Update,
        commands: Reader<'_>,
        tick: u64,
        pace: Pace,
        content: &Content,
    ) -> Result<(), Disconnect> {
        if update.acknowledged > self.baseline.checkpoint {
            self.acknowledge(update.acknowledged, tick, pace)?;
        }
        if let Some((bulk, (checkpoint, bitmap))) = self.bulk.as_mut().zip(update.fragments)
            && bulk.checkpoint == checkpoint
            && bulk.acknowledge(&bitmap)
        {
            self.last_progress = tick;
        }
        if let Some(reading) = update.clock {
            self.inbox.time(reading, tick);
            let early = reading.tick.saturating_sub(tick).min(pace.heartbeat());
            let smoothed = self.buffer_ticks.get_or_insert(early as f64);
            *smoothed += (early as f64 - *smoothed) / 16.0;
        }
        let passed = Checkpoint(tick / pace.interval);
        update.claims.into_iter().for_each(|claim| self.inbox.add_claim(claim, passed));
        self.inbox.add_commands(update.first_command, update.commands, commands, content)
    }

    /// Its claim that it was looking at `claimed` on the tick `sent_for`.
    pub(super) fn sighting(&self, claimed: ViewMoment, sent_for: u64, now: u64) -> Sighting {
        let latency =
            self.round_trip_ticks.unwrap_or_default() + self.buffer_ticks.unwrap_or_default();
        Sighting { claimed, sent_for: sent_for.min(now), now, latency }
    }

    fn acknowledge(
        &mut self,
        checkpoint: Checkpoint,
        tick: u64,
        pace: Pace,
    ) -> Result<(), Disconnect> {
        let at = self
            .sent
            .iter()
            .position(|sent| sent.checkpoint == checkpoint)
            .ok_or(Disconnect::Malformed)?;
        self.baseline = self.sent[at];
        self.sent.drain(..=at);
        self.mirror.acknowledge(checkpoint);
        self.tidings.acknowledge(checkpoint);
        self.last_progress = tick;
        if self.bulk.take_if(|bulk| bulk.checkpoint <= checkpoint).is_none() {
            // On average the acknowledgement came halfway through the tick after this one.
            let sample = tick.saturating_sub(checkpoint.tick(pace.interval)) as f64 + 0.5;
            let smoothed = self.round_trip_ticks.map_or(sample, |old| old + (sample - old) / 8.0);
            self.round_trip_ticks = Some(smoothed);
            self.stats.round_trip = pace.duration_of(smoothed);
        }
        Ok(())
    }

    /// Brings the client up to date with a checkpoint, if it needs a frame for that.
    pub(super) fn send_frame(
        &mut self,
        scene: &mut Scene<'_>,
        pace: Pace,
        outbox: &mut Outbox,
    ) -> Result<(), Disconnect> {
        let (checkpoint, tick) = (scene.checkpoint, scene.world.tick());
        let claim = self.inbox.take_claim(checkpoint);
        if std::mem::replace(&mut self.team, scene.team) != scene.team
            || scene.options.relevance.is_some()
        {
            self.stale = None;
        }
        if let Some(stale) = &mut self.stale {
            stale.extend_from_slice(scene.changed);
            stale.sort_unstable();
            stale.dedup();
        }
        if self.bulk.is_some() {
            self.tidings.gather(scene, claim.as_ref(), |actor| self.mirror.view(actor).is_some());
            return Ok(());
        }
        let (has_changes, gone) = self.compare_views(scene);
        // Without a filter, even an actor that came and went between two checkpoints is heard.
        let is_filtered = scene.options.relevance.is_some();
        let is_shown =
            |actor| !is_filtered || self.mirror.view(actor).is_some() || gone.contains(&actor);
        let has_tidings = self.tidings.gather(scene, claim.as_ref(), is_shown);
        let own = scene
            .control
            .actors_of(scene.client)
            .iter()
            .filter(|&&actor| scene.rights(actor).predicts);
        let state = protocol::digest(own.filter_map(|&actor| self.mirror.view(actor)));
        let is_claim_right = claim.as_ref().is_some_and(|claim| claim.state == state);

        let last = self.sent.back().copied().unwrap_or(self.baseline);
        let is_settled = self.mirror.is_settled() && self.tidings.is_settled();
        let patience = if is_settled { pace.heartbeat() } else { pace.resend() };
        let is_needed = has_changes
            || has_tidings
            || (claim.is_some() && !is_claim_right)
            || last.commands_run != self.inbox.run
            || self.stats.frames == 0
            || tick >= last.checkpoint.tick(pace.interval) + patience;
        if !is_needed {
            return Ok(());
        }
        let frame =
            self.write_frame(checkpoint, is_claim_right, tick, pace, &mut scene.views.patches);
        let mut send = |packet| outbox.push(scene.client, &mut self.stats, packet);
        match frame.len().div_ceil(FRAGMENT) {
            _ if frame.len() <= MAX_PACKET => send(frame),
            count @ ..=bulk::FRAGMENTS_SENT_ONCE => {
                (0..count).for_each(|index| send(bulk::fragment(checkpoint, &frame, index)));
            }
            count if count <= MAX_FRAGMENTS => self.bulk = Some(Bulk::new(checkpoint, frame)),
            _ => return Err(Disconnect::StateTooLarge),
        }
        Ok(())
    }

    /// Returns whether any view changed, and the shown actors that have just been despawned.
    fn compare_views(&mut self, scene: &mut Scene<'_>) -> (bool, Vec<ActorId>) {
        let mut stale = self.stale.take().unwrap_or_else(|| {
            let alive = scene.world.view().actors_and_world().map(|actor| actor.id());
            let mut all: Vec<_> = alive.chain(self.mirror.shown()).collect();
            all.sort_unstable();
            all.dedup();
            all
        });
        let (mut has_changes, mut gone) = (false, Vec::new());
        for actor in stale.drain(..) {
            let is_news = self.mirror.set(scene.checkpoint, actor, scene.view(actor));
            has_changes |= is_news;
            if is_news && scene.world.actor(actor).is_err() {
                gone.push(actor);
            }
        }
        self.stale = Some(stale);
        (has_changes, gone)
    }

    fn write_frame(
        &mut self,
        checkpoint: Checkpoint,
        is_claim_right: bool,
        tick: u64,
        pace: Pace,
        patches: &mut Patches,
    ) -> Vec<u8> {
        let is_timing_due = tick >= self.last_timing + pace.heartbeat();
        let timing = self.inbox.needed_offset.take_if(|_| is_timing_due).map(|needed_offset| {
            self.last_timing = tick;
            Timing { needed_offset, round_trip_ms: self.stats.round_trip.as_millis() as u32 }
        });
        let header = Header {
            baseline: self.baseline.checkpoint.into(),
            advance: checkpoint.0 - self.baseline.checkpoint.0,
            is_claim_right,
            commands: self.inbox.run - self.baseline.commands_run,
            timing,
        };
        let mut frame = Vec::with_capacity(USUAL_FRAME);
        header.write(&mut frame);
        self.tidings.write(&mut frame, self.baseline.checkpoint, checkpoint, patches);
        self.mirror.write(&mut frame, is_claim_right, patches);
        self.sent.push_back(Sent { checkpoint, commands_run: self.inbox.run });
        self.stats.frames += 1;
        frame
    }

    pub(super) fn send_fragments(
        &mut self,
        id: ClientId,
        tick: u64,
        pace: Pace,
        outbox: &mut Outbox,
    ) {
        let retry =
            self.round_trip_ticks.map_or(pace.heartbeat(), |ticks| ticks as u64) + pace.resend();
        let Some(bulk) = &mut self.bulk else { return };
        for packet in bulk.packets(tick, retry, pace.fragments_per_tick()) {
            outbox.push(id, &mut self.stats, packet);
        }
    }
}
