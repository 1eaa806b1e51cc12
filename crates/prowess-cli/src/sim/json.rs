//! What `prowess sim` found, as JSON.

use prowess::scenario::balance::{Check, Estimate, Figure, Results, Subject, Summary};
use serde_json::{Value, json};

use super::{Outcome, Weight};
use crate::console::Console;

pub(super) fn add_fields(outcome: &Outcome<'_>, console: &mut Console<'_>) {
    let parts = [results(outcome.baseline), variants(outcome)];
    for (name, value) in parts.iter().filter_map(Value::as_object).flatten() {
        console.field(name, value.clone());
    }
}

/// The data of `--report`.
pub(super) fn page(outcome: &Outcome<'_>) -> Value {
    let failed = outcome.checks.iter().filter(|(_, check)| !check.passed);
    let mut page = variants(outcome);
    page["baseline"] = results(outcome.baseline);
    page["failures"] = failed.map(|(variant, check)| format!("{variant}{check}")).collect();
    page
}

fn variants(outcome: &Outcome<'_>) -> Value {
    let point = |&(value, own): &(f64, &Results)| {
        let mut point = results(own);
        point["value"] = value.into();
        point
    };
    let sweep = |(name, points): &(&str, Vec<_>)| json!({ "name": name, "points": Vec::from_iter(points.iter().map(point)) });
    json!({
        "sweeps": Vec::from_iter(outcome.sweeps.iter().map(sweep)),
        "weights": Vec::from_iter(outcome.weights.iter().map(weight)),
        "comparison": outcome.comparison.map(results),
    })
}

fn results(results: &Results) -> Value {
    json!({
        "file": results.name,
        "runs": results.runs,
        // Seeds are text, because many readers of JSON would round a number of 64 bits.
        "seed": results.seed.to_string(),
        "figures": Vec::from_iter(results.figures.iter().map(figure)),
        "checks": Vec::from_iter(results.checks.iter().map(check)),
    })
}

fn figure((figure, summary): &(Figure, Summary)) -> Value {
    let subject = figure.subject.as_ref().map(Subject::kind_and_name);
    json!({
        "name": figure.to_string(),
        "actor": figure.actor,
        "metric": figure.metric.to_string(),
        "subject": subject.map(|(kind, name)| json!({ "kind": kind, "name": name })),
        "is_rate": figure.metric.is_rate(),
        "is_share": figure.metric.is_share(),
        "count": summary.count,
        "mean": summary.mean.value,
        "interval": summary.mean.interval,
        "std_dev": summary.std_dev,
        "min": summary.min,
        "p5": summary.p5,
        "median": summary.median,
        "p95": summary.p95,
        "max": summary.max,
        "min_seed": summary.min_seed.to_string(),
        "max_seed": summary.max_seed.to_string(),
        "histogram": summary.histogram,
        "change": summary.change.map(difference),
    })
}

fn difference(it: Estimate) -> Value {
    json!({ "mean": it.value, "interval": it.interval, "is_significant": it.is_significant() })
}

fn weight(weight: &Weight<'_>) -> Value {
    let mut object = difference(weight.per_point);
    object["actor"] = weight.actor.into();
    object["attribute"] = weight.attribute.into();
    object["step"] = weight.step.into();
    object["figure"] = weight.figure.to_string().into();
    object["relative"] = weight.relative.into();
    object
}

fn check(check: &Check) -> Value {
    let place = check.location.as_ref();
    json!({
        "passed": check.passed,
        "expected": check.expected,
        "actual": check.actual,
        "file": place.map(|place| &place.file),
        "line": place.map(|place| place.line),
    })
}
