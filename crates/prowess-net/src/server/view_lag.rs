//! Validation of the view times that clients send for lag compensation.
//!
//! An honest client's view trails its input by a steady lag. So a view time must fit both the
//! measured latency and that client's usual lag. A cheater can then neither rewind far back, nor
//! pick a convenient time for each shot.

use std::time::Duration;

use super::Rates;
use crate::rewind::ViewTime;

/// The default interpolation delay of clients.
const USUAL_DELAY: Duration = Duration::from_millis(100);
/// How far a lag may be from what the latency suggests.
const TOLERANCE: Duration = Duration::from_millis(150);
/// How far a lag may be from the client's usual lag. Slow frames and lost packets need this much.
const SLACK: Duration = Duration::from_millis(50);
/// In ticks per tick: the fastest that an honest client's clock drifts.
const DRIFT: f64 = 0.25;

/// A client's view time, with what is needed to validate it. All fields are in ticks.
#[derive(Clone, Copy)]
pub(super) struct ViewReport {
    pub(super) claimed: ViewTime,
    pub(super) sent_for: u64,
    pub(super) now: u64,
    /// The round trip, and the time that input waits for its tick.
    pub(super) latency: f64,
}

#[derive(Default)]
pub(super) struct ViewLag {
    /// The smoothed lag of the client's view times, and the tick of the last one.
    usual_lag: Option<(f64, u64)>,
}

impl ViewLag {
    /// The client's view time if it is plausible, and otherwise the one that its usual lag gives.
    pub(super) fn validate(&self, view_report: ViewReport, rates: Rates) -> ViewTime {
        let (made_at, lag) = plausible_lag(view_report, rates);
        let usual_lag = self.usual_lag.map_or(lag, |(usual_lag, _)| usual_lag);
        let is_steady = (lag - usual_lag).abs() <= rates.ticks_in(SLACK) as f64;
        ViewTime::at(made_at - if is_steady { lag } else { usual_lag })
    }

    /// Only one report a tick counts, so that sending many changes the usual lag no faster.
    pub(super) fn update_usual_lag(&mut self, view_report: ViewReport, rates: Rates) {
        let (_, lag) = plausible_lag(view_report, rates);
        let (usual_lag, updated_at) = self.usual_lag.get_or_insert((lag, view_report.sent_for));
        if view_report.sent_for > *updated_at {
            *usual_lag += (lag - *usual_lag).clamp(-DRIFT, DRIFT);
            *updated_at = view_report.sent_for;
        }
    }
}

/// The tick that the report counts from, and its lag, or the expected lag if that is implausible.
fn plausible_lag(view_report: ViewReport, rates: Rates) -> (f64, f64) {
    let [usual_delay, tolerance] = [USUAL_DELAY, TOLERANCE].map(|time| rates.ticks_in(time) as f64);
    // Late input is given no more than the tolerance, whatever tick it is stamped with.
    let made_at = (view_report.sent_for as f64).max(view_report.now as f64 - tolerance);
    let (lag, expected) = (made_at - view_report.claimed.tick(), view_report.latency + usual_delay);
    (made_at, if (lag - expected).abs() <= tolerance { lag } else { expected })
}

#[cfg(test)]
mod tests {
    use prowess::TickRate;

    use super::*;

    /// At 60 Hz with no latency, a view is expected 6 ticks back. The tolerance is 9, and the slack 3.
    fn rates() -> Rates {
        Rates::new(TickRate::default(), 20)
    }

    fn view_report(claimed: f64, sent_for: u64) -> ViewReport {
        ViewReport { claimed: ViewTime::at(claimed), sent_for, now: 1000, latency: 0.0 }
    }

    fn validated(view_lag: &ViewLag, claimed: f64, sent_for: u64) -> f64 {
        view_lag.validate(view_report(claimed, sent_for), rates()).tick()
    }

    #[test]
    fn a_forged_view_time_is_replaced_by_the_one_that_latency_suggests() {
        let stranger = ViewLag::default();
        assert_eq!(validated(&stranger, 985.0, 1000), 985.0);
        for forged in [0.0, 984.0, 1004.0, 1e6] {
            assert_eq!(validated(&stranger, forged, 1000), 994.0);
        }
    }

    #[test]
    fn backdated_input_does_not_make_an_old_view_time_valid() {
        assert_eq!(validated(&ViewLag::default(), 894.0, 900), 985.0);
    }

    #[test]
    fn a_view_time_far_from_the_usual_lag_is_replaced() {
        let mut view_lag = ViewLag::default();
        view_lag.update_usual_lag(view_report(991.0, 999), rates());
        let validated = [988.0, 989.0, 995.0, 996.0].map(|at| validated(&view_lag, at, 1000));
        assert_eq!(validated, [992.0, 989.0, 995.0, 992.0]);
    }

    #[test]
    fn many_reports_in_one_tick_move_the_usual_lag_as_far_as_one() {
        let mut view_lag = ViewLag::default();
        view_lag.update_usual_lag(view_report(993.0, 999), rates());
        (0..100).for_each(|_| view_lag.update_usual_lag(view_report(986.0, 1000), rates()));
        assert_eq!(validated(&view_lag, 986.0, 1000), 993.75);
    }
}
