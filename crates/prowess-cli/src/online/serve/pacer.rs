use std::time::{Duration, Instant};

use prowess::TickRate;

/// Keeps ticks in sync with the wall clock.
pub(crate) struct Pacer {
    tick_length: Duration,
    due: Instant,
}

impl Pacer {
    /// A longer stall is not made up for, since a burst of ticks would outrun every client's input.
    const LONGEST_CATCH_UP: Duration = Duration::from_millis(250);

    pub(crate) fn new(rate: TickRate) -> Self {
        Self { tick_length: Duration::from_secs(1) / rate.per_second(), due: Instant::now() }
    }

    /// Sleeps until the next tick. Returns the time that it skipped after a stall, if any.
    pub(crate) fn wait(&mut self) -> Option<Duration> {
        self.due += self.tick_length;
        let now = Instant::now();
        let lateness = now.saturating_duration_since(self.due);
        if lateness > Self::LONGEST_CATCH_UP {
            self.due = now;
            return Some(lateness);
        }
        std::thread::sleep(self.due.saturating_duration_since(now));
        None
    }
}
