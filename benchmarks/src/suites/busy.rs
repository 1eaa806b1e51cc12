//! Steps at 60 Hz, with eight timed modifiers and two periodic effects on every actor.

use anyhow::Result;

use super::Plan;
use crate::crowds::*;
use crate::report::{Comparison, Unit};
use crate::timing::{Rounds, Stopwatch};

pub fn run(plan: &Plan) -> Result<Vec<Comparison>> {
    let seconds = race(plan.rounds, &mut plan.enter_all()?)?;
    let compare = |key, label, pick: fn(&Second) -> f64| {
        let times = plan.entrants.iter().copied().zip(seconds.iter().map(pick));
        Comparison::new(key, label, Unit::Nanoseconds, times)
    };
    let mean = compare("mean", "Mean step, with ten effects per actor", |second| second.mean);
    let worst = compare("worst", "Worst step, with 20,000 periods due", |second| second.worst);
    Ok(vec![mean.core_ahead(25.0).plugin_ahead(5.0), worst.core_ahead(2.0)])
}

/// The times of the steps in one second. All periods fall due in one of them.
pub struct Second {
    pub mean: f64,
    pub worst: f64,
}

/// Adds the effects, and lets the entries play in turn, two seconds each round.
pub fn race(rounds: Rounds, entries: &mut [Entry]) -> Result<Vec<Second>> {
    entries.iter_mut().try_for_each(|entry| entry.crowd.add_effects())?;
    let medians = rounds.medians(|watch| {
        let seconds = entries.iter_mut().map(|entry| {
            // As in the other suites, the first lap takes the caches back from the other entrants.
            play_second(Stopwatch::Off, &mut *entry.crowd)?;
            play_second(watch, &mut *entry.crowd)
        });
        Ok(seconds.collect::<Result<Vec<_>>>()?.into_flattened())
    })?;
    entries.iter().try_for_each(|entry| expect_played(entry, 2 * rounds.total()))?;
    Ok(medians.as_chunks().0.iter().map(|&[mean, worst]| Second { mean, worst }).collect())
}

fn play_second(watch: Stopwatch, crowd: &mut dyn Crowd) -> Result<[f64; 2]> {
    let (mut total, mut worst) = (0.0, 0.0_f64);
    for _ in 0..TICKS_PER_SECOND {
        let step = watch.time(|| {
            crowd.step();
            Ok(())
        })?;
        (total, worst) = (total + step, worst.max(step));
    }
    Ok([total / TICKS_PER_SECOND as f64, worst])
}

pub fn expect_played(entry: &Entry, seconds: usize) -> Result<()> {
    entry.expect(Stat::Health, |_| FULL - POISON * seconds as f64)?;
    entry.expect(Stat::Mana, |_| FULL + MEDITATION * seconds as f64)?;
    entry.expect(Stat::Armor, |_| USUAL + BLESSINGS as f64)
}
