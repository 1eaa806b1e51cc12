//! Playing scenarios on the same seeds, on several threads.

use std::num::NonZeroUsize;
use std::ops::ControlFlow;

use prowess_core::TickRate;
use prowess_core::trace::Tracing;

use super::meter::Meter;
use super::results::{Accumulator, Played};
use super::{ExpectedRange, Results};
use crate::{RunOptions, Scenario, StageError, map_in_order};

const DEFAULT_RUNS: u32 = 1_000;

/// How to play many runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct SimOptions {
    runs: Option<u32>,
    threads: Option<NonZeroUsize>,
    run: RunOptions,
}

impl SimOptions {
    /// As the scenario's file says, on all cores.
    pub fn new() -> Self {
        Self::default()
    }

    /// Replaces the fight's `runs`. There is always at least one.
    pub fn with_runs(self, runs: impl Into<Option<u32>>) -> Self {
        Self { runs: runs.into(), ..self }
    }

    /// Replaces the seed of the first run, which is the scenario's.
    pub fn with_seed(self, seed: impl Into<Option<u64>>) -> Self {
        Self { run: self.run.with_seed(seed), ..self }
    }

    /// Replaces the scenario's own tick rate.
    pub fn with_tick_rate(self, rate: impl Into<Option<TickRate>>) -> Self {
        Self { run: self.run.with_tick_rate(rate), ..self }
    }

    /// Limits the threads, which changes no result. 0 stands for one on each core.
    pub fn with_threads(self, threads: usize) -> Self {
        Self { threads: NonZeroUsize::new(threads), ..self }
    }
}

impl Scenario {
    /// Plays it under many seeds, and checks its expected ranges. The timeline's own expectations
    /// are not judged.
    pub fn simulate(&self, options: SimOptions) -> Result<Results, StageError> {
        Ok(simulate(self, &[], options, |_, _| ())?.0)
    }

    /// How many ranges its fight expects, which [`simulate`](Self::simulate) checks and a single
    /// run does not.
    pub fn expected_ranges(&self) -> usize {
        self.ranges().len()
    }

    /// Whether an attribute stands for health. Without one, nothing counts as damage or healing.
    pub fn has_health(&self) -> bool {
        self.script.health.is_some()
    }

    pub(super) fn ranges(&self) -> &[ExpectedRange] {
        self.script.fight.as_ref().map_or(&[], |fight| &fight.ranges)
    }

    fn play(&self, options: RunOptions) -> Result<Played, StageError> {
        let (mut world, stage) = self.stage(options, 1)?;
        world.set_tracing(Tracing::new().with_changes(true));
        let (mut judge, mut meter) = (stage.silent_judge(), Meter::new(&stage));
        for tick in 0.. {
            let outcomes = world.step_with(|sim| judge.play(sim, tick));
            judge.record(outcomes, world.events());
            meter.observe(judge.stage(), world.view(), world.events());
            world.clear_events();
            // The meter has just looked at everyone's health, which the judge would do again.
            let goes_on = stage.ends_only_by_a_fall(tick) && meter.are_all_standing();
            if !goes_on && judge.ends_after(tick, world.view()) {
                break;
            }
        }
        let sample = meter.finish(world.view(), &judge.winners(world.view()));
        let failure = judge.fault_failures().next().or_else(|| judge.failures.first().cloned());
        Ok(Played { sample, failure })
    }
}

/// Each variant comes with the ranges that it is held to. `progress` is told how many seeds are
/// done, and of how many.
pub(super) fn simulate(
    baseline: &Scenario,
    variants: &[(&Scenario, &[ExpectedRange])],
    options: SimOptions,
    mut progress: impl FnMut(u32, u32),
) -> Result<(Results, Vec<Results>), StageError> {
    let script = &baseline.script;
    let own_runs = || Some(script.fight.as_ref()?.runs?.get());
    let runs = options.runs.or_else(own_runs).unwrap_or(DEFAULT_RUNS).max(1);
    let (seed, mut done) = (options.run.seed.unwrap_or(script.seed), 0);
    let mut first = Accumulator::new(seed, false);
    let mut others = Vec::from_iter(variants.iter().map(|_| Accumulator::new(seed, true)));
    let play = |at: usize| {
        let options = options.run.with_seed(seed.wrapping_add(at as u64));
        let others = variants.iter().map(|(scenario, _)| scenario.play(options));
        Ok((baseline.play(options)?, others.collect::<Result<Vec<_>, StageError>>()?))
    };
    let gather = |played: Result<(Played, Vec<Played>), StageError>| {
        let (base, rest) = played.map_or_else(ControlFlow::Break, ControlFlow::Continue)?;
        first.add(&base, &base.sample);
        others.iter_mut().zip(rest).for_each(|(all, one)| all.add(&one, &base.sample));
        done += 1;
        progress(done, runs);
        ControlFlow::Continue(())
    };
    if let ControlFlow::Break(error) = map_in_order(runs as usize, options.threads, play, gather) {
        return Err(error);
    }
    let others = others.into_iter().zip(variants).map(|(all, (it, ranges))| all.finish(it, ranges));
    Ok((first.finish(baseline, baseline.ranges()), others.collect()))
}
