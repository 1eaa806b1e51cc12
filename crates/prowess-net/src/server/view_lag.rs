//! Validation of the view times that clients send for lag compensation.
//!
//! An honest client's view trails its input by a steady lag. So a view time must fit both the
//! measured latency and that client's usual lag. A cheater can then neither rewind far back, nor
//! pick a convenient time for each shot.

use std::time::Duration;

use super::Rates;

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
    /// How far the view trailed the tick that it was `sent_for`.
    pub(super) lag: f64,
    pub(super) sent_for: u64,
    pub(super) now: u64,
    /// The round trip, and the time that input waits for its tick.
    pub(super) latency: f64,
}

#[derive(Default)]
pub(super) struct ViewLag {
    /// The smoothed lag of the client's view times.
    usual_lag: Option<f64>,
}

impl ViewLag {
    /// The client's view tick if it is plausible, and otherwise the one that its usual lag gives.
    /// Call it once a tick.
    pub(super) fn validate(&mut self, view_report: ViewReport, rates: Rates) -> f64 {
        let (made_at, lag) = plausible_lag(view_report, rates);
        let usual_lag = self.usual_lag.get_or_insert(lag);
        let is_steady = (lag - *usual_lag).abs() <= rates.ticks_in(SLACK) as f64;
        let view_tick = made_at - if is_steady { lag } else { *usual_lag };
        *usual_lag += (lag - *usual_lag).clamp(-DRIFT, DRIFT);
        view_tick
    }
}

/// The tick that the report counts from, and its lag, or the expected lag if that is implausible.
fn plausible_lag(view_report: ViewReport, rates: Rates) -> (f64, f64) {
    let [usual_delay, tolerance] = [USUAL_DELAY, TOLERANCE].map(|time| rates.ticks_in(time) as f64);
    // Late input is given no more than the tolerance, whatever tick it is stamped with.
    let made_at = (view_report.sent_for as f64).max(view_report.now as f64 - tolerance);
    let lag = made_at - view_report.sent_for as f64 + view_report.lag;
    let expected = view_report.latency + usual_delay;
    (made_at, if (lag - expected).abs() <= tolerance { lag } else { expected })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The lag that is believed, after a second of the 15 ticks that a latency of 9 suggests.
    fn believed(lag: f64) -> f64 {
        let (rates, mut view_lag) =
            (Rates::new(prowess::TickRate::new(60).unwrap(), 30), ViewLag::default());
        let mut report = |now, lag| {
            now as f64
                - view_lag.validate(ViewReport { lag, sent_for: now, now, latency: 9.0 }, rates)
        };
        (100..160).for_each(|now| _ = report(now, 15.0));
        report(160, lag)
    }

    #[test]
    fn a_lag_within_50_ms_of_the_usual_one_is_believed_and_no_other() {
        assert_eq!([12.0, 18.0].map(believed), [12.0, 18.0]);
        assert_eq!([11.0, 19.0, 30.0, -5.0, f64::INFINITY].map(believed), [15.0; 5]);
    }

    #[test]
    fn input_that_is_stamped_long_ago_reaches_back_no_further_than_the_tolerance() {
        let report = ViewReport { lag: 6.0, sent_for: 100, now: 1000, latency: 0.0 };
        let rates = Rates::new(prowess::TickRate::new(60).unwrap(), 30);
        assert_eq!(ViewLag::default().validate(report, rates), 1000.0 - 9.0 - 6.0);
    }
}
