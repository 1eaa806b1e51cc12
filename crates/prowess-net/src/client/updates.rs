//! The packets that a client sends, and when.

use std::collections::VecDeque;
use std::time::Duration;

use super::state::ConnectedState;
use crate::protocol::update::{ClockReading, Update};
use crate::protocol::{Cadence, ClientMessage, SUBTICKS, Welcome, put};

/// Input goes out about this often in a second, or with each checkpoint if those come faster.
const UPDATES_PER_SECOND: u64 = 20;
/// Each command is in this many updates in a row, and more for as long as the input margin leaves
/// them time to arrive. If all are lost, the server's next frame shows it.
const REPEATS: usize = 4;
const MOST_REPEATS: usize = 8;
/// Each claim is in this many. After that it would come too late.
const CLAIM_REPEATS: usize = 2;
/// The most claims and view times in an update, which a client that draws few frames has many of.
const MOST_CLAIMS: usize = 16;
const MOST_VIEW_TIMES: usize = 48;
const PACKETS_PER_UPDATE: usize = 4;

pub(super) fn encode(message: &ClientMessage) -> Vec<u8> {
    let mut packet = Vec::new();
    put(&mut packet, message);
    packet
}

pub(super) struct Pacing {
    /// The ticks after which it sends.
    cadence: Cadence,
    /// The tick that each of the last updates went up to, newest first.
    sent: [u64; MOST_REPEATS],
    repeats: usize,
    sequence: u8,
    is_hurried: bool,
}

impl Pacing {
    pub(super) fn new(welcome: &Welcome, margin: Duration) -> Self {
        let ticks = u64::from(welcome.rate.per_second()).div_ceil(UPDATES_PER_SECOND);
        let longest = (ticks as u16).try_into().unwrap_or(welcome.cadence.interval);
        let interval = welcome.cadence.interval.min(longest);
        let cadence = Cadence { interval, phase: welcome.cadence.phase % interval };
        let spare =
            margin.as_secs_f64() * f64::from(welcome.rate.per_second()) / f64::from(interval.get());
        let repeats = REPEATS.saturating_add(spare as usize).min(MOST_REPEATS);
        Self { cadence, sent: [0; MOST_REPEATS], repeats, sequence: 0, is_hurried: true }
    }

    pub(super) fn is_due(&self, tick: u64) -> bool {
        self.is_hurried || self.cadence.reached(tick) > self.cadence.reached(self.sent[0])
    }

    /// Sends the next update at once.
    pub(super) fn hurry(&mut self) {
        self.is_hurried = true;
    }
}

impl ConnectedState {
    pub(super) fn write_update(&mut self, tick: u64, now: Duration, out: &mut VecDeque<Vec<u8>>) {
        self.pacing.sequence =
            self.pacing.sequence.wrapping_add((tick > self.pacing.sent[0]).into());
        let mut update = self.report(tick, now);
        let all = Vec::from_iter(self.commands.unacknowledged(tick));
        let since =
            if self.commands.is_overdue { 0 } else { self.pacing.sent[self.pacing.repeats - 1] };
        let mut first = all.partition_point(|&(own, _)| own <= since);
        for _ in 0..PACKETS_PER_UPDATE {
            update.first_command = self.commands.run + first as u64;
            let (packet, count) = update.write(&all[first..]);
            out.push_back(packet);
            (first, update) = (first + count, Update { epoch: self.epoch, ..Update::default() });
            if first == all.len() {
                break;
            }
        }
        self.commands.is_overdue = first < all.len();
        self.pacing.is_hurried = false;
        if tick > self.pacing.sent[0] {
            self.pacing.sent.rotate_right(1);
            self.pacing.sent[0] = tick;
        }
    }

    /// All of an update but its commands.
    fn report(&self, tick: u64, now: Duration) -> Update {
        let subticks = |ticks: f64| (ticks * SUBTICKS as f64) as i64;
        let received = [&self.newest].into_iter().chain(self.earlier.iter().rev());
        let is_recent = |own: u64, repeats: usize| own > self.pacing.sent[repeats - 1];
        let predictions = self.predictions.iter().rev().take(MOST_CLAIMS);
        let claims =
            predictions.take_while(|it| is_recent(self.cadence.tick(it.checkpoint), CLAIM_REPEATS));
        let views = self.view_ticks.iter().rev().take(MOST_VIEW_TIMES);
        let views = views.take_while(|&&(own, _)| is_recent(own, REPEATS));
        let clock = ClockReading {
            tick,
            offset: self.clock.offset_in_subticks(tick),
            sequence: self.pacing.sequence,
        };
        Update {
            epoch: self.epoch,
            received: received.map(|frame| frame.checkpoint).collect(),
            held: subticks(self.clock.ticks_in(now.saturating_sub(self.newest_at))) as u64,
            clock: self.has_world.then_some(clock),
            view_lags: views.map(|&(own, view_tick)| subticks(own as f64 - view_tick)).collect(),
            claims: claims.map(|prediction| prediction.claim).collect(),
            fragments: self.reassembly.progress(),
            first_command: 0,
        }
    }
}
