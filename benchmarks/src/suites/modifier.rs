//! The life of a timed modifier: add it, read the value, remove it, and read again.

use anyhow::{Result, ensure};

use super::Plan;
use crate::crowds::{ACTORS, HASTE, Stat, USUAL};
use crate::report::{Comparison, Unit};

pub fn run(plan: &Plan) -> Result<Vec<Comparison>> {
    let mut entries = plan.enter_all()?;
    let expected = [USUAL * HASTE, USUAL].map(|speed| speed * ACTORS as f64);
    let times = plan.race(&mut entries, |crowd| {
        let sums = crowd.cycle_haste()?;
        ensure!(sums == expected, "the speeds added up to {sums:?}, not {expected:?}");
        Ok(())
    })?;
    entries.iter().try_for_each(|entry| entry.expect(Stat::Speed, |_| USUAL))?;
    let label = "Add a timed modifier, read, remove and read, per actor";
    Ok(vec![Comparison::new("cycle", label, Unit::Nanoseconds, times).core_ahead(10.0)])
}
