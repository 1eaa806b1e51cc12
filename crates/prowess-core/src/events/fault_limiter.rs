use std::mem::{Discriminant, discriminant};

use super::{Culprit, Fault, FaultReport};
use crate::{Error, Time};

/// Picks the faults to log, so that one that comes on every tick does not flood the log.
///
/// Faults of one kind in one definition count as repeats, whichever actors they happen to.
#[derive(Clone, Debug)]
pub struct FaultLimiter {
    interval: Time,
    seen: Vec<Seen>,
}

#[derive(Clone, Debug)]
struct Seen {
    kind: (Option<Culprit>, Discriminant<Fault>, Option<Discriminant<Error>>),
    last_admitted: Time,
    skipped: u64,
}

impl FaultLimiter {
    /// Admits a repeat once `interval` of the world's time has passed. With [`Time::NEVER`], none.
    pub fn new(interval: Time) -> Self {
        Self { interval, seen: Vec::new() }
    }

    /// If `report` should be logged, how many like it were skipped since the last one that was.
    pub fn admit(&mut self, report: &FaultReport) -> Option<u64> {
        let FaultReport { time, fault, culprit, .. } = *report;
        let kind = (culprit, discriminant(&fault), fault.error().as_ref().map(discriminant));
        let Some(seen) = self.seen.iter_mut().find(|seen| seen.kind == kind) else {
            self.seen.push(Seen { kind, last_admitted: time, skipped: 0 });
            return Some(0);
        };
        // A load or a rollback turns time back.
        if time.max(seen.last_admitted) - time.min(seen.last_admitted) < self.interval {
            seen.skipped += 1;
            return None;
        }
        seen.last_admitted = time;
        Some(std::mem::take(&mut seen.skipped))
    }
}

/// Admits a repeat every 10 seconds.
impl Default for FaultLimiter {
    fn default() -> Self {
        Self::new(Time::from_seconds(10.0))
    }
}
