//! `prowess run`.

use std::collections::BTreeSet;
use std::convert::Infallible;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use prowess::scenario::{Failure, FinalActor, Line, Report, RunOptions, Scenario, map_in_order};
use prowess::{Diagnostic, Printable, Registry, TickRate, World};
use prowess_net::Conditions;
use prowess_net::scenario::{Machine, RunError};
use serde_json::{Map, Value, json};

use crate::Status;
use crate::console::Console;
use crate::html_report::{ReportArgs, ReportCollector};
use crate::watch::WatchArgs;

#[derive(clap::Args)]
pub(crate) struct RunArgs {
    /// Files with a [scenario] table, or folders of them. Each file is loaded and run on its own
    #[arg(required = true, value_name = "SCENARIO")]
    scenarios: Vec<PathBuf>,
    /// Run only the files with this text in their path, in any letter case
    #[arg(long, value_name = "TEXT")]
    filter: Option<String>,
    /// Print only the failures and the summary
    #[arg(long, short)]
    quiet: bool,
    /// Show each step with its targets and locals, name summons, and show a client's corrections
    #[arg(long, conflicts_with = "quiet")]
    trace: bool,
    /// The seed, instead of the scenario's own
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Ticks a second, instead of the scenario's own rate
    #[arg(long, value_name = "N", value_parser = crate::content::tick_rate)]
    tick_rate: Option<TickRate>,
    /// Restore and redo every tick, and fail if the state differs
    #[arg(long)]
    sync_test: bool,
    /// Give each player a client on a simulated network, as in rtt=200,jitter=20,loss=5,seed=1
    /// (milliseconds and per cent; also burst, duplicate and reorder)
    #[arg(long, value_name = "CONDITIONS")]
    net: Option<Conditions>,
    #[command(flatten)]
    page: ReportArgs,
    #[command(flatten)]
    watch: WatchArgs,
}

pub(crate) fn run(args: &RunArgs, registry: &Registry, console: &mut Console<'_>) -> Status {
    args.watch.repeat(&args.scenarios, console, |console| run_all(args, registry, console))
}

/// What came of one file.
struct Outcome<'a> {
    path: &'a Path,
    diagnostics: Vec<Diagnostic>,
    /// `None` if it did not load.
    played: Option<Result<Played, RunError>>,
}

struct Played {
    report: Report,
    page: Option<Value>,
    expected_ranges: usize,
}

/// The results of all the files so far.
#[derive(Default)]
struct Totals<'a> {
    /// Every test that includes a file would repeat that file's mistakes.
    diagnosed: BTreeSet<String>,
    reports: Vec<Value>,
    pages: Vec<Value>,
    failed: Vec<&'a Path>,
    not_run: Vec<&'a Path>,
    expected_ranges: usize,
}

fn run_all(args: &RunArgs, registry: &Registry, console: &mut Console<'_>) -> Status {
    let (paths, found) = find_files(args, console);
    let mut totals = Totals::default();
    let work = |at: usize| load_and_play(&paths[at], args, registry);
    let ControlFlow::Continue(()) = map_in_order(paths.len(), None, work, |outcome| {
        totals.add(outcome, args.quiet, console);
        ControlFlow::<Infallible>::Continue(())
    });
    let is_one_file = paths.len() == 1 && paths == args.scenarios;
    totals.summarise(paths.len(), args.quiet || !is_one_file, console);
    console.field("scenarios", totals.reports);
    let status = match (totals.not_run.is_empty(), totals.failed.is_empty()) {
        (false, _) => Status::BadInput,
        (true, false) => Status::Failed,
        (true, true) => Status::Success,
    };
    status.max(found).max(args.page.write(totals.pages, console))
}

/// A folder or a filter that gives nothing is an error, or a slip would pass as a clean run.
fn find_files(args: &RunArgs, console: &mut Console<'_>) -> (Vec<PathBuf>, Status) {
    let (mut paths, mut status) = (Vec::new(), Status::Success);
    for path in &args.scenarios {
        match if path.is_dir() { Scenario::find_in(path) } else { Ok(vec![path.clone()]) } {
            Ok(found) if !found.is_empty() => {
                paths.extend(found);
                continue;
            }
            Ok(_) => console.error(format_args!("no file in `{}` has a scenario", path.display())),
            Err(error) => console.diagnose(error.diagnostics()),
        }
        status = Status::BadInput;
    }
    if let Some(filter) = &args.filter {
        let (count, wanted) = (paths.len(), filter.to_lowercase());
        paths.retain(|path| path.to_string_lossy().to_lowercase().contains(&wanted));
        if paths.is_empty() && count > 0 {
            console.error(format_args!("no scenario has `{filter}` in its path"));
            status = Status::BadInput;
        }
    }
    (paths, status)
}

impl<'a> Totals<'a> {
    fn add(&mut self, outcome: Outcome<'a>, is_quiet: bool, console: &mut Console<'_>) {
        let Outcome { path, mut diagnostics, played } = outcome;
        diagnostics.retain(|diagnostic| self.diagnosed.insert(identity(diagnostic)));
        console.diagnose(&diagnostics);
        let played = played.and_then(|played| {
            played.map_err(|error| console.error(format_args!("{}: {error}", path.display()))).ok()
        });
        let Some(Played { report, page, expected_ranges }) = played else {
            return self.not_run.push(path);
        };
        if is_quiet {
            report.failures.iter().for_each(|failure| match failure.location {
                Some(_) => console.document(failure),
                None => console.document(format_args!("{}: {failure}", Printable(&report.name))),
            });
        } else {
            let gap = if self.reports.is_empty() { "" } else { "\n" };
            console.document(format_args!("{gap}{report}"));
        }
        self.failed.extend((!report.passed()).then_some(path));
        self.reports.push(report_json(&report));
        self.pages.extend(page);
        self.expected_ranges += expected_ranges;
    }

    /// One file's verdict is its own summary, unless that `is_wanted`.
    fn summarise(&self, files: usize, is_wanted: bool, console: &mut Console<'_>) {
        let (failed, not_run) = (self.failed.len(), self.not_run.len());
        let passed = files - failed - not_run;
        console.field("summary", json!({ "passed": passed, "failed": failed, "not_run": not_run }));
        if self.expected_ranges > 0 {
            let count = self.expected_ranges;
            console.text(format_args!("\nexpected ranges that only `sim` checks: {count}"));
        }
        if is_wanted && files > 0 {
            console.document("");
            for (word, paths) in [("failed", &self.failed), ("could not run", &self.not_run)] {
                paths.iter().for_each(|it| console.text(format_args!("{word}: {}", it.display())));
            }
            console.text(format_args!("{passed} of {files} scenarios passed"));
        }
    }
}

/// Tests in different folders reach one file by different paths.
fn identity(diagnostic: &Diagnostic) -> String {
    let place = diagnostic.location.as_ref().map(|it| {
        (Path::new(&it.file).canonicalize().unwrap_or_else(|_| it.file.clone().into()), &it.bytes)
    });
    format!("{place:?} {} {}", diagnostic.key, diagnostic.message)
}

fn load_and_play<'a>(path: &'a Path, args: &RunArgs, registry: &Registry) -> Outcome<'a> {
    let (diagnostics, played) = match Scenario::load_with(path, registry) {
        Ok(it) => (it.content().warnings().to_vec(), Some(play(&it, args))),
        Err(error) => (error.diagnostics().to_vec(), None),
    };
    Outcome { path, diagnostics, played }
}

fn play(scenario: &Scenario, args: &RunArgs) -> Result<Played, RunError> {
    let options = RunOptions::new()
        .with_tick_rate(args.tick_rate)
        .with_seed(args.seed)
        .with_sync_test(args.sync_test)
        .with_trace(args.trace);
    let mut collector = args.page.collector();
    // Staging is only for the actors' ids and first values, and its failure is reported by the run.
    if let Some(collector) = &mut collector
        && let Ok((world, stage)) = scenario.stage(options, 1)
    {
        stage.cast().iter().for_each(|member| collector.name(member.id, &member.name));
        collector.open(world.view());
    }
    let report = match args.net {
        Some(conditions) => {
            run_networked(scenario, options, conditions, args.sync_test, &mut collector)
        }
        None => {
            let watch = |world: &World| {
                collector.iter_mut().for_each(|it| it.watch(world.view(), world.events()));
            };
            scenario.run_watched(options, watch).map_err(Into::into)
        }
    }?;
    let page = collector.map(|mut collector| {
        report.failures.iter().for_each(|it| collector.note(it.time, it.to_string()));
        let verdict = if report.passed() { "Passed" } else { "Failed" };
        collector.finish(scenario.content(), &report.name, verdict, report.passed())
    });
    Ok(Played { report, page, expected_ranges: scenario.expected_ranges() })
}

/// A server cannot take back a tick that it has sent, so the sync test gets an offline run of its own.
fn run_networked(
    scenario: &Scenario,
    options: RunOptions,
    conditions: Conditions,
    sync_test: bool,
    collector: &mut Option<ReportCollector>,
) -> Result<Report, RunError> {
    let server = crate::setup::scenario_server(scenario);
    let watch = |machine: Machine<'_>| match (&mut *collector, machine) {
        (Some(it), Machine::Server(server)) => it.watch(server.world().view(), server.events()),
        (Some(it), Machine::Client(player, client)) => it.watch_client(player, client),
        _ => {}
    };
    let mut report =
        prowess_net::scenario::run_watched(scenario, options, conditions, server, watch)?.report;
    if sync_test {
        let offline = scenario.run_with(options)?.failures.into_iter();
        let new = Vec::from_iter(
            offline.filter(|f| f.location.is_none() && !report.failures.contains(f)),
        );
        report.failures.extend(new);
    }
    Ok(report)
}

fn report_json(report: &Report) -> Value {
    json!({
        "file": report.name,
        "passed": report.passed(),
        "tick_rate": report.tick_rate.per_second(),
        "checks": report.checks,
        // As text, because many readers of JSON would round a number of 64 bits.
        "checksum": format!("{:016x}", report.checksum),
        "failures": Vec::from_iter(report.failures.iter().map(failure_json)),
        "timeline": Vec::from_iter(report.timeline.iter().map(line_json)),
        "actors": Map::from_iter(report.actors.iter().map(actor_json)),
    })
}

fn failure_json(failure: &Failure) -> Value {
    let place = failure.location.as_ref();
    json!({
        "file": place.map(|place| &place.file),
        "line": place.map(|place| place.line),
        "column": place.map(|place| place.column),
        "at": failure.time.seconds(),
        "actor": failure.actor,
        "on": failure.on,
        "expected": failure.expected,
        "actual": failure.actual,
    })
}

fn line_json(line: &Line) -> Value {
    json!({ "at": line.time.seconds(), "actor": line.actor, "on": line.on, "text": line.text })
}

fn actor_json(actor: &FinalActor) -> (String, Value) {
    let values = actor.attributes.iter().map(|(name, value)| (name.clone(), Value::from(*value)));
    (actor.name.clone(), Map::from_iter(values).into())
}
