//! `prowess run`.

use std::path::{Path, PathBuf};

use prowess::scenario::{Failure, FinalActor, Line, Report, RunOptions, Scenario};
use prowess::{Registry, TickRate, World};
use prowess_net::scenario::{Machine, RunError};
use prowess_net::{Conditions, ServerOptions};
use prowess_shooter::Kit;
use serde_json::{Map, Value, json};

use crate::Status;
use crate::console::Console;
use crate::html_report::{ReportArgs, ReportCollector};
use crate::watch::WatchArgs;

#[derive(clap::Args)]
pub(crate) struct RunArgs {
    /// Files with a [scenario] table, each of which is loaded and run on its own
    #[arg(required = true, value_name = "SCENARIO")]
    scenarios: Vec<PathBuf>,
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

fn run_all(args: &RunArgs, registry: &Registry, console: &mut Console<'_>) -> Status {
    let mut runs = Vec::new();
    let (mut worst, mut reports, mut passed) = (Status::Success, Vec::new(), 0);
    for path in &args.scenarios {
        let Some((report, collector)) = run_one(path, args, registry, console) else {
            worst = Status::BadInput;
            continue;
        };
        if report.passed() {
            passed += 1;
        } else {
            worst = worst.max(Status::Failed);
        }
        let gap = if reports.is_empty() { "" } else { "\n" };
        console.document(format_args!("{gap}{report}"));
        reports.push(report_json(&report));
        runs.extend(collector);
    }
    if args.scenarios.len() > 1 {
        console.text(format_args!("\n{passed} of {} scenarios passed", args.scenarios.len()));
    }
    console.field("scenarios", reports);
    worst.max(args.page.write(runs, console))
}

/// Gives no report if the scenario cannot start, and says why.
fn run_one(
    path: &Path,
    args: &RunArgs,
    registry: &Registry,
    console: &mut Console<'_>,
) -> Option<(Report, Option<Value>)> {
    let scenario = Scenario::load_with(path, registry);
    let scenario = scenario.map_err(|error| console.diagnose(error.diagnostics())).ok()?;
    console.diagnose(scenario.content().warnings());
    let options = RunOptions::new().with_tick_rate(args.tick_rate).with_sync_test(args.sync_test);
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
            run_networked(&scenario, options, conditions, args.sync_test, &mut collector)
        }
        None => {
            let watch = |world: &World| {
                collector.iter_mut().for_each(|it| it.watch(world.view(), world.events()));
            };
            scenario.run_watched(options, watch).map_err(Into::into)
        }
    };
    let report =
        report.map_err(|error| console.error(format_args!("{}: {error}", scenario.name()))).ok()?;
    let collector = collector.map(|mut collector| {
        report.failures.iter().for_each(|it| collector.note(it.time, it.to_string()));
        let verdict = if report.passed() { "Passed" } else { "Failed" };
        collector.finish(scenario.content(), &report.name, verdict, report.passed())
    });
    Some((report, collector))
}

/// A server cannot take back a tick that it has sent, so the sync test gets an offline run of its own.
fn run_networked(
    scenario: &Scenario,
    options: RunOptions,
    conditions: Conditions,
    sync_test: bool,
    collector: &mut Option<ReportCollector>,
) -> Result<Report, RunError> {
    let server = match Kit::of(scenario.content()) {
        Ok(_) => prowess_shooter::server_options(),
        Err(_) => ServerOptions::new(),
    };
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
