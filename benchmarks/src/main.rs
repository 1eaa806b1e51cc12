//! Runs the benchmark suites, each of which checks its own results, and prints their figures.

mod report;
mod scene;
mod suites;
mod timing;

use std::io::{Write, stdout};
use std::process::ExitCode;

use anyhow::{Context, Result};

use report::Report;
use suites::{SUITES, Suite};

fn main() -> Result<ExitCode> {
    let names: Vec<_> = SUITES.iter().map(|suite| suite.name).collect();
    let usage = format!("usage: prowess-benchmarks [--json] [{}]...", names.join("|"));
    let (mut wants_json, mut chosen) = (false, Vec::new());
    for argument in std::env::args_os().skip(1) {
        match SUITES.iter().find(|suite| argument == suite.name) {
            Some(suite) => chosen.push(*suite),
            None if argument == "--json" => wants_json = true,
            None if argument == "--help" || argument == "-h" => {
                println!("{usage}");
                return Ok(ExitCode::SUCCESS);
            }
            None => {
                eprintln!("unknown argument `{}`\n{usage}", argument.display());
                return Ok(ExitCode::from(2));
            }
        }
    }
    if cfg!(debug_assertions) {
        eprintln!("warning: without --release, the timings mean little");
    }
    let report = run(if chosen.is_empty() { SUITES } else { &chosen })?;
    if wants_json {
        writeln!(stdout(), "{}", serde_json::to_string_pretty(&report)?)?;
    } else {
        write!(stdout(), "{report}")?;
    }
    Ok(ExitCode::SUCCESS)
}

fn run(suites: &[Suite]) -> Result<Report> {
    let mut report = Report::default();
    for suite in suites {
        let figures =
            (suite.run)().with_context(|| format!("the suite `{}` failed", suite.name))?;
        report.add(suite.name, figures);
    }
    Ok(report)
}
