//! Gathering the figures of many runs.

use std::collections::BTreeMap;
use std::fmt;

use prowess_core::{Location, Printable};

use super::distribution::Distribution;
use super::estimate::Moments;
use super::figure::Sample;
use super::{Estimate, ExpectedRange, Figure, Subject};
use crate::{Failure, Scenario};

const HISTOGRAM_BARS: usize = 32;

/// What one [`Figure`] came to over the runs.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Summary {
    /// How many runs had it. Only a time to kill is missing from some.
    pub count: u32,
    /// The mean.
    pub mean: Estimate,
    /// The standard deviation.
    pub std_dev: f64,
    /// The least value.
    pub min: f64,
    /// The value that 5% of the runs were below.
    pub p5: f64,
    /// The value that half of them were below.
    pub median: f64,
    /// The value that 95% of them were below.
    pub p95: f64,
    /// The greatest value.
    pub max: f64,
    /// The first seed that gave the least value.
    pub min_seed: u64,
    /// The first seed that gave the greatest.
    pub max_seed: u64,
    /// Each bar's least and greatest value, and its share of the runs.
    pub histogram: Vec<[f64; 3]>,
    /// For a variant, its mean less the baseline's, if both have one.
    pub change: Option<Estimate>,
}

/// The verdict on one expected range, or on the faults of all the runs.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Check {
    /// Where it is written.
    pub location: Option<Location>,
    /// What should be.
    pub expected: String,
    /// What was found.
    pub actual: String,
    /// Whether that is right.
    pub passed: bool,
}

impl fmt::Display for Check {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.location.iter().try_for_each(|location| write!(f, "{location}: "))?;
        write!(f, "expected {}, found {}", Printable(&self.expected), Printable(&self.actual))
    }
}

/// What many runs of one scenario came to.
#[derive(Clone, Debug, PartialEq)]
#[must_use = "a failed range goes unnoticed unless the results are looked at"]
#[non_exhaustive]
pub struct Results {
    /// The path of the scenario's file.
    pub name: String,
    /// How many runs there were.
    pub runs: u32,
    /// The seed of the first. Each of the others has the next.
    pub seed: u64,
    /// Those of the whole run, and then each actor's in file order. A total comes before its parts,
    /// of which the largest is first. One that never came up is left out.
    pub figures: Vec<(Figure, Summary)>,
    /// The expected ranges, and then a failure if any run had a fault.
    pub checks: Vec<Check>,
}

impl Results {
    /// One figure.
    pub fn get(&self, figure: &Figure) -> Option<&Summary> {
        self.figures.iter().find(|(own, _)| own == figure).map(|(_, summary)| summary)
    }

    /// Whether every figure lay in its range, and no run had a fault.
    pub fn passed(&self) -> bool {
        self.checks.iter().all(|check| check.passed)
    }

    /// For a game's own tests.
    ///
    /// # Panics
    ///
    /// If a check failed, with those that did as the message.
    #[track_caller]
    pub fn assert_passed(&self) {
        let failed = self.checks.iter().filter(|check| !check.passed).map(Check::to_string);
        assert!(self.passed(), "{}", Vec::from_iter(failed).join("\n"));
    }
}

/// One run.
pub(super) struct Played {
    pub(super) sample: Sample,
    /// The first thing that went wrong.
    pub(super) failure: Option<Failure>,
}

#[derive(Default)]
struct Series {
    values: Moments,
    distribution: Distribution,
    /// The least and the greatest, with their seeds.
    extremes: Option<[(f64, u64); 2]>,
    baseline: Moments,
    /// Over the seeds for which both have a value.
    changes: Moments,
}

impl Series {
    /// For a figure that first comes up after `runs` runs.
    fn after(runs: u32, figure: &Figure, first_seed: u64) -> Self {
        let mut series = Self::default();
        if runs > 0 && figure.metric.if_absent().is_some() {
            [series.values, series.baseline, series.changes] = [Moments::of_zeros(runs); 3];
            series.distribution.add(0.0, runs);
            series.extremes = Some([(0.0, first_seed); 2]);
        }
        series
    }

    fn add(&mut self, value: f64, seed: u64) {
        self.values.add(value);
        self.distribution.add(value, 1);
        let [least, greatest] = self.extremes.get_or_insert([(value, seed); 2]);
        if value < least.0 {
            *least = (value, seed);
        } else if value > greatest.0 {
            *greatest = (value, seed);
        }
    }

    fn summary(&self, figure: &Figure, is_variant: bool) -> Option<Summary> {
        let [(min, min_seed), (max, max_seed)] = self.extremes?;
        let [p5, median, p95] = [0.05, 0.5, 0.95].map(|share| self.distribution.quantile(share));
        Some(Summary {
            count: self.values.count,
            mean: if figure.metric.is_rate() { self.values.rate() } else { self.values.mean() },
            std_dev: self.values.std_dev(),
            min,
            p5,
            median,
            p95,
            max,
            min_seed,
            max_seed,
            histogram: self.distribution.histogram(HISTOGRAM_BARS),
            change: (is_variant && self.baseline.count > 0).then(|| self.change()),
        })
    }

    /// Pairing the runs by seed narrows the interval, but needs a value from each of both.
    fn change(&self) -> Estimate {
        let is_paired = [self.values.count, self.baseline.count] == [self.changes.count; 2];
        if is_paired { self.changes.mean() } else { self.values.mean().minus(self.baseline.mean()) }
    }
}

/// The runs of one scenario so far. They are added in the order of their seeds, so that no sum
/// depends on which thread was quicker.
pub(super) struct Accumulator {
    first_seed: u64,
    runs: u32,
    is_variant: bool,
    series: BTreeMap<Figure, Series>,
    /// How many runs failed, and the first of them.
    failures: Option<(u32, u64, Failure)>,
}

impl Accumulator {
    pub(super) fn new(first_seed: u64, is_variant: bool) -> Self {
        Self { first_seed, runs: 0, is_variant, series: BTreeMap::new(), failures: None }
    }

    pub(super) fn add(&mut self, Played { sample, failure }: &Played, baseline: &Sample) {
        let seed = self.first_seed.wrapping_add(self.runs.into());
        sample.keys().chain(baseline.keys()).for_each(|figure| self.include(figure));
        for (figure, series) in &mut self.series {
            let value = |sample: &Sample| sample.get(figure).copied().or(figure.metric.if_absent());
            let (own, before) = (value(sample), value(baseline));
            own.into_iter().for_each(|own| series.add(own, seed));
            before.into_iter().for_each(|before| series.baseline.add(before));
            own.zip(before).into_iter().for_each(|(own, before)| series.changes.add(own - before));
        }
        if let Some(failure) = failure {
            self.failures.get_or_insert_with(|| (0, seed, failure.clone())).0 += 1;
        }
        self.runs += 1;
    }

    fn include(&mut self, figure: &Figure) {
        if !self.series.contains_key(figure) {
            self.series.insert(figure.clone(), Series::after(self.runs, figure, self.first_seed));
        }
    }

    pub(super) fn finish(mut self, scenario: &Scenario, ranges: &[ExpectedRange]) -> Results {
        ranges.iter().for_each(|range| self.include(&range.figure));
        let Self { first_seed: seed, runs, is_variant, series, failures } = self;
        let summarise = |(figure, series): (Figure, Series)| {
            let summary = series.summary(&figure, is_variant)?;
            Some((figure, summary))
        };
        let mut figures = Vec::from_iter(series.into_iter().filter_map(summarise));
        let group = |figure: &Figure| {
            let mut names = scenario.script.actors.iter().map(|actor| Some(&actor.name));
            let kind = figure.subject.as_ref().map(Subject::kind_and_name).map(|(kind, _)| kind);
            let place = names.position(|name| name == figure.actor.as_ref());
            (figure.actor.is_some(), place, figure.metric, kind)
        };
        figures.sort_by(|(a, first), (b, second)| {
            group(a).cmp(&group(b)).then(second.mean.value.total_cmp(&first.mean.value))
        });
        let name = scenario.name().into();
        let mut results = Results { name, runs, seed, figures, checks: Vec::new() };
        results.checks = ranges.iter().map(|it| it.check(results.get(&it.figure))).collect();
        results.checks.extend(failures.map(|(count, seed, mut first)| Check {
            location: first.location.take(),
            expected: "no run to go wrong".into(),
            actual: format!("that {count} of {runs} did, first with seed {seed}: {first}"),
            passed: false,
        }));
        results
    }
}
