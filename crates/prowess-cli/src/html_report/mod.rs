//! `--report`: what happened in a run, as one web page that needs nothing else.

mod collector;
mod groups;
mod lane;
mod log;

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::PathBuf;

pub(crate) use collector::ReportCollector;
use prowess::Printable;
use serde_json::Value;

use crate::Status;
use crate::console::Console;
use crate::output::FileKind;

const REPORT: FileKind = FileKind { noun: "a Prowess report", recognises: is_report };

/// Looks for the element that holds a report's data.
fn is_report(file: File) -> bool {
    let mut lines = BufReader::new(file).lines().map_while(Result::ok);
    lines.any(|line| line.starts_with(r#"<script id="runs" type="application/json">"#))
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
        self.report.as_ref().map(|_| ReportCollector::default())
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
            self.write_page(&TIMELINE, runs.into(), console)
        }
    }

    /// Writes the page of `prowess sim`.
    pub(crate) fn write_balance(&self, findings: Value, console: &mut Console<'_>) -> Status {
        self.write_page(&BALANCE, findings, console)
    }

    fn write_page(&self, page: &Page, data: Value, console: &mut Console<'_>) -> Status {
        let Some(path) = &self.report else { return Status::Success };
        console.wrote("report", path, REPORT.replace(path, &page.html(data)))
    }
}

/// What a kind of report adds to the frame, the style and the scripts that all share.
struct Page {
    body: &'static str,
    script: &'static str,
}

const TIMELINE: Page =
    Page { body: include_str!("timeline.html"), script: include_str!("timeline.js") };
const BALANCE: Page =
    Page { body: include_str!("balance.html"), script: include_str!("balance.js") };

impl Page {
    fn html(&self, data: Value) -> String {
        // With no `<` in it, no name can end the element that holds the data.
        let data = Printable(data).to_string().replace('<', "\\u003c");
        format!(
            include_str!("page.html"),
            style = include_str!("page.css"),
            body = self.body,
            shared = concat!(include_str!("draw.js"), include_str!("dom.js")),
            script = self.script,
            data = data,
        )
    }
}
