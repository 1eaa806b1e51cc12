//! What happened in one stretch of the soak, and whether that is good enough.

use std::fmt;

#[derive(Default)]
pub struct Period {
    ticks: i64,
    /// Of the heap that was live after each tick: server, clients, bots and links together.
    sum_bytes: i64,
    peak_bytes: i64,
    pub games: u64,
    pub kills: u64,
    pub joins: u64,
    pub leaves: u64,
    pub timeouts: u64,
    /// Times that a client's copy of the world was compared with the server's.
    pub audits: u64,
    /// Times that a client's prediction of its own pawn was, and how often it was exact.
    pub predictions: u64,
    pub right_predictions: u64,
}

impl Period {
    pub const HEADING: &str =
        " minute  mean KiB  peak KiB  games  kills  joins  leaves  timeouts  audits  predicted";

    pub fn note_heap(&mut self, live_bytes: i64) {
        self.ticks += 1;
        self.sum_bytes += live_bytes;
        self.peak_bytes = self.peak_bytes.max(live_bytes);
    }

    pub fn mean_bytes(&self) -> i64 {
        self.sum_bytes / self.ticks.max(1)
    }

    pub fn check_play(&self) -> Result<(), String> {
        let needs = [
            (self.games > 0, "no game ended"),
            (self.kills > 0, "nobody was killed"),
            (self.joins > 0, "nobody joined"),
            (self.leaves > 0, "nobody left"),
            (self.timeouts > 0, "nobody timed out"),
            (self.audits > 0, "no client was sent the world"),
            (self.share_predicted() >= 0.8, "clients mispredicted their own pawns"),
        ];
        needs.into_iter().try_for_each(|(is_met, lack)| is_met.then_some(()).ok_or(lack.into()))
    }

    fn share_predicted(&self) -> f64 {
        self.right_predictions as f64 / self.predictions.max(1) as f64
    }
}

impl fmt::Display for Period {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { games, kills, joins, leaves, timeouts, audits, .. } = self;
        let (peak, predicted) = (self.peak_bytes / 1024, 100.0 * self.share_predicted());
        write!(f, "{:>10}", self.mean_bytes() / 1024)?;
        write!(f, "{peak:>10}{games:>7}{kills:>7}{joins:>7}{leaves:>8}{timeouts:>10}")?;
        write!(f, "{audits:>8}{predicted:>10.1}%")
    }
}
