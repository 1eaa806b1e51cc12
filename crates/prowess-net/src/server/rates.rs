use std::num::NonZeroU16;
use std::time::Duration;

use prowess::TickRate;

use crate::protocol::Cadence;

/// The server's send intervals and rate limits, in ticks, which are its only clock.
#[derive(Clone, Copy)]
pub(super) struct Rates {
    rate: u64,
    /// Ticks between checkpoints.
    pub(super) interval: u64,
}

impl Rates {
    pub(super) fn new(rate: TickRate, frames_per_second: u32) -> Self {
        let (rate, frames) = (u64::from(rate.per_second()), u64::from(frames_per_second));
        Self { rate, interval: ((rate + frames / 2) / frames).max(rate.div_ceil(128)) }
    }

    /// Up to four, spread over the ticks between two checkpoints.
    pub(super) fn cadences(self) -> impl Iterator<Item = Cadence> + Clone {
        let interval = NonZeroU16::new(self.interval as u16).unwrap_or(NonZeroU16::MIN);
        let count = interval.get().min(4);
        (0..count).map(move |at| Cadence { interval, phase: at * interval.get() / count })
    }

    #[inline]
    pub(super) fn ticks_in(self, duration: Duration) -> u64 {
        let part = (u64::from(duration.subsec_nanos()) * self.rate).div_ceil(1_000_000_000);
        duration.as_secs().saturating_mul(self.rate).saturating_add(part)
    }

    pub(super) fn duration_of(self, ticks: f64) -> Duration {
        Duration::try_from_secs_f64(ticks / self.rate as f64).unwrap_or_default()
    }

    /// The longest gap between frames, which keeps the client's clock in sync.
    pub(super) fn heartbeat(self) -> u64 {
        self.rate.div_ceil(4)
    }

    /// The longest gap between frames while something has not been acknowledged.
    pub(super) fn resend(self) -> u64 {
        self.rate.div_ceil(10)
    }

    /// About 4 Mbit/s.
    pub(super) fn fragments_per_tick(self) -> usize {
        480u64.div_ceil(self.rate) as usize
    }

    /// The time that so many fragments take at about 250 kbit/s.
    pub(super) fn longest_transfer(self, fragments: usize) -> u64 {
        fragments as u64 * self.rate / 30
    }

    /// An honest client sends up to four packets for a tick, and one for a frame or a fragment.
    pub(super) fn packets_per_tick(self) -> u64 {
        6 + self.fragments_per_tick() as u64
    }

    /// Room for the packets that pile up while the server itself stalls for several seconds.
    pub(super) fn packet_burst(self) -> u64 {
        self.packets_per_tick() * self.rate
    }

    pub(super) fn is_new_second(self, tick: u64) -> bool {
        tick.is_multiple_of(self.rate)
    }
}
