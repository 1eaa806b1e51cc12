//! `prowess sim`.

mod args;
mod json;
mod text;

pub(crate) use args::SimArgs;
use indicatif::{ProgressBar, ProgressStyle};
use prowess::Registry;
use prowess::scenario::Scenario;
use prowess::scenario::balance::*;

use crate::Status;
use crate::console::Console;

/// What a study found, sorted by the option that asked for it.
struct Outcome<'a> {
    baseline: &'a Results,
    /// Each number that was swept, with its points.
    sweeps: Vec<(&'a str, Vec<(f64, &'a Results)>)>,
    weights: Vec<Weight<'a>>,
    comparison: Option<&'a Results>,
    /// Each check, after the variant that it is of.
    checks: Vec<(String, &'a Check)>,
}

struct Weight<'a> {
    actor: &'a str,
    attribute: &'a str,
    step: f64,
    figure: Figure,
    per_point: Estimate,
    /// To the greatest of the figure's weights.
    relative: f64,
}

pub(crate) fn sim(args: &SimArgs, registry: &Registry, console: &mut Console<'_>) -> Status {
    let study = match plan(args, registry, console) {
        Ok(study) => study,
        Err(error) => {
            match error {
                StudyError::Content(error) => console.diagnose(error.diagnostics()),
                other => console.error(other),
            }
            return Status::BadInput;
        }
    };
    let options = SimOptions::new()
        .with_runs(args.runs)
        .with_seed(args.seed)
        .with_tick_rate(args.tick_rate)
        .with_threads(args.threads.unwrap_or(0).into());
    let bar = progress_bar(console);
    let findings = study.run(options, |done, runs| {
        bar.set_length(runs.into());
        bar.set_position(done.into());
    });
    bar.finish_and_clear();
    match findings {
        Ok(findings) => show(&findings, args, console),
        Err(error) => {
            console.error(format_args!("{}: {error}", args.scenario.display()));
            Status::BadInput
        }
    }
}

fn plan<'a>(
    args: &'a SimArgs,
    registry: &'a Registry,
    console: &mut Console<'_>,
) -> Result<Study<'a>, StudyError> {
    let mut study = Study::load(&args.scenario, registry)?;
    console.diagnose(study.baseline().content().warnings());
    for (name, value) in &args.set {
        study.set(name, *value)?;
    }
    for (name, values) in &args.sweep {
        study.sweep(name, values.iter().copied())?;
    }
    for (name, step) in &args.weights {
        study.weigh(name, *step)?;
    }
    if let Some(path) = &args.compare {
        let mut other = Study::load(path, registry)?;
        for (name, value) in &args.set {
            other.set(name, *value)?;
        }
        study.compare(Scenario::clone(other.baseline()));
    }
    if !study.baseline().has_health() {
        console.warning(
            "there is no attribute `Health`, so nothing counts as damage or healing: name one as \
             `scenario.fight.health`",
        );
    }
    Ok(study)
}

fn progress_bar(console: &Console<'_>) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} runs, {eta} left");
    match style.ok().filter(|_| console.is_on_terminal()) {
        Some(style) => ProgressBar::no_length().with_style(style),
        None => ProgressBar::hidden(),
    }
}

/// Every actor's figures of one kind, such as `dps`, from the largest down. They are the totals, if it has those.
fn ranking(results: &Results, metric: &str) -> Vec<Figure> {
    let mut all =
        Vec::from_iter(results.figures.iter().filter(|it| it.0.metric.to_string() == metric));
    if all.iter().any(|(figure, _)| figure.subject.is_none()) {
        all.retain(|(figure, _)| figure.subject.is_none());
    }
    all.sort_by(|(_, a), (_, b)| b.mean.value.total_cmp(&a.mean.value));
    all.into_iter().map(|(figure, _)| figure.clone()).collect()
}

fn show(findings: &Findings, args: &SimArgs, console: &mut Console<'_>) -> Status {
    let all = || findings.variants.iter().map(|it| &it.results).chain([&findings.baseline]);
    let known = || all().flat_map(|results| &results.figures).map(|(figure, _)| figure);
    let (mut chosen, mut status) = (Vec::new(), Status::Success);
    for name in &args.figure {
        let found = known().find(|figure| figure.to_string() == *name);
        let found = found.map_or_else(|| ranking(&findings.baseline, name), |it| vec![it.clone()]);
        if found.is_empty() {
            console.error(format_args!(
                "no run had a figure `{name}`: without --figure, all are listed"
            ));
            status = Status::BadInput;
        }
        chosen.extend(found);
    }
    let outcome = Outcome::of(findings, &chosen);
    text::print(&outcome, &chosen, console);
    json::add_fields(&outcome, console);
    if outcome.checks.iter().any(|(_, check)| !check.passed) {
        status = status.max(Status::Failed);
    }
    status.max(args.page.write_balance(json::page(&outcome), console))
}

impl<'a> Outcome<'a> {
    /// Weights are of the `chosen` figures, or else of each actor's damage.
    fn of(Findings { baseline, variants, .. }: &'a Findings, chosen: &[Figure]) -> Self {
        let checks = baseline.checks.iter().map(|check| (String::new(), check)).collect();
        let (sweeps, weights, comparison) = Default::default();
        let mut outcome = Self { baseline, sweeps, weights, comparison, checks };
        for variant @ Variant { variation, results, .. } in variants {
            let label = match variation {
                Variation::Value { name, value, .. } => {
                    match outcome.sweeps.last_mut().filter(|(last, _)| last == name) {
                        Some((_, points)) => points.push((*value, results)),
                        None => outcome.sweeps.push((name, vec![(*value, results)])),
                    }
                    format!("with {name} = {value}: ")
                }
                &Variation::Weight { ref actor, ref attribute, step, .. } => {
                    let own = chosen.is_empty().then(|| Figure::new(Metric::Dps).of(actor));
                    outcome.weights.extend(chosen.iter().cloned().chain(own).map(|figure| {
                        let per_point = variant.weight(&figure).unwrap_or_default();
                        Weight { actor, attribute, step, figure, per_point, relative: 0.0 }
                    }));
                    format!("with more {actor}.{attribute}: ")
                }
                _ => {
                    outcome.comparison = Some(results);
                    "in the other version: ".into()
                }
            };
            outcome.checks.extend(results.checks.iter().map(|check| (label.clone(), check)));
        }
        outcome.rank_weights();
        outcome
    }

    fn rank_weights(&mut self) {
        let size = |weight: &Weight<'_>| weight.per_point.value.abs();
        self.weights.sort_by(|a, b| a.figure.cmp(&b.figure).then(size(b).total_cmp(&size(a))));
        for group in self.weights.chunk_by_mut(|a, b| a.figure == b.figure) {
            let greatest = size(&group[0]).max(f64::MIN_POSITIVE);
            group.iter_mut().for_each(|it| it.relative = it.per_point.value / greatest);
        }
    }
}
