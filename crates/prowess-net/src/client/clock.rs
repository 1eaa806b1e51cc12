//! Clock sync: keeps the client just far enough ahead of the server that its input arrives in time.
//!
//! The server reports the offset between the client's clock and its ticks that recent packets would
//! have needed. That does not depend on the offset in use, so there is no feedback to oscillate.

use std::collections::VecDeque;
use std::time::Duration;

use super::ClientOptions;
use crate::protocol::{SUBTICKS, Welcome};

/// About three seconds of reports.
const REPORTS: usize = 12;
/// How much faster, and slower, than real time the client may run to reach its offset.
const SPEED_UP: f64 = 0.25;
const SLOW_DOWN: f64 = 0.04;
/// In seconds: a burst of loss adds at most this to the buffer, and a larger gap is jumped.
const MAX_GAP_SECONDS: f64 = 0.25;

/// The client's clock. All its numbers are in ticks.
pub(super) struct Clock {
    ticks_per_second: f64,
    margin: f64,
    delay: f64,
    /// The local time of the last update.
    local: f64,
    offset: f64,
    needed: VecDeque<f64>,
    /// Local time minus a frame's tick on arrival, smoothed.
    frame_lag: Option<f64>,
    view_tick: f64,
}

impl Clock {
    pub(super) fn new(welcome: &Welcome, options: &ClientOptions, now: Duration) -> Self {
        let ticks_per_second = f64::from(welcome.rate.per_second());
        let ticks = |duration: Duration| duration.as_secs_f64() * ticks_per_second;
        let needed =
            welcome.tick as f64 + 1.0 - ticks(Duration::from_micros(welcome.hello_sent_at_micros));
        let margin = ticks(options.input_margin);
        Self {
            ticks_per_second,
            margin,
            delay: ticks(options.interpolation_delay),
            local: ticks(now),
            // One packet says little about jitter, so the first guess is generous.
            offset: needed + 1.0 + 2.0 * margin,
            needed: VecDeque::new(),
            frame_lag: None,
            view_tick: 0.0,
        }
    }

    pub(super) fn ticks_in(&self, duration: Duration) -> f64 {
        duration.as_secs_f64() * self.ticks_per_second
    }

    pub(super) fn report(&mut self, needed_offset: i64) {
        if self.needed.len() == REPORTS {
            self.needed.pop_front();
        }
        self.needed.push_back(needed_offset as f64 / SUBTICKS as f64);
    }

    pub(super) fn record_frame(&mut self, tick: u64, now: Duration) {
        let lag = self.ticks_in(now) - tick as f64;
        let is_near = |old: &f64| (lag - old).abs() < 2.0 * MAX_GAP_SECONDS * self.ticks_per_second;
        let near = self.frame_lag.filter(is_near);
        self.frame_lag = Some(near.map_or(lag, |old| old + (lag - old) / 16.0));
        // While the server stood still, the view ran on past its ticks.
        if near.is_none() {
            self.view_tick = self.view_tick.min(tick as f64);
        }
    }

    pub(super) fn advance(&mut self, now: Duration) {
        let elapsed = (self.ticks_in(now) - self.local).max(0.0);
        self.local += elapsed;
        let max_gap = MAX_GAP_SECONDS * self.ticks_per_second;
        if let Some(gap) = self.target(max_gap).map(|target| target - self.offset) {
            let is_far = gap > max_gap || gap < -4.0 * max_gap;
            // After the server has stalled, easing back would delay input for tens of seconds.
            let slow_down = if gap < -max_gap { SPEED_UP } else { SLOW_DOWN };
            self.offset +=
                if is_far { gap } else { gap.clamp(-slow_down * elapsed, SPEED_UP * elapsed) };
        }
        if let Some(lag) = self.frame_lag {
            self.view_tick = self.view_tick.max(self.local - lag - self.delay);
        }
    }

    /// Lets the time up to `now` pass with no tick, as it has on a server that is paused.
    pub(super) fn stand_still(&mut self, now: Duration) {
        let elapsed = (self.ticks_in(now) - self.local).max(0.0);
        (self.local, self.offset) = (self.local + elapsed, self.offset - elapsed);
        self.needed.iter_mut().for_each(|needed| *needed -= elapsed);
        self.frame_lag.iter_mut().for_each(|lag| *lag += elapsed);
    }

    fn target(&self, max_gap: f64) -> Option<f64> {
        let mut sorted = [0.0; REPORTS];
        let sorted = &mut sorted[..self.needed.len()];
        sorted.iter_mut().zip(&self.needed).for_each(|(slot, needed)| *slot = *needed);
        sorted.sort_unstable_by(f64::total_cmp);
        Some(sorted.last()?.min(sorted[sorted.len() / 2] + max_gap) + self.margin)
    }

    /// The tick that the client should have reached, with its fraction.
    pub(super) fn tick(&self) -> f64 {
        self.local + self.offset
    }

    pub(super) fn view_tick(&self) -> f64 {
        self.view_tick
    }

    /// The offset in effect, which is smaller while the client is held back at `tick`.
    pub(super) fn offset_in_subticks(&self, tick: u64) -> i64 {
        (self.offset.min(tick as f64 + 1.0 - self.local) * SUBTICKS as f64).ceil() as i64
    }
}
