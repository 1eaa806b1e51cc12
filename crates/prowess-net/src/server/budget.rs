//! How many bytes one client may be sent, which falls while its link is congested.

use std::time::Duration;

use super::rates::Rates;
use crate::bitrate::{bytes_per_second, kbit_per_second};
use crate::protocol::{HEADER_BYTES, MAX_PACKET};

/// A link is congested if its packets queue for this long, or it loses this share of them.
const QUEUEING: Duration = Duration::from_millis(60);
const LOSS: f64 = 0.35;
/// The share of the rate that is left after backing off, and the least that ever is.
const BACK_OFF: f64 = 0.7;
const LEAST_BYTES_PER_SECOND: f64 = 3000.0;
/// The share of the full rate that comes back in each calm period.
const RECOVERY: f64 = 1.0 / 16.0;
/// The link is judged this often, or once a round trip if that is longer.
const PERIOD: Duration = Duration::from_millis(400);
/// The quickest round trip of this many periods counts as the one with empty queues.
const PERIODS_KEPT: usize = 32;

/// Losses fade by this factor each period, so that one burst of them is not congestion.
const LOSS_MEMORY: f64 = 2.0 / 3.0;
/// When a client's own state takes the whole budget, every few frames still have this much room.
const LEAST_ROOM: usize = 400;

/// Rates are in bytes a tick, with the transport's headers.
pub(super) struct Budget {
    full_rate: f64,
    rate: f64,
    credit: f64,
    /// Ticks since a frame last had room.
    starved: u64,
    period: Period,
    /// Of each of the last periods, in ticks, newest first.
    quickest: [f64; PERIODS_KEPT],
}

#[derive(Default)]
struct Period {
    start: u64,
    bytes: f64,
    frames: f64,
    lost: f64,
}

impl Budget {
    pub(super) fn new(kbit: u32, tick: u64, rates: Rates) -> Self {
        let rate = bytes_per_second(kbit.into()) * rates.duration_of(1.0).as_secs_f64();
        let period = Period { start: tick, ..Period::default() };
        Self {
            full_rate: rate,
            rate,
            credit: 0.0,
            starved: 0,
            period,
            quickest: [f64::INFINITY; PERIODS_KEPT],
        }
    }

    pub(super) fn kbit(&self, rates: Rates) -> f64 {
        kbit_per_second(self.rate, rates.duration_of(1.0).as_secs_f64())
    }

    /// Lets the ticks between two checkpoints pass, and gives the bytes that the frame may have.
    pub(super) fn refill(&mut self, rates: Rates) -> usize {
        let earned = self.rate * rates.interval as f64;
        // What a large frame overdraws is forgiven after a second, or others would stand still.
        let most_owed = self.rate * rates.ticks_in(Duration::from_secs(1)) as f64;
        self.credit =
            (self.credit + earned).clamp(-most_owed, 2.0 * earned.max(HEADER_BYTES as f64));
        let room = ((self.credit - HEADER_BYTES as f64) as usize).min(MAX_PACKET);
        let room = if self.starved >= rates.heartbeat() { room.max(LEAST_ROOM) } else { room };
        self.starved = if room == 0 { self.starved + rates.interval } else { 0 };
        room
    }

    pub(super) fn spend(&mut self, bytes: usize) {
        let bytes = (bytes as u64 + HEADER_BYTES) as f64;
        (self.credit, self.period.bytes) = (self.credit - bytes, self.period.bytes + bytes);
    }

    /// Takes note of an acknowledgement that settled `frames`, of which some were `lost`.
    pub(super) fn observe(
        &mut self,
        round_trip: f64,
        [frames, lost]: [usize; 2],
        tick: u64,
        rates: Rates,
    ) {
        self.quickest[0] = self.quickest[0].min(round_trip);
        (self.period.frames, self.period.lost) =
            (self.period.frames + frames as f64, self.period.lost + lost as f64);
        let ticks = (tick - self.period.start) as f64;
        if ticks < round_trip.max(rates.ticks_in(PERIOD) as f64) {
            return;
        }
        let Period { bytes, frames, lost, .. } = self.period;
        let unloaded = self.quickest.into_iter().fold(f64::INFINITY, f64::min);
        let is_congested = self.quickest[0] > unloaded + rates.ticks_in(QUEUEING) as f64
            || lost > 4.0 && lost > LOSS * frames;
        let least = LEAST_BYTES_PER_SECOND * rates.duration_of(1.0).as_secs_f64();
        let rate = match is_congested {
            true => self.rate.min(bytes / ticks) * BACK_OFF,
            false => self.rate + self.full_rate * RECOVERY,
        };
        self.rate = rate.max(least).min(self.full_rate);
        self.quickest.rotate_right(1);
        self.quickest[0] = f64::INFINITY;
        self.period = Period {
            start: tick,
            bytes: 0.0,
            frames: frames * LOSS_MEMORY,
            lost: lost * LOSS_MEMORY,
        };
    }
}
