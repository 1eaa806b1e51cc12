//! What `prowess sim` found, as tables.

use prowess::Printable;
use prowess::scenario::balance::{Estimate, Figure, Metric, Results, Summary};

use super::{Outcome, Weight};
use crate::console::Console;

/// With no `chosen` figures, it prints all.
pub(super) fn print(outcome: &Outcome<'_>, chosen: &[Figure], console: &mut Console<'_>) {
    let baseline @ Results { name, runs, seed, .. } = outcome.baseline;
    console.text(format_args!("{name}: {}, from seed {seed}\n", count(*runs as usize, "run")));
    let headings = ["figure", "mean", "95% interval", "std dev", "min", "median", "max"];
    table(&headings, shown(baseline, chosen).into_iter().map(summary_row), console);
    for (name, points) in &outcome.sweeps {
        console.text(format_args!("\nsweep of {name}, with the 95% margin of each mean"));
        sweep(points, chosen, console);
    }
    if !outcome.weights.is_empty() {
        console.text("\nstat weights");
        let headings = ["attribute", "figure", "each point", "95% interval", "relative", "step"];
        table(&headings, outcome.weights.iter().map(weight_row), console);
    }
    if let Some(other) = outcome.comparison {
        console.text(format_args!("\nchanges in {}, where * is more than chance", other.name));
        let rows = shown(other, chosen).into_iter().filter_map(|it| change_row(baseline, it));
        table(&["figure", "before", "after", "change", "95% interval"], rows, console);
    }
    console.document("");
    for (variant, check) in &outcome.checks {
        let word = if check.passed { "ok" } else { "FAILED" };
        console.text(format_args!("{word}: {variant}{check}"));
    }
    let checks = count(outcome.checks.len(), "check");
    match outcome.checks.iter().filter(|(_, check)| !check.passed).count() {
        0 => console.text(format_args!("PASSED {name}: {checks}")),
        failed => {
            console.text(format_args!("FAILED {name}: {checks}, {}", count(failed, "failure")))
        }
    }
}

/// In the order in which they were chosen.
fn shown<'a>(results: &'a Results, chosen: &'a [Figure]) -> Vec<(&'a Figure, &'a Summary)> {
    if chosen.is_empty() {
        return results.figures.iter().map(|(figure, summary)| (figure, summary)).collect();
    }
    chosen.iter().filter_map(|figure| Some((figure, results.get(figure)?))).collect()
}

fn count(amount: usize, noun: &str) -> String {
    format!("{amount} {noun}{}", if amount == 1 { "" } else { "s" })
}

/// With four significant digits, or to the nearest whole number.
fn number(value: f64) -> String {
    let decimals = (3.0 - value.abs().log10().floor()).clamp(0.0, 6.0) as usize;
    match format!("{value:.decimals$}") {
        _ if value.abs() >= 1e15 => format!("{value:.3e}"),
        digits if digits.chars().all(|it| "-0.".contains(it)) => "0".into(),
        digits => digits,
    }
}

fn amount(figure: &Figure, value: f64) -> String {
    if figure.metric.is_share() { format!("{:.1}%", 100.0 * value) } else { number(value) }
}

fn interval(estimate: Estimate, show: impl Fn(f64) -> String) -> String {
    estimate.interval.map(|ends| ends.map(show).join(" to ")).unwrap_or_default()
}

fn summary_row((figure, summary): (&Figure, &Summary)) -> Vec<String> {
    let (Summary { mean, std_dev, min, median, max, .. }, show) =
        (summary, |it| amount(figure, it));
    let spread = [*std_dev, *min, *median, *max].into_iter().filter(|_| !figure.metric.is_rate());
    let first = [figure.to_string(), show(mean.value), interval(*mean, show)];
    first.into_iter().chain(spread.map(show)).collect()
}

fn weight_row(
    Weight { actor, attribute, step, figure, per_point, relative }: &Weight,
) -> Vec<String> {
    vec![
        format!("{actor}.{attribute}"),
        figure.to_string(),
        number(per_point.value),
        interval(*per_point, number),
        format!("{relative:.2}"),
        number(*step),
    ]
}

/// A figure that has not changed has no row.
fn change_row(baseline: &Results, (figure, after): (&Figure, &Summary)) -> Option<Vec<String>> {
    let show = |value| amount(figure, value);
    let before = baseline.get(figure).map_or("none".into(), |it| show(it.mean.value));
    let mut row = vec![figure.to_string(), before, show(after.mean.value)];
    if let Some(change) = after.change {
        (change.value != 0.0).then_some(())?;
        let mark = if change.is_significant() { "* " } else { "" };
        let sign = if change.value > 0.0 { "+" } else { "" };
        row.extend([format!("{mark}{sign}{}", show(change.value)), interval(change, show)]);
    }
    Some(row)
}

/// By default its columns are the main figures.
fn sweep(points: &[(f64, &Results)], chosen: &[Figure], console: &mut Console<'_>) {
    let mut columns = chosen.to_vec();
    for (figure, _) in points.iter().flat_map(|(_, results)| &results.figures) {
        let is_main = [Metric::Length, Metric::WinRate, Metric::Dps].contains(&figure.metric);
        if chosen.is_empty() && is_main && figure.subject.is_none() && !columns.contains(figure) {
            columns.push(figure.clone());
        }
    }
    let cell = |results: &Results, figure: &Figure| {
        let Some(Summary { mean, .. }) = results.get(figure) else { return "none".into() };
        let margin = mean.interval.map(|[low, high]| (mean.value - low).max(high - mean.value));
        let margin = margin.map(|it| format!(" ± {}", amount(figure, it))).unwrap_or_default();
        amount(figure, mean.value) + &margin
    };
    let row = |&(value, results): &(f64, &Results)| {
        [value.to_string()].into_iter().chain(columns.iter().map(|it| cell(results, it))).collect()
    };
    let headings = ["value".into()].into_iter().chain(columns.iter().map(Figure::to_string));
    table(&Vec::from_iter(headings), points.iter().map(row), console);
}

/// The first column is aligned to the left, and the others to the right.
fn table(
    headings: &[impl AsRef<str>],
    rows: impl Iterator<Item = Vec<String>>,
    console: &mut Console<'_>,
) {
    let headings = headings.iter().map(|heading| heading.as_ref().to_owned()).collect();
    let escape = |row: Vec<String>| Vec::from_iter(row.iter().map(|it| Printable(it).to_string()));
    let rows = Vec::from_iter([headings].into_iter().chain(rows).map(escape));
    // The formatter accepts no wider padding, and nobody would want it.
    let width =
        |at: usize| rows.iter().filter_map(|row| Some(row.get(at)?.chars().count().min(80))).max();
    let widths = Vec::from_iter((0..).map_while(width));
    for row in &rows {
        let cells = row.iter().zip(&widths).enumerate().map(|(at, (cell, &width))| match at {
            0 => format!("{cell:width$}"),
            _ => format!("  {cell:>width$}"),
        });
        console.document(String::from_iter(cells).trim_end());
    }
}
