//! Runs the benchmark suites, each of which checks its own results, and prints their figures.

mod combat;
mod crowds;
mod report;
mod scene;
mod suites;
mod timing;

use std::io::{Write, stdout};
use std::num::NonZero;

use anyhow::{Context, Result};
use clap::Parser;

use crowds::Entrant;
use report::{Markdown, Report};
use suites::{Plan, Suite};
use timing::Rounds;

/// Measures Prowess beside a hand-written floor and other libraries. A wrong computed value fails
/// the run, and a missed target does not.
#[derive(Parser)]
struct Arguments {
    /// The suites to run [default: all]
    suites: Vec<Suite>,
    /// Print JSON
    #[arg(long, conflicts_with = "markdown")]
    json: bool,
    /// Print Markdown tables
    #[arg(long)]
    markdown: bool,
    /// How many rounds each median is taken over
    #[arg(long, value_name = "N", default_value = "21", value_parser = parse_rounds)]
    rounds: NonZero<usize>,
    /// Compare only these entrants [default: all]
    #[arg(long, value_name = "ENTRANT", value_delimiter = ',')]
    only: Vec<Entrant>,
}

fn parse_rounds(text: &str) -> Result<NonZero<usize>, String> {
    let count = text.parse().ok().filter(|count: &NonZero<usize>| count.get() <= Rounds::MAX);
    count.ok_or_else(|| format!("expected a number from 1 to {}", Rounds::MAX))
}

fn main() -> Result<()> {
    let Arguments { suites, json, markdown, rounds, only } = Arguments::parse();
    if cfg!(debug_assertions) {
        eprintln!("warning: without --release, the timings mean little");
    }
    let plan = Plan { rounds: Rounds::new(rounds), entrants: chosen_or_all(&only) };
    let mut report = Report::default();
    for suite in chosen_or_all(&suites) {
        let findings = suite.run(&plan).with_context(|| format!("the suite `{suite}` failed"))?;
        report.add(suite, findings);
    }
    if json {
        writeln!(stdout(), "{}", serde_json::to_string_pretty(&report)?)?;
    } else if markdown {
        write!(stdout(), "{}", Markdown(&report))?;
    } else {
        write!(stdout(), "{report}")?;
    }
    Ok(())
}

fn chosen_or_all<T: clap::ValueEnum + PartialEq>(chosen: &[T]) -> Vec<T> {
    let all = T::value_variants().iter();
    all.filter(|one| chosen.is_empty() || chosen.contains(one)).cloned().collect()
}
