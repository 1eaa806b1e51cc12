//! `--report`: what happened in a run, as one web page that needs nothing else.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::PathBuf;

use prowess_inspect::page::{DATA_ELEMENT, Page};
pub(crate) use prowess_inspect::report::ReportCollector;
use serde_json::Value;

use crate::Status;
use crate::console::Console;
use crate::output::FileKind;

const REPORT: FileKind = FileKind { noun: "a Prowess report", recognises: is_report };

/// Looks for the element that holds a report's data.
fn is_report(file: File) -> bool {
    let mut lines = BufReader::new(file).lines().map_while(Result::ok);
    lines.any(|line| line.starts_with(DATA_ELEMENT))
}

#[derive(clap::Args)]
pub(crate) struct ReportArgs {
    /// Write a web page of charts
    #[arg(long, value_name = "FILE.html", value_parser = |text: &str| REPORT.parse_path(text, "html"))]
    report: Option<PathBuf>,
}

impl ReportArgs {
    /// An empty collector, if a report was asked for.
    pub(crate) fn collector(&self) -> Option<ReportCollector> {
        self.report.as_ref().map(|_| ReportCollector::new(crate::setup::noun))
    }

    /// Writes the page, unless nothing ran. Each of `runs` comes from [`ReportCollector::finish`].
    pub(crate) fn write(
        &self,
        runs: impl IntoIterator<Item = Value>,
        console: &mut Console<'_>,
    ) -> Status {
        let runs = Vec::from_iter(runs);
        if runs.is_empty() {
            Status::Success
        } else {
            self.write_page(Page::TIMELINE, runs.into(), console)
        }
    }

    /// Writes the page of `prowess sim`.
    pub(crate) fn write_balance(&self, findings: Value, console: &mut Console<'_>) -> Status {
        self.write_page(Page::BALANCE, findings, console)
    }

    fn write_page(&self, page: Page, data: Value, console: &mut Console<'_>) -> Status {
        let Some(path) = &self.report else { return Status::Success };
        console.wrote("report", path, REPORT.replace(path, &page.html(data)))
    }
}
