//! Deciding whether to believe what a client says that it was looking at.
//!
//! An honest client's view trails its input by a steady lag. So a claim must suit both the latency
//! that the server has measured and the lag of that client's earlier claims. A liar can then neither
//! reach far back, nor pick for each shot the moment that suits it.

use std::time::Duration;

use super::Pace;
use crate::rewind::ViewMoment;

/// What clients interpolate by, unless the game changes it.
const USUAL_DELAY: Duration = Duration::from_millis(100);
/// How far a lag may be from what the latency suggests.
const TOLERANCE: Duration = Duration::from_millis(150);
/// How far it may be from the client's habit. Slow frames and lost packets need this much.
const SLACK: Duration = Duration::from_millis(50);
/// In ticks a tick: the fastest that an honest client's clock drifts.
const DRIFT: f64 = 0.25;

/// A claim, and what the server knows of its sender. All are in ticks.
#[derive(Clone, Copy)]
pub(super) struct Sighting {
    pub(super) claimed: ViewMoment,
    pub(super) sent_for: u64,
    pub(super) now: u64,
    /// The round trip, and the time that input waits for its tick.
    pub(super) latency: f64,
}

#[derive(Default)]
pub(super) struct Viewpoint {
    /// The lag of its claims so far, and the tick of the last one.
    habit: Option<(f64, u64)>,
}

impl Viewpoint {
    /// The claimed moment if it is likely, and otherwise the likeliest.
    pub(super) fn believable(&self, sighting: Sighting, pace: Pace) -> ViewMoment {
        let (made_at, lag) = plausible_lag(sighting, pace);
        let habit = self.habit.map_or(lag, |(habit, _)| habit);
        let is_steady = (lag - habit).abs() <= pace.ticks_in(SLACK) as f64;
        ViewMoment::at(made_at - if is_steady { lag } else { habit })
    }

    /// Only one claim a tick counts, so that sending many changes the habit no faster.
    pub(super) fn learn(&mut self, sighting: Sighting, pace: Pace) {
        let (_, lag) = plausible_lag(sighting, pace);
        let (habit, learnt_at) = self.habit.get_or_insert((lag, sighting.sent_for));
        if sighting.sent_for > *learnt_at {
            *habit += (lag - *habit).clamp(-DRIFT, DRIFT);
            *learnt_at = sighting.sent_for;
        }
    }
}

/// When the claim counts as made, and how far behind that its view can have been.
fn plausible_lag(sighting: Sighting, pace: Pace) -> (f64, f64) {
    let [usual_delay, tolerance] = [USUAL_DELAY, TOLERANCE].map(|time| pace.ticks_in(time) as f64);
    // Late input is given no more than the tolerance, whatever tick it is stamped with.
    let made_at = (sighting.sent_for as f64).max(sighting.now as f64 - tolerance);
    let (lag, expected) = (made_at - sighting.claimed.tick(), sighting.latency + usual_delay);
    (made_at, if (lag - expected).abs() <= tolerance { lag } else { expected })
}

#[cfg(test)]
mod tests {
    use prowess::TickRate;

    use super::*;

    /// At 60 Hz with no latency, a view is expected 6 ticks back. The tolerance is 9, and the slack 3.
    fn pace() -> Pace {
        Pace::new(TickRate::default(), 20)
    }

    fn sighting(claimed: f64, sent_for: u64) -> Sighting {
        Sighting { claimed: ViewMoment::at(claimed), sent_for, now: 1000, latency: 0.0 }
    }

    fn believed(viewpoint: &Viewpoint, claimed: f64, sent_for: u64) -> f64 {
        viewpoint.believable(sighting(claimed, sent_for), pace()).tick()
    }

    #[test]
    fn a_forged_moment_gives_way_to_the_one_that_latency_suggests() {
        let stranger = Viewpoint::default();
        assert_eq!(believed(&stranger, 985.0, 1000), 985.0);
        for forged in [0.0, 984.0, 1004.0, 1e6] {
            assert_eq!(believed(&stranger, forged, 1000), 994.0);
        }
    }

    #[test]
    fn backdated_input_does_not_make_an_old_moment_believable() {
        assert_eq!(believed(&Viewpoint::default(), 894.0, 900), 985.0);
    }

    #[test]
    fn a_moment_that_breaks_the_clients_habit_gives_way_to_the_habit() {
        let mut viewpoint = Viewpoint::default();
        viewpoint.learn(sighting(991.0, 999), pace());
        let believed = [988.0, 989.0, 995.0, 996.0].map(|at| believed(&viewpoint, at, 1000));
        assert_eq!(believed, [992.0, 989.0, 995.0, 992.0]);
    }

    #[test]
    fn many_claims_in_one_tick_move_the_habit_as_far_as_one() {
        let mut viewpoint = Viewpoint::default();
        viewpoint.learn(sighting(993.0, 999), pace());
        (0..100).for_each(|_| viewpoint.learn(sighting(986.0, 1000), pace()));
        assert_eq!(believed(&viewpoint, 986.0, 1000), 993.75);
    }
}
