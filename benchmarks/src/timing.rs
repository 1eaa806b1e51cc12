//! Timing work, and summarising the samples.

use std::num::NonZero;
use std::time::Instant;

use anyhow::Result;

/// How often a suite repeats its work.
#[derive(Clone, Copy)]
pub struct Rounds {
    counted: NonZero<usize>,
}

impl Rounds {
    /// With more, the suites would outlast their hour-long timers.
    pub const MAX: usize = 101;
    /// These run first and are not timed, so that buffers have grown.
    const WARM_UP: usize = 2;

    pub fn new(counted: NonZero<usize>) -> Self {
        Self { counted }
    }

    /// With those that warm up.
    pub fn total(self) -> usize {
        Self::WARM_UP + self.counted.get()
    }

    /// How often [`Stopwatch::time_warm`] does its work, if it is called once in each round.
    pub fn laps(self) -> f64 {
        2.0 * self.total() as f64
    }

    /// Runs all the rounds, and returns the median of each measurement that `round` returns.
    ///
    /// Things to be compared belong in one round, so that a change in the machine's load hits them alike.
    pub fn medians<S: AsMut<[f64]>>(
        self,
        mut round: impl FnMut(Stopwatch) -> Result<S>,
    ) -> Result<S> {
        for _ in 0..Self::WARM_UP {
            round(Stopwatch::Off)?;
        }
        let mut medians = round(Stopwatch::On)?;
        let rest = (1..self.counted.get()).map(|_| round(Stopwatch::On));
        let mut rest = rest.collect::<Result<Vec<_>>>()?;
        for (at, first) in medians.as_mut().iter_mut().enumerate() {
            *first = median(rest.iter_mut().map(|round| round.as_mut()[at]).chain([*first]));
        }
        Ok(medians)
    }
}

#[derive(Clone, Copy)]
pub enum Stopwatch {
    On,
    Off,
}

impl Stopwatch {
    /// How long `work` took, in nanoseconds.
    pub fn time(self, mut work: impl FnMut() -> Result<()>) -> Result<f64> {
        match self {
            Self::On => timed(&mut work),
            Self::Off => work().map(|()| 0.0),
        }
    }

    /// Runs `work` twice and times the second run, which finds its own data in the caches.
    pub fn time_warm(self, mut work: impl FnMut() -> Result<()>) -> Result<f64> {
        work()?;
        self.time(work)
    }
}

/// One symbol around all timed work, for a profiler to collect in.
#[inline(never)]
fn timed(work: &mut dyn FnMut() -> Result<()>) -> Result<f64> {
    let mut result = Ok(0.0);
    // Counting allocations would slow whoever makes most of them.
    allocation_counter::opt_out(|| {
        let start = Instant::now();
        result = work().map(|()| start.elapsed().as_secs_f64() * 1e9);
    });
    result
}

fn median(samples: impl Iterator<Item = f64>) -> f64 {
    let mut sorted: Vec<_> = samples.collect();
    sorted.sort_by(f64::total_cmp);
    sorted[sorted.len() / 2]
}
