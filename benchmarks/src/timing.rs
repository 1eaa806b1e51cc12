//! Timing work, and summarising the samples.

use std::time::Instant;

use anyhow::Result;

/// Rounds that run first and are not counted, so that buffers have grown.
const WARM_UP_ROUNDS: usize = 5;
pub const ROUNDS: usize = WARM_UP_ROUNDS + 101;

/// How long `work` took, in nanoseconds.
pub fn time(work: impl FnOnce() -> Result<()>) -> Result<f64> {
    let start = Instant::now();
    work()?;
    Ok(start.elapsed().as_secs_f64() * 1e9)
}

/// Calls `round` [`ROUNDS`] times, and returns the median of each of its `N` measurements.
///
/// Things to be compared belong in one round, so that a change in the machine's load hits them alike.
pub fn medians<const N: usize>(mut round: impl FnMut() -> Result<[f64; N]>) -> Result<[f64; N]> {
    let rounds = (0..ROUNDS).map(|_| round()).collect::<Result<Vec<_>>>()?;
    let counted = &rounds[WARM_UP_ROUNDS..];
    Ok(std::array::from_fn(|at| median(counted.iter().map(|round| round[at]))))
}

fn median(samples: impl Iterator<Item = f64>) -> f64 {
    let mut sorted: Vec<_> = samples.collect();
    sorted.sort_by(f64::total_cmp);
    sorted[sorted.len() / 2]
}
